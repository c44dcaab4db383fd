"""The intrinsics that read a number's bits. Each takes one scalar, and its kind."""

import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lightlab.shading.functions import vec
from lightlab.shading.graph import Value, lift
from lightlab.unity.hlsl import wide
from lightlab.unity.hlsl.conversions import change_kind

_ONE = 2**23  # The first bit of a float's exponent (IEEE 754, binary32).


def _exp2(exponent: Any) -> Value:
    power = wide.power_of_two(abs(exponent), 7)
    return lift(np.where(exponent < 0, 1 / power, power))


def _as_whole(target: str, x: Any, kind: str) -> Any:
    if kind != "float":
        return change_kind(x, kind, target)
    if type(x) is not Value:
        return change_kind(struct.unpack("I", struct.pack("f", x))[0], "uint", target)
    size = abs(x)
    exponent = np.clip(np.floor(np.log2(np.maximum(size, 2.0**-126))), -126, 127)
    power = _exp2(exponent)  # The logarithm may have rounded across a whole number.
    exponent = np.maximum(exponent - (size < power) + (size >= 2 * power), -126)
    fields = (exponent + 126) * _ONE, size / _exp2(exponent) * _ONE
    sums = sum((wide.octets_of(field, 0) for field in fields), vec(0, 0, 0, (x < 0) * 128))
    return wide.whole(wide.carried(sums, target))


def _as_float(x: Any, kind: str) -> Any:
    if kind == "float":
        return x
    if type(x) is not Value:
        return struct.unpack("f", struct.pack("I", x % 2**32))[0]
    a, b, c, d = wide.as_kind(wide.octets_of(x), "uint")
    exponent = d % 128 * 2 + (c >= 128)
    digits = (c % 128 * 256 + b) * 256 + a + (exponent > 0) * _ONE
    size = digits / _ONE * _exp2(np.clip(exponent, 1, 254) - 127)
    return np.where(d >= 128, -size, size)


def _count(x: Any, kind: str) -> Any:
    if type(x := change_kind(x, kind, "uint")) is not Value:
        return int(x).bit_count()
    return sum(sum(wide.each_bit(wide.octets_of(x)), lift(0)), lift(0))


def _reverse(x: Any, kind: str) -> Any:
    if type(x := change_kind(x, kind, "uint")) is not Value:
        return int(f"{int(x):032b}"[::-1], 2)
    bits = wide.each_bit(wide.octets_of(x).wzyx)
    return wide.whole(sum((bit * 2 ** (7 - k) for k, bit in enumerate(bits)), lift(0)))


# Name: the kind of its result, and the function.
FUNCTIONS: dict[str, tuple[str, Callable[[Any, str], Any]]] = {
    "asint": ("int", partial(_as_whole, "int")),
    "asuint": ("uint", partial(_as_whole, "uint")),
    "asfloat": ("float", _as_float),
    "countbits": ("uint", _count),
    "reversebits": ("uint", _reverse),
}
