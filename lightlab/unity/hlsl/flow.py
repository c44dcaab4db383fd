"""Control flow without jumps: every path runs, and `where` picks each variable's value."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from lightlab.shading.graph import Value
from lightlab.unity.hlsl.arithmetic import both, either, invert, select
from lightlab.unity.hlsl.types import Data, Problem

Key = int | str  # A local's place on the stack, or a global's name.


class _Path(NamedTuple):
    taken: Any
    stack: list[Data]
    written: dict[str, Data]


class Flow:
    """The variables on the path being followed. `taken` is true for the pixels that follow it."""

    def __init__(self, initial: Callable[[str], Data], spend: Callable[[int], None]) -> None:
        self.taken: Any = True
        self.stack: list[Data] = []
        self._written: dict[str, Data] = {}
        self._initial, self._spend = initial, spend
        self._waiting: dict[str, list[_Path]] = {}

    def read(self, key: Key) -> Data:
        """A variable's value."""
        if isinstance(key, int):
            return self.stack[key]
        return self._written.get(key) or self._initial(key)

    def write(self, key: Key, data: Data) -> None:
        """Sets a variable."""
        if isinstance(key, int):
            self.stack[key] = data
        else:
            self._written[key] = data

    def branch(self, condition: Any, yes: Callable[[], None], no: Callable[[], None]) -> None:
        """if (condition) yes(); else no();"""
        if type(condition) is not Value:
            (yes if condition else no)()
            return
        before, jumps = self._snapshot(), self._jumps()
        self.taken = both(before.taken, condition)
        yes()
        after_yes = _Path(self.taken, self.stack, self._written)
        _, self.stack, self._written = before
        self.taken = both(before.taken, invert(condition))
        no()
        self._merge(after_yes, condition)
        if self._jumps() == jumps:
            self.taken = before.taken

    def jump(self, kind: str) -> None:
        """Ends this path until the innermost `landing` of this kind."""
        if kind not in self._waiting:
            raise Problem(f"{kind} must stand inside a loop")
        self._waiting[kind].append(self._snapshot())
        self.taken = False

    @contextlib.contextmanager
    def landing(self, kind: str) -> Iterator[None]:
        """The paths that jump inside this block join again at its end."""
        outer, taken, height = self._waiting, self.taken, len(self.stack)
        if kind == "return":  # The caller picks among its own paths afterwards.
            self._waiting, self.taken = {kind: []}, True
        else:
            self._waiting = outer | {kind: []}
        jumps = self._jumps()
        yield
        del self.stack[height:]
        for path in reversed(self._waiting.pop(kind)):
            self._merge(path._replace(stack=path.stack[:height]), path.taken)
        if self._jumps() == jumps:
            self.taken = taken
        self._waiting = outer

    def _jumps(self) -> int:
        return sum(map(len, self._waiting.values()))

    def _snapshot(self) -> _Path:
        self._spend(len(self.stack) // 16)
        return _Path(self.taken, self.stack.copy(), self._written.copy())

    def _merge(self, other: _Path, condition: Any) -> None:
        """Takes the other path's values where `condition` holds."""
        if other.taken is False:
            return
        if self.taken is False:
            self.taken, self.stack, self._written = other
            return

        def pick(theirs: Data, ours: Data) -> Data:
            if theirs is ours:
                return ours
            self._spend(len(ours.parts))
            pairs = zip(theirs.parts, ours.parts, strict=True)
            return Data(ours.type, tuple(select(condition, a, b) for a, b in pairs))

        self.taken = either(other.taken, self.taken)
        self.stack = list(map(pick, other.stack, self.stack, strict=False))
        for name in other.written | self._written:
            theirs = other.written.get(name) or self._initial(name)
            self._written[name] = pick(theirs, self.read(name))
