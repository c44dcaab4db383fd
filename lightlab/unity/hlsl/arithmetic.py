"""Operations on one scalar: a Python number if it is known now, otherwise a graph value.

Minus signs are moved outward, so that those of the mirror into Unity's world cancel.
"""

import math
import operator
import struct
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from lightlab.shading import functions, graph
from lightlab.shading.graph import Value
from lightlab.unity.hlsl import wide
from lightlab.unity.hlsl.types import Problem

_FLOAT32 = struct.Struct("f")
_FOLDED: dict[str, Callable[..., Any]] = {
    "abs": abs, "fmin": min, "fmax": max,
    "floor": math.floor, "ceil": math.ceil, "trunc": math.trunc,
    "lt": operator.lt, "le": operator.le, "eq": operator.eq, "ne": operator.ne,
    "saturate": lambda x: min(max(x, 0.0), 1.0),
}  # fmt: skip


def single(number: float) -> float:
    """Rounds as a GPU does, which decides how often `for (x = 0; x < 1; x += 0.1)` runs."""
    try:
        return _FLOAT32.unpack(_FLOAT32.pack(number))[0]
    except OverflowError:
        return math.copysign(math.inf, number)


def apply(op: str, *operands: Any) -> Any:
    """One of the graph's component-wise operations."""
    if op in _FOLDED and all(type(x) is not Value and math.isfinite(x) for x in operands):
        return _FOLDED[op](*operands)
    if op in _FOLDED and any(map(wide.is_wide, operands)):
        return _exactly(op, *operands)
    return graph.elementwise(op, *operands)


def _exactly(op: str, a: Any, b: Any = 0) -> Any:
    """Compares 32-bit numbers, which may differ where their rounded values do not."""
    difference = wide.rounded(wide.octets_of(a) - wide.octets_of(b))
    if op == "abs":
        return select(difference < 0, wide.whole(wide.carried(-wide.octets_of(a), "int")), a)
    if op in ("fmin", "fmax"):
        return select(difference < 0, *((a, b) if op == "fmin" else (b, a)))
    return graph.elementwise(op, difference, 0)


def unsigned(x: Any) -> tuple[bool, Any]:
    """Whether `x` is a negation, and what it negates."""
    return (True, x.args[0]) if type(x) is Value and x.op == "neg" else (False, x)


def neg(x: Any) -> Any:
    """-x"""
    negative, inner = unsigned(x)
    return inner if negative else -x


def signed(negative: bool, x: Any) -> Any:
    """Undoes `unsigned`."""
    return neg(x) if negative else x


def equals(x: Any, number: float) -> bool:
    """Whether `x` is known now to be `number`."""
    return type(x) is not Value and x == number


def add(a: Any, b: Any) -> Any:
    """a + b"""
    if type(a) is not Value and type(b) is not Value:
        return single(a + b)
    if equals(a, 0) or equals(b, 0):
        return b if equals(a, 0) else a
    (minus_a, a), (minus_b, b) = unsigned(a), unsigned(b)
    return signed(minus_a, graph.binary("add" if minus_a == minus_b else "sub", a, b))


def sub(a: Any, b: Any) -> Any:
    """a - b"""
    if type(a) is not Value and type(b) is Value and a != 0 and b.op != "neg":
        return a - b
    if type(a) is Value and type(b) is Value and a.op != "neg" and b.op != "neg":
        return a - b
    return add(a, neg(b))


def mul(a: Any, b: Any) -> Any:
    """a * b. As in Unity's compiler, a known 0 gives 0 even against infinity."""
    if type(a) is not Value:
        if type(b) is not Value:
            return single(a * b)
        a, b = b, a
    if type(b) is not Value and b in (0, 1, -1):
        return signed(b < 0, a) if b else 0.0
    (minus_a, a), (minus_b, b) = unsigned(a), unsigned(b)
    return signed(minus_a != minus_b, graph.binary("mul", a, b))


