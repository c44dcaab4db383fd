// Vertex formats, changes of space, and colour.

struct appdata_base { float4 vertex : POSITION; float3 normal : NORMAL; float4 texcoord : TEXCOORD0; };
struct appdata_tan {
    float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};
struct appdata_full {
    float4 vertex : POSITION; float4 tangent : TANGENT; float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0, texcoord1 : TEXCOORD1, texcoord2 : TEXCOORD2, texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};
struct appdata_img { float4 vertex : POSITION; float2 texcoord : TEXCOORD0; };
struct v2f_img { float4 pos : SV_POSITION; float2 uv : TEXCOORD0; };

v2f_img vert_img(appdata_img v) {
    v2f_img result = { ll_objectToClip(v.vertex), v.texcoord };
    return result;
}

float3 ll_point(float4x4 transform, float3 p) { return mul(transform, float4(p, 1)).xyz; }
float3 ll_toWorld(float3 p) { return ll_point(unity_ObjectToWorld, p); }

float4 UnityObjectToClipPos(float3 p) { return ll_objectToClip(p); }
float3 UnityObjectToViewPos(float3 p) { return ll_point(unity_MatrixV, ll_toWorld(p)); }
float3 UnityWorldToViewPos(float3 p) { return ll_point(unity_MatrixV, p); }
float4 UnityWorldToClipPos(float3 p) { return mul(unity_MatrixVP, float4(p, 1)); }
float4 UnityViewToClipPos(float3 p) { return mul(UNITY_MATRIX_P, float4(p, 1)); }
float4 ll_longWay1(float4 p) { return mul(UNITY_MATRIX_MVP, p); }
float4 ll_longWay2(float4 p) { return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, p)); }
float4 ll_longWay3(float4 p) { return mul(UNITY_MATRIX_P, mul(UNITY_MATRIX_MV, p)); }
float4 ll_longWay4(float4 p) { return mul(UNITY_MATRIX_P, mul(UNITY_MATRIX_V, mul(unity_ObjectToWorld, p))); }
float3 UnityObjectToWorldDir(float3 d) { return normalize(mul((float3x3)unity_ObjectToWorld, d)); }
float3 UnityWorldToObjectDir(float3 d) { return normalize(mul((float3x3)unity_WorldToObject, d)); }
float3 UnityObjectToWorldNormal(float3 n) { return ll_objectToWorldNormal(n); }
float2 TransformViewToProjection(float2 v) { return mul((float2x2)UNITY_MATRIX_P, v); }
float3 TransformViewToProjection(float3 v) { return mul((float3x3)UNITY_MATRIX_P, v); }

float3 UnityWorldSpaceViewDir(float3 p) { return _WorldSpaceCameraPos - p; }
float3 WorldSpaceViewDir(float4 p) { return _WorldSpaceCameraPos - mul(unity_ObjectToWorld, p).xyz; }
float3 ObjSpaceViewDir(float4 p) { return ll_point(unity_WorldToObject, _WorldSpaceCameraPos) - p.xyz; }
float3 UnityWorldSpaceLightDir(float3 p) { return _WorldSpaceLightPos0.xyz - p * _WorldSpaceLightPos0.w; }
float3 WorldSpaceLightDir(float4 p) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, p)); }
float3 ObjSpaceLightDir(float4 p) {
    return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz - p.xyz * _WorldSpaceLightPos0.w;
}

float4 ComputeScreenPos(float4 p) { return float4((p.xy + p.w) / 2, p.zw); }
float4 ComputeNonStereoScreenPos(float4 p) { return ComputeScreenPos(p); }
float4 ComputeGrabScreenPos(float4 p) { return ComputeScreenPos(p); }
float4 UnityPixelSnap(float4 p) {
    float2 pixels = _ScreenParams.xy / 2;
    return float4(round(p.xy / p.w * pixels) / pixels * p.w, p.zw);
}
float Linear01Depth(float z) { return 1 / dot(_ZBufferParams.xy, float2(z, 1)); }
float LinearEyeDepth(float z) { return 1 / dot(_ZBufferParams.zw, float2(z, 1)); }
float2 MultiplyUV(float4x4 transform, float2 uv) { return mul(transform, float4(uv, 0, 0)).xy; }

float4 UnityClipSpaceShadowCasterPos(float3 p, float3 normal) { return ll_objectToClip(p); }
float4 UnityApplyLinearShadowBias(float4 p) { return p; }
float4 UnityEncodeCubeShadowDepth(float depth) { return depth; }
v2f_img vertShadowCaster(appdata_img v) { return vert_img(v); }
float4 fragShadowCaster() : SV_Target { return 0; }
float UnityGet2DClipping(float2 p, float4 box) { return all(p >= box.xy && p <= box.zw); }

