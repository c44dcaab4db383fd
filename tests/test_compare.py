"""The studio, comparisons, differences, and exposure and tone mapping on the way out."""

import io
import pickle
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import lightlab as ll
from lightlab import models
from lightlab.lab import sheet, stage

BALL, CUBE = ll.meshes.sphere(segments=24), ll.meshes.cube()
TINTED = """Shader "Tinted" {
    Properties { _Gain ("Gain", Range(0, 2)) = 1 }
    SubShader {
        CGPROGRAM
        #pragma surface surf Lambert
        struct Input { float3 worldPos; };
        float _Gain;
        void surf(Input IN, inout SurfaceOutput o) { o.Albedo = float3(0.5, 0.1, 0.1) * _Gain; }
        ENDCG
    }
}"""


def flat(color):
    return ll.Scene([], background=color)


def test_each_frame_is_what_render_gives():
    subjects = [models.lambert, models.ggx(roughness=0.2), ll.Material(models.phong, albedo="red")]
    shown = ll.compare(*subjects, size=(48, 32))
    assert shown.labels == ("lambert", "ggx(roughness=0.2)", "phong, albedo=red")
    expected = [ll.render(stage.staged(s, stage.studio(aspect=1.5)), (48, 32)) for s in subjects]
    assert_array_equal(np.asarray(shown), [frame.color for frame in expected])
    assert shown["lambert"] is shown[0] is next(iter(shown))


def test_the_studio_shows_the_wrap_of_half_lambert_and_leaves_its_floor_alone():
    lambert, half = ll.compare(models.lambert, models.half_lambert, size=96, samples=1)
    light = lambert.scene.lights[0].direction
    cosine, subject = lambert.normal @ light / np.linalg.norm(light), lambert.object_id == 0
    gain = (half.color - lambert.color)[..., 0]
    expected = stage.CLAY[0] * (cosine / 2 + 0.5 - np.maximum(cosine, 0))
    assert_allclose(gain[subject], expected[subject], atol=1e-3)
    assert (cosine[subject] < 0).mean() > 0.15
    assert not gain[~subject].any()


@pytest.mark.parametrize("scale", [1e-3, 1e4])
@pytest.mark.parametrize("size", [(32, 64), (64, 32)])
def test_a_mesh_is_framed_whatever_its_units_and_the_picture(scale, size):
    mesh = CUBE.transformed(ll.transform(translate=(7 * scale, 0, 0), scale=scale))
    covered = ll.compare(models.lambert, mesh=mesh, size=size)[0].object_id == 0
    assert covered.sum() == covered[1:-1, 1:-1].sum() > 400


def test_a_model_keeps_a_scenes_materials_and_a_material_replaces_them():
    scene = ll.Scene(ll.Object(BALL, ll.Material(albedo=(0, 1, 0))), background=0.0)
    relit, replaced = ll.compare(models.half_lambert, ll.Material(albedo=(1, 0, 0)), scene=scene)
    assert (relit.color[140, 140, :3] > 0).tolist() == [False, True, False]
    assert (replaced.color[140, 140, :3] > 0).tolist() == [True, False, False]


def test_the_floor_stays_a_prop_through_a_pickle():
    scene = stage.staged(models.phong, pickle.loads(pickle.dumps(stage.studio(CUBE))))
    assert [item.materials[0].model.name for item in scene.objects] == ["phong", "lambert"]


def test_a_parameter_grid_runs_the_last_name_along_each_row():
    grid = {"specular": [0.2, 1], "gloss": np.array([5.0, 20, 80])}
    shown = ll.compare(models.phong, parameters=grid, mesh=CUBE, size=16)
    assert (len(shown), shown.columns) == (6, 3)
    assert shown.labels[5] == "phong: specular=1, gloss=80"
    assert shown[1].scene.objects[0].material.model.changes() == {"specular": 0.2}


def test_meshes_make_rows_and_differences_go_against_the_first_column():
    looks = {"a": models.lambert, "b": models.half_lambert, "c": models.lambert}
    shown = ll.compare(looks, mesh={"ball": BALL, "cube": CUBE}, size=32, difference=True)
    assert (shown.labels[4], shown.columns) == ("b on cube", 3)
    assert [item.rmse > 0 for item in shown.differences] == [False, True, False] * 2
    assert shown.differences[4].rmse == ll.difference(shown[3], shown[4]).rmse
    assert len(shown.image()) > 4 * 32


