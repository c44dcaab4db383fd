/* Lets terms.h, which is written in what C, GLSL and HLSL have in common, compile on lanes.
 *
 * A term may use `real`, + - * /, comparisons as the first argument of select(condition, a, b),
 * PI, the functions below, min, max and earlier terms. A literal that a float holds exactly is
 * written 0.5f; any other is written real(0.04). As in GLSL, pow needs x >= 0.
 */
#pragma once

#include "simd/elementary.h"

#define TERM INLINE real

#define saturate(x) min(max(x, 0), 1)
#define abs(x) real_abs(x)
#define floor(x) real_floor(x)
#define sqrt(x) real_sqrt(REALS(x))
#define pow(x, y) power_of_positive(REALS(x), REALS(y))
#define exp2(x) real_exp2(x)
#define log2(x) real_log2(x)
#define exp(x) real_exp2((x) * real(1.4426950408889634))
#define log(x) (real_log2(x) * real(0.69314718055994531))
#define sin(x) sine(x, 0)
#define cos(x) sine(x, 1)
#define atan(x) real_atan2(x, real(1))
#define asin(x) real_asin(x)
#define acos(x) real_acos(x)
#define lerp(a, b, t) real_lerp(REALS(a), REALS(b), REALS(t))

INLINE real real_asin(real x) {
    return real_atan2(x, sqrt((1 - x) * (1 + x)));
}

INLINE real real_acos(real x) {
    return real_atan2(sqrt((1 - x) * (1 + x)), x);
}

/* This form is exact at both ends. */
INLINE real real_lerp(real a, real b, real t) {
    return b * t + (a - a * t);
}
