"""A shader ball: a carved shell around a fluted core, on a turned foot."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from lightlab.scene.geometry import Array, unit
from lightlab.scene.mesh import Mesh
from lightlab.scene.surfaces import grid, joined
from lightlab.scene.transforms import transform

# An outline is a list of corners: two coordinates, and how far back the corner is rounded off.
Outline = Sequence[tuple[float, float, float]]
# Takes an outline's two coordinates and the angle around the axis to (..., 3) points.
Shape = Callable[[Array, Array, Array], Array]

# Radians from the middle of the opening, and distance from the centre. From the back, forward.
_SHELL: Outline = [
    (np.pi, 0.80, 0),
    (2.78, 0.80, 0.04),
    (2.72, 0.88, 0.03),
    (2.12, 0.88, 0.012),
    (2.08, 0.835, 0),
    (2.04, 0.88, 0.012),
    (0.72, 0.88, 0.02),
    (0.695, 0.835, 0),
    (0.665, 0.89, 0.03),
    (0.56, 0.89, 0.05),
    (0.56, 0.78, 0.04),
    (0.74, 0.76, 0.07),
    (0.84, 0.58, 0),
]
_CORE: Outline = [(0.88, 0.66, 0), (0, 0.73, 0)]
# Radius and height, from the middle of the underside upward.
_FOOT: Outline = [
    (0, -0.96, 0),
    (0.64, -0.96, 0.015),
    (0.64, -0.87, 0.03),
    (0.56, -0.87, 0),
    (0.56, -0.84, 0.012),
    (0.37, -0.83, 0.07),
    (0.37, -0.72, 0.035),
    (0.47, -0.705, 0.02),
    (0.49, -0.65, 0.025),
    (0.38, -0.60, 0),
]


@functools.cache
def showpiece() -> Mesh:
    """A shader ball, at its best from the front and a little above, lit from the upper left.

    Its broad smooth shell shows the terminator and the rim; the grooves, the hollow and the fluted
    core show highlights, creases and shadow.
    """
    ball = joined([_turned(_SHELL, _shell, 0.055, 112), _turned(_CORE, _core, 0.028, 144)])
    facing = transform(translate=(0, 0.12, 0), rotate=(62, 36, 0))
    return joined([ball.transformed(facing), _turned(_FOOT, _lathe, 0.2, 72)])


def _lathe(radius: Array, height: Array, around: Array) -> Array:
    parts = radius * np.sin(around), height, radius * np.cos(around)
    return np.stack(np.broadcast_arrays(*parts), -1)


def _shell(polar: Array, distance: Array, around: Array) -> Array:
    return _lathe(distance * np.sin(polar), distance * np.cos(polar), around)


def _core(polar: Array, distance: Array, around: Array) -> Array:
    flutes = np.cos(8 * around) * 0.04 * np.tanh(3.5 * polar) ** 2
    return _shell(polar, distance + flutes, around + 1.6 * polar)


def _turned(outline: Outline, shape: Shape, spacing: float, segments: int) -> Mesh:
    """The surface that `shape` makes of an outline, with normals from its derivatives."""
    points, tangents = _rounded(outline, spacing)
    around = 2 * np.pi * (np.arange(segments + 1) % segments / segments - 0.5)

    def at(along: float | Array, turn: float) -> Array:
        first, second = (points + along * tangents).T[..., None]
        return shape(first, second, around + turn)

    positions = at(0, 0)
    positions[np.abs(positions) < 1e-12] = 0  # sin(π) is not quite 0, and a pole must be one point.
    # Derivatives are taken a hair inside the outline, because a pole has none around the axis.
    inset = np.where(np.arange(len(points)) == len(points) - 1, -1e-5, 1e-5)[:, None]
    near = at(inset, 0)
    normals = unit(np.cross(at(inset, 1e-7) - near, at(inset + 1e-7, 0) - near))
    lengths = np.linalg.norm(np.diff(positions[:, 0], axis=0), axis=1)
    v = np.append(0, lengths.cumsum()) / lengths.sum()
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, segments + 1), v), -1)
    return grid(positions, normals, uvs=uvs)


def _rounded(outline: Outline, spacing: float) -> tuple[Array, Array]:
    """Points along an outline and its direction at each. A sharp corner comes twice."""
    table = np.array(outline)
    corners, rounding = table[:, :2], table[:, 2:]
    forward = unit(np.diff(corners, axis=0))
    starts, ends = corners[:-1] + rounding[:-1] * forward, corners[1:] - rounding[1:] * forward
    points, tangents = [], []
    for i, (start, end) in enumerate(zip(starts, ends, strict=True)):
        if rounding[i, 0]:  # A quadratic Bézier curve from the last side's end to this one's start.
            t = np.linspace(0, 1, 4 + int(rounding[i, 0] * 80))[1:-1, None]
            points.append((1 - t) ** 2 * ends[i - 1] + 2 * t * (1 - t) * corners[i] + t**2 * start)
            tangents.append(unit((1 - t) * forward[i - 1] + t * forward[i]))
        count = 2 + int(np.linalg.norm(end - start) / spacing)
        points.append(np.linspace(start, end, count))
        tangents.append(np.tile(forward[i], (count, 1)))
    return np.concatenate(points), np.concatenate(tangents)
