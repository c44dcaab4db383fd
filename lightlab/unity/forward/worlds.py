"""Where a shader runs: in a frame, or at the single point that a lighting model sees.

A world's own graphs are in lightlab's axes. Its `attributes`, like all parts, are in Unity's.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lightlab.rendering import space
from lightlab.rendering.rig import Rig
from lightlab.rendering.space import Rows
from lightlab.shading.functions import cross, dot, normalize, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.inputs import AMBIENT, S
from lightlab.shading.stages import AT_CORNER, AT_PIXEL, FRONT, PIXEL, varying
from lightlab.unity.forward.samplers import Parts, mirror
from lightlab.unity.hlsl import wide
from lightlab.unity.hlsl.arithmetic import neg, pack, signed, unpack, unsigned

_IDENTITY = [lift(row) for row in np.eye(4)[:3]]
_NEAR, _FAR = 0.3, 1000.0  # Those of a new camera in Unity.


def _attributes(position: Any, normal: Any, tangent: Any, uv: Any, color: Any) -> dict[str, Parts]:
    *along, handedness = mirror(unpack(tangent))
    return {
        "POSITION0": (*mirror(unpack(position)), 1.0),
        "NORMAL0": mirror(unpack(normal)),
        "TANGENT0": (*along, neg(handedness)),  # A mirror turns a cross product round.
        "TEXCOORD0": unpack(uv),
        "COLOR0": unpack(color),
    }


class World:
    """`planes` is the near plane, a finite far one, and 1 over the true far one."""

    attributes: dict[str, Parts]
    to_world: Rows
    to_object: Rows
    handedness: Any
    view: Rows
    projection: Rows
    eye: Value
    planes: Sequence[Any]
    orthographic: bool
    size: Any
    time: Any
    pixel: Value
    front: Value

    def interpolate(self, parts: Parts, at_corner: bool = False) -> Parts:
        """Per-vertex scalars as a pixel sees them."""
        raise NotImplementedError

    def to_clip(self, point: Value) -> Value:
        """A point of the mesh in clip space."""
        raise NotImplementedError

    def normal_to_world(self, normal: Value) -> Value:
        """A normal of the mesh, in world space and of unit length."""
        raise NotImplementedError

    def offset(self, clip: Parts) -> Value:
        """Per vertex: the world position, less the eye's, that lands at `clip`."""
        raise NotImplementedError

    def ambient(self, normal: Value) -> Value:
        """The diffuse ambient light."""
        raise NotImplementedError

    def reflection(self, direction: Value, roughness: Value) -> Value:
        """The glossy ambient light."""
        raise NotImplementedError


class FrameWorld(World):
    """An object in a frame."""

    attributes = _attributes(space.POSITION, space.NORMAL, space.TANGENT, space.UV, space.COLOR)
    to_world, to_object, handedness = space.TO_WORLD, space.TO_OBJECT, space.HANDEDNESS
    pixel, front = PIXEL, FRONT

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.view, self.projection = rig.lens.view, rig.lens.projection
        self.eye, self.size, self.time = rig.eye, rig.size, rig.time
        self.planes = rig.near, np.where(rig.far < np.inf, rig.far, _FAR), 1 / rig.far
        self.orthographic = rig.orthographic
        self.at_rest = rig.object_to_clip(space.POSITION)

    def interpolate(self, parts: Parts, at_corner: bool = False) -> Parts:
        """Minus signs stay outside, where they can cancel."""
        at = AT_CORNER if at_corner else AT_PIXEL

        def passed(x: Value) -> Value:
            if wide.is_wide(x):
                return wide.whole(varying(wide.octets_of(x), AT_CORNER))
            return varying(x, at)

        return tuple(
            signed(minus, passed(x)) if type(x) is Value else x for minus, x in map(unsigned, parts)
        )

    def to_clip(self, point: Value) -> Value:
        """As every material does it, so that all agree on depth."""
        return self.at_rest if point is space.POSITION else self.rig.object_to_clip(point)

    def normal_to_world(self, normal: Value) -> Value:
        """By the inverse transpose."""
        return normalize(space.turn(space.NORMALS_TO_WORLD, normal))

    def is_at_rest(self, clip: Parts) -> bool:
        """Whether `clip` is where the mesh's own vertices land."""
        return all(a is b for a, b in zip(clip, unpack(self.at_rest), strict=True))

    def offset(self, clip: Parts) -> Value:
        """Undoes the projection, which works however the vertex function came by `clip`."""
        rig, (across, upward, depth, _) = self.rig, self.projection
        if self.is_at_rest(clip):
            return rig.object_to_offset(space.POSITION)
        x, y, z, w = pack(clip)
        back = (z - depth.w) / depth.z if self.orthographic else -w
        return rig.right * (x / across.x) + rig.up * (y / upward.y) + rig.back * back

    def ambient(self, normal: Value) -> Value:
        """The scene's."""
        return self.rig.ambient(normal)

    def reflection(self, direction: Value, roughness: Value) -> Value:
        """The scene's."""
        return self.rig.reflection(normalize(direction), roughness)


class PointWorld(World):
    """The point `s` of a model, as a vertex of an object with no transform."""

    _sign = np.where(dot(cross(S.normal, S.tangent), S.bitangent) < 0, -1.0, 1.0)
    attributes = _attributes(
        S.position, S.normal, vec(S.tangent, _sign), S.uv, vec(S.color, S.color.a)
    )
    to_world, to_object, handedness = _IDENTITY, _IDENTITY, 1.0
    eye = S.position + S.to_eye * S.depth
    projection = tuple(map(lift, [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 0, _NEAR), (0, 0, -1, 0)]))
    planes, orthographic = (_NEAR, _FAR, 0.0), False
    size, time, pixel, front = (512, 512), S.time, S.pixel, S.front

    def __init__(self, has_ambient: bool) -> None:
        self._has_ambient = has_ambient
        self.view = [vec(a, -dot(a, self.eye)) for a in (S.view_right, S.view_up, S.view_back)]

    def interpolate(self, parts: Parts, at_corner: bool = False) -> Parts:
        """The vertex is the pixel."""
        return parts

    def to_clip(self, point: Value) -> Value:
        """Where `s` is on the screen."""
        return vec((2 * S.screen_uv - 1) * S.depth, _NEAR, S.depth)

    def normal_to_world(self, normal: Value) -> Value:
        """There is no transform."""
        return normal if normal is S.normal else normalize(normal)

    def offset(self, clip: Parts) -> Value:
        """That of `s`."""
        return S.position - self.eye

    def ambient(self, normal: Value) -> Value:
        """The model's, or none."""
        return AMBIENT(normal) if self._has_ambient else lift((0, 0, 0))

    def reflection(self, direction: Value, roughness: Value) -> Value:
        """The model's, or none."""
        return AMBIENT.reflection(direction, roughness) if self._has_ambient else lift((0, 0, 0))
