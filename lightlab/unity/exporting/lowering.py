"""Leaves only operations that mean the same on a GPU, in the form a person would write."""

import math
from enum import IntFlag
from functools import reduce

from lightlab.shading import arrays
from lightlab.shading.graph import LOGICAL, Value, join, lift, node, swizzle, unary, widen
from lightlab.shading.program import NO_BANKS
from lightlab.unity.exporting.graphs import Graphs, call, is_constant

_NOT_FOLDED = ("texture", "ramp", "ambient", "reflection", "flip", "ddx", "ddy")
_NEUTRAL = {"add": 0, "sub": 0, "mul": 1, "div": 1, "pow": 1}
_RENAMED = {"fmin": "min", "fmax": "max"}
_SCALAR_FORMS = {"length": "abs", "normalize": "sign"}


class _Known(IntFlag):
    """What holds for every component, at every pixel and for every value of the sliders."""

    NOTHING = 0
    NOT_NEGATIVE = 1
    POSITIVE = 3
    UP_TO_ONE = 4
    FRACTION = 5


_ALWAYS = {
    **dict.fromkeys(("saturate", "frac", "step", "smoothstep"), _Known.FRACTION),
    **dict.fromkeys(("half_lambert", "phong", "blinn_phong", "rim"), _Known.FRACTION),
    **dict.fromkeys(("abs", "sqrt", "length", "pow", "ambient", "reflection"), _Known.NOT_NEGATIVE),
    **dict.fromkeys(("lambert", "square", "safe_pow"), _Known.NOT_NEGATIVE),
    **dict.fromkeys(("s.albedo", "light.color", "light.shadow"), _Known.NOT_NEGATIVE),
    **dict.fromkeys(("exp", "exp2"), _Known.POSITIVE),
}


def lowered(graphs: Graphs) -> Graphs:
    """The graphs, ready to print."""
    return graphs.rewritten(_Lowering().rule)


def _between(low: float, high: float) -> _Known:
    sign = _Known.POSITIVE if low > 0 else _Known.NOT_NEGATIVE if low == 0 else _Known.NOTHING
    return sign | (_Known.UP_TO_ONE if high <= 1 else _Known.NOTHING)


class _Lowering:
    def __init__(self) -> None:
        self._known: dict[int, _Known] = {}

    def rule(self, value: Value) -> Value:
        result = self._lower(value)
        self._facts(result)  # now, so that no later question has far to go
        return result

    def _lower(self, value: Value) -> Value:
        op, args = value.op, value.args
        if not args or op in _NOT_FOLDED:
            return value
        if all(arg.op == "const" for arg in args):
            return lift(arrays.evaluate([value], {}, NO_BANKS))
        if (same := _unchanged(value)) is not None:
            return widen(op, same, value.width)
        if value.width > 1 and (op in LOGICAL or (op == "where" and args[0].width > 1)):
            return join([self._component(value, index) for index in range(value.width)])
        if op == "swizzle":
            return _picked(args[0], value.attr)
        if op == "pow":
            return self._power(*args)
        if op == "smoothstep" and not _rises(*args[:2]):
            return call("safe_smoothstep", *args)
        if op in _SCALAR_FORMS and args[0].width == 1:
            return unary(_SCALAR_FORMS[op], args[0])
        if op == "dot" and args[0].width == 1:
            return args[0] * args[1]
        if op in ("normalize", "mod", "fmod"):
            name = {"normalize": "safe_normalize", "mod": "floor_mod", "fmod": "trunc_mod"}[op]
            return call(name, *(widen(op, arg, value.width) for arg in args))
        if op in _RENAMED:
            return node(_RENAMED[op], args, value.width)
        return _idiom(value)

    def _component(self, value: Value, index: int) -> Value:
        """The languages disagree about vectors of truth values, but not about single ones."""
        args = [arg if arg.width == 1 else _picked(arg, (index,)) for arg in value.args]
        return self._lower(node(value.op, args, 1, None, value.boolean))

    def _power(self, base: Value, exponent: Value) -> Value:
        """A GPU's pow is undefined for a negative base, and for 0 to the power of 0."""
        width = max(base.width, exponent.width)
        if is_constant(exponent, 2):
            return widen("pow", call("square", base), width)
        if is_constant(exponent, 0.5):
            return widen("pow", unary("sqrt", base), width)
        if _Known.NOT_NEGATIVE not in self._facts(base):
            if exponent.op != "const" or any(number % 2 == 1 for number in exponent.attr):
                return call("signed_pow", base, exponent)
            base = abs(base)
        is_safe = _Known.POSITIVE in self._facts(base) | self._facts(exponent)
        return base**exponent if is_safe else call("safe_pow", base, exponent)

    def _facts(self, value: Value) -> _Known:
        if value.serial not in self._known:
            self._known[value.serial] = self._deduce(value)
        return self._known[value.serial]

    def _deduce(self, value: Value) -> _Known:
        op, args = value.attr if value.op in ("symbol", "term") else value.op, value.args
        if op == "const":
            return _between(min(value.attr), max(value.attr))
        if op == "knob":
            unranged = _Known.NOT_NEGATIVE if value.attr.is_color else _Known.NOTHING
            return _between(*value.attr.span) if value.attr.span and value.width == 1 else unranged
        if value.boolean or op in _ALWAYS:
            return _ALWAYS.get(op, _Known.FRACTION)
        facts = [self._facts(arg) for arg in (args[1:] if op == "where" else args)]
        shared = reduce(_Known.__and__, facts) if facts else _Known.NOTHING
        either = reduce(_Known.__or__, facts, _Known.NOTHING)
        if op in ("vec", "swizzle", "where"):
            return shared
        if op == "max":
            return (either & _Known.POSITIVE) | (shared & _Known.UP_TO_ONE)
        if op == "min":
            return (shared & _Known.POSITIVE) | (either & _Known.UP_TO_ONE)
        if op in ("mul", "div", "add") and _Known.NOT_NEGATIVE in shared:
            return shared if op == "mul" else (either if op == "add" else shared) & _Known.POSITIVE
        if op in ("mul", "dot") and args[0] is args[1]:
            return _Known.NOT_NEGATIVE
        if op == "sub" and is_constant(args[0], 1) and _Known.FRACTION in facts[1]:
            return _Known.FRACTION
        return _Known.NOTHING


