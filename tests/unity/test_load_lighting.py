"""Loaded shaders draw what the same formulas draw in Python, or in closed form."""

import numpy as np
import pytest
from loaded import (
    BALL,
    BASE,
    FLOOR,
    LAMP,
    QUAD,
    SPOT,
    SUN,
    a_pass,
    a_surface,
    assert_same,
    draw,
    middle,
    shader,
    unlit,
)

import lightlab as ll

MIRROR = np.array([-1, 1, 1])
SKEW = np.array([[0.8, 0.2, 0, 0.3], [-0.1, 0.6, 0.2, 0.1], [0.3, 0, 0.9, -0.2], [0, 0, 0, 1]])
SKY = ll.SH9(np.random.default_rng(1).uniform(-0.15, 0.15, (9, 3)) + np.eye(9, 1) * 1.5)
WHITE = ll.Material(albedo=1)
ADD = 'Tags { "LightMode"="ForwardAdd" } Blend One One'
DIFFUSE = "_LightColor0 * saturate(dot(n, normalize(UnityWorldSpaceLightDir(i.world))))"
LIT = f"UNITY_LIGHT_ATTENUATION(atten, i, i.world); return atten * {DIFFUSE};"


def lit_passes(body=LIT, add_state="", **parts):
    return a_pass(body, BASE, "#pragma multi_compile_fwdbase", **parts) + a_pass(
        body, ADD + add_state, "#pragma multi_compile_fwdadd_fullshadows", **parts
    )


@pytest.mark.parametrize(
    ("per_vertex", "expected"),
    [
        ("o.world", lambda s: s.position * MIRROR),
        ("v.vertex", lambda s: s.object_position * MIRROR),
        ("mul(_World2Object, mul(_Object2World, v.vertex))", lambda s: s.object_position * MIRROR),
        ("mul(UNITY_MATRIX_I_V, mul(UNITY_MATRIX_MV, v.vertex))", lambda s: s.position * MIRROR),
        ("-UnityObjectToViewPos(v.vertex).z", lambda s: s.depth),
        ("mul(unity_WorldToCamera, float4(o.world, 1)).z", lambda s: s.depth),
    ],
)
def test_positions_are_in_unitys_spaces(per_vertex, expected):
    theirs = shader(a_pass("return i.extra;", after=f"o.extra.xyz = {per_vertex}"))
    assert_same(draw(theirs, transform=SKEW), draw(unlit(expected), transform=SKEW))


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize(
    ("per_vertex", "expected"),
    [
        ("o.normal", lambda s: s.normal * MIRROR),
        ("WorldSpaceViewDir(v.vertex)", lambda s: s.to_eye * MIRROR),
        ("COMPUTE_VIEW_NORMAL", lambda s: s.view_normal),
    ],
)
def test_directions_are_in_unitys_spaces(per_vertex, expected, flip):
    theirs = shader(
        a_pass("return normalize(i.extra.xyz).xyzz;", after=f"o.extra.xyz = {per_vertex}")
    )
    transform = SKEW * (flip, 1, 1, 1)
    assert_same(draw(theirs, transform=transform), draw(unlit(expected), transform=transform), 1e-3)


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("i.pos.xy", lambda s: (48, 40) * s.screen_uv),
        ("i.extra.xy / i.extra.w", lambda s: s.screen_uv),
        ("float2(i.pos.w, LinearEyeDepth(i.pos.z))", lambda s: ll.vec(s.depth, s.depth)),
        ("float2(_Time.y, _SinTime.w) * i.uv", lambda s: (2, np.sin(2)) * s.uv),
        ("_ScreenParams.xy * ddy(i.uv)", lambda s: (48, 40) * -ll.ddy(s.uv)),
    ],
)
def test_screen_and_time(value, expected):
    theirs = shader(
        a_pass(f"return float4({value}, 0, 1);", after="o.extra = ComputeScreenPos(o.pos)")
    )
    ours = unlit(lambda s: ll.vec(expected(s), 0))
    assert_same(draw(theirs, time=2), draw(ours, time=2))


