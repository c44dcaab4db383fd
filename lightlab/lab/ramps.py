"""Ramps made from models, and from paintings."""

import math
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments, limits, optional
from lightlab.base.arguments import Vector3
from lightlab.base.color import Color, decode_srgb
from lightlab.lab import pictures, sheet
from lightlab.lab.albedo import model_of
from lightlab.lab.fit_targets import on_sphere, spread
from lightlab.lab.fitting import FitWarning
from lightlab.lab.outline import Circle, find_circle
from lightlab.lab.plot import data
from lightlab.models.stylized import no_ambient
from lightlab.scene.material import Material, Shader
from lightlab.shading.functions import normalize
from lightlab.shading.inputs import Light, Surface
from lightlab.shading.model import Model, model
from lightlab.shading.ramp import Ramp

Array = NDArray[np.float64]

_INSIDE = 0.94  # of the radius: beyond lie the ink line, and the background in a wobbly outline
_STOPS, _LEAST_GROUP = 256, 64
_BRUSH = 0.03  # in sRGB: a larger error is a highlight or a stroke, rather than noise
_LEAST_CONTRAST, _LEAST_EXPLAINED = 0.005, 0.6
_SHOWN_SIDE = 240
_GREYS = Ramp([0, 1])


def bake_ramp(
    model: Model | Shader, *, size: int = 257, view: float = 0.0, albedo: Color = 1.0
) -> Ramp:
    """The ramp of `size` stops with which `ll.models.ramp` responds to N·L as `model` does.

    A ramp knows nothing of the eye, so a model that depends on it is taken as `ll.plot.curves`
    shows it, from `view` degrees off the normal.
    """
    t = np.linspace(0, 1, arguments.integer("size", size, 2, limits.RAMP_STOPS))
    colors = data.along_ramp(model_of(model), t, view, albedo)
    if not (finite := np.isfinite(colors).all(1)).all():
        raise ValueError(
            f"the model is not finite at N·L = {2 * t[~finite][0] - 1:.3g}; ll.check names the line"
        )
    return Ramp(colors)


@model(indirect=no_ambient)
def painted(s: Surface, light: Light, *, ramp: Any = _GREYS) -> Any:
    """A ramp that already holds the ambient light. A shadow takes the tone of its dark end."""
    return s.albedo * light.unshadowed_color * ramp((light.n_dot_l / 2 + 0.5) * light.shadow)


@dataclass(frozen=True, repr=False)
class RecoveredRamp(sheet.Picture):
    """What `ll.recover_ramp` returns. In Jupyter it shows the painting beside its match.

    `light` is a unit direction: right, up and toward the viewer. `circle` is the ball's x, y and
    radius in pixels. `error` is the mean difference from the painting, in sRGB from 0 to 1.
    """

    ramp: Ramp
    light: Vector3
    circle: Circle
    error: float
    converged: bool
    message: str
    _painting: NDArray[np.float32]

    @property
    def model(self) -> Model:
        """The model that gives the painting's colours under one white light."""
        return painted(ramp=self.ramp)

    @property
    def material(self) -> Material:
        """`model` on white, since the ramp holds the painting's colour."""
        return Material(self.model, albedo=1.0)

    def image(self) -> NDArray[np.uint8]:
        """The painted ball, the ball that the ramp gives, and the ramp, as sRGB bytes."""
        across = ((np.arange(_SHOWN_SIDE) + 0.5) / _SHOWN_SIDE * 2 - 1) * 1.08
        x, y = np.meshgrid(across, -across)
        given = data.displayed(decode_srgb(_sample(self._painting, self.circle, x, y)[..., :3]))
        matched = data.displayed(self.ramp(_normals(x, y) @ self.light / 2 + 0.5))
        matched[..., 3] = 255 * np.clip((1 - np.hypot(x, y)) * _SHOWN_SIDE / 2 + 0.5, 0, 1)
        strip = np.repeat(
            data.displayed(self.ramp(np.linspace(0, 1, _SHOWN_SIDE)))[None], len(x), 0
        )
        tiles = [
            sheet.Tile(given, "painting"),
            sheet.Tile(matched, "match", f"light {self._light_text()}"),
            sheet.Tile(strip, "ramp", f"error {self.error:.2g}"),
        ]
        return sheet.compose([tiles])

    def _light_text(self) -> str:
        return f"({', '.join(f'{part:.2f}' for part in self.light)})"

    def __repr__(self) -> str:
        return f"<{self.message} Light {self._light_text()}, error {self.error:.2g}>"


def recover_ramp(
    image: pictures.Source, *, circle: tuple[float, float, float] | None = None
) -> RecoveredRamp:
    """The ramp and the light's direction that best explain a painted ball.

    The ball may lie anywhere on any background. If its outline is too faint to find, give `circle`:
    its centre's x and y and its radius, in pixels from the top left. The light is taken to be on
    the brighter side. If no single light explains the painting, this warns and sets `.converged`
    to False.
    """
    stored = pictures.rgba(pictures.stored("image", image), decodes=False)
    painting = np.dstack([pictures.screen_colors("image", image, None, None), stored[..., 3]])
    found = _circle(painting, circle)
    normals, colors = _ball(painting, found)
    light = _light(normals, colors)
    t = normals @ light / 2 + 0.5
    if np.cov(t, colors @ pictures.LUMINANCE)[0, 1] < 0:
        light, t = -light, 1 - t
    positions, stops = _medians(t, colors)
    matched = np.column_stack([np.interp(t, positions, channel) for channel in stops.T])
    error, contrast = abs(colors - matched).mean(), abs(colors - np.median(colors, 0)).mean()
    trouble = ""
    if contrast < _LEAST_CONTRAST:
        trouble = "the ball is of one flat colour, so it shows no light"
    elif (explained := 1 - error / contrast) < _LEAST_EXPLAINED:
        trouble = f"one light explains only {max(explained, 0):.0%} of the painting"
    message = f"The fit has not converged: {trouble}." if trouble else "The fit converged."
    if trouble:
        warnings.warn(message, FitWarning, stacklevel=2)
    ramp, toward = Ramp(decode_srgb(stops), positions=positions), arguments.vector3("light", light)
    return RecoveredRamp(ramp, toward, found, float(error), not trouble, message, painting)


