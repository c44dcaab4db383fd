"""The share of light that a model reflects."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments
from lightlab.base.color import Color, color, rgb
from lightlab.lab import cubature
from lightlab.lab.cubature import Array
from lightlab.scene.material import Material, Shader
from lightlab.shading.arrays import evaluate
from lightlab.shading.functions import dot, vec
from lightlab.shading.graph import Value, lift, symbol, walk
from lightlab.shading.inputs import S, bind
from lightlab.shading.model import Model
from lightlab.shading.program import FRAME, NO_BANK, Bank
from lightlab.shading.response import meanings
from lightlab.shading.spherical import direction
from lightlab.shading.trace import Trace, pack, uniform

# The integral runs over half vectors, around which every highlight lies. A cell's x is the half
# vector's tilt, scaled so that the light sets at 1 and has covered the sphere at 2; its y is the
# half vector's azimuth. Cells shrink toward the mirror direction, down to an alpha of 1e-4, and
# have edges along and across an anisotropic lobe.
_TILTS = np.concatenate([[0], 4.0 ** np.arange(-7, 0), [0.6, 1]])
_AZIMUTHS = np.linspace(0, 2 * math.pi, 13)
_TOLERANCE = 1e-5  # for each cell, relative to the whole
_LEAST_COSINE = 1e-6  # many models give nothing at exactly 0, so the limit is taken
_BATCH = 16  # views whose samples fit in the processor's cache


def directional_albedo(
    model: Model | Shader,
    n_dot_v: ArrayLike,
    *,
    albedo: Color = 1.0,
    azimuth: ArrayLike = 0.0,
    below_horizon: bool = True,
) -> NDArray[np.float64]:
    """How bright the model looks under lights of total radiance 1 from all around: `(..., 3)`.

    Above 1, it gives out more than it receives. `n_dot_v`, from 0 to 1, broadcasts with `azimuth`,
    the eye's angle from the tangent in degrees. Light that a model takes from below the horizon,
    as half-Lambert does, counts unless `below_horizon` is false. The result is deterministic and
    good to 0.1%.
    """
    direct, _, trace = model_of(model).trace()
    return integrate(direct, trace, n_dot_v, albedo, azimuth, below_horizon)


def model_of(subject: Model | Shader) -> Model:
    """A model itself, or the one behind a material or a loaded shader."""
    if isinstance(subject, Shader):
        return subject.as_model()
    if not isinstance(subject, Model):
        hint = " Put @ll.model above the function." if callable(subject) else ""
        raise TypeError(
            "model must be a lighting model, a material or a loaded shader, "
            f"not {arguments.describe(subject)}.{hint}"
        )
    return subject


def own_albedo(subject: Model | Shader, otherwise: Color) -> Color:
    """A material's albedo, if it is a plain colour."""
    plain = isinstance(subject, Material) and not callable(subject.albedo)
    return subject.albedo if plain else otherwise  # type: ignore[union-attr]


def integrate(
    direct: Value,
    trace: Trace,
    n_dot_v: ArrayLike,
    albedo: Color,
    azimuth: ArrayLike,
    below_horizon: bool,
) -> Array:
    """`directional_albedo` of a graph over `S` and `LIGHT` whose data is in `trace`."""
    eyes = _eyes(n_dot_v, azimuth)
    tilts = np.append(_TILTS, 2) if arguments.flag("below_horizon", below_horizon) else _TILTS
    banks = (pack(rgb(color("albedo", albedo))), ()), NO_BANK, NO_BANK, trace.bank()
    root = _integrand(direct)
    azimuths = _AZIMUTHS + (_lobe_azimuth(root, banks) if is_anisotropic(direct) else 0)

    def batch(views: Array) -> Array:
        def integrand(owners: NDArray[np.intp], cells: Array, points: Array) -> NDArray[Any]:
            arrays = {"eye": views[owners], "cell": cells, "point": points[:, None]}
            return evaluate([root], arrays, banks)

        return cubature.integrate(integrand, _first_cells(views, tilts, azimuths), _TOLERANCE)

    flat, result = eyes.reshape(-1, 3), np.empty(eyes.shape)
    with np.errstate(invalid="ignore", over="ignore"):  # a model's NaN is the answer
        for at in range(0, len(flat), _BATCH):
            result.reshape(-1, 3)[at : at + _BATCH] = batch(flat[at : at + _BATCH])
    return result


