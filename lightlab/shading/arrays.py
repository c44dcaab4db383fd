"""Runs a graph over NumPy arrays, in blocks, with no full-size temporaries."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lightlab import _core
from lightlab.shading.cache import Cache
from lightlab.shading.graph import Value
from lightlab.shading.program import Bank, compile_program

# An entry keeps its roots alive, so that tracing the same graph again finds the same serials.
_programs = Cache[tuple[_core.Program, Sequence[Value]]](256)


def evaluate(
    roots: Sequence[Value],
    arrays: Mapping[str, NDArray[Any]],
    banks: tuple[Bank, ...],
    dtype: DTypeLike = np.float64,
) -> NDArray[Any]:
    """The components of `roots` side by side, along a last axis.

    `arrays` gives each symbol's values, components last; the other axes broadcast. `dtype` sets
    the precision; uint8 is computed in float32, scaled from [0, 1] and rounded.
    """
    names = tuple(arrays)
    key = (names, *[root.serial for root in roots])
    program, _ = _programs.get(key) or _programs.add(key, (_compile(roots, names), roots))
    shapes = {values.shape[:-1] for values in arrays.values()} - {()}
    try:
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        given = ", ".join(f"{name} {values.shape}" for name, values in arrays.items())
        raise ValueError(f"these shapes do not broadcast together: {given}") from None
    result = _core.empty((*shape, sum(root.width for root in roots)), np.dtype(dtype))
    _core.evaluate(program, banks, tuple(map(_readable, arrays.values())), result)
    return result


def _compile(roots: Sequence[Value], names: tuple[str, ...]) -> _core.Program:
    def input_code(leaf: Value, component: int) -> int:
        if leaf.attr not in names:
            raise ValueError(f"{leaf!r} has no value here")
        return 4 * names.index(leaf.attr) + component

    return compile_program(roots, input_code)


def _readable(values: NDArray[Any]) -> NDArray[Any]:
    """The C core reads native floats of either size, at any strides."""
    return values if values.dtype in (np.float32, np.float64) else values.astype(np.float64)
