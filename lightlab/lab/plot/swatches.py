"""Plots that are pictures. Several lie side by side on one pair of axes."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from lightlab.base import arguments
from lightlab.base.color import Color, rgb
from lightlab.lab import stage
from lightlab.lab.difference import heat
from lightlab.lab.pictures import LUMINANCE
from lightlab.lab.plot import data
from lightlab.lab.plot.axes import GAP, axes, gallery, named_models, plain
from lightlab.rendering.renderer import Renderer
from lightlab.scene import meshes
from lightlab.scene.camera import Camera
from lightlab.scene.lights import DirectionalLight
from lightlab.scene.material import Material
from lightlab.scene.scene import Object, Scene
from lightlab.shading import panorama, prefilter
from lightlab.shading.ambient import Ambient
from lightlab.shading.environment import Environment
from lightlab.shading.ramp import Ramp
from lightlab.shading.sh9 import SH9

_SLICE_SIDE = 128
_NORMALS = panorama.directions(2 * prefilter.LEAST_ROWS, prefilter.LEAST_ROWS)
_sphere = functools.cache(meshes.sphere)


def brdf_slice(
    *models: Any,
    phi_d: float = 90.0,
    albedo: Color | None = None,
    exposure: float = 0.0,
    tone_map: str | None = "neutral",
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """π times the BRDF as a picture over θh and θd (Burley 2012).

    The highlight is on the left, Fresnel along the top, and retroreflection at the lower right.
    """
    tilts = (np.arange(_SLICE_SIDE) + 0.5) * 90 / _SLICE_SIDE
    pairs = data.from_half_angles(tilts, tilts[::-1, None], phi_d)
    pictures = [
        (
            name,
            data.displayed(math.pi * data.shade(model, *pairs, color, True), exposure, tone_map),
        )
        for name, model, color in named_models(models, labels, albedo, 0.25)
    ]
    shown = gallery(ax, pictures, 2.8)
    places = np.add.outer(np.arange(len(pictures)) * (1 + GAP), [0, 1 / 3, 2 / 3]).ravel()
    shown.set_xticks(places, ["0", "30", "60"] * len(pictures))
    shown.set_yticks(np.linspace(0, 1, 4), ["0", "30", "60", "90"])
    shown.set(xlabel="θh (°)", ylabel="θd (°)")
    return shown


def ramp(
    *sources: Any,
    view: float = 0.0,
    albedo: Color | None = None,
    exposure: float = 0.0,
    tone_map: str | None = None,
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A strip for each `Ramp` or model, from facing away from the light to facing it."""
    named = [
        (name, item, 1.0) if isinstance(item, Ramp) else named_models([item], [name], albedo)[0]
        for name, item in stage.labelled(sources, labels)
    ]
    strips = [data.strip(item, view, color, exposure, tone_map) for _, item, color in named]
    shown: Axes = axes(ax, size=(6.4, 0.7 + 0.45 * len(strips)))
    for row, pixels in enumerate(strips):
        shown.imshow(pixels[None], extent=(-1, 1, row + 0.42, row - 0.42), aspect="auto")
        # Without a frame, a white end would merge with the page.
        shown.barh(row, 2, 0.84, -1, fill=False, edgecolor="0.6", linewidth=0.6, clip_on=False)
    shown.set(xticks=np.linspace(-1, 1, 5), xlabel="N·L", ylim=(len(strips) - 0.5, -0.5))
    shown.set_yticks(range(len(strips)), [plain(name) for name, *_ in named])
    shown.tick_params("y", length=0)
    shown.spines[:].set_visible(False)
    shown.grid(False)
    return shown


def sphere(
    *models: Any,
    light: ArrayLike = (-0.6, 0.6, 0.55),
    ambient: Color | Ambient = 0.0,
    albedo: Color = 0.8,
    size: int = 256,
    exposure: float = 0.0,
    tone_map: str | None = None,
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A ball of each model, seen without perspective. `light` is right, up and toward the eye."""
    scene = Scene(
        Object(_sphere(), Material(albedo=albedo)),
        lights=DirectionalLight(arguments.direction("light", light)),
        camera=Camera((0, 0, 4), ortho_height=2.1),
        ambient=ambient,
        background=None,
    )
    renderer, pictures = Renderer(size), []
    for name, subject in stage.labelled(models, labels):
        frame = renderer.render(stage.staged(stage.checked(subject), scene))
        pictures.append((name, frame.image(exposure=exposure, tone_map=tone_map)))
    return gallery(ax, pictures, 2.4)


def sh9(
    source: Any,
    *approximations: Any,
    exposure: float | None = None,
    tone_map: str | None = None,
    labels: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Panoramas of the exact diffuse light on every normal, of SH9's, and of the error.

    `source` is a panorama, an `Environment` or a `DirectionalLight`. `approximations`, such as a
    de-ringed SH9, are shown in place of its own. Left out, `exposure` makes the brightest white.
    """
    exact, own = _irradiance(source)
    peak = float(exact.max())
    if exposure is None:
        exposure = min(max(-math.log2(peak), -100), 100) if peak > 0 else 0.0
    named = stage.labelled(approximations or [own], labels)
    lights = [arguments.instance(name, item, Ambient)(_NORMALS) for name, item in named]
    errors = [abs(light - exact) @ LUMINANCE / ((exact @ LUMINANCE).max() or 1) for light in lights]
    worst = max(float(error.max()) for error in errors)
    pictures = [("exact", data.displayed(exact, exposure, tone_map))]
    for (name, _), light, error in zip(named, lights, errors, strict=True):
        pictures.append((name, data.displayed(light, exposure, tone_map)))
        pictures.append((f"error, to {error.max():.1%} of the peak", heat(error, worst)))
    return gallery(ax, pictures, 3.2)


def _irradiance(source: Any) -> tuple[data.Array, SH9]:
    """The exact irradiance over π on `_NORMALS`, and the SH9 that stands for it."""
    if isinstance(source, DirectionalLight):
        color = np.multiply(rgb(source.color), source.intensity)
        cosines = _NORMALS @ source.direction / math.hypot(*source.direction)
        nearest = SH9.from_light(source.direction) * tuple(color)
        return np.maximum(cosines, 0)[..., None] * color, nearest
    if isinstance(source, Environment):
        return source.reflection(_NORMALS, 1.0), source.sh9
    if isinstance(source, Ambient):
        raise TypeError(
            "source must be the panorama, Environment or DirectionalLight that gives the exact "
            f"light, not {type(source).__name__}; pass that after it"
        )
    pixels = panorama.radiance("source", source, None)
    own = SH9.from_environment(pixels)
    while len(pixels) > 256 and len(pixels) % 2 == 0:  # far finer than irradiance can tell
        pixels = (pixels[::2] + pixels[1::2]) / 2
    # A GGX lobe of alpha 1 is the clamped cosine.
    return prefilter.blur(prefilter.gather(pixels), 1.0).astype(float), own