def test_a_loaded_shader_goes_wherever_a_model_does():
    shader = ll.unity.loads(TINTED)
    shown = ll.compare(shader, parameters={"_Gain": [1, 2]}, mesh=BALL, size=32)
    assert shown.labels == ("Tinted: _Gain=1", "Tinted: _Gain=2")
    assert_allclose(shown[1].color[12, 12, :3], 2 * shown[0].color[12, 12, :3], rtol=1e-5)
    probed = ll.probe(shown[0], 12, 12)
    (share,) = probed.lights
    assert_allclose(share.color, share.inputs["n_dot_l"] * np.array([0.5, 0.1, 0.1]), rtol=0.01)
    found = ll.fit(shader, shader(_Gain=0.4))
    assert found.model.parameters["_Gain"] == pytest.approx(0.4, 1e-4)
    assert_allclose(ll.bake_ramp(shader)(1.0), (0.5, 0.1, 0.1))


def test_the_saved_and_the_inline_picture_hold_the_frames(tmp_path):
    shown = ll.compare(flat("#ff0000"), flat("#0000ff"), labels=["θ $x$", "w" * 10**6], size=64)
    shown.save(tmp_path / "grid.png")
    saved = np.asarray(Image.open(tmp_path / "grid.png"))
    assert_array_equal(saved, Image.open(io.BytesIO(shown._repr_png_())))
    red, blue = (np.argwhere((saved == ink).all(-1)) for ink in ((255, 0, 0), (0, 0, 255)))
    assert len(red) == len(blue) == 64 * 64
    assert red[:, 1].max() < blue[:, 1].min()
    assert saved[red[:, 0].max() + 1 :].max() > 150  # the captions
    with pytest.raises(ValueError, match="8-bit"):
        shown.save(tmp_path / "grid.exr")


def test_captions_stay_within_their_picture():
    rng = np.random.default_rng(0)
    for _ in range(40):
        text, width = "".join(rng.choice([*"wim(, =θ"], rng.integers(80))), rng.integers(40, 200)
        lines = sheet._wrapped(text, 12, width)
        assert all(sheet._font(12).getlength(line.rstrip("…")) <= width for line in lines)
        assert text.replace(" ", "").startswith("".join(lines).replace(" ", "").rstrip("…"))


@pytest.mark.parametrize(
    ("subjects", "options", "error", "words"),
    [
        ([], {}, ValueError, "at least one"),
        ([lambda s, light: 1], {}, TypeError, "@ll.model"),
        (["lambert"], {}, TypeError, "'lambert'"),
        ([models.phong], {"labels": ["a", "b"]}, ValueError, "labels"),
        ([models.phong], {"mesh": BALL, "scene": flat(0)}, TypeError, "not both"),
        ([models.phong], {"mesh": "cow.obj"}, TypeError, "load_mesh"),
        ([models.phong], {"mesh": []}, ValueError, "mesh"),
        ([models.phong], {"parameters": {"glos": [1]}}, TypeError, "Did you mean 'gloss'"),
        ([models.phong], {"parameters": {"gloss": 3}}, ValueError, "list of values"),
        ([models.phong], {"parameters": {"gloss": range(10**9)}}, ValueError, "ll.sweep"),
        ([models.phong], {"size": 16_000}, ValueError, "pixels"),
        ([models.phong], {"columns": 0}, ValueError, "columns"),
        ([models.phong], {"tone_map": "filmic"}, ValueError, "tone_map"),
    ],
)
def test_bad_input_is_named(subjects, options, error, words):
    with pytest.raises(error, match=words):
        ll.compare(*subjects, **options)


