"""Whole-number operators. Known numbers have 32 bits; the graph holds the others as floats."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from lightlab.shading.graph import Value
from lightlab.unity.hlsl.arithmetic import add, apply, div, mul, sub
from lightlab.unity.hlsl.types import Problem

MAX_EXACT = 2**24  # float32 holds every whole number up to here.

_KNOWN: dict[str, Callable[[int, int], int]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "/": lambda a, b: int(a / b), "%": lambda a, b: int(math.fmod(a, b)),
    "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "<<": lambda a, b: a << (b & 31), ">>": lambda a, b: a >> (b & 31),
}  # fmt: skip


def wrap(number: int, kind: str) -> int:
    """The low 32 bits, as an int or a uint."""
    return number % 2**32 if kind == "uint" else (number + 2**31) % 2**32 - 2**31


def operate(symbol: str, kind: str, a: Any, b: Any) -> Any:
    """a symbol b, for two ints or two uints."""
    if symbol in "/%" and type(b) is not Value and b == 0:
        raise Problem("whole-number division by zero")
    if type(a) is not Value and type(b) is not Value:
        return wrap(_KNOWN[symbol](int(a), int(b)), kind)
    if any(type(x) is not Value and abs(x) > MAX_EXACT for x in (a, b)):
        raise _inexact(f"{symbol} with a number over {MAX_EXACT:,}")
    if symbol in ("+", "-", "*"):
        return {"+": add, "-": sub, "*": mul}[symbol](a, b)
    if symbol == "/":
        return apply("trunc", div(a, b))
    if symbol == "%":
        return apply("mod" if kind == "uint" else "fmod", a, b)
    if symbol in ("<<", ">>"):
        scale = apply("round", apply("exp2", b)) if type(b) is Value else 2.0 ** (int(b) & 31)
        return mul(a, scale) if symbol == "<<" else apply("floor", div(a, scale))
    if type(a) is not Value:
        a, b = b, a
    if type(b) is Value:
        raise _inexact(f"{symbol} between two numbers that are not constants")
    shared = _masked(a, int(b))
    return shared if symbol == "&" else sub(add(a, b), mul(shared, 1 if symbol == "|" else 2))


def _masked(x: Value, mask: int) -> Any:
    """x & mask, one run of set bits at a time."""
    if mask < 0:
        return sub(x, _masked(x, ~mask))
    total: Any = 0
    for run in re.finditer("1+", f"{mask:b}"[::-1]):
        below = apply("mod", x, 2 ** run.start()) if run.start() else 0
        total = add(total, sub(apply("mod", x, 2 ** run.end()), below))
    return total


def _inexact(what: str) -> Problem:
    return Problem(f"{what} is not supported: whole numbers that vary have 24 bits here, not 32")
