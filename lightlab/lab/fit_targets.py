"""What a fit aims at: the response of a model, or the pixels of a picture."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.base.color import Color, rgb
from lightlab.lab import pictures, stage
from lightlab.lab.albedo import model_of, own_albedo
from lightlab.rendering.frame import Frame
from lightlab.rendering.renderer import Renderer
from lightlab.scene.material import Material, Shader
from lightlab.scene.scene import Scene
from lightlab.shading import spherical
from lightlab.shading.graph import walk
from lightlab.shading.inputs import S
from lightlab.shading.model import Model

Array = NDArray[np.float64]

_DIRECTIONS, _MOST_PIXELS = 4096, 8192
_SKETCH_SIDE = 100
_LOWEST_EYE = math.cos(math.radians(80))  # measurements are unreliable nearer the horizon


class Target(NamedTuple):
    """`(n, 3)` colours, and how to find what a subject gives in their place, with some albedo.

    `sketch` is nearly the same and much quicker, for the rough part of a search.
    """

    colors: NDArray[Any]
    predict: Callable[[Model | Shader, Color | None], NDArray[Any]]
    sketch: Target | None = None


def spread(count: int, dimensions: int) -> Array:
    """Points that fill the unit cube evenly (Roberts 2018, the R sequence)."""
    ratio = 2.0
    for _ in range(32):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    steps = np.array([ratio ** -(power + 1) for power in range(dimensions)])
    return (0.5 + np.arange(count)[:, None] * steps) % 1


def on_sphere(height: Array, turn: Array) -> Array:
    """Unit vectors with that z, and that share of a turn about it."""
    return spherical.direction(np.arccos(height), 2 * math.pi * turn)


@functools.cache
def _directions() -> tuple[Array, Array]:
    """Lights and eyes. Most lights cover the sphere, and an eighth crowd around the highlight."""
    a, b, c, d = spread(_DIRECTIONS, 4).T
    crowded = np.arange(_DIRECTIONS) < _DIRECTIONS // 8
    # Eyes are spread as over a ball's picture. Highlights are mostly seen more nearly head-on, and
    # the great values of grazing ones would decide the fit.
    power = np.where(crowded, 6, 2)
    to_eye = on_sphere((1 - a * (1 - _LOWEST_EYE**power)) ** (1 / power), b)
    half = on_sphere(np.cos(c * c * math.pi / 4), d)
    mirrored = 2 * (half * to_eye).sum(1, keepdims=True) * half - to_eye
    return np.where(crowded[:, None], mirrored, on_sphere(2 * c - 1, d)), to_eye


def needs_albedo(subject: Any, target: Any) -> bool:
    """Whether a bare model takes from the albedo a colour that the target has built in."""

    def reads_albedo(model: Model) -> bool:
        return any(node is S.albedo for node in walk([model.trace().direct]))

    both_bare = isinstance(subject, Model) and isinstance(target, Model)
    return both_bare and reads_albedo(subject) and not reads_albedo(target)


def response(target: Model | Shader, albedo: Color) -> Target:
    """A model's brightness for many directions of light and eye."""

    def predict(subject: Model | Shader, color: Color | None) -> Array:
        color = own_albedo(subject, 1.0) if color is None else color
        return model_of(subject).evaluate((0, 0, 1), *_directions(), albedo=rgb(color))

    return _finite(predict(target, own_albedo(target, albedo)), predict)


def picture(target: Any, setting: stage.Setting, mask: Any) -> Target:
    """The pixels of a picture of a known scene that show its objects."""
    if setting is None and not isinstance(target, Frame):
        raise TypeError("a fit to an image needs scene=, with the camera and lights that made it")
    stored = pictures.stored("target", target)
    height, width, _ = stored.shape
    scene = target.scene if setting is None else stage.studio(setting, aspect=width / height)
    pixels = pictures.rgba(stored, decodes=scene.color_space == "linear")
    renderer = Renderer((width, height))
    usable = _usable(renderer.render(scene), pixels[..., 3] > 0.99, mask)
    ceiling = 1 if stored.dtype.kind == "u" else np.inf  # such a picture has lost what was brighter
    whole = _pixels(renderer, scene, pixels, usable, ceiling)
    # A sketch keeps enough of what counts, however little of the picture that is.
    step = min(math.sqrt(usable.sum()) / _SKETCH_SIDE, min(width, height))
    if step < 2:
        return whole
    few = np.ix_(*(_middles(side, round(side / step)) for side in (height, width)))
    kept = usable[few] & np.isfinite(pixels[few]).all(-1)
    if not kept.any():
        return whole
    return whole._replace(
        sketch=_pixels(Renderer(kept.shape[::-1]), scene, pixels[few], kept, ceiling)
    )


def _middles(length: int, parts: int) -> NDArray[np.intp]:
    return ((np.arange(parts) + 0.5) * length / parts).astype(np.intp)


def _pixels(
    renderer: Renderer,
    scene: Scene,
    pixels: NDArray[Any],
    usable: NDArray[np.bool_],
    ceiling: float,
) -> Target:
    chosen = np.flatnonzero(usable)
    if len(chosen) > _MOST_PIXELS:
        chosen = chosen[np.sort((spread(_MOST_PIXELS, 1)[:, 0] * len(chosen)).astype(int))]

    def predict(subject: Model | Shader, albedo: Color | None) -> NDArray[Any]:
        shown = stage.staged(subject, scene)
        if albedo is not None:
            shown = _with_albedo(shown, albedo)
        return np.minimum(renderer.render(shown).color.reshape(-1, 4)[chosen, :3], ceiling)

    return _finite(pixels.reshape(-1, 4)[chosen, :3], predict)


def _usable(frame: Frame, opaque: NDArray[np.bool_], mask: Any) -> NDArray[np.bool_]:
    if mask is None:
        props = [at for at, item in enumerate(frame.scene.objects) if isinstance(item, stage.Prop)]
        mask = ~np.isin(frame.object_id, [-1, *props])
        mask |= not mask.any()  # what is transparent has no id
    if (mask := arguments.numeric("mask", mask)).shape != opaque.shape:
        raise ValueError(f"mask must have the target's shape, {opaque.shape}, not {mask.shape}")
    return opaque & (mask != 0)


def _with_albedo(scene: Scene, albedo: Color) -> Scene:
    def tinted(shader: Shader) -> Shader:
        return shader.replace(albedo=albedo) if isinstance(shader, Material) else shader

    objects = [
        item.replace(material=[*map(tinted, item.materials)]) for item in stage.actors(scene)
    ]
    return stage.recast(scene, objects)


def _finite(colors: NDArray[Any], predict: Callable[..., NDArray[Any]]) -> Target:
    """Leaves out the places where the target is NaN or infinite."""
    kept = np.isfinite(colors).all(1)
    if not kept.any():
        raise ValueError("target has nothing to fit to: it is all masked, transparent or NaN")
    if kept.all():
        return Target(colors, predict)
    return Target(colors[kept], lambda *given: predict(*given)[kept])
