float4 _LightColor0, _SpecColor, unity_SpecCube0_HDR;
TextureCube unity_SpecCube0;
SamplerState samplerunity_SpecCube0;

#define UNITY_PASS_TEXCUBE(cube) cube, sampler##cube

struct Unity_GlossyEnvironmentData { float roughness; float3 reflUVW; };
float3 Unity_GlossyEnvironment(TextureCube cube, SamplerState state, float4 hdr, Unity_GlossyEnvironmentData data) { return 0; }
