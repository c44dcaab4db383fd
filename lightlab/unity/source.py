"""Shader text: reading it, undoing a blog's typography, and pointing at a line of it."""

import re
import warnings
from pathlib import Path
from typing import NamedTuple

MAX_CHARACTERS = 500_000

_SPACES = "\xa0\u1680\u202f\u205f\u3000\f\v" + "".join(map(chr, range(0x2000, 0x200B)))
_PLAIN = str.maketrans(
    dict.fromkeys(_SPACES, " ")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad", "")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
    | dict.fromkeys("\r\x85\u2028\u2029", "\n")
)
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "nbsp": " "}
_ENTITY = re.compile(f"&(?:amp;)*({'|'.join(_ENTITIES)});")  # Some blogs escape them again.
# Straight-quoted strings match whole, so that quotation marks inside them stay as they are.
_TYPOGRAPHY = re.compile(r'"[^"\n]*"|[“”„″×]')
_COMMENT = re.compile(r'"[^"\n]*"|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


class Where(NamedTuple):
    """A line of a file."""

    file: str
    line: int


class ShaderError(ValueError):
    """A shader that is wrong or cannot run here. `file` and `line` say where, `problem` why."""

    def __init__(self, where: Where, problem: str) -> None:
        super().__init__(where, problem)
        self.file, self.line = where
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.problem}"


def unsupported(where: Where, feature: str, advice: str = "") -> ShaderError:
    """The error for something that Unity runs and lightlab does not."""
    return ShaderError(where, f"{feature} is not supported" + (advice and f": {advice}"))


def warn(where: Where, surprise: str) -> None:
    """For code that runs, but not as its author will expect."""
    warnings.warn(f"{where.file}, line {where.line}: {surprise}", stacklevel=1)


def read(path: Path) -> str:
    """A file's text. Like Unity, lets comments be in any encoding."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_CHARACTERS + 1)


def plain(text: str) -> str:
    """`text` with plain quotes, spaces, dashes and line ends, and no HTML entities."""
    text = _ENTITY.sub(lambda match: _ENTITIES[match[1]], text)
    return _TYPOGRAPHY.sub(_plain, text.replace("\r\n", "\n").translate(_PLAIN))


def masked(text: str) -> str:
    """A plain text with spaces for the insides of its comments and strings, so nothing moves."""
    return _COMMENT.sub(
        lambda m: f'"{" " * (len(m[0]) - 2)}"' if m[0][0] == '"' else " " * len(m[0]), text
    )


def clean(text: str, file: str) -> str:
    """`text` made plain, with blanks for its comments."""
    if len(text) > MAX_CHARACTERS:
        raise ShaderError(Where(file, 1), f"the text is over {MAX_CHARACTERS:,} characters long")
    if "\0" in text:
        raise ShaderError(Where(file, 1), "this is UTF-16 or not text at all: save it as UTF-8")
    text = plain(text)

    def blank(match: re.Match[str]) -> str:
        found = match[0]
        if found[0] == '"':
            return found
        if found[1] == "*" and not found[2:].endswith("*/"):
            line = text.count("\n", 0, match.start()) + 1
            raise ShaderError(Where(file, line), "this /* comment is never closed")
        return " " + "\n" * found.count("\n")

    return _COMMENT.sub(blank, text)


def _plain(match: re.Match[str]) -> str:
    return match[0] if len(match[0]) > 1 else "x" if match[0] == "×" else '"'
