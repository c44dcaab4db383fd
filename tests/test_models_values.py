"""Each model of the catalogue, against its source's formula or a value worked out by hand."""

import itertools
from math import pi

import numpy as np
import pytest
import term_formulas as paper
from numpy.testing import assert_allclose
from term_formulas import FORMULAS, sat

import lightlab as ll
from lightlab import models

UP = (0, 0, 1)
ALBEDO = np.array([0.8, 0.4, 0.1])
LIGHT, EYE = paper.directions(200)
COSINES = {name: values[:, None] for name, values in paper.cosines(LIGHT, EYE).items()}
NL, NV, LV, VH, NH, TH, BH = (COSINES[name] for name in ("nl", "nv", "lv", "vh", "nh", "th", "bh"))
RV = sat(2 * NL * NV - LV)
GRAZING = (1 - VH) ** 5


def mix(a, b, t):
    return a + (b - a) * t


def matches(model, expected, **options):
    found = model.evaluate(UP, LIGHT, EYE, albedo=ALBEDO, **options)
    assert_allclose(found, np.broadcast_to(expected, found.shape), rtol=1e-7, atol=1e-10)


def at(model, n_dot_l, albedo=1.0):
    """The colour seen head-on, for each cosine of the light."""
    z = np.array(n_dot_l, float)
    return model.evaluate(UP, np.stack([np.sqrt(1 - z * z), 0 * z, z], -1), UP, albedo=albedo)


def ball(model, albedo=1.0, size=101, mesh=None, **scene):
    """A unit sphere that fills the picture, seen along -Z."""
    camera = ll.Camera((0, 0, 5), (0, 0, 0), ortho_height=2)
    item = ll.Object(mesh or ll.meshes.sphere(), ll.Material(model, albedo=albedo))
    return ll.render(ll.Scene(item, **{"camera": camera, "lights": []} | scene), size, samples=1)


def gltf(lobe, metallic):
    dielectric = mix(ALBEDO / pi, lobe, 0.04 + 0.96 * GRAZING)
    return pi * NL * mix(dielectric, mix(ALBEDO, 1, GRAZING) * lobe, metallic)


def test_lambert_and_its_wraps():
    assert_allclose(at(models.lambert, [-1, 0, 0.5, 1])[:, 0], [0, 0, 0.5, 1])
    assert_allclose(at(models.half_lambert, [-1, 0, 1])[:, 0], [0, 0.5, 1])
    assert_allclose(at(models.half_lambert(power=2), [-1, 0, 1])[:, 0], [0, 0.25, 1])
    assert_allclose(at(models.half_lambert(clamp=True), [-1, 0, 1])[:, 0], [0.5, 0.5, 1])
    assert_allclose(at(models.wrapped, [-1, -0.5, 0, 1])[:, 0], [0, 0, 1 / 3, 1], atol=1e-12)


def test_conserving_wrap_gives_a_sphere_lamberts_light():
    z = np.linspace(-1, 1, 2001)
    assert_allclose(
        np.trapezoid(at(models.wrapped(wrap=0.7, conserve=True), z)[:, 0], z), 0.5, 1e-5
    )


def test_ramp():
    model = models.ramp(ramp=ll.Ramp([(1, 0, 0), (0, 0, 1)]))
    assert_allclose(at(model, [-1, 0.5], 0.5), [(0.5, 0, 0), (0.125, 0, 0.375)])
    assert_allclose(at(model(clamp=True), -1), (0.5, 0, 0.5))


def test_minnaert():
    matches(models.minnaert(k=1.7), ALBEDO * NL**1.7 * NV**0.7)
    full_moon = models.minnaert(k=0.5).evaluate(UP, LIGHT, LIGHT)
    assert_allclose(full_moon, 1)


def test_oren_nayar():
    given = NL, NV, LV, np.radians(40)
    matches(models.oren_nayar(sigma=40), ALBEDO * NL * paper.oren_nayar(*given))
    both = ALBEDO * paper.oren_nayar_single(*given) + ALBEDO**2 * paper.oren_nayar_double(*given)
    matches(models.oren_nayar(sigma=40, full=True), NL * both)
    matches(models.oren_nayar(sigma=0), ALBEDO * NL)


def test_eon_has_its_papers_albedo():
    once, mean, rough = 0.776522, 0.832811, models.eon(roughness=1)
    again = ALBEDO**2 * mean / (1 - ALBEDO * (1 - mean))
    expected = ALBEDO * once + again * (1 - once)
    assert_allclose(ll.directional_albedo(rough, 1, albedo=ALBEDO), expected, rtol=1e-3)
    assert_allclose(ll.directional_albedo(rough, [1, 0.5, 0.1]), 1, atol=1e-3)
    matches(models.eon(roughness=0), ALBEDO * NL)


