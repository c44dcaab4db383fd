"""However a frame is reached, it is the same: by a Renderer, on any threads, on any tier."""

import pickle

import numpy as np
import pytest
from core_scenes import (
    BALL,
    CUBE,
    KNOT,
    assert_alike,
    everything,
    pick,
    placed,
    quick_then_slow,
    random_state,
)
from numpy.testing import assert_array_equal

import lightlab as ll
from lightlab import _core

SIZE = (140, 66)
MODELS = ll.models.lambert, ll.models.blinn_phong, ll.models.ggx, None


def with_one_changed(random, items, change):
    items = list(items)
    index = random.integers(len(items))
    items[index] = change(items[index])
    return items


def edit(random, scene, live):
    """Changes one thing in the scene, or a number in `live`, which its functions read."""

    def light(change):
        return scene.replace(lights=with_one_changed(random, scene.lights, change))

    def item(change):
        return scene.replace(objects=with_one_changed(random, scene.objects, change))

    def material(**changes):
        return item(lambda old: old.replace(material=old.material.replace(**changes)))

    def moved(old):
        name = "direction" if isinstance(old, ll.DirectionalLight) else "position"
        return old.replace(**{name: getattr(old, name) + random.normal(0, 0.3, 3)})

    number, flag = random.random(), bool(random.integers(2))
    mask = ll.Texture(random.random((4, 4)))
    edits = [
        lambda: scene,
        lambda: live.update(cut=number) or scene,
        lambda: light(moved),
        lambda: light(lambda old: old.replace(intensity=3 * number)),
        lambda: light(lambda old: old.replace(shadows=flag, shadow_size=pick(random, (32, 64)))),
        lambda: scene.replace(lights=scene.lights[::-1]),
        lambda: scene.replace(camera=scene.camera.orbit(9 * number)),
        lambda: scene.replace(time=number),
        lambda: scene.replace(ambient=number),
        lambda: scene.replace(background=None if flag else number),
        lambda: scene.replace(color_space="gamma" if flag else "linear"),
        lambda: scene.replace(objects=scene.objects[::-1]),
        lambda: item(lambda old: old.replace(mesh=pick(random, (BALL, KNOT, CUBE)))),
        lambda: item(lambda old: old.replace(transform=ll.transform(translate=(number, 0, 0)))),
        lambda: item(lambda old: old.replace(cast_shadows=flag, receive_shadows=number < 0.5)),
        lambda: material(albedo=mask if flag else number),
        lambda: material(model=pick(random, MODELS)),
        lambda: material(shading=pick(random, ("pixel", "vertex", "flat"))),
        lambda: material(alpha=number if flag else 1, state=None),
        lambda: material(state=random_state(random)),
        lambda: material(clip=mask if flag else None),
        lambda: material(clip=lambda s: s.uv.x - live["cut"] * s.time),
        lambda: material(displace=number / 4 if flag else lambda s: live["cut"] * s.time / 4),
    ]
    return pick(random, edits)()


@pytest.mark.parametrize("seed", quick_then_slow(range(24), 2))
def test_a_renderer_gives_the_bytes_of_render(seed):
    random, scene, live = np.random.default_rng(seed), everything(), {"cut": 0.5}
    settings = {"samples": (1, 4)[seed % 2], "dtype": (np.float32, np.uint8)[seed % 3 == 2]}
    renderer = ll.Renderer(SIZE, **settings)
    for step in range(40):
        scene = edit(random, scene, live)
        kept, fresh = renderer.render(scene), ll.render(scene, SIZE, **settings)
        assert kept.color.tobytes() == fresh.color.tobytes(), f"after edit {step}"


@pytest.mark.parametrize("seed", quick_then_slow(range(8), 1))
def test_a_renderer_gives_the_bytes_of_render_while_only_shading_changes(seed):
    random, scene, renderer = np.random.default_rng(seed), everything(), ll.Renderer(SIZE)
    for step in range(20):
        if random.random() < 0.3:
            scene = scene.with_model(pick(random, MODELS[:3]))
        lights = [light.replace(intensity=random.random()) for light in scene.lights]
        scene = scene.replace(lights=lights)
        assert renderer.render(scene).color.tobytes() == ll.render(scene, SIZE).color.tobytes(), (
            step
        )


def test_a_renderer_keeps_visibility_and_shadow_maps_when_colours_change(monkeypatch):
    scene, renderer, reused = everything(), ll.Renderer(SIZE), []
    scene = scene.replace(objects=[scene.objects[index] for index in (0, 1, 3)])
    first = renderer.render(scene)
    before, draw = first.color.copy(), _core.render
    monkeypatch.setattr(_core, "render", lambda *args: reused.append(draw(*args)) or reused[-1])
    second = renderer.render(
        scene.replace(lights=[light.replace(color="red") for light in scene.lights])
    )
    assert all(reused)
    assert_array_equal(first.color, before)
    assert not np.array_equal(second.color, before)


