"""Ramps, against np.interp."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("even", [True, False])
def test_linear_ramps_of_any_length(tier, even, dtype):
    random = np.random.default_rng(0)
    t = np.append(random.uniform(-0.2, 1.2, 999), (0, 1)).astype(dtype)
    for count in (2, 3, 4, 5, 8, 9, 16, 17, 33, 256):
        colors, positions = random.random((count, 3)), np.linspace(0, 1, count)
        if not even:
            positions = 0.1 + 0.8 * positions + random.uniform(-0.3, 0.3, count) / count / 2
        got = ll.Ramp(colors, positions=None if even else positions)(t)
        expected = np.transpose([np.interp(t, positions, channel) for channel in colors.T])
        assert got.dtype == dtype
        assert_allclose(got, expected, atol=4 * count * np.finfo(dtype).eps)


def test_one_colour_is_a_ramp(tier):
    assert_array_equal(ll.Ramp([0.5])([-1, 0.3, 2]), np.full((3, 3), 0.5))


def test_constant_ramps_and_hard_edges(tier):
    t = [-1, 0, 0.24, 0.25, 0.74, 0.75, 1, 2]
    steps = ll.Ramp([0.1, 0.2, 0.3], positions=[0, 0.25, 0.75], interpolation="constant")
    assert_allclose(steps(t)[:, 0], [0.1, 0.1, 0.1, 0.2, 0.2, 0.3, 0.3, 0.3])
    edge = ll.Ramp([0, 0.25, 0.5, 1], positions=[0, 0.25, 0.25, 0.75])
    assert_allclose(edge(t)[:, 0], [0, 0, 0.24, 0.5, 0.99, 1, 1, 1])


@pytest.mark.parametrize("count", [2, 5, 300])
@pytest.mark.parametrize("power", [1, 2])
def test_infinity_clamps_and_nan_stays_in_bounds(tier, count, power):
    ramp = ll.Ramp(np.linspace(0.25, 0.75, count), positions=np.linspace(0, 1, count) ** power)
    got = ramp(np.array([-np.inf, np.inf, 1e38, np.nan], np.float32))[:, 0]
    assert_allclose(got[:3], [0.25, 0.75, 0.75])
    assert np.isnan(got[3]) or 0.25 <= got[3] <= 0.75


def test_strings_and_bytes_are_srgb():
    assert_allclose(ll.Ramp(["#808080", "white"])(0.0), 0.21586, atol=1e-5)
    assert_allclose(ll.Ramp(np.full((2, 3), 128, np.uint8))(0.5), 0.21586, atol=1e-5)


@pytest.mark.parametrize("standing", [False, True])
def test_a_ramp_survives_being_an_image(standing):
    image = ll.Ramp(["navy", "orange", "white"]).image(64, 4)
    again = ll.Ramp.from_image(np.rot90(image) if standing else image)
    assert_array_equal(again.image(64, 4), image)
