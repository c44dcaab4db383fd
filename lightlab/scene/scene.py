"""Objects, and the scene that holds them."""

import itertools
import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from types import EllipsisType
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lightlab.base import arguments, limits, vectors
from lightlab.base.color import Color, color
from lightlab.base.frozen import Frozen
from lightlab.scene.camera import DEFAULT_SIDE, Camera
from lightlab.scene.lights import DirectionalLight, LightSource
from lightlab.scene.material import Material, Shader
from lightlab.scene.mesh import Mesh, as_mesh
from lightlab.shading.ambient import Ambient
from lightlab.shading.model import Model
from lightlab.shading.sh9 import SH9

BACKGROUND = "#23262c"
KEY_LIGHT = (-0.62, 0.56, 0.55)  # in the camera's axes: from the upper left
# Brighter and cooler from above, so that the unlit side keeps its shape.
SOFT_SKY = SH9(
    [(0.42, 0.45, 0.52), (0.17, 0.19, 0.25), (0, 0, 0), (0.04, 0.04, 0.05), *[(0, 0, 0)] * 5]
)

_IDENTITY = arguments.read_only(np.eye(4))
_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_CROWD = 100
_DEFAULT_AXES = vectors.axes(DEFAULT_SIDE)


class Object(Frozen):
    """A mesh, placed by a 4×4 `transform` and drawn with a material.

    A list of materials draws it once with each, in order. A model stands for `Material(model)`.
    """

    mesh: Mesh
    material: Any
    transform: NDArray[np.float64]
    cast_shadows: bool
    receive_shadows: bool
    materials: tuple[Shader, ...]  # `material`, always as a tuple
    mirrored: bool

    def __init__(
        self,
        mesh: Mesh,
        material: Shader | Model | Sequence[Shader | Model] | None = None,
        *,
        transform: ArrayLike | None = None,
        cast_shadows: bool = True,
        receive_shadows: bool = True,
    ) -> None:
        several = isinstance(material, list | tuple)
        materials = tuple(map(as_shader, material if several else [material]))  # type: ignore[arg-type]
        matrix = _IDENTITY if transform is None else arguments.array("transform", transform, (4, 4))
        x, y, z, last = matrix.tolist()
        if max(map(abs, x + y + z)) > arguments.LARGEST:
            raise ValueError(f"transform must be within ±{arguments.LARGEST:g}, not {x, y, z}")
        if last != [0, 0, 0, 1] and not np.allclose(last, (0, 0, 0, 1)):
            raise ValueError(
                f"transform's last row must be (0, 0, 0, 1), not {last}; "
                "the translation goes in the last column"
            )
        self._store(
            mesh=as_mesh("mesh", mesh),
            material=materials if several else materials[0],
            transform=matrix,
            cast_shadows=arguments.flag("cast_shadows", cast_shadows),
            receive_shadows=arguments.flag("receive_shadows", receive_shadows),
            materials=materials,
            mirrored=vectors.dot(x, vectors.cross(y, z)) < 0,
        )

    def to_world(self, points: NDArray[Any]) -> NDArray[np.float64]:
        """`(n, 3)` points of the mesh, in world space."""
        return _moved(points, self.transform)

    @cached_property
    def _placement(self) -> tuple[weakref.ref[Mesh], bytes]:
        """Equal for objects that fill the same space. It does not keep the mesh alive."""
        return weakref.ref(self.mesh), self.transform.tobytes()

    @cached_property
    def corners(self) -> NDArray[np.float64]:
        """`(8, 3)`: the corners of the mesh's box, in world space."""
        return arguments.read_only(self.to_world(box_corners(self.mesh.bounds)))

    @cached_property
    def center(self) -> arguments.Vector3:
        """The middle of that box."""
        x, y, z = ((self.corners[0] + self.corners[7]) / 2).tolist()
        return x, y, z


@lru_cache(maxsize=8)
def _framing(placements: tuple[tuple[weakref.ref[Mesh], bytes], ...], aspect: float) -> Camera:
    """Frames the meshes' outermost vertices, or in a crowd their boxes."""
    points = [np.zeros((0, 3))]
    for reference, matrix in placements:
        mesh = reference()
        assert mesh is not None
        outline = box_corners(mesh.bounds) if len(placements) > _CROWD else mesh.extremes
        points.append(_moved(outline, np.frombuffer(matrix).reshape(4, 4)))
    return Camera.framing(np.concatenate(points), aspect=aspect)


@lru_cache(maxsize=8)
def _key_light(axes: vectors.Axes) -> DirectionalLight:
    # With the sky, the brightest side of a white object comes to about 1.
    return DirectionalLight(np.dot(KEY_LIGHT, axes), intensity=0.85)


