"""The file being loaded, and the files that it refers to."""

import contextlib
import os
import re
import unicodedata
import urllib.parse
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments, images
from lightlab.scene.material import Material
from lightlab.scene.mesh import Mesh
from lightlab.shading.texture import Texture

# Windows programs write names in their region's code page. The right one names a file that exists.
_NAME_ENCODINGS = ("utf-8", "cp1252", "gbk", "cp932", "cp1251", "cp949", "big5")
_ADDRESS = re.compile(r"(?i)\s*(?!file:)[a-z]{2,}://")
# Float32 keeps 7 digits, so a mesh this many times its size from the origin would keep only 4.
_FAR = 1000


class Part(NamedTuple):
    """What a reader returns for each object."""

    mesh: Mesh
    material: Material
    transform: NDArray[np.float64] = arguments.read_only(np.eye(4))


class Source:
    """One load: the file's bytes, its options, its textures and what to warn of."""

    def __init__(self, path: Path, crease_angle: float, *, wants_materials: bool) -> None:
        self.path = path
        self.crease_angle = arguments.number("crease_angle", crease_angle, 0, 180)
        self.wants_materials = wants_materials
        self.data = path.read_bytes()
        self.up = "y"  # A reader changes this if the format or the exporter says otherwise.
        self.origin = np.zeros(3)  # Of the positions that `near_origin` gave.
        self.warnings: dict[str, None] = {}
        self._textures: dict[Hashable, Texture | None] = {}
        self._listings: dict[Path, dict[str, str]] = {}

    def warn(self, message: str) -> None:
        """Notes something that was left out. Each message is shown once."""
        self.warnings[message] = None

    def near_origin(self, positions: NDArray[Any]) -> NDArray[Any]:
        """The file's positions, measured from one of them if they are far off, as on a map."""
        some = positions[:: len(positions) // 256 + 1]
        if not len(some) or not abs(some[0]).max() > _FAR * np.ptp(some, axis=0).max() > 0:
            return positions
        self.origin = some[0].astype(np.float64)
        return positions - self.origin

    def find(self, name: str | bytes, folder: Path | None = None) -> Path | None:
        """The file that `name` means, seen from `folder`, which by default is this file's.

        Letter case and the kind of slash do not matter. A path from another computer is tried
        without its leading folders, here and in a folder called textures, below or beside this one.
        """
        if is_address(name):
            return None
        here = self.path.parent
        places = (folder or here, ()), (here, ()), (here, ("textures",)), (here, ("..", "textures"))
        spellings = _spellings(name)
        for text in dict.fromkeys([*spellings, *map(urllib.parse.unquote, spellings)]):
            path = text.strip().strip('"').replace("\\", "/")
            steps = [step for step in path.split("/") if step not in ("", ".")]
            # Two leading slashes would make Windows ask a server.
            if Path(path).is_absolute() and not path.startswith("//") and os.path.isfile(path):  # noqa: PTH113
                return Path(path)
            for start in range(len(steps)):
                for base, rest in places:
                    if found := self._follow(base, [*rest, *steps[start:]]):
                        return found
        return None

    def _follow(self, at: Path, steps: list[str]) -> Path | None:
        for step in steps:
            if at not in self._listings:
                self._listings[at] = {"..": ".."}
                with contextlib.suppress(OSError):
                    names = [entry.name for entry in at.iterdir()]
                    self._listings[at] |= {_folded(n): n for n in names} | {n: n for n in names}
            listing = self._listings[at]
            if (actual := listing.get(step) or listing.get(_folded(step))) is None:
                return None
            at /= actual
        return at if at.is_file() else None

    def texture_file(self, name: str | bytes, folder: Path | None = None) -> Texture | None:
        """The texture in a neighbouring file, or None and a warning."""
        if not self.wants_materials:
            return None
        if path := self.find(name, folder):
            return self.texture(path, str(path), path.read_bytes)
        self.warn(f"the texture {missing(name)}")
        return None

    def texture(self, key: Hashable, name: str, read: Callable[[], bytes]) -> Texture | None:
        """The texture that `read` gives the bytes of, decoded once per `key`; None if damaged."""
        if self.wants_materials and key not in self._textures:
            self._textures[key] = None
            try:
                self._textures[key] = Texture(images.decode_image(read(), name))
            except (OSError, ValueError) as error:
                self.warn(f"a texture is left out: {error}")
        return self._textures.get(key)


def shown(name: str | bytes) -> str:
    """A name from a file, for a message."""
    return name.decode(errors="replace") if isinstance(name, bytes) else name


def is_address(name: str | bytes) -> bool:
    """Whether a name from a file is a URL. A local file that ends alike may be another one."""
    return bool(_ADDRESS.match(shown(name)))


def missing(name: str | bytes) -> str:
    """Why `Source.find` gave nothing for `name`."""
    cause = "is on a network, and is not fetched" if is_address(name) else "was not found"
    return f"{urllib.parse.unquote(shown(name))} {cause}"


def folded_spellings(name: bytes) -> list[str]:
    """What `name` may mean. Two names that share one differ only in encoding or letter case."""
    return [_folded(text) for text in _spellings(name) if "\ufffd" not in text]


def as_utf8(data: bytes) -> bytes:
    """A text file without its byte-order mark, in UTF-8 if it was in UTF-16."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace").encode()
    return data.removeprefix(b"\xef\xbb\xbf")


def _spellings(name: str | bytes) -> list[str]:
    if isinstance(name, str):
        return [name]
    return list(dict.fromkeys(name.decode(code, "replace") for code in _NAME_ENCODINGS))


def _folded(name: str) -> str:
    """macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFC", name).casefold()
