"""Ambient light as nine spherical-harmonic coefficients.

Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps", 2001.
"""

import math
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab import _core
from lightlab.base import arguments
from lightlab.base.color import Color, rgb
from lightlab.base.color import color as checked_color
from lightlab.shading.ambient import Ambient
from lightlab.shading.apply import apply
from lightlab.shading.functions import lerp, normalize, saturate
from lightlab.shading.graph import Value, node
from lightlab.shading.trace import active

# Basis function i is BASIS[i] * polynomials(x, y, z)[i], in band BAND[i].
BASIS = np.sqrt(np.array([4, 12, 12, 12, 60, 60, 5, 60, 15]) / (16 * math.pi))
BAND = np.array([0, 1, 1, 1, 2, 2, 2, 2, 2])
# What convolving with the clamped cosine, over π, leaves of each band.
COSINE = np.array([1, 2 / 3, 1 / 4])[BAND]
# The same for a mirror: radiance, windowed so that a small bright light does not ring much.
_MIRROR = np.array([1, 0.9, 0.6])[BAND]
_DIFFUSE_SCALE, _MIRROR_SCALE = (BASIS * COSINE)[:, None], (BASIS * _MIRROR)[:, None]


def polynomials(x: Any, y: Any, z: Any) -> list[Any]:
    """The nine polynomials, in the order and with the signs of the coefficients."""
    return [1 + 0 * x, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y]


class SH9(Ambient):
    """Ambient light from `(9, 3)` radiance coefficients, in Ramamoorthi and Hanrahan's order.

    `sh(normals)` is the ambient light: irradiance / π, and never negative.
    """

    coefficients: NDArray[np.float64]

    def __init__(self, coefficients: ArrayLike) -> None:
        self._store(coefficients=arguments.array("coefficients", coefficients, (9, 3)))

    @classmethod
    def from_light(cls, direction: ArrayLike, *, color: Color = 1.0) -> Self:
        """The nearest that nine coefficients come to a directional light."""
        toward = normalize(arguments.direction("direction", direction))
        light = rgb(checked_color("color", color))
        return cls(math.pi * np.outer(BASIS * polynomials(*toward), light))

    def irradiance(self, normals: Any) -> Any:
        """The irradiance on a surface that faces each normal. Ringing can make it negative."""
        return apply(
            lambda normal: math.pi * self._lookup(self._diffuse_table, normalize(normal)),
            {"normals": (normals, 3)},
        )

    def diffuse(self, normal: Value) -> Value:
        """While tracing: the call, for a unit normal."""
        return np.maximum(self._lookup(self._diffuse_table, normal), 0)

    def glossy(self, direction: Value, roughness: Value) -> Value:
        """While tracing: `reflection`, for a unit direction."""
        mirror = np.maximum(self._lookup(self._mirror_table, direction), 0)
        return lerp(mirror, self.diffuse(direction), saturate(roughness * roughness))

    def _lookup(self, table: _core.Table, direction: Value) -> Value:
        return node("sh9", (direction,), 3, active().slot(table, self))

    @cached_property
    def _diffuse_table(self) -> _core.Table:
        return _core.rows_table(self.coefficients * _DIFFUSE_SCALE)

    @cached_property
    def _mirror_table(self) -> _core.Table:
        return _core.rows_table(self.coefficients * _MIRROR_SCALE)