def _moved(points: NDArray[Any], matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def box_corners(bounds: NDArray[Any]) -> NDArray[np.float64]:
    """`(8, 3)`: the corners of the box between a lowest and a highest one."""
    return bounds[_CORNERS, (0, 1, 2)]


def as_shader(material: Any) -> Shader:
    """A material, from one, from a model, or from None for plain grey."""
    if isinstance(material, Shader):
        return material
    if material is None:
        return Material()
    if isinstance(material, Model) or callable(material):
        return Material(material)
    raise TypeError(
        f"material must be a Material, a model or a shader, not {arguments.describe(material)}"
    )


class Scene(Frozen):
    """Objects, their lights and a camera. What is left out is chosen to show the objects well.

    `ambient` is a colour, an `SH9`, an `AmbientCube` or an `Environment`. Left out, it is a soft
    sky if `lights` is left out too, and otherwise black. `background` is a colour, any kind of
    ambient, or None for a transparent one. `color_space="gamma"` decodes and encodes nothing.
    """

    objects: tuple[Object, ...]
    ambient: Color | Ambient
    color_space: str
    time: float
    _given: dict[str, Any]

    def __init__(
        self,
        objects: Object | Mesh | Iterable[Object | Mesh] = (),
        *,
        lights: LightSource | Iterable[LightSource] | None = None,
        camera: Camera | None = None,
        ambient: Color | Ambient | None = None,
        background: Color | Ambient | EllipsisType | None = ...,
        color_space: str = "linear",
        time: float = 0.0,
    ) -> None:
        if lights is not None:
            lights = _all("lights", lights, LightSource)
            if len(lights) > limits.LIGHTS:
                raise ValueError(f"lights must hold at most {limits.LIGHTS}, not {len(lights)}")
        if ambient is None:
            ambient = SOFT_SKY if lights is None else 0.0
        if camera is not None:
            arguments.instance("camera", camera, Camera)
        if background is not None and background is not ... and not isinstance(background, Ambient):
            background = color("background", background)
        self._store(
            objects=_all("objects", objects, Object),
            ambient=ambient if isinstance(ambient, Ambient) else color("ambient", ambient),
            color_space=arguments.word("color_space", color_space, ("linear", "gamma")),
            time=arguments.number("time", time),
            _given={"lights": lights, "camera": camera, "background": background},
        )

    def _arguments(self) -> dict[str, Any]:
        given = self._given
        return {
            name: given[name] if name in given else getattr(self, name) for name in self._fields
        }

    @property
    def camera(self) -> Camera:
        """The given camera, or one that frames the objects in a square picture."""
        return self.camera_for(1.0)

    def camera_for(self, aspect: float) -> Camera:
        """The camera of a picture that is `aspect` times as wide as it is high."""
        if self._given["camera"] is not None:
            return self._given["camera"]
        shown = [item._placement for item in self.objects if len(item.mesh.faces)]
        return _framing(tuple(shown), aspect)

    @cached_property
    def lights(self) -> tuple[LightSource, ...]:
        """The given lights, or a key light to the upper left of the camera."""
        if self._given["lights"] is not None:
            return self._given["lights"]
        camera = self._given["camera"]
        return (_key_light(camera.axes if camera else _DEFAULT_AXES),)

    @property
    def background(self) -> Color | Ambient | None:
        """The given background, or else an `Environment` that lights the scene, or a dark grey."""
        if self._given["background"] is not ...:
            return self._given["background"]
        scenery = isinstance(self.ambient, Ambient) and self.ambient.is_scenery
        return self.ambient if scenery else BACKGROUND

    def with_model(self, model: Model) -> Self:
        """A copy whose lit materials use `model`, and keep their textures and all else."""
        arguments.instance("model", model, Model)
        changed: dict[int, Shader] = {}

        def relit(material: Shader) -> Shader:
            if not isinstance(material, Material) or material.model is None:
                return material
            if id(material) not in changed:
                changed[id(material)] = material.replace(model=model)
            return changed[id(material)]

        def materials(item: Object) -> Any:
            several = isinstance(item.material, tuple)
            return tuple(map(relit, item.materials)) if several else relit(item.material)

        return self.replace(
            objects=[item.replace(material=materials(item)) for item in self.objects]
        )


def _all(name: str, given: Any, kind: type) -> tuple[Any, ...]:
    """One or many, as a tuple. A bare mesh stands for a grey object."""
    items = tuple(given) if np.iterable(given) and not isinstance(given, str) else (given,)
    if all(issubclass(found, kind) for found in set(map(type, items))):
        return items
    if kind is Object:
        items = tuple(Object(item) if hasattr(item, "faces") else item for item in items)
    for item in items:
        if not isinstance(item, kind):
            hint = " Its .to_mesh() will do." if hasattr(item, "to_mesh") else ""
            raise TypeError(
                f"{name} must hold lightlab {name}, not {arguments.describe(item)}.{hint}"
            )
    return items
