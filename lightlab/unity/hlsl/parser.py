"""From preprocessed words to a syntax tree, with lark."""

import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lightlab.base import optional
from lightlab.base.arguments import describe
from lightlab.unity.hlsl import nodes
from lightlab.unity.hlsl.preprocessor import Word
from lightlab.unity.hlsl.words import PRECEDENCE, classify
from lightlab.unity.source import ShaderError, Where, unsupported

_lark = optional.require("lark", "Loading a Unity shader")
_NOWHERE = Where("", 0)


def parse(words: Sequence[Word], is_known_type: Callable[[str], bool]) -> list[nodes.Statement]:
    """The variables, structures and functions of a program, in written order."""
    parser = _parser().parse_interactive()
    last = None
    try:
        for kind, text, where in classify(words, is_known_type):
            token = _lark.Token(kind, text, line=where)
            parser.feed_token(token)
            last = token
        return list(_flat(parser.feed_token(_lark.Token("$END", ""))))
    except _lark.UnexpectedToken as error:
        fault = _syntax_error(error.token, last, error.expected)
    raise fault  # Out here it has no context: Dask pickles that too, and lark's errors cannot be.


def _syntax_error(token: Any, last: Any, expected: set[str]) -> ShaderError:
    if token.type == "$END":
        return ShaderError(last.line, "the program ends early: a closing } or a ; is missing")
    shown = describe(str(token))
    if last and "SEMICOLON" in expected and last.line != token.line:
        return ShaderError(last.line, f"a ; or a ) is missing before {shown}")
    return ShaderError(token.line, f"unexpected {shown}" + (f" after '{last}'" if last else ""))


@functools.cache
def _parser() -> Any:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    return _lark.Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder())


def _flat(statements: Sequence[Any]) -> Iterator[Any]:
    for statement in statements:
        if isinstance(statement, nodes.Block) and not statement.scoped:
            yield from statement.statements
        elif statement is not None and not isinstance(statement, list):
            yield statement


def _literal(token: Any) -> nodes.Literal:
    text = token.lower()
    if text in ("true", "false"):
        return nodes.Literal(token.line, "bool", text == "true")
    digits = text.rstrip("ul")
    if not (digits.isdigit() or text.startswith("0x")):
        return nodes.Literal(token.line, "float", float(text.rstrip("fhul")))
    try:
        value = int(digits, 16 if "x" in digits else 8 if digits[0] == "0" else 10)
    except ValueError:
        raise ShaderError(token.line, f"{describe(text)} is not a valid number") from None
    if value >= 2**32:
        return nodes.Literal(token.line, "float", float(min(value, 2**128)))
    return nodes.Literal(token.line, "uint" if "u" in text or value >= 2**31 else "int", value)


def _chain(items: list[Any]) -> nodes.Expression:
    """Groups operand, operator, operand, ... by precedence."""
    if len(items) == 1:
        return items[0]
    loosest = min(PRECEDENCE[operator] for operator in items[1::2])
    cuts = [i for i in range(1, len(items), 2) if PRECEDENCE[items[i]] == loosest]
    rest = [
        (str(items[cut]), _chain(items[cut + 1 : end]))
        for cut, end in zip(cuts, [*cuts[1:], len(items)], strict=True)
    ]
    return nodes.Chain(items[1].line, _chain(items[: cuts[0]]), rest)


def _step(operator: Any, target: nodes.Expression, gives_old: bool) -> nodes.Assign:
    one = nodes.Literal(operator.line, "int", 1)
    return nodes.Assign(operator.line, operator[0], target, one, gives_old)


def _variable(type: Any, declarator: Any) -> nodes.Variable:
    (modifiers, type_name, _), (name, *rest) = type, declarator
    return nodes.Variable(name.line, modifiers, type_name, str(name), *rest)


