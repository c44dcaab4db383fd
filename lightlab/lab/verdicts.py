"""Tests a model against the laws that real surfaces obey."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.base.arguments import Vector3
from lightlab.base.color import Color, color, rgb
from lightlab.lab.albedo import integrate, is_anisotropic, model_of
from lightlab.lab.cubature import Array
from lightlab.lab.culprits import find_culprits, trace_with_places
from lightlab.lab.report import Report, Verdict
from lightlab.scene.material import Shader
from lightlab.shading.arrays import evaluate
from lightlab.shading.functions import normalize
from lightlab.shading.graph import Value, lift, symbol
from lightlab.shading.inputs import LIGHT, bind
from lightlab.shading.model import Model
from lightlab.shading.program import FRAME, NO_BANK
from lightlab.shading.response import meanings
from lightlab.shading.spherical import direction
from lightlab.shading.trace import pack, uniform

_VIEW_ANGLES = np.array([0, 15, 30, 45, 55, 65, 72, 78, 82, 85, 87.5, 89])
_VIEW_AZIMUTHS = np.array([0, 45, 90, 135])
_ROUNDING = 1e-6  # a value this far below 0 is not yet negative
_DIM = 1e-3  # BRDF values under this are too dark for their ratio to matter


def check(model: Model | Shader, *, albedo: Color = 1.0, tolerance: float = 2e-3) -> Report:
    """Whether a model conserves energy, is reciprocal, and stays finite and non-negative.

    The report shows as a table in Jupyter and as text elsewhere, with the worst directions and,
    for a NaN, the line that made it. `tolerance` is the relative error that energy and reciprocity
    may have. `albedo` is the surface's colour; white is the hardest case for energy.
    """
    subject = _Subject(model_of(model), color("albedo", albedo))
    tolerance = arguments.number("tolerance", tolerance, 0)
    with np.errstate(invalid="ignore", over="ignore"):
        return Report(
            repr(subject.model),
            _energy(subject, tolerance),
            _reciprocity(subject, tolerance),
            _finite(subject),
            _non_negative(subject),
        )


class _Subject:
    """A traced model, and what it gives for each of `_probes`."""

    def __init__(self, model: Model, albedo: Color) -> None:
        self.model, self.albedo = model, albedo
        self.traced, self.places = trace_with_places(model)
        self.roots = self.traced[:2]
        self.exact = self.run(self.roots, _probes()[0], np.float64)

    def run(self, roots: Sequence[Value], probes: Array, dtype: Any) -> NDArray[Any]:
        """`roots` under white lamp and sky, for each normal, tangent, light and eye."""
        arrays = dict(zip(("normal", "tangent", "to_light", "to_eye"), probes, strict=True))
        given = {name: symbol(name, 3) for name in arrays} | {"albedo": uniform(FRAME, 0, 3)}
        bound = bind(roots, meanings(given), ambient=_white)
        banks = (pack(rgb(self.albedo)), ()), NO_BANK, NO_BANK, self.traced.trace.bank()
        return evaluate(bound, arrays, banks, dtype)


def _white(lookup: Value) -> Value:
    """1 from everywhere, but a NaN among the lookup's arguments still shows."""
    return lift((1, 1, 1)) + 0 * sum(np.sum(arg) for arg in lookup.args)


def _energy(subject: _Subject, tolerance: float) -> Verdict:
    direct, _, trace = subject.traced
    turns = _VIEW_AZIMUTHS if is_anisotropic(direct) else 0
    angles, azimuths = (grid.ravel() for grid in np.meshgrid(_VIEW_ANGLES, turns))
    numbers = np.where(np.isnan(direct), 0, direct)  # a NaN has a verdict of its own

    def reflected(root: Any, which: Any) -> Array:
        cosines = np.cos(np.radians(angles[which]))
        return integrate(root, trace, cosines, subject.albedo, azimuths[which], True).max(-1)

    shares = reflected(numbers, ...)
    worst = float(shares.max())
    at = int(np.isclose(shares, worst, rtol=3e-4).argmax())  # of equal views, the plainest
    finding = f"reflects up to {100 * worst:.4g}% of the light that it receives"
    passed = worst <= 1 + tolerance
    if not passed and (wrapped := reflected(np.where(LIGHT.n_dot_l < 0, numbers, 0), at)) > 5e-4:
        finding += f", {100 * wrapped:.4g}% from below the horizon"
    if np.isnan(subject.exact[:, :3]).any():
        finding += ", taking NaN as 0"
    return Verdict(passed, worst, finding, None, _vector(_direction(angles[at], azimuths[at])))


