"""The functions that a shader calls: terms, from the text that the C core compiles, and helpers."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lightlab import _core
from lightlab.unity.exporting import layout, names
from lightlab.unity.exporting.dialects import Dialect

_DEFINITION = re.compile(r"(?ms)^((?://[^\n]*\n)*)(TERM|realN) (\w+)\((.*?)\)\s*\{\n(.*?)^\}")


class _Definition(NamedTuple):
    comment: str
    is_generic: bool  # it serves any width as it stands
    parameters: list[str]
    body: str


@functools.cache
def definitions() -> dict[str, _Definition]:
    """Every function that may be printed, by name."""
    found = _DEFINITION.findall(_core.TERM_SOURCE + layout.resource("helpers.hlsl"))
    return {
        name: _Definition(comment, kind == "realN", re.findall(r"realN? (\w+)", listed), body)
        for comment, kind, name, listed, body in found
    }


class Library:
    """Collects the functions that are used, each after those that it calls."""

    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._texts: dict[tuple[str, tuple[int, ...]], str] = {}

    def use(self, name: str, widths: Sequence[int]) -> None:
        """Notes a call with arguments of the given widths."""
        key = name, tuple(widths)
        if key not in self._texts:
            is_own = definitions()[name].is_generic or max(widths) == 1
            self._texts[key] = self._translated(*key) if is_own else self._overload(*key)

    def text(self) -> str:
        """The definitions."""
        return layout.paragraphs(*self._texts.values())

    def _heading(self, name: str, widths: Sequence[int]) -> str:
        pairs = zip(widths, definitions()[name].parameters, strict=True)
        listed = ", ".join(f"{self._dialect.type(width)} {_local(word)}" for width, word in pairs)
        return f"{self._dialect.type(max(widths))} {name}({listed})"

    def _overload(self, name: str, widths: Sequence[int]) -> str:
        self.use(name, [1] * len(widths))
        pairs = list(zip(widths, map(_local, definitions()[name].parameters), strict=True))
        calls = [
            f"{name}({', '.join(word if width == 1 else f'{word}.{c}' for width, word in pairs)})"
            for c in "xyzw"[: max(widths)]
        ]
        result = f"return {self._dialect.type(max(widths))}({', '.join(calls)});"
        return layout.function(self._heading(name, widths), [result])

    def _translated(self, name: str, widths: Sequence[int]) -> str:
        comment, _, parameters, body = definitions()[name]

        def spelt(callee: str, args: list[str]) -> str:
            if callee == "select":
                return "({} ? {} : {})".format(*args)
            if callee == "real":
                return args[0] if re.fullmatch(r"[\w.-]+", args[0]) else f"({args[0]})"
            if callee == "pow" and name != "safe_pow" and not re.fullmatch(r"[\d.]+", args[1]):
                callee = "safe_pow"
            if callee in definitions():
                self.use(callee, [1] * len(args))
            return self._dialect.forms.get(callee, f"{callee}({{all}})").format(
                *args, all=", ".join(args)
            )

        statements = []
        for remark, code in re.findall(r"(//[^\n]*)|([^\s;][^;]*;)", body):
            code = re.sub(r"(?<=[\d.])f\b", "", " ".join(code.split()))
            for word in (*parameters, *re.findall(r"\breal (\w+)", body)):
                code = re.sub(rf"\b{word}\b(?!\()", _local(word), code)
            code = _bare(_with_calls(code, spelt)).replace("realN", self._dialect.type(widths[0]))
            code = re.sub(r"\bPI\b", self._dialect.pi, re.sub(r"\breal\b", "float", code))
            statements.append(remark or code)
        is_first = not any(used == name for used, _ in self._texts)
        remarks = names.comment(names.to_ascii(comment.replace("//", ""))) if is_first else ""
        return layout.function(self._heading(name, widths), statements, remarks)


def _local(name: str) -> str:
    return f"{name}_value" if names.is_keyword(name) else name


def _with_calls(code: str, spelt: Callable[[str, list[str]], str]) -> str:
    """`code` with each call, innermost first, replaced by what `spelt` makes of it."""
    open_calls: list[tuple[str, list[str]]] = [("", [""])]
    for token in re.findall(r"\w*\(|[),]|\w+|[^\w(),]+", code):
        if token.endswith("("):
            open_calls.append((token[:-1], [""]))
        elif token == "," and len(open_calls) > 1:
            open_calls[-1][1].append("")
        elif token == ")":
            callee, args = open_calls.pop()
            open_calls[-1][1][-1] += spelt(callee, [arg.strip() for arg in args])
        else:
            open_calls[-1][1][-1] += token
    return open_calls[0][1][0]


def _bare(statement: str) -> str:
    """Without parentheses around the whole value."""
    match = re.fullmatch(r"(return |[^=]+ = )\((.*)\);", statement)
    if not match:
        return statement
    inside = match[2]
    while (shorter := re.sub(r"\([^()]*\)", "", inside)) != inside:
        inside = shorter
    return statement if ")" in inside else f"{match[1]}{match[2]};"
