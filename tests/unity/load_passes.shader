// Hand-written passes, in the habits of several generations of Unity.
shader "Samples/Passes" {
    Properties {
        [Header(Surface)] _Tint ("Tint", Color) = (0.9, 0.6, 0.4, 1)
        [NoScaleOffset] _MainTex ("Albedo", 2D) = "white" { TexGen CubeReflect }
        [Normal] _Bump ("Normals", 2D) = "bump" {}
        [Gamma] _Metallic ("Metallic", Range(0, 1)) = 0.2
        _Smoothness ("Smoothness", Range(0, 1)) = .6
        [Toggle(CUT)] _Cut ("Cut", Float) = 1
        [Enum(Off, 0, On, 1)] _ZWrite ("Depth", Int) = 1
        [HideInInspector] _Src ("", Float) = 1
        [HideInInspector] _Dst ("", Float) = 0
    }
    CustomEditor "SampleGUI"
    CGINCLUDE
    #define UNITY_PASS_FORWARDBASE
    #include "UnityPBSLighting.cginc"
    #include "AutoLight.cginc"
    uniform float4 _LightColor0, _TimeEditor;
    UNITY_INSTANCING_BUFFER_START(Props)
        UNITY_DEFINE_INSTANCED_PROP(fixed4, _Tint)
    UNITY_INSTANCING_BUFFER_END(Props)
    UNITY_DECLARE_TEX2D(_MainTex);
    sampler2D _Bump : register(s1);
    half _Metallic, _Smoothness;
    struct Varyings {
        UNITY_POSITION(pos);
        float2 uv : TEXCOORD0;
        float3x3 frame : TEXCOORD1;
        float3 world : TEXCOORD4;
        LIGHTING_COORDS(5, 6)
        UNITY_FOG_COORDS(7)
        UNITY_VERTEX_INPUT_INSTANCE_ID
    };
    Varyings vert(appdata_tan v) {
        UNITY_SETUP_INSTANCE_ID(v);
        Varyings o = (Varyings)0;
        TANGENT_SPACE_ROTATION;
        o.pos = mul(UNITY_MATRIX_MVP, v.vertex);
        o.frame = mul((float3x3)_Object2World, transpose(rotation));
        o.world = mul(_Object2World, v.vertex);
        o.uv = v.texcoord + _Time.x * _TimeEditor.x;
        TRANSFER_VERTEX_TO_FRAGMENT(o)
        UNITY_TRANSFER_FOG(o, o.pos);
        return o;
    }
    float4 frag(Varyings i) : COLOR {
        #if defined(CUT) && !defined(SHADER_API_MOBILE)
        clip(frac(i.uv * 4) - 0.1);
        #endif
        float3 n = normalize(mul(i.frame, UnpackScaleNormal(tex2D(_Bump, i.uv), 1)));
        float3 toEye = normalize(_WorldSpaceCameraPos - i.world), f0;
        float unreflected;
        float3 albedo = UNITY_SAMPLE_TEX2D(_MainTex, i.uv) * UNITY_ACCESS_INSTANCED_PROP(Props, _Tint);
        albedo = DiffuseAndSpecularFromMetallic(albedo, _Metallic, f0, unreflected);
        UnityLight light;
        light.dir = normalize(lerp(_WorldSpaceLightPos0, _WorldSpaceLightPos0 - i.world, _WorldSpaceLightPos0.w));
        light.color = _LightColor0 * LIGHT_ATTENUATION(i);
        UnityIndirect indirect = { 0, 0, 0, 0, 0, 0 };
        #if UNITY_SHOULD_SAMPLE_SH && UNITY_VERSION >= 560
        indirect.diffuse = max(0, ShadeSH9(half4(n, 1)));
        float4 probe = UNITY_SAMPLE_TEXCUBE_LOD(unity_SpecCube0, reflect(-toEye, n), 6 - 6 * _Smoothness);
        indirect.specular = DecodeHDR(probe, unity_SpecCube0_HDR);
        #endif
        return UNITY_BRDF_PBS(albedo, f0, unreflected, _Smoothness, n, toEye, light, indirect);
    }
    ENDCG
    Category {
        Tags { "Queue" = "AlphaTest" "IgnoreProjector" = "True" }
        Fog { Mode Off } Lighting Off
        SubShader {
            LOD 200
            Pass {
                Name "Outline"
                Cull Front Offset 1, 1
                Stencil { Ref 2 Comp NotEqual Pass IncrWrap }
                CGPROGRAM
                #pragma vertex outward
                #pragma fragment ink
                void outward(float4 p : POSITION, float3 n : NORMAL, out float4 clipped : SV_POSITION) {
                    clipped = UnityObjectToClipPos(p);
                    clipped.xy += 0.1 * TransformViewToProjection(mul((float3x3)UNITY_MATRIX_IT_MV, n).xy);
                }
                fixed4 ink(UNITY_VPOS_TYPE pixel : VPOS, fixed side : VFACE) : SV_Target {
                    return ((int)pixel.x & 1) * side * 0.01;
                }
                ENDCG
            }
            Pass {
                Tags { "LightMode" = "ForwardBase" }
                Blend [_Src] [_Dst] ZWrite [_ZWrite]
                CGPROGRAM
                #pragma target 3.0
                #pragma vertex vert
                #pragma fragment frag
                #pragma shader_feature CUT
                #pragma multi_compile_fwdbase
                #pragma multi_compile_fog
                #pragma multi_compile_instancing
                ENDCG
            }
            Pass {
                Tags { "LightMode" = "ForwardAdd" }
                Blend [_Src] One ZWrite Off
                CGPROGRAM
                #pragma vertex vert
                #pragma fragment frag
                #pragma shader_feature CUT
                #pragma multi_compile_fwdadd_fullshadows
                ENDCG
            }
            Pass {
                Tags { "LightMode" = "ShadowCaster" }
                CGPROGRAM
                #pragma vertex cast
                #pragma fragment block
                #pragma multi_compile_shadowcaster
                struct Cast { V2F_SHADOW_CASTER; };
                Cast cast(appdata_base v) { Cast o; TRANSFER_SHADOW_CASTER_NORMALOFFSET(o) return o; }
                float4 block(Cast i) : SV_Target { SHADOW_CASTER_FRAGMENT(i) }
                ENDCG
            }
            Pass { Tags { "LightMode" = "Meta" } }
        }
    }
    FallBack Off
}
