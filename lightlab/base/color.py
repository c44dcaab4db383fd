"""Colours as users write them. Numbers are linear; strings are sRGB."""

import functools
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.base.arguments import Vector3

# A string stays a string until it is drawn, because a gamma scene does not decode it.
Color = float | Vector3 | str


def color(name: str, value: Any) -> Color:
    """A grey level, three linear numbers, or a colour string."""
    if isinstance(value, str):
        if not is_color_string(value):
            raise ValueError(
                f"{name} must be a colour such as '#ff8800', 'teal' or (1, 0.5, 0), not {value!r}"
            )
        return value
    if arguments.is_sequence(value):
        return arguments.vector3(name, value)
    return arguments.number(name, value)


def is_color_string(text: str) -> bool:
    """Whether `text` names a colour in CSS's way."""
    if re.fullmatch("#[0-9a-fA-F]{6}", text):  # spares `import lightlab` the import of Pillow
        return True
    try:
        _parse(text, gamma=True)
    except ValueError:
        return False
    return True


def rgb(value: Color, gamma: bool = False) -> Vector3:
    """The three numbers that shading uses for a checked colour."""
    if isinstance(value, tuple):
        return value
    return _parse(value, gamma) if isinstance(value, str) else (value, value, value)


@functools.lru_cache(maxsize=1024)
def _parse(text: str, gamma: bool) -> Vector3:
    from PIL import ImageColor

    encoded = np.array(ImageColor.getrgb(text.strip())[:3]) / 255
    red, green, blue = (encoded if gamma else decode_srgb(encoded)).tolist()
    return red, green, blue


def decode_srgb(encoded: NDArray[Any]) -> NDArray[Any]:
    """sRGB to linear (IEC 61966-2-1)."""
    curved = ((np.maximum(encoded, 0) + 0.055) / 1.055) ** 2.4
    return np.where(encoded <= 0.04045, encoded / 12.92, curved)


def encode_srgb(linear: Any) -> Any:
    """Linear to sRGB (IEC 61966-2-1), for arrays and traced values."""
    curved = 1.055 * np.maximum(linear, 0) ** (1 / 2.4) - 0.055
    return np.where(linear <= 0.0031308, linear * 12.92, curved)
