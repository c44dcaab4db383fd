"""From world space to clip space, for the camera or for a shadow map.

Depth is reversed: z / w is 1 at the near plane and 0 at the far one, so that floats keep their
digits at any distance, and the far plane may be infinitely far.
"""

import math
from typing import NamedTuple

from lightlab.base import vectors
from lightlab.base.arguments import Vector3
from lightlab.rendering.space import Rows
from lightlab.scene.scene import Scene
from lightlab.shading.functions import vec
from lightlab.shading.program import FRAME
from lightlab.shading.trace import uniform

LENS_NUMBERS = 18
NEAR_SHARE = 1e-7  # of the distance to the target; reversed depth loses nothing by it


class Lens(NamedTuple):
    """`reach` is half the view's width and height: in units, or with perspective at distance 1."""

    eye: Vector3
    axes: vectors.Axes
    reach: tuple[float, float]
    near: float
    far: float
    orthographic: bool

    def numbers(self) -> list[float]:
        """The view matrix's three rows, then the projection's six entries."""
        near, far, eye = self.near, self.far, self.eye
        if self.orthographic:
            depth = 1 / (far - near), far / (far - near), 0, 1
        else:
            slope = near / (far - near)
            depth = slope, near + near * slope, -1, 0
        view = [number for axis in self.axes for number in (*axis, -vectors.dot(axis, eye))]
        return [*view, 1 / self.reach[0], 1 / self.reach[1], *depth]


IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0, 0, 1]  # leaves positions in world space


class TracedLens:
    """The lens whose numbers start at `offset` in the frame's bank."""

    def __init__(self, offset: int) -> None:
        self.view: Rows = [uniform(FRAME, offset + 4 * row, 4) for row in range(3)]
        x, y = uniform(FRAME, offset + 12, 2)
        z, w = uniform(FRAME, offset + 14, 2), uniform(FRAME, offset + 16, 2)
        self.projection: Rows = [vec(x, 0, 0, 0), vec(0, y, 0, 0), vec(0, 0, z), vec(0, 0, w)]
        right, up, back = self.view
        depth = [back * row.x + vec(0, 0, 0, row.y) for row in (z, w)]
        self.to_clip: Rows = [right * x, up * y, *depth]


def camera_lens(scene: Scene, aspect: float) -> Lens:
    """The lens of the scene's camera, with near and far chosen where it leaves them out."""
    camera = scene.camera_for(aspect)
    near, far, distance = camera.near, camera.far, math.dist(camera.position, camera.target)
    if camera.ortho_height is None:
        half = math.tan(math.radians(camera.fov) / 2)
        near = near or NEAR_SHARE * min(distance, far or distance)
        return Lens(
            camera.position, camera.axes, (half * aspect, half), near, far or math.inf, False
        )
    near, half = near or 0.0, camera.ortho_height / 2
    if far is None:
        depths = [
            ((camera.position - item.corners) @ camera.axes[2]).max() for item in scene.objects
        ]
        far = near + 2 * (max([distance, *depths]) + abs(near))  # twice: displacement needs room
    return Lens(camera.position, camera.axes, (half * aspect, half), near, far, True)
