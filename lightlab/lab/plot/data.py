"""The numbers behind the plots. The normal is +Z, the tangent is +X, and angles are in degrees."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments
from lightlab.base.color import Color, color, rgb
from lightlab.shading.model import Model

Array = NDArray[np.float64]
UP = (0.0, 0.0, 1.0)


def direction(tilt: ArrayLike, azimuth: ArrayLike = 0.0) -> Array:
    """Unit vectors at `tilt` from the normal, and `azimuth` from the tangent."""
    tilt, azimuth = np.broadcast_arrays(np.radians(tilt), np.radians(azimuth))
    sine = np.sin(tilt)
    return np.stack([sine * np.cos(azimuth), sine * np.sin(azimuth), np.cos(tilt)], -1)


def shade(model: Model, to_light: Any, to_eye: Any, albedo: Color, brdf: bool = False) -> Array:
    """The model's response, or its BRDF."""
    measure = model.brdf if arguments.flag("brdf", brdf) else model.evaluate
    return measure(UP, to_light, to_eye, albedo=rgb(color("albedo", albedo)))


def angles(low: float, high: float, peak: float) -> Array:
    """Every quarter degree from `low` to `high`, and far closer around a highlight at `peak`."""
    near = np.geomspace(1e-3, 4, 60)
    evenly = np.linspace(low, high, round(4 * (high - low)) + 1)
    return np.unique(np.clip(np.concatenate([evenly, peak - near, [peak], peak + near]), low, high))
