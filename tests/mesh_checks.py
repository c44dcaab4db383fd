"""Measures of a mesh, worked out in plain NumPy."""

import numpy as np


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def face_vectors(mesh):
    """Each face's normal times its area."""
    a, b, c = mesh.positions.astype(float)[mesh.faces].swapaxes(0, 1)
    return np.cross(b - a, c - a) / 2


def area(mesh):
    return np.linalg.norm(face_vectors(mesh), axis=1).sum()


def volume(mesh):
    return np.linalg.det(mesh.positions.astype(float)[mesh.faces]).sum() / 6


def open_edges(mesh):
    """How many edges have no edge running back between the very same two points."""
    _, places = np.unique(mesh.positions + 0.0, axis=0, return_inverse=True)
    starts = places.ravel()[mesh.faces]
    ends = np.roll(starts, -1, axis=1)
    _, edges = np.unique(
        np.minimum(starts, ends) * len(places) + np.maximum(starts, ends), return_inverse=True
    )
    return np.count_nonzero(np.bincount(edges.ravel(), np.sign(starts - ends).ravel()))
