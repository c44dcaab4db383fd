"""Fits find parameters that were hidden from them, and say when they cannot."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll
from lightlab import models
from lightlab.files.measured import save_rgl
from lightlab.lab import stage
from lightlab.lab.fitting import FitWarning

STUDIO = stage.studio(ll.meshes.sphere(segments=24))


@ll.model
def banded(s, light, *, edge=ll.param(0.0, -1, 1), shade=0.5, unused=ll.param(0.3, 0, 1)):
    return light.color * np.where(light.n_dot_l > edge, 1, shade)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", [models.ggx, models.blinn_phong, models.half_lambert], ids=repr)
def test_random_parameters_are_recovered(model, seed):
    rng = np.random.default_rng(seed)
    ranged = {name: item for name, item in model.declared.items() if item.low is not None}
    hidden = {n: p.low + (p.high - p.low) * rng.uniform(0.05, 0.7) for n, p in ranged.items()}
    found = ll.fit(model, model(**hidden), albedo=0.5)
    assert found.converged
    assert found.error < 1e-5 < found.initial_error
    assert {name: found.model.parameters[name] for name in hidden} == pytest.approx(hidden, 1e-3)


def test_blinn_phong_needs_about_three_times_the_gloss_of_phong():
    found = ll.fit(models.blinn_phong, models.phong(gloss=50), parameters=["gloss"])
    # Lobes of equal area have a ratio of 4 N·V, and the two sets of eyes have means of 2/3 and 6/7.
    assert 4 * 2 / 3 < found.parameters["gloss"] / 50 < 4 * 6 / 7


def test_a_highlight_that_the_model_lacks_does_not_bleach_its_albedo():
    paint = ll.Material(models.ggx(roughness=0.3), albedo=(0.5, 0.2, 0.05))
    assert_allclose(ll.fit(models.lambert, paint).albedo, paint.albedo, atol=0.25)


def test_a_hard_edge_and_a_number_without_a_range():
    found = ll.fit(banded, banded(edge=0.37, shade=-3), parameters=["edge", "shade", "unused"])
    assert found.parameters == pytest.approx({"edge": 0.37, "shade": -3, "unused": 0.3}, abs=0.01)
    assert found.undetermined == ("unused",)


def test_ranges_hold_and_can_be_given():
    sharp = models.phong(gloss=3000)
    held = ll.fit(models.phong, sharp, parameters=["gloss"])
    assert (held.at_limit, held.parameters["gloss"]) == (("gloss",), pytest.approx(1024, 1e-3))
    assert "end of its range: gloss" in repr(held)
    freed = ll.fit(models.phong, sharp, parameters={"gloss": (1, 10_000)})
    assert freed.parameters["gloss"] == pytest.approx(3000, 1e-4)


def test_a_material_comes_back_as_one():
    start = ll.Material(models.phong, emission=0.1)
    target = ll.Material(models.phong(gloss=9), albedo=(0.6, 0.3, 0.1))
    found = ll.fit(start, target, parameters=["gloss", "albedo"]).model
    assert_allclose([*found.albedo, found.model.parameters["gloss"]], (0.6, 0.3, 0.1, 9), 1e-4)
    assert found.emission == 0.1


def test_a_given_albedo_replaces_that_of_the_material():
    target = ll.Material(models.phong(gloss=9), albedo=0.1)
    found = ll.fit(ll.Material(models.phong, albedo=0.9), target, albedo=0.1)
    assert found.error < 1e-6
    assert found.model.albedo == 0.1


def test_a_measured_brdf(tmp_path):
    save_rgl(models.ggx(roughness=0.35, metallic=0.8), tmp_path / "a.bsdf", albedo=(0.8, 0.5, 0.2))
    found = ll.fit(models.ggx, ll.load_brdf(tmp_path / "a.bsdf"))
    assert_allclose(np.hstack([*found.parameters.values()]), (0.35, 0.8, 0.8, 0.5, 0.2), atol=0.02)
    assert found.material.albedo == found.albedo


@pytest.mark.parametrize("color_space", ["linear", "gamma"])
def test_a_saved_picture_whose_highlight_is_burnt_out(tmp_path, color_space):
    scene = STUDIO.replace(color_space=color_space)
    frame = ll.render(stage.staged(models.blinn_phong(gloss=35, specular=0.8), scene), (64, 48))
    assert frame.color.max() > 1.2
    frame.save(tmp_path / "photo.png")
    found = ll.fit(models.blinn_phong, tmp_path / "photo.png", scene=scene)
    assert_allclose(found.parameters["gloss"], 35, rtol=0.03)
    assert_allclose(found.parameters["specular"], 0.8, rtol=0.03)


def test_a_frame_brings_its_scene_and_a_mask_hides_damage():
    frame = ll.render(stage.staged(ll.Material(models.wrapped(wrap=0.2), albedo=0.3), STUDIO), 32)
    frame.color[:16], mask = 5.0, np.ones((32, 32), bool)
    frame.color[20, 16], mask[:16] = np.nan, False
    found = ll.fit(models.wrapped, frame, parameters=["wrap", "albedo"], mask=mask)
    assert_allclose(np.hstack([*found.parameters.values()]), (0.2, 0.3, 0.3, 0.3), atol=1e-3)


def test_a_large_picture_is_matched_as_exactly_as_a_small_one():
    frame = ll.render(stage.staged(models.ggx(roughness=0.23, metallic=0.6), STUDIO), (401, 330))
    found = ll.fit(models.ggx, frame)
    assert found.parameters == pytest.approx({"roughness": 0.23, "metallic": 0.6}, 1e-4)


def test_a_count_is_not_said_to_have_no_effect():
    found = ll.fit(models.toon, models.toon(bands=5), parameters=["bands"])
    assert (round(found.parameters["bands"]), found.undetermined) == (5, ())


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (ll.model(lambda s, light, *, n=ll.param(3, 1, 5): light.n_dot_h**n), {}, "NaN"),
        (models.phong, {"max_steps": 1}, "still moving"),
        (banded, {"parameters": ["unused"]}, "no parameter has any effect"),
        (ll.model(lambda s, light, *, k=ll.param(1, 0, 2): k * light.n_dot_l**0.5), {}, "NaN"),
    ],
)
def test_it_says_when_it_has_not_converged(model, options, words):
    with pytest.warns(FitWarning, match=words):
        found = ll.fit(model, models.ggx(roughness=0.3), **options)
    assert not found.converged
    assert "not converged" in repr(found)


@pytest.mark.parametrize(
    ("target", "options", "error", "words"),
    [
        (models.ggx, {"parameters": ["glos"]}, ValueError, "Did you mean 'gloss'"),
        (models.ggx, {"parameters": ["gate"]}, ValueError, "only numbers and colours"),
        (models.ggx, {"parameters": []}, ValueError, "nothing to fit"),
        (models.ggx, {"parameters": {"gloss": (5, 1)}}, ValueError, "low < high"),
        (models.ggx, {"scene": STUDIO}, TypeError, "picture"),
        (lambda s, light: 1, {}, TypeError, "@ll.model"),
        (np.ones((4, 4, 3)), {}, TypeError, "scene="),
        (np.ones(4), {"scene": STUDIO}, ValueError, "target must have shape"),
        (np.ones((4, 4)), {"scene": STUDIO, "mask": np.ones((2, 2))}, ValueError, "mask"),
        (np.zeros((4, 4, 4)), {"scene": STUDIO}, ValueError, "transparent"),
    ],
)
def test_bad_input_is_named(target, options, error, words):
    with pytest.raises(error, match=words):
        ll.fit(models.phong, target, **options)
