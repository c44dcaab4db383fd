// A surface shader that uses most of what one can.
Shader "Samples/Surface" {
    Properties {
        _Color ("Colour", Color) = (0.4, 0.7, 0.9, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Bump ("Normals", 2D) = "bump" {}
        _Cube ("Reflection", CUBE) = "" {}
        [IntRange] _Steps ("Steps", Range(1, 8)) = 3
        _Cutoff ("Cutoff", Float) = 0.1
        [KeywordEnum(None, Rim)] _Edge ("Edge", Float) = 1
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Cull Off
        CGPROGRAM
        #pragma surface surf Banded vertex:swell finalcolor:grade alphatest:_Cutoff addshadow fullforwardshadows
        #pragma multi_compile _EDGE_NONE _EDGE_RIM
        sampler2D _MainTex, _Bump;
        samplerCUBE _Cube;
        fixed4 _Color;
        int _Steps;
        struct Input {
            float2 uv_MainTex, uv2_Bump;
            float3 viewDir, worldRefl, worldNormal, worldPos;
            float4 screenPos;
            float4 paint : COLOR;
            float side : VFACE;
            float height;
            INTERNAL_DATA
        };
        void swell(inout appdata_full v, out Input o) {
            UNITY_INITIALIZE_OUTPUT(Input, o);
            o.height = tex2Dlod(_MainTex, float4(v.texcoord.xy, 0, 0)).r;
            v.vertex.xyz += v.normal * 0.05 * sin(_Time.y + 6 * v.vertex.y) * o.height;
        }
        inline half4 LightingBanded(SurfaceOutput s, half3 lightDir, half3 viewDir, half atten) {
            half level = 0, cosine = dot(s.Normal, lightDir);
            for (int k = 0; k < _Steps; ++k) {
                if (cosine * _Steps < k) break;
                level += 1.0 / _Steps;
            }
            return half4(s.Albedo * _LightColor0.rgb * level * atten, s.Alpha);
        }
        void surf(Input IN, inout SurfaceOutput o) {
            fixed4 c = tex2D(_MainTex, IN.uv_MainTex) * _Color * IN.paint;
            o.Albedo = c.rgb;
            o.Alpha = c.a;
            o.Normal = UnpackNormal(tex2D(_Bump, IN.uv2_Bump)) * IN.side;
            o.Emission = 0.1 * texCUBE(_Cube, WorldReflectionVector(IN, o.Normal)).rgb;
            #if _EDGE_RIM
            o.Emission += pow(1 - saturate(dot(IN.viewDir, o.Normal)), 4) * WorldNormalVector(IN, o.Normal).y;
            #endif
        }
        void grade(Input IN, SurfaceOutput o, inout fixed4 color) {
            color.rgb *= lerp(0.8, IN.height, IN.screenPos.y / IN.screenPos.w);
        }
        ENDCG
    }
    Fallback "Legacy Shaders/Diffuse"
}
