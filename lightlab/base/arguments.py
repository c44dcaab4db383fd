"""Checks that turn an argument into its plain form, or say what is wrong with it."""

import difflib
import math
import operator
import reprlib
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Vector3 = tuple[float, float, float]
LARGEST = 3e38  # pictures are drawn in float32


def describe(value: object) -> str:
    """A value as an error message shows it: short, whatever its size."""
    if isinstance(value, np.ndarray) and value.size > 9:
        return f"a {value.dtype} array of shape {value.shape}"
    return reprlib.repr(value)


def brief(value: object) -> str:
    """A parameter's value, as a label shows it."""
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))})"
    if callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return describe(value)


def suggest(name: str, known: Iterable[str]) -> str:
    """ " Did you mean ...?" if one of `known` is close to `name`, else nothing."""
    close = difflib.get_close_matches(name, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


def _span(low: float, high: float) -> str:
    if high < math.inf:
        return f" from {low:g} to {high:g}"
    return f" of at least {low:g}" if low > -math.inf else ""


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`."""
    try:
        finite = math.isfinite(value)
    except TypeError, OverflowError:
        raise TypeError(f"{name} must be a number, not {describe(value)}") from None
    if not (finite and low <= value <= high):
        raise ValueError(f"{name} must be a finite number{_span(low, high)}, not {value}")
    return float(value)


def positive(name: str, value: Any) -> float:
    """A finite number above zero."""
    result = number(name, value)
    if result <= 0:
        raise ValueError(f"{name} must be above 0, not {value}")
    return result


def integer(name: str, value: Any, low: int, high: int) -> int:
    """A whole number from `low` to `high`."""
    try:
        result = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {describe(value)}") from None
    if not low <= result <= high:
        raise ValueError(f"{name} must be from {low} to {high}, not {result}")
    return result


def flag(name: str, value: Any) -> bool:
    """True or False. A string such as "off" is refused, because it would count as true."""
    if value is True or value is False:
        return value
    if isinstance(value, int | np.bool_) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {describe(value)}")


def word(name: str, value: Any, allowed: Collection[str]) -> str:
    """One of the lower-case words in `allowed`, given in any letter case."""
    if isinstance(value, str) and (lower := value.lower()) in allowed:
        return lower
    problem = f"{name} must be one of {', '.join(map(repr, allowed))}, not {describe(value)}."
    if isinstance(value, str):
        raise ValueError(problem + suggest(value.lower(), allowed))
    raise TypeError(problem)


def instance[T](name: str, value: Any, kind: type[T]) -> T:
    """An instance of `kind`."""
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a lightlab {kind.__name__}, not {describe(value)}")
    return value


def numbers(name: str, value: Any, count: int) -> tuple[float, ...]:
    """Exactly `count` finite numbers."""
    try:
        items = value.tolist() if isinstance(value, np.ndarray) else value
        finite = all(map(math.isfinite, items))
        result = tuple(map(float, items))
    except TypeError, OverflowError:
        raise TypeError(f"{name} must be {count} numbers, not {describe(value)}") from None
    if not finite or len(result) != count:
        raise ValueError(f"{name} must be {count} finite numbers, not {describe(value)}")
    return result


def vector3(name: str, value: Any) -> Vector3:
    """Three finite numbers."""
    x, y, z = numbers(name, value, 3)
    if max(x, y, z) > LARGEST or min(x, y, z) < -LARGEST:
        raise ValueError(f"{name} must be within ±{LARGEST:g}, not {describe(value)}")
    return x, y, z


def direction(name: str, value: Any) -> Vector3:
    """Three finite numbers, not all zero. They keep their length."""
    result = vector3(name, value)
    if not any(result):
        raise ValueError(f"{name} must be a direction of non-zero length, not {result}")
    return result


def size(name: str, value: Any, limit: int) -> tuple[int, int]:
    """(width, height), or one number for a square."""
    try:
        width, height = (value, value) if isinstance(value, int | np.integer) else value
    except TypeError, ValueError:
        raise TypeError(f"{name} must be (width, height), not {describe(value)}") from None
    width = integer(f"{name}'s width", width, 1, limit)
    return width, integer(f"{name}'s height", height, 1, limit)


def is_sequence(value: object) -> bool:
    """Whether it is several things in order: a tuple, a list, or an array with an axis."""
    return isinstance(value, tuple | list) or getattr(value, "ndim", 0) > 0


def numeric(name: str, value: Any) -> NDArray[Any]:
    """An array of real numbers, not copied if it already is one."""
    try:
        result = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length, not {describe(value)}") from None
    if result.dtype.kind not in "biuf":
        raise TypeError(f"{name} must hold real numbers, not {describe(value)}")
    return result


def array(
    name: str, value: Any, shape: tuple[int | None, ...], dtype: DTypeLike = np.float64
) -> NDArray[Any]:
    """A read-only, C-ordered copy with finite values. `None` in `shape` is any length."""
    given = numeric(name, value)
    if given.shape != shape and (
        given.ndim != len(shape)
        or any(want not in (None, have) for want, have in zip(shape, given.shape, strict=True))
    ):
        wanted = ", ".join("n" if length is None else str(length) for length in shape)
        raise ValueError(f"{name} must have shape ({wanted}), not {given.shape}")
    if given.dtype == dtype:
        result = given.copy()
    else:
        with np.errstate(over="ignore"):
            result = given.astype(dtype, order="C")
    if not (finite := np.isfinite(result)).all():
        where = np.argwhere(~finite)[0].tolist()
        raise ValueError(f"{name} must be finite, but {name}{where} is {given[tuple(where)]}")
    return read_only(result)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """Locks an array that nothing else refers to."""
    values.flags.writeable = False
    return values
