"""An ink line around an object."""

from typing import Any

from lightlab.base import arguments
from lightlab.base.color import color as checked_color
from lightlab.effects.settings import as_material, as_offset, non_negative, setting
from lightlab.scene.material import Material
from lightlab.scene.render_state import RenderState
from lightlab.scene.tessellation import Tessellation
from lightlab.shading.graph import Value
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model


def outline(
    width: Any = 0.02,
    *,
    color: Any = "#101014",
    at_depth: float | None = None,
    around: Material | Model | None = None,
) -> Material:
    """An inverted hull, the back of a swollen copy: `Object(mesh, [material, outline()])`.

    `width` is in world units. With `at_depth`, the line looks at every distance as it does at that
    one. `around` is the material whose displacement, tessellation and `clip` it must follow.
    """
    inner = Material() if around is None else as_material("around", around)
    thickness = setting("width", width, non_negative)
    depth = None if at_depth is None else setting("at_depth", at_depth, arguments.positive)
    moved = setting("displace", inner.displace or 0.0, lambda _, checked: checked)

    def swell(s: Surface) -> Value:
        distance = thickness(s) * (1 if depth is None else abs(s.depth) / depth(s))
        return as_offset(s, moved(s)) + s.normal * distance

    return Material(
        None,
        emission=setting("color", color, checked_color),
        clip=inner.clip,
        displace=swell,
        state=RenderState(cull="front"),
        # Even at factor 1, tessellation closes the gaps that swelling opens at hard edges.
        tessellation=inner.tessellation or Tessellation(factor=1),
    )
