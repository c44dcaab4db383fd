// As in Unity, a variable exists only for the kinds of light that use it.
#if defined(POINT_COOKIE)
samplerCUBE _LightTexture0;
#elif defined(POINT) || defined(SPOT) || defined(DIRECTIONAL_COOKIE)
sampler2D _LightTexture0;
#endif
#if defined(POINT) || defined(SPOT) || defined(POINT_COOKIE) || defined(DIRECTIONAL_COOKIE)
float4x4 unity_WorldToLight;
#endif
#if defined(SPOT) || defined(POINT_COOKIE)
sampler2D _LightTextureB0;
#endif

#define UNITY_SHADOW_COORDS(slot) float4 _ShadowCoord : TEXCOORD##slot;
#define UNITY_TRANSFER_SHADOW(output, uv) output._ShadowCoord = output.pos + v.vertex;
#define UNITY_SHADOW_ATTENUATION(input, position) (input._ShadowCoord.x + position.z)
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = UNITY_SHADOW_ATTENUATION(input, position);
