"""Triangle meshes."""

import functools
import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments, limits
from lightlab.base.color import decode_srgb
from lightlab.base.frozen import Frozen
from lightlab.scene import geometry

Floats = NDArray[np.float32]

# Degrees. A 45° chamfer and an icosahedron stay hard; a cylinder of ten sides turns smooth.
CREASE_ANGLE = 40

_WAYS = np.indices((5, 5, 5), float).reshape(3, -1).T - 2
_WAYS = _WAYS[abs(_WAYS).max(1) == 2]


class Mesh(Frozen):
    """Triangles, counter-clockwise seen from the front, with values at their vertices.

    `positions` is (n, 3) and `faces` (m, 3) indices into it. The rest have a row per vertex:
    `normals` (n, 3), `uvs` (n, 2), `colors` (RGB or RGBA: linear, or sRGB if 8-bit) and
    `tangents` (n, 4). Normals and tangents that are left out are made when first read.
    """

    positions: Floats
    faces: NDArray[np.int32]
    uvs: Floats | None
    colors: Floats | None
    _given_normals: Floats | None
    _given_tangents: Floats | None

    def __init__(
        self,
        positions: ArrayLike,
        faces: ArrayLike,
        *,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
    ) -> None:
        points = _rows("positions", positions, None, 3)
        count = len(points)
        self._store(
            positions=points,
            faces=_faces(faces, count),
            uvs=None if uvs is None else _rows("uvs", uvs, count, 2),
            colors=None if colors is None else _colors(colors, count),
            _given_normals=None if normals is None else _rows("normals", normals, count, 3),
            _given_tangents=None if tangents is None else _rows("tangents", tangents, count, 4),
        )

    @staticmethod
    def _adopting(positions: Floats, faces: NDArray[np.int32], **values: Floats | None) -> Mesh:
        """A mesh of arrays that are already in their stored form and that nothing else changes."""
        for array in (positions, faces, *values.values()):
            if array is not None:
                arguments.read_only(array)
        mesh = object.__new__(Mesh)
        mesh._store(
            positions=positions,
            faces=faces,
            uvs=values.get("uvs"),
            colors=values.get("colors"),
            _given_normals=values.get("normals"),
            _given_tangents=values.get("tangents"),
        )
        return mesh

    def _arguments(self) -> dict[str, Any]:
        return {
            "positions": self.positions,
            "faces": self.faces,
            "normals": self._given_normals,
            "uvs": self.uvs,
            "colors": self.colors,
            "tangents": self._given_tangents,
        }

    def __repr__(self) -> str:
        extras = self._vertex_values("positions")
        held = f", with {', '.join(extras)}" if extras else ""
        return f"<Mesh of {len(self.faces):,} triangles and {len(self.positions):,} vertices{held}>"

    @functools.cached_property
    def normals(self) -> Floats:
        """(n, 3): the given normals, or else the angle-weighted mean of the faces around."""
        if self._given_normals is not None:
            return self._given_normals
        return arguments.read_only(geometry.smooth_normals(self.positions, self.faces))

    @property
    def tangents(self) -> Floats:
        """(n, 4): the given tangents, or else MikkTSpace's. bitangent = w · normal × tangent."""
        return self._tangent_space[0]

    @property
    def for_tangents(self) -> Mesh:
        """This mesh, with a vertex split where its faces need different tangents, as at a mirror.

        Its faces are in the same order. Where nothing needs splitting it is this very mesh.
        """
        return self._tangent_space[1] or self

    @functools.cached_property
    def _tangent_space(self) -> tuple[Floats, Mesh | None]:
        # None stands for the mesh itself: a cycle would keep its arrays until the next collection.
        if self._given_tangents is not None:
            return self._given_tangents, None
        sources, faces, made = geometry.tangents(self.positions, self.faces, self.normals, self.uvs)
        own = arguments.read_only(made)[: len(self.positions)]
        if len(made) == len(own):
            return own, None
        return own, self._gathered(sources, faces, normals=self.normals[sources], tangents=made)

    @functools.cached_property
    def bounds(self) -> NDArray[np.float64]:
        """(2, 3): the lowest and highest corner of the box around the faces."""
        return arguments.read_only(geometry.bounds(self.positions, self.faces))

    @functools.cached_property
    def extremes(self) -> Floats:
        """A few vertices that show about how far the faces reach in any direction."""
        corners = self.faces.reshape(-1)
        points = self.positions.take(corners[:: len(corners) // 6000 * 3 + 1], axis=0)
        low, high = self.bounds
        if (np.ptp(points, axis=0) < 0.97 * (high - low)).any():  # the sample missed a spike
            points = self.positions[np.bincount(corners, minlength=len(self.positions)) > 0]
        in_box = np.ascontiguousarray(((points - low) / np.where(high > low, high - low, 1)).T)
        return arguments.read_only(points[[(way @ in_box).argmax() for way in _WAYS]])

    def with_normals(self, *, crease_angle: float = CREASE_ANGLE) -> Mesh:
        """A copy with new normals, hard where faces meet at over `crease_angle` degrees.

        0 gives flat faces and 180 smooths everything. Vertices at the same place count as one, so
        a uv seam leaves no crease.
        """
        angle = arguments.number("crease_angle", crease_angle, 0, 180)
        sources, faces, normals = geometry.creased_normals(self.positions, self.faces, angle)
        return self._gathered(sources, faces, normals=normals, tangents=None)

    def transformed(self, matrix: ArrayLike) -> Mesh:
        """A copy moved by an affine 4×4 `matrix`. A mirroring one keeps the outside outside."""
        affine = arguments.array("matrix", matrix, (4, 4))
        if not np.allclose(affine[3], (0, 0, 0, 1)):
            raise ValueError(f"matrix's last row must be (0, 0, 0, 1), not {affine[3].tolist()}")
        linear = affine[:3, :3]
        # Cofactors carry normals as the inverse transpose does, and exist for a flattening matrix.
        cofactors = np.cross(linear[[1, 2, 0]], linear[[2, 0, 1]])
        handedness = -1 if linear[0] @ cofactors[0] < 0 else 1
        normals, tangents = self._given_normals, self._given_tangents
        if normals is not None:
            normals = geometry.unit(normals @ (handedness * cofactors.T))
        if tangents is not None:
            along = geometry.unit(tangents[:, :3] @ linear.T)
            tangents = np.column_stack([along, handedness * tangents[:, 3]])
        return self.replace(
            positions=self.positions @ linear.T + affine[:3, 3],
            faces=self.faces[:, ::handedness],
            normals=normals,
            tangents=tangents,
        )

    def _gathered(self, sources: NDArray[Any], faces: NDArray[Any], **changes: Any) -> Mesh:
        """A mesh of `faces` whose vertex i is this one's vertex sources[i], but for `changes`."""
        kept = {name: v.take(sources, axis=0) for name, v in self._vertex_values(*changes).items()}
        return Mesh._adopting(faces=faces.astype(np.int32, copy=False), **kept, **changes)

    def _vertex_values(self, *except_for: str) -> dict[str, Floats]:
        """The given arrays that have a row per vertex."""
        return {
            name: values
            for name, values in self._arguments().items()
            if values is not None and name not in ("faces", *except_for)
        }


def as_mesh(name: str, value: Any) -> Mesh:
    """A `Mesh`, from one or from a `trimesh.Trimesh`."""
    if isinstance(value, Mesh):
        return value
    if not all(hasattr(value, part) for part in ("vertices", "faces", "visual")):
        hint = " ll.load_mesh(path) reads a file." if isinstance(value, str | os.PathLike) else ""
        hint = " Its to_mesh() gives one." if hasattr(type(value), "to_mesh") else hint
        raise TypeError(
            f"{name} must be a lightlab Mesh or a trimesh.Trimesh, "
            f"not {arguments.describe(value)}.{hint}"
        )
    visual, faces = value.visual, value.faces
    uvs = getattr(visual, "uv", None)
    colors = visual.vertex_colors if visual.kind == "vertex" else None
    # Reading vertex_normals would make smooth ones; only those already there can be authored.
    normals = value.vertex_normals if "vertex_normals" in value._cache else None
    mesh = Mesh(value.vertices, faces, normals=normals, uvs=uvs, colors=colors)
    if normals is None:
        mesh = mesh.with_normals()
    if visual.kind == "face":
        corners = mesh.faces.ravel()
        colors = _colors(np.repeat(visual.face_colors, 3, axis=0), len(corners))
        mesh = mesh._gathered(corners, np.arange(len(corners)).reshape(-1, 3), colors=colors)
    return mesh


def _rows(name: str, value: ArrayLike, count: int | None, width: int) -> Floats:
    given = arguments.numeric(name, value)
    if given.shape == (0,):
        given = given.reshape(0, width)
    if given.ndim and len(given) > limits.MESH_VERTICES:
        raise ValueError(
            f"{name} must hold at most {limits.MESH_VERTICES:,} vertices, not {len(given):,}"
        )
    return arguments.array(name, given, (count, width), np.float32)


def _faces(value: ArrayLike, vertices: int) -> NDArray[np.int32]:
    given = arguments.numeric("faces", value)
    if given.shape in ((0,), (0, 3)):
        return arguments.read_only(np.empty((0, 3), np.int32))
    if given.ndim != 2 or given.shape[1] != 3:
        raise ValueError(f"faces must have shape (n, 3), a triangle a row, not {given.shape}")
    if given.dtype.kind not in "iu":
        raise TypeError(f"faces must hold whole numbers, not {given.dtype}")
    if len(given) > limits.MESH_TRIANGLES:
        raise ValueError(
            f"faces must hold at most {limits.MESH_TRIANGLES:,} triangles, not {len(given):,}"
        )
    if given.min() < 0 or given.max() >= vertices:
        where = np.argwhere((given < 0) | (given >= vertices))[0].tolist()
        raise ValueError(
            f"faces must index the {vertices} positions, counting from 0, "
            f"but faces{where} is {given[tuple(where)]}"
        )
    return arguments.read_only(given.astype(np.int32, order="C"))


def _colors(value: ArrayLike, count: int) -> Floats:
    given = arguments.numeric("colors", value)
    if given.shape not in ((count, 3), (count, 4)):
        raise ValueError(f"colors must have shape ({count}, 3) or ({count}, 4), not {given.shape}")
    if given.dtype == np.uint8:
        levels = np.arange(256) / 255
        given = np.column_stack([decode_srgb(levels)[given[:, :3]], levels[given[:, 3:]]])
    if given.shape[1] == 3:
        given = np.column_stack([given, np.ones(count, np.float32)])
    return _rows("colors", given, count, 4)
