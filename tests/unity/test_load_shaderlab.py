"""Properties, keywords, render state, and shaders that name other files."""

import pickle

import numpy as np
import pytest
from loaded import QUAD, a_pass, a_surface, assert_same, draw, middle, shader, text_of, unlit
from PIL import Image

import lightlab as ll

IMAGE = np.random.default_rng(2).integers(0, 256, (8, 4, 4), np.uint8)


def showing(declaration, property, value="_X", **values):
    return shader(a_pass(f"return {value};", top=declaration), property, **values)


def test_properties_become_parameters():
    properties = """[Header(Light (main))] [Space] _A ("A = (1)", Range(-1, 2.5)) = .5
        [PowerSlider(3)] _B ("", range (0.01, 1)) = 0.1  [IntRange] _C ("", Range(1, 8)) = 3
        _D ("", COLOR) = (1, 0.5, 0) _E ("", Vector) = (0, -1, 2, 3); [Toggle] _F ("", Float) = 1
        [KeywordEnum(Off, Add, Two Words)] _G ("", Float) = 1  _H ("", 2D) = "white" {}"""
    loaded = shader(a_pass("return 1;"), properties)
    assert dict(loaded.parameters) == {
        "_A": 0.5, "_B": 0.1, "_C": 3, "_D": (1, 0.5, 0, 1), "_E": (0, -1, 2, 3),
        "_F": True, "_G": "add", "_H": None,
    }  # fmt: skip
    declared = loaded.declared
    kinds = [item.kind for item in declared.values()]
    assert kinds == ["number"] * 3 + ["color", "vector", "flag", "choice", "other"]
    assert (declared["_A"].low, declared["_A"].high, declared["_B"].log) == (-1, 2.5, True)
    assert repr(loaded(_A=2, _G=2)) == "Test(_A=2, _G='two words')"
    assert loaded.parameters["_A"] == 0.5


@pytest.mark.parametrize(
    ("property", "value", "linear"),
    [
        ('_X ("", Color) = (1, 1, 1, 1)', (0.5, 0.02, 2), (0.214041, 0.02 / 12.92, 2**2.2)),
        ('[HDR] _X ("", Color) = (1, 1, 1, 1)', (0.5, 0, 2), (0.5, 0, 2)),
        ('_X ("", Vector) = (1, 1, 1, 1)', (0.5, -1, 2), (0.5, -1, 2)),
        ('[Gamma] _X ("", Vector) = (1, 1, 1, 1)', (0.5, 0, 1), (0.214041, 0, 1)),
    ],
)
def test_a_linear_scene_decodes_colours(property, value, linear):
    loaded = showing("float4 _X;", property, _X=value)
    assert middle(loaded)[:3] == pytest.approx(linear, rel=1e-4)
    assert middle(loaded, color_space="gamma")[:3] == pytest.approx(value)


def test_a_colour_without_alpha_keeps_the_one_it_had():
    loaded = showing("float4 _X;", '_X ("", Color) = (1, 1, 1, 0.5)')
    assert loaded(_X="red").parameters["_X"] == (1, 0, 0, 0.5)
    assert loaded(_X="#00ff0000")(_X=0.25).parameters["_X"] == (0.25, 0.25, 0.25, 0)


def test_uniforms_that_a_script_sets():
    top = "float4 _Points[2]; float2x2 _Turn; int _Which;"
    loaded = showing(top, "", "float4(mul(_Turn, _Points[_Which].xy), 0, 1)")
    assert not middle(loaded)[:3].any()
    given = loaded(_Points=[(1, 2, 0, 0), (3, 4, 0, 0)], _Turn=[[0, 1], [2, 0]], _Which=1)
    assert middle(given)[:2] == pytest.approx([4, 6])
    assert middle(given(_Which=0))[:2] == pytest.approx([2, 2])


def test_a_property_can_bound_a_loop():
    body = "float sum = 0; for (int k = 0; k < _X; k++) sum += k; return sum;"
    loaded = shader(a_pass(body, top="int _X;"), '_X ("", Int) = 4')
    assert [middle(loaded(_X=count))[0] for count in (4, 6, 0, 4)] == [6, 15, 0, 6]


