/* The lane types of one tier and precision, and their primitives.
 *
 * `real` and `ints` are vectors of LANES numbers that take C's operators. A comparison gives a
 * `mask`, whose bits differ between tiers: use it only with & and |, and with the functions here.
 */
#pragma once

#include "runtime/compiler.h"

#include <float.h>
#include <math.h>
#include <string.h>

#if defined(TIER_AVX512)
#define VECTOR_BYTES 64
#define X86_PREFIX _mm512_
#elif defined(TIER_AVX2)
#define VECTOR_BYTES 32
#define X86_PREFIX _mm256_
#elif defined(TIER_SSE2)
#define VECTOR_BYTES 16
#define X86_PREFIX _mm_
#elif defined(TIER_NEON)
#define VECTOR_BYTES 16
#include <arm_neon.h>
#endif

#ifdef PRECISION_F64
typedef double scalar;
typedef int64_t integer;
#define BY_PRECISION(f32, f64) f64
#else
typedef float scalar;
typedef int32_t integer;
#define BY_PRECISION(f32, f64) f32
#endif

#define MANTISSA_BITS BY_PRECISION(23, 52)
#define EXPONENT_BIAS BY_PRECISION(127, 1023)
#define SMALLEST_NORMAL BY_PRECISION(FLT_MIN, DBL_MIN)
#define LIBM(name) BY_PRECISION(name##f, name)
#define NEON(name) BY_PRECISION(name##_f32, name##_f64)
#define TIERED(name) PASTE(name##_, PASTE(TIER, BY_PRECISION(_f32, _f64)))

#ifdef X86_PREFIX
#include <immintrin.h>
#define X86(name) PASTE(X86_PREFIX, BY_PRECISION(name##_ps, name##_pd))
#endif

#ifdef VECTOR_BYTES
#define LANES (VECTOR_BYTES / BY_PRECISION(4, 8))
typedef scalar real __attribute__((vector_size(VECTOR_BYTES)));
typedef integer ints __attribute__((vector_size(VECTOR_BYTES)));
#define LANE(vector, index) ((vector)[index])
#else
#define LANES 1
typedef scalar real;
typedef integer ints;
#define LANE(vector, index) ((&(vector))[index])
#endif
typedef ints mask;

/* A number or a vector, as a vector. `real(0.04)` also rounds a double to this precision. */
#define REALS(x) ((x) - (real){0})
#define INTS(x) ((x) - (ints){0})
#define real(x) REALS((scalar)(x))

