"""Each plot draws the numbers that closed forms give."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll
from lightlab import models
from lightlab.base.color import decode_srgb
from lightlab.lab.plot import data

OF_MODELS = [name for name in ll.plot.__all__ if name != "sh9"]
PROJECTIONS = {"polar": "polar", "lobe": "3d"}


@pytest.fixture(autouse=True)
def _closed_figures():
    yield
    plt.close("all")


@ll.model
def broken(s, light):
    return np.sqrt(light.n_dot_h - 0.9) - 0.1 / np.maximum(light.r_dot_v, 0)


def line(ax, index=0):
    return ax.lines[index].get_data()


def picture(ax, index=0):
    return decode_srgb(np.asarray(ax.images[index].get_array())[..., 0] / 255)


def test_curves_cover_the_whole_range():
    ax = ll.plot.curves(models.lambert, models.half_lambert(power=2))
    angles, lambert = line(ax)
    assert (angles[0], angles[-1]) == (-180, 180)
    assert_allclose(lambert, np.maximum(np.cos(np.radians(angles)), 0), atol=1e-12)
    assert_allclose(line(ax, 1)[1], np.cos(np.radians(angles) / 2) ** 4, atol=1e-12)
    cosines, half = line(ll.plot.curves(models.half_lambert, against="n_dot_l"))
    assert_allclose((cosines.min(), cosines.max()), (-1, 1))
    assert_allclose(half, cosines / 2 + 0.5, atol=1e-12)


def test_a_narrow_highlight_is_not_missed():
    angles, values = line(ll.plot.curves(models.phong(gloss=10**7), view=33.3, albedo=0))
    assert (angles[values.argmax()], values.max()) == pytest.approx((33.3, 1))
    assert (values > 0.5).sum() > 20


def test_one_coloured_model_shows_its_channels():
    ax = ll.plot.curves(models.lambert, albedo=(0.2, 0.4, 0.8))
    assert_allclose([item.get_ydata().max() for item in ax.lines], (0.2, 0.4, 0.8))
    assert line(ll.plot.curves(models.lambert, albedo=(0, 0.4, 1), channel="g"))[1].max() == 0.4


def test_the_polar_slice_is_phongs_lobe_about_the_mirror_direction():
    angles, radii = line(ll.plot.polar(models.phong(gloss=8), light=30, albedo=0, brdf=False))
    assert_allclose(radii, np.maximum(np.cos(angles - np.radians(30)), 0) ** 8, atol=1e-9)
    assert_allclose(line(ll.plot.polar(models.lambert))[1], 1 / np.pi)
    assert_allclose(line(ll.plot.polar(models.lambert, log=True))[1], np.log(2))


def test_the_lobe_reaches_furthest_along_the_mirror_direction(monkeypatch):
    ax, drawn = plt.figure().add_subplot(projection="3d"), []
    monkeypatch.setattr(ax, "plot_surface", lambda *xyz, **_: drawn.append(np.stack(xyz, -1)))
    ll.plot.lobe(models.lambert, models.phong(gloss=500), light=60, brdf=False, ax=ax)
    assert_allclose(np.linalg.norm(drawn[0], axis=-1), 0.5)
    points = drawn[1].reshape(-1, 3)
    tip = points[np.linalg.norm(points, axis=1).argmax()]
    assert_allclose(tip, 1.5 * np.array([0.75**0.5, 0, 0.5]), atol=1e-9)


def test_half_angles_are_rusinkiewiczs():
    theta_h, theta_d = np.random.default_rng(0).uniform(0, 90, (2, 50))
    to_light, to_eye = data.from_half_angles(theta_h, theta_d, 90)
    half = ll.normalize(to_light + to_eye)
    assert_allclose(np.degrees(np.arccos(half[:, 2])), theta_h)
    assert_allclose(np.degrees(np.arccos((half * to_light).sum(1))), theta_d)
    assert_allclose(to_light[:, 2], to_eye[:, 2])


def test_theta_h_shows_the_distribution_and_theta_d_the_fresnel_term():
    angles, values = line(ll.plot.theta_h(models.blinn_phong(gloss=9), albedo=0))
    assert_allclose(values, np.cos(np.radians(angles)) ** 8 / np.pi)
    schlick = ll.model(lambda s, light: ll.terms.fresnel_schlick(light.v_dot_h, 0.04))
    angles, values = line(ll.plot.theta_d(schlick, theta_h=20, brdf=False))
    assert_allclose(values, 0.04 + 0.96 * (1 - np.cos(np.radians(angles))) ** 5)


def test_the_slice_has_theta_h_across_and_theta_d_up():
    angles = ll.model(lambda s, light: light.n_dot_h**2 * light.v_dot_h * light.n_dot_l)
    cosines = np.cos(np.radians((np.arange(128) + 0.5) * 90 / 128))
    shown = picture(ll.plot.brdf_slice(angles, tone_map=None))
    assert_allclose(shown, np.outer(cosines[::-1], cosines**2), atol=0.005)


def test_directional_albedo_is_one_for_lambert_and_two_for_half_lambert():
    ax = ll.plot.albedo(models.lambert, models.half_lambert)
    assert_allclose([line(ax, 0)[1], line(ax, 1)[1] / 2], 1, rtol=1e-3)


def test_strips_take_ramps_and_models():
    ax, t = ll.plot.ramp(ll.Ramp([1.0, 0.0]), models.lambert), (np.arange(512) + 0.5) / 512
    assert_allclose(picture(ax, 0)[0], 1 - t, atol=0.005)
    assert_allclose(picture(ax, 1)[0], np.maximum(2 * t - 1, 0), atol=0.005)


def test_the_lit_sphere_is_lamberts():
    shown = picture(ll.plot.sphere(models.lambert, light=(0, 1, 0), albedo=1, size=64))
    heights = (32 - (np.arange(64) + 0.5)) / 32 * 1.05
    assert_allclose(shown[4:-4, 32], np.maximum(heights, 0)[4:-4], atol=0.01)


def test_sh9_of_one_light_misses_by_three_thirty_seconds():
    ax = ll.plot.sh9(ll.DirectionalLight((1, 2, 0), intensity=3))
    percent = float(re.findall(r"to (.*)%", ax.texts[-1].get_text())[0])
    assert percent == pytest.approx(100 * 3 / 32, abs=0.1)


def test_exact_irradiance_under_half_a_sky():
    sky = np.zeros((32, 64, 3))
    sky[:16] = 1
    expected = 0.5 + np.cos((np.arange(48) + 0.5) * np.pi / 48) / 2
    ax = ll.plot.sh9(sky, {"dim": ll.SH9.from_environment(sky / 2)}, exposure=0)
    assert_allclose(picture(ax, 0)[:, 5], expected, atol=0.008)
    assert_allclose(picture(ax, 1)[:, 5], expected / 2, atol=0.008)
    with pytest.raises(TypeError, match="panorama"):
        ll.plot.sh9(ll.SH9.from_environment(sky))


@pytest.mark.parametrize("name", OF_MODELS)
def test_a_plot_overlays_anything_on_given_axes_and_keeps_labels_as_text(name):
    ax = plt.figure(dpi=30).add_subplot(projection=PROJECTIONS.get(name))
    subjects = {"_a $\\nope$": ll.Material(models.ggx), "NaN": broken}
    assert getattr(ll.plot, name)(subjects, ax=ax) is ax
    ax.figure.canvas.draw()
    texts = [item.get_text() for item in ax.findobj(plt.Text)]
    assert any(text.endswith(r"_a \$\nope\$") for text in texts)
    assert "NaN" in texts


@pytest.mark.parametrize("name", OF_MODELS)
def test_bad_input_leaves_no_figure_behind(name):
    plot = getattr(ll.plot, name)
    with pytest.raises(ValueError, match="at least one"):
        plot()
    with pytest.raises(TypeError, match=r"@ll\.model"):
        plot(lambda s, light: 1)
    with pytest.raises(ValueError, match="albedo"):
        plot(models.lambert, albedo="no such colour")
    with pytest.raises(TypeError, match="ax must"):
        plot(models.lambert, ax=3)
    assert not plt.get_fignums()


def test_axes_of_the_wrong_kind_are_refused():
    with pytest.raises(ValueError, match='projection="polar"'):
        ll.plot.polar(models.lambert, ax=plt.gca())


def test_a_material_is_plotted_with_its_own_albedo_unless_one_is_given():
    subjects = ll.Material(albedo=0.2), models.lambert
    for plot in (ll.plot.curves, ll.plot.albedo):
        for options, peaks in (({}, [0.2, 1]), ({"albedo": 0.5}, [0.5, 0.5])):
            lines = plot(*subjects, **options).lines[:2]
            assert [line.get_ydata().max() for line in lines] == pytest.approx(peaks, 1e-3)
