"""What is worked out from a mesh's arrays: bounds, normals and tangents."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightlab import _core

Array = NDArray[Any]


def unit(vectors: Array) -> Array:
    """Each of the (..., 3) `vectors` at length 1, or left at zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def bounds(positions: Array, faces: Array) -> Array:
    """The lowest and highest corner of the box around the faces."""
    box = np.empty((2, 3))
    _core.mesh_bounds((positions, faces), box)
    return box


def weld(rows: Array) -> Array:
    """For each of the float32 `rows`, the index of the first that equals it."""
    firsts = np.empty(len(rows), np.int32)
    _core.weld(np.ascontiguousarray(rows), firsts)
    return firsts


def smooth_normals(positions: Array, faces: Array) -> Array:
    """The angle-weighted mean of the faces' normals at each vertex."""
    normals = np.empty_like(positions)
    _core.smooth_normals((positions, faces), normals)
    return normals


class Split(NamedTuple):
    """A mesh with copies of some vertices added, so that each has one normal or one tangent."""

    sources: Array  # The vertex that each one is, or copies.
    faces: Array
    values: Array


def creased_normals(positions: Array, faces: Array, degrees: float) -> Split:
    """Normals that are hard where faces meet at over `degrees`."""
    # The margin keeps rounding from hardening some of the edges that meet at just this angle.
    return _split(
        _core.creased_normals, positions, faces, 3, math.cos(math.radians(degrees)) - 1e-6
    )


def tangents(positions: Array, faces: Array, normals: Array, uvs: Array | None) -> Split:
    """Unit tangents with their handedness. Without uvs they point east around the Y axis."""
    if uvs is None:
        uvs, twins = np.zeros((len(positions), 2), np.float32), np.zeros(len(positions), np.int32)
    else:
        twins = weld(np.hstack([positions, normals, uvs]))
    return _split(_core.make_tangents, positions, faces, 4, normals, uvs, twins)


def _split(
    make: Callable[..., int], positions: Array, faces: Array, width: int, *more: Any
) -> Split:
    room = len(positions) + faces.size
    sources, values = np.empty(room, np.int32), np.empty((room, width), np.float32)
    new_faces = np.empty_like(faces)
    count = make((positions, faces), *more, new_faces, sources, values)
    return Split(sources[:count], new_faces, values[:count].copy())