def _first_cells(eyes: Array, tilts: Array, azimuths: Array) -> Array:
    """Each eye's cells. A corner, and so a sample, lies where a retro-reflection would."""
    tilt = np.arccos(eyes[:, 2])
    turn = azimuths[0] + (np.arctan2(eyes[:, 1], eyes[:, 0]) - azimuths[0]) % (2 * math.pi)

    def edges(shared: Array, own: Array) -> Array:
        return np.sort(np.column_stack([np.tile(shared, (len(own), 1)), own]))

    return cubature.grid(edges(tilts, tilt / (math.pi / 4 + tilt / 2)), edges(azimuths, turn))


def is_anisotropic(direct: Value) -> bool:
    """Whether a graph over `S` and `LIGHT` can tell one azimuth from another."""
    return any(node is S.tangent or node is S.bitangent for node in walk([direct]))


def _lobe_azimuth(integrand: Value, banks: tuple[Bank, ...]) -> float:
    """The way that the highlight is stretched, seen head-on. It is the same from any view."""
    azimuths = np.linspace(0, math.pi, 2048, endpoint=False)
    points = np.stack(np.meshgrid(azimuths, np.geomspace(1e-3, 0.8, 10))[::-1], -1)
    arrays = {"eye": np.array([0.0, 0, 1]), "cell": np.array([0.0, 0, 1, 1]), "point": points}
    return azimuths[
        np.nan_to_num(evaluate([integrand], arrays, banks), posinf=0).sum((0, 2)).argmax()
    ]


def _eyes(n_dot_v: ArrayLike, azimuth: ArrayLike) -> Array:
    cosine = arguments.numeric("n_dot_v", n_dot_v).astype(float)
    turn = np.radians(arguments.numeric("azimuth", azimuth).astype(float))
    if not (allowed := (cosine >= -1e-6) & (cosine <= 1 + 1e-6)).all():
        raise ValueError(f"n_dot_v must be from 0 to 1, not {cosine[~allowed][0]}")
    if not np.isfinite(turn).all():
        raise ValueError(f"azimuth must be finite, not {arguments.describe(azimuth)}")
    try:
        cosine, turn = np.broadcast_arrays(np.clip(cosine, _LEAST_COSINE, 1), turn)
    except ValueError:
        raise ValueError(
            f"n_dot_v {cosine.shape} and azimuth {turn.shape} do not broadcast together"
        ) from None
    return direction(np.arccos(cosine), turn)


def _integrand(direct: Value) -> Value:
    eye, cell = symbol("eye", 3), symbol("cell", 4)
    scaled_tilt, azimuth = cell.xy + cell.zw * symbol("point", 2)
    outward = vec(np.cos(azimuth), np.sin(azimuth))
    sunset = math.pi / 4 + np.arctan2(dot(eye.xy, outward), eye.z) / 2
    sine = np.sin(scaled_tilt * sunset)
    half = vec(outward * sine, np.cos(scaled_tilt * sunset))
    v_dot_h = dot(eye, half)
    given = {
        "normal": lift((0, 0, 1)),
        "to_eye": eye,
        "to_light": 2 * v_dot_h * half - eye,
        "albedo": uniform(FRAME, 0, 3),
    }
    (response,) = bind([direct], meanings(given))
    return response * (4 / math.pi * v_dot_h * sine * sunset)  # dω(light) = 4 V·H dω(half)
