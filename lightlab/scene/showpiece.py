"""The test object."""

import functools

import numpy as np

from lightlab.scene.mesh import Mesh
from lightlab.scene.surfaces import grid, revolve


@functools.cache
def showpiece() -> Mesh:
    """A shader ball."""
    angles = np.linspace(0, np.pi, 65)
    normals = revolve(np.column_stack([np.sin(angles), -np.cos(angles)]), 128)
    return grid(normals, normals)
