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
from lightlab.shading import panorama
from lightlab.shading.ambient import Ambient
from lightlab.shading.apply import apply
from lightlab.shading.functions import normalize, saturate
from lightlab.shading.graph import Value, node
from lightlab.shading.texture import CubeMap
from lightlab.shading.trace import active

# Basis function i is BASIS[i] * polynomials(x, y, z)[i], in band BAND[i].
BASIS = np.sqrt(np.array([4, 12, 12, 12, 60, 60, 5, 60, 15]) / (16 * math.pi))
BAND = np.array([0, 1, 1, 1, 2, 2, 2, 2, 2])
# What convolving with the clamped cosine, over π, leaves of each band.
COSINE = np.array([1, 2 / 3, 1 / 4])[BAND]
# The same for a mirror: radiance, windowed so that a small bright light does not ring much.
_MIRROR = np.array([1, 0.9, 0.6])[BAND]
_DIFFUSE_SCALE, _MIRROR_SCALE = (BASIS * COSINE)[:, None], (BASIS * _MIRROR)[:, None]
# Unity's world is ours with x negated. Filament's radiance basis has Condon and Shortley's signs.
_UNITY_SCALE = _DIFFUSE_SCALE * np.array([1, 1, 1, -1, -1, 1, 1, -1, 1])[:, None]
_CONDON_SHORTLEY = (-1.0) ** np.arange(9)[:, None]
# A colour's nine numbers in a SphericalHarmonicsL2, times this, are its SHA, its SHB and its SHC.
_UNITY_PACKING = np.eye(9)[:, [3, 1, 2, 0, 4, 5, 6, 7, 8]]
_UNITY_PACKING[6, [3, 6]] = -1, 3


def polynomials(x: Any, y: Any, z: Any) -> list[Any]:
    """The nine polynomials, in the order and with the signs of the coefficients."""
    return [1 + 0 * x, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y]


