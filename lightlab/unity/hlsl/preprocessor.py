"""The C preprocessor (pcpp), with HLSL's numbers, limits on its work and errors that stop it."""

import copy
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

from lightlab.base import optional
from lightlab.unity.source import ShaderError, Where

MAX_INCLUDE_DEPTH = 32
MAX_MACRO_DEPTH = 64
MAX_TOKENS = 200_000  # Read or made by macros, in one program.
MAX_TOKEN_LENGTH = 1_024

NUMBER = re.compile(
    r"0[xX][0-9a-fA-F]+[uUlL]*"
    r"|(?:[0-9]+(?:\.(?![xr]{1,4}\b)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[fFhHuUlL]{0,2}"
)
_LONG_SHIFT = "in an #if, << needs a plain number below 100 after it"
_NEED_ARGUMENTS = ("define", "undef", "if", "ifdef", "ifndef", "include")

Word = tuple[str, Where]
Macros = Mapping[str, str]  # By name, what follows each #define.
# Finds an include's file name and cleaned text; None for one whose contents are always there.
Finder = Callable[[str, Where], tuple[str, str] | None]

_pcpp = optional.require("pcpp", "Loading a Unity shader")


def preprocess(
    pieces: Iterable[tuple[str, Where]],
    macros: Macros,
    defines: Iterable[str],
    find: Finder,
    share: float = 1,
) -> tuple[list[Word], Collection[str]]:
    """The words of some cleaned texts, and the names of the macros in force after them.

    The program may use this `share` of the limit on tokens.
    """
    given = {**macros, **{name: f"{name} 1" for name in defines}}
    preprocessor = _Preprocessor(given, find, share)
    return preprocessor.words(pieces), frozenset(preprocessor.macros)


def reader(macros: Macros) -> Callable[[Iterable[tuple[str, Where]]], list[Word]]:
    """Gives the words of one text after another, with one preprocessor: it is slow to make."""
    return _Preprocessor(macros, lambda *_: None, 1).words


class _Macros(dict[str, Any]):
    """Holds a macro's text until it is first used, since a program uses few of Unity's."""

    def __init__(self, texts: Macros, define: Callable[[str], None]) -> None:
        super().__init__(texts)
        self._define = define

    def __getitem__(self, name: str) -> Any:
        if isinstance(text := super().__getitem__(name), str):
            self._define(text)
        return super().__getitem__(name)


