"""Write a lighting model once, then plot, render, compare, check, fit and ship it."""

import importlib as _importlib
import sys as _sys
import typing as _typing

try:
    from lightlab import _core as _core
except ImportError as _error:
    raise ImportError(
        f"lightlab's C core is not built in {__path__[0]}. If that is a source checkout, run "
        "`pip install -e .` in it, or start Python in another folder to use an installed copy."
    ) from _error

from lightlab import models, terms
from lightlab.base import machine as _machine
from lightlab.base.images import load_image
from lightlab.base.machine import info, set_threads
from lightlab.rendering.frame import Frame
from lightlab.rendering.renderer import Renderer, render
from lightlab.scene import meshes
from lightlab.scene.camera import Camera
from lightlab.scene.lights import DirectionalLight, PointLight, SpotLight
from lightlab.scene.material import Material
from lightlab.scene.mesh import Mesh
from lightlab.scene.render_state import RenderState, Stencil
from lightlab.scene.scene import Object, Scene
from lightlab.scene.tessellation import Tessellation
from lightlab.scene.transforms import transform
from lightlab.shading.ambient import AmbientCube
from lightlab.shading.functions import (
    cross,
    ddx,
    ddy,
    dot,
    frac,
    fwidth,
    length,
    lerp,
    normalize,
    reflect,
    saturate,
    smoothstep,
    step,
    vec,
)
from lightlab.shading.model import Model, model
from lightlab.shading.parameters import param
from lightlab.shading.ramp import Ramp
from lightlab.shading.sh9 import SH9
from lightlab.shading.texture import CubeMap, Texture

# These load when first used, which keeps the import quick.
if _typing.TYPE_CHECKING:
    from lightlab import effects, unity
    from lightlab.files.loading import load, load_mesh
    from lightlab.files.measured import load_brdf
    from lightlab.lab import plot
    from lightlab.lab.albedo import directional_albedo
    from lightlab.lab.animation import light_orbit, turntable
    from lightlab.lab.comparison import compare
    from lightlab.lab.difference import difference
    from lightlab.lab.fitting import fit
    from lightlab.lab.interaction import interact
    from lightlab.lab.probe import probe
    from lightlab.lab.ramps import bake_ramp, recover_ramp
    from lightlab.lab.sweeps import sweep
    from lightlab.lab.verdicts import check
    from lightlab.shading.environment import Environment
    from lightlab.shading.sky import sky
    from lightlab.unity.exporting.glsl import to_glsl

_LATE = {
    "load": "files.loading",
    "load_mesh": "files.loading",
    "load_brdf": "files.measured",
    "compare": "lab.comparison",
    "difference": "lab.difference",
    "probe": "lab.probe",
    "check": "lab.verdicts",
    "directional_albedo": "lab.albedo",
    "fit": "lab.fitting",
    "bake_ramp": "lab.ramps",
    "recover_ramp": "lab.ramps",
    "interact": "lab.interaction",
    "sweep": "lab.sweeps",
    "turntable": "lab.animation",
    "light_orbit": "lab.animation",
    "Environment": "shading.environment",
    "sky": "shading.sky",
    "to_glsl": "unity.exporting.glsl",
}
_LATE_MODULES = {"effects": "effects", "plot": "lab.plot", "unity": "unity"}

__all__ = [
    "SH9",
    "AmbientCube",
    "Camera",
    "CubeMap",
    "DirectionalLight",
    "Environment",
    "Frame",
    "Material",
    "Mesh",
    "Model",
    "Object",
    "PointLight",
    "Ramp",
    "RenderState",
    "Renderer",
    "Scene",
    "SpotLight",
    "Stencil",
    "Tessellation",
    "Texture",
    "bake_ramp",
    "check",
    "compare",
    "cross",
    "ddx",
    "ddy",
    "difference",
    "directional_albedo",
    "dot",
    "effects",
    "fit",
    "frac",
    "fwidth",
    "info",
    "interact",
    "length",
    "lerp",
    "light_orbit",
    "load",
    "load_brdf",
    "load_image",
    "load_mesh",
    "meshes",
    "model",
    "models",
    "normalize",
    "param",
    "plot",
    "probe",
    "recover_ramp",
    "reflect",
    "render",
    "saturate",
    "set_threads",
    "sky",
    "smoothstep",
    "step",
    "sweep",
    "terms",
    "to_glsl",
    "transform",
    "turntable",
    "unity",
    "vec",
]


def __dir__() -> list[str]:
    return __all__


if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _LATE_MODULES:
            found = _importlib.import_module(f"lightlab.{_LATE_MODULES[name]}")
        elif name in _LATE:
            found = getattr(_importlib.import_module(f"lightlab.{_LATE[name]}"), name)
        else:
            raise AttributeError(f"module 'lightlab' has no attribute {name!r}")
        setattr(_sys.modules[__name__], name, found)
        return found


_machine.start()
if (_ipython := _sys.modules.get("IPython")) and (_shell := _ipython.get_ipython()):
    _importlib.import_module("lightlab.unity.magic").register(_shell)