def test_rmse_and_psnr_follow_their_definitions():
    a, b = np.random.default_rng(1).integers(0, 256, (2, 20, 30, 3), np.uint8)
    found, squares = ll.difference(a, b), (a / 255 - b / 255) ** 2
    assert_allclose(found.error, np.sqrt(squares.mean(-1)), atol=1e-5)
    assert found.rmse == pytest.approx(np.sqrt(squares.mean()), 1e-5)
    assert ll.difference(a // 2, a // 2 + 1).psnr == pytest.approx(48.131, abs=0.01)
    assert (ll.difference(a, a).psnr, ll.difference(a, a).flip) == (np.inf, 0)


def test_flip_is_that_of_the_reference_tool_on_the_same_files(tmp_path):
    import flip_evaluator

    paths = [str(tmp_path / name) for name in ("a.png", "b.png")]
    frames = ll.compare(models.lambert, models.phong, mesh=BALL, size=48).frames
    for frame, path in zip(frames, paths, strict=True):
        frame.save(path)
    expected = flip_evaluator.evaluate(*paths, "LDR")[1]
    assert ll.difference(*paths).flip == pytest.approx(expected, 1e-3)
    assert ll.difference(*frames).flip == pytest.approx(expected, 0.1)


def test_a_difference_takes_frames_files_arrays_and_models(tmp_path):
    frame = ll.render(stage.staged(models.phong, BALL), 40).toned("aces", exposure=1)
    frame.save(tmp_path / "frame.png")
    assert ll.difference(frame, tmp_path / "frame.png").error.max() < 0.6 / 255
    assert ll.difference(frame.color, models.phong, scene=BALL).rmse == 0
    assert ll.difference(np.full((2, 2), np.nan), np.full((2, 2), 9.0)).rmse == pytest.approx(1)
    with pytest.raises(ValueError, match="40×40 and 3×2"):
        ll.difference(frame, np.zeros((2, 3)))


def test_a_difference_shows_itself_without_flip(monkeypatch):
    monkeypatch.setitem(sys.modules, "flip_evaluator", None)
    found = ll.difference(np.zeros((8, 8)), np.ones((8, 8)))
    assert repr(found) == "<Difference: RMSE 1, PSNR 0.0 dB>"
    assert found._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(ImportError, match="pip install flip-evaluator"):
        _ = found.flip


def toned(color, tone_map, exposure=0.0):
    shown = ll.compare(flat(color), size=8, tone_map=tone_map, exposure=exposure)
    return shown.image()[6, 6].tolist()


def srgb(*linear):
    return [round(255 * (1.055 * value ** (1 / 2.4) - 0.055)) for value in linear]


def test_exposure_is_in_stops_and_reinhard_is_x_over_one_plus_x():
    assert toned(0.09, None, exposure=1) == [118] * 3  # middle grey
    assert toned((1, 3, 0.25), "reinhard") == srgb(0.5, 0.75, 0.2)


def test_khronos_neutral_keeps_its_promises():
    # Its specification: a base colour from 0.08 to 0.8, plus 4% of Fresnel, comes back as it is.
    assert toned((0.12, 0.44, 0.79), "neutral") == srgb(0.08, 0.4, 0.75)
    assert toned(1.0, "neutral") == srgb(*[1 - 0.24**2 / 0.44] * 3)
    peak = 1 - 0.24**2 / (4 - 0.52)
    assert toned((4, 0, 0), "neutral") == srgb(
        peak, *[peak * (1 - 1 / (1 + 0.15 * (4 - peak)))] * 2
    )


def test_aces_meets_the_academys_tone_curve():
    # OpenColorIO 2.6's ACES 1.0 output transform for 100-nit video, which the tone map is a fit to.
    for scene_value, nits in ((0.18, 10.406), (1, 62.432), (4, 90.127), (16, 99.941)):
        assert_allclose(toned(0.6 * scene_value, "aces"), srgb(nits / 100)[0], atol=1)


def test_a_grid_can_vary_a_material_as_well_as_its_model():
    grid = {"shading": ["vertex", "pixel"], "gloss": [5, 50]}
    shown = ll.compare(ll.Material(ll.models.phong, albedo="teal"), parameters=grid, size=16)
    (material,) = shown["phong, albedo=teal: shading=vertex, gloss=50"].scene.objects[0].materials
    assert (material.shading, material.parameters["gloss"]) == ("vertex", 50)
