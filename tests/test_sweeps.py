import json
import pickle
import shutil
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import lightlab as ll
from lightlab.lab import sweep_folder, sweeps
from lightlab.lab.fingerprint import Fingerprints
from lightlab.lab.sweeps import Sweep

BALL = ll.meshes.sphere()
PHONG = ll.models.phong
CAMERAS = [ll.Camera((0, 0, 4)), ll.Camera((3, 1, 2))]
LIGHTS = [ll.DirectionalLight((1, 1, 1)), ll.PointLight((0, 2, 2)), ll.DirectionalLight((0, 0, 1))]


def ball(model=PHONG, mesh=BALL, albedo=0.5, **settings):
    return ll.Scene(ll.Object(mesh, ll.Material(model, albedo=albedo)), **settings)


def cell(source, name="look", **names):
    """What a notebook cell defines."""
    space = {"__name__": "__main__", "ll": ll, **names}
    exec(source, space)
    return space[name]


def test_each_frame_is_the_render_of_its_place():
    result = ll.sweep(ball(ambient=0.1), light=LIGHTS, gloss=[5, 50], camera=CAMERAS, size=(12, 8))
    assert result.dims == ("light", "gloss", "camera")
    assert result.shape == np.asarray(result).shape == (3, 2, 2, 8, 12, 4)
    for i, j, k in np.ndindex(3, 2, 2):
        scene = ball(PHONG(gloss=[5, 50][j]), lights=LIGHTS[i], camera=CAMERAS[k], ambient=0.1)
        assert_array_equal(result[i, j, k], ll.render(scene, (12, 8)).color)


def test_models_inputs_directions_and_functions_are_axes():
    base = ball(lights=LIGHTS[0])
    result = ll.sweep(
        base, model=[ll.models.lambert, PHONG], gloss=[3], albedo=["red"], light=[(0, 0, 1)], size=8
    )
    for row, model in zip(result, [ll.models.lambert, PHONG(gloss=3)], strict=True):
        assert_array_equal(row[0, 0, 0], ll.render(ball(model, BALL, "red", lights=LIGHTS[2]), 8))
    made = ll.sweep(lambda size: ball(albedo=size), parameters={"size": [0.2, 0.9]}, size=8)
    assert_array_equal(made[1], ll.render(ball(albedo=0.9), 8))


def test_a_model_alone_is_shown_as_compare_shows_it():
    result = ll.sweep(PHONG, gloss=[7], mesh=BALL, size=16)
    assert_array_equal(result[0], ll.compare(PHONG(gloss=7), mesh=BALL, size=16)[0].color)


def test_labels_select_frames():
    result = ll.sweep(
        ball(), model=[PHONG], specular=np.arange(4) * 0.1, camera={"front": CAMERAS[0]}, size=6
    )
    assert_array_equal(result.sel(specular=0.3, camera="front", model=PHONG), result[0, 3, 0])
    labelled = result.to_xarray()
    assert labelled.dims == ("model", "specular", "camera", "y", "x", "channel")
    assert_array_equal(labelled.sel(camera="front", channel="g"), result[:, :, 0, ..., 1])
    assert result._repr_png_().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="specular must be one of"):
        result.sel(specular=7)


