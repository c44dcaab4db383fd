"""`load` and `loads`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lightlab.base.arguments import describe
from lightlab.base.saving import PathLike
from lightlab.rendering import rig
from lightlab.shading.program import MATERIAL
from lightlab.shading.trace import Trace
from lightlab.unity import source
from lightlab.unity.forward.plan import Plan
from lightlab.unity.importers import default_textures
from lightlab.unity.material import UnityMaterial, settings_of
from lightlab.unity.project import Project
from lightlab.unity.shader import UnityShader

Folders = PathLike | Sequence[PathLike]

# A sun for the base pass, and a lamp for each further light's.
_LIGHTS = rig.LightLayout("directional", None, None), rig.LightLayout("point", "unity", None)


def load(path: PathLike, /, *, include_folders: Folders = (), **properties: Any) -> UnityShader:
    """Reads a .shader file for Unity's built-in pipeline. An `Object` takes it as its material.

    `properties` are set as in Unity's Inspector: `_Color=(1, 0.5, 0, 1)`, `_MainTex="wood.png"`.
    Uniforms that a script would set go here too, and `keywords=[...]` turns keywords on.
    Includes are looked for beside the file, in its Unity project, and in `include_folders`.
    What is wrong, or cannot run here, raises `ShaderError` with its file and line.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be the path of a .shader file, not {describe(path)}")
    if isinstance(path, str) and "{" in path and "\n" in path:
        raise ValueError("path looks like a shader's text: use ll.unity.loads for that")
    file = Path(path).absolute()
    plan = Plan(source.read(file), str(file), _project(file.parent, include_folders))
    unset = {name for name, item in settings_of(plan).items() if item.kind == "other"}
    textures = default_textures(file, plan.project, unset - properties.keys())
    return _checked(plan, textures | properties)


def loads(text: str, /, *, include_folders: Folders = (), **properties: Any) -> UnityShader:
    """As `load`, for a shader's text. Its includes are looked for in the current folder."""
    if not isinstance(text, str):
        raise TypeError(f"text must be a shader's text, not {describe(text)}")
    if "{" not in text and text.lower().endswith(".shader"):
        raise ValueError(f"text looks like a path: use ll.unity.load({describe(text)})")
    return _checked(Plan(text, "<shader>", _project(Path.cwd(), include_folders)), properties)


def _project(folder: Path, more: Any) -> Project:
    given = more if isinstance(more, list | tuple) else [more]
    if not all(isinstance(item, str | os.PathLike) for item in given):
        raise TypeError(f"include_folders must be a list of folders, not {describe(more)}")
    return Project(folder, [Path(item).absolute() for item in given])


def _checked(plan: Plan, properties: dict[str, Any]) -> UnityShader:
    """Runs every pass once, so that a fault shows now and not in the first picture."""
    settings = settings_of(plan)
    defaults = {name: setting.default for name, setting in settings.items()}
    shader = UnityShader(UnityMaterial(plan, settings, defaults, frozenset()).changed(properties))
    around = rig.surroundings(0.0, None, False, len(_LIGHTS), 0)
    trial = rig.Rig(rig.Layout(False, False, _LIGHTS, around.serials), around.graphs, True, 0)
    with Trace(MATERIAL) as trace:
        trace.numbers += shader.numbers(False)
        shader.passes(trial)
        shader.casters(trial)
    return shader