class SH9(Ambient):
    """Ambient light from `(9, 3)` radiance coefficients, in Ramamoorthi and Hanrahan's order.

    `sh(normals)` is the ambient light: irradiance / π, and never negative. Ambient lights add,
    and a number or a colour scales one.
    """

    __array_ufunc__ = None  # so that an array times this comes to __rmul__

    coefficients: NDArray[np.float64]

    def __init__(self, coefficients: ArrayLike) -> None:
        self._store(coefficients=arguments.array("coefficients", coefficients, (9, 3)))

    @classmethod
    def from_light(cls, direction: ArrayLike, *, color: Color = 1.0) -> Self:
        """The nearest that nine coefficients come to a directional light."""
        toward = normalize(arguments.direction("direction", direction))
        light = rgb(checked_color("color", color))
        return cls(math.pi * np.outer(BASIS * polynomials(*toward), light))

    @classmethod
    def from_environment(cls, image: Any, *, srgb: bool | None = None) -> Self:
        """The light of an equirectangular panorama: an array, a path or a PIL image.

        Row 0 is +Y, the middle column -Z. With `srgb=None`, 8- and 16-bit images are decoded.
        """
        return cls(_from_moments(panorama.moments(panorama.radiance("image", image, srgb))))

    @classmethod
    def from_cube_map(cls, faces: Any) -> Self:
        """The light of a `CubeMap`, or of the six images that would make one."""
        cube = faces if isinstance(faces, CubeMap) else CubeMap(faces)
        sides = [panorama.radiance("faces", face, cube.is_srgb()) for face in cube.faces]
        return cls(_from_moments(panorama.cube_moments(sides)))

    @classmethod
    def from_gradient(cls, sky: Color, ground: Color, *, horizon: Color | None = None) -> Self:
        """Light that fades, evenly with height, from `sky` overhead to `ground` underfoot.

        It passes through `horizon`, which by default is halfway between them.
        """
        top = np.array(rgb(checked_color("sky", sky)))
        bottom = np.array(rgb(checked_color("ground", ground)))
        mean = (top + bottom) / 2
        bulge = 0 * mean if horizon is None else rgb(checked_color("horizon", horizon)) - mean
        # The light is mean + y (top - bottom) / 2 + (1 - |y|) bulge.
        moments = np.zeros((4, 4, 3))
        moments[0, 0] = 4 * mean + 2 * bulge
        moments[0, 2] = 2 / 3 * (top - bottom)
        moments[2, 2] = 4 / 3 * mean + bulge / 3
        moments[1, 1] = moments[3, 3] = (moments[0, 0] - moments[2, 2]) / 2
        return cls(_from_moments(math.pi * moments))

    @classmethod
    def from_unity(cls, values: ArrayLike) -> Self:
        """From Unity's `(7, 4)` shader constants, or a SphericalHarmonicsL2's `(3, 9)` or 27."""
        given = _one_of("values", values, (7, 4), (3, 9), (27,))
        if given.shape == (7, 4):
            packed = np.hstack([given[:3], given[3:6], given[6, :3, None]])
            given = packed @ np.linalg.inv(_UNITY_PACKING)
        return cls(given.reshape(3, 9).T / _UNITY_SCALE)

    def to_unity(self, *, packed: bool = True) -> NDArray[np.float64]:
        """`(7, 4)`: unity_SHAr, SHAg, SHAb, SHBr, SHBg, SHBb and SHC, in Unity's axes.

        With `packed=False`, `(3, 9)`: a SphericalHarmonicsL2's `[channel, coefficient]`.
        """
        channels = (self.coefficients * _UNITY_SCALE).T
        if not arguments.flag("packed", packed):
            return channels
        rows = channels @ _UNITY_PACKING
        return np.vstack([rows[:, :4], rows[:, 4:8], [*rows[:, 8], 1]])

    @classmethod
    def from_threejs(cls, values: ArrayLike) -> Self:
        """From a three.js SphericalHarmonics3: `(9, 3)`, or the 27 numbers of its `toArray`."""
        return cls(_one_of("values", values, (9, 3), (27,)).reshape(9, 3))

    def to_threejs(self) -> NDArray[np.float64]:
        """The 27 numbers for a three.js light probe's `sh.fromArray`."""
        return self.coefficients.flatten()

    @classmethod
    def from_filament(cls, values: ArrayLike, *, radiance: bool = False) -> Self:
        """From the `(9, 3)` or 27 numbers that `to_filament` describes."""
        return cls(_one_of("values", values, (9, 3), (27,)).reshape(9, 3) / _filament(radiance))

    def to_filament(self, *, radiance: bool = False) -> NDArray[np.float64]:
        """`(9, 3)` for Filament's `IndirectLight::Builder::irradiance`, or for its `radiance`."""
        return self.coefficients * _filament(radiance)

    def rotated(self, matrix: ArrayLike) -> Self:
        """The light after turning: what came from `d` comes from `matrix @ d`.

        `matrix` is 3×3, or 4×4 as `ll.transform` gives it. It may mirror.
        """
        turn = checked_rotation("matrix", matrix)
        # Nine coefficients are fixed by their values in enough directions, whichever those are.
        directions = normalize(np.sin(np.arange(48.0) ** 2).reshape(16, 3))
        before, after = (
            np.transpose(polynomials(*at.T)) * BASIS for at in (directions, directions @ turn.T)
        )
        return type(self)(np.linalg.lstsq(after, before @ self.coefficients)[0])

    def deringed(self) -> Self:
        """The light, blurred just enough that its irradiance is nowhere negative.

        Its average stays. Sloan, "Deringing Spherical Harmonics", 2017, with a Gaussian window.
        """
        if _least(self.coefficients * _DIFFUSE_SCALE) >= 0:
            return self
        powers, safe, rings = (BAND * (BAND + 1) / 2)[:, None], 0.0, 1.0
        for _ in range(16):
            middle = (safe + rings) / 2
            is_safe = _least(self.coefficients * middle**powers * _DIFFUSE_SCALE) >= 0
            safe, rings = (middle, rings) if is_safe else (safe, middle)
        return type(self)(self.coefficients * safe**powers)

    def __add__(self, other: SH9) -> Self:
        if not isinstance(other, SH9):
            return NotImplemented
        return type(self)(self.coefficients + other.coefficients)

    def __mul__(self, factor: Color) -> Self:
        return type(self)(self.coefficients * rgb(checked_color("an SH9's factor", factor)))

    __rmul__ = __mul__

    def irradiance(self, normals: Any) -> Any:
        """The irradiance on a surface that faces each normal. Ringing can make it negative."""
        return apply(
            lambda normal: math.pi * self._lookup(self._tables[0], normalize(normal)),
            {"normals": (normals, 3)},
        )

    def diffuse(self, normal: Value) -> Any:
        """While tracing: the call, for a unit normal."""
        return np.maximum(self._lookup(self._tables[0], normal), 0)

    def glossy(self, direction: Value, roughness: Value) -> Any:
        """While tracing: `reflection`, for a unit direction."""
        matte = self.diffuse(direction)
        detail = self._lookup(self._tables[1], direction) - matte
        # Radiance rings far more than irradiance, and would leave black holes in metal. Where it
        # dips, all three channels ease off together, so that none falls below half of `matte`.
        dip = np.minimum(np.min(detail / np.maximum(matte, 1e-12)), 0)
        sharpness = saturate(1 - roughness * roughness) / (1 - 2 * dip)
        return np.maximum(matte + detail * sharpness, 0)

    def _lookup(self, table: _core.Table, direction: Value) -> Value:
        return node("sh9", (direction,), 3, active().slot(table, self))

    @cached_property
    def _tables(self) -> tuple[_core.Table, ...]:
        """The diffuse light's and the mirror's: the order in which a frame's trace meets them."""
        scales = _DIFFUSE_SCALE, _MIRROR_SCALE
        return tuple([_core.rows_table(self.coefficients * scale) for scale in scales])