def test_back_faces_are_told_and_keep_their_normals():
    text = a_pass("return float4(side, n.z, 0, 1);", "Cull Off")
    theirs = shader(text.replace("frag(v2f i)", "frag(v2f i, float side : VFACE)"))
    behind = ll.Camera((0, 0, 3), (0, 0, 0))
    assert middle(theirs)[:2] == pytest.approx([1, -1])
    assert middle(theirs, camera=behind)[:2] == pytest.approx([-1, -1])


@pytest.mark.parametrize("add_state", ["", " Stencil { Comp Always }"], ids=["joined", "apart"])
@pytest.mark.parametrize("lights", [[LAMP, SUN, SPOT, SUN.replace(color=0.2)], [LAMP]])
def test_each_light_is_drawn_once(lights, add_state):
    theirs = shader(lit_passes(add_state=add_state))
    assert_same(draw(theirs, lights=lights), draw(WHITE, lights=lights))


def test_without_forward_add_only_the_brightest_sun_counts():
    lights = [SUN.replace(direction=(0, 1, 0), color=0.1), LAMP, SUN]
    assert_same(draw(shader(a_pass(LIT, BASE)), lights=lights), draw(WHITE))


@pytest.mark.parametrize("falloff", ["unity", "inverse_square"])
def test_light_textures_hold_the_falloff_and_the_cone(falloff):
    body = f"""float4 at = mul(_LightMatrix0, float4(i.world, 1));
        float squared = dot(at.xyz, at.xyz), atten = 1;
        #if defined(POINT)
        atten = tex2D(_LightTexture0, squared.xx).UNITY_ATTEN_CHANNEL;
        #elif defined(SPOT)
        atten = tex2D(_LightTexture0, at.xy / at.w + 0.5).w * tex2D(_LightTextureB0, squared.xx).r;
        #endif
        return atten * {DIFFUSE};"""
    lights = [light.replace(falloff=falloff, range=None) for light in (LAMP, SPOT)]
    assert_same(draw(shader(lit_passes(body)), lights=lights), draw(WHITE, lights=lights))


def test_vertex_lights():
    lights = """Shade4PointLights(unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0,
        unity_LightColor[0], unity_LightColor[1], unity_LightColor[2], unity_LightColor[3],
        unity_4LightAtten0, i.world, n)"""
    body = f"\n#ifdef VERTEXLIGHT_ON\nreturn float4({lights}, 1);\n#endif\nreturn 0;"
    theirs = shader(a_pass(body, BASE, "#pragma multi_compile_fwdbase"))
    assert_same(draw(theirs, lights=[SUN, LAMP]), draw(WHITE, lights=[LAMP]))
    coarse = shader(a_surface("o.Albedo = 1;", "Lambert noforwardadd"))
    assert_same(draw(coarse, lights=[SUN, LAMP]), draw(WHITE, lights=[SUN, LAMP]), 0.02)


@pytest.mark.parametrize(
    "value", ["ShadeSH9(float4(n, 1))", "SHEvalLinearL0L1(float4(n, 1)) + SHEvalLinearL2(n.xyzz)"]
)
def test_harmonics(value):
    theirs = shader(a_pass(f"return float4({value}, 1);", BASE))
    assert_same(draw(theirs, ambient=SKY), draw(WHITE, lights=[], ambient=SKY))


def test_flat_ambient():
    theirs = shader(a_pass("return UNITY_LIGHTMODEL_AMBIENT;"))
    assert middle(theirs, ambient=(0.1, 0.2, 0.3)) == pytest.approx([0.1, 0.2, 0.3, 1])


@pytest.mark.parametrize("light", [SUN, LAMP, SPOT], ids=["sun", "lamp", "spot"])
def test_shadows_are_cast_and_received(light):
    lights = [light.replace(shadows=True, shadow_size=128)]
    theirs = shader(lit_passes(), tail='Fallback "Diffuse"')
    ours = draw(WHITE, FLOOR.replace(material=WHITE), lights=lights)
    assert_same(draw(theirs, FLOOR.replace(material=theirs), lights=lights), ours, 2e-3)
    uncast = draw(shader(lit_passes()), FLOOR.replace(material=theirs), lights=lights)
    assert_same(uncast, draw(WHITE, FLOOR.replace(material=WHITE), lights=[light]), 2e-3)
    assert abs(ours - uncast).max() > 0.02


