"""Unity both ways: `load` and `loads` run a .shader file, and `export` writes one."""

import importlib as _importlib
import typing as _typing

# Each loads when first used: exporting needs no parser, and the notebook magic needs nothing yet.
if _typing.TYPE_CHECKING:
    from lightlab.unity.exporting import export
    from lightlab.unity.loading import load, loads
    from lightlab.unity.shader import UnityShader
    from lightlab.unity.source import ShaderError

_LATE = {
    "ShaderError": "source",
    "UnityShader": "shader",
    "export": "exporting",
    "load": "loading",
    "loads": "loading",
}

__all__ = ["ShaderError", "UnityShader", "export", "load", "loads"]


def __dir__() -> list[str]:
    return __all__


if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_importlib.import_module(f"{__name__}.{_LATE[name]}"), name)
