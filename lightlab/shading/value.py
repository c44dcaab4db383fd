"""A traced value: what Python's operators and NumPy's functions are given inside a model.

Each operator stands for one of NumPy's functions, whose meaning `dispatch` puts in `NUMPY`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NoReturn, cast

import numpy as np

from lightlab.shading.state import state

NUMPY: dict[Any, Callable[..., Any]] = {}
_COMPONENTS = {letter: index % 4 for index, letter in enumerate("xyzwrgba")}
_METHODS = frozenset(
    ["all", "any", "clip", "copy", "dot", "max", "mean", "min", "prod", "round", "sum"]
)
_MOST_RESULTS = 100_000
_results: dict[tuple[Any, ...], Value] = {}


def _operator(ufunc: np.ufunc, swapped: bool = False) -> Callable[[Value, Any], Value]:
    def plain(self: Value, other: Any) -> Value:
        return NUMPY[ufunc](other, self) if swapped else NUMPY[ufunc](self, other)

    def method(self: Value, other: Any) -> Value:
        kind = type(other)
        if state.on_node or not (kind is Value or kind is float or kind is int):
            return plain(self, other)
        key = method, kind, self.serial, other.serial if kind is Value else other
        value = _results.get(key)
        return _remember(key, plain(self, other)) if value is None else value

    return method


class Value:
    """One to four numbers per sample. Truth values are marked `boolean`, and hold 0 or 1."""

    __slots__ = (
        "__weakref__", "args", "attr", "boolean", "depth", "op", "serial", "varies", "width",
    )  # fmt: skip

    op: str
    args: tuple[Value, ...]
    attr: Any
    width: int
    boolean: bool
    varies: bool  # False if it depends on constants and uniforms alone
    depth: int  # the longest chain of operations under it
    serial: int

    __add__, __radd__ = _operator(np.add), _operator(np.add, True)
    __sub__, __rsub__ = _operator(np.subtract), _operator(np.subtract, True)
    __mul__, __rmul__ = _operator(np.multiply), _operator(np.multiply, True)
    __truediv__, __rtruediv__ = _operator(np.divide), _operator(np.divide, True)
    __pow__, __rpow__ = _operator(np.power), _operator(np.power, True)
    __mod__, __rmod__ = _operator(np.remainder), _operator(np.remainder, True)
    __and__, __rand__ = _operator(np.logical_and), _operator(np.logical_and, True)
    __or__, __ror__ = _operator(np.logical_or), _operator(np.logical_or, True)
    __lt__, __gt__ = _operator(np.less), _operator(np.less, True)
    __le__, __ge__ = _operator(np.less_equal), _operator(np.less_equal, True)
    __eq__: Callable[[Value, Any], Any] = _operator(np.equal)
    __ne__: Callable[[Value, Any], Any] = _operator(np.not_equal)
    __xor__ = __rxor__ = _operator(np.not_equal)
    __hash__ = object.__hash__

    def __floordiv__(self, other: Any) -> Value:
        return NUMPY[np.floor](self / other)

    def __rfloordiv__(self, other: Any) -> Value:
        return NUMPY[np.floor](other / self)

    def __matmul__(self, other: Any) -> Value:
        return np.matmul(self, other)

    def __rmatmul__(self, other: Any) -> Value:
        return np.matmul(other, self)

    def __divmod__(self, other: Any) -> tuple[Value, Value]:
        return self // other, self % other

    def __neg__(self) -> Value:
        return NUMPY[np.negative](self)

    def __pos__(self) -> Value:
        return self

    def __abs__(self) -> Value:
        return NUMPY[np.absolute](self)

    def __invert__(self) -> Value:
        return NUMPY[np.logical_not](self)

    def __round__(self, digits: int = 0) -> Value:
        return NUMPY[np.rint](self * 10.0**digits) / 10.0**digits

    def astype(self, dtype: Any) -> Value:
        """As an array's. Whole numbers and truth values are still held as floats."""
        kind = np.dtype(dtype).kind
        return self != 0 if kind == "b" else NUMPY[np.trunc](self) if kind in "iu" else self * 1.0

    def __getattr__(self, letters: str) -> Value:
        if letters in _METHODS:
            return cast(Value, partial(getattr(np, letters), self))
        if len(letters) > 4 or not all(letter in _COMPONENTS for letter in letters):
            raise AttributeError(
                f"a per-pixel value has no attribute {letters!r}. It has swizzles such as .x, .xz "
                "and .rgb, and works with NumPy's functions and with ll.dot, ll.saturate, ..."
            )
        return NUMPY[np.take](self, tuple([_COMPONENTS[letter] for letter in letters]))

    def __getitem__(self, index: Any) -> Value:
        if isinstance(index, tuple) and len(index) == 2 and index[0] is Ellipsis:
            index = index[1]
        if index is None:  # NumPy's way to make a scalar broadcast, which here it does anyway
            return self
        if isinstance(index, list):
            return NUMPY[np.take](self, index)
        chosen = range(self.width)[index]
        return NUMPY[np.take](self, tuple(chosen) if isinstance(chosen, range) else (chosen,))

    def __call__(self, *args: Any, **options: Any) -> Any:
        """A parameter that holds a texture is its colour at `s.uv`, and can be looked up too."""
        if state.trace is None or self.serial not in state.trace.textures:
            raise TypeError(
                "this value is a number or a vector: only ramps and textures are called"
            )
        return state.trace.textures[self.serial](*args, **options)

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise TypeError("a per-pixel value cannot be changed; use ll.vec(...) or np.where(...)")

    def __iter__(self) -> Iterator[Value]:
        return (NUMPY[np.take](self, (index,)) for index in range(self.width))

    def __len__(self) -> int:
        return self.width

    def __bool__(self) -> bool:
        return bool(
            self._number(
                "Python's if, and, or, not, min and max need one answer, but this value differs "
                "from pixel to pixel. Write np.where(condition, a, b) for 'a if condition else b', "
                "& | ~ for and, or, not, and np.minimum or np.maximum for min or max."
            )
        )

    def __float__(self) -> float:
        return self._number(
            "The math module, float() and int() need one number, but this value differs from pixel "
            "to pixel. Use NumPy's function instead: np.sqrt(x) for math.sqrt(x), and so on."
        )

    def __int__(self) -> int:
        return int(float(self))

    def __index__(self) -> int:
        number = self._number("An index or a count cannot differ from pixel to pixel.")
        if not number.is_integer():
            raise TypeError(f"an index or a count must be a whole number, not {number}")
        return int(number)

    def _number(self, advice: str) -> float:
        """A parameter, or arithmetic on parameters, is known while tracing: Python may use it."""
        if self.varies or state.trace is None:
            raise TypeError(advice)
        if self.width != 1:
            raise TypeError(f"expected one number, but this vector has {self.width}")
        return state.trace.number(self)

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("a per-pixel value cannot go in an array; ll.vec(x, y, z) makes a vector")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options:
            raise TypeError(f"np.{ufunc.__name__} takes only its plain arguments inside a model")
        return recall(NUMPY.get(ufunc) or _refuse(ufunc), *inputs)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        traced = NUMPY.get(function) or _refuse(function)
        return traced(*args, **kwargs) if kwargs else recall(traced, *args)

    def __repr__(self) -> str:
        name = self.attr if self.op in ("symbol", "term", "const") else self.op
        return f"<traced {'bool' if self.boolean else 'float'}{self.width}: {name}>"


def _refuse(function: Any) -> NoReturn:
    known = ", ".join(sorted({known.__name__ for known in NUMPY}))
    raise TypeError(f"{function.__name__} cannot be used on per-pixel values. Use: {known}")


def recall(function: Callable[..., Value], *args: Any) -> Value:
    """`function(*args)`, for one that only builds nodes. Each frame repeats the same calls."""
    key: list[Any] = [function]
    for arg in args:
        kind = type(arg)
        if kind is Value:
            key.append((arg.serial,))
        elif kind is float or kind is int:
            key.append(arg)
        else:
            return function(*args)
    value = None if state.on_node else _results.get(tuple(key))
    return _remember(tuple(key), function(*args)) if value is None else value


def _remember(key: tuple[Any, ...], value: Value) -> Value:
    if len(_results) > _MOST_RESULTS:
        forget_results()
    _results[key] = value
    return value


def forget_results() -> None:
    """Lets go of the nodes that `recall` and the operators remember."""
    _results.clear()