class _Preprocessor(_pcpp.Preprocessor):  # type: ignore[name-defined, misc]
    def __init__(self, macros: Macros, find: Finder, share: float) -> None:
        super().__init__()
        self.macros = _Macros(macros, lambda text: self.define(list(self._tokens(text, "", 1))))
        self.find, self.most = find, int(share * MAX_TOKENS)
        self.where = Where("", 1)
        self.first_line = 1
        self.spent = 0
        self.macro_depth = 0
        self._evaluator: Any = self.evaluator  # type: ignore[has-type]
        self.evaluator = self._evaluate
        self.rewrite_paths: list[Any] = []
        self.expand_filemacro = self.auto_pragma_once_enabled = False

    def words(self, pieces: Iterable[tuple[str, Where]]) -> list[Word]:
        """The words of some cleaned texts."""
        try:
            return [
                (token.value, Where(token.source, token.lineno))
                for text, where in pieces
                for token in self.read(text, where)
                if token.value.strip()
            ]
        except IndexError, AttributeError, TypeError, AssertionError:
            # pcpp takes for granted that directives and macro calls are complete.
            raise ShaderError(self.where, "malformed directive or macro") from None

    def read(self, text: str, where: Where) -> Iterator[Any]:
        self.first_line = where.line
        return self.parsegen(text, where.file, where.file)

    def spend(self, tokens: int) -> None:
        self.spent += tokens
        if self.spent > self.most:
            problem = f"includes and macros make the program over {self.most:,} tokens long"
            raise ShaderError(self.where, problem)

    def _evaluate(self, tokens: list[Any], **options: Any) -> Any:
        """pcpp shifts Python's integers, which have no largest size."""
        text = "".join(token.value.strip() for token in tokens)
        if re.search(r"<<(?!(\d\d?|\(\d\d?\))(?![\w*+\-/%]))", text):
            raise ValueError(_LONG_SHIFT)
        return self._evaluator(tokens, **options)

    def _tokens(self, text: str, file: str, first_line: int) -> Iterator[Any]:
        """pcpp's lexer alone would split 1.5f into four tokens, and take the f for a macro."""
        lexer = self.lexer.clone()
        lexer.input(text)
        lexer.lineno = first_line
        while token := lexer.token():
            token.source = file
            if token.value[:1] in "0123456789." and (number := NUMBER.match(text, token.lexpos)):
                token.value, lexer.lexpos = number[0], number.end()
            elif token.value == "^" and text[lexer.lexpos] == "=":
                token.value, lexer.lexpos = "^=", lexer.lexpos + 1
            yield token

    def group_lines(self, text: str, file: str) -> Iterator[list[Any]]:
        line = []
        for token in self._tokens(text + "\n", file, self.first_line):
            line.append(token)
            if token.value == "\n":
                self.where = Where(file, line[0].lineno)
                self.spend(len(line))
                yield line
                line = []

    def expand_macros(self, tokens: list[Any], expanding_from: Iterable[str] = ()) -> list[Any]:
        if self.macro_depth > MAX_MACRO_DEPTH:
            raise ShaderError(self.where, f"macros nest over {MAX_MACRO_DEPTH} deep")
        if self.macro_depth:
            if self.macro_depth == 1:
                self.where = Where(self.where.file, self.linemacro or self.where.line)
            self.spend(len(tokens) + 4)
            self._settle_defined(tokens)
        self.macro_depth += 1
        expanded: list[Any] = super().expand_macros(tokens, list(expanding_from))
        self.macro_depth -= 1
        return expanded

    def _settle_defined(self, tokens: list[Any]) -> None:
        """A macro may hold defined(NAME), and pcpp would expand the name."""
        words = [index for index, token in enumerate(tokens) if token.value.strip()]
        for k in reversed(range(len(words) - 3)):
            if tokens[words[k]].value != "defined":
                continue
            texts = [tokens[index].value for index in words[k : k + 4]]
            if texts[1::2] == ["(", ")"]:
                answer = copy.copy(tokens[words[k]])
                answer.type, answer.value = self.t_INTEGER, str(int(texts[2] in self.macros))
                tokens[words[k] : words[k + 3] + 1] = [answer]

    def macro_expand_args(self, macro: Any, arguments: list[list[Any]]) -> list[Any]:
        self.spend(sum(len(arguments[index]) for _, index, _ in macro.patch))
        tokens: list[Any] = super().macro_expand_args(macro, arguments)
        if any(len(token.value) > MAX_TOKEN_LENGTH for token in tokens):
            raise ShaderError(
                self.where, f"a macro makes a word of over {MAX_TOKEN_LENGTH} letters"
            )
        return tokens

    def include(self, tokens: list[Any], original_line: object) -> Iterator[Any]:
        where = Where(tokens[0].source, tokens[0].lineno)
        name = "".join(token.value for token in tokens).strip()
        if not (match := re.match(r'"([^"]+)"|<([^>]+)>', name)):
            raise ShaderError(where, f"#include needs a file name in quotes, not {name}")
        found = self.find(match[1] or match[2], where)
        if found and found[0] not in self.include_once:
            if self.include_depth > MAX_INCLUDE_DEPTH:
                problem = (
                    f"includes nest over {MAX_INCLUDE_DEPTH} deep: does {name} include itself?"
                )
                raise ShaderError(where, problem)
            yield from self.read(found[1], Where(found[0], 1))

    def on_directive_handle(self, directive: Any, tokens: list[Any], *context: object) -> bool:
        if directive.value == "pragma" and not tokens:
            raise _pcpp.OutputDirective(_pcpp.Action.IgnoreAndRemove)
        if directive.value in _NEED_ARGUMENTS and not tokens:
            raise ShaderError(self.where, f"#{directive.value} needs something after it")
        return True

    def on_directive_unknown(self, directive: Any, tokens: list[Any], *context: object) -> bool:
        if directive.value in ("pragma", "line", "warning"):
            return True
        if directive.value == "error":
            raise ShaderError(self.where, "#error " + "".join(token.value for token in tokens))
        raise ShaderError(self.where, f"#{directive.value} is not a supported directive")

    def on_error(self, file: str, line: int, message: str) -> None:
        if _LONG_SHIFT in message:
            message = _LONG_SHIFT
        elif message.startswith("Could not evaluate"):
            message = "this #if condition is not a whole-number expression"
        raise ShaderError(Where(file or self.where.file, line or self.where.line), message.strip())
