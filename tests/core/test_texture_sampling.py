"""Textures and cube maps, against OpenGL and against their definitions."""

import gl_reference
import numpy as np
import pytest
from core_scenes import BALL, PLANE, QUAD, SIZE, assert_alike, head_on, placed, rgb, unlit
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab.shading import mipmaps

FILTERS = ("nearest", "bilinear", "trilinear")
WRAPS = ("repeat", "clamp", "mirror", ("mirror", "repeat"))
HOSTILE = [np.nan, np.inf, -np.inf, 3e38, -3e38, 2.0**31, -(2.0**31), 1e-45, -1e-45, -1e-9, 1.0]


def noise(*shape):
    return np.random.default_rng(0).random(shape, np.float32)


def floor_scene(material):
    camera = ll.Camera((0.2, 0.5, 1.2), fov=50)
    return ll.Scene(placed(PLANE, material, rotate=(0, 20, 0)), camera=camera, background=0)


@pytest.mark.parametrize("wrap", WRAPS)
@pytest.mark.parametrize("filter", FILTERS)
def test_filters_and_wraps_match_opengl(gl, filter, wrap):
    texture = ll.Texture(noise(8, 16, 4), filter=filter, wrap=wrap, tiling=(3, 4), offset=(-1, -2))
    scene = floor_scene(unlit(texture))
    glsl = "rgb = texture(image, uv * vec2(3, 4) + vec2(-1, -2)).rgb"
    theirs, _ = gl_reference.draw(gl, scene, SIZE, glsl=glsl, texture=texture)
    # OpenGL takes one mip level for each 2×2 pixels, from a rough logarithm.
    limits = {"tolerance": 0.04, "strays": 0.02} if filter == "trilinear" else {"strays": 0.004}
    assert_alike(rgb(scene), theirs[..., :3], **limits)


@pytest.mark.parametrize("level", [0, 0.3, 1, 2.75, 9])
def test_mip_levels_match_opengl(gl, tier, level):
    texture = ll.Texture(noise(32, 16, 4))
    scene = floor_scene(unlit(lambda s: texture(s.uv * 2, level=level)))
    glsl = f"rgb = textureLod(image, uv * 2, {level}).rgb"
    assert_alike(
        rgb(scene), gl_reference.draw(gl, scene, SIZE, glsl=glsl, texture=texture)[0][..., :3]
    )


@pytest.mark.parametrize("filter", FILTERS)
@pytest.mark.parametrize("eye", [(2, 1.5, 1.8), (-2, -1.5, -1.8)])
def test_cube_maps_match_opengl(gl, eye, filter):
    cube = ll.CubeMap(noise(6, 4, 4, 4), filter=filter)
    scene = ll.Scene(
        placed(BALL, unlit(lambda s: cube(s.position))), camera=ll.Camera(eye), background=0
    )
    theirs, _ = gl_reference.draw(gl, scene, SIZE, glsl="rgb = texture(cube, P).rgb", texture=cube)
    assert_alike(rgb(scene), theirs[..., :3], tolerance=0.05, strays=0.015)


def test_a_cube_map_has_no_seams():
    cube, angles = ll.CubeMap(noise(6, 4, 4, 3)), np.linspace(0, 2 * np.pi, 4000)
    for ring in np.eye(3):
        directions = np.roll(
            np.stack([np.cos(angles), np.sin(angles), 0 * angles + 0.3], -1), ring.argmax(), -1
        )
        assert np.abs(np.diff(cube(directions), axis=0)).max() < 0.01


@pytest.mark.parametrize("level", range(4))
def test_the_mip_level_follows_the_texels_under_a_pixel(level):
    image = noise(64, 64, 3)
    side = 64 >> level
    means = image.reshape(side, 1 << level, side, 1 << level, 3).mean((1, 3))
    assert_allclose(
        rgb(head_on(placed(QUAD, unlit(ll.Texture(image)))), (side, side)), means, atol=1e-4
    )


@pytest.mark.parametrize("shape", [(1, 1), (1, 7), (5, 3), (37, 100)])
def test_the_last_mip_level_is_the_mean(shape):
    image = noise(*shape, 3)
    assert_allclose(ll.Texture(image)((0.3, 0.6), level=99), image.mean((0, 1)), atol=1e-5)


