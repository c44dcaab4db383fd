"""What the tests of the file readers share."""

import io

import numpy as np
from PIL import Image

import lightlab as ll

# Red, green, blue and white, in reading order.
QUARTERS = np.uint8([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]])
# An L of area 3. A fan from its first corner would leave it.
ELL = np.float32([(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)])


def png(pixels, scale=8):
    stream = io.BytesIO()
    Image.fromarray(np.uint8(pixels).repeat(scale, 0).repeat(scale, 1)).save(stream, "PNG")
    return stream.getvalue()


def written(folder, name, data):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


def face_on(scene, side=1):
    """The colour at the middle of each quarter of the unit square, under a head-on light."""
    camera = ll.Camera((0.5, 0.5, 3 * side), (0.5, 0.5, 0), ortho_height=1)
    lit = scene.replace(
        camera=camera, lights=ll.DirectionalLight((0, 0, side)), ambient=0, background=0
    )
    return ll.render(lit, 18, samples=1).color[4::9, 4::9, :3]


def albedo(scene, side=1):
    return face_on(scene.with_model(ll.models.lambert), side)


def areas(mesh):
    """Each triangle's area, negative if it faces -Z."""
    a, b, c = mesh.positions[mesh.faces].swapaxes(0, 1)
    return np.cross(b - a, c - a)[:, 2] / 2
