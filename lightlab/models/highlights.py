"""Empirical highlights, over Lambert."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.models import lobes
from lightlab.shading.functions import lerp, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param

_SPECULAR = param(1.0, 0, 2, color=True)
_SHARE = param(0.05, 0, 1, color=True)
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


def _balanced(s: Surface, light: Light, lobe: Any, specular: Any) -> Any:
    """Lambert and a BRDF's lobe, sharing the light between them."""
    return light.color * terms.lambert(light.n_dot_l) * lerp(s.albedo, np.pi * lobe, specular)


def _balanced_ambient(s: Surface, ambient: AmbientLight, glossy: Any, specular: Any) -> Any:
    return lerp(s.albedo * ambient(s.normal), glossy, specular)


def _phong_indirect(s: Surface, ambient: AmbientLight, *, specular: Any, gloss: Any) -> Any:
    # A narrow lobe's albedo is N·V. Half of a wide one stays above the horizon at any angle.
    albedo = lerp(np.sqrt(1 / (2 * np.pi * gloss + 4)), 1, saturate(s.n_dot_v))
    glossy = lobes.mirrored(s, ambient, (1 / (2 * gloss + 1)) ** 0.25)
    return _balanced_ambient(s, ambient, glossy * albedo, specular)


@model(indirect=_phong_indirect)
def normalized_phong(
    s: Surface, light: Light, *, specular: Any = _SHARE, gloss: Any = param(30.0, 1, 1024, log=True)
) -> Any:
    """Phong as a BRDF, whose highlight brightens as it narrows (Lafortune and Willems 1994).

    `specular` is the share of the light that goes to the highlight and not to Lambert.
    """
    lobe = terms.phong_normalization(gloss) * terms.phong(light.r_dot_v, gloss)
    return _balanced(s, light, lobe, specular)


def _blinn_indirect(s: Surface, ambient: AmbientLight, *, specular: Any, gloss: Any) -> Any:
    # A narrow lobe's albedo is (N·V)², and a wide one keeps some light at the horizon.
    albedo = lerp(2.5 / (gloss + 2.5), 1, s.n_dot_v * s.n_dot_v)
    glossy = lobes.mirrored(s, ambient, (2 / (gloss + 2)) ** 0.25)
    return _balanced_ambient(s, ambient, glossy * albedo, specular)


@model(indirect=_blinn_indirect)
def normalized_blinn_phong(
    s: Surface,
    light: Light,
    *,
    specular: Any = _SHARE,
    gloss: Any = param(120.0, 1, 1024, log=True),
) -> Any:
    """Blinn-Phong as a BRDF, with the exact factor of Giesen 2009.

    `specular` is the share of the light that goes to the highlight and not to Lambert.
    """
    lobe = terms.blinn_phong_normalization(gloss) * terms.blinn_phong(light.n_dot_h, gloss)
    return _balanced(s, light, lobe, specular)


def _ward_indirect(
    s: Surface, ambient: AmbientLight, *, specular: Any, alpha_x: Any, alpha_y: Any, rotation: Any
) -> Any:
    # A narrow lobe's albedo is N·V, and a wide one's is less, head-on.
    grain = lobes.Grain(s, alpha_x, alpha_y, rotation)
    alpha, cosine = grain.mean_alpha, saturate(abs(s.n_dot_v))
    albedo = np.sqrt(cosine * cosine + alpha * alpha * (1 - cosine)) / (1 + 3 * alpha * alpha)
    return _balanced_ambient(s, ambient, grain.mirrored(s, ambient) * albedo, specular)


@model(indirect=_ward_indirect)
def ward(
    s: Surface,
    light: Light,
    *,
    specular: Any = param(0.2, 0, 1, color=True),
    alpha_x: Any = param(0.35, 0.01, 0.6, log=True),
    alpha_y: Any = param(0.1, 0.01, 0.6, log=True),
    rotation: Any = lobes.ROTATION,
) -> Any:
    """An elliptical Gaussian highlight (Ward 1992, in the exact form of Walter 2005).

    `alpha_x` and `alpha_y` are its slopes along the tangent and the bitangent, which `rotation`
    turns, in degrees. `specular` is the share of the light that goes to it and not to Lambert.
    """
    grain = lobes.Grain(s, alpha_x, alpha_y, rotation)
    cosines = light.n_dot_h, light.n_dot_l, abs(s.n_dot_v)
    return _balanced(
        s, light, terms.ward(*grain.along(light.half), *cosines, *grain.alphas), specular
    )
