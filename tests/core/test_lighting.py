"""Lights, ambient light, shading rates, derivatives and drawing order, against closed forms."""

import numpy as np
import pytest
from core_scenes import BALL, QUAD, SIZE, SUN, centres, head_on, placed, rgb, unlit
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll

WHITE = ll.Material(albedo=1)
WALL = placed(QUAD, WHITE, scale=9)
X, Y = centres(SIZE)
SQUARED = X * X + Y * Y + 1  # the distance to a light at (0, 0, 1)


def on_wall(*lights, wall=WALL, **settings):
    return rgb(head_on(wall, lights=lights, **settings))


def test_a_white_light_head_on_gives_one():
    assert_allclose(on_wall(ll.DirectionalLight((0, 0, 7))), 1, rtol=1e-6)


def test_lights_ambient_and_emission_add_up():
    lights = [ll.DirectionalLight((k, 0, 1), color=(1, 0.5, 0), intensity=k) for k in range(20)]
    wall = WALL.replace(material=ll.Material(albedo=0.5, emission=(0, 0, 3)))
    total = sum(k / np.hypot(k, 1) for k in range(20))
    expected = 0.5 * (total * np.array([1, 0.5, 0]) + 0.25) + (0, 0, 3)
    assert_allclose(on_wall(*lights, wall=wall, ambient=0.25) / expected, 1, rtol=1e-5)


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ({"range": 2}, np.clip((1 - SQUARED / 4) / 0.36, 0, 1) / (1 + 25 * SQUARED / 4)),
        ({}, 1 / (1 + SQUARED / 4)),
        ({"falloff": "inverse_square"}, 1 / SQUARED),
        ({"falloff": "inverse_square", "range": 2}, np.clip(1 - SQUARED**2 / 16, 0, 1) / SQUARED),
        ({"falloff": "none"}, 1),
    ],
)
def test_point_light_falloff(settings, left):
    picture = on_wall(ll.PointLight((0, 0, 1), **settings))
    assert_allclose(picture[..., 0], left / np.sqrt(SQUARED), atol=2e-4)


@pytest.mark.parametrize("softness", [0, 0.25])
def test_a_spot_light_fills_its_cone(softness):
    spot = ll.SpotLight((0, 0, 1), (0, 0, 0), angle=80, softness=softness, falloff="none")
    left = on_wall(spot)[..., 0] * np.sqrt(SQUARED)
    angle = 2 * np.degrees(np.arctan(np.hypot(X, Y)))
    assert_allclose(left[angle < 80 * (1 - softness) - 0.1], 1, atol=1e-4)
    assert not left[angle > 80.1].any()
    assert (np.diff(left[35, 75:]) < 1e-4).all()
    assert not on_wall(spot.replace(target=(0, 0, 2))).any()


def test_a_light_on_the_surface_gives_finite_numbers():
    for falloff in ("unity", "inverse_square", "none"):
        light = ll.PointLight((0, 0, 0), falloff=falloff, shadows=True, shadow_size=16)
        assert np.isfinite(rgb(head_on(WALL, lights=light), (3, 3))).all()


def test_sh9_ambient_is_read_at_the_normal():
    ambient = ll.SH9.from_light((1, 2, 3), color=(1, 0.5, 0.2))
    frame = ll.render(head_on(placed(BALL, WHITE), ambient=ambient), SIZE, samples=1)
    on = frame.object_id == 0
    assert_allclose(frame.color[on, :3], ambient(frame.normal[on]), atol=1e-5)


def test_a_frame_is_the_model_evaluated_at_each_pixel(tier):
    model = ll.models.ggx(roughness=0.4)
    frame = ll.render(head_on(placed(BALL, ll.Material(model)), lights=SUN), SIZE, samples=1)
    on = frame.object_id == 0
    expected = model.evaluate(frame.normal[on].astype(float), SUN.direction, (0, 0, 1), albedo=0.8)
    assert_allclose(frame.color[on, :3], expected, atol=1e-3)


def test_final_and_vertex_colours():
    tinted = QUAD.replace(colors=np.tile((0.5, 1, 0.25), (4, 1)))
    wall = placed(tinted, WHITE.replace(final=lambda s, color: 1 - color), scale=9)
    assert_allclose(on_wall(wall=wall, ambient=1) - (0.5, 0, 0.75), 0, atol=1e-6)


CORNERS = np.array([(-4, -2, 0), (4, -2, 0), (0, 5, 0)])
NORMALS = ll.normalize(np.array([(-1, -0.5, 1), (1, -0.5, 1), (0, 1, 1)]))
BULGE = ll.Mesh(CORNERS, [(0, 1, 2)], normals=NORMALS, uvs=CORNERS[:, :2])
WEIGHTS = np.dstack([X, Y, 0 * X + 1]) @ np.linalg.inv(CORNERS + np.array([0, 0, 1]))
GLOSSY = ll.models.blinn_phong(gloss=8)


def shade(normals):
    return GLOSSY.evaluate(normals, SUN.direction, (0, 0, 1))


@pytest.mark.parametrize(
    ("shading", "expected"),
    [
        ("pixel", lambda: shade(WEIGHTS @ NORMALS)),
        ("vertex", lambda: WEIGHTS @ shade(NORMALS)),
        ("flat", lambda: shade((0, 0, 1)) + 0 * WEIGHTS),
    ],
)
def test_shading_rates(tier, shading, expected):
    picture = on_wall(SUN, wall=ll.Object(BULGE, ll.Material(GLOSSY, albedo=1, shading=shading)))
    inside = WEIGHTS.min(-1) > 0.01
    assert_allclose(picture[inside], expected()[inside], atol=1e-3)


