"""HLSL's built-in functions, other than those that sample textures."""

import math
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np

from lightlab.shading import functions
from lightlab.shading.graph import Value, lift
from lightlab.unity.hlsl import arithmetic, bits, operators, types
from lightlab.unity.hlsl.arithmetic import add, apply, div, dot, mul, pack, select, sub, unpack
from lightlab.unity.hlsl.conversions import balance, change_kind, numeric_type
from lightlab.unity.hlsl.integers import operate
from lightlab.unity.hlsl.types import Data, Problem, floats

# Name: how many arguments, and the function of them.
INTRINSICS: dict[str, tuple[int, Callable[..., Data]]] = {}
# The same for those that read one argument; the function gives the result, then the out arguments.
WITH_OUTPUTS: dict[str, tuple[int, Callable[..., Sequence[Data]]]] = {}


def _each(function: Callable[..., Any], lowest: str, gives: str, *arguments: Data) -> Data:
    operands = balance(arguments, lowest)
    type = numeric_type(operands[0])
    parts = map(function, *(operand.parts for operand in operands), strict=True)
    return Data(types.numeric(gives or type.kind, *type.shape), tuple(parts))


def _componentwise(
    count: int, table: dict[str, Callable[..., Any]], lowest: str = "float", gives: str = ""
) -> None:
    for name, function in table.items():
        INTRINSICS[name] = count, partial(_each, function, lowest, gives)


def _ops(names: str) -> dict[str, Callable[..., Any]]:
    return {name: partial(apply, name) for name in names.split()}


def _numpy(function: Any) -> Callable[[Any], Any]:
    return lambda x: function(lift(x))


