"""Models, materials and shaders side by side."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.lab import sheet, stage
from lightlab.lab.difference import Difference
from lightlab.lab.pictures import screen_colors
from lightlab.rendering import display
from lightlab.rendering.frame import Frame
from lightlab.rendering.renderer import Renderer, Size
from lightlab.scene.material import Material, Shader
from lightlab.scene.scene import Scene
from lightlab.shading.model import Model

MOST_PICTURES, MOST_PIXELS = 1024, 2**27
_WIDEST_ROW = 5


class Comparison(sheet.Picture):
    """What `ll.compare` returns: a labelled grid that shows itself in Jupyter.

    `frames` and `labels` are in reading order, `columns` to a row. `comparison[i]` or
    `comparison[label]` is a `Frame`, and `np.asarray(comparison)` all their colours. `differences`
    holds each frame's `Difference` from the first of its row, if those were asked for.
    """

    def __init__(
        self,
        frames: Sequence[Frame],
        labels: Sequence[str],
        columns: int,
        differences: Sequence[Difference] = (),
    ) -> None:
        self.frames, self.labels, self.columns = tuple(frames), tuple(labels), columns
        self.differences = tuple(differences)

    def rows(self) -> list[range]:
        """The indices of the frames in each row."""
        return [
            range(len(self))[at : at + self.columns] for at in range(0, len(self), self.columns)
        ]

    def tile(self, index: int) -> sheet.Tile:
        """One frame as a screen shows it, and its label."""
        return sheet.Tile(self.frames[index].image(), self.labels[index])

    def image(self) -> NDArray[np.uint8]:
        """The labelled grid, as `(height, width, 3)` sRGB bytes."""
        # One scale for all the error maps, so that they can be compared.
        peak = max((float(item.error.max()) for item in self.differences), default=0)
        rows: list[list[sheet.Tile | None]] = []
        for row in self.rows():
            rows.append([self.tile(at) for at in row])
            if self.differences and len(row) > 1:
                rows.append([None, *(self.differences[at].tile(peak) for at in row[1:])])
        return sheet.compose(rows)

    def __len__(self) -> int:
        return len(self.frames)

    def __iter__(self) -> Iterator[Frame]:
        return iter(self.frames)

    def __getitem__(self, key: int | str) -> Frame:
        if not isinstance(key, str):
            return self.frames[key]
        if key not in self.labels:
            raise KeyError(f"no picture is labelled {key!r}.{arguments.suggest(key, self.labels)}")
        return self.frames[self.labels.index(key)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array([frame.color for frame in self.frames], dtype)

    def __repr__(self) -> str:
        return f"<Comparison of {arguments.describe(list(self.labels))}>"


def compare(
    *subjects: Any,
    mesh: Any = None,
    scene: Any = None,
    parameters: Mapping[str, Iterable[Any]] | None = None,
    labels: Sequence[str] | None = None,
    columns: int | None = None,
    difference: bool = False,
    size: Size = 280,
    samples: int = 4,
    exposure: float = 0.0,
    tone_map: str | None = None,
) -> Comparison:
    """Renders models, materials, loaded shaders or whole scenes side by side, with labels.

    A dict names its subjects. They are shown on the showpiece, on a `mesh` in the same studio, or
    on a `scene`; a list or a dict of those gives a row to each. `parameters` maps names to lists of
    values: the last runs along a row, and the others down the rows. `difference` adds error maps
    against the first picture of each row. `size` is that of one picture.
    """
    named = stage.labelled(subjects, labels)
    renderer, grid = Renderer(size, samples=samples), _grid(parameters)
    settings = _settings(mesh, scene, renderer.size[0] / renderer.size[1])
    difference = arguments.flag("difference", difference)
    exposure, tone_map = display.checked(exposure, tone_map)
    count = len(settings) * len(named) * math.prod(map(len, grid.values()))
    _check_extent(count, renderer.size)
    if columns is not None:
        columns = min(arguments.integer("columns", columns, 1, MOST_PICTURES), count)
    elif grid:
        columns = len(list(grid.values())[-1])
    elif difference or len(settings) > 1:
        columns = len(named) if len(named) > 1 else count
    else:
        columns = math.ceil(count / math.ceil(count / _WIDEST_ROW))
    variants = [variant for item in named for variant in _variants(*item, grid)]
    frames, captions = [], []
    for place, setting in settings:
        for name, subject in variants:
            frame = renderer.render(stage.staged(subject, setting))
            frames.append(frame.toned(tone_map, exposure=exposure))
            captions.append(f"{name} on {place}" if place else name)
    return Comparison(
        frames, captions, columns, _differences(frames, columns) if difference else ()
    )


def _settings(mesh: Any, scene: Any, aspect: float) -> list[tuple[str, Scene]]:
    if mesh is not None and scene is not None:
        raise TypeError("give a mesh or a scene, not both")
    given = scene if mesh is None else mesh
    if isinstance(given, Mapping):
        found = [(str(name), item) for name, item in given.items()]
    else:
        found = [("", item) for item in (given if isinstance(given, list | tuple) else [given])]
    if not found:
        raise ValueError(f"{'scene' if mesh is None else 'mesh'} must not be empty")
    return [(name, stage.studio(item, aspect=aspect)) for name, item in found]


def _grid(parameters: Any) -> dict[str, list[Any]]:
    if parameters is None:
        return {}
    if not isinstance(parameters, Mapping):
        raise TypeError(
            "parameters must be a dict such as {'gloss': [5, 20, 80]}, "
            f"not {arguments.describe(parameters)}"
        )
    grid = {}
    for name, values in parameters.items():
        listed = isinstance(values, Iterable) and not isinstance(values, str)
        grid[name] = list(itertools.islice(values, MOST_PICTURES + 1)) if listed else []
        if not grid[name]:
            raise ValueError(
                f"parameters[{name!r}] must be a list of values, not {arguments.describe(values)}"
            )
    return grid


def _check_extent(count: int, size: tuple[int, int]) -> None:
    if count > MOST_PICTURES or count * size[0] * size[1] > MOST_PIXELS:
        raise ValueError(
            f"a comparison holds at most {MOST_PICTURES} pictures and {MOST_PIXELS:,} pixels, not "
            f"{count} of {size[0]}×{size[1]}; ll.sweep renders larger sets"
        )


def _variants(name: str, subject: Any, grid: dict[str, list[Any]]) -> Iterator[tuple[str, Any]]:
    """The subject with each combination of the grid's values, and its label."""
    if not grid:
        yield name, subject
        return
    if not isinstance(subject, Model | Shader):
        raise TypeError(f"parameters apply to a model, a material or a shader, not to {name}")
    for values in itertools.product(*grid.values()):
        changes = dict(zip(grid, values, strict=True))
        shown = ", ".join(f"{key}={stage.brief(value)}" for key, value in changes.items())
        yield f"{name}: {shown}", _changed(subject, changes)


def _changed(subject: Model | Shader, changes: dict[str, Any]) -> Model | Shader:
    """A name that a material's model lacks may be the material's own, such as `albedo`."""
    if not isinstance(subject, Material):
        return subject(**changes)
    own = {name for name in changes if name in subject._fields and name not in subject.parameters}
    tuned = subject(**{name: changes[name] for name in changes if name not in own})
    return tuned.replace(**{name: changes[name] for name in own})


def _differences(frames: Sequence[Frame], columns: int) -> list[Difference]:
    colors = [screen_colors("frame", frame, None, None) for frame in frames]
    return [Difference(colors[at - at % columns], item) for at, item in enumerate(colors)]
