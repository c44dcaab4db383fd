"""Light that comes from all around."""

from typing import Any, ClassVar

import numpy as np

from lightlab.base import arguments
from lightlab.base.color import Color, color, rgb
from lightlab.base.frozen import Frozen, Record
from lightlab.shading.apply import apply
from lightlab.shading.functions import dot, normalize, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.trace import active


class Ambient(Frozen):
    """What a scene takes as `ambient`. A subclass gives `diffuse`, and perhaps `glossy`."""

    is_scenery: ClassVar[bool] = False  # a scene shows it as its background, unless given another

    def __call__(self, normals: Any) -> Any:
        """The ambient light on a surface that faces each normal: irradiance / π."""
        return apply(lambda normal: self.diffuse(normalize(normal)), {"normals": (normals, 3)})

    def reflection(self, direction: Any, roughness: Any = 0.0) -> Any:
        """The light from around `direction`, blurred as a surface of that roughness blurs it."""
        return apply(
            lambda direction, roughness: self.glossy(normalize(direction), roughness),
            {"direction": (direction, 3), "roughness": (roughness, 1)},
        )

    def diffuse(self, normal: Value) -> Value:
        """While tracing: the call, for a unit normal."""
        raise NotImplementedError

    def glossy(self, direction: Value, roughness: Value) -> Value:
        """While tracing: `reflection`, for a unit direction."""
        return self.diffuse(direction)

    def backdrop(self, direction: Value) -> Value:
        """While tracing: what the eye sees in a unit direction."""
        return self.glossy(direction, lift(0.0))


class ConstantAmbient(Ambient, Record):
    """The same light from every direction: what a plain colour means as a scene's ambient."""

    value: Color

    def __init__(self, value: Color) -> None:
        self._store(value=color("ambient", value))

    def diffuse(self, normal: Value) -> Value:
        """While tracing: the colour."""
        trace = active()
        return trace.uniform(rgb(self.value, trace.gamma))


class AmbientCube(Ambient, Record):
    """Six colours, for surfaces that face +X, -X, +Y, -Y, +Z and -Z, mixed by the squared normal.

    McTaggart, "Half-Life 2 / Valve Source Shading", 2004.
    """

    colors: tuple[Color, ...]

    def __init__(self, colors: Any) -> None:
        if not isinstance(colors, np.ndarray | list | tuple) or len(colors) != 6:
            raise ValueError(f"colors must be six colours, not {arguments.describe(colors)}")
        self._store(colors=tuple(color(f"colors[{i}]", item) for i, item in enumerate(colors)))

    def diffuse(self, normal: Value) -> Value:
        """While tracing: the call, for a unit normal."""
        trace = active()
        sides = [rgb(item, trace.gamma) for item in self.colors]
        toward, away = np.maximum(normal, 0) ** 2, np.minimum(normal, 0) ** 2
        return vec(*(
            dot(toward, trace.uniform(channel[::2])) + dot(away, trace.uniform(channel[1::2]))
            for channel in zip(*sides, strict=True)
        ))  # fmt: skip