@pytest.mark.parametrize("height", [None, 4])
def test_moved_vertices_move_the_shadow_with_addshadow(height):
    move = "void move(inout appdata_full v) { v.vertex.xy += float2(0.5, 0.3); }"
    theirs = shader(a_surface("o.Albedo = 1;", "Lambert vertex:move addshadow", move))
    options = {
        "lights": [SUN.replace(shadows=True, shadow_size=128)],
        "camera": ll.Camera((0, 2, -4), (0, 0, 0), ortho_height=height),
    }
    ours = draw(WHITE.replace(displace=(-0.5, 0.3, 0)), FLOOR, **options)
    assert_same(draw(theirs, FLOOR, **options), ours, 5e-3)


def test_cutout_fallback_casts_the_holes():
    properties = '_Color ("", Color) = (1, 1, 1, 0.4) _Cutoff ("", Float) = 0.5'
    theirs = shader(
        a_pass("discard;\nreturn 0;"), properties, 'Fallback "Transparent/Cutout/VertexLit"'
    )
    lights = [SUN.replace(shadows=True, shadow_size=64)]
    gone, solid = (draw(theirs(_Cutoff=cutoff), FLOOR, lights=lights) for cutoff in (0.5, 0.3))
    assert_same(gone, draw(theirs, FLOOR))
    assert (gone - solid).max() > 0.2


@pytest.mark.parametrize("space", ["linear", "gamma"])
def test_surface_blinn_phong(space):
    body = "o.Albedo = float3(0.8, 0.5, 0.3); o.Specular = 0.25; o.Gloss = 0.5; o.Emission = 0.1;"
    theirs = shader(a_surface(body, "BlinnPhong"), '_SpecColor ("", Color) = (1, 1, 1, 1)')
    model = ll.models.blinn_phong(specular=0.5, gloss=32, gate=False)
    options = {"lights": [SUN, LAMP, SPOT], "ambient": SKY, "color_space": space, "mesh": QUAD}
    ours = draw(ll.Material(model, albedo=(0.8, 0.5, 0.3), emission=0.1), **options)
    assert_same(draw(theirs, **options), ours)


def test_standard_metal_is_near_ggx():
    body = "o.Albedo = float3(0.9, 0.6, 0.3); o.Metallic = 1; o.Smoothness = 0.4;"
    theirs = shader(a_surface(body, "Standard", output="Standard"))
    directions = (0, 0, 1), [(0, 0, 1), (0.3, 0, 1), (0.5, 0.2, 1)], (-0.2, 0, 1)
    ours = ll.models.ggx(roughness=0.6, metallic=1).evaluate(*directions, albedo=(0.9, 0.6, 0.3))
    np.testing.assert_allclose(theirs.as_model().evaluate(*directions), ours, rtol=0.03)
    dull = shader(a_surface(body, "Standard", "#define _SPECULARHIGHLIGHTS_OFF", output="Standard"))
    assert not draw(dull)[..., :3].any()
    # A smooth white metal shows its surroundings.
    mirror = shader(
        a_surface("o.Albedo = o.Metallic = o.Smoothness = 1;", "Standard", output="Standard")
    )
    seen = unlit(lambda s: SKY.reflection(ll.reflect(-s.to_eye, s.normal)))
    assert_same(draw(mirror, lights=[], ambient=SKY), draw(seen), 5e-3)


@pytest.mark.parametrize("flip", [1, -1])
def test_normal_maps_lean_the_same_way(flip):
    bumps = ll.Texture(np.full((2, 2, 3), (191, 96, 234), np.uint8))
    body = "o.Albedo = 1; o.Normal = UnpackNormal(tex2D(_MainTex, IN.uv_MainTex));"
    theirs = shader(a_surface(body, top="sampler2D _MainTex;"), '_MainTex ("", 2D) = "" {}')
    options = {"transform": np.diag([flip, 1, 1, 1])}
    ours = draw(WHITE.replace(normal=bumps), **options)
    assert_same(draw(theirs(_MainTex=bumps), **options), ours, 0.01)


