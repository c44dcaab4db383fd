"""`python -m lightlab`."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import lightlab as ll
from lightlab.__main__ import main

QUICK = ["--size", "64", "--no-curves"]
UNLIT = """Shader "Flat" { SubShader { Pass { CGPROGRAM
    #pragma vertex vert
    #pragma fragment frag
    float4 vert(float4 v : POSITION) : SV_POSITION { return UnityObjectToClipPos(v); }
    float4 frag() : SV_Target { return float4(0, 1, 0, 1); }
ENDCG } } }"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def holds(path, pixels):
    """Whether the picture's top row of tiles contains the middle line of `pixels`."""
    return pixels[len(pixels) // 2, :, :3].tobytes() in Image.open(path).tobytes()


def test_with_no_arguments_it_draws_three_models_above_their_curves():
    run = subprocess.run([sys.executable, "-m", "lightlab"], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert f"{ll.info().tier} tier" in run.stdout
    assert "thread" in run.stdout
    models = ll.models.lambert, ll.models.half_lambert, ll.models.ramp
    assert all(holds("lightlab.png", frame.image()) for frame in ll.compare(*models, size=420))
    below = np.asarray(Image.open("lightlab.png"))[470:]
    assert all((third.max(-1) > 200).sum() > 300 for third in np.array_split(below, 3, axis=1))


def test_it_overwrites_nothing_unasked(capsys):
    Path("lightlab.png").write_text("mine")
    assert main(QUICK) == 0
    assert "Wrote lightlab-2.png" in capsys.readouterr().out
    assert main([*QUICK, "-o", "lightlab.png"]) == 1
    assert "--force" in capsys.readouterr().err
    assert Path("lightlab.png").read_text() == "mine"
    assert main([*QUICK, "--force"]) == 0
    assert Path("lightlab.png").read_bytes().startswith(b"\x89PNG")


def test_parameters_and_built_in_meshes():
    assert main(["torus", "-m", "phong(gloss=5, specular='red')", "--exposure", "-1", *QUICK]) == 0
    model = ll.models.phong(gloss=5, specular="red")
    (frame,) = ll.compare(model, mesh=ll.meshes.torus(), size=64, exposure=-1)
    assert holds("lightlab.png", frame.image())


def test_a_quad_that_is_turned_away_is_not_seen():
    for turn in ("0", "180"):
        assert main(["quad", "-m", "lambert", "--turn", turn, "-o", f"{turn}.png", *QUICK]) == 0
    front, back = (ll.load_image(f"{turn}.png")[24, 34, 0] for turn in ("0", "180"))
    assert back < 60 < 120 < front


def test_a_mesh_file_and_an_unlit_shader_file():
    Path("my mesh.obj").write_text("v -1 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n")
    Path("Flat.shader").write_text(UNLIT)
    assert main(["my mesh.obj", "--models", "Flat.shader", "--size", "64", "-o", "out.png"]) == 0
    assert (np.asarray(Image.open("out.png")) == (0, 255, 0)).all(-1).sum() > 500


def test_the_list_names_every_model_and_mesh(capsys):
    assert main(["--list"]) == 0
    text = capsys.readouterr().out
    assert all(word in text for word in ("half_lambert(scale=0.5", "disney(", "torus_knot"))
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    assert "--models" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("argv", "words"),
    [
        (["-m", "lambrt"], "Did you mean 'lambert'"),
        (["-m", "phong(glos=3)"], "Did you mean 'gloss'"),
        (["-m", "phong(gloss=open('made', 'w'))"], "plain values"),
        (["-m", "phong(3"], "plain values"),
        (["missing.obj"], "missing.obj"),
        (["sphear"], "Did you mean 'sphere'"),
        (["-o", "out.xyz"], ".png"),
        (["-o", "nowhere/out.png", *QUICK], "no folder"),
        (["--size", "0"], "--size"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(argv, words, capsys):
    assert main(argv) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert words in message
    assert not list(Path().iterdir())
