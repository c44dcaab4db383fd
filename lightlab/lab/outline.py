"""Finds the outline of a ball in a picture."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lightlab.base import optional

Array = NDArray[np.floating[Any]]

_SIDE = 200  # pixels of the copy that is searched; edges are then placed to a tenth of one
_MOST_EDGES, _FEWEST_EDGES = 5000, 16
_FAINTEST_EDGE = 0.004  # per pixel, in sRGB from 0 to 1
_ALIGNED = 0.96  # the cosine within which an edge runs along a circle
_LEAST_SUPPORT = 0.3
# A square touches a circle along a third of its length, but its edges face only four ways.
_WAYS, _MOST_IN_FOUR_WAYS = 36, 0.6


class Circle(NamedTuple):
    """In pixels, from the picture's top left corner."""

    x: float
    y: float
    radius: float


class _Edges(NamedTuple):
    points: Array
    normals: Array
    clarity: Array  # 0 to 1: how far each stands out from the picture's grain


class _Found(NamedTuple):
    circle: Circle
    support: float  # the share of its length that clear edges follow


def find_circle(colors: NDArray[np.float32]) -> Circle | None:
    """The ball in a `(height, width, channels)` picture, if one is there.

    Edges vote for centres along their normals (Kimme, Ballard and Sklansky 1975). Painted bands and
    highlights are round too, so the clearest circle gives way to a fair one around it.
    """
    ndimage = optional.require("scipy.ndimage", "Finding a painted sphere", package="scipy")
    height, width, _ = colors.shape
    scale = max(height, width, _SIDE) / _SIDE
    size = max(round(width / scale), 1), max(round(height / scale), 1)
    box = Image.Resampling.BOX
    small = np.array([Image.fromarray(c).resize(size, box) for c in np.moveaxis(colors, -1, 0)])
    edges = _edges(ndimage, small)
    found = [_refined(guess, edges) for guess in _guesses(ndimage, edges, size)]
    found = [item for item in found if item.support >= _LEAST_SUPPORT]
    if not found:
        return None
    clearest = max(found, key=lambda item: item.support**2 * item.circle.radius)
    around = [item for item in found if _encloses(item, clearest)]
    best = max(around or [clearest], key=lambda item: item.support).circle
    across, down = width / size[0], height / size[1]
    return Circle((best.x + 0.5) * across, (best.y + 0.5) * down, best.radius * scale)


def _encloses(outer: _Found, inner: _Found) -> bool:
    """With a gap all around: a circle that touches `inner` is supported by the same edges."""
    gap = outer.circle.radius - inner.circle.radius - math.dist(outer.circle[:2], inner.circle[:2])
    return gap > 0.06 * outer.circle.radius and outer.support > 0.4 * inner.support


def _edges(ndimage: Any, planes: Array) -> _Edges:
    """Thin edges (Canny 1986, with Di Zenzo's colour gradient)."""
    dx, dy = (
        ndimage.gaussian_filter(planes, (0, 1, 1), order, mode="nearest")
        for order in ((0, 0, 1), (0, 1, 0))
    )
    xx, xy, yy = (dx * dx).sum(0), (dx * dy).sum(0), (dy * dy).sum(0)
    strength, angle = np.sqrt(xx + yy), np.arctan2(2 * xy, xx - yy) / 2
    at = np.array(np.nonzero(strength > _FAINTEST_EDGE))
    here, step = strength[*at], np.array([np.sin(angle[*at]), np.cos(angle[*at])])
    before, after = (
        ndimage.map_coordinates(strength, at + way * step, order=1, mode="nearest")
        for way in (-1, 1)
    )
    bend = 2 * here - before - after
    ridge = np.flatnonzero((here >= before) & (here > after) & (bend > 0.1 * here))
    kept = ridge[np.argsort(-here[ridge])[:_MOST_EDGES]]
    places = at[:, kept] + step[:, kept] * ((after - before)[kept] / (2 * bend[kept]))
    grain = 3 * np.median(strength) + _FAINTEST_EDGE
    return _Edges(places[::-1].T, step[::-1, kept].T, 1 / (1 + (grain / here[kept]) ** 2))


def _guesses(ndimage: Any, edges: _Edges, size: tuple[int, int]) -> list[Circle]:
    """For each radius, the centre with the most votes. Votes are counted in cells of 2×2."""
    columns, rows = size[0] // 2 + 1, size[1] // 2 + 1
    (points, normals, clarity), guesses = edges, []
    for radius in np.arange(max(min(size) / 16, 5), 0.56 * min(size), 2):
        x, y = np.rint(np.vstack([points + radius * normals, points - radius * normals]).T / 2)
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        cells = (y * columns + x)[inside].astype(int)
        votes = np.bincount(cells, np.tile(clarity, 2)[inside], rows * columns)
        peak = ndimage.gaussian_filter(votes.reshape(rows, columns), 1).argmax()
        guesses.append(Circle(2.0 * (peak % columns), 2.0 * (peak // columns), radius))
    return guesses


def _refined(circle: Circle, edges: _Edges) -> _Found:
    """The circle through the edges near `circle`."""
    points, normals, clarity = edges
    for slack in (3.5, 2.5, 1.5, 1.0):
        rays = points - circle[:2]
        distances = np.hypot(*rays.T)
        near = abs(distances - circle.radius) < slack + 0.015 * circle.radius
        near &= abs((rays * normals).sum(1)) > _ALIGNED * distances
        if near.sum() < _FEWEST_EDGES:
            return _Found(circle, 0.0)
        # Kåsa 1976: |p|² = 2 p·c + r² - |c|² is linear in its unknowns.
        terms = np.column_stack([2 * rays[near], np.ones(near.sum())])
        x, y, rest = np.linalg.lstsq(terms, distances[near] ** 2)[0].tolist()
        circle = Circle(float(circle.x + x), float(circle.y + y), (rest + x * x + y * y) ** 0.5)
    outward = normals[near] * np.sign((rays * normals).sum(1))[near, None]
    ways = np.rint(np.arctan2(*outward.T) / (2 * np.pi) * _WAYS) % _WAYS
    if np.sort(np.bincount(ways.astype(int)))[-4:].sum() > _MOST_IN_FOUR_WAYS * len(ways):
        return _Found(circle, 0.0)
    arcs = np.zeros(max(round(2.5 * circle.radius), _FEWEST_EDGES))  # each a few pixels long
    turns = np.arctan2(*rays[near].T) / (2 * np.pi)
    np.maximum.at(arcs, np.floor(turns * len(arcs)).astype(int), clarity[near])
    return _Found(circle, float(arcs.mean()))
