"""The least and the most that a graph value can be. This is what ends a loop such as
`for (i = 0; i < lerp(8, 32, saturate(x)); i++)`, whose count differs from pixel to pixel."""

import math
from collections.abc import Callable

import numpy as np

from lightlab.shading.graph import Value, elementwise

Range = tuple[float, float]
_ANY, _UNIT = (-math.inf, math.inf), (0.0, 1.0)


def _hull(*numbers: float) -> Range:
    return _ANY if any(map(math.isnan, numbers)) else (min(numbers), max(numbers))


def _product(a: Range, b: Range) -> Range:
    return _hull(*(x * y if x and y else 0.0 for x in a for y in b))


def _rising(function: Callable[..., float]) -> Callable[..., Range]:
    return lambda *ranges: _hull(*(float(function(*end)) for end in zip(*ranges, strict=True)))


def _lerp(a: Range, b: Range, t: Range) -> Range:
    return _hull(*(x + s * (y - x) for x in a for y in b for s in t))


_RULES: dict[str, Callable[..., Range]] = {
    "add": _rising(lambda a, b: a + b),
    "sub": lambda a, b: _hull(a[0] - b[1], a[1] - b[0]),
    "mul": _product,
    "div": lambda a, b: _product(a, (1 / b[1], 1 / b[0])) if b[0] > 0 or b[1] < 0 else _ANY,
    "neg": lambda a: (-a[1], -a[0]),
    "abs": lambda a: (max(a[0], -a[1], 0), max(-a[0], a[1])),
    "lerp": _lerp,
    "where": lambda c, a, b: a if c[0] > 0 else b if c == (0, 0) else _hull(*a, *b),
    "lt": lambda a, b: (float(a[1] < b[0]), float(a[0] < b[1])),
    "le": lambda a, b: (float(a[1] <= b[0]), float(a[0] <= b[1])),
    "not": lambda a: (1 - a[1], 1 - a[0]),
    "fmod": lambda a, b: (-max(map(abs, b)) if a[0] < 0 else 0, max(map(abs, b))),
    "varying": lambda a: a,
    **dict.fromkeys(("fmin", "and"), _rising(min)),
    **dict.fromkeys(("fmax", "or"), _rising(max)),
    **{op: _rising(getattr(np, op)) for op in ("floor", "ceil", "trunc", "round")},
}
_FIXED = dict.fromkeys(("saturate", "frac", "smoothstep", "eq", "ne"), _UNIT)
_FIXED |= dict.fromkeys(("sin", "cos", "sign"), (-1.0, 1.0)) | {"sqrt": (0.0, math.inf)}


class Bounds:
    """`exact` gives the value of what is the same at every pixel, where it can."""

    def __init__(self, exact: Callable[[Value], float | None]) -> None:
        self._exact = exact
        self._found: dict[Value, Range] = {}

    def assume(self, value: Value, low: float, high: float) -> None:
        """Records what only the caller knows, such as the range of a texture."""
        self._found[value] = low, high

    def decide(self, truth: Value) -> bool | None:
        """The answer, if it is the same at every pixel."""
        rest = without_exit(truth)
        if rest is not None and self.decide(elementwise(truth.op, rest, truth.args[1])) is False:
            return False
        pending = [truth]
        while pending:
            value = pending.pop()
            if value in self._found:
                continue
            found = self._direct(value)
            if found is None:
                if missing := [arg for arg in value.args if arg not in self._found]:
                    pending += [value, *missing]
                    continue
                found = _RULES[value.op](*(self._found[arg] for arg in value.args))
            self._found[value] = found
        low, high = self._found[truth]
        return True if low > 0 else False if low == high == 0 else None

    def _direct(self, value: Value) -> Range | None:
        if value.width > 1:
            return _ANY
        if value.op == "const":
            return _hull(*value.attr)
        if not value.varies and (number := self._exact(value)) is not None:
            return _hull(number)
        if value.op in ("lt", "le") and _is_beyond(value.op, *value.args):
            return 0.0, 0.0
        if value.op == "swizzle" and value.args[0].op == "normalize":
            return -1.0, 1.0
        if value.op == "dot" and all(map(_is_unit_vector, value.args)):
            return -1.0, 1.0
        return (
            None if value.op in _RULES else _FIXED.get(value.op, _UNIT if value.boolean else _ANY)
        )


def without_exit(going: Value) -> Value | None:
    """Where `counter < limit` holds, the counter less a choice that would have put it beyond."""
    if going.op in ("lt", "le") and (counter := going.args[0]).op == "where":
        for chosen, other in (counter.args[1:], counter.args[:0:-1]):
            if _is_beyond(going.op, chosen, going.args[1]):
                return other
    return None


def _is_beyond(comparison: str, value: Value, limit: Value) -> bool:
    """Whether `value` is written as the limit itself, or as the limit plus a constant."""
    if value.op == "add" and any(arg is limit for arg in value.args):
        return any(arg.op == "const" and arg.attr[0] >= 1 for arg in value.args)
    return value is limit and comparison == "lt"


def _is_unit_vector(value: Value) -> bool:
    """Also if the signs of its components have been changed."""
    if value.op != "vec":
        return value.op == "normalize"
    parts = [part.args[0] if part.op == "neg" else part for part in value.args]
    if any(part.op != "swizzle" or part.args[0] is not parts[0].args[0] for part in parts):
        return False
    return parts[0].args[0].op == "normalize" and len({part.attr for part in parts}) == len(parts)
