"""The first layer of the interpreter: names, types, variables and the limits on its work."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

from lightlab.base.arguments import suggest
from lightlab.shading.graph import Value
from lightlab.unity.hlsl import nodes, types
from lightlab.unity.hlsl.arithmetic import equals
from lightlab.unity.hlsl.bounds import Bounds
from lightlab.unity.hlsl.conversions import assemble, convert, zero
from lightlab.unity.hlsl.flow import Flow, Key
from lightlab.unity.hlsl.program import Program
from lightlab.unity.hlsl.types import Data, Problem, Type
from lightlab.unity.source import Where, warn

MAX_WORK = 500_000  # Statements, expressions and their components, with loops unrolled.
MAX_SCALARS = 16_384  # In one array or structure.
MAX_DEPTH = 128  # Of expressions, statements, calls and types inside each other.

DISCARDED = "discard"  # A keyword, so no global has this name.
_OWN = "library "  # Marks the library's globals, which a program's own cannot hide from it.


class Host(Protocol):
    """What runs a program: it gives the uniforms, and the library's functions that have no body."""

    bounds: Bounds

    def uniform(self, name: str, type: Type, engine: bool) -> Data | None:
        """A uniform's value, or None if nothing sets it. The library declared it if `engine`."""

    def native(self, name: str, arguments: Sequence[Data]) -> tuple[Any, ...]:
        """The scalars that a library function returns."""

    def exact(self, value: Value) -> float | None:
        """The number that `value` comes to, if it depends on properties alone."""


