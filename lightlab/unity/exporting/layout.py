"""Shader text: lines that fit, functions, and templates."""

import functools
import re
import textwrap
from collections.abc import Collection, Iterable
from importlib import resources

_WIDTH = 88  # of a statement, which ShaderLab indents by twelve
_BREAK = re.compile(r"(?<=,) | (?=(?:[-+*/?:]|&&|\|\|) )")


def wrapped(statement: str) -> str:
    """A statement over as many lines as it needs, broken where it is least deeply nested."""
    lines, rest, indent = [], statement, ""
    while len(indent + rest) > _WIDTH:
        places = [m.start() for m in _BREAK.finditer(rest, 24, _WIDTH - len(indent) + 1)]
        if not places:
            break
        place = min(reversed(places), key=functools.partial(_binding, rest))
        lines.append(indent + rest[:place])
        rest, indent = rest[place + 1 :], "    "
    return "\n".join([*lines, indent + rest])


def _binding(text: str, place: int) -> tuple[int, bool]:
    return text.count("(", 0, place) - text.count(")", 0, place), text[place + 1] in "*/"


def function(heading: str, statements: Iterable[str], comment: str = "") -> str:
    """A function's definition."""
    body = textwrap.indent("\n".join(map(wrapped, statements)), "    ")
    return f"{comment}\n{wrapped(heading)}\n{{\n{body}\n}}".lstrip("\n")


def paragraphs(*parts: str) -> str:
    """The parts that are not empty, with a blank line between them."""
    return "\n\n".join(filter(None, parts))


@functools.cache
def resource(file: str) -> str:
    """One of the text files in this folder."""
    return resources.files(__package__).joinpath(file).read_text(encoding="utf-8")


def fill(file: str, section: str, flags: Collection[str], **values: str) -> str:
    """The part of a template under `@section name`.

    Lines between `@if test`, `@else` and `@end`, and single lines after `@test:`, depend on the
    `flags`. A test is `flag`, `!flag`, or several with `|` between them. `$name` is a value.
    """
    text = (
        resource(f"templates/{file}.txt")
        .partition(f"@section {section}\n")[2]
        .partition("@section ")[0]
    )

    def holds(test: str) -> bool:
        return any((word.lstrip("!") in flags) != word.startswith("!") for word in test.split("|"))

    lines, open_tests = [], []
    for line in text.splitlines():
        word, _, rest = line.strip().partition(" ")
        margin = line[: len(line) - len(line.lstrip())]
        if word == "@if":
            open_tests.append(holds(rest))
        elif word == "@else":
            open_tests[-1] = not open_tests[-1]
        elif word == "@end":
            open_tests.pop()
        elif all(open_tests) and (not word.startswith("@") or holds(word[1:-1])):
            content = rest if word.startswith("@") else line.strip()
            filled = re.sub(r"\$(\w+)", lambda match: values[match[1]], content)
            if filled or not content:
                lines.append(textwrap.indent(filled, margin))
    return re.sub(r"(?<=\n\n)\n+|(?<=\{\n)\n+|\n+(?=\n *\})", "", "\n".join(lines)).strip("\n")
