"""Lights. White, of intensity 1 and head-on, one makes a white Lambert surface 1."""

from typing import Any

from numpy.typing import ArrayLike

from lightlab.base import arguments, limits
from lightlab.base.arguments import Vector3
from lightlab.base.color import Color
from lightlab.base.color import color as checked_color
from lightlab.base.frozen import Record

FALLOFFS = ("unity", "inverse_square", "none")
UNITY_RANGE = 10.0


class LightSource(Record):
    """What all lights have.

    `shadow_size` is the shadow map's side, in texels. A frame of 4 samples uses fewer where they
    would be much finer than its pixels, which keeps the shadow's edge smooth.
    """

    color: Color
    intensity: float
    shadows: bool
    shadow_size: int

    def _store_light(self, color: Any, intensity: Any, shadows: Any, shadow_size: Any) -> None:
        self._store(
            color=checked_color("color", color),
            intensity=arguments.number("intensity", intensity),
            shadows=arguments.flag("shadows", shadows),
            shadow_size=arguments.integer("shadow_size", shadow_size, 16, limits.SHADOW_SIDE),
        )


class DirectionalLight(LightSource):
    """A light as far away as the sun. `direction` points toward it."""

    direction: Vector3

    def __init__(
        self,
        direction: ArrayLike,
        *,
        color: Color = 1.0,
        intensity: float = 1.0,
        shadows: bool = False,
        shadow_size: int = 2048,
    ) -> None:
        self._store(direction=arguments.direction("direction", direction))
        self._store_light(color, intensity, shadows, shadow_size)


class LocalLight(LightSource):
    """A light with a position, which fades with distance."""

    position: Vector3
    range: float | None
    falloff: str

    def _store_place(self, position: Any, range: Any, falloff: Any) -> None:
        self._store(
            position=arguments.vector3("position", position),
            range=None if range is None else arguments.positive("range", range),
            falloff=arguments.word("falloff", falloff, FALLOFFS),
        )

    @property
    def reach(self) -> float:
        """`range`, or what its absence means."""
        return self.range or (UNITY_RANGE if self.falloff == "unity" else float("inf"))


class PointLight(LocalLight):
    """A light that shines in every direction, and fades to nothing at `range`.

    `falloff` is "unity" (the built-in pipeline's curve; `range` is 10 by default),
    "inverse_square" (1 at distance 1; no `range` by default) or "none".
    """

    def __init__(
        self,
        position: ArrayLike,
        *,
        color: Color = 1.0,
        intensity: float = 1.0,
        range: float | None = None,
        falloff: str = "unity",
        shadows: bool = False,
        shadow_size: int = 2048,
    ) -> None:
        self._store_place(position, range, falloff)
        self._store_light(color, intensity, shadows, shadow_size)


class SpotLight(LocalLight):
    """A `PointLight` confined to a cone, `angle` degrees from edge to edge, aimed at `target`.

    `softness` is the share of that angle over which it fades out.
    """

    target: Vector3
    angle: float
    softness: float

    def __init__(
        self,
        position: ArrayLike,
        target: ArrayLike,
        *,
        angle: float = 30.0,
        softness: float = 0.25,
        color: Color = 1.0,
        intensity: float = 1.0,
        range: float | None = None,
        falloff: str = "unity",
        shadows: bool = False,
        shadow_size: int = 2048,
    ) -> None:
        self._store_place(position, range, falloff)
        self._store_light(color, intensity, shadows, shadow_size)
        self._store(
            target=arguments.vector3("target", target),
            angle=arguments.number("angle", angle, 0.1, 179),
            softness=arguments.number("softness", softness, 0, 1),
        )
        if self.target == self.position:
            raise ValueError(f"a spot light's target must differ from its position, {self.target}")
