"""Each effect against its formula, worked out in NumPy from the scene's geometry alone."""

import pickle

import numpy as np
import pytest

import lightlab as ll
from lightlab import effects

SIDE = 96
FROM_ABOVE = ll.Camera((0, 5, 0), ortho_height=4)
HEAD_ON = ll.Camera((0, 0, 5), ortho_height=4)
# Where each pixel's centre lies for those cameras, to the right and up.
X, Y = np.meshgrid(*[sign * ((np.arange(SIDE) + 0.5) * 4 / SIDE - 2) for sign in (1, -1)])
PIXEL = 4 / SIDE
BALL, FLOOR, WALL = ll.meshes.sphere(segments=192), ll.meshes.plane(size=4), ll.meshes.quad(size=4)
BLACK = ll.Material(None)


def draw(objects, camera=HEAD_ON, **scene):
    scene = {"background": 0, "lights": []} | scene
    return ll.render(ll.Scene(objects, camera=camera, **scene), SIDE, samples=1)


def on_floor(material, **scene):
    return draw(ll.Object(FLOOR, material), FROM_ABOVE, **scene).color[..., 0]


def mask_of(mask):
    return on_floor(effects.decal(BLACK, mask))


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def hermite(low, high, x):
    t = np.clip((x - low) / (high - low), 0, 1)
    return 3 * t**2 - 2 * t**3


def stroke(distance, half, soft):
    return hermite(-half - soft, -half, distance) - hermite(half, half + soft, distance)


def directions(seed):
    return unit(np.random.default_rng(seed).normal(size=(3, 300, 3)))


def test_a_soft_ring_is_a_difference_of_smoothsteps():
    found = mask_of(effects.ring((0.5, 7, -0.25), radius=1.1, width=0.3, softness=0.2))
    assert found == pytest.approx(stroke(np.hypot(X - 0.5, Y - 0.25) - 1.1, 0.15, 0.2), abs=1e-4)


@pytest.mark.parametrize("width", [0.4, 0.05, 0.004])
def test_a_ring_keeps_its_area_however_thin(width):
    area = mask_of(effects.ring(radius=1.3, width=width)).sum() * PIXEL**2
    assert area == pytest.approx(2 * np.pi * 1.3 * width, rel=0.02)  # 200 pixels sample it


@pytest.mark.parametrize("summed", [False, True])
def test_a_cross_turns_anticlockwise(summed):
    found = mask_of(effects.cross(radius=1.5, width=0.3, angle=25, softness=0.1, summed=summed))
    turned = (X + 1j * Y) * np.exp(-1j * np.radians(25))
    bars = stroke(turned.real, 0.15, 0.1) + stroke(turned.imag, 0.15, 0.1)
    expected = np.minimum(bars, 2 if summed else 1) * (abs(turned) < 1.5)
    clear_of_the_tips = abs(abs(turned) - 1.5) > PIXEL
    assert found[clear_of_the_tips] == pytest.approx(expected[clear_of_the_tips], abs=1e-4)


def test_a_decal_projects_along_its_axis_and_follows_time():
    moving = effects.cross(angle=lambda s: 10 * s.time, axis=(0, 0, 1))
    wall = draw(ll.Object(WALL, effects.decal(BLACK, moving)), time=3).color[..., 0]
    assert wall == pytest.approx(mask_of(effects.cross(angle=30)), abs=1e-3)


@pytest.mark.parametrize(
    ("blend", "expected"),
    [("over", 0.75 * 0.2 + 0.25), ("add", 0.2 + 0.25), ("paint", (0.75 * 0.4 + 0.25) * 0.5)],
)
def test_decal_blends(blend, expected):
    material = effects.decal(ll.Material(albedo=0.4), 0.25, blend=blend)
    assert on_floor(material, ambient=0.5) == pytest.approx(expected)


