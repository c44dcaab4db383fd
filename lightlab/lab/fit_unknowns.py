"""The parameters of a fit, laid out as one vector in which each range runs from 0 to 1."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments
from lightlab.shading.parameters import Parameter

Array = NDArray[np.float64]

_WIDE = 100  # a range of this ratio is searched by ratios, as gloss must be


class Unknown(NamedTuple):
    """One number of a parameter. Without a range, 0 to 1 is only where the search begins."""

    name: str
    low: float
    high: float
    log: bool
    limits: tuple[float, float]

    def value(self, place: float) -> float:
        """The number at `place`."""
        if self.log:
            return min(self.low * (self.high / self.low) ** place, self.high)
        return self.low * (1 - place) + self.high * place

    def place(self, value: float) -> float:
        """Where `value` lies, or the nearest that is allowed."""
        if self.log:
            place = math.log(max(value / self.low, 1), self.high / self.low)
        else:
            place = (value - self.low) / (self.high - self.low)
        return min(max(place, self.limits[0]), self.limits[1])


class Unknowns:
    """`wanted` lists names, or maps them to ranges; None is all numbers that have a range.

    A grey colour stays one number unless `in_color`.
    """

    def __init__(
        self,
        declared: Mapping[str, Parameter],
        values: Mapping[str, Any],
        wanted: Any,
        *,
        in_color: bool,
    ) -> None:
        self.items: list[Unknown] = []
        start = []
        for name, span in _ranges(declared, values, wanted).items():
            parameter = declared[name]
            numbers = parameter.numbers(values[name])
            if not numbers:
                raise ValueError(
                    f"only numbers and colours can be fitted, but {name} is "
                    f"{arguments.describe(values[name])}"
                )
            if span is not None:
                low, high = arguments.numbers(f"the range of {name}", span, 2)
                parameter = parameter.replace(low=low, high=high, log=parameter.log and low > 0)
            if parameter.kind == "color" and in_color and len(numbers) == 1:
                numbers *= 3
            for number in numbers:
                self.items.append(_unknown(name, parameter, number))
                start.append(self.items[-1].place(number))
        self.start = np.array(start, float)
        self.limits = np.array([item.limits for item in self.items]).T

    def values(self, places: Array) -> dict[str, Any]:
        """The parameters, by name, at a point of the search."""
        found: dict[str, list[float]] = {}
        for item, place in zip(self.items, places.tolist(), strict=True):
            found.setdefault(item.name, []).append(item.value(place))
        return {name: tuple(each) if len(each) > 1 else each[0] for name, each in found.items()}

    def names(self, chosen: ArrayLike) -> tuple[str, ...]:
        """The parameters that any of the chosen numbers belong to."""
        return tuple(dict.fromkeys(self.items[at].name for at in np.flatnonzero(chosen)))


def _ranges(
    declared: Mapping[str, Parameter], values: Mapping[str, Any], wanted: Any
) -> dict[str, Any]:
    if wanted is None:
        wanted = [
            name
            for name, item in declared.items()
            if (item.low is not None or item.kind == "color") and item.numbers(values[name])
        ]
    if not isinstance(wanted, list | tuple | Mapping | str):
        raise TypeError(f"parameters must be a list of names, not {arguments.describe(wanted)}")
    names = [wanted] if isinstance(wanted, str) else list(wanted)
    if not names:
        raise ValueError(
            f"there is nothing to fit; list some of {', '.join(declared)} in parameters"
        )
    for name in names:
        if name not in declared:
            raise ValueError(
                f"parameters must be among {', '.join(declared)}, not {name!r}."
                + arguments.suggest(str(name), declared)
            )
    return dict(wanted) if isinstance(wanted, Mapping) else dict.fromkeys(names)


def _unknown(name: str, parameter: Parameter, number: float) -> Unknown:
    low, high = parameter.low, parameter.high
    if low is not None and high is not None:
        return Unknown(name, low, high, parameter.log or high >= _WIDE * low > 0, (0, 1))
    if parameter.kind == "color":
        return Unknown(name, 0, max(number, 1), False, (0, math.inf))
    reach = 0.9 * abs(number) or 1.0
    return Unknown(name, number - reach, number + reach, False, (-math.inf, math.inf))
