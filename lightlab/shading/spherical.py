"""Directions from angles, over a surface whose normal is +Z and whose tangent is +X."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def direction(tilt: ArrayLike, turn: ArrayLike) -> NDArray[np.float64]:
    """Unit vectors, `(..., 3)`, `tilt` radians from the normal and `turn` radians around it."""
    tilt, turn = np.asarray(tilt), np.asarray(turn)
    parts = np.sin(tilt) * np.cos(turn), np.sin(tilt) * np.sin(turn), np.cos(tilt)
    return np.stack(np.broadcast_arrays(*parts), -1)
