"""A shader that was loaded from Unity's own language goes back as its own text, tuned."""

import re
from typing import TYPE_CHECKING

from lightlab.base.arguments import describe
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import CubeMap, Texture
from lightlab.unity import source
from lightlab.unity.exporting.graphs import Picture
from lightlab.unity.exporting.shader import Written

if TYPE_CHECKING:
    from lightlab.unity.shader import UnityShader


def write_loaded(shader: UnityShader, name: str | None, pipeline: str) -> Written:
    """Its text with its present values as the defaults. `name` takes the place of its own."""
    if pipeline != "builtin":
        raise ValueError(
            f"cannot export {shader.name} for URP, as its text is for the built-in pipeline. "
            "Its as_model() can be exported for either."
        )
    text = shader.source
    if name:
        start, end = next(re.finditer('"[^"]*"', source.masked(text))).span()
        text = f'{text[:start]}"{name}"{text[end:]}'
    pictures, differences = {}, []
    for key, value in shader.parameters.items():
        if isinstance(value, Ramp):
            pictures[key] = Picture(key, value, True)
        elif isinstance(value, Texture | CubeMap):
            written = shader.material.settings[key].source
            is_normal_map = written.default == "bump" or "normal" in written.attributes
            pictures[key] = Picture(key, value, value.is_srgb(not is_normal_map), is_normal_map)
        elif value is not None and shader.declared[key].kind == "other":
            raise ValueError(
                f"cannot export {key}={describe(value)}: a shader gets ramps, textures and cube "
                "maps only"
            )
        if isinstance(value, Texture) and (*value.tiling, *value.offset) != (1, 1, 0, 0):
            differences.append(f"Set the tiling and offset of {key} on the Unity material.")
    if others := [key for key in shader.changes() if key not in shader.parameters]:
        differences.append(
            f"Set {', '.join(others)} from a script: a shader holds only properties."
        )
    return Written(text, pictures, differences, shader.includes)
