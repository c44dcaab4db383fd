"""An ink line around an object."""

from typing import Any

from lightlab.base.color import color as checked_color
from lightlab.effects.settings import as_material, as_offset, non_negative, setting
from lightlab.scene.material import Material
from lightlab.scene.render_state import RenderState
from lightlab.scene.tessellation import Tessellation
from lightlab.shading.graph import Value
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model


def outline(
    width: Any = None,
    *,
    pixels: Any = None,
    color: Any = "#101014",
    around: Material | Model | None = None,
) -> Material:
    """An inverted hull, the back of a swollen copy: `Object(mesh, [material, outline()])`.

    The line is `width` world units wide, 0.02 by default; or else `pixels` wide at any distance.
    `around` is the material whose displacement, tessellation and `clip` it must follow.
    """
    if width is not None and pixels is not None:
        raise TypeError("give an outline a width or pixels, not both")
    inner = Material() if around is None else as_material("around", around)
    if pixels is None:
        thickness = setting("outline", "width", 0.02 if width is None else width, non_negative)
    else:
        thickness = setting("outline", "pixels", pixels, non_negative)
    moved = setting(
        "outline", "displace", inner.displace or (lambda s: 0.0), lambda _, checked: checked
    )

    def swell(s: Surface) -> Value:
        distance = thickness(s) * (1 if pixels is None else abs(s.pixel_size))
        return as_offset(s, moved(s)) + s.normal * distance

    return Material(
        None,
        emission=setting("outline", "color", color, checked_color),
        clip=inner.clip,
        displace=swell,
        state=RenderState(cull="front"),
        # Even at factor 1, tessellation closes the gaps that swelling opens at hard edges.
        tessellation=inner.tessellation or Tessellation(factor=1),
    )
