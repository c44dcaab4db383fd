"""Frames that play in a loop."""

import base64
import io
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lightlab.base import arguments, images
from lightlab.base.saving import PathLike, replacing

FPS = 25.0  # GIF counts in hundredths of a second, so it plays this evenly.
_CLEAR = 255  # The palette entry of a GIF's transparent pixels.


class Animation:
    """`frames`, `(count, height, width, 4)` sRGB bytes, which play in Jupyter at `fps`."""

    def __init__(self, frames: NDArray[np.uint8], *, fps: float = FPS) -> None:
        self.frames, self.fps = frames, checked_fps(fps)

    def save(self, path: PathLike) -> None:
        """Writes a WebP, a GIF, which has 255 colours and no soft alpha, or a lossless PNG."""
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"path must be a file name, not {arguments.describe(path)}")
        if (suffix := Path(path).suffix.lower()) not in (".gif", ".webp", ".png"):
            raise ValueError(f"cannot save {path}: its name must end in .gif, .webp or .png")
        with replacing(path) as scratch:
            scratch.write_bytes(self._encoded(suffix[1:]))

    def _encoded(self, kind: str, **changes: Any) -> bytes:
        options: dict[str, Any] = {"quality": 95, "method": 2} if kind == "webp" else {}
        clear = self.frames[..., 3].min() < 255
        if kind == "gif":
            first, *rest = self._with_palette()
            # Opaque frames may hold only what changed, and the others must wipe the last.
            options = {"transparency": _CLEAR, "disposal": 2} if clear else {}
        else:
            first, *rest = (Image.fromarray(one if clear else one[..., :3]) for one in self.frames)
        # Rounding the moments, not the gaps between them, keeps the whole length right.
        tick = 10 if kind == "gif" else 1
        moments = np.rint(np.arange(len(self) + 1) * 1000 / self.fps / tick).astype(int) * tick
        gaps = np.diff(moments).tolist()
        options |= {"duration": gaps if rest else gaps[0], "loop": 0} | changes
        stream = io.BytesIO()
        first.save(stream, kind, save_all=True, append_images=rest, **options)
        return stream.getvalue()

    def _with_palette(self) -> list[Image.Image]:
        """One palette for all frames, and no dithering: either would make still parts flicker."""
        colors = np.ascontiguousarray(self.frames).view("<u4")[..., 0] & 0xFFFFFF
        kinds, counts = np.unique(colors, return_counts=True)
        # Weighed by their full counts, the background would leave no entries for a highlight.
        votes = kinds.repeat(np.rint(np.sqrt(counts)).astype(int)).astype("<u4")
        chosen = Image.fromarray(votes.view(np.uint8).reshape(1, -1, 4)[..., :3])
        chosen = chosen.quantize(_CLEAR, Image.Quantize.MEDIANCUT)
        entries = np.empty(2**24, np.uint8)
        entries[votes] = np.asarray(chosen)[0]
        palette = bytes(chosen.getpalette() or ()).ljust(768, b"\0")
        pictures = [
            Image.fromarray(np.where(frame[..., 3] < 128, _CLEAR, entries.take(color)))
            for frame, color in zip(self.frames, colors, strict=True)
        ]
        for picture in pictures:
            picture.putpalette(palette)
        return pictures

    def _repr_html_(self) -> str:
        data = base64.b64encode(self._encoded("webp", quality=90, method=0)).decode()
        return f'<img src="data:image/webp;base64,{data}" alt="An animation of {len(self)} frames">'

    def _repr_png_(self) -> bytes:
        return images.png_bytes(self.frames[0])

    def __len__(self) -> int:
        return len(self.frames)

    def __getitem__(self, index: Any) -> NDArray[np.uint8]:
        return self.frames[index]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.frames, dtype, copy=copy)

    def __repr__(self) -> str:
        count, height, width, _ = self.frames.shape
        return f"<Animation of {count} frames of {width}×{height}, {self.fps:g} a second>"


def checked_fps(fps: Any) -> float:
    """Browsers slow down a GIF that is any faster."""
    return arguments.number("fps", fps, 0.1, 50)
