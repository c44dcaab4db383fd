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
_BAND_NUMBERS = 1 << 20

# Each cube face's forward, right and up: the inverse of `cube_face`.
FACE_AXES = np.array([
    [(1, 0, 0), (0, 0, -1), (0, 1, 0)], [(-1, 0, 0), (0, 0, 1), (0, 1, 0)],
    [(0, 1, 0), (1, 0, 0), (0, 0, -1)], [(0, -1, 0), (1, 0, 0), (0, 0, 1)],
    [(0, 0, 1), (1, 0, 0), (0, 1, 0)], [(0, 0, -1), (-1, 0, 0), (0, 1, 0)],
])  # fmt: skip


def bands(length: int, size: int) -> list[slice]:
    """Cuts one axis of an array of `size` numbers, so that Ctrl-C never waits long for NumPy."""
    step = max(length * _BAND_NUMBERS // size, 1)
    return [slice(start, start + step) for start in range(0, length, step)]


def to_rgba(pixels: NDArray[Any], decode: bool) -> NDArray[Any]:
    """1 to 4 channels as linear RGBA: uint16 from whole numbers, else float32."""
    channels, is_whole = pixels.shape[-1], pixels.dtype.kind == "u"
    opaque = alpha_scale = 1
    if is_whole:
        top = np.iinfo(pixels.dtype).max
        levels = np.arange(top + 1) / top
        table = np.rint((decode_srgb(levels) if decode else levels) * 65535).astype(np.uint16)
        opaque, alpha_scale = 65535, 65535 // top
    result = np.empty((*pixels.shape[:-1], 4), np.uint16 if is_whole else np.float32)
    for rows in bands(pixels.shape[-3], result.size):
        given, out = pixels[..., rows, :, :], result[..., rows, :, :]
        colors = given[..., :3] if channels >= 3 else given[..., :1]
        out[..., :3] = table[colors] if is_whole else decode_srgb(colors) if decode else colors
        out[..., 3] = given[..., -1] * np.uint16(alpha_scale) if channels in (2, 4) else opaque
    return result


def pyramid(layers: NDArray[Any]) -> list[NDArray[Any]]:
    """`(layers, height, width, 4)` and its halvings, down to one texel."""
    levels, exact = [layers], layers
    while max(exact.shape[1:3]) > 1:
        count, height, width, _ = exact.shape
        whole, exact = exact, np.empty((count, height // 2 or 1, width // 2 or 1, 4), np.float32)
        for rows in bands(exact.shape[1], whole.size):
            exact[:, rows] = _halve(_halve(whole, 1, rows), 2, slice(None))
        levels.append(np.rint(exact).astype(np.uint16) if layers.dtype == np.uint16 else exact)
    return levels


def _halve(texels: NDArray[Any], axis: int, part: slice) -> NDArray[np.float32]:
    """Part of a box filter's result. An odd side takes three taps, so that texels count equally."""
    texels = np.moveaxis(texels, axis, 0)
    count = len(texels)
    if count == 1:
        result = texels.astype(np.float32)
    elif count % 2 == 0:
        result = np.add(texels[::2][part], texels[1::2][part], dtype=np.float32)
        result *= 0.5
    else:
        late = np.arange(1, count // 2 + 1, dtype=np.float32).reshape(-1, 1, 1, 1) / count
        first, middle, last = texels[:-1:2][part], texels[1::2][part], texels[2::2][part]
        result = first * late[::-1][part] + middle * late[-1] + last * late[part]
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
        for rows in bands(level.shape[1], level.size):
            padded[:, 1:-1, 1:-1][:, rows] = level[:, ::-1][:, rows]
        fill_border(padded)
    layers, height, width, _ = levels[0].shape
    modes = FILTERS.index(filter), WRAPS.index(wrap[0]), WRAPS.index(wrap[1])
    return _core.image_table(texels, width, height, layers, len(levels), *modes)
