"""Meshes from what files hold: polygons, values per corner, and normals that may be missing."""

from collections.abc import Iterator

import numpy as np

from lightlab.base import optional
from lightlab.base.color import decode_srgb
from lightlab.scene import geometry
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh

_ALL = slice(None)


def triangulate(
    positions: Array, vertices: Array, sizes: Array
) -> tuple[Array | slice, Array | slice]:
    """Splits polygons of `sizes` corners, whose `vertices` are listed one polygon after another.

    Returns two indices: of each triangle's three corners among `vertices`, and of its polygon.
    """
    if len(vertices) and not 0 <= vertices.min() <= vertices.max() < len(positions):
        raise ValueError(f"a face refers to a vertex beyond the {len(positions)} that it has")
    if (sizes == 3).all():
        return _ALL, _ALL
    sizes = sizes.astype(np.int64)
    starts, counts = sizes.cumsum() - sizes, np.maximum(sizes - 2, 0)
    firsts = counts.cumsum() - counts
    polygons = np.repeat(np.arange(len(sizes)), counts)
    hubs = starts[polygons]
    seconds = hubs + np.arange(len(polygons)) - firsts[polygons] + 1
    corners = np.column_stack([hubs, seconds, seconds + 1])

    # A fan covers its polygon unless one of its triangles faces backward.
    a, b, c = (positions.take(vertices[column], axis=0).astype(np.float64) for column in corners.T)
    areas = np.cross(b - a, c - a)
    normals = np.column_stack([np.bincount(polygons, part, len(sizes)) for part in areas.T])
    folded = np.unique(polygons[np.einsum("ij,ij->i", areas, normals[polygons]) <= 0])
    folded = folded[np.isfinite(normals[folded]).all(1)]
    quads = folded[sizes[folded] == 4]
    corners[firsts[quads, None] + (0, 1)] = starts[quads, None, None] + ((1, 2, 3), (1, 3, 0))
    for polygon in folded[sizes[folded] > 4]:
        start, first = starts[polygon], firsts[polygon]
        ears = _clip_ears(positions[vertices[start : start + sizes[polygon]]], normals[polygon])
        corners[first : first + counts[polygon]] = start  # Any left over have no area.
        corners[first : first + len(ears)] = start + ears
    return corners.ravel(), polygons


def _clip_ears(points: Array, normal: Array) -> Array:
    earcut = optional.require("mapbox_earcut", "Splitting concave faces", package="mapbox-earcut")
    axis = np.abs(normal).argmax()
    flat = np.ascontiguousarray(points[:, [(axis + 1) % 3, (axis + 2) % 3]], np.float64)
    ears = earcut.triangulate_float64(flat, np.array([len(flat)], np.uint32)).reshape(-1, 3)
    return ears if normal[axis] > 0 else ears[:, ::-1]  # They come counter-clockwise in `flat`.


def distinct(rows: Array) -> tuple[Array, Array]:
    """Where each kind of row first occurs, and each row's place among those. They are float32."""
    firsts = geometry.weld(rows)
    kept = np.flatnonzero(firsts == np.arange(len(firsts), dtype=np.int32))
    places = np.empty_like(firsts)
    places[kept] = np.arange(len(kept))
    return kept, places.take(firsts)


def from_corners(
    positions: Array, corners: Array | slice = _ALL, /, **attributes: Array | None
) -> Mesh:
    """The mesh whose `corners`, three to a triangle, pick rows. Equal rows become one vertex."""
    given = {name: values for name, values in attributes.items() if values is not None}
    kept, places = distinct(np.hstack([positions, *given.values()], dtype=np.float32))
    given = {name: values.take(kept, axis=0) for name, values in given.items()}
    return Mesh(positions.take(kept, axis=0), places[corners].reshape(-1, 3), **given)


def finite(normals: Array) -> Array:
    """`normals` with zeros, which count as missing, in place of those that hold NaN or infinity."""
    good = np.isfinite(normals)
    return normals if good.all() else np.where(good.all(1, keepdims=True), normals, 0)


def with_missing_normals(mesh: Mesh, crease_angle: float) -> Mesh:
    """`mesh` with normals made wherever the file gave none, or gave zeros."""
    if (given := mesh._given_normals) is None:
        return mesh.with_normals(crease_angle=crease_angle)
    usable = np.einsum("ij,ij->i", given, given) > 0
    if usable.all():
        return mesh
    made = mesh.with_normals(crease_angle=crease_angle)
    sources = np.zeros(len(made.positions), np.int32)
    sources[made.faces] = mesh.faces
    return made.replace(normals=np.where(usable[sources, None], given[sources], made.normals))


def linear_colors(colors: Array) -> Array:
    """Vertex colours that a file stores as sRGB: whole numbers, or fractions of 1 or of 255."""
    if colors.dtype == np.uint16:
        colors = colors / 65535
    elif colors.dtype == np.uint8 or colors.max(initial=0) > 2:
        colors = colors / 255
    return np.hstack([decode_srgb(colors[:, :3]), colors[:, 3:]])


def by_number(mesh: Mesh, numbers: Array) -> Iterator[tuple[int, Mesh]]:
    """Each of `numbers`, which has one per face, in rising order, with the mesh of its faces."""
    if not len(numbers):
        return
    if (numbers == numbers[0]).all():
        yield int(numbers[0]), mesh
        return
    order = np.argsort(numbers, kind="stable")
    for chosen in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        sources, faces = np.unique(mesh.faces[chosen], return_inverse=True)
        yield int(numbers[chosen[0]]), mesh._gathered(sources, faces.reshape(-1, 3))
