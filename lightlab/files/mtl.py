"""The materials of an OBJ file.

They are read here because tinyobjloader's binding hides Ke and the options of maps, and trimesh
opens no map but the diffuse one.
"""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lightlab import models
from lightlab.files import materials
from lightlab.files.materials import Input
from lightlab.files.source import Source, as_utf8, folded_spellings, missing, shown
from lightlab.scene.material import Material

_NUMBER = rb"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?(?!\S)"
# Each takes its own count of values, since a file's name may begin with a number too.
_OPTION = re.compile(
    rb"(?i)(?<!\S)-(?:([ost])((?:\s+%s){1,3})|(mm)((?:\s+%s){1,2})" % (_NUMBER, _NUMBER)
    + rb"|(blend[uv]|bm|boost|cc|clamp|colorspace|imfchan|texres|type)\s+(\S+))"
)


class _Entry(NamedTuple):
    folder: Path
    statements: dict[bytes, bytes]  # From each keyword, in lower case, to the rest of its line.

    def numbers(self, keyword: bytes, default: float) -> list[float]:
        return _numbers(self.statements.get(keyword, b"")) or [default]

    def color(self, keyword: bytes, default: float) -> tuple[float, ...]:
        values = self.numbers(keyword, default)
        return tuple(values[:3] if len(values) >= 3 else values[:1] * 3)


def name(text: bytes) -> bytes:
    """The rest of a line without its comment. Material #25 and wood #b.png stay whole."""
    return re.split(rb"\s#(?!\d|\S+\.\w+\s*$)", text)[0].strip()


def read(source: Source, libraries: list[bytes], names: list[bytes]) -> list[Material | None]:
    """The material of each of `names`, from the files that the mtllib lines list."""
    entries: dict[bytes, _Entry] = {}
    for path in (paths := _files(source, libraries)):
        try:
            entries |= _entries(path)
        except OSError as error:
            source.warn(f"a material file is left out: {error}")
    # An editor may have saved one of the two files in another encoding.
    alike = {text: entry for key, entry in entries.items() for text in folded_spellings(key)}
    made = []
    for used in names:
        entry = entries.get(used) or next(
            filter(None, map(alike.get, folded_spellings(used))), None
        )
        if paths and not entry and used not in (b"", b"(null)", b"None"):
            source.warn(f"the material {shown(used)} is in none of its material files")
        made.append(_material(source, entry) if entry else None)
    return made


def _files(source: Source, libraries: list[bytes]) -> list[Path]:
    listed = [one for line in libraries for one in re.split(rb'(?i)(?<=\.mtl)"?\s+', line)]
    found = {one: source.find(one) for one in listed}
    # People rename an OBJ file and its MTL file together.
    if not any(found.values()) and (twin := source.find(source.path.with_suffix(".mtl").name)):
        return [twin]
    for library, path in found.items():
        if path is None:
            source.warn(f"the material file {missing(library)}")
    return list(filter(None, found.values()))


def _entries(path: Path) -> dict[bytes, _Entry]:
    entries, entry = {}, _Entry(path.parent, {})
    for line in as_utf8(path.read_bytes()).splitlines():
        keyword, rest, *_ = (*line.split(None, 1), b"", b"")
        if keyword.lower() == b"newmtl":
            entry = entries[name(rest)] = _Entry(path.parent, {})
        else:
            entry.statements[keyword.lower()] = name(rest)
    return entries


def _numbers(text: bytes) -> list[float]:
    words = text.partition(b"#")[0].split()
    return [float(word.replace(b",", b".")) for word in words if re.fullmatch(_NUMBER, word)]


def _material(source: Source, entry: _Entry) -> Material:
    def mapped(keywords: bytes, otherwise: float | tuple[float, ...]) -> Input:
        # A map replaces the number beside it, which exporters leave at anything, black included.
        lines = (entry.statements.get(keyword) for keyword in keywords.split())
        return _map(source, entry.folder, next(filter(None, lines), b"")) or Input(otherwise)

    specular, gloss = mapped(b"map_ks", entry.color(b"ks", 0)), entry.numbers(b"ns", 0)[0]
    if entry.statements.keys() & {b"pr", b"pm", b"map_pr", b"map_pm"}:
        model = models.ggx(
            roughness=mapped(b"map_pr", entry.numbers(b"pr", 0.5)[0]).fraction("r"),
            metallic=mapped(b"map_pm", entry.numbers(b"pm", 0)[0]).fraction("r"),
        )
    else:
        model = materials.classic(specular, gloss if entry.numbers(b"illum", 2)[0] >= 2 else 0)
    # Exporters disagree on whether Tr is opacity or its opposite; none means "invisible".
    opacity = entry.numbers(b"d", 1 - entry.numbers(b"tr", 0)[0])[0] or 1
    alpha = mapped(b"map_d", opacity)
    return materials.assemble(
        model,
        albedo=mapped(b"map_kd", entry.color(b"kd", 0.8)),
        emission=mapped(b"map_ke", entry.color(b"ke", 0)),
        normal=materials.if_normal_map(mapped(b"norm map_bump bump", 1)),
        alpha=alpha,
        cutoff=0.5 if alpha.texture else None,
    )


def _map(source: Source, folder: Path, line: bytes) -> Input | None:
    """A texture statement: options such as -s 2 2 1, and a file name that may hold spaces."""
    given = (filter(None, groups) for groups in _OPTION.findall(line))
    options = {option.lower(): values for option, values in given}
    line = _OPTION.sub(b"", line).strip()
    if not line or not (texture := source.texture_file(line, folder)):
        return None
    scale, offset = (_numbers(options.get(name, b"")) for name in (b"s", b"o"))
    placement = np.column_stack([np.diag([*scale, 1, 1][:2]), [*offset, 0, 0][:2]])
    if options.get(b"clamp", b"").strip() == b"on":
        texture = texture.replace(wrap="clamp")
    return Input([*_numbers(options.get(b"bm", b"")), 1][0], texture, placement)
