"""Optional libraries, imported when a feature first needs them."""

import importlib
from typing import Any


def require(module: str, purpose: str, *, package: str | None = None) -> Any:
    """Imports `module`, or says how to install the `package` that provides it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = package or module.partition(".")[0]
        raise ImportError(
            f"{purpose} needs an optional library. Install it with: pip install {package}"
        ) from error
