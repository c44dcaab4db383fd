"""Models and materials as shaders for Unity, and as GLSL."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from lightlab.base import arguments
from lightlab.base.saving import PathLike
from lightlab.rendering.passes import CustomShader
from lightlab.scene.material import Material, Shader
from lightlab.shading.model import Model
from lightlab.shading.parameters import is_function
from lightlab.unity.exporting import assets, names
from lightlab.unity.exporting.loaded import write_loaded
from lightlab.unity.exporting.shader import PIPELINES, write_shader

if TYPE_CHECKING:
    from lightlab.unity.shader import UnityShader

__all__ = ["export"]


def export(
    model_or_material: Model | Shader | Sequence[Model | Material],
    path: PathLike,
    *,
    pipeline: str = "builtin",
    name: str | None = None,
    color_space: str = "linear",
) -> Path:
    """Writes a Unity shader to `path`, with its ramps and textures beside it, and returns the path.

    A list of materials becomes the shader's passes. `pipeline` is "builtin" or "urp". `name` is the
    shader's place in Unity's menu, "lightlab/" and the file's name by default. `color_space` is the
    Unity project's: "linear" or "gamma". Exporting again keeps the files' GUIDs. A loaded shader
    is written as its own text, with its present values as the defaults.
    """
    pipeline = arguments.word("pipeline", pipeline, PIPELINES)
    gamma = arguments.word("color_space", color_space, ("linear", "gamma")) == "gamma"
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, not {arguments.describe(path)}")
    target = Path(path).expanduser()
    if target.suffix.lower() != ".shader":
        raise ValueError(f"path must end in .shader, not {os.fspath(path)!r}")
    if not isinstance(name, str | None):
        raise TypeError(f"name must be a string, not {arguments.describe(name)}")
    title = names.quotable(f"lightlab/{target.stem}" if name is None else name).strip("/ ")
    if not title:
        raise ValueError(f"name must have a letter or a digit, not {arguments.describe(name)}")

    if isinstance(model_or_material, CustomShader):
        written = write_loaded(cast("UnityShader", model_or_material), name and title, pipeline)
    else:
        written = write_shader(_materials(model_or_material), title, pipeline, gamma)
    for difference in written.differences:
        warnings.warn(f"{target.name}: {difference}", stacklevel=2)
    assets.save(target, written, gamma)
    return target


def _materials(given: Any) -> list[Material]:
    items = given if isinstance(given, list | tuple) and given else [given]
    for item in items:
        if not isinstance(item, Model | Material):
            hint = " Put @ll.model above the function." if is_function(item) else ""
            raise TypeError(
                "model_or_material must be a model, a Material, a list of those or a loaded "
                f"shader, not {arguments.describe(item)}.{hint}"
            )
    return [Material(item) if isinstance(item, Model) else item for item in items]