def test_burley():
    for roughness, albedo in (0, 41 / 42), (1, 29 / 28):
        assert_allclose(ll.directional_albedo(models.burley(roughness=roughness), 1), albedo, 1e-3)
    matches(models.burley, ALBEDO * NL * paper.at_both_edges(NL, NV, 0.5 + VH**2))


def test_phong_and_blinn_phong():
    matches(models.phong(specular=0.3, gloss=7), ALBEDO * NL + 0.3 * RV**7)
    matches(models.blinn_phong, ALBEDO * NL + NH**20)
    assert not at(models.blinn_phong(gloss=1), -0.28).any()
    assert_allclose(at(models.blinn_phong(gloss=1, gate=False), -0.28), 0.6)


@pytest.mark.parametrize("gloss", [1, 30, 1000])
def test_normalized_highlights_reflect_everything_head_on(gloss):
    for model in models.normalized_phong, models.normalized_blinn_phong:
        assert_allclose(ll.directional_albedo(model(gloss=gloss, specular=1), 1), 1, rtol=1e-3)
    lobe = (gloss + 2) / 2 * RV**gloss
    matches(models.normalized_phong(gloss=gloss, specular=0.25), NL * mix(ALBEDO, lobe, 0.25))


def test_ward():
    lobe = FORMULAS["ward"](TH, BH, NH, NL, NV, 0.5, 0.2)
    expected = NL * mix(ALBEDO, pi * lobe, 0.2)
    matches(models.ward(alpha_x=0.5, alpha_y=0.2), expected)
    matches(models.ward(alpha_x=0.2, alpha_y=0.5, rotation=90), expected)
    matches(models.ward(alpha_x=0.5, alpha_y=0.2, rotation=45), expected, tangent=(1, -1, 0))


def test_ggx():
    lobe = paper.ggx(NH, 0.16) * FORMULAS["ggx_visibility"](NL, NV, 0.16)
    matches(models.ggx(roughness=0.4, metallic=0.3), gltf(lobe, 0.3))


def test_ggx_anisotropic():
    wide, narrow = 0.25 / np.sqrt(0.28), 0.25 * np.sqrt(0.28)

    def smith(w):
        x, y, z = w.T[..., None]
        return (np.sqrt(1 + ((wide * x) ** 2 + (narrow * y) ** 2) / z**2) - 1) / 2

    lobe = FORMULAS["ggx_anisotropic_distribution"](TH, BH, NH, wide, narrow)
    lobe *= paper.correlated(smith(LIGHT), smith(EYE), NL, NV)
    matches(models.ggx_anisotropic(roughness=0.5, metallic=0.6), gltf(lobe, 0.6))


@pytest.mark.parametrize("roughness", [0.1, 0.3, 0.7, 1])
@pytest.mark.parametrize("metallic", [0, 0.5, 1])
def test_multiple_scattering_keeps_white_white(roughness, metallic):
    model = models.ggx_multiscatter(roughness=roughness, metallic=metallic)
    assert ll.directional_albedo(model, [1, 0.6, 0.15]).min() > 0.985
    assert ll.check(model).energy.passed


def test_multiple_scattering_deepens_a_metals_colour():
    # Kulla and Conty's sum of bounces, with GGX's closed forms at alpha = 1.
    once, mean, fresnel = 1 - np.log(2), 4 / 3 * (1 - np.log(2)), (20 * ALBEDO + 1) / 21
    expected = ALBEDO * once + (1 - once) * fresnel**2 * mean / (1 - fresnel * (1 - mean))
    found = ll.directional_albedo(models.ggx_multiscatter(roughness=1), 1, albedo=ALBEDO)
    assert_allclose(found, expected, rtol=0.01)


