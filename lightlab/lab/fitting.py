"""Finds the parameters with which a model best matches a target."""

import functools
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments, optional
from lightlab.base.color import Color, color
from lightlab.lab import fit_targets, stage
from lightlab.lab.fit_unknowns import Array, Unknowns
from lightlab.lab.pictures import Source, is_grey
from lightlab.scene.material import Material, Shader
from lightlab.shading.model import Model
from lightlab.shading.parameters import param

_ALBEDO = param(1.0, 0, 1, color=True)
_NOT_A_NUMBER = 10.0  # the residual that stands for a NaN or an infinity, so the search backs away
# Shares of a range. The long step feels the slope of a model that has hard edges.
_LONG_STEP, _SHORT_STEP = 0.02, 1e-4
_EXACT = 1e-6  # an error that no other start could usefully beat


class FitWarning(RuntimeWarning):
    """A fit that should not be trusted."""


@dataclass(frozen=True, repr=False)
class Fit:
    """What `ll.fit` returns.

    `model` is what was given, with the fitted `parameters`. `error` is the root-mean-square
    difference of asinh(brightness): near the plain difference up to 1, and a ratio far above.
    `at_limit` and `undetermined` name parameters that ended on their range, or had no effect.
    """

    model: Any
    parameters: Mapping[str, Any]
    error: float
    initial_error: float
    converged: bool
    message: str
    at_limit: tuple[str, ...]
    undetermined: tuple[str, ...]
    evaluations: int
    albedo: Color | None  # as it was fitted or given

    @property
    def material(self) -> Shader:
        """`model` as a material, with `albedo` if there is one."""
        material = Material(self.model) if isinstance(self.model, Model) else self.model
        if self.albedo is None or not isinstance(material, Material):
            return material
        return material.replace(albedo=self.albedo)

    def __repr__(self) -> str:
        lines = [f"{name} = {arguments.brief(value)}" for name, value in self.parameters.items()]
        lines.append(f"error {self.error:.3g}, from {self.initial_error:.3g} at the start")
        return "\n  ".join([self.message, *lines])


def fit(
    model: Model | Shader,
    target: Model | Shader | Source,
    *,
    parameters: Sequence[str] | Mapping[str, tuple[float, float] | None] | None = None,
    albedo: Color | None = None,
    scene: stage.Setting = None,
    mask: ArrayLike | None = None,
    max_steps: int = 100,
) -> Fit:
    """Matches a model's parameters to another model, a measured BRDF, or a picture of `scene`.

    `parameters` lists those to fit, or maps them to ranges; "albedo" may be one. By default they
    are all the colours, and the numbers that have a range. `albedo` is otherwise fixed: by default
    a material's or the scene's own, or 1. A `Frame` brings its scene; `mask` picks the pixels that
    count. If the fit does not converge, it warns and sets `.converged` to False.
    """
    if not isinstance(model, Model | Shader):
        stage.checked(model)
        raise TypeError("model must be one model, material or shader, not a list of passes")
    max_steps = arguments.integer("max_steps", max_steps, 1, 100_000)
    albedo = None if albedo is None else color("albedo", albedo)
    aim = _aim(target, albedo, scene, mask)
    declared, values = dict(model.declared), dict(model.parameters)
    has_albedo = isinstance(model, Model | Material) and "albedo" not in declared
    if has_albedo and (parameters is not None or not declared):
        declared["albedo"] = _ALBEDO
        values["albedo"] = fit_targets.own_albedo(model, 0.5 if albedo is None else albedo)
    unknowns = Unknowns(declared, values, parameters, in_color=not is_grey(aim.colors))

    def split(places: Array) -> tuple[Any, Color | None]:
        changes = unknowns.values(places)
        fitted = changes.pop("albedo", albedo) if has_albedo else albedo
        return model(**changes), fitted

    wanted = np.arcsinh(aim.colors)
    search = _Search(lambda places: np.arcsinh(aim.predict(*split(places))) - wanted, unknowns)
    initial_error = search.error(unknowns.start)
    places, settled = search.run(max_steps)
    matters = search.slopes(places, _LONG_STEP).any(0)
    places = min(np.where(matters, places, unknowns.start), places, key=search.error)
    found, fitted = split(places)
    at_limit = unknowns.names(matters & (abs(places - unknowns.limits) < 1e-4).any(0))
    felt = unknowns.names(matters)
    undetermined = tuple(name for name in unknowns.values(places) if name not in felt)
    trouble = _trouble(search, places, settled, bool(felt), max_steps)
    message = _message(trouble, at_limit, undetermined)
    if trouble:
        warnings.warn(message, FitWarning, stacklevel=2)
    if isinstance(found, Material) and fitted is not None:
        found = found.replace(albedo=fitted)
    return Fit(
        model=found,
        parameters=unknowns.values(places),
        error=search.error(places),
        initial_error=initial_error,
        converged=not trouble,
        message=message,
        at_limit=at_limit,
        undetermined=undetermined,
        evaluations=search.evaluations,
        albedo=fitted,
    )


def _aim(target: Any, albedo: Color | None, scene: stage.Setting, mask: Any) -> fit_targets.Target:
    if not callable(target):
        return fit_targets.picture(target, scene, mask)
    if scene is not None or mask is not None:
        raise TypeError("scene and mask apply to a picture; ll.render makes one of a model")
    return fit_targets.response(target, 1.0 if albedo is None else albedo)


def _trouble(search: "_Search", places: Array, settled: bool, felt: bool, max_steps: int) -> str:
    """Why the result cannot be trusted, if it cannot."""
    if not np.isfinite(search.differences(places)).all():
        return "the model gives NaN or infinity; ll.check names the line"
    if not felt:
        return "no parameter has any effect on the match"
    return "" if settled else f"it was still moving after max_steps={max_steps}"


def _message(trouble: str, at_limit: Sequence[str], undetermined: Sequence[str]) -> str:
    message = f"The fit has not converged: {trouble}." if trouble else "The fit converged."
    if at_limit:
        message += f" At the end of its range: {', '.join(at_limit)}."
    if undetermined:
        message += f" Without effect here: {', '.join(undetermined)}."
    return message


class _Search:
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
        """The Jacobian, by steps that stay within the ranges."""
        here = self.residuals(places)
        steps = np.where(places + step > self._unknowns.limits[1], -step, step)
        return (
            np.array([self.residuals(places + move) - here for move in np.diag(steps)]).T
        ) / steps

    def run(self, max_steps: int) -> tuple[Array, bool]:
        """The best point found, and whether the search came to rest there."""
        start = self._unknowns.start
        scan = sorted(fit_targets.spread(8 + 4 * len(start), len(start)), key=self.error)
        rough: list[Any] = []
        for places in (start, *scan[:2]):
            rough.append(self._descend(places, _LONG_STEP, 1e-3, min(max_steps, 25)))
            agree = len(rough) > 1 and abs(rough[-1].x - rough[-2].x).max() < _LONG_STEP
            if agree or self.error(rough[-1].x) < _EXACT:
                break
        best = self._descend(min(rough, key=lambda end: end.cost).x, _SHORT_STEP, 1e-7, max_steps)
        return best.x, best.status > 0

    def _descend(self, places: Array, step: float, tolerance: float, max_steps: int) -> Any:
        low, high = self._unknowns.limits
        # From a point on a bound, or at the origin, the solver's first steps would be tiny.
        inside = np.clip(places, low + step, high - step)
        return self._optimize.least_squares(
            self.residuals,
            inside,
            functools.partial(self.slopes, step=step),
            (low, high),
            ftol=tolerance,
            xtol=tolerance,
            max_nfev=max_steps,
        )
