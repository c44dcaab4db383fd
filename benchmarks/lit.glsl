// Both stages of llvmpipe.py's shader. What is in capitals is defined before this text.
uniform mat4 to_world, to_clip, to_shadow;
uniform mat3 normal_matrix;
uniform vec3 eye, albedo, sh[9], light_place[LIGHTS], light_color[LIGHTS], spot_axis;
uniform vec2 spot_cone;
uniform float alpha;
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2DShadow shadow_map;
layout(binding = 2) uniform samplerCubeShadow shadow_cube;
layout(binding = 3) uniform sampler2D panorama;

float sat(float x) { return clamp(x, 0., 1.); }
vec3 model(vec3 a, vec3 n, vec3 v, vec3 l) { MODEL }

vec3 surroundings(vec3 d, float level) {
    return textureLod(panorama, vec2(.5 + atan(d.x, -d.z) * .159155, .5 + asin(d.y) * .31831), level).rgb;
}

vec3 lit(vec3 a, vec3 n, vec3 p, float shadow) {
    vec3 v = normalize(eye - p), c = sh[0];
    if (HARMONICS)
        c = max(c + sh[1] * n.y + sh[2] * n.z + sh[3] * n.x + sh[4] * (n.x * n.y) + sh[5] * (n.y * n.z)
                + sh[6] * (3. * n.z * n.z - 1.) + sh[7] * (n.x * n.z) + sh[8] * (n.x * n.x - n.y * n.y), 0.);
    c = a * (PANORAMA ? surroundings(reflect(-v, n), 5.3) : c);
    for (int i = 0; i < LIGHTS; i++) {
        vec3 l = light_place[i];
        float share = shadow;
        if (LOCAL) {
            float inverse = inversesqrt(dot(l - p, l - p));
            l = (l - p) * inverse;
            share *= inverse * inverse;
        }
        if (SPOT)
            share *= smoothstep(spot_cone.x, spot_cone.y, dot(l, spot_axis));
        c += model(a, n, v, l) * light_color[i] * share;
    }
    return c;
}

#ifdef VERTEX
in vec3 positions, normals;
in vec2 uvs;
out vec3 P, N, shaded;
out vec2 uv;
void main() {
    P = (to_world * vec4(positions, 1)).xyz;
    N = normalize(normal_matrix * normals);
    uv = uvs;
    shaded = PER_VERTEX ? lit(albedo, N, P, 1.) : vec3(0);
    gl_Position = BACKDROP ? vec4(positions.xy, 1, 1) : to_clip * vec4(P, 1);
}
#else
in vec3 P, N, shaded;
in vec2 uv;
out vec4 color;

// Four filtered taps, which reach 3x3 texels. lightlab's filter is 4x4.
float unblocked(vec3 p) {
    float sum = 0.;
    vec4 s = to_shadow * vec4(p, 1);
    vec3 ray = p - light_place[0], size = abs(ray);
    for (int i = 0; i < 4; i++) {
        vec2 tap = (vec2(i & 1, i >> 1) - .5) / SHADOW_SIZE;
        float reach = max(size.x, max(size.y, size.z));
        sum += CUBE ? texture(shadow_cube, vec4(ray + 2. * reach * tap.xyx, 1.005025 * (1. - .1 / reach)))
                    : texture(shadow_map, s.xyz / s.w * .5 + .5 + vec3(tap, 0));
    }
    return CUBE || max(abs(s.x), abs(s.y)) < .99 * s.w ? sum / 4. : 1.;
}

void main() {
    if ((CLIP) < 0.)
        discard;
    vec3 n = normalize(N) * FACING, a = TEXTURED ? texture(image, uv).rgb : albedo;
    vec3 c = PER_VERTEX ? shaded : lit(a, n, P, SHADOWS ? unblocked(P + n * .008) : 1.);
    if (BACKDROP)
        c = surroundings(normalize(P), 0.);
    if (ENCODES)
        c = mix(12.92 * c, 1.055 * pow(c, vec3(1. / 2.4)) - .055, step(.0031308, c));
    color = vec4(c, alpha);
}
#endif