def test_a_renderer_follows_a_change_of_tier_threads_or_size(tier):
    scene, renderer = everything(), ll.Renderer(SIZE)
    for name, threads, size in (
        (_core.TIERS[0], 1, SIZE),
        (tier, 3, SIZE),
        (tier, None, (66, 140)),
    ):
        _core.set_tier(name)
        ll.set_threads(threads)
        renderer.size = size
        assert_array_equal(renderer.render(scene).color, ll.render(scene, size).color)


def test_a_pickled_scene_and_renderer_draw_the_same():
    scene, renderer = everything(), ll.Renderer(SIZE, samples=1)
    copies = pickle.loads(pickle.dumps((renderer, scene)))
    assert_array_equal(copies[0].render(copies[1]).color, renderer.render(scene).color)


@pytest.mark.parametrize("samples", [1, 4])
def test_tiers_agree(tier, samples):
    scene = everything()
    ours = ll.render(scene, SIZE, samples=samples)
    buffers = ours.object_id, ours.stencil
    _core.set_tier("scalar")
    plain = ll.render(scene, SIZE, samples=samples)
    assert_alike(ours.color, plain.color, strays=0.003)
    assert_alike(np.dstack(buffers), np.dstack([plain.object_id, plain.stencil]), strays=0.001)


def test_each_frame_sees_the_present_value_of_a_closure():
    @ll.model
    def glowing(s, light):
        return level

    scene, renderer = ll.Scene(placed(BALL, ll.Material(glowing, albedo=0))), ll.Renderer((3, 3))
    for level in (0.25, 0.5):
        assert renderer.render(scene).color[1, 1, 0] == level
        assert ll.render(scene, (3, 3)).color[1, 1, 0] == level


@pytest.mark.parametrize("seed", quick_then_slow(range(8), 2))
def test_kept_lookups_follow_whatever_they_read(seed):
    random = np.random.default_rng(seed)
    maps = [ll.Texture(random.random((8, 8, 3))) for _ in range(2)]
    floor = ll.meshes.plane(size=6)

    @ll.model
    def painted(s, light, *, tiles=1.0, tint=1.0):
        detail = maps[0](s.uv * tiles).rgb * maps[1](s.normal.xy).rgb
        moving = maps[1](s.uv + s.time).rgb + maps[0](ll.vec(light.n_dot_l, s.n_dot_v)).rgb
        return s.albedo * (detail * tint + moving)

    def scene(direction, time, albedo, **parameters):
        material = ll.Material(painted(**parameters), albedo=albedo)
        objects = [placed(BALL, material), ll.Object(floor, material)]
        return ll.Scene(objects, lights=ll.DirectionalLight(direction), time=time)

    def fresh():
        numbers = dict(zip(("time", "tiles", "tint"), random.random(3), strict=True))
        albedo = ll.Texture(random.random((4, 4, 3)))
        return numbers | {"direction": random.random(3), "albedo": albedo}

    now, renderer = fresh(), ll.Renderer(SIZE, samples=(1, 4)[seed % 2])
    shown = scene(**now)
    for name in [*now, *now, "maps"]:
        if name == "maps":
            maps.reverse()
        else:
            now[name] = fresh()[name]
            shown = scene(**now)
        expected = ll.render(shown, SIZE, samples=renderer.samples).color
        for turn in range(3):  # the second keeps, and the third reads what was kept
            assert_array_equal(renderer.render(shown).color, expected, f"{name}, turn {turn}")


def test_results_too_large_for_the_caches_equal_small_ones(tier):
    """Those of 16 MB and more are stored another way."""
    scene = ll.Scene(placed(BALL, ll.Material()), background=0.25, color_space="gamma")
    floats, levels = (
        ll.render(scene, (1100, 1001), samples=1, dtype=dtype).color
        for dtype in (np.float32, np.uint8)
    )
    assert abs(floats.clip(0, 1) * 255 - levels).max() < 0.501

    normals, up = np.random.default_rng(0).random((1001, 3), np.float32), np.float32([0, 1, 0])
    many = ll.models.lambert.evaluate(np.tile(normals, (1401, 1)), up, up, albedo=(0.2, 0.5, 1))
    few = ll.models.lambert.evaluate(normals, up, up, albedo=(0.2, 0.5, 1))
    assert (many.reshape(-1, *few.shape) == few).all()
