"""Draws shadow maps, and keeps them while nothing that they show changes."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from lightlab import _core
from lightlab.rendering.draws import Item
from lightlab.rendering.lens import IDENTITY
from lightlab.rendering.scenery import Extent
from lightlab.rendering.shadow_fit import Fit
from lightlab.scene import geometry
from lightlab.scene.scene import box_corners
from lightlab.shading.program import Bank

# Stands for each shadow map where none is read, or none has been drawn yet.
BLANK = _core.depth_table(np.zeros((4, 4), np.float32))

BankFor = Callable[[Sequence[float]], Bank]  # the frame's bank, with the given lens


def extent_of(item: Item, bank_for: BankFor) -> Extent:
    """Where an object is, once its vertex program has run."""
    passes = item.bound.passes
    casters = passes.casters if item.object.cast_shadows else []
    has_roof = any(compiled.source.state.cull != "front" for compiled in casters)
    has_holes = any(compiled.source.discard is not None for compiled in casters)
    if not any(compiled.source.moves for compiled in casters):
        return Extent(item.object.corners, bool(casters), item.mesh, has_roof, has_holes)
    boxes = []
    for compiled in casters:
        (program, *_), (faces, attributes), *banks = item.draw(compiled)
        given = tuple(attributes[0] if values is None else values for values in attributes)
        moved = _core.empty((len(given[0]), 4), np.dtype(np.float32))
        _core.evaluate(program, (bank_for(IDENTITY), *banks), given, moved)
        boxes.append(geometry.bounds(np.ascontiguousarray(moved[:, :3]), faces[:-1].reshape(-1, 3)))
    box = np.array([np.min(boxes, (0, 1)), np.max(boxes, (0, 1))])
    corners = box_corners(box) if np.isfinite(box).all() else item.object.corners
    return Extent(corners, True, None, has_roof, has_holes)


class ShadowMap:
    """One light's map. If it `remembers`, a face is drawn only when what it shows has changed."""

    def __init__(self, remembers: bool) -> None:
        self._remembers = remembers
        self._nearness: Any = None
        self._table = BLANK
        self._visibilities: list[_core.Visibility | None] = []

    def draw(self, fit: Fit, items: Sequence[Item], bank_for: BankFor) -> _core.Table:
        """The map of the items that cast shadows."""
        width, height = fit.size
        shape = len(fit.faces), height, width
        if self._nearness is None or self._nearness.shape != shape:
            self._nearness = _core.empty(shape, np.dtype(np.float32))
            self._visibilities = [
                _core.Visibility() if self._remembers else None for _ in fit.faces
            ]
        draws = tuple(
            item.draw(compiled)
            for index, item in enumerate(items)
            if item.object.cast_shadows and index not in fit.skipped
            for compiled in item.bound.passes.casters
        )
        for lens, target, visibility in zip(
            fit.faces, self._nearness, self._visibilities, strict=True
        ):
            if not _core.render(
                target, draws, bank_for(lens.numbers()), 1, _BLACK, False, visibility
            ):
                # A new table tells a later frame that what reads this map must be drawn again.
                self._table = _core.depth_table(self._nearness.reshape(-1, width))
        return self._table


_BLACK = 0.0, 0.0, 0.0, 1.0
