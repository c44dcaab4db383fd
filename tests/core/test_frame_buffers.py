"""What a frame holds, against rays cast in NumPy."""

import pickle

import numpy as np
import pytest
from core_scenes import BALL, PLANE, QUAD, SIZE, centres, head_on, placed, rgb, unlit
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import lightlab as ll

CAMERAS = {
    "perspective": ll.Camera((0.5, 1, 2)),
    "near and far": ll.Camera((0.5, 1, 2), near=0.1, far=9),
    "orthographic": ll.Camera((0.5, 1, 2), ortho_height=2),
}


def floor_hits(camera):
    """Where each pixel's ray meets y = 0, and how far along the view axis."""
    right, up, back = np.array(camera.axes)
    x, y = centres(SIZE, camera.ortho_height or 2 * np.tan(np.radians(camera.fov / 2)))
    aside = x[..., None] * right + y[..., None] * up
    start, ray = (aside, 0 * aside - back) if camera.ortho_height else (0, aside - back)
    start = start + np.array(camera.position)
    depth = -start[..., 1] / ray[..., 1]
    return start + ray * depth[..., None], depth


@pytest.mark.parametrize("name", CAMERAS)
def test_buffers_hold_what_a_ray_meets(tier, name):
    frame = ll.render(ll.Scene(PLANE, camera=CAMERAS[name]), SIZE)
    points, depth = floor_hits(CAMERAS[name])
    reach = np.abs(points).max(-1)
    on, off = reach < 0.999, reach > 1.001
    assert on.mean() > 0.1 < off.mean()
    assert_allclose(frame.depth[on], depth[on], atol=1e-3)
    assert_allclose(frame.position[on], points[on], atol=1e-3)
    assert_allclose(frame.uv[on], points[on][:, ::2] * (0.5, -0.5) + 0.5, atol=1e-3)
    assert_allclose(frame.normal[on] - (0, 1, 0), 0, atol=1e-6)
    assert_array_equal(frame.object_id[on], 0)
    assert np.isposinf(frame.depth[off]).all()
    assert np.isnan(frame.position[off]).all()
    assert not frame.normal[off].any()
    assert_array_equal(frame.object_id[off], -1)


@pytest.mark.parametrize("name", CAMERAS)
def test_shaders_see_the_same_as_buffers(name):
    def shown(function):
        scene = ll.Scene(placed(PLANE, unlit(function), scale=9), camera=CAMERAS[name], time=2.5)
        return rgb(scene)[40:]

    camera = CAMERAS[name]
    points, depth = (values[40:] for values in floor_hits(camera))
    to_eye = ll.normalize(
        camera.axes[2] + 0 * points if camera.ortho_height else camera.position - points
    )
    rows, columns = np.mgrid[40 : SIZE[1], : SIZE[0]] + 0.5
    assert_allclose(shown(lambda s: s.position), points, atol=1e-3)
    assert_allclose(shown(lambda s: s.object_position), points / 9, atol=1e-3)
    assert_allclose(shown(lambda s: s.to_eye), to_eye, atol=1e-4)
    assert_allclose(shown(lambda s: s.view_normal) - np.array(camera.axes)[:, 1], 0, atol=1e-5)
    assert_allclose(shown(lambda s: (s.pixel, s.time)), np.dstack([columns, rows, 0 * rows + 2.5]))
    expected = np.dstack([columns / SIZE[0], 1 - rows / SIZE[1], depth])
    assert_allclose(shown(lambda s: (s.screen_uv, s.depth)), expected, atol=1e-3)


def test_ids_follow_the_list_and_see_through_glass():
    objects = [
        placed(QUAD, ll.Material(alpha=0.5), translate=(0, 0, 2), scale=9),
        placed(QUAD, unlit(queue="overlay"), translate=(-1, 0, 0)),
        placed(QUAD, unlit(queue="background"), translate=(1, 0, 0)),
    ]
    frame = ll.render(head_on(objects), (6, 2))
    assert_array_equal(frame.object_id[0], [-1, 1, 1, 2, 2, -1])
    assert_allclose(frame.depth[0, 1:5], 5)


def test_back_faces_have_flipped_normals():
    back = placed(QUAD, unlit(lambda s: (s.front, s.normal.z, 0), cull="off"), rotate=(0, 180, 0))
    frame = ll.render(head_on(back), (2, 2))
    assert_allclose(frame.normal[0, 0], (0, 0, 1), atol=1e-6)
    assert_allclose(frame.color[0, 0], (0, 1, 0, 1), atol=1e-6)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_depth_tells_close_surfaces_apart_at_any_scale(scale):
    near, far = (
        placed(QUAD, scale=99 * scale, translate=(0, 0, z * scale)) for z in (-99.99, -100)
    )
    camera = ll.Camera((0, 0, scale))
    assert not ll.render(ll.Scene([near, far], camera=camera), (32, 32)).object_id.any()


def test_bytes_are_floats_encoded_and_rounded(tier):
    scene = head_on(placed(QUAD, unlit(lambda s: (s.uv.x**3 * 1.1, s.uv.y - 0.1, s.uv.x * s.uv.y))))
    linear = rgb(scene, (256, 256)).clip(0, 1).astype(float)
    encoded = np.where(linear <= 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    for space, exact in (("linear", encoded), ("gamma", linear)):
        frame = ll.render(scene.replace(color_space=space), (256, 256), dtype=np.uint8)
        assert np.abs(frame.color[..., :3] - 255 * exact).max() <= 0.501
        assert_array_equal(frame.color[..., 3], 255)


def test_floats_are_not_clamped_and_bytes_are(tier):
    scene = head_on(placed(QUAD, unlit(lambda s: (40.0, -2.0, np.nan))))
    assert_array_equal(rgb(scene, (1, 1)), [[(40, -2, np.nan)]])
    assert_array_equal(ll.render(scene, (1, 1), dtype=np.uint8).color, [[(255, 0, 0, 255)]])


def test_an_edge_on_a_transparent_background_keeps_its_colour():
    color = ll.render(head_on(placed(BALL, unlit((0.2, 0.4, 0.6))), background=None), SIZE).color
    assert set(np.unique(color[..., 3])) == {0, 0.25, 0.5, 0.75, 1}
    assert_allclose(color[color[..., 3] > 0, :3] - (0.2, 0.4, 0.6), 0, atol=1e-6)


def test_a_frame_saves_shows_and_pickles(tmp_path):
    frame = ll.render(BALL, (20, 10))
    frame.save(tmp_path / "ball.png")
    with Image.open(tmp_path / "ball.png") as saved:
        assert_array_equal(saved.convert("RGBA"), ll.render(BALL, (20, 10), dtype=np.uint8).color)
    assert frame._repr_png_().startswith(b"\x89PNG")
    assert_array_equal(pickle.loads(pickle.dumps(frame)).depth, frame.depth)


def test_buffers_read_later_show_the_functions_as_they_were():
    cut = 0.0
    frame = ll.render(head_on(placed(QUAD, unlit(clip=lambda s: s.position.x - cut))), (8, 8))
    cut = 0.5
    assert_array_equal(frame.object_id == 0, frame.color[..., 0] == 1)
