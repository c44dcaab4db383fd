"""The files around a shader: its includes, and the shaders that it names."""

import itertools
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lightlab.unity import source
from lightlab.unity.builtin.library import HEADERS, text_of
from lightlab.unity.source import ShaderError, Where, unsupported

MAX_FILES_SEARCHED = 100_000

_INCLUDES = (".cginc", ".hlsl", ".hlslinc", ".hlsli", ".cg", ".h", ".inc", ".fxh", ".shader")
_PIPELINE = re.compile(r"render-pipelines|ShaderLibrary/|^Packages/com\.unity\.")


class Project:
    """Reads each file once, so that a loaded shader does not change when its files do."""

    def __init__(self, folder: Path, include_folders: Sequence[Path] = ()) -> None:
        self.folder, self._include_folders = folder.absolute(), include_folders
        self.beside: dict[str, str] = {}  # Includes as written, by their paths beside a copy.
        self._places: dict[str, str] = {}  # Those paths, by the files' own.
        folders = (self.folder, *self.folder.parents)
        self.assets = next((path for path in folders if path.name == "Assets"), None)
        self._includes: dict[tuple[str, str], tuple[str, str] | None] = {}
        self._shaders: dict[str, tuple[str, str] | None] = {}

    def include(self, name: str, where: Where) -> tuple[str, str] | None:
        """An include's path and cleaned text, or None for one of Unity's own."""
        if (name, where.file) not in self._includes:
            self._includes[name, where.file] = self._include(name.replace("\\", "/"), where)
        return self._includes[name, where.file]

    def _include(self, name: str, where: Where) -> tuple[str, str] | None:
        if _PIPELINE.search(name):
            advice = "only shaders for the built-in pipeline run here"
            raise unsupported(where, f"The render-pipeline package file {name}", advice)
        if not name.lower().endswith(_INCLUDES):
            problem = f"cannot include {name!r}: its name must end in one of {', '.join(_INCLUDES)}"
            raise ShaderError(where, problem)
        including = Path(where.file)
        folders = [including.parent] * including.is_absolute() + [self.folder]
        if self.assets:
            folders.append(self.assets.parent)
        if name.lower() not in HEADERS:
            folders += self._include_folders
        for folder in folders:
            if path := _existing(folder, name):
                text = source.read(path)
                self._keep(name, path, text, where)
                return str(path), source.clean(text, str(path))
        if name.lower() == "unitysprites.cginc":
            return name, source.clean(text_of("sprites.cginc"), name)
        if name.lower() in HEADERS:
            return None
        if re.fullmatch(r"(Unity|Terrain|SpeedTree)\w*\.cginc", name):
            raise unsupported(where, f"Unity's include file {name}")
        raise ShaderError(
            where,
            f"cannot find the include file {name!r} in {folders[0]}. Copy it there, or pass "
            "include_folders=[...]",
        )

    def _keep(self, name: str, path: Path, text: str, where: Where) -> None:
        folder = posixpath.dirname(self._places.get(where.file, ""))
        place = self._places[str(path)] = posixpath.normpath(posixpath.join(folder, name))
        if not re.match(r"\.\./|/|\w:", place):
            self.beside[place] = text

    def shader(self, name: str) -> tuple[str, str] | None:
        """The path and text of the shader that calls itself `name`."""
        if name not in self._shaders:
            heading = re.compile(rf'^\s*(?i:shader)\s*"{re.escape(name)}"', re.MULTILINE)
            texts = ((str(path), source.read(path)) for path in self.files(".shader"))
            self._shaders[name] = next((item for item in texts if heading.search(item[1])), None)
        return self._shaders[name]

    def files(self, suffix: str) -> Iterator[Path]:
        """The files beside the shader, then those in the rest of its Unity project."""
        everywhere = self.assets.rglob("*") if self.assets else ()
        for path in itertools.islice(
            itertools.chain(sorted(self.folder.glob(f"*{suffix}")), everywhere), MAX_FILES_SEARCHED
        ):
            if path.name.endswith(suffix) and path.is_file():
                yield path


def _existing(folder: Path, name: str) -> Path | None:
    """Letter case is ignored, as it is on the systems where most shaders are written."""
    path = folder
    try:
        for part in Path(name).parts:
            exact = path / part
            if not exact.exists():
                exact = next((p for p in path.iterdir() if p.name.lower() == part.lower()), exact)
            path = exact
        return Path(os.path.normpath(path)) if path.is_file() else None
    except OSError:
        return None
