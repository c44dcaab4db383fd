"""What is wrong, or cannot run, is refused with its line."""

import pickle

import numpy as np
import pytest
from loaded import a_pass, a_surface, shader, text_of

import lightlab as ll
from lightlab.unity.hlsl import declarations, preprocessor

HERE = "/*here*/"
PLAIN = a_pass("return 1;")


def top(text, body="return 1;"):
    return a_pass(body, top=text)


@pytest.mark.parametrize(
    ("passes", "words"),
    [
        (f"\nGrabPass {{ }} {HERE}\n{PLAIN}", "GrabPass is not supported"),
        (top(f"#pragma geometry geom {HERE}"), "geometry stage"),
        (top(f"#pragma kernel Main {HERE}"), "compute stage"),
        (top(f"#pragma hull hull {HERE}"), "tessellation stage"),
        (top(f'#include "Packages/com.unity.render-pipelines.core/A.hlsl" {HERE}'), "pipeline"),
        (f'\nTags {{ "RenderPipeline"="UniversalPipeline" }} {HERE}\n{PLAIN}', "pipeline"),
        (top(f'#include "Noise.cginc" {HERE}'), "cannot find the include file 'Noise.cginc'"),
        (top(f'#include "notes.txt" {HERE}'), "cannot include"),
        (f'\nUsePass "No/Such/PASS" {HERE}', "cannot find a shader named 'No/Such'"),
        (f"\nPass {{ SetTexture [_MainTex] {{ combine texture }} }} {HERE}", "fixed-function"),
        (
            top(
                f"sampler2D _CameraDepthTexture; {HERE}", "return tex2D(_CameraDepthTexture, i.uv);"
            ),
            "_CameraDepthTexture is not",
        ),
        (a_pass(f"return lrep(0, 1, i.uv.x); {HERE}"), "Did you mean 'lerp'"),
        (a_pass(f"return i.wolrd; {HERE}"), "Did you mean 'world'"),
        (a_pass(f"return i.uv; {HERE}"), "cannot convert float2 to float4"),
        (a_pass(f"float a = 1 {HERE}\nreturn a;"), "is missing before"),
        (a_pass(f"return f32tof16(i.uv.x); {HERE}"), "f32tof16 is not supported"),
        (top(f"namespace Noise {{ }} {HERE}"), "keyword namespace is not supported"),
        (a_pass("return 1;", f"\nCull Off ) {HERE}"), "unexpected"),
        (a_pass("return 1;", f"\nCull Sideways {HERE}"), "not one of off, front, back"),
        (a_pass("return 1;", f"\nBlend One Two {HERE}"), "'Two' is not one of"),
        (a_pass("return 1;", f"\nZClip False {HERE}"), "ZClip Off is not supported"),
        (a_pass("return 1;", f"\nZWrit Off {HERE}"), "Did you mean 'zwrite'"),
        (a_surface("", f"Toon {HERE}"), "unknown lighting function 'LightingToon'"),
        (a_surface("", f"Lambert alphatest:_Gone {HERE}"), "no property _Gone"),
        (top(f"float f(float x) {{ return f(x); }} {HERE}", "return f(1);"), "calls itself"),
        (a_pass(f"while (true) {{ }} return 1; {HERE}"), "may not end"),
        (a_pass(f"while (i.uv.x < 1e9) i.uv.x *= 2; return 1; {HERE}"), "may not end"),
        (a_pass(f"return {'-(' * 300}1{')' * 300}; {HERE}"), "nest"),
        (a_pass(f"{'{' * 300}{'}' * 300} return 1; {HERE}"), "nest"),
        (top(f"#if 1 << 40000000000 {HERE}\n#endif"), "below 100"),
        (a_pass(f"float big[9999][9999]; return 1; {HERE}"), "holds over"),
        (f"\n{'{' * 99}{'}' * 99} {HERE}", "nest"),
    ],
    ids=lambda value: value[:30] if len(value) < 60 else "",
)
def test_refusal_names_the_line(passes, words):
    text = text_of(passes)
    with pytest.raises(ll.unity.ShaderError, match=words) as caught:
        ll.unity.loads(text)
    line = text[: text.index(HERE)].count("\n") + 1
    assert str(pickle.loads(pickle.dumps(caught.value))).startswith(f"<shader>, line {line}: ")


