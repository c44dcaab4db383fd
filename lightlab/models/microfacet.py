"""Surfaces made of tiny mirrors."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.models import lobes
from lightlab.models.lobes import DIELECTRIC_F0, METALLIC, ROTATION, ROUGHNESS, Grain
from lightlab.shading.functions import lerp
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param


def _ggx_indirect(s: Surface, ambient: AmbientLight, *, roughness: Any, metallic: Any) -> Any:
    glossy = lobes.mirrored(s, ambient, roughness)
    return lobes.metallic_ambient(s, ambient, glossy, lobes.alpha_of(roughness), metallic)


@model(indirect=_ggx_indirect)
def ggx(s: Surface, light: Light, *, roughness: Any = ROUGHNESS, metallic: Any = METALLIC) -> Any:
    """glTF 2.0's metallic-roughness BRDF (its appendix B), with height-correlated masking."""
    lobe = lobes.ggx_lobe(s, light, lobes.alpha_of(roughness))
    return lobes.metallic_light(s, light, lobe, metallic)


def _anisotropic_indirect(
    s: Surface,
    ambient: AmbientLight,
    *,
    roughness: Any,
    metallic: Any,
    anisotropy: Any,
    rotation: Any,
) -> Any:
    grain = Grain.stretched(s, roughness, anisotropy, rotation)
    return lobes.metallic_ambient(
        s, ambient, grain.mirrored(s, ambient), grain.mean_alpha, metallic
    )


@model(indirect=_anisotropic_indirect)
def ggx_anisotropic(
    s: Surface,
    light: Light,
    *,
    roughness: Any = param(0.45, 0, 1),
    metallic: Any = param(1.0, 0, 1),
    anisotropy: Any = param(0.8, 0, 1),
    rotation: Any = ROTATION,
) -> Any:
    """Brushed metal: `ggx`, stretched along the tangent (Burley 2012; Heitz 2014).

    `rotation` turns the stretch from the tangent toward the bitangent, in degrees.
    """
    grain = Grain.stretched(s, roughness, anisotropy, rotation)
    visibility = terms.ggx_anisotropic_visibility(
        light.n_dot_l, abs(s.n_dot_v), grain.alpha(light.direction), grain.alpha(s.to_eye)
    )
    return lobes.metallic_light(s, light, grain.ggx_distribution(light) * visibility, metallic)


class _Bounces:
    """What becomes of the light that a GGX lobe loses between its facets."""

    def __init__(self, s: Surface, roughness: Any, metallic: Any) -> None:
        self.alpha = lobes.alpha_of(roughness)
        self.mean_albedo = terms.ggx_mean_albedo(self.alpha)
        self.f0 = lerp(DIELECTRIC_F0, s.albedo, metallic)
        self.tint = lerp(self._escapes(DIELECTRIC_F0), self._escapes(s.albedo), metallic)

    def _escapes(self, f0: Any) -> Any:
        fresnel = np.minimum(lerp(f0, 1, 1 / 21), 1)  # Schlick's curve, averaged
        return fresnel * fresnel * self.mean_albedo / (1 - fresnel * (1 - self.mean_albedo))

    def lost(self, cosine: Any) -> Any:
        return 1 - terms.ggx_albedo(cosine, self.alpha)

    def entering(self, cosine: Any) -> Any:
        """The share of light that gets past a dielectric's lobe, to the diffuse below."""
        # The extra 1% covers the fit's error at the horizon, where light would be gained.
        once = 1.01 * lobes.ggx_reflectance(cosine, self.alpha, DIELECTRIC_F0)
        return np.maximum(1 - once - self._escapes(DIELECTRIC_F0) * self.lost(cosine), 0)

    def mean_entering(self) -> Any:
        weight = terms.ggx_mean_schlick_weight(self.alpha)
        once = self.mean_albedo * lerp(DIELECTRIC_F0, 1, weight)
        return 1 - once - self._escapes(DIELECTRIC_F0) * (1 - self.mean_albedo)


def _multiscatter_indirect(
    s: Surface, ambient: AmbientLight, *, roughness: Any, metallic: Any
) -> Any:
    bounces, cosine = _Bounces(s, roughness, metallic), abs(s.n_dot_v)
    wide = bounces.tint * bounces.lost(cosine)
    wide += s.albedo * (1 - metallic) * bounces.entering(cosine)
    reflected = lobes.ggx_reflectance(cosine, bounces.alpha, bounces.f0)
    return wide * ambient(s.normal) + reflected * lobes.mirrored(s, ambient, roughness)


