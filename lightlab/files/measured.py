"""Measured BRDFs as lighting models, and lighting models as the files that hold measurements."""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from lightlab.base import arguments
from lightlab.base.arguments import Vector3
from lightlab.base.color import Color, color
from lightlab.base.frozen import Frozen
from lightlab.base.saving import PathLike, replacing
from lightlab.files import merl, rgl, tensor_file
from lightlab.models.lobes import mirrored
from lightlab.shading.functions import dot
from lightlab.shading.inputs import AmbientLight, Surface
from lightlab.shading.model import Model
from lightlab.shading.ramp import Ramp
from lightlab.shading.spherical import direction
from lightlab.shading.trace import active

MOST_BYTES = 256 * 2**20
_DECODERS = {tensor_file.MAGIC: rgl.decode, merl.MAGIC: merl.decode}


def load_brdf(path: PathLike) -> Model:
    """The material in an RGL .bsdf or a MERL .binary file, as a model like any other.

    It has its own colour, and ignores `albedo`. Direct light is the measurement itself; ambient
    light is a matte part and a GGX lobe that together reflect as much as the measurement does.
    """
    file = _checked(path).expanduser()
    with file.open("rb") as stream:
        start = stream.read(len(merl.MAGIC))
    try:
        if start not in _DECODERS:
            raise ValueError(_foreign(start))
        if (size := file.stat().st_size) > MOST_BYTES:
            raise ValueError(f"it has {size:,} bytes, over the limit of {MOST_BYTES:,}")
        measurement: Any = _DECODERS[start](file.read_bytes())
    except ValueError as error:
        raise ValueError(f"cannot read the BRDF {os.fspath(path)}: {error}") from None
    indirect = _summary(Model(measurement.reflect)).reflect
    return Model(measurement.reflect, indirect=indirect, name=file.stem)


def save_rgl(model: Model, path: PathLike, *, albedo: Color = 1.0) -> None:
    """Tabulates an isotropic model as an RGL .bsdf file, of about 1 MB."""
    _save(rgl, model, path, albedo)


def save_merl(model: Model, path: PathLike, *, albedo: Color = 1.0) -> None:
    """Tabulates an isotropic, reciprocal model as a MERL .binary file, of 35 MB."""
    _save(merl, model, path, albedo)


def _save(kind: Any, model: Model, path: PathLike, albedo: Color) -> None:
    with replacing(_checked(path)) as scratch:
        checked = arguments.instance("model", model, Model)
        scratch.write_bytes(kind.encode(checked, color("albedo", albedo)))


def _checked(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, not {arguments.describe(path)}")
    return Path(path)


def _foreign(start: bytes) -> str:
    if start == b"version http":
        return "it is a Git LFS pointer; `git lfs pull` fetches the file itself"
    if any(magic.startswith(start) for magic in _DECODERS):
        return f"it is truncated: it has {len(start)} bytes"
    return f"it is neither an RGL .bsdf nor a 90×90×180 MERL .binary file; it starts with {start!r}"


class _Summary(Frozen):
    """A BRDF as ambient light meets it: a matte colour, and a lobe whose colour depends on N·V."""

    matte: Vector3
    glossy: Ramp
    roughness: float

    def __init__(self, matte: Vector3, glossy: Ramp, roughness: float) -> None:
        self._store(matte=matte, glossy=glossy, roughness=roughness)

    def reflect(self, s: Surface, ambient: AmbientLight) -> Any:
        matte, roughness = active().uniform(self.matte), active().uniform([self.roughness])
        glossy = self.glossy(s.n_dot_v) * mirrored(s, ambient, roughness)
        return matte * ambient(s.normal) + glossy


def _summary(model: Model) -> _Summary:
    """The matte part is the floor of the BRDF seen head-on, and the lobe is the rest."""
    cosines = np.linspace(0, 1, 9).clip(0.05)
    eyes = direction(np.arccos(cosines), 0)[:, None, None]
    edges = np.linspace(0, 1, 65) ** 2 * math.pi / 2
    tilts, turns = (edges[1:] + edges[:-1]) / 2, (np.arange(32) + 0.5) * math.pi / 16
    halves = direction(tilts[:, None], turns)
    v_dot_h = dot(eyes, halves)[..., None]
    lights = 2 * v_dot_h * halves - eyes
    # Solid angles of light directions, over π.
    areas = 4 * v_dot_h.clip(0) * -np.diff(np.cos(edges))[:, None, None] * (2 / len(turns))
    rings = (model.evaluate((0, 0, 1), lights, eyes) * areas).sum(2)
    white = (lights[..., 2:].clip(0) * areas).sum(2)
    clear = tilts < math.radians(32)  # measurements are unreliable once the light grazes
    matte = (rings[-1, clear] / white[-1, clear]).min(0)
    lobe = (rings - matte * white).clip(0)
    # Half of a GGX lobe's light comes from normals whose slope is under alpha.
    so_far = np.cumsum(lobe[-1].sum(-1))
    alpha = math.tan(np.interp(so_far[-1] / 2, so_far, edges[1:]))
    glossy = Ramp((rings.sum(1) - matte * white.sum(1)).clip(0))
    return _Summary(arguments.vector3("matte", matte), glossy, math.sqrt(min(alpha, 1)))
