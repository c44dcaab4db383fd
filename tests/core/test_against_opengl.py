"""Pictures and pipeline states, against Mesa's OpenGL."""

import gl_reference
import numpy as np
import pytest
from core_scenes import (
    BALL,
    CUBE,
    KNOT,
    PLANE,
    QUAD,
    SIZE,
    SUN,
    assert_alike,
    head_on,
    placed,
    quick_then_slow,
    random_state,
    soup,
    unlit,
)
from gl_reference import BLEND_OPS, COMPARISONS, FACTORS, OPERATIONS
from numpy.testing import assert_array_equal

import lightlab as ll

SHINY = ll.Material(ll.models.blinn_phong(specular=0.5, gloss=12), albedo=(0.7, 0.4, 0.2))
TWO_SIDED = SHINY.replace(state=ll.RenderState(cull="off"))
LIGHTS = [
    SUN,
    ll.DirectionalLight((-1, 0.2, -0.3), color=(0.2, 0.3, 0.9)),
    ll.PointLight((1, 2, 2), intensity=3, falloff="inverse_square"),
]
FLOOR = placed(PLANE, TWO_SIDED, scale=30, translate=(0, -1, 0))
PICTURES = {
    "ball": ([placed(BALL, SHINY)], ll.Camera((0, 0.5, 3))),
    "knot": ([placed(KNOT, SHINY, rotate=(20, 30, 0))], ll.Camera((1, 1, 2.5), up=(0.3, 1, 0))),
    "orthographic": ([placed(KNOT, SHINY), FLOOR], ll.Camera((1, 1, 4), ortho_height=2.5)),
    "squashed": ([placed(BALL, SHINY, scale=(2, 0.5, 1), rotate=(0, 0, 20))], ll.Camera((0, 0, 3))),
    "mirrored": ([placed(KNOT, SHINY, scale=(-1, 1, 1))], ll.Camera((0, 0, 3))),
    "crossing": ([placed(BALL), placed(CUBE, SHINY, scale=0.75)], ll.Camera((2, 1.5, 2))),
    "floor behind the eye": ([FLOOR, placed(BALL)], ll.Camera((0, 0.2, 4), fov=80)),
    "near plane": ([placed(KNOT, TWO_SIDED), FLOOR], ll.Camera((0, 0.3, 2), near=1.8)),
    "far plane": ([placed(KNOT, TWO_SIDED), FLOOR], ll.Camera((0, 1, 3), far=3.3)),
    "inside": ([placed(CUBE, TWO_SIDED, scale=3)], ll.Camera((0.5, 0.2, 1), fov=120)),
    "guard band": ([FLOOR, placed(CUBE, SHINY)], ll.Camera((6, 0, 6), (1, -1, 1), fov=0.6)),
}


def lit(objects, camera, **settings):
    settings = {"lights": LIGHTS, "ambient": 0.1, "background": (0.1, 0.2, 0.3)} | settings
    return ll.Scene(objects, camera=camera, **settings)


def faceted(item):
    """One colour to a face: OpenGL leaves open where a partly covered pixel is shaded."""
    faces = item.mesh.faces
    colors = np.random.default_rng(len(faces)).random((len(faces), 4)).repeat(3, 0)
    corners = item.mesh.positions[faces.ravel()]
    return item.replace(mesh=ll.Mesh(corners, np.arange(faces.size).reshape(-1, 3), colors=colors))


def compare(gl, scene, *, samples=1, strays=0.002, **reference):
    if samples > 1:
        scene = scene.replace(objects=map(faceted, scene.objects), lights=[], ambient=1)
    frame = ll.render(scene, SIZE, samples=samples)
    color, stencil = gl_reference.draw(gl, scene, SIZE, samples=samples, **reference)
    assert_alike(frame.color[..., :3], color[..., :3], tolerance=4e-3, strays=strays)
    if samples == 1:
        assert_alike(frame.stencil, stencil, strays=strays)
    return frame


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("name", PICTURES)
def test_picture(gl, name, samples):
    frame = compare(gl, lit(*PICTURES[name]), samples=samples, strays=0.002 * samples)
    assert frame.color[..., :3].std((0, 1)).min() > 0.002


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(("count", "size"), [(12, 3), (300, 0.2), (9000, 0.015)])
def test_triangles_of_any_size_on_each_tier(gl, tier, count, size, samples):
    mesh = soup(np.random.default_rng(count), count, size=size)
    material = ll.Material(state=ll.RenderState(cull="off"))
    scene = lit([placed(mesh, material)], ll.Camera((0, 0, 2.2), near=0.3), lights=[], ambient=1)
    compare(gl, scene, samples=samples, strays=0.004 * samples)


