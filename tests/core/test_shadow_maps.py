"""Shadows with default settings, against rays cast in NumPy."""

import itertools

import numpy as np
import pytest
from core_scenes import CUBE, PLANE, quick_then_slow
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll

KINDS = ("directional", "spot", "point")
SIZE = (96, 96)
BALL = ll.meshes.sphere(segments=64)


@ll.model(indirect=lambda s, ambient: 0)
def shadow_probe(s, light):
    return light.shadow


PROBE = ll.Material(shadow_probe)


class Stage:
    """Places things in a world that is `scale` times as large, `offset` of its units away."""

    def __init__(self, scale=1.0, offset=0.0):
        self.scale, self.origin = scale, scale * offset * np.array([1, -0.7, 0.4])

    def at(self, point):
        return self.origin + self.scale * np.asarray(point, float)

    def put(self, mesh, place=(0, 0, 0), size=1, material=PROBE, **flags):
        matrix = ll.transform(translate=self.at(place), scale=self.scale * size)
        return ll.Object(mesh, material, transform=matrix, **flags)

    def light(self, kind, place, **settings):
        if kind == "directional":
            return ll.DirectionalLight(place, shadows=True, **settings)
        settings |= {"shadows": True, "falloff": "none"}
        if kind == "spot":
            return ll.SpotLight(self.at(place), self.at((0, 0, 0)), angle=110, **settings)
        return ll.PointLight(self.at(place), **settings)

    def look(self, objects, light, eye=(1, 5, 6), target=(0, 0, 0), fov=60):
        """Each drawn pixel's light, point in this stage's units, normal and object."""
        camera = ll.Camera(self.at(eye), self.at(target), fov=fov)
        frame = ll.render(ll.Scene(objects, lights=light, camera=camera), SIZE, samples=1)
        on = frame.object_id >= 0
        points = (frame.position[on] - self.origin) / self.scale
        return frame.color[on, 0], points, frame.normal[on], frame.object_id[on]


def toward(elevation, distance=6):
    angle = np.radians(elevation)
    return distance * np.array([-0.8 * np.cos(angle), np.sin(angle), -0.6 * np.cos(angle)])


def rays(kind, place, points):
    return ll.normalize(place - (0 if kind == "directional" else 1) * points)


def miss(points, directions, centre):
    """By how much each ray passes the unit ball at `centre`; negative if it hits."""
    along = np.maximum(ll.dot(centre - points, directions), 0)
    return ll.length(points + along[:, None] * directions - centre) - 1


WORLDS = [(1, 0, 45, 4), (1e-4, 0, 8, 4), (1e4, 300, 89.9, 500)]
WORLDS += itertools.product((1e-3, 1e3), (0, 1000), (3, 20, 60, 90), (3, 1000))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("world", quick_then_slow(WORLDS, 3), ids=str)
def test_a_ball_on_a_floor_has_its_shadow_and_no_acne(kind, world):
    scale, offset, elevation, floor = world
    stage, place = Stage(scale, offset), toward(elevation)
    objects = [stage.put(PLANE, size=floor), stage.put(BALL, (0, 1, 0))]
    light, points, normals, ids = stage.look(objects, stage.light(kind, place))
    to_light = rays(kind, place, points)
    margin = miss(points, to_light, np.array([0, 1, 0]))
    seen = ll.dot(to_light, ll.normalize(place)) > (0.6 if kind == "spot" else 0)
    lit = np.where(ids == 0, margin > 0.06, ll.dot(normals, to_light) > 0.1) & seen
    dark = (ids == 0) & (margin < -0.06) & (ll.length(points) < 9) & seen
    assert lit.sum() > 300
    assert dark.sum() > 10
    assert light[lit].min() > 0.99
    assert light[dark].max() < 0.01


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("world", quick_then_slow(WORLDS, 2), ids=str)
def test_a_shadow_starts_at_the_foot_of_its_box(kind, world):
    scale, offset, elevation, floor = world
    stage = Stage(scale, offset)
    objects = [stage.put(PLANE, size=floor), stage.put(CUBE, (0, 1, 0))]
    lamp = stage.light(kind, toward(min(elevation, 60)))
    light, points, _, ids = stage.look(objects, lamp, (2, 1, 0), (1, 0, 0), fov=10)
    beside = (ids == 0) & (points[:, 0] > 1.01)
    assert (points[beside, 0] < 1.02).any()
    assert light[beside].max() < 0.05


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("elevation", [2, 30, 90])
def test_a_lone_floor_does_not_shade_itself(kind, elevation):
    stage = Stage()
    floor = stage.put(ll.meshes.plane(segments=9), size=3)
    assert stage.look([floor], stage.light(kind, toward(elevation)))[0].min() > 0.99


