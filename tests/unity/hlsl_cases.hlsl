// Each case_ function is run on the same inputs by lightlab and by glslang with Mesa.
// The components of a and b lie between -2 and 2.

struct Inner { float2 uv; int count; };
struct Outer { float3 color; Inner inner; float weights[2]; };
typedef float3 Color;
static const float3 PALETTE[] = { float3(1, 0.5, 0), float3(0, 0.25, 1), { 0.75, 0.125, 2 } };
static const int TURNS = 2 + 3;
static const float2x2 SHEAR = { 1, 2, 3, 4 };
static float tally = 0.5;

#define SQUARE(x) ((x) * (x))
#define JOIN(first, second) first##second
#define SCALE(f) (1.5f * f + 2.f)
#define MINUS_ONE -1
#define LONG(x) (x + \
                 1)
#if defined(SQUARE) && TURNED_OFF + 1 > 1
#define CHOSEN 1
#elif !defined TURNED_OFF && (3 << 1) == 6
#define CHOSEN 2
#else
#define CHOSEN 3
#endif

float4 case_macros(float4 a, float4 b) {
    float JOIN(my, name) = SQUARE(SQUARE(a.x + 1));
    return float4(myname, SCALE(a.y), a.z - MINUS_ONE, LONG(a.w) * CHOSEN);
}
float4 case_literals(float4 a, float4 b) {
    return float4(.5 + 1. + 2e-1 + 1.5E+1f, 0x1F + 010, 7 / 2 + 7 / 2.0, -7 / 2 + 3u) + 2.0.xxxx * a;
}
float4 case_precedence(float4 a, float4 b) {
    return float4(a.x - a.y - a.z * b.x / 3 / 2 + -b.y, a.x < b.x == a.y < b.y,
                  a.x > 0 || a.y > 0 && a.z > 0, a.x > 0 ? 1 : a.y > 0 ? 2 : 3);
}
float4 case_known_integers(float4 a, float4 b) {
    uint hash = 4000000000u;
    hash = hash * 1664525u + 1013904223u;
    hash ^= hash >> 16;
    return float4(hash & 1023, 1 << 3 + 1 | 1, ~5 ^ 3, -8 >> 1);
}
float4 case_integers(float4 a, float4 b) {
    int i = a.x * 10, j = abs(b.x) * 3 + 1;
    int k = 7.9;
    k = k * 1.5;
    return float4(i / j, abs(i) % j, (int)(a.y * 5) + k, i / 2 * 2.5);
}
float4 case_bits(float4 a, float4 b) {
    int i = a.x * 100;
    uint u = abs(a.y) * 3;
    return float4((i & 0x35) + (i & ~3), (i | 6) + (i ^ 9), (i >> 2) + (i << 3) + ~i, 1 << u);
}
float4 case_truths(float4 a, float4 b) {
    bool4 less = a < b;
    bool one = a.x;
    return less + 2 * !less.wzyx + 4 * any(less) + 8 * all(less.xy) + one + (less.x + less.y) * 16;
}
float4 case_vector_choice(float4 a, float4 b) { return a > b ? a * 2 : 7; }
float4 case_swizzles(float4 a, float4 b) {
    a.zx = b.rg;
    a.yw *= a.xz;
    a.wzy.yz = a.xy;
    float s = b.w;
    return a.abgr + s.xxxx + b.yzw.zyxx;
}
float4 case_swap(float4 a, float4 b) { a.xy = a.yx; a.z = a.w = b.x; return a; }
float4 case_truncation(float4 a, float4 b) {
    float3 three = a;
    float2 two = three * b;
    float one = b;
    return float4(two, one, dot(three, b));
}
float4 case_steps(float4 a, float4 b) {
    int i = 1;
    float old = a.x++;
    float fresh = --a.y;
    b[i++] += 5;
    return float4(old, fresh, i, a.x) + b;
}
float4 case_comma(float4 a, float4 b) { float x = (a.x += 1, a.y); return float4(x, (a.z, b.z), a.xw); }