def _unchanged(value: Value) -> Value | None:
    """What an operation comes to if it has no work to do."""
    op, args = value.op, value.args
    same = None
    if op in _NEUTRAL and is_constant(args[1], _NEUTRAL[op]):
        same = args[0]
    elif op in ("add", "mul") and is_constant(args[0], _NEUTRAL[op]):
        same = args[1]
    elif op == "mul" and any(is_constant(arg, 0) for arg in args):
        same = lift([0.0] * value.width)
    elif op == "neg" and args[0].op == "neg":
        same = args[0].args[0]
    elif op == "where" and args[0].op == "const" and args[0].width == 1:
        same = args[1] if args[0].attr[0] else args[2]
    elif op == "lerp" and (is_constant(args[2], 0) or is_constant(args[2], 1)):
        same = args[int(args[2].attr[0])]
    return same


def _picked(source: Value, indices: tuple[int, ...]) -> Value:
    if source.op == "const":
        return lift([source.attr[index] for index in indices])
    if source.op == "vec" and len(indices) == 1 and len(source.args) == source.width:
        return source.args[indices[0]]
    return swizzle(source, indices)


def _rises(low: Value, high: Value) -> bool:
    return low.op == high.op == "const" and max(low.attr) < min(high.attr)


def _idiom(value: Value) -> Value:
    """Puts together again what tracing took apart."""
    match value:
        case Value(op="min", args=(Value(op="max", args=(x, low)), high)) if _rises(low, high):
            if is_constant(low, 0) and is_constant(high, 1) and x.width == value.width:
                return unary("saturate", x)
            return node("clamp", (x, low, high), value.width)
        case Value(op="add", args=(Value(op="abs", args=(a,)), Value(op="abs", args=(b,)))):
            if (a.op, b.op) == ("ddx", "ddy") and a.args[0] is b.args[0]:
                return unary("fwidth", a.args[0])
        case Value(op="sub", args=(ray, Value(op="mul", args=(Value(op="mul") as scale, normal)))):
            two, cosine = scale.args
            is_bounce = cosine.op == "dot" and cosine.args[0] is ray and cosine.args[1] is normal
            if is_bounce and is_constant(two, 2):
                return node("reflect", (ray, normal), value.width)
        case Value(op="add" | "sub", args=(a, Value(op="neg", args=(b,)))):
            return a - b if value.op == "add" else a + b
        case Value(op="mul", args=(a, b)) if b.width == 1 and is_constant(b, math.pi / 180):
            return unary("radians", a)
        case Value(op="eq", args=(a, b)) if is_constant(b, math.inf):
            return a > b
        case Value(op="ne", args=(a, b)) if a is b:  # which compilers take to be false
            return node("isnan", (a,), 1, None, True)
    return value