@pytest.mark.parametrize("direction", [*np.eye(3), *-np.eye(3), (1, 1, 0), (1, -1, 1)], ids=str)
def test_a_point_light_casts_shadows_all_around(direction):
    stage, centre = Stage(), 3 * ll.normalize(np.array(direction, float))
    room = stage.put(CUBE, size=6, material=PROBE.replace(state=ll.RenderState(cull="front")))
    room = room.replace(
        mesh=CUBE.replace(faces=CUBE.faces[:, ::-1], normals=-CUBE.normals), material=PROBE
    )
    objects = [room, stage.put(BALL, centre), stage.put(BALL, -centre)]
    lamp = stage.light("point", (0, 0, 0), shadow_size=512)
    light, points, _, ids = stage.look(objects, lamp, centre * 1.4, centre * 2 + 0.01, fov=140)
    margin = miss(points, -ll.normalize(points), centre)
    assert light[(ids == 0) & (margin > 0.1)].min() > 0.99
    assert light[(ids == 0) & (margin < -0.1)].max() < 0.01


def floor_under(kind, material=PROBE, **flags):
    """The light on a floor, and where the ray from there crosses a roof one unit above it."""
    stage, place = Stage(), np.array([0, 9.0, 0])
    roof = stage.put(PLANE, (0, 1, 0), material=material, **flags)
    lamp = stage.light(kind, place, shadow_size=512)
    light, points, _, ids = stage.look(
        [stage.put(PLANE, size=3), roof], lamp, (0, 0.9, 0.01), fov=140
    )
    to_light = rays(kind, place, points)
    return light[ids == 0], (points + to_light / to_light[:, 1:2])[ids == 0][:, ::2]


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_out_casts_the_shadow_of_what_is_drawn(kind):
    light, crossing = floor_under(kind, PROBE.replace(clip=lambda s: ll.length(s.uv - 0.5) - 0.25))
    radius, reach = ll.length(crossing), np.abs(crossing).max(1)
    assert light[(radius < 0.45) | (reach > 1.05)].min() > 0.99
    assert light[(radius > 0.55) & (reach < 0.95)].max() < 0.01


@pytest.mark.parametrize("kind", KINDS)
def test_a_displaced_object_casts_the_shadow_of_what_is_drawn(kind):
    light, crossing = floor_under(kind, PROBE.replace(displace=lambda s: (1.5, 0, 0)))
    reach = np.abs(crossing - (1.5, 0)).max(1)
    assert light[reach > 1.05].min() > 0.99
    assert light[reach < 0.95].max() < 0.01


def test_an_object_can_cast_no_shadow():
    assert floor_under("directional", cast_shadows=False)[0].min() == 1


def test_an_object_can_receive_no_shadow():
    stage = Stage()
    objects = [stage.put(PLANE, size=3, receive_shadows=False), stage.put(BALL, (0, 1, 0))]
    light, _, _, ids = stage.look(objects, stage.light("directional", toward(45), shadow_size=64))
    assert_array_equal(light[ids == 0], 1)


def test_a_shadow_has_a_soft_edge():
    stage = Stage()
    objects = [stage.put(PLANE, size=3), stage.put(BALL, (0, 1, 0))]
    light, _, _, ids = stage.look(objects, stage.light("directional", toward(45), shadow_size=32))
    assert len(np.unique(light[ids == 0].round(1))) == 11


@pytest.mark.parametrize("shading", ["pixel", "vertex", "flat"])
def test_a_shadow_dims_direct_light_and_leaves_ambient_alone(shading):
    stage, white = Stage(), ll.Material(albedo=1, shading=shading)
    objects = [stage.put(PLANE, size=3, material=white), stage.put(CUBE, (0, 3, 0), material=white)]
    lamp, camera = (
        stage.light("directional", (0, 1, 0), shadow_size=64),
        ll.Camera((0, 1.5, 0.1), fov=110),
    )
    scene = ll.Scene(objects, lights=lamp, camera=camera, ambient=0.25)
    picture = ll.render(scene, (9, 9)).color[..., 0]
    assert_allclose([picture[4, 4], picture[4, 0]], [0.25, 1.25], atol=1e-5)
