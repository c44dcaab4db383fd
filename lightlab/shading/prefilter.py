"""Blurs a panorama as rough mirrors do (Karis 2013, "Real Shading in Unreal Engine 4").

The blur is a full sum over the sphere, not a sampling of it, so even a sun leaves no speckles.
It is the same at every longitude, so a Fourier transform of the rows leaves a matrix per frequency.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab import _core
from lightlab.shading.apply import apply
from lightlab.shading.functions import lerp
from lightlab.shading.graph import Value, lift, node
from lightlab.shading.mipmaps import bands
from lightlab.shading.texture import Texture
from lightlab.shading.trace import active

Pixels = NDArray[np.float32]

_STEPS = 11  # of √2 in alpha; mixing two neighbours is then within 6% at a highlight's peak
LEAST_ALPHA = 2 ** (-_STEPS / 2)
LEAST_ROWS, _MOST_ROWS = 48, 224
_ROWS_TIMES_ALPHA = 5  # four texels across a highlight, at half its height


def gather(pixels: NDArray[Any]) -> Pixels:
    """A panorama as `blur` takes it: each texel's radiance times solid angle, then solid angle."""
    height, width, _ = pixels.shape
    down = _shares(height, _MOST_ROWS, wraps=False, weighs_area=True)
    across = _shares(width, 2 * _MOST_ROWS, wraps=True) * np.float32(2 * math.pi / width)
    light = _regrid(pixels.astype(np.float32, copy=False), down, across)
    return np.dstack([light, np.outer(down.sum(1), across.sum(1))])


def blur(gathered: Pixels, alpha: float, *, detail: float = 1.0) -> Pixels:
    """The panorama in a GGX lobe of that alpha, seen head-on. `detail` asks for more texels."""
    rows = min(max(2 * round(detail * _ROWS_TIMES_ALPHA / alpha / 2), LEAST_ROWS), _MOST_ROWS)
    down = _shares(_MOST_ROWS, rows, wraps=False)
    light = _regrid(gathered, down, _shares(2 * _MOST_ROWS, 2 * rows, wraps=True))
    waves = np.fft.rfft(light, axis=1).swapaxes(0, 1)
    # The lower half of the sphere is the upper half of the panorama turned over.
    both = np.ascontiguousarray(np.concatenate([waves, waves[:, ::-1]], -1))
    upper, lower = np.split(
        (_spectrum(alpha, rows) @ both.view(np.float32)).view(both.dtype), 2, -1
    )
    sums = np.fft.irfft(np.concatenate([upper, lower[:, ::-1]], 1), axis=0).swapaxes(0, 1)
    return np.maximum(sums[..., :3] / sums[..., 3:], 0)


def _shares(old: int, new: int, *, wraps: bool, weighs_area: bool = False) -> Pixels:
    """`(new, old)`: each old texel shared between the nearest new ones, so a sun stays in place."""
    parts = math.ceil(new / old)
    edges = np.linspace(0, 1, old * parts + 1)
    amounts = -np.diff(np.cos(math.pi * edges)) if weighs_area else 1 / parts
    first, beyond = np.divmod((edges[1:] + edges[:-1]) / 2 * new - 0.5, 1)
    shares = np.zeros((new, old), np.float32)
    for target, share in ((first, 1 - beyond), (first + 1, beyond)):
        inside = target % new if wraps else np.clip(target, 0, new - 1)
        np.add.at(shares, (inside.astype(int), np.arange(old).repeat(parts)), share * amounts)
    return shares


def _regrid(pixels: NDArray[Any], down: Pixels, across: Pixels) -> Pixels:
    parts = bands(pixels.shape[1], pixels.size)
    rows = np.hstack([np.tensordot(down, pixels[:, columns], 1) for columns in parts])
    return np.tensordot(across, rows, (1, 1)).swapaxes(0, 1)


def _spectrum(alpha: float, rows: int) -> Pixels:
    """`(frequency, row of the upper half, row)`: how much of one row's wave reaches another's."""
    tilts, turns = (np.arange(rows) + 0.5) * math.pi / rows, np.arange(rows + 1) * math.pi / rows
    here = tilts[: rows // 2, None]
    pairs = np.dstack([np.sin((here - tilts) / 2) ** 2, np.sin(here) * np.sin(tilts)])

    def lobe(pair: Value, turn: Value, squared: Value) -> Value:
        sine2 = pair.x + pair.y * turn  # of the half vector's tilt, by the haversine formula
        return np.maximum(1 - 2 * sine2, 0) * (squared / lerp(squared, 1, sine2)) ** 2

    inputs = {
        "pair": (pairs.astype(np.float32), 2),
        "turn": ((np.sin(turns / 2) ** 2).astype(np.float32)[:, None, None], 1),
        "squared": (alpha * alpha, 1),
    }
    cosines = np.cos(np.outer(np.arange(rows + 1), turns))
    cosines[:, 1:-1] *= 2  # the lobe is even, so half a turn stands for the whole
    return np.tensordot(cosines.astype(np.float32), apply(lobe, inputs), 1)


class Reflections:
    """A panorama blurred for each alpha from `LEAST_ALPHA` to 1, side by side in one texture.

    Mipmaps would leave the roughest too few texels to look smooth.
    """

    def __init__(self, gathered: Pixels) -> None:
        alphas = np.geomspace(LEAST_ALPHA, 1, _STEPS + 1)
        levels = [_bordered(blur(gathered, alpha)) for alpha in alphas.tolist()]
        width, height = levels[0].shape[1], sum(map(len, levels))
        atlas, places, top = np.zeros((height, width, 3), np.float32), [], 0
        for level in levels:
            rows, columns, _ = level.shape
            atlas[top : top + rows, :columns] = level
            top += rows
            places.append((1, height - top + 1, columns - 2, rows - 2))
        self._atlas = Texture(atlas, filter="bilinear", wrap="clamp")
        self._places = _core.rows_table(np.divide(places, (width, height) * 2))

    def __call__(self, uv: Value, alpha: Any) -> Value:
        """While tracing: the blurred panorama at `uv`."""
        level = np.clip(2 * np.log2(alpha) + _STEPS, 0, _STEPS)
        finer, slot = np.floor(level), active().slot(self._places, self)
        places = (node("fetch", (finer + step,), 4, slot) for step in (0, 1))
        first, second = (self._atlas.color(at.xy + at.zw * uv, lift(0)) for at in places)
        return lerp(first, second, level - finer)


def _bordered(pixels: Pixels) -> Pixels:
    """With the texels that lie beyond each edge: across the seam, and over the poles."""
    over = np.roll(pixels[[0, -1]], len(pixels), 1)
    return np.pad(np.vstack([over[:1], pixels, over[1:]]), ((0, 0), (1, 1), (0, 0)), "wrap")
