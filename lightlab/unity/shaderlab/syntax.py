"""ShaderLab as words, strings, programs and the brackets that group them."""

import re
from typing import NamedTuple

from lightlab.base.arguments import describe
from lightlab.unity.source import ShaderError, Where

MAX_BRACKET_DEPTH = 32

# Commands have no terminator and each takes its own arguments, so their reader tells them apart.
_TOKEN = re.compile(
    r"""(?P<program>(?i:(?:CG|HLSL|GLSL)(?:PROGRAM|INCLUDE))\b.*?(?:\b(?i:END(?:CG|HLSL|GLSL))\b|\Z))
    | (?P<number>[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[fF]?(?![\w.]))
    | "(?P<string>[^"\n]*)" | \[(?P<reference>[^\[\]]*)\] | (?P<word>\w+) | (?P<mark>[-+*=,])
    | (?P<brace>\{) | (?P<parenthesis>\() | (?P<closing>[})]) | [\s;]+ | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_CLOSING = {"{": "}", "(": ")"}


class Item(NamedTuple):
    """A token, or a group with the items inside it."""

    kind: str
    text: str
    where: Where
    inside: tuple[Item, ...] = ()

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


def parse(text: str, file: str) -> Item:
    """The whole of a cleaned text as one group."""
    where, line = Where(file, 1), 1
    outer: list[tuple[Item, list[Item]]] = []  # Each open bracket, and the items before it.
    items: list[Item] = []
    for match in _TOKEN.finditer(text):
        if kind := match.lastgroup:
            item = Item(kind, match[kind], where := Where(file, line))
            if kind in ("brace", "parenthesis"):
                if len(outer) == MAX_BRACKET_DEPTH:
                    raise ShaderError(where, f"brackets nest over {MAX_BRACKET_DEPTH} deep")
                outer.append((item, items))
                items = []
            elif kind == "closing" and outer and item.text == _CLOSING[outer[-1][0].text]:
                opening, before = outer.pop()
                before.append(opening._replace(inside=tuple(items)))
                items = before
            elif kind == "stray" and item.text in '"[':
                raise ShaderError(where, f"this {item.text} is never closed")
            elif kind in ("stray", "closing"):
                raise ShaderError(where, f"unexpected {item}")
            else:
                items.append(item)
        line += match[0].count("\n")
    if outer:
        raise ShaderError(where, "the text ends early: a closing }, ) or ENDCG is missing")
    return Item("brace", "{", Where(file, 1), tuple(items))
