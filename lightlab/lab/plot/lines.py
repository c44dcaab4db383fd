"""Curves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lightlab.base import arguments
from lightlab.base.color import Color
from lightlab.lab.plot import data
from lightlab.lab.plot.axes import CHANNELS, axes, draw_lines, named_models, tidy


def curves(
    *models: Any,
    against: str = "angle",
    view: float = 0.0,
    albedo: Color = 1.0,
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
    to_light, to_eye = data.direction(tilts), data.direction(-view)
    series = [
        (name, data.shade(model, to_light, to_eye, albedo))
        for name, model in named_models(models, labels)
    ]
    shown: Axes = axes(ax)
    draw_lines(shown, tilts if by_angle else to_light[:, 2], series, channel)
    if by_angle:
        tidy(shown, "light's angle from the normal (°)", "brightness", np.arange(-180, 181, 45))
    else:
        tidy(shown, "N·L", "brightness", np.linspace(-1, 1, 5))
    return shown
