"""Random scenes that must look the same: moved, scaled, mirrored, cut finer, or drawn again."""

import numpy as np
import pytest
from core_scenes import BALL, CUBE, PLANE, QUAD, assert_alike, pick, quick_then_slow

import lightlab as ll
from lightlab import _core

_random = np.random.default_rng(0)
IMAGE = ll.Texture(_random.integers(0, 256, (8, 8, 4), np.uint8))
BUMPS = ll.Texture(_random.uniform(0.3, 0.7, (4, 4, 3)) + np.array([0, 0, 0.3]))
AMBIENTS = 0.2, ll.SH9.from_light((0, 1, 0), color=0.3), ll.AmbientCube(_random.random((6, 3)) / 3)
RATES = "pixel", "pixel", "vertex", "flat"
MODELS = (
    ll.models.lambert,
    ll.models.half_lambert,
    ll.models.blinn_phong(specular=IMAGE),
    ll.models.phong(gloss=5, gate=False),
    ll.models.ggx,
    ll.models.ggx(roughness=0.8, metallic=1),
    ll.models.ramp(ramp=ll.Ramp(["navy", "orange", "white"])),
)


def random_material(random, rates):
    material = ll.Material(
        pick(random, MODELS),
        albedo=pick(random, (0.7, "tan", IMAGE, lambda s: ll.vec(s.uv, s.front))),
        alpha=pick(random, (1, 1, 1, 1, 0.6, IMAGE)),
        normal=pick(random, (None, None, BUMPS)),
        clip=pick(random, (None, None, None, lambda s: np.sin(9 * s.uv.x) + 0.5)),
        final=pick(random, (None, None, lambda s, rgb: rgb * (0.5 + s.uv.y))),
        shading=pick(random, rates),
    )
    return material.with_state(cull=pick(random, ("back", "back", "off", "front")))


def random_light(random, shadows):
    place = random.normal(size=3) * 2 + (0, 4, 0)
    common = {"shadows": shadows and random.random() < 0.6, "shadow_size": 128}
    local = {"range": 20, "intensity": 2} | common
    kinds = [
        ll.DirectionalLight(place, **common),
        ll.PointLight(place * pick(random, (1, 0.3)), **local),
        ll.SpotLight(place, (0, 0, 0), angle=60, **local),
    ]
    return pick(random, kinds)


def random_scene(random, *, shadows=True, rates=RATES):
    floor = ll.transform(scale=12, translate=(0, -1, 0))
    objects = [ll.Object(PLANE, random_material(random, rates), transform=floor)]
    for _ in range(3):
        place = ll.transform(
            translate=random.uniform(-1, 1, 3),
            rotate=random.uniform(0, 360, 3),
            scale=random.uniform(0.5, 1.3, 3) * random.choice([-1, 1], 3),
        )
        mesh = pick(random, (BALL, CUBE, QUAD))
        objects.append(ll.Object(mesh, random_material(random, rates), transform=place))
    eye = random.normal(size=3) + np.array([0, 2, 3])
    return ll.Scene(
        objects,
        lights=[random_light(random, shadows) for _ in range(2)],
        camera=ll.Camera(eye, ortho_height=pick(random, (None, None, 4))),
        ambient=pick(random, AMBIENTS),
        background=pick(random, (None, 0.1, AMBIENTS[1])),
        color_space=pick(random, ("linear", "gamma")),
    )


def settings(random):
    size = int(random.integers(70, 170)), int(random.integers(50, 90))
    return {"size": size, "samples": pick(random, (1, 4))}


def moved(scene, scale, shift):
    """The whole scene, with its camera and its lights, somewhere else."""
    matrix = ll.transform(scale=scale, translate=shift)

    def changes(thing):
        points = {name: getattr(thing, name, None) for name in ("position", "target")}
        lengths = {name: getattr(thing, name, None) for name in ("range", "ortho_height")}
        return {name: np.multiply(at, scale) + shift for name, at in points.items() if at} | {
            name: length * scale for name, length in lengths.items() if length
        }

    return scene.replace(
        objects=[item.replace(transform=matrix @ item.transform) for item in scene.objects],
        lights=[light.replace(**changes(light)) for light in scene.lights],
        camera=scene.camera.replace(**changes(scene.camera)),
    )


