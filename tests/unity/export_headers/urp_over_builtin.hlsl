// URP's names, computed from the built-in pipeline's, so that lightlab can draw a URP shader.
// The one additional light is directional, and comes from the test.
float3 _FillDirection, _FillColor;

#define PI UNITY_PI
#define _ScaledScreenParams _ScreenParams
#define TEXTURE2D(name) Texture2D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLE_TEXTURECUBE SAMPLE_TEXTURE2D
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(image, state, at) image.Sample(state, at)
#define SAMPLE_TEXTURE2D_LOD(image, state, at, level) image.SampleLevel(state, at, level)
#define TransformObjectToWorldNormal UnityObjectToWorldNormal
#define TransformObjectToWorldDir UnityObjectToWorldDir
#define TransformWorldToHClip UnityWorldToClipPos
#define TransformWorldToShadowCoord(position) 0
#define ApplyShadowBias(position, normal, direction) position
#define GetNormalizedScreenSpaceUV(position) 0
#define ComputeFogFactor(depth) 0
#define MixFog(color, factor) color
#define SampleSH(normal) ShadeSH9(float4(normal, 1))
#define GetAdditionalLightsCount() 1
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; lightIndex++) {
#define LIGHT_LOOP_END }

struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };
struct Light { float3 direction, color; float distanceAttenuation, shadowAttenuation; };

Light GetMainLight(float4 shadowCoord, float3 position, float4 mask) {
    Light light = { _WorldSpaceLightPos0.xyz, _LightColor0.rgb, 1, SHADOW_ATTENUATION(0) };
    return light;
}

Light GetMainLight() { return GetMainLight(0, 0, 0); }

Light GetAdditionalLight(uint index, float3 position, float4 mask) {
    Light light = { normalize(_FillDirection), 2 * _FillColor, 0.5, 1 };
    return light;
}

float3 GlossyEnvironmentReflection(float3 direction, float3 position, float roughness, float occlusion, float2 uv) {
    Unity_GlossyEnvironmentData data = { roughness, direction };
    return occlusion * Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), unity_SpecCube0_HDR, data);
}