INLINE ints bits_of(real x) {
    ints bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE real from_bits(ints bits) {
    real x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* 0, 1, 2, ... */
INLINE ints lane_numbers(void) {
    static const integer numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    ints result;
    memcpy(&result, numbers, sizeof result);
    return result;
}

/* 1, 2, 4, ... */
INLINE ints lane_bits(void) {
    return INTS(1) << lane_numbers();
}

INLINE integer least_lane(ints x) {
    integer least = LANE(x, 0);
    for (int lane = 1; lane < LANES; lane++)
        least = LESSER(least, LANE(x, lane));
    return least;
}

/* Bit i is set where lane i is true. */
INLINE uint32_t lanes_of(mask m) {
#if defined(TIER_AVX512)
    return BY_PRECISION(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)m);
#elif defined(X86)
    return (uint32_t)X86(movemask)(from_bits(m));
#elif defined(TIER_NEON)
    return (uint32_t)BY_PRECISION(vaddvq_s32, vaddvq_s64)(m & lane_bits());
#else
    return m != 0;
#endif
}

INLINE mask lanes_mask(uint32_t lanes) {
    return (INTS((integer)lanes) & lane_bits()) != 0;
}

INLINE bool any_lane(mask m) {
    return lanes_of(m) != 0;
}

INLINE bool all_lanes(mask m) {
    return lanes_of(m) == (1u << LANES) - 1;
}

INLINE mask mask_not(mask m) {
#if LANES > 1
    return ~m;
#else
    return !m;
#endif
}

INLINE mask mask_of(bool truth) {
    return INTS(truth ? 1 : 0) != 0;
}

INLINE ints ints_select(mask m, ints a, ints b) {
#if LANES > 1
    return (m & a) | (~m & b);
#else
    return m ? a : b;
#endif
}

INLINE real real_select(mask m, real a, real b) {
    return from_bits(ints_select(m, bits_of(a), bits_of(b)));
}

#define select(m, a, b) real_select(m, REALS(a), REALS(b))
#define int_select(m, a, b) ints_select(m, INTS(a), INTS(b))
#define int_min(a, b) int_select((a) < (b), a, b)
#define int_max(a, b) int_select((a) > (b), a, b)

/* For 32-bit lanes: a negative x counts as larger than any `limit`. */
INLINE ints unsigned_min(ints x, integer limit) {
#if defined(TIER_AVX2) && !defined(PRECISION_F64)
    return (ints)_mm256_min_epu32((__m256i)x, _mm256_set1_epi32(limit));
#else
    return int_select((x < 0) | (x > limit), limit, x);
#endif
}

/* min and max give their first argument if either is NaN: max(x, 0) keeps a NaN, and max(0, x)
 * drops it. */
INLINE real real_min(real a, real b) {
#ifdef X86
    return X86(min)(b, a);
#else
    return real_select(b < a, b, a);
#endif
}

INLINE real real_max(real a, real b) {
#ifdef X86
    return X86(max)(b, a);
#else
    return real_select(b > a, b, a);
#endif
}

#undef min
#undef max
#define min(a, b) real_min(REALS(a), REALS(b))
#define max(a, b) real_max(REALS(a), REALS(b))

/* Within [low, high] whatever x is: NaN becomes low. Every index passes through this. */
#define confine(x, low, high) min(high, max(low, x))

INLINE real real_abs(real x) {
    return from_bits(bits_of(x) & ~bits_of(real(-0.0)));
}

/* `magnitude`, negated if `sign` has its sign bit set. */
INLINE real flip_sign(real magnitude, real sign) {
    return from_bits(bits_of(magnitude) ^ (bits_of(sign) & bits_of(real(-0.0))));
}

INLINE real real_sqrt(real x) {
#if defined(X86)
    return X86(sqrt)(x);
#elif defined(TIER_NEON)
    return NEON(vsqrtq)(x);
#else
    return LIBM(sqrt)(x);
#endif
}

/* For normal, finite x. x86's estimate and one third-order step beat its divider, and are as good.
 */
INLINE real inverse_sqrt(real x) {
#if defined(X86) && !defined(PRECISION_F64)
#ifdef TIER_AVX512
    real estimate = X86(rsqrt14)(x);
#else
    real estimate = X86(rsqrt)(x);
#endif
    real error = 1 - x * estimate * estimate;
    return estimate + estimate * error * (0.5f + 0.375f * error);
#else
    return 1 / real_sqrt(x);
#endif
}

/* To the nearest whole number; a half goes to the even one. */
INLINE real real_round(real x) {
#if defined(TIER_AVX512)
    return X86(roundscale)(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(TIER_AVX2)
    return X86(round)(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
#elif defined(TIER_NEON)
    return NEON(vrndnq)(x);
#else
    const real whole = real((integer)1 << MANTISSA_BITS); /* from here on there are no fractions */
    return real_select(real_abs(x) < whole, flip_sign((real_abs(x) + whole) - whole, x), x);
#endif
}

INLINE real real_floor(real x) {
#if defined(TIER_AVX512) || defined(TIER_AVX2)
    return X86(floor)(x);
#elif defined(TIER_NEON)
    return NEON(vrndmq)(x);
#else
    real nearest = real_round(x);
    return nearest - select(nearest > x, 1, 0);
#endif
}

INLINE real real_ceil(real x) {
    return -real_floor(-x);
}

/* Toward zero. The caller keeps x in range, with `confine` if need be. */
INLINE ints to_ints(real x) {
#if LANES > 1
    return __builtin_convertvector(x, ints);
#else
    return (ints)x;
#endif
}

INLINE real to_real(ints x) {
#if LANES > 1
    return __builtin_convertvector(x, real);
#else
    return (real)x;
#endif
}

/* x = mantissa * 2^exponent, for x >= 0, with the mantissa within a factor of sqrt(2) of 1. For
 * zero, infinite and NaN x, exponent + log2(mantissa) is still log2(x). A denormal x counts as
 * zero. */
INLINE real split_exponent(real x, real *exponent) {
    ints power = (bits_of(x) - bits_of(real(0.70710678118654752))) >> MANTISSA_BITS;
    real unless_finite = x * SMALLEST_NORMAL - 2 * EXPONENT_BIAS;
    *exponent = select(x < SMALLEST_NORMAL, -INFINITY, max(unless_finite, to_real(power)));
    return from_bits(bits_of(x) - power * ((integer)1 << MANTISSA_BITS));
}
