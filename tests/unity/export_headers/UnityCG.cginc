#include "engine.hlsl"

float4x4 unity_WorldToObject;
float4 unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0, unity_4LightAtten0;
float4 unity_LightColor[8];

#define UNITY_PI 3.14
#define UNITY_FOG_COORDS(slot) float fogCoord : TEXCOORD##slot;
#define UNITY_TRANSFER_FOG(output, position) output.fogCoord = position.z
#define UNITY_APPLY_FOG(amount, color) color.rgb *= amount
#define UNITY_APPLY_FOG_COLOR(amount, color, fog) color.rgb += amount * (fog).rgb

float4 UnityObjectToClipPos(float4 position) { return 0; }
float3 UnityObjectToWorldNormal(float3 normal) { return 0; }
float3 UnityObjectToWorldDir(float3 direction) { return 0; }
float3 UnityWorldSpaceLightDir(float3 position) { return 0; }
float3 ShadeSH9(float4 normal) { return 0; }
float4 UnityClipSpaceShadowCasterPos(float4 position, float3 normal) { return 0; }
float4 UnityApplyLinearShadowBias(float4 position) { return 0; }
