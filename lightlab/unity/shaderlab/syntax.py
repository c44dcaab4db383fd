"""ShaderLab as words, strings, programs and the brackets that group them."""

import functools
from typing import Any, NamedTuple

from lightlab.base import optional
from lightlab.base.arguments import describe
from lightlab.unity.source import ShaderError, Where

MAX_BRACKET_DEPTH = 32

# Commands have no terminator and each takes its own arguments, so their reader tells them apart.
_GRAMMAR = r"""
start: _item*
_item: PROGRAM | STRING | NUMBER | WORD | REFERENCE | MARK | group
group: BRACE _item* "}" | PARENTHESIS _item* ")"
BRACE: "{"
PARENTHESIS: "("
PROGRAM.3: /(?i:(?:CG|HLSL|GLSL)(?:PROGRAM|INCLUDE))\b[\s\S]*?(?:\b(?i:END(?:CG|HLSL|GLSL))\b|\Z)/
NUMBER.2: /[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[fF]?(?![\w.])/
STRING: /"[^"\n]*"/
REFERENCE: /\[[^\[\]]*\]/
WORD: /\w+/
MARK: /[-+*=,]/
%ignore /[\s;]+/
"""


class Item(NamedTuple):
    """A token, or a group with the items inside it."""

    kind: str
    text: str
    where: Where
    inside: tuple["Item", ...] = ()

    def __str__(self) -> str:
        return "a program" if self.kind == "program" else describe(self.text)


class Cursor:
    """Hands out the items of one group in order."""

    def __init__(self, group: Item) -> None:
        self._waiting = list(reversed(group.inside))
        self.where = group.where

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def peek(self) -> Item:
        """The next item, which stays in place."""
        return self._waiting[-1] if self._waiting else Item("end", "}", self.where)

    def accept(self, kind: str, *texts: str) -> Item | None:
        """Takes the next item if it is of this kind and, where given, one of these texts."""
        item = self.peek()
        if item.kind != kind or (texts and item.text.lower() not in texts):
            return None
        self.where = item.where
        return self._waiting.pop()

    def take(self, wanted: str, *kinds: str) -> Item:
        """Takes the next item, which must be of one of these kinds."""
        for kind in kinds:
            if item := self.accept(kind):
                return item
        raise ShaderError(self.peek().where, f"expected {wanted}, not {self.peek()}")


@functools.cache
def _parser() -> Any:
    lark = optional.require("lark", "Loading a Unity shader")
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic")


def parse(text: str, file: str) -> Item:
    """The whole of a cleaned text as one group."""
    parser = _parser()
    from lark import UnexpectedCharacters, UnexpectedToken

    def convert(node: Any, depth: int) -> Item:
        if isinstance(node, str):
            token: Any = node
            kind = token.type.lower()
            content = token[1:-1] if kind in ("string", "reference") else str(token)
            return Item(kind, content, Where(file, token.line))
        opening, *inside = node.children
        item = convert(opening, depth)
        if depth > MAX_BRACKET_DEPTH:
            raise ShaderError(item.where, f"brackets nest over {MAX_BRACKET_DEPTH} deep")
        return item._replace(inside=tuple(convert(child, depth + 1) for child in inside))

    try:
        tree = parser.parse(text)
    except UnexpectedCharacters as error:
        problem = f"unexpected {error.char!r}"
        if error.char in '"[':
            problem = f"this {error.char} is never closed"
        raise ShaderError(Where(file, error.line), problem) from None
    except UnexpectedToken as error:
        problem = f"unexpected {describe(str(error.token))}"
        if error.token.type == "$END":
            problem = "the text ends early: a closing }, ) or ENDCG is missing"
        raise ShaderError(Where(file, error.line), problem) from None
    return Item("brace", "{", Where(file, 1), tuple(convert(node, 1) for node in tree.children))
