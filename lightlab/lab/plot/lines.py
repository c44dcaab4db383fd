"""Curves of one quantity against one angle."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lightlab.base import arguments
from lightlab.base.color import Color
from lightlab.lab.albedo import directional_albedo
from lightlab.lab.plot import data
from lightlab.lab.plot.axes import CHANNELS, axes, draw_lines, named_models, quantity, tidy
from lightlab.shading.model import Model

_CUT = data.angles(0, 89, 0)  # nearer the horizon, 1 / cos² would dwarf the rest
_RIGHT_ANGLE = np.arange(0, 91, 15)
_DEEPEST = 1e-7  # of the peak: a Gaussian's tail would go on for hundreds of decades


def curves(
    *models: Any,
    against: str = "angle",
    view: float = 0.0,
    albedo: Color | None = None,
    channel: str = "auto",
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Each model's brightness as a white light goes right around the surface.

    `against` is "angle" or "n_dot_l". The eye is `view` degrees from the normal, so a highlight
    lies at that angle. `channel` is "luminance", "rgb", "r", "g" or "b"; "auto" is "rgb" for a
    single coloured model, and otherwise "luminance".
    """
    by_angle = arguments.word("against", against, ("angle", "n_dot_l")) == "angle"
    view = arguments.number("view", view, 0, 90)
    channel = arguments.word("channel", channel, CHANNELS)
    tilts = data.angles(-180 if by_angle else 0, 180, view)
    to_light, to_eye = data.direction(tilts), data.eye(view)
    series = [
        (name, data.shade(model, to_light, to_eye, color))
        for name, model, color in named_models(models, labels, albedo)
    ]
    shown: Axes = axes(ax)
    draw_lines(shown, tilts if by_angle else to_light[:, 2], series, channel)
    if by_angle:
        tidy(shown, "light's angle from the normal (°)", "brightness", np.arange(-180, 181, 45))
    else:
        tidy(shown, "N·L", "brightness", np.linspace(-1, 1, 5))
    return shown


def theta_h(
    *models: Any,
    theta_d: float = 0.0,
    phi_d: float = 90.0,
    brdf: bool = True,
    log: bool = True,
    albedo: Color | None = None,
    channel: str = "auto",
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The BRDF as the half vector tilts from the normal: the shape of the highlight and its tail.

    `theta_d` is half the angle between light and eye. `brdf=False` plots brightness instead.
    """
    pairs = data.from_half_angles(_CUT, data.tilt("theta_d", theta_d), phi_d)
    return _cut(named_models(models, labels, albedo), "θh", pairs, brdf, log, channel, ax)


def theta_d(
    *models: Any,
    theta_h: float = 0.0,
    phi_d: float = 90.0,
    brdf: bool = True,
    log: bool = True,
    albedo: Color | None = None,
    channel: str = "auto",
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The BRDF as light and eye move apart around a fixed half vector: Fresnel and masking.

    `theta_h` is the half vector's tilt. `brdf=False` plots brightness instead.
    """
    pairs = data.from_half_angles(data.tilt("theta_h", theta_h), _CUT, phi_d)
    return _cut(named_models(models, labels, albedo), "θd", pairs, brdf, log, channel, ax)


def _cut(
    models: list[tuple[str, Model, Color]],
    name: str,
    pairs: tuple[data.Array, data.Array],
    brdf: bool,
    log: bool,
    channel: str,
    ax: Axes | None,
) -> Axes:
    log, channel = arguments.flag("log", log), arguments.word("channel", channel, CHANNELS)
    series = [(label, data.shade(model, *pairs, color, brdf)) for label, model, color in models]
    shown: Axes = axes(ax)
    draw_lines(shown, _CUT, series, channel)
    values = np.concatenate([line.get_ydata() for line in shown.lines])
    if log and (above := values[(values > 0) & np.isfinite(values)]).size:
        shown.set_ylim(max(above.min(), above.max() * _DEEPEST) / 2, above.max() * 2)
        shown.set_yscale("log")
    tidy(shown, f"{name} (°)", quantity(brdf), _RIGHT_ANGLE)
    return shown


def albedo(
    *models: Any,
    albedo: Color | None = None,
    channel: str = "auto",
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """`ll.directional_albedo` against the eye's angle. Above the dashed line, energy is gained."""
    channel = arguments.word("channel", channel, CHANNELS)
    views = 90 * (1 - np.linspace(1, 0, 24) ** 1.5)  # most happens near the horizon
    views[-1] = data.HORIZON
    cosines = np.cos(np.radians(views))
    series = [
        (name, directional_albedo(model, cosines, albedo=color))
        for name, model, color in named_models(models, labels, albedo)
    ]
    shown: Axes = axes(ax)
    draw_lines(shown, views, series, channel)
    shown.axhline(1, color="0.5", linewidth=1, linestyle="--", zorder=1)
    tidy(shown, "eye's angle from the normal (°)", "directional albedo", _RIGHT_ANGLE)
    return shown
