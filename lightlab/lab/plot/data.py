"""The numbers behind the plots. The normal is +Z, the tangent is +X, and angles are in degrees."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments
from lightlab.base.color import Color, color, rgb
from lightlab.rendering import display
from lightlab.shading import spherical
from lightlab.shading.model import Model
from lightlab.shading.ramp import Ramp

Array = NDArray[np.float64]
Bytes = NDArray[np.uint8]
UP = (0.0, 0.0, 1.0)
HORIZON = 89.9  # at 90° itself, many models are 0 or infinite


def direction(tilt: ArrayLike, azimuth: ArrayLike = 0.0) -> Array:
    """Unit vectors at `tilt` from the normal, and `azimuth` from the tangent."""
    return spherical.direction(np.radians(np.asarray(tilt)), np.radians(np.asarray(azimuth)))


def tilt(name: str, degrees: Any) -> float:
    """An angle from 0 to 90, kept just above the horizon."""
    return min(arguments.number(name, degrees, 0, 90), HORIZON)


def eye(view: float) -> Array:
    """The eye that sees the highlight of a light at tilt `view` and azimuth 0."""
    return direction(-tilt("view", view))


def shade(model: Model, to_light: Any, to_eye: Any, albedo: Color, brdf: bool = False) -> Array:
    """The model's response, or its BRDF."""
    measure = model.brdf if arguments.flag("brdf", brdf) else model.evaluate
    return measure(UP, to_light, to_eye, albedo=rgb(color("albedo", albedo)))


def angles(low: float, high: float, peak: float) -> Array:
    """Every quarter degree from `low` to `high`, and far closer around a highlight at `peak`."""
    near = np.geomspace(1e-3, 4, 60)
    evenly = np.linspace(low, high, round(4 * (high - low)) + 1)
    return np.unique(np.clip(np.concatenate([evenly, peak - near, [peak], peak + near]), low, high))


def from_half_angles(theta_h: ArrayLike, theta_d: ArrayLike, phi_d: float) -> tuple[Array, Array]:
    """The directions to the light and to the eye, in Rusinkiewicz's coordinates (1998)."""
    half, downhill = direction(theta_h), direction(np.add(theta_h, 90))
    u, v, w = np.split(direction(theta_d, arguments.number("phi_d", phi_d)), 3, -1)
    aside = u * downhill + v * (0, 1, 0)
    return w * half + aside, w * half - aside


def lobe_directions(light: float) -> Array:
    """A grid over the hemisphere that is finest around the mirror direction, at azimuth 0."""
    before, after = np.linspace(1, 0, 22) ** 2.5, np.linspace(0, 1, 22)[1:] ** 2.5
    tilts = np.concatenate([light - light * before, light + (90 - light) * after])
    around = np.linspace(1, -1, 61)  # this way round, faces look outward
    return direction(
        np.unique(np.clip(tilts, 0.01, HORIZON))[:, None], 180 * around * abs(around) ** 1.2
    )


def displayed(colors: NDArray[Any], exposure: float = 0.0, tone_map: str | None = None) -> Bytes:
    """Linear `(..., 3)` colours as the `(..., 4)` bytes that a screen shows."""
    pixels = np.concatenate([colors, np.ones_like(colors[..., :1])], -1)
    look = display.checked(exposure, tone_map)
    return display.develop(pixels, *look, encodes=True, dtype=np.uint8)


def strip(
    source: Model | Ramp,
    view: float,
    albedo: Color,
    exposure: float = 0.0,
    tone_map: str | None = None,
) -> Bytes:
    """`(512, 4)`: a ramp from end to end, or a model from N·L = -1 to 1."""
    t = (np.arange(512) + 0.5) / 512
    colors = source(t) if isinstance(source, Ramp) else along_ramp(source, t, view, albedo)
    return displayed(colors, exposure, tone_map)


def along_ramp(model: Model, t: Array, view: float, albedo: Color) -> Array:
    """The response where N·L / 2 + 1 / 2 is `t`, with the eye `view` degrees to the other side."""
    return shade(model, direction(np.degrees(np.arccos(2 * t - 1))), eye(view), albedo)