def test_v_is_zero_at_the_bottom_row():
    texture = ll.Texture(np.array([[1.0, 2.0], [3.0, 4.0]]), filter="nearest")
    assert_array_equal(texture([(0.2, 0.2), (0.8, 0.2), (0.2, 0.8)])[:, 0], [3, 4, 1])


def test_srgb_is_decoded_before_filtering():
    pixels = np.array([[0, 255]], np.uint8)
    assert_allclose(ll.Texture(pixels)((0.5, 0.5)), 0.5, atol=1e-4)
    grey = np.full((2, 2), 128, np.uint8)
    assert_allclose(ll.Texture(grey)((0.5, 0.5)), 0.21586, atol=1e-4)
    assert_allclose(ll.Texture(grey, srgb=False)((0.5, 0.5)), 128 / 255, atol=1e-4)
    scene = head_on(placed(QUAD, unlit(ll.Texture(grey))), color_space="gamma")
    assert_allclose(rgb(scene, (4, 4)), 128 / 255, atol=1e-4)


def test_every_byte_survives_a_texture_and_a_frame(tier):
    pixels = np.arange(256, dtype=np.uint8).reshape(16, 16)
    scene = head_on(placed(QUAD, unlit(ll.Texture(pixels, filter="nearest"))))
    assert_array_equal(ll.render(scene, (16, 16), dtype=np.uint8).color[..., 0], pixels)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("filter", FILTERS)
def test_hostile_coordinates_read_inside_the_image(tier, filter, dtype):
    image = 0.25 + noise(5, 3, 3) / 2
    grid = np.stack(np.meshgrid(HOSTILE, HOSTILE, HOSTILE), -1).astype(dtype)
    results = [
        ll.Texture(pixels, wrap=wrap, filter=filter, srgb=False)(grid[..., :2], level=grid[..., 2])
        for wrap in WRAPS
        for pixels in (image, (image * 255).astype(np.uint8))
    ]
    results.append(ll.CubeMap([image[:3]] * 6, filter=filter)(grid, level=grid[..., 0]))
    assert 0.24 < np.min(results) < np.max(results) < 0.76


def test_a_normal_map_is_read_in_the_tangent_frame():
    tilted = ll.normalize(np.array([0.3, -0.5, 0.8]))
    material = ll.Material(normal=ll.Texture(np.tile(tilted / 2 + 0.5, (2, 2, 1))))
    flipped = QUAD.replace(uvs=QUAD.uvs * (-1, 1), tangents=None)
    cases = [
        (placed(QUAD, material), (1, 1, 1)),
        (placed(QUAD, material, rotate=(0, 0, 180)), (-1, -1, 1)),
        (placed(QUAD, material, scale=(-1, 1, 1)), (-1, 1, 1)),
        (placed(flipped, material), (-1, 1, 1)),
    ]
    for item, signs in cases:
        assert_allclose(ll.render(head_on(item), (4, 4)).normal[2, 2], tilted * signs, atol=1e-5)


def test_a_flat_eight_bit_normal_map_changes_almost_nothing():
    flat = ll.Texture(np.full((2, 2, 3), (128, 128, 255), np.uint8))
    plain, mapped = (
        ll.render(placed(BALL, ll.Material(normal=map_)), SIZE) for map_ in (None, flat)
    )
    assert_allclose(mapped.normal, plain.normal, atol=0.01)


@pytest.mark.parametrize("shape", [(2, 37, 20, 4), (1, 16, 9, 2), (1, 1, 12, 3), (6, 10, 1, 1)])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_mipmaps_do_not_depend_on_the_bands_they_are_made_in(shape, dtype, monkeypatch):
    pixels = (np.random.default_rng(0).random(shape) * 255).astype(dtype)
    whole = mipmaps.pyramid(mipmaps.to_rgba(pixels, decode=True))
    monkeypatch.setattr(mipmaps, "_BAND_NUMBERS", 50)
    banded = mipmaps.pyramid(mipmaps.to_rgba(pixels, decode=True))
    assert [level.tobytes() for level in banded] == [level.tobytes() for level in whole]
