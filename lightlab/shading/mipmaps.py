"""Lays images out for the C sampler: RGBA, bottom row first, every level inside a border."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab import _core
from lightlab.base.color import decode_srgb
from lightlab.shading.stages import cube_face

FILTERS = ("nearest", "bilinear", "trilinear")
WRAPS = ("repeat", "clamp", "mirror")

# Each cube face's forward, right and up: the inverse of `cube_face`.
FACE_AXES = np.array([
    [(1, 0, 0), (0, 0, -1), (0, 1, 0)], [(-1, 0, 0), (0, 0, 1), (0, 1, 0)],
    [(0, 1, 0), (1, 0, 0), (0, 0, -1)], [(0, -1, 0), (1, 0, 0), (0, 0, 1)],
    [(0, 0, 1), (1, 0, 0), (0, 1, 0)], [(0, 0, -1), (-1, 0, 0), (0, 1, 0)],
])  # fmt: skip


def to_rgba(pixels: NDArray[Any], decode: bool) -> NDArray[Any]:
    """1 to 4 channels as linear RGBA: uint16 from whole numbers, else float32."""
    channels = pixels.shape[-1]
    colors = pixels[..., :3] if channels >= 3 else pixels[..., :1]
    if pixels.dtype.kind == "u":
        top = np.iinfo(pixels.dtype).max
        levels = np.arange(top + 1) / top
        table = np.rint((decode_srgb(levels) if decode else levels) * 65535).astype(np.uint16)
        result = np.full((*pixels.shape[:-1], 4), 65535, np.uint16)
        result[..., :3], alpha_scale = table[colors], np.uint16(65535 // top)
    else:
        result = np.ones((*pixels.shape[:-1], 4), np.float32)
        result[..., :3], alpha_scale = decode_srgb(colors) if decode else colors, np.uint16(1)
    if channels in (2, 4):
        result[..., 3] = pixels[..., -1] * alpha_scale
    return result


def pyramid(layers: NDArray[Any]) -> list[NDArray[Any]]:
    """`(layers, height, width, 4)` and its halvings, down to one texel."""
    levels, exact = [layers], layers
    while max(exact.shape[1:3]) > 1:
        exact = _halve(_halve(exact, 1), 2)
        levels.append(np.rint(exact).astype(np.uint16) if layers.dtype == np.uint16 else exact)
    return levels


def _halve(texels: NDArray[Any], axis: int) -> NDArray[np.float32]:
    """A box filter. An odd side takes three taps, so that every texel counts equally."""
    texels = np.moveaxis(texels, axis, 0)
    count = len(texels)
    if count == 1:
        result = texels.astype(np.float32)
    elif count % 2 == 0:
        result = np.add(texels[::2], texels[1::2], dtype=np.float32)
        result *= 0.5
    else:
        late = np.arange(1, count // 2 + 1, dtype=np.float32).reshape(-1, 1, 1, 1) / count
        result = texels[:-1:2] * late[::-1] + texels[1::2] * late[-1] + texels[2::2] * late
    return np.moveaxis(result, 0, axis)


def image_table(levels: Sequence[NDArray[Any]], filter: str, wrap: Sequence[str]) -> _core.Table:
    """A table of `(layers, height, width, 4)` levels, top row first, each half the last."""

    def border(padded: NDArray[Any]) -> None:
        for view, mode in ((padded.swapaxes(1, 2), wrap[0]), (padded, wrap[1])):
            view[:, [0, -1]] = view[:, [-2, 1] if mode == "repeat" else [1, -2]]

    return _table(levels, filter, wrap, border)


def cube_table(levels: Sequence[NDArray[Any]], filter: str) -> _core.Table:
    """As `image_table`, for six faces. Borders come from the neighbouring faces: no seams."""

    def border(padded: NDArray[Any]) -> None:
        side = padded.shape[1] - 2
        ring = np.ones((side + 2, side + 2), bool)
        ring[1:-1, 1:-1] = False
        rows, columns = np.nonzero(ring)
        on_plane = np.stack([np.full(len(rows), side), 2 * columns - 1 - side, 2 * rows - 1 - side])
        face, right, up, forward = cube_face(np.einsum("fac,an->cfn", FACE_AXES, on_plane))
        row, column = (
            np.clip((along / forward + 1) / 2 * side, 0, side - 1).astype(int) + 1
            for along in (up, right)
        )
        padded[:, rows, columns] = padded[face.astype(int), row, column]

    return _table(levels, filter, ("clamp", "clamp"), border)


def cube_directions(side: int) -> NDArray[np.float64]:
    """`(6, side, side, 3)`: the direction, not of unit length, of each texel of a cube map."""
    along = (2 * np.arange(side) + 1) / side - 1
    on_plane = np.stack(np.broadcast_arrays(1, along, -along[:, None]))
    return np.einsum("fac,ayx->fyxc", FACE_AXES, on_plane)


def _table(
    levels: Sequence[NDArray[Any]],
    filter: str,
    wrap: Sequence[str],
    fill_border: Callable[[NDArray[Any]], None],
) -> _core.Table:
    shapes = [(len(level), level.shape[1] + 2, level.shape[2] + 2, 4) for level in levels]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    texels = np.empty(ends[-1], levels[0].dtype)
    for level, shape, part in zip(levels, shapes, np.split(texels, ends[:-1]), strict=True):
        padded = part.reshape(shape)
        padded[:, 1:-1, 1:-1] = level[:, ::-1]
        fill_border(padded)
    layers, height, width, _ = levels[0].shape
    modes = FILTERS.index(filter), WRAPS.index(wrap[0]), WRAPS.index(wrap[1])
    return _core.image_table(texels, width, height, layers, len(levels), *modes)