float3 Unity_SafeNormalize(float3 v) { return v * rsqrt(max(dot(v, v), 0.001)); }
float3 NormalizePerVertexNormal(float3 n) { return n; }
float3 NormalizePerPixelNormal(float3 n) { return normalize(n); }
float3x3 CreateTangentToWorldPerVertex(float3 normal, float3 tangent, float handedness) {
    return float3x3(tangent, cross(normal, tangent) * handedness * unity_WorldTransformParams.w, normal);
}

// A normal map's x is in red or in alpha, the other being 1, and z is worked out.
float3 UnpackScaleNormal(float4 texel, float scale) {
    texel = ll_undecoded(texel);
    float2 across = (float2(texel.r * texel.a, texel.g) * 2 - 1) * scale;
    return float3(across, sqrt(1 - saturate(dot(across, across))));
}
float3 UnpackNormalWithScale(float4 texel, float scale) { return UnpackScaleNormal(texel, scale); }
float3 UnpackNormal(float4 texel) { return UnpackScaleNormal(texel, 1); }
float3 UnpackNormalmapRGorAG(float4 texel) { return UnpackScaleNormal(texel, 1); }
float3 UnpackNormalDXT5nm(float4 texel) { return UnpackScaleNormal(texel, 1); }
float3 UnpackScaleNormalRGorAG(float4 texel, float scale) { return UnpackScaleNormal(texel, scale); }
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }
float2 ParallaxOffset(float height, float scale, float3 toEye) {
    toEye = normalize(toEye);
    return (height - 0.5) * scale * toEye.xy / (toEye.z + 0.42);
}
float2 ParallaxOffset1Step(float height, float scale, float3 toEye) {
    return ParallaxOffset(height, scale, toEye);
}

bool IsGammaSpace() { return ll_gamma; }
float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }
float GammaToLinearSpaceExact(float x) {
    return x <= 0.04045 ? x / 12.92 : x < 1 ? pow((x + 0.055) / 1.055, 2.4) : pow(x, 2.2);
}
float LinearToGammaSpaceExact(float x) {
    return x <= 0.0031308 ? 12.92 * max(x, 0) : x < 1 ? 1.055 * pow(x, 1 / 2.4) - 0.055 : pow(x, 1 / 2.2);
}
// Ian Taylor's two approximations to sRGB.
float3 GammaToLinearSpace(float3 c) { return ((0.305306011 * c + 0.682171111) * c + 0.012522878) * c; }
float3 LinearToGammaSpace(float3 c) { return max(1.055 * pow(max(c, 0), 1 / 2.4) - 0.055, 0); }
float3 DecodeHDR(float4 texel, float4 how) {
    float multiplier = lerp(1, texel.a, how.w);
    return texel.rgb * how.x * (ll_gamma ? multiplier : pow(multiplier, how.y));
}

// A fraction as digits in base 255.
float4 EncodeFloatRGBA(float x) {
    float4 digits = frac(x * float4(1, 255, 255 * 255, 255 * 255 * 255));
    return digits - digits.yzww / 255;
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 255 * 255, 255 * 255 * 255)); }
float2 EncodeFloatRG(float x) { return float2(EncodeFloatRGBA(x).x, frac(x * 255)); }
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }

// A view-space normal by stereographic projection, and a depth from 0 to 1.
float2 EncodeViewNormalStereo(float3 n) { return 0.5 + n.xy / (3.5554 * (1 + n.z)); }
float3 DecodeViewNormalStereo(float4 code) {
    float2 p = 3.5554 * (code.xy - 0.5);
    return float3(2 * p, 1 - dot(p, p)) / (1 + dot(p, p));
}
float4 EncodeDepthNormal(float depth, float3 n) { return float4(EncodeViewNormalStereo(n), EncodeFloatRG(depth)); }
void DecodeDepthNormal(float4 code, out float depth, out float3 n) {
    depth = DecodeFloatRG(code.zw);
    n = DecodeViewNormalStereo(code);
}

float Pow4(float x) { return pow(x, 4); }
float2 Pow4(float2 x) { return pow(x, 4); }
float3 Pow4(float3 x) { return pow(x, 4); }
float4 Pow4(float4 x) { return pow(x, 4); }
float Pow5(float x) { return pow(x, 5); }
float2 Pow5(float2 x) { return pow(x, 5); }
float3 Pow5(float3 x) { return pow(x, 5); }
float4 Pow5(float4 x) { return pow(x, 5); }
float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LerpOneTo(float x, float t) { return lerp(1, x, t); }
float3 LerpWhiteTo(float3 color, float t) { return lerp(1, color, t); }