@pytest.mark.parametrize("mask", [effects.ring(), effects.cross(angle=10, softness=0.1)])
@pytest.mark.parametrize("blend", ["over", "paint"])
def test_a_mark_stays_sharp_on_a_floor_that_is_lit_per_vertex(mask, blend):
    floor = effects.decal(ll.Material(albedo=0, shading="vertex"), mask, blend=blend)
    assert on_floor(floor, ambient=1) == pytest.approx(mask_of(mask), abs=1e-4)


def test_a_mark_can_be_embossed():
    ridge = effects.ring(radius=1, width=0.5, softness=0.3)
    material = effects.displaced(BLACK, ridge, scale=0.1, tessellation=ll.Tessellation(factor=96))
    depth = draw(ll.Object(FLOOR, material), FROM_ABOVE).depth
    assert 5 - depth == pytest.approx(0.1 * stroke(np.hypot(X, Y) - 1, 0.25, 0.3), abs=3e-3)


def test_decals_stack_in_order_and_pickle():
    material = effects.decal(effects.decal(BLACK, 0.5, color=0.8), 0.25, color="white")
    assert on_floor(pickle.loads(pickle.dumps(material))) == pytest.approx(0.75 * 0.4 + 0.25)


@pytest.mark.parametrize(("size", "invert"), [(4, False), (3, False), (7, True)])
def test_checker_cutout(size, invert):
    found = on_floor(
        ll.Material(None, emission=1, clip=effects.checker_cutout(size, invert=invert))
    )
    rows, columns = np.indices((SIDE, SIDE))
    assert np.array_equal(found, (rows // size + columns // size) % 2 == invert)


def opened(window_z, lights=(), **options):
    window = ll.Object(ll.meshes.quad(size=1), transform=ll.transform(translate=(0, 0, window_z)))
    solid = ll.Object(BALL, ll.Material(albedo=(1, 0, 0), emission=(0.5, 0, 0)))
    inside = ll.Material(albedo=(0, 0, 1), emission=(0, 1, 0))
    return draw(effects.cutaway(solid, window, inside=inside, **options), lights=lights)


IN_WINDOW = (abs(X) < 0.5) & (abs(Y) < 0.5)


@pytest.mark.parametrize(
    ("window_z", "from_behind", "is_open"),
    [(1.5, False, True), (-1.5, False, False), (-1.5, True, True)],
)
def test_a_window_opens_the_solid_only_from_the_front(window_z, from_behind, is_open):
    frame = opened(window_z, from_behind=from_behind)
    assert np.array_equal(frame.color[..., 1] == 1, IN_WINDOW & is_open)
    wall = np.sqrt(1 - X[IN_WINDOW] ** 2 - Y[IN_WINDOW] ** 2) * (1 if is_open else -1)
    assert frame.depth[IN_WINDOW] == pytest.approx(5 + wall, abs=3e-3)


@pytest.mark.parametrize(("flip_normals", "light_z"), [(True, 1), (False, -1)])
def test_the_inner_wall_is_lit_from_the_side_it_faces(flip_normals, light_z):
    light = ll.DirectionalLight((0, 0, light_z), shadows=True, shadow_size=64)
    lit = opened(1.5, light, flip_normals=flip_normals).color[IN_WINDOW, 2]
    assert lit == pytest.approx(np.sqrt(1 - X[IN_WINDOW] ** 2 - Y[IN_WINDOW] ** 2), abs=3e-3)


@pytest.mark.parametrize("window_shadow", [False, True])
def test_the_window_casts_a_shadow_only_when_asked(window_shadow):
    window = ll.Object(ll.meshes.plane(size=1), transform=ll.transform(translate=(1, 1, 1)))
    parts = effects.cutaway(ll.meshes.cube(size=0.2), window, window_shadow=window_shadow)
    sun = ll.DirectionalLight((0, 1, 0), shadows=True, shadow_size=128)
    frame = draw([ll.Object(FLOOR), *parts], FROM_ABOVE, lights=sun)
    below = np.hypot(X - 1, Y + 1) < 0.3
    assert frame.color[below, 0] == pytest.approx(0 if window_shadow else 0.8)


def test_an_outline_is_an_annulus():
    hull = effects.outline(0.25, color=1)
    inked, radius = draw(ll.Object(BALL, [BLACK, hull])).color[..., 0], np.hypot(X, Y)
    clear = (abs(radius - 1) > 0.005) & (abs(radius - 1.25) > 0.005)
    assert np.array_equal(inked[clear], ((radius > 1) & (radius < 1.25))[clear])


def test_an_outline_does_not_tear_at_hard_edges():
    cube = ll.Object(ll.meshes.cube(), [BLACK, effects.outline(0.25, color=1)])
    inked = draw(cube).color[..., 0]
    reach = np.maximum(abs(X), abs(Y))
    bevel = abs(X) + abs(Y) - 2.25
    clear = abs(bevel) > 1e-3
    assert np.array_equal(inked[clear], ((reach > 1) & (reach < 1.25) & (bevel < 0))[clear])


def test_an_outline_follows_displacement():
    swollen = BLACK.replace(displace=0.2)
    hull = effects.outline(0.5, color=1, around=swollen)
    area = draw(ll.Object(BALL, [swollen, hull])).color[..., 0].sum() * PIXEL**2
    assert area == pytest.approx(np.pi * (1.7**2 - 1.2**2), rel=0.02)


@pytest.mark.parametrize("camera", [HEAD_ON, ll.Camera((0, 0, 8)), ll.Camera((0, 0, 20))])
def test_an_outline_in_pixels_is_as_wide_at_any_distance(camera):
    ball = ll.Object(BALL, [ll.Material(None, emission="red"), effects.outline(pixels=6, color=1)])
    outer, ink = draw(ball, camera).color[..., :2].sum((0, 1))
    assert np.sqrt(outer / np.pi) - np.sqrt((outer - ink) / np.pi) == pytest.approx(6, abs=0.25)


def waves(s):
    return 0.2 * np.sin(2 * s.position.x) + 0.1 * s.position.y**2


# A derivative is the step to the next pixel, which is the slope half a pixel on.
WAVES_NORMAL = unit(np.dstack([-0.4 * np.cos(2 * X + PIXEL), -0.2 * (Y - PIXEL / 2), 1 + 0 * X]))


@pytest.mark.parametrize("mirror", [1, -1])
def test_height_normal_is_the_gradient(mirror):
    material = ll.Material(normal=effects.height_normal(waves))
    frame = draw(ll.Object(WALL, material, transform=ll.transform(scale=(mirror, 1, 1))))
    assert frame.normal == pytest.approx(WAVES_NORMAL, abs=1e-3)
    assert frame.depth == pytest.approx(5)


def test_height_normal_reads_a_texture():
    slope = ll.Texture(np.tile((np.arange(8) + 0.5) / 8, (8, 1)), wrap="clamp", filter="bilinear")
    frame = draw(ll.Object(WALL, ll.Material(normal=effects.height_normal(slope, scale=3))))
    assert frame.normal[:, 10:-10] - (-0.6, 0, 0.8) == pytest.approx(0, abs=1e-3)


def test_displaced_moves_the_surface_and_its_normals():
    fine = ll.Tessellation(edge_length=1)
    frame = draw(ll.Object(WALL, effects.displaced(ll.models.lambert, waves, tessellation=fine)))
    assert frame.depth == pytest.approx(5 - 0.2 * np.sin(2 * X) - 0.1 * Y**2, abs=1e-3)
    assert frame.normal == pytest.approx(WAVES_NORMAL, abs=1e-3)


@pytest.mark.parametrize("cull", ["back", "front"])
def test_a_sphere_stretched_by_displacement_has_an_ellipsoids_normals(cull):
    axes = np.array([1.8, 0.7, 1.2])
    plain = ll.Material(state=ll.RenderState(cull=cull))
    frame = draw(ll.Object(BALL, effects.displaced(plain, lambda s: s.position * (axes - 1))))
    inner = (X / axes[0]) ** 2 + (Y / axes[1]) ** 2 < 0.9
    expected = unit(frame.position[inner] / axes**2) * (1 if cull == "back" else -1)
    assert frame.normal[inner] == pytest.approx(expected, abs=2e-3)


def test_four_terms_and_its_variants():
    n, to_light, to_eye = directions(1)
    cosine = np.vecdot(n, to_light)[:, None]
    mirrored = np.clip(np.vecdot(2 * cosine * n - to_light, to_eye), 0, 1)[:, None]
    halfway = np.clip(np.vecdot(n, unit(to_light + to_eye)), 0, 1)[:, None]
    albedo, lambert = np.array([0.2, 0.5, 0.9]), np.maximum(cosine, 0)
    model = effects.four_terms(diffuse=0.7, specular=0.4, gloss=5)
    variant = model(highlight="phong", gate=False, tint_highlight=True, brighten=1)
    for configured, expected in [
        (model, albedo * 0.7 * lambert + 0.4 * halfway**5 * (cosine > 0)),
        (variant(scale=0.5, bias=0.5), (albedo + 1) * (0.35 * (cosine + 1) + 0.4 * mirrored**5)),
        (model(add_light=True, specular=0), albedo * (1 + 0.7 * lambert)),
    ]:
        assert configured.evaluate(n, to_light, to_eye, albedo=albedo) == pytest.approx(expected)


def test_four_terms_adds_emissive_and_ambient_once():
    material = ll.Material(effects.four_terms(emissive=0.1, specular=0), albedo=0.5)
    lights = [ll.DirectionalLight((0, 1, 0), intensity=0.3)] * 2
    assert on_floor(material, lights=lights, ambient=0.2) == pytest.approx(0.1 + 0.1 + 0.3)


@pytest.mark.parametrize(
    ("albedo", "expected"),
    [
        (effects.power_albedo("white", "white", clamp=False), 2**2.5),
        (effects.power_albedo("white", "white"), 1),
        (effects.power_albedo(0.2, 0.3, 3), 0.125),
    ],
)
def test_power_albedo(albedo, expected):
    assert on_floor(ll.Material(albedo=albedo), ambient=1) == pytest.approx(expected, rel=1e-5)


def test_a_texture_as_a_ramp_is_read_along_its_diagonal_and_repeats():
    diagonal = ll.Texture(np.fliplr(np.eye(4)) * [0.0, 0.2, 0.6, 1.0], filter="nearest")
    to_light = [(np.sqrt(1 - c * c), 0, c) for c in (-0.9, 0.2, 0.9)]
    found = ll.models.ramp(ramp=diagonal, clamp=True).evaluate((0, 0, 1), to_light, (0, 0, 1))
    assert found[:, 0] == pytest.approx([0.6, 0.6, 1])


RIM = {"color": 1, "intensity": 3, "power": 2, "focus": 1.5, "offset": 0.1, "base": 0.2}


def planet(model, place=(0, 0, 0), **scene):
    """Its brightness, and at those pixels the normal and the direction to the eye."""
    ball = ll.Object(BALL, ll.Material(model, albedo=0.5), transform=ll.transform(translate=place))
    frame = draw(ball, ll.Camera((0, 0, 5), fov=70), **scene)
    seen = frame.object_id == 0
    return frame.color[seen, 0], frame.normal[seen], unit((0, 0, 5) - frame.position[seen])


def test_the_turned_planet_rim_is_the_formula_in_unitys_axes():
    model = effects.planet_rim(**RIM, common_color=1, turned=True, compound=True)
    found, n, v = planet(model, (1.5, -1, 0))
    n, v = n * (1, 1, -1), v * (1, 1, -1)  # Unity's camera looks along +z
    fresnel = np.clip(1 - np.vecdot(n, v), 0, 1)
    side = np.clip(np.cross(n, v) @ (1, 1, 0) / 2 + 0.5 - 0.1, 0, 1)
    expected = 0.2 + 3 * fresnel**2 * side**1.5 + 1.5 * fresnel**2 * fresnel**4
    assert found == pytest.approx(0.5 * expected, abs=2e-3)


@pytest.mark.parametrize("direction", [(1, 1), (-3, 0), (0.2, -0.5)])
def test_the_planet_rim_lies_toward_its_direction(direction):
    ball = ll.Material(effects.planet_rim(**RIM, direction=direction, common_color=1), albedo=1)
    inner = np.hypot(X, Y) < 0.95
    found, x, y = draw(ll.Object(BALL, ball)).color[inner, 0], X[inner], Y[inner]
    fresnel = 1 - np.sqrt(1 - x * x - y * y)
    side = np.clip(np.column_stack([x, y]) @ unit(np.array(direction)) / 2 + 0.4, 0, 1)
    assert found == pytest.approx(0.2 + 3 * fresnel**2 * side**1.5 + 1.5 * fresnel**4, abs=0.01)


def test_the_sunlit_rim_is_fresnel_times_half_lambert():
    sun = ll.DirectionalLight((0.6, 0.8, 0))
    found, n, v = planet(effects.sunlit_rim(**RIM), (1, 1, 0), lights=sun)
    side = np.clip(n @ sun.direction / 2 + 0.4, 0, 1)
    expected = 0.2 + 3 * np.clip(1 - np.vecdot(n, v), 0, 1) ** 2 * side**1.5
    assert found == pytest.approx(0.5 * expected, abs=2e-3)


def test_the_planet_rim_is_steadier_across_the_screen_than_the_sunlit_one():
    def spread(model):
        sun = ll.DirectionalLight((1, 1, 0))
        glows = [planet(model, (x, x, 0), lights=sun)[0].mean() for x in (-2, 0, 2)]
        return np.ptp(glows) / np.mean(glows)

    steady = spread(effects.planet_rim(base=0, common_intensity=0))
    assert steady < spread(effects.sunlit_rim(base=0)) / 2


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: effects.ring(radius=-1), "radius"),
        (lambda: effects.ring((0, 0)), "center"),
        (lambda: effects.cross(axis=(0, 0, 0)), "axis"),
        (lambda: effects.cross(angle=np.nan), "angle"),
        (lambda: effects.decal(BLACK, 1, blend="multiply"), "'over', 'add', 'paint'"),
        (lambda: effects.decal(BLACK, 1, color="blurple"), "color"),
        (lambda: effects.decal("floor", 1), "material"),
        (lambda: effects.checker_cutout(0), "size"),
        (lambda: effects.cutaway(BALL, WALL, ref=256), "ref must be from 1 to 255"),
        (lambda: effects.cutaway(BALL, None), "window"),
        (lambda: effects.outline("thick"), "width"),
        (lambda: effects.outline(0.1, pixels=2), "not both"),
        (lambda: effects.outline(color="blurple"), "color"),
        (lambda: effects.height_normal(np.zeros((4, 4))), "height"),
        (lambda: effects.displaced(BLACK, waves, tessellation=8), "tessellation"),
    ],
)
def test_bad_arguments_are_named(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()


def test_settings_export_as_properties_of_their_own(tmp_path):
    ground = effects.decal(ll.Material(), effects.ring(radius=1.5), color="red", blend="paint")
    ll.unity.export(effects.decal(ground, effects.cross()), tmp_path / "Marks.shader")
    text = (tmp_path / "Marks.shader").read_text()
    assert '_RingRadius ("Ring Radius", Float) = 1.5' in text
    assert '("Base Albedo Color", Color)' in text
    assert "_RingWidth" in text
    assert "_CrossWidth" in text
