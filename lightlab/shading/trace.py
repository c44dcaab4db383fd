"""Keeps data out of graphs, so that one compiled program serves any numbers and textures."""

import struct
from collections.abc import Sequence
from typing import Any, Self

from lightlab import _core
from lightlab.shading.arrays import evaluate
from lightlab.shading.graph import Value, node
from lightlab.shading.program import NO_BANKS, Bank
from lightlab.shading.state import state


def uniform(bank: int, offset: int, width: int = 1) -> Value:
    """The `width` numbers from `offset` on in a bank."""
    return node("uniform", (), width, (bank, offset))


def pack(numbers: Sequence[float]) -> bytes:
    """Numbers as a bank holds them."""
    return struct.pack(f"{len(numbers)}d", *numbers)


class Trace:
    """Fills one bank with what traced code reads. Run that code inside `with trace:`."""

    def __init__(self, index: int, gamma: bool = False) -> None:
        self.index = index
        self.gamma = gamma
        self.numbers: list[float] = []
        self.tables: list[_core.Table] = []
        self.sources: list[Any] = []  # the ramp, texture or SH9 behind each table
        self.names: dict[int, str] = {}  # the parameter that starts at each offset
        self.textures: dict[int, Any] = {}  # the texture behind a parameter, by its value's serial
        self.specialized = False  # Python read a uniform, so the graph holds for these numbers only

    def __enter__(self) -> Self:
        self._outer = state.trace, state.gamma
        state.trace, state.gamma = self, self.gamma
        return self

    def __exit__(self, *exception: object) -> None:
        state.trace, state.gamma = self._outer

    def uniform(self, numbers: Sequence[float], name: str | None = None) -> Value:
        """One to four numbers that can change without a new program."""
        offset = len(self.numbers)
        self.numbers += numbers
        if name:
            self.names[offset] = name
        return uniform(self.index, offset, len(numbers))

    def slot(self, table: _core.Table, source: Any) -> tuple[int, int]:
        """Where a program finds `table`: the `attr` of a lookup node."""
        if table not in self.tables:
            self.tables.append(table)
            self.sources.append(source)
        return self.index, self.tables.index(table)

    def bank(self) -> Bank:
        """All that has been collected, as the C core takes it."""
        return pack(self.numbers), tuple(self.tables)

    def banks(self) -> tuple[Bank, ...]:
        """The banks for a program that reads this one alone."""
        return (*NO_BANKS[: self.index], self.bank(), *NO_BANKS[self.index + 1 :])

    def number(self, value: Value) -> float:
        """What a scalar that depends only on this bank comes to."""
        self.specialized = True
        if value.op == "uniform" and value.attr[0] == self.index:
            return self.numbers[value.attr[1]]
        return evaluate([value], {}, self.banks()).item()


def active() -> Trace:
    """The trace that is running."""
    if state.trace is None:
        raise TypeError("a per-pixel value was used outside the function that received it")
    return state.trace
