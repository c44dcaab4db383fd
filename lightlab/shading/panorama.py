"""Pictures of all that surrounds a point: equirectangular panoramas, and the faces of cube maps.

A panorama's row 0 is +Y, its middle column -Z, and three quarters across is +X.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lightlab.base import arguments
from lightlab.shading import mipmaps
from lightlab.shading.functions import length, vec
from lightlab.shading.graph import Value
from lightlab.shading.texture import checked_image

_LEAST_CUBE_SIDE = 64  # smaller faces are enlarged, so that a texel's centre can stand for it


def radiance(name: str, image: Any, srgb: bool | None) -> NDArray[Any]:
    """An image as linear `(height, width, 3)` floats. Such an array is neither copied nor read."""
    decode = None if srgb is None else arguments.flag("srgb", srgb)
    is_floats = isinstance(image, np.ndarray) and image.dtype in (np.float32, np.float64)
    if not (is_floats and image.size and image.shape[2:] == (3,)):
        image = checked_image(name, image)
    is_whole = image.dtype.kind == "u"
    if not (is_whole or decode) and image.shape[2] == 3:
        return image
    colors = mipmaps.to_rgba(image, is_whole if decode is None else decode)[..., :3]
    return colors * np.float32(1 / 65535 if is_whole else 1)


def directions(width: int, height: int) -> NDArray[np.float32]:
    """`(height, width, 3)`: the unit direction of each pixel's centre."""
    down = ((np.arange(height, dtype=np.float32) + 0.5) * (math.pi / height))[:, None]
    around = (np.arange(width, dtype=np.float32) + 0.5) * (2 * math.pi / width) - math.pi
    parts = np.sin(down) * np.sin(around), np.cos(down), -np.sin(down) * np.cos(around)
    return np.stack(np.broadcast_arrays(*parts), -1)


def uv(direction: Value) -> Value:
    """While tracing: where a direction lies on a panorama that is read as a texture."""
    around = np.arctan2(direction.x, -direction.z)
    up = np.arctan2(direction.y, length(direction.xz))
    return vec(around, up) * (0.5 / math.pi, 1 / math.pi) + 0.5


def moments(pixels: NDArray[Any]) -> NDArray[np.float64]:
    """`(4, 4, 3)`: the integrals over the sphere of radiance times each pair of 1, x, y and z.

    Each is a function of the row times one of the column, so the pixels are read just once, by one
    thin matrix product. Both functions are integrated exactly across each pixel.
    """
    height, width, _ = pixels.shape
    edges = np.linspace(0, math.pi, height + 1)
    r, y = np.sin(edges), np.cos(edges)
    by_row = np.diff([-y, (edges - r * y) / 2, r * r / 2, r**3 / 3, y**3 / 3 - y])  # 1 r y ry r²
    edges = np.linspace(-math.pi, math.pi, width + 1)
    s, c = np.sin(edges), -np.cos(edges)  # x = r s and z = r c
    by_column = np.diff([edges, c, -s, -s * s / 2, (edges + s * c) / 2])  # 1 s c sc s²
    with np.errstate(invalid="ignore", over="ignore"):
        columns = by_row.astype(pixels.dtype) @ pixels.reshape(height, -1)
    if not np.isfinite(columns).all():
        arguments.array("image", pixels, pixels.shape)  # names the pixel
        raise ValueError(f"image is too bright to add up: it holds {abs(pixels).max()}")
    m = by_column @ columns.reshape(5, width, 3)
    one, x, y, z = m[0, 0], m[1, 1], m[2, 0], m[1, 2]
    xx, xy, xz, yz = m[4, 4], m[3, 1], m[4, 3], m[3, 2]
    yy, zz = one - m[4, 0], m[4, 0] - xx
    return np.array([[one, x, y, z], [x, xx, xy, xz], [y, xy, yy, yz], [z, xz, yz, zz]])


def cube_moments(faces: Sequence[NDArray[Any]]) -> NDArray[np.float64]:
    """`moments` for the six faces of a cube map."""
    repeats = math.ceil(_LEAST_CUBE_SIDE / len(faces[0]))
    side = len(faces[0]) * repeats
    edges = np.linspace(-1, 1, side + 1)
    corners = np.arctan2(np.outer(edges, edges), np.sqrt(1 + np.add.outer(edges**2, edges**2)))
    areas = np.diff(np.diff(corners, axis=0)).astype(np.float32)
    right = (edges[1:] - 1 / side).astype(np.float32)
    forward = 1 / np.sqrt(1 + np.add.outer(right**2, right**2))
    local = np.stack([np.ones_like(forward), forward, forward * right, forward * -right[:, None]])
    weights = (local[:, None] * (local * areas)).reshape(16, -1)
    total, to_world = np.zeros((4, 4, 3)), np.eye(4)
    for face, axes in zip(faces, mipmaps.FACE_AXES, strict=True):
        texels = face.repeat(repeats, 0).repeat(repeats, 1) if repeats > 1 else face
        to_world[1:, 1:] = axes
        own = (weights @ texels.reshape(-1, 3)).reshape(4, 4, 3)
        total += np.einsum("abc,ai,bj->ijc", own, to_world, to_world)
    return total
