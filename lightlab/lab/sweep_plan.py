"""The axes of a sweep, and the scene at each place on them."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from lightlab.base import arguments
from lightlab.lab import stage
from lightlab.lab.fingerprint import Fingerprints, digest
from lightlab.scene.lights import DirectionalLight, LightSource
from lightlab.scene.material import Material, Shader
from lightlab.scene.scene import Object, Scene
from lightlab.shading.model import Model
from lightlab.shading.parameters import is_function
from lightlab.shading.parts import signature_of

FRAMES = 1_000_000
_SCENE_AXES = "light", "lights", "camera", "ambient", "background", "time"
_MATERIAL_AXES = tuple(name for name in Material._fields if name != "model")


class Plan:
    """Frames are numbered in reading order: the last axis changes fastest."""

    def __init__(
        self, subject: Any, setting: Any, parameters: Mapping[str, Any], keywords: Mapping[str, Any]
    ) -> None:
        if twice := parameters.keys() & keywords.keys():
            raise TypeError(f"{min(twice)} is given both in parameters and as a keyword")
        self.values: dict[str, list[Any]] = {}
        self.labels: dict[str, list[Any]] = {}
        for name, given in {**parameters, **keywords}.items():
            self.values[name], self.labels[name] = _axis(name, given)
        self.shape = tuple(map(len, self.values.values()))
        self.count = math.prod(self.shape)
        if not self.values:
            raise TypeError("give at least one axis to sweep, such as gloss=[5, 20, 80]")
        if self.count > FRAMES:
            raise ValueError(f"a sweep may have up to {FRAMES:,} frames, not {self.count:,}")
        self.function = subject if is_function(subject) else None
        self._setting = None if setting is None else stage.studio(setting)
        self.base = Scene() if self.function else as_scene(subject, self._setting)
        # These axes leave the objects alone, so that frames can share them.
        self._outer = [name for name in keywords if name in _SCENE_AXES and not self.function]
        self._inner = [name for name in self.values if name not in self._outer]
        self._latest: tuple[list[int] | None, Scene] = None, self.base
        if self.function:
            _check_function(self.function, self.values)
        else:
            self._check()

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_latest": (None, self.base)}

    def scene(self, number: int) -> Scene:
        """The scene of one frame."""
        places = dict(zip(self.values, np.unravel_index(number, self.shape), strict=True))
        inner = [int(places[name]) for name in self._inner]
        latest = self._latest
        if latest[0] != inner:
            latest = self._latest = inner, self._dressed(inner)
        return _around(latest[1], {name: self.values[name][places[name]] for name in self._outer})

    def fingerprint(self) -> str:
        """A digest of all the scenes. Each is traced, as a function may branch on a parameter."""
        of = Fingerprints()
        places = itertools.product(*(range(len(self.values[name])) for name in self._inner))
        dressed = digest(of(self._dressed(inner)) for inner in places)
        outer = (
            _around(self.base.replace(objects=()), {name: value})
            for name in self._outer
            for value in self.values[name]
        )
        return of([dressed, self._outer, digest(map(of, outer))])

    def _dressed(self, places: Iterable[int]) -> Scene:
        values = {name: self.values[name][at] for name, at in zip(self._inner, places, strict=True)}
        if self.function:
            if (subject := self.function(**values)) is None:
                raise TypeError("the function to sweep must return a scene, a material or a model")
            return as_scene(subject, self._setting)
        scene = stage.staged(values.pop("model"), self.base) if "model" in values else self.base
        return _tuned(scene, values) if values else scene

    def _check(self) -> None:
        """Tries each name and each value, so that a long run does not fail near its end."""
        scenes = [stage.staged(model, self.base) for model in self.values.get("model", ())]
        shaders = [shader for scene in scenes or [self.base] for shader in _shaders(scene)]
        for name, values in self.values.items():
            if name in self._outer:
                for value in values:
                    _around(self.base, {name: value})
            elif name != "model":
                if not (taker := next((one for one in shaders if name in _names(one)), None)):
                    known = dict.fromkeys(name for one in shaders for name in _names(one))
                    known |= dict.fromkeys(["model", *_SCENE_AXES])
                    raise TypeError(
                        f"nothing in the scene takes {name!r}; an axis may be "
                        f"{', '.join(known)}.{arguments.suggest(name, known)}"
                    )
                for value in values:
                    _changed(taker, {name: value})


def setting(mesh: Any, scene: Any) -> Any:
    """The one of the two that was given, if either was."""
    if mesh is not None and scene is not None:
        raise TypeError("give a mesh or a scene, not both")
    return scene if mesh is None else mesh


def as_scene(subject: Any, setting: Any) -> Scene:
    """A scene as it is, a mesh or an object in the studio, or a look on `setting`."""
    if subject is None:
        return stage.studio(setting)
    if isinstance(subject, Scene | Object) or hasattr(subject, "faces"):
        if setting is not None:
            raise TypeError("mesh and scene are for showing a model or a material, not a scene")
        return stage.studio(subject)
    return stage.staged(subject, setting)


def _check_function(function: Any, axes: dict[str, Any]) -> None:
    try:
        signature_of(function).bind(**axes)
    except TypeError as error:
        raise TypeError(
            f"a function to sweep takes the axes ({', '.join(axes)}) by keyword: {error}. "
            "If it is a lighting model, put @ll.model above it."
        ) from None


def _axis(name: Any, given: Any) -> tuple[list[Any], list[Any]]:
    """An axis's values, and a number or a text to label each."""
    if not isinstance(name, str):
        raise TypeError(f"an axis's name must be a string, not {arguments.describe(name)}")
    if isinstance(given, str) or not np.iterable(given):
        raise TypeError(f"{name} must be a list of values, not {arguments.describe(given)}")
    keys = list(itertools.islice(given, FRAMES + 1))
    if not keys:
        raise ValueError(f"{name} must hold at least one value")
    keys = [key.item() if isinstance(key, np.generic) else key for key in keys]
    values = list(given.values()) if isinstance(given, Mapping) else keys
    labels = [_label(key, place) for place, key in enumerate(keys)]
    return values, labels


