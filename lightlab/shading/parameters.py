"""A model's parameters, and the three forms that any input takes: constant, texture, function."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lightlab.base import arguments
from lightlab.base.color import color as checked_color
from lightlab.base.color import is_color_string, rgb
from lightlab.base.frozen import Frozen, Record
from lightlab.shading.graph import Value, lift
from lightlab.shading.inputs import S
from lightlab.shading.ramp import Ramp
from lightlab.shading.texture import Texture
from lightlab.shading.trace import Trace


class Parameter(Record):
    """What `ll.param` declares.

    `kind` is "number", "color", "vector", "flag", "choice" or "other". Three numbers are a colour,
    unless one is negative, or they have a range and one is above 1.
    """

    default: Any
    low: float | None
    high: float | None
    log: bool
    color: bool
    choices: tuple[str, ...] | None
    kind: str

    def __init__(
        self,
        default: Any,
        low: float | None = None,
        high: float | None = None,
        *,
        log: bool = False,
        color: bool = False,
        choices: Sequence[str] | None = None,
    ) -> None:
        if (low is None) != (high is None):
            raise TypeError("a parameter's range needs both low and high")
        if low is not None:
            low, high = arguments.number("low", low), arguments.number("high", high)
            if low >= high or (log and low <= 0):
                above = "0 < " if log else ""
                raise ValueError(f"a range needs {above}low < high, not {low:g} and {high:g}")
        self._store(
            low=low,
            high=high,
            log=arguments.flag("log", log),
            color=arguments.flag("color", color),
            choices=None if choices is None else tuple(choices),
        )
        self._store(kind=self._kind_of(default))
        self._store(default=self.checked("default", default))

    def _kind_of(self, default: Any) -> str:
        if self.choices is not None:
            return "choice"
        if isinstance(default, bool | np.bool_):
            return "flag"
        if self.color or (isinstance(default, str) and is_color_string(default)):
            return "color"
        if _is_number(default):
            return "number"
        if _is_vector(default):
            is_measure = min(default) < 0 or (self.high is not None and max(default) > 1)
            return "color" if len(default) == 3 and not is_measure else "vector"
        return "other"

    def checked(self, name: str, value: Any) -> Any:
        """`value` in its stored form. The range guides sliders and fits, and is not enforced."""
        if isinstance(value, Value):
            return value
        if self.choices is not None:
            return arguments.word(name, value, self.choices)
        if self.kind == "flag":
            return arguments.flag(name, value)
        is_ramp = isinstance(getattr(self, "default", None), Ramp)
        if is_ramp and not isinstance(value, Frozen | None):
            raise TypeError(
                f"{name} must be an ll.Ramp(colors) or a Texture, not {arguments.describe(value)}"
            )
        if _is_number(value):
            number = arguments.number(name, value)
            return value if type(value) is int else number
        if _is_vector(value):
            return arguments.numbers(name, value, len(value))
        if self.kind == "other":
            return arguments.read_only(value.copy()) if isinstance(value, np.ndarray) else value
        if isinstance(value, str):
            return checked_color(name, value)
        if isinstance(value, Texture) or is_function(value):
            return value
        raise TypeError(
            f"{name} must be a number, a colour, a Texture or a function of s, "
            f"not {arguments.describe(value)}"
        )

    def numbers(self, value: Any, gamma: bool = False) -> tuple[float, ...] | None:
        """The uniform that a checked value becomes, if it becomes one."""
        if self.kind in ("flag", "choice"):
            return None
        if isinstance(value, str):
            return None if self.kind == "other" else rgb(value, gamma)
        if type(value) in (int, float):
            return (float(value),)
        return value if _is_vector(value) else None

    def traced(self, name: str, value: Any, trace: Trace) -> Any:
        """A checked value, as the model's function receives it."""
        if numbers := self.numbers(value, trace.gamma):
            return trace.uniform(numbers, name)
        if isinstance(value, Texture):
            sampled = value.scalar(S.uv) if self.kind == "number" else value.color(S.uv)
            trace.textures[sampled.serial] = value
            return sampled
        if not is_function(value):
            return value
        result = value(S)
        if result is None:
            raise TypeError(f"the function given for {name} gave None. Is a `return` missing?")
        return result if self.kind == "other" else lift(result)


def param(
    default: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    log: bool = False,
    color: bool = False,
    choices: Sequence[str] | None = None,
) -> Any:
    """A parameter's default, with the range that sliders, fits and exports use.

    `log` spaces a slider by ratios. `color` lets a grey default take a coloured texture.
    `choices` lists the lower-case words that a parameter may be.
    """
    return Parameter(default, low, high, log=log, color=color, choices=choices)


def is_function(value: Any) -> bool:
    """Whether an input is a function of `s`, rather than something that a model calls itself."""
    return callable(value) and not isinstance(value, Frozen | Value | np.ufunc | type)


def _is_number(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.shape == () and value.dtype.kind in "iuf"
    return isinstance(value, int | float | np.integer | np.floating)


def _is_vector(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim == 1 and 2 <= len(value) <= 4 and value.dtype.kind in "iuf"
    return isinstance(value, tuple | list) and 2 <= len(value) <= 4 and all(map(_is_number, value))
