"""The expression graph. Arithmetic on a `Value` records a node instead of computing.

Equal expressions are one node, so a root's `serial` identifies its whole graph and is what caches
key on. There is no control flow: a branch is `where`. docs/architecture.md lists the operations.
"""

import itertools
import math
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from lightlab.base import limits
from lightlab.base.arguments import describe
from lightlab.base.color import color, rgb
from lightlab.shading.state import state
from lightlab.shading.value import NUMPY as NUMPY
from lightlab.shading.value import Value as Value
from lightlab.shading.value import forget_results

LOGICAL = frozenset(["lt", "le", "eq", "ne", "and", "or", "not"])
_NUMBERS, _TRUTHS = (float, int, np.floating, np.integer, np.bool_), (bool, np.bool_)

_nodes: dict[tuple[Any, ...], Value] = {}
_serials = itertools.count()
_SWEEP_EVERY = 20_000
_sweep_at = _SWEEP_EVERY


def _create(key: tuple[Any, ...], args: tuple[Value, ...], width: int, boolean: bool) -> Value:
    if len(_nodes) > _sweep_at:
        _forget_unused()
    value = Value()
    value.op, value.attr = key[:2]
    value.args, value.width, value.boolean, value.serial = args, width, boolean, next(_serials)
    value.varies = value.op == "symbol" or any(arg.varies for arg in args)
    value.depth = 1 + max([arg.depth for arg in args], default=0)
    _check_size(value.depth)  # an endless loop in a model ends here
    _nodes[key] = value
    return value


def _check_size(count: int) -> None:
    if count > limits.GRAPH_NODES:
        raise ValueError(f"a shader may have up to {limits.GRAPH_NODES:,} operations")


def _forget_unused() -> None:
    """A plain dict is what makes tracing quick, so dead nodes are dropped in batches."""
    global _nodes, _sweep_at
    references = {key: weakref.ref(value) for key, value in _nodes.copy().items()}
    _nodes = {}
    forget_results()
    _nodes = {key: value for key, weak in references.items() if (value := weak()) is not None}
    _sweep_at = 2 * len(_nodes) + _SWEEP_EVERY


def node(
    op: str, args: Sequence[Value], width: int, attr: Any = None, boolean: bool = False
) -> Value:
    """The node for `op` on `args`. `attr` is whatever else, hashable, the operation needs."""
    key: tuple[Any, ...] = op, attr, width, boolean
    for arg in args:
        key += (arg.serial,)
    value = _nodes.get(key)
    if value is None:
        value = _create(key, tuple(args), width, boolean)
    if state.on_node:
        state.on_node(value)
    return value


def lift(value: Any) -> Value:
    """A number, a colour string, a short sequence or a traced value, as a traced value."""
    if isinstance(value, Value):
        return value
    if isinstance(value, _NUMBERS):
        number = float(value) + 0.0  # one zero and one NaN, so that equal graphs are one node
        constant = (math.nan if math.isnan(number) else number,)
        return node("const", (), 1, constant, isinstance(value, _TRUTHS))
    if isinstance(value, str):
        return lift(rgb(color("a string in a model", value), state.gamma))
    if isinstance(value, np.ndarray) and value.ndim <= 1 and value.size <= 4:
        return lift(value.tolist())
    if isinstance(value, tuple | list) and 1 <= len(value) <= 4:
        return join([lift(item) for item in value])
    raise TypeError(
        f"a model computes with numbers and vectors of up to 4 numbers, not {describe(value)}"
    )


def symbol(name: str, width: int = 1, boolean: bool = False) -> Value:
    """A named input that differs from sample to sample."""
    return node("symbol", (), width, name, boolean)


def unary(op: str, a: Any) -> Value:
    """`op` on each component."""
    a = lift(a)
    return node(op, (a,), a.width, None, op in LOGICAL)


def binary(op: str, a: Any, b: Any) -> Value:
    """`op` on each pair of components; a scalar pairs with all of a vector's."""
    a, b = lift(a), lift(b)
    width = a.width if b.width in (1, a.width) else common_width(op, (a, b))
    return node(op, (a, b), width, None, op in LOGICAL)


