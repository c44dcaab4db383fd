"""Finds the parameters with which a model best matches a target."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lightlab.base import arguments
from lightlab.base.color import Color, color
from lightlab.lab import fit_targets, stage
from lightlab.lab.albedo import own_albedo
from lightlab.lab.fit_search import Search
from lightlab.lab.fit_unknowns import Array, Unknowns
from lightlab.lab.pictures import Source, is_grey
from lightlab.scene.material import Material, Shader
from lightlab.shading.model import Model
from lightlab.shading.parameters import param

_ALBEDO = param(1.0, 0, 1, color=True)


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
    are all the colours, the numbers that have a range, and against a measurement the albedo.
    `albedo` is otherwise fixed: by default a material's or the scene's own, or 1. A `Frame` brings
    its scene; `mask` picks the pixels that count. If the fit does not converge, it warns and sets
    `.converged` to False.
    """
    if not isinstance(model, Model | Shader):
        stage.checked(model)
        raise TypeError("model must be one model, material or shader, not a list of passes")
    max_steps = arguments.integer("max_steps", max_steps, 1, 100_000)
    albedo = None if albedo is None else color("albedo", albedo)
    aim = _aim(target, albedo, scene, mask)
    declared, values = dict(model.declared), dict(model.parameters)
    has_albedo = isinstance(model, Model | Material) and "albedo" not in declared
    needs_albedo = albedo is None and fit_targets.needs_albedo(model, target)
    if has_albedo and (parameters is not None or not declared or needs_albedo):
        declared["albedo"] = _ALBEDO
        values["albedo"] = own_albedo(model, 0.5 if albedo is None else albedo)
    unknowns = Unknowns(declared, values, parameters, in_color=not is_grey(aim.colors))

    def split(places: Array) -> tuple[Any, Color | None]:
        changes = unknowns.values(places)
        fitted = changes.pop("albedo", albedo) if has_albedo else albedo
        return model(**changes), fitted

    def search_for(goal: fit_targets.Target) -> Search:
        wanted = np.arcsinh(goal.colors)
        return Search(lambda places: np.arcsinh(goal.predict(*split(places))) - wanted, unknowns)

    search = search_for(aim)
    rough = search if aim.sketch is None else search_for(aim.sketch)
    initial_error = search.error(unknowns.start)
    places, settled = search.polished(rough.explored(max_steps), max_steps)
    matters = rough.matters(places)
    places = min(np.where(matters, places, unknowns.start), places, key=search.error)
    found, fitted = split(places)
    at_limit = unknowns.names(matters & (abs(places - unknowns.limits) < 1e-4).any(0))
    felt = unknowns.names(matters)
    undetermined = tuple(name for name in unknowns.values(places) if name not in felt)
    is_finite = rough.is_finite_around(places) and np.isfinite(search.differences(places)).all()
    trouble = _trouble(bool(is_finite), settled, bool(felt), max_steps)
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
        evaluations=sum(each.evaluations for each in {search, rough}),
        albedo=fitted,
    )


def _aim(target: Any, albedo: Color | None, scene: stage.Setting, mask: Any) -> fit_targets.Target:
    if not callable(target):
        return fit_targets.picture(target, scene, mask)
    if scene is not None or mask is not None:
        raise TypeError("scene and mask apply to a picture; ll.render makes one of a model")
    return fit_targets.response(target, 1.0 if albedo is None else albedo)


def _trouble(is_finite: bool, settled: bool, felt: bool, max_steps: int) -> str:
    """Why the result cannot be trusted, if it cannot."""
    if not is_finite:
        return "the model gives NaN or infinity at or near these values; ll.check names the line"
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
