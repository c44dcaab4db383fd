"""The lighting terms: NumPy ufuncs in C, for float32 and float64, that work inside models too."""

from lightlab._core import TERMS as _TERMS

globals().update(_TERMS)
__all__ = sorted(_TERMS)

# Pickle finds a ufunc by its module. Before NumPy 2.2 it has none, and every module is searched.
for _term in _TERMS.values():
    getattr(_term, "__dict__", {}).update(__module__=__name__)
