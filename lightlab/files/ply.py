"""PLY, through trimesh."""

import contextlib
import io
import itertools
import re
from typing import Any

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, polygons
from lightlab.files.source import Part, Source, as_utf8
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh

Element = dict[str, Any]

_CUT_SHORT = "it is cut short or damaged: it does not hold what its header promises"
_COLORS = (
    "red green blue alpha",
    "red green blue",
    "diffuse_red diffuse_green diffuse_blue",
    "r g b",
)
_NAMED_SIZES = {b"char": 1, b"short": 2, b"int": 4, b"float": 4, b"double": 8}


def read(source: Source) -> list[Part]:
    """One part, with the texture that MeshLab names in a comment."""
    data = as_utf8(source.data)
    end = re.search(rb"[\r\n][ \t]*end_header[ \t]*(\r\n?|\n)", data)
    if not end or not data.lstrip().startswith(b"ply"):
        raise ValueError("it does not begin with a whole PLY header")
    whole_header, body = data[: end.start()], data[end.end() :]
    lines = [b" ".join(line.split()) for line in whole_header.splitlines()]
    header = b"\n".join(one for one in lines if one.startswith((b"format", b"element", b"prop")))
    # Under another name, the library leaves the faces as they are.
    header = header.replace(b"element face ", b"element polygon ")
    if not re.search(rb"element polygon [1-9]", header):
        return []
    elements = _from_text(header, body) if b"format ascii" in header else _from_bytes(header, body)
    mesh = _mesh(source, elements)
    mesh = polygons.with_missing_normals(mesh, source.crease_angle)
    if re.search(rb"comment Created (by|in) Blender", whole_header):
        source.up = "z"
    named = re.search(rb"(?i)comment TextureFile +([^\r\n]+)", whole_header)
    texture = source.texture_file(named[1]) if named and mesh.uvs is not None else None
    return [Part(mesh, materials.plain(mesh, texture))]


def _parsed(header: bytes, body: bytes) -> dict[str, Element]:
    library = optional.require("trimesh.exchange.ply", "Reading PLY")
    stream = io.BytesIO(b"ply\n%s\nend_header\n%s" % (header, body))
    return library.load_ply(stream, fix_texture=False, skip_materials=True)["metadata"]["_ply_raw"]


def _from_text(header: bytes, body: bytes) -> dict[str, Element]:
    lines = list(filter(None, map(bytes.strip, body.splitlines())))
    if len(lines) < (total := sum(map(int, re.findall(rb"element \S+ (\d+)", header)))):
        raise ValueError(_CUT_SHORT)
    if b"," in (body := b"\n".join(lines[:total])):
        raise ValueError("its numbers must have decimal points, not commas")
    last = lines[total - 1].split()  # Cut short, it would be taken for a smaller face.
    if re.search(rb"polygon \d+\nproperty list[^\n]*\Z", header) and len(last) <= int(last[0]):
        raise ValueError(_CUT_SHORT)
    return _parsed(header, body)


def _from_bytes(header: bytes, body: bytes) -> dict[str, Element]:
    with contextlib.suppress(ValueError):
        elements = _parsed(header, body)
        if _is_even(elements["polygon"]):
            return elements
    elements = _parsed(*_grouped(header, body))
    if not all(map(_is_even, elements.values())):
        raise ValueError(_CUT_SHORT)
    return elements


def _is_even(element: Element) -> bool:
    """The library takes each list in a binary file to be as long as the first."""
    rows = element["data"]
    lengths = (rows[name]["f0"] for name in rows.dtype.names if rows[name].dtype.names)
    return all((length == length[0]).all() for length in lengths)


