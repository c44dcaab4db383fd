"""Splitting a mesh's triangles before it is drawn."""

import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lightlab import _core
from lightlab.base import arguments
from lightlab.base.frozen import Record
from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh

MAX_FACTOR = 1024
MAX_TRIANGLES = 20_000_000
DEFAULT_EDGE_LENGTH = 8


class Tessellation(Record):
    """How finely to split triangles, to give `displace` more vertices or to round an outline.

    `factor` alone splits every edge into that many parts. `edge_length` splits each edge into parts
    of at most that many pixels on screen, and then `factor` is the most parts it may get. With
    neither, parts are 8 pixels long. `smoothing`, from 0 to 1, bulges the faces to follow their
    normals (Phong tessellation); 0.5 is closest to a sphere.
    """

    factor: int | None
    edge_length: float | None
    smoothing: float

    def __init__(
        self, *, factor: int | None = None, edge_length: float | None = None, smoothing: float = 0
    ) -> None:
        if factor is not None:
            factor = arguments.integer("factor", factor, 1, MAX_FACTOR)
        if edge_length is not None:
            edge_length = arguments.positive("edge_length", edge_length)
        smoothing = arguments.number("smoothing", smoothing, 0, 1)
        self._store(factor=factor, edge_length=edge_length, smoothing=smoothing)


class _Result(NamedTuple):
    settings: tuple[float, bool]
    factors: Array
    mesh: Mesh


# A mesh may be drawn by several objects, so a few results are kept, the latest first. Older ones
# stay only while they are small.
_KEPT_RESULTS, _KEPT_TRIANGLES = 8, 1_000_000
_results: weakref.WeakKeyDictionary[Mesh, list[_Result]] = weakref.WeakKeyDictionary()


def tessellate(
    mesh: Mesh,
    tessellation: Tessellation,
    *,
    eye: ArrayLike | None = None,
    pixels_per_unit: float = 256,
    sealed: bool = False,
) -> Mesh:
    """`mesh` with its triangles split. While no edge's factor changes, it is the same object.

    `eye` is the camera's position in the mesh's space. `pixels_per_unit` is the length on screen of
    one unit at distance 1 from it, or at any distance without an `eye`.

    Faces that met still meet, bit for bit. Displacement can pull them apart at hard edges and uv
    seams, so `sealed` joins the two sides with triangles that have no area until it does.
    """
    factors = _edge_factors(mesh, tessellation, eye, pixels_per_unit)
    if not sealed and factors.max(initial=1) == 1:
        return mesh
    settings = tessellation.smoothing, sealed
    earlier = _results.get(mesh, [])
    for result in earlier:
        if result.settings == settings and np.array_equal(result.factors, factors):
            return result.mesh

    channels = {"normals": mesh.normals} | mesh._vertex_values("positions", "normals")
    made = _core.tessellate(
        (mesh.positions, mesh.faces), factors, *settings, MAX_TRIANGLES, tuple(channels.values())
    )
    if made is None:
        raise ValueError(
            f"{tessellation} would split a mesh of {len(mesh.faces):,} triangles into more than "
            f"{MAX_TRIANGLES:,}; lower factor or raise edge_length"
        )
    count, (faces, positions, *values) = made
    split = Mesh._adopting(positions, faces[:count], **dict(zip(channels, values, strict=True)))
    older = earlier[: _KEPT_RESULTS - 1]
    while sum(len(result.mesh.faces) for result in older) > _KEPT_TRIANGLES:
        older.pop()
    _results[mesh] = [_Result(settings, factors, split), *older]
    return split


def _edge_factors(
    mesh: Mesh, tessellation: Tessellation, eye: ArrayLike | None, pixels_per_unit: float
) -> Array:
    """(m, 3): the parts of the edge that starts at each corner."""
    most = tessellation.factor or MAX_FACTOR
    factors = np.full(mesh.faces.shape, most, np.uint16)
    if tessellation.edge_length or not tessellation.factor:
        _core.edge_factors(
            (mesh.positions, mesh.faces),
            eye is not None,
            (0, 0, 0) if eye is None else arguments.vector3("eye", eye),
            arguments.number("pixels_per_unit", pixels_per_unit, 0)
            / (tessellation.edge_length or DEFAULT_EDGE_LENGTH),
            most,
            factors,
        )
    return factors
