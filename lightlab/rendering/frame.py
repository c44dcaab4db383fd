"""A rendered picture."""

import copy
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lightlab.base import images
from lightlab.base.color import decode_srgb
from lightlab.base.saving import PathLike
from lightlab.rendering import buffers, display
from lightlab.rendering.drawing import Drawing
from lightlab.scene.scene import Scene


class Frame:
    """What `render` returns. It shows itself in Jupyter.

    `color` is `(height, width, 4)`: linear and unclamped as float32, or display-encoded as uint8.
    The other buffers are drawn when first read, at the centre of each pixel, and show the nearest
    surface that writes depth.
    """

    def __init__(self, color: NDArray[Any], scene: Scene, drawing: Drawing | None = None) -> None:
        self.color, self.scene = color, scene
        self.exposure, self.tone_map = 0.0, "none"
        if drawing:
            self._drawing = drawing

    @cached_property
    def _drawing(self) -> Drawing:
        return Drawing(self.scene, self.size)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_drawing"}

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        return self.color.shape[1], self.color.shape[0]

    @cached_property
    def depth(self) -> NDArray[np.float32]:
        """`(height, width)`: the distance along the view axis; `inf` where nothing is drawn."""
        return buffers.depth(self._drawing)

    @cached_property
    def stencil(self) -> NDArray[np.uint8]:
        """`(height, width)`: the stencil buffer at the end of the frame."""
        return buffers.plane(self._drawing, np.uint8)

    @cached_property
    def position(self) -> NDArray[np.float32]:
        """`(height, width, 3)`: world positions; NaN where nothing is drawn."""
        return buffers.position(self._drawing, self.depth)

    @cached_property
    def normal(self) -> NDArray[np.float32]:
        """`(height, width, 3)`: the world normals that shading used; 0 where nothing is drawn."""
        return buffers.quantity(self._drawing, "normal")

    @cached_property
    def uv(self) -> NDArray[np.float32]:
        """`(height, width, 2)`: texture coordinates; 0 where nothing is drawn."""
        return buffers.quantity(self._drawing, "uv")[..., :2]

    @cached_property
    def object_id(self) -> NDArray[np.int32]:
        """`(height, width)`: an index into `scene.objects`; -1 where nothing is drawn."""
        return buffers.quantity(self._drawing, "object_id")[..., 0].astype(np.int32) - 1

    def toned(self, tone_map: str | None = "neutral", *, exposure: float = 0.0) -> Self:
        """A copy that is shown and saved `exposure` stops brighter, and through a tone map.

        `tone_map` is "none", "reinhard", "aces" or "neutral" (Khronos's). `color` stays as it is.
        """
        toned = copy.copy(self)
        toned.__dict__.update(self.__dict__)  # with the drawing, which a copy leaves out
        toned.exposure, toned.tone_map = display.checked(exposure, tone_map)
        return toned

    def image(
        self, *, exposure: float | None = None, tone_map: str | None = None
    ) -> NDArray[np.uint8]:
        """`(height, width, 4)` bytes, as a screen shows the frame."""
        exposure, tone_map = self._look(exposure, tone_map)
        if self.color.dtype == np.uint8 and not exposure and tone_map == "none":
            return self.color
        encodes = self.scene.color_space == "linear"
        return display.develop(self._floats(), exposure, tone_map, encodes=encodes, dtype=np.uint8)

    def save(
        self, path: PathLike, *, exposure: float | None = None, tone_map: str | None = None
    ) -> None:
        """Writes a PNG, a JPEG, or an EXR of linear light."""
        if not images.is_float_format(path):
            images.save_image(path, self.image(exposure=exposure, tone_map=tone_map))
            return
        look = self._look(exposure, tone_map)
        pixels = display.develop(self._floats(), *look, encodes=False, dtype=np.float32)
        if self.scene.color_space == "gamma":
            pixels[..., :3] = decode_srgb(pixels[..., :3])
        images.save_image(path, pixels)

    def _look(self, exposure: float | None, tone_map: str | None) -> tuple[float, str]:
        return display.checked(
            self.exposure if exposure is None else exposure, tone_map or self.tone_map
        )

    def _floats(self) -> NDArray[np.float32]:
        """The numbers that shading gave, as far as `color` still holds them."""
        if self.color.dtype != np.uint8:
            return self.color
        levels = np.arange(256, dtype=np.float32) / 255
        pixels = (decode_srgb(levels) if self.scene.color_space == "linear" else levels)[self.color]
        pixels[..., 3] = levels[self.color[..., 3]]
        return pixels

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.color, dtype, copy=copy)

    def _repr_png_(self) -> bytes:
        return images.png_bytes(self.image())

    def __repr__(self) -> str:
        return f"<Frame of {self.size[0]}×{self.size[1]} {self.color.dtype} pixels>"
