"""Calls a function that is written for traced values on plain arrays."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lightlab.base.arguments import numeric
from lightlab.shading.arrays import evaluate
from lightlab.shading.functions import is_traced
from lightlab.shading.graph import Value, lift, symbol, widen
from lightlab.shading.program import MODEL
from lightlab.shading.state import state
from lightlab.shading.trace import Trace


def precision(*given: Any) -> type[np.floating[Any]]:
    """float32 if all the arrays among `given` are, else float64. Tuples and lists do not count."""
    kinds = {value.dtype for value in given if isinstance(value, np.ndarray | np.floating)}
    return np.float32 if kinds == {np.dtype(np.float32)} else np.float64


def vectors(name: str, value: Any, width: int) -> NDArray[Any]:
    """An array whose last axis has `width` components. An array of scalars gains that axis."""
    values = numeric(name, value)
    if width == 1:
        return values[..., None]
    if values.shape[-1:] != (width,):
        raise ValueError(f"{name} must have shape (..., {width}), not {values.shape}")
    return values


def as_inputs(
    trace: Trace, arrays: Mapping[str, NDArray[Any]]
) -> tuple[list[Value], dict[str, NDArray[Any]]]:
    """A traced value for each array, and the arrays that `evaluate` must be given.

    A single vector becomes a uniform, so that what depends on it alone is computed once.
    """
    values = [
        trace.uniform(array.tolist()) if array.ndim == 1 else symbol(name, array.shape[-1])
        for name, array in arrays.items()
    ]
    return values, {name: array for name, array in arrays.items() if array.ndim > 1}


def apply(
    function: Callable[..., Any],
    inputs: Mapping[str, tuple[Any, int]],
    dtype: DTypeLike | None = None,
) -> Any:
    """`function` of the `inputs`, each a value and its width: traced if any is, else evaluated."""
    given = [value for value, _ in inputs.values()]
    if is_traced(*given):
        return function(*(widen(name, *item) for name, item in inputs.items()))
    with Trace(MODEL, state.gamma) as trace:
        values, arrays = as_inputs(
            trace, {name: vectors(name, *item) for name, item in inputs.items()}
        )
        root = lift(function(*values))
    result = evaluate([root], arrays, trace.banks(), dtype or precision(*given))
    return result[..., 0] if root.width == 1 else result
