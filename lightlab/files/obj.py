"""Wavefront OBJ, through tinyobjloader. trimesh misreads negative indices, and is slower."""

import codecs
import re
from typing import Any

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, mtl, polygons
from lightlab.files.source import Part, Source, as_utf8, shown
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh
from lightlab.scene.surfaces import joined

# A line of only these bytes goes to the library as it is.
_PLAIN = b"0123456789.-+eE/ \t\r\nvtnf"
_SETTING = re.compile(rb"(?i)\s*(mtllib|usemtl|s)\b(.*)")
# The library reads what is no number as 0. That is right only for a normal or a uv of nan, inf or
# Windows' 1.#IND.
_NO_NUMBER = re.compile(
    rb"\s*([vf]\s[-+./\deE\s]*+([^#\\\0\x1a]|(?<=\.)#[IQS])|v[tn][-+.\deE\s]*+[,\x80-\xff])"
)


class _Settings:
    """The material and the smoothing group that each face is under.

    The library cuts a material's name at the first space and hides groups, so it is given a
    numbered material for each pair of the two.
    """

    def __init__(self) -> None:
        self.libraries: list[bytes] = []
        self.materials: dict[bytes, int] = {}
        self.pairs = {(-1, 0): 0}
        self._groups = {b"off": 0, b"0": 0}
        self._material, self._group = -1, 0

    def renamed(self, statement: re.Match[bytes]) -> bytes:
        """Notes a statement, and gives the one that the library reads in its place."""
        keyword, name = statement[1].lower(), mtl.name(statement[2])
        if keyword == b"mtllib":
            self.libraries.append(name)
        elif keyword == b"usemtl":
            self._material = self.materials.setdefault(name, len(self.materials))
        else:
            self._group = self._groups.setdefault(name, len(self._groups))
        number = self.pairs.setdefault((self._material, self._group), len(self.pairs))
        return b"usemtl %d\n" % number


def read(source: Source) -> list[Part]:
    """A part for each material."""
    settings = _Settings()
    mesh, pairs = _parse(source, _tidied(as_utf8(source.data), settings), len(settings.pairs))
    # A face before any statement has the number -1, which finds the last entry.
    face_materials, groups = (
        np.array([*column, column[0]], np.int32).take(pairs)
        for column in zip(*settings.pairs, strict=True)
    )
    if mesh._given_normals is None and (groups != groups[:1]).any():
        pieces = polygons.by_number(mesh, groups)
        mesh = joined([one.with_normals(crease_angle=180 if group else 0) for group, one in pieces])
        face_materials = face_materials[np.argsort(groups, kind="stable")]
    mesh = polygons.with_missing_normals(mesh, source.crease_angle)
    if not (source.wants_materials and (settings.materials or settings.libraries)):
        return [Part(mesh, materials.plain(mesh))]
    named = mtl.read(source, settings.libraries, list(settings.materials))
    return [
        Part(part, (named[number] if number >= 0 else None) or materials.plain(mesh))
        for number, part in polygons.by_number(mesh, face_materials)
    ]


def _marked_lines(text: bytes) -> list[tuple[int, int]]:
    """Where each begins and ends. A single byte is found far sooner than a pattern."""
    spans = set()
    for mark in set(text.translate(None, _PLAIN)):
        end = 0
        while (at := text.find(mark, end)) >= 0:
            end = text.find(b"\n", at) + 1 or len(text)
            spans.add((text.rfind(b"\n", 0, at) + 1, end))
    return sorted(spans)


def _tidied_line(line: bytes, settings: _Settings) -> bytes:
    line = line.removeprefix(codecs.BOM_UTF8)  # Where files were joined.
    if statement := _SETTING.match(line):
        return settings.renamed(statement)
    if _NO_NUMBER.match(line):
        raise ValueError(
            f"numbers must be plain and finite, without commas, not {shown(line.strip()[:80])!r}"
        )
    line = line.partition(b"#")[0].rstrip()
    return line[:-1] + b" " if line.endswith(b"\\") else line + b"\n"