@model(indirect=_multiscatter_indirect)
def ggx_multiscatter(
    s: Surface, light: Light, *, roughness: Any = param(0.7, 0, 1), metallic: Any = param(1.0, 0, 1)
) -> Any:
    """`ggx`, given back the light that bounces between facets (Kulla and Conty 2017).

    The diffuse gets just what the lobes leave, so white stays white at any roughness and angle.
    """
    bounces, n_dot_l, n_dot_v = _Bounces(s, roughness, metallic), light.n_dot_l, abs(s.n_dot_v)
    lobe = np.pi * lobes.ggx_lobe(s, light, bounces.alpha)
    once = terms.fresnel_schlick(light.v_dot_h, bounces.f0) * lobe
    again = (
        bounces.lost(n_dot_l) * bounces.lost(n_dot_v) / np.maximum(1 - bounces.mean_albedo, 1e-6)
    )
    matte = bounces.entering(n_dot_l) * bounces.entering(n_dot_v) / bounces.mean_entering()
    color = once + bounces.tint * again + s.albedo * ((1 - metallic) * matte)
    return light.color * terms.lambert(n_dot_l) * color


_DISTRIBUTIONS = {
    "ggx": terms.ggx_distribution_cross,
    "beckmann": terms.beckmann_distribution_cross,
    "blinn": terms.blinn_distribution_cross,
}
# Blinn's facets mask as Beckmann's do (Walter et al. 2007).
_SMITH = {
    "smith_correlated": (terms.ggx_visibility, terms.beckmann_visibility),
    "smith_separable": (terms.ggx_visibility_separable, terms.beckmann_visibility_separable),
}


def _visibility(s: Surface, light: Light, alpha: Any, distribution: str, masking: str) -> Any:
    cosines = light.n_dot_l, abs(s.n_dot_v)
    if masking == "kelemen":
        return terms.kelemen_visibility(light.v_dot_h)
    if masking == "v_cavity":
        return terms.v_cavity_visibility(*cosines, light.n_dot_h, light.v_dot_h)
    for_ggx, for_beckmann = _SMITH[masking]
    return (for_ggx if distribution == "ggx" else for_beckmann)(*cosines, alpha)


def _facet(
    s: Surface, cosine: Any, *, fresnel: str, metallic: Any, ior: Any, eta: Any, k: Any
) -> tuple[Any, Any]:
    """What one facet reflects, and what it passes on to the diffuse."""
    if fresnel == "conductor":
        return terms.fresnel_conductor(cosine, eta, k), 0
    if fresnel == "dielectric":
        clear = terms.fresnel_dielectric(cosine, ior)
    else:
        clear = terms.fresnel_schlick(cosine, lobes.f0_of(ior))
    metal = terms.fresnel_schlick(cosine, s.albedo)
    return lerp(clear, metal, metallic), (1 - metallic) * (1 - clear)


def _cook_torrance_indirect(
    s: Surface,
    ambient: AmbientLight,
    *,
    roughness: Any,
    distribution: str,
    fresnel: str,
    metallic: Any,
    ior: Any,
    eta: Any,
    k: Any,
) -> Any:
    # GGX's albedo stands in for all. The other two have no long tail, so they lose as little as
    # a smoother GGX does.
    alpha, n_dot_v = lobes.alpha_of(roughness), abs(s.n_dot_v)
    kept = terms.ggx_albedo(n_dot_v, alpha if distribution == "ggx" else 0.75 * alpha**1.7)
    cosine = 1 - terms.ggx_schlick_weight(n_dot_v, alpha) ** 0.2  # of a typical facet
    reflected, passed = _facet(s, cosine, fresnel=fresnel, metallic=metallic, ior=ior, eta=eta, k=k)
    glossy = lobes.mirrored(s, ambient, roughness)
    return s.albedo * passed * ambient(s.normal) + glossy * kept * reflected


@model(indirect=_cook_torrance_indirect)
def cook_torrance(
    s: Surface,
    light: Light,
    *,
    roughness: Any = ROUGHNESS,
    metallic: Any = METALLIC,
    distribution: str = param("beckmann", choices=list(_DISTRIBUTIONS)),
    masking: str = param("v_cavity", choices=[*_SMITH, "kelemen", "v_cavity"]),
    fresnel: str = param("dielectric", choices=["schlick", "dielectric", "conductor"]),
    ior: Any = param(1.5, 1, 3),
    eta: Any = param((0.143, 0.375, 1.442), 0, 5),
    k: Any = param((3.983, 2.386, 1.603), 0, 10),
) -> Any:
    """D·G·F / (4·N·L·N·V) over a diffuse, with a choice of each (Cook and Torrance 1982).

    The defaults are the paper's choices. `ior` is the dielectric's index. A "conductor" has the
    index `eta` + i`k`, gold's by default, and ignores the albedo and `metallic`.
    """
    alpha = lobes.alpha_of(roughness)
    lobe = _DISTRIBUTIONS[distribution](light.n_cross_h_squared, light.n_dot_h, alpha)
    lobe *= np.pi * _visibility(s, light, alpha, distribution, masking)
    reflected, passed = _facet(
        s, light.v_dot_h, fresnel=fresnel, metallic=metallic, ior=ior, eta=eta, k=k
    )
    return light.color * terms.lambert(light.n_dot_l) * (s.albedo * passed + reflected * lobe)
