"""The container of RGL's .bsdf files: named arrays behind a small directory."""

import math
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAGIC = b"tensor_file\0"
MOST_FIELDS = 256
_MOST_AXES = 8
_TYPES = dict(enumerate(["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"], 1))


def decode(data: bytes) -> dict[str, NDArray[Any]]:
    """The arrays of a file that starts with `MAGIC`, as views of `data`, but for empty ones."""
    at = len(MAGIC)

    def take(layout: str) -> tuple[Any, ...]:
        nonlocal at
        start, at = at, at + struct.calcsize("<" + layout)
        if at > len(data):
            raise ValueError(f"it is truncated: its directory needs more than {len(data):,} bytes")
        return struct.unpack_from("<" + layout, data, start)

    major, minor, count = take("BBI")
    if (major, minor) != (1, 0):
        raise ValueError(f"its container's version is {major}.{minor}, not 1.0")
    if count > MOST_FIELDS:
        raise ValueError(f"it lists {count:,} fields, over the limit of {MOST_FIELDS}")
    fields = {}
    for _ in range(count):
        label, axes, kind, offset = take(f"{take('H')[0]}sHBQ")
        name = label[:64].decode(errors="replace")
        if kind not in _TYPES or axes > _MOST_AXES:
            raise ValueError(f"it is damaged: the field {name!r} has type {kind} and {axes} axes")
        shape, dtype = take(f"{axes}Q"), np.dtype("<" + _TYPES[kind])
        if (end := offset + math.prod(shape) * dtype.itemsize) > len(data):
            raise ValueError(
                f"it is truncated: the field {name!r} ends at byte {end:,} of {len(data):,}"
            )
        if end > offset:
            fields[name] = np.frombuffer(data, dtype, math.prod(shape), offset).reshape(shape)
    return fields


def encode(fields: Mapping[str, NDArray[Any]]) -> bytes:
    """The file that holds `fields`, whose names are ASCII."""
    kinds = {code: kind for kind, code in _TYPES.items()}
    layouts = [f"<H{len(name)}sHBQ{array.ndim}Q" for name, array in fields.items()]
    head, body = [MAGIC, struct.pack("<BBI", 1, 0, len(fields))], []
    offset = sum(map(len, head)) + sum(map(struct.calcsize, layouts))
    for layout, (name, array) in zip(layouts, fields.items(), strict=True):
        code = array.dtype.str[1:]
        entry = len(name), name.encode(), array.ndim, kinds[code], offset, *array.shape
        head.append(struct.pack(layout, *entry))
        body.append(array.astype("<" + code).tobytes())
        offset += array.nbytes
    return b"".join(head + body)
