"""The frames of a sweep, by place or by label."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lightlab.base import arguments, optional
from lightlab.base.saving import PathLike
from lightlab.lab import sheet, stage
from lightlab.lab.movie import FPS, Animation
from lightlab.lab.sweep_folder import Folder
from lightlab.rendering import display

_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_WIDTH = 8, 8, 1400


class Sweep(sheet.Picture):
    """What `ll.sweep` returns: an array of shape `(*axes, height, width, 4)` with labelled axes.

    `dims` names the axes, and `coords` holds each one's labels. Indexing and `sel` give arrays.
    The frames of a sweep in a `folder` are read only when they are asked for.
    """

    dims: tuple[str, ...]
    coords: dict[str, list[Any]]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    folder: Path | None

    def __init__(self, settings: dict[str, Any], frames: NDArray[Any] | Folder) -> None:
        self._settings, self._frames = settings, frames
        self.coords = dict(settings["axes"])
        self.dims, self.dtype = tuple(self.coords), np.dtype(settings["dtype"])
        self.shape = *map(len, self.coords.values()), *settings["size"][::-1], 4
        self.folder = frames.path if isinstance(frames, Folder) else None
        self._numbers = np.arange(math.prod(self.shape[:-3])).reshape(self.shape[:-3])

    @classmethod
    def open(cls, folder: PathLike) -> Self:
        """The sweep that an earlier run left in a folder."""
        found = Folder.open(folder)
        return cls(found.settings, found)

    @property
    def values(self) -> NDArray[Any]:
        """All the frames, as one array."""
        return self[:]

    def __getitem__(self, index: Any) -> NDArray[Any]:
        if not isinstance(self._frames, Folder):
            return self._frames[index]
        index = index if isinstance(index, tuple) else (index,)
        # Only the frames that the leading plain indices choose need to be read.
        plain = [isinstance(one, int | np.integer | slice) for one in index[: len(self.dims)]]
        count = [*plain, False].index(False)
        ranges = [one if isinstance(one, slice) else [one] for one in index[:count]]
        numbers = self._numbers
        for axis, chosen in enumerate(ranges):
            numbers = numbers[(*[slice(None)] * axis, chosen)]
        frames = np.empty((*numbers.shape, *self.shape[-3:]), self.dtype)
        for place, number in np.ndenumerate(numbers):
            frames[place] = self._frames.read(int(number))
        leading = (slice(None) if isinstance(one, slice) else 0 for one in ranges)
        return frames[(*leading, *index[count:])]

    def sel(self, /, **labels: Any) -> NDArray[Any]:
        """The frames with these labels, such as `sel(gloss=20)`. The named axes are dropped."""
        index: dict[str, Any] = dict.fromkeys(self.dims, slice(None))
        for name, label in labels.items():
            if name not in index:
                raise TypeError(f"the sweep has no axis {name!r}; it has {', '.join(self.dims)}")
            matches = [_same(label, known) for known in self.coords[name]]
            if not any(matches):
                raise ValueError(
                    f"{name} must be one of {arguments.describe(self.coords[name])}, not {label!r}"
                )
            index[name] = matches.index(True)
        return self[tuple(index.values())]

    def to_xarray(self) -> Any:
        """An `xarray.DataArray`, whose last dimensions are y, x and channel."""
        xarray = optional.require("xarray", "Sweep.to_xarray")
        coords = self.coords | {"channel": list("rgba")}
        return xarray.DataArray(self.values, coords, (*self.dims, "y", "x", "channel"))

    def animation(self, *, fps: float = FPS) -> Animation:
        """All the frames in order, to play or to save."""
        return Animation(np.stack([self._shown(at) for at in range(self._numbers.size)]), fps=fps)

    def image(self) -> NDArray[np.uint8]:
        """A labelled sheet, with the last axis across. Of a large sweep it shows an even sample."""
        grid = self._numbers.reshape(-1, self._numbers.shape[-1])
        grid = grid[_spread(len(grid), _SHEET_ROWS)][:, _spread(grid.shape[1], _SHEET_COLUMNS)]
        side = _SHEET_WIDTH // max(grid.shape)
        return sheet.compose(
            [[self._tile(number, side) for number in row] for row in grid.tolist()]
        )

    def _tile(self, number: int, side: int) -> sheet.Tile:
        picture = Image.fromarray(self._shown(number))
        picture.thumbnail((side, side))
        places = zip(self.dims, np.unravel_index(number, self._numbers.shape), strict=True)
        *others, last = (f"{name}={stage.brief(self.coords[name][at])}" for name, at in places)
        return sheet.Tile(np.asarray(picture), last, ", ".join(others))

    def _shown(self, number: int) -> NDArray[np.uint8]:
        pixels, settings = self[np.unravel_index(number, self._numbers.shape)], self._settings
        if self.dtype == np.uint8:
            return pixels
        encodes = settings["color_space"] == "linear"
        look = settings["exposure"], settings["tone_map"]
        return display.develop(pixels, *look, encodes=encodes, dtype=np.uint8)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[NDArray[Any]]:
        return (self[at] for at in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype, copy=copy)

    def __repr__(self) -> str:
        axes = " × ".join(f"{len(labels)} {name}" for name, labels in self.coords.items())
        place = f" in {self.folder}" if self.folder else ""
        return f"<Sweep of {axes}, {self.shape[-2]}×{self.shape[-3]} {self.dtype}{place}>"


def _same(label: Any, known: Any) -> bool:
    """0.3 finds the 0.30000000000000004 of a range, and a model finds its name."""
    if isinstance(known, str):
        return known in (stage.brief(label), stage.label(label))
    return isinstance(label, int | float | np.number) and math.isclose(label, known, rel_tol=1e-7)


def _spread(length: int, most: int) -> NDArray[np.intp]:
    return np.linspace(0, length - 1, min(length, most)).round().astype(np.intp)
