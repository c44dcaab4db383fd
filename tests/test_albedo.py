"""Directional albedo, against closed forms."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll

COSINES = np.array([1, 0.8, 0.5, 0.1, 0.01])


def red(model, cosines=COSINES, **options):
    return ll.directional_albedo(model, cosines, **options)[..., 0]


def test_lambert_reflects_its_albedo():
    found = ll.directional_albedo(ll.models.lambert, [0, 0.3, 1], albedo=(0.2, 0.5, 1))
    assert_allclose(found, [(0.2, 0.5, 1)] * 3, rtol=1e-5)


def test_rough_ggx():
    metal = ll.models.ggx(roughness=1, metallic=1)
    assert_allclose(red(metal), 1 - COSINES * np.log(1 + 1 / COSINES), rtol=1e-4)


@pytest.mark.parametrize("roughness", [0, 0.02, 0.03])
def test_a_near_mirror_gives_fresnel(roughness):
    cosines = COSINES[:-1]
    found = red(ll.models.ggx(roughness=roughness, metallic=1), cosines, albedo=0.3)
    assert_allclose(found, 0.3 + 0.7 * (1 - cosines) ** 5, rtol=1e-3)


def test_light_from_below_the_horizon_counts():
    assert_allclose(red(ll.models.half_lambert), 2, rtol=1e-4)
    assert_allclose(red(ll.models.half_lambert, below_horizon=False), 1.5, rtol=1e-4)


@pytest.mark.parametrize("edge", [-0.4, 0.013, 0.37, 0.9])
def test_a_hard_toon_edge(edge):
    toon = ll.model(lambda s, light: ll.step(edge, light.n_dot_l))
    assert_allclose(red(toon), 2 * (1 - edge), rtol=1e-3)


def test_a_lobe_toward_the_eye():
    retro = ll.model(lambda s, light: ll.saturate(ll.dot(light.direction, s.to_eye)) ** 300)
    assert_allclose(red(retro), 2 / 301, rtol=1e-3)


@pytest.mark.parametrize("turn", [0, 0.2, 1.9])
def test_a_thin_streak_at_any_angle(turn):
    """A Gaussian over slopes, which integrates to 1 whatever the view."""
    narrow, wide = 0.0005, 0.1

    @ll.model
    def streak(s, light):
        along = s.tangent * np.cos(turn) + s.bitangent * np.sin(turn)
        across = ll.cross(s.normal, along)
        x, y = ll.dot(light.half, along) / wide, ll.dot(light.half, across) / narrow
        density = np.exp(-(x * x + y * y) / light.n_dot_h**2) / (narrow * wide * light.n_dot_h**3)
        return np.where(light.n_dot_l > 0, density / (4 * light.v_dot_h), 0)

    assert_allclose(red(streak, [[1], [0.8]], azimuth=[0, 50]), np.ones((2, 2)), rtol=1e-3)


def test_azimuth_is_degrees_from_the_tangent():
    model = ll.model(lambda s, light: ll.dot(s.to_eye, s.bitangent) * ll.saturate(light.n_dot_l))
    assert_allclose(red(model, 0.6, azimuth=[0, 30, 90]), [0, 0.4, 0.8], atol=1e-5)


def test_a_view_does_not_depend_on_the_others():
    cosines = np.linspace(0, 1, 20)
    assert_allclose(red(ll.models.phong, cosines)[17], red(ll.models.phong, cosines[17]), 1e-12)


def test_shapes_materials_and_nan():
    assert ll.directional_albedo(ll.Material(), 0.5).shape == (3,)
    assert ll.directional_albedo(ll.models.lambert, np.ones((0, 2))).shape == (0, 2, 3)
    assert np.isnan(red(ll.model(lambda s, light: np.sqrt(light.n_dot_l)))).all()


def test_noise_ends():
    noise = ll.model(lambda s, light: ll.frac(1e7 * light.n_dot_l))
    assert_allclose(red(noise, 0.5), 2, rtol=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_dot_v": 45}, "n_dot_v must be from 0 to 1, not 45"),
        ({"n_dot_v": [0.5, np.nan]}, "n_dot_v must be from 0 to 1, not nan"),
        ({"n_dot_v": [0, 1], "azimuth": [1, 2, 3]}, "do not broadcast"),
        ({"azimuth": np.inf}, "azimuth"),
        ({"albedo": "no colour"}, "albedo"),
        ({"model": lambda s, light: 1}, "@ll.model"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        ll.directional_albedo(**{"model": ll.models.lambert, "n_dot_v": 1} | options)


@pytest.mark.parametrize("power", [1e3, 1e5, 1e7])
def test_a_narrow_retro_reflection_is_found_over_a_diffuse(power):
    @ll.model
    def road_sign(s, light):
        back = (power + 1) / 2 * ll.saturate(ll.dot(light.direction, s.to_eye)) ** power
        return 0.3 * ll.saturate(light.n_dot_l) + 0.5 * back

    found = ll.directional_albedo(road_sign, np.linspace(0.1, 1, 7), azimuth=[[0], [47]])
    assert_allclose(found, 0.8, rtol=1e-3)
