"""Chooses each shadow map's lens, so that its texels go where shadows are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lightlab.base import vectors
from lightlab.rendering.lens import NEAR_SHARE, Lens
from lightlab.scene.lights import DirectionalLight, LightSource, LocalLight, SpotLight
from lightlab.scene.mesh import Mesh
from lightlab.shading.mipmaps import FACE_AXES

Points = NDArray[np.float64]

BORDER = 5  # texels around what a map shows: the filter, and the step along the normal
WIDEST = 2.0  # the tangent of the half angle beyond which a cube has finer texels than one map
FINEST = 0.7  # pixels to a texel
COARSEST = 256  # texels to a side
_WORLD_AXES = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


class Extent(NamedTuple):
    """An object, as the corners of a box in world space."""

    corners: Points
    casts: bool
    mesh: Mesh | None  # None if its vertices move


class Fit(NamedTuple):
    """`lens` is what the lookup reads, and `faces` are what is drawn: itself, or a cube's six."""

    kind: str
    lens: Lens
    size: tuple[int, int]
    faces: Sequence[Lens]
    skipped: int | None  # an extent that can shade nothing


class Stage:
    """The part of a scene that shadow maps must show.

    A floor far larger than the rest would take most texels. Being convex, it cannot shade itself,
    so it matters only where it hides something else, which lies within the rest.
    """

    def __init__(self, extents: Sequence[Extent], view: Lens, height: int, smooth: bool) -> None:
        corners = np.array([extent.corners for extent in extents])
        casts = np.array([extent.casts for extent in extents])
        self.casters = self.focus = corners[casts].reshape(-1, 3)
        self.floor: int | None = None
        largest = int((np.linalg.norm(corners[:, 7] - corners[:, 0], axis=1) * casts).argmax())
        if len(extents) > 1 and _is_plain(extents[largest].mesh):
            rest = np.delete(corners, largest, axis=0).reshape(-1, 3)
            if _size(rest) < _size(self.casters):
                self.floor, self.focus, self._floor_corners = largest, rest, corners[largest]
        # Texels much finer than pixels only make edges jagged, in a frame that is to be smooth.
        pixel = 2 * view.reach[1] / height
        if not view.orthographic:
            middle = (self.focus.min(0) + self.focus.max(0)) / 2
            pixel *= max(math.dist(view.eye, middle) - _size(self.focus) / 2, 0)
        self._finest = FINEST * pixel if smooth else 0.0

    def _side(self, most: int, span: float) -> int:
        """Texels across `span`, in steps, so that a moving camera seldom changes them."""
        if most * self._finest <= span or span <= 0:
            return most
        steps = math.floor(2 * math.log2(most * self._finest / span))
        return max(int(most / 2 ** (steps / 2)), min(most, COARSEST))

    def fit(self, light: LightSource) -> Fit:
        """The map for one light."""
        if isinstance(light, DirectionalLight):
            return self._orthographic(light)
        assert isinstance(light, LocalLight)
        rays = self.focus - light.position
        near = NEAR_SHARE * (float(np.abs(rays).max()) or 1.0)
        skipped = self._floor_behind(np.vstack([self.focus, light.position]))
        cones = []
        if (middle := (rays.min(0) + rays.max(0)) / 2).any():
            axes = vectors.axes((-middle).tolist())
            x, y, back = np.array(axes) @ rays.T
            if back.max() < 0:
                cones.append((float((np.maximum(abs(x), abs(y)) / -back).max()), axes))
        if isinstance(light, SpotLight):
            axes = vectors.axes(vectors.add(light.position, light.target, -1))
            cones.append((math.tan(math.radians(light.angle) / 2), axes))
        reach, axes = min(cones, default=(math.inf, _WORLD_AXES))
        side = light.shadow_size if reach <= WIDEST else max(light.shadow_size // 2, 16)
        side = self._side(side, 2 * min(reach, 1) * float(np.linalg.norm(rays, axis=1).max()))
        margin = side / (side - 2 * BORDER)
        if reach <= WIDEST:
            lens = Lens(
                light.position, axes, (max(reach, 1e-6) * margin,) * 2, near, math.inf, False
            )
            return Fit("perspective", lens, (side, side), [lens], skipped)
        lens = Lens(light.position, _WORLD_AXES, (margin, margin), near, math.inf, False)
        faces = [
            lens._replace(axes=(right, up, vectors.add((0, 0, 0), forward, -1)))
            for forward, right, up in FACE_AXES.tolist()
        ]
        return Fit("cube", lens, (side, side), faces, skipped)

    def _orthographic(self, light: DirectionalLight) -> Fit:
        axes = vectors.axes(light.direction)
        seen = np.array(axes) @ self.focus.T
        low, high = seen.min(1), seen.max(1)
        span = float((high - low).max()) or 1.0
        across = max(*(high - low)[:2].tolist(), 1e-6 * span)
        side = self._side(light.shadow_size, across)
        texel = across / (side - 2 * BORDER)
        width, height = (
            min(math.ceil(extent / texel) + 2 * BORDER, side) for extent in (high - low)[:2]
        )
        skipped = self._floor_behind(self.focus, axes[2])
        nearest = high[2] if skipped is not None else (self.casters @ axes[2]).max()
        front = float(max(min(nearest, high[2] + 1000 * span), high[2]) + 0.01 * span)
        x, y, z = (np.array([*(low + high)[:2] / 2, front]) @ axes).tolist()
        reach, far = (width * texel / 2, height * texel / 2), front - low[2] + 0.01 * span
        lens = Lens((x, y, z), axes, reach, 0.0, float(far), True)
        return Fit("orthographic", lens, (width, height), [lens], skipped)

    def _floor_behind(self, points: Points, to_light: Sequence[float] | None = None) -> int | None:
        """The floor, if the points and the light are all beyond one of its box's sides."""
        if self.floor is None:
            return None
        corners = self._floor_corners
        edges = (corners[[4, 2, 1]] - corners[0]).tolist()
        normals = np.array([vectors.cross(edges[k - 2], edges[k - 1]) for k in range(3)])
        normals = np.vstack([normals, -normals])
        slack = 1e-5 * _size(self.focus) * np.abs(normals).max(1)
        clear = (normals @ points.T).min(1) + slack > (normals @ corners.T).max(1)
        if to_light is not None:
            clear &= normals @ to_light > 0
        return self.floor if clear.any() else None


def _size(points: Points) -> float:
    return float((points.max(0) - points.min(0)).max())


def _is_plain(mesh: Mesh | None) -> bool:
    """Whether a mesh is flat, or a box."""
    if mesh is None:
        return False
    low, high = mesh.bounds
    if (high - low).min() <= 1e-6 * (high - low).max():
        return True
    corners = mesh.positions[mesh.faces[:13]]
    on_a_side = ((corners == low).all(1) | (corners == high).all(1)).any(1)
    areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
    whole = 4 * np.dot(high - low, np.roll(high - low, 1))
    return (
        len(mesh.faces) == 12
        and bool(on_a_side.all())
        and math.isclose(areas.sum(), whole, rel_tol=1e-4)
    )
