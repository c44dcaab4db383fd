"""Mesh: its arrays, and the normals and tangents that it makes."""

import pickle

import numpy as np
import pytest
from mesh_checks import face_vectors, open_edges, unit, volume
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab.scene.mesh import as_mesh
from lightlab.scene.surfaces import grid

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


def welded(mesh):
    positions, places = np.unique(mesh.positions + 0.0, axis=0, return_inverse=True)
    return ll.Mesh(positions, places.ravel()[mesh.faces])


def test_arrays_are_owned_and_locked():
    positions = np.asfortranarray(TRIANGLE, np.float32)
    mesh = ll.Mesh(positions, np.array([[0, 1, 2]], np.uint8), uvs=positions[:, :2])
    positions[:] = 7
    assert_array_equal(mesh.positions, TRIANGLE)
    assert mesh.faces.dtype == np.int32
    for held in (mesh, mesh.with_normals()):
        for name in ("positions", "faces", "uvs", "normals", "tangents", "bounds"):
            assert getattr(held, name).flags.c_contiguous
            assert not getattr(held, name).flags.writeable


def test_eight_bit_colours_are_srgb_with_linear_alpha():
    mesh = ll.Mesh(TRIANGLE, [[0, 1, 2]], colors=np.full((3, 4), 128, np.uint8))
    assert_allclose(mesh.colors[0], [0.2158605] * 3 + [128 / 255], rtol=1e-6)
    assert_array_equal(mesh.replace(colors=np.eye(3) / 2).colors[0], [0.5, 0, 0, 1])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("faces", [[0, 1, 3]]),
        ("faces", [[0, 1, -1]]),
        ("faces", [[0, 1, 2**32 + 2]]),
        ("faces", [[0, 1, 2.5]]),
        ("faces", [[0, 1, 2, 0]]),
        ("faces", [[0, 1, 2], [0, 1]]),
        ("positions", [(0, 0, np.nan), *TRIANGLE[1:]]),
        ("positions", [(0, 0, 1e300), *TRIANGLE[1:]]),
        ("normals", TRIANGLE[:2]),
        ("uvs", TRIANGLE),
        ("colors", [1, 0, 0]),
        ("tangents", TRIANGLE),
    ],
)
def test_bad_arrays_are_named(name, value):
    with pytest.raises((ValueError, TypeError), match=f"^{name} must"):
        ll.Mesh(**{"positions": TRIANGLE, "faces": [[0, 1, 2]], name: value})


def test_an_empty_mesh_has_everything():
    mesh = ll.Mesh([], [], uvs=[]).with_normals().transformed(np.eye(4)).for_tangents
    assert mesh.normals.shape == (0, 3)
    assert mesh.tangents.shape == (0, 4)
    assert_array_equal(mesh.bounds, np.zeros((2, 3)))


def test_bounds_leave_out_unused_vertices():
    assert_array_equal(ll.Mesh([*TRIANGLE, (9, 9, 9)], [[0, 1, 2]]).bounds, [(0, 0, 0), (1, 1, 0)])


def test_made_normals_follow_new_positions_and_given_ones_stay():
    mesh = ll.Mesh(TRIANGLE, [[0, 1, 2]])
    assert_array_equal(mesh.normals[0], (0, 0, 1))
    turned = np.roll(TRIANGLE, 1, axis=1)
    assert_array_equal(
        pickle.loads(pickle.dumps(mesh)).replace(positions=turned).normals[0], (1, 0, 0)
    )
    assert_array_equal(mesh.with_normals().replace(positions=turned).normals[0], (0, 0, 1))


@pytest.mark.parametrize("size", [1e-30, 2, 1e30])
def test_smooth_normals_do_not_depend_on_triangulation_or_scale(size):
    cube = welded(ll.meshes.cube(size=size))
    assert_allclose(cube.normals, np.sign(cube.positions) / np.sqrt(3), atol=1e-6)


def test_smooth_normals_are_weighted_by_angle():
    random = np.random.default_rng(1)
    mesh = ll.Mesh(random.normal(size=(20, 3)), [random.permutation(20)[:3] for _ in range(90)])
    points = mesh.positions.astype(float)[mesh.faces]
    cosines = (unit(np.roll(points, 1, 1) - points) * unit(np.roll(points, -1, 1) - points)).sum(-1)
    sums = np.zeros((20, 3))
    np.add.at(sums, mesh.faces, np.arccos(cosines)[..., None] * unit(face_vectors(mesh))[:, None])
    assert_allclose(mesh.normals, unit(sums), atol=1e-5)


def test_creases_are_found_across_seams():
    cylinder = ll.meshes.cylinder(segments=12)
    for mesh in (cylinder.replace(normals=None), welded(cylinder)):
        made = mesh.with_normals()
        assert_allclose(made.normals[made.faces], cylinder.normals[cylinder.faces], atol=1e-6)
        assert_array_equal(made.positions[made.faces], cylinder.positions[cylinder.faces])


@pytest.mark.parametrize(("angle", "vertices"), [(0, 24), (89, 24), (90, 8), (180, 8)])
def test_crease_angle(angle, vertices):
    assert len(welded(ll.meshes.cube()).with_normals(crease_angle=angle).positions) == vertices


