"""Models from models, beside `a + b` and `weight * a`."""

from typing import Any

from lightlab.base.arguments import instance
from lightlab.shading.blends import Layer, Mix
from lightlab.shading.model import Model, blended


def mix(a: Model, b: Model, t: Any = 0.5) -> Model:
    """`a` where `t` is 0 and `b` where it is 1. `t` is a number, a Texture or a function of `s`.

    The result has the parameters of both, and `t`. A name that both have is `name_2` for `b`.
    """
    return blended(Mix(instance("a", a, Model), instance("b", b, Model), t))


def layer(base: Model, top: Model) -> Model:
    """`top`, such as `clear_coat` or `sheen`, over `base`, which it dims by what it reflects.

    That share is the top's indirect light in white surroundings, as seen from the eye: the albedo
    scaling of glTF's sheen and clear coat. It keeps energy, and is not reciprocal.
    """
    return blended(Layer(instance("base", base, Model), instance("top", top, Model)))
