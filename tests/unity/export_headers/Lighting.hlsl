#define MAX_VISIBLE_LIGHTS 256
#define LIGHT_LOOP_END }
#if defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
#define URP_FP_DIRECTIONAL_LIGHTS_COUNT 2
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < inputData.positionWS.x; lightIndex++) {
#else
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0; lightIndex < count; lightIndex++) {
#endif

struct Light { float3 direction; float3 color; float distanceAttenuation; float shadowAttenuation; };
Light GetMainLight() { return (Light)0; }
Light GetMainLight(float4 shadowCoord, float3 position, float4 mask) { return (Light)0; }
Light GetAdditionalLight(uint index, float3 position, float4 mask) { return (Light)0; }
int GetAdditionalLightsCount() { return 0; }
float4 TransformWorldToShadowCoord(float3 position) { return 0; }
float3 ApplyShadowBias(float3 position, float3 normal, float3 direction) { return 0; }
float3 SampleSH(float3 normal) { return 0; }
float3 GlossyEnvironmentReflection(float3 direction, float3 position, float roughness, float occlusion, float2 uv) { return 0; }
