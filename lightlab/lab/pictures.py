"""Frames, arrays and image files, brought to one form for measuring."""

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL.Image import Image

from lightlab.base import arguments, images
from lightlab.base.color import decode_srgb
from lightlab.base.saving import PathLike
from lightlab.rendering import display
from lightlab.rendering.frame import Frame
from lightlab.shading.apply import apply

Source = Frame | ArrayLike | PathLike | Image
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])  # ITU-R BT.709


def is_grey(colors: NDArray[Any]) -> bool:
    """Whether the three channels are equal throughout."""
    return np.allclose(colors, colors[..., :1], rtol=1e-3, atol=1e-6, equal_nan=True)


def stored(name: str, source: Any) -> NDArray[Any]:
    """The `(height, width, 1 to 4)` pixels of a frame, an array, a file or a PIL image."""
    if isinstance(source, str | os.PathLike | Image):
        return images.load_image(source)
    pixels = arguments.numeric(name, source)
    if pixels.ndim not in (2, 3) or not pixels.size or np.atleast_3d(pixels).shape[2] > 4:
        raise ValueError(f"{name} must have shape (height, width, 1 to 4), not {pixels.shape}")
    if pixels.dtype.kind != "f" and pixels.dtype not in (np.uint8, np.uint16):
        raise TypeError(f"{name} must hold floats, uint8 or uint16, not {pixels.dtype}")
    return np.atleast_3d(pixels)


def rgba(pixels: NDArray[Any], *, decodes: bool) -> NDArray[np.float32]:
    """Stored pixels as `(height, width, 4)` floats. With `decodes`, integers are taken as sRGB."""
    result = np.ones((*pixels.shape[:2], 4), np.float32)
    channels = pixels.shape[2]
    colors, alpha = pixels[..., : 3 if channels > 2 else 1], pixels[..., -1]
    if pixels.dtype.kind == "u":
        levels = np.linspace(0, 1, np.iinfo(pixels.dtype).max + 1)
        colors = (decode_srgb(levels) if decodes else levels).astype(np.float32)[colors]
        alpha = alpha / np.float32(len(levels) - 1)
    result[..., :3] = colors
    if channels % 2 == 0:
        result[..., 3] = alpha
    return result


def screen_colors(
    name: str, source: Any, exposure: float | None, tone_map: str | None
) -> NDArray[np.float32]:
    """What a screen shows of a picture over black: `(height, width, 3)` sRGB from 0 to 1."""
    linear = True
    if isinstance(source, Frame):
        exposure = source.exposure if exposure is None else exposure
        tone_map, linear = tone_map or source.tone_map, source.scene.color_space == "linear"
    look = display.checked(exposure or 0.0, tone_map)
    pixels = rgba(stored(name, source), decodes=linear)
    shown = display.develop(pixels, *look, encodes=linear, dtype=np.float32)
    return apply(_over_black, {name: (shown, 4)})


def _over_black(pixel: Any) -> Any:
    clipped: Any = np.where(pixel > 0, np.minimum(pixel, 1), 0)  # NaN shows as black
    return clipped.rgb * clipped.a