def _grouped(header: bytes, body: bytes) -> tuple[bytes, bytes]:
    """A binary file again, with an element for the faces of each size."""
    before, _, rest = header.partition(b"element polygon ")
    count, _, properties = rest.partition(b"\nelement")[0].partition(b"\n")
    start = 0
    for element in before.split(b"element ")[1:]:
        row = sum(map(_size, re.findall(rb"property (\S+)", element)))
        start += int(element.split()[1]) * row
    order: Any = "big" if b"big_endian" in before else "little"
    pattern = b""
    for line in properties.splitlines():
        if (words := line.split())[1] == b"list":
            lengths = [re.escape(n.to_bytes(_size(words[2]), order)) for n in range(256)]
            ways = (b"%s.{%d}" % (length, n * _size(words[3])) for n, length in enumerate(lengths))
            pattern += b"(?:%s)" % b"|".join(ways)
        else:
            pattern += b".{%d}" % _size(words[1])
    # The last choice takes the rest of a damaged file, so that no search passes over any bytes.
    faces = re.compile(b"(%s)|.+" % pattern, re.DOTALL).findall(body, start)[: int(count)]
    if len(faces) < int(count) or not faces[-1]:
        raise ValueError(_CUT_SHORT)
    faces.sort(key=len)
    for length, group in itertools.groupby(faces, len):
        before += b"element polygon%d %d\n%s\n" % (length, len(list(group)), properties)
    return before.rstrip(), body[:start] + b"".join(faces)


def _size(kind: bytes) -> int:
    bits = re.search(rb"\d+", kind)
    return int(bits[0]) // 8 if bits else _NAMED_SIZES[kind.removeprefix(b"u")]


def _mesh(source: Source, elements: dict[str, Element]) -> Mesh:
    vertex = [elements["vertex"]]
    face = [element for name, element in elements.items() if name.startswith("polygon")]
    if (positions := _columns(vertex, "x y z")) is None:
        raise ValueError("its vertices have no x, y and z")
    positions = source.near_origin(positions)
    has = face[0]["properties"]
    vertices, sizes = _lists(face, "vertex_index" if "vertex_index" in has else "vertex_indices")
    corners, owners = polygons.triangulate(positions, vertices := vertices.astype(np.int64), sizes)
    vertices, per_vertex = vertices[corners], _attributes(vertex)
    per_corner = {name: values[owners].repeat(3, 0) for name, values in _attributes(face).items()}
    if "texcoord" in has:
        per_corner["uvs"] = _lists(face, "texcoord")[0].reshape(-1, 2)[corners]
    if not per_corner:
        return Mesh(positions, vertices.reshape(-1, 3), **per_vertex)
    spread = {name: values[vertices] for name, values in per_vertex.items()}
    return polygons.from_corners(positions[vertices], **spread | per_corner)


def _attributes(elements: list[Element]) -> dict[str, Array]:
    normals = _columns(elements, "nx ny nz")
    colors = _columns(elements, *_COLORS)
    found = {
        "normals": None if normals is None else polygons.finite(normals),
        "uvs": _columns(elements, "s t", "u v", "texture_u texture_v"),
        "colors": None if colors is None else polygons.linear_colors(colors),
    }
    return {name: values for name, values in found.items() if values is not None}


def _columns(elements: list[Element], *choices: str) -> Array | None:
    """The first of the choices of properties that is there, side by side."""
    for names in map(str.split, choices):
        if set(names) <= elements[0]["properties"].keys():
            return np.vstack(
                [np.column_stack([one["data"][name] for name in names]) for one in elements]
            )
    return None


def _lists(elements: list[Element], name: str) -> tuple[Array, Array]:
    """The lists one after another, and the length of each."""
    values, sizes = [], []
    for element in elements:
        lists = element["data"][name]
        lists = lists["f1"] if lists.dtype.names else lists  # Binary ones come with their lengths.
        if lists.dtype == object:
            values += list(lists)
            sizes.append(np.fromiter(map(len, lists), int))
        else:
            values.append(lists.ravel())
            sizes.append(np.full(element["length"], lists.size // element["length"]))
    return np.concatenate(values), np.concatenate(sizes)
