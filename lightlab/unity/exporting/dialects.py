"""How GLSL, Cg and URP's HLSL spell the same things."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

_LARGEST = 3.4e38  # stands for infinity, which has no literal


class Dialect(NamedTuple):
    """`forms` has a pattern for each operation that is not simply a function of its own name."""

    vector: str
    pi: str
    forms: Mapping[str, str]
    promotes: bool  # a function takes a number in place of a vector

    def type(self, width: int) -> str:
        """The type of that many floats."""
        return "float" if width == 1 else f"{self.vector}{width}"

    def number(self, number: float) -> str:
        """The shortest literal for the nearest float."""
        if math.isnan(number):
            return "sqrt(-1.0)"
        if number == math.pi:
            return self.pi
        single = np.float32(np.clip(number, -_LARGEST, _LARGEST) if abs(number) > 1e-45 else 0)
        if single == 0 or 1e-3 <= abs(single) < 1e7:
            return np.format_float_positional(single, trim="0")
        return np.format_float_scientific(single, trim="-", exp_digits=1).replace("+", "")


_SHARED = {"ambient": "ambient_diffuse({0})", "reflection": "ambient_glossy({0}, {1})"}
_HLSL = _SHARED | {
    "sign": "({type})sign({0})",  # which gives integers
    "ddy": "(ddy({0}) * y_down())",
    "tiled": "TRANSFORM_TEX({0}, {name})",
    "unpack_normal": "UnpackNormal({0})",
}

GLSL = Dialect(
    "vec",
    "3.14159265",
    _SHARED
    | {
        "saturate": "clamp({0}, 0.0, 1.0)",
        "lerp": "mix({0}, {1}, {2})",
        "frac": "fract({0})",
        "round": "roundEven({0})",
        "rsqrt": "inversesqrt({0})",
        "atan2": "atan({0}, {1})",
        "ddx": "dFdx({0})",
        "ddy": "(-dFdy({0}))",
        "ramp": "{name}({0})",
        "texture": "texture({name}, {0})",
        "texture_level": "textureLod({name}, {0}, {1})",
        "cube": "texture({name}, {0})",
        "cube_level": "textureLod({name}, {0}, {1})",
    },
    promotes=False,
)
CG = Dialect(
    "float",
    "UNITY_PI",
    _HLSL
    | {
        "ramp": "tex2Dlod({name}, float4({0}, 0.5, 0.0, 0.0)).rgb",
        "texture": "tex2D({name}, {0})",
        "texture_level": "tex2Dlod({name}, float4({0}, 0.0, {1}))",
        "cube": "texCUBE({name}, {0})",
        "cube_level": "texCUBElod({name}, float4({0}, {1}))",
    },
    promotes=True,
)
URP = CG._replace(
    pi="PI",
    forms=_HLSL
    | {
        "reflection": "ambient_glossy({0}, {1}, s.position, s.screen_uv)",
        "ramp": "SAMPLE_TEXTURE2D_LOD({name}, sampler{name}, float2({0}, 0.5), 0.0).rgb",
        "texture": "SAMPLE_TEXTURE2D({name}, sampler{name}, {0})",
        "texture_level": "SAMPLE_TEXTURE2D_LOD({name}, sampler{name}, {0}, {1})",
        "cube": "SAMPLE_TEXTURECUBE({name}, sampler{name}, {0})",
        "cube_level": "SAMPLE_TEXTURECUBE_LOD({name}, sampler{name}, {0}, {1})",
    },
)