def _circle(painting: NDArray[np.float32], given: Any) -> Circle:
    if given is not None:
        x, y, radius = arguments.numbers("circle", given, 3)
        return Circle(x, y, arguments.number("circle's radius", radius, 4, 1e6))
    found = find_circle(painting)
    if found is None:
        y, x = np.divide(painting.shape[:2], 2)
        raise ValueError(
            "found no ball's outline in image; give circle=(x, y, radius) in pixels, "
            f"which is ({x:g}, {y:g}, {min(x, y):g}) for a ball that fills it"
        )
    return found


def _normals(x: Array, y: Array) -> Array:
    return np.stack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))], -1)


def _sample(painting: NDArray[np.float32], circle: Circle, x: Array, y: Array) -> Array:
    """The pixels at places on the unit disc; 0 off the picture."""
    rows, columns = np.floor([circle.y - y * circle.radius, circle.x + x * circle.radius])
    inside = (rows >= 0) & (rows < len(painting)) & (columns >= 0) & (columns < painting.shape[1])
    colors = np.zeros((*x.shape, 4))
    colors[inside] = painting[rows[inside].astype(int), columns[inside].astype(int)]
    return colors


def _ball(painting: NDArray[np.float32], circle: Circle) -> tuple[Array, Array]:
    """The normals and colours of opaque pixels. Any first few are spread over the whole ball."""
    x, y = (2 * spread(40_000, 2).T - 1) * circle.radius
    x = (np.floor(circle.x + x) + 0.5 - circle.x) / circle.radius
    y = (circle.y - np.floor(circle.y - y) - 0.5) / circle.radius
    pixels = _sample(painting, circle, x, y)
    kept = (np.hypot(x, y) < min(_INSIDE, 1 - 1 / circle.radius)) & (pixels[:, 3] > 0.99)
    if kept.sum() < 1000:
        raise ValueError(f"circle must lie on opaque pixels of the image, not at {tuple(circle)}")
    return _normals(x[kept], y[kept]), pixels[kept, :3]


def _light(normals: Array, colors: Array) -> Array:
    """The axis around which the colours change least. Either of its ends may be the light."""
    optimize = optional.require("scipy.optimize", "Recovering a ramp", package="scipy")
    channels = np.ascontiguousarray(colors.T)

    def misfit(axis: Array, count: int, knots: int) -> float:
        return _misfit(normals[:count] @ axis / math.hypot(*axis), channels[:, :count], knots)

    def refined(start: Array, step: float, count: int, knots: int) -> Array:
        aside = np.linalg.svd(start[None])[2][1:]
        moved = optimize.minimize(
            lambda move: misfit(start + step * move @ aside, count, knots),
            (0, 0),
            method="Nelder-Mead",
            options={"initial_simplex": [(0, 0), (1, 0), (0, 1)], "xatol": 0.03, "fatol": 1},
        )
        return normalize(start + step * moved.x @ aside)

    # A finer curve follows a hard band more closely, but only from near the answer.
    rough = min(on_sphere(*spread(96, 2).T), key=lambda axis: misfit(axis, 800, 24))
    return refined(refined(rough, 0.15, 3000, 48), 0.05, 10_000, 192)


def _misfit(cosines: Array, channels: Array, count: int) -> float:
    """Cauchy's loss of the colours about a curve of `count` pieces, which outliers barely move."""
    place = (cosines * 0.4999 + 0.5) * count
    below = place.astype(int)
    knots, share = np.concatenate([below, below + 1]), place - below
    weights: Any = 1.0
    for _ in range(3):
        shares = np.array([(1 - share) * weights, share * weights])
        totals = np.bincount(knots, shares.ravel(), count + 1) + 1e-12
        squares = 0.0
        for values in channels:
            curve = np.bincount(knots, (shares * values).ravel(), count + 1) / totals
            squares += (curve[below] + share * np.diff(curve)[below] - values) ** 2
        weights = 1 / (1 + squares / _BRUSH**2)
    return float(-np.log(weights).mean())


def _medians(t: Array, colors: Array) -> tuple[Array, Array]:
    """The ramp's stops: medians, which keep a band's edge hard and leave a highlight out."""
    order = np.argsort(t)
    # Near the limb a stop would have few pixels, so it gathers from further afield.
    ends = np.searchsorted(t[order], np.arange(1, _STOPS) / _STOPS) // _LEAST_GROUP * _LEAST_GROUP
    groups = np.split(
        np.column_stack([t, colors])[order], np.unique(ends[ends < len(t) - _LEAST_GROUP])
    )
    stops = np.array([np.median(group, 0) for group in groups if len(group)])
    return np.clip(stops[:, 0], 0, 1), stops[:, 1:]
