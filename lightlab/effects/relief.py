"""Bumps and displacement that the lighting follows."""

from typing import Any

import numpy as np

from lightlab.effects.settings import Setting, as_material, as_offset, setting
from lightlab.rendering import space
from lightlab.scene.material import Material
from lightlab.scene.tessellation import Tessellation
from lightlab.shading.functions import cross, ddx, ddy, dot, length
from lightlab.shading.graph import Value, rewrite, widen
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model


def height_normal(height: Any, *, scale: Any = 1.0) -> Setting:
    """A material's `normal` for a surface raised by `height` × `scale`, without moving it.

    `height` is a function of `s` or a texture, in world units. The mesh needs no tangents
    (Mikkelsen 2010, "Bump Mapping Unparametrized Surfaces on the GPU").
    """
    raised, factor = setting("bump", "height", height), setting("bump", "scale", scale)

    def normal(s: Surface) -> Any:
        return _tilted(s, s.position, widen("height", raised(s) * factor(s), 1))

    return normal


def displaced(
    material: Material | Model,
    height: Any,
    *,
    scale: Any = 1.0,
    tessellation: Tessellation | None = None,
) -> Material:
    """`material` with its surface moved by `height` × `scale`, and lit by its new normals.

    `height` is a texture, or a function of `s` that gives a distance along the normal or a world
    offset. Triangles are split by `tessellation`, or the material's, or else to 4 pixels. The
    result's `displace` and `normal` take the place of the material's.
    """
    base = as_material("material", material)
    raised, factor = setting("relief", "height", height), setting("relief", "scale", scale)

    def offset(s: Surface) -> Value:
        return as_offset(s, raised(s) * factor(s))

    def normal(s: Surface) -> Any:
        # A pixel's `s` is on the moved surface, while `height` describes the one at rest.
        return _tilted(s, space.apply(space.TO_WORLD, s.object_position), offset(s))

    return base.replace(
        displace=offset,
        normal=None if base.shading == "flat" else normal,
        tessellation=tessellation or base.tessellation or Tessellation(edge_length=4),
    )


def _tilted(s: Surface, rest: Value, height: Value) -> Any:
    """The normal of the surface at `rest`, moved by `height`: a distance outward, or an offset."""
    outward: Any = np.where(s.front, s.normal, -s.normal)

    def height_at(position: Value) -> Value:
        meanings = {s.position.serial: position, s.normal.serial: outward}
        return rewrite([height], lambda value: meanings.get(value.serial, value))[0]

    here, reach = height_at(rest), np.maximum(length(ddx(rest)), 1e-15)
    off_surface = (height_at(rest + outward * reach) - here) / reach
    flat, moved = [], []
    for derivative in (ddx, ddy):
        # A step to the next pixel follows the triangle. Without its part along the smooth normal,
        # it follows the surface that the mesh stands for, and no facets show.
        stray = dot(outward, derivative(rest))
        flat.append((derivative(rest) - outward * stray) / reach)
        change = (derivative(here) - off_surface * stray) / reach
        moved.append(flat[-1] + (change * outward if change.width == 1 else change))
    return cross(*moved) * np.where(dot(cross(*flat), s.normal) < 0, -1.0, 1.0)
