// The fixed parts of the code that Unity generates around a surface function.

float3x3 ll_tangentFrame(float3 worldNormal, float4 tangent) {
    return transpose(CreateTangentToWorldPerVertex(worldNormal, UnityObjectToWorldDir(tangent.xyz), tangent.w));
}
float3 ll_fromTangentSpace(float3x3 frame, float3 normal) { return normalize(mul(frame, normal)); }
float3 ll_toTangentSpace(float3x3 frame, float3 direction) { return normalize(mul(direction, frame)); }
float3 ll_toEye(float3 position) { return normalize(UnityWorldSpaceViewDir(position)); }
float3 ll_toLight(float3 position) {
    if (_WorldSpaceLightPos0.w == 0) return _WorldSpaceLightPos0.xyz;
    return normalize(UnityWorldSpaceLightDir(position));
}
float3 ll_halfway(float3 position) { return normalize(ll_toEye(position) + ll_toLight(position)); }
float3 ll_mirrored(float3 position, float3 normal) { return reflect(position - _WorldSpaceCameraPos, normal); }
float ll_attenuation(float3 position) { return ll_falloff(position) * ll_shadow(); }
float2 ll_tiled(float2 uv, float4 st) { return uv * st.xy + st.zw; }

UnityGI ll_directLight(float3 position, float attenuation) {
    UnityGI gi;
    gi.light.color = _LightColor0.rgb * attenuation;
    gi.light.dir = ll_toLight(position);
    return gi;
}
UnityGIInput ll_giInput(float3 position, float3 vertexLight) {
    UnityGIInput data;
    data.light = ll_directLight(position, 1).light;
    data.worldPos = position;
    data.worldViewDir = ll_toEye(position);
    data.atten = ll_attenuation(position);
    data.ambient = vertexLight;
    data.probeHDR[0] = data.probeHDR[1] = unity_SpecCube0_HDR;
    return data;
}
float4 ll_plus(float4 color, float3 albedo, float3 light) { return color + float4(albedo * light, 0); }

// Tessellation. One that fades with distance keeps its finest level.
float4 UnityEdgeLengthBasedTess(float4 a, float4 b, float4 c, float pixels) { return ll_byEdgeLength(pixels); }
float4 UnityEdgeLengthBasedTessCull(float4 a, float4 b, float4 c, float pixels, float reach) { return ll_byEdgeLength(pixels); }
float4 UnityDistanceBasedTess(float4 a, float4 b, float4 c, float near, float far, float factor) { return factor; }
