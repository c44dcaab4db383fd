"""Whole numbers that vary and need all 32 bits, as hashes do. A float holds only 24.

Such a number is the dot product of its four bytes with their weights. What knows nothing of this
sees the number, rounded; the operations here find the bytes inside it and are exact.
"""

import math
from typing import Any

import numpy as np

from lightlab.shading.functions import dot, frac, vec
from lightlab.shading.graph import Value, lift

_WEIGHTS = (1.0, 2.0**8, 2.0**16, 2.0**24)
_REPLAYED = 4  # How many sums and products before a hash's first step are done again, exactly.


def is_wide(x: Any) -> bool:
    """Whether `x` is held as bytes. HLSL's own dot products have at most three terms."""
    return type(x) is Value and x.op == "dot" and x.args[1].attr == _WEIGHTS


def whole(octets: Value) -> Value:
    """The number that has these bytes."""
    return dot(octets, lift(_WEIGHTS))


def rounded(octets: Value) -> Value:
    """The same as a float, which is not taken for a wide number."""
    a, b, c, d = octets * _WEIGHTS
    return (d + c) + (b + a)


def octets_of(x: Any, replayed: int = _REPLAYED) -> Value:
    """A whole number's bytes, lowest first. The last one has the sign."""
    if is_wide(x):
        return x.args[0]
    if type(x) is not Value:
        return lift([int(x) >> shift & 255 for shift in (0, 8, 16)] + [int(x) >> 24])
    if replayed and x.op in ("add", "sub", "mul"):
        a, b = (octets_of(arg, replayed - 1) for arg in x.args)
        return carried(product(a, b) if x.op == "mul" else a + b if x.op == "add" else a - b, "int")
    shifted = lift(np.floor(x / lift(_WEIGHTS)))
    return shifted - 256 * vec(shifted.yzw, 0)


def _low_byte(x: Value) -> Value:
    return x - 256 * np.floor(x / 256)


def as_kind(octets: Value, kind: str) -> Value:
    """The same 32 bits, as an int or a uint."""
    top = _low_byte(octets.w) if kind == "uint" else _low_byte(octets.w + 128) - 128
    return vec(octets.xyz, top)


def carried(sums: Value, kind: str) -> Value:
    """Bytes, from four columns' sums."""
    columns = [sums.x]
    for column in sums.yzw:
        columns.append(column + np.floor(columns[-1] / 256))
    return as_kind(_low_byte(vec(*columns)), kind)


def product(a: Value, b: Value) -> Value:
    """The columns of a long multiplication."""
    return a * b.x + vec(0, a.xyz * b.y) + vec(0, 0, a.xy * b.z) + vec(0, 0, 0, a.x * b.w)


def shared_bits(a: Value, b: Value) -> Value:
    """a & b"""
    pairs = zip(each_bit(a), each_bit(b), strict=True)
    return sum(((x & y) * 2**k for k, (x, y) in enumerate(pairs)), lift(0))


def shifted_down(octets: Value, divisor: Any) -> Value:
    """The columns of a quotient by a power of two, rounded down. No two bytes' bits overlap."""
    a, b, c, d = (octets_of(x, 0) for x in np.floor(octets * _WEIGHTS / divisor))
    return a + b + c + d


def divided(a: Value, b: Value) -> tuple[Value, Value]:
    """The quotient's columns and the remainder's bytes, for numbers that are not negative.

    Two guesses, each a little low whatever the rounding, leave less than twice the divisor.
    """
    quotient = lift(0)
    for _ in range(2):
        guess = octets_of(np.floor(rounded(a) / rounded(b) * (1 - 2**-20)), 0)
        quotient, a = quotient + guess, carried(a - product(guess, b), "uint")
    once_more = rounded(a - b) >= 0
    return quotient + vec(once_more, 0, 0, 0), carried(a - b * once_more, "uint")


def power_of_two(exponent: Value, bits: int) -> Value:
    """2 to the low `bits` of a whole number. Unlike exp2, it is exact."""
    factors = (lift(np.where(_is_set(exponent, k), 2.0**2**k, 1.0)) for k in range(bits))
    return math.prod(factors, start=lift(1))


def _is_set(x: Value, bit: int) -> Value:
    return frac(x / 2 ** (bit + 1)) >= 0.5


def each_bit(octets: Value) -> list[Value]:
    """Bit k of all four bytes, for k from 0 to 7."""
    return [_is_set(octets, k) for k in range(8)]