def _tidied(text: bytes, settings: _Settings) -> bytes:
    """Without comments and continued lines. Refuses what the library would misread in silence."""
    if re.search(rb"\r[^\r\n]", text[:4096]):  # As on the old Mac OS.
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # The library reads materials only after a mtllib line.
    pieces: list[bytes | memoryview] = [b"mtllib given\n"]
    view, done = memoryview(text), 0
    for start, end in _marked_lines(text):
        pieces += view[done:start], _tidied_line(text[start:end], settings)
        done = end
    text = b"".join([*pieces, view[done:]])
    keyword, *items = re.split(rb"[\r\n]", text[-1000:])[-1].split() or [b""]
    forms = {(item.count(b"/"), item.endswith(b"/")) for item in items}
    if keyword in (b"v", b"vn", b"f") and (len(items) < 3 or len(forms) > 1):
        raise ValueError("it is cut short in the middle of its last line")
    return text


def _parse(source: Source, text: bytes, material_count: int) -> tuple[Mesh, Array]:
    """The mesh, and the number of each triangle's material."""
    library = optional.require("tinyobjloader", "Reading OBJ", package="--pre tinyobjloader")
    declared = "".join(f"newmtl {number}\n" for number in range(material_count))
    reader, settings = library.ObjReader(), library.ObjReaderConfig()
    settings.triangulate = False  # Its own triangles can fall outside a concave quad.
    if not reader.ParseFromString(text, declared, settings):
        line = re.search(r"(?i)line (\d+)", reader.Error())
        raise ValueError(f"line {int(line[1]) - 1} is no valid face" if line else reader.Error())
    shapes = [shape.mesh for shape in reader.GetShapes()]
    indices = _joined([shape.numpy_indices() for shape in shapes]).reshape(-1, 3)
    face_materials = _joined([shape.numpy_material_ids() for shape in shapes])
    if len(indices) == 3 * len(face_materials):
        sizes = np.full(len(face_materials), 3, np.int32)
    else:  # The library's array of these is garbled, so they come from its slower list.
        sizes = _joined([np.array(shape.num_face_vertices, np.int32) for shape in shapes])

    held = reader.GetAttrib()
    positions = source.near_origin(_flat(held.numpy_vertices()).reshape(-1, 3)).astype(np.float32)
    corners, owners = polygons.triangulate(positions, indices[:, 0], sizes)
    normals, uvs = _rows(held.numpy_normals(), 3), _rows(held.numpy_texcoords(), 2)
    colors = _colors(_flat(held.numpy_colors()).reshape(-1, 3), text)
    if not (len(normals) or len(uvs)):
        mesh = Mesh(positions, indices[corners, 0].reshape(-1, 3), colors=colors)
        return mesh, face_materials[owners]
    # Most corners repeat another's indices. With this offset, their bits are ordinary floats.
    kept, places = polygons.distinct((indices + 2**29).view(np.float32))
    vertices, normal_rows, uv_rows = indices.take(kept, axis=0).T
    mesh = polygons.from_corners(
        positions.take(vertices, axis=0),
        places[corners],
        normals=_looked_up(polygons.finite(normals), normal_rows, "normal"),
        uvs=_looked_up(uvs, uv_rows, "texture coordinate"),
        colors=None if colors is None else colors.take(vertices, axis=0),
    )
    return mesh, face_materials[owners]


def _flat(array: Any) -> Array:
    """The library's wheels, built before NumPy 2, give their arrays a stride of zero."""
    return np.lib.stride_tricks.as_strided(array, strides=(array.itemsize,))


def _joined(arrays: list[Any]) -> Array:
    return np.concatenate([np.empty(0, np.int32), *map(_flat, arrays)])


def _rows(array: Any, width: int) -> Array:
    return _flat(array).astype(np.float32).reshape(-1, width)


def _looked_up(table: Array, rows: Array, what: str) -> Array | None:
    """A row of `table` per corner, and zeros for a corner that names none."""
    if not len(table) or rows.max(initial=-1) < 0:
        return None
    if rows.max() >= len(table):
        raise ValueError(f"a face refers to a {what} beyond the {len(table)} that it has")
    return np.vstack([table, np.zeros_like(table[:1])]).take(rows, axis=0)


def _colors(colors: Array, text: bytes) -> Array | None:
    """The library makes a vertex without a colour white, and one with a weight (w, 1, 1)."""
    white = all((channel == 1).all() for channel in colors.T[1:])
    if white and (colors[:, 0] != 1).any():
        white = not re.search(rb"[\r\n][ \t]*v(?:[ \t]+\S+){6}", text)
    return None if white else polygons.linear_colors(colors)
