"""Models add, scale, mix and layer."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from term_formulas import directions

import lightlab as ll
from lightlab import models
from lightlab.models import clear_coat, eon, ggx, lambert, layer, mix, phong, sheen

UP = (0, 0, 1)
LIGHT, EYE = directions(30)
BALL = ll.meshes.sphere(segments=16)


@ll.model
def glint(s, light, *, gloss=ll.param(30.0, 1, 100)):
    return light.color * ll.terms.blinn_phong(light.n_dot_h, gloss)


def values(model, **options):
    return model.evaluate(UP, LIGHT, EYE, albedo=(0.8, 0.4, 0.1), **options)


def picture(model, **options):
    item = ll.Object(BALL, ll.Material(model, albedo=(0.8, 0.4, 0.1)))
    return ll.render(ll.Scene(item, background=0, **options), 24, samples=1).color[..., :3]


@pytest.mark.parametrize("view", [values, picture])
def test_combinations_are_linear(view):
    a, b = view(eon), view(ggx(metallic=1))
    metal = ggx(metallic=1)
    for model, expected in [
        (eon + metal, a + b),
        (0.25 * eon + metal * 2, 0.25 * a + 2 * b),
        (sum([eon, metal, eon]) / 4, (2 * a + b) / 4),
        (np.float32(0.5) * eon, a / 2),
        (np.array([1, 0.5, 0]) * eon, a * (1, 0.5, 0)),
        ("red" * eon, a * (1, 0, 0)),
        (mix(eon, metal, 0.3), 0.7 * a + 0.3 * b),
    ]:
        assert_allclose(view(model), expected, rtol=1e-5, atol=1e-6, err_msg=repr(model))


def test_mix_by_texture_and_by_function():
    uv, parts = [[(0.25, 0.5)], [(0.75, 0.5)]], [values(lambert), values(phong)]
    mask = ll.Texture(np.array([[0, 255]], np.uint8), filter="nearest")
    assert_allclose(values(mix(lambert, phong, mask), uv=uv), parts)
    assert_allclose(values(mix(lambert, phong, lambda s: s.uv.x > 0.5), uv=uv), parts)
    assert_allclose(values(mask * phong, uv=uv), [0 * parts[1], parts[1]])


def test_parameters_stay_visible_and_clashes_are_counted():
    both = eon(roughness=0.2) + 0.5 * ggx(roughness=0.9)
    assert dict(both.parameters) == {
        "roughness": 0.2,
        "roughness_2": 0.9,
        "metallic": 0,
        "weight": 0.5,
    }
    assert both.declared["roughness_2"] == ggx.declared["roughness"]
    assert_allclose(
        values(both(roughness_2=0.3, weight=1)), values(eon(roughness=0.2) + ggx(roughness=0.3))
    )
    assert [name for name in (both + both).parameters if "rough" in name] == [
        "roughness", "roughness_2", "roughness_3", "roughness_4",
    ]  # fmt: skip
    assert both.trace().direct is both(roughness=1, weight=2).trace().direct, "one program serves"
    assert both.trace().trace.numbers == both.numbers()


def test_flags_choices_ramps_and_textures_pass_through():
    parts = models.cook_torrance(masking="kelemen"), models.ramp(clamp=True), models.matcap
    assert_allclose(picture(sum(parts)), sum(map(picture, parts)), rtol=1e-5, atol=1e-6)


def test_a_fit_reaches_the_parts():
    found = ll.fit(
        mix(lambert, phong), mix(lambert, phong(gloss=9), 0.2), parameters=["t", "gloss"]
    )
    assert_allclose([found.model.parameters[name] for name in ("t", "gloss")], [0.2, 9], rtol=0.01)


@pytest.mark.parametrize(
    "highlight", [glint, 0.3 * glint, glint + glint, mix(glint, glint)], ids=repr
)
def test_a_bare_highlight_adds_no_second_ambient(highlight):
    unlit = {"lights": [], "ambient": 0.5}
    for base in lambert, ggx(metallic=1):
        assert_array_equal(picture(base + highlight, **unlit), picture(base, **unlit))
        assert_array_equal(picture(layer(base, highlight), **unlit), picture(base, **unlit))


def test_a_layer_dims_its_base_by_what_it_reflects():
    smooth = clear_coat(coat_roughness=0)
    assert_allclose(layer(lambert, smooth).evaluate(UP, (3, 0, 4), UP), 0.8 * 0.96, rtol=1e-4)
    for top, error in (clear_coat, 0.01), (sheen, 0.04):
        assert_allclose(ll.directional_albedo(layer(lambert, top), [1, 0.5, 0.15]), 1, atol=error)
    white = ll.Object(BALL, ll.Material(layer(lambert, clear_coat), albedo=1))
    furnace = ll.Scene(white, lights=[], ambient=1, background=1)
    assert_allclose(ll.render(furnace, 16).color, 1, atol=1e-5)


def test_combinations_show_as_they_were_written():
    for text in (
        "lambert + 0.5 * ggx(roughness=0.2)",
        "2 * (eon + phong)",
        "mix(eon, layer(ggx, sheen), 0.25)",
    ):
        assert repr(eval(text)) == text
    assert repr((eon + ggx)(roughness_2=0.1)) == "eon + ggx(roughness=0.1)"
    assert repr((eon + ggx).replace(name="clay", metallic=1)) == "clay(metallic=1)"


def test_combinations_pickle():
    model = mix(layer(eon, sheen), 0.5 * glint(gloss=5), lambda s: s.n_dot_v)(roughness=0.1)
    copy = pickle.loads(pickle.dumps(model))
    assert repr(copy) == repr(model)
    assert_array_equal(picture(copy), picture(model))


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: lambert + 1, TypeError, "unsupported operand"),
        (lambda: lambert * phong, TypeError, "unsupported operand"),
        (lambda: lambert * None, TypeError, "weight must be a number"),
        (lambda: lambert * np.nan, ValueError, "weight must be a finite"),
        (lambda: lambert / 0, ValueError, "divisor must be above 0"),
        (lambda: mix(lambert, 0.5), TypeError, "b must be a lightlab Model"),
        (lambda: mix(lambert, 0.5 * phong, ggx), TypeError, "t must be a number"),
        (lambda: layer("lambert", sheen), TypeError, "base must be"),
    ],
)
def test_mistakes(make, error, message):
    with pytest.raises(error, match=message):
        make()
