"""Marks drawn by formula at a world position, on whatever surface lies there."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lightlab.base import arguments, vectors
from lightlab.base.color import color as checked_color
from lightlab.effects.settings import Setting, as_material, non_negative, setting
from lightlab.scene.material import Material
from lightlab.shading.functions import ddx, ddy, dot, length, lerp, saturate, smoothstep, vec
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model


def ring(
    center: Any = (0, 0, 0),
    *,
    radius: Any = 1.0,
    width: Any = 0.1,
    softness: Any = None,
    axis: ArrayLike = (0, 1, 0),
) -> Setting:
    """A mask for `decal`: 1 on a circle around `center`, projected along `axis`, and 0 elsewhere.

    Its edges are anti-aliased, or fade outward over `softness` world units.
    """
    in_plane, line = _plane("ring", center, axis), _Line("ring", width, softness)
    size = setting("ring", "radius", radius, non_negative)
    return lambda s: line.across(s, length(in_plane(s)) - size(s))


def cross(
    center: Any = (0, 0, 0),
    *,
    radius: Any = 1.0,
    width: Any = 0.1,
    angle: Any = 0.0,
    softness: Any = None,
    axis: ArrayLike = (0, 1, 0),
    summed: bool = False,
) -> Setting:
    """A mask like `ring`: two bars that reach to `radius`, turned `angle` degrees anticlockwise.

    `summed` adds the bars, which gives 2 where they cross.
    """
    in_plane, line = _plane("cross", center, axis), _Line("cross", width, softness)
    size = setting("cross", "radius", radius, non_negative)
    degrees = setting("cross", "angle", angle)
    summed = arguments.flag("summed", summed)

    def mask(s: Surface) -> Any:
        point, turn = in_plane(s), np.radians(degrees(s))
        along, beside = vec(np.cos(turn), np.sin(turn)), vec(-np.sin(turn), np.cos(turn))
        bars = line.across(s, dot(point, along)) + line.across(s, dot(point, beside))
        return (bars if summed else saturate(bars)) * _covered(length(point), -size(s), size(s))

    return mask


def decal(
    material: Material | Model, mask: Any, *, color: Any = 1.0, blend: str = "over"
) -> Material:
    """`material` with `color` where `mask`, a function of `s` or a texture, is 1.

    `blend` is "over", which covers the lit colour as a game's marker does, "add", which glows, or
    "paint", which changes the albedo and so takes light and shadow. Decals can be stacked.
    """
    base = as_material("material", material)
    share = setting("decal", "mask", mask)
    ink = setting("decal", "color", color, checked_color)
    blend = arguments.word("blend", blend, ("over", "add", "paint"))
    if blend == "paint":
        albedo = setting("base", "albedo", base.albedo, checked_color)
        return base.replace(albedo=lambda s: lerp(albedo(s), ink(s), share(s)))

    def final(s: Surface, lit: Any) -> Any:
        under = base.final(s, lit) if base.final else lit
        return under + ink(s) * share(s) if blend == "add" else lerp(under, ink(s), share(s))

    return base.replace(final=final)


def _plane(effect: str, center: Any, axis: ArrayLike) -> Setting:
    """Where `s` lies from `center`, as (right, up) for one who looks down `axis`."""
    origin = setting(effect, "center", center, arguments.vector3)
    right, up, _ = vectors.axes(arguments.direction("axis", axis))

    def in_plane(s: Surface) -> Any:
        point = np.array([right, up]) @ (s.position - origin(s))
        return point + 0 * ddx(point)  # what follows a derivative is never left to the vertices

    return in_plane


class _Line:
    """The cross-section of a stroke."""

    def __init__(self, effect: str, width: Any, softness: Any) -> None:
        self.width = setting(effect, "width", width, non_negative)
        self.softness = (
            None if softness is None else setting(effect, "softness", softness, non_negative)
        )

    def across(self, s: Surface, distance: Any) -> Any:
        """The mask at a signed distance from the stroke's middle."""
        half = self.width(s) / 2
        if self.softness is None:
            return _covered(distance, -half, half)
        return 1 - smoothstep(half, half + self.softness(s), abs(distance))


def _covered(x: Any, low: Any, high: Any) -> Any:
    """The share of the pixel in which low < x < high: a line thinner than a pixel fades evenly."""
    footprint = np.maximum(length(vec(ddx(x), ddy(x))), 1e-20)
    return saturate((high - x) / footprint + 0.5) - saturate((low - x) / footprint + 0.5)
