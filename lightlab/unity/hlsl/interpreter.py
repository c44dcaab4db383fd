"""The last layer of the interpreter: statements and function bodies.

It runs a program once, on graph values, and so leaves the graph that computes it.
"""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any

from lightlab.shading.graph import Value
from lightlab.unity.hlsl import nodes, operators, types
from lightlab.unity.hlsl.arithmetic import both, either, invert, unpack
from lightlab.unity.hlsl.bounds import without_exit
from lightlab.unity.hlsl.conversions import convert, zero
from lightlab.unity.hlsl.declarations import DISCARDED, Host
from lightlab.unity.hlsl.expressions import Callee, Expressions, is_input
from lightlab.unity.hlsl.program import Program
from lightlab.unity.hlsl.types import Data, Problem
from lightlab.unity.source import ShaderError, Where

MAX_ITERATIONS = 4_096  # Of one loop.
MAX_OPEN_ITERATIONS = 256  # In a row, on a condition that differs from pixel to pixel.


class Interpreter(Expressions):
    """Runs one stage of one program."""

    def __init__(self, program: Program, library: Program, host: Host, share: float = 1) -> None:
        super().__init__(program, library, host, share)
        self._calls: list[tuple[nodes.Function, int]] = []  # With the place of each result.
        self._loops = 0

    @property
    def discarded(self) -> Any:
        """Whether the pixel has been discarded."""
        return self.flow.read(DISCARDED).parts[0]

    @property
    def source_place(self) -> tuple[str, int, str]:
        """The file, line and function being run, by which `check` names the source of a NaN."""
        names = [node.result.name for node, _ in self._calls if node.where.file == self.where.file]
        return (*self.where, names[-1] if names else "the shader")

    @contextlib.contextmanager
    def reporting(self, where: Where) -> Iterator[None]:
        """Gives the faults found inside this block their file and line."""
        self.where = where
        try:
            yield
        except (Problem, RecursionError) as fault:
            fault.__traceback__ = None  # Dask would pickle it, and it may be too deep for that.
            too_deep = "expressions, blocks and calls nest too deep"
            problem = str(fault) if isinstance(fault, Problem) else too_deep
            raise ShaderError(self.where, problem) from None

    def invoke(self, callee: Callee, arguments: Sequence[Data]) -> tuple[Data, Sequence[Data]]:
        """A function's result, and the last values of its parameters."""
        node, flow = callee.node, self.flow
        if any(node is running for running, _ in self._calls):
            raise Problem(f"{node.result.name} calls itself, which HLSL does not allow")
        values = [
            convert(argument, type) if is_input(parameter) else zero(type)
            for argument, type, parameter in zip(
                arguments, callee.types, node.parameters, strict=False
            )
        ]
        outer = self.enter(node.where, callee.in_library)
        values += [self.first_value(parameter) for parameter in node.parameters[len(values) :]]
        result = zero(self.type_of(node.result))
        if node.body is None:
            result = Data(result.type, self.host.native(node.result.name, values))
        else:
            base = len(flow.stack)
            flow.stack += [result, *values]
            self.scopes[-1] |= {p.name: base + 1 + k for k, p in enumerate(node.parameters)}
            self._calls.append((node, base))
            with flow.landing("return"):
                self._block(node.body)
                if flow.taken is True and result.parts:
                    self.where = self.where if callee.in_library else node.where
                    raise Problem(f"{node.result.name} must return a {result.type}")
            self._calls.pop()
            result, *values = flow.stack[base:]
            del flow.stack[base:]
        self.leave(outer)
        return result, values

    def execute(self, node: nodes.Statement | None) -> None:
        """Runs a statement, unless no pixel reaches it."""
        if node is None or self.flow.taken is False:
            return
        if isinstance(node, nodes.Expression):
            self.evaluate(node)
            return
        if not self.in_library and node.where.line:
            self.where = node.where
        self.descend()
        self.spend(1)
        getattr(self, "_" + type(node).__name__.lower())(node)
        self.depth -= 1

    def _scoped(self, *statements: nodes.Statement | None) -> None:
        height = len(self.flow.stack)
        self.scopes.append({})
        for statement in statements:
            self.execute(statement)
        self.scopes.pop()
        del self.flow.stack[height:]

    def _block(self, node: nodes.Block) -> None:
        if node.scoped:
            self._scoped(*node.statements)
        else:
            for statement in node.statements:
                self.execute(statement)

    def _struct(self, node: nodes.Struct) -> None:
        if node.methods:
            raise Problem("a struct with functions is not supported inside a function")
        self.scopes[-1][node.name] = self.define(node)

    def _variable(self, node: nodes.Variable) -> None:
        if "typedef" in node.modifiers:
            self.scopes[-1][node.name] = self.define(node)
            return
        if "static" in node.modifiers and "const" not in node.modifiers:
            self.scopes[-1][node.name] = self.lasting(node)
            return
        value = self.first_value(node)
        self.scopes[-1][node.name] = len(self.flow.stack)
        self.flow.stack.append(value)

    def _truth(self, node: nodes.Expression) -> Any:
        """Inside a loop it pays to settle a condition now: that may be what ends the loop."""
        (truth,) = convert(self.evaluate(node), types.BOOL).parts
        if self._loops and isinstance(truth, Value):
            decided = self.host.bounds.decide(truth)
            return truth if decided is None else decided
        return truth

    def _if(self, node: nodes.If) -> None:
        yes, no = partial(self._scoped, node.yes), partial(self._scoped, node.no)
        self.flow.branch(self._truth(node.condition), yes, no)

    def _loop(self, node: nodes.Loop) -> None:
        self.execute(node.start)  # In Unity's compiler the counter outlives its loop.
        most = self.constant(node.most) if node.most else None
        flow, count, open_count = self.flow, 0, 0
        self._loops += 1
        with flow.landing("break"):
            while flow.taken is not False and count != most:
                if node.condition and (count or node.tests_first):
                    going = self._truth(node.condition)
                    flow.branch(going, self._scoped, partial(flow.jump, "break"))
                    if flow.taken is False:
                        break
                    if isinstance(going, Value):
                        self._narrow(going)
                    open_count = open_count + 1 if isinstance(going, Value) and not most else 0
                count += 1
                if count > MAX_ITERATIONS or open_count > MAX_OPEN_ITERATIONS:
                    self.where = self.where if self.in_library else node.where
                    raise Problem(
                        f"this loop may not end within {count - 1:,} turns. Give it a constant "
                        "bound, as in `for (int i = 0; i < 64 && ...; i++)`, or put [unroll(64)] "
                        "before it"
                    )
                with flow.landing("continue"):
                    self._scoped(node.body)
                self.execute(node.step)
        self._loops -= 1

    def _narrow(self, going: Value) -> None:
        """Parallax loops stop by `i = n + 1`. Where `i < n` still holds, that has not been done."""
        if (rest := without_exit(going)) is not None:
            for place, data in enumerate(self.flow.stack):
                if len(data.parts) == 1 and data.parts[0] is going.args[0]:
                    self.flow.write(place, Data(data.type, unpack(rest)))

    def _switch(self, node: nodes.Switch) -> None:
        subject = self.evaluate(node.subject)
        sections: list[tuple[Any, list[nodes.Statement]]] = []
        for statement in node.body.statements:
            if isinstance(statement, nodes.Label):
                match = None
                if statement.value:
                    equal = operators.binary("==", subject, self.evaluate(statement.value))
                    (match,) = convert(equal, types.BOOL).parts
                sections.append((match, []))
            elif sections:
                sections[-1][1].append(statement)
        unmatched = invert(reduce(either, (m for m, _ in sections if m is not None), False))
        entered: Any = False
        with self.flow.landing("break"):
            for match, statements in sections:
                entered = either(entered, unmatched if match is None else match)
                if both(self.flow.taken, entered) is not False:
                    self.flow.branch(entered, partial(self._scoped, *statements), self._scoped)

    def _label(self, node: nodes.Label) -> None:
        raise Problem("case and default must stand directly inside a switch")

    def _jump(self, node: nodes.Jump) -> None:
        if node.kind == "discard":
            self.discard(Data(types.BOOL, (True,)))
            return
        if node.kind == "return":
            value = self.evaluate(node.value) if node.value else types.NOTHING
            place = self._calls[-1][1]
            self.flow.write(place, convert(value, self.flow.read(place).type))
        self.flow.jump(node.kind)
