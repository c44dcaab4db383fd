"""RGL .bsdf files.

Dupuy and Jakob 2018, "An Adaptive Parameterization for Efficient Material Acquisition and
Rendering". For each of a few views, colours are tabulated over a unit square, which the
distribution of visible normals warps onto half vectors. A direction's place in a table is
(√(2θ/π), φ/2π + 1/2): its column, then its row.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base.color import Color
from lightlab.base.frozen import Frozen
from lightlab.files import tensor_file
from lightlab.files.brdf_grid import BRIGHTEST, Between, Grid, between, check_values
from lightlab.shading.functions import dot, frac, length, lerp, saturate, vec
from lightlab.shading.graph import Value, lift
from lightlab.shading.inputs import Light, Surface
from lightlab.shading.model import Model
from lightlab.shading.spherical import direction

MOST_VIEWS = 256  # along θ, and along φ
MOST_NUMBERS = 2**23  # in one field
_AXES = {"phi_i": 1, "theta_i": 1, "ndf": 2, "sigma": 2, "vndf": 4, "rgb": 5, "jacobian": 1}
_SAVED_VIEWS, _SAVED_SIDE, _SAVED_TILTS = 24, 56, 256

Array = NDArray[np.float64]


class Rgl(Frozen):
    """The checked fields of a file."""

    fields: Mapping[str, NDArray[Any]]
    _warp: Grid
    _colors: Grid
    _ndf: Grid
    _sigma: Grid

    def __init__(self, fields: Mapping[str, NDArray[Any]]) -> None:
        self._store(
            fields=fields,
            _warp=Grid(_cumulated(fields["vndf"])),
            _colors=Grid(np.moveaxis(fields["rgb"], 2, -1)),
            _ndf=Grid(fields["ndf"][..., None]),
            _sigma=Grid(fields["sigma"][..., None]),
        )

    def reflect(self, s: Surface, light: Light) -> Any:
        """A BRDF measured by RGL. It has its own colour, and ignores `s.albedo`."""
        turns, tilts = self.fields["phi_i"].tolist(), self.fields["theta_i"].tolist()
        eye, half = (vec(dot(v, s.tangent), dot(v, s.bitangent)) for v in (s.to_eye, light.half))
        eye_turn, half_turn = _azimuths(eye, half, turns)
        eye_tilt = np.arctan2(length(eye), abs(s.n_dot_v))
        half_place = _place(np.arctan2(length(half), abs(light.n_dot_h)), half_turn)
        half_place = vec(half_place.x, frac(half_place.y))
        view = _among(eye_turn, turns), _among(eye_tilt, tilts)
        colors = self._colors(*view, *_cell(self._colors, self._unwarped(view, half_place)))
        reflected = np.maximum(colors.rgb, 0)  # f times the light's cosine
        if self.fields["jacobian"][0]:
            density = self._ndf(*_cell(self._ndf, half_place)).x
            area = self._sigma(*_cell(self._sigma, _place(eye_tilt, eye_turn))).x
            reflected *= np.maximum(density, 0) / (4 * np.maximum(area, 1 / BRIGHTEST))
        is_lit = (light.n_dot_l > 0) & (s.n_dot_v > 0)
        return light.color * np.where(is_lit, math.pi * reflected, 0)

    def _unwarped(self, view: tuple[Between | int, ...], place: Value) -> Value:
        """The share of a bilinear density that lies before `place`: along its row, and in rows."""
        row, column = _cell(self._warp, place)
        (low, low_next), (high, high_next) = (
            [self._warp(*view, row.node + up, column.node + on) for on in (0, 1)] for up in (0, 1)
        )
        here, density_next = lerp(low, high, row.fraction), lerp(low_next, high_next, row.fraction)
        along = here.y + column.fraction * lerp(here.x, density_next.x, column.fraction / 2)
        across = low.w + row.fraction * (low.z + here.z) / 2
        return vec(along / np.maximum(here.z, 1e-30), across)


def _place(tilt: Value, turn: Value) -> Value:
    return vec(np.sqrt(tilt * (2 / math.pi)), turn * (0.5 / math.pi) + 0.5)


def _cell(grid: Grid, place: Value) -> tuple[Between, Between]:
    rows, columns = grid.shape[-2:]
    return between(place.y * (rows - 1), rows), between(place.x * (columns - 1), columns)


def _among(angle: Value, angles: list[float]) -> Between | int:
    """Where an angle lies among the unevenly spaced ones that were measured."""
    if len(angles) == 1:
        return 0
    steps = zip(angles[:-1], np.diff(angles), strict=True)
    passed = sum(saturate((angle - start) / step) for start, step in steps)
    return between(lift(passed), len(angles))


def _azimuths(eye: Value, half: Value, turns: list[float]) -> tuple[Any, Any]:
    """The azimuths of both, once the material's symmetry has taken the eye to measured `turns`."""
    if len(turns) <= 2:  # isotropic
        return lift(-math.pi), np.arctan2(half.y, half.x) - np.arctan2(eye.y, eye.x)
    copies = round(2 * math.pi / (turns[-1] - turns[0]))  # they start at -π
    if copies < 2:
        return np.arctan2(eye.y, eye.x), np.arctan2(half.y, half.x)
    flip = np.where((eye if copies == 4 else eye.yy) < 0, 1.0, -1.0)
    eye, half = eye * flip, half * flip
    return -np.arctan2(abs(eye.y), eye.x), np.arctan2(half.y, half.x)


