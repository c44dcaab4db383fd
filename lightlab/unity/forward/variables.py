"""The values of the variables that builtin/variables.cginc leaves to the engine."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from lightlab.rendering import space
from lightlab.rendering.rig import RigLight
from lightlab.rendering.space import Rows
from lightlab.shading.functions import cross, dot, normalize, saturate, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.sh9 import BASIS, polynomials
from lightlab.unity.forward.samplers import Formula, Parts, mirror
from lightlab.unity.forward.worlds import World
from lightlab.unity.hlsl.arithmetic import pack, signed, unpack

VERTEX_LIGHTS = 8
_FARTHEST = 1e4  # The range of a light that has none, where a shader needs a number.

_GOLDEN = (1 + 5**0.5) / 2
# A mean over the corners of an icosahedron is exact for the product of two harmonics of band 2.
_CORNERS = normalize(
    np.array(
        [np.roll((0, a, b), k) for a in (1, -1) for b in (_GOLDEN, -_GOLDEN) for k in range(3)]
    )
)


class Lighting(NamedTuple):
    """The lights of one pass: the one that it shades per pixel, and those offered per vertex."""

    light: RigLight | None = None
    per_vertex: Sequence[RigLight] = ()
    is_set_up: bool = True  # Not for a pass with no LightMode.


def _matrix(rows: Rows, *, takes_world: bool = True, gives_world: bool = False) -> Parts:
    """A matrix's sixteen parts, mirrored on each side that is in world or object space."""
    cells = [*map(unpack, rows), (0.0, 0.0, 0.0, 1.0)][:4]
    return tuple(
        signed((gives_world and i == 0) != (takes_world and j == 0), cell)
        for i, row in enumerate(cells)
        for j, cell in enumerate(row)
    )