class Declarations:
    """Looks names up in the local scopes, then the program, then the library."""

    def __init__(self, program: Program, library: Program, host: Host, share: float = 1) -> None:
        """The program may use this `share` of the limit on work."""
        self.program, self.library, self.host = program, library, host
        self.flow = Flow(self._initial, self.spend)
        self.scopes: list[dict[str, Key | Type]] = []
        self.in_library = False
        self.where = Where("", 1)  # The last line reached outside the library.
        self.depth = 0
        self._work, self._most = 0, int(share * MAX_WORK)
        self._globals = {DISCARDED: zero(types.BOOL)}
        self._types: dict[int, Type] = {}

    def evaluate(self, node: nodes.Expression) -> Data:
        """An expression's value."""
        raise NotImplementedError

    def spend(self, work: int) -> None:
        """Counts work against the limit."""
        self._work += work
        if self._work > self._most:
            raise Problem(f"with its loops unrolled the program takes over {self._most:,} steps")

    def descend(self) -> None:
        """Counts one level of nesting. The caller takes it off `depth` afterwards."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Problem(f"expressions, blocks and calls nest over {MAX_DEPTH} deep")

    def unknown(self, what: str, name: str, more: Sequence[str] = ()) -> Problem:
        """The error for a name that is not declared."""
        known = [*more, *self.program.names(), *self.library.names()]
        known += [local for scope in self.scopes for local in scope]
        return Problem(f"unknown {what} {name!r}.{suggest(name[:64], known)}")

    def key(self, name: str) -> Key:
        """Where the flow keeps a variable."""
        for scope in reversed(self.scopes):
            if isinstance(place := scope.get(name), int | str):
                return place
        if not self.in_library and name in self.program.variables:
            return name
        self.library.prepare(name)
        if name not in self.library.variables:
            raise self.unknown("variable", name)
        return _OWN + name

    def type_named(self, name: str) -> Type:
        """A built-in type, a structure or an alias."""
        if found := types.named(name):
            return found
        for scope in reversed(self.scopes):
            if (local := scope.get(name)) is not None and not isinstance(local, int | str):
                return local
        own = self.in_library or name not in self.program.types
        self.library.prepare(name)
        if not (node := (self.library if own else self.program).types.get(name)):
            if "Buffer" in name or "Stream" in name or name.startswith("RW"):
                raise Problem(f"{name} is not supported: there are no compute or geometry stages")
            raise self.unknown("type", name)
        if id(node) not in self._types:
            outer = self.enter(node.where, own)
            self._types[id(node)] = self.define(node)
            self.leave(outer)
        return self._types[id(node)]

    def enter(self, where: Where, in_library: bool) -> tuple[Any, ...]:
        """Goes to the top level of the program or the library, until `leave`."""
        outer = self.scopes, self.in_library, self.where
        self.scopes, self.in_library = [{}], in_library
        self.where = self.where if in_library else where
        self.descend()
        return outer

    def leave(self, outer: tuple[Any, ...]) -> None:
        """Goes back to where `enter` was called."""
        self.scopes, self.in_library, self.where = outer
        self.depth -= 1

    def define(self, node: nodes.Struct | nodes.Variable) -> Type:
        """The type that a struct or a typedef makes."""
        if isinstance(node, nodes.Variable):
            return self.type_of(node)
        fields, start = {}, 0
        for member in node.fields:
            if member.name in fields:
                raise Problem(f"{node.name} has two fields named {member.name!r}")
            type = self.type_of(member)
            fields[member.name] = types.Field(type, start, member.semantic, member.modifiers)
            start += type.size
        return self._limited(types.Structure(node.name, fields))

    def type_of(self, node: nodes.Variable | nodes.Cast, scalars: int = 0) -> Type:
        """A declared type. An array of no stated length is as long as `scalars` make it."""
        type = self.type_named(node.type)
        if len(node.sizes) > MAX_DEPTH:
            raise Problem(f"arrays nest over {MAX_DEPTH} deep")
        for size in reversed(node.sizes):
            length = self.constant(size) if size else scalars // max(type.size, 1)
            if length < 1 or not type.size:
                raise Problem(f"an array of {type} cannot have length {length}")
            type = self._limited(types.Array(type, length, length * type.size))
        return type

    def _limited(self, type: Type) -> Type:
        if type.size > MAX_SCALARS:
            raise Problem(f"{type} holds over {MAX_SCALARS:,} numbers")
        self.spend(type.size)
        return type

    def constant(self, node: nodes.Expression) -> int:
        """A whole number that must be known before any pixel is drawn."""
        (number,) = convert(self.evaluate(node), types.INT).parts
        number = self.host.exact(number) if isinstance(number, Value) else number
        if number is None or not math.isfinite(number):
            raise Problem("expected a constant whole number")
        return int(number)

    def first_value(self, node: nodes.Variable) -> Data:
        """What a declaration puts in its variable."""
        if isinstance(node.initial, nodes.Braces):
            items = self.flatten(node.initial)
            return assemble(items, self.type_of(node, sum(item.type.size for item in items)))
        type = self.type_of(node)
        return convert(self.evaluate(node.initial), type) if node.initial else zero(type)

    def lasting(self, node: nodes.Variable) -> Key:
        """Where a static local is kept from one call to the next."""
        if (key := f"static {id(node)}") not in self._globals:
            self._globals[key] = self.first_value(node)
        return key

    def flatten(self, node: nodes.Expression) -> list[Data]:
        """The values in a { list }, however it is nested."""
        if not isinstance(node, nodes.Braces):
            return [self.evaluate(node)]
        self.descend()
        items = [data for item in node.items for data in self.flatten(item)]
        self.depth -= 1
        return items

    def _initial(self, key: str) -> Data:
        if key not in self._globals:
            own, name = key.startswith(_OWN), key.removeprefix(_OWN)
            node = (self.library if own else self.program).variables[name]
            outer, flow = self.enter(node.where, own), self.flow
            self.flow = Flow(self._initial, self.spend)
            self._globals[key] = self._global(node)
            self.flow = flow
            self.leave(outer)
        return self._globals[key]

    def _global(self, node: nodes.Variable) -> Data:
        default = self.first_value(node)
        if "static" in node.modifiers:
            return default
        if given := self.host.uniform(node.name, default.type, self.in_library):
            return given
        self.library.prepare(node.name)
        if not self.in_library and not node.initial and node.name in self.library.variables:
            return convert(self._initial(_OWN + node.name), default.type)
        if not self.in_library and node.initial and any(not equals(x, 0) for x in default.parts):
            warn(node.where, f"{node.name} has its value here, but is 0 in Unity: make it static")
        return default
