"""What all plots share: their axes, their legends, and how a colour becomes lines."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.base.color import Color
from lightlab.lab import stage
from lightlab.lab.albedo import model_of, own_albedo
from lightlab.lab.pictures import LUMINANCE, is_grey
from lightlab.shading.model import Model

CHANNELS = ("auto", "luminance", "rgb", "r", "g", "b")
CHANNEL_INKS = ("#e5484d", "#30a46c", "#3e7bfa")
_DASHES = ("-", "--", ":", "-.")
GAP = 0.05  # between a gallery's pictures, which are one unit wide
_WIDEST_INCHES = 12
_WIDEST_LEGEND = 60  # letters
_KINDS = {"rectilinear": "plain axes", "polar": 'projection="polar"', "3d": 'projection="3d"'}


def axes(
    ax: Axes | None, projection: str = "rectilinear", size: tuple[float, float] = (6.4, 3.8)
) -> Any:
    """`ax`, if it has that projection, or the axes of a new figure of `size` inches."""
    if ax is None:
        from matplotlib import pyplot

        return pyplot.figure(figsize=size, layout="constrained").add_subplot(projection=projection)
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be matplotlib axes, not {arguments.describe(ax)}")
    if ax.name != projection:
        raise ValueError(f"ax must be made with {_KINDS[projection]} for this plot, not {ax.name}")
    return ax


def named_models(
    models: Sequence[Any], labels: Sequence[str] | None, albedo: Color | None, usual: float = 1.0
) -> list[tuple[str, Model, Color]]:
    """Each subject's label, model and albedo: the given one, or a material's own, or `usual`."""
    return [
        (name, model_of(item), own_albedo(item, usual) if albedo is None else albedo)
        for name, item in stage.labelled(models, labels)
    ]


def plain(text: str) -> str:
    """`text`, such that matplotlib neither reads it as a formula nor hides it from a legend."""
    return ("\N{ZERO WIDTH SPACE}" if text.startswith("_") else "") + text.replace("$", r"\$")


def quantity(brdf: bool) -> str:
    """What an axis shows."""
    return "BRDF (1/sr)" if brdf else "brightness"


def draw_lines(
    ax: Axes, x: NDArray[Any], series: Sequence[tuple[str, NDArray[Any]]], channel: str
) -> None:
    """Draws each named `(n, 3)` colour against `x`, and a legend."""
    if channel == "auto":
        channel = "luminance" if len(series) > 1 or is_grey(series[0][1]) else "rgb"
    # Each line is thinner than the last, so that where two agree both still show.
    widths = np.linspace(min(1.2 + 0.7 * len(series), 3.4), 1.5, len(series))
    for index, (label, colors) in enumerate(series):
        name = textwrap.fill(label, _WIDEST_LEGEND)
        if channel == "rgb":
            for letter, values, ink in zip("RGB", colors.T, CHANNEL_INKS, strict=True):
                ax.plot(x, values, _DASHES[index % 4], color=ink, label=plain(f"{name}, {letter}"))
        else:
            weights = LUMINANCE if channel == "luminance" else np.eye(3)["rgb".index(channel)]
            ax.plot(x, colors @ weights, label=plain(name), linewidth=widths[index])
    ax.grid(alpha=0.25)
    ax.legend(frameon=False, fontsize="small")


def tidy(ax: Axes, x_label: str, y_label: str, x_ticks: Any) -> None:
    """Labels plain axes, and spans them from the first tick to the last."""
    ax.set(xlabel=x_label, ylabel=y_label, xticks=x_ticks, xlim=(x_ticks[0], x_ticks[-1]))
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_yscale() == "linear":
        ax.update_datalim([(x_ticks[0], 0)])
        ax.autoscale(axis="y")


def gallery(ax: Axes | None, pictures: Sequence[tuple[str, NDArray[Any]]], inches: float) -> Axes:
    """Draws named pictures of one size in a row, each one unit wide and at most `inches`."""
    height, width = pictures[0][1].shape[:2]
    count, tall = len(pictures), height / width
    inches = min(inches, _WIDEST_INCHES / count)
    shown: Axes = axes(ax, size=(count * inches + 0.5, inches * tall + 0.7))
    for index, (name, pixels) in enumerate(pictures):
        left = index * (1 + GAP)
        shown.imshow(pixels, extent=(left, left + 1, 0, tall))
        title = plain(textwrap.fill(name, round(13 * inches), max_lines=3, placeholder="…"))
        shown.annotate(
            title, (left + 0.5, tall), (0, 4), textcoords="offset points", ha="center", size="small"
        )
    shown.set(xlim=(0, count * (1 + GAP) - GAP), ylim=(0, tall), xticks=[], yticks=[])
    shown.spines[:].set_visible(False)
    shown.grid(False)
    return shown
