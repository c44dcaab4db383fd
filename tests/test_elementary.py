"""The core's vector exp2, log2, pow, sin, cos and their kin, against libm in long double."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lightlab.shading.apply import apply

pytestmark = pytest.mark.parametrize("dtype", [np.float32, np.float64])
COUNT = 20_000


def in_core(function, *arrays):
    return apply(function, {f"x{index}": (values, 1) for index, values in enumerate(arrays)})


def ulps(function, *arrays, floor=0):
    """The error in units in the last place, of results that count as at least `floor`."""
    exact = function(*(values.astype(np.longdouble) for values in arrays))
    unit = np.spacing(np.maximum(np.abs(exact), floor).astype(arrays[0].dtype))
    return np.abs(in_core(function, *arrays) - exact) / unit


def uniform(low, high, dtype, seed=0):
    return np.random.default_rng(seed).uniform(low, high, COUNT).astype(dtype)


def test_exp2(tier, dtype):
    info = np.finfo(dtype)
    assert ulps(np.exp2, uniform(info.minexp + 1, info.maxexp - 0.01, dtype)).max() < 2
    assert ulps(np.exp2, uniform(-1, 1, dtype)).max() < 2
    whole = np.arange(info.minexp + 1, info.maxexp, dtype=dtype)
    assert_array_equal(in_core(np.exp2, whole), np.exp2(whole))


def test_log2(tier, dtype):
    info = np.finfo(dtype)
    anywhere = np.exp2(uniform(info.minexp - info.nmant, info.maxexp - 0.01, dtype))
    for x in (anywhere, uniform(0.5, 2, dtype), 1 + uniform(-1e-4, 1e-4, dtype)):
        assert ulps(np.log2, x).max() < 4


def test_pow_loses_only_what_its_logarithm_does(tier, dtype):
    x, y = uniform(0.01, 4, dtype), uniform(-15, 15, dtype, seed=1)
    assert (ulps(np.power, x, y) / (1 + np.abs(y * np.log2(x)))).max() < 4


def test_pow_of_a_highlight(tier, dtype):
    cosine, gloss = 1 - uniform(0, 0.2, dtype) ** 3, uniform(1, 1024, dtype, seed=1)
    assert ulps(np.power, cosine, gloss, floor=1).max() < 2


@pytest.mark.parametrize("function", [np.sin, np.cos])
@pytest.mark.parametrize("reach", [1e-3, 7, 1e4, 1e7, 1e30])
def test_sin_and_cos(tier, dtype, function, reach):
    assert ulps(function, uniform(-reach, reach, dtype), floor=1e-3).max() < 3


def test_inverse_trigonometry(tier, dtype):
    x, y = uniform(-1, 1, dtype), uniform(-1, 1, dtype, seed=1)
    assert ulps(np.arctan2, y, x).max() < 4
    assert ulps(np.arcsin, x).max() < 5
    assert ulps(np.arccos, x).max() < 5


SPECIAL = [0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, np.inf, -np.inf, np.nan]


@pytest.mark.parametrize(
    "function", [np.exp2, np.log2, np.sin, np.cos, np.sqrt, np.arctan, np.arcsin]
)
def test_special_values(tier, dtype, function):
    x = np.array([*SPECIAL, 5000, -5000], dtype)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(in_core(function, x), function(x), rtol=1e-6)


def test_special_powers(tier, dtype):
    x, y = np.meshgrid(np.array(SPECIAL[:1] + SPECIAL[2:11], dtype), np.array(SPECIAL[:10], dtype))
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(in_core(np.power, x, y), np.power(x, y), rtol=1e-6)
