"""The shader language's functions. Each takes traced values, or arrays with vectors last."""

from functools import partial
from typing import Any

import numpy as np

from lightlab.shading.graph import Value, elementwise, join, lift, node, unary
from lightlab.shading.value import recall


def is_traced(*values: Any) -> bool:
    """Whether any of `values` is, or is a vector that holds, a traced value."""
    for value in values:
        if type(value) is Value:
            return True
        if isinstance(value, (tuple, list)) and len(value) <= 4 and is_traced(*value):
            return True
    return False


def _same_width(name: str, a: Any, b: Any) -> tuple[Value, Value]:
    a, b = lift(a), lift(b)
    if a.width != b.width:
        raise ValueError(f"{name} needs two vectors of one width, not {a.width} and {b.width}")
    return a, b


def vec(*parts: Any) -> Any:
    """A vector of the given numbers and vectors, in order: `vec(s.uv, 0)`."""
    if is_traced(*parts):
        return join([lift(part) for part in parts])
    return np.hstack(parts, dtype=float)


def dot(a: Any, b: Any) -> Any:
    """The dot product."""
    return node("dot", _same_width("dot", a, b), 1) if is_traced(a, b) else np.vecdot(a, b)


def cross(a: Any, b: Any) -> Any:
    """The right-handed cross product of two vectors of width 3."""
    if not is_traced(a, b):
        return np.cross(a, b)
    a, b = lift(a), lift(b)
    if a.width != 3 or b.width != 3:
        raise ValueError(f"cross needs two vectors of width 3, not {a.width} and {b.width}")
    return node("cross", (a, b), 3)


def length(v: Any) -> Any:
    """The length of a vector."""
    return node("length", (lift(v),), 1) if is_traced(v) else np.linalg.norm(v, axis=-1)


def normalize(v: Any) -> Any:
    """The vector at unit length. A zero vector stays zero."""
    if is_traced(v):
        return unary("normalize", v)
    size = np.linalg.norm(v, axis=-1, keepdims=True)
    return v / np.where(size > 0, size, 1)


def _reflect(incident: Any, normal: Any) -> Value:
    return lift(incident) - 2 * dot(incident, normal) * lift(normal)


def reflect(incident: Any, normal: Any) -> Any:
    """`incident`, travelling toward the surface, after the bounce: `reflect(-to_light, normal)`."""
    if is_traced(incident, normal):
        return recall(_reflect, incident, normal)
    return incident - 2 * dot(incident, normal)[..., None] * np.asarray(normal)


def saturate(x: Any) -> Any:
    """`x` clamped to [0, 1]."""
    return unary("saturate", x) if is_traced(x) else np.clip(x, 0.0, 1.0)


def frac(x: Any) -> Any:
    """`x - floor(x)`."""
    return unary("frac", x) if is_traced(x) else x - np.floor(x)


_lerp = partial(elementwise, "lerp")


def lerp(a: Any, b: Any, t: Any) -> Any:
    """`a` at t = 0, `b` at t = 1, and the line through them elsewhere."""
    if is_traced(a, b, t):
        return recall(_lerp, a, b, t)
    return np.multiply(a, np.subtract(1, t)) + np.multiply(b, t)


def step(edge: Any, x: Any) -> Any:
    """0 below `edge`, and 1 from there on."""
    return elementwise("step", edge, x) if is_traced(edge, x) else np.less_equal(edge, x) * 1.0


def smoothstep(low: Any, high: Any, x: Any) -> Any:
    """A smooth rise from 0 at `low` to 1 at `high`; a plain step where the two are equal."""
    if is_traced(low, high, x):
        return elementwise("smoothstep", low, high, x)
    span = np.subtract(high, low)
    t = saturate(np.subtract(x, low) / np.where(span == 0, 1, span))
    return np.where(span == 0, step(low, x), t * t * (3 - 2 * t))[()]


def ddx(x: Any) -> Any:
    """How much `x` changes one pixel to the right, on the same triangle. 0 outside a picture."""
    return unary("ddx", x) if is_traced(x) else np.zeros_like(x, float)


def ddy(x: Any) -> Any:
    """How much `x` changes one pixel down, on the same triangle. 0 outside a picture."""
    return unary("ddy", x) if is_traced(x) else np.zeros_like(x, float)


def fwidth(x: Any) -> Any:
    """`abs(ddx(x)) + abs(ddy(x))`: the width over which to smooth an edge in `x`."""
    return abs(ddx(x)) + abs(ddy(x))
