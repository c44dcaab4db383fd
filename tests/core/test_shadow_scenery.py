"""Shadows among floors, walls and rooms, against rays traced through boxes."""

import numpy as np
import pytest
from core_scenes import BALL, CUBE, PLANE, QUAD, SUN, assert_alike, placed, rgb
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose

import lightlab as ll

PLACE = np.array([-2.1, 2.4, 1.5])
LIGHTS = {
    "sun": ll.DirectionalLight(PLACE, shadows=True),
    "point": ll.PointLight(PLACE, falloff="none", shadows=True, shadow_size=1024),
}
SHOWN = ll.Material(ll.model(lambda s, light: ll.vec(light.shadow, light.n_dot_l, 0)))
SHOWN = SHOWN.with_state(cull="off")
BOXES = [
    placed(CUBE, SHOWN, scale=0.6, translate=(-0.5, 0.6, -1)),
    placed(CUBE, SHOWN, scale=0.2, translate=(0.8, 0.2, 0.5), rotate=(0, 30, 0)),
]
FLOOR = placed(PLANE, SHOWN, scale=200)
SETS = {
    "large wall": [FLOOR, placed(QUAD, SHOWN, scale=200, translate=(0, 0, -2))],
    "wall that ends": [
        placed(PLANE, SHOWN, scale=9),
        placed(QUAD, SHOWN, scale=8, translate=(-7.5, 0, -2)),
    ],
    "floor of two passes": [FLOOR.replace(material=[SHOWN, SHOWN])],
    "room": [placed(CUBE, SHOWN, scale=8, translate=(0, 8, 0))],
}


def is_blocked(starts, rays, reach, objects):
    blocked = np.zeros(starts.shape[:-1], bool)
    for item in objects:
        back = np.linalg.inv(item.transform)
        start, ray = starts @ back[:3, :3].T + back[:3, 3], rays @ back[:3, :3].T
        steps = [(side - start) / ray for side in item.mesh.bounds]
        enters, leaves = np.minimum(*steps).max(-1), np.maximum(*steps).min(-1)
        first = np.where(enters > 0, enters, leaves)
        blocked |= (enters <= leaves) & (first > 0) & (first < reach)
    return blocked


def well_inside(mask):
    return sliding_window_view(np.pad(mask, 2), (5, 5)).all((-1, -2))


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("kind", LIGHTS)
@pytest.mark.parametrize("name", SETS)
def test_shadows_fall_where_rays_are_blocked(name, kind, samples):
    objects = SETS[name] + BOXES
    scene = ll.Scene(objects, lights=LIGHTS[kind], camera=ll.Camera((1.5, 3, 4)))
    frame = ll.render(scene, 128, samples=samples)
    starts = np.nan_to_num(frame.position) + 0.01 * frame.normal
    rays, reach = (PLACE, np.inf) if kind == "sun" else (PLACE - starts, 1)
    blocked, faces_light = is_blocked(starts, rays, reach, objects), frame.color[..., 1] > 0.15
    lit, dark = (frame.color[well_inside(faces_light & mask), 0] for mask in (~blocked, blocked))
    assert len(dark) > 20
    assert (dark < 0.2).all()
    assert (lit > 0.8).all()


def test_an_inverted_hull_does_not_shade_its_object_under_a_light_that_shines_all_around():
    hull = ll.Material(None, displace=0.1, state=ll.RenderState(cull="front"))
    light = ll.PointLight((0, 0, 0), falloff="none", shadows=True, shadow_size=256)
    for axis in np.vstack([np.eye(3), -np.eye(3)]):
        objects = [placed(BALL, [ll.Material(), hull], translate=k * axis) for k in (3, -3)]
        scene = ll.Scene(objects, lights=light, camera=ll.Camera((0, 0, 0), axis))
        assert_allclose(rgb(scene, 9)[4, 4], 0.8, atol=0.01)


def test_vertices_far_from_their_origin_gain_no_acne():
    shift = np.array([1e5, 5e4, -1e5])
    far = [mesh.replace(positions=mesh.positions + shift) for mesh in (BALL, PLANE)]
    near = [mesh.replace(positions=mesh.positions - shift) for mesh in far]
    pictures = [
        rgb(ll.Scene(meshes, lights=SUN.replace(shadows=True), camera=ll.Camera(at + 2, at)), 90)
        for meshes, at in ((far, shift), (near, np.zeros(3)))
    ]
    assert_alike(*pictures)
