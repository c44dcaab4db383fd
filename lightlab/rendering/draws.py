"""What a scene's objects ask the rasterizer to draw, in order."""

import math
import weakref
from typing import Any, NamedTuple

import numpy as np

from lightlab.base import limits, vectors
from lightlab.rendering.lens import Lens
from lightlab.rendering.passes import Compiled, Variant
from lightlab.rendering.shaders import Bound, Shaders
from lightlab.scene.material import Shader
from lightlab.scene.mesh import Mesh
from lightlab.scene.render_state import LAST_OPAQUE_QUEUE
from lightlab.scene.scene import Object
from lightlab.scene.tessellation import tessellate
from lightlab.shading.program import Bank
from lightlab.shading.trace import pack

Draw = tuple[Any, Any, Bank, Bank, Bank]  # as `_core.render` takes it
_FAR_OFF = 32  # a mesh this many of its sizes from its origin is measured from a corner


class Item(NamedTuple):
    """One object with one of its materials."""

    number: int  # of the object in the scene
    object: Object
    mesh: Mesh  # the object's, after any tessellation
    bank: Bank
    bound: Bound

    def draw(self, compiled: Compiled, model_bank: Bank | None = None) -> Draw:
        """The draw for one of its passes."""
        _, material_bank, own_model_bank = self.bound
        mesh = geometry(self.mesh, compiled.reads_tangents)
        return compiled.core, mesh, self.bank, material_bank, model_bank or own_model_bank


_geometries: tuple[weakref.WeakKeyDictionary[Mesh, Any], ...] = (
    weakref.WeakKeyDictionary(),
    weakref.WeakKeyDictionary(),
)


def geometry(mesh: Mesh, with_tangents: bool = False) -> Any:
    """A mesh as the rasterizer takes it, with its attributes in the order of `space.ATTRIBUTES`."""
    found = _geometries[with_tangents].get(mesh)
    if found is None:
        source = mesh.for_tangents if with_tangents else mesh
        attributes = source.positions, source.normals, source.uvs, source.colors
        faces = np.concatenate([source.faces.reshape(-1), [0]], dtype=np.int32)
        found = faces, (*attributes, source.tangents if with_tangents else None)
        _geometries[with_tangents][mesh] = found
    return found


def _placed(item: Object) -> tuple[Variant, Bank]:
    """What an object gives every frame. It is kept on the object, since a scene has thousands."""
    has = item.mesh.uvs is not None, item.mesh.colors is not None
    low, high = item.mesh.bounds.tolist()
    off_center = math.hypot(*low) > _FAR_OFF * math.dist(low, high)
    numbers = item.transform[:3].tobytes() + (pack(low) if off_center else b"")
    placed = Variant(*has, item.mirrored, item.receive_shadows, off_center), (numbers, ())
    item._store(_placed=placed)
    return placed


def items_in_order(
    objects: tuple[Object, ...], shaders: Shaders, lens: Lens, height: int
) -> list[Item]:
    """By queue; within an opaque one as written, and within a transparent one far to near."""
    queues: dict[int, list[Item]] = {}
    triangles = 0
    for number, item in enumerate(objects):
        variant, bank = item.__dict__.get("_placed") or _placed(item)
        for shader in item.materials:
            mesh = _tessellated(item, shader, lens, height) if shader.tessellation else item.mesh
            triangles += len(mesh.faces)
            queue = queues.setdefault(shader.queue, [])
            queue.append(Item(number, item, mesh, bank, shaders.bind(shader, variant)))
    if triangles > limits.FRAME_TRIANGLES:
        raise ValueError(
            f"a frame may have up to {limits.FRAME_TRIANGLES:,} triangles, not {triangles:,}"
        )

    def nearness(item: Item) -> float:
        center = item.object.center
        return (
            vectors.dot(center, lens.axes[2]) if lens.orthographic else -math.dist(center, lens.eye)
        )

    ordered: list[Item] = []
    for number, queue in sorted(queues.items()):
        ordered += sorted(queue, key=nearness) if number > LAST_OPAQUE_QUEUE else queue
    return ordered


def _tessellated(item: Object, shader: Shader, lens: Lens, height: int) -> Mesh:
    assert shader.tessellation
    linear, pixels = item.transform[:3, :3], height / (2 * lens.reach[1])
    eye = None
    if lens.orthographic:
        pixels *= float(np.linalg.norm(linear, 2))
    else:
        eye = np.linalg.pinv(linear) @ (lens.eye - item.transform[:3, 3])
    sealed = getattr(shader, "displace", True) is not None
    return tessellate(
        item.mesh, shader.tessellation, eye=eye, pixels_per_unit=pixels, sealed=sealed
    )
