"""Digests of what a picture depends on, the same in every process.

A user's function counts by the graph that it traces to, so an edit to it, or to a global that it
reads, changes the digest, while moving it or defining it again does not.
"""

import hashlib
import pickle
import types
import weakref
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from lightlab import _core
from lightlab.base.frozen import Frozen, Record
from lightlab.scene.material import Material, Shader
from lightlab.scene.render_state import both
from lightlab.scene.scene import Object, Scene
from lightlab.shading.ambient import Ambient
from lightlab.shading.graph import Value, symbol, walk
from lightlab.shading.model import Model
from lightlab.shading.program import FRAME
from lightlab.shading.texture import Texture
from lightlab.shading.trace import Trace

_PLAIN = type(None), type(...), bool, int, float, complex, str, bytes, np.generic, np.dtype
_NAMED = type, types.BuiltinFunctionType, np.ufunc
_LOOKUPS = "texture", "ramp", "sh9", "fetch"


class Fingerprints:
    """Call it for a value's digest. It reads each mesh and each texture only once."""

    def __init__(self) -> None:
        self._data: weakref.WeakKeyDictionary[Frozen, str] = weakref.WeakKeyDictionary()
        self._traces: weakref.WeakKeyDictionary[Frozen, str] = weakref.WeakKeyDictionary()
        self._images: weakref.WeakKeyDictionary[Frozen, str] = weakref.WeakKeyDictionary()
        self._gamma = False

    def __call__(self, value: Any) -> str:
        """64 hexadecimal digits."""
        self._traces.clear()  # Globals may have changed since the last call.
        self._gamma = isinstance(value, Scene) and value.color_space == "gamma"
        return self._digest(value)

    def _digest(self, value: Any) -> str:
        if isinstance(value, _PLAIN):
            return digest([type(value).__name__, repr(value)])
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            held = hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
            return digest([repr((value.dtype.str, value.shape)), held])
        if not isinstance(value, Frozen) or isinstance(value, Record):
            return digest(map(self._digest, self._parts(value)))
        known = self._traces if isinstance(value, Model | Shader | Object | Scene) else self._data
        if value not in known:
            known[value] = digest(map(self._digest, self._parts(value)))
        return known[value]

    def _parts(self, value: Any) -> Iterable[Any]:
        if isinstance(value, tuple | list):
            return value
        if isinstance(value, Mapping):
            return value.items()
        if isinstance(value, set | frozenset):
            return sorted(map(self._digest, value))
        if isinstance(value, _core.Table):  # It is made from the rest of what its owner holds.
            return ()
        if isinstance(value, Model):
            direct, indirect, trace = value.trace(self._gamma)
            return [self._traced([direct, indirect], trace)]
        if isinstance(value, Material):
            settings = value.model, value.shading, value.render_state, value.tessellation
            return self._traced(*value.trace(self._gamma)), *settings
        if isinstance(value, Scene):
            around = [one for one in (value.ambient, value.background) if _is_users_ambient(one)]
            return value._arguments(), *map(self._ambient, around)
        if isinstance(value, Object | Record):
            return type(value), value._arguments()
        if isinstance(value, _NAMED):
            return getattr(value, "__module__", None), value.__name__
        if isinstance(value, types.FunctionType):  # One that no trace covers counts by its code.
            from lightlab.base import pickling

            return [pickling.dumps(value)]
        # Anything else is what it pickles as.
        reduced = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        return [*reduced[:3], *(list(items or ()) for items in reduced[3:5])]

    def _ambient(self, ambient: Any) -> str:
        direction = symbol("direction", 3)
        with Trace(FRAME, self._gamma) as trace:
            roots = [ambient.diffuse(direction), ambient.glossy(direction, symbol("roughness"))]
            return self._traced([*roots, ambient.backdrop(direction)], trace)

    def _traced(self, roots: Sequence[Value | None], trace: Trace) -> str:
        """Nodes count by the data that they read, since its places change when it is pickled."""
        sources = [self._source(source) for source in trace.sources]
        found: dict[int, str] = {}
        for node in walk(root for root in roots if root is not None):
            attr = node.attr
            if node.op == "uniform" and attr[0] == trace.index:
                attr = list(map(float, trace.numbers[attr[1] : attr[1] + node.width]))
            elif node.op in _LOOKUPS:
                attr = sources[attr[1]]
            below = (found[arg.serial] for arg in node.args)
            found[node.serial] = digest([f"{node.op} {node.width} {attr}", *below])
        tops = ["" if root is None else found[root.serial] for root in roots]
        return digest([*tops, *sorted(set(sources))])

    def _source(self, source: Any) -> str:
        """A texture's table serves all its copies that differ in tiling or channel."""
        if not (isinstance(source, tuple) and isinstance(texture := source[0], Texture)):
            return self._digest(source)
        if texture not in self._images:
            self._images[texture] = self._digest(texture.image)
        return self._digest([self._images[texture], both(texture.wrap), texture.filter, source[1]])


def _is_users_ambient(value: Any) -> bool:
    """Ours are known by their arguments. A user's class has code that may change."""
    return isinstance(value, Ambient) and not type(value).__module__.startswith("lightlab.")


def digest(texts: Iterable[str]) -> str:
    """One digest of several, or of any lines of text."""
    running = hashlib.sha256()
    for text in texts:
        running.update(text.encode(errors="backslashreplace") + b"\n")
    return running.hexdigest()