def elementwise(op: str, *operands: Any, attr: Any = None) -> Value:
    """`op` on any number of operands, component by component."""
    args = [lift(operand) for operand in operands]
    boolean = op in LOGICAL or (op == "where" and args[1].boolean and args[2].boolean)
    return node(op, args, common_width(attr or op, args), attr, boolean)


def common_width(op: str, args: Sequence[Value]) -> int:
    """The width of the vectors among `args`, which must agree."""
    widths = {arg.width for arg in args} - {1}
    if len(widths) > 1:
        raise ValueError(
            f"cannot combine vectors of widths {' and '.join(map(str, sorted(widths)))} in {op!r}. "
            "Pick components with a swizzle such as .xy or .rgb, or add some with ll.vec(...)."
        )
    return widths.pop() if widths else 1


def join(parts: Sequence[Value]) -> Value:
    """The vector of all the parts' components, in order."""
    width = sum(part.width for part in parts)
    if not 1 <= width <= 4:
        raise ValueError(f"a vector has 1 to 4 components, not {width}")
    if len(parts) == 1:
        return parts[0]
    boolean = all(part.boolean for part in parts)
    if all(part.op == "const" for part in parts):
        return node("const", (), width, sum((part.attr for part in parts), ()), boolean)
    return node("vec", parts, width, None, boolean)


def swizzle(value: Value, indices: tuple[int, ...]) -> Value:
    """The given components of `value`."""
    if value.op == "swizzle":
        source = value.args[0]
        # A texture's colour, and a vertex's, keep their .a.
        if source.op in ("texture", "symbol") and source.width == 4 and value.attr == (0, 1, 2):
            return swizzle(source, indices)
        if indices and max(indices) < value.width:
            return swizzle(source, tuple(value.attr[index] for index in indices))
    if not indices or max(indices) >= value.width:
        letters = "".join("xyzw"[index] for index in indices)
        raise ValueError(f"cannot take .{letters} of a vector of width {value.width}")
    if indices == tuple(range(value.width)):
        return value
    return node("swizzle", (value,), len(indices), indices, value.boolean)


def widen(name: str, value: Any, width: int) -> Value:
    """`value` with exactly `width` components; a scalar is repeated."""
    try:
        result = lift(value)
    except TypeError:
        hint = " Is a `return` missing?" if value is None else ""
        raise TypeError(f"{name} must be numeric, not {describe(value)}.{hint}") from None
    if result.width == width:
        return result
    if result.width == 1:
        return swizzle(result, (0,) * width)
    wanted = "one number" if width == 1 else f"one number or a vector of width {width}"
    raise ValueError(f"{name} must be {wanted}, not a vector of width {result.width}")


def walk(roots: Iterable[Value], leaves: Collection[str] = ()) -> list[Value]:
    """Every node under `roots`, arguments first. It does not look inside the ops in `leaves`."""
    order: list[Value] = []
    seen: set[int] = set()
    stack: list[tuple[Value | None, Iterator[Value]]] = [(None, iter(roots))]
    while stack:
        parent, children = stack[-1]
        for child in children:
            if child.serial not in seen:
                seen.add(child.serial)
                if child.args and child.op not in leaves:
                    stack.append((child, iter(child.args)))
                    break
                order.append(child)
        else:
            stack.pop()
            if parent is not None:
                order.append(parent)
        _check_size(len(seen))
    return order


def rewrite(
    roots: Sequence[Value], rule: Callable[[Value], Value], leaves: Collection[str] = ()
) -> list[Value]:
    """`roots` with `rule` applied to every node, arguments first. The rule keeps widths."""
    done: dict[int, Value] = {}
    for old in walk(roots, leaves):
        new = old
        if old.args and old.op not in leaves:
            new = with_args(old, [done[arg.serial] for arg in old.args])
        done[old.serial] = rule(new)
    return [done[root.serial] for root in roots]


def with_args(value: Value, args: Sequence[Value]) -> Value:
    """The same operation on other arguments of the same widths."""
    return node(value.op, args, value.width, value.attr, value.boolean)