@pytest.mark.parametrize("samples", [1, 4])
def test_clip_discards_colour_depth_and_stencil(gl, samples):
    marks = ll.RenderState(cull="off", stencil=ll.Stencil(on_pass="incrsat"))
    holed = SHINY.replace(clip=lambda s: np.sin(0.3 * s.pixel.x), state=marks)
    scene = lit([placed(BALL, holed), placed(KNOT, holed, scale=1.4)], ll.Camera((0, 0, 3)))
    glsl = "if (sin(0.3 * gl_FragCoord.x) < 0) discard"
    frame = compare(gl, scene, samples=samples, strays=0.003 * samples, glsl=glsl)
    assert frame.stencil.max() >= 2


def layers(states, random):
    """Loose triangles in each of the states, all with their own colours."""
    objects = [
        placed(soup(random, 10), ll.Material(alpha=0.9, state=state), scale=(2, 1, 1))
        for state in states
    ]
    return lit(objects, ll.Camera((0, 0, 3.5), near=0.5), lights=[], ambient=1)


@pytest.mark.parametrize("test", COMPARISONS)
def test_depth_test(gl, test):
    first = placed(QUAD, SHINY, rotate=(0, 40, 0))
    again = unlit((0, 1, 0), depth_test=test)
    objects = [first, first.replace(material=again), placed(BALL, again, translate=(1, 0, 0))]
    compare(gl, lit(objects, ll.Camera((0, 0, 3))))


# Mesa compiles a shader for each state, so only the first few of these are quick tests.
@pytest.mark.parametrize("shift", quick_then_slow(range(8), 1))
def test_every_stencil_comparison_and_operation(gl, shift):
    random, operations = np.random.default_rng(1), [*OPERATIONS] * 3
    fill = ll.RenderState(cull="off", stencil=ll.Stencil(on_pass=("incrwrap", "decrwrap")))
    for index, comparison in enumerate(COMPARISONS, shift):
        stencil = ll.Stencil(
            ref=1,
            compare=comparison,
            on_pass=operations[index],
            on_fail=operations[index + 3],
            on_depth_fail=operations[index + 5],
        )
        assert compare(gl, layers([fill, fill.replace(stencil=stencil)], random)).stencil.any()


@pytest.mark.parametrize("shift", quick_then_slow(range(5), 1))
def test_every_blend_factor_and_operation(gl, shift):
    random, factors, operations = np.random.default_rng(2), [*FACTORS], [*BLEND_OPS]
    under = ll.RenderState(cull="off", blend=("one", "zero", "one", "zero"))
    for index, source in enumerate(factors):
        over = under.replace(
            blend=(source, factors[index - 4], "one", "zero"),
            blend_op=operations[(index + shift) % 5],
            depth_test="always",
        )
        compare(gl, layers([under, over], random))


@pytest.mark.parametrize("seed", quick_then_slow(range(30), 2))
def test_random_states(gl, seed):
    random = np.random.default_rng(seed)
    for samples in (1, 4):
        scene = layers([random_state(random) for _ in range(6)], random)
        compare(gl, scene, samples=samples, strays=0.003 * samples)


@pytest.mark.parametrize(("offset", "wins"), [((-1, -1), True), ((1, 1), False), ((0, 0), True)])
def test_depth_offset_settles_a_tie(gl, offset, wins):
    wall = placed(QUAD, SHINY, rotate=(20, 50, 0))
    decal = wall.replace(material=unlit((0, 9, 0), depth_offset=offset))
    frame = compare(gl, lit([wall, decal], ll.Camera((0, 0, 3))))
    assert_array_equal(frame.color[..., 1] == 9, np.isfinite(frame.depth) & wins)


def test_depth_offset_grows_with_slope(gl):
    ramp = placed(QUAD, unlit((0, 1, 0), depth_offset=(-12, 0)), rotate=(0, 45, 0))
    scene = head_on([placed(QUAD, unlit((1, 0, 0))), ramp])
    green = compare(gl, scene).color[35, :, 1]
    assert np.flatnonzero(green).max() == SIZE[0] // 2 + 12 - 1


def test_a_transparent_frame_holds_straight_alpha(gl):
    glass = ll.RenderState(cull="off", blend=("srcalpha", "oneminussrcalpha"), depth_write=False)
    scene = layers([glass, glass], np.random.default_rng(3))
    scene = scene.replace(objects=map(faceted, scene.objects), background=None)
    ours, (theirs, _) = ll.render(scene, SIZE).color, gl_reference.draw(gl, scene, SIZE, samples=4)
    ours[..., :3] *= ours[..., 3:]
    assert_alike(ours, theirs, strays=0.01)
    assert 0.1 < ours[..., 3].mean() < 0.9
