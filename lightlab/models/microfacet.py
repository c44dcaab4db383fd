"""Surfaces made of tiny mirrors."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.shading.functions import lerp, reflect, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param

DIELECTRIC_F0 = 0.04


def _ggx_indirect(s: Surface, ambient: AmbientLight, *, roughness: Any, metallic: Any) -> Any:
    # The lobe's albedo is f0 * scale + bias (Karis 2014, "Physically Based Shading on Mobile").
    smooth = 1 - roughness
    grazing = np.minimum(smooth * smooth, np.exp2(-9.28 * saturate(s.n_dot_v))) * smooth
    grazing += 0.0425 - 0.0275 * roughness
    scale = 1.04 * (1 - grazing) - 0.572 * roughness
    bias = 1.04 * grazing + 0.022 * roughness - 0.04
    glossy = ambient.reflection(reflect(-s.to_eye, s.normal), roughness)
    matte = (1 - metallic) * (1 - (DIELECTRIC_F0 * scale + bias))
    f0 = lerp(DIELECTRIC_F0, s.albedo, metallic)
    return s.albedo * matte * ambient(s.normal) + glossy * (f0 * scale + bias)


@model(indirect=_ggx_indirect)
def ggx(
    s: Surface, light: Light, *, roughness: Any = param(0.5, 0, 1), metallic: Any = param(0.0, 0, 1)
) -> Any:
    """glTF 2.0's metallic-roughness BRDF (its appendix B), with height-correlated masking."""
    alpha = np.maximum(roughness * roughness, 1e-4)
    lobe = terms.ggx_distribution_cross(light.n_cross_h_squared, light.n_dot_h, alpha)
    lobe *= np.pi * terms.ggx_visibility(light.n_dot_l, abs(s.n_dot_v), alpha)
    grazing = terms.fresnel_schlick(light.v_dot_h, 0)
    fresnel = lerp(lerp(DIELECTRIC_F0, s.albedo, metallic), 1, grazing)
    matte = (1 - metallic) * (1 - DIELECTRIC_F0) * (1 - grazing)
    return light.color * terms.lambert(light.n_dot_l) * (s.albedo * matte + fresnel * lobe)
