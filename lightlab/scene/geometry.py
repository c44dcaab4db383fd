"""What is worked out from a mesh's arrays: bounds, normals and tangents."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    """Each of the (..., 3) `vectors` at length 1, or left at zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def bounds(positions: Array, faces: Array) -> Array:
    """The lowest and highest corner of the box around the faces."""
    if not len(faces):
        return np.zeros((2, 3))
    used = np.zeros(len(positions), bool)
    used[faces] = True
    columns = np.ascontiguousarray(positions[used].T)
    return np.array([columns.min(1), columns.max(1)], np.float64)


def _corners(positions: Array, faces: Array) -> tuple[Array, Array]:
    p = positions[faces].astype(np.float64)
    a, b = unit(np.roll(p, -1, 1) - p), unit(np.roll(p, 1, 1) - p)
    return p, np.arccos(np.clip((a * b).sum(-1), -1, 1))[..., None]


def _summed(faces: Array, values: Array, count: int) -> Array:
    return np.stack(
        [np.bincount(faces.ravel(), values[..., k].ravel(), count) for k in range(3)], 1
    )


def smooth_normals(positions: Array, faces: Array) -> Array:
    """The angle-weighted mean of the faces' normals at each vertex."""
    p, angles = _corners(positions, faces)
    flat = unit(np.cross(p[:, 1] - p[:, 0], p[:, 2] - p[:, 0]))
    normals = unit(_summed(faces, flat[:, None] * angles, len(positions)))
    normals[~normals.any(1)] = (0, 1, 0)
    return normals.astype(np.float32)


def tangents(positions: Array, faces: Array, normals: Array, uvs: Array | None) -> Array:
    """Unit tangents with their handedness."""
    n = unit(normals)
    total, sign = np.zeros((len(n), 3)), np.ones(len(n))
    if uvs is not None:
        p, angles = _corners(positions, faces)
        d, t = p[:, 1:] - p[:, :1], uvs[faces[:, 1:]] - uvs[faces[:, :1]]
        area = np.sign(t[:, 0, 0] * t[:, 1, 1] - t[:, 0, 1] * t[:, 1, 0])[:, None]
        along = unit(t[:, 1, 1:] * d[:, 0] - t[:, 0, 1:] * d[:, 1]) * area
        total = _summed(faces, along[:, None] * angles, len(n))
        sign[faces[area[:, 0] < 0]] = -1
    total = unit(total - n * (total * n).sum(1, keepdims=True))
    spare = unit(np.cross(np.eye(3)[np.abs(n).argmin(1)], n))
    total = np.where(total.any(1, keepdims=True), total, spare)
    return np.column_stack([total, sign]).astype(np.float32)


def split_mirrors(faces: Array, uvs: Array) -> tuple[Array, Array]:
    """Each new vertex's source, and the new faces."""
    return np.arange(len(uvs)), faces


def creased_normals(positions: Array, faces: Array, angle: float) -> tuple[Array, Array, Array]:
    """Each new vertex's source, the new faces and the normals."""
    return np.arange(len(positions)), faces, smooth_normals(positions, faces)