def test_bytes_are_toned_from_floats():
    scene = ball(albedo=9.0)
    result = ll.sweep(scene, time=[0], size=8, dtype=np.uint8, tone_map="aces", exposure=-1)
    assert_array_equal(result[0], ll.render(scene, 8).image(tone_map="aces", exposure=-1))


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({}, TypeError, "at least one axis"),
        ({"glos": [1]}, TypeError, "Did you mean 'gloss'"),
        ({"gloss": 5}, TypeError, "gloss must be a list"),
        ({"gloss": []}, ValueError, "at least one value"),
        ({"gloss": [1, np.nan]}, ValueError, "gloss must be a finite"),
        ({"camera": [CAMERAS[0], 3]}, TypeError, "camera must be"),
        ({"gloss": range(2000), "time": range(2000)}, ValueError, "up to 1,000,000 frames"),
        ({"gloss": [1], "executor": 4}, TypeError, "executor must be"),
        ({"gloss": [1], "mesh": BALL}, TypeError, "mesh and scene are for"),
    ],
)
def test_bad_sweeps_are_refused_before_anything_is_written(options, error, words, tmp_path):
    with pytest.raises(error, match=words):
        ll.sweep(ball(), folder=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_bare_function_is_not_taken_for_a_model():
    with pytest.raises(TypeError, match=r"@ll\.model"):
        ll.sweep(lambda s, light, *, wrap=0: light.color, wrap=[0, 1])


def test_too_large_an_array_points_to_a_folder():
    with pytest.raises(ValueError, match="folder"):
        ll.sweep(ball(), gloss=range(1, 100), size=8192)


def test_a_bar_shows_only_on_long_runs_and_is_not_needed(capsys, monkeypatch):
    import tqdm.std

    monkeypatch.setattr(tqdm.std.tqdm, "monitor_interval", 0)
    monkeypatch.setitem(sys.modules, "tqdm.auto", tqdm.std)
    ll.sweep(ball(), gloss=[1, 2, 3], size=4)
    monkeypatch.setattr(sweeps, "_QUIET_SECONDS", -1)
    expected = ll.sweep(ball(), gloss=[1, 2, 3], size=4, progress=False)
    assert not capsys.readouterr().err
    assert_array_equal(ll.sweep(ball(), gloss=[1, 2, 3], size=4), expected)
    assert "3/3" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    with pytest.warns(UserWarning, match="pip install tqdm"):
        assert_array_equal(ll.sweep(ball(), gloss=[1, 2, 3], size=4), expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_a_folder_reads_like_the_array(dtype, tmp_path):
    options = {"gloss": [2, 9, 30], "camera": CAMERAS, "size": (6, 4), "dtype": dtype}
    held = ll.sweep(ball(), **options).values
    ll.sweep(ball(), folder=tmp_path, **options)
    stored = Sweep.open(tmp_path)
    assert stored.coords["gloss"] == [2, 9, 30]
    for index in np.s_[:, -1, 1:, (..., 0), (1, slice(None), 2), [2, 0], (0, slice(None), [1, 2])]:
        assert_allclose(stored[index], held[index], strict=True)


def test_an_interrupted_sweep_makes_only_what_is_missing(tmp_path, monkeypatch):
    write, written, room = sweep_folder.Folder.write, [], 4

    def interrupted(folder, number, data):
        if len(written) == room:
            raise KeyboardInterrupt
        written.append(number)
        write(folder, number, data)

    monkeypatch.setattr(sweep_folder.Folder, "write", interrupted)
    options = {"gloss": range(1, 12), "size": 8, "dtype": np.uint8}
    with pytest.raises(KeyboardInterrupt):
        ll.sweep(ball(), folder=tmp_path, **options)
    (tmp_path / "01.png").write_bytes(b"")
    written, room = [], 99
    assert_array_equal(ll.sweep(ball(), folder=tmp_path, **options), ll.sweep(ball(), **options))
    assert written == [1, *range(4, 11)]
    assert len(list(tmp_path.iterdir())) == 12


@pytest.mark.plain_build
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_a_frame_that_is_cut_short_is_made_again(dtype, tmp_path):
    options = {"gloss": [1, 2], "size": 8, "dtype": dtype, "folder": tmp_path}
    whole = ll.sweep(ball(), **options).values
    (frame,) = tmp_path.glob("1.*")
    frame.write_bytes(frame.read_bytes()[:-40])
    assert_array_equal(ll.sweep(ball(), **options), whole)


def test_a_sweep_whose_folder_was_taken_over_neither_reads_nor_writes(tmp_path):
    first = ll.sweep(ball(), gloss=[1], size=4, folder=tmp_path / "a")
    running = sweep_folder.Folder.open(tmp_path / "a")
    shutil.rmtree(tmp_path / "a")
    ll.sweep(ball(albedo=0.1), gloss=[1], size=4, folder=tmp_path / "a")
    for use in lambda: first[0], lambda: running.write(0, b""):
        with pytest.raises(ValueError, match="other settings"):
            use()


def test_a_folder_sweep_holds_few_frames_at_once(tmp_path):
    scene, threads = ll.Scene(), ll.info().threads
    ll.sweep(scene, time=[0], size=4, folder=tmp_path / "first")
    ll.set_threads(2)
    tracemalloc.start()
    try:
        ll.sweep(scene, time=range(100), size=96, folder=tmp_path / "long")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        ll.set_threads(threads)
    assert peak < 30 * 96 * 96 * 4


LOOK = """
@ll.model
def look(s, light, *, k=1.0):
    return s.albedo * light.color * (LATE if k > 1 else GAIN) * RAMP(light.n_dot_l)
"""
NAMES = {"GAIN": 1.0, "LATE": 1.0, "RAMP": ll.Ramp([0, 1])}


def look(source=LOOK, **names):
    return cell(source, **NAMES | names)


def flat(level):
    return ll.Texture(np.full((2, 2, 3), level, np.uint8))


OTHER_SCENES = {
    "code": lambda: ball(look(LOOK.replace("n_dot_l", "n_dot_h")), albedo=flat(9)),
    "global": lambda: ball(look(GAIN=2.0), albedo=flat(9)),
    "global of a later frame": lambda: ball(look(LATE=2.0), albedo=flat(9)),
    "ramp": lambda: ball(look(RAMP=ll.Ramp([0, 0.5])), albedo=flat(9)),
    "texels": lambda: ball(look(), albedo=flat(10)),
    "sampler": lambda: ball(look(), albedo=flat(9).replace(wrap="clamp")),
    "mesh": lambda: ball(look(), BALL.transformed(ll.transform(scale=2)), flat(9)),
    "lights": lambda: ball(look(), albedo=flat(9), lights=LIGHTS[0]),
    "ambient": lambda: ball(look(), albedo=flat(9), ambient=ll.SH9.from_light((0, 1, 0))),
    "background": lambda: ball(look(), albedo=flat(9), background=None),
    "colour space": lambda: ball(look(), albedo=flat(9), color_space="gamma"),
}
OTHER_OPTIONS = {
    "k": [1, 3],
    "camera": [CAMERAS[0].replace(fov=20)],
    "size": 5,
    "samples": 1,
    "dtype": np.float32,
    "exposure": 1,
}


def test_frames_of_other_settings_are_never_mixed_in(tmp_path):
    options = {"k": [1, 2], "camera": CAMERAS[:1], "size": 4, "folder": tmp_path}
    ll.sweep(ball(look(), albedo=flat(9)), **options)
    (tmp_path / "1_0.png").unlink()
    for other in OTHER_SCENES.values():
        with pytest.raises(ValueError, match=r"other settings \(.*scenes"):
            ll.sweep(other(), **options)
    for name, value in OTHER_OPTIONS.items():
        with pytest.raises(ValueError, match="other settings"):
            ll.sweep(ball(look(), albedo=flat(9)), **options | {name: value})
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0_0.png", "manifest.json"]
    ll.sweep(ball(look("# The same, on other lines.\n" + LOOK), albedo=flat(9)), **options)
    assert (tmp_path / "1_0.png").exists()


def test_a_scene_keeps_its_fingerprint_when_it_is_pickled():
    packed = ll.Texture(np.arange(12, dtype=np.uint8).reshape(2, 2, 3))
    model = ll.models.ggx(roughness=packed.replace(channel="g"), metallic=lambda s: packed(s.uv).b)
    scene = ball(model, albedo=packed, ambient=ll.Environment(packed.image))
    assert Fingerprints()(pickle.loads(pickle.dumps(scene))) == Fingerprints()(scene)
    turned = scene.replace(ambient=scene.ambient.replace(rotation=1))
    assert Fingerprints()(turned) != Fingerprints()(scene)


def test_a_loaded_shader_is_swept_and_known_by_its_code(tmp_path):
    text = """Shader "Grey" { Properties { _Level ("Level", Float) = 1 } SubShader { Pass {
    CGPROGRAM
    #pragma vertex vert
    #pragma fragment frag
    float _Level;
    float4 vert(float4 p : POSITION) : SV_POSITION { return UnityObjectToClipPos(p); }
    float4 frag() : SV_Target { return _Level * 0.5; }
    ENDCG } } }"""
    options = {"_Level": [1, 3], "mesh": BALL, "size": 5, "dtype": np.float32, "folder": tmp_path}
    assert_allclose(ll.sweep(ll.unity.loads(text), **options)[:, 2, 2, 0], [0.5, 1.5])
    with pytest.raises(ValueError, match="other settings"):
        ll.sweep(ll.unity.loads(text.replace("0.5", "0.6")), **options)


def test_a_folder_of_unknown_origin_is_left_alone(tmp_path):
    def run():
        return ll.sweep(ball(), gloss=[1], size=4, folder=tmp_path)

    run()
    manifest = tmp_path / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 2}))
    with pytest.raises(ValueError, match="version 2"):
        run()
    manifest.write_text("[")
    with pytest.raises(ValueError, match="damaged"):
        run()
    manifest.unlink()
    (tmp_path / "0.png").write_bytes(b"")
    with pytest.raises(ValueError, match=r"0\.png but no manifest"):
        run()
