"""Surfaces that look drawn or painted."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.base.arguments import describe
from lightlab.shading.functions import cross, dot, fwidth, lerp, normalize, saturate, vec
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param
from lightlab.shading.texture import Texture

_UP, _DOWN = (0, 1, 0), (0, -1, 0)


def _even(ambient: AmbientLight) -> Any:
    """Ambient light without its direction, which would shade what should be flat."""
    return (ambient(_UP) + ambient(_DOWN)) / 2


def _toon_indirect(s: Surface, ambient: AmbientLight) -> Any:
    return s.albedo * _even(ambient)


@model(indirect=_toon_indirect)
def toon(
    s: Surface,
    light: Light,
    *,
    bands: Any = param(3, 2, 8),
    threshold: Any = param(0.1, -0.9, 0.9),
    softness: Any = param(0.0, 0, 0.5),
    shade: Any = param((0.03, 0.035, 0.07), 0, 1),
    specular: Any = param(0.5, 0, 2, color=True),
    highlight: Any = param(0.15, 0, 1),
) -> Any:
    """Flat bands and a hard highlight (Lake et al. 2000), with edges one pixel soft.

    The bands run from `shade`, below N·L = `threshold` and in shadow, to full light. `softness`
    widens their edges, in N·L. `highlight` is the sine of the highlight's radius, around H.
    """
    lit = (light.n_dot_l - threshold) / np.maximum(1 - threshold, 1e-3)
    level = terms.banded(lit, bands, fwidth(lit) + softness) * light.shadow
    inside = highlight - np.sqrt(light.n_cross_h_squared)
    spot = terms.banded(inside, 2, fwidth(inside) + softness * highlight)
    spot = np.where((light.n_dot_l > 0) & (highlight > 0), spot * level, 0)
    return light.unshadowed_color * (s.albedo * lerp(shade, 1, level) + specular * spot)


def no_ambient(s: Surface, ambient: AmbientLight) -> float:
    """The indirect light of a model whose own tones stand for it."""
    return 0.0


@model(indirect=no_ambient)
def gooch(
    s: Surface,
    light: Light,
    *,
    blue: Any = param(0.3, 0, 1),
    yellow: Any = param(0.3, 0, 1),
    alpha: Any = param(0.05, 0, 1),
    beta: Any = param(0.4, 0, 1),
    specular: Any = param(0.5, 0, 2, color=True),
    gloss: Any = param(40.0, 1, 1024, log=True),
) -> Any:
    """Technical illustration: warm toward the light, and cool away from it (Gooch et al. 1998).

    `alpha` and `beta` are the albedo's shares of the cool and the warm tone. The cool tone takes
    the place of ambient light, and a shadow gets the tone of the terminator. The defaults suit
    linear light; the paper's 0.4, 0.4, 0.2 and 0.6 suit a scene with `color_space="gamma"`.
    """
    cool = vec(0, 0, blue) + alpha * s.albedo
    warm = vec(yellow, yellow, 0) + beta * s.albedo
    cosine = np.minimum(light.n_dot_l, light.n_dot_l * light.shadow)
    highlight = np.where(light.n_dot_l > 0, terms.phong(light.r_dot_v, gloss), 0) * light.shadow
    tone = lerp(cool, warm, terms.half_lambert(cosine))
    return light.unshadowed_color * (tone + specular * highlight)


def _sphere_map(name: str, image: Any, s: Surface, up: Any) -> Any:
    """The picture of a sphere, read by the normal as the eye's own ray sees it."""
    right = normalize(cross(up, s.to_eye))
    uv = vec(dot(right, s.normal), dot(cross(s.to_eye, right), s.normal)) * 0.495 + 0.5
    if not callable(image):
        raise TypeError(f"{name} must be an ll.Texture of a sphere, not {describe(image)}")
    return image(uv)


def _clay() -> Texture:
    """A ball of glazed terracotta, with a key light, a cool fill and a rim."""
    axis = np.linspace(-1, 1, 64, dtype=np.float32)
    x, y = axis[None, :, None], -axis[:, None, None]
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0))
    key = np.clip(0.3 - 0.36 * x + 0.42 * y + 0.42 * z, 0, 1) ** 2
    fill = np.clip(0.75 * x - 0.45 * y - 0.35 * z, 0, 1) ** 2
    glint = np.exp(-45 * ((x + 0.3) ** 2 + (y - 0.36) ** 2))
    color = (key + 0.06) * (0.85, 0.27, 0.13) + fill * (0.2, 0.3, 0.45) + 0.55 * glint
    return Texture(color, wrap="clamp", filter="bilinear")


_CLAY = _clay()


def _matcap_indirect(s: Surface, ambient: AmbientLight, *, image: Any, strength: Any) -> Any:
    return s.albedo * strength * _sphere_map("image", image, s, s.view_up)


@model(indirect=_matcap_indirect)
def matcap(
    s: Surface, light: Light, *, image: Any = _CLAY, strength: Any = param(1.0, 0, 2)
) -> Any:
    """The look of a painted or photographed sphere, whatever the lights (Sloan et al. 2001).

    `image` is a Texture that the sphere just fills. The albedo multiplies it.
    """
    return 0.0


def _mtoon_rim(
    s: Surface, matcap: Any, matcap_color: Any, color: Any, power: Any, lift: Any, mask: Any
) -> Any:
    rim = color * terms.rim(s.n_dot_v - lift, np.maximum(power, 1e-5))
    if matcap is not None:
        rim += matcap_color * _sphere_map("matcap", matcap, s, _UP)
    return rim * mask


def _mtoon_indirect(
    s: Surface,
    ambient: AmbientLight,
    *,
    equalization: Any,
    matcap: Any,
    matcap_color: Any,
    rim_color: Any,
    rim_power: Any,
    rim_lift: Any,
    rim_mask: Any,
    rim_lighting: Any,
) -> Any:
    lighting = lerp(ambient(s.normal), _even(ambient), equalization)
    rim = _mtoon_rim(s, matcap, matcap_color, rim_color, rim_power, rim_lift, rim_mask)
    return s.albedo * lighting + rim * lerp(1, lighting, rim_lighting)


@model(indirect=_mtoon_indirect)
def mtoon(
    s: Surface,
    light: Light,
    *,
    shade: Any = param(0.0, 0, 1, color=True),
    shift: Any = param(0.0, -1, 1),
    toony: Any = param(0.9, 0, 1),
    equalization: Any = param(0.9, 0, 1),
    matcap: Any = None,
    matcap_color: Any = param(1.0, 0, 1, color=True),
    rim_color: Any = param(0.0, 0, 1, color=True),
    rim_power: Any = param(5.0, 0.5, 16, log=True),
    rim_lift: Any = param(0.0, 0, 1),
    rim_mask: Any = param(1.0, 0, 1, color=True),
    rim_lighting: Any = param(1.0, 0, 1),
) -> Any:
    """VRM's anime shading (VRMC_materials_mtoon 1.0), with the specification's defaults.

    The colour goes from `shade` to the albedo around N·L = -`shift`, the more sharply the nearer
    `toony` is to 1. A shadow gets `shade`. `matcap` is a Texture that is added to the rim.
    """
    width = np.maximum(2 * (1 - toony), np.maximum(fwidth(light.n_dot_l), 1e-6))
    level = saturate((light.n_dot_l + shift) / width + 0.5) * light.shadow
    rim = _mtoon_rim(s, matcap, matcap_color, rim_color, rim_power, rim_lift, rim_mask)
    return light.unshadowed_color * (lerp(shade, s.albedo, level) + rim * rim_lighting)