float4 case_matrix_products(float4 a, float4 b) {
    float2x3 m = float2x3(a.xyz, b.xyz);
    return float4(mul(m, b.wzy), mul(a.zw, m).yz);
}
float4 case_matrix_by_matrix(float4 a, float4 b) {
    float2x2 m = float2x2(a.xy, a.zw), n = mul(m, SHEAR) + SHEAR * 2 - 1;
    return float4(n[0], transpose(n)[0]);
}
float4 case_matrix_elements(float4 a, float4 b) {
    float4x4 m = float4x4(a, b, a.wzyx, b * 2);
    m[1].y = 9;
    m._m20 = 8;
    m[3][2] -= 1;
    float3x3 corner = (float3x3)m;
    return float4(corner._21 + corner._m20, m._m32 + corner[1][1], determinant(corner), mul(m, a).w);
}
float4 case_determinant(float4 a, float4 b) {
    return float4(determinant(float4x4(a, b, a * b, b * b + 1)), determinant(SHEAR), mul(a, b), mul(2.0, a).x);
}
float4 case_structs(float4 a, float4 b) {
    Outer first = (Outer)0;
    first.inner.uv = a.xy;
    first.inner.count = b.x * 2;
    first.weights[1] = 3;
    Outer second = first;
    first.inner.uv.y = 100;
    Inner listed = { b.zw, 4 };
    return float4(second.inner.uv + listed.uv, second.inner.count + listed.count, second.weights[1] + second.color.g);
}
float4 case_arrays(float4 a, float4 b) {
    float grid[2][3] = { { 1, 2, 3 }, { 4, 5, 6 } };
    int row = a.x > 0, column = abs(a.y) * 1.4;
    grid[row][column] = b.x;
    Color color = PALETTE[column];
    return float4(color.xz, grid[1][1] + grid[0][2], grid[1 - row][column] + b[column]);
}

float twice(float x) { return 2 * x; }
float twice(float2 x) { return 20 * x.y; }
float twice(int x) { return 200 * x; }
float twice(float x, float y) { return x * y; }
float4 case_overloads(float4 a, float4 b) { return float4(twice(a.x), twice(a.xy), twice(3), twice(2, b.x)); }
float shifted(float x, float by = 0.25, float2 scale = float2(2, 3)) { return (x + by) * scale.y; }
float4 case_defaults(float4 a, float4 b) { return float4(shifted(a.x), shifted(a.x, 1), shifted(a.x, 1, b.xy), 0); }
void exchange(inout float x, inout float y, out float2 both, in float kept) {
    both = float2(x, y);
    kept = x;
    x = y;
    if (y > 0) return;
    y = kept;
}
float4 case_outputs(float4 a, float4 b) { exchange(a.x, a.w, b.zy, b.x); return a * 10 + b; }
float count(float by) { tally += by; return tally; }
float4 case_statics(float4 a, float4 b) {
    tally = 0.5;
    if (a.x > 0) count(1);
    float middle = count(a.y);
    return float4(middle, tally, TURNS, 0);
}
float later(float x);
float4 case_prototype(float4 a, float4 b) { return later(a.x); }
float later(float x) { return x - 3; }

float4 case_branches(float4 a, float4 b) {
    float4 result = 0;
    if (a.x > 0) { result.x = 1; if (a.y > 0) result.y = 2; else { float a = b.x; result.z = a; } }
    else if (a.z > 0) result.w = 3;
    else result = b;
    if (b.x > 0) if (b.y > 0) result += 1; else result -= 1;
    return result;
}
float4 case_early_returns(float4 a, float4 b) {
    if (a.x > 1) return 1;
    b += 1;
    if (a.y > 0) { if (a.z > 0) return b; b *= 2; } else if (a.w > 0) return -b;
    return b.wzyx;
}
float4 case_loop_jumps(float4 a, float4 b) {
    float4 total = 0;
    for (int i = 0; i < TURNS; i++) {
        if (i == 1 || a[i % 4] > 1) continue;
        total.x += i;
        if (b[i % 4] > 1) break;
        for (int j = i; j >= 0; j -= 2) {
            if (a.x * j > 3) return total - 50;
            if (b.y * j < -2) break;
            if (b.z > j) continue;
            total.y += j * b.w;
        }
        total.z++;
    }
    return total;
}
float4 case_while_and_do(float4 a, float4 b) {
    int turns = 0, more = 0;
    float2 z = 0;
    while (turns < 12 && dot(z, z) < 4) { z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + a.xy * 0.5; turns++; }
    do { more += 2; if (b.x > 1) continue; more++; } while (more < 0);
    return float4(turns, more, 0, 0);
}
float4 case_counted_by_pixel(float4 a, float4 b) {
    float4 total = 0;
    int n = lerp(2, 9, saturate(a.x));
    for (int i = 0; i < n; ++i) total.x += i;
    for (float x = 0; x < frac(a.y); x += 0.125) total.y++;
    for (int k = 0, m = 10; ; k++, m--) { if (k >= m) break; total.z += m; }
    for (float y = 0; y < 1; y += 0.1) total.w++;
    return total;
}
float4 case_switch(float4 a, float4 b) {
    float4 result = 0;
    for (int i = 0; i < 2; i++) {
        switch ((int)(a[i] * 2)) {
            case 0: result.x += 1; break;
            case 1:
            case -1: result.y += 1; if (b.x > 0) break;
            case 2: result.z += 1; continue;
            case 3: return -1;
            default: result.w += 1; break;
        }
        result *= 2;
    }
    return result;
}
float4 case_scopes(float4 a, float4 b) {
    float sample_ = 1, distance = a.x, step = 3;
    { float distance = 5; sample_ += distance; }
    [unroll] for (int i = 0; i < 2; i++) { float step = i; sample_ += step; }
    [branch] if (a.x > 0) step = 4;
    vector<float, 2> pair = a.zw;
    return float4(sample_ + distance, step, pair);
}

