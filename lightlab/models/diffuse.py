"""Matte surfaces."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.shading.functions import dot, lerp, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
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


@model
def wrapped(
    s: Surface, light: Light, *, wrap: Any = param(0.5, 0, 1), conserve: bool = False
) -> Any:
    """Light that reaches past the terminator, to N·L = -wrap, as in skin or wax (Green 2004).

    `conserve` dims it so that a sphere gives back as much as with Lambert (McAuley 2011).
    """
    falloff = terms.wrapped(light.n_dot_l, wrap)
    return s.albedo * light.color * (falloff / (1 + wrap) if conserve else falloff)


def _minnaert_indirect(s: Surface, ambient: AmbientLight, *, k: Any) -> Any:
    albedo = 2 / (k + 1) * terms.minnaert(1, abs(s.n_dot_v), k)
    return s.albedo * albedo * ambient(s.normal)


@model(indirect=_minnaert_indirect)
def minnaert(s: Surface, light: Light, *, k: Any = param(1.4, 0.5, 2)) -> Any:
    """Lambert at `k` = 1; darker edges above it, and the full Moon's flat disc at 1/2.

    Minnaert 1941.
    """
    falloff = terms.minnaert(light.n_dot_l, abs(s.n_dot_v), k) * terms.lambert(light.n_dot_l)
    return s.albedo * light.color * falloff


def _cosines(s: Surface, light: Light) -> tuple[Any, Any, Any]:
    return light.n_dot_l, s.n_dot_v, dot(light.direction, s.to_eye)


def _oren_nayar_indirect(s: Surface, ambient: AmbientLight, *, sigma: Any, full: bool) -> Any:
    # The albedo is A + B·back, where `back` is a short fit to an integral.
    s2, cosine = np.radians(sigma) ** 2, saturate(s.n_dot_v)
    albedo = 1 - 0.5 * s2 / (s2 + 0.33)
    if full:
        albedo += s.albedo * (0.17 * s2 / (s2 + 0.13))
        back = 0.36 * (1 - cosine) ** 2
    else:
        back = 0.5 * np.sqrt(1 - cosine * cosine) * (1 - 0.58 * cosine)
    albedo += 0.45 * s2 / (s2 + 0.09) * back
    return s.albedo * albedo * ambient(s.normal)


@model(indirect=_oren_nayar_indirect)
def oren_nayar(
    s: Surface, light: Light, *, sigma: Any = param(30.0, 0, 90), full: bool = False
) -> Any:
    """Rough matte, such as clay, which throws light back at its source (Oren and Nayar 1994).

    `sigma` is the spread of the facets' slopes, in degrees. `full` swaps the usual, qualitative
    form for the paper's whole one, with its second bounce.
    """
    inputs = *_cosines(s, light), np.radians(sigma)
    if full:
        factor = terms.oren_nayar_single(*inputs) + s.albedo * terms.oren_nayar_double(*inputs)
    else:
        factor = terms.oren_nayar(*inputs)
    return s.albedo * light.color * factor * terms.lambert(light.n_dot_l)


def _eon_bounces(s: Surface, roughness: Any) -> tuple[Any, Any]:
    """The colour of the light that bounces more than once, and its mean share."""
    mean = (1 + (2 / 3 - 28 / (15 * np.pi)) * roughness) / (1 + (0.5 - 2 / (3 * np.pi)) * roughness)
    return s.albedo * s.albedo * mean / np.maximum(1 - s.albedo * (1 - mean), 1e-3), 1 - mean


def _eon_indirect(s: Surface, ambient: AmbientLight, *, roughness: Any) -> Any:
    tint, _ = _eon_bounces(s, roughness)
    return lerp(tint, s.albedo, terms.fujii_albedo(s.n_dot_v, roughness)) * ambient(s.normal)


@model(indirect=_eon_indirect)
def eon(s: Surface, light: Light, *, roughness: Any = param(0.7, 0, 1)) -> Any:
    """Oren-Nayar that loses no light (Portsmouth, Kutz and Hill 2024)."""
    tint, share = _eon_bounces(s, roughness)
    lost_in, lost_out = (1 - terms.fujii_albedo(c, roughness) for c in (light.n_dot_l, s.n_dot_v))
    once = s.albedo * terms.fujii(*_cosines(s, light), roughness)
    again = tint * (lost_in * lost_out / np.maximum(share, 1e-7))
    return light.color * terms.lambert(light.n_dot_l) * (once + again)


def burley_albedo(s: Surface, roughness: Any) -> Any:
    """The directional albedo of white `burley`: exact when smooth, and a fit when rough."""
    cosine = saturate(abs(s.n_dot_v))
    edge = terms.fresnel_schlick(cosine, 0)
    return 41 / 42 * (1 - edge / 2) + roughness * (
        5 / 84 - 0.008 * (1 - cosine) + edge * (1.0 + 0.7 * cosine)
    )


def _burley_indirect(s: Surface, ambient: AmbientLight, *, roughness: Any) -> Any:
    return s.albedo * burley_albedo(s, roughness) * ambient(s.normal)


@model(indirect=_burley_indirect)
def burley(s: Surface, light: Light, *, roughness: Any = param(0.5, 0, 1)) -> Any:
    """Disney's diffuse: dark at the edges when smooth, and bright when rough (Burley 2012)."""
    factor = terms.burley(light.n_dot_l, abs(s.n_dot_v), light.v_dot_h, roughness)
    return s.albedo * light.color * factor * terms.lambert(light.n_dot_l)
