"""What NumPy's functions, and the terms, mean on traced values."""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np

from lightlab import _core
from lightlab.base.arguments import LARGEST
from lightlab.shading import functions
from lightlab.shading.graph import Value, binary, elementwise, join, lift, swizzle, unary
from lightlab.shading.value import NUMPY

_LN2 = math.log(2)
_UNARY = {
    np.negative: "neg", np.absolute: "abs", np.fabs: "abs", np.sign: "sign", np.sqrt: "sqrt",
    np.floor: "floor", np.ceil: "ceil", np.trunc: "trunc", np.rint: "round",
    np.exp: "exp", np.exp2: "exp2", np.log: "log", np.log2: "log2",
    np.sin: "sin", np.cos: "cos", np.tan: "tan",
    np.arcsin: "asin", np.arccos: "acos", np.arctan: "atan",
    np.logical_not: "not", np.invert: "not",
}  # fmt: skip
_BINARY = {
    np.add: "add", np.subtract: "sub", np.multiply: "mul", np.divide: "div",
    np.power: "pow", np.float_power: "pow", np.remainder: "mod", np.fmod: "fmod",
    np.minimum: "min", np.maximum: "max", np.fmin: "fmin", np.fmax: "fmax", np.arctan2: "atan2",
    np.less: "lt", np.less_equal: "le", np.equal: "eq", np.not_equal: "ne",
    np.logical_and: "and", np.bitwise_and: "and", np.logical_or: "or", np.bitwise_or: "or",
}  # fmt: skip


def _clip(x: Any, a_min: Any = None, a_max: Any = None, **bounds: Any) -> Value:
    low, high = bounds.get("min", a_min), bounds.get("max", a_max)
    x = lift(x) if low is None else binary("max", x, low)
    return x if high is None else binary("min", x, high)


def _matmul(a: Any, b: Any) -> Value:
    if not isinstance(a, Value) and np.ndim(a) == 2:
        return join([functions.dot(row, b) for row in np.asarray(a)])
    if not isinstance(b, Value) and np.ndim(b) == 2:
        return _matmul(np.transpose(b), a)
    return functions.dot(a, b)


def _select(conditions: Any, choices: Any, default: Any = 0) -> Value:
    for condition, choice in reversed(list(zip(conditions, choices, strict=True))):
        default = elementwise("where", condition, choice, default)
    return lift(default)


def _interp(x: Value, points: Any, values: Any) -> Value:
    result = lift(values[0])
    for start, end, value in zip(points[:-1], points[1:], values[1:], strict=True):
        between = functions.lerp(result, value, functions.saturate((x - start) / (end - start)))
        result = elementwise(
            "where", x >= end, value, elementwise("where", x > start, between, result)
        )
    return result


def _over_components(combine: Callable[[Value], Value]) -> Callable[..., Value]:
    def reduction(x: Any, axis: int | None = None, keepdims: bool = False) -> Value:
        if axis not in (None, -1):
            raise ValueError(f"a per-pixel vector has one axis, -1, not {axis}")
        return combine(lift(x))

    return reduction


def _fold(op: str) -> Callable[..., Value]:
    return _over_components(lambda x: reduce(partial(binary, op), x))


def _log1p(x: Any) -> Any:
    # Scaling by the rounded step keeps the digits that 1 + x loses (Goldberg 1991, theorem 4).
    step = (1 + x) - 1
    return np.where((step == 0) | (x == math.inf), x, np.log(1 + x) * (x / step))


def _expm1(x: Any) -> Any:
    series = x * reduce(lambda total, k: 1 + total * x / k, range(9, 1, -1), 1)
    return np.where(abs(x) < 0.1, series, np.exp(x) - 1)


def _tanh(x: Any) -> Any:
    falling = _expm1(-2 * abs(x))
    return np.sign(x) * -falling / (falling + 2)


def _signbit(x: Any) -> Any:
    return (lift(x) < 0) | (1 / lift(x) < 0)


def _logaddexp(a: Any, b: Any) -> Any:
    gap = np.where(lift(a) == b, 0, abs(lift(a) - b))  # equal infinities have no difference
    return np.maximum(a, b) + _log1p(np.exp(-gap))


def _take(x: Any, indices: Any, axis: int = -1) -> Value:
    x = lift(x)
    chosen = indices if isinstance(indices, tuple | list | np.ndarray) else [indices]
    return swizzle(x, tuple([range(x.width)[k] if k < 0 else int(k) for k in chosen]))