def test_keywords():
    top = """#pragma shader_feature _A_ON
        #pragma shader_feature_local PLAIN
        #pragma multi_compile _MODE_ONE _MODE_TWO
        #pragma multi_compile __ SCRIPTED"""
    body = "float4 c = 0;" + "".join(
        f"\n#if {word}\nc.r += {2**k};\n#endif\n"
        for k, word in enumerate(["_A_ON", "PLAIN", "_MODE_TWO", "SCRIPTED"])
    )
    properties = """[Toggle] _A ("", Float) = 0 [ToggleOff(PLAIN)] _B ("", Float) = 1
        [KeywordEnum(One, Two)] _Mode ("", Float) = 0"""
    loaded = shader(a_pass(body + "return c;", top=top), properties)
    changes = [{}, {"_A": True}, {"_B": 0}, {"_Mode": "Two"}, {"keywords": ["SCRIPTED"], "_A": 1}]
    assert [middle(loaded(**change))[0] for change in changes] == [0, 1, 2, 4, 9]


def test_textures(tmp_path):
    value = "tex2D(_X, TRANSFORM_TEX(i.uv, _X))"
    loaded = showing("sampler2D _X; float4 _X_ST;", '_X ("", 2D) = "red" {}', value)
    assert middle(loaded)[:3] == pytest.approx([1, 0, 0])
    texture = ll.Texture(IMAGE, tiling=(2, 3), offset=(0.1, 0))
    ours = draw(unlit(texture), mesh=QUAD)
    assert_same(draw(loaded(_X=texture), mesh=QUAD), ours)
    assert_same(draw(loaded(_X=IMAGE, _X_ST=(2, 3, 0.1, 0)), mesh=QUAD), ours)
    ramp = ll.Ramp(["navy", "gold"])
    assert_same(draw(loaded(_X=ramp)), draw(unlit(lambda s: ramp(s.uv.x))))
    ramp.save(tmp_path / "ramp.png")
    assert loaded(_X=tmp_path / "ramp.png").parameters["_X"].image.shape[1] == 256


def test_separate_samplers_and_texel_size():
    top = "Texture2D _X; SamplerState sampler_point_clamp; float4 _X_TexelSize;"
    value = "_X.Sample(sampler_point_clamp, i.uv * 2) * _X_TexelSize.y"
    loaded = showing(top, '_X ("", 2D) = "" {}', value, _X=IMAGE)
    texture = ll.Texture(IMAGE, filter="nearest", wrap="clamp")
    assert_same(draw(loaded, mesh=QUAD), draw(unlit(lambda s: texture(s.uv * 2) / 8), mesh=QUAD))


def test_a_strip_of_faces_is_in_unitys_order(tmp_path):
    strip = np.kron(np.arange(0, 240, 40), np.ones((4, 4))).astype(np.uint8)
    Image.fromarray(strip).save(tmp_path / "cube.png")
    (tmp_path / "cube.png.meta").write_text("  sRGBTexture: 0\n  textureShape: 2\n")
    top, properties = "samplerCUBE _X; float3 _To;", '_X ("", Cube) = "" {}'
    loaded = showing(top, properties, "texCUBE(_X, _To)", _X=tmp_path / "cube.png")
    seen = [middle(loaded(_To=side * axis))[0] for axis in np.eye(3) for side in (1, -1)]
    assert seen == pytest.approx(np.arange(0, 240, 40) / 255)


def test_a_cube_map_stays_where_it_is_in_the_scene():
    cube = ll.CubeMap(np.random.default_rng(3).random((6, 2, 2, 3)), filter="bilinear")
    loaded = showing("samplerCUBE _X;", '_X ("", Cube) = "" {}', "texCUBE(_X, n)")
    assert_same(draw(loaded(_X=cube)), draw(unlit(lambda s: cube(s.normal))))
    sky = ll.AmbientCube(["red", "lime", "blue", "white", "gray", "teal"])
    assert_same(draw(loaded(_X=sky)), draw(unlit(lambda s: sky(s.normal))))


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        ("", (0.8, 0.8, 0.8)),
        ("bLEND srcAlpha ONEminusSRCalpha", (0.575,) * 3),
        ("Blend DstColor Zero, Zero One", (0.4,) * 3),
        ("Blend [_Five] [_One]", (0.7,) * 3),
        ("BlendOp RevSub Blend SrcAlpha One", (0.3,) * 3),
        ("BlendOp Min Blend One One", (0.5,) * 3),
        ("ColorMask RB", (0.8, 0.5, 0.8)),
        ("ColorMask [_Five]", (0.5, 0.8, 0.5)),
        ("ColorMask 0", (0.5,) * 3),
        ("Cull Front", (0.5,) * 3),
        ("Cull [_One]", (0.5,) * 3),
        ("ZTest Less", (0.5,) * 3),
        ("ZTest [_Five]", (0.5,) * 3),
        ("ZTest Less Offset -1, -1", (0.8,) * 3),
        ("ZTest Off", (0.8,) * 3),
        ("AlphaToMask On", (0.5,) * 3),
        ("Stencil { Ref [_Five] Comp Equal }", (0.8,) * 3),
        ("Stencil { Ref 6 Comp Less }", (0.5,) * 3),
        ("Stencil { Ref 7 ReadMask 5 Comp Equal }", (0.8,) * 3),
        ("Stencil { CompFront Never CompBack Always }", (0.5,) * 3),
    ],
)
def test_render_state(state, expected):
    under = a_pass("return 0.5;", "Stencil { Ref 5 Pass Replace }")
    properties = '_One ("", Float) = 1 _Five ("", Float) = 5'
    loaded = shader(under + a_pass("return float4(0.8, 0.8, 0.8, 0.25);", state), properties)
    assert middle(loaded) == pytest.approx([*expected, 1])