def quartered(mesh):
    """The same surface, with four triangles for each."""
    weights = np.array([(2, 0, 0), (0, 2, 0), (0, 0, 2), (1, 1, 0), (0, 1, 1), (1, 0, 1)]) / 2
    positions, normals, uvs = (
        (weights @ values[mesh.faces]).reshape(-1, values.shape[1])
        for values in (mesh.positions, mesh.normals, mesh.uvs)
    )
    quarters = np.array([(0, 3, 5), (3, 1, 4), (5, 4, 2), (3, 4, 5)])
    faces = 6 * np.arange(len(mesh.faces))[:, None, None] + quarters
    return ll.Mesh(positions, faces.reshape(-1, 3), normals=normals, uvs=uvs)


SEEDS = quick_then_slow(range(40), 3)


@pytest.mark.parametrize("seed", SEEDS)
def test_scale_and_place_do_not_matter(seed):
    random = np.random.default_rng(seed)
    scene, how = random_scene(random), settings(random)
    expected = ll.render(scene, **how).color
    for scale, shift in ((1e-6, (0, 0, 0)), (1e6, (0, 0, 0)), (1, (1e6, -3e6, 2e5))):
        assert_alike(ll.render(moved(scene, scale, shift), **how).color, expected, strays=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_small_triangles_shade_as_large_ones_do(seed):
    random = np.random.default_rng(seed)
    scene, how = random_scene(random, shadows=False, rates=["pixel"]), settings(random)
    fine = {mesh: quartered(quartered(quartered(mesh))) for mesh in (PLANE, CUBE, QUAD)}
    solid = [item for item in scene.objects if item.mesh is QUAD or item.material.alpha == 1]
    cut = [item.replace(mesh=fine.get(item.mesh, item.mesh)) for item in solid]
    frames = [
        ll.render(scene.replace(objects=items), how["size"], samples=1) for items in (solid, cut)
    ]
    assert_alike(*frames, tolerance=0.01, strays=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mirroring_transform_draws_the_mirrored_mesh(seed):
    random = np.random.default_rng(seed)
    scene, how = random_scene(random, shadows=False), settings(random)

    def mirrored_twice(item):
        mesh, flip = item.mesh, np.array([-1, 1, 1])
        changed = mesh.replace(
            positions=mesh.positions * flip, normals=mesh.normals * flip, faces=mesh.faces[:, ::-1]
        )
        return item.replace(mesh=changed, transform=item.transform * (-1, 1, 1, 1))

    other = scene.replace(objects=map(mirrored_twice, scene.objects))
    assert_alike(ll.render(other, **how), ll.render(scene, **how), strays=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_each_tier_draws_what_the_scalar_one_does(tier, seed):
    random = np.random.default_rng(seed)
    scene, how = random_scene(random), settings(random)
    ours = ll.render(scene, **how)
    _core.set_tier("scalar")
    assert_alike(ours, ll.render(scene, **how), strays=0.005)


@pytest.mark.parametrize("seed", SEEDS)
def test_relit_frames_in_a_row_are_those_of_render(seed):
    """Most edits here keep visibility, so that kept inputs are read, dropped and kept again."""
    random = np.random.default_rng(seed)
    scene, how = random_scene(random), settings(random)
    renderer = ll.Renderer(**how)
    for name in ("model", "albedo", "normal", "shading", "final"):
        objects, index = list(scene.objects), random.integers(len(scene.objects))
        donor = random_material(random, RATES)
        changed = objects[index].material.replace(**{name: getattr(donor, name)})
        objects[index] = objects[index].replace(material=changed)
        scene = scene.replace(objects=objects)
        for _ in range(4):
            edits = [
                {"lights": [light.replace(color=random.random(3)) for light in scene.lights]},
                {"lights": [scene.lights[0], turned(random, scene.lights[1])]},
                {"ambient": random.random()},
            ]
            scene = scene.replace(**pick(random, edits))
            assert renderer.render(scene).color.tobytes() == ll.render(scene, **how).color.tobytes()


def turned(random, light):
    name = "direction" if isinstance(light, ll.DirectionalLight) else "position"
    return light.replace(**{name: getattr(light, name) + random.normal(0, 0.1, 3)})


@pytest.mark.parametrize(("scale", "target"), [(1, -1e6), (1e-6, -1)])
def test_how_far_off_the_target_lies_does_not_matter(scale, target):
    ball = ll.Object(BALL, transform=ll.transform(scale=scale))
    frame = ll.render(ll.Scene(ball, camera=ll.Camera((0, 0, 3 * scale), (0, 0, target))), 9)
    assert frame.depth[4, 4] == pytest.approx(2 * scale, rel=0.01)


def test_the_default_camera_frames_an_object_far_from_the_origin():
    balls = [ll.Object(BALL, transform=ll.transform(translate=(k, k, k))) for k in (0, 1e8)]
    assert_alike(*(ll.render(ball, 32) for ball in balls))
