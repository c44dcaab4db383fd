"""Finds the line of a model's function where a NaN or an infinity is born."""

import linecache
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightlab.shading.graph import Value, walk
from lightlab.shading.model import Model, Traced
from lightlab.shading.state import state

_SIGNS = {"add": "+", "sub": "-", "mul": "*", "div": "/", "pow": "**", "mod": "%"}
_NODES_AT_ONCE = 256


class Culprit(NamedTuple):
    """A line of source, and the operation on it that went wrong, such as "sqrt(-0.3) = nan"."""

    file: str
    line: int
    function: str
    source: str
    operation: str

    def __str__(self) -> str:
        file = Path(self.file)  # a notebook's cell has only a made-up name
        name = f"{file.name} " if file.is_file() else ""
        place = f"{self.operation} in {self.function}, {name}line {self.line}"
        return f"{place}:\n    {self.source}" if self.source else place


Place = tuple[str, int, str]  # file, line, function


def trace_with_places(model: Model) -> tuple[Traced, dict[int, Place]]:
    """Traces a model, and notes where each node, by its serial, was first asked for."""
    places: dict[int, Place] = {}
    here = sys._getframe()

    def note(value: Value) -> None:
        if value.serial not in places and (place := _authors_place(sys._getframe(1), here)):
            places[value.serial] = place

    outer, state.on_node = state.on_node, note
    try:
        return model.trace(), places
    finally:
        state.on_node = outer


def _authors_place(frame: FrameType | None, top: FrameType) -> Place | None:
    """The innermost line that a user wrote, in Python or a shader; else one in the catalogue."""
    catalogue = None
    while frame and frame is not top:
        module = str(frame.f_globals.get("__name__"))
        place = frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name
        if module.partition(".")[0] not in ("lightlab", "numpy"):
            return place
        if module.startswith("lightlab.models"):
            catalogue = catalogue or place
        elif module.startswith("lightlab.unity") and (
            in_shader := getattr(frame.f_locals.get("self"), "source_place", None)
        ):
            return in_shader
        frame = frame.f_back
    return catalogue


def find_culprits(
    root: Value, places: dict[int, Place], run: Callable[[Sequence[Value]], NDArray[Any]]
) -> tuple[Culprit, ...]:
    """What made `root` a NaN, and then what made the infinity that led to it, if one did.

    `run` gives the components of some nodes, side by side, for a few samples where `root` fails.
    """
    nodes = walk([root])
    table = np.hstack(
        [run(nodes[at : at + _NODES_AT_ONCE]) for at in range(0, len(nodes), _NODES_AT_ONCE)]
    )
    # Keeping every node rounds a little differently, so a borderline sample may not fail again.
    failures = table[~np.isfinite(table[:, -root.width :]).all(1)]
    if not len(failures):
        return ()
    columns = np.split(failures[0], np.cumsum([node.width for node in nodes]))
    values = {node.serial: column for node, column in zip(nodes, columns, strict=False)}
    culprits = []
    for is_bad in (np.isnan, np.isinf):
        origin = _origin(root, values, is_bad)
        if is_bad(values[origin.serial]).any() and origin.serial in places:
            file, line, function = places[origin.serial]
            source = linecache.getline(file, line).strip()
            culprits.append(Culprit(file, line, function, source, _operation(origin, values)))
        root = origin
    return tuple(culprits)


def _origin(node: Value, values: dict[int, NDArray[Any]], is_bad: np.ufunc) -> Value:
    """Follows bad arguments down to a node that has none. A branch not taken is innocent."""
    while True:
        suspects = [(arg, is_bad(values[arg.serial])) for arg in node.args]
        if node.op == "where":
            taken = values[node.args[0].serial] != 0
            (first, first_bad), (second, second_bad) = suspects[1:]
            suspects = [(first, first_bad & taken), (second, second_bad & ~taken)]
        guilty = [arg for arg, bad in suspects if bad.any()]
        if not guilty:
            return node
        node = guilty[0]


def _operation(node: Value, values: dict[int, NDArray[Any]]) -> str:
    *operands, result = (_shown(values[item.serial]) for item in (*node.args, node))
    if node.op in _SIGNS:
        left, right = (f"({text})" if text.startswith("-") else text for text in operands)
        return f"{left} {_SIGNS[node.op]} {right} = {result}"
    name = node.attr if node.op == "term" else node.op
    return f"{name}({', '.join(operands)}) = {result}" if operands else result


def _shown(components: NDArray[Any]) -> str:
    # Next to 1 the last digits matter: acos(1.0000001) is a NaN.
    texts = [f"{x}" if 0 < abs(abs(x) - 1) < 1e-3 else f"{x + 0:.3g}" for x in components.tolist()]
    return texts[0] if len(set(texts)) == 1 else f"({', '.join(texts)})"