def test_work_is_limited(monkeypatch):
    monkeypatch.setattr(preprocessor, "MAX_TOKENS", 10_000)
    monkeypatch.setattr(declarations, "MAX_WORK", 10_000)
    doubling = "".join(f"#define M{k + 1} M{k} M{k}\n" for k in range(40))
    with pytest.raises(ll.unity.ShaderError, match="tokens long"):
        shader(top(doubling + "M40"))
    with pytest.raises(ll.unity.ShaderError, match="over 400 tokens"):
        shader(top("#define M0 ;\n" + doubling + "M8") * 100)
    with pytest.raises(ll.unity.ShaderError, match="steps"):
        shader(a_pass("uint h = (uint)i.pos.x * 747796405u, a[200]; a[h] = h; return a[0];"))
    calls = "".join(f"float f{k + 1}() {{ return f{k}() + f{k}(); }}\n" for k in range(25))
    with pytest.raises(ll.unity.ShaderError, match="steps"):
        shader(top("float f0() { return 1; }\n" + calls, "return f25();"))


def test_faults_in_other_files_name_those(tmp_path):
    path, include = tmp_path / "A.shader", tmp_path / "loop.cginc"
    path.write_text(text_of(top('#include "loop.cginc"', "return f();")))
    for text, words in (
        ('\n#include "loop.cginc"', "include itself"),
        ("\nfloat f() { return g; }", "'g'"),
    ):
        include.write_text(text)
        with pytest.raises(ll.unity.ShaderError, match=words) as caught:
            ll.unity.load(path)
        assert (caught.value.file, caught.value.line) == (str(include), 2)
    path.write_text(text_of('Pass { Name "A" } UsePass "Test/B"'))
    with pytest.raises(ll.unity.ShaderError, match="no pass named B"):
        ll.unity.load(path)


@pytest.mark.parametrize(
    ("values", "kind", "words"),
    [
        ({"_Glos": 1}, TypeError, "Did you mean '_Gloss'"),
        ({"_Gloss": "high"}, TypeError, "_Gloss must be a number"),
        ({"_Gloss": np.nan}, ValueError, "_Gloss must be a finite number"),
        ({"_Color": (1, 2)}, ValueError, "_Color must be 4"),
        ({"_Color": "reddish"}, ValueError, "_Color must be a colour"),
        ({"_Tex": 3}, TypeError, "_Tex must be a Texture"),
        ({"_Tex": "absent.png"}, OSError, "absent.png"),
        ({"keywords": ["FOG"]}, ValueError, "no keyword 'FOG'"),
        ({"include_folders": 3}, TypeError, "include_folders"),
    ],
)
def test_bad_values(values, kind, words):
    properties = '_Gloss ("", Float) = 1 _Color ("", Color) = (1, 1, 1, 1) _Tex ("", 2D) = "" {}'
    with pytest.raises(kind, match=words):
        shader(PLAIN, properties, **values)


def test_text_and_path_mixed_up():
    with pytest.raises(ValueError, match="loads"):
        ll.unity.load(text_of(PLAIN))
    with pytest.raises(ValueError, match="looks like a path"):
        ll.unity.loads("Toon.shader")


def test_errors_hold_nothing_that_dask_could_not_pickle():
    with pytest.raises(ll.unity.ShaderError) as caught:
        shader(a_pass("return 1 +;"))
    assert caught.value.__context__ is None
    with pytest.raises(ll.unity.ShaderError) as caught:
        shader(a_pass(f"{'{' * 300}{'}' * 300} return 1;"))
    assert caught.value.__context__.__traceback__ is None
