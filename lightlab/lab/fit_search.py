"""The search for the place at which a fit's differences are least."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import optional
from lightlab.lab.fit_targets import spread
from lightlab.lab.fit_unknowns import Array, Unknowns

_NOT_A_NUMBER = 10.0  # the residual that stands for a NaN or an infinity, so the search backs away
# Shares of a range. The long step feels the slope of a model that has hard edges, and the leap
# the effect of a count, such as that of a toon's bands.
_LEAP, _LONG_STEP, _SHORT_STEP = 0.4, 0.02, 1e-4
_EXACT = 1e-6  # an error that no other start could usefully beat


class Search:
    """Bounded least squares from the given values, and from the best of a scan of the ranges."""

    def __init__(self, differences: Callable[[Array], NDArray[Any]], unknowns: Unknowns) -> None:
        self._optimize = optional.require("scipy.optimize", "Fitting", package="scipy")
        self.differences, self._unknowns, self.evaluations = differences, unknowns, 0
        self._last: tuple[bytes, Array] = b"", np.zeros(0)

    def residuals(self, places: Array) -> Array:
        """The differences, flat and finite. The solver asks for the same point twice running."""
        if places.tobytes() != self._last[0]:
            self.evaluations += 1
            found = self.differences(places).ravel()
            found = np.where(np.isfinite(found), found, _NOT_A_NUMBER).astype(float, copy=False)
            self._last = places.tobytes(), found
        return self._last[1]

    def error(self, places: Array) -> float:
        """The root mean square of the residuals."""
        return math.sqrt(np.square(self.residuals(places)).mean())

    def slopes(self, places: Array, step: float) -> Array:
        """A row for each unknown, by steps that stay within the ranges."""
        here = self.residuals(places)
        steps = self._steps(places, step)
        changes = np.array([self.residuals(places + move) - here for move in np.diag(steps)])
        return changes / steps[:, None]

    def matters(self, places: Array) -> NDArray[np.bool_]:
        """Which unknowns have any effect here."""
        return (abs(self.slopes(places, _LONG_STEP)) + abs(self.slopes(places, _LEAP))).sum(1) > 0

    def _steps(self, places: Array, step: float) -> Array:
        return np.where(places + step > self._unknowns.limits[1], -step, step)

    def is_finite_around(self, places: Array) -> bool:
        """NaN next door stops a search dead: a negative number has a power 100, but no 100.1."""
        nearby = places + self._steps(places, _SHORT_STEP)
        return bool(np.isfinite(self.differences(nearby)).all())

    def explored(self, max_steps: int) -> Array:
        """The best point that rough descents from several starts reach."""
        start = self._unknowns.start
        scan = sorted(spread(8 + 4 * len(start), len(start)), key=self.error)
        rough: list[Any] = []
        for places in (start, *scan[:2]):
            rough.append(self._descend(places, _LONG_STEP, 1e-3, min(max_steps, 25)))
            agree = len(rough) > 1 and abs(rough[-1].x - rough[-2].x).max() < _LONG_STEP
            if agree or self.error(rough[-1].x) < _EXACT:
                break
        return min(rough, key=lambda end: end.cost).x

    def polished(self, places: Array, max_steps: int) -> tuple[Array, bool]:
        """The best point near `places`, and whether the search came to rest there."""
        best = self._descend(places, _SHORT_STEP, 1e-7, max_steps)
        return best.x, best.status > 0

    def _descend(self, places: Array, step: float, tolerance: float, max_steps: int) -> Any:
        low, high = self._unknowns.limits
        # From a point on a bound, or at the origin, the solver's first steps would be tiny.
        inside = np.clip(places, low + step, high - step)
        return self._optimize.least_squares(
            lambda at: np.append(math.sqrt(np.square(self.residuals(at)).sum()), 0 * at),
            inside,
            lambda at: _condensed(self.residuals(at), self.slopes(at, step)),
            (low, high),
            ftol=tolerance,
            xtol=tolerance,
            max_nfev=max_steps,
        )


def _condensed(residuals: Array, slopes: Array) -> Array:
    """A Jacobian of a few rows that gives the same step, for residuals of (their length, 0, ...).

    The solver would otherwise decompose thousands of rows, on BLAS threads that stall when a core
    is busy. `einsum` uses none.
    """
    length = math.sqrt(np.square(residuals).sum())
    along = np.einsum("in,n", slopes, residuals) / (length or 1)
    squares, axes = np.linalg.eigh(np.einsum("in,jn", slopes, slopes) - np.outer(along, along))
    return np.vstack([along, (axes * np.sqrt(np.maximum(squares, 0))).T])
