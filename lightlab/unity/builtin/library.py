"""The built-in declarations. Each is parsed when a shader first uses its name."""

import functools
import re
import threading
from collections.abc import Iterable
from pathlib import Path

from lightlab.unity.hlsl.parser import parse
from lightlab.unity.hlsl.preprocessor import Macros, reader
from lightlab.unity.hlsl.program import Program
from lightlab.unity.source import Where, clean

# Including one of these does nothing, since every program has the whole library.
HEADERS = frozenset(
    f"{name}.cginc"
    for name in """autolight hlslsupport lighting tessellation unitycg unitygbuffer
    unityglobalillumination unityimagebasedlighting unityinstancing unitylightingcommon
    unitymetapass unitypbslighting unityshaderutilities unityshadervariables unityshadowlibrary
    unitystandardbrdf unitystandardconfig unitystandardshadow unitystandardutils unityui""".split()  # noqa: SIM905
)
_FILES = ("variables.cginc", "common.cginc", "lighting.cginc", "standard.cginc", "surface.cginc")


def text_of(file: str) -> str:
    """One of the files in this folder."""
    return Path(__file__).with_name(file).read_text(encoding="utf-8")


@functools.cache
def macros() -> Macros:
    """The macros that every program starts with."""
    text = text_of("macros.cginc").replace("\\\n", "")
    return {name: whole for whole, name in re.findall(r"^#define ((\w+).*)", text, re.MULTILINE)}


class Library(Program):
    """Unity's variables, structures and functions."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()
        self._read = reader(macros())
        self._unread: dict[str, list[tuple[str, Where]]] = {}
        self._structures: set[str] = set()
        for file in _FILES:
            for text in re.split(r"\n(?=\w)", clean(text_of(file), file))[1:]:
                *words, name = re.split(r"[({=;\[]", text, maxsplit=1)[0].split()
                self._unread.setdefault(name, []).append((text, Where(file, 1)))
                if words == ["struct"]:
                    self._structures.add(name)
        self._names = list(self._unread)

    def is_type(self, name: str) -> bool:
        """Whether `name` is one of the structures."""
        return name in self._structures

    def prepare(self, name: str) -> None:
        """Parses the declarations of `name`."""
        if name in self._unread:
            with self._lock:
                self.add(parse(self._read(self._unread.get(name, ())), self.is_type))
                self._unread.pop(name, None)

    def names(self) -> Iterable[str]:
        """Unity's names."""
        return [name for name in self._names if not name.startswith("ll_")]


library = functools.cache(Library)