float4 case_rounding(float4 a, float4 b) { return floor(a) + 10 * ceil(b) + 100 * trunc(a) + round(b * 3) / 7 + frac(a) + sign(b); }
float4 case_trigonometry(float4 a, float4 b) { return sin(a) + cos(b) * 2 + tan(a / 2) + atan2(a, b); }
float4 case_inverse_trigonometry(float4 a, float4 b) { return asin(a / 2) + acos(b / 2) * 2 + atan(a) + radians(degrees(b) * 2); }
float4 case_hyperbolic(float4 a, float4 b) { return sinh(a) + cosh(b) * 2 + tanh(a * b); }
float4 case_exponentials(float4 a, float4 b) { return exp(a) + exp2(b) + log(abs(a)) + log2(abs(b)) + log10(abs(a)); }
float4 case_powers(float4 a, float4 b) { return pow(abs(a) + 0.1, b) + pow(abs(a), 5) + sqrt(abs(b)) + rsqrt(abs(a) + 1) + rcp(b * b + 1); }
float4 case_ranges(float4 a, float4 b) { return clamp(a, -1, 0.5) + saturate(b) * 3 + min(a, b.x) + max(0, b) + mad(a, b, 2); }
float4 case_blends(float4 a, float4 b) { return lerp(a, b, a.y) + step(a, b) * 5 + smoothstep(-1, 1.5, a) + lerp(0, b, a) + lerp(1, 3, b); }
float4 case_remainders(float4 a, float4 b) { return fmod(abs(a) * 5, abs(b) + 0.5) + abs(a) % 0.3; }
float4 case_geometry(float4 a, float4 b) {
    return float4(cross(a.xyz, b.xyz) + normalize(-a.xyz) + normalize(b).yzw, length(a) + distance(a.xy, b.xy) + dot(-a, b));
}
float4 case_signs(float4 a, float4 b) {
    float3 mirrored = a.xyz * float3(-1, 1, 1), negated = -b.xyz;
    return float4(dot(mirrored, negated), -a.x - -b.x + (-a.y + -b.y), -a.z / -(b.z + 3) * -a.w, 2 - -a.x - (0 - b.w));
}
float4 case_bounces(float4 a, float4 b) {
    float3 i = normalize(a.xyz), n = normalize(b.xyz);
    return float4(reflect(i, n) + 3 * refract(i, n, abs(a.w)) + 9 * faceforward(n, i, b.wzy), 0);
}
float4 case_out_intrinsics(float4 a, float4 b) {
    float2 s, c;
    sincos(a.xy, s, c);
    sincos(b.x, b.y, b.z);
    float whole;
    float part = modf(a.z * 3, whole);
    return float4(s + 2 * c, part + 10 * whole, b.y + 2 * b.z);
}

// Jarzynski and Olano 2020.
uint3 scramble(uint3 v) {
    v = v * 1664525u + 1013904223u;
    v.x += v.y * v.z; v.y += v.z * v.x; v.z += v.x * v.y;
    v ^= v >> 16u;
    return v.x > v.y ? v : v.zxy;
}
float4 case_hashes(float4 a, float4 b) {
    uint3 h = scramble((uint3)(int3)(a.xyz * 50));
    int n = (int)(b.x * 900);
    n = (n << 13) ^ n;
    n = (n * (n * n * 15731 + 789221) + 1376312589) & 0x7fffffff;
    return float4(h / 4294967296.0, n / 1073741824.0) + (h.x >> ((h.y >> 28) + 4)) % 10u;
}

struct Counter {
    float total; float2 last;
    float twice() { return 2 * total; }
    void take(float2 last) { this.last = last; total += twice() + last.x; }
};
float4 case_methods(float4 a, float4 b) {
    Counter c = { a.x, a.yz };
    if (b.x > 0) c.take(b.yz);
    c.take(c.last.yx);
    return float4(c.total, c.last, c.twice());
}

float4 case_leaving_by_the_counter(float4 a, float4 b) {
    int steps = (int)lerp(3, 7, saturate(a.x)), k = 0, j = 0;
    while (k < steps + 1) { if (a.y > 1) k = steps + 1; else { k++; a.y += 0.3; } }
    while (j < steps) { if (b.y < 1) { j++; b.y += 0.4; } else j = steps + 1; }
    return float4(a.y, k, b.y, j);
}

float4 case_bits_of_floats(float4 a, float4 b) {
    uint x = asuint(a.x), y = asuint(exp2(3.0) * floor(b.x * 2 + 5)), z = reversebits(x);
    float unit = asfloat(0x3f800000u | (z & 0x7fffffu)) - 1;
    return float4(x & 0xffffu, y >> 20, countbits(x), asfloat(asint(a.y) ^ 0x80000000) + unit);
}
