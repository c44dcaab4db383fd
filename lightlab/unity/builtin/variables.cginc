// Unity's built-in variables. Those that are not static, and functions without a body, are
// supplied by forward/variables.py and forward/engine.py.
// In these files each declaration starts in the first column.

bool ll_gamma;
bool ll_tangentSpace;
bool ll_noAmbient;
bool ll_noReflections;
float ll_time;
float2 ll_frameSize;
float3 ll_clipPlanes;  // near, far, and 1 / far: 0 if the camera has no far plane
bool ll_orthographic;
float3 _WorldSpaceCameraPos;
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float4x4 unity_MatrixV;
float4x4 unity_MatrixInvV;
float4x4 unity_MatrixVP;
float4x4 glstate_matrix_projection;
float4 unity_WorldTransformParams;

float4 _LightColor0;
float4 _WorldSpaceLightPos0;
float4 _LightPositionRange;
float4x4 unity_WorldToLight;
sampler2D _LightTexture0;
sampler2D _LightTextureB0;
sampler2D _ShadowMapTexture;
float4 _SpecColor;
float4 _RendererColor = 1;  // This and the next are a sprite's.
float2 _Flip = 1;
float4 ll_vertexLightPositions[8];
float4 ll_vertexLightColors[8];
float4 unity_SHAr;
float4 unity_SHAg;
float4 unity_SHAb;
float4 unity_SHBr;
float4 unity_SHBg;
float4 unity_SHBb;
float4 unity_SHC;
TextureCube unity_SpecCube0;

float4 ll_objectToClip(float3 position);
float3 ll_objectToWorldNormal(float3 normal);
float3 ll_position();
float ll_shadow();
float ll_falloff(float3 position);
float3 ll_ambient(float3 normal);
float3 ll_harmonics(float3 normal);  // The same, in a pass whose lighting is set up.
float3 ll_reflection(float3 direction, float roughness);
float3 ll_vertexLighting(float3 position, float3 normal);
bool ll_isWrittenAsZero(float3 v);
float4 ll_undecoded(float4 texel);
float ll_byEdgeLength(float pixels);

// Time
static float4 _Time = ll_time * float4(0.05, 1, 2, 3);
static float4 _SinTime = sin(ll_time * float4(0.125, 0.25, 0.5, 1));
static float4 _CosTime = cos(ll_time * float4(0.125, 0.25, 0.5, 1));
static float4 unity_DeltaTime = float4(1 / 60.0, 60, 1 / 60.0, 60);

// The camera
static float4 _ScreenParams = float4(ll_frameSize, 1 + 1 / ll_frameSize);
static float4 _ProjectionParams = float4(1, ll_clipPlanes.xy, 1 / ll_clipPlanes.y);
static float2 ll_depthLine = float2(1 / ll_clipPlanes.x - ll_clipPlanes.z, ll_clipPlanes.z);
static float4 _ZBufferParams = float4(ll_depthLine * ll_clipPlanes.y, ll_depthLine);
static float4 unity_OrthoParams = float4(1 / UNITY_MATRIX_P._m00_m11, 0, ll_orthographic);
static float4x4 ll_flipZ = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
static float4x4 unity_WorldToCamera = mul(ll_flipZ, unity_MatrixV);
static float4x4 unity_CameraToWorld = mul(unity_MatrixInvV, ll_flipZ);
static float4x4 unity_CameraProjection = float4x4(
    UNITY_MATRIX_P[0], UNITY_MATRIX_P[1], UNITY_MATRIX_P[3] - 2 * UNITY_MATRIX_P[2], UNITY_MATRIX_P[3]);
static float4x4 unity_CameraInvProjection = ll_inverseProjection(unity_CameraProjection);
static int unity_StereoEyeIndex = 0;
static float4 unity_CameraWorldClipPlanes[6] = {
    ll_side(0, 1), ll_side(0, -1), ll_side(1, 1), ll_side(1, -1), ll_across(1, ll_clipPlanes.x), ll_across(-1, ll_clipPlanes.y) };

// Gribb and Hartmann 2001.
float4 ll_side(int axis, float way) {
    float4 plane = unity_MatrixVP[3] + way * unity_MatrixVP[axis];
    return plane / length(plane.xyz);
}
float4 ll_across(float way, float depth) { return -way * (unity_MatrixV[2] + float4(0, 0, 0, depth)); }

float4x4 ll_inverseProjection(float4x4 p) {
    float4 depth = float4(p._m33, -p._m23, -p._m32, p._m22) / (p._m22 * p._m33 - p._m23 * p._m32);
    return float4x4(1 / p._m00, 0, 0, 0, 0, 1 / p._m11, 0, 0, 0, 0, depth.xy, 0, 0, depth.zw);
}

