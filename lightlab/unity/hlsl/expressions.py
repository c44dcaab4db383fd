"""The second layer of the interpreter: expressions and calls."""

from collections.abc import Sequence
from typing import NamedTuple

from lightlab.unity.hlsl import arithmetic, nodes, operators, selections, textures, types, wide
from lightlab.unity.hlsl.conversions import assemble, cast, convert, cost, numeric_type
from lightlab.unity.hlsl.declarations import DISCARDED, Declarations
from lightlab.unity.hlsl.flow import Key
from lightlab.unity.hlsl.intrinsics import INTRINSICS, WITH_OUTPUTS
from lightlab.unity.hlsl.selections import Selection
from lightlab.unity.hlsl.types import Data, Problem, Type

_WIDE_WORK = 100  # The steps that it takes to read or make the bytes of a 32-bit number.
_UNSUPPORTED = ("dst", "f16tof32", "f32tof16", "firstbithigh", "firstbitlow", "frexp", "noise")


class Callee(NamedTuple):
    """A function with its parameters' types."""

    node: nodes.Function
    types: Sequence[Type]
    in_library: bool


def is_output(parameter: nodes.Variable) -> bool:
    """Whether a parameter's last value goes back to the caller."""
    return not parameter.modifiers.isdisjoint(("out", "inout"))


def is_input(parameter: nodes.Variable) -> bool:
    """Whether a parameter starts with the caller's value."""
    return "out" not in parameter.modifiers or "in" in parameter.modifiers