def test_vertex_shading_still_reads_textures_per_pixel():
    checker = ll.Texture(np.eye(2), filter="nearest")
    gouraud = ll.Material(albedo=1, shading="vertex")
    plain, textured, pattern = (
        on_wall(SUN, wall=ll.Object(BULGE, material))
        for material in (gouraud, gouraud.replace(albedo=checker), unlit(checker))
    )
    assert_allclose(textured, plain * pattern, atol=1e-5)
    assert 0.3 < pattern.mean() < 0.6


def test_flat_shading_is_one_colour_to_a_face():
    material = ll.Material(GLOSSY, shading="flat")
    mesh = ll.meshes.sphere(segments=6)
    scene = ll.Scene(ll.Object(mesh, material), lights=ll.PointLight((1, 2, 3)))
    assert 3 < len(np.unique(rgb(scene)[..., 0])) <= len(mesh.faces) // 2 + 1


def test_derivatives_are_one_pixel_right_and_down(tier):
    def slopes(s):
        x, y = s.position.xy
        return ll.ddx(x * x), ll.ddy(y), ll.fwidth(x + 2 * y)

    step, picture = 2 / SIZE[1], on_wall(wall=placed(QUAD, unlit(slopes), scale=3))
    expected = np.dstack([2 * X * step + step**2, 0 * X - step, 0 * X + 3 * step])
    assert_allclose(picture, expected, atol=2e-5)


def test_derivatives_stay_on_their_own_triangle(tier):
    facets = unlit(lambda s: ll.normalize(ll.cross(ll.ddy(s.position), ll.ddx(s.position))))
    coarse = ll.meshes.sphere(segments=8)
    flat = ll.render(placed(coarse, ll.Material(shading="flat")), SIZE)
    on = flat.object_id == 0
    assert_allclose(rgb(placed(coarse, facets))[on], flat.normal[on], atol=2e-3)


def sheet(color, z, **state):
    return placed(QUAD, unlit(color, **state), translate=(0, 0, z))


def test_opaque_queues_draw_as_written_and_by_number():
    red, green = sheet((1, 0, 0), 1, depth_test="always"), sheet((0, 1, 0), 0, depth_test="always")
    assert_array_equal(rgb(head_on([red, green]), (1, 1)), [[(0, 1, 0)]])
    late = sheet((0, 0, 1), 0, depth_test="always", queue="Geometry+1")
    assert_array_equal(rgb(head_on([late, red, green]), (1, 1)), [[(0, 0, 1)]])


@pytest.mark.parametrize("camera", [ll.Camera((0, 0, 5)), ll.Camera((0, 0, 5), ortho_height=1)])
def test_glass_is_drawn_far_to_near(camera):
    panes = [
        placed(QUAD, ll.Material(None, emission=color, alpha=0.5), translate=(0, 0, z))
        for color, z in (((0, 1, 0), 1), ((1, 0, 0), 2), ((0, 0, 1), 0))
    ]
    assert_allclose(rgb(head_on(panes, camera=camera), (1, 1)), [[(0.5, 0.25, 0.125)]])


def test_a_list_of_materials_is_drawn_in_order():
    passes = [
        unlit(0.5),
        unlit(0.25, blend=("one", "one"), depth_test="equal"),
        unlit(2, blend=("dstcolor", "zero")),
    ]
    frame = ll.render(ll.Scene(ll.Object(BALL, passes), background=0), SIZE, samples=1)
    assert_array_equal(frame.color[..., 0], 1.5 * (frame.object_id == 0))


def test_displacement_moves_along_the_normal_or_by_a_vector():
    for displace, depth in ((0.5, 4.5), ((0, 0, -1), 6), (lambda s: 1 + 0 * s.uv.x, 4)):
        frame = ll.render(head_on(placed(QUAD, ll.Material(displace=displace), scale=3)), (2, 2))
        assert_allclose(frame.depth, depth, rtol=1e-5)


@pytest.mark.parametrize("settings", [{"factor": 12}, {"edge_length": 3}])
def test_tessellation_gives_displacement_its_detail(settings):
    material = ll.Material(
        displace=lambda s: 0.2 * np.cos(2 * s.position.x), tessellation=ll.Tessellation(**settings)
    )
    depth = ll.render(head_on(placed(QUAD, material)), SIZE).depth
    assert_allclose(depth[abs(X) < 1], 5 - 0.2 * np.cos(2 * X[abs(X) < 1]), atol=4e-3)


@pytest.mark.parametrize(
    "mesh", [ll.meshes.cube(), ll.meshes.sphere(segments=8)], ids=["cube", "ball"]
)
def test_a_tessellated_and_displaced_solid_has_no_cracks(mesh):
    material = unlit(
        cull="off", depth_test="always", stencil=ll.Stencil(on_pass=("incrwrap", "decrwrap"))
    ).replace(
        displace=lambda s: 0.3 * s.uv.x + 0.1 * np.sin(5 * s.position.y),
        tessellation=ll.Tessellation(edge_length=6, smoothing=0.5),
    )
    frame = ll.render(
        ll.Scene(ll.Object(mesh, material), camera=ll.Camera((-2, 1.5, -2.5))), (160, 160)
    )
    assert np.isfinite(frame.depth).mean() > 0.2
    assert not frame.stencil.any()


def test_phong_smoothing_rounds_a_coarse_ball():
    def worst(**settings):
        material = ll.Material(tessellation=ll.Tessellation(factor=8, **settings))
        frame = ll.render(ll.Object(ll.meshes.sphere(segments=12), material), SIZE)
        return np.nanmax(np.abs(ll.length(frame.position) - 1))

    assert worst(smoothing=0.5) < worst() / 4
