"""The terms are right, are real ufuncs, and stay finite at their edges."""

import ast
import itertools
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from term_formulas import FITS, FORMULAS, arguments, inputs

import lightlab as ll
from lightlab import _core, models, terms

INPUTS = inputs(301)
ALL = [getattr(terms, name) for name in terms.__all__]
COSINES = np.array([1, 0.8, 0.55, 0.3, 0.12])
# What a normal, a slider or rounding can give, for each kind of argument.
EDGES = {
    r"\w_dot_\w|cosine|x": [-1.0000001, -1, -1e-30, 0, 1e-30, 0.5, 1, 1.0000001],
    r"alpha\w*|roughness|wrap|f0|sigma|width|n_cross_h_squared": [0, 1e-4, 1],
    r"gloss|power|bands": [0, 1, 1024],
    r"ior|eta|k": [0, 0.5, 1, 5],
}


def argument_names(term):
    return re.search(rf"^{term.__name__}\((\w[^)]*)\):", term.__doc__, re.M)[1].split(", ")


def test_every_term_is_tested_and_in_the_stub():
    stub = ast.parse(Path(terms.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    declared = {line.target.id for line in stub.body if isinstance(line, ast.AnnAssign)}
    assert set(terms.__all__) == FORMULAS.keys() | FITS == declared


def test_docstrings_name_the_arguments_of_the_source():
    for name, listed in re.findall(r"TERM (\w+)\(([^)]*)\)", _core.TERM_SOURCE):
        assert argument_names(getattr(terms, name)) == re.findall(r"real (\w+)", listed)


@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 2e-4), (np.float64, 1e-8)])
def test_terms_match_their_papers(tier, dtype, error):
    for name, formula in FORMULAS.items():
        given = arguments(name, INPUTS)
        result = getattr(terms, name)(*(values.astype(dtype) for values in given))
        assert result.dtype == dtype
        assert_allclose(result, formula(*given), rtol=error, atol=error / 50, err_msg=name)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_terms_are_finite_and_silent_at_their_edges(tier, dtype):
    for term in ALL:
        axes = [
            next(values for kind, values in EDGES.items() if re.fullmatch(kind, name))
            for name in argument_names(term)
        ]
        with np.errstate(all="raise"):
            result = term(*np.ix_(*(np.array(axis, dtype) for axis in axes)))
        assert np.isfinite(result).all(), term.__name__


def test_nan_and_infinity_raise_no_warning(tier):
    wild = np.array([np.nan, np.inf, -np.inf, 1e38, 0.5], np.float32)
    for term in ALL:
        with np.errstate(all="raise"):
            result = term(*[wild] * term.nin)
        assert result[-1] == term(*[wild[-1]] * term.nin), "one lane leaked into another"


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_any_length_and_stride(tier, dtype):
    nl, nv, alpha = (INPUTS[name].astype(dtype) for name in ("nl", "nv", "alpha"))
    whole = terms.ggx_visibility(nl, nv, alpha)
    lengths = (slice(count) for count in (0, 1, 3, 8, 17, 128, 129, 257))
    for part in (*lengths, slice(None, None, -1), slice(5, None, 7)):
        out = np.full(len(nl), -1, dtype)
        view = out[part]
        assert terms.ggx_visibility(nl[part], nv[part], alpha[part], out=view) is view
        assert_array_equal(view, whole[part])
        assert (out == -1).sum() == len(out) - len(view)


def test_broadcasting_and_ufunc_options():
    nh, alpha = INPUTS["nh"][:7, None], INPUTS["alpha"][:5]
    expected = FORMULAS["ggx_distribution"](nh, alpha)
    assert_allclose(terms.ggx_distribution(nh, alpha), expected)
    assert_allclose(terms.ggx_distribution.outer(nh[:, 0], alpha), expected)
    masked = terms.ggx_distribution(nh, alpha, out=np.zeros((7, 5)), where=alpha > 0.5)
    assert_allclose(masked, expected * (alpha > 0.5))
    assert terms.ggx_distribution(nh, alpha, dtype=np.float32).dtype == np.float32
    assert terms.rim(np.float32([0.5]), 2.0).dtype == np.float32
    assert terms.half_lambert([-1, 0, 1]).tolist() == [0, 0.5, 1]
    with pytest.raises(TypeError):
        terms.lambert(1j)


