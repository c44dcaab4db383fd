// Macros under Unity's names, as on a desktop Direct3D 11 card with no fog, lightmaps, instancing
// or stereo, except that y runs up as in OpenGL.
// Every program has them. Names that start with ll_ are this library's own.

// The platform
#define SHADER_API_D3D11 1
#define SHADER_API_DESKTOP 1
#define SHADER_TARGET 35
#define UNITY_VERSION 201941
#define UNITY_COMPILER_HLSL 1
#define UNITY_REVERSED_Z 1
#define UNITY_NEAR_CLIP_VALUE (1.0)
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(depth) max((1 - (depth) / _ProjectionParams.y) * _ProjectionParams.z, 0)
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_FASTOPT
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_PROJ_COORD(coordinates) coordinates
#define UNITY_ATTEN_CHANNEL r
#define UNITY_SHOULD_SAMPLE_SH (defined(LIGHTPROBE_SH))

// Numbers
#define UNITY_PI 3.141592653589793
#define UNITY_TWO_PI 6.283185307179586
#define UNITY_FOUR_PI 12.566370614359172
#define UNITY_HALF_PI 1.5707963267948966
#define UNITY_INV_PI 0.3183098861837907
#define UNITY_INV_TWO_PI 0.15915494309189535
#define UNITY_INV_FOUR_PI 0.07957747154594767
#define UNITY_INV_HALF_PI 0.6366197723675814
#define HALF_MAX 65504.0
#define UNITY_HALF_MIN 6.103515625e-5
#define UNITY_SPECCUBE_LOD_STEPS 6

// Textures
#define TRANSFORM_TEX(uv, texture) (uv.xy * texture##_ST.xy + texture##_ST.zw)
#define TRANSFORM_UV(index) v.texcoord.xy
#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_HALF(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_FLOAT(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_DECLARE_TEXCUBE(name) TextureCube name; SamplerState sampler##name
#define UNITY_DECLARE_TEXCUBE_NOSAMPLER(name) TextureCube name
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_DECLARE_TEX2D_NOSAMPLER_HALF(name) Texture2D name
#define UNITY_DECLARE_TEX2D_NOSAMPLER_FLOAT(name) Texture2D name
#define UNITY_ARGS_TEX2D(name) Texture2D name, SamplerState sampler##name
#define UNITY_PASS_TEX2D(name) name, sampler##name
#define UNITY_ARGS_TEXCUBE(name) TextureCube name, SamplerState sampler##name
#define UNITY_PASS_TEXCUBE(name) name, sampler##name
#define UNITY_PASS_TEXCUBE_SAMPLER(name, other) name, sampler##other
#define UNITY_SAMPLE_TEX2D(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEX2D_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, other, at) name.Sample(sampler##other, at)
#define UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, other, at, level) name.SampleLevel(sampler##other, at, level)
#define UNITY_SAMPLE_TEXCUBE(name, at) UNITY_SAMPLE_TEX2D(name, at)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, at, level) UNITY_SAMPLE_TEX2D_LOD(name, at, level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(name, other, at) UNITY_SAMPLE_TEX2D_SAMPLER(name, other, at)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(name, other, at, level) UNITY_SAMPLE_TEX2D_SAMPLER_LOD(name, other, at, level)
#define UNITY_SAMPLE_TEX3D(name, at) UNITY_SAMPLE_TEX2D(name, at)
#define UNITY_SAMPLE_TEX2DARRAY(name, at) UNITY_SAMPLE_TEX2D(name, at)
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, at) tex2D(name, at)
#define UNITY_SAMPLE_1CHANNEL(name, at) tex2D(name, at).r
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define SAMPLE_DEPTH_TEXTURE(name, at) tex2D(name, at).r
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, at) tex2Dproj(name, at).r
#define SAMPLE_DEPTH_TEXTURE_LOD(name, at) tex2Dlod(name, at).r

