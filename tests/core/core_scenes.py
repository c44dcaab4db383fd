"""Scenes and comparisons that the core's tests share."""

import numpy as np
import pytest

import lightlab as ll
from lightlab.scene import render_state

BALL = ll.meshes.sphere(segments=24)
KNOT = ll.meshes.torus_knot(segments=64, sides=8)
QUAD, PLANE, CUBE = ll.meshes.quad(), ll.meshes.plane(), ll.meshes.cube()
SIZE = (150, 70)  # no multiple of a tile or of a block
SUN = ll.DirectionalLight((0.4, 0.8, 0.6))


def quick_then_slow(cases, quick):
    """Parameters of which all but the first `quick` are marked slow."""
    return [*cases[:quick], *(pytest.param(case, marks=pytest.mark.slow) for case in cases[quick:])]


def unlit(emission=1.0, *, alpha=1.0, clip=None, **state):
    state = ll.RenderState(**state)
    return ll.Material(None, emission=emission, alpha=alpha, clip=clip, state=state)


def placed(mesh, material=None, **placement):
    return ll.Object(mesh, material, transform=ll.transform(**placement))


def head_on(objects, *, height=2.0, **settings):
    """A scene on black that looks down -Z, and shows y from -height / 2 to height / 2."""
    camera = ll.Camera((0, 0, 5), ortho_height=height)
    return ll.Scene(objects, **{"camera": camera, "background": 0, "lights": []} | settings)


def rgb(scene, size=SIZE, samples=1):
    return ll.render(scene, size, samples=samples).color[..., :3]


def centres(size, height=2.0):
    """The x and y that `head_on` shows at each pixel's centre."""
    columns, rows = np.meshgrid(np.arange(size[0]) + 0.5, np.arange(size[1]) + 0.5)
    return (columns - size[0] / 2) * height / size[1], (size[1] / 2 - rows) * height / size[1]


def assert_alike(ours, theirs, *, tolerance=2e-3, strays=0.002):
    """Pictures agree but for a share of `strays`: pixels that a rounding puts across an edge."""
    error = np.abs(np.atleast_3d(ours) - np.atleast_3d(theirs).astype(float)).max(-1)
    share = 1 - (error <= tolerance).mean()
    assert share <= strays, f"{share:.2%} of the pixels differ, by up to {error.max():.3g}"


def soup(random, count, *, size=0.7):
    """Loose triangles that face either way, with a colour and an alpha at each corner."""
    corners = random.uniform(-1, 1, (count, 1, 3)) + random.normal(0, size, (count, 3, 3))
    faces = np.arange(3 * count).reshape(-1, 3)
    colors, uvs = random.uniform(0, 1, (3 * count, 4)), random.uniform(-2, 2, (3 * count, 2))
    return ll.Mesh(corners.reshape(-1, 3), faces, colors=colors, uvs=uvs)


def pick(random, choices):
    return choices[random.integers(len(choices))]


def random_state(random):
    def words(choices, count):
        return tuple(pick(random, choices) for _ in range(count))

    operations = {
        name: words(render_state.OPERATIONS, 2) for name in ("on_pass", "on_fail", "on_depth_fail")
    }
    stencil = ll.Stencil(
        ref=pick(random, (0, 1, 2, 129, 255)),
        compare=words((*render_state.COMPARISONS, "always", "always"), 2),
        read_mask=pick(random, (255, 255, 3, 0xF0)),
        write_mask=pick(random, (255, 255, 1, 0x7E)),
        **operations,
    )
    blends = random.random() < 0.4
    return ll.RenderState(
        cull=pick(random, render_state.CULLS),
        depth_test=pick(random, (*render_state.COMPARISONS, *["lequal"] * 6)),
        depth_write=bool(random.random() < 0.7),
        color_mask=pick(random, ("rgba", "rgba", "rgba", "rgb", "ga", "")),
        blend=words(render_state.FACTORS, 4) if blends else None,
        blend_op=words(render_state.BLEND_OPS, 2) if blends else "add",
        stencil=stencil if random.random() < 0.6 else None,
    )


def everything(seed=0):
    """A small scene that passes through every stage of the pipeline."""
    random = np.random.default_rng(seed)
    image = ll.Texture(random.integers(0, 256, (16, 16, 4), np.uint8), tiling=3)
    bumps = ll.Texture(random.uniform(0.4, 0.6, (8, 8, 3)) + np.array([0, 0, 0.4]))
    marks = ll.RenderState(stencil=ll.Stencil(ref=1, on_pass="replace"))
    waves = ll.Material(
        ll.models.ramp(ramp=ll.Ramp(["navy", "white"])),
        displace=lambda s: 0.05 * np.sin(9 * s.position.x),
        tessellation=ll.Tessellation(factor=3),
    )
    objects = [
        placed(PLANE, ll.Material(albedo=image, normal=bumps), scale=20, translate=(0, -1, 0)),
        placed(KNOT, ll.Material(ll.models.ggx, state=marks)),
        placed(CUBE, waves, scale=0.4, translate=(1.5, -0.5, 0), rotate=(10, 30, 0)),
        placed(BALL, ll.Material(clip=lambda s: np.sin(20 * s.uv.x)), translate=(-2, 0, 0)),
        placed(BALL, ll.Material(ll.models.blinn_phong, alpha=0.5), translate=(0.5, 0, 1)),
        placed(QUAD, unlit(0.3, stencil=ll.Stencil(ref=1, compare="equal")), translate=(-1, 1, 2)),
    ]
    lights = [
        SUN.replace(shadows=True, shadow_size=64),
        ll.PointLight((1, 0.7, 0), shadows=True, shadow_size=64, intensity=3),
        ll.SpotLight((-2, 3, 2), (0, 0, 0), shadows=True, shadow_size=64, intensity=9),
    ]
    ambient = ll.SH9.from_light((0, 1, 0), color=0.2)
    return ll.Scene(objects, lights=lights, camera=ll.Camera((0.3, 1, 5)), ambient=ambient)
