"""Stand-ins for the shaders that ship with Unity, as far as Fallback and UsePass need them."""

import functools
import re

from lightlab.unity.builtin.library import text_of
from lightlab.unity.shaderlab.document import Document, read_document

_CASTS = re.compile(
    r"(Mobile/|Reflective/|Self-Illumin/|Lightmapped/|Toon/)?"
    r"((Bumped |Parallax )?(Diffuse|Specular).*|VertexLit.*|Lit.*|Basic.*)"
    r"|Standard( \(.*\))?|Decal|Autodesk Interactive",
    re.IGNORECASE,
)


@functools.cache
def _stock(name: str) -> Document:
    texts = text_of("stock.shader").split("\n\n")
    return read_document(next(text for text in texts if f'Shader "{name}"' in text), "stock.shader")


def stock_shader(name: str) -> Document | None:
    """A stock shader that can be drawn."""
    name = name.removeprefix("Legacy Shaders/")
    return _stock(name) if name in ("Diffuse", "Transparent/Diffuse") else None


def stock_caster(name: str) -> Document | None:
    """A shader that casts the shadow that this stock shader does, if it casts one."""
    name = name.removeprefix("Legacy Shaders/")
    if name.lower().startswith("transparent/cutout/"):
        return _stock("Cutout caster")
    return _stock("Caster") if _CASTS.fullmatch(name) else None
