"""FBX, through ufbx, which runs in fbx_worker.py. Scenes come with Y up and in metres."""

import functools
import importlib.util
import os
import pickle
import subprocess
import sys
from typing import Any

import numpy as np

from lightlab import models
from lightlab.base import optional
from lightlab.files import fbx_worker, materials, polygons
from lightlab.files.materials import Input
from lightlab.files.source import Part, Source, shown
from lightlab.scene.geometry import Array
from lightlab.scene.material import Material
from lightlab.scene.mesh import Mesh


def read(source: Source) -> list[Part]:
    """A part for each material of each visible node. Instances share their mesh."""
    scene = _run_worker(source.data)

    @functools.cache
    def pieces(index: int) -> list[tuple[int, Mesh]]:
        return _pieces(scene["meshes"][index], source.crease_angle)

    @functools.cache
    def material(index: int) -> Material:
        return _material(source, scene["materials"][index], scene["textures"])

    parts = []
    for node in scene["nodes"]:
        placement, slots = np.eye(4), node["materials"]
        if node["columns"]:
            placement[:3] = np.transpose(node["columns"])
        for slot, mesh in pieces(node["mesh"]):
            look = material(slots[slot]) if slot < len(slots) else materials.plain(mesh)
            parts.append(Part(mesh, look, placement))
    return parts


def _run_worker(data: bytes) -> dict[str, Any]:
    if sys.version_info >= (3, 15) and not importlib.util.find_spec("ufbx"):
        raise ImportError(
            "Reading FBX needs ufbx, which has no build for this Python yet. "
            "Use Python 3.14, or export the model as glTF."
        )
    optional.require("ufbx", "Reading FBX")
    done = subprocess.run(
        [sys.executable, "-P", fbx_worker.__file__],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        check=False,
    )
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise ValueError(f"the FBX library failed on it ({reason or f'code {done.returncode}'})")
    if isinstance(scene := pickle.loads(done.stdout), str):
        raise ValueError(f"it is cut short, or is not FBX ({scene})")
    return scene


def _pieces(held: dict[str, Any], crease_angle: float) -> list[tuple[int, Mesh]]:
    """The mesh of each material slot."""
    if held["positions"] is None or not held["faces"]:
        return []
    sizes = np.frombuffer(held["faces"], np.uint32)[1::2]
    positions, vertices = _table(held["positions"], 3)
    corners, owners = polygons.triangulate(positions, vertices, sizes)

    def per_corner(name: str, width: int) -> Any:
        if held[name] is None:
            return None
        values, rows = _table(held[name], width)
        # ufbx marks a corner without a value by an index of all ones.
        return np.vstack([values, np.zeros_like(values[:1])]).take(rows[corners], axis=0)

    normals, colors = per_corner("normals", 3), per_corner("colors", 4)
    mesh = polygons.from_corners(
        per_corner("positions", 3),
        normals=None if normals is None else polygons.finite(normals),
        uvs=per_corner("uvs", 2),
        colors=None if colors is None else polygons.linear_colors(colors),
    )
    slots = np.frombuffer(held["face_materials"], np.uint32)
    slots = (slots if len(slots) else np.zeros_like(sizes))[owners]
    return list(polygons.by_number(polygons.with_missing_normals(mesh, crease_angle), slots))


def _table(attribute: tuple[bytes, bytes], width: int) -> tuple[Array, Array]:
    values, rows = attribute
    table = np.frombuffer(values).astype(np.float32).reshape(-1, width)
    return table, np.frombuffer(rows, np.int32)


def _material(source: Source, held: dict[str, Any], textures: list[dict[str, Any]]) -> Material:
    maps = held["maps"]

    def number(name: str, default: float) -> float:
        return (maps[name]["value"] or [default])[0]

    def mapped(name: str, otherwise: Any, scale: float = 1) -> Input:
        # A texture replaces the value that it is connected to.
        index = maps[name]["texture"]
        found = None if index is None else _map(source, index, textures[index])
        return found._replace(factor=scale) if found else Input(otherwise)

    def color(name: str, factor: str, default: float) -> Input:
        scale, value = number(factor, 1), maps[name]["value"] or (default,) * 3
        return mapped(name, tuple(scale * part for part in value), scale)

    if held["is_pbr"] or maps["metalness"]["value"]:
        model = models.ggx(
            roughness=mapped("roughness", number("roughness", 0.5)).fraction("r"),
            metallic=mapped("metalness", number("metalness", 0)).fraction("r"),
        )
    else:
        specular = color("specular_color", "specular_factor", 0)
        model = materials.classic(specular, number("specular_exponent", 0))
    # Some exporters write full transparency for an opaque surface; none means "invisible".
    clear = number("transparency_factor", 0) * number("transparency_color", 1)
    alpha = mapped("opacity", number("opacity", 1 - clear) or 1)
    for name in ("transparency_factor", "transparency_color"):
        found = mapped(name, 1)
        if not alpha.texture and found.texture and found.texture.has_alpha:
            alpha = found
    bumps = "bump" if maps["normal_map"]["texture"] is None else "normal_map"
    return materials.assemble(
        model,
        albedo=color("base_color", "base_factor", 0.8),
        emission=color("emission_color", "emission_factor", 0),
        normal=materials.if_normal_map(mapped(bumps, 1)),
        alpha=alpha,
        cutoff=0.5 if alpha.texture else None,
    )


def _map(source: Source, index: int, held: dict[str, Any]) -> Input | None:
    relative, absolute = held["names"]
    if held["content"]:
        texture = source.texture(relative or index, shown(relative), lambda: held["content"])
    else:
        texture = source.texture_file(
            relative if relative and source.find(relative) else absolute or relative
        )
    if texture is None:
        return None
    wrap = tuple("clamp" if clamps else "repeat" for clamps in held["clamps"])
    return Input(1, texture.replace(wrap=wrap), np.transpose(held["placement"])[:2, [0, 1, 3]])
