"""Chooses each shadow map's lens, so that its texels go where shadows are."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lightlab.base import vectors
from lightlab.rendering.lens import NEAR_SHARE, Lens
from lightlab.rendering.scenery import Box, Extent, is_plain, size_of, walls
from lightlab.scene.lights import DirectionalLight, LightSource, LocalLight, SpotLight
from lightlab.shading.mipmaps import FACE_AXES

BORDER = 5  # texels around what a map shows: the filter, and the step along the normal
WIDEST = 2.0  # the tangent of the half angle beyond which a cube has finer texels than one map
FINEST = 0.7  # pixels to a texel
COARSEST = 256  # texels to a side
_WORLD_AXES = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
# A cube map's faces are mirror images. Upside down they are not, so front faces stay in front.
_CUBE_AXES = [(right, down, back) for back, right, down in (FACE_AXES * [[-1], [1], [-1]]).tolist()]


class Fit(NamedTuple):
    """`lens` is what the lookup reads, and `faces` are what is drawn: itself, or a cube's six."""

    kind: str
    lens: Lens
    size: tuple[int, int]
    faces: Sequence[Lens]
    skipped: Sequence[int]  # the extents that can shade nothing


class Stage:
    """The part of a scene that shadow maps must show.

    A floor far larger than the rest would take most texels. Being convex, it cannot shade itself,
    so it matters only where it hides something else, which lies within the rest. A room is such a
    floor too, unless it shuts a light out.
    """

    def __init__(
        self,
        extents: Sequence[Extent],
        lights: Sequence[LightSource],
        view: Lens,
        height: int,
        smooth: bool,
    ) -> None:
        corners = np.array([extent.corners for extent in extents])
        self._walls, self._floor = walls(extents, corners, lights, view), list[int]()
        casts = np.array([extent.casts for extent in extents])
        casts[self._walls] = False
        self.casters = self.focus = corners[casts].reshape(-1, 3)
        self._box: Box | None = None
        sizes = np.linalg.norm(corners[:, 7] - corners[:, 0], axis=1)
        largest = extents[int(np.where(casts, sizes, -1).argmax())]
        # An object has an extent for each of its materials.
        floor = [k for k, extent in enumerate(extents) if extent.corners is largest.corners]
        rest = np.delete(corners, floor, axis=0).reshape(-1, 3)
        if len(rest) and is_plain(largest.mesh) and size_of(rest) < size_of(self.casters):
            box = Box(largest.corners)
            is_room = any(extents[k].has_roof for k in floor) and (
                box.holds(view.eye) or box.holds(rest.mean(0))
            )
            if not is_room or all(
                isinstance(light, LocalLight) and box.holds(light.position) for light in lights
            ):
                self._floor, self._box, self.focus = floor, box, rest
        # Texels much finer than pixels only make edges jagged, in a frame that is to be smooth.
        pixel = 2 * view.reach[1] / height
        if not view.orthographic:
            middle = (self.focus.min(0) + self.focus.max(0)) / 2
            pixel *= max(math.dist(view.eye, middle) - size_of(self.focus) / 2, 0)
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
        skipped = self._skipped(light)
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
        faces = [lens._replace(axes=axes) for axes in _CUBE_AXES]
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
        skipped = self._skipped(light)
        nearest = high[2] if skipped != self._walls else (self.casters @ axes[2]).max()
        front = float(max(min(nearest, high[2] + 1000 * span), high[2]) + 0.01 * span)
        x, y, z = (np.array([*(low + high)[:2] / 2, front]) @ axes).tolist()
        reach, far = (width * texel / 2, height * texel / 2), front - low[2] + 0.01 * span
        lens = Lens((x, y, z), axes, reach, 0.0, float(far), True)
        return Fit("orthographic", lens, (width, height), [lens], skipped)

    def _skipped(self, light: LightSource) -> list[int]:
        """The walls, and the floor if the light and all else are beyond one of its sides."""
        slack = 1e-5 * size_of(self.focus)
        is_behind = self._box and self._box.facing(self.focus, slack, [light]) is not None
        return self._walls + self._floor if is_behind else self._walls
