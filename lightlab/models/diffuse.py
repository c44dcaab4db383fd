"""Matte surfaces."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.shading.functions import saturate
from lightlab.shading.inputs import Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param
from lightlab.shading.ramp import Ramp

# Cool in the shade, with a warm band at the terminator, as illustrators paint skin.
WARM_RAMP = Ramp(
    ["#2c3560", "#454a7c", "#c4624e", "#f4cfa8", "#ffffff"], positions=[0, 0.42, 0.53, 0.66, 1]
)


@model
def lambert(s: Surface, light: Light) -> Any:
    """Equally bright from every side (Lambert 1760)."""
    return s.albedo * light.color * terms.lambert(light.n_dot_l)


@model
def half_lambert(
    s: Surface,
    light: Light,
    *,
    scale: Any = param(0.5, 0, 1),
    bias: Any = param(0.5, 0, 1),
    power: Any = param(1.0, 0.25, 4),
    clamp: bool = False,
) -> Any:
    """Light that wraps around to the far side (Mitchell, McTaggart and Green 2006).

    `power=2` is Valve's form. `clamp` drops negative cosines first, which leaves the far side flat.
    """
    cosine = np.maximum(light.n_dot_l, 0) if clamp else light.n_dot_l
    return s.albedo * light.color * saturate(scale * cosine + bias) ** power


@model
def ramp(s: Surface, light: Light, *, ramp: Any = WARM_RAMP, clamp: bool = False) -> Any:
    """A painted falloff, from facing away (0) to facing the light (1) (Mitchell et al. 2007).

    `clamp` drops negative cosines first, so that only the ramp's upper half is read.
    """
    cosine = np.maximum(light.n_dot_l, 0) if clamp else light.n_dot_l
    return s.albedo * light.color * ramp(terms.half_lambert(cosine))
