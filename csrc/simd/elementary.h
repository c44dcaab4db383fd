/* exp2, log2, pow, sin, cos and atan2 on lanes.
 *
 * Each reduces its argument, then evaluates a Chebyshev fit, lowest power first.
 * tests/test_elementary.py measures their errors against libm.
 */
#pragma once

#include "simd/lanes.h"

#define PI real(3.14159265358979323846)
#define FLOATS(...) __VA_ARGS__
#define POLYNOMIAL(x, f32, f64)                                       \
    horner(x, (const double[]){BY_PRECISION(FLOATS f32, FLOATS f64)}, \
           sizeof((const double[]){BY_PRECISION(FLOATS f32, FLOATS f64)}) / sizeof(double))

INLINE real horner(real x, const double *coefficients, size_t count) {
    real sum = real(coefficients[count - 1]);
    for (size_t i = count - 1; i--;)
        sum = sum * x + real(coefficients[i]);
    return sum;
}

/* Results too small to be normal are 0: denormals would slow whatever comes next. */
INLINE real real_exp2(real x) {
    /* Adding `shift` rounds to a whole number, and leaves the exponent of `half` in the low bits.
     */
    const integer one = (integer)1 << MANTISSA_BITS;
    const scalar shift = (scalar)(one + EXPONENT_BIAS - 1);
    real bounded = min(max(x, 1 - EXPONENT_BIAS), EXPONENT_BIAS + 1);
    real shifted = bounded + shift, f = bounded - (shifted - shift);
    real half = from_bits(bits_of(shifted) * one);
    real slope = POLYNOMIAL(
        f, (0.693147188, 0.240226508, 0.0555035711, 9.61808256e-3, 1.33908634e-3, 1.54531629e-4),
        (0.69314718055994531, 0.24022650695910098, 0.055504108664821594, 9.6181291076068885e-3,
         1.3333558146416935e-3, 1.540353044173605e-4, 1.5252733829836118e-5, 1.321544258792169e-6,
         1.0178062445845774e-7, 7.0725859492692237e-9, 4.4549605981865184e-10));
    return (slope * (f + f) + 2) * half;
}

/* log(m) = 2 atanh((m - 1) / (m + 1)), for m within a factor of sqrt(2) of 1. */
INLINE real log2_of_normal(real x) {
    real exponent, mantissa = split_exponent(x, &exponent);
    real t = (mantissa - 1) / (mantissa + 1);
    real series = POLYNOMIAL(t * t, (2.88539008, 0.961798839, 0.576715186, 0.431717697),
                             (2.8853900817779268, 0.96179669392598973, 0.57707801634552023,
                              0.41219858584090053, 0.32059853491395986, 0.26233435250418302,
                              0.2209130842311768, 0.21365895694319269));
    return series * t + exponent;
}

INLINE real real_log2(real x) {
    mask denormal = x < SMALLEST_NORMAL;
    real scaled = select(denormal, x * (scalar)((integer)1 << MANTISSA_BITS), x);
    return select(x < 0, NAN, log2_of_normal(scaled) - select(denormal, MANTISSA_BITS, 0));
}

/* For x >= 0, as in GLSL, and a denormal x counts as 0; x^0 is 1 even for x = 0. */
INLINE real log2_of_power(real x, real y) {
    return select(y == 0, 0, y * log2_of_normal(x));
}

INLINE real power_of_positive(real x, real y) {
    return real_exp2(log2_of_power(x, y));
}

/* As C's pow: a negative x needs a whole y. */
INLINE real real_pow(real x, real y) {
    real size = power_of_positive(real_abs(x), y);
    if (!any_lane(x < 0))
        return size;
    real of_negative = select(real_round(y * 0.5f) == y * 0.5f, size, -size);
    return select(x < 0, select(real_round(y) == y, of_negative, NAN), size);
}

NOINLINE real sine_by_libm(real x, int quarter_turns) {
    for (int lane = 0; lane < LANES; lane++)
        LANE(x, lane) = (scalar)(quarter_turns ? cos : sin)((double)LANE(x, lane));
    return x;
}

/* sin(x + quarter_turns * pi / 2). Pi / 2 is taken off in parts short enough that their products
 * are exact (Cody and Waite 1980). */
INLINE real sine(real x, int quarter_turns) {
    mask huge = mask_not(real_abs(x) < BY_PRECISION(12000.0f, 1e7));
    real turns = real_round(select(huge, 0, x) * real(0.63661977236758134));
    real r = x - turns * real(BY_PRECISION(0x1.92p+0, 0x1.921fb54p+0));
    r -= turns * real(BY_PRECISION(0x1.fb4p-12, 0x1.10b46118p-30));
    r -= turns * real(BY_PRECISION(0x1.444p-24, 0x1.313198ap-61));
    r -= turns * real(BY_PRECISION(0x1.68c234p-39, 0x1.701b839a25205p-92));
    real s = r * r;
    real odd = POLYNOMIAL(s, (-0.166666647, 8.33274827e-3, -1.95878909e-4),
                          (-0.16666666666666665, 8.3333333333309485e-3, -1.9841269836758574e-4,
                           2.755731610255244e-6, -2.5051131845003624e-8, 1.5918129294866609e-10));
    real even =
        POLYNOMIAL(s, (-0.5, 0.0416666506, -1.38875892e-3, 2.44637883e-5),
                   (-0.5, 0.041666666666666635, -1.3888888888880775e-3, 2.4801587293693458e-5,
                    -2.7557315566341897e-7, 2.0875886738047052e-9, -1.1367998654022494e-11));
    ints quadrant = to_ints(turns) + quarter_turns;
    real result = select((quadrant & 1) != 0, even * s + 1, odd * s * r + r);
    result = select((quadrant & 2) != 0, -result, result);
    return any_lane(huge) ? select(huge, sine_by_libm(x, quarter_turns), result) : result;
}

INLINE real real_atan2(real y, real x) {
    mask steep = real_abs(y) > real_abs(x);
    real rise = select(steep, real_abs(x), real_abs(y));
    real run = select(steep, real_abs(y), real_abs(x));
    mask wide = rise > run * real(0.41421356237309505); /* past pi / 8, measure from pi / 4 */
    real t = select(wide, rise - run, rise) / select(wide, rise + run, run);
    t = select((run == 0) & (rise == 0), 0, t);
    real series = POLYNOMIAL(
        t * t, (-0.333333318, 0.199995405, -0.142639556, 0.107437315, -0.0645192821),
        (-0.3333333333333333, 0.19999999999995521, -0.14285714284666543, 0.11111111015256362,
         -0.090909045781239019, 0.076921831908260866, -0.06664511447381948, 0.058581489128022099,
         -0.050854497379402599, 0.039231658295587191, -0.019176887119062259));
    real angle = series * (t * t) * t + t + select(wide, PI / 4, 0);
    angle = select(steep, PI / 2 - angle, angle);
    return flip_sign(select(bits_of(x) < 0, PI - angle, angle), y);
}
