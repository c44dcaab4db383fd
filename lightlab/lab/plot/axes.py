"""What all plots share: their axes, their legends, and how a colour becomes lines."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.lab import stage
from lightlab.lab.albedo import model_of
from lightlab.lab.pictures import LUMINANCE
from lightlab.shading.model import Model

CHANNELS = ("auto", "luminance", "rgb", "r", "g", "b")
CHANNEL_INKS = ("#e5484d", "#30a46c", "#3e7bfa")
_DASHES = ("-", "--", ":", "-.")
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


def named_models(models: Sequence[Any], labels: Sequence[str] | None) -> list[tuple[str, Model]]:
    """The model behind each subject, with its label."""
    return [(name, model_of(item)) for name, item in stage.labelled(models, labels)]


def plain(text: str) -> str:
    """`text`, such that matplotlib neither reads it as a formula nor hides it from a legend."""
    return ("\N{ZERO WIDTH SPACE}" if text.startswith("_") else "") + text.replace("$", r"\$")


def draw_lines(
    ax: Axes, x: NDArray[Any], series: Sequence[tuple[str, NDArray[Any]]], channel: str
) -> None:
    """Draws each named `(n, 3)` colour against `x`, and a legend."""
    if channel == "auto":
        colors = series[0][1]
        grey = np.allclose(colors, colors[:, :1], rtol=1e-3, atol=1e-6, equal_nan=True)
        channel = "luminance" if grey or len(series) > 1 else "rgb"
    for index, (name, colors) in enumerate(series):
        if channel != "rgb":
            values = (
                colors @ LUMINANCE if channel == "luminance" else colors.T["rgb".index(channel)]
            )
            ax.plot(x, values, label=plain(name), linewidth=2)
            continue
        for letter, values, ink in zip("RGB", colors.T, CHANNEL_INKS, strict=True):
            ax.plot(x, values, _DASHES[index % 4], color=ink, label=plain(f"{name}, {letter}"))
    ax.grid(alpha=0.25)
    ax.legend(frameon=False, fontsize="small")


def tidy(ax: Axes, x_label: str, y_label: str, x_ticks: Any) -> None:
    """Labels plain axes, and spans them from the first tick to the last."""
    ax.set(xlabel=x_label, ylabel=y_label, xticks=x_ticks, xlim=(x_ticks[0], x_ticks[-1]))
    ax.spines[["top", "right"]].set_visible(False)
    if ax.get_yscale() == "linear":
        ax.update_datalim([(x_ticks[0], 0)])
        ax.autoscale(axis="y")
