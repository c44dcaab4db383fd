"""Sliders, colour pickers, toggles and menus, chosen by what a parameter declares."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from lightlab.base.color import encode_srgb, rgb
from lightlab.base.optional import require
from lightlab.lab.interaction_panel import Knobs
from lightlab.shading.parameters import Parameter, param

_COLUMN = {"width": "330px"}
_STEPS = 500
_MOST_OPEN_GROUPS = 6


def widgets() -> Any:
    """The ipywidgets module."""
    return require("ipywidgets", "ll.interact")


class Control:
    """The widgets for one value. `read` makes the value of theirs, and `write` does the reverse."""

    def __init__(
        self,
        inputs: Sequence[Any],
        read: Callable[..., Any],
        write: Callable[[Any], Sequence[Any]],
        widget: Any = None,
    ) -> None:
        self.widget = widget or inputs[0]
        self._inputs, self._read, self._write, self._showing = inputs, read, write, False
        self._shown = self._last = [item.value for item in inputs]

    def on_change(self, apply: Callable[[Any], None]) -> None:
        """Calls `apply` with each value that the user chooses."""

        def moved(_: Any) -> None:
            if self._showing:
                return
            values = list(map(_unsnapped, self._inputs, self._shown, strict=False))
            if values != self._last:
                self._last = values
                apply(self._read(*values))

        for item in self._inputs:
            item.observe(moved, "value")

    def show(self, value: Any) -> None:
        """Moves to a value that was set in Python, as nearly as the widgets can."""
        if not _is_plain(value):
            return
        self._showing = True
        try:
            for item, shown in zip(self._inputs, self._write(value), strict=False):
                _make_room(item, shown)
                item.value = shown
        finally:
            self._showing = False
            self._shown = self._last = [item.value for item in self._inputs]


class Group:
    """The controls for one thing's values. A change calls `apply(name, value)`."""

    def __init__(self, title: str, knobs: Knobs, apply: Callable[[str, Any], None]) -> None:
        made = {name: _control(name, *knob) for name, knob in knobs.items()}
        self.title, self.controls = title, {name: item for name, item in made.items() if item}
        for name, item in self.controls.items():
            item.on_change(partial(apply, name))
        self.widget = widgets().VBox([item.widget for item in self.controls.values()])

    def show(self, knobs: Knobs) -> None:
        """Moves the controls to these values."""
        for name, item in self.controls.items():
            item.show(knobs[name][1])

    def titled(self, *above: Any) -> Any:
        """`widget`, under its title and any widgets `above`."""
        title = widgets().Label(self.title).add_class("lightlab-title")
        return widgets().VBox([title, *above, self.widget], layout=_COLUMN)


def layout(
    screen: Any, chart: Sequence[Any], groups: Sequence[Group], rest: Sequence[Any], *, beside: bool
) -> Any:
    """All of it as one widget: the controls in a column `beside` the screen, or else under it."""
    groups = [group for group in groups if group.controls]
    blocks = [widgets().VBox(chart, layout=_COLUMN)] if chart else []
    if len(groups) > (2 if beside else _MOST_OPEN_GROUPS):
        contents, titles = zip(*((group.widget, group.title) for group in groups), strict=True)
        blocks.append(widgets().Accordion(contents, titles=titles, layout={"width": "370px"}))
    else:
        blocks += [group.titled() for group in groups]
    wrapping = {"flex_flow": "row wrap", "grid_gap": "4px 12px", "align_items": "flex-start"}
    if beside:
        return widgets().Box([screen, widgets().VBox([*blocks, *rest])], layout=wrapping)
    return widgets().VBox([screen, widgets().Box([*blocks, *rest], layout=wrapping)])


def _control(name: str, declared: Parameter, value: Any) -> Control | None:
    """The control for a parameter; None for a texture, a ramp, a function or the like."""
    if declared.kind == "other" or not _is_plain(value):
        return None
    if declared.kind == "flag":
        made = Control([widgets().Checkbox(**_labelled(name))], bool, lambda on: [bool(on)])
    elif declared.kind == "choice":
        menu = widgets().Dropdown(options=declared.choices, **_labelled(name))
        made = Control([menu], str, lambda word: [word])
    elif isinstance(value, tuple) and declared.kind != "color" and len(value) != 3:
        made = _vector(name, declared, value)
    elif declared.kind == "vector":
        made = _vector(name, declared, declared.default)
    elif declared.kind == "color" or not isinstance(value, int | float):
        made = _color(name, declared, value)
    else:
        slider = _slider(name, declared, value, whole=_counts(declared, value))
        made = Control([slider], lambda number: number, lambda number: [max(_rgb(number))])
    made.show(value)
    return made


