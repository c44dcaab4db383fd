"""HLSL's rules for turning a value of one type into another."""

import math
from collections.abc import Sequence
from typing import Any

from lightlab.shading.graph import Value
from lightlab.unity.hlsl import integers, types, wide
from lightlab.unity.hlsl.arithmetic import apply, single
from lightlab.unity.hlsl.types import Data, Numeric, Problem, Type


def change_kind(x: Any, source: str, target: str) -> Any:
    """One scalar as another kind."""
    if source == target:
        return x
    if "opaque" in (source, target):
        raise Problem("a texture or a sampler is not a number")
    if target == "bool":
        return x if type(x) is Value and x.boolean else apply("ne", x, 0)
    if wide.is_wide(x):
        if target == "float":
            return wide.rounded(wide.octets_of(x))
        return wide.whole(wide.as_kind(wide.octets_of(x), target))
    if target == "float":
        return x if type(x) is Value else single(x)
    if source == "float":
        x = apply("fmax", x, 0) if target == "uint" else x
        x = apply("trunc", x) if type(x) is Value or math.isfinite(x) else 0
    return x if type(x) is Value else integers.wrap(int(x), target)


def zero(type: Type) -> Data:
    """What a variable holds before it is assigned."""
    zeros = {"float": 0.0, "bool": False, "opaque": None}
    return Data(type, tuple(zeros.get(kind, 0) for kind in types.kinds(type)))


def _picks(source: Numeric, target: Numeric) -> Sequence[int] | None:
    """Which of the source's scalars make the target, if any can."""
    if source.size == 1:
        return [0] * target.size
    if len(source.shape) == len(target.shape) == 2:
        (rows, columns), (have_rows, stride) = target.shape, source.shape
        if rows > have_rows or columns > stride:
            return None
        return [row * stride + column for row in range(rows) for column in range(columns)]
    in_line = all(max(type.shape, default=1) == type.size for type in (source, target))
    if target.size in (1, source.size) or (in_line and target.size < source.size):
        return range(target.size)
    return None


def cost(source: Type, target: Type) -> int | None:
    """How far an implicit conversion goes, for choosing an overload. None if there is none."""
    if source == target:
        return 0
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        if _picks(source, target) is None:
            return None
        kind = 0 if source.kind == target.kind else 1 if target.kind != "bool" else 2
        if target.size < source.size:
            return kind + 1024 + 4 * (source.size - target.size)
        return kind + (32 if target.size > source.size else source.shape != target.shape)
    if isinstance(source, types.Array) and isinstance(target, types.Array):
        return 1 if source.length == target.length and source.size == target.size else None
    if isinstance(source, types.Opaque) and isinstance(target, types.Opaque):
        return 1 if source.size == target.size else None
    return None


def convert(data: Data, target: Type) -> Data:
    """An implicit conversion: a scalar spreads out and a longer vector is cut short."""
    if data.type == target:
        return data
    if cost(data.type, target) is None:
        raise Problem(f"cannot convert {data.type} to {target}")
    return cast(data, target)


def cast(data: Data, target: Type) -> Data:
    """(target)data"""
    source, parts = data
    if isinstance(source, Numeric) and isinstance(target, Numeric):
        if (picks := _picks(source, target)) is not None:
            changed = [change_kind(x, source.kind, target.kind) for x in parts[: picks[-1] + 1]]
            return Data(target, tuple(changed[index] for index in picks))
    elif isinstance(source, Numeric) and source.size == 1:
        spread = (
            None if kind == "opaque" else change_kind(parts[0], source.kind, kind)
            for kind in types.kinds(target)
        )
        return Data(target, tuple(spread))
    elif source.size >= target.size:
        return Data(
            target,
            tuple(map(change_kind, parts, types.kinds(source), types.kinds(target), strict=False)),
        )
    raise Problem(f"cannot convert {source} to {target}")


def assemble(items: Sequence[Data], target: Type) -> Data:
    """A constructor or a { list }: all the items' scalars in a row."""
    parts = [part for item in items for part in item.parts]
    if len(parts) != target.size:
        raise Problem(f"{target} needs {target.size} numbers, but is given {len(parts)}")
    kinds = [kind for item in items for kind in types.kinds(item.type)]
    return Data(target, tuple(map(change_kind, parts, kinds, types.kinds(target), strict=True)))


def numeric_type(data: Data) -> Numeric:
    """The type of an operand, which must be a scalar, a vector or a matrix."""
    if not isinstance(data.type, Numeric):
        raise Problem(f"expected a number, a vector or a matrix, not {data.type}")
    return data.type


def balance(operands: Sequence[Data], lowest: str = "bool", kind: str = "") -> list[Data]:
    """Operands in one type: their highest kind, or `kind`, and their smallest shape."""
    found = [numeric_type(operand) for operand in operands]
    kind = kind or max(lowest, *(type.kind for type in found), key=types.KINDS.index)
    shapes = [type.shape for type in found if type.size > 1] or [max(type.shape for type in found)]
    if len({len(shape) for shape in shapes}) > 1:
        shape = min(shapes, key=math.prod)
    else:
        shape = tuple(map(min, zip(*shapes, strict=True)))
    return [convert(operand, types.numeric(kind, *shape)) for operand in operands]
