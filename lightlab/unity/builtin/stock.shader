// The stock shaders that others fall back on. A blank line ends each.

Shader "Diffuse" {
    Properties { _Color ("", Color) = (1, 1, 1, 1) _MainTex ("", 2D) = "white" {} }
    SubShader {
        CGPROGRAM
        #pragma surface surface Lambert
        sampler2D _MainTex;
        float4 _Color;
        struct Input { float2 uv_MainTex; };
        void surface(Input i, inout SurfaceOutput s) { s.Albedo = tex2D(_MainTex, i.uv_MainTex) * _Color; }
        ENDCG
    }
    Fallback "VertexLit"
}

Shader "Transparent/Diffuse" {
    Properties { _Color ("", Color) = (1, 1, 1, 1) _MainTex ("", 2D) = "white" {} }
    SubShader {
        Tags { "Queue" = "Transparent" }
        CGPROGRAM
        #pragma surface surface Lambert alpha:fade
        sampler2D _MainTex;
        float4 _Color;
        struct Input { float2 uv_MainTex; };
        void surface(Input i, inout SurfaceOutput s) {
            float4 color = tex2D(_MainTex, i.uv_MainTex) * _Color;
            s.Albedo = color.rgb;
            s.Alpha = color.a;
        }
        ENDCG
    }
}

Shader "Caster" {
    SubShader {
        Pass {
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment fragment
            float4 fragment() : SV_Target { return 0; }
            ENDCG
        }
    }
}

Shader "Cutout caster" {
    Properties { _Color ("", Color) = (1, 1, 1, 1) _MainTex ("", 2D) = "white" {} }
    SubShader {
        Pass {
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment fragment
            sampler2D _MainTex;
            float4 _MainTex_ST, _Color;
            float _Cutoff;
            float4 fragment(v2f_img i) : SV_Target {
                clip(tex2D(_MainTex, TRANSFORM_TEX(i.uv, _MainTex)).a * _Color.a - _Cutoff);
                return 0;
            }
            ENDCG
        }
    }
}