def _power(x: Any, y: Any) -> Any:
    if type(y) is not Value and y in range(9):  # Unity's compiler multiplies these out.
        half = _power(x, y // 2) if y else 1.0
        return mul(mul(half, half), x if y % 2 else 1.0)
    if _is_never_negative(x):
        return apply("pow", x, y)
    # A GPU takes the logarithm, so a negative base gives NaN; rounding error alone is forgiven.
    return select(apply("lt", x, -1e-5), math.nan, apply("pow", apply("abs", x), y))


def _is_never_negative(x: Any) -> bool:
    if type(x) is not Value:
        return x >= 0
    if x.op == "fmax":
        return any(arg.op == "const" and arg.attr[0] >= 0 for arg in x.args)
    return x.op in ("saturate", "abs")


def _saturate(x: Any) -> Any:
    """HLSL's turns NaN into 0. The commonest argument, a dot product, is spared that step."""
    inner = arithmetic.unsigned(x)[1]
    is_dot = type(inner) is Value and inner.op == "dot"
    return apply("saturate", x if is_dot else apply("fmax", x, 0.0))


def _upward(x: Any) -> Any:
    return arithmetic.neg(apply("ddy", x))


def _smoothstep(low: Any, high: Any, x: Any) -> Any:
    return functions.smoothstep(lift(low), high, x)


_componentwise(1, _ops("sqrt exp exp2 log log2 sin cos tan asin acos atan"))
_componentwise(1, _ops("floor ceil trunc round frac"))
_componentwise(1, {name: _numpy(getattr(np, name)) for name in ("sinh", "cosh", "tanh", "log10")})
_componentwise(1, {n: _numpy(getattr(np, n)) for n in ("isnan", "isinf", "isfinite")}, gives="bool")
for _how in ("", "_coarse", "_fine"):  # Unity's y runs up the picture, and the graph's down.
    _componentwise(1, {f"ddx{_how}": partial(apply, "ddx"), f"ddy{_how}": _upward})
_componentwise(1, _ops("abs"), lowest="int")
_componentwise(1, _ops("sign"), lowest="int", gives="int")
_componentwise(
    1,
    {
        "saturate": _saturate,
        "rsqrt": lambda x: div(1.0, apply("sqrt", x)),
        "rcp": partial(div, 1.0),
        "radians": partial(mul, math.pi / 180),
        "degrees": partial(mul, 180 / math.pi),
        "fwidth": _numpy(functions.fwidth),
    },
)
# Of a number and NaN, HLSL takes the number.
_componentwise(2, {"min": partial(apply, "fmin"), "max": partial(apply, "fmax")}, lowest="int")
_componentwise(2, _ops("atan2 fmod"))
_componentwise(
    2,
    {
        "pow": _power,
        "step": partial(apply, "le"),
        "ldexp": lambda x, exponent: mul(x, apply("exp2", exponent)),
    },
)
_componentwise(3, {"lerp": arithmetic.lerp, "smoothstep": _smoothstep})
_componentwise(
    3,
    {
        "clamp": lambda x, low, high: apply("fmin", apply("fmax", x, low), high),
    },
    lowest="int",
)


def _on_bits(gives: str, function: Callable[[Any, str], Any], a: Data) -> Data:
    return _each(lambda x: function(x, numeric_type(a).kind), "int", gives, a)


INTRINSICS |= {name: (1, partial(_on_bits, *entry)) for name, entry in bits.FUNCTIONS.items()}


def _intrinsic(function: Callable[..., Data]) -> Callable[..., Data]:
    INTRINSICS[function.__name__.strip("_")] = function.__code__.co_argcount, function
    return function


def _vectors(*arguments: Data) -> list[tuple[Any, ...]]:
    operands = balance(arguments, "float")
    if len(numeric_type(operands[0]).shape) > 1:
        raise Problem(f"expected a vector, not {operands[0].type}")
    return [operand.parts for operand in operands]


def _scaled(vector: Sequence[Any], factor: Any) -> list[Any]:
    return [mul(x, factor) for x in vector]


def _whole_dot(kind: str, a: Sequence[Any], b: Sequence[Any]) -> Any:
    return reduce(partial(operate, "+", kind), map(partial(operate, "*", kind), a, b, strict=False))


@_intrinsic
def _dot(a: Data, b: Data) -> Data:
    if "float" in (numeric_type(a).kind, numeric_type(b).kind):
        return floats(dot(*_vectors(a, b)))
    a, b = balance((a, b), "int")
    kind = numeric_type(a).kind
    return Data(types.numeric(kind), (_whole_dot(kind, a.parts, b.parts),))


@_intrinsic
def _mad(a: Data, b: Data, c: Data) -> Data:
    return operators.binary("+", operators.binary("*", a, b), c)


@_intrinsic
def _length(a: Data) -> Data:
    (parts,) = _vectors(a)
    return floats(apply("sqrt", dot(parts, parts)))


@_intrinsic
def _distance(a: Data, b: Data) -> Data:
    return _length(operators.binary("-", a, b))


@_intrinsic
def _normalize(a: Data) -> Data:
    (parts,) = _vectors(a)
    return floats(*(arithmetic.normalize(parts) if len(parts) > 1 else [apply("sign", *parts)]))


@_intrinsic
def _cross(a: Data, b: Data) -> Data:
    left, right, _ = _vectors(a, b, floats(0.0, 0.0, 0.0))
    if len(left) != 3:
        raise Problem(f"cross needs two float3, not {a.type} and {b.type}")
    return floats(*unpack(functions.cross(pack(left), pack(right))))


@_intrinsic
def _reflect(incident: Data, normal: Data) -> Data:
    i, n = _vectors(incident, normal)
    return floats(*map(sub, i, _scaled(n, mul(2.0, dot(i, n))), strict=True))


@_intrinsic
def _refract(incident: Data, normal: Data, ratio: Data) -> Data:
    i, n = _vectors(incident, normal)
    eta, cosine = _vectors(ratio)[0][0], dot(i, n)
    k = sub(1.0, mul(mul(eta, eta), sub(1.0, mul(cosine, cosine))))
    bent = map(
        sub, _scaled(i, eta), _scaled(n, add(mul(eta, cosine), apply("sqrt", k))), strict=True
    )
    return floats(*(select(apply("lt", k, 0), 0.0, x) for x in bent))


@_intrinsic
def _faceforward(normal: Data, incident: Data, reference: Data) -> Data:
    n, i, r = _vectors(normal, incident, reference)
    return floats(*_scaled(n, select(apply("lt", dot(i, r), 0), 1.0, -1.0)))


@_intrinsic
def _lit(n_dot_l: Data, n_dot_h: Data, gloss: Data) -> Data:
    diffuse, base, exponent = (_vectors(x)[0][0] for x in (n_dot_l, n_dot_h, gloss))
    dark = arithmetic.either(apply("lt", diffuse, 0), apply("lt", base, 0))
    return floats(1.0, apply("fmax", diffuse, 0.0), select(dark, 0.0, _power(base, exponent)), 1.0)


def _truths(a: Data) -> list[Any]:
    return [change_kind(x, numeric_type(a).kind, "bool") for x in a.parts]


@_intrinsic
def _any(a: Data) -> Data:
    return Data(types.BOOL, (reduce(arithmetic.either, _truths(a), False),))


@_intrinsic
def _all(a: Data) -> Data:
    return Data(types.BOOL, (reduce(arithmetic.both, _truths(a), True),))


def _rows(matrix: Data) -> list[tuple[Any, ...]]:
    shape = numeric_type(matrix).shape
    if len(shape) != 2:
        raise Problem(f"expected a matrix, not {matrix.type}")
    return [
        matrix.parts[start : start + shape[1]] for start in range(0, len(matrix.parts), shape[1])
    ]


@_intrinsic
def _transpose(matrix: Data) -> Data:
    columns, (kind, shape, _) = zip(*_rows(matrix), strict=True), numeric_type(matrix)
    return Data(types.numeric(kind, *shape[::-1]), tuple(x for column in columns for x in column))


@_intrinsic
def _determinant(matrix: Data) -> Data:
    def expand(rows: list[tuple[Any, ...]]) -> Any:
        minors = ([row[:k] + row[k + 1 :] for row in rows[1:]] for k in range(len(rows)))
        signed = [arithmetic.signed(k % 2 == 1, expand(minor)) for k, minor in enumerate(minors)]
        return dot(rows[0], signed) if rows else 1.0

    rows = _rows(matrix)
    if len(rows) != len(rows[0]):
        raise Problem(f"determinant needs a square matrix, not {matrix.type}")
    return floats(expand(rows))


@_intrinsic
def _mul(a: Data, b: Data) -> Data:
    left, right = numeric_type(a), numeric_type(b)
    if 1 in (left.size, right.size):
        return operators.binary("*", a, b)
    kind = max("int", left.kind, right.kind, key=types.KINDS.index)
    (a,), (b,) = balance([a], kind), balance([b], kind)
    product = dot if kind == "float" else partial(_whole_dot, kind)
    rows = _rows(a) if len(left.shape) == 2 else [a.parts]
    columns = _rows(_transpose(b)) if len(right.shape) == 2 else [b.parts]
    inner = min(len(rows[0]), len(columns[0]))  # The longer side is cut short, as elsewhere.
    parts = tuple(product(row[:inner], column[:inner]) for row in rows for column in columns)
    return Data(types.numeric(kind, *left.shape[:-1], *right.shape[1:]), parts)


def _call(name: str, *arguments: Data) -> Data:
    return INTRINSICS[name][1](*arguments)


def _modf(x: Data) -> Sequence[Data]:
    whole = _call("trunc", x)
    return operators.binary("-", x, whole), whole


WITH_OUTPUTS["modf"] = 2, _modf
WITH_OUTPUTS["sincos"] = 3, lambda x: (types.NOTHING, _call("sin", x), _call("cos", x))
