"""An effect's arguments. Like a material's inputs, each is a constant, a texture or a function."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lightlab.base import arguments
from lightlab.base.color import color, rgb
from lightlab.scene.material import Material
from lightlab.shading.graph import Value, lift, widen
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model
from lightlab.shading.parameters import is_function
from lightlab.shading.texture import Texture
from lightlab.shading.trace import active

Setting = Callable[[Surface], Any]

non_negative = partial(arguments.number, low=0)


def setting(
    effect: str, name: str, value: Any, check: Callable[[str, Any], Any] = arguments.number
) -> Setting:
    """`value` as a function of `s`.

    A constant is a uniform, so animating it compiles nothing, and an exported shader has it as a
    property. That is named for the effect and the argument, and ends in "color" if it is one.
    """
    if is_function(value):
        return lambda s: lift(value(s))
    if isinstance(value, Texture):
        return lambda s: value.color(s.uv) if check is color else value.scalar(s.uv)
    constant = check(name, value)
    label = f"{effect}_{name}" + "_color" * (check is color and name != "color")

    def read(s: Surface) -> Value:
        trace = active()
        if check is color:
            return trace.uniform(rgb(constant, trace.gamma), label)
        return trace.uniform(constant if isinstance(constant, tuple) else (constant,), label)

    return read


def as_offset(s: Surface, moved: Value) -> Value:
    """A world offset, from one or from a distance along the normal."""
    return widen("a displacement", moved * s.normal if moved.width == 1 else moved, 3)


def as_material(name: str, value: Any) -> Material:
    """A material, from one or from a model."""
    return (
        Material(value) if isinstance(value, Model) else arguments.instance(name, value, Material)
    )
