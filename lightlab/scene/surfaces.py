"""Meshes from grids of points, and from several meshes."""

from collections.abc import Sequence

import numpy as np

from lightlab.scene.geometry import Array
from lightlab.scene.mesh import Mesh


def circle(segments: int) -> tuple[Array, Array]:
    """Sines and cosines from -180° to 180°. The ends are the same bits, so that a seam closes."""
    angles = np.linspace(-np.pi, np.pi, segments + 1)
    sines, cosines = np.sin(angles), np.cos(angles)
    sines[[0, -1]] = 0
    return sines, cosines


def grid(positions: Array, normals: Array, *, uvs: Array | None = None) -> Mesh:
    """The surface through (rows, columns, 3) points. u runs along a row and v up the rows.

    Triangles with two corners at one place, as at a pole or along a crease, are left out.
    """
    rows, columns, _ = positions.shape
    points = positions.astype(np.float32)
    if uvs is None:
        uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), -1)
    along = _apart(points[:, 1:], points[:, :-1])
    up = _apart(points[1:], points[:-1])
    kept = np.stack([along[:-1] & up[:, 1:], along[1:] & up[:, :-1]], -1).ravel()
    first = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1, None]
    faces = (first + np.array([0, 1, columns + 1, 0, columns + 1, columns], np.int32)).reshape(
        -1, 3
    )
    return Mesh(
        points.reshape(-1, 3),
        faces.compress(kept, axis=0),
        normals=np.broadcast_to(normals, points.shape).reshape(-1, 3),
        uvs=uvs.reshape(-1, 2),
    )


def _apart(first: Array, second: Array) -> Array:
    differs = first != second
    return differs[..., 0] | differs[..., 1] | differs[..., 2]


def revolve(profile: Array, segments: int) -> Array:
    """(rows, 2) pairs of radius and height, turned about +Y. The seam is at the back, -Z."""
    sines, cosines = circle(segments)
    radius, height = profile[:, :1], profile[:, 1:]
    return np.stack(np.broadcast_arrays(radius * sines, height, radius * cosines), -1)


def joined(parts: Sequence[Mesh]) -> Mesh:
    """One mesh of all `parts`. A part without uvs gets zeros, and one without colours white."""
    if len(parts) == 1:
        return parts[0]

    def stacked(name: str, width: int, filler: float) -> Array | None:
        arrays = [getattr(part, name) for part in parts]
        if all(values is None for values in arrays):
            return None
        return np.concatenate(
            [
                np.full((len(part.positions), width), filler) if values is None else values
                for part, values in zip(parts, arrays, strict=True)
            ]
        )

    starts = np.cumsum([0] + [len(part.positions) for part in parts]).tolist()
    return Mesh(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.faces + start for part, start in zip(parts, starts, strict=False)]),
        normals=np.concatenate([part.normals for part in parts]),
        uvs=stacked("uvs", 2, 0),
        colors=stacked("colors", 4, 1),
    )
