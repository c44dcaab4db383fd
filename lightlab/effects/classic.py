"""The lighting of the first shader lessons."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.base import arguments
from lightlab.base.color import color
from lightlab.effects.settings import Setting, non_negative, setting
from lightlab.shading.functions import saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param


def _emissive_and_ambient(
    s: Surface, ambient: AmbientLight, *, emissive: Any = param(0.0, color=True), brighten: Any
) -> Any:
    return emissive + (s.albedo + brighten) * ambient(s.normal)


@model(indirect=_emissive_and_ambient)
def four_terms(
    s: Surface,
    light: Light,
    *,
    diffuse: Any = param(1.0, 0, 1, color=True),
    scale: Any = param(1.0, 0, 1),
    bias: Any = param(0.0, 0, 1),
    specular: Any = param(0.5, 0, 2, color=True),
    gloss: Any = param(20.0, 1, 1024, log=True),
    highlight: str = param("blinn_phong", choices=("phong", "blinn_phong")),
    gate: bool = True,
    tint_highlight: bool = False,
    brighten: Any = param(0.0, 0, 1, color=True),
    add_light: bool = False,
) -> Any:
    """Emissive + ambient + diffuse + specular (Phong 1975, Blinn 1977).

    `scale` and `bias` remap N·L: 0.5 and 0.5 give half-Lambert. The last four parameters give
    variants found in circulation: `gate=False` lets the highlight onto the unlit side,
    `tint_highlight` multiplies it by the albedo, `brighten` is added to the albedo, and
    `add_light` adds the light's colour to the diffuse term where it should multiply it.
    """
    albedo = s.albedo + brighten
    matte = diffuse * saturate(scale * light.n_dot_l + bias)
    matte = light.color + matte if add_light else light.color * matte
    if highlight == "phong":
        lobe = terms.phong(light.r_dot_v, gloss)
    else:
        lobe = terms.blinn_phong(light.n_dot_h, gloss)
    if gate:
        lobe = np.where(light.n_dot_l > 0, lobe, 0)
    return albedo * matte + light.color * specular * lobe * (albedo if tint_highlight else 1)


def power_albedo(emissive: Any, ambient: Any, power: Any = 2.5, *, clamp: bool = True) -> Setting:
    """The albedo (emissive + ambient) ** power. The colours only feed it: neither glows.

    `clamp` stops it at 1. Without that, two whites reflect 5.66 times the light that they get.
    """
    first = setting("albedo", "emissive", emissive, color)
    second = setting("albedo", "ambient", ambient, color)
    exponent = setting("albedo", "power", power, non_negative)
    clamp = arguments.flag("clamp", clamp)

    def albedo(s: Surface) -> Any:
        raised = (first(s) + second(s)) ** exponent(s)
        return saturate(raised) if clamp else raised

    return albedo
