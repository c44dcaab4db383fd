"""Where a point falls in a shadow map."""

import numpy as np

from lightlab.rendering import space
from lightlab.rendering.lens import LENS_NUMBERS, TracedLens
from lightlab.shading.functions import dot, length, vec
from lightlab.shading.graph import Value, lift, node
from lightlab.shading.program import FRAME
from lightlab.shading.stages import cube_face
from lightlab.shading.trace import uniform

SHADOW_NUMBERS = LENS_NUMBERS + 2  # a lens, and the map's width and height

# Texels. Casters are pushed back by their slope, which covers the filter on a flat surface. This
# step along the normal covers what is left: curved surfaces, and grazing light.
NORMAL_STEP = 1.0


def shadow_lookup(
    kind: str, start: int, table: int, eye: Value, offset: Value, normal: Value
) -> Value:
    """The share of a light that reaches the point at `offset` from the eye.

    `kind` is "orthographic", "perspective" or "cube". A cube's faces lie one under another, and its
    lens is the light's position, with the world's axes.
    """
    lens, size = TracedLens(start), uniform(FRAME, start + LENS_NUMBERS, 2)
    from_eye = [vec(row.xyz, dot(row.xyz, eye) + row.w) for row in (*lens.view, *lens.to_clip)]
    view, (x, y, z, w) = from_eye[:3], from_eye[3:]
    half, middle = size / 2, size / 2 - 0.5
    step = NORMAL_STEP / (half.x * lens.projection[0].x)

    if kind == "cube":
        ray = space.apply(view, offset)
        face, right, up, forward = cube_face(ray + normal * (length(ray) * step))
        inverse = 1 / forward
        texel = vec(right, up) * inverse * (half * lens.projection[0].x) + middle
        place = vec(texel.x, texel.y + face * size.y, lens.projection[2].w * inverse)
    else:
        rows = [x * half.x + w * middle.x, w * middle.y - y * half.y, z]
        if kind == "orthographic":
            place = space.apply(rows, offset + normal * step)
        else:
            moved = offset + normal * (space.apply([w], offset) * step)
            # Behind the light, this sends a point off the map.
            place = space.apply(rows, moved) * (1 / np.maximum(space.apply([w], moved), 1e-30))
    return node("shadow", (lift(place),), 1, (FRAME, table))
