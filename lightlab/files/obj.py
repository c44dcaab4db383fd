"""Wavefront OBJ, through tinyobjloader."""

import re
from typing import Any

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, mtl, polygons
from lightlab.files.source import Part, Source, as_utf8, shown
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh

# The keyword comes first, because a pattern that begins with plain text is found much sooner.
_STATEMENT = rb"%s(?<!\S......)(?<!# ......)\b([^\r\n]*)"


def read(source: Source) -> list[Part]:
    """A part for each material."""
    # The library cuts a material's name at the first space, so it is given numbers instead.
    numbers: dict[bytes, int] = {}
    text = re.sub(
        _STATEMENT % b"usemtl",
        lambda match: b"usemtl %d" % numbers.setdefault(mtl.name(match[1]), len(numbers)),
        as_utf8(source.data),
    )
    mesh, face_materials = _parse(_tidied(text), len(numbers), source.crease_angle)
    if not source.wants_materials:
        return [Part(mesh, materials.plain(mesh))]
    libraries = re.findall(_STATEMENT % b"mtllib", text) if numbers else []
    named = mtl.read(source, libraries, list(numbers))
    return [
        Part(part, (named[number] if number >= 0 else None) or materials.plain(mesh))
        for number, part in polygons.by_material(mesh, face_materials)
    ]


def _tidied(text: bytes) -> bytes:
    """Without comments and continued lines. Refuses what the library would misread in silence."""
    text = re.sub(rb"\\\r?\n", b" ", re.sub(rb"#[^\r\n]*", b"", text))
    if b"," in text and (match := re.search(rb"(?<!\S)v[tn]?[ \t][-+.\deE \t]*,[^\r\n]*", text)):
        raise ValueError(f"numbers must have decimal points, not commas as in {shown(match[0])!r}")
    keyword, *items = re.split(rb"[\r\n]", text[-1000:])[-1].split() or [b""]
    forms = {(item.count(b"/"), item.endswith(b"/")) for item in items}
    if keyword in (b"v", b"vn", b"f") and (len(items) < 3 or len(forms) > 1):
        raise ValueError("it is cut short in the middle of its last line")
    return text


def _parse(text: bytes, material_count: int, crease_angle: float) -> tuple[Mesh, Array]:
    library = optional.require("tinyobjloader", "Reading OBJ", package="--pre tinyobjloader")
    declared = "".join(f"newmtl {number}\n" for number in range(material_count))
    reader, settings = library.ObjReader(), library.ObjReaderConfig()
    settings.triangulate = False  # Its own triangles can fall outside a concave quad.
    if not reader.ParseFromString(b"mtllib given\n" + text, declared, settings):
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
    vertices, normal_rows, uv_rows = indices.take(corners.ravel(), axis=0).T
    normals = _looked_up(_rows(held.numpy_normals(), 3), normal_rows, "normal")
    uvs = _looked_up(_rows(held.numpy_texcoords(), 2), uv_rows, "texture coordinate")
    colors = _colors(_rows(held.numpy_colors(), 3))
    if normals is None and uvs is None:
        mesh = Mesh(positions, vertices.reshape(-1, 3), colors=colors)
    else:
        mesh = polygons.from_corners(
            positions.take(vertices, axis=0),
            normals=None if normals is None else polygons.finite(normals),
            uvs=uvs,
            colors=None if colors is None else colors.take(vertices, axis=0),
        )
    return polygons.with_missing_normals(mesh, crease_angle), face_materials[owners]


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
    return None if (colors[:, 1:] == 1).all() else polygons.linear_colors(colors)
