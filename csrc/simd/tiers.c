#include "simd/tiers.h"

#include <stdatomic.h>

#ifdef HAVE_TIER_AVX2
#include <cpuid.h>

/* The processor must have the instructions, and the system must save their registers. */
static bool x86_supports(unsigned leaf7_features, unsigned saved_registers) {
    const unsigned basics = bit_OSXSAVE | bit_AVX | bit_FMA;
    unsigned a, b, c, d;
    if (!__get_cpuid(1, &a, &b, &c, &d) || (c & basics) != basics)
        return false;
    __asm__ volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    return (a & saved_registers) == saved_registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & leaf7_features) == leaf7_features;
}

static bool has_avx2(void) {
    return x86_supports(bit_AVX2, 0x06);
}

static bool has_avx512(void) {
    return x86_supports(bit_AVX2 | bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | bit_AVX512VL, 0xE6);
}
#endif

static bool always(void) {
    return true;
}

#if defined(HAVE_TIER_AVX2)
#define VECTOR_TIERS(X) X(avx512, 16, has_avx512) X(avx2, 8, has_avx2) X(sse2, 4, always)
#elif defined(HAVE_TIER_NEON)
#define VECTOR_TIERS(X) X(neon, 4, always)
#else
#define VECTOR_TIERS(X)
#endif
#define TIERS(X) VECTOR_TIERS(X) X(scalar, 1, always)

#define DECLARE(name, lanes, runs_here)                                            \
    extern const struct ShadingKernels shading_##name##_f32, shading_##name##_f64; \
    extern const struct RasterKernels raster_##name##_f32;
#define DESCRIBE(name, lanes, runs_here) \
    {#name, lanes, runs_here, &shading_##name##_f32, &shading_##name##_f64, &raster_##name##_f32},

TIERS(DECLARE)
static const Tier tiers[] = {TIERS(DESCRIBE)};
static _Atomic(const Tier *) current;

const Tier *tier_at(size_t index) {
    for (size_t i = 0; i < COUNT_OF(tiers); i++)
        if (tiers[i].runs_here() && index-- == 0)
            return &tiers[i];
    return NULL;
}

const Tier *tier_current(void) {
    if (!current)
        current = tier_at(0);
    return current;
}

void tier_choose(const Tier *tier) {
    current = tier;
}
