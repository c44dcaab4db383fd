"""Arithmetic on single 3-vectors. For so few numbers, tuples are ten times quicker than arrays."""

import math
from collections.abc import Sequence

from lightlab.base.arguments import Vector3

Axes = tuple[Vector3, Vector3, Vector3]


def add(a: Sequence[float], b: Sequence[float], times: float = 1.0) -> Vector3:
    """a + b * times."""
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def dot(a: Sequence[float], b: Sequence[float]) -> float:
    """The dot product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Sequence[float], b: Sequence[float]) -> Vector3:
    """The cross product."""
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Sequence[float]) -> Vector3:
    """`a`, which is not zero, at unit length."""
    length = math.hypot(*a)
    return a[0] / length, a[1] / length, a[2] / length


def axes(back: Sequence[float], up: Sequence[float] = (0, 1, 0)) -> Axes:
    """Unit right, up and back. Looking straight down, -Z is up."""
    back = unit(back)
    for hint in (unit(up), (0, 0, -back[1]), (0, 1, 0)):
        right = cross(hint, back)
        if math.hypot(*right) > 1e-9:
            break
    right = unit(right)
    return right, cross(back, right), back
