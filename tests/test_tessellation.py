"""Tessellation: counts, cracks, smoothing, limits and reuse."""

import gc
import weakref

import numpy as np
import pytest
from mesh_checks import area, face_vectors, open_edges, unit, volume
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab.scene.tessellation import tessellate

SOLIDS = {
    "sphere": ll.meshes.sphere(segments=7),
    "cube": ll.meshes.cube(),
    "cylinder": ll.meshes.cylinder(segments=9),
    "faceted": ll.meshes.torus(segments=5, sides=4).with_normals(crease_angle=0),
}


def edge_lengths(mesh):
    points = mesh.positions[mesh.faces]
    return np.linalg.norm(points - np.roll(points, 1, 1), axis=-1)


@pytest.mark.parametrize("factor", [2, 3, 7, 64])
def test_one_factor_gives_the_regular_grid(factor):
    split = tessellate(ll.meshes.quad(), ll.Tessellation(factor=factor))
    assert len(split.positions) == (factor + 1) ** 2
    expected = np.tile(np.sqrt([4, 4, 8]) / factor, (2 * factor**2, 1))
    assert_allclose(np.sort(edge_lengths(split)), expected, rtol=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_any_three_factors_tile_a_triangle(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(3, 3)) * (1, random.uniform(0.05, 1), 0)
    mesh = ll.Mesh(points, [[0, 1, 2]], uvs=points[:, :2], colors=points)
    mesh = mesh.replace(tangents=mesh.tangents)
    eye = points[:2].mean(0) + np.eye(3)[2] * random.uniform(0.05, 2)
    split = tessellate(mesh, ll.Tessellation(edge_length=10), eye=eye, pixels_per_unit=100)
    middles = (points + np.roll(points, 1, 0)) / 2
    pixels = 100 * edge_lengths(mesh)[0] / np.linalg.norm(middles - eye, axis=1)
    assert open_edges(split) == np.ceil(pixels / 10).sum()
    assert (face_vectors(split) @ mesh.normals[0] > 1e-6 * area(mesh)).all()
    assert_allclose(area(split), area(mesh), rtol=1e-5)
    assert len(np.unique(split.faces)) == len(split.positions)
    assert_allclose(split.uvs, split.positions[:, :2], atol=1e-6)
    assert_allclose(split.colors[:, :3], split.positions, atol=1e-6)
    assert_allclose(split.tangents - mesh.tangents[0], 0, atol=1e-6)


def test_edge_length_without_an_eye_and_under_a_cap():
    quad = ll.meshes.quad()
    split = tessellate(quad, ll.Tessellation(edge_length=10), pixels_per_unit=100)
    assert open_edges(split) == 4 * 20
    assert edge_lengths(split).max() < 0.2
    capped = tessellate(quad, ll.Tessellation(edge_length=10, factor=5), pixels_per_unit=100)
    assert len(capped.faces) == 2 * 25


def test_a_long_thin_face_gets_a_strip():
    sliver = ll.Mesh([(0, 0, 0), (0.01, 0, 0), (0, 1, 0)], [[0, 1, 2]])
    assert len(tessellate(sliver, ll.Tessellation(edge_length=2), pixels_per_unit=100).faces) <= 100


@pytest.mark.parametrize("name", SOLIDS)
@pytest.mark.parametrize("seed", range(4))
def test_no_cracks_with_smoothing_or_any_displacement(name, seed):
    random = np.random.default_rng(seed)
    mesh = SOLIDS[name].transformed(ll.transform(rotate=random.uniform(0, 360, 3)))
    settings = ll.Tessellation(edge_length=12, smoothing=random.random())
    view = {"eye": 1.5 * unit(random.normal(size=3)), "pixels_per_unit": 100}
    split = tessellate(mesh, settings, **view)
    assert open_edges(split) == 0
    sealed = tessellate(mesh, settings, sealed=True, **view)
    assert_allclose([area(sealed), volume(sealed)], [area(split), volume(split)], rtol=1e-9)
    for result, closed in ((split, False), (sealed, True)):
        moved = result.positions + random.normal(size=result.positions.shape)
        assert (open_edges(result.replace(positions=moved)) == 0) == closed


def test_smoothing_is_phong_tessellation():
    normals = unit(np.random.default_rng(0).normal(size=(3, 3)) + np.array([2, 2, 2]))
    mesh = ll.Mesh(np.eye(3), [[0, 1, 2]], normals=normals, colors=np.eye(3))
    split = tessellate(mesh, ll.Tessellation(factor=5, smoothing=0.75))
    flat = weights = split.colors[:, :3]
    projected = flat[:, None] - normals * ((flat[:, None] - np.eye(3)) * normals).sum(-1)[..., None]
    curved = (weights[..., None] * projected).sum(1)
    assert_allclose(split.positions, 0.25 * flat + 0.75 * curved, atol=1e-6)
    assert_allclose(split.normals, unit(weights @ normals), atol=1e-6)


def test_smoothing_rounds_a_cylinder_and_leaves_flat_faces_flat():
    settings = ll.Tessellation(factor=6, smoothing=0.5)
    cylinder = tessellate(ll.meshes.cylinder(segments=12), settings)
    used = np.unique(cylinder.faces)
    side = cylinder.normals[used, 1] == 0
    assert_allclose(np.linalg.norm(cylinder.positions[used[side], ::2], axis=1), 1, atol=4e-3)
    assert_array_equal(np.abs(cylinder.positions[used[~side], 1]), 1)
    assert_allclose(volume(tessellate(ll.meshes.cube(), settings)), 8, rtol=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_tangled_and_degenerate_meshes_keep_their_area(seed):
    random = np.random.default_rng(seed)
    mesh = ll.Mesh(random.integers(0, 2, (12, 3)), random.integers(0, 12, (seed * 5, 3)))
    split = tessellate(
        mesh, ll.Tessellation(factor=9, edge_length=50), eye=(0.5, 0, 0), sealed=True
    )
    assert_allclose(area(split.replace()), area(mesh), rtol=1e-5)


def test_unchanged_factors_give_the_same_object():
    cube, settings = ll.meshes.cube(), ll.Tessellation()
    near, far = (tessellate(cube, settings, eye=(0, 0, z)) for z in (5, 20))
    assert len(near.faces) > 8 * len(far.faces)
    assert tessellate(cube, settings, eye=(0, 0, 5.0001)) is near
    assert tessellate(cube, settings, eye=(0, 0, 20)) is far
    assert tessellate(cube, settings.replace(smoothing=1), eye=(0, 0, 5)) is not near
    assert tessellate(cube, settings, eye=(0, 0, 1e4)) is cube


def test_results_go_when_their_mesh_does():
    cube = ll.meshes.cube()
    result = weakref.ref(tessellate(cube, ll.Tessellation(factor=2)))
    assert result()
    del cube
    gc.collect()
    assert result() is None


def test_limits():
    with pytest.raises(ValueError, match="more than 20,000,000; lower factor"):
        tessellate(ll.meshes.sphere(), ll.Tessellation(factor=1024))
    for name, value in (("factor", 0), ("factor", 1025), ("edge_length", 0), ("smoothing", 2)):
        with pytest.raises(ValueError, match=f"^{name} must"):
            ll.Tessellation(**{name: value})
