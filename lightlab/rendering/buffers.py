"""A frame's other buffers. Each is drawn when it is first read, with one sample to a pixel.

They show the nearest surface that writes depth, so glass does not hide what is behind it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab import _core
from lightlab.rendering import space
from lightlab.rendering.drawing import Drawing
from lightlab.rendering.passes import Compiled, Pass
from lightlab.shading.arrays import evaluate
from lightlab.shading.functions import normalize, vec
from lightlab.shading.graph import Value, lift, symbol
from lightlab.shading.program import FRAME, MODEL, NO_BANKS
from lightlab.shading.stages import FRONT, varying
from lightlab.shading.trace import Trace, pack, uniform

_MESH_NORMAL = varying(normalize(space.turn(space.NORMALS_TO_WORLD, space.NORMAL)))
_FACING_NORMAL = normalize(np.where(FRONT, _MESH_NORMAL, -_MESH_NORMAL))
_QUANTITIES: dict[str, Callable[[Pass], Value]] = {
    "normal": lambda source: _FACING_NORMAL if source.normal is None else source.normal,
    "uv": lambda source: vec(varying(space.UV), 0),
    "object_id": lambda source: vec(uniform(MODEL, 0), 0, 0),
}


def plane(drawing: Drawing, dtype: type) -> NDArray[Any]:
    """Nearness as float32, or the stencil as uint8."""
    draws = [
        item.draw(compiled) for item in drawing.items for compiled in item.bound.passes.visible
    ]
    return _draw(drawing, draws, (), dtype)


def depth(drawing: Drawing) -> NDArray[np.float32]:
    """The distance along the view axis; infinite where nothing is drawn."""
    nearness = symbol("nearness")
    slope, offset, divides, constant = uniform(FRAME, 14, 4)
    distance = (nearness * constant - offset) / (nearness * divides - slope)
    given = {"nearness": plane(drawing, np.float32)[..., None]}
    root = lift(np.where(nearness > 0, distance, np.inf))
    banks = drawing.bank(), *NO_BANKS[1:]
    return evaluate([root], given, banks, np.float32)[..., 0]


def position(drawing: Drawing, depths: NDArray[np.float32]) -> NDArray[np.float32]:
    """World positions; NaN where nothing is drawn."""
    (width, height), lens, trace = drawing.size, drawing.lens, Trace(FRAME)
    eye, right, up, back = map(trace.uniform, (lens.eye, *lens.axes))
    distance, aside = symbol("depth"), symbol("x") * right + symbol("y") * up
    point = eye + (aside if lens.orthographic else aside * distance) - back * distance
    given: dict[str, NDArray[Any]] = {
        "depth": depths[..., None],
        "x": ((2 * np.arange(width) + 1) / width - 1)[:, None] * lens.reach[0],
        "y": (1 - (2 * np.arange(height) + 1) / height)[:, None, None] * lens.reach[1],
    }
    return evaluate(
        [lift(np.where(distance < np.inf, point, np.nan))], given, trace.banks(), np.float32
    )


def quantity(drawing: Drawing, name: str) -> NDArray[np.float32]:
    """`(height, width, 3)`: the "normal", "uv" or "object_id" plus 1; 0 where nothing is drawn."""
    draws = [
        item.draw(
            _showing(compiled, name), (pack([item.number + 1]), ()) if name == "object_id" else None
        )
        for item in drawing.items
        for compiled in item.bound.passes.visible
    ]
    return _draw(drawing, draws, (4,), np.float32)[..., :3]


def _showing(compiled: Compiled, name: str) -> Compiled:
    if name not in compiled.derived:
        source = compiled.source
        mask = "rgba" if source.state.depth_write else ""
        state = source.state.replace(color_mask=mask, blend=None, blend_op="add")
        shown = source._replace(color=vec(_QUANTITIES[name](source), 1), state=state)
        compiled.derived[name] = Compiled(shown, compiled.variant)
    return compiled.derived[name]


def _draw(
    drawing: Drawing, draws: list[Any], channels: tuple[int, ...], dtype: type
) -> NDArray[Any]:
    target = _core.empty((*drawing.size[::-1], *channels), np.dtype(dtype))
    _core.render(target, tuple(draws), drawing.bank(), 1, (0, 0, 0, 1), False, None)
    return target