def _label(value: Any, place: int) -> Any:
    if isinstance(value, str | int | float):
        return value
    if isinstance(value, Model | Shader):
        return stage.label(value)
    if isinstance(value, DirectionalLight):
        value = value.direction
    value = getattr(value, "position", value)
    numeric = np.iterable(value) and all(map(np.isscalar, value))
    return stage.brief(value) if numeric or value is None else f"#{place}"


def _around(scene: Scene, changes: dict[str, Any]) -> Scene:
    """`scene` with other lights, camera and so on. A direction aims its first light anew."""
    for name in changes.keys() & {"light", "lights"}:
        lights = changes.pop(name)
        if isinstance(lights, tuple | list | np.ndarray) and any(map(np.isscalar, lights)):
            lights = _aimed(scene, lights)
        changes["lights"] = lights
    return scene.replace(**changes) if changes else scene


def _aimed(scene: Scene, direction: Any) -> list[LightSource]:
    first, *rest = scene.lights or [None]
    sun = first if isinstance(first, DirectionalLight) else DirectionalLight((0, 1, 0))
    return [sun.replace(direction=direction), *filter(None, rest)]


def _shaders(scene: Scene) -> list[Shader]:
    actors = (item for item in scene.objects if not isinstance(item, stage.Prop))
    return list(dict.fromkeys(shader for item in actors for shader in item.materials))


def _names(shader: Shader) -> list[str]:
    return [*shader.parameters, *(_MATERIAL_AXES if isinstance(shader, Material) else ())]


def _changed(shader: Shader, values: dict[str, Any]) -> Shader:
    """`shader` with those of `values` that it takes."""
    names = values.keys() & _names(shader)
    parameters = {name: values[name] for name in names if name in shader.parameters}
    inputs = {name: values[name] for name in names - parameters.keys()}
    shader = shader(**parameters) if parameters else shader
    return shader.replace(**inputs) if inputs else shader


def _tuned(scene: Scene, values: dict[str, Any]) -> Scene:
    changed = {shader: _changed(shader, values) for shader in _shaders(scene)}
    return scene.replace(
        objects=[
            item
            if isinstance(item, stage.Prop)
            else item.replace(material=[changed[shader] for shader in item.materials])
            for item in scene.objects
        ]
    )
