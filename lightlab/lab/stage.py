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
from lightlab.shading.functions import dot, length, lerp, smoothstep
from lightlab.shading.graph import Value
from lightlab.shading.inputs import Surface
from lightlab.shading.model import Model
from lightlab.shading.sh9 import SH9

# A list or tuple is the passes of one look, as an `Object` takes them.
Subject = Model | Shader | Sequence[Model | Shader]
Setting = Scene | Object | Mesh | None

CLAY = (0.7, 0.63, 0.56)  # dark enough to leave room for a highlight
# In the camera's axes: far enough to the side that the terminator is in full view.
_KEY_LIGHT = (-0.72, 0.58, 0.36)
_FLOOR_REACH = 2.8  # times the subject's


class Prop(Object):
    """An object that keeps its own material when a model or a material is put on its scene."""


class _Room(SH9):
    """A dim sky whose reflections show a floor, a horizon and a window, so that gloss reads."""

    def glossy(self, direction: Value, roughness: Value) -> Value:
        """While tracing: `reflection`, for a unit direction."""
        blur = 0.02 + 1.5 * roughness * roughness
        above = smoothstep(-blur, blur, direction.y)
        window = smoothstep(0.96 - blur / 2, 0.96 + blur / 2, dot(direction, (-0.95, 0.3, -0.1)))
        pattern = lerp(0.5 - 3 * direction.y, 3 - 2.4 * direction.y, above) + 9 * window
        return super().glossy(direction, roughness) * lerp(pattern, 1, roughness)


_FILL = _Room(SOFT_SKY.coefficients * 0.6)


@functools.lru_cache(maxsize=4)
def _showroom(aspect: float) -> Scene:
    # Turned so that the key light's highlight falls on the smooth shell.
    placement = transform(rotate=(0, 15, 0))
    return studio(Object(_showpiece(), Material(albedo=CLAY), transform=placement), aspect=aspect)


_showpiece, _plane = functools.cache(meshes.showpiece), functools.cache(meshes.plane)


def studio(setting: Setting = None, *, aspect: float = 1.0) -> Scene:
    """A mesh or an object on a floor, under a key light and a dim sky. A scene stays as it is.

    The default is the showpiece. It is framed for a picture `aspect` times as wide as it is high.
    """
    if setting is None:
        return _showroom(aspect)
    if isinstance(setting, Scene):
        return setting
    if not isinstance(setting, Object):
        setting = Object(setting, Material(albedo=CLAY))
    return floored(Scene(setting), aspect=aspect)


def floored(scene: Scene, *, aspect: float = 1.0) -> Scene:
    """A scene's objects in the studio, in place of its lights and its camera.

    They cast shadows and receive none, since their own would erase the light that models such as
    half-Lambert wrap around them.
    """
    objects = [item.replace(receive_shadows=False) for item in scene.objects]
    outlines = [item.to_world(item.mesh.extremes) for item in objects if len(item.mesh.faces)]
    if not outlines:
        return scene
    points = np.vstack(outlines)
    low, high = points.min(0), points.max(0)
    middle, reach = (low + high) / 2, float((high - low).max()) / 2 or 1.0
    below = (middle[0], low[1] - 0.002 * reach, middle[2])  # a flat subject must stay in front
    floor = Prop(
        _plane(),
        _floor_material(scene.color_space == "gamma"),
        transform=transform(translate=below, scale=_FLOOR_REACH * reach),
        cast_shadows=False,
    )
    camera = Camera.framing(points, aspect=aspect).orbit(zoom=0.94)
    key = DirectionalLight(_KEY_LIGHT @ np.array(camera.axes), shadows=True, shadow_size=1024)
    return scene.replace(objects=[*objects, floor], lights=key, camera=camera, ambient=_FILL)


@functools.cache
def _floor_material(gamma: bool) -> Material:
    def pool_of_light(s: Surface, lit: Any) -> Any:
        """Darker under the subject, which hides the sky there, and fading into the background."""
        radius = length(s.uv * 2 - 1)
        open_sky = lerp(0.25, 1, smoothstep(0, 0.38, radius))
        return lerp(rgb(BACKGROUND, gamma), lit * open_sky, (1 - smoothstep(0, 1, radius)) ** 2)

    return Material(albedo="#7f838c", final=pool_of_light)


def staged(subject: Subject | Scene, setting: Setting = None) -> Scene:
    """`subject` on `studio(setting)`. A scene as the subject stays as it is.

    A model relights the scene's materials, which keep their textures. A material, a loaded shader
    or a list of passes replaces them.
    """
    if isinstance(subject, Scene):
        return subject
    scene, look = studio(setting), checked(subject)
    if isinstance(look, Model):
        return recast(scene, Scene(actors(scene)).with_model(look).objects)
    return recast(scene, [item.replace(material=look) for item in actors(scene)])


def actors(scene: Scene) -> list[Object]:
    """The objects that are not props."""
    return [item for item in scene.objects if not isinstance(item, Prop)]


def recast(scene: Scene, objects: Sequence[Object]) -> Scene:
    """A copy with `objects` in the places of its actors."""
    others = iter(objects)
    return scene.replace(
        objects=[item if isinstance(item, Prop) else next(others) for item in scene.objects]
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
        return _material_label(subject)
    return repr(subject) if isinstance(subject, Model | Shader) else type(subject).__name__


def _material_label(material: Material) -> str:
    words, plain = ["unlit" if material.model is None else repr(material.model)], Material()
    for name in ("albedo", "emission", "alpha", "shading"):
        if (value := getattr(material, name)) != getattr(plain, name) and not callable(value):
            words.append(f"{name}={brief(value)}")
    return ", ".join(words)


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
    """`arguments.brief` for an item of a user's list: it may be NumPy's, and words go unquoted."""
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.size <= 4):
        value = value.tolist()
    if isinstance(value, str):
        return value
    return arguments.brief(tuple(value) if isinstance(value, list) else value)
