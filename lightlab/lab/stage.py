"""The scene that models are shown on, and how a model or a material is put on a scene."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lightlab.base import arguments
from lightlab.base.color import rgb
from lightlab.scene import meshes
from lightlab.scene.camera import Camera
from lightlab.scene.lights import DirectionalLight
from lightlab.scene.material import Material, Shader
from lightlab.scene.mesh import Mesh
from lightlab.scene.scene import BACKGROUND, SOFT_SKY, Object, Scene
from lightlab.scene.transforms import transform
from lightlab.shading.functions import length, lerp, smoothstep
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model
from lightlab.shading.sh9 import SH9

# A list or tuple is the passes of one look, as an `Object` takes them.
Subject = Model | Shader | Sequence[Model | Shader]
Setting = Scene | Object | Mesh | None

CLAY = (0.66, 0.6, 0.54)  # dark enough to leave room for a highlight
# In the camera's axes: far enough to the side that the terminator is in full view.
_KEY_LIGHT = (-0.7, 0.52, 0.46)
_FILL = SH9(SOFT_SKY.coefficients * 0.6)
_FLOOR_REACH = 2.6  # times the subject's


class Prop(Object):
    """An object that keeps its own material when a model or a material is put on its scene."""


def studio(setting: Setting = None) -> Scene:
    """A mesh or an object on a floor, under a key light and a dim sky. A scene stays as it is.

    The default is the showpiece. The subject casts a shadow and receives none, since its own shadow
    would erase the light that models such as half-Lambert wrap around it.
    """
    if setting is None:
        return _default()
    if isinstance(setting, Scene):
        return setting
    if not isinstance(setting, Object):
        setting = Object(setting, Material(albedo=CLAY), receive_shadows=False)
    return floored(Scene(setting))


def floored(scene: Scene) -> Scene:
    """The objects of a scene in the studio, in place of its lights and its camera."""
    points = np.vstack([item.to_world(item.mesh.extremes) for item in scene.objects] or [[0, 0, 0]])
    if not len(points):
        return scene
    low, high = points.min(0), points.max(0)
    middle, reach = (low + high) / 2, float((high - low).max()) / 2 or 1.0
    below = (middle[0], low[1] - 0.002 * reach, middle[2])  # a flat subject must stay in front
    floor = Prop(
        _floor_mesh(),
        _floor_material(scene.color_space == "gamma"),
        transform=transform(translate=below, scale=_FLOOR_REACH * reach),
        cast_shadows=False,
    )
    camera = Camera.framing(points).orbit(zoom=0.94)
    key = DirectionalLight(
        _KEY_LIGHT @ np.array(camera.axes), intensity=1.1, shadows=True, shadow_size=512
    )
    objects = [item.replace(receive_shadows=False) for item in scene.objects]
    return scene.replace(objects=[*objects, floor], lights=key, camera=camera, ambient=_FILL)


@functools.cache
def _default() -> Scene:
    return studio(meshes.showpiece())


_floor_mesh = functools.cache(meshes.plane)


@functools.cache
def _floor_material(gamma: bool) -> Material:
    def faded(s: Surface, lit: Any) -> Any:
        return lerp(rgb(BACKGROUND, gamma), lit, (1 - smoothstep(0, 1, length(s.uv * 2 - 1))) ** 2)

    return Material(albedo="#6a6e76", final=faded)


def staged(subject: Subject | Scene, setting: Setting = None) -> Scene:
    """`subject` on `studio(setting)`. A scene as the subject stays as it is.

    A model relights the scene's materials, which keep their textures. A material, a loaded shader
    or a list of passes replaces them.
    """
    if isinstance(subject, Scene):
        return subject
    scene, subject = studio(setting), checked(subject)
    actors = [item for item in scene.objects if not isinstance(item, Prop)]
    if isinstance(subject, Model):
        dressed = iter(Scene(actors).with_model(subject).objects)
    else:
        dressed = (item.replace(material=subject) for item in actors)
    return scene.replace(
        objects=[item if isinstance(item, Prop) else next(dressed) for item in scene.objects]
    )


def checked(subject: Any) -> Subject:
    """A model, a material, a loaded shader or a list of passes."""
    passes = subject if isinstance(subject, list | tuple) and subject else [subject]
    if not all(isinstance(item, Model | Shader) for item in passes):
        hint = " Put @ll.model above the function." if callable(subject) else ""
        raise TypeError(
            "expected a lighting model, a material or a loaded shader, "
            f"not {arguments.describe(subject)}.{hint}"
        )
    return subject


def label(subject: Any) -> str:
    """A short name for a subject, which shows the parameters that were changed."""
    if isinstance(subject, list | tuple):
        return " + ".join(map(label, subject))
    if isinstance(subject, Material):
        text = repr(subject)
        return repr(subject.model) if text == f"Material({subject.model!r})" else text
    if isinstance(subject, Model):
        return repr(subject)
    return str(getattr(subject, "name", type(subject).__name__))


def labelled(subjects: Sequence[Any], labels: Sequence[str] | None = None) -> list[tuple[str, Any]]:
    """Each subject with its label. A dict names its values; a sole list stands for its items."""
    if len(subjects) == 1 and isinstance(subjects[0], list | tuple):
        subjects = subjects[0]
    found: list[tuple[str, Any]] = []
    for subject in subjects:
        if isinstance(subject, Mapping):
            found += [(str(name), item) for name, item in subject.items()]
        else:
            found.append((label(subject), subject))
    if not found:
        raise ValueError("give at least one model, such as ll.models.lambert")
    if labels is None:
        return found
    if isinstance(labels, str) or len(labels) != len(found):
        raise ValueError(
            f"labels must be a list of {len(found)} strings, not {arguments.describe(labels)}"
        )
    return [(str(name), item) for name, (_, item) in zip(labels, found, strict=True)]


def brief(value: Any) -> str:
    """A parameter's value, as a label shows it."""
    if isinstance(value, float | np.number):
        return f"{value:.4g}"
    if isinstance(value, tuple | list) or np.ndim(value) == 1:
        return f"({', '.join(map(brief, value))})"
    if callable(value):
        return getattr(value, "__name__", type(value).__name__)
    return str(value)
