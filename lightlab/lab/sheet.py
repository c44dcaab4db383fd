"""Lays pictures out in rows, with captions, as one picture."""

import functools
import importlib.util
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from lightlab.base import images
from lightlab.base.saving import PathLike

PAPER, INK, FAINT_INK = "#17191d", "#e6e8ec", "#9aa1ad"
_MOST_LINES = 3
_LONGEST_CAPTION = 300  # characters: more than those lines hold


class Tile(NamedTuple):
    """`(height, width, 4)` bytes, a caption, and a fainter note under that."""

    pixels: NDArray[np.uint8]
    caption: str = ""
    note: str = ""


class Picture:
    """A result that shows itself in Jupyter."""

    def image(self) -> NDArray[np.uint8]:
        """The picture as `(height, width, 3)` sRGB bytes."""
        raise NotImplementedError

    def save(self, path: PathLike) -> None:
        """Writes `image()` to a file, such as a PNG or a JPEG."""
        check_format(path)
        images.save_image(path, self.image())

    def _repr_png_(self) -> bytes:
        return images.png_bytes(self.image())


def check_format(path: PathLike) -> None:
    """Refuses a file name that a labelled picture cannot be saved under."""
    if images.is_float_format(path):
        raise ValueError(f"cannot save {path}: a labelled picture is 8-bit, so name a PNG")


def compose(rows: Sequence[Sequence[Tile | None]]) -> NDArray[np.uint8]:
    """The tiles in a grid, as `(height, width, 3)` bytes. None leaves a gap."""
    width = max(tile.pixels.shape[1] for row in rows for tile in row if tile)
    text_size = min(max(round(width / 20), 10), 9 + width // 48)
    gap, leading = max(text_size // 3, 2), math.ceil(text_size * 1.3)
    captions = [[_lines(tile, text_size, width - 2 * gap) for tile in row] for row in rows]
    heights = [max(len(tile.pixels) for tile in row if tile) for row in rows]
    counts = [max(map(len, row)) for row in captions]
    bands = [gap + (count and count * leading + 2 * gap) for count in counts]
    size = gap + max(map(len, rows)) * (width + gap), gap + sum(heights) + sum(bands)
    sheet, top = Image.new("RGB", size, PAPER), gap
    pen = ImageDraw.Draw(sheet)
    for row, texts, height, band in zip(rows, captions, heights, bands, strict=True):
        for column, (tile, lines) in enumerate(zip(row, texts, strict=True)):
            left = gap + column * (width + gap)
            if tile:
                picture = Image.fromarray(tile.pixels)
                sheet.paste(picture, (left, top), picture)
            for index, (line, ink) in enumerate(lines):
                place = left + width // 2, top + height + 1.5 * gap + index * leading
                pen.text(place, line, ink, _font(text_size), anchor="ma")
        top += height + band
    return np.asarray(sheet)


def _lines(tile: Tile | None, text_size: int, width: int) -> list[tuple[str, str]]:
    parts = [(tile.caption, INK), (tile.note, FAINT_INK)] if tile else []
    return [(line, ink) for text, ink in parts for line in _wrapped(text, text_size, width)]


@functools.lru_cache(maxsize=256)
def _wrapped(text: str, text_size: int, width: int) -> tuple[str, ...]:
    """Broken after a comma, a space or a bracket if it can be, and cut short if very long."""
    font, rest = _font(text_size), " ".join(text[:_LONGEST_CAPTION].split())
    lines: list[str] = []
    while rest and len(lines) < _MOST_LINES:
        end = len(rest)
        while end > 1 and (length := font.getlength(rest[:end])) > width:
            end = max(min(end - 1, int(end * width / length) + 1), 1)
        if end < len(rest):
            places = (rest.rfind(mark, 0, end + len(mark) - 1) for mark in (", ", " ", "("))
            end = next((place + 1 for place in places if place > 0), end)
        lines.append(rest[:end].rstrip())
        rest = rest[end:].lstrip()
    if rest:
        lines[-1] = lines[-1][:-1] + "…"
    return tuple(lines)


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's own, which has Greek and symbols, found without the wait of importing it."""
    package = importlib.util.find_spec("matplotlib")
    assert package is not None
    path = Path(str(package.origin)).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
