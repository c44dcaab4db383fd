"""Gives each preprocessed word its part of speech. In HLSL that depends on its neighbours."""

import re
from collections.abc import Callable, Iterator, Sequence

from lightlab.base.arguments import describe
from lightlab.unity.hlsl import types
from lightlab.unity.hlsl.preprocessor import NUMBER, Word
from lightlab.unity.source import ShaderError, Where, unsupported

PRECEDENCE = {
    operator: level
    for level, operators in enumerate(
        ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
    )
    for operator in operators.split()
}
_FIXED = dict.fromkeys(PRECEDENCE, "OPERATOR") | {
    word: kind
    for kind, words in {
        "SIGN": "+ -",
        "NOT": "! ~",
        "STEP": "++ --",
        "UPDATE": "+= -= *= /= %= &= |= ^= <<= >>=",
        "JUMP": "return break continue discard",
        "LABEL": "case default",
        "LITERAL": "true false",
        "BUFFER": "cbuffer tbuffer",
        "IF": "if",
        "ELSE": "else",
        "FOR": "for",
        "WHILE": "while",
        "DO": "do",
        "SWITCH": "switch",
        "STRUCT": "struct",
        "LPAR": "(",
        "RPAR": ")",
        "LSQB": "[",
        "RSQB": "]",
        "LBRACE": "{",
        "RBRACE": "}",
        "COMMA": ",",
        "DOT": ".",
        "COLON": ":",
        "SEMICOLON": ";",
        "EQUAL": "=",
        "QMARK": "?",
    }.items()
    for word in words.split()
}
_MODIFIERS = frozenset(
    """centroid column_major const extern groupshared in inline inout line lineadj linear
    nointerpolation noperspective out point precise row_major sample shared snorm static triangle
    triangleadj typedef uniform unorm unsigned volatile""".split()  # noqa: SIM905
)
_UNSUPPORTED = ("class", "interface", "namespace", "template")
_TEMPLATE = re.compile(r"vector|matrix|\w*(?:Texture\w+|Buffer|Stream|Patch)")


def classify(
    words: Sequence[Word], is_known_type: Callable[[str], bool]
) -> Iterator[tuple[str, str, Where]]:
    """The terminal, text and place of each word."""
    texts = [text for text, _ in words] + ["", ""]
    declared: set[str] = set()
    previous, open_lists, depth, typedef_depth = "", 0, 0, None
    position = 0
    while position < len(words):
        text, where = words[position]
        position += 1
        kind = _FIXED.get(text)
        if kind == "LBRACE" and (previous == "EQUAL" or open_lists):
            kind, open_lists = "OPEN_LIST", open_lists + 1
        elif kind == "RBRACE" and open_lists:
            open_lists -= 1
        elif kind in ("LBRACE", "RBRACE"):
            depth += 1 if kind == "LBRACE" else -1
        elif kind == "SEMICOLON" and typedef_depth == depth:
            typedef_depth = None
        elif kind == "STRUCT" and texts[position] in declared and texts[position + 1] != "{":
            continue  # C's way to name a structure: struct Input IN
        elif kind is None and not text.isidentifier():
            if not NUMBER.fullmatch(text):
                raise ShaderError(where, f"unexpected {describe(text)}")
            kind = "LITERAL"
        elif text in _UNSUPPORTED and texts[position].isidentifier() and previous != "TYPE":
            raise unsupported(where, f"The keyword {text}")
        elif kind is None:
            if texts[position] == "<" and _TEMPLATE.fullmatch(text) and previous in _BEFORE_TYPE:
                text, position = _template(texts, position)
            after = texts[position]
            before_word = after.isidentifier() and (after not in _FIXED or after == "struct")
            is_type = text in declared or types.named(text) is not None or is_known_type(text)
            kind = "NAME"
            if previous == "STRUCT" or (typedef_depth == depth and previous in ("TYPE", "RBRACE")):
                declared.add(text)
            elif previous in ("DOT", "TYPE"):
                pass
            elif text in _MODIFIERS and before_word:
                kind, typedef_depth = "MODIFIER", depth if text == "typedef" else typedef_depth
            elif before_word and (is_type or words[position][1] == where):
                kind = "TYPE"
            elif is_type and after == "(":
                kind = "CONSTRUCTOR"
            elif is_type and previous == "LPAR" and _is_cast(texts, position):
                kind = "TYPE"
        previous = kind
        yield kind, text, where


_BEFORE_TYPE = ("", "SEMICOLON", "LBRACE", "RBRACE", "MODIFIER", "LPAR", "COMMA", "EQUAL", "JUMP")


def _is_cast(texts: list[str], position: int) -> bool:
    """Whether the type before `position` fills its parentheses, as in (float3) or (float[2])."""
    return texts[position] == ")" or texts[position : position + 4 : 3] == ["[", ")"]


def _template(texts: list[str], position: int) -> tuple[str, int]:
    """Reads vector<float, 3> as float3, and Texture2D<float4> as Texture2D."""
    name, ahead = texts[position - 1], "".join(texts[position : position + 7])
    if not (match := re.match(r"<([A-Za-z_]\w*)(?:,(\d+))?(?:,(\d))?>", ahead)):
        return name, position
    sizes = [size for size in match.groups()[1:] if size]
    if name in ("vector", "matrix"):
        name = match[1] + "x".join(sizes)
    return name, position + 3 + 2 * len(sizes)
