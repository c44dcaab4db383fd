"""A mesh's attributes and its object's matrix, as a vertex program sees them."""

from collections.abc import Sequence

import numpy as np

from lightlab.shading.functions import cross, dot, vec
from lightlab.shading.graph import Value, lift, symbol
from lightlab.shading.program import OBJECT
from lightlab.shading.trace import uniform

POSITION = symbol("mesh.position", 3)
NORMAL = symbol("mesh.normal", 3)
UV = symbol("mesh.uv", 2)  # (0, 0) where the mesh has none
COLOR = symbol("mesh.color", 4)  # white where the mesh has none
TANGENT = symbol("mesh.tangent", 4)
ATTRIBUTES = POSITION, NORMAL, UV, COLOR, TANGENT

# A matrix is its rows, each of width 4. With three, the fourth is (0, 0, 0, 1).
Rows = Sequence[Value]


def apply(rows: Rows, point: Value) -> Value:
    """The matrix times a point."""
    return vec(*(dot(row.xyz, point) + row.w for row in rows))


def apply_far_off(rows: Rows, point: Value) -> Value:
    """The same, measured from `CORNER`: what is large then cancels once, in double precision."""
    return apply([vec(row.xyz, dot(row.xyz, CORNER) + row.w) for row in rows], point - CORNER)


def turn(rows: Rows, direction: Value) -> Value:
    """The matrix times a direction."""
    return vec(*(dot(row.xyz, direction) for row in rows))


def after(rows: Rows, first: Rows) -> Rows:
    """`rows` times a matrix of three rows. Uniform matrices multiply once, in double precision."""
    x, y, z = first
    return [row.x * x + row.y * y + row.z * z + vec(0, 0, 0, row.w) for row in rows]


TO_WORLD: Rows = [uniform(OBJECT, 4 * row, 4) for row in range(3)]
CORNER = uniform(OBJECT, 12, 3)  # of the mesh's box; only a mesh far from its origin has it

_COFACTORS = [cross(TO_WORLD[(k + 1) % 3].xyz, TO_WORLD[(k + 2) % 3].xyz) for k in range(3)]
_DETERMINANT = dot(TO_WORLD[0].xyz, _COFACTORS[0])
_TRANSLATION = vec(*(row.w for row in TO_WORLD))

HANDEDNESS = lift(np.where(_DETERMINANT < 0, -1.0, 1.0))
TO_OBJECT: Rows = [
    vec(column, -dot(column, _TRANSLATION)) / _DETERMINANT
    for column in (vec(*(row[k] for row in _COFACTORS)) for k in range(3))
]
# Cofactors carry normals as the inverse transpose does, and exist for a flattening matrix too.
_SCALE = HANDEDNESS / np.sqrt(sum(dot(row, row) for row in _COFACTORS) + 1e-300)
NORMALS_TO_WORLD: Rows = [row * _SCALE for row in _COFACTORS]
