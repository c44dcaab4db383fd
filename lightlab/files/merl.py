"""MERL .binary files (Matusik et al. 2003, "A Data-Driven Reflectance Model").

The BRDF is tabulated over Rusinkiewicz's angles: θh on a square-root scale, θd, and φd up to π.
"""

import math
import struct
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base.color import Color
from lightlab.base.frozen import Frozen
from lightlab.files.brdf_grid import Grid, between, check_values
from lightlab.shading.functions import cross, dot, frac, length
from lightlab.shading.inputs import Light, Surface
from lightlab.shading.model import Model
from lightlab.shading.spherical import direction

_SHAPE = (90, 90, 180)
MAGIC = struct.pack("<3i", *_SHAPE)
_BYTES = len(MAGIC) + 3 * 8 * math.prod(_SHAPE)
_SCALES = np.array([1, 1.15, 1.66]) / 1500


class Merl(Frozen):
    """`(3, 90, 90, 180)` numbers as a file stores them. A negative one was not measured."""

    stored: NDArray[np.float32]

    def __init__(self, stored: NDArray[np.float32]) -> None:
        self._store(stored=stored)

    def reflect(self, s: Surface, light: Light, *, smooth: bool = True) -> Any:
        """A BRDF measured by MERL. It has its own colour, and ignores `s.albedo`.

        `smooth` interpolates between the table's cells; without it each cell is flat, as in MERL's
        own reader.
        """
        apart, axis = light.direction - s.to_eye, cross(s.normal, light.half)
        theta_h = np.arctan2(length(axis), abs(light.n_dot_h))
        theta_d = np.arctan2(length(apart), 2 * light.v_dot_h)
        phi_d = np.arctan2(dot(apart, axis), -dot(apart, s.normal))
        shares = np.sqrt(theta_h * (2 / math.pi)), theta_d * (2 / math.pi), frac(phi_d / math.pi)
        h, d, phi = (share * count for share, count in zip(shares, _SHAPE, strict=True))
        if smooth:
            found = self._grid(between(h - 0.5, 90), between(d - 0.5, 90), between(phi + 0.5, 182))
            brdf = found.rgb / np.maximum(found.a, 1e-20)
        else:
            h, d, phi = np.minimum(h, 89), np.minimum(d, 89), np.minimum(phi, 179)
            brdf = self._grid(np.floor(h), np.floor(d), np.floor(phi) + 1).rgb
        is_lit = (light.n_dot_l > 0) & (s.n_dot_v > 0)
        return light.color * np.where(is_lit, brdf * (math.pi * light.n_dot_l), 0)

    @cached_property
    def _grid(self) -> Grid:
        """The BRDF and a weight, both 0 where unmeasured. φd wraps by one cell at each end."""
        values = np.empty((90, 90, 182, 4))
        values[:, :, 1:-1, :3] = np.moveaxis(np.maximum(self.stored, 0), 0, -1)
        values[:, :, 1:-1, 3] = self.stored.max(0) >= 0
        values[:, :, [0, -1]] = values[:, :, [-2, 1]]
        values *= (*_SCALES, 1)
        return Grid(values)


def decode(data: bytes) -> Merl:
    """The measurement in a file that starts with `MAGIC`."""
    if len(data) != _BYTES:
        fault = "truncated" if len(data) < _BYTES else "too long"
        raise ValueError(f"it is {fault}: a MERL file has {_BYTES:,} bytes, not {len(data):,}")
    stored = np.frombuffer(data, "<f8", offset=len(MAGIC)).reshape(3, *_SHAPE)
    check_values("its table", stored)
    return Merl(stored.astype(np.float32))


def encode(model: Model, albedo: Color) -> bytes:
    """A file that holds a model's BRDF at the middle of each cell."""
    h, d, phi = ((np.arange(count) + 0.5) / count for count in _SHAPE)
    theta_h, theta_d, phi_d = h * h * math.pi / 2, d[:, None] * math.pi / 2, phi * math.pi
    # The half vector is +Z here, and the normal leans away from it.
    normal = direction(-theta_h, 0)[:, None, None]
    to_light = direction(theta_d, phi_d)
    to_eye = to_light * (-1, -1, 1)
    brdf = model.brdf(normal, to_light, to_eye, albedo=albedo)
    stored = np.maximum(brdf, 0, out=brdf).transpose(3, 0, 1, 2) / _SCALES[:, None, None, None]
    height, lean = normal[..., 2] * to_light[..., 2], normal[..., 0] * to_light[..., 0]
    np.copyto(stored, -1, where=height <= abs(lean))  # the light or the eye is under the horizon
    check_values(f"the table of {model!r}", stored)
    return MAGIC + stored.astype("<f8", copy=False).tobytes()
