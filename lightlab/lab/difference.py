"""How far apart two pictures are, and where."""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments, limits, optional
from lightlab.base.color import encode_srgb
from lightlab.lab import sheet, stage
from lightlab.lab.pictures import Source, screen_colors
from lightlab.rendering.renderer import Size, render
from lightlab.scene.material import Shader
from lightlab.scene.scene import Scene
from lightlab.shading.apply import apply
from lightlab.shading.model import Model
from lightlab.shading.ramp import Ramp

_HEAT = Ramp(["#000004", "#3b0f70", "#8c2981", "#de4968", "#fe9f6d", "#fcfdbf"])


class Difference(sheet.Picture):
    """What `ll.difference` returns. In Jupyter it shows both pictures and the error map.

    All is measured on what a screen shows: `a` and `b` are `(height, width, 3)` sRGB, from 0 to 1.
    """

    def __init__(
        self, a: NDArray[np.float32], b: NDArray[np.float32], labels: tuple[str, str] = ("a", "b")
    ) -> None:
        if a.shape != b.shape:
            raise ValueError(
                f"a and b must be of one size, not {a.shape[1]}×{a.shape[0]} "
                f"and {b.shape[1]}×{b.shape[0]}"
            )
        self.a, self.b, self.labels = a, b, labels

    @cached_property
    def error(self) -> NDArray[np.float32]:
        """`(height, width)`: each pixel's root-mean-square difference over red, green and blue."""
        return apply(
            lambda a, b: np.sqrt(np.sum((a - b) ** 2) / 3), {"a": (self.a, 3), "b": (self.b, 3)}
        )

    @cached_property
    def rmse(self) -> float:
        """The root-mean-square difference."""
        return math.sqrt(np.square(self.error).mean(dtype=np.float64))

    @property
    def psnr(self) -> float:
        """The peak signal-to-noise ratio in decibels; infinite for equal pictures."""
        return 20 * math.log10(1 / self.rmse) if self.rmse else math.inf

    @cached_property
    def flip_map(self) -> NDArray[np.float32]:
        """`(height, width)`: the difference that an eye sees, 0 to 1 (Andersson et al. 2020)."""
        flip = optional.require("flip_evaluator", "FLIP", package="flip-evaluator")
        return flip.evaluate(self.a, self.b, "LDR", applyMagma=False)[0][..., 0]

    @property
    def flip(self) -> float:
        """The mean of `flip_map`."""
        return float(self.flip_map.mean(dtype=np.float64))

    def tile(self, peak: float | None = None) -> sheet.Tile:
        """The error map, scaled to `peak` or its own, and its figures."""
        peak = float(self.error.max()) if peak is None else peak
        return sheet.Tile(heat(self.error, peak), f"error, 0 to {peak:.2g}", self._figures())

    def image(self) -> NDArray[np.uint8]:
        """Both pictures and the error map, as `(height, width, 3)` sRGB bytes."""
        sides = [
            sheet.Tile(apply(lambda c: np.stack([*c, 1]), {"colors": (colors, 3)}, np.uint8), name)
            for colors, name in zip((self.a, self.b), self.labels, strict=True)
        ]
        return sheet.compose([[*sides, self.tile()]])

    def _figures(self) -> str:
        text = f"RMSE {self.rmse:.3g}, PSNR {self.psnr:.1f} dB"
        try:
            return f"{text}, FLIP {self.flip:.3g}"
        except ImportError:  # the rest is still worth showing
            return text

    def __repr__(self) -> str:
        return f"<Difference: {self._figures()}>"


def heat(errors: NDArray[Any], peak: float) -> NDArray[np.uint8]:
    """`(..., 4)` bytes that run from black for no error to pale yellow for `peak`."""
    return apply(
        lambda error, gain: np.stack([*encode_srgb(_HEAT(error * gain)), 1]),
        {"error": (errors, 1), "gain": (1 / (peak or 1), 1)},
        np.uint8,
    )


def difference(
    a: Source | stage.Subject | Scene,
    b: Source | stage.Subject | Scene,
    *,
    scene: stage.Setting = None,
    size: Size = 320,
    exposure: float | None = None,
    tone_map: str | None = None,
) -> Difference:
    """An error map of `b` against the reference `a`, with `.rmse`, `.psnr` and `.flip`.

    Each is a frame, an image or its path, or something to render: a scene, or a model or material,
    which is put on `scene` as `compare` does. `size` applies if neither is a picture already.
    """
    given = {"a": a, "b": b}
    colors = {
        name: screen_colors(name, item, exposure, tone_map)
        for name, item in given.items()
        if not _needs_rendering(item)
    }
    for pixels in colors.values():
        size = pixels.shape[1], pixels.shape[0]
    width, height = arguments.size("size", size, limits.FRAME_SIDE)
    labels = {name: name for name in given}
    for name in given.keys() - colors.keys():
        item: Any = given[name]
        frame = render(stage.staged(item, stage.studio(scene, aspect=width / height)), size)
        colors[name] = screen_colors(name, frame, exposure, tone_map)
        labels[name] = name if isinstance(item, Scene) else stage.label(item)
    return Difference(colors["a"], colors["b"], (labels["a"], labels["b"]))


def _needs_rendering(item: Any) -> bool:
    first = item[0] if isinstance(item, list | tuple) and item else item
    return isinstance(first, Model | Shader | Scene)
