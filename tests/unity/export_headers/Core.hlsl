#include "engine.hlsl"

float4 _ScaledScreenParams;

#define PI 3.14
#define real float
#define UNITY_LOOP [loop]
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE 1.0
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define TEXTURECUBE(name) TextureCube name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(image, state, at) image.Sample(state, at)
#define SAMPLE_TEXTURE2D_LOD(image, state, at, level) image.SampleLevel(state, at, level)
#define SAMPLE_TEXTURECUBE(image, state, at) image.Sample(state, at)
#define SAMPLE_TEXTURECUBE_LOD(image, state, at, level) image.SampleLevel(state, at, level)

struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };
float3 TransformObjectToWorldNormal(float3 normal) { return 0; }
float3 TransformObjectToWorldDir(float3 direction) { return 0; }
float4 TransformWorldToHClip(float3 position) { return 0; }
float2 GetNormalizedScreenSpaceUV(float4 position) { return 0; }
float ComputeFogFactor(float depth) { return 0; }
float InitializeInputDataFog(float4 position, float factor) { return 0; }
float3 MixFog(float3 color, float factor) { return 0; }
float2 PackNormalOctQuadEncode(float3 normal) { return 0; }
float3 PackFloat2To888(float2 pair) { return 0; }
