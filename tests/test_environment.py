"""Environments against sums over their pixels, and the procedural sky."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll
from lightlab.shading import prefilter
from lightlab.shading.mipmaps import cube_directions
from lightlab.shading.panorama import directions

SUN = ll.normalize(np.array([0, 0.5, 1]))  # on the panorama's seam
AROUND = ll.normalize(
    np.vstack([np.eye(3), -np.eye(3), np.random.default_rng(0).normal(size=(30, 3))])
)


@pytest.fixture(scope="module")
def sunny():
    return ll.Environment(ll.sky(512, sun=SUN, sun_intensity=20))


def areas(image):
    height, width, _ = image.shape
    rows = -np.diff(np.cos(np.linspace(0, np.pi, height + 1))) * 2 * np.pi / width
    return rows.repeat(width)


def picture(environment, objects=(), toward=(0, 0, -1), **options):
    camera = ll.Camera(np.multiply(toward, -4), (0, 0, 0))
    scene = ll.Scene(objects, lights=[], ambient=environment, camera=camera, **options)
    return ll.render(scene, (65, 65)).color[..., :3]


@pytest.mark.parametrize("roughness", [0.2, 0.33, 0.6, 1])
def test_reflections_are_the_ggx_integral(sunny, roughness):
    at = np.vstack([SUN, AROUND[abs(AROUND @ SUN) > 0.1]])  # texels round off the terminator
    cosines = at.astype(np.float32) @ directions(512, 256).reshape(-1, 3).T
    halves = np.sqrt((1 + cosines).clip(0) / 2)
    weights = ll.terms.ggx_distribution(halves, roughness**2) * cosines.clip(0) * areas(sunny.image)
    expected = weights @ sunny.image.reshape(-1, 3) / weights.sum(1, keepdims=True)
    assert_allclose(sunny.reflection(at, roughness), expected, rtol=0.12 if roughness < 1 else 0.03)


@pytest.mark.parametrize("roughness", [0, 0.1, 0.15, 0.3, 0.7])
def test_blurring_keeps_the_suns_energy(sunny, roughness):
    blurred = sunny.reflection(directions(512, 256), roughness)
    before, after = (areas(image) @ image.reshape(-1, 3) for image in (sunny.image, blurred))
    assert_allclose(after, before, rtol=0.01)


@pytest.mark.parametrize("roughness", [0.2, 0.4, 0.8])
def test_a_sun_fades_without_speckles(sunny, roughness):
    angles = np.linspace(roughness**2 / 4, min(5 * roughness**2, 1.3), 200)[:, None]
    path = np.cos(angles) * SUN + np.sin(angles) * (1, 0, 0)
    assert (np.diff(sunny.reflection(path, roughness)[:, 0]) < 0).all()


def test_a_mirror_shows_the_pixels():
    image = np.random.default_rng(1).random((9, 14, 3))
    assert_allclose(ll.Environment(image).reflection(directions(14, 9)), image, atol=1e-4)


def test_float64_pixels_blur_too():
    assert_allclose(prefilter.blur(prefilter.gather(np.ones((4, 8, 3))), 1.0), 1, rtol=1e-4)


def test_an_even_panorama_stays_even():
    even = ll.Environment(np.full((1, 1), 0.25), intensity=2)
    assert_allclose(even.reflection(AROUND[:, None], np.linspace(-0.5, 1.5, 21)), 0.5, rtol=1e-3)
    assert_allclose(even(AROUND), 0.5, rtol=1e-5)


@pytest.mark.parametrize("rotation", [70, ll.transform(rotate=(0, 70, 0))])
def test_rotation_and_intensity(sunny, rotation):
    turned = sunny.replace(rotation=rotation, intensity=3)
    moved = AROUND @ ll.transform(rotate=(0, 70, 0))[:3, :3].T
    assert_allclose(turned.reflection(moved, 0.4), 3 * sunny.reflection(AROUND, 0.4), rtol=0.01)
    assert_allclose(turned(moved), 3 * sunny(AROUND), atol=1e-9)
    assert_allclose(turned.sh9(moved), turned(moved), atol=1e-9)
    assert turned.image is sunny.image


@pytest.mark.parametrize("blur", [0, 0.05, 0.5])
def test_it_is_the_background(sunny, blur):
    seen = picture(sunny.replace(blur=blur), toward=(1, -1, 0))[32, 32]
    assert_allclose(seen, sunny.reflection((1, -1, 0), blur), rtol=0.05)


def test_chrome_shows_sky_above_and_ground_below(sunny):
    chrome = ll.Material(ll.models.ggx(roughness=0, metallic=1), albedo=1)
    seen = picture(sunny, [ll.Object(ll.meshes.sphere(), chrome)], background=0)
    assert np.isfinite(seen).all()
    assert seen[16:20, 30:35, 2].mean() > seen[16:20, 30:35, 0].mean()
    assert seen[44:48, 30:35, 2].mean() < seen[44:48, 30:35, 0].mean()


def test_a_gamma_scene_does_not_decode():
    grey = ll.Environment(np.full((2, 4, 3), 188, np.uint8))
    assert_allclose(picture(grey), 0.5029, atol=1e-3)
    assert_allclose(picture(grey, color_space="gamma"), 188 / 255, atol=1e-3)


def test_from_a_cube_map_and_through_pickle():
    cube = ll.CubeMap(ll.normalize(cube_directions(16)) + 1)
    environment = pickle.loads(pickle.dumps(ll.Environment(cube, rotation=180)))
    assert_allclose(environment(AROUND), AROUND * (-1, 1, -1) * 2 / 3 + 1, atol=0.01)


@pytest.mark.parametrize(
    "options",
    [
        {"blur": 2},
        {"intensity": -1},
        {"rotation": "left"},
        {"rotation": (0, 90, 0)},
        {"rotation": [[1, 0], [1]]},
        {"image": np.full((2, 4), np.nan)},
        {"image": np.full((2, 4), 3e38)},
    ],
)
def test_bad_arguments(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        ll.Environment(**{"image": np.ones((2, 4))} | options)


@pytest.mark.parametrize("size", [1, (3, 40), 16, 256])
def test_the_sun_is_as_strong_as_a_light_at_any_size(size):
    lit, unlit = (ll.sky(size, sun=(0, 1, 0), sun_intensity=power) for power in (2, 0))
    assert_allclose(areas(lit) @ (lit - unlit).reshape(-1, 3), 2 * np.pi, rtol=0.01)


@pytest.mark.parametrize("sun", [(1, 1, 0), (0, 0, -1), (0, -1, 0)])
def test_skies_are_sound_and_seeded(sun):
    one, same, other = (ll.sky(64, sun=sun, seed=seed) for seed in (1, 1, 2))
    assert (one.shape, one.dtype) == ((32, 64, 3), np.float32)
    assert np.isfinite(one).all()
    assert one.min() > 0
    assert np.array_equal(one, same)
    assert not np.array_equal(one, other)


def test_the_sun_is_where_it_was_asked_for():
    brightest = ll.sky(256, sun=(3, 2, -1))[..., 0].argmax()
    found = directions(256, 128).reshape(-1, 3)[brightest]
    assert_allclose(found, ll.normalize(np.array([3, 2, -1])), atol=0.03)