def _labelled(name: str) -> dict[str, Any]:
    style = {"description_width": "110px"}
    return {"description": name, "tooltip": name, "style": style, "layout": {"width": "auto"}}


def _is_plain(value: Any) -> bool:
    return isinstance(value, int | float | str | tuple)


def _rgb(value: Any) -> tuple[float, ...]:
    return value[:3] if isinstance(value, tuple) else rgb(value)


def _counts(declared: Parameter, value: float) -> bool:
    """Whether a parameter is a whole number. `wrap=1` is written as one, and is not."""
    if not (isinstance(declared.default, int) and isinstance(value, int)) or declared.log:
        return False
    if isinstance(declared.checked("value", float(value)), int):  # a shader's [IntRange] rounds
        return True
    if declared.low is None or declared.high is None:
        return declared.default > 1
    ends = declared.low, declared.high
    return all(end.is_integer() for end in ends) and declared.high - declared.low > 2


def _slider(name: str, declared: Parameter, value: float, whole: bool = False) -> Any:
    low, high = declared.low, declared.high
    if low is None or high is None:
        low, high = (min(2 * value, 0), 2 * abs(value)) if value else (0, 1)
        high = max(high, 1) if declared.kind == "color" else high
    options = _labelled(name)
    if whole:
        return widgets().IntSlider(min=low, max=high, **options)
    options["readout_format"] = ".4g"
    if declared.log and value > 0:
        low, high = math.log10(low), math.log10(high)
        step, rise = (high - low) / _STEPS, math.log10(value) - low
        step = rise / round(rise / step) if rise > step else step  # so that `value` is on one
        return widgets().FloatLogSlider(min=low, max=high, step=step, **options)
    step = 10.0 ** math.floor(math.log10((high - low) / _STEPS))  # so that values come out round
    return widgets().FloatSlider(min=low, max=high, step=step, **options)


def _unsnapped(widget: Any, shown: Any) -> Any:
    """A browser moves a slider to its nearest step unasked. That step stands for `shown`."""
    if not hasattr(widget, "step"):
        return widget.value
    gap = math.log10(widget.value / shown) if hasattr(widget, "base") else widget.value - shown
    return shown if abs(gap) < 0.51 * widget.step else widget.value


def _make_room(widget: Any, value: Any) -> None:
    """A range only guides, so a slider grows to hold a value that lies outside it."""
    if hasattr(widget, "base"):
        value = math.log10(value) if value > 0 else widget.min
    if hasattr(widget, "min"):
        widget.min, widget.max = min(widget.min, value), max(widget.max, value)


def _vector(name: str, declared: Parameter, like: tuple[float, ...]) -> Control:
    width, reach = len(like), max(*map(abs, like), 1)
    sliders = [_slider(f"{name}.{axis}", declared, -reach) for axis in "xyzw"[:width]]
    return Control(
        sliders,
        lambda *numbers: numbers,
        lambda value: value if isinstance(value, tuple) else (_rgb(value) * 2)[:width],
        widgets().VBox(sliders),
    )


def _color(name: str, declared: Parameter, value: Any) -> Control:
    """A picker; or where a picker's 0 to 1 is not enough, a slider with a picker for the tint."""
    # A loaded shader's colours have four numbers, which Unity's picker shows without encoding.
    as_in_unity = isinstance(value, tuple) and len(value) == 4
    scaled = declared.low is not None or max(_rgb(value)) > 1

    def read(tint: str, *numbers: float) -> Any:
        strength = numbers[0] if scaled else 1.0
        color = tuple(strength * channel for channel in rgb(tint, gamma=as_in_unity))
        if as_in_unity:
            return *color, numbers[-1]
        return tint if not scaled else strength if tint == "#ffffff" else color

    def write(color: Any) -> list[Any]:
        strength = max(_rgb(color)) if scaled else 1
        tint = np.clip(np.divide(_rgb(color), strength) if strength else (1, 1, 1), 0, 1)
        levels = np.rint(255 * (tint if as_in_unity else encode_srgb(tint))).astype(np.uint8)
        return [
            f"#{bytes(levels).hex()}",
            *[strength] * scaled,
            *(color[3:] if as_in_unity else ()),
        ]

    if scaled:
        slider = _slider(name, declared, max(_rgb(value)))
        slider.layout.flex = "1"
        small = {"concise": True, "tooltip": f"tint of {name}", "layout": {"width": "30px"}}
        inputs = [widgets().ColorPicker(**small), slider]
        row = widgets().HBox(inputs[::-1])
    else:
        row = widgets().ColorPicker(**_labelled(name))
        inputs = [row]
    if not as_in_unity:
        return Control(inputs, read, write, row)
    alpha = _slider(f"{name}.a", param(1.0, 0, 1), 1)
    return Control([*inputs, alpha], read, write, widgets().VBox([row, alpha]))