def _integrals(values: Array) -> Array:
    """Running integrals, along the last axis, of the straight lines between `values`."""
    return np.cumsum(values, -1) - (values + values[..., :1]) / 2


def _cumulated(vndf: NDArray[Any]) -> Array:
    """For each node: the density, its integral along the row so far, the row's whole integral, and
    the integral of the rows so far. Each view's whole is 1."""
    density = np.maximum(vndf, 0, dtype=float)
    along = _integrals(density)
    across = _integrals(along[..., -1])[..., None]
    values = np.stack(np.broadcast_arrays(density, along, along[..., -1:], across), -1)
    values /= np.maximum(across[..., -1:, :, None], 1e-300)
    return values


def decode(data: bytes) -> Rgl:
    """The measurement in a file that starts with `tensor_file.MAGIC`."""
    found = tensor_file.decode(data)
    if "spectra" in found and "rgb" not in found:
        raise ValueError("it holds spectra; load the same material's _rgb.bsdf file instead")
    for name, axes in _AXES.items():
        if name not in found or found[name].ndim != axes:
            raise ValueError(f"it has no field {name!r} with {axes} axes, as an RGL BRDF must")
        if (size := found[name].size) > (most := MOST_VIEWS if axes == 1 else MOST_NUMBERS):
            raise ValueError(f"its field {name!r} has {size:,} numbers, over the limit of {most:,}")
        if axes > 1 and min(found[name].shape[-2:]) < 2:
            raise ValueError(f"its field {name!r} has shape {found[name].shape}, under 2 by 2")
        check_values(f"its field {name!r}", found[name])
    fields = {name: found[name].astype(np.float32) for name in _AXES}
    views = len(fields["phi_i"]), len(fields["theta_i"])
    for name, start in (("vndf", views), ("rgb", (*views, 3))):
        if (shape := fields[name].shape)[:-2] != start:
            raise ValueError(f"its field {name!r} has shape {shape}, which must start {start}")
    for name in ("phi_i", "theta_i"):
        if (np.diff(fields[name]) < 1e-6).any():
            raise ValueError(f"the angles in its field {name!r} must rise")
    return Rgl(fields)


def encode(model: Model, albedo: Color) -> bytes:
    """A file that holds a model's BRDF as seen from above the tangent.

    Every view has the same warp, which spends half of the columns on the highlight.
    """
    places = np.linspace(0, 1, _SAVED_TILTS)
    halves = direction(places**2 * math.pi / 2, 0)
    backward = model.evaluate((0, 0, 1), halves, halves, albedo=albedo).max(-1)
    check_values(f"the table of {model!r}", backward)
    ndf = np.maximum(backward, max(1e-9 * backward.max(), backward[: len(places) * 3 // 4].min()))
    ndf = np.maximum(ndf, 1e-9)
    crowd = ndf * places * halves[:, 0]
    density = 1 + crowd / crowd.mean()
    fine = np.linspace(0, 1, 32 * (_SAVED_TILTS - 1) + 1)
    shares = _integrals(np.interp(fine, places, density))
    columns = np.interp(np.linspace(0, shares[-1], _SAVED_SIDE), shares, fine)

    tilts = np.sin(np.linspace(0, math.pi / 2, _SAVED_VIEWS + 1)[:-1]) * math.pi / 2
    eyes = direction(tilts, 0)[:, None, None]
    turns = np.linspace(-math.pi, math.pi, _SAVED_SIDE)[:, None]
    halves = direction(columns**2 * math.pi / 2, turns)
    lights = 2 * dot(eyes, halves)[..., None] * halves - eyes
    reflected = model.evaluate((0, 0, 1), lights, eyes, albedo=albedo) / math.pi
    colors = np.maximum(reflected, 0) * (4 / np.interp(columns, places, ndf))[:, None]
    check_values(f"the table of {model!r}", colors)
    fields = {
        "phi_i": [0],
        "theta_i": tilts,
        "ndf": [ndf, ndf],
        "sigma": np.ones((2, 2)),
        "vndf": np.tile(density, (1, _SAVED_VIEWS, 2, 1)),
        "luminance": colors.mean(-1)[None] + 1e-9,
        "rgb": np.moveaxis(colors, -1, 1)[None],
    }
    return tensor_file.encode(
        {name: np.array(values, np.float32) for name, values in fields.items()}
        | {"description": np.frombuffer(repr(model).encode(), np.uint8)}
        | {"jacobian": np.ones(1, np.uint8)}
    )