def _reciprocity(subject: _Subject, tolerance: float) -> Verdict:
    probes = _level(*_pairs())
    one_way, other_way = (
        subject.run(subject.roots[:1], way, np.float64) / (math.pi * way[2, :, 2:])
        for way in (probes, probes[[0, 1, 3, 2]])
    )
    gaps = abs(one_way - other_way) / np.maximum(np.maximum(abs(one_way), abs(other_way)), _DIM)
    at, channel = np.unravel_index(np.nan_to_num(gaps).argmax(), gaps.shape)
    worst = float(np.nan_to_num(gaps[at, channel]))
    if worst <= tolerance:
        return Verdict(True, worst, "the BRDF is the same when light and eye change places")
    finding = (
        f"the BRDF is {one_way[at, channel]:.4g}, but {other_way[at, channel]:.4g} "
        "when light and eye change places"
    )
    return Verdict(False, worst, finding, _vector(probes[2, at]), _vector(probes[3, at]))


def _finite(subject: _Subject) -> Verdict:
    level, tilted = _probes()
    # Pictures are drawn in float32, where a cosine of two slanted unit vectors can exceed 1.
    for probes, dtype in ((level, np.float64), (level, np.float32), (tilted, np.float32)):
        values = subject.exact if dtype is np.float64 else subject.run(subject.roots, probes, dtype)
        if not (finite := np.isfinite(values)).all():
            break
    else:
        return Verdict(True, 0.0, f"no NaN or infinity in {len(values):,} pairs of directions")
    part = 0 if not finite[:, :3].all() else 1
    values, finite = values[:, 3 * part : 3 * part + 3], finite[:, 3 * part : 3 * part + 3]
    failing = np.flatnonzero(~finite.all(1))
    kind = "NaN" if np.isnan(values[failing[0]]).any() else "infinite"
    finding = (
        f"{('direct', 'indirect')[part]} light is {kind} in {len(failing):,} of "
        f"{len(values):,} pairs of directions{', in float32' if dtype is np.float32 else ''}"
    )
    culprits = find_culprits(
        subject.roots[part],
        subject.places,
        lambda nodes: subject.run(nodes, probes[:, failing[:64]], dtype),
    )
    share = len(failing) / len(values)
    return Verdict(False, share, finding, *_place(int(failing[0]), part), culprits)


def _non_negative(subject: _Subject) -> Verdict:
    values = np.where(np.isnan(subject.exact), np.inf, subject.exact)
    at, column = divmod(int(values.argmin()), 6)
    worst = float(values[at, column])
    if worst >= -_ROUNDING:
        return Verdict(True, worst, "never takes light away")
    finding = f"{('direct', 'indirect')[column // 3]} light falls to {worst:.4g}"
    return Verdict(False, worst, finding, *_place(at, column // 3))


def _place(probe: int, is_indirect: int) -> tuple[Vector3 | None, Vector3]:
    _, _, to_light, to_eye = _probes()[0][:, probe]
    return None if is_indirect else _vector(to_light), _vector(to_eye)


def _vector(components: Array) -> Vector3:
    return arguments.vector3("direction", components)


def _direction(tilt: Any, turn: Any) -> Array:
    """From degrees. Right angles come out exact, because that is where models divide by 0."""
    result = direction(np.radians(tilt), np.radians(turn))
    return np.where(abs(result) < 1e-15, 0, result)


def _level(to_light: Array, to_eye: Array) -> Array:
    """Probes, `(4, n, 3)`, of a surface whose normal is +Z and whose tangent is +X."""
    return np.stack(np.broadcast_arrays((0, 0, 1), (1, 0, 0), to_light, to_eye))


@functools.cache
def _pairs() -> tuple[Array, Array]:
    """Lights and eyes above the horizon: some anywhere, and some ever nearer to a highlight."""
    random = np.random.default_rng(0)
    lights, eyes, others = normalize(random.normal(size=(3, 4096, 3)))
    near = normalize(eyes * (-1, -1, 1) + others * np.geomspace(1e-4, 1, len(eyes))[:, None])
    pairs = np.stack([np.concatenate([lights, near]), np.concatenate([eyes, eyes])])
    pairs[..., 2] = abs(pairs[..., 2])
    to_light, to_eye = pairs[:, (pairs[..., 2] > 0.02).all(0)]
    return to_light, to_eye


@functools.cache
def _probes() -> tuple[Array, Array]:
    """Directions over the whole sphere, plain ones first; then the same, each turned at random."""
    tilts = [0, 45, 30, 60, 135, 120, 150, 180, 1e-3, 0.1, 1, 15, 75, 89, 91, 89.999, 90.001, 90]
    eye_tilt, eye_turn, tilt, turn = (
        grid.ravel()
        for grid in np.meshgrid(tilts, [0, 90, 30], tilts, [0, 180, 90, 45, 179.9], indexing="ij")
    )
    random = np.random.default_rng(1)
    parts = [
        (_direction(tilt, eye_turn + turn), _direction(eye_tilt, eye_turn)),
        _pairs(),
        normalize(random.normal(size=(2, 4096, 3))),
    ]
    level = _level(*np.concatenate(parts, axis=1))
    normal, other = normalize(random.normal(size=(2, *level.shape[1:])))
    tangent = normalize(np.cross(normal, other))
    axes = tangent, np.cross(normal, tangent), normal
    return level, np.einsum("vnk,knc->vnc", level, axes)
