"""Measurements on a regular grid, which a traced model can read."""

import hashlib
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightlab import _core
from lightlab.shading.functions import lerp
from lightlab.shading.graph import Value, lift, node
from lightlab.shading.trace import active

BRIGHTEST = 1e12  # three such numbers can be multiplied in float32


class Between(NamedTuple):
    """A place along an axis: a node, and how far it is from there to the next."""

    node: Value
    fraction: Value


def between(position: Value, count: int) -> Between:
    """A `position`, measured in nodes, along an axis of `count` nodes. It stops at both ends."""
    inside: Any = np.clip(position, 0, count - 1)
    first = np.minimum(np.floor(inside), count - 2)
    return Between(first, inside - first)


def check_values(name: str, values: NDArray[Any]) -> None:
    """Refuses measurements that would put a NaN or an infinity in a picture."""
    for extreme in (float(values.min()), float(values.max())):
        if not abs(extreme) <= BRIGHTEST:
            raise ValueError(f"{name} holds {extreme:g}; values must be within ±{BRIGHTEST:g}")


class Grid:
    """An array whose last axis has up to four channels."""

    def __init__(self, values: NDArray[Any]) -> None:
        self.shape = values.shape[:-1]
        rows = np.ascontiguousarray(values, np.float64).reshape(-1, values.shape[-1])
        self._table = _core.rows_table(rows)
        self.digest = hashlib.sha256(rows.data).digest()  # a Table is opaque; sweeps compare this

    def __call__(self, *places: Between | Value | int) -> Value:
        """While tracing: the four channels at a node of each axis, or mixed `Between` two."""
        first, steps = lift(0), []
        for axis, place in enumerate(places):
            stride = math.prod(self.shape[axis + 1 :])
            first += (place.node if isinstance(place, Between) else place) * stride
            if isinstance(place, Between):
                steps.append((stride, place.fraction))
        return self._mixed(first, 0, steps)

    def _mixed(self, first: Value, offset: int, steps: Sequence[tuple[int, Value]]) -> Value:
        if not steps:
            return node("fetch", (first + offset,), 4, active().slot(self._table, self))
        (stride, fraction), *rest = steps
        near, far = (self._mixed(first, at, rest) for at in (offset, offset + stride))
        return lerp(near, far, fraction)
