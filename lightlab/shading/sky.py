"""A procedural outdoor panorama. It is made to look right, and is not a model of the atmosphere."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments, limits, vectors
from lightlab.base.color import Color, color, rgb
from lightlab.shading import panorama
from lightlab.shading.apply import apply
from lightlab.shading.functions import dot, frac, lerp, normalize, saturate, smoothstep, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.texture import Texture
from lightlab.shading.trace import active

_NOISE_SIDE = 64
_SUN_RADIUS = 0.01  # radians: a little larger than life
_EXTINCTION = np.array([0.02, 0.055, 0.12])  # of sunlight that comes straight down
# The zenith, the horizon and the shaded side of a cloud: with the sun high, and as it sets.
_DAY = np.array([(0.07, 0.19, 0.52), (0.58, 0.68, 0.80), (0.44, 0.49, 0.59)])
_DUSK = np.array([(0.04, 0.08, 0.22), (0.52, 0.34, 0.28), (0.17, 0.15, 0.22)])


def sky(
    size: int | tuple[int, int] = (1024, 512),
    *,
    sun: ArrayLike = (-0.5, 0.6, 0.6),
    sun_intensity: float = 0.8,
    clouds: float = 0.4,
    ground: Color = (0.3, 0.22, 0.12),
    seed: int = 0,
) -> NDArray[np.float32]:
    """A linear `(height, width, 3)` panorama of sun, sky, clouds, hills and open ground.

    `size` is (width, height), or a width. `sun` points at the sun, which reddens as it sinks;
    overhead it is about as strong as a directional light of `sun_intensity`. `clouds` runs from 0,
    clear, to 1. `ground` is the land's albedo, and `seed` picks other clouds and hills.
    """
    pair = (size, max(size // 2, 1)) if isinstance(size, int | np.integer) else size
    width, height = arguments.size("size", pair, limits.TEXTURE_SIDE)
    toward = vectors.unit(arguments.direction("sun", sun))
    strength = arguments.number("sun_intensity", sun_intensity, 0, 1e6)
    random = np.random.default_rng(arguments.integer("seed", seed, 0, 2**63))
    painter = _Painter(
        toward,
        arguments.number("clouds", clouds, 0, 1),
        rgb(color("ground", ground)),
        Texture(random.random((_NOISE_SIDE, _NOISE_SIDE)), filter="bilinear"),
        math.pi / height,
    )
    directions = panorama.directions(width, height)
    pixels = apply(painter.paint, {"direction": (directions, 3)})
    _add_sun(pixels, directions, toward, painter.sunlight * strength)
    return pixels


def _add_sun(pixels: NDArray[Any], directions: NDArray[Any], toward: Any, light: Any) -> None:
    """A soft disc, scaled so that its pixels add up to the same light at any size."""
    height, width, _ = pixels.shape
    radius = max(_SUN_RADIUS, math.pi / height, 2 * math.pi / width)
    tilts = (np.arange(height) + 0.5) * math.pi / height
    near = abs(tilts - math.acos(toward[1])) < 2 * radius
    disc = smoothstep(1.5 * radius, 0.5 * radius, np.linalg.norm(directions[near] - toward, axis=2))
    areas = np.sin(tilts[near]) * math.sin(math.pi / height / 2) * 4 * math.pi / width
    pixels[near] += disc[..., None] * (math.pi * light / (areas @ disc.sum(1)))


class _Painter:
    """All but the sun's disc, as a graph over a direction."""

    def __init__(self, sun: Any, cover: float, ground: Any, noise: Texture, pixel: float) -> None:
        air_mass = 1 / (max(sun[1], 0) + 0.045)
        tint = np.exp(-_EXTINCTION * (air_mass - 1))
        twilight = 0.03 + 0.97 * smoothstep(-0.3, 0.05, sun[1])
        self.sunlight = tint * smoothstep(-0.02, 0.04, sun[1])
        self._colors = [sun, tint * smoothstep(-0.25, 0.02, sun[1]), self.sunlight, ground]
        self._colors += list(lerp(_DUSK, _DAY, smoothstep(0, 0.4, sun[1])) * twilight)
        self._numbers, self._texture = [cover, pixel], noise

    def paint(self, direction: Value) -> Value:
        uniforms = (active().uniform(list(numbers)) for numbers in self._colors)
        sun, glow, sunlight, ground, zenith, horizon, shade = uniforms
        cover, pixel = active().uniform(self._numbers)
        up, from_sun = direction.y, 1 - dot(direction, sun)

        low = np.exp(-5 * abs(up))
        halo = 0.9 * np.exp(-150 * from_sun) + (0.12 + 0.9 * low) * np.exp(-5 * from_sun)
        air = lerp(zenith, horizon, low) + glow * halo

        overhead = direction.xz * (1.7 / (abs(up) + 0.16))
        blur = pixel * 0.8 / (abs(up) + 0.16) ** 2
        density = self._noise(overhead, blur) - lerp(0.8, 0.25, np.sqrt(cover))
        sunward = self._noise(overhead * 0.96 + sun.xz * 0.12, blur + 0.05)
        lit = saturate(0.75 - 2.2 * density + 4 * (self._noise(overhead, blur + 0.05) - sunward))
        cloud = shade + glow * (lit * 0.5 + 0.08) * (1 + 2 * halo)
        opacity = smoothstep(0, 0.16, density) * smoothstep(0.02, 0.2, up) * (cover > 0)
        seen = lerp(air, cloud, opacity)

        land = ground * (sunlight * (0.8 * saturate(sun.y)) + lerp(zenith, horizon, 0.4))
        around = normalize(direction.xz)
        for scale, rise, haze in ((2.5, 0.2, 0.55), (1.8, 0.11, 0.25)):  # far hills, then near
            ridge = rise * (self._noise(around * scale + 9 * scale, pixel * scale) - 0.25)
            ridge *= smoothstep(0, 0.06, from_sun)  # a setting sun finds a gap
            hill = lerp(land * 0.6, lerp(zenith, horizon, 0.6), haze)
            seen = lerp(hill, seen, smoothstep(-pixel, pixel, up - ridge))

        underfoot = direction.xz * (1.5 / (abs(up) + 0.03)) + 31
        patches = self._noise(underfoot, pixel * 0.45 / (abs(up) + 0.03) ** 2, roughness=0.68)
        plain = lerp(land * (0.6 + 0.8 * patches), horizon * 0.6, 0.4 * np.exp(-14 * abs(up)))
        return lerp(plain, seen, smoothstep(-pixel, pixel, up))

    def _noise(self, at: Value, blur: Value, roughness: float = 0.52) -> Value:
        """Octaves of value noise around 0.5, without those finer than `blur`."""
        total = lift(0.5)
        for octave in range(6):
            cell = np.floor(at) + smoothstep(0, 1, frac(at)) + 0.5
            value = self._texture.scalar(cell / _NOISE_SIDE, lift(0)) - 0.5
            total += value * saturate(1.5 - 2 * 2**octave * blur) * 0.52 * roughness**octave
            at = vec(1.6 * at.x - 1.2 * at.y, 1.2 * at.x + 1.6 * at.y) + 7.3
        return total
