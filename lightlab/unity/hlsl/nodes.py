"""The syntax tree of a Cg or HLSL program."""

from typing import NamedTuple

from lightlab.unity.source import Where


class Literal(NamedTuple):
    """A number, true or false. `kind` is "float", "int", "uint" or "bool"."""

    where: Where
    kind: str
    value: float


class Name(NamedTuple):
    """A variable."""

    where: Where
    name: str


class Member(NamedTuple):
    """A field or a swizzle."""

    where: Where
    base: Expression
    name: str


class Index(NamedTuple):
    """base[index]"""

    where: Where
    base: Expression
    subscript: Expression


class Call(NamedTuple):
    """A call. A method's name starts with a dot, and its object is the first argument."""

    where: Where
    name: str
    arguments: tuple[Expression, ...]


class Construct(NamedTuple):
    """float3(a, b)"""

    where: Where
    type: str
    arguments: tuple[Expression, ...]


class Cast(NamedTuple):
    """(type[sizes])operand"""

    where: Where
    type: str
    sizes: tuple[Expression | None, ...]
    operand: Expression


class Unary(NamedTuple):
    """+, -, ! or ~."""

    where: Where
    operator: str
    operand: Expression


class Chain(NamedTuple):
    """Binary operators applied from left to right: a flat list, however long the sum."""

    where: Where
    first: Expression
    rest: list[tuple[str, Expression]]


class Choice(NamedTuple):
    """condition ? yes : no"""

    where: Where
    condition: Expression
    yes: Expression
    no: Expression


class Assign(NamedTuple):
    """target operator= value. With `gives_old` it is x++ or x--."""

    where: Where
    operator: str
    target: Expression
    value: Expression
    gives_old: bool = False


class Braces(NamedTuple):
    """An initialiser: { a, b, c }."""

    where: Where
    items: tuple[Expression, ...]


class Variable(NamedTuple):
    """One declared variable, parameter, field or type alias."""

    where: Where
    modifiers: frozenset[str]
    type: str
    name: str
    sizes: tuple[Expression | None, ...]
    semantic: str
    initial: Expression | None


class Struct(NamedTuple):
    """A structure's definition. A method is named `Type.name`, and takes `inout this` first."""

    where: Where
    name: str
    fields: tuple[Variable, ...]
    methods: tuple[Function, ...]


class Function(NamedTuple):
    """A function's definition or, with no body, its prototype. `result` bears its name."""

    where: Where
    result: Variable
    parameters: tuple[Variable, ...]
    body: Block | None


class Block(NamedTuple):
    """Statements in a row. A declaration of several variables is a block with no scope."""

    where: Where
    statements: tuple[Statement, ...]
    scoped: bool = True


class If(NamedTuple):
    """if (condition) yes else no"""

    where: Where
    condition: Expression
    yes: Statement
    no: Statement | None


class Loop(NamedTuple):
    """for, while or do. `most` is the n of [unroll(n)]."""

    where: Where
    start: Statement | None
    condition: Expression | None
    step: Expression | None
    body: Statement
    tests_first: bool = True
    most: Expression | None = None


class Label(NamedTuple):
    """case value: or, with no value, default:"""

    where: Where
    value: Expression | None


class Switch(NamedTuple):
    """switch (subject) { labels and statements }"""

    where: Where
    subject: Expression
    body: Block


class Jump(NamedTuple):
    """return, break, continue or discard."""

    where: Where
    kind: str
    value: Expression | None = None


Expression = (
    Literal
    | Name
    | Member
    | Index
    | Call
    | Construct
    | Cast
    | Unary
    | Chain
    | Choice
    | Assign
    | Braces
)
type Statement = (
    Expression | Variable | Struct | Function | Block | If | Loop | Label | Switch | Jump
)
