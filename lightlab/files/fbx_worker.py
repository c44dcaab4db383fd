"""A script that reads an FBX file from standard input and writes it out as pickled plain data.

ufbx's Python binding (0.0.5) hands out elements without counting the reference, so dropping one
can crash. It therefore runs in a process of its own, which drops none and frees nothing.
"""

import array
import gc
import importlib
import os
import pickle
import sys
from typing import Any

_PBR_MAPS = (
    "base_color base_factor roughness metalness normal_map emission_color emission_factor opacity"
)
_FBX_MAPS = (
    "specular_color specular_factor specular_exponent transparency_color transparency_factor bump"
)


_elements: list[Any] = []


def _kept(element: Any) -> Any:
    _elements.append(element)
    return element


def _raw(values: Any) -> bytes:
    return bytes(memoryview(values)) if len(values) else b""


def _indices(values: Any) -> bytes:
    """Lists of plain numbers offer no buffer."""
    return array.array("I", values).tobytes()


def _attribute(attribute: Any) -> tuple[bytes, bytes] | None:
    return (_raw(attribute.values), _indices(attribute.indices)) if attribute.exists else None


def _mesh(mesh: Any) -> dict[str, Any]:
    return {
        "faces": _raw(mesh.faces),
        "face_materials": _indices(mesh.face_material),
        "positions": _attribute(mesh.skinned_position),
        "normals": _attribute(mesh.skinned_normal) if mesh.vertex_normal.exists else None,
        "uvs": _attribute(mesh.vertex_uv),
        "colors": _attribute(mesh.vertex_color),
    }


def _map(slot: Any) -> dict[str, Any]:
    texture = _kept(slot.texture) if slot.texture_enabled else None
    files = list(map(_kept, texture.file_textures)) if texture else []
    return {
        "value": tuple(slot.value_vec4)[:3] if slot.has_value else None,
        "texture": files[0].typed_id if files else None,
    }


def _material(material: Any) -> dict[str, Any]:
    maps = {name: _map(getattr(material.pbr, name)) for name in _PBR_MAPS.split()}
    maps |= {name: _map(getattr(material.fbx, name)) for name in _FBX_MAPS.split()}
    return {"maps": maps, "is_pbr": material.features.pbr.enabled}


def _texture(texture: Any) -> dict[str, Any]:
    return {
        "names": (texture.raw_relative_filename, texture.raw_absolute_filename),
        "content": texture.content,
        "clamps": (bool(texture.wrap_u), bool(texture.wrap_v)),
        "placement": [tuple(column) for column in texture.uv_to_texture],
    }


def _node(node: Any) -> dict[str, Any]:
    mesh = _kept(node.mesh)
    placed = mesh.skinned_is_local  # A skinned mesh's vertices are in the world already.
    return {
        "mesh": mesh.typed_id,
        "materials": [_kept(material).typed_id for material in node.materials],
        "columns": [tuple(column) for column in node.geometry_to_world] if placed else None,
    }


def main() -> None:
    """Writes a dictionary, or the library's message if it cannot read the file."""
    gc.disable()
    ufbx = importlib.import_module("ufbx")
    result: dict[str, Any] | str
    try:
        scene = ufbx.load_memory(
            sys.stdin.buffer.read(),
            file_format=ufbx.FileFormat.FBX,
            target_axes=ufbx.axes_right_handed_y_up,
            target_unit_meters=1.0,
            evaluate_skinning=True,
            ignore_animation=True,
            use_blender_pbr_material=True,
        )
    except ufbx.UfbxError as error:
        result = str(error)
    else:
        nodes = [node for node in map(_kept, scene.nodes) if _kept(node.mesh) and node.visible]
        result = {
            "nodes": list(map(_node, nodes)),
            "meshes": [_mesh(_kept(mesh)) for mesh in scene.meshes],
            "materials": [_material(_kept(material)) for material in scene.materials],
            "textures": [_texture(_kept(texture)) for texture in scene.textures],
        }
    pickle.dump(result, sys.stdout.buffer)
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
