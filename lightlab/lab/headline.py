"""The picture that `python -m lightlab` draws: models on a mesh, above their curves."""

from collections.abc import Sequence

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from lightlab.lab import sheet
from lightlab.lab.albedo import model_of
from lightlab.lab.comparison import Comparison
from lightlab.lab.pictures import is_grey
from lightlab.lab.plot import data
from lightlab.lab.plot.axes import CHANNEL_INKS
from lightlab.scene.material import Shader
from lightlab.shading.model import Model

_INCHES = 4.4, 2.5  # of one curve, at any size in pixels
_TILTS = data.angles(0, 180, 0)


def headline(comparison: Comparison, subjects: Sequence[Model | Shader]) -> NDArray[np.uint8]:
    """The comparison's pictures, each above the curve of its subject, as sRGB bytes."""
    rows: list[list[sheet.Tile]] = []
    for row in comparison.rows():
        rows.append([comparison.tile(at) for at in row])
        rows.append([_curve(subjects[at], comparison[at].size[0]) for at in row])
    return sheet.compose(rows)


def _curve(subject: Model | Shader, width: int) -> sheet.Tile:
    """Brightness against N·L, over a strip of the colours that it comes to."""
    try:
        model = model_of(subject)
    except ValueError:  # an unlit shader has a picture all the same
        return sheet.Tile(np.zeros((1, width, 4), np.uint8), note="unlit, so it has no curve")
    to_light = data.direction(_TILTS)
    cosines, colors = to_light[:, 2], data.shade(model, to_light, data.UP, 1.0)
    # Half a pixel more, because the canvas rounds its size down.
    figure = Figure(_INCHES, dpi=(width + 0.5) / _INCHES[0], facecolor=sheet.PAPER)
    plot, strip = (
        figure.add_axes((0.11, 0.26, 0.84, 0.72)),
        figure.add_axes((0.11, 0.17, 0.84, 0.07)),
    )
    inks = [sheet.INK] if is_grey(colors) else CHANNEL_INKS
    for values, ink, thickness in zip(colors.T, inks, (2.8, 2.1, 1.4), strict=False):
        plot.plot(cosines, values, color=ink, linewidth=thickness, clip_on=False)
        plot.fill_between(cosines, values, color=ink, alpha=0.07, linewidth=0)
    top = colors.max(initial=1, where=np.isfinite(colors))
    plot.set(
        xlim=(-1, 1),
        ylim=(colors.min(initial=0, where=np.isfinite(colors)) - 0.02 * top, 1.06 * top),
        xticks=[-1, 0, 1],
        xticklabels=[],
    )
    plot.locator_params("y", nbins=3, steps=[1, 2, 5, 10])
    plot.grid(color=sheet.FAINT_INK, alpha=0.2)
    strip.imshow(data.strip(model, 0.0, 1.0)[None], extent=(-1, 1, 0, 1), aspect="auto")
    strip.set_yticks([])
    strip.set_xticks([-1, 0, 1], ["−1", "N·L = 0", "1"])
    for ax in (plot, strip):
        ax.set_facecolor(sheet.PAPER)
        ax.spines[:].set_visible(False)
        ax.tick_params(colors=sheet.FAINT_INK, length=0, pad=6, labelsize=10)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()  # type: ignore[no-untyped-call]
    return sheet.Tile(np.asarray(canvas.buffer_rgba()))  # type: ignore[no-untyped-call]
