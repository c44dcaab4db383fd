"""The classic highlights, over Lambert."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.shading.inputs import Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param

_SPECULAR = param(1.0, 0, 2, color=True)
_GLOSS = param(20.0, 1, 1024, log=True)


def _over_lambert(s: Surface, light: Light, lobe: Any, specular: Any, gate: bool) -> Any:
    lobe = np.where(light.n_dot_l > 0, lobe, 0) if gate else lobe
    return light.color * (s.albedo * terms.lambert(light.n_dot_l) + specular * lobe)


@model
def phong(
    s: Surface, light: Light, *, specular: Any = _SPECULAR, gloss: Any = _GLOSS, gate: bool = True
) -> Any:
    """A highlight around the mirror direction (Phong 1975). `gate` keeps it off the unlit side."""
    return _over_lambert(s, light, terms.phong(light.r_dot_v, gloss), specular, gate)


@model
def blinn_phong(
    s: Surface, light: Light, *, specular: Any = _SPECULAR, gloss: Any = _GLOSS, gate: bool = True
) -> Any:
    """A highlight around the half vector (Blinn 1977). `gate` keeps it off the unlit side."""
    return _over_lambert(s, light, terms.blinn_phong(light.n_dot_h, gloss), specular, gate)