def test_cook_torrance_in_every_combination():
    alpha, clear = 0.36, paper.fresnel(VH, 1.8)
    schlick, metal = mix((0.8 / 2.8) ** 2, 1, GRAZING), mix(ALBEDO, 1, GRAZING)
    fresnels = {
        "schlick": (mix(schlick, metal, 0.3), 0.7 * (1 - schlick)),
        "dielectric": (mix(clear, metal, 0.3), 0.7 * (1 - clear)),
        "conductor": (paper.fresnel(VH, np.array([0.2, 0.9, 1.1]) + 3j), 0),
    }
    base = models.cook_torrance(roughness=0.6, metallic=0.3, ior=1.8, eta=(0.2, 0.9, 1.1), k=3)
    for distribution in "ggx", "beckmann", "blinn":
        smith = paper.ggx_lambda if distribution == "ggx" else paper.beckmann_lambda
        lambda_l, lambda_v = smith(NL, alpha), smith(NV, alpha)
        maskings = {
            "smith_correlated": 1 / (1 + lambda_l + lambda_v),
            "smith_separable": 1 / ((1 + lambda_l) * (1 + lambda_v)),
            "kelemen": NL * NV / VH**2,
            "v_cavity": np.minimum(1, 2 * NH * np.minimum(NL, NV) / VH),
        }
        for masking, fresnel in itertools.product(maskings, fresnels):
            reflected, passed = fresnels[fresnel]
            lobe = getattr(paper, distribution)(NH, alpha) * maskings[masking] / (4 * NL * NV)
            model = base(distribution=distribution, masking=masking, fresnel=fresnel)
            matches(model, NL * (ALBEDO * passed + pi * reflected * lobe))


def test_separable_ggx_has_its_closed_form_albedo():
    model = models.cook_torrance(
        roughness=1, metallic=1, distribution="ggx", masking="smith_separable"
    )
    found = ll.directional_albedo(model, [1, 0.5, 0.1])[:, 0]
    assert_allclose(found, [0.306853, 0.409137, 0.557914], rtol=1e-3)


def test_disney():
    hue = ALBEDO / 0.49
    f0 = mix(0.08 * 0.7 * mix(1, hue, 0.4), ALBEDO, 0.2)
    burley, flat = (FORMULAS[name](NL, NV, VH, 0.6) for name in ("burley", "burley_subsurface"))
    matte = ALBEDO / pi * mix(burley, flat, 0.3) + 0.9 * mix(1, hue, 0.5) * GRAZING
    masking = FORMULAS["ggx_visibility_separable"]
    glossy = paper.ggx(NH, 0.36) * masking(NL, NV, 0.36) * mix(f0, 1, GRAZING)
    coat = FORMULAS["berry_distribution_cross"](None, NH, 0.0505) * masking(NL, NV, 0.25)
    model = models.disney(
        roughness=0.6, metallic=0.2, specular=0.7, specular_tint=0.4, subsurface=0.3, sheen=0.9,
        clear_coat=0.8, clear_coat_gloss=0.5,
    )  # fmt: skip
    matches(model, pi * NL * (0.8 * matte + glossy + 0.2 * coat * mix(0.04, 1, GRAZING)))


def test_sheen():
    lobe = FORMULAS["charlie_distribution"](NH, 0.36) * FORMULAS["charlie_visibility"](NL, NV, 0.36)
    matches(models.sheen(sheen_color=(1, 0.5, 0)), pi * NL * lobe * (1, 0.5, 0))


def test_clear_coat():
    lobe = paper.ggx(NH, 0.04) * FORMULAS["ggx_visibility"](NL, NV, 0.04)
    matches(models.clear_coat(coat=0.5, coat_ior=2), 0.5 * pi * NL * lobe * mix(1 / 9, 1, GRAZING))


def test_fresnel_rim():
    matches(models.fresnel_rim(color=0.5, lit=1), 0.5 * NL * (1 - NV) ** 3)
    frame = ball(models.fresnel_rim(color=1, power=2))
    assert_allclose(frame.color[50, 5:96, 0], (1 - frame.normal[50, 5:96, 2]) ** 2, atol=1e-4)


def test_toon():
    model = models.toon(bands=3, threshold=0, shade=0.2, specular=0)
    assert_allclose(at(model, [-0.9, -0.01, 0.01, 0.49, 0.51, 1])[:, 0], [0.2, 0.2, 0.6, 0.6, 1, 1])
    assert_allclose(at(model(softness=0.2), [-0.1, 0, 0.05])[:, 0], [0.2, 0.4, 0.5])
    # The light is twice as far from the normal as H is.
    spot = at(model(specular=1, highlight=np.sin(0.2)), np.cos([0, 0.39, 0.41]))
    assert_allclose(spot[:, 0], [2, 2, 1])