class Expressions(Declarations):
    """Turns expressions into graph values."""

    def invoke(self, callee: Callee, arguments: Sequence[Data]) -> tuple[Data, Sequence[Data]]:
        """A function's result, and the last values of its parameters."""
        raise NotImplementedError

    def evaluate(self, node: nodes.Expression) -> Data:
        """An expression's value."""
        if not self.in_library:
            self.where = node.where
        self.descend()
        result: Data = getattr(self, "_" + type(node).__name__.lower())(node)
        self.depth -= 1
        self.spend(1 + min(len(result.parts), 4) + len(result.parts) // 16)
        return result

    def _literal(self, node: nodes.Literal) -> Data:
        value = arithmetic.single(node.value) if node.kind == "float" else node.value
        return Data(types.numeric(node.kind), (value,))

    def _name(self, node: nodes.Name) -> Data:
        if field := self._own_field(node):
            return self._member(field)
        return self.flow.read(self.key(node.name))

    def _this(self) -> types.Structure | None:
        """The structure whose method is running."""
        place = self.scopes[0].get("this") if self.scopes else None
        type = self.flow.read(place).type if isinstance(place, int) else None
        return type if isinstance(type, types.Structure) else None

    def _own_field(self, node: nodes.Name) -> nodes.Member | None:
        """In a method, a field needs no `this.` before it."""
        this = self._this()
        if this and node.name in this.fields and not any(node.name in s for s in self.scopes):
            return nodes.Member(node.where, node._replace(name="this"), node.name)
        return None

    def _member(self, node: nodes.Member) -> Data:
        base = self.evaluate(node.base)
        if node.name == "Length" and isinstance(base.type, types.Array):
            return Data(types.INT, (base.type.length,))
        return selections.member(base.type, node.name).read(base.parts)

    def _index(self, node: nodes.Index) -> Data:
        base = self.evaluate(node.base)
        if isinstance(base.type, types.Opaque):
            at = convert(self.evaluate(node.subscript), types.vector("int", 2))
            return textures.call_method(
                ".Load", [base, Data(types.vector("int", 3), (*at.parts, 0))]
            )
        selection = self._subscript(base.type, node)
        value = selection.read(base.parts)
        self._spend_on_bytes(value, times=len(selection.choices) - 1)
        return value

    def _subscript(self, type: Type, node: nodes.Index) -> Selection:
        (index,) = convert(self.evaluate(node.subscript), types.INT).parts
        index = wide.rounded(wide.octets_of(index)) if wide.is_wide(index) else index
        selection = selections.subscript(type, index)
        if not selection.choices and isinstance(node.subscript, nodes.Literal):
            raise Problem(f"{type} has no element {node.subscript.value}")
        self.spend(len(selection.choices) * (1 + selection.type.size))
        return selection

    def _construct(self, node: nodes.Construct) -> Data:
        type, items = self.type_named(node.type), [self.evaluate(item) for item in node.arguments]
        if len(items) == 1 and cost(items[0].type, type) is not None:  # Cg's float3(x)
            return convert(items[0], type)
        return assemble(items, type)

    def _cast(self, node: nodes.Cast) -> Data:
        return cast(self.evaluate(node.operand), self.type_of(node))

    def _unary(self, node: nodes.Unary) -> Data:
        return operators.unary(node.operator, self.evaluate(node.operand))

    def _chain(self, node: nodes.Chain) -> Data:
        result = self.evaluate(node.first)
        for symbol, operand in node.rest:
            result = self._binary(symbol, result, self.evaluate(operand))
        return result

    def _binary(self, symbol: str, left: Data, right: Data) -> Data:
        result = operators.binary(symbol, left, right)
        self._spend_on_bytes(left, right, result, times=2 if symbol in "/%" else 1)
        return result

    def _spend_on_bytes(self, *operands: Data, times: int = 1) -> None:
        for operand in operands:
            if times > 0 and getattr(operand.type, "kind", "") != "float":
                self.spend(times * _WIDE_WORK * sum(map(wide.is_wide, operand.parts)))

    def _choice(self, node: nodes.Choice) -> Data:
        condition, yes = self.evaluate(node.condition), self.evaluate(node.yes)
        return operators.choose(condition, yes, self.evaluate(node.no))

    def _braces(self, node: nodes.Braces) -> Data:
        raise Problem("a { list } can only give a variable its first value")

    def _assign(self, node: nodes.Assign) -> Data:
        value = self.evaluate(node.value)
        key, selection = self._place(node.target)
        if not node.operator:
            return self._store(key, selection, value)
        old = selection.read(self.flow.read(key).parts)
        new = self._store(key, selection, self._binary(node.operator, old, value))
        return old if node.gives_old else new

    def _place(self, node: nodes.Expression) -> tuple[Key, Selection]:
        steps: list[nodes.Member | nodes.Index] = []
        while isinstance(node, nodes.Member | nodes.Index):
            steps.append(node)
            node = node.base
        if isinstance(node, nodes.Cast) and not steps:  # Cg lets an out argument be cast.
            node = node.operand
        if not isinstance(node, nodes.Name):
            raise Problem("only a variable, or a part of one, can be assigned to")
        if field := self._own_field(node):
            steps.append(field)
        key = self.key("this" if field else node.name)
        selection = selections.whole(self.flow.read(key).type)
        for step in reversed(steps):
            if isinstance(step, nodes.Member):
                selection = selection.then(selections.member(selection.type, step.name))
            else:
                selection = selection.then(self._subscript(selection.type, step))
        return key, selection

    def _store(self, key: Key, selection: Selection, value: Data) -> Data:
        value, old = convert(value, selection.type), self.flow.read(key)
        self.spend(old.type.size // 16 + len(selection.choices) * value.type.size)
        self._spend_on_bytes(value, times=len(selection.choices) - 1)
        self.flow.write(key, selection.write(old, value))
        return value

    def discard(self, condition: Data) -> None:
        """Drops the pixels for which any component of `condition` holds."""
        dropped = operators.binary("||", self.flow.read(DISCARDED), INTRINSICS["any"][1](condition))
        self.flow.write(DISCARDED, dropped)

    def overloads(self, name: str) -> list[Callee]:
        """The functions of this name, the program's own first."""
        self.library.prepare(name)
        own = [] if self.in_library else self.program.functions.get(name, [])
        found = []
        for node, in_library in [(node, False) for node in own if node.body] + [
            (node, True) for node in self.library.functions.get(name, [])
        ]:
            outer = self.enter(node.where, in_library)
            found.append(Callee(node, [self.type_of(p) for p in node.parameters], in_library))
            self.leave(outer)
        return found

    def _call(self, node: nodes.Call) -> Data:
        if (this := self._this()) and f"{this}.{node.name}" in self.program.functions:
            given = (nodes.Name(node.where, "this"), *node.arguments)
            node = nodes.Call(node.where, f".{node.name}", given)
        name, arguments = node.name, [self.evaluate(argument) for argument in node.arguments]
        is_method = name[0] == "." and isinstance(arguments[0].type, types.Structure)
        name = f"{arguments[0].type}{name}" if is_method else name
        if not self.in_library:
            self.where = node.where
        callees = self.overloads(name)
        if callee := _best(callees, arguments, name in INTRINSICS):
            result, finals = self.invoke(callee, arguments)
            outputs = [
                (argument, final)
                for argument, final, parameter in zip(
                    node.arguments, finals, callee.node.parameters, strict=False
                )
                if is_output(parameter)
            ]
            if is_method and finals[0] is arguments[0]:  # So it need not be a variable.
                del outputs[0]
        elif name == ".GetDimensions":
            result, finals = types.NOTHING, textures.dimensions(arguments)
            outputs = list(zip(node.arguments[-len(finals) :], finals, strict=True))
        elif name in WITH_OUTPUTS:
            _check_count(name, WITH_OUTPUTS[name][0], arguments)
            result, *finals = WITH_OUTPUTS[name][1](arguments[0])
            outputs = list(zip(node.arguments[1:], finals, strict=True))
        else:
            return self._intrinsic(name, arguments, callees)
        for argument, final in outputs:
            self._store(*self._place(argument), final)
        return result

    def _intrinsic(self, name: str, arguments: list[Data], callees: list[Callee]) -> Data:
        if name in INTRINSICS:
            count, function = INTRINSICS[name]
            _check_count(name, count, arguments)
            result = function(*arguments)
            self._spend_on_bytes(*arguments, result, times=3)
            return result
        if textures.FUNCTION.fullmatch(name):
            return textures.call_function(name, arguments)
        if name.startswith("."):
            return textures.call_method(name, arguments)
        if name == "clip":
            _check_count(name, 1, arguments)
            self.discard(operators.binary("<", arguments[0], types.floats(0.0)))
            return types.NOTHING
        if callees:
            given = ", ".join(str(argument.type) for argument in arguments)
            wanted = " or ".join(f"({', '.join(map(str, callee.types))})" for callee in callees)
            raise Problem(f"{name} takes {wanted}, not ({given})")
        if name in _UNSUPPORTED:
            raise Problem(f"the intrinsic {name} is not supported")
        raise self.unknown("function", name, [*INTRINSICS, *WITH_OUTPUTS, "tex2D", "clip"])


def _check_count(name: str, count: int, arguments: Sequence[Data]) -> None:
    if len(arguments) != count:
        raise Problem(f"{name} takes {count} argument{'s' * (count > 1)}, not {len(arguments)}")


def _best(callees: list[Callee], arguments: list[Data], rivals_intrinsic: bool) -> Callee | None:
    """The overload that needs the least conversion."""
    ranked: list[tuple[int, int, Callee]] = []
    for callee in callees:
        parameters = callee.node.parameters
        if len(arguments) > len(parameters) or not all(
            parameter.initial for parameter in parameters[len(arguments) :]
        ):
            continue
        costs = [
            cost(argument.type, type) if is_input(parameter) else cost(type, argument.type)
            for argument, type, parameter in zip(arguments, callee.types, parameters, strict=False)
        ]
        if None in costs:
            continue
        # An intrinsic takes every width, so it beats an overload that would change one.
        sizes = zip(arguments, callee.types, strict=False)
        if not (rivals_intrinsic and _changes_width(list(sizes))):
            ranked.append((sum(filter(None, costs)), len(ranked), callee))
    return min(ranked)[2] if ranked else None


def _changes_width(pairs: list[tuple[Data, Type]]) -> bool:
    return any(numeric_type(data).size != type.size for data, type in pairs if data.type != type)