def test_one_crease_leaves_the_rest_of_a_surface_smooth():
    x, y = np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 7))
    roof = grid(np.dstack([x, y, 0.2 * y**2 - abs(x)]), np.array([0, 0, 1]))
    creased = roof.with_normals()
    assert len(creased.positions) == len(roof.positions) + 7
    for side in (-1, 1):
        chosen = roof.positions[roof.faces, 0].mean(1) * side > 0
        half = ll.Mesh(roof.positions, roof.faces[chosen])
        assert_allclose(creased.normals[creased.faces[chosen]], half.normals[half.faces], atol=1e-6)


def test_a_surface_doubled_back_to_back_is_smooth_on_both_sides():
    ball = welded(ll.meshes.sphere(segments=24))
    both = ball.replace(faces=np.vstack([ball.faces, ball.faces[:, ::-1]])).with_normals()
    outside, inside = np.split(both.normals[both.faces], 2)
    assert_allclose(outside, ball.normals[ball.faces], atol=1e-6)
    assert_allclose(inside[:, ::-1], -outside, atol=1e-6)


def test_tangents_of_a_torus_run_along_u():
    torus = ll.meshes.torus()
    east = unit(np.cross((0, 1, 0), torus.positions))
    inside = (torus.uvs[:, 0] > 0) & (torus.uvs[:, 0] < 1)
    assert_allclose(torus.tangents[inside, :3], east[inside], atol=1e-3)


def test_mirrored_uvs_split_the_vertices_that_they_share():
    quad = ll.meshes.quad(segments=2)
    mesh = quad.replace(uvs=np.abs(quad.positions[:, :2] + (0, 1)))
    split = mesh.for_tangents
    assert split is mesh.for_tangents is split.for_tangents
    assert len(split.positions) == 12
    assert_array_equal(split.positions[split.faces], mesh.positions[mesh.faces])
    side = np.sign(split.positions[split.faces][..., 0].sum(1))[:, None, None]
    assert_allclose(split.tangents[split.faces], side * np.tile((1, 0, 0, 1), (3, 1)))


def test_equal_vertices_share_a_tangent():
    knot = ll.meshes.torus_knot(segments=40, sides=6)
    corners = knot.faces.ravel()
    apart = ll.Mesh(
        knot.positions[corners],
        np.arange(len(corners)).reshape(-1, 3),
        normals=knot.normals[corners],
        uvs=knot.uvs[corners],
    )
    assert_allclose(apart.tangents, knot.tangents[corners], atol=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_frames_are_orthonormal_on_any_mesh(seed):
    random = np.random.default_rng(seed)
    uvs = random.integers(0, 2, (30, 2)) if seed % 4 else None
    mesh = ll.Mesh(random.integers(0, 3, (30, 3)), random.integers(0, 30, (40, 3)), uvs=uvs)
    for made in (mesh, mesh.for_tangents, mesh.with_normals().for_tangents):
        along = made.tangents[:, :3]
        assert_allclose(np.linalg.norm([along, made.normals], axis=-1), 1, atol=1e-6)
        assert_allclose((along * made.normals).sum(1), 0, atol=1e-6)
        assert_array_equal(np.abs(made.tangents[:, 3]), 1)


@pytest.mark.parametrize("scale", [(2, 1, 0.5), (-2, 1, 0.5)])
def test_transformed_keeps_the_outside_outside(scale):
    cube = ll.meshes.cube()
    matrix = ll.transform(translate=(1, 2, 3), scale=scale) @ ll.transform(rotate=(10, 20, 30))
    moved = cube.replace(tangents=cube.tangents).transformed(matrix)
    assert open_edges(moved) == 0
    assert_allclose(volume(moved), 8, rtol=1e-5)
    assert_allclose(moved.normals[moved.faces[:, 0]], unit(face_vectors(moved)), atol=1e-6)
    assert_allclose(moved.tangents, moved.replace(tangents=None).tangents, atol=1e-6)


def test_a_trimesh_goes_where_a_mesh_does():
    trimesh = pytest.importorskip("trimesh")
    box = trimesh.creation.box()
    mesh = as_mesh("mesh", box)
    assert mesh.colors is None
    assert_allclose(mesh.normals[mesh.faces[:, 0]], box.face_normals, atol=1e-6)

    box.visual.face_colors = [(255, 0, 0, 255), (0, 255, 0, 255)] * 6
    mesh = as_mesh("mesh", box)
    assert_array_equal(mesh.colors[mesh.faces[:2], 0], [[1] * 3, [0] * 3])

    normals, uvs = unit(box.vertices + 1), box.vertices[:, :2]
    visual = trimesh.visual.TextureVisuals(uv=uvs)
    authored = trimesh.Trimesh(box.vertices, box.faces, vertex_normals=normals, visual=visual)
    assert_allclose(as_mesh("mesh", authored).normals, normals, atol=1e-7)
    assert_array_equal(as_mesh("mesh", authored).uvs, uvs)


def test_anything_else_is_refused():
    with pytest.raises(TypeError, match=r"mesh must be .*load_mesh"):
        as_mesh("mesh", "bunny.obj")
