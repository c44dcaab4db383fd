"""Writes a material's values back into its shader's text, and changes nothing else."""

import re
from typing import Any

import numpy as np

from lightlab.unity import source
from lightlab.unity.material import UnityMaterial

_DEFAULT = r"\b{}\s*\(\s*\"[^\"\n]*\"[^=]*=\s*(\([^()]*\)|[-+.\w]+)"


def tuned_text(material: UnityMaterial) -> str:
    """The text, with each changed number, colour and vector as its property's default."""
    plan, settings, values, _ = material
    text = source.plain(plan.text)
    searched = source.masked(text)
    edits = []
    for name in plan.document.properties:
        setting = settings[name]
        if setting.kind != "other" and values[name] != setting.default:
            start = sum(len(line) + 1 for line in text.split("\n")[: setting.source.where.line - 1])
            match = re.compile(_DEFAULT.format(name)).search(searched, start)
            assert match
            edits.append((match.span(1), _literal(setting.as_number(values[name]))))
    for (start, end), literal in sorted(edits, reverse=True):
        text = text[:start] + literal + text[end:]
    return text


def _literal(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_literal, value))})"
    # ShaderLab has no exponents.
    return np.format_float_positional(value, 7, fractional=False, trim="-")
