"""The lighting terms: NumPy ufuncs in C, for float32 and float64, that work inside models too."""

from typing import TYPE_CHECKING, Any

from lightlab._core import TERMS as _TERMS

globals().update(_TERMS)
__all__ = sorted(_TERMS)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
