"""Lobes with nothing under them, for `layer(base, top)` and `base + top`."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.models import lobes
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param


def _fibre_alpha(roughness: Any) -> Any:
    # Below this, the published masking fit lets the lobe reflect several times what it gets.
    return np.maximum(roughness, 0.07) ** 2


def _sheen_indirect(
    s: Surface, ambient: AmbientLight, *, sheen_color: Any, sheen_roughness: Any
) -> Any:
    albedo = terms.charlie_albedo(abs(s.n_dot_v), _fibre_alpha(sheen_roughness))
    return sheen_color * albedo * ambient(s.normal)


@model(indirect=_sheen_indirect)
def sheen(
    s: Surface,
    light: Light,
    *,
    sheen_color: Any = param(1.0, 0, 1, color=True),
    sheen_roughness: Any = param(0.6, 0.07, 1),
) -> Any:
    """The glow of velvet's fibres: "Charlie" sheen (Conty Estevez and Kulla 2017), as in glTF."""
    alpha = _fibre_alpha(sheen_roughness)
    lobe = terms.charlie_distribution(light.n_dot_h, alpha)
    lobe *= np.pi * terms.charlie_visibility(light.n_dot_l, abs(s.n_dot_v), alpha)
    return sheen_color * light.color * lobe * terms.lambert(light.n_dot_l)


def _coat_indirect(
    s: Surface, ambient: AmbientLight, *, coat: Any, coat_roughness: Any, coat_ior: Any
) -> Any:
    alpha, f0 = lobes.alpha_of(coat_roughness), lobes.f0_of(coat_ior)
    albedo = coat * lobes.ggx_reflectance(abs(s.n_dot_v), alpha, f0)
    return albedo * lobes.mirrored(s, ambient, coat_roughness)


@model(indirect=_coat_indirect)
def clear_coat(
    s: Surface,
    light: Light,
    *,
    coat: Any = param(1.0, 0, 1),
    coat_roughness: Any = param(0.2, 0, 1),
    coat_ior: Any = param(1.5, 1, 3),
) -> Any:
    """Varnish: a colourless GGX lobe of strength `coat` (glTF's KHR_materials_clearcoat)."""
    lobe = np.pi * lobes.ggx_lobe(s, light, lobes.alpha_of(coat_roughness))
    lobe *= terms.fresnel_schlick(light.v_dot_h, lobes.f0_of(coat_ior))
    return coat * light.color * lobe * terms.lambert(light.n_dot_l)


def _rim_indirect(
    s: Surface, ambient: AmbientLight, *, color: Any, strength: Any, power: Any, lit: Any
) -> Any:
    return color * strength * (1 - lit) * terms.rim(s.n_dot_v, power)


@model(indirect=_rim_indirect)
def fresnel_rim(
    s: Surface,
    light: Light,
    *,
    color: Any = param("#9fd4ff"),
    strength: Any = param(1.0, 0, 4),
    power: Any = param(3.0, 0.5, 16, log=True),
    lit: Any = param(0.0, 0, 1),
) -> Any:
    """A glow at the silhouette, (1 - N·V)^power, after the shape of Schlick 1994's Fresnel.

    It shines by itself at `lit` = 0. At 1 it shows only where a light falls.
    """
    glow = strength * lit * terms.rim(s.n_dot_v, power)
    return color * light.color * glow * terms.lambert(light.n_dot_l)
