"""A traced model's response to one white light, over arrays of directions."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base.arguments import numeric
from lightlab.base.color import color, rgb
from lightlab.shading import arrays
from lightlab.shading.apply import as_inputs, precision, vectors
from lightlab.shading.cache import Cache
from lightlab.shading.functions import cross, dot, normalize, vec
from lightlab.shading.graph import Value, lift, widen
from lightlab.shading.inputs import bind
from lightlab.shading.program import FRAME, NO_BANK
from lightlab.shading.trace import Trace

_bound = Cache[tuple[Value, ...]](256)


def meanings(given: Mapping[str, Value]) -> dict[str, Value]:
    """The symbols of a point outside any picture, from `Model.evaluate`'s arguments by name."""
    normal = normalize(given["normal"])
    tangent = given.get("tangent")
    if tangent is None:
        tangent = _any_tangent(normal)
    else:
        tangent = normalize(tangent - normal * dot(normal, tangent))
    position = given.get("position", lift((0, 0, 0)))
    return {
        "s.position": position,
        "s.object_position": position,
        "s.normal": normal,
        "s.tangent": tangent,
        "s.bitangent": cross(normal, tangent),
        "s.to_eye": normalize(given["to_eye"]),
        "s.uv": given.get("uv", lift((0, 0))),
        "s.color": lift((1, 1, 1, 1)),
        "s.albedo": widen("albedo", given.get("albedo", 1.0), 3),
        "s.front": lift(True),
        "s.pixel": lift((0.5, 0.5)),
        "s.screen_uv": lift((0.5, 0.5)),
        "s.depth": lift(1),
        "s.pixel_size": lift(0),
        "s.time": lift(0),
        "s.view_right": lift((1, 0, 0)),
        "s.view_up": lift((0, 1, 0)),
        "s.view_back": lift((0, 0, 1)),
        "light.direction": normalize(given["to_light"]),
        "light.unshadowed_color": lift((1, 1, 1)),
        "light.shadow": lift(1),
    }


def _any_tangent(n: Value) -> Value:
    """+X for a normal of +Z (Duff et al. 2017)."""
    sign = np.where(n.z < 0, -1.0, 1.0)
    scale = -n.x / (sign + n.z)
    return vec(1 + sign * scale * n.x, sign * scale * n.y, -sign * n.x)


def evaluate(
    root: Value,
    trace: Trace,
    normal: Any,
    to_light: Any,
    to_eye: Any,
    albedo: Any = 1.0,
    tangent: Any = None,
    uv: Any = None,
    position: Any = None,
) -> NDArray[Any]:
    """`root`, a graph over `S` and `LIGHT` whose data is in `trace`, for the given arrays."""
    albedo = numeric("albedo", rgb(color("albedo", albedo)) if isinstance(albedo, str) else albedo)
    given = {
        "normal": vectors("normal", normal, 3),
        "to_light": vectors("to_light", to_light, 3),
        "to_eye": vectors("to_eye", to_eye, 3),
        "albedo": albedo.reshape(albedo.shape or 1)
        if albedo.shape[-1:] in ((), (1,))
        else vectors("albedo", albedo, 3),
    }
    for name, value, width in (("tangent", tangent, 3), ("uv", uv, 2), ("position", position, 3)):
        if value is not None:
            given[name] = vectors(name, value, width)
    singles = Trace(FRAME)
    values, streams = as_inputs(singles, given)
    key = (root.serial, *given, *[value.serial for value in values])
    entry = _bound.get(key)
    if entry is None:
        (result,) = bind([root], meanings(dict(zip(given, values, strict=True))))
        entry = _bound.add(key, (result, root, *values))
    banks = singles.bank(), NO_BANK, NO_BANK, trace.bank()
    return arrays.evaluate(entry[:1], streams, banks, precision(normal, to_light, to_eye))
