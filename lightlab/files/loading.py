"""Scenes and meshes from files."""

import os
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from lightlab.base import arguments
from lightlab.base.saving import PathLike
from lightlab.files import fbx, gltf, obj, ply, stl
from lightlab.files.source import Part, Source
from lightlab.scene.mesh import CREASE_ANGLE, Mesh
from lightlab.scene.scene import Object, Scene
from lightlab.scene.surfaces import joined
from lightlab.scene.transforms import transform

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
    `up` is the file's upward axis, "y" or "z". By default it is "z" for STL and "y" for the rest.
    """
    file = _checked(path)
    if up is None:
        up = "z" if file.suffix.lower() == ".stl" else "y"
    parts = _read(Source(file, crease_angle, wants_materials=True), up)
    return Scene([Object(part.mesh, part.material, transform=part.transform) for part in parts])


def load_mesh(path: PathLike, *, crease_angle: float = CREASE_ANGLE, up: str = "y") -> Mesh:
    """All the triangles of a file that `load` reads, as one mesh in the file's own coordinates.

    `up="z"` turns it so that the file's +Z becomes +Y.
    """
    parts = _read(Source(_checked(path), crease_angle, wants_materials=False), up)
    return joined(
        [mesh if (at == np.eye(4)).all() else mesh.transformed(at) for mesh, _, at in parts]
    )


def _checked(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"path must be a file name, not {arguments.describe(path)}")
    if "://" in os.fspath(path):
        raise ValueError(f"path must name a file on this computer, not {path}; download it first")
    file = Path(path).expanduser()
    if file.suffix.lower() not in READERS:
        raise ValueError(f"cannot load {path}: its name must end in {', '.join(READERS)}")
    return file


def _read(source: Source, up: str) -> list[Part]:
    upright = _UPRIGHT[arguments.word("up", up, _UPRIGHT)]
    try:
        # A damaged file's NaN and infinity get their error from Mesh.
        with np.errstate(all="ignore"):
            parts = READERS[source.path.suffix.lower()](source)
            parts = [part._replace(transform=upright @ part.transform) for part in parts]
        if not any(len(part.mesh.faces) for part in parts):
            raise ValueError(
                "it has no triangles; it may be cut short, or hold only points or lines"
            )
        for part in parts:
            arguments.array("transform", part.transform, (4, 4))
    except ValueError as error:
        raise ValueError(f"cannot load {source.path}: {error}") from error
    except (LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"cannot load {source.path}: it is damaged ({error!r})") from error
    for message in source.warnings:
        warnings.warn(f"{source.path}: {message}", stacklevel=3)
    return parts
