"""Where the light goes, for one direction of the light."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LightSource
from matplotlib.ticker import MaxNLocator

from lightlab.base import arguments
from lightlab.base.color import Color
from lightlab.lab.pictures import LUMINANCE
from lightlab.lab.plot import data
from lightlab.lab.plot.axes import CHANNELS, axes, draw_lines, named_models, plain, quantity

_SUN, _GUIDE = "#e0a100", "0.55"


def polar(
    *models: Any,
    light: float = 45.0,
    azimuth: float = 0.0,
    brdf: bool = True,
    log: bool = False,
    albedo: Color | None = None,
    channel: str = "auto",
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The BRDF toward each eye in the plane of a light that is `light` degrees from the normal.

    `azimuth` turns that plane from the tangent. `brdf=False` plots brightness instead. With `log`,
    the radius is log(1 + value / white Lambert's), which keeps a sharp highlight in scale.
    """
    light, azimuth = data.tilt("light", light), arguments.number("azimuth", azimuth)
    channel = arguments.word("channel", channel, CHANNELS)
    tilts = data.angles(-data.HORIZON, data.HORIZON, light)
    pair = data.direction(-light, azimuth), data.direction(tilts, azimuth)
    series = [
        (name, _radii(data.shade(model, *pair, color, brdf), light, brdf, log))
        for name, model, color in named_models(models, labels, albedo)
    ]
    shown = axes(ax, "polar", (6.4, 4.4))
    shown.set(theta_zero_location="N", theta_direction=-1, thetalim=(-math.pi / 2, math.pi / 2))
    draw_lines(shown, np.radians(tilts), series, channel)
    shown.set_rlim(0, None)
    shown.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 2.5, 5, 10]))
    shown.set_thetagrids(range(-90, 91, 30))
    shown.axvline(-math.radians(light), color=_SUN, linewidth=1.5, label="light", zorder=1)
    shown.axvline(math.radians(light), color=_GUIDE, linewidth=1, linestyle=":", zorder=1)
    # A half disc takes up the middle half of its square box.
    place = {"bbox_to_anchor": (0.5, 0.2), "loc": "upper center", "ncols": 3}
    shown.legend(title=_title(brdf, log), frameon=False, fontsize="small", **place)
    if ax is None:
        shown.figure.set_layout_engine("none")
        shown.set_position((0.07, -0.06, 0.86, 1.25))
    return shown


def lobe(
    *models: Any,
    light: float = 45.0,
    brdf: bool = True,
    log: bool = False,
    albedo: Color | None = None,
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """`polar` in three dimensions: a surface as far from the centre as the luminance is great."""
    light = data.tilt("light", light)
    to_light, to_eye = data.direction(-light), data.lobe_directions(light)
    surfaces = []
    for name, model, color in named_models(models, labels, albedo):
        values = data.shade(model, to_light, to_eye, color, brdf) @ LUMINANCE
        surfaces.append((name, to_eye * np.nan_to_num(_radii(values, light, brdf, log))[..., None]))
    reach = max(float(np.linalg.norm(points, axis=-1).max()) for _, points in surfaces) or 1.0
    shown = axes(ax, "3d", (6.4, 4.4))
    shown.computed_zorder = False
    around = data.direction(90, np.linspace(0, 360, 97))
    for ring in (0.5, 1):
        shown.plot(*(ring * reach * around).T, color=_GUIDE, linewidth=0.7, zorder=1)
    for name, points in surfaces:
        shown.plot_surface(
            *np.moveaxis(points, -1, 0),
            rstride=1,
            cstride=1,
            linewidth=0,
            antialiased=len(surfaces) > 1,
            alpha=1 if len(surfaces) == 1 else 0.3,
            lightsource=LightSource(190, 45),
            label=plain(name),
            zorder=2,
        )
    for toward, style in (
        (to_light, {"color": _SUN, "label": "light"}),
        (data.UP, {"color": _GUIDE, "linewidth": 1}),
        (data.direction(light), {"color": _GUIDE, "linewidth": 1, "linestyle": ":"}),
    ):
        shown.plot(*np.outer(toward, (0, 1.05 * reach)), zorder=1, **style)
    shown.set(xlim=(-reach, reach), ylim=(-reach, reach), zlim=(0, reach))
    shown.set_box_aspect((2, 2, 1), zoom=1.4)
    shown.view_init(20, -72)
    shown.set_axis_off()
    title = f"{_title(brdf, log)}; outer ring {reach:.3g}"
    shown.legend(title=title, title_fontsize="small", frameon=False, fontsize="small", loc=2)
    return shown


def _radii(values: data.Array, light: float, brdf: bool, log: bool) -> data.Array:
    """A negative radius would be drawn on the opposite side, and an infinite one not at all."""
    radii = np.where(np.isfinite(values), np.maximum(values, 0), np.nan)
    white = 1 / math.pi if brdf else math.cos(math.radians(light))
    return np.log1p(radii / white) if arguments.flag("log", log) else radii


def _title(brdf: bool, log: bool) -> str:
    return "log(1 + value / Lambert's)" if log else quantity(brdf)
