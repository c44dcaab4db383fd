// Ambient and per-vertex light, and the lighting functions that surface shaders can name.

struct SurfaceOutput { float3 Albedo, Normal, Emission; float Specular, Gloss, Alpha; };
struct UnityLight { float3 color, dir; float ndotl; };
struct UnityIndirect { float3 diffuse, specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct UnityGIInput {
    UnityLight light;
    float3 worldPos, worldViewDir;
    float atten;
    float3 ambient;
    float4 lightmapUV, boxMin[2], boxMax[2], probePosition[2], probeHDR[2];
};
struct Unity_GlossyEnvironmentData { float roughness; float3 reflUVW; };

// With w = 0, or a normal that is not of unit length, the bands are weighted as in a polynomial.
float3 ShadeSH9(float4 n) {
    if (ll_isWrittenAsZero(n.xyz)) return n.w * ll_constantBand;
    if (n.w == 1) return ll_harmonics(n.xyz);
    return ll_harmonics(n.xyz) + (n.w - 1) * ll_constantBand;
}
// An ambient cube is no such polynomial, and gives nothing at 0.
static float3 ll_constantBand = any(ll_harmonics(0)) ? ll_harmonics(0) : float3(unity_SHAr.w, unity_SHAg.w, unity_SHAb.w);
float3 SHEvalLinearL0L1(float4 n) { return mul(float3x4(unity_SHAr, unity_SHAg, unity_SHAb), n); }
float3 SHEvalLinearL2(float4 n) {
    float3 products = mul(float3x4(unity_SHBr, unity_SHBg, unity_SHBb), n.xyzz * n.yzzx);
    return products + unity_SHC.rgb * (n.x * n.x - n.y * n.y);
}
float3 ShadeSHPerVertex(float3 normal, float3 ambient) { return ambient; }
float3 ShadeSHPerPixel(float3 normal, float3 ambient, float3 position) { return ambient + ll_harmonics(normal); }
float3 ShadeSHPerPixel(float3 normal, float3 ambient) { return ambient + ll_harmonics(normal); }

float3 Shade4PointLights(
    float4 x, float4 y, float4 z, float3 color0, float3 color1, float3 color2, float3 color3,
    float4 falloff, float3 position, float3 normal
) {
    float3 colors[4] = { color0, color1, color2, color3 };
    float3 total = 0;
    for (int i = 0; i < 4; i++) {
        float3 toLight = float3(x[i], y[i], z[i]) - position;
        float squared = max(dot(toLight, toLight), 1e-6);
        total += colors[i] * (max(dot(toLight, normal) * rsqrt(squared), 0) / (1 + squared * falloff[i]));
    }
    return total;
}
float3 ShadeVertexLights(float4 vertex, float3 normal) {
    return UNITY_LIGHTMODEL_AMBIENT.rgb + ll_vertexLighting(ll_toWorld(vertex), ll_objectToWorldNormal(normal));
}
float3 ShadeVertexLightsFull(float4 vertex, float3 normal, int count, bool spots) {
    return ShadeVertexLights(vertex, normal);
}

float UnitySpotCookie(float4 inLight) { return tex2D(_LightTexture0, 0.5 + inLight.xy / inLight.w).a; }
float UnitySpotAttenuate(float3 inLight) { return tex2D(_LightTextureB0, dot(inLight, inLight)).r; }

void ResetUnityLight(out UnityLight light) { light.dir = float3(0, 1, 0); }
void ResetUnityGI(out UnityGI gi) { ResetUnityLight(gi.light); }
float3 BoxProjectedCubemapDirection(float3 direction, float3 position, float4 probe, float4 low, float4 high) {
    if (probe.w <= 0) return direction;
    direction = normalize(direction);
    float3 reach = ((direction > 0 ? high.xyz : low.xyz) - position) / direction;
    return position - probe.xyz + direction * min(reach.x, min(reach.y, reach.z));
}
Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 toEye, float3 normal, float3 f0) {
    Unity_GlossyEnvironmentData result = { 1 - smoothness, reflect(-toEye, normal) };
    return result;
}
float perceptualRoughnessToMipmapLevel(float roughness) { return roughness * UNITY_SPECCUBE_LOD_STEPS; }
float3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(cube), float4 how, Unity_GlossyEnvironmentData glossy) {
    float level = perceptualRoughnessToMipmapLevel(glossy.roughness * (1.7 - 0.7 * glossy.roughness));
    return DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(cube, glossy.reflUVW, level), how);
}
float3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(cube), float4 how, float3 direction, float roughness) {
    Unity_GlossyEnvironmentData glossy = { roughness, direction };
    return Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(cube), how, glossy);
}
float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData glossy) {
    if (ll_noReflections) return unity_IndirectSpecColor.rgb * occlusion;
    return ll_reflection(glossy.reflUVW, glossy.roughness) * occlusion;
}
float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData glossy) {
    return UnityGI_IndirectSpecular(data, occlusion, glossy);
}
UnityGI UnityGI_Base(UnityGIInput data, float occlusion, float3 normal) {
    UnityGI gi = { data.light, (data.ambient + !ll_noAmbient * ll_harmonics(normal)) * occlusion, 0, 0, 0 };
    gi.light.color *= data.atten;
    return gi;
}
UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal) {
    return UnityGI_Base(data, occlusion, normal);
}
UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 normal, Unity_GlossyEnvironmentData glossy) {
    UnityGI gi = UnityGI_Base(data, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(data, occlusion, glossy);
    return gi;
}
UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float smoothness, float3 normal, bool reflections = true) {
    if (!reflections) return UnityGI_Base(data, occlusion, normal);
    return UnityGlobalIllumination(data, occlusion, normal, UnityGlossyEnvironmentSetup(smoothness, data.worldViewDir, normal, 0));
}

float LambertTerm(float3 normal, float3 toLight) { return saturate(dot(normal, toLight)); }
float BlinnTerm(float3 normal, float3 halfway) { return saturate(dot(normal, halfway)); }

float4 UnityLambertLight(SurfaceOutput s, UnityLight light) {
    return float4(s.Albedo * light.color * max(dot(s.Normal, light.dir), 0), s.Alpha);
}
float4 LightingLambert(SurfaceOutput s, UnityGI gi) {
    return UnityLambertLight(s, gi.light) + float4(s.Albedo * gi.indirect.diffuse, 0);
}
void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGI_Base(data, 1, s.Normal); }

float4 UnityBlinnPhongLight(SurfaceOutput s, float3 toEye, UnityLight light) {
    float highlight = s.Gloss * pow(max(dot(s.Normal, normalize(light.dir + toEye)), 0), 128 * s.Specular);
    return UnityLambertLight(s, light) + float4(light.color * _SpecColor.rgb * highlight, 0);
}
float4 LightingBlinnPhong(SurfaceOutput s, float3 toEye, UnityGI gi) {
    return UnityBlinnPhongLight(s, toEye, gi.light) + float4(s.Albedo * gi.indirect.diffuse, 0);
}
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGI_Base(data, 1, s.Normal); }
