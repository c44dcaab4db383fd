"""What Unity's renderer does for one pass: it sets variables, and knows the light at a pixel."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from lightlab.shading.functions import dot, normalize
from lightlab.shading.graph import Value, lift, symbol
from lightlab.shading.state import state
from lightlab.unity.builtin.library import library
from lightlab.unity.forward.inputs import Inputs
from lightlab.unity.forward.samplers import Parts, mirror
from lightlab.unity.forward.variables import Lighting, Variables
from lightlab.unity.forward.variants import SHADOW_KEYWORDS, Variant
from lightlab.unity.forward.worlds import World
from lightlab.unity.hlsl.arithmetic import div, equals, pack, select, sub, unpack
from lightlab.unity.hlsl.interpreter import Interpreter
from lightlab.unity.hlsl.types import Data, Problem, Type, floats
from lightlab.unity.source import warn

BY_EDGE_LENGTH = symbol("tessellation factor")  # What UnityEdgeLengthBasedTess returns.
# Keywords that change what Unity's own functions do, and the library's variables for them.
_SWITCHES = {
    "_ALPHAPREMULTIPLY_ON": "ll_premultiplied",
    "_GLOSSYREFLECTIONS_OFF": "ll_noReflections",
    "_SPECULARHIGHLIGHTS_OFF": "ll_noHighlights",
}
_OF_LIGHTS = ("_LightColor0", "_WorldSpaceLightPos0", "ll_vertexLight", "unity_SH")
_NO_LIGHTS = (
    "this pass reads Unity's lights, which are set only by a LightMode, so they are 0. "
    'Add Tags { "LightMode" = "ForwardBase" } to it.'
)


def _ours(data: Data) -> Value:
    return pack(mirror(data.parts))


class Engine:
    """The host of a pass's interpreters. `cull` is the pass's."""

    def __init__(
        self, world: World, inputs: Inputs, lighting: Lighting, variant: Variant, cull: str
    ) -> None:
        self.world, self.inputs, self.bounds = world, inputs, inputs.bounds
        self.exact = inputs.exact
        self.flags = {flag: word in variant.defined for word, flag in _SWITCHES.items()}
        self.edge_length: Any = None  # What UnityEdgeLengthBasedTess has been given.
        self._lighting, self._variant = lighting, variant
        self._variables = Variables(world, lighting, state.gamma)
        self._front = world.front if cull == "off" else cull == "back"
        self._clip: Parts | None = None

    def interpreter(self) -> Interpreter:
        """A fresh run of the program."""
        return Interpreter(self._variant.program, library(), self, self._variant.share)

    def begin_fragments(self, clip: Parts) -> None:
        """What runs from now on runs per pixel, on triangles with these corners."""
        self._clip = clip

    def system(self, clip: Parts) -> dict[str, Parts]:
        """What the rasterizer gives a fragment function, by semantic."""
        z, w = self.world.interpolate(clip[2:])
        facing = (select(self._front, 1.0, -1.0),)
        x, down = unpack(self.world.pixel)
        return {
            "POSITION0": (x, sub(unpack(self.world.size)[1], down), div(z, w), w),
            "VFACE0": facing,
            "FACE0": facing,
            "SV_ISFRONTFACE0": (select(self._front, 1.0, 0.0),),
        }

    def numbers(self, name: str) -> Data:
        """A property that a pragma names, or a texture's tiling and offset."""
        if (parts := self.inputs.numbers(name)) is None:
            raise Problem(f"this shader has no property {name}")
        return floats(*parts)

    def uniform(self, name: str, type: Type, engine: bool) -> Data | None:
        """A uniform's value, or None if nothing sets it. The library declared it if `engine`."""
        if name in self.flags:
            return Data(type, (self.flags[name],))
        if not engine and name not in self.inputs.settings:
            library().prepare(name)
            if name in library().variables:  # Old shaders declare Unity's variables again.
                return None
        if engine and not self._lighting.is_set_up and name.startswith(_OF_LIGHTS):
            warn(self._variant.where, _NO_LIGHTS)
            return None
        if engine and (parts := self._variables.get(name)) is not None:
            return Data(type, parts)
        return self.inputs.uniform(name, type)

    def native(self, name: str, arguments: Sequence[Data]) -> Parts:
        """The scalars that a library function with no body returns."""
        world, light = self.world, self._lighting.light
        match name.removeprefix("ll_"), arguments:
            case "objectToClip", [point]:
                return unpack(world.to_clip(_ours(point)))
            case "objectToWorldNormal", [normal]:
                return mirror(unpack(world.normal_to_world(_ours(normal))))
            case "position", _:
                return mirror(unpack(self._offset() + world.eye))
            case "shadow", _:
                return unpack(self._shadow())
            case "falloff", [position]:
                return unpack(light.toward(_ours(position) - world.eye)[1] if light else 1.0)
            case "harmonics", _ if not self._lighting.is_set_up:
                warn(self._variant.where, _NO_LIGHTS)
                return 0.0, 0.0, 0.0
            case "ambient" | "harmonics", [normal]:
                return unpack(world.ambient(_ours(normal)))
            case "reflection", [direction, roughness]:
                return unpack(world.reflection(_ours(direction), pack(roughness.parts)))
            case "vertexLighting", [position, normal]:
                return unpack(self._vertex_lighting(_ours(position) - world.eye, _ours(normal)))
            case "isWrittenAsZero", [vector]:
                return (all(equals(x, 0) for x in vector.parts),)
            case "byEdgeLength", [length]:
                (self.edge_length,) = length.parts
                return (BY_EDGE_LENGTH,)
        texel = pack(arguments[0].parts)  # ll_undecoded
        return unpack(self.inputs.undecoded.get(texel, lambda: texel)())

    def _at_pixel(self, value: Value) -> Value:
        return pack(self.world.interpolate(unpack(value))) if self._clip else value

    def _offset(self) -> Value:
        world = self.world
        at_rest = pack(mirror(world.attributes["POSITION0"][:3]))
        return self._at_pixel(world.offset(self._clip or unpack(world.to_clip(at_rest))))

    def _shadow(self) -> Any:
        light, world = self._lighting.light, self.world
        if not (light and self._clip and SHADOW_KEYWORDS[light.kind] in self._variant.defined):
            return 1.0
        normal = world.normal_to_world(pack(mirror(world.attributes["NORMAL0"])))
        facing = select(self._front, 1.0, -1.0)
        return light.shadow(self._offset(), normalize(self._at_pixel(normal)) * facing)

    def _vertex_lighting(self, offset: Value, normal: Value) -> Value:
        terms = []
        for light in self._lighting.per_vertex:
            direction, share = light.toward(offset)
            terms.append(light.color * (np.maximum(dot(normal, direction), 0) * share))
        return reduce(Value.__add__, terms) if terms else lift((0, 0, 0))
