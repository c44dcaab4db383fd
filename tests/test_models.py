"""Writing a model: its parameters, its evaluation, and the errors that teach."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab import models

UP = (0, 0, 1)
SLANT = (0.8, 0, 0.6)
STRENGTH = 1.0


def value(model, **options):
    return model.evaluate(UP, SLANT, UP, **options)


def pixel(model, **options):
    scene = ll.Scene(
        ll.Object(ll.meshes.quad(), ll.Material(model, albedo=0.5)),
        camera=ll.Camera((0, 0, 2), (0, 0, 0)),
        lights=ll.DirectionalLight(SLANT),
        **options,
    )
    return ll.render(scene, 1, samples=1).color[0, 0, :3]


@ll.model
def tinted(
    s,
    light,
    *,
    gain=ll.param(1.0, 0, 4),
    tint=(1, 1, 1),
    squared=False,
    mode=ll.param("a", choices=["a", "b"]),
):
    """A docstring."""
    return gain * tint * light.n_dot_l ** (2 if squared else 1) + (mode == "b")


def test_calling_gives_a_configured_copy():
    copy = tinted(gain=2, squared=True)(mode="B")
    assert dict(copy.parameters) == {"gain": 2, "tint": (1, 1, 1), "squared": True, "mode": "b"}
    assert_allclose(value(copy), 1.72)
    assert_allclose(value(tinted), 0.6)
    assert repr(copy) == "tinted(gain=2, squared=True, mode='b')"
    assert copy.__doc__ == "A docstring."
    assert repr(copy.replace(name="other", gain=1, mode="a")) == "other(squared=True)"
    with pytest.raises(AttributeError, match="immutable"):
        tinted.gain = 2
    with pytest.raises(TypeError):
        tinted.parameters["gain"] = 2


def test_a_parameter_takes_a_constant_a_texture_or_a_function():
    grey = ll.Texture(np.full((1, 1, 3), 128, np.uint8))
    assert_allclose(value(tinted(tint="#808080")), 0.6 * 0.21586, rtol=1e-4)
    assert_allclose(value(tinted(tint=grey)), 0.6 * 0.21586, rtol=1e-3)
    assert_allclose(value(tinted(gain=grey)), 0.6 * 128 / 255, rtol=1e-3)
    assert_allclose(value(tinted(tint=lambda s: (s.uv.x, s.uv.y, 1)), uv=(0.5, 0)), (0.3, 0, 0.6))
    assert_allclose(pixel(tinted(tint="#808080"), color_space="gamma"), 0.6 * 128 / 255, rtol=1e-5)


def test_a_model_owns_its_numbers():
    tint = np.array([1.0, 0.5, 0.0])
    model = tinted(tint=tint)
    tint[:] = 9
    assert_allclose(value(model), (0.6, 0.3, 0))


@pytest.mark.parametrize(
    ("declared", "kind"),
    [
        (ll.param(1), "number"),
        (ll.param(True), "flag"),
        (ll.param("teal"), "color"),
        (ll.param(0.5, color=True), "color"),
        (ll.param((2, 1, 0)), "color"),
        (ll.param((2, 1, 0), 0, 5), "vector"),
        (ll.param((0, -1, 0)), "vector"),
        (ll.param("a", choices=["a"]), "choice"),
        (ll.param(None), "other"),
    ],
)
def test_kinds(declared, kind):
    assert declared.kind == kind


def test_numbers_change_no_graph():
    other = tinted(gain=3, tint="red")
    assert other.trace().direct is tinted.trace().direct
    assert other.signature == tinted.signature != tinted(squared=True).signature
    assert other.numbers() == other.trace().trace.numbers == [3, 1, 0, 0]


def test_python_may_branch_on_a_parameter():
    model = ll.model(
        lambda s, light, *, steps=2: (
            sum(light.n_dot_l for _ in range(steps)) if steps > 1 else math.sqrt(steps + 3)
        )
    )
    assert_allclose([value(model(steps=steps))[0] for steps in (1, 2, 3)], [2, 1.2, 1.8])
    assert_allclose([pixel(model(steps=steps))[0] for steps in (1, 3)], [2, 1.8], rtol=1e-6)


def test_indirect_shares_parameters_and_adds_its_own():
    def indirect(s, ambient, *, gain, glow=0.25):
        return gain * ambient(s.normal) + glow

    model = tinted.replace(indirect=indirect)(gain=2)
    assert_allclose(pixel(model, ambient=0.1), 1.2 + 0.2 + 0.25, rtol=1e-6)
    assert_allclose(pixel(tinted, ambient=0.1), 0.6 + 0.05, rtol=1e-6)
    assert_allclose(value(model(glow=9)), 1.2)


def test_a_model_may_call_another():
    @ll.model(indirect=lambda s, ambient: 3 * models.lambert.ambient(s, ambient))
    def outer(s, light, *, gain=2.0):
        return tinted(s, light, gain=gain * 2) + models.lambert(s, light)

    assert_allclose(pixel(outer, ambient=0.1), 2.4 + 0.3 + 0.15, rtol=1e-6)


@pytest.mark.parametrize("view", [value, pixel])
def test_each_call_sees_present_globals_and_closures(view, monkeypatch):
    offset = [0.0]
    model = ll.model(lambda s, light: STRENGTH * light.n_dot_l + offset[0])
    combined = 0.5 * model + 0.5 * model
    assert_allclose([view(model), view(combined)], 0.6, rtol=1e-6)
    monkeypatch.setitem(globals(), "STRENGTH", 2.0)
    offset[0] = 1.0
    assert_allclose([view(model), view(combined)], 2.2, rtol=1e-6)


def test_evaluate_broadcasts_and_keeps_precision():
    normals = np.random.default_rng(0).normal(size=(4, 1, 3))
    lights = np.random.default_rng(1).normal(size=(5, 3))
    expected = np.maximum(np.vecdot(ll.normalize(normals), ll.normalize(lights)), 0)[..., None]
    assert_allclose(
        models.lambert.evaluate(normals, lights, UP, albedo=(1, 0.5, 0)), expected * (1, 0.5, 0)
    )
    assert models.lambert.evaluate(np.float32(normals), UP, UP).dtype == np.float32
    assert models.lambert.evaluate(np.float32(normals), lights, UP).dtype == np.float64
    assert models.lambert.evaluate(np.zeros((0, 3)), UP, UP).shape == (0, 3)


def test_brdf_is_over_pi_and_the_cosine():
    found = models.half_lambert.brdf(UP, [SLANT, (1, 0, 0), (0, 0, -1)], UP)
    assert_allclose(found[:, 0], [0.8 / (0.6 * np.pi), 0, 0])


def test_a_local_model_unpickles_in_another_process():
    scale = 3.0
    model = ll.model(
        lambda s, light, *, gain=ll.param(1.0, 0, 4): scale * gain * ll.terms.lambert(light.n_dot_l)
    )
    data = pickle.dumps(model(gain=lambda s: 2.0) + models.lambert)
    code = (
        f"import pickle, sys; print(pickle.load(sys.stdin.buffer).evaluate({UP}, {SLANT}, {UP})[0])"
    )
    assert_allclose(float(subprocess.check_output([sys.executable, "-c", code], input=data)), 4.2)


def test_pickles_keep_names_ranges_and_ramps():
    for model in (
        tinted(gain=2),
        models.ramp(ramp=ll.Ramp([0, "red"])),
        models.ggx.replace(name="mine"),
    ):
        copy = pickle.loads(pickle.dumps(model))
        assert (copy.name, copy.declared) == (model.name, model.declared)
        assert_array_equal(value(copy), value(model))


@pytest.mark.parametrize(
    ("function", "error", "message"),
    [
        (
            lambda s, light: 1 if light.n_dot_l > 0 else 0,
            TypeError,
            r"np\.where\(condition, a, b\)",
        ),
        (lambda s, light: max(light.n_dot_l, 0), TypeError, r"np\.maximum"),
        (lambda s, light: math.sqrt(light.n_dot_l), TypeError, r"np\.sqrt"),
        (lambda s, light: np.array([s.n_dot_v, 0, 0]), TypeError, r"ll\.vec"),
        (lambda s, light: np.sort(s.normal), TypeError, "sort cannot be used"),
        (lambda s, light: s.uv * s.albedo, ValueError, "widths 2 and 3"),
        (lambda s, light: s.uv, ValueError, "width 3, not a vector of width 2"),
        (lambda s, light: s.uv.z, ValueError, r"cannot take \.z"),
        (lambda s, light: None, TypeError, "`return` missing"),
        (lambda s, light: light.ndotl, AttributeError, "Did you mean 'n_dot_l'"),
        (lambda s, light: s.n_dot_l, AttributeError, r"Did you mean light\.n_dot_l"),
    ],
)
def test_mistakes_inside_a_model(function, error, message):
    with pytest.raises(error, match=message):
        value(ll.model(function))
    assert_allclose(value(models.lambert), 0.6, err_msg="a failed trace leaves nothing behind")


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: models.phong(glos=3), TypeError, "no parameter 'glos'.*Did you mean 'gloss'"),
        (lambda: models.phong(3), TypeError, "by keyword"),
        (lambda: models.phong(gloss=np.nan), ValueError, "gloss must be a finite"),
        (lambda: models.phong(gloss=None), TypeError, "gloss must be a number"),
        (lambda: models.phong(gate="off"), TypeError, "True or False"),
        (lambda: models.phong(specular="gren"), ValueError, "specular must be a colour"),
        (lambda: models.cook_torrance(masking="smith"), ValueError, "one of 'smith_correlated'"),
        (lambda: models.ramp(ramp=["black", "white"]), TypeError, r"ramp must be an ll\.Ramp"),
        (
            lambda: value(models.matcap(image="clay.png")),
            TypeError,
            r"image must be an ll\.Texture",
        ),
        (lambda: value(models.phong(gloss=lambda s: None)), TypeError, "given for gloss"),
        (lambda: value(models.phong(specular=(1, 1))), ValueError, "widths 2 and 3"),
        (lambda: value(models.phong, albedo=(1, 1)), ValueError, "albedo must have shape"),
        (lambda: models.phong.evaluate((0, 1), UP, UP), ValueError, "normal must have shape"),
        (lambda: models.phong.evaluate([UP] * 2, [UP] * 3, UP), ValueError, "do not broadcast"),
        (lambda: ll.model(lambda s: 1), TypeError, r"takes \(s, light"),
        (lambda: ll.model(lambda s, light, *, k: k), TypeError, "k needs a default"),
        (lambda: ll.model(models.phong), TypeError, "made from a function"),
        (lambda: ll.param(1, 0), TypeError, "both low and high"),
        (lambda: ll.param(1, 2, 0), ValueError, "low < high"),
        (lambda: ll.param(1, 0, 2, log=True), ValueError, "0 < low"),
    ],
)
def test_mistakes_around_a_model(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_sum_that_cancels_is_zero_under_a_root(dtype):
    @ll.model
    def rooted(s, light, *, k=-1.0, j=1.0, gain=0.7):
        return np.sqrt((k * s.position + s.albedo) * gain) + np.sqrt(
            (j * s.albedo + k * s.position) * gain
        )

    points, up = np.random.default_rng(0).random((500, 3)).astype(dtype), dtype([0, 0, 1])
    assert_array_equal(rooted.evaluate(up, up, up, position=points, albedo=points), 0)
