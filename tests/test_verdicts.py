"""What `check` says of sound models, and of models with one fault each."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lightlab as ll

UP = (0, 0, 1)


def lambert_times(factor):
    return ll.model(lambda s, light: ll.saturate(light.n_dot_l) * factor(s, light))


@pytest.mark.parametrize(
    "subject",
    [ll.models.lambert, ll.Material(), *(ll.models.ggx(roughness=r, metallic=1) for r in (0, 0.5))],
)
def test_sound_models_pass(subject):
    report = ll.check(subject)
    assert report
    assert "FAIL" not in str(report)


def test_energy_names_the_worst_view_and_the_wrapped_share():
    energy = ll.check(lambert_times(lambda s, light: 1.01 - 0.5 * s.n_dot_v**2)).energy
    assert not energy
    assert_allclose(energy.worst, 1.01, atol=1e-3)
    assert energy.to_eye[2] < 0.05
    assert "200% of the light that it receives, 50% from below" in str(
        ll.check(ll.models.half_lambert)
    )


def test_energy_leaves_out_nan_but_not_infinity():
    partial = ll.check(ll.model(lambda s, light: np.sqrt(light.n_dot_l) ** 2)).energy
    assert partial.finding == "reflects up to 100% of the light that it receives, taking NaN as 0"
    assert not ll.check(ll.model(lambda s, light: np.inf)).energy


def test_albedo_and_tolerance():
    assert ll.check(ll.models.half_lambert, albedo=0.5).energy
    assert ll.check(lambert_times(lambda s, light: 1.04), tolerance=0.05)


def test_energy_looks_from_all_sides_of_an_anisotropic_model():
    model = lambert_times(lambda s, light: 0.5 + ll.dot(s.to_eye, s.bitangent) ** 2)
    assert_allclose(ll.check(model).energy.to_eye, (0, 1, 0), atol=0.02)


def test_reciprocity_gives_a_pair_that_shows_it():
    model = ll.models.blinn_phong
    found = ll.check(model).reciprocity
    low, high = sorted(model.brdf(UP, *pair)[0] for pair in [
        (found.to_light, found.to_eye), (found.to_eye, found.to_light)
    ])  # fmt: skip
    assert_allclose(found.worst, 1 - low / high)
    assert not found.passed


def test_a_fault_inside_a_tiny_highlight():
    model = lambert_times(lambda s, light: 0.5 + (light.n_cross_h_squared < 1e-6) * s.n_dot_v)
    assert not ll.check(model).reciprocity


def test_negative_light():
    found = ll.check(ll.model(lambda s, light: light.n_dot_l)).non_negative
    assert (found.passed, found.worst, found.to_light) == (False, -1, (0, 0, -1))


def softened(cosine):
    return cosine**0.7


def test_a_nan_is_traced_into_a_helper():
    @ll.model
    def model(s, light):
        harmless = np.where(light.n_dot_l > 0, np.log(light.n_dot_l), 0)
        return harmless + ll.models.lambert(s, light) + softened(light.n_dot_l)

    for _ in range(2):  # the second time, every node exists already
        found = ll.check(model).finite
        (culprit,) = found.culprits
        assert (culprit.file, culprit.function) == (__file__, "softened")
        assert culprit.line == softened.__code__.co_firstlineno + 1
        assert culprit.source == "return cosine**0.7"
        assert culprit.operation == "(-0.707) ** 0.7 = nan"
    assert np.isnan(model.evaluate(UP, found.to_light, found.to_eye)).all()


def test_the_infinity_behind_a_nan_is_named_too():
    @ll.model
    def model(s, light):
        brdf = 1 / light.n_dot_l
        return brdf * ll.saturate(light.n_dot_l)

    found = ll.check(model).finite
    assert [culprit.operation for culprit in found.culprits] == ["inf * 0 = nan", "1 / 0 = inf"]
    assert found.culprits[1].source == "brdf = 1 / light.n_dot_l"


def test_a_nan_that_only_rounding_makes():
    found = ll.check(lambert_times(lambda s, light: np.arccos(light.n_dot_h))).finite
    assert "float32" in found.finding
    assert found.culprits[0].operation.startswith("acos(1.000000")


def test_a_nan_is_traced_into_a_loaded_shader(tmp_path):
    (tmp_path / "Soft.shader").write_text("""Shader "Soft" { SubShader { CGPROGRAM
        #pragma surface surf Soft
        struct Input { float3 worldPos; };
        void surf(Input i, inout SurfaceOutput o) { o.Albedo = 1; }
        half4 LightingSoft(SurfaceOutput s, half3 lightDir, half atten) {
            return sqrt(dot(s.Normal, lightDir));
        }
        ENDCG } }""")
    (culprit,) = ll.check(ll.unity.load(tmp_path / "Soft.shader")).finite.culprits
    assert (culprit.line, culprit.function) == (6, "LightingSoft")
    assert culprit.source == "return sqrt(dot(s.Normal, lightDir));"


def test_indirect_light_is_probed():
    def indirect(s, ambient):
        return ambient.reflection(s.normal, np.sqrt(s.n_dot_v)) - 2

    report = ll.check(ll.model(lambda s, light: 0, indirect=indirect))
    assert report.finite.finding.startswith("indirect light is NaN")
    assert report.finite.culprits[0].function == "indirect"
    assert report.non_negative.finding == "indirect light falls to -1"


def test_the_table_keeps_text_as_text():
    model = ll.Model(lambda s, light: np.sqrt((light.n_dot_l < 0) - 0.5), name="<script>")
    report = pickle.loads(pickle.dumps(ll.check(model)))
    page = report._repr_html_()
    assert page.count("<tr>") == 5
    assert "<script>" not in page
    assert "light.n_dot_l &lt; 0" in page
