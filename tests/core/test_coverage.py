"""Which samples a triangle covers: no gaps, no overlaps, and nothing from what has no area."""

import numpy as np
import pytest
from core_scenes import BALL, CUBE, KNOT, QUAD, SIZE, centres, head_on, placed, rgb, soup, unlit
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll

ADDING = unlit(blend=("one", "one"), depth_test="always", cull="off")
samples = pytest.mark.parametrize("samples", [1, 4])


def jittered_sheet(random, segments, size, snap=None):
    sheet = ll.meshes.quad(size=size, segments=segments)
    positions = sheet.positions + random.uniform(-0.2, 0.2, sheet.positions.shape) * size / segments
    return ll.Mesh(np.round(positions / snap) * snap if snap else positions, sheet.faces)


@samples
@pytest.mark.parametrize("segments", [2, 17, 120])
def test_a_sheet_covers_each_sample_once(tier, segments, samples):
    sheet = jittered_sheet(np.random.default_rng(segments), segments, 9)
    assert_array_equal(rgb(head_on(placed(sheet, ADDING, rotate=(0, 0, 31))), samples=samples), 1)


@samples
def test_edges_through_samples_belong_to_one_triangle(tier, samples):
    sheet = jittered_sheet(np.random.default_rng(0), 40, 160, snap=0.5 if samples == 1 else 0.125)
    assert_array_equal(rgb(head_on(placed(sheet, ADDING), height=64), (128, 64), samples), 1)


def test_top_and_left_edges_are_inside(tier):
    square = placed(QUAD, unlit(), translate=(0.5, 0.5, 0))  # its edges run through pixel centres
    expected = np.zeros((6, 6))
    expected[1:3, 2:4] = 1
    assert_array_equal(rgb(head_on(square, height=6), (6, 6))[..., 0], expected)


@samples
@pytest.mark.parametrize("mesh", [CUBE, BALL], ids=["cube", "ball"])
def test_clipping_leaves_a_closed_room_watertight(tier, mesh, samples):
    random = np.random.default_rng(4)
    for fov in (0.05, 2, 60, 170) * 3:
        camera = ll.Camera(random.uniform(-0.5, 0.5, 3), random.normal(size=3), fov=fov)
        scene = ll.Scene(placed(mesh, ADDING), camera=camera, background=0)
        assert_array_equal(rgb(scene, samples=samples), 1)


def test_a_closed_mesh_is_entered_as_often_as_it_is_left(tier):
    counting = ll.Stencil(on_pass=("incrwrap", "decrwrap"))
    frame = ll.render(placed(KNOT, unlit(cull="off", depth_test="always", stencil=counting)), SIZE)
    assert np.isfinite(frame.depth).any()
    assert not frame.stencil.any()


@pytest.mark.parametrize("size", [(1, 1), (3, 1), (1, 131), (129, 33), (16384, 2), (2, 16384)])
def test_frames_of_any_shape_are_filled_once(tier, size):
    sheet = placed(QUAD, ADDING, scale=3e4, rotate=(0, 0, 10))
    assert_array_equal(rgb(head_on(sheet), size, 4), 1)


@samples
def test_coverage_is_that_of_the_exact_triangle(tier, samples):
    random, (x, y) = np.random.default_rng(5), centres(SIZE)
    for size in (0.1, 1, 30, 1000):
        mesh = soup(random, 1, size=size)
        flat = mesh.replace(positions=mesh.positions * (1, 1, 0))
        a, b = flat.positions[:, :2], np.roll(flat.positions[:, :2], 1, 0)
        along = ll.normalize(b - a)
        inside = (x[..., None] - a[:, 0]) * along[:, 1] - (y[..., None] - a[:, 1]) * along[:, 0]
        margin = np.maximum(inside.min(-1), (-inside).min(-1)) * SIZE[1] / 2  # in pixels
        clear = np.abs(margin) > (0.02 if samples == 1 else 0.5)
        picture = rgb(head_on(placed(flat.replace(colors=None), unlit(cull="off"))), SIZE, samples)
        assert_array_equal(picture[clear, 0], margin[clear] > 0)


def test_four_samples_measure_area():
    scene = head_on(placed(QUAD, unlit(), scale=0.5, rotate=(0, 0, 17)))
    picture = rgb(scene, samples=4)[..., 0]
    assert_array_equal(np.unique(picture), [0, 0.25, 0.5, 0.75, 1])
    assert_allclose(picture.sum(), (SIZE[1] / 2) ** 2, rtol=0.002)


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0, 0)] * 3,
        [(0, 0, 0), (1, 1, 0), (1, 1, 0)],
        [(-1, -1, 0), (0, 0, 0), (1, 1, 0)],
        [(0, 0, 0), (0, 0, -1), (0, 1, 0)],
        [(0, 0, 9), (1, 0, 9), (0, 1, 9)],
        [(3e38, 0, 0), (3e38, 1, 0), (2e38, 0, 0)],
    ],
    ids=["point", "line", "in a row", "edge on", "behind", "far aside"],
)
def test_a_triangle_with_no_area_in_view_draws_nothing(tier, corners):
    mesh = ll.Mesh(corners, [(0, 1, 2)])
    scene = head_on(placed(mesh, ADDING), camera=ll.Camera((0, 0, 5)))
    assert not rgb(scene, (64, 64), 4).any()


@pytest.mark.parametrize("offset", [np.nan, np.inf])
def test_vertices_displaced_to_nowhere_drop_only_their_triangles(tier, offset):
    lost = ADDING.replace(displace=lambda s: np.where(s.position.x > 0.9, offset, 0))
    picture = rgb(head_on(placed(ll.meshes.quad(segments=2), lost)), (16, 16), 4)
    assert_array_equal(picture[:, :8], 1)
    assert_array_equal(picture[:, 8:], 0)


@pytest.mark.parametrize("objects", [[], ll.Mesh(np.zeros((0, 3)), np.zeros((0, 3), int))])
def test_an_empty_scene_is_its_background(objects):
    frame = ll.render(
        ll.Scene(objects, lights=ll.PointLight((0, 1, 0), shadows=True), background=0.25), (9, 5)
    )
    assert_array_equal(frame.color, np.full((5, 9, 4), (0.25, 0.25, 0.25, 1)))
    assert np.isinf(frame.depth).all()
    assert (frame.object_id == -1).all()


@pytest.mark.parametrize("scale", [1e2, 1e3, 1e4])
def test_a_huge_floor_stays_where_it_is(tier, scale):
    """It reaches behind the eye, so a far corner's rounding on screen would tilt all of it."""
    shows_position = ll.Material(None, emission=lambda s: s.position)
    floor = ll.Object(ll.meshes.plane(), shows_position, transform=ll.transform(scale=scale))
    frame = ll.render(ll.Scene(floor, camera=ll.Camera((1.3, 2, 3))), 129, samples=1)
    at_the_target = [frame.position[64, 64], frame.color[64, 64, :3]]
    np.testing.assert_allclose(at_the_target, 0, atol=3e-7 * scale)
