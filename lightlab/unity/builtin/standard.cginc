// The Standard and StandardSpecular lighting functions, and the terms they are made of.

struct SurfaceOutputStandard { float3 Albedo, Normal, Emission; float Metallic, Smoothness, Occlusion, Alpha; };
struct SurfaceOutputStandardSpecular { float3 Albedo, Specular, Normal, Emission; float Smoothness, Occlusion, Alpha; };
bool ll_premultiplied;
bool ll_noHighlights;

float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float SmoothnessToRoughness(float smoothness) { return pow(1 - smoothness, 2); }
float PerceptualRoughnessToRoughness(float roughness) { return roughness * roughness; }
float RoughnessToPerceptualRoughness(float alpha) { return sqrt(alpha); }
float PerceptualRoughnessToSpecPower(float roughness) { return max(2 / max(pow(roughness, 4), 1e-4) - 2, 1e-4); }

// Schlick 1994.
float3 FresnelLerp(float3 f0, float3 f90, float cosine) { return lerp(f0, f90, pow(1 - cosine, 5)); }
float3 FresnelLerpFast(float3 f0, float3 f90, float cosine) { return lerp(f0, f90, pow(1 - cosine, 4)); }
float3 FresnelTerm(float3 f0, float cosine) { return FresnelLerp(f0, 1, cosine); }

// Burley 2012, without the 1 / pi.
float DisneyDiffuse(float nDotV, float nDotL, float lDotH, float roughness) {
    float2 gains = 1 + (2 * roughness * lDotH * lDotH - 0.5) * pow(1 - float2(nDotL, nDotV), 5);
    return gains.x * gains.y;
}
// Walter et al. 2007.
float GGXTerm(float nDotH, float alpha) {
    float squared = alpha * alpha;
    return squared / (UNITY_PI * (pow((nDotH * squared - nDotH) * nDotH + 1, 2) + 1e-7));
}
// Heitz 2014, with the square roots replaced by straight lines.
float SmithJointGGXVisibilityTerm(float nDotL, float nDotV, float alpha) {
    return 0.5 / (lerp(2 * nDotL * nDotV, nDotL + nDotV, alpha) + 1e-5);
}
float SmithVisibilityTerm(float nDotL, float nDotV, float k) { return 1 / (lerp(nDotL, 1, k) * lerp(nDotV, 1, k) + 1e-5); }
float SmithBeckmannVisibilityTerm(float nDotL, float nDotV, float alpha) {
    return SmithVisibilityTerm(nDotL, nDotV, alpha * sqrt(2 / UNITY_PI)) / 4;
}
float NDFBlinnPhongNormalizedTerm(float nDotH, float gloss) { return pow(nDotH, gloss) * (gloss + 2) / UNITY_TWO_PI; }

float4 BRDF1_Unity_PBS(
    float3 albedo, float3 f0, float unreflected, float smoothness, float3 normal, float3 toEye,
    UnityLight light, UnityIndirect indirect
) {
    float roughness = 1 - smoothness, alpha = max(roughness * roughness, 0.002);
    float3 halfway = Unity_SafeNormalize(light.dir + toEye);
    float nDotV = abs(dot(normal, toEye)), nDotL = DotClamped(normal, light.dir);
    float lDotH = DotClamped(light.dir, halfway);
    float lobe = UNITY_PI * SmithJointGGXVisibilityTerm(nDotL, nDotV, alpha) * GGXTerm(DotClamped(normal, halfway), alpha);
    if (ll_gamma) lobe = sqrt(max(lobe, 1e-4));
    if (ll_noHighlights) lobe = 0;
    float3 direct = albedo * DisneyDiffuse(nDotV, nDotL, lDotH, roughness) + lobe * any(f0) * FresnelTerm(f0, lDotH);
    float dimming = ll_gamma ? 1 - 0.28 * alpha * roughness : 1 / (1 + alpha * alpha);
    float3 mirrored = dimming * FresnelLerp(f0, saturate(smoothness + 1 - unreflected), nDotV);
    return float4(direct * nDotL * light.color + albedo * indirect.diffuse + mirrored * indirect.specular, 1);
}

float SpecularStrength(float3 f0) { return max(f0.r, max(f0.g, f0.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return (1 - ll_dielectric) * (1 - metallic); }
float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 f0, out float unreflected) {
    f0 = lerp(ll_dielectric, albedo, metallic);
    unreflected = OneMinusReflectivityFromMetallic(metallic);
    return albedo * unreflected;
}
float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 f0, out float unreflected) {
    unreflected = 1 - SpecularStrength(f0);
    return albedo * unreflected;
}
// What a see-through surface reflects is not seen through.
float3 PreMultiplyAlpha(float3 albedo, float alpha, float unreflected, out float coverage) {
    coverage = ll_premultiplied ? 1 - unreflected * (1 - alpha) : alpha;
    return ll_premultiplied ? albedo * alpha : albedo;
}

float4 ll_standard(float3 albedo, float3 f0, float unreflected, float smoothness, float alpha, float3 normal, float3 toEye, UnityGI gi) {
    albedo = PreMultiplyAlpha(albedo, alpha, unreflected, alpha);
    return float4(BRDF1_Unity_PBS(albedo, f0, unreflected, smoothness, normalize(normal), toEye, gi.light, gi.indirect).rgb, alpha);
}
float4 LightingStandard(SurfaceOutputStandard s, float3 toEye, UnityGI gi) {
    float3 f0;
    float unreflected;
    float3 albedo = DiffuseAndSpecularFromMetallic(s.Albedo, s.Metallic, f0, unreflected);
    return ll_standard(albedo, f0, unreflected, s.Smoothness, s.Alpha, s.Normal, toEye, gi);
}
float4 LightingStandardSpecular(SurfaceOutputStandardSpecular s, float3 toEye, UnityGI gi) {
    float unreflected;
    float3 albedo = EnergyConservationBetweenDiffuseAndSpecular(s.Albedo, s.Specular, unreflected);
    return ll_standard(albedo, s.Specular, unreflected, s.Smoothness, s.Alpha, s.Normal, toEye, gi);
}
void LightingStandard_GI(SurfaceOutputStandard s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Smoothness, s.Normal);
}
void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular s, UnityGIInput data, inout UnityGI gi) {
    gi = UnityGlobalIllumination(data, s.Occlusion, s.Smoothness, s.Normal);
}