def _nan_to_num(
    x: Any, *, nan: float = 0.0, posinf: float = LARGEST, neginf: float = -LARGEST
) -> Any:
    finite = np.where(x == math.inf, posinf, np.where(x == -math.inf, neginf, x))
    return np.where(np.isnan(x), nan, finite)


def _isclose(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    a, b = lift(a), lift(b)
    return (a == b) | (np.isfinite(b) & (abs(a - b) <= atol + rtol * abs(b)))


NUMPY.update({ufunc: partial(unary, op) for ufunc, op in _UNARY.items()})
NUMPY.update({ufunc: partial(binary, op) for ufunc, op in _BINARY.items()})
NUMPY.update({term: partial(elementwise, "term", attr=name) for name, term in _core.TERMS.items()})
NUMPY.update(dict.fromkeys([np.positive, np.conjugate, np.copy], lift))
NUMPY.update(dict.fromkeys([np.min, np.amin], _fold("min")))
NUMPY.update(dict.fromkeys([np.max, np.amax], _fold("max")))
NUMPY.update(dict.fromkeys([np.round, np.around], lambda x, decimals=0: round(x, decimals)))
NUMPY.update(dict.fromkeys([np.radians, np.deg2rad], lambda x: x * (math.pi / 180)))
NUMPY.update(dict.fromkeys([np.degrees, np.rad2deg], lambda x: x * (180 / math.pi)))
NUMPY.update(dict.fromkeys([np.stack, np.hstack, np.concatenate], lambda v, axis=0: lift(list(v))))
NUMPY.update(
    dict.fromkeys([np.logical_xor, np.bitwise_xor], lambda a, b: (lift(a) != 0) != (lift(b) != 0))
)
NUMPY.update(
    {
        np.take: _take,
        np.greater: lambda a, b: binary("lt", b, a),
        np.greater_equal: lambda a, b: binary("le", b, a),
        np.floor_divide: lambda a, b: lift(a) // b,
        np.square: lambda x: x * x,
        np.reciprocal: lambda x: 1 / x,
        np.cbrt: lambda x: np.sign(x) * abs(x) ** (1 / 3),
        np.hypot: lambda a, b: np.sqrt(lift(a) * a + lift(b) * b),
        np.log10: lambda x: np.log2(x) * math.log10(2),
        np.log1p: _log1p,
        np.expm1: _expm1,
        np.logaddexp: _logaddexp,
        np.logaddexp2: lambda a, b: _logaddexp(lift(a) * _LN2, lift(b) * _LN2) / _LN2,
        np.sinh: lambda x: (_expm1(x) - _expm1(-x)) / 2,
        np.cosh: lambda x: (np.exp(x) + np.exp(-x)) / 2,
        np.tanh: _tanh,
        np.arcsinh: lambda x: np.sign(x) * _log1p(abs(x) + x * x / (1 + np.sqrt(1 + x * x))),
        np.arccosh: lambda x: np.log(x + np.sqrt(x - 1) * np.sqrt(x + 1)),
        np.arctanh: lambda x: (_log1p(x) - _log1p(-x)) / 2,
        np.signbit: _signbit,
        np.copysign: lambda a, b: np.where(_signbit(b), -abs(lift(a)), abs(lift(a))),
        np.heaviside: lambda x, middle: np.where(lift(x) == 0, middle, np.maximum(np.sign(x), 0)),
        np.isnan: lambda x: x != x,
        np.isinf: lambda x: abs(x) == math.inf,
        np.isfinite: lambda x: abs(x) < math.inf,
        np.where: partial(elementwise, "where"),
        np.select: _select,
        np.clip: _clip,
        np.nan_to_num: _nan_to_num,
        np.isclose: _isclose,
        np.sinc: lambda x: np.where(x == 0, 1, np.sin(math.pi * x) / (math.pi * x)),
        np.polyval: lambda p, x: reduce(lambda total, k: total * x + k, p, 0 * lift(x)),
        np.interp: _interp,
        np.matmul: _matmul,
        np.dot: _matmul,
        np.vecdot: functions.dot,
        np.cross: functions.cross,
        np.linalg.norm: _over_components(functions.length),
        np.mean: _over_components(lambda x: _fold("add")(x) / x.width),
        np.sum: _fold("add"),
        np.prod: _fold("mul"),
        np.all: _over_components(lambda x: _fold("and")(x != 0)),
        np.any: _over_components(lambda x: _fold("or")(x != 0)),
        np.zeros_like: lambda x: lift([0.0] * x.width),
        np.ones_like: lambda x: lift([1.0] * x.width),
        np.full_like: lambda x, fill_value: np.ones_like(x) * fill_value,
    }
)
