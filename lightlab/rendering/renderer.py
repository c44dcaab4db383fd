"""`render`, and `Renderer`, which reuses what one frame shares with the last."""

import threading
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from lightlab import _core
from lightlab.base import arguments, limits
from lightlab.rendering.drawing import Drawing
from lightlab.rendering.frame import Frame
from lightlab.rendering.shadows import ShadowMap
from lightlab.scene.scene import Scene

Size = int | tuple[int, int]
_DTYPES = np.dtype(np.float32), np.dtype(np.uint8)


def render(
    scene: Scene, size: Size = (512, 512), *, samples: int = 4, dtype: DTypeLike = np.float32
) -> Frame:
    """Draws a scene from scratch. `size` is (width, height); `samples` is 1, or 4 for smooth edges.

    A float32 frame holds linear light; a uint8 one is ready for a screen. An object or a mesh
    stands for a scene of it.
    """
    size, samples, dtype = _checked(size, samples, dtype)
    scene = _scene(scene)
    drawing = Drawing(scene, size, samples)
    return Frame(drawing.color(dtype, lambda _: ShadowMap(False), None), scene, drawing)


class Renderer:
    """Draws scene after scene, each with the very bytes that `render` gives.

    It keeps which triangle each pixel shows while only lights, colours or parameters change, and
    each shadow map while its light and its casters stay where they are.
    """

    def __init__(
        self, size: Size = (512, 512), *, samples: int = 4, dtype: DTypeLike = np.float32
    ) -> None:
        self.size, self.samples, self.dtype = _checked(size, samples, dtype)
        self._visibility = _core.Visibility()
        self._shadow_maps: defaultdict[int, ShadowMap] = defaultdict(lambda: ShadowMap(True))
        self._lock = threading.Lock()

    def render(self, scene: Scene) -> Frame:
        """Draws a scene. Earlier frames stay as they are."""
        size, samples, dtype = _checked(self.size, self.samples, self.dtype)
        scene = _scene(scene)
        drawing = Drawing(scene, size, samples)
        with self._lock:
            color = drawing.color(dtype, self._shadow_maps.__getitem__, self._visibility)
        return Frame(color, scene, drawing)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.size, self.samples, self.dtype)


def _rebuilt(size: Size, samples: int, dtype: DTypeLike) -> Renderer:
    return Renderer(size, samples=samples, dtype=dtype)


def _scene(scene: Any) -> Scene:
    if isinstance(scene, Scene):
        return scene
    try:
        return Scene(scene)
    except TypeError:
        raise TypeError(
            f"scene must be a lightlab Scene, not {arguments.describe(scene)}"
        ) from None


def _checked(size: Any, samples: Any, dtype: Any) -> tuple[tuple[int, int], int, np.dtype[Any]]:
    if arguments.integer("samples", samples, -(2**63), 2**63) not in (1, 4):
        raise ValueError(f"samples must be 1 or 4, not {samples}")
    try:
        kind = np.dtype(dtype)
    except TypeError:
        raise TypeError(
            f"dtype must be float32 or uint8, not {arguments.describe(dtype)}"
        ) from None
    if kind not in _DTYPES:
        raise ValueError(f"dtype must be float32 or uint8, not {kind}")
    return arguments.size("size", size, limits.FRAME_SIDE), int(samples), kind
