"""Mitchell, Francke and Eng, "Illustrative Rendering in Team Fortress 2", 2007."""

from typing import Any

import numpy as np

from lightlab import terms
from lightlab.shading.functions import lerp, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param
from lightlab.shading.ramp import Ramp

# The lookup is doubled, so 0.5 is full light. Cool in the shade, and reddish at the terminator.
LIGHT_WARP = Ramp(
    [(0.015, 0.018, 0.035), (0.03, 0.032, 0.05), (0.16, 0.085, 0.07), (0.36, 0.32, 0.28), 0.5],
    positions=[0, 0.43, 0.53, 0.64, 1],
)


def _rim_fresnel(s: Surface) -> Any:
    return saturate(1 - s.n_dot_v) ** 4


def _indirect(s: Surface, ambient: AmbientLight, *, tint: Any, rim: Any, rim_boost: Any) -> Any:
    from_above = saturate(rim * _rim_fresnel(s) * s.normal.y)
    return s.albedo * ambient(s.normal) + tint * rim_boost * from_above * ambient(s.to_eye)


@model(indirect=_indirect)
def team_fortress(
    s: Surface,
    light: Light,
    *,
    warp: Any = LIGHT_WARP,
    scale: Any = param(0.5, 0, 1),
    bias: Any = param(0.5, 0, 1),
    power: Any = param(1.0, 0.25, 4),
    specular: Any = param(1.0, 0, 4),
    gloss: Any = param(20.0, 1, 150, log=True),
    fresnel_facing: Any = param(0.3, 0, 8),
    fresnel_middle: Any = param(1.0, 0, 8),
    fresnel_grazing: Any = param(4.0, 0, 8),
    rim: Any = param(1.0, 0, 2),
    rim_gloss: Any = param(4.0, 1, 20, log=True),
    rim_boost: Any = param(6.0, 0, 12),
    tint: Any = param(1.0, 0, 1, color=True),
    paper: bool = False,
) -> Any:
    """Team Fortress 2's characters (Mitchell, Francke and Eng 2007).

    The diffuse is twice `warp`, read at (scale·N·L + bias)^power. The highlight is the brighter of
    a Phong lobe, under an artist's Fresnel curve through three values, and a broad rim lobe. The
    ambient light, an `AmbientCube` in the game, adds a rim from above. As in Valve's shader both
    lobes are masked by N·L; with `paper` they are not, and `specular` masks the rim lobe too.
    """
    diffuse = 2 * warp(saturate(scale * light.n_dot_l + bias) ** power)
    edge = 2 * saturate(1 - s.n_dot_v) ** 2
    fresnel = lerp(
        fresnel_middle, np.where(edge < 1, fresnel_facing, fresnel_grazing), abs(edge - 1)
    )
    tight = fresnel * terms.phong(light.r_dot_v, gloss)
    broad = rim * _rim_fresnel(s) * terms.phong(light.r_dot_v, rim_gloss)
    if paper:
        highlight = specular * np.maximum(tight, broad)
    else:
        highlight = np.maximum(specular * tight, broad) * terms.lambert(light.n_dot_l)
    return light.color * (s.albedo * diffuse + tint * highlight)
