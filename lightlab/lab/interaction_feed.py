"""Sends pictures and curves to interaction.js, no faster than it shows them."""

import base64
import contextlib
import functools
import io
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from lightlab.base import images
from lightlab.base.optional import require
from lightlab.lab.plot import data
from lightlab.shading.model import Model

Pixels = NDArray[np.uint8]


class Feed:
    """One frame is on its way at a time. Changes made meanwhile all go into the next one.

    The browser says "ready" when a view appears, "shown" after each frame, "rest" when no more have
    come for a moment, and otherwise names a gesture.
    """

    def __init__(
        self,
        setup: dict[str, Any],
        pictures: Callable[[], Sequence[tuple[str, Pixels]]],
        curves: Callable[[], tuple[Sequence[tuple[str, Model]], float]] | None,
        on_gesture: Callable[[str, float, float], None],
        on_rest: Callable[[], None],
    ) -> None:
        self._pictures, self._curves = pictures, curves
        self._on_gesture, self._on_rest = on_gesture, on_rest
        self.lock = threading.RLock()  # a kernel may run widgets and cells on two threads
        self._watched = self._awaited = self._stale = self._stale_curves = False
        self.screen = self._widget(setup | {"role": "screen"})
        self.chart = self._widget({"role": "chart"}) if curves else None

    def _widget(self, setup: dict[str, Any]) -> Any:
        widget = _widget_class()(setup=setup)
        widget.on_msg(lambda _, message, buffers: self._hear(message))
        return widget

    @contextlib.contextmanager
    def changing(self, *, curves: bool = True) -> Iterator[None]:
        """Around a change to what is shown."""
        with self.lock:
            yield
            self._stale, self._stale_curves = True, self._stale_curves or curves
            if self._watched:
                self._flush()
            else:  # a notebook that is run without a browser
                self._on_rest()

    @contextlib.contextmanager
    def showing_errors(self) -> Iterator[None]:
        """Jupyter hides what a widget's callback raises, so it goes under the picture."""
        try:
            yield
        except Exception as error:
            text = "".join(traceback.format_exception_only(error))
            self.screen.send({"error": text[:2000]})

    def _hear(self, message: dict[str, Any]) -> None:
        with self.lock, self.showing_errors():
            kind = message["kind"]
            if kind == "ready":
                self._watched = self._stale = self._stale_curves = True
            if kind in ("ready", "shown"):
                self._awaited = False
                self._flush()
            elif kind != "rest":
                self._on_gesture(kind, message["right"], message["down"])
            elif not self._awaited:
                self._send_pictures(final=True)
                self._on_rest()

    def _flush(self) -> None:
        if self._awaited or not self._stale:
            return
        self._stale = False
        with self.showing_errors():
            self._send_pictures(final=False)
            if self.chart and self._curves and self._stale_curves:
                self._stale_curves = False
                named, view_angle = self._curves()
                table = _responses([model for _, model in named], view_angle)
                self.chart.send({"names": [name for name, _ in named]}, [table])

    def _send_pictures(self, *, final: bool) -> None:
        shown = self._pictures()
        files = [_encoded(pixels, lossless=final) for _, pixels in shown]
        self._awaited = True
        self.screen.send({"captions": [caption for caption, _ in shown], "final": final}, files)


@functools.cache
def _widget_class() -> Any:
    here = Path(__file__)
    base = require("anywidget", "ll.interact").AnyWidget
    members = {
        "__module__": __name__,
        "_esm": here.with_name("interaction.js").read_text("utf-8"),
        "_css": here.with_name("interaction.css").read_text("utf-8"),
        "setup": require("traitlets", "ll.interact").Dict().tag(sync=True),
    }
    return type(base)("Screen", (base,), members)


def _encoded(pixels: Pixels, *, lossless: bool) -> bytes:
    """A JPEG is ready several times sooner than a PNG, but has no alpha."""
    if lossless or pixels[..., 3].min() < 255:
        return images.png_bytes(pixels)
    stream = io.BytesIO()
    image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)
    image.save(stream, "JPEG", quality=90, subsampling=0)
    return stream.getvalue()


def _responses(models: Sequence[Model], view_angle: float) -> bytes:
    """float32 rows: an angle of the light, and then each model's red, green and blue for it."""
    angles, to_light, to_eye = _directions(view_angle)
    colors = [data.shade(model, to_light, to_eye, 1.0) for model in models]
    return np.column_stack([angles, *colors]).astype("<f4").tobytes()


@functools.lru_cache(maxsize=1)
def _directions(view_angle: float) -> tuple[data.Array, data.Array, data.Array]:
    angles = data.angles(-180, 180, view_angle)
    return angles, data.direction(angles), data.direction(-view_angle)


def still(pixels: Pixels, css_class: str) -> dict[str, str]:
    """The output that a saved notebook keeps. A live screen hides its HTML form, by the class."""
    png = base64.b64encode(images.png_bytes(pixels)).decode()
    return {
        "text/html": f'<img class="{css_class}" alt="A still" src="data:image/png;base64,{png}">',
        "image/png": png,
        "text/plain": "<a still of ll.interact>",
    }
