"""Built-in meshes. Each is centred on the origin, reaches to about ±1, and has normals and uvs."""

import math

import numpy as np

from lightlab.base import arguments
from lightlab.scene.geometry import Array, unit
from lightlab.scene.mesh import Mesh
from lightlab.scene.showpiece import showpiece
from lightlab.scene.surfaces import circle, grid, joined, revolve

__all__ = ["cube", "cylinder", "plane", "quad", "showpiece", "sphere", "torus", "torus_knot"]

# In any one direction. Two directions at the limit stay within limits.MESH_TRIANGLES.
MAX_SEGMENTS = 4096


def __dir__() -> list[str]:
    return __all__


def sphere(*, radius: float = 1, segments: int = 96, rings: int | None = None) -> Mesh:
    """A sphere of `segments` around and `rings` (half as many by default) from pole to pole.

    Its uvs are equirectangular, with the middle of the image facing +Z.
    """
    segments = _count("segments", segments, 3)
    rings = max(segments // 2, 2) if rings is None else _count("rings", rings, 2)
    angles = np.linspace(0, np.pi, rings + 1)
    profile = np.column_stack([np.sin(angles), -np.cos(angles)])
    profile[[0, -1], 0] = 0
    normals = revolve(profile, segments)
    return grid(arguments.positive("radius", radius) * normals, normals)


def plane(*, size: float = 2, segments: int = 1) -> Mesh:
    """A square floor in the XZ plane, facing +Y. The top of an image lies toward -Z."""
    return _square((1, 0, 0), (0, 0, -1), 0, size, _count("segments", segments, 1))


def quad(*, size: float = 2, segments: int = 1) -> Mesh:
    """An upright square in the XY plane, facing +Z."""
    return _square((1, 0, 0), (0, 1, 0), 0, size, _count("segments", segments, 1))


def cube(*, size: float = 2, segments: int = 1) -> Mesh:
    """A cube of side `size` with hard edges. Each side shows the whole of an image."""
    segments = arguments.integer("segments", segments, 1, MAX_SEGMENTS // 4)
    sides = [(right, (0, 1, 0)) for right in ((1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1))]
    sides += [((1, 0, 0), (0, 0, -1)), ((1, 0, 0), (0, 0, 1))]
    return joined([_square(right, up, 1, size, segments) for right, up in sides])


def cylinder(*, radius: float = 1, height: float = 2, segments: int = 96, rings: int = 1) -> Mesh:
    """An upright cylinder with flat caps, of `segments` around and `rings` along its side."""
    radius, half = arguments.positive("radius", radius), arguments.positive("height", height) / 2
    segments = _count("segments", segments, 3)
    heights = np.linspace(-half, half, _count("rings", rings, 1) + 1)
    side = np.column_stack([np.full_like(heights, radius), heights])
    parts = [grid(revolve(side, segments), revolve(np.array([[1.0, 0.0]]), segments))]
    for facing in (-1, 1):
        profile = np.array([[radius, facing * half], [0, facing * half]])[::facing]
        cap = revolve(profile, segments)
        uvs = 0.5 + cap[..., ::2] * (1, -facing) / (2 * radius)
        parts.append(grid(cap, np.array([0, facing, 0]), uvs=uvs))
    return joined(parts)


def torus(*, radius: float = 0.7, tube: float = 0.3, segments: int = 96, sides: int = 48) -> Mesh:
    """A ring lying in the XZ plane: a `tube` of that radius and of `sides`, around a circle."""
    segments = _count("segments", segments, 3)
    sines, cosines = circle(_count("sides", sides, 3))
    outward = np.column_stack([cosines, sines])
    profile = arguments.positive("tube", tube) * outward + (arguments.positive("radius", radius), 0)
    return grid(revolve(profile, segments), revolve(outward, segments))


def torus_knot(
    *, p: int = 2, q: int = 3, tube: float = 0.17, segments: int = 256, sides: int = 32
) -> Mesh:
    """A knot facing +Z that goes `p` times around a torus's axis and `q` times through its hole."""
    p, q = arguments.integer("p", p, 1, 64), arguments.integer("q", q, 1, 64)
    if math.gcd(p, q) > 1:
        raise ValueError(f"p and q must have no common factor, not {p} and {q}")
    segments = _count("segments", segments, 3)
    t = 2 * np.pi / segments * (np.arange(segments + 1) % segments)[:, None]
    ring, winding, axis = 0.56, 0.27, np.array([0, 0, 1])
    radial = np.hstack([-np.sin(p * t), np.cos(p * t), 0 * t])
    # The torus's own normal is square to the knot and comes back to itself, so the tube closes.
    outward = np.cos(q * t) * radial + np.sin(q * t) * axis
    around = np.cross(axis, radial)
    reach = ring + winding * np.cos(q * t)
    forward = unit(p * reach * around + q * winding * np.cross(outward, around))
    sines, cosines = circle(_count("sides", sides, 3))
    normals = cosines[:, None, None] * outward + sines[:, None, None] * np.cross(outward, forward)
    spine = ring * radial + winding * outward
    return grid(spine + arguments.positive("tube", tube) * normals, normals)


def _count(name: str, value: int, least: int) -> int:
    return arguments.integer(name, value, least, MAX_SEGMENTS)


def _square(
    right: tuple[int, ...], up: tuple[int, ...], offset: int, size: float, segments: int
) -> Mesh:
    # Whole numbers, divided last, give the same bits from either end of a cube's edge.
    steps: Array = np.arange(-segments, segments + 1, 2)[:, None] / segments
    normal = np.cross(right, up)
    points = steps * right + steps[:, None] * up + offset * normal
    return grid(arguments.positive("size", size) / 2 * points, normal)
