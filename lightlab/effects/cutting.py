"""Holes: a checker of discarded pixels, and a stencil window into a solid."""

from typing import Any

import numpy as np

from lightlab.base import arguments
from lightlab.effects.settings import Setting, as_material, setting
from lightlab.scene.material import Material
from lightlab.scene.mesh import Mesh
from lightlab.scene.render_state import RenderState, Stencil
from lightlab.scene.scene import Object
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model


def checker_cutout(size: Any = 4, *, invert: bool = False) -> Setting:
    """A material's `clip` that discards every other square of `size` pixels, fixed to the screen.

    The top left square is kept, or with `invert` discarded.
    """
    side = setting("checker", "size", size, arguments.positive)
    kept = arguments.flag("invert", invert)

    def clip(s: Surface) -> Any:
        return np.where(np.sum(s.pixel // side(s)) % 2 == kept, 1.0, -1.0)

    return clip


def cutaway(
    solid: Object | Mesh,
    window: Object | Mesh,
    *,
    inside: Material | Model | None = None,
    ref: int = 1,
    from_behind: bool = False,
    flip_normals: bool = True,
    window_shadow: bool = False,
) -> list[Object]:
    """Objects for a scene: `solid`, open wherever the eye sees it through an invisible `window`.

    Its inner wall has the material `inside`, or its own, and takes no shadow: its own shell would
    cover it all. The window writes `ref` to the stencil buffer; give each cutaway its own.

    Three variants: with `from_behind` a window behind the solid opens it too; `flip_normals=False`
    lights the inner wall by the mesh's outward normals; `window_shadow` makes the window cast one.
    """
    solid, window = _as_object("solid", solid), _as_object("window", window)
    ref = arguments.integer("ref", ref, 1, 255)
    shell = [as_material("the solid's material", material) for material in solid.materials]
    lining = shell[0] if inside is None else as_material("inside", inside)
    if not arguments.flag("flip_normals", flip_normals):
        lining = lining.replace(normal=lambda s: -s.normal)

    # The inner wall comes first, so that its depth hides a window that lies behind the solid.
    queue = shell[0].queue
    marking = RenderState(
        queue=queue + (-1 if arguments.flag("from_behind", from_behind) else 1),
        cull="off",
        color_mask="",
        depth_write=False,
        stencil=Stencil(ref=ref, on_pass="replace"),
    )
    pane = [Material(None, state=marking)]
    if arguments.flag("window_shadow", window_shadow):
        pane.append(Material(None, state=RenderState(depth_test="never")))
    unmarked = Stencil(ref=ref, compare="notequal")
    outer = [material.with_state(queue=material.queue + 2, stencil=unmarked) for material in shell]
    return [
        solid.replace(material=outer),
        solid.replace(
            material=lining.with_state(queue=queue, cull="front"),
            cast_shadows=False,
            receive_shadows=False,
        ),
        window.replace(material=pane),
    ]


def _as_object(name: str, value: Any) -> Object:
    return Object(value) if isinstance(value, Mesh) else arguments.instance(name, value, Object)
