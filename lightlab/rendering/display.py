"""From linear light to what a screen shows: exposure, tone mapping and sRGB."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lightlab.base import arguments
from lightlab.shading.arrays import evaluate
from lightlab.shading.functions import lerp, vec
from lightlab.shading.graph import Value, symbol, unary
from lightlab.shading.program import FRAME, NO_BANKS
from lightlab.shading.trace import pack, uniform

_TO_ACES = np.array([
    [0.59719, 0.35458, 0.04823], [0.07600, 0.90834, 0.01566], [0.02840, 0.13383, 0.83777],
])  # fmt: skip
_FROM_ACES = np.array([
    [1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602],
])  # fmt: skip


def _aces(color: Any) -> Any:
    """Stephen Hill's fit to the ACES film look, brightened by 1 / 0.6 as real-time engines do."""
    x = _TO_ACES @ (color / 0.6)
    return _FROM_ACES @ (
        (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)
    )


def _neutral(color: Any) -> Any:
    """Khronos PBR Neutral, 2024: keeps colours as they are until they near white."""
    knee, least = 0.76, np.min(color)
    color = color - np.where(least < 0.08, least - 6.25 * least * least, 0.04)
    peak = np.max(color)
    lowered = 1 - (1 - knee) ** 2 / (peak + 1 - 2 * knee)
    whitened = lerp(lowered, color * (lowered / peak), 1 / (0.15 * (peak - lowered) + 1))
    return np.where(peak < knee, color, whitened)


TONE_MAPS: dict[str, Callable[[Any], Any]] = {
    "none": lambda color: color,
    "reinhard": lambda color: color / (1 + color),  # Reinhard et al. 2002, per channel
    "aces": _aces,
    "neutral": _neutral,
}


def checked(exposure: Any, tone_map: Any) -> tuple[float, str]:
    """An exposure in stops, and the name of a tone map."""
    name = arguments.word("tone_map", "none" if tone_map is None else tone_map, TONE_MAPS)
    return arguments.number("exposure", exposure, -100, 100), name


def develop(
    pixels: NDArray[Any], exposure: float, tone_map: str, *, encodes: bool, dtype: DTypeLike
) -> NDArray[Any]:
    """Linear RGBA `pixels`, exposed, tone-mapped and perhaps encoded as 8-bit sRGB."""
    banks = ((pack([2.0**exposure]), ()), *NO_BANKS[1:])
    return evaluate([_graph(tone_map, encodes)], {"pixel": pixels}, banks, dtype)


@functools.cache
def _graph(tone_map: str, encodes: bool) -> Value:
    pixel = symbol("pixel", 4)
    color = pixel.rgb * uniform(FRAME, 0)
    if tone_map != "none":
        color = TONE_MAPS[tone_map](np.clip(color, 0, 1e9))
    return vec(unary("srgb_byte", color) if encodes else color, pixel.a)