def test_results_may_overwrite_or_feed_the_inputs():
    values = INPUTS["nl"].copy()
    terms.half_lambert(values[:-1], out=values[1:])
    assert_allclose(values[1:], INPUTS["nl"][:-1] / 2 + 0.5)
    in_turn = list(itertools.accumulate(INPUTS["nl"][:40], FORMULAS["fresnel_schlick"]))
    assert_allclose(terms.fresnel_schlick.accumulate(INPUTS["nl"][:40]), in_turn)
    assert_allclose(terms.fresnel_schlick.reduce(INPUTS["nl"][:40]), in_turn[-1])


def test_large_arrays_match_small_ones():
    assert_array_equal(
        terms.phong(np.tile(INPUTS["x"], (1000, 1)), 7.5),
        np.tile(terms.phong(INPUTS["x"], 7.5), (1000, 1)),
    )


def test_terms_pickle_by_name():
    assert all(pickle.loads(pickle.dumps(term)) is term for term in ALL)


def test_terms_give_the_same_inside_a_model():
    normals = np.random.default_rng(0).normal(size=(20, 3))
    cosine = ll.normalize(normals)[:, 2]
    for term in ALL:
        rest = [0.3] * (term.nin - 1)
        model = ll.model(lambda s, light, term=term, rest=rest: term(light.n_dot_l, *rest))
        found = model.evaluate(normals, (0, 0, 1), (0, 0, 1))[:, 0]
        assert_allclose(found, term(cosine, *rest), rtol=1e-9, err_msg=term.__name__)


@pytest.mark.parametrize("name", ["ggx", "beckmann", "blinn", "berry"])
@pytest.mark.parametrize("alpha", [1e-3, 0.3, 1])
def test_facets_cover_the_surface_once_even_in_float32(name, alpha):
    angle = np.geomspace(1e-6, np.pi / 2, 4000)
    sine, cosine = np.sin(angle), np.cos(angle)
    density = getattr(terms, f"{name}_distribution_cross")(*np.float32([sine**2, cosine]), alpha)
    assert_allclose(np.trapezoid(2 * np.pi * density * cosine * sine, angle), 1, rtol=1e-3)


def test_fresnel_at_known_angles():
    assert_allclose(terms.fresnel_dielectric([1, 0], 1.5), [0.04, 1])
    brewster = 1 / np.hypot(1, 1.5)
    assert_allclose(terms.fresnel_dielectric(brewster, 1.5), (1.25 / 3.25) ** 2 / 2)
    assert terms.fresnel_dielectric(0.7, 1 / 1.5) == 1, "total internal reflection"
    assert_allclose(
        terms.fresnel_conductor(COSINES, 1.5, 0), terms.fresnel_dielectric(COSINES, 1.5)
    )


@pytest.mark.parametrize("roughness", [0.1, 0.3, 0.5, 0.75, 1])
def test_fits_match_their_integrals(roughness):
    alpha, metal = roughness**2, models.ggx(roughness=roughness, metallic=1)
    white, black, _ = ll.directional_albedo(metal, COSINES, albedo=(1, 0, 0)).T
    fitted = terms.ggx_albedo(COSINES, alpha)
    assert_allclose(fitted, white, atol=0.007)
    assert (fitted > white - 1e-3).all()
    assert_allclose(fitted * terms.ggx_schlick_weight(COSINES, alpha), black, atol=0.004)

    cosine = np.linspace(0, 1, 2001)
    mean = np.trapezoid(2 * cosine * terms.ggx_albedo(cosine, alpha), cosine)
    assert -1e-3 < mean - terms.ggx_mean_albedo(alpha) < 0.007, "it errs downward"
    weighted = (
        2 * cosine * terms.ggx_albedo(cosine, alpha) * terms.ggx_schlick_weight(cosine, alpha)
    )
    assert_allclose(
        terms.ggx_mean_schlick_weight(alpha), np.trapezoid(weighted, cosine) / mean, atol=1e-3
    )
    sheen = ll.directional_albedo(models.sheen(sheen_roughness=roughness), COSINES)[:, 0]
    assert_allclose(terms.charlie_albedo(COSINES, alpha), sheen, atol=0.09)
