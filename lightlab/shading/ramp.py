"""Colour ramps."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab import _core
from lightlab.base import arguments, images, limits
from lightlab.base.color import color, decode_srgb, encode_srgb, rgb
from lightlab.base.frozen import Frozen
from lightlab.base.saving import PathLike
from lightlab.shading.apply import apply
from lightlab.shading.graph import Value, node
from lightlab.shading.trace import active


class Ramp(Frozen):
    """A colour for each t from 0 to 1. `ramp(t)` looks it up, and clamps at both ends.

    `colors` are strings, grey levels or linear triples, or an 8- or 16-bit sRGB array.
    `positions` says where each lies (evenly spread by default); two equal ones make a hard edge.
    With `interpolation="constant"` a colour holds from its position to the next.
    """

    colors: Any
    positions: NDArray[np.float64]
    interpolation: str
    _given_positions: NDArray[np.float64] | None

    def __init__(
        self, colors: Any, *, positions: ArrayLike | None = None, interpolation: str = "linear"
    ) -> None:
        interpolation = arguments.word("interpolation", interpolation, ("linear", "constant"))
        colors = _checked_colors(colors)
        given = None
        if positions is None:
            places = np.linspace(0, 1, len(colors), endpoint=interpolation == "linear")
        else:
            places = given = arguments.array("positions", positions, (len(colors),))
            if (np.diff(places) < 0).any() or places[0] < 0 or places[-1] > 1:
                raise ValueError(
                    f"positions must rise from 0 to 1, not {arguments.describe(positions)}"
                )
        self._store(
            colors=colors,
            positions=arguments.read_only(places),
            interpolation=interpolation,
            _given_positions=given,
        )

    def _arguments(self) -> dict[str, Any]:
        return super()._arguments() | {"positions": self._given_positions}

    @classmethod
    def from_image(cls, image: Any, *, interpolation: str = "linear") -> Self:
        """The middle line of a strip: left to right if it lies, bottom to top if it stands."""
        pixels = images.load_image(image) if not isinstance(image, np.ndarray) else image
        if pixels.ndim not in (2, 3) or not pixels.size:
            raise ValueError(f"image must have shape (height, width, channels), not {pixels.shape}")
        pixels = np.atleast_3d(pixels)
        height, width, channels = pixels.shape
        line = pixels[height // 2] if width >= height else pixels[::-1, width // 2]
        texels = np.arange(len(line)) + (0.5 if interpolation == "linear" else 0)
        colors = line[:, [0, 1, 2] if channels >= 3 else [0, 0, 0]]
        return cls(colors, positions=texels / len(line), interpolation=interpolation)

    @classmethod
    def from_colormap(cls, colormap: Any) -> Self:
        """A matplotlib colormap, or the name of one."""
        import matplotlib

        colormap = matplotlib.colormaps.get_cmap(colormap)
        colors = np.rint(colormap(np.arange(colormap.N))[:, :3] * 65535).astype(np.uint16)
        return cls(colors, interpolation="constant" if colormap.N <= 32 else "linear")

    def __call__(self, t: Any) -> Any:
        """The colour at `t`: `(..., 3)` for an array, a traced colour inside a model."""
        return apply(self._lookup, {"t": (t, 1)})

    def _lookup(self, t: Value) -> Value:
        trace = active()
        table = self._gamma_table if trace.gamma else self._linear_table
        return node("ramp", (t,), 3, trace.slot(table, self))

    def image(self, width: int = 256, height: int = 16) -> NDArray[np.uint8]:
        """The ramp as an 8-bit sRGB strip."""
        width, height = arguments.size("size", (width, height), limits.TEXTURE_SIDE)
        t = np.broadcast_to((np.arange(width) + 0.5) / width, (height, width))
        return apply(lambda t: encode_srgb(self._lookup(t)), {"t": (t, 1)}, np.uint8)

    def save(self, path: PathLike, *, size: tuple[int, int] = (256, 16)) -> None:
        """Writes `image()` to a file, such as a PNG."""
        images.save_image(path, self.image(*size))

    def _repr_png_(self) -> bytes:
        return images.png_bytes(self.image(256, 24))

    def stops(self, gamma: bool = False) -> NDArray[np.float64]:
        """Rows of red, green, blue and position, between which the ramp is linear."""
        if isinstance(self.colors, tuple):
            colors = np.array([rgb(item, gamma) for item in self.colors])
        elif self.colors.dtype.kind == "u":
            colors = self.colors / np.iinfo(self.colors.dtype).max
            colors = colors if gamma else decode_srgb(colors)
        else:
            colors = self.colors
        if self.interpolation == "linear" or len(colors) == 1:
            return np.column_stack([colors, self.positions])
        return np.column_stack([np.repeat(colors, 2, 0)[1:-1], np.repeat(self.positions[1:], 2)])

    @cached_property
    def _linear_table(self) -> _core.Table:
        return _core.rows_table(self.stops())

    @cached_property
    def _gamma_table(self) -> _core.Table:
        return _core.rows_table(self.stops(gamma=True))


def _checked_colors(colors: Any) -> Any:
    if not arguments.is_sequence(colors):
        raise TypeError(f"colors must be a list of colours, not {arguments.describe(colors)}")
    if not 1 <= len(colors) <= limits.RAMP_STOPS:
        raise ValueError(f"colors must hold 1 to {limits.RAMP_STOPS} colours, not {len(colors)}")
    if isinstance(colors, np.ndarray) and colors.dtype.type in (np.uint8, np.uint16):
        triples = np.repeat(colors[:, None], 3, 1) if colors.ndim == 1 else colors
        return arguments.array("colors", triples, (None, 3), colors.dtype.type)
    if isinstance(colors, np.ndarray) and colors.ndim == 2:
        return arguments.array("colors", colors, (None, 3))
    return tuple(color(f"colors[{index}]", item) for index, item in enumerate(colors))
