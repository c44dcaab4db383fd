"""Pickles users' functions by value. Import it late: cloudpickle is slow to load."""

import annotationlib
import io
from typing import Any

import cloudpickle


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        try:
            return super().reducer_override(value)
        except NameError:  # cloudpickle evaluates annotations, which may name what is not defined
            text = annotationlib.get_annotations(value, format=annotationlib.Format.STRING)
            value.__annotations__ = text
            return super().reducer_override(value)


def dumps(value: Any) -> bytes:
    """What `pickle.loads` takes, even for a lambda or a function from a notebook cell."""
    file = io.BytesIO()
    _Pickler(file).dump(value)
    return file.getvalue()
