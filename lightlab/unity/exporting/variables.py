"""Finds the names that a user's functions give their values, by watching them being traced."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, Self

import numpy as np

from lightlab.scene import material
from lightlab.shading.graph import Value
from lightlab.shading.state import state

_LONGEST_TUPLE = 16
_SHORT_HELPER = 4  # operations, which read well enough in place
_HERE = Path(__file__).parent
_EXPORTER = str(_HERE)
_MACHINERY = (
    *(str(_HERE.parents[1] / package) for package in ("base", "shading", "unity")),
    str(Path(np.__file__).parent),
    material.__file__,
)


class Variables:
    """Trace inside `with variables:`."""

    def __init__(self) -> None:
        self._depths: dict[FrameType, int] = {}
        self._made_in: dict[FrameType, list[Value]] = {}
        self._made: dict[int, int] = {}  # each node's place in the order of tracing, by serial
        self._names: dict[int, tuple[tuple[bool, int], Value, str]] = {}

    def __enter__(self) -> Self:
        self._outer, state.on_node = state.on_node, self._see
        return self

    def __exit__(self, *exception: object) -> None:
        state.on_node = self._outer
        for frame in self._depths:  # a frame that is held on to keeps its last variables
            self._read(frame)
        for frame, made in self._made_in.items():  # a helper's result goes by the helper's name
            name = frame.f_code.co_name
            if self._depths[frame] and len(made) > _SHORT_HELPER and name.isidentifier():
                self._names.setdefault(made[-1].serial, ((True, 0), made[-1], name))

    def _see(self, value: Value) -> None:
        self._made.setdefault(value.serial, len(self._made))
        frames = []
        frame: FrameType | None = sys._getframe(1)
        while frame and not frame.f_code.co_filename.startswith(_EXPORTER):
            if not frame.f_code.co_filename.startswith(_MACHINERY):
                frames.append(frame)
            frame = frame.f_back
        for depth, frame in enumerate(reversed(frames)):
            self._depths[frame] = depth
            self._made_in.setdefault(frame, []).append(value)
            self._read(frame)

    def _read(self, frame: FrameType) -> None:
        """A caller's name for a value says more than that of the function it is passed to."""
        for name, item in frame.f_locals.items():
            for label, value, is_part in _held(name, item):
                rank, known = (is_part, self._depths[frame]), self._names.get(value.serial)
                if label.strip("_") and (known is None or rank < known[0]):
                    self._names[value.serial] = rank, value, label

    def names(self) -> list[tuple[Value, str]]:
        """The named values, in the order in which they were computed."""
        found = sorted(self._names.values(), key=lambda item: self._made.get(item[1].serial, -1))
        return [(value, name) for _, value, name in found]

    def name_of(self, thing: Any) -> str | None:
        """What the traced functions call an object, such as a ramp."""
        spaces = [space for frame in self._depths for space in (frame.f_locals, frame.f_globals)]
        found = (name for space in spaces for name, item in space.items() if item is thing)
        return next((name.lower() for name in found if not name.startswith("_")), None)


def _held(name: str, item: Any) -> Iterator[tuple[str, Value, bool]]:
    """The value of a variable, or those inside it, each with whether it is such a part."""
    parts: Iterable[tuple[str, Any]] = ()
    if isinstance(item, Value):
        yield name, item, False
    elif isinstance(item, tuple) and len(item) <= _LONGEST_TUPLE:
        parts = zip(getattr(item, "_fields", [name] * len(item)), item, strict=True)
    elif name == "self":
        parts = getattr(item, "__dict__", {}).items()
    yield from ((label, part, True) for label, part in parts if isinstance(part, Value))
