"""Lowers a graph of vectors to single-number operations, simplifying as it goes."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

from lightlab.shading.graph import Value, walk

_FOLDED: dict[str, Callable[..., float]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "neg": operator.neg,
    "lt": operator.lt, "le": operator.le, "eq": operator.eq, "ne": operator.ne,
}  # fmt: skip
_NEUTRAL = {"add": 0.0, "sub": 0.0, "mul": 1.0, "div": 1.0, "pow": 1.0}
_OUTPUTS = {"sample": 4, "fetch": 4, "ray": 4, "ramp": 3, "mip_level": 1, "shadow": 1}

_Linear = list[tuple[int, int | None]]


class Scalar(NamedTuple):
    """An opcode, or "const", "uniform", "input", or "result": one output of a wider operation."""

    op: str
    args: tuple[int, ...]
    attr: Any


def _examined(order: Sequence[Value]) -> set[int]:
    """The values that reach more than sums and products: a root or a test can tell 0 from -1e-8."""
    found: set[int] = set()
    for value in reversed(order):
        if value.op not in ("add", "sub", "mul", "vec", "swizzle") or value.serial in found:
            found.update(arg.serial for arg in value.args)
    return found


class Scalars:
    """Operations in an order that can run, each once. An operation is known by its index."""

    def __init__(self, roots: Sequence[Value]) -> None:
        self.nodes: list[Scalar] = []
        self.varies: list[bool] = []
        self.leaves: dict[int, Value] = {}  # the symbols and varyings, by serial
        self._known: dict[Scalar, int] = {}
        self._lowered: dict[int, list[int]] = {}
        order = walk(roots, ["varying"])
        self._uses = Counter(arg.serial for value in order for arg in value.args)
        self._examined = _examined(order)
        for value in order:
            self._lowered[value.serial] = self._lower(value)
        self.outputs = [index for root in roots for index in self._lowered[root.serial]]

    def _add(self, op: str, args: tuple[int, ...] = (), attr: Any = None) -> int:
        scalar = Scalar(op, args, attr)
        index = self._known.setdefault(scalar, len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(scalar)
            self.varies.append(op == "input" or any(self.varies[arg] for arg in args))
        return index

    def const(self, number: float) -> int:
        return self._add("const", (), float(number) + 0.0)  # 0 and -0 would share a key

    def _number(self, index: int) -> float | None:
        scalar = self.nodes[index]
        return scalar.attr if scalar.op == "const" else None

    def emit(self, op: str, *args: int) -> int:
        """`op` on `args`, or something simpler with the same value."""
        numbers = [self._number(arg) for arg in args]
        if op in _FOLDED and None not in numbers:
            return self.const(_FOLDED[op](*numbers))
        if op in _NEUTRAL and numbers[1] == _NEUTRAL[op]:
            return args[0]
        if op in ("add", "mul") and numbers[0] == _NEUTRAL[op]:
            return args[1]
        if op == "where" and (numbers[0] is not None or args[1] == args[2]):
            return args[1] if numbers[0] else args[2]
        if op == "pow" and numbers[1] == 2:
            return self.emit("mul", args[0], args[0])
        if op == "pow" and numbers[1] == 0.5:
            return self.emit("sqrt", args[0])
        if op == "div" and numbers[1] and math.frexp(numbers[1])[0] == 0.5:  # exact: a power of 2
            return self.emit("mul", args[0], self.const(1 / numbers[1]))
        if op == "exp":
            return self.emit("exp2", self.emit("mul", args[0], self.const(1 / math.log(2))))
        if op == "log":
            return self.emit("mul", self.emit("log2", *args), self.const(math.log(2)))
        if op == "atan":
            return self.emit("atan2", args[0], self.const(1))
        if op in ("term_phong", "term_blinn_phong"):  # pow's own loop is the quicker
            return self.emit("pow", self.emit("saturate", args[0]), args[1])
        if op == "step":
            return self.emit("le", *args)
        signed = self._without_negation(op, args)
        return self._add(op, args) if signed is None else signed

    def _without_negation(self, op: str, args: Sequence[int]) -> int | None:
        """The same value, if a negated argument's sign can go where it costs nothing."""
        plain = [self.nodes[arg].args[0] if self._is_negation(arg) else None for arg in args]
        if op == "neg":
            return plain[0]
        if op in ("add", "sub") and plain[1] is not None:
            return self.emit("sub" if op == "add" else "add", args[0], plain[1])
        if op == "add" and plain[0] is not None:
            return self.emit("sub", args[1], plain[0])
        if op in ("mul", "dot3"):
            half = len(args) // 2
            for a, b in [(k, (k + half) % len(args)) for k in range(len(args))]:
                found, takes_sign = plain[a], plain[b] is not None or not self.varies[args[b]]
                if found is not None and takes_sign:
                    changed = [*args]
                    changed[a], changed[b] = found, self.emit("neg", args[b])
                    return self.emit(op, *changed)
        return None

    def _is_negation(self, index: int) -> bool:
        return self.nodes[index].op == "neg" and self.varies[index]

    def _linear(self, index: int, depth: int = 2) -> _Linear | None:
        """`index` as a short sum of uniforms, each perhaps times something that varies."""
        op, args, _ = self.nodes[index]
        if not self.varies[index]:
            return [(index, None)]
        if op == "mul" and self.varies[args[0]] != self.varies[args[1]]:
            uniform, varying = sorted(args, key=self.varies.__getitem__)
            return [(uniform, varying)]
        if op == "add" and depth:
            a, b = (self._linear(arg, depth - 1) for arg in args)
            if (a and b) or ((a or b) and all(self.varies[arg] for arg in args)):
                return (a or [(self.const(1), args[0])]) + (b or [(self.const(1), args[1])])
        return None

    def _multiply(self, *factors: int | None) -> int:
        present = [factor for factor in factors if factor is not None]
        return reduce(lambda a, b: self.emit("mul", a, b), present or [self.const(1)])

    def _spread(self, terms: _Linear, scalar: int | None, uniform: int | None) -> int:
        """The sum of `terms`, with two more factors multiplied into each."""
        products = [
            self._multiply(self._multiply(varying, scalar), self._multiply(own, uniform))
            for own, varying in terms
        ]
        return reduce(lambda a, b: self.emit("add", a, b), products)

    def _results(self, op: str, args: Sequence[int], count: int, attr: Any = None) -> list[int]:
        whole = self._add(op, tuple(args), attr)
        return [whole] if count == 1 else [self._add("result", (whole,), k) for k in range(count)]

    def _is_plain_sum(self, index: int) -> bool:
        """Whether it is an addition that no product will be fused with."""
        op, args, _ = self.nodes[index]
        return op == "add" and all(self.nodes[arg].op not in ("mul", "add") for arg in args)

    def _dot(self, a: Sequence[int], b: Sequence[int]) -> int:
        terms = [self.emit("dot3", *a[:3], *b[:3])] if len(a) >= 3 else []
        terms += [self.emit("mul", a[k], b[k]) for k in range(3 * len(terms), len(a))]
        return reduce(lambda total, term: self.emit("add", total, term), terms)

    def _product(self, value: Value) -> list[int]:
        """Regroups a chain of products: uniforms run once, scalars once, vectors per component."""
        factors: list[Value] = []
        pending = list(value.args)
        while pending:
            factor = pending.pop()
            chained = factor.op == "mul" and factor.varies and self._uses[factor.serial] == 1
            if chained and len(factors) + len(pending) < 8:
                pending += factor.args
            else:
                factors.append(factor)

        def product(k: int, varies: bool, *widths: int) -> int | None:
            chosen = [f for f in factors if f.varies == varies and f.width in widths]
            indices = [self._lowered[f.serial][min(k, f.width - 1)] for f in chosen]
            return self._multiply(*indices) if indices else None

        components = range(value.width)
        scalar = product(0, True, 1)
        vectors = [product(k, True, 2, 3, 4) for k in components]
        uniforms = [product(k, False, 1, 2, 3, 4) for k in components]
        if len(set(uniforms)) == 1 and scalar is not None and value.width > 1:
            scalar, uniforms = self._multiply(scalar, uniforms[0]), [None] * value.width

        # albedo * a + specular * b, times a colour and a falloff, is two products a channel.
        sums = [None if index is None else self._linear(index) for index in vectors]
        shared = {tuple(varying for _, varying in terms or ()) for terms in sums}
        is_private = all(self._uses[f.serial] == 1 for f in factors if f.varies and f.width > 1)
        may_spread = is_private and value.serial not in self._examined  # it spoils cancellation
        if may_spread and all(sums) and (scalar is None or len(shared) == 1):
            pairs = zip(sums, uniforms, strict=True)
            return [self._spread(terms or [], scalar, uniform) for terms, uniform in pairs]
        return [self._multiply(scalar, *pair) for pair in zip(vectors, uniforms, strict=True)]

    def _lower(self, value: Value) -> list[int]:
        op, attr, components = value.op, value.attr, range(value.width)
        if op in ("symbol", "varying"):
            self.leaves[value.serial] = value
            return [self._add("input", (), (value.serial, k)) for k in components]
        args = [self._lowered[arg.serial] for arg in value.args]
        flat = [index for arg in args for index in arg]
        match op:
            case "const":
                return [self.const(number) for number in attr]
            case "uniform":
                return [self._add("uniform", (), (attr[0], attr[1] + k)) for k in components]
            case "vec":
                return flat
            case "swizzle":
                return [flat[k] for k in attr]
            case "mul":
                return self._product(value)
            case "dot":
                return [self._dot(*args)]
            case "length":
                return [self.emit("sqrt", self._dot(flat, flat))]
            case "normalize" if value.width == 3 and all(map(self._is_plain_sum, flat)):
                a, b = zip(*(self.nodes[index].args for index in flat), strict=True)
                return self._results("halfway", a + b, 3)
            case "normalize" if value.width == 3:
                return self._results("normalize3", flat, 3)
            case "normalize":
                scale = self.emit("inverse_length", self._dot(flat, flat))
                return [self.emit("mul", index, scale) for index in flat]
            case "cross":
                return self._results("cross", flat, 3)
            case "sh9":
                return self._results(op, [*flat, self.const(-math.inf)], 3, attr)
            case "max" if value.args[0].op == "sh9" and value.args[1].width == 1:
                lookup = value.args[0]  # its opcode has a floor of its own
                normal = self._lowered[lookup.args[0].serial]
                return self._results("sh9", [*normal, *args[1]], 3, lookup.attr)
            case _ if op in _OUTPUTS:
                return self._results(op, flat, _OUTPUTS[op], attr)
        opcode = f"term_{attr}" if op == "term" else op
        return [self.emit(opcode, *(arg[min(k, len(arg) - 1)] for arg in args)) for k in components]
