"""Habits of shader authors that lean on Unity's conventions."""

import numpy as np
import pytest
from loaded import BASE, CAMERA, LAMP, SPOT, a_pass, a_surface, assert_same, draw, middle, shader

import lightlab as ll

IMAGE = np.random.default_rng(4).uniform(0, 1, (4, 8, 4)).astype(np.float32)
TEXTURE = '_MainTex ("", 2D) = "white" {}'


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize("camera", [CAMERA, CAMERA.replace(ortho_height=3)])
def test_a_flat_normal_from_derivatives_faces_outward(camera, flip):
    flat = shader(a_pass("return dot(n, normalize(cross(ddy(i.world), ddx(i.world))));"))
    seen = middle(flat, camera=camera, transform=np.diag([flip, 1, 1, 1]))
    assert seen[0] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize(
    "value", ["_LightColor0", "_WorldSpaceLightPos0", "ShadeSH9(float4(n, 1)).xyzz", "unity_SHAr.w"]
)
def test_lights_need_a_light_mode(value):
    body = f"return abs({value});"
    assert middle(shader(a_pass(body, BASE)), ambient=0.3)[0] > 0.2
    with pytest.warns(UserWarning, match="line 2: .*ForwardBase"):
        assert not middle(shader(a_pass(body)), ambient=0.3)[:3].any()


def test_ambient_colour_and_reflections_need_none():
    body = "return UNITY_LIGHTMODEL_AMBIENT + UNITY_SAMPLE_TEXCUBE(unity_SpecCube0, n);"
    assert middle(shader(a_pass(body)), ambient=0.3)[0] == pytest.approx(0.6)


def test_a_spot_light_by_hand():
    body = """float4 at = mul(unity_WorldToLight, float4(i.world, 1));
        float lambert = saturate(dot(n, normalize(_WorldSpaceLightPos0.xyz - i.world)));
        return _LightColor0 * lambert * UnitySpotCookie(at) * UnitySpotAttenuate(at.xyz);"""
    theirs = shader(a_pass(body, 'Tags { "LightMode"="ForwardAdd" }'))
    assert_same(draw(theirs, lights=[SPOT]), draw(ll.Material(albedo=1), lights=[SPOT]))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("uint w, h; _MainTex.GetDimensions(w, h); return float4(w, h, 0, 0);", (8, 4, 0)),
        ("float4 s; _MainTex.GetDimensions(1, s.x, s.y, s.z); return s;", (4, 2, 4)),
        ("return _MainTex[uint2(5, 3)];", IMAGE[0, 5, :3]),
        ("return UNITY_SAMPLE_TEX2D(_Unset, i.uv).a;", 0.5),
    ],
)
def test_texture_objects(body, expected):
    top = "Texture2D _MainTex; UNITY_DECLARE_TEX2D(_Unset);"
    theirs = shader(a_pass(body, top=top), TEXTURE, _MainTex=IMAGE)
    np.testing.assert_allclose(middle(theirs)[:3], expected, atol=1e-5)


def test_a_sprite_is_tinted_and_premultiplied():
    program = """Pass { Blend One OneMinusSrcAlpha CGPROGRAM
        #pragma vertex SpriteVert
        #pragma fragment SpriteFrag
        #include "UnitySprites.cginc"
        ENDCG }"""
    sprite = shader(program, TEXTURE + '_Color ("", Color) = (1, 0, 1, 0.25)')
    np.testing.assert_allclose(middle(sprite, background=(0, 1, 0))[:3], (0.25, 0.75, 0.25))


def test_a_depth_pass_before_the_stock_transparent_one():
    borrowed = 'Pass { ColorMask 0 } UsePass "Transparent/Diffuse/FORWARD"'
    own = shader(a_surface("o.Albedo = 1; o.Alpha = 0.5;", "Lambert alpha:fade"))
    theirs = shader(borrowed, _Color=(1, 1, 1, 0.5))
    assert_same(*(draw(m, lights=[LAMP], background=0.3) for m in (theirs, own)))


def test_a_constant_that_unity_would_zero_is_pointed_out():
    with pytest.warns(UserWarning, match="line 5: HALF .* make it static"):
        assert middle(shader(a_pass("return HALF;", top="const float HALF = 0.5;")))[0] == 0.5
    assert middle(shader(a_pass("return HALF;", top="static const float HALF = 0.5;")))[0] == 0.5


def test_harmonics_at_no_direction_give_the_ambient_level():
    level = shader(a_pass("return ShadeSH9(float4(0, 0, 0, 1)).xyzz;", BASE))
    sky = ll.SH9.from_light((0, 1, 0))
    assert middle(level, ambient=sky)[0] == pytest.approx(sky.to_unity()[0, 3])
    assert middle(level, ambient=ll.AmbientCube(np.full((6, 3), 0.4)))[0] == pytest.approx(0.4)


def test_entities_left_by_a_blog():
    escaped = a_pass("return i.uv.x &lt; 1 &amp;&amp; i.uv.x &amp;gt; 0.2 ? 0.25 : 1;")
    assert middle(shader(escaped))[0] == 0.25


def test_a_hash_passes_between_the_stages_whole():
    text = a_pass("return i.seed & 255u;", after="o.seed = (uint)abs(v.vertex.x) * 747796405u")
    theirs = shader(text.replace("float2 uv :", "uint seed : TEXCOORD5; float2 uv :"))
    assert middle(theirs)[0] == 747796405 & 255