def test_surface_inputs_and_finalcolor():
    top = """void vert(inout appdata_full v, out Input o) {
            UNITY_INITIALIZE_OUTPUT(Input, o); o.own = v.texcoord.y; }
        void last(Input IN, SurfaceOutput o, inout fixed4 c) {
            c.rgb = c.rgb * IN.own + IN.worldPos; }"""
    theirs = shader(
        a_surface(
            "o.Emission = IN.worldRefl + dot(IN.viewDir, IN.worldNormal);",
            "Lambert vertex:vert finalcolor:last",
            top,
            "float3 worldPos, viewDir, worldNormal, worldRefl; float own;",
        )
    )

    def expected(s):
        ray = ll.reflect(s.position - (0.4, 0.6, -3.4), s.normal)
        return (ray * MIRROR + s.n_dot_v) * s.uv.y + s.position * MIRROR

    assert_same(draw(theirs, mesh=QUAD), draw(unlit(expected), mesh=QUAD))


def test_a_gi_function_can_keep_its_data_in_the_surface():
    top = """struct SurfaceOutputKept {
            half3 Albedo, Normal, Emission; half Alpha; UnityGIInput kept; };
        void LightingOwn_GI(inout SurfaceOutputKept s, UnityGIInput data, inout UnityGI gi) {
            s.kept = data; }
        half4 LightingOwn(inout SurfaceOutputKept s, half3 viewDir, UnityGI gi) {
            return s.kept.worldPos.xyzz; }"""
    theirs = shader(a_surface("", "Own", top, output="Kept"))
    assert_same(draw(theirs), draw(unlit(lambda s: s.position * MIRROR)))


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("", 0.8),
        ("alpha", 0.8 * 0.25 + 0.4 * 0.75),
        ("alpha:fade", 0.8 * 0.25 + 0.4 * 0.75),
        ("alpha:premul", 0.8 + 0.4 * 0.75),
        ("decal:add", 1.2),
        ("alphatest:_Low", 0.8),
        ("alphatest:_High", 0.4),
    ],
)
def test_alpha_options(option, expected):
    surface = a_surface("o.Emission = 0.8; o.Alpha = 0.25;", f"Lambert {option}")
    theirs = shader(surface, '_Low ("", Float) = 0.2 _High ("", Float) = 0.3')
    assert middle(theirs, background=0.4) == pytest.approx([expected] * 3 + [1])


def test_tessellation_options():
    top = """float _Edge;
        float4 fixedly() { return _Edge / 4; }
        float4 edges(appdata_full a, appdata_full b, appdata_full c) {
            return UnityEdgeLengthBasedTess(a.vertex, b.vertex, c.vertex, _Edge); }
        float4 own(appdata_full a, appdata_full b, appdata_full c) { return a.vertex.x; }"""
    properties = '_Edge ("", Float) = 10 _Phong ("", Float) = 0.5'

    def loaded(options):
        return shader(a_surface("o.Albedo = 1;", f"Lambert {options}", top), properties)

    assert loaded("tessellate:fixedly").tessellation == ll.Tessellation(factor=3)
    rounded = loaded("tessellate:edges tessphong:_Phong")(_Edge=4)
    assert rounded.tessellation == ll.Tessellation(factor=64, edge_length=4, smoothing=0.5)
    assert_same(draw(rounded), draw(WHITE.replace(tessellation=rounded.tessellation)), 5e-3)
    with pytest.raises(ll.unity.ShaderError, match="tessellation function is not supported"):
        loaded("tessellate:own")


@pytest.mark.parametrize(
    ("position", "moves"),
    [
        ("mul(UNITY_MATRIX_MVP, v.vertex)", False),
        ("mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, v.vertex))", False),
        ("UnityWorldToClipPos(o.world)", False),
        ("mul(UNITY_MATRIX_P, float4(UnityObjectToViewPos(v.vertex), 1))", False),
        ("UnityObjectToClipPos(v.vertex + float3(0, 0, 0.1))", True),
    ],
)
def test_passes_agree_on_depth_however_they_write_the_transform(position, moves):
    second = a_pass("return 1;", "ZTest Equal", after=f"o.pos = {position}")
    picture = draw(shader(a_pass("return 0.5;") + second), transform=SKEW, mesh=BALL)
    assert (picture[..., 0] == 0.5).any() == moves
