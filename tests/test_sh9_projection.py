"""SH9 from each kind of source, turned, de-ringed, and in other engines' conventions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import lpmv

import lightlab as ll
from lightlab.base.images import save_image
from lightlab.shading.mipmaps import cube_directions
from lightlab.shading.panorama import directions

RANDOM = np.random.default_rng(5)
SH = ll.SH9(RANDOM.normal(size=(9, 3)))
NORMALS = ll.normalize(RANDOM.normal(size=(50, 3)))


def harmonics(at, signed=False):
    """The real basis, from Legendre functions, which carry Condon and Shortley's signs."""
    x, y, z = np.moveaxis(ll.normalize(at), -1, 0)
    columns = []
    for band, order in [(n, k) for n in range(3) for k in range(-n, n + 1)]:
        m = abs(order)
        ratio = np.prod(np.arange(band - m + 1, band + m + 1))
        wave = (np.sin if order < 0 else np.cos)(m * np.arctan2(y, x))
        scale = np.sqrt((2 * band + 1) * (2 if m else 1) / (4 * np.pi * ratio))
        columns.append(scale * (1 if signed else (-1) ** m) * lpmv(m, band, z) * wave)
    return np.stack(columns, -1)


def test_a_panorama_of_harmonics_gives_them_back():
    image = harmonics(directions(256, 128)) @ SH.coefficients
    for given in (image, image.astype(np.float32), np.dstack([image, image[..., :1]])):
        assert_allclose(ll.SH9.from_environment(given).coefficients, SH.coefficients, atol=1e-3)


def test_a_cube_map_of_harmonics_gives_them_back():
    faces = harmonics(cube_directions(64)) @ SH.coefficients
    assert_allclose(ll.SH9.from_cube_map(faces).coefficients, SH.coefficients, atol=2e-3)


def test_one_texel_per_face():
    faces = np.zeros((6, 1, 1))
    faces[3] = 1
    form_factor = 4 / np.pi / np.sqrt(2) * np.arctan(1 / np.sqrt(2))  # of a face, from the centre
    found = ll.SH9.from_cube_map(ll.CubeMap(faces)).coefficients[:, 0]
    assert_allclose(found[:2], [np.sqrt(4 * np.pi) / 6, -0.488603 * np.pi * form_factor], 1e-3)


def test_pixels_are_integrated_exactly():
    image = RANDOM.random((3, 5, 3))
    small, large = (ll.SH9.from_environment(image.repeat(n, 0).repeat(n, 1)) for n in (1, 7))
    assert_allclose(small.coefficients, large.coefficients, atol=1e-12)


def test_an_8_bit_file_is_decoded(tmp_path):
    save_image(tmp_path / "grey.png", np.full((4, 8), 188, np.uint8))
    assert_allclose(ll.SH9.from_environment(tmp_path / "grey.png")(NORMALS), 0.5029, atol=1e-4)
    assert_allclose(
        ll.SH9.from_environment(tmp_path / "grey.png", srgb=False)(NORMALS), 188 / 255, atol=1e-4
    )


def test_gradient():
    height = directions(1, 999)[..., 1:2]
    top, middle, bottom = RANDOM.random((3, 3))
    image = middle + height.clip(0) * (top - middle) + (-height).clip(0) * (bottom - middle)
    found = ll.SH9.from_gradient(top, bottom, horizon=middle)
    assert_allclose(found.coefficients, ll.SH9.from_environment(image).coefficients, atol=1e-4)
    assert_allclose(ll.SH9.from_gradient(1, 0)((0, 1, 0)), 5 / 6)


@pytest.mark.parametrize("mirror", [1, -1])
def test_rotation_carries_the_light_along(mirror):
    matrix = ll.transform(rotate=(20, 70, -130), scale=(mirror, 1, 1), translate=(1, 2, 3))
    turned = SH.rotated(matrix).irradiance(NORMALS @ matrix[:3, :3].T)
    assert_allclose(turned, SH.irradiance(NORMALS), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_deringing_does_just_enough(seed):
    one, other = np.random.default_rng(seed).normal(size=(2, 3))
    lamps = ll.SH9.from_light(one, color=(9, 5, 0)) + 0.1 * ll.SH9.from_light(other)
    smooth, everywhere = lamps.deringed(), directions(256, 128)
    assert lamps.irradiance(everywhere).min() < -0.01
    assert -1e-6 < smooth.irradiance(everywhere).min() < 0.01
    assert_allclose(smooth.coefficients[0], lamps.coefficients[0])
    assert (smooth(one)[:2] > 0.75 * lamps(one)[:2]).all()


def test_deringing_leaves_soft_light_alone():
    for soft in (ll.SH9.from_gradient(1, 0.1), ll.SH9(np.zeros((9, 3)))):
        assert soft.deringed() is soft


def test_reflections_have_no_black_holes():
    sunny = ll.SH9.from_light((1, 1, 0)) + ll.SH9.from_gradient(0.3, 0.3)
    assert sunny.reflection(directions(32, 16)).min() > 0.12
    assert_allclose(ll.SH9.from_gradient(0.3, 0.3).reflection(NORMALS), 0.3)


def test_unity_shades_the_same():
    x, y, z = (NORMALS * (-1, 1, 1)).T
    packed = SH.to_unity()
    shade_sh9 = (
        np.transpose([x, y, z, 1 + 0 * x]) @ packed[:3].T
        + np.transpose([x * y, y * z, z * z, z * x]) @ packed[3:6].T
        + np.outer(x * x - y * y, packed[6, :3])
    )
    assert_allclose(shade_sh9, SH.irradiance(NORMALS) / np.pi, atol=1e-9)
    terms = [1 + 0 * x, y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y]
    assert_allclose((SH.to_unity(packed=False) @ terms).T, shade_sh9, atol=1e-9)


def test_filament_and_threejs():
    radiance = harmonics(NORMALS) @ SH.coefficients
    assert_allclose(harmonics(NORMALS, signed=True) @ SH.to_filament(radiance=True), radiance)
    assert_allclose(harmonics(NORMALS) @ SH.to_threejs().reshape(9, 3), radiance)
    expected = np.array([1 / 4, 0, 1 / 2, 0, 0, 0, 5 / 32, 0, 0])
    assert_allclose(ll.SH9.from_light((0, 0, 1)).to_filament()[:, 0], expected)


def test_round_trips():
    for back in (
        ll.SH9.from_unity(SH.to_unity()),
        ll.SH9.from_unity(SH.to_unity(packed=False).ravel()),
        ll.SH9.from_threejs(SH.to_threejs()),
        ll.SH9.from_filament(SH.to_filament()),
        ll.SH9.from_filament(SH.to_filament(radiance=True), radiance=True),
        np.array([0.5, 0.5, 0.5]) * (SH + SH),
    ):
        assert_allclose(back.coefficients, SH.coefficients)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_pixel_is_named(bad):
    image = np.ones((4, 8, 3), np.float32)
    image[2, 5, 1] = bad
    with pytest.raises(ValueError, match=r"image\[2, 5, 1\]"):
        ll.SH9.from_environment(image)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ll.SH9.from_environment(np.ones((0, 4, 3))), "image must have shape"),
        (lambda: ll.SH9.from_environment(np.ones((2, 4, 5))), "image must have shape"),
        (lambda: ll.SH9.from_cube_map([np.ones((2, 2))] * 5), "six images"),
        (lambda: ll.SH9.from_unity(np.ones((9, 3))), r"shape \(7, 4\) or"),
        (lambda: SH.rotated(2 * np.eye(3)), "must be a rotation"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()