def checked_rotation(name: str, matrix: Any) -> NDArray[np.float64]:
    """The 3×3 part of a matrix that turns or mirrors, and does not stretch."""
    turn = _one_of(name, matrix, (3, 3), (4, 4))[:3, :3]
    if abs(turn).max() > 2 or abs(turn @ turn.T - np.eye(3)).max() > 1e-3:
        raise ValueError(f"{name} must be a rotation, with no scale or shear, not {turn.tolist()}")
    return turn


def _one_of(name: str, values: Any, *shapes: tuple[int, ...]) -> NDArray[np.float64]:
    shape = arguments.numeric(name, values).shape
    if shape not in shapes:
        raise ValueError(f"{name} must have shape {' or '.join(map(str, shapes))}, not {shape}")
    return arguments.array(name, values, shape)


def _filament(radiance: bool) -> NDArray[Any]:
    return _CONDON_SHORTLEY if arguments.flag("radiance", radiance) else _DIFFUSE_SCALE


def _from_moments(m: NDArray[Any]) -> NDArray[np.float64]:
    """Coefficients from `(4, 4, 3)` integrals of radiance times each pair of 1, x, y and z."""
    second = m[1, 2], m[2, 3], 3 * m[3, 3] - m[0, 0], m[1, 3], m[1, 1] - m[2, 2]
    return BASIS[:, None] * np.array([*m[0, [0, 2, 3, 1]], *second])


def _least(weights: NDArray[np.float64]) -> float:
    """A close lower bound on the polynomials' weighted sum, over directions and lit channels.

    On the unit sphere, n·Qn + b·n >= λ - Σ b²/(4 (q - λ)) for any λ below Q's eigenvalues q, with b
    in their axes, and the best λ gives the minimum (Moré and Sorensen 1983).
    """
    lit = weights[:, weights[0] > 0]
    one, y, z, x, xy, yz, zz, xz, xx = lit / lit[0]
    form = np.array([[2 * xx, xy, xz], [xy, -2 * xx, yz], [xz, yz, 6 * zz]]).T / 2
    values, axes = np.linalg.eigh(form)
    slopes = np.einsum("ic,cij->cj", [x, y, z], axes)
    bounds = values[:, :1] - np.geomspace(1e-6, 10, 400)
    losses = (slopes[:, None] ** 2 / (4 * (values[:, None] - bounds[..., None]))).sum(-1)
    return float(np.min(one - zz + (bounds - losses).max(1), initial=math.inf))
