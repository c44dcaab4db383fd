"""A pass's program: its #pragma lines, and its variants, one for each set of keywords."""

import re
from collections.abc import Collection
from typing import NamedTuple

from lightlab.unity.builtin.library import library, macros
from lightlab.unity.hlsl.parser import parse
from lightlab.unity.hlsl.preprocessor import Word, preprocess
from lightlab.unity.hlsl.program import Program
from lightlab.unity.project import Project
from lightlab.unity.shaderlab.document import Code
from lightlab.unity.source import ShaderError, Where, unsupported

SHADOW_KEYWORDS = {
    "directional": "SHADOWS_SCREEN",
    "spot": "SHADOWS_DEPTH",
    "point": "SHADOWS_CUBE",
}

_PRAGMA = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(\w+)((?:\\[ \t]*\n|.)*)", re.MULTILINE)
_CHOICE = re.compile(r"(multi_compile|shader_feature)(_local)?(_vertex|_fragment)?")
_LIGHTS = ("POINT", "DIRECTIONAL", "SPOT")
_BASE = [("DIRECTIONAL",), ("_", "LIGHTPROBE_SH"), ("_", "VERTEXLIGHT_ON")]
_SHORTCUTS: dict[str, list[tuple[str, ...]]] = {
    "multi_compile_fwdbase": [*_BASE, ("_", "SHADOWS_SCREEN")],
    "multi_compile_fwdbase_fullshadows": [*_BASE, ("_", "SHADOWS_SCREEN")],
    "multi_compile_fwdbasealpha": [*_BASE],
    "multi_compile_fwdadd": [_LIGHTS],
    "multi_compile_lightpass": [_LIGHTS, ("_", *SHADOW_KEYWORDS.values())],
    "multi_compile_fwdadd_fullshadows": [_LIGHTS, ("_", *SHADOW_KEYWORDS.values())],
    "multi_compile_shadowcaster": [("SHADOWS_DEPTH",)],
}
_STAGES = {
    "geometry": "geometry",
    "hull": "tessellation",
    "domain": "tessellation",
    "kernel": "compute",
}


class Pragma(NamedTuple):
    """The words after a pragma's name."""

    words: list[str]
    where: Where


class Variant(NamedTuple):
    """A parsed program, and the macros that were defined at its end."""

    program: Program
    defined: Collection[str]
    share: float
    where: Where


class Variants:
    """Like Unity, reads pragmas before preprocessing, so an #if does not hide them."""

    def __init__(self, codes: list[Code], project: Project) -> None:
        self.where = codes[-1].where
        self.pragmas: dict[str, Pragma] = {}
        self.choices: list[tuple[str, ...]] = []  # One keyword of each is on; the first by default.
        self.share = 1.0  # Of the limits on tokens and work.
        self._codes, self._project = codes, project
        self._variants: dict[frozenset[str], Variant] = {}
        self._programs: dict[tuple[Word, ...], Program] = {}
        self._skipped: set[str] = set()
        self.keywords: set[str] = set()  # Those that a material can turn on.
        for code in codes:
            if code.language == "glsl":
                raise unsupported(code.where, "GLSLPROGRAM", "write it in Cg or HLSL")
            line, position = code.where.line, 0
            for match in _PRAGMA.finditer(code.text):
                line += code.text.count("\n", position, match.start())
                position = match.start()
                words = re.sub(r" ?: ?", ":", " ".join(re.findall(r"[\w.]+|:", match[2]))).split()
                self._read(match[1].lower(), Pragma(words, Where(code.where.file, line)))

    def with_pragma(self, pragma: Pragma) -> Variants:
        """The same program under one more pragma, whose first word is its name."""
        other = Variants(self._codes, self._project)
        other._programs = self._programs
        other._read(pragma.words[0], Pragma(pragma.words[1:], pragma.where))
        return other

    def _read(self, name: str, pragma: Pragma) -> None:
        self.pragmas[name] = pragma
        if name in _STAGES:
            raise unsupported(pragma.where, f"A {_STAGES[name]} stage (#pragma {name})")
        if name == "skip_variants":
            self._skipped.update(pragma.words)
        elif name in _SHORTCUTS:
            self.choices += _SHORTCUTS[name]
            if "noshadow" in pragma.words:
                self._skipped.update(SHADOW_KEYWORDS.values())
            if "novertexlight" in pragma.words:
                self._skipped.add("VERTEXLIGHT_ON")
        elif _CHOICE.fullmatch(name) and pragma.words:
            if not all(word.isidentifier() and word.isascii() for word in pragma.words):
                raise ShaderError(pragma.where, f"#pragma {name} takes the names of keywords")
            optional = name.startswith("shader_feature") and len(pragma.words) == 1
            self.choices.append(("_",) * optional + tuple(pragma.words))
            self.keywords.update(word for word in pragma.words if word.strip("_"))

    def entry(self, stage: str) -> Pragma:
        """The pragma that names a stage's function."""
        if stage not in self.pragmas or not self.pragmas[stage].words:
            raise ShaderError(self.where, f"this program needs `#pragma {stage} <function>`")
        return self.pragmas[stage]

    def uniforms(self) -> set[str]:
        """The global variables that a script could set."""
        programs = [self.variant([word], ()).program for word in ("", *sorted(self.keywords))]
        variables = (node for program in programs for node in program.variables.values())
        return {node.name for node in variables if "static" not in node.modifiers}

    def variant(self, keywords: Collection[str], always: Collection[str]) -> Variant:
        """The variant for the `keywords` that are on. `always` are defined without a pragma."""
        on = set(keywords) - self._skipped
        chosen = {
            next((word for word in choice if word in on), choice[0]) for choice in self.choices
        }
        defines = {word for word in chosen if word.strip("_")} | set(always)
        if "DIRECTIONAL" in defines:
            defines.add("USING_DIRECTIONAL_LIGHT")
        key = frozenset(defines)
        if key not in self._variants:
            pieces = [(_upgraded(code.text), code.where) for code in self._codes]
            words, defined = preprocess(pieces, macros(), key, self._project.include, self.share)
            text = tuple(words)
            if text not in self._programs:
                self._programs[text] = Program(parse(words, library().is_type))
            self._variants[key] = Variant(self._programs[text], defined, self.share, self.where)
        return self._variants[key]


def _upgraded(text: str) -> str:
    """Unity makes this change on import, so that old and new passes land on the same depth."""
    return re.sub(r"\bmul *\( *UNITY_MATRIX_MVP *,", "UnityObjectToClipPos(", text)
