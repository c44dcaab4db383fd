"""PLY, through miniply, or through trimesh for the properties that miniply's binding leaves out."""

import io
import re
from typing import Any

import numpy as np

from lightlab.base import optional
from lightlab.files import materials, polygons
from lightlab.files.source import Part, Source
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh


def read(source: Source) -> list[Part]:
    """One part, with the texture that MeshLab names in a comment."""
    header = source.data[: source.data.find(b"end_header") + 1]
    if not header.startswith(b"ply"):
        raise ValueError("it does not begin with a whole PLY header")
    if sum(map(int, re.findall(rb"element \S+ +(\d+)", header))) > len(source.data):
        raise ValueError("it is cut short: its header promises more than it holds")
    on_faces = header.partition(b"element face")[2].partition(b"element")[0]
    if re.search(rb" (texcoord|red)\s", on_faces) or re.search(rb"(?<!uchar|uint8) red\s", header):
        mesh = _with_trimesh(source)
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
        raise ValueError("its header is damaged") from error
    if positions is None or faces is None:
        return Mesh([], [])
    return Mesh(
        positions,
        faces,
        normals=polygons.finite(normals) if len(normals) else None,
        uvs=uvs if len(uvs) else None,
        colors=colors if len(colors) else None,
    )


def _with_trimesh(source: Source) -> Mesh:
    library = optional.require("trimesh.exchange.ply", "Reading this kind of PLY")
    loaded = library.load_ply(io.BytesIO(source.data), fix_texture=False, skip_materials=True)
    vertex, face = (loaded["metadata"]["_ply_raw"].get(name) for name in ("vertex", "face"))
    if not face or not face["length"]:
        return Mesh([], [])
    positions = _columns(vertex, "x y z")
    assert positions is not None
    listed = _lists(
        face, "vertex_indices" if "vertex_indices" in face["properties"] else "vertex_index"
    )
    vertices = np.concatenate(listed).astype(np.int64)
    corners, owners = polygons.triangulate(positions, vertices, np.fromiter(map(len, listed), int))
    corners = corners.ravel()

    def per_corner(*choices: str) -> Array | None:
        if (values := _columns(vertex, *choices)) is not None:
            return values[vertices[corners]]
        values = _columns(face, *choices)
        return None if values is None else values[owners.repeat(3)]

    normals = per_corner("nx ny nz")
    colors = per_corner("red green blue alpha", "red green blue")
    uvs = per_corner("s t", "u v", "texture_u texture_v")
    if "texcoord" in face["properties"]:
        uvs = np.concatenate(_lists(face, "texcoord")).reshape(-1, 2)[corners]
    return polygons.from_corners(
        positions[vertices[corners]],
        normals=None if normals is None else polygons.finite(normals),
        uvs=uvs,
        colors=None if colors is None else polygons.linear_colors(colors),
    )


def _property(element: dict[str, Any], name: str) -> Any:
    values = element["data"][name]
    if len(values) != element["length"]:
        raise ValueError("it is cut short: its header promises more than it holds")
    return values


def _columns(element: dict[str, Any], *choices: str) -> Array | None:
    for names in map(str.split, choices):
        if set(names) <= element["properties"].keys():
            return np.column_stack([_property(element, name) for name in names])
    return None


def _lists(element: dict[str, Any], name: str) -> Any:
    values = _property(element, name)
    return values["f1"] if values.dtype.names else values  # Binary lists come with their lengths.
