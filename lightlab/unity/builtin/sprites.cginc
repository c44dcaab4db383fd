// Stands in for UnitySprites.cginc. Its names are common ones, so a program must include it.

#pragma once
sampler2D _MainTex, _AlphaTex;
float4 _Color;
float _EnableExternalAlpha;

struct appdata_t { float4 vertex : POSITION, color : COLOR; float2 texcoord : TEXCOORD0; };
struct v2f { float4 vertex : SV_POSITION, color : COLOR; float2 texcoord : TEXCOORD0; };

float4 UnityFlipSprite(float3 p, float2 flip) { return float4(p * float3(flip, 1), 1); }
float4 SampleSpriteTexture(float2 uv) { return tex2D(_MainTex, uv); }

v2f SpriteVert(appdata_t v) {
    v2f result = { UnityObjectToClipPos(UnityFlipSprite(v.vertex, _Flip)), v.color * _Color * _RendererColor, v.texcoord };
#ifdef PIXELSNAP_ON
    result.vertex = UnityPixelSnap(result.vertex);
#endif
    return result;
}
float4 SpriteFrag(v2f i) : SV_Target {
    float4 color = i.color * SampleSpriteTexture(i.texcoord);
    return float4(color.rgb * color.a, color.a);
}