class _Builder:
    """One method for each rule of the grammar; each is given the rule's children."""

    start = declarators = arguments = sizes = declarator = staticmethod(tuple)
    chain = staticmethod(_chain)

    def empty(self, _: Any) -> nodes.Block:
        return nodes.Block(_NOWHERE, (), scoped=False)

    def buffer(self, children: Any) -> nodes.Block:
        return nodes.Block(children[0].line, tuple(_flat(children[3:])), scoped=False)

    def type(self, children: Any) -> tuple[frozenset[str], str, nodes.Struct | None]:
        *modifiers, named = children
        if isinstance(named, nodes.Struct):
            return frozenset(map(str, modifiers)), named.name, named
        prefix = "u" if "unsigned" in modifiers else ""
        return frozenset(map(str, modifiers)), prefix + named, None

    def struct(self, children: Any) -> nodes.Struct:
        keyword, name, *members = children
        name = str(name or f"struct of line {keyword.line[1]}")
        this = nodes.Variable(keyword.line, frozenset({"inout"}), name, "this", (), "", None)
        fields, methods = [], []
        for member in _flat(members):
            if isinstance(member, nodes.Struct):
                raise unsupported(member.where, "A struct defined inside a struct")
            if isinstance(member, nodes.Variable):
                fields.append(member)
            else:
                result = member.result._replace(name=f"{name}.{member.result.name}")
                parameters = (this, *member.parameters)
                methods.append(member._replace(result=result, parameters=parameters))
        return nodes.Struct(keyword.line, name, tuple(fields), tuple(methods))

    def declaration(self, children: Any) -> nodes.Block:
        type, declarators = children
        variables = [_variable(type, declarator) for declarator in declarators or ()]
        return nodes.Block(_NOWHERE, tuple(_flat([type[2], *variables])), scoped=False)

    def size(self, children: Any) -> Any:
        return children[0]

    def semantic(self, children: Any) -> str:
        names = [name.upper() for name in children[::2]]
        return next((name for name in names if name not in ("REGISTER", "PACKOFFSET")), "")

    def braces(self, children: Any) -> nodes.Braces:
        return nodes.Braces(children[0].line, tuple(children[1:]))

    def function(self, children: Any) -> nodes.Function:
        type, name, parameters, semantic, *body = children
        result = _variable(type, (name, (), semantic, None))
        return nodes.Function(name.line, result, parameters, body[0] if body else None)

    def parameters(self, children: Any) -> tuple[nodes.Variable, ...]:
        return tuple(_flat(children))

    def parameter(self, children: Any) -> nodes.Variable | None:
        return _variable(*children) if children[1] else None

    def block(self, children: Any) -> nodes.Block:
        return nodes.Block(_NOWHERE, tuple(_flat(children)))

    def attribute(self, children: Any) -> list[Any]:
        return list(children)

    def attributed(self, children: Any) -> nodes.Statement:
        (name, arguments), statement = children
        if name.lower() == "unroll" and arguments and isinstance(statement, nodes.Loop):
            return statement._replace(most=arguments[0])
        return statement

    def branch(self, children: Any) -> nodes.If:
        return nodes.If(children[0].line, *children[1:])

    def for_loop(self, children: Any) -> nodes.Loop:
        return nodes.Loop(children[0].line, *children[1:])

    def while_loop(self, children: Any) -> nodes.Loop:
        return nodes.Loop(children[0].line, None, children[1], None, children[2])

    def do_loop(self, children: Any) -> nodes.Loop:
        return nodes.Loop(children[0].line, None, children[3], None, children[1], tests_first=False)

    def switch(self, children: Any) -> nodes.Switch:
        return nodes.Switch(children[0].line, *children[1:])

    def label(self, children: Any) -> nodes.Label:
        return nodes.Label(children[0].line, children[1])

    def jump(self, children: Any) -> nodes.Jump:
        return nodes.Jump(children[0].line, str(children[0]), children[1])

    def comma(self, children: Any) -> nodes.Chain:
        return nodes.Chain(children[0].where, children[0], [(",", children[1])])

    def assign(self, children: Any) -> nodes.Assign:
        target, operator, value = children
        return nodes.Assign(operator.line, operator[:-1], target, value)

    def choice(self, children: Any) -> nodes.Choice:
        return nodes.Choice(children[0].where, *children)

    def prefix(self, children: Any) -> nodes.Unary | nodes.Assign:
        operator, operand = children
        if operator.type == "STEP":
            return _step(operator, operand, gives_old=False)
        return nodes.Unary(operator.line, str(operator), operand)

    def step_after(self, children: Any) -> nodes.Assign:
        return _step(children[1], children[0], gives_old=True)

    def cast(self, children: Any) -> nodes.Cast:
        return nodes.Cast(children[0].line, str(children[0]), *children[1:])

    def name(self, children: Any) -> nodes.Name:
        return nodes.Name(children[0].line, str(children[0]))

    def literal(self, children: Any) -> nodes.Literal:
        return _literal(children[0])

    def call(self, children: Any) -> nodes.Call:
        return nodes.Call(children[0].line, str(children[0]), children[1])

    def construct(self, children: Any) -> nodes.Construct:
        return nodes.Construct(children[0].line, str(children[0]), children[1])

    def index(self, children: Any) -> nodes.Index:
        return nodes.Index(children[0].where, *children)

    def member(self, children: Any) -> nodes.Member | nodes.Call:
        base, name, arguments = children
        if arguments is None:
            return nodes.Member(name.line, base, str(name))
        return nodes.Call(name.line, f".{name}", (base, *arguments))
