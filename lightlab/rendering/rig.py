"""The camera, the lights and the ambient light: as numbers for a frame, and as graphs for a pass.

A `Layout` says what a frame's bank holds. Frames of one layout share their compiled passes.
"""

import functools
import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from lightlab import _core
from lightlab.base import vectors
from lightlab.base.color import Color, rgb
from lightlab.rendering import space
from lightlab.rendering.lens import LENS_NUMBERS, Lens, TracedLens
from lightlab.rendering.shadow_lookup import SHADOW_NUMBERS, shadow_lookup
from lightlab.scene.lights import DirectionalLight, LightSource, LocalLight, SpotLight
from lightlab.shading.ambient import Ambient, ConstantAmbient
from lightlab.shading.functions import dot, normalize, smoothstep, vec
from lightlab.shading.graph import Value, binary, lift, node, rewrite, symbol
from lightlab.shading.program import FRAME
from lightlab.shading.sh9 import SH9
from lightlab.shading.stages import PIXEL
from lightlab.shading.trace import Trace, uniform

# The bank holds a lens, the camera, the lights, their shadows, and then the ambient light.
CAMERA_NUMBERS, LIGHT_NUMBERS = 19, 12
_FIRST_LIGHT = LENS_NUMBERS + CAMERA_NUMBERS
_DIRECTION, _ROUGHNESS = symbol("ambient.direction", 3), symbol("ambient.roughness")


def camera_numbers(lens: Lens, size: tuple[int, int], time: float) -> list[float]:
    """What `Rig` reads about the camera. A shadow map is drawn with these too."""
    right, up, back = lens.axes
    return [*lens.eye, *right, *up, *back, *lens.reach, *size, lens.near, lens.far, time]


def light_numbers(light: LightSource, gamma: bool) -> list[float]:
    """What `RigLight` reads."""
    color = [channel * light.intensity for channel in rgb(light.color, gamma)]
    if isinstance(light, DirectionalLight):
        return [*color, *vectors.unit(light.direction), 0, 0, 0, 0, 0, 0]
    assert isinstance(light, LocalLight)
    cone = [0.0] * 5
    if isinstance(light, SpotLight):
        half = math.radians(light.angle) / 2
        axis = vectors.unit(vectors.add(light.position, light.target, -1))
        cone = [*axis, 2 * math.sin(half / 2), 2 * math.sin(half * (1 - light.softness) / 2)]
    return [*color, *light.position, light.reach, *cone]


class LightLayout(NamedTuple):
    """`kind` is "directional", "point" or "spot"; `shadow` a kind of map, if there is one."""

    kind: str
    falloff: str | None
    shadow: str | None


def light_layout(light: LightSource, shadow: str | None) -> LightLayout:
    """All of a light that decides which graph it needs."""
    if isinstance(light, LocalLight):
        return LightLayout(
            "spot" if isinstance(light, SpotLight) else "point", light.falloff, shadow
        )
    return LightLayout("directional", None, shadow)


class Surroundings(NamedTuple):
    """Ambient light and a backdrop, as graphs over a direction, and the data that they read."""

    graphs: tuple[Value, ...]  # diffuse, glossy, and perhaps the backdrop
    serials: tuple[int, ...]
    numbers: list[float]
    tables: tuple[_core.Table, ...]


_constant_ambient = functools.lru_cache(maxsize=4)(ConstantAmbient)
# By the light, and then by the backdrop. Weak, since the tables of a panorama are large.
_traced: WeakKeyDictionary[Ambient, WeakKeyDictionary[Ambient, tuple[Hashable, Surroundings]]]
_traced = WeakKeyDictionary()


def surroundings(
    ambient: Ambient | Color, backdrop: Ambient | None, gamma: bool, lights: int, shadows: int
) -> Surroundings:
    """The ambient light, traced to follow that many lights and shadow maps in the bank."""
    if backdrop is None and not isinstance(ambient, Ambient):
        return _plain(ambient, gamma, lights, shadows)
    if backdrop is None and type(ambient) is SH9:
        return _harmonic(gamma, lights, shadows)._replace(tables=ambient._tables)
    source = ambient if isinstance(ambient, Ambient) else _constant_ambient(ambient)
    by_backdrop = _traced.get(source)
    if by_backdrop is None:
        by_backdrop = _traced[source] = WeakKeyDictionary()
    key = backdrop is None, gamma, lights, shadows
    entry = by_backdrop.get(backdrop or source)
    if entry is None or entry[0] != key:
        entry = key, _trace(source, backdrop, gamma, lights, shadows)
        by_backdrop[backdrop or source] = entry
    return entry[1]


@functools.lru_cache(maxsize=8)
def _plain(color: Color, gamma: bool, lights: int, shadows: int) -> Surroundings:
    return _trace(ConstantAmbient(color), None, gamma, lights, shadows)


@functools.lru_cache(maxsize=8)
def _harmonic(gamma: bool, lights: int, shadows: int) -> Surroundings:
    """Every SH9 has the same graphs, so a sweep through many traces only this one."""
    return _trace(SH9(np.zeros((9, 3))), None, gamma, lights, shadows)


def _trace(
    source: Ambient, backdrop: Ambient | None, gamma: bool, lights: int, shadows: int
) -> Surroundings:
    first = _FIRST_LIGHT + lights * LIGHT_NUMBERS + shadows * SHADOW_NUMBERS
    with Trace(FRAME, gamma) as trace:
        trace.numbers, trace.tables = [0.0] * first, [None] * shadows  # type: ignore[list-item]
        graphs = [source.diffuse(_DIRECTION), source.glossy(_DIRECTION, _ROUGHNESS)]
        graphs += [backdrop.backdrop(_DIRECTION)] if backdrop else []
    serials = tuple(graph.serial for graph in graphs)
    return Surroundings(
        tuple(graphs), serials, trace.numbers[first:], tuple(trace.tables[shadows:])
    )


