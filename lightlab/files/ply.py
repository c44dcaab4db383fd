"""PLY, through miniply and trimesh.

trimesh cannot read a binary file that mixes triangles and quads. miniply's binding leaves out
values on faces and colours that are not bytes, and never returns from some damaged text.
"""

import io
import re
from typing import Any

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, polygons
from lightlab.files.source import Part, Source, as_utf8
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh

_CUT_SHORT = "it is cut short or damaged: its header promises more than it holds"


def read(source: Source) -> list[Part]:
    """One part, with the texture that MeshLab names in a comment."""
    data = as_utf8(source.data)
    header = data[: data.find(b"end_header") + 1]
    if not header.startswith(b"ply"):
        raise ValueError("it does not begin with a whole PLY header")
    if sum(map(int, re.findall(rb"element\s+\S+\s+(\d+)", header))) > len(data):
        raise ValueError(_CUT_SHORT)
    if re.search(rb"comment Created (by|in) Blender", header):
        source.up = "z"
    on_faces = header.partition(b"element face")[2].partition(b"element")[0]
    if not re.search(rb"\nformat\s+binary", header):
        mesh = _with_trimesh(re.sub(rb"\n\s+", b"\n", data))
    elif re.search(rb" (texcoord|red)\s", on_faces) or re.search(rb"(?<!uchar|uint8) red", header):
        mesh = _with_trimesh(data)
    else:
        mesh = _with_miniply(source)
    mesh = polygons.with_missing_normals(mesh, source.crease_angle)
    named = re.search(rb"(?i)comment TextureFile +([^\r\n]+)", header)
    texture = source.texture_file(named[1]) if named and mesh.uvs is not None else None
    return [Part(mesh, materials.plain(mesh, texture))]


def _with_miniply(source: Source) -> Mesh:
    library = optional.require("pyvista_miniply", "Reading PLY", package="pyvista-miniply")
    try:
        positions, faces, normals, uvs, colors = library.read(source.path)
    except RuntimeError as error:
        raise ValueError(f"it is cut short or damaged ({error})") from error
    if positions is None or faces is None:
        return Mesh([], [])
    return Mesh(
        positions,
        faces,
        normals=polygons.finite(normals) if len(normals) else None,
        uvs=uvs if len(uvs) else None,
        colors=colors if len(colors) else None,
    )


def _with_trimesh(data: bytes) -> Mesh:
    library = optional.require("trimesh.exchange.ply", "Reading this kind of PLY")
    loaded = library.load_ply(io.BytesIO(data), fix_texture=False, skip_materials=True)
    vertex, face = (loaded["metadata"]["_ply_raw"].get(name) for name in ("vertex", "face"))
    positions = vertex and _columns(vertex, "x y z")
    if positions is None or not face or not face["length"]:
        return Mesh([], [])
    listed = "vertex_indices" if "vertex_indices" in face["properties"] else "vertex_index"
    vertices, sizes = _lists(face, listed)
    corners, owners = polygons.triangulate(positions, vertices := vertices.astype(np.int64), sizes)
    vertices = vertices[corners]

    def attributes(element: dict[str, Any]) -> dict[str, Array]:
        normals = _columns(element, "nx ny nz")
        colors = _columns(element, "red green blue alpha", "red green blue")
        found = {
            "normals": None if normals is None else polygons.finite(normals),
            "uvs": _columns(element, "s t", "u v", "texture_u texture_v"),
            "colors": None if colors is None else polygons.linear_colors(colors),
        }
        return {name: values for name, values in found.items() if values is not None}

    per_vertex = attributes(vertex)
    per_corner = {name: values[owners].repeat(3, 0) for name, values in attributes(face).items()}
    if "texcoord" in face["properties"]:
        per_corner["uvs"] = _lists(face, "texcoord")[0].reshape(-1, 2)[corners]
    if not per_corner:
        return Mesh(positions, vertices.reshape(-1, 3), **per_vertex)
    spread = {name: values[vertices] for name, values in per_vertex.items()}
    return polygons.from_corners(positions[vertices], **spread | per_corner)


def _property(element: dict[str, Any], name: str) -> Any:
    values = element["data"][name]
    if len(values) != element["length"]:
        raise ValueError(_CUT_SHORT)
    return values


def _columns(element: dict[str, Any], *choices: str) -> Array | None:
    for names in map(str.split, choices):
        if set(names) <= element["properties"].keys():
            return np.column_stack([_property(element, name) for name in names])
    return None


def _lists(element: dict[str, Any], name: str) -> tuple[Array, Array]:
    """The lists one after another, and the length of each."""
    lists = _property(element, name)
    if lists.dtype.names:  # Binary lists come with their lengths, and are all cut to the first's.
        lengths, lists = lists["f0"], lists["f1"]
        if (lengths != lengths[0]).any():
            raise ValueError("faces with values of their own must all have one size in binary PLY")
    if lists.dtype == object:
        return np.concatenate(lists), np.fromiter(map(len, lists), int)
    return lists.ravel(), np.full(len(lists), lists[0].size)
