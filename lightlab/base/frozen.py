"""Immutable values: read their constructor's arguments, replace some, pickle them."""

import pickle
import types
from typing import Any, ClassVar, Self

from lightlab.base.arguments import describe, suggest


class Frozen:
    """A value whose constructor stores each argument under its own name, through `_store`."""

    _fields: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        if code := getattr(cls.__init__, "__code__", None):
            cls._fields = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]

    def _store(self, **attributes: Any) -> None:
        self.__dict__.update(attributes)

    def _arguments(self) -> dict[str, Any]:
        """The keywords that build this value again."""
        return {name: getattr(self, name) for name in self._fields}

    def replace(self, **changes: Any) -> Self:
        """A copy with the given constructor arguments changed."""
        for name in changes:
            if name not in self._fields:
                raise TypeError(
                    f"{type(self).__name__} has no argument {name!r}; it takes "
                    f"{', '.join(self._fields)}.{suggest(name, self._fields)}"
                )
        return type(self)(**self._arguments() | changes)

    def __replace__(self, /, **changes: Any) -> Self:
        return self.replace(**changes)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(
            f"{type(self).__name__} is immutable; .replace({name}=...) gives a changed copy"
        )

    def __delattr__(self, name: str) -> None:
        self.__setattr__(name, None)

    def __reduce__(self) -> tuple[Any, ...]:
        return _build, (type(self), by_value(self._arguments()))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        shown = (
            f"{name}={repr(value) if isinstance(value, Frozen) else describe(value)}"
            for name, value in self._arguments().items()
        )
        return f"{type(self).__name__}({', '.join(shown)})"


class Record(Frozen):
    """A small frozen value that equals any other built from the same arguments."""

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Record)
            and type(other) is type(self)
            and other._arguments() == self._arguments()
        )

    def __hash__(self) -> int:
        return hash(tuple(self._arguments().values()))


def _build(kind: type[Frozen], arguments: dict[str, Any]) -> Frozen:
    return kind(**arguments)


class _Function:
    """Unpickles as the function it holds, even a lambda or one from a notebook cell."""

    def __init__(self, function: object) -> None:
        self.function = function

    def __reduce__(self) -> tuple[Any, ...]:
        from lightlab.base import pickling

        return pickle.loads, (pickling.dumps(self.function),)


def by_value(arguments: dict[str, Any]) -> dict[str, Any]:
    """`arguments`, with its functions made ready for plain pickle."""
    return {
        name: _Function(value)
        if callable(value) and not isinstance(value, Frozen | types.BuiltinFunctionType)
        else value
        for name, value in arguments.items()
    }