// Matrices, with the names of Unity 5 and earlier
static float4x4 UNITY_MATRIX_M = unity_ObjectToWorld;
static float4x4 UNITY_MATRIX_V = unity_MatrixV;
static float4x4 UNITY_MATRIX_I_V = unity_MatrixInvV;
static float4x4 UNITY_MATRIX_P = glstate_matrix_projection;
static float4x4 UNITY_MATRIX_VP = unity_MatrixVP;
static float4x4 UNITY_MATRIX_MV = mul(unity_MatrixV, unity_ObjectToWorld);
static float4x4 UNITY_MATRIX_MVP = mul(unity_MatrixVP, unity_ObjectToWorld);
static float4x4 UNITY_MATRIX_T_MV = transpose(UNITY_MATRIX_MV);
static float4x4 UNITY_MATRIX_IT_MV = transpose(mul(unity_WorldToObject, unity_MatrixInvV));
static float4x4 UNITY_MATRIX_TEXTURE0 = mul(ll_flipZ, ll_flipZ);
static float4x4 _Object2World = unity_ObjectToWorld;
static float4x4 _World2Object = unity_WorldToObject;
static float4x4 _CameraToWorld = unity_CameraToWorld;
static float4x4 _WorldToCamera = unity_WorldToCamera;
static float4x4 _LightMatrix0 = unity_WorldToLight;
static float4 unity_Scale = 1;
static float4 unity_LODFade = 1;

// Ambient light and reflections
static float4 unity_AmbientSky = float4(ll_ambient(float3(0, 1, 0)), 1);
static float4 unity_AmbientGround = float4(ll_ambient(float3(0, -1, 0)), 1);
static float4 unity_AmbientEquator = float4(0.25 * (
    ll_ambient(float3(1, 0, 0)) + ll_ambient(float3(-1, 0, 0))
    + ll_ambient(float3(0, 0, 1)) + ll_ambient(float3(0, 0, -1))), 1);
static float4 UNITY_LIGHTMODEL_AMBIENT = unity_AmbientEquator
    + (unity_AmbientSky + unity_AmbientGround - 2 * unity_AmbientEquator) / 6;
static float4 glstate_lightmodel_ambient = UNITY_LIGHTMODEL_AMBIENT / 2;
static TextureCube unity_SpecCube1 = unity_SpecCube0;
static SamplerState samplerunity_SpecCube0 = unity_SpecCube0;
static float4 unity_SpecCube0_HDR = float4(1, 1, 0, 0);
static float4 unity_SpecCube1_HDR = float4(1, 1, 0, 0);
static float4 unity_SpecCube0_BoxMin = 1;
static float4 unity_SpecCube0_BoxMax = 1;
static float4 unity_SpecCube0_ProbePosition = 0;
static float4 unity_SpecCube1_BoxMin = 1;
static float4 unity_SpecCube1_BoxMax = 1;
static float4 unity_SpecCube1_ProbePosition = 0;
static float4 unity_IndirectSpecColor = UNITY_LIGHTMODEL_AMBIENT;
static SamplerState samplerunity_SpecCube1 = unity_SpecCube0;
static float4 unity_DynamicLightmapST = float4(1, 1, 0, 0);
static float4 unity_LightmapST = float4(1, 1, 0, 0);
static float4 unity_FogColor = 0;
static float4 unity_FogParams = 0;
static float4 _LightShadowData = 0;
static float4 unity_LightShadowBias = 0;

// Per-vertex lights: a position's w is 0 for a direction, and a colour's w is the falloff's factor.
static float4x4 ll_fourLights = transpose(float4x4(
    ll_vertexLightPositions[0], ll_vertexLightPositions[1],
    ll_vertexLightPositions[2], ll_vertexLightPositions[3]));
static float4 unity_4LightPosX0 = ll_fourLights[0];
static float4 unity_4LightPosY0 = ll_fourLights[1];
static float4 unity_4LightPosZ0 = ll_fourLights[2];
static float4 unity_4LightAtten0 = float4(
    ll_vertexLightColors[0].w, ll_vertexLightColors[1].w,
    ll_vertexLightColors[2].w, ll_vertexLightColors[3].w);
static float4 unity_LightColor[8] = ll_vertexLightColors;
static float4 unity_LightPosition[8] = {
    ll_inView(0), ll_inView(1), ll_inView(2), ll_inView(3), ll_inView(4), ll_inView(5), ll_inView(6), ll_inView(7) };
static float4 unity_LightAtten[8] = {
    ll_atten(0), ll_atten(1), ll_atten(2), ll_atten(3), ll_atten(4), ll_atten(5), ll_atten(6), ll_atten(7) };
static float4 unity_SpotDirection[8] = (float4[8])0;
float4 ll_inView(int light) { return mul(unity_MatrixV, ll_vertexLightPositions[light]); }
float4 ll_atten(int light) {
    float factor = ll_vertexLightColors[light].w;
    return float4(-1, 1, factor, 25 / max(factor, 1e-30));
}

// The colour space
static float4 unity_ColorSpaceGrey = ll_gamma ? 0.5 : float4(GammaToLinearSpaceExact(0.5).xxx, 0.5);
static float4 unity_ColorSpaceDouble = ll_gamma ? 2 : float4(GammaToLinearSpaceExact(2).xxx, 2);
static float ll_dielectric = ll_gamma ? 0.220916301 : 0.04;
static float4 unity_ColorSpaceDielectricSpec = float4(ll_dielectric.xxx, 1 - ll_dielectric);
static float4 unity_ColorSpaceLuminance =
    ll_gamma ? float4(0.22, 0.707, 0.071, 0) : float4(0.0396819152, 0.458021790, 0.00609653955, 1);
