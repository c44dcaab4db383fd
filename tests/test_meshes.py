"""The built-in meshes, and ll.transform."""

import numpy as np
import pytest
from mesh_checks import area, face_vectors, open_edges, unit, volume
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll

PI = np.pi


@pytest.mark.parametrize("name", ll.meshes.__all__)
def test_faces_agree_with_normals_and_uvs(name):
    mesh = getattr(ll.meshes, name)()
    assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1, atol=1e-6)
    assert (unit(face_vectors(mesh))[:, None] * mesh.normals[mesh.faces]).sum(-1).min() > 0.7
    assert 0.95 < np.abs(mesh.bounds).max() <= 1
    assert mesh.uvs.min() == 0
    assert mesh.uvs.max() == 1
    assert (mesh.tangents[:, 3] == 1).all()
    assert mesh.for_tangents is mesh


@pytest.mark.parametrize(
    ("mesh", "true_area", "true_volume"),
    [
        (ll.meshes.sphere(radius=2), 16 * PI, 32 * PI / 3),
        (ll.meshes.cube(size=3, segments=7), 54, 27),
        (ll.meshes.cylinder(radius=0.5, height=3, rings=4), 3.5 * PI, 0.75 * PI),
        (ll.meshes.torus(radius=2, tube=0.5), 4 * PI**2, PI**2),
    ],
)
def test_solids_are_closed_and_measure_up(mesh, true_area, true_volume):
    assert open_edges(mesh) == 0
    assert_allclose([area(mesh), volume(mesh)], [true_area, true_volume], rtol=5e-3)


@pytest.mark.parametrize(("p", "q"), [(2, 3), (3, 2), (1, 1), (3, 5)])
def test_a_knot_is_a_closed_round_tube(p, q):
    knot = ll.meshes.torus_knot(p=p, q=q, tube=0.05, segments=512)
    assert open_edges(knot) == 0
    assert_allclose(volume(knot) / area(knot), 0.05 / 2, rtol=0.01)


def test_the_coarsest_solids_are_closed():
    for mesh in (
        ll.meshes.sphere(segments=3),
        ll.meshes.cylinder(segments=3),
        ll.meshes.torus(segments=3, sides=3),
    ):
        assert open_edges(mesh) == 0
        assert volume(mesh) > 0


def test_images_stand_upright_on_flat_meshes():
    quad, plane = ll.meshes.quad(segments=3), ll.meshes.plane(size=4, segments=2)
    assert_allclose(quad.uvs, quad.positions[:, :2] / 2 + 0.5, atol=1e-7)
    assert_allclose(plane.uvs, plane.positions[:, ::2] * (0.25, -0.25) + 0.5)
    assert_allclose(face_vectors(quad).sum(0), (0, 0, 4))
    assert_allclose(face_vectors(plane).sum(0), (0, 16, 0))


def test_the_showpiece_is_made_once():
    assert ll.meshes.showpiece() is ll.meshes.showpiece()
    assert 20_000 < len(ll.meshes.showpiece().faces) < 40_000


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("sphere", {"segments": 2}),
        ("sphere", {"radius": 0}),
        ("plane", {"segments": 10**6}),
        ("torus_knot", {"p": 3}),
        ("cylinder", {"height": np.nan}),
    ],
)
def test_bad_arguments_are_named(name, arguments):
    with pytest.raises(ValueError, match=f"^{next(iter(arguments))} "):
        getattr(ll.meshes, name)(**arguments)


def test_transform_scales_then_rotates_then_translates():
    matrix = ll.transform(translate=(10, 20, 30), rotate=(0, 0, 90), scale=(2, 3, 4))
    assert_array_equal(matrix @ (1, 1, 1, 1), (7, 22, 34, 1))
    assert_array_equal(ll.transform(), np.eye(4))


def test_transform_turns_about_x_then_y_then_z():
    rotation = pytest.importorskip("scipy.spatial.transform").Rotation
    for angles in np.random.default_rng(0).uniform(-400, 400, (5, 3)):
        expected = rotation.from_euler("xyz", angles, degrees=True).as_matrix()
        assert_allclose(ll.transform(rotate=angles)[:3, :3], expected, atol=1e-12)
