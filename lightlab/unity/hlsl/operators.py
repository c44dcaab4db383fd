"""HLSL's operators. All work component by component, and none short-circuits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lightlab.unity.hlsl import arithmetic, integers, types
from lightlab.unity.hlsl.arithmetic import apply
from lightlab.unity.hlsl.conversions import balance, convert, numeric_type
from lightlab.unity.hlsl.types import Data, Problem

_FLOAT: dict[str, Callable[[Any, Any], Any]] = {
    "+": arithmetic.add, "-": arithmetic.sub, "*": arithmetic.mul, "/": arithmetic.div,
    "%": partial(apply, "fmod"),
}  # fmt: skip
_COMPARISONS = {"<": "lt", "<=": "le", ">": "lt", ">=": "le", "==": "eq", "!=": "ne"}
_LOGICAL = {"&&": arithmetic.both, "||": arithmetic.either}
_BITWISE_ON_TRUTHS = {"&": "&&", "|": "||", "^": "!="}


def binary(symbol: str, left: Data, right: Data) -> Data:
    """left symbol right"""
    if symbol == ",":
        return right
    if symbol in _LOGICAL:
        left, right = balance((left, right), kind="bool")
        return Data(left.type, tuple(map(_LOGICAL[symbol], left.parts, right.parts, strict=True)))
    kinds = numeric_type(left).kind, numeric_type(right).kind
    if symbol in _BITWISE_ON_TRUTHS and kinds == ("bool", "bool"):
        return binary(_BITWISE_ON_TRUTHS[symbol], left, right)
    if symbol in ("<<", ">>") and kinds == ("int", "uint"):
        left, right = balance((left, right), kind="int")
    elif left.type != right.type or kinds[0] == "bool":
        left, right = balance((left, right), lowest="int")
    type = numeric_type(left)
    if symbol in _COMPARISONS:
        if symbol[0] == ">":
            left, right = right, left
        parts = map(partial(apply, _COMPARISONS[symbol]), left.parts, right.parts, strict=True)
        return Data(types.numeric("bool", *type.shape), tuple(parts))
    if type.kind != "float":
        operate = partial(integers.operate, symbol, type.kind)
        return Data(type, tuple(map(operate, left.parts, right.parts, strict=True)))
    if symbol not in _FLOAT:
        raise Problem(f"{symbol} needs whole numbers, not {type}")
    return Data(type, tuple(map(_FLOAT[symbol], left.parts, right.parts, strict=True)))


def unary(symbol: str, operand: Data) -> Data:
    """symbol operand"""
    if symbol == "!":
        (operand,) = balance((operand,), kind="bool")
        return Data(operand.type, tuple(map(arithmetic.invert, operand.parts)))
    if numeric_type(operand).kind != "float":
        start = Data(types.INT, (-1 if symbol == "~" else 0,))
        return binary("+" if symbol == "+" else "-", start, operand)
    if symbol == "~":
        raise Problem(f"~ needs whole numbers, not {operand.type}")
    parts = operand.parts if symbol == "+" else tuple(map(arithmetic.neg, operand.parts))
    return Data(operand.type, parts)


def choose(condition: Data, yes: Data, no: Data) -> Data:
    """condition ? yes : no"""
    if isinstance(yes.type, types.Numeric):
        yes, no = balance((yes, no))
        condition, _ = balance((condition, yes), kind="bool")
        shaped = types.numeric(numeric_type(yes).kind, *numeric_type(condition).shape)
        yes, no, truths = convert(yes, shaped), convert(no, shaped), condition.parts
    else:
        no, truths = convert(no, yes.type), convert(condition, types.BOOL).parts * yes.type.size
    return Data(yes.type, tuple(map(arithmetic.select, truths, yes.parts, no.parts, strict=True)))
