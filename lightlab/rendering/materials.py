"""Turns a traced material into passes."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from lightlab.rendering import space
from lightlab.rendering.passes import CASTER, Pass
from lightlab.rendering.rig import Rig
from lightlab.scene.material import LIT, Inputs, Material
from lightlab.shading.functions import cross, dot, normalize, saturate, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.inputs import S, bind
from lightlab.shading.model import Traced
from lightlab.shading.stages import FRONT, PIXEL, corners, interpolate_late, varying

_NORMAL = normalize(space.turn(space.NORMALS_TO_WORLD, space.NORMAL))
_TANGENT = normalize(space.turn(space.TO_WORLD, space.TANGENT.xyz))
_TANGENT_SIGN = space.TANGENT.w * space.HANDEDNESS
_FACING = {"back": lift(1), "front": lift(-1), "off": lift(np.where(FRONT, 1.0, -1.0))}

Meanings = dict[str, Value]


def _per_vertex(value: Value) -> Value:
    return value


class MaterialPasses:
    """Gives the symbols of a material and its model their meanings under one rig."""

    def __init__(self, material: Material, inputs: Inputs, model: Traced | None, rig: Rig) -> None:
        self.inputs, self.model, self.rig = inputs, model, rig
        self.shading, self.state = material.shading, material.render_state
        self.world = space.apply(space.TO_WORLD, space.POSITION)
        self.offset = rig.object_to_offset(space.POSITION)
        self.position = rig.object_to_clip(space.POSITION)
        if inputs.displace is not None:
            at_rest = self._mesh(_per_vertex, lift(1))
            del at_rest["s.pixel"], at_rest["s.screen_uv"]
            at_rest["s.albedo"] = at_rest["s.color"].rgb
            (moved,) = bind([inputs.displace], at_rest, where="in displace, which runs per vertex")
            self.world, self.offset = self.world + moved, self.offset + moved
            self.position = self.position + space.turn(rig.lens.to_clip, moved)

    def passes(self) -> list[Pass]:
        """What the camera sees."""
        facing = _FACING[self.state.cull]
        pixel = self._mesh(varying, facing) | {"s.to_eye": self.rig.pixel_to_eye()}
        offset = varying(self.offset)
        if self.shading == "flat":
            a, b, c = corners(self.offset)
            offset = (a + b + c) * (1 / 3)
            face = normalize(cross(normalize(b - a), normalize(c - a)))
            pixel |= self._frame(varying, face * space.HANDEDNESS, facing)
            pixel["s.to_eye"] = self.rig.to_eye(offset)
        shadows = [
            light.shadow(varying(self.offset), pixel["s.normal"]) for light in self.rig.lights
        ]
        pixel = self._textured(pixel)

        if self.shading == "vertex":
            sides = [
                interpolate_late([self._color(self._textured(meanings), self.offset, shadows)])[0]
                for meanings in (self._mesh(_per_vertex, lift(side)) for side in (1, -1))
            ]
            color = lift(np.where(facing > 0, *sides))
        else:
            color = self._color(pixel, offset, shadows)
        moves = self.inputs.displace is not None
        return [
            Pass(self.position, color, self.state, self._discard(pixel), pixel["s.normal"], moves)
        ]

    def casters(self) -> list[Pass]:
        """What is drawn into shadow maps: nothing for glass, or for an invisible mask."""
        if not (self.state.depth_write and self.state.color_mask):
            return []
        # An inverted hull's near side would put all that is inside it in shadow.
        state = CASTER.replace(cull="front") if self.state.cull == "front" else CASTER
        side = _FACING["off"] if self.state.cull == "off" else _FACING[self.state.cull]
        discard = self._discard(self._textured(self._mesh(varying, side)))
        return [Pass(self.position, None, state, discard, None, self.inputs.displace is not None)]

    def _mesh(self, at: Callable[[Value], Value], facing: Value) -> Meanings:
        """What `s` holds before the material's inputs change it. `facing` is -1 on back faces."""
        rig, depth = self.rig, at(-dot(self.offset, self.rig.back))
        return self._frame(at, at(_NORMAL), facing) | {
            "s.position": at(self.world),
            "s.object_position": at(space.POSITION),
            "s.to_eye": rig.to_eye(at(self.offset)),
            "s.uv": at(space.UV),
            "s.color": at(space.COLOR),
            "s.front": facing > 0,
            "s.pixel": PIXEL,
            "s.screen_uv": PIXEL * (vec(1, -1) / rig.size) + vec(0, 1),
            "s.depth": depth,
            "s.pixel_size": (1 if rig.orthographic else depth) * (2 * rig.reach.y / rig.size.y),
            "s.time": rig.time,
            "s.view_right": rig.right,
            "s.view_up": rig.up,
            "s.view_back": rig.back,
        }

    @staticmethod
    def _frame(at: Callable[[Value], Value], normal: Value, facing: Value) -> Meanings:
        """The normal and the tangents. Normal maps use the raw ones, as MikkTSpace bakes them."""
        tangent, sign = at(_TANGENT), lift(np.where(at(_TANGENT_SIGN) < 0, -1.0, 1.0))
        unit = normal if normal.op == "normalize" else normalize(normal)
        across = normalize(tangent - unit * dot(unit, tangent))
        return {
            "s.normal": unit * facing,
            "s.tangent": across * facing,
            "s.bitangent": cross(unit, across) * (sign * facing),
            "raw.normal": normal * facing,
            "raw.tangent": tangent * facing,
            "raw.bitangent": cross(normal, tangent) * (sign * facing),
        }

    def _textured(self, mesh: Meanings) -> Meanings:
        """What `s` holds once the material has given it its normal and its albedo."""
        inputs, meanings = self.inputs, dict(mesh)
        normal = None
        if inputs.normal_map is not None:
            x, y, z = bind([inputs.normal_map], mesh)[0]
            normal = x * mesh["raw.tangent"] + y * mesh["raw.bitangent"] + z * mesh["raw.normal"]
        elif inputs.normal is not None:
            (normal,) = bind([inputs.normal], mesh, where="in the normal, which comes first")
        if normal is not None:
            normal, tangent = normalize(normal), mesh["s.tangent"]
            tangent = normalize(tangent - normal * dot(normal, tangent))
            bitangent = cross(normal, tangent)
            meanings["s.normal"], meanings["s.tangent"] = normal, tangent
            meanings["s.bitangent"] = bitangent * np.sign(dot(bitangent, mesh["s.bitangent"]))
        (meanings["s.albedo"],) = bind([inputs.albedo * S.color], meanings, where="in the albedo")
        return meanings

    def _color(self, surface: Meanings, offset: Value, shadows: list[Value]) -> Value:
        inputs, rig = self.inputs, self.rig
        emission, alpha = bind([inputs.emission, inputs.alpha * S.color.a], surface, where=_UNLIT)
        parts = [emission]
        if self.model:
            parts += bind([self.model.indirect], surface, where=_UNLIT, ambient=self._ambient)
            for light, shadow in zip(rig.lights, shadows, strict=True):
                direction, left = light.toward(offset)
                seen = {
                    "light.direction": direction,
                    "light.unshadowed_color": light.color
                    if left.op == "const"
                    else light.color * left,
                    "light.shadow": shadow,
                }
                parts += bind([self.model.direct], surface | seen, ambient=self._ambient)
        color = reduce(Value.__add__, parts)
        if inputs.final is not None:
            (color,) = bind([inputs.final], surface | {LIT.attr: color}, where=_UNLIT)
        return vec(color, saturate(alpha) if self.state.blend else 1)

    def _ambient(self, use: Value) -> Value:
        return (
            self.rig.ambient(*use.args) if use.op == "ambient" else self.rig.reflection(*use.args)
        )

    def _discard(self, surface: Meanings) -> Value | None:
        clip = self.inputs.clip
        return None if clip is None else bind([clip], surface, where=_UNLIT)[0] < 0


_UNLIT = "outside a model's function for one light"
