"""What the glossy models share: their sliders, their frames and their reflections."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.shading.functions import cross, dot, lerp, normalize, reflect, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.parameters import param

DIELECTRIC_F0 = 0.04
ROUGHNESS = param(0.5, 0, 1)
METALLIC = param(0.0, 0, 1)
ROTATION = param(0.0, 0, 180)


def alpha_of(roughness: Any) -> Any:
    """The width of the facets' distribution. The floor keeps a mirror's highlight finite."""
    return np.maximum(roughness * roughness, 1e-4)


def f0_of(ior: Any) -> Any:
    """What a dielectric reflects head-on."""
    return ((ior - 1) / (ior + 1)) ** 2


def mirrored(s: Surface, ambient: AmbientLight, roughness: Any, normal: Any = None) -> Any:
    """The surroundings, as a surface of that roughness shows them.

    A rough lobe leans from the mirror direction to the normal (Lagarde and de Rousiers 2014).
    """
    mirror = reflect(-s.to_eye, s.normal if normal is None else normal)
    return ambient.reflection(lerp(mirror, s.normal, saturate(roughness * roughness)), roughness)


def ggx_reflectance(cosine: Any, alpha: Any, f0: Any) -> Any:
    """The albedo of a GGX lobe with Schlick's Fresnel, for the split sum of Karis 2013."""
    return terms.ggx_albedo(cosine, alpha) * lerp(f0, 1, terms.ggx_schlick_weight(cosine, alpha))


def metallic_ambient(
    s: Surface, ambient: AmbientLight, glossy: Any, alpha: Any, metallic: Any
) -> Any:
    """The indirect light of a mix of metal and dielectric, whose lobe sees `glossy`."""
    cosine = abs(s.n_dot_v)
    matte = (1 - metallic) * (1 - ggx_reflectance(cosine, alpha, DIELECTRIC_F0))
    reflected = ggx_reflectance(cosine, alpha, lerp(DIELECTRIC_F0, s.albedo, metallic))
    return s.albedo * matte * ambient(s.normal) + glossy * reflected


def metallic_light(s: Surface, light: Light, lobe: Any, metallic: Any) -> Any:
    """The direct light of that mix, as glTF 2.0 has it. `lobe` is D times the visibility."""
    grazing = terms.fresnel_schlick(light.v_dot_h, 0)
    fresnel = lerp(lerp(DIELECTRIC_F0, s.albedo, metallic), 1, grazing)
    matte = (1 - metallic) * (1 - DIELECTRIC_F0) * (1 - grazing)
    return (
        light.color * terms.lambert(light.n_dot_l) * (s.albedo * matte + fresnel * (np.pi * lobe))
    )


def ggx_lobe(s: Surface, light: Light, alpha: Any) -> Any:
    """GGX's D times its height-correlated visibility."""
    density = terms.ggx_distribution_cross(light.n_cross_h_squared, light.n_dot_h, alpha)
    return density * terms.ggx_visibility(light.n_dot_l, abs(s.n_dot_v), alpha)


class Grain:
    """The axes of a brushed surface, turned by `rotation` degrees, and an alpha along each."""

    def __init__(self, s: Surface, alpha_t: Any, alpha_b: Any, rotation: Any) -> None:
        cosine, sine = np.cos(np.radians(rotation)), np.sin(np.radians(rotation))
        self.tangent = cosine * s.tangent + sine * s.bitangent
        self.bitangent = cosine * s.bitangent - sine * s.tangent
        self.alphas = np.maximum(alpha_t, 1e-4), np.maximum(alpha_b, 1e-4)

    @property
    def mean_alpha(self) -> Any:
        """The alpha of an isotropic surface that loses about as much light."""
        return np.sqrt((self.alphas[0] ** 2 + self.alphas[1] ** 2) / 2)

    @classmethod
    def stretched(cls, s: Surface, roughness: Any, anisotropy: Any, rotation: Any) -> Grain:
        """From Burley 2012's sliders: at an anisotropy of 1, the alphas are as 10 to 1."""
        alpha, aspect = roughness * roughness, np.sqrt(np.maximum(1 - 0.9 * anisotropy, 0.01))
        return cls(s, alpha / aspect, alpha * aspect, rotation)

    def along(self, direction: Any) -> tuple[Any, Any]:
        """A direction's cosines with the two axes."""
        return dot(self.tangent, direction), dot(self.bitangent, direction)

    def ggx_distribution(self, light: Light) -> Any:
        """The density of facets that mirror this light."""
        return terms.ggx_anisotropic_distribution(
            *self.along(light.half), light.n_dot_h, *self.alphas
        )

    def alpha(self, direction: Any) -> Any:
        """The alpha that masking sees from a direction."""
        return terms.projected_alpha(*self.along(direction), *self.alphas)

    def mirrored(self, s: Surface, ambient: AmbientLight) -> Any:
        """The surroundings, stretched by bending the normal along the grain (McAuley 2015)."""
        alpha_t, alpha_b = self.alphas
        roughness = np.minimum((alpha_t * alpha_b) ** 0.25, 1)
        grooves = np.where(alpha_t > alpha_b, self.bitangent, self.tangent)
        bend = abs(alpha_t - alpha_b) / (alpha_t + alpha_b) * np.minimum(1.5 * roughness, 1)
        normal = normalize(lerp(s.normal, cross(cross(grooves, s.to_eye), grooves), bend))
        return mirrored(s, ambient, roughness, normal)