class Layout(NamedTuple):
    """All about a frame that its passes' graphs depend on."""

    gamma: bool
    orthographic: bool
    lights: tuple[LightLayout, ...]
    surroundings: tuple[int, ...]


class RigLight:
    """One light, as graphs. An `offset` is a world position less the eye's: that keeps digits."""

    def __init__(self, layout: LightLayout, start: int, eye: Value, shadow: Any) -> None:
        self.kind, self.falloff = layout.kind, layout.falloff
        self.color = uniform(FRAME, start, 3)
        self.place = uniform(FRAME, start + 3, 3)  # its position, or the unit direction toward it
        self.range = uniform(FRAME, start + 6)
        self.axis = uniform(FRAME, start + 7, 3)  # of a spot light: unit, pointing back at it
        self.cone = uniform(FRAME, start + 10, 2)  # the chords of its outer and inner half angles
        self.has_shadow = shadow is not None
        self._eye, self._shadow = eye, shadow

    def toward(self, offset: Value) -> tuple[Value, Value]:
        """The unit direction to the light, and the share of it that falloff and cone leave."""
        if self.kind == "directional":
            return self.place, lift(1)
        ray = node("ray", (self.place - self._eye, offset), 4)
        direction, squared, per_range = ray.xyz, ray.w, 1 / (self.range * self.range)
        if self.falloff == "none":
            left = (squared * per_range < 1) * 1.0
        else:
            curve = "unity_falloff" if self.falloff == "unity" else "square_falloff"
            left = binary(curve, squared, per_range)
        if self.kind == "spot":  # a cosine would have no digits left in a narrow cone
            aside = direction - self.axis
            left *= 1 - smoothstep(self.cone.y**2, self.cone.x**2, dot(aside, aside))
        return direction, left

    def shadow(self, offset: Value, normal: Value) -> Value:
        """Per pixel: the share of the light that no object blocks. `normal` is the mesh's own."""
        return self._shadow(offset, normal) if self._shadow else lift(1)


class Rig:
    """All that a pass may read about the frame, as graphs. The object's share is in `space`.

    `lens` is the camera's, or the light's while a shadow map is drawn; the rest is the camera's.
    """

    def __init__(
        self,
        layout: Layout,
        graphs: Sequence[Value],
        receives_shadows: bool,
        brightest: int | None,
        off_center: bool = False,
    ) -> None:
        self.gamma, self.orthographic = layout.gamma, layout.orthographic
        self.lens = TracedLens(0)
        self.eye, self.right, self.up, self.back = (
            uniform(FRAME, LENS_NUMBERS + 3 * index, 3) for index in range(4)
        )
        self.reach, self.size = (uniform(FRAME, LENS_NUMBERS + at, 2) for at in (12, 14))
        self.near, self.far, self.time = uniform(FRAME, LENS_NUMBERS + 16, 3)  # far may be infinite
        self.brightest = brightest  # which directional light; told to custom shaders alone
        self.has_shadows = any(light.shadow for light in layout.lights)
        self.lights: list[RigLight] = []
        first_shadow, maps = _FIRST_LIGHT + LIGHT_NUMBERS * len(layout.lights), 0
        for index, light in enumerate(layout.lights):
            shadow = None
            if light.shadow and receives_shadows:
                start = first_shadow + SHADOW_NUMBERS * maps
                shadow = functools.partial(shadow_lookup, light.shadow, start, maps, self.eye)
            maps += light.shadow is not None
            self.lights.append(
                RigLight(light, _FIRST_LIGHT + LIGHT_NUMBERS * index, self.eye, shadow)
            )
        self._graphs = graphs
        self._apply = space.apply_far_off if off_center else space.apply

    def object_to_clip(self, point: Value) -> Value:
        """A point of the mesh in clip space. Passes that use this agree exactly on depth."""
        return self._apply(space.after(self.lens.to_clip, space.TO_WORLD), point)

    def object_to_offset(self, point: Value) -> Value:
        """A point of the mesh in world space, less the eye's position."""
        rows = [row - vec(0, 0, 0, eye) for row, eye in zip(space.TO_WORLD, self.eye, strict=True)]
        return self._apply(rows, point)

    def to_eye(self, offset: Value) -> Value:
        """The unit direction to the eye."""
        return self.back if self.orthographic else -normalize(offset)

    def pixel_to_eye(self) -> Value:
        """The same for the pixel being shaded, which needs nothing interpolated."""
        if self.orthographic:
            return self.back
        across, up = self.right * self.reach.x, self.up * self.reach.y
        along_row = PIXEL.x * (across * (-2 / self.size.x)) + (self.back + across - up)
        return normalize(PIXEL.y * (up * (2 / self.size.y)) + along_row)

    def ambient(self, normal: Value) -> Value:
        """The diffuse ambient light, for a unit normal."""
        return self._surrounding(0, normal)

    def reflection(self, direction: Value, roughness: Value) -> Value:
        """The glossy ambient light, for a unit direction."""
        return self._surrounding(1, direction, roughness)

    def backdrop(self, direction: Value) -> Value:
        """The background, where it is not a plain colour."""
        return self._surrounding(2, direction)

    def _surrounding(self, which: int, direction: Value, roughness: Any = 0) -> Value:
        given = {_DIRECTION.serial: direction, _ROUGHNESS.serial: lift(roughness)}
        return rewrite([self._graphs[which]], lambda value: given.get(value.serial, value))[0]
