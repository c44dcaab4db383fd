"""Matrices that place objects."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments


def transform(
    *, translate: ArrayLike = (0, 0, 0), rotate: ArrayLike = (0, 0, 0), scale: ArrayLike = 1
) -> NDArray[np.float64]:
    """A 4×4 matrix that scales, then rotates, then translates.

    `rotate` is degrees about x, then y, then z, each counter-clockwise seen from the axis's tip.
    `scale` is one number or three.
    """
    if isinstance(scale, tuple | list) or getattr(scale, "ndim", 0) > 0:
        factors = arguments.vector3("scale", scale)
    else:
        factors = (arguments.number("scale", scale),) * 3
    (cx, sx), (cy, sy), (cz, sz) = map(_cos_sin, arguments.vector3("rotate", rotate))
    x, y, z = arguments.vector3("translate", translate)
    matrix = np.array(
        [
            [cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz, x],
            [cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz, y],
            [-sy, sx * cy, cx * cy, z],
            [0, 0, 0, 1],
        ]
    )
    return matrix * (*factors, 1) + 0.0  # Adding zero turns -0 into 0.


def _cos_sin(degrees: float) -> tuple[float, float]:
    """Exact at quarter turns, so that faces turned to meet do meet."""
    if degrees % 90 == 0:
        return ((1, 0), (0, 1), (-1, 0), (0, -1))[int(degrees // 90) % 4]
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
