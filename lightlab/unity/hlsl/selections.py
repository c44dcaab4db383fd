"""Parts of a value: fields, swizzles and subscripts, for reading and for assigning."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from lightlab.base.arguments import suggest
from lightlab.shading.graph import Value
from lightlab.unity.hlsl import types
from lightlab.unity.hlsl.arithmetic import apply, both, select
from lightlab.unity.hlsl.conversions import zero
from lightlab.unity.hlsl.types import Data, Problem, Type


class Selection(NamedTuple):
    """Which scalars are meant. A subscript that varies has a choice for each value it can take."""

    type: Type
    choices: Sequence[tuple[Any, Sequence[int]]]

    def read(self, parts: tuple[Any, ...]) -> Data:
        """The selected part of a value. Past the end of an array it is zero."""
        if len(self.choices) == 1 and self.choices[0][0] is True:
            return Data(self.type, tuple([parts[index] for index in self.choices[0][1]]))
        result = zero(self.type).parts
        for condition, indices in self.choices:
            pairs = zip(indices, result, strict=True)
            result = tuple(select(condition, parts[index], other) for index, other in pairs)
        return Data(self.type, result)

    def write(self, old: Data, new: Data) -> Data:
        """`old`, with `new` in the selected part."""
        parts = list(old.parts)
        for condition, indices in self.choices:
            if len(set(indices)) < len(indices):
                raise Problem("a swizzle that repeats a component cannot be assigned to")
            for index, part in zip(indices, new.parts, strict=True):
                parts[index] = select(condition, part, parts[index])
        return Data(old.type, tuple(parts))

    def then(self, inner: Selection) -> Selection:
        """A part of this part."""
        choices = [
            (both(first, second), [outer[index] for index in indices])
            for first, outer in self.choices
            for second, indices in inner.choices
        ]
        return Selection(inner.type, choices)


def whole(type: Type) -> Selection:
    """All of a value."""
    return Selection(type, [(True, range(type.size))])


def member(type: Type, name: str) -> Selection:
    """value.name"""
    if isinstance(type, types.Numeric):
        return _swizzle(type, name)
    fields = type.fields if isinstance(type, types.Structure) else {}
    if name not in fields:
        raise Problem(f"{type} has no field {name!r}.{suggest(name, fields)}")
    field = fields[name]
    return Selection(field.type, [(True, range(field.start, field.start + field.type.size))])


@functools.lru_cache(maxsize=1024)
def _swizzle(type: types.Numeric, name: str) -> Selection:
    indices: list[int] = []
    if len(type.shape) < 2:
        for letters in ("xyzw"[: type.size], "rgba"[: type.size]):
            if set(name) <= set(letters):
                indices = [letters.index(letter) for letter in name]
    elif re.fullmatch(r"(_m[0-3]{2})+|(_[1-4]{2})+", name):
        first, (rows, columns) = "m" not in name, type.shape
        cells = [(int(a) - first, int(b) - first) for a, b in re.findall(r"(\d)(\d)", name)]
        if all(row < rows and column < columns for row, column in cells):
            indices = [row * columns + column for row, column in cells]
    if not 1 <= len(indices) <= 4:
        raise Problem(f"{type} has no .{name}")
    return Selection(types.vector(type.kind, len(indices)), [(True, indices)])


def subscript(type: Type, index: Any) -> Selection:
    """value[index]"""
    if isinstance(type, types.Array):
        element, length = type.element, type.length
    elif isinstance(type, types.Numeric) and type.shape:
        element, length = types.numeric(type.kind, *type.shape[1:]), type.shape[0]
    else:
        raise Problem(f"{type} cannot be indexed")
    possible = range(length) if isinstance(index, Value) else [int(index)] * (0 <= index < length)
    size = element.size
    return Selection(
        element, [(apply("eq", index, k), range(k * size, (k + 1) * size)) for k in possible]
    )