class Variables:
    """Each is worked out when a shader asks for it."""

    def __init__(self, world: World, lighting: Lighting, gamma: bool) -> None:
        self._world, self._per_vertex, light = world, lighting.per_vertex, lighting.light
        self._makers: dict[str, Callable[[], Sequence[Any]]] = {
            "ll_gamma": lambda: [gamma],
            "ll_time": lambda: unpack(world.time),
            "ll_frameSize": lambda: unpack(world.size),
            "ll_clipPlanes": lambda: world.planes,
            "ll_orthographic": lambda: [world.orthographic],
            "_WorldSpaceCameraPos": lambda: mirror(unpack(world.eye)),
            "unity_ObjectToWorld": lambda: _matrix(world.to_world, gives_world=True),
            "unity_WorldToObject": lambda: _matrix(world.to_object, gives_world=True),
            "unity_MatrixV": lambda: _matrix(world.view),
            "unity_MatrixInvV": self._view_to_world,
            "unity_MatrixVP": lambda: _matrix(space.after(world.projection, world.view)),
            "glstate_matrix_projection": lambda: _matrix(world.projection, takes_world=False),
            "unity_WorldTransformParams": lambda: (0.0, 0.0, 0.0, world.handedness),
            "unity_SpecCube0": lambda: [Formula(self._probe)],
            "unity_SHC": lambda: (*unpack(self._harmonics[8]), 1.0),
            "ll_vertexLightPositions": lambda: self._each_vertex_light(_position),
            "ll_vertexLightColors": lambda: self._each_vertex_light(_color_and_falloff),
        }
        for channel, letter in enumerate("rgb"):
            for band in "AB":
                self._makers[f"unity_SH{band}{letter}"] = functools.partial(self._sh, band, channel)
        if light:
            self._makers["_LightColor0"] = lambda: (*unpack(light.color), 1.0)
            self._makers["_WorldSpaceLightPos0"] = lambda: _position(light)
        if light and light.kind != "directional":
            fading = [Formula(lambda at, level: [self._fading(light, at[0])] * 4)]
            cookie = [Formula(lambda at, level: [self._cookie(light, at)] * 4)]
            self._makers |= {
                "_LightPositionRange": lambda: (*_position(light)[:3], 1 / _range(light)),
                "unity_WorldToLight": lambda: _matrix(_to_light(light)),
                "_LightTexture0": lambda: cookie if light.kind == "spot" else fading,
                "_LightTextureB0": lambda: fading,
            }

    def get(self, name: str) -> Parts | None:
        """A variable's parts, or None if it is not set in this pass."""
        return tuple(self._makers[name]()) if name in self._makers else None

    def _view_to_world(self) -> Parts:
        view = self._world.view
        shift = vec(*(row.w for row in view))
        columns = [vec(*(row[k] for row in view)) for k in range(3)]
        rows = [vec(column, -dot(column, shift)) for column in columns]
        return _matrix(rows, takes_world=False, gives_world=True)

    def _probe(self, at: Sequence[Any], level: Any) -> Parts:
        return (*unpack(self._world.reflection(pack(mirror(at)), roughness_of(level))), 1.0)

    @functools.cached_property
    def _harmonics(self) -> list[Value]:
        """The factor of each of the nine polynomials, in Unity's axes, for any kind of ambient."""
        lights = [self._world.ambient(lift(corner * (-1, 1, 1))) for corner in _CORNERS]
        weights = 4 * np.pi / len(_CORNERS) * BASIS[:, None] ** 2 * polynomials(*_CORNERS.T)
        return [
            sum(map(Value.__mul__, lights, row, strict=True), lift(0)) for row in weights.tolist()
        ]

    def _sh(self, band: str, channel: int) -> Parts:
        u = [factor[channel] for factor in self._harmonics]
        return (u[3], u[1], u[2], u[0] - u[6]) if band == "A" else (u[4], u[5], 3 * u[6], u[7])

    def _each_vertex_light(self, four: Callable[[RigLight], Parts]) -> Parts:
        parts = [part for light in self._per_vertex[:VERTEX_LIGHTS] for part in four(light)]
        return (*parts, *[0.0] * (4 * VERTEX_LIGHTS - len(parts)))

    def _share(self, light: RigLight, ray: Value) -> Value:
        """What is left of the light at the end of a ray from it."""
        return light.toward(light.place - self._world.eye + ray)[1]

    def _fading(self, light: RigLight, squared: Any) -> Value:
        """The falloff texture, which is read at the squared distance over the squared range."""
        distance = np.sqrt(np.maximum(lift(squared), 1e-12)) * _range(light)
        return self._share(light, _frame(light)[2] * distance)

    def _cookie(self, light: RigLight, at: Sequence[Any]) -> Value:
        """A spot light's disc."""
        right, up, forward = _frame(light)
        x, y = (2 * pack(at[:2]) - 1) * _slope(light)
        distance = np.minimum(light.range / 2, 1)
        aside = self._share(light, normalize(forward + right * x + up * y) * distance)
        return aside / self._share(light, forward * distance)


def roughness_of(level: Any) -> Value:
    """The roughness r at a reflection probe's mip level, which is 6 r (1.7 - 0.7 r)."""
    share = saturate(lift(0.0 if level is None else level) / 6)
    return (1.7 - np.sqrt(1.7**2 - 2.8 * share)) / 1.4


def _position(light: RigLight) -> Parts:
    return (*mirror(unpack(light.place)), float(light.kind != "directional"))


def _range(light: RigLight) -> Any:
    return np.minimum(light.range, _FARTHEST)


def _color_and_falloff(light: RigLight) -> Parts:
    falloff = 0.0 if light.kind == "directional" else 25 / _range(light) ** 2
    return (*unpack(light.color), falloff)


def _frame(light: RigLight) -> Sequence[Value]:
    """A light's right, up and forward axes."""
    if light.kind != "spot":
        return lift((-1, 0, 0)), lift((0, 1, 0)), lift((0, 0, 1))
    forward = -light.axis
    right = normalize(cross(forward, np.where(abs(forward.y) < 0.99, lift((0, 1, 0)), (0, 0, 1))))
    return right, cross(right, forward), forward


def _slope(light: RigLight) -> Value:
    """The tangent of half a spot light's angle."""
    return lift(np.tan(2 * np.arcsin(light.cone.x / 2)))


def _to_light(light: RigLight) -> Rows:
    """xyz is in units of the range. For a spot light, xy / w + 0.5 is the place on its disc."""
    rows = [vec(axis, -dot(axis, light.place)) / _range(light) for axis in _frame(light)]
    return [*rows, rows[2] * (2 * _slope(light))] if light.kind == "spot" else rows