def div(a: Any, b: Any) -> Any:
    """a / b"""
    if type(a) is not Value and type(b) is not Value and b:
        return single(a / b)
    if equals(b, 1):
        return a
    (minus_a, a), (minus_b, b) = unsigned(a), unsigned(b)
    return signed(minus_a != minus_b, graph.binary("div", a, b))


def lerp(a: Any, b: Any, t: Any) -> Any:
    """a + t (b - a)"""
    if type(t) is not Value and t in (0, 1):
        return b if t else a
    if equals(a, 0) or (type(a) is not Value and type(b) is not Value):
        return add(a, mul(t, sub(b, a)))
    return functions.lerp(a, b, t)


def invert(a: Any) -> Any:
    """!a, for a truth value."""
    if type(a) is not Value:
        return not a
    return a.args[0] if a.op == "not" else ~a


def both(a: Any, b: Any) -> Any:
    """a && b, for truth values."""
    if type(a) is not Value:
        return b if a else False
    return a & b if type(b) is Value else both(b, a)


def either(a: Any, b: Any) -> Any:
    """a || b, for truth values."""
    if type(a) is not Value:
        return True if a else b
    return a | b if type(b) is Value else either(b, a)


def select(condition: Any, yes: Any, no: Any) -> Any:
    """condition ? yes : no"""
    if type(condition) is not Value:
        return yes if condition else no
    if yes is no or (type(no) is not Value and equals(yes, no)):
        return yes
    if not all(isinstance(x, Value | float | int) for x in (yes, no)):
        raise Problem("which texture is sampled cannot depend on a condition")
    if condition.op == "not":
        return select(condition.args[0], no, yes)
    if no is False or yes is True:
        return both(condition, yes) if no is False else either(condition, no)
    if wide.is_wide(yes) or wide.is_wide(no):
        return wide.whole(graph.elementwise("where", condition, *map(wide.octets_of, (yes, no))))
    return graph.elementwise("where", condition, yes, no)


def pack(parts: Sequence[Any]) -> Value:
    """One to four scalars as a graph vector."""
    first = parts[0]
    if type(first) is Value and first.op == "swizzle":
        source = first.args[0]
        if all(type(x) is Value and x.op == "swizzle" and x.args[0] is source for x in parts):
            return graph.swizzle(source, tuple(x.attr[0] for x in parts))
    return graph.lift(list(parts))


def unpack(value: Any) -> tuple[Any, ...]:
    """The scalars of a graph vector, with its constants as Python numbers."""
    value = graph.lift(value)
    if value.op == "const":
        return value.attr
    if value.op == "vec":
        return tuple(part for arg in value.args for part in unpack(arg))
    if value.op == "swizzle" and value.args[0].op in ("const", "vec"):
        parts = unpack(value.args[0])
        return tuple(parts[index] for index in value.attr)
    return tuple(value)


def dot(a: Sequence[Any], b: Sequence[Any]) -> Any:
    """The dot product."""
    if len(a) >= 3 and all(type(x) is Value for x in (*a[:3], *b[:3])):
        left, right = [unsigned(x) for x in a[:3]], [unsigned(x) for x in b[:3]]
        minus = [x[0] != y[0] for x, y in zip(left, right, strict=True)]
        negative = sum(minus) >= 2
        flipped = [signed(m != negative, y[1]) for m, y in zip(minus, right, strict=True)]
        head = signed(negative, functions.dot(pack([x[1] for x in left]), pack(flipped)))
        return reduce(add, map(mul, a[3:], b[3:], strict=False), head)
    return reduce(add, map(mul, a, b, strict=False))


def normalize(parts: Sequence[Any]) -> tuple[Any, ...]:
    """The unit vector."""
    minus, sizes = zip(*map(unsigned, parts), strict=True)
    vector = pack(sizes)
    if vector.op != "normalize":
        vector = functions.normalize(vector)
    return tuple(map(signed, minus, unpack(vector), strict=True))
