"""Cameras."""

import math
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from lightlab.base import arguments, vectors
from lightlab.base.arguments import Vector3
from lightlab.base.frozen import Record

# A little from the right and above, through a portrait lens: shapes read well, undistorted.
DEFAULT_SIDE, DEFAULT_FOV, MARGIN = (0.3, 0.38, 1.0), 30.0, 1.12
_FOVS = 0.001, 179.0


class Camera(Record):
    """Looks from `position` at `target`. `fov` is vertical, in degrees.

    `ortho_height` makes it orthographic, showing that many units from top to bottom. `near` and
    `far` cut the view at those depths; left out, they cut nothing that is in front of the camera.
    """

    position: Vector3
    target: Vector3
    up: Vector3
    fov: float
    near: float | None
    far: float | None
    ortho_height: float | None
    axes: vectors.Axes  # unit right, up and back

    def __init__(
        self,
        position: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        *,
        up: ArrayLike = (0, 1, 0),
        fov: float = 45.0,
        near: float | None = None,
        far: float | None = None,
        ortho_height: float | None = None,
    ) -> None:
        eye, aim = arguments.vector3("position", position), arguments.vector3("target", target)
        if not 0 < math.dist(eye, aim) < math.inf:
            raise ValueError(f"a camera's position must differ from its target, {aim}")
        if ortho_height is not None:
            ortho_height = arguments.number("ortho_height", ortho_height, 1e-30, arguments.LARGEST)
        if near is not None:
            near = (arguments.number if ortho_height else arguments.positive)("near", near)
        if far is not None and (far := arguments.number("far", far)) <= (near or 0):
            raise ValueError(f"far must be beyond near ({near or 0:g}), not {far:g}")
        up = arguments.direction("up", up)
        self._store(
            position=eye,
            target=aim,
            up=up,
            fov=arguments.number("fov", fov, *_FOVS),
            near=near,
            far=far,
            ortho_height=ortho_height,
            axes=vectors.axes(vectors.add(eye, aim, -1), up),
        )

    @classmethod
    def framing(
        cls,
        points: ArrayLike,
        *,
        side: ArrayLike = DEFAULT_SIDE,
        aspect: float = 1.0,
        fov: float = DEFAULT_FOV,
    ) -> Self:
        """A camera that sees all the `(n, 3)` points from the given side, with a small margin."""
        axes = np.array(vectors.axes(arguments.direction("side", side)))
        seen = axes @ arguments.array("points", points, (None, 3)).T
        aspect, fov = arguments.positive("aspect", aspect), arguments.number("fov", fov, *_FOVS)
        if not seen.size:
            seen = np.zeros((3, 1))
        slopes = math.tan(math.radians(fov) / 2) / MARGIN * np.array([[aspect], [1.0]])
        # The four sides of the view touch the points; each opposite pair meets in a line.
        high = (seen[:2] + slopes * seen[2]).max(1)
        low = (seen[:2] - slopes * seen[2]).min(1)
        nearest, farthest = seen[2].max(), seen[2].min()
        middle = (nearest + farthest) / 2
        back = max(((high - low) / (2 * slopes[:, 0])).max(), nearest + (nearest - middle) / 4)
        target = np.array([*(high + low) / 2, middle]) @ axes
        distance = max(back - middle, 1e-12 * np.abs(target).max()) or 1.0
        return cls(target + distance * axes[2], target, fov=fov)

    def orbit(self, yaw: float = 0.0, pitch: float = 0.0, *, zoom: float = 1.0) -> Self:
        """A copy moved around its target, by degrees right and up, and `zoom` times closer."""
        yaw, pitch = arguments.number("yaw", yaw), arguments.number("pitch", pitch)
        zoom = arguments.positive("zoom", zoom)
        right, _, back = np.array(self.axes)
        up = np.array(vectors.unit(self.up))
        ahead = np.cross(right, up)
        height = math.degrees(math.asin(min(max(back @ up, -1), 1)))
        rise, turn = math.radians(min(max(height + pitch, -89.9), 89.9)), math.radians(yaw)
        side = (
            math.cos(rise) * (math.cos(turn) * ahead + math.sin(turn) * right) + math.sin(rise) * up
        )
        distance = math.dist(self.position, self.target) / (1 if self.ortho_height else zoom)
        return self.replace(
            position=self.target + distance * side,
            ortho_height=self.ortho_height and self.ortho_height / zoom,
        )
