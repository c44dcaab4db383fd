"""Scenes and meshes from files."""

import functools
import os
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from lightlab.base import arguments, images
from lightlab.base.saving import PathLike
from lightlab.files import fbx, gltf, obj, ply, stl
from lightlab.files.source import Part, Source
from lightlab.scene.mesh import CREASE_ANGLE, Mesh
from lightlab.scene.scene import Object, Scene
from lightlab.scene.surfaces import joined
from lightlab.scene.transforms import transform
from lightlab.shading.environment import Environment
from lightlab.shading.sky import sky

READERS: dict[str, Callable[[Source], list[Part]]] = {
    ".obj": obj.read,
    ".ply": ply.read,
    ".stl": stl.read,
    ".gltf": gltf.read,
    ".glb": gltf.read,
    ".fbx": fbx.read,
}
_UPRIGHT = {"y": np.eye(4), "z": transform(rotate=(-90, 0, 0))}


def load(path: PathLike, *, crease_angle: float = CREASE_ANGLE, up: str | None = None) -> Scene:
    """The objects and materials of an OBJ, PLY, STL, glTF, GLB or FBX file, framed and lit.

    Normals that the file lacks are made, hard where faces meet at over `crease_angle` degrees.
    `up` is the file's upward axis, "y" or "z". By default it is "z" for STL and for Blender's PLY,
    and "y" for the rest.
    """
    objects = _read(Source(_checked(path), crease_angle, wants_materials=True), up)
    metal = any(item.material.parameters.get("metallic") for item in objects)
    return Scene(objects, ambient=_surroundings() if metal else None)


def load_mesh(path: PathLike, *, crease_angle: float = CREASE_ANGLE, up: str = "y") -> Mesh:
    """All the triangles of a file that `load` reads, as one mesh in the file's own coordinates.

    `up="z"` turns it so that the file's +Z becomes +Y.
    """
    objects = _read(Source(_checked(path), crease_angle, wants_materials=False), up)
    return joined([_in_place(item) for item in objects])


class _Surroundings(Environment):
    """Gives metal something to mirror, and stays out of the background."""

    is_scenery = False


@functools.cache
def _surroundings() -> _Surroundings:
    day = sky(256, sun_intensity=0, ground=(0.3, 0.28, 0.25))
    # Dimmed to go with the key light, and paled so that it does not tint everything blue.
    return _Surroundings(0.25 * day + 0.5 * day.mean(-1, keepdims=True))


def _in_place(item: Object) -> Mesh:
    unmoved = (item.transform == np.eye(4)).all()
    return item.mesh if unmoved else item.mesh.transformed(item.transform)


def _checked(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, not {arguments.describe(path)}")
    if "://" in os.fspath(path):
        raise ValueError(f"path must name a file on this computer, not {path}; download it first")
    file = Path(path).expanduser()
    if file.suffix.lower() not in READERS:
        raise ValueError(f"cannot load {path}: its name must end in {', '.join(READERS)}")
    return file


def _read(source: Source, up: str | None) -> list[Object]:
    up = None if up is None else arguments.word("up", up, _UPRIGHT)
    try:
        images.refuse_stand_in(source.data)
        # A damaged file's NaN and infinity get their error from Mesh.
        with np.errstate(all="ignore"):
            parts = READERS[source.path.suffix.lower()](source)
            upright = _UPRIGHT[up or source.up].copy()
            upright[:3, 3] = upright[:3, :3] @ source.origin
            objects = [
                Object(mesh, material, transform=upright @ placement)
                for mesh, material, placement in parts
                if len(mesh.faces)
            ]
        if not objects:
            raise ValueError(
                "it has no triangles; it may be cut short, or hold only points or lines"
            )
    except ImportError, MemoryError, OSError:
        raise
    except ValueError as error:
        raise ValueError(f"cannot load {source.path}: {error}") from error
    except Exception as error:  # The libraries fail on a damaged file in ways of their own.
        raise ValueError(f"cannot load {source.path}: it is damaged ({error!r})") from error
    for message in source.warnings:
        warnings.warn(f"{source.path}: {message}", stacklevel=3)
    return objects
