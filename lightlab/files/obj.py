"""Wavefront OBJ, through tinyobjloader. trimesh misreads negative indices, and is slower."""

import re
from typing import Any

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, mtl, polygons
from lightlab.files.source import Part, Source, as_utf8, shown
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh
from lightlab.scene.surfaces import joined

_SETTING = rb"\n[ \t]*(mtllib|usemtl|s)\b([^\r\n]*)"
# A comma anywhere, or a position of nan, inf or Windows' 1.#IND. Normals like that are made anew.
_NO_NUMBER = re.compile(
    rb"\n[ \t]*((?:v[ \t][-+.\deE \t]*+(?:[,nNiI]|(?<=\.)#)|v[tn][-+.\deE \t]*+,)[^\r\n]*)"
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
        keyword, name = statement[1], mtl.name(statement[2])
        if keyword == b"mtllib":
            self.libraries.append(name)
        elif keyword == b"usemtl":
            self._material = self.materials.setdefault(name, len(self.materials))
        else:
            self._group = self._groups.setdefault(name, len(self._groups))
        number = self.pairs.setdefault((self._material, self._group), len(self.pairs))
        return b"\nusemtl %d" % number


def read(source: Source) -> list[Part]:
    """A part for each material."""
    settings, text = _Settings(), as_utf8(source.data)
    text = text if b"\n" in text else text.replace(b"\r", b"\n")
    # The library reads materials only after a mtllib line.
    text = _substituted(_SETTING, settings.renamed, b"mtllib given\n" + text, b"sb")
    text = _tidied(text)
    mesh, pairs = _parse(text, len(settings.pairs))
    face_materials, groups = (
        np.array(column, np.int32).take(np.maximum(pairs, 0))
        for column in zip(*settings.pairs, strict=True)
    )
    if mesh._given_normals is None and (groups != groups[:1]).any():
        pieces = polygons.by_number(mesh, groups)
        mesh = joined([one.with_normals(crease_angle=180 if group else 0) for group, one in pieces])
        face_materials = face_materials[np.argsort(groups, kind="stable")]
    mesh = polygons.with_missing_normals(mesh, source.crease_angle)
    if not (source.wants_materials and settings.materials):
        return [Part(mesh, materials.plain(mesh))]
    named = mtl.read(source, settings.libraries, list(settings.materials))
    return [
        Part(part, (named[number] if number >= 0 else None) or materials.plain(mesh))
        for number, part in polygons.by_number(mesh, face_materials)
    ]


def _reach(text: bytes, marks: bytes) -> int:
    """The end of the last line that has one of the bytes in `marks`.

    Patterns need look no further. Most files have none of them after their first lines, and a
    single byte is found far sooner than a pattern.
    """
    last = max(map(text.rfind, marks))
    return 0 if last < 0 else text.find(b"\n", last) + 1 or len(text)


def _substituted(pattern: bytes, new: Any, text: bytes, marks: bytes) -> bytes:
    head = text[: _reach(text, marks)]
    changed = re.sub(pattern, new, head)
    return text if changed == head else changed + memoryview(text)[len(head) :]


def _tidied(text: bytes) -> bytes:
    """Without comments and continued lines. Refuses what the library would misread in silence."""
    if match := _NO_NUMBER.search(text, 0, _reach(text, b",aNiI")):
        raise ValueError(
            f"coordinates must be finite numbers without commas, not {shown(match[1])!r}"
        )
    text = _substituted(rb"#[^\r\n]*", b"", text, b"#")
    text = _substituted(rb"\\[ \t]*\r?\n", b" ", text, b"\\")
    keyword, *items = re.split(rb"[\r\n]", text[-1000:])[-1].split() or [b""]
    forms = {(item.count(b"/"), item.endswith(b"/")) for item in items}
    if keyword in (b"v", b"vn", b"f") and (len(items) < 3 or len(forms) > 1):
        raise ValueError("it is cut short in the middle of its last line")
    return text


def _parse(text: bytes, material_count: int) -> tuple[Mesh, Array]:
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
    positions = _rows(held.numpy_vertices(), 3)
    corners, owners = polygons.triangulate(positions, indices[:, 0], sizes)
    vertices, normal_rows, uv_rows = indices[corners].T
    normals = _looked_up(_rows(held.numpy_normals(), 3), normal_rows, "normal")
    uvs = _looked_up(_rows(held.numpy_texcoords(), 2), uv_rows, "texture coordinate")
    colors = _colors(_flat(held.numpy_colors()).reshape(-1, 3))
    if normals is None and uvs is None:
        mesh = Mesh(positions, vertices.reshape(-1, 3), colors=colors)
    else:
        mesh = polygons.from_corners(
            positions.take(vertices, axis=0),
            normals=None if normals is None else polygons.finite(normals),
            uvs=uvs,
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


def _colors(colors: Array) -> Array | None:
    """The library makes a vertex without a colour white, and one with a weight (w, 1, 1)."""
    white = all((channel == 1).all() for channel in colors.T[1:])
    return None if white else polygons.linear_colors(colors)
