"""How long a Unity shader takes to load, and to draw beside the same model in Python."""

import subprocess
import sys

import numpy as np
from timing import race, report

import lightlab as ll

PROPERTIES = """Properties {
    _Color ("Colour", Color) = (0.8, 0.5, 0.3, 1)
    _SpecColor ("Highlight", Color) = (1, 1, 1, 1)
    _Gloss ("Gloss", Range(1, 128)) = 32
    _MainTex ("Texture", 2D) = "white" {}
}"""
BY_HAND = f"""Shader "By hand" {{ {PROPERTIES} SubShader {{
    CGINCLUDE
    #include "Lighting.cginc"
    #include "AutoLight.cginc"
    fixed4 _Color; float _Gloss; sampler2D _MainTex; float4 _MainTex_ST;
    struct v2f {{
        float4 pos : SV_POSITION; float3 normal : TEXCOORD0; float3 world : TEXCOORD1;
        float2 uv : TEXCOORD2; SHADOW_COORDS(3)
    }};
    v2f vert(appdata_base v) {{
        v2f o;
        o.pos = UnityObjectToClipPos(v.vertex);
        o.normal = UnityObjectToWorldNormal(v.normal);
        o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
        o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
        TRANSFER_SHADOW(o);
        return o;
    }}
    fixed4 frag(v2f i) : SV_Target {{
        float3 n = normalize(i.normal), l = normalize(UnityWorldSpaceLightDir(i.world));
        float3 h = normalize(l + normalize(UnityWorldSpaceViewDir(i.world)));
        fixed3 albedo = tex2D(_MainTex, i.uv).rgb * _Color.rgb;
        UNITY_LIGHT_ATTENUATION(atten, i, i.world);
        fixed3 c = albedo * max(0, dot(n, l)) + _SpecColor.rgb * pow(max(0, dot(n, h)), _Gloss);
        c *= _LightColor0.rgb * atten;
        #ifdef UNITY_PASS_FORWARDBASE
        c += albedo * ShadeSH9(float4(n, 1));
        #endif
        return fixed4(c, 1);
    }}
    ENDCG
    Pass {{ Tags {{ "LightMode" = "ForwardBase" }} CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma multi_compile_fwdbase
    ENDCG }}
    Pass {{ Tags {{ "LightMode" = "ForwardAdd" }} Blend One One CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma multi_compile_fwdadd
    ENDCG }}
}} Fallback "Specular" }}"""
SURFACE = f"""Shader "Surface" {{ {PROPERTIES} SubShader {{ CGPROGRAM
    #pragma surface surf BlinnPhong
    fixed4 _Color; float _Gloss; sampler2D _MainTex;
    struct Input {{ float2 uv_MainTex; }};
    void surf(Input IN, inout SurfaceOutput o) {{
        o.Albedo = tex2D(_MainTex, IN.uv_MainTex).rgb * _Color.rgb;
        o.Specular = _Gloss / 128;
        o.Gloss = 1;
    }}
ENDCG }} Fallback "Specular" }}"""
FIRST_LOAD = """import sys, time, lightlab as ll
text = sys.stdin.read()
start = time.perf_counter()
ll.unity.loads(text)
print((time.perf_counter() - start) * 1e3)"""


def first_load(text):
    """In a new process, with the imports and the parser's tables."""
    command = [sys.executable, "-c", FIRST_LOAD]
    return min(float(subprocess.check_output(command, input=text, text=True)) for _ in range(3))


def drawer(material, lights):
    objects = [ll.Object(ll.meshes.sphere(), material)]

    def draw(turn):
        camera = ll.Camera((0.01 * turn, 0.3, 2.6), (0, 0, 0))
        scene = ll.Scene(objects, lights=lights, camera=camera, ambient=0.1, color_space="gamma")
        ll.render(scene, 1024, samples=1, dtype=np.uint8)

    return draw


def main():
    texture = ll.Texture(np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8))
    sun = ll.DirectionalLight((0.5, 0.8, 0.4))
    lamps = [ll.PointLight((2, 1, 2)), ll.PointLight((-2, 1, 2))]
    model = ll.models.blinn_phong(gloss=32, gate=False)
    for name, text in (("by hand", BY_HAND), ("surface", SURFACE)):
        report(f"{name}: first load", first_load(text))
        report(f"{name}: load", *race(lambda _, text=text: ll.unity.loads(text)))
        plain = ll.unity.loads(text), ll.Material(model, albedo=(0.8, 0.5, 0.3))
        textured = plain[0](_MainTex=texture, _Color=1), ll.Material(model, albedo=texture)
        for label, pair, lights in (
            ("one light", plain, [sun]),
            ("texture", textured, [sun]),
            ("shadow", plain, [sun.replace(shadows=True)]),
            ("three lights", plain, [sun, *lamps]),
        ):
            times = race(*(drawer(material, lights) for material in pair))
            report(f"{name}: {label}", *times, "Python")


if __name__ == "__main__":
    main()
