"""A glTF file's JSON, and the bytes and arrays that it points to.

trimesh drops samplers, tangents and sparse accessors, and pygltflib decodes no accessor, so this
follows the glTF 2.0 specification directly.
"""

import base64
import json
import struct
from typing import Any

import numpy as np

from lightlab.base import limits
from lightlab.files.source import Source, is_address, missing
from lightlab.scene.geometry import Array

Json = dict[str, Any]

_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Document:
    """`json`, with its buffers read as they are needed."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._buffers: dict[int, memoryview] = {}
        self._chunk = memoryview(b"")
        text = source.data
        if text.startswith(b"glTF"):
            text = self._unpack(memoryview(text))
        try:
            self.json: Json = json.loads(text)
        except ValueError as error:
            raise ValueError(f"it is cut short, or is not glTF ({error})") from error
        if not (version := str(self.json["asset"]["version"])).startswith("2"):
            raise ValueError(f"it is glTF {version}, and only glTF 2 is supported")

    def _unpack(self, data: memoryview) -> bytes:
        """Keeps the binary chunk of a GLB file, and returns the JSON chunk."""
        if len(data) < 20 or len(data) < struct.unpack_from("<I", data, 8)[0]:
            raise ValueError("it is cut short")
        version, _, length = struct.unpack_from("<3I", data, 4)
        if version != 2:
            raise ValueError(f"it is glTF {version}, and only glTF 2 is supported")
        self._chunk = data[28 + length :]
        return bytes(data[20 : 20 + length]).rstrip(b"\0")

    def item(self, kind: str, index: int) -> Json:
        """An entry of one of the top-level lists."""
        items = self.json.get(kind, [])
        if not 0 <= index < len(items):
            raise ValueError(f"it refers to {kind}[{index}], but has only {len(items)}")
        return items[index]

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = self.item("bufferViews", index)
        start, length = view.get("byteOffset", 0), view["byteLength"]
        data = self._buffer(view["buffer"])[start : start + length]
        if len(data) != length:
            uri = self.item("buffers", view["buffer"]).get("uri", "data:")
            name = f"buffers[{view['buffer']}]" if uri.startswith("data:") else f"its buffer {uri}"
            raise ValueError(f"{name} is cut short")
        return data

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.item("buffers", index).get("uri")
            if uri is None:
                self._buffers[index] = self._chunk
            elif uri.startswith("data:"):
                self._buffers[index] = memoryview(embedded(uri))
            elif path := self.source.find(uri):
                self._buffers[index] = memoryview(path.read_bytes())
            elif is_address(uri):
                raise ValueError(f"its buffer {missing(uri)}")
            else:
                raise FileNotFoundError(f"cannot load {self.source.path}: {uri} is not beside it")
        return self._buffers[index]

    def accessor(self, index: int) -> Array:
        """A (count, width) array. Normalized integers become floats."""
        accessor = self.item("accessors", index)
        shape = accessor["count"], _WIDTHS[accessor["type"]]
        if shape[0] > limits.MESH_VERTICES:
            raise ValueError(
                f"accessors[{index}] is over the limit for a mesh, with {shape[0]:,} rows"
            )
        kind = np.dtype(_COMPONENTS[accessor["componentType"]])
        values = (
            self._array(accessor, shape, kind)
            if "bufferView" in accessor
            else np.zeros(shape, kind)
        )
        if sparse := accessor.get("sparse"):
            row_kind = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._array(sparse["indices"], (sparse["count"], 1), row_kind)[:, 0]
            values = values.copy()
            values[rows] = self._array(sparse["values"], (len(rows), shape[1]), kind)
        if accessor.get("normalized") and kind.kind != "f":
            return np.maximum(values / np.float32(np.iinfo(kind).max), -1)
        return values

    def _array(self, place: Json, shape: tuple[int, int], kind: np.dtype[Any]) -> Array:
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride")
        row = shape[1] * kind.itemsize
        data, start = self.view(place["bufferView"]), place.get("byteOffset", 0)
        step = stride or row
        if start < 0 or step < row or start + (shape[0] - 1) * step + row > len(data):
            raise ValueError(f"an accessor reaches outside bufferViews[{place['bufferView']}]")
        return np.ndarray(shape, kind, data, start, (step, kind.itemsize))


def embedded(uri: str) -> bytes:
    """The bytes of a data URI, with or without its padding."""
    try:
        return base64.b64decode(uri.partition(",")[2] + "==")
    except ValueError as error:
        raise ValueError("a data URI is cut short or damaged") from error
