"""Ramps baked from models, and recovered from paintings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from paintings import SMOOTH, TOON, colors_at, painting

import lightlab as ll
from lightlab import models
from lightlab.base.color import encode_srgb
from lightlab.lab.fitting import FitWarning

LIGHT = (-0.6, 0.64, 0.48)


def degrees_between(a, b):
    return np.degrees(np.arccos(min(np.dot(a, b) / np.linalg.norm(b), 1)))


@pytest.mark.parametrize("model", [models.lambert, models.half_lambert(power=2)], ids=repr)
def test_a_baked_ramp_responds_as_its_model_does(model):
    directions = np.random.default_rng(0).normal(size=(3, 500, 3))
    baked = models.ramp(ramp=ll.bake_ramp(model, albedo="gold"))
    assert_allclose(
        baked.evaluate(*directions), model.evaluate(*directions, albedo="gold"), atol=1e-5
    )


def test_a_baked_highlight_lies_where_the_eye_would_see_it():
    ramp = ll.bake_ramp(models.phong(gloss=200), view=60, albedo=0)
    assert_allclose(ramp([0.5, 0.75, 1])[:, 0], (0, 1, 0), atol=1e-6)


def test_a_model_that_is_not_finite_cannot_be_baked():
    with pytest.raises(ValueError, match="N·L = -1"):
        ll.bake_ramp(ll.model(lambda s, light: np.sqrt(light.n_dot_l)))


@pytest.mark.parametrize("stops", [SMOOTH, TOON], ids=["smooth", "toon"])
def test_a_clean_painting_gives_back_its_ramp(stops):
    found = ll.recover_ramp(painting(stops, LIGHT, (200.3, 101.7, 80)))
    assert_allclose(found.circle, (200.3, 101.7, 80), atol=0.7)
    assert degrees_between(found.light, LIGHT) < 1
    t = np.array([0.3, 0.48, 0.52, 0.65, 0.78, 0.82, 0.95])
    assert_allclose(255 * encode_srgb(found.ramp(t)), colors_at(stops, t), atol=5)
    assert found.converged
    assert found.image().shape[2] == 3


@pytest.mark.parametrize("seed", range(4))
def test_a_messy_painting_anywhere_on_any_paper(seed):
    rng = np.random.default_rng(seed)
    radius, light = rng.uniform(40, 100), rng.uniform((-1, -1, 0), 1)
    circle = *rng.uniform(radius, np.array([320, 240]) - radius), radius
    stops, paper = (SMOOTH, TOON)[seed % 2], rng.uniform(0, 255, 3)
    found = ll.recover_ramp(painting(stops, light, circle, paper=paper, messy=True, seed=seed))
    assert_allclose(found.circle, circle, atol=0.06 * radius)
    assert degrees_between(found.light, light) < 5
    assert_allclose(255 * encode_srgb(found.ramp(0.9)), colors_at(stops, 0.9), atol=8)


def test_bands_around_a_frontal_light_are_not_taken_for_the_outline():
    found = ll.recover_ramp(painting(TOON, (0, 0, 1), (64, 64, 64), size=(128, 128)))
    assert_allclose(found.circle, 64, atol=1)


def test_the_result_draws_the_ball_again():
    def ball(material, light):
        return ll.render(
            ll.Scene(
                ll.Object(ll.meshes.sphere(), material),
                lights=ll.DirectionalLight(light),
                camera=ll.Camera((0.2, 0, 4), (0.2, 0, 0), ortho_height=3),
                background=None,
            ),
            128,
        )

    frame = ball(ll.Material(models.ramp), (0.7, -0.2, -0.3))
    found = ll.recover_ramp(frame)
    again = ball(found.material, found.light)
    assert ll.difference(frame, again).psnr > 40
    # The ramp holds the painting's ambient light, so the scene's must not be added to it.
    assert np.array_equal(ll.render(again.scene.replace(ambient=0.5), 128).color, again.color)


@pytest.mark.parametrize("blocks", [3, 5, 6, 8])
def test_squares_are_not_taken_for_a_ball(blocks):
    pattern = np.random.default_rng(blocks).integers(0, 2, (blocks, blocks)) * 0.8
    with pytest.raises(ValueError, match="no ball"):
        ll.recover_ramp(np.kron(pattern, np.ones((30, 30))))


def test_it_says_when_no_light_explains_the_picture():
    noise = np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8)
    for image, words in ((noise, "explains only"), (noise * 0, "flat colour")):
        with pytest.warns(FitWarning, match=words):
            assert not ll.recover_ramp(image, circle=(32, 32, 30)).converged


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (50, 80)])
def test_a_picture_without_a_ball_is_refused(shape):
    image = np.random.default_rng(0).integers(100, 140, shape, np.uint8)
    with pytest.raises(ValueError, match="circle="):
        ll.recover_ramp(image)
    with pytest.raises(ValueError, match="circle must lie"):
        ll.recover_ramp(image, circle=(-500, 0, 20))
