"""The probe's inputs and shares, against geometry worked out by hand."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll

ALBEDO = np.array([0.2, 0.4, 0.8])
SUN = ll.DirectionalLight((0, 3, 4), color=(1, 0.5, 0.25), shadows=True, shadow_size=128)
LAMP = ll.PointLight((-0.75, 0.25, 2), falloff="inverse_square")
WALL = ll.Object(ll.meshes.quad(), ll.Material(albedo=ALBEDO, emission=0.1))


def probed(*objects, x=2, y=3, lights=(LAMP, SUN), **options):
    """Pixel (2, 3) is at (-0.75, 0.25)."""
    camera = ll.Camera((0, 0, 5), ortho_height=4)
    scene = ll.Scene(objects, lights=lights, camera=camera, ambient=0.05, **options)
    return ll.probe(ll.render(scene, 8), x, y)


def test_inputs_and_shares():
    found = probed(WALL)
    expected = {
        "position": (-0.75, 0.25, 0),
        "normal": (0, 0, 1),
        "uv": (0.125, 0.625),
        "albedo": ALBEDO,
        "n_dot_v": 1,
        "depth": 5,
    }
    for name, value in expected.items():
        assert_allclose(found.inputs[name], value, atol=1e-5)
    lamp, sun = found.lights
    assert_allclose(lamp.color, ALBEDO / 4, atol=1e-5)
    assert_allclose(sun.color, ALBEDO * 0.8 * SUN.color, atol=1e-5)
    assert_allclose(sun.inputs["direction"], (0, 0.6, 0.8), atol=1e-5)
    assert sun.inputs["n_dot_h"] == pytest.approx(0.9**0.5, 1e-5)
    assert_allclose([found.emission, found.ambient], [[0.1] * 3, ALBEDO * 0.05], atol=1e-6)
    assert_allclose(found.other, 0, atol=1e-6)
    assert "lights[1], DirectionalLight" in repr(found)
    assert "other" not in found._repr_html_()


def test_a_shadow_shows_in_the_inputs_and_the_share():
    place = ll.transform(translate=(-0.75, 1, 1), scale=0.25)
    sun = probed(WALL, ll.Object(ll.meshes.cube(), transform=place)).lights[1]
    assert (sun.inputs["shadow"], sun.color.max()) == (0, 0)


def test_what_a_final_function_does_to_the_sum_is_other():
    squared = WALL.material.replace(final=lambda s, rgb: rgb * rgb)
    found = probed(WALL.replace(material=squared))
    assert_allclose(found.color, probed(WALL).color ** 2, rtol=1e-5)
    assert found.other.min() > 0
    assert "other" in repr(found)


def test_glass_is_the_nearest_surface_and_the_wall_shows_through():
    glass = ll.Material(albedo=0, alpha=0.25)
    pane = ll.Object(WALL.mesh, glass, transform=ll.transform(translate=(0, 0, 1)))
    found = probed(WALL, pane, lights=[LAMP])
    assert (found.object_id, found.inputs["depth"]) == (1, pytest.approx(4))
    assert_allclose(found.lights[0].color, 0.75 * ALBEDO / 4, atol=1e-5)


def test_the_background_has_no_inputs():
    found = probed(WALL, x=0, y=0, background=0.5)
    assert (found.object_id, found.inputs, found.lights[0].inputs) == (-1, {}, {})
    assert_allclose([found.emission, found.color], 0.5)


def test_a_pixel_outside_the_frame_is_refused():
    with pytest.raises(ValueError, match="y must be from 0 to 7, not 8"):
        probed(WALL, y=8)
