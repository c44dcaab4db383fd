"""Floors and walls: large, plain objects, which would take most of a shadow map's texels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import vectors
from lightlab.rendering.lens import Lens
from lightlab.scene.lights import DirectionalLight, LightSource, LocalLight
from lightlab.scene.mesh import Mesh

Points = NDArray[np.float64]

MOST_WALLS = 6
LARGER = 4  # how many times the size of all else a wall must be
_GRID = np.mgrid[-1:1:17j, -1:1:17j].reshape(2, -1).T  # where the view is probed


class Extent(NamedTuple):
    """An object, as the corners of a box in world space."""

    corners: Points
    casts: bool
    mesh: Mesh | None  # None if its vertices move
    has_roof: bool  # its near side casts, as that of an inverted hull does not
    has_holes: bool


class Box:
    """The six sides of an extent. Those that have no area have a normal of zero."""

    def __init__(self, corners: Points) -> None:
        self._origin, self._edges = corners[0], corners[[4, 2, 1]] - corners[0]
        edges = self._edges.tolist()
        normals = np.array([vectors.cross(edges[k - 2], edges[k - 1]) for k in range(3)])
        self.normals = np.vstack([normals, -normals])
        self.heights = (self.normals @ corners.T).max(1)

    def holds(self, point: ArrayLike) -> bool:
        """Whether a point is inside."""
        return bool((self.normals @ np.asarray(point) < self.heights).all())

    def spans(self, points: Points) -> NDArray[np.bool_]:
        """For each point in the plane of a side: whether it is on that side."""
        along, squares = (points - self._origin) @ self._edges.T, (self._edges**2).sum(1)
        return (abs(along - squares / 2) <= squares * 0.500001).all(1)

    def facing(self, points: Points, slack: float, lights: Sequence[LightSource]) -> int | None:
        """A side that the points, give or take `slack`, and the lights are all beyond."""
        normals = self.normals
        clear = (normals @ points.T).min(1) + slack * np.abs(normals).max(1) > self.heights
        for light in lights:
            if isinstance(light, DirectionalLight):
                clear &= normals @ light.direction > 0
            elif isinstance(light, LocalLight):
                clear &= normals @ light.position > self.heights
        return int(clear.argmax()) if clear.any() else None


def walls(
    extents: Sequence[Extent], corners: Points, lights: Sequence[LightSource], view: Lens
) -> list[int]:
    """Two or more large extents that cast no shadow in view, so that no map needs them.

    With the lights and the eye in front of each, they shade only what they also hide.
    """
    sizes = np.ptp(corners, axis=1).max(1)
    if len(sizes) < 3 or (sizes > LARGER * sizes.min()).sum() < 2:
        return []
    order = np.argsort(-sizes).tolist()
    for count in range(min(MOST_WALLS, len(order) - 1), 1, -1):
        large, rest = order[:count], order[count:]
        if sizes[large[-1]] <= LARGER * size_of(corners[rest].reshape(-1, 3)):
            continue
        is_solid = all(is_plain(extents[k].mesh) and not extents[k].has_holes for k in large)
        if is_solid and any(extents[k].casts for k in rest):
            boxes = [Box(corners[k]) for k in large]
            if _hide_their_shadows(boxes, corners[rest].mean(1), lights, view):
                return large
    return []


def _hide_their_shadows(
    boxes: Sequence[Box], points: Points, lights: Sequence[LightSource], view: Lens
) -> bool:
    """Whether each box faces the points, the lights and the eye, and none shows past another."""
    aside, ahead = _GRID * view.reach @ view.axes[:2], -np.array(view.axes[2])
    starts, rays = (view.eye + aside, ahead) if view.orthographic else (view.eye, ahead + aside)
    crossings, hits = [], []
    for box in boxes:
        if (side := box.facing(np.vstack([points, starts]), 0, lights)) is None:
            return False
        normal, height = box.normals[side], box.heights[side]
        with np.errstate(all="ignore"):
            steps = (height - starts @ normal) / (rays @ normal)
            is_hit = (steps > 0) & box.spans(starts + steps[:, None] * rays)
        crossings.append(np.where(steps > 0, steps, np.inf))
        hits.append(np.where(is_hit, steps, np.inf))
    seen = np.min(hits, 0)
    return bool(((seen == np.inf) | (seen == np.min(crossings, 0))).all())


def size_of(points: Points) -> float:
    """The longest side of the box around some points."""
    return float((points.max(0) - points.min(0)).max())


def is_plain(mesh: Mesh | None) -> bool:
    """Whether a mesh is flat, or a box."""
    if mesh is None:
        return False
    low, high = mesh.bounds
    if (high - low).min() <= 1e-6 * (high - low).max():
        return True
    corners = mesh.positions[mesh.faces[:13]]
    on_a_side = ((corners == low).all(1) | (corners == high).all(1)).any(1)
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    whole = 4 * np.dot(high - low, np.roll(high - low, 1))
    return (
        len(mesh.faces) == 12
        and bool(on_a_side.all())
        and math.isclose(areas.sum(), whole, rel_tol=1e-4)
    )
