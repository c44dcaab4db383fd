"""glTF 2.0 and GLB: nodes and meshes, in the pose that the file was saved in."""

import numpy as np

from lightlab.files import gltf_materials, materials, polygons
from lightlab.files.gltf_data import Document, Json
from lightlab.files.source import Part, Source
from lightlab.scene.geometry import Array, unit
from lightlab.scene.material import Material
from lightlab.scene.mesh import Mesh

# A file that requires any other extension cannot be read without it.
_HANDLED = (
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_materials_",
    "KHR_lights_punctual",
    "EXT_texture_webp",
    "EXT_mesh_gpu_instancing",
)
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


def read(source: Source) -> list[Part]:
    """A part for each primitive of each node in the default scene. Instances share their mesh."""
    document = Document(source)
    for extension in document.json.get("extensionsRequired", []):
        if not extension.startswith(_HANDLED):
            raise ValueError(f"it needs {extension}, which is not supported; export it without")
    shown, placements = _placements(document)
    made: dict[object, list[tuple[Mesh, Material]]] = {}
    looks: dict[int, Material] = {}
    parts = []
    for index in shown:
        node = document.item("nodes", index)
        if "mesh" not in node:
            continue
        key = node["mesh"], node.get("skin"), tuple(node.get("weights", ()))
        if key not in made:
            made[key] = _primitives(document, node, placements, looks)
        # Joints alone place a skinned mesh.
        placement = np.eye(4) if "skin" in node else placements[index]
        for instance in _instances(document, node):
            parts += [Part(mesh, look, placement @ instance) for mesh, look in made[key]]
    return parts


def _placements(document: Document) -> tuple[list[int], dict[int, Array]]:
    """The nodes of the default scene in order, and every node's transform to the world."""
    nodes = document.json.get("nodes", [])
    children = [child for node in nodes for child in node.get("children", [])]
    tops = sorted(set(range(len(nodes))) - set(children))
    if len(children) != len(set(children)):
        raise ValueError("a node has two parents")
    placements: dict[int, Array] = {}
    pending = [(index, np.eye(4)) for index in tops]
    while pending:
        index, parent = pending.pop()
        node = document.item("nodes", index)
        placements[index] = parent @ _local(node)
        pending += [(child, placements[index]) for child in node.get("children", [])]
    if len(placements) < len(nodes):
        raise ValueError("a node is its own ancestor")
    if document.json.get("scenes"):
        tops = document.item("scenes", document.json.get("scene", 0)).get("nodes", [])
    shown, stack = {}, tops[::-1]
    while stack:
        if (index := stack.pop()) not in shown:
            shown[index] = document.item("nodes", index)
            stack += shown[index].get("children", [])[::-1]
    return list(shown), placements


def _local(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    x, y, z, w = unit(np.array(node.get("rotation", (0, 0, 0, 1)), float))
    turn = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * turn + 2 * turn @ turn) * node.get("scale", 1)
    matrix[:3, 3] = node.get("translation", 0)
    return matrix


def _instances(document: Document, node: Json) -> list[Array]:
    named = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
    columns = {name.lower(): document.accessor(index) for name, index in named.items()}
    rows = zip(*columns.values(), strict=True)
    return [_local(dict(zip(columns, row, strict=True))) for row in rows] or [np.eye(4)]


def _primitives(
    document: Document, node: Json, placements: dict[int, Array], looks: dict[int, Material]
) -> list[tuple[Mesh, Material]]:
    result = []
    described = document.item("meshes", node["mesh"])
    for primitive in described["primitives"]:
        if (
            primitive.get("mode", _TRIANGLES) < _TRIANGLES
            or "POSITION" not in primitive["attributes"]
        ):
            document.source.warn("its points and lines are left out")
            continue
        index = primitive.get("material")
        material = {} if index is None else document.item("materials", index)
        values = {name: document.accessor(at) for name, at in primitive["attributes"].items()}
        weights = node.get("weights") or described.get("weights", [])
        for weight, target in zip(weights, primitive.get("targets", []), strict=False):
            for name in target.keys() & values.keys() & {"POSITION", "NORMAL"} if weight else ():
                values[name] = values[name] + weight * document.accessor(target[name])
        if "skin" in node and "JOINTS_0" in values:
            _pose(document, document.item("skins", node["skin"]), placements, values)
        mesh = _mesh(document, primitive, values, gltf_materials.uv_set(material))
        if index is not None and index not in looks:
            looks[index] = gltf_materials.convert(document, material)
        result.append((mesh, materials.plain(mesh) if index is None else looks[index]))
    return result


def _pose(document: Document, skin: Json, placements: dict[int, Array], values: Json) -> None:
    """Moves the vertices in `values` with their joints."""
    joints = np.array([placements[joint] for joint in skin["joints"]])
    if "inverseBindMatrices" in skin:
        bound = document.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[: len(joints)]
        joints = joints @ bound.swapaxes(1, 2)
    blended = np.zeros((len(values["POSITION"]), 3, 4))
    for name in [name for name in values if name.startswith("JOINTS_")]:
        weights = values[name.replace("JOINTS", "WEIGHTS")]
        for indices, share in zip(values[name].T, weights.T, strict=True):
            blended += share[:, None, None] * joints[indices, :3]
    for name in values.keys() & {"POSITION", "NORMAL", "TANGENT"}:
        moved = np.einsum("nij,nj->ni", blended[..., :3], values[name][:, :3])
        moved = moved + blended[..., 3] if name == "POSITION" else unit(moved)
        values[name] = np.hstack([moved, values[name][:, 3:]])


def _mesh(document: Document, primitive: Json, values: Json, uv_set: int) -> Mesh:
    if "indices" in primitive:
        order = document.accessor(primitive["indices"])[:, 0]
    else:
        order = np.arange(len(values["POSITION"]))
    if (mode := primitive.get("mode", _TRIANGLES)) == _TRIANGLES:
        faces = order[: len(order) // 3 * 3].reshape(-1, 3)
    else:
        i = np.arange(len(order) - 2)
        corners = {_STRIP: (i, i + 1 + i % 2, i + 2 - i % 2), _FAN: (i + 1, i + 2, 0 * i)}[mode]
        faces = order[np.column_stack(corners)]
    normals, tangents, colors = (values.get(name) for name in ("NORMAL", "TANGENT", "COLOR_0"))
    if colors is not None and colors.dtype.kind == "u":  # Not every exporter marks them normalized.
        colors = colors / np.iinfo(colors.dtype).max
    uvs = values.get(f"TEXCOORD_{uv_set}")
    mesh = Mesh(
        values["POSITION"],
        faces,
        normals=None if normals is None else polygons.finite(normals),
        uvs=None if uvs is None else uvs * (1.0, -1.0) + (0, 1),  # glTF's v = 0 is the top row.
        colors=colors,
        tangents=tangents if tangents is not None and np.isfinite(tangents).all() else None,
    )
    return polygons.with_missing_normals(mesh, document.source.crease_angle)