def test_state_follows_its_property_and_the_subshader():
    properties = '[Enum(UnityEngine.Rendering.CullMode)] _Cull ("", Float) = 2'
    loaded = shader("Cull [_Cull]" + a_pass("return 1;"), properties)
    assert [middle(loaded(_Cull=cull))[0] for cull in (2, "Front", 0)] == [1, 0, 1]


@pytest.mark.parametrize(
    ("tag", "queue"),
    [("Transparent + 1", 3001), ("geometry-1", 1999), ("2450", 2450), ("Odd", 2000)],
)
def test_queue(tag, queue):
    assert shader(f'Tags {{ "Queue"="{tag}" }}' + a_pass("return 1;")).queue == queue


def test_text_pasted_from_a_blog():
    text = text_of(a_pass("float2x2 m = 1; return 1 - 0.25; // “so”\n"), '_A ("A", Float) = -1')
    pasted = text.replace('"Test"', "“Test”").replace(" ", "\xa0").replace("\n", "\r\n")
    loaded = ll.unity.loads("\ufeff" + pasted.replace("-", "–").replace("2x2", "2×2"))
    assert (loaded.name, loaded.parameters["_A"], middle(loaded)[0]) == ("Test", -1, 0.75)


def test_includes_and_usepass(tmp_path):
    folder = tmp_path / "Assets" / "Shaders"
    for name, text in {
        "Assets/Shaders/lib/Outer.cginc": '// Mine\n#include "inner.cginc"\n#define OUTER INNER',
        "Assets/Shaders/lib/Inner.cginc": '#include "Far.cginc"\n#define INNER (FAR * 2)',
        "elsewhere/Far.cginc": "#pragma once\nstatic const float FAR = 0.125;",
        "Assets/Other.shader": text_of(
            a_pass("return _X;", 'Name "Glow" Blend One One', "float _X;")
        ).replace("Test", "Lib/Other"),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    passes = 'CGINCLUDE\n#include "lib/Outer.cginc"\nENDCG\n' + a_pass("return OUTER;")
    path = folder / "Test.shader"
    path.write_text(text_of(passes + 'UsePass "Lib/Other/GLOW"', '_X ("", Float) = 0.5'))
    loaded = ll.unity.load(path, include_folders=[tmp_path / "elsewhere"])
    assert loaded.includes["lib/Outer.cginc"].startswith("// Mine")
    assert set(loaded.includes) == {"lib/Outer.cginc", "lib/inner.cginc", "lib/Far.cginc"}
    for file in [*tmp_path.rglob("*.cginc"), *tmp_path.rglob("*.shader")]:
        file.unlink()
    assert middle(loaded)[0] == middle(pickle.loads(pickle.dumps(loaded)))[0] == 0.75


def test_source_holds_the_tuned_values():
    properties = """// _A ("old", Float) = 1
        _AA ("_A (\\", Float) = 2 _A ("A = 1", Range(0, 1)) = 1 /* stays */
        _C ("", Color) = (1,1,1) [Toggle] _T ("", Float) = 0
        [KeywordEnum(X, Y)] _K ("", Float) = 0"""
    tuned = shader(a_surface(""), properties)(_A=1e-6, _C=(0.5, 0.25, 0), _T=True, _K="y")
    again = ll.unity.loads(tuned.source)
    assert again.parameters == tuned.parameters
    assert again.source == tuned.source
    assert '// _A ("old", Float) = 1\n' in tuned.source
    assert "= 0.000001 /* stays */" in tuned.source
