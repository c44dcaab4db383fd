"""Disney's "principled" BRDF: Burley, "Physically-Based Shading at Disney", 2012."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.models import lobes
from lightlab.models.diffuse import burley_albedo
from lightlab.shading.functions import dot, lerp, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param


def _tinted(s: Surface, amount: Any) -> Any:
    """From white to the albedo's hue, at one luminance."""
    luminance = dot(s.albedo, (0.3, 0.6, 0.1))
    return lerp(1, np.where(luminance > 0, s.albedo / np.maximum(luminance, 1e-20), 1), amount)


def _f0(s: Surface, metallic: Any, specular: Any, specular_tint: Any) -> Any:
    return lerp(0.08 * specular * _tinted(s, specular_tint), s.albedo, metallic)


def _coat_alpha(gloss: Any) -> Any:
    return lerp(0.1, 0.001, saturate(gloss))


def _disney_indirect(
    s: Surface,
    ambient: AmbientLight,
    *,
    roughness: Any,
    metallic: Any,
    specular: Any,
    specular_tint: Any,
    anisotropy: Any,
    rotation: Any,
    subsurface: Any,
    sheen: Any,
    sheen_tint: Any,
    clear_coat: Any,
    clear_coat_gloss: Any,
) -> Any:
    # The albedos of the subsurface, sheen and coat lobes are short fits to their integrals.
    cosine = saturate(abs(s.n_dot_v))
    edge = 1 - cosine
    flat = 0.73 + edge * (0.49 + 0.28 * edge) + edge**4 * (0.66 * roughness - 0.78 * edge**4)
    matte = s.albedo * lerp(burley_albedo(s, roughness), flat, subsurface)
    matte += sheen * _tinted(s, sheen_tint) * (0.088 * edge**2.5)
    grain = lobes.Grain.stretched(s, roughness, anisotropy, rotation)
    f0 = _f0(s, metallic, specular, specular_tint)
    alpha = saturate(grain.mean_alpha)
    masked = 1 - cosine / terms.ggx_area(cosine, alpha)
    separable = 1 - lerp(0.1, 0.32, alpha) * masked  # keeps less than correlated masking does
    glossy = separable * lobes.ggx_reflectance(cosine, alpha, f0) * grain.mirrored(s, ambient)
    coat = 0.25 * clear_coat * lobes.ggx_reflectance(cosine, 0.25, lobes.DIELECTRIC_F0)
    coat *= lobes.mirrored(s, ambient, np.sqrt(_coat_alpha(clear_coat_gloss)))
    return (1 - metallic) * matte * ambient(s.normal) + glossy + coat


@model(indirect=_disney_indirect)
def disney(
    s: Surface,
    light: Light,
    *,
    roughness: Any = lobes.ROUGHNESS,
    metallic: Any = lobes.METALLIC,
    specular: Any = param(0.5, 0, 1),
    specular_tint: Any = param(0.0, 0, 1),
    anisotropy: Any = param(0.0, 0, 1),
    rotation: Any = lobes.ROTATION,
    subsurface: Any = param(0.0, 0, 1),
    sheen: Any = param(0.0, 0, 1),
    sheen_tint: Any = param(0.5, 0, 1),
    clear_coat: Any = param(0.0, 0, 1),
    clear_coat_gloss: Any = param(1.0, 0, 1),
) -> Any:
    """Disney's all-purpose model (Burley 2012), as its BRDF Explorer has it.

    The albedo is its base colour. Its lobes are simply added, so a white surface gains light.
    """
    n_dot_l, n_dot_v = light.n_dot_l, abs(s.n_dot_v)
    cosines = n_dot_l, n_dot_v, light.v_dot_h
    grazing = terms.fresnel_schlick(light.v_dot_h, 0)

    flat = terms.burley_subsurface(*cosines, roughness)
    matte = s.albedo * lerp(terms.burley(*cosines, roughness), flat, subsurface)
    matte += np.pi * sheen * grazing * _tinted(s, sheen_tint)

    grain = lobes.Grain.stretched(s, roughness, anisotropy, rotation)
    area_l = terms.ggx_area(n_dot_l, grain.alpha(light.direction))
    area_v = terms.ggx_area(n_dot_v, grain.alpha(s.to_eye))
    lobe = np.pi / 4 * grain.ggx_distribution(light) / (area_l * area_v)
    glossy = lerp(_f0(s, metallic, specular, specular_tint), 1, grazing) * lobe

    coat_alpha = _coat_alpha(clear_coat_gloss)
    coat = terms.berry_distribution_cross(light.n_cross_h_squared, light.n_dot_h, coat_alpha)
    coat *= terms.ggx_visibility_separable(n_dot_l, n_dot_v, 0.25)
    coat *= np.pi / 4 * clear_coat * lerp(lobes.DIELECTRIC_F0, 1, grazing)
    return light.color * terms.lambert(n_dot_l) * ((1 - metallic) * matte + glossy + coat)
