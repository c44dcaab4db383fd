"""Many integrals over rectangles at once, each refined where it needs to be."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import legendre
from numpy.typing import NDArray

Array = NDArray[np.float64]
# (which integral each cell belongs to, the cells, points in the unit square) -> the integrand,
# `(points, cells, channels)`. A cell is (x, y, width, height).
Integrand = Callable[[NDArray[np.intp], Array, Array], NDArray[Any]]

_ORDER = 7
_MOST_ROUNDS = 24
_MOST_CELLS = 4096  # of one integral in one round; noise would otherwise be refined for ever


def _rules() -> tuple[Array, Array]:
    """Points in the unit square, and five rows of weights: the integral, then two that give the
    highest Legendre coefficients along x, and two along y, which are 0 for a smooth integrand.

    Lobatto's rule has points on a cell's edges, so no step or ridge can hide there.
    """
    top = legendre.Legendre.basis(_ORDER - 1)
    nodes = np.concatenate([[-1], top.deriv().roots().real, [1]])
    whole = 1 / (_ORDER * (_ORDER - 1) * top(nodes) ** 2)
    tails = whole * legendre.legvander(nodes, _ORDER - 1).T[-2:]
    pairs = [(whole, whole), *((tail, whole) for tail in tails), *((whole, tail) for tail in tails)]
    inside = 0.5 + nodes * (0.5 - 1e-9)  # a step on an edge is seen from the cell's own side
    points = np.stack(np.meshgrid(inside, inside, indexing="ij"), -1).reshape(-1, 2)
    return points, np.array([np.outer(*pair).ravel() for pair in pairs])


_POINTS, _WEIGHTS = _rules()


def grid(x_edges: Array, y_edges: Array) -> Array:
    """`(integrals, cells, 4)`: the cells between each integral's row of edges."""
    x, y = x_edges[:, None, :], y_edges[:, :, None]
    parts = np.broadcast_arrays(x[..., :-1], y[:, :-1], np.diff(x), np.diff(y, axis=1))
    return np.stack(parts, -1).reshape(len(x), -1, 4)


def integrate(integrand: Integrand, start: Array, tolerance: float) -> Array:
    """An integral over each row of the cells `start`, as `(integrals, 3)`.

    A cell is halved while its estimated error is over `tolerance` times its integral's size.
    """
    count = len(start)
    owners, cells = np.repeat(np.arange(count), start.shape[1]), start.reshape(-1, 4)
    totals, sizes = np.zeros((count, 3)), np.zeros(count)
    for rounds_left in reversed(range(_MOST_ROUNDS)):
        samples = integrand(owners, cells, _POINTS)
        sums = np.tensordot(_WEIGHTS, samples, 1) * (cells[:, 2] * cells[:, 3])[:, None]
        size, *tails = np.maximum.reduce([*np.moveaxis(abs(sums), -1, 0)])
        errors = np.stack([tails[0] + tails[1], tails[2] + tails[3]], -1)
        allowed = tolerance * (sizes + np.bincount(owners, size, count))
        rough = errors.max(-1) > allowed[owners]
        rough &= (np.bincount(owners, rough, count) <= _MOST_CELLS / 2)[owners] & (rounds_left > 0)
        done = ~rough
        np.add.at(totals, owners[done], sums[0, done])
        if done.all():
            break
        sizes += np.bincount(owners[done], size[done], count)
        owners, cells = np.tile(owners[rough], 2), _halves(cells[rough], errors[rough].argmax(-1))
    return totals


def _halves(cells: Array, axes: NDArray[np.intp]) -> Array:
    step = cells[:, 2:] * np.eye(2)[axes] / 2
    sizes = cells[:, 2:] - step
    return np.block([[cells[:, :2], sizes], [cells[:, :2] + step, sizes]])
