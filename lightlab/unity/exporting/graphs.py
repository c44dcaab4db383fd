"""What is exported: graphs with their variables' names, over parameters and images."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from lightlab.shading.graph import Value, node, rewrite, walk
from lightlab.shading.parameters import Parameter
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import CubeMap, Texture

# The symbols for the rows of the object's matrix.
OBJECT_ROWS = ("object.x", "object.y", "object.z")


@dataclass(eq=False)
class Knob:
    """A parameter that stays adjustable: the `attr` of a "knob" node."""

    name: str
    numbers: tuple[float, ...]
    declared: Parameter
    axes: str | None = None  # of a point or a direction: "ours" or "unity"

    @property
    def is_color(self) -> bool:
        """Whether a colour picker suits it."""
        plain = self.declared.kind != "vector" and not self.axes
        return plain and len(self.numbers) == 3 and min(self.numbers) >= 0

    @property
    def span(self) -> tuple[float, float] | None:
        """Its declared range, stretched to hold its value."""
        low, high = self.declared.low, self.declared.high
        if low is None or high is None:
            return None
        return min(low, *self.numbers), max(high, *self.numbers)


@dataclass(eq=False)
class Picture:
    """An image that is looked up: the `attr` of a "texture" or a "ramp" node."""

    name: str
    source: Ramp | Texture | CubeMap
    is_srgb: bool
    is_normal_map: bool = False


class Graphs(NamedTuple):
    """Roots by their roles, and the values that had names, in the order they were written."""

    roots: dict[str, Value]
    names: list[tuple[Value, str]]

    def rewritten(self, rule: Callable[[Value], Value]) -> Graphs:
        """With `rule` applied to every node. Names stay with what their values become."""
        new = rewrite([*self.roots.values(), *(value for value, _ in self.names)], rule)
        named = zip(new[len(self.roots) :], (name for _, name in self.names), strict=True)
        return Graphs(dict(zip(self.roots, new, strict=False)), list(named))

    def attributes(self, *ops: str) -> list[Any]:
        """What the nodes of the given operations refer to, each once."""
        return attributes(self.roots.values(), *ops)

    def items(self, order: Sequence[str]) -> list[Knob | Picture]:
        """The knobs and pictures that are used, starting with those named in `order`."""
        used = self.attributes("knob", "texture", "ramp")
        return sorted(used, key=lambda item: [*order, item.name].index(item.name))


def attributes(roots: Iterable[Value], *ops: str) -> list[Any]:
    """What the nodes of the given operations refer to, each once."""
    return list(dict.fromkeys(value.attr for value in walk(roots) if value.op in ops))


def call(function: str, *args: Value) -> Value:
    """A term or one of helpers.hlsl, applied to each component."""
    return node("term", args, max(arg.width for arg in args), function)


def is_constant(value: Value, number: float) -> bool:
    """Whether every component of `value` is `number`."""
    return value.op == "const" and all(part == number for part in value.attr)
