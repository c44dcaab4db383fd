"""Whole-number operators. A number that varies is a float, until it needs all 32 bits."""

import math
import operator
import re
from collections.abc import Callable
from typing import Any

from lightlab.shading.graph import Value
from lightlab.unity.hlsl import wide
from lightlab.unity.hlsl.arithmetic import add, apply, div, mul, select, sub
from lightlab.unity.hlsl.types import Problem

MAX_EXACT = 2**24  # float32 holds every whole number up to here.

_SMALL = 2**16  # A larger factor marks a hash, and a smaller mask or divisor ends one.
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
    if _needs_all_bits(symbol, kind, a, b):
        return _on_bytes(symbol, kind, a, b)
    if symbol in ("+", "-", "*"):
        return {"+": add, "-": sub, "*": mul}[symbol](a, b)
    if symbol == "/":
        return apply("trunc", div(a, b))
    if symbol == "%":
        return apply("mod" if kind == "uint" else "fmod", a, b)
    if symbol in ("<<", ">>"):
        return mul(a, _scale(b)) if symbol == "<<" else apply("floor", div(a, _scale(b)))
    if type(a) is not Value:
        a, b = b, a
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


def _scale(shift: Any) -> Any:
    """What a shift multiplies or divides by. Only its low five bits count."""
    if type(shift) is not Value:
        return 2.0 ** (int(shift) & 31)
    return wide.power_of_two(wide.octets_of(shift).x, 5)


def _needs_all_bits(symbol: str, kind: str, a: Any, b: Any) -> bool:
    known = [abs(x) for x in (a, b) if type(x) is not Value]
    return (
        wide.is_wide(a)
        or wide.is_wide(b)
        or max(known, default=0) > (_SMALL if symbol == "*" else MAX_EXACT)
        or (symbol in "&|^" and not known)
        or (kind == "uint" and symbol == "-")
        or (kind == "uint" and symbol in (">>", "/", "%") and not _is_from_float(a))
        or (symbol == "<<" and (type(b) is Value or b >= 8))
    )


def _is_from_float(x: Any) -> bool:
    """Whether a uint has just been cut off at 0, so that its float cannot be negative."""
    if type(x) is not Value or x.op != "trunc" or x.args[0].op != "fmax":
        return False
    return any(arg.op == "const" and arg.attr[0] >= 0 for arg in x.args[0].args)


def _on_bytes(symbol: str, kind: str, a: Any, b: Any) -> Any:
    x, y = wide.octets_of(a), wide.octets_of(b)
    if symbol in "/%":
        sums = _divided(symbol, wide.as_kind(x, kind), wide.as_kind(y, kind))
    elif symbol == ">>":
        sums = wide.shifted_down(wide.as_kind(x, kind), _scale(b))
    elif symbol in ("*", "<<"):
        sums = wide.product(x, y if symbol == "*" else wide.octets_of(_scale(b), 0))
    elif symbol in "+-":
        sums = x + y if symbol == "+" else x - y
    else:
        shared = wide.shared_bits(x, y)
        sums = shared if symbol == "&" else x + y - shared * (1 if symbol == "|" else 2)
    is_small = symbol in "&%" and type(b) is not Value and 0 <= b <= _SMALL
    return (wide.rounded if is_small else wide.whole)(wide.carried(sums, kind))


def _divided(symbol: str, x: Value, y: Value) -> Value:
    """As in C, a quotient is rounded toward 0 and a remainder has the first number's sign."""
    sign_x, sign_y = select(x.w < 0, -1.0, 1.0), select(y.w < 0, -1.0, 1.0)
    quotient, rest = wide.divided(*(wide.carried(z, "uint") for z in (x * sign_x, y * sign_y)))
    return rest * sign_x if symbol == "%" else quotient * (sign_x * sign_y)
