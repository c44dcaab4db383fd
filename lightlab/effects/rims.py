"""A glow along one side of a planet's limb."""

from typing import Any

from lightlab import terms
from lightlab.shading.functions import cross, dot, normalize, saturate
from lightlab.shading.inputs import AmbientLight, Light, Surface
from lightlab.shading.model import model
from lightlab.shading.parameters import param

_COLOR = param("#9fd0ff")
_INTENSITY = param(12.0, 0, 100)
_POWER = param(2.5, 0.25, 8)
_FOCUS = param(2.0, 0.25, 8)
_OFFSET = param(0.2, 0, 1)
_BASE = param(0.15, 0, 0.5)


def _crescent(s: Surface, cosine: Any, power: Any, focus: Any, offset: Any) -> Any:
    """Fresnel keeps the glow at the limb, and a half-Lambert of `cosine` keeps it to one side."""
    return terms.rim(s.n_dot_v, power) * saturate(cosine / 2 + 0.5 - offset) ** focus


def _planet_glow(
    s: Surface,
    ambient: AmbientLight,
    *,
    direction: Any = param((1.0, 1.0), -1, 1),
    color: Any = _COLOR,
    intensity: Any = _INTENSITY,
    power: Any = _POWER,
    focus: Any = _FOCUS,
    offset: Any = _OFFSET,
    base: Any = _BASE,
    common_color: Any = param("#5c8cff"),
    common_intensity: Any = param(1.5, 0, 10),
    common_power: Any = param(4.0, 0.25, 8),
    turned: bool = False,
    compound: bool = False,
) -> Any:
    toward = direction.x * s.view_right + direction.y * s.view_up
    # V×N is the normal as the screen shows it, turned by a quarter. So is V×toward.
    axis = toward if turned else normalize(cross(s.to_eye, toward))
    side = dot(cross(s.to_eye, s.normal), axis)
    rim = color * intensity * _crescent(s, side, power, focus, offset)
    common = terms.rim(s.n_dot_v, common_power + power if compound else common_power)
    return s.albedo * (base + rim + common_color * common_intensity * common)


@model(indirect=_planet_glow)
def planet_rim(s: Surface, light: Light, *, diffuse: Any = param(0.0, 0, 1)) -> Any:
    """A crescent that keeps its size and its side wherever the planet is on the screen.

    It takes N×V in place of the normal, and lies toward `direction`, (right, up) on the screen.
    `power` thins it, `focus` and `offset` shorten it, and `base` is the brightness elsewhere. A
    second, common rim runs all round. The scene's lights add only `diffuse` times Lambert.

    Two variants: `turned` dots `direction` with N×V as it stands, in Unity's handedness, which puts
    the glow a quarter turn clockwise of it and is less steady; `compound` adds `power` to
    `common_power`.
    """
    return diffuse * s.albedo * light.color * terms.lambert(light.n_dot_l)


def _base(s: Surface, ambient: AmbientLight, *, base: Any = _BASE) -> Any:
    return s.albedo * base


@model(indirect=_base)
def sunlit_rim(
    s: Surface,
    light: Light,
    *,
    color: Any = _COLOR,
    intensity: Any = _INTENSITY,
    power: Any = _POWER,
    focus: Any = _FOCUS,
    offset: Any = _OFFSET,
) -> Any:
    """Fresnel times half-Lambert: `planet_rim`'s crescent, but toward each of the scene's lights.

    Under perspective it waxes and wanes as the planet crosses the screen, like a real one.
    """
    crescent = _crescent(s, light.n_dot_l, power, focus, offset)
    return s.albedo * light.color * color * intensity * crescent