@pytest.mark.parametrize("size", [64, 256])
def test_toon_edges_are_one_pixel_soft_at_any_size(size):
    light, inner = ll.DirectionalLight((1, 0.2, 0)), slice(size // 4, -size // 4)
    for model in models.toon(bands=2, threshold=0, shade=0, specular=0), models.mtoon(toony=1):
        middle = ball(model, size=size, lights=light).color[inner, inner, 0]
        between = ((middle > 0.001) & (middle < 0.999)).sum(1)
        assert 0.9 < between.mean() < 1.5
        assert between.max() <= 2


def test_gooch():
    model = models.gooch(blue=0.4, yellow=0.4, alpha=0.2, beta=0.6, specular=0)
    tones = [(0.2, 0, 0.4), (0.6, 0.2, 0.2), (1, 0.4, 0)]
    assert_allclose(at(model, [-1, 0, 1], (1, 0, 0)), tones)
    assert_allclose(at(model(specular=0.5), 1, (1, 0, 0)), (1.5, 0.9, 0.5))


def test_stylized_shadows_take_the_shade_tone():
    roof = ll.Object(ll.meshes.quad(size=9), transform=ll.transform(translate=(0, 0, 6)))
    tones = {
        models.toon(shade=0.3): (0.3, 0.3, 0.3),
        models.mtoon(shade=0.3): (0.3, 0.3, 0.3),
        models.gooch(blue=0.4, yellow=0.4, alpha=0.2, beta=0.6): (0.6, 0.6, 0.6),
    }
    for model, tone in tones.items():
        scene = ll.Scene(
            [ll.Object(ll.meshes.quad(), ll.Material(model, albedo=1)), roof],
            lights=ll.DirectionalLight(UP, shadows=True, shadow_size=64),
            camera=ll.Camera((0, 0, 2), (0, 0, 0)),
        )
        assert_allclose(ll.render(scene, 9).color[4, 4, :3], tone, atol=1e-5)


def test_mtoon():
    level = sat((NL - 0.3 + 0.4) / 0.8)
    rim = 0.5 * 0.7 * sat(1 - NV + 0.1) ** 3
    model = models.mtoon(
        shade=0.1, shift=-0.3, toony=0.6, rim_color=0.5, rim_power=3, rim_lift=0.1, rim_mask=0.7
    )
    matches(model, mix(0.1, ALBEDO, level) + rim)
    assert_allclose(at(models.mtoon(toony=1), [-1e-3, 0, 1e-3])[:, 0], [0, 0.5, 1])


def test_mtoon_ambient_and_matcap():
    cube = ll.AmbientCube([0, 0, 0.6, 0.2, 1, 0])
    white = ll.Texture(np.ones((2, 2), np.float32))
    model = models.mtoon(equalization=0.75, matcap=white, matcap_color=0.1, rim_lighting=0.5)
    light = mix(1, 0.4, 0.75)
    found = ball(model, 0.5, ambient=cube).color[50, 50, 0]
    assert_allclose(found, 0.5 * light + 0.1 * mix(1, light, 0.5), atol=1e-4)


@pytest.mark.parametrize("position", [(0, 0, 5), (3, 4, -1)])
def test_matcap_draws_its_own_picture_from_any_side(position):
    centres = (np.arange(101) + 0.5) / 101
    image = np.stack(np.broadcast_arrays(centres, centres[:, None], 0.5), -1)
    camera = ll.Camera(position, (0, 0, 0), ortho_height=2)
    frame = ball(models.matcap(image=ll.Texture(image)), camera=camera, ambient=0.3)
    assert_allclose(frame.color[20:80, 20:80, :3], image[20:80, 20:80], atol=0.005)


def test_team_fortress():
    model = models.team_fortress(
        warp=ll.Ramp([0.1, 0.5]), power=2, specular=0.6, gloss=9, rim=0.8, rim_gloss=2, tint=0.5,
        fresnel_facing=0.1, fresnel_middle=0.9, fresnel_grazing=0.3,
    )  # fmt: skip
    diffuse = ALBEDO * 2 * mix(0.1, 0.5, (NL / 2 + 0.5) ** 2)
    tight = np.interp((1 - NV) ** 2, [0, 0.5, 1], [0.1, 0.9, 0.3]) * RV**9
    broad = 0.8 * (1 - NV) ** 4 * RV**2
    assert (broad > tight).any()
    matches(model, diffuse + 0.5 * NL * np.maximum(0.6 * tight, broad))
    matches(model(paper=True), diffuse + 0.5 * 0.6 * np.maximum(tight, broad))


def test_team_fortress_ambient_rim_comes_from_above_and_reads_along_the_view():
    cube = ll.AmbientCube([0, 0, 0.5, 0.1, 0.3, 0.9])
    frame = ball(models.team_fortress(rim_boost=2), 0.5, ambient=cube)
    _, y, z = frame.normal[1:-1, 50].T
    diffuse = 0.5 * (y * y * np.where(y > 0, 0.5, 0.1) + z * z * 0.3)
    assert_allclose(frame.color[1:-1, 50, 0], diffuse + 2 * 0.3 * sat(y) * (1 - z) ** 4, atol=1e-4)