// Vertices
#define SCALED_NORMAL v.normal
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)
#define COMPUTE_EYEDEPTH(depth) depth = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z / _ProjectionParams.z)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define DECODE_EYEDEPTH(depth) LinearEyeDepth(depth)
#define UNITY_TRANSFER_DEPTH(depth)
#define UNITY_OUTPUT_DEPTH(depth) return 0
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0

// Light and shadow. Both are found from where the pixel is, so nothing needs to be passed along.
#define SHADOW_COORDS(index) float4 _ShadowCoord : ll_SHADOW;
#define UNITY_SHADOW_COORDS(index) SHADOW_COORDS(index)
#define LIGHTING_COORDS(light, shadow) SHADOW_COORDS(shadow)
#define UNITY_LIGHTING_COORDS(light, shadow) SHADOW_COORDS(shadow)
#define DECLARE_LIGHT_COORDS(index)
#define COMPUTE_LIGHT_COORDS(output)
#define TRANSFER_SHADOW(output) ;
#define UNITY_TRANSFER_SHADOW(output, uv) ;
#define TRANSFER_VERTEX_TO_FRAGMENT(output) ;
#define UNITY_TRANSFER_LIGHTING(output, uv) ;
#define UNITY_DECLARE_SHADOWMAP(name) sampler2D name
#define unitySampleShadow(coordinates) ll_shadow()
#define SHADOW_ATTENUATION(input) ll_shadow()
#define UNITY_SHADOW_ATTENUATION(input, position) ll_shadow()
#define LIGHT_ATTENUATION(input) (ll_falloff(ll_position()) * ll_shadow())
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = ll_falloff(position) * ll_shadow();
#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
#define UNITY_BRDF_GGX 1
#define UNITY_CONSERVE_ENERGY 1
#define UNITY_BRDF_PBS BRDF1_Unity_PBS
#define UNITY_GI(gi, s, data) gi = UnityGlobalIllumination(data, s.Occlusion, s.Smoothness, s.Normal)
#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4

// Casting shadows. The renderer applies its own bias.
#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NOPOS(output, position) position = UnityObjectToClipPos(v.vertex);
#define TRANSFER_SHADOW_CASTER(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER(output)
#define SHADOW_CASTER_FRAGMENT(input) return 0;

// Surface shaders
#define INTERNAL_DATA float3x3 ll_tangentToWorld;
#define WorldNormalVector(input, normal) mul(input.ll_tangentToWorld, normal)
#define WorldReflectionVector(input, normal) \
    (ll_tangentSpace ? reflect(input.worldRefl, WorldNormalVector(input, normal)) : input.worldRefl)

// Fog is off.
#define UNITY_FOG_COORDS(index)
#define UNITY_FOG_COORDS_PACKED(index, type)
#define UNITY_TRANSFER_FOG(output, position)
#define UNITY_EXTRACT_FOG(input)
#define UNITY_FOG_LERP_COLOR(color, fog, clear) color.rgb = lerp((fog).rgb, (color).rgb, saturate(clear))
#define UNITY_APPLY_FOG(coordinate, color)
#define UNITY_APPLY_FOG_COLOR(coordinate, color, fog)
#define UNITY_CALC_FOG_FACTOR(coordinate) float unityFogFactor = 1
#define UNITY_CALC_FOG_FACTOR_RAW(coordinate) float unityFogFactor = 1
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)

// There is one instance and one eye.
#define UNITY_INSTANCE_ID
#define unity_InstanceID 0
#define DEFAULT_UNITY_SETUP_INSTANCE_ID(input)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_TRANSFER_INSTANCE_ID(input, output)
#define UNITY_INSTANCING_BUFFER_START(name)
#define UNITY_INSTANCING_BUFFER_END(name)
#define UNITY_INSTANCING_CBUFFER_START(name)
#define UNITY_INSTANCING_CBUFFER_END
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;
#define UNITY_ACCESS_INSTANCED_PROP(...) (ll_SECOND(__VA_ARGS__, __VA_ARGS__))
#define ll_SECOND(first, second, ...) second
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define UnityStereoScreenSpaceUVAdjust(uv, st) ((uv).xy * (st).xy + (st).zw)
