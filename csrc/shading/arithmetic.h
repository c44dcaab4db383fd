/* The opcodes that need more than one line and no table. */
#pragma once

#include "shading/block.h"

INLINE real truth(mask m) {
    return select(m, 1, 0);
}

/* With the divisor's sign, as in Python. The quotient may round up to the next whole number. */
INLINE real modulo(real a, real b) {
    real rest = a - b * floor(a / b);
    return select(flip_sign(rest, b) < 0, rest + b, rest);
}

INLINE real smoothstep(real low, real high, real x) {
    real t = select(low == high, truth(x >= low), saturate((x - low) / (high - low)));
    return t * t * (3 - 2 * t);
}

/* The floor lets a zero vector stay zero. */
INLINE real inverse_length(real squared_length) {
    return 1 / sqrt(max(squared_length, SMALLEST_NORMAL));
}

INLINE real dot(const real *a, const real *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

INLINE void dot3_lanes(real *out, const real *in, const void *data) {
    (void)data;
    out[0] = dot(in, in + 3);
}

INLINE void dot3_add_lanes(real *out, const real *in, const void *data) {
    (void)data;
    out[0] = in[6] + in[0] * in[3] + in[1] * in[4] + in[2] * in[5];
}

INLINE void cross_lanes(real *out, const real *in, const void *data) {
    (void)data;
    for (int k = 0; k < 3; k++)
        out[k] = in[(k + 1) % 3] * in[3 + (k + 2) % 3] - in[(k + 2) % 3] * in[3 + (k + 1) % 3];
}

INLINE void normalize3_lanes(real *out, const real *in, const void *data) {
    (void)data;
    real scale = inverse_length(dot(in, in));
    for (int k = 0; k < 3; k++)
        out[k] = in[k] * scale;
}

INLINE void pow_lanes(real *out, const real *in, const void *data) {
    (void)data;
    out[0] = real_pow(in[0], in[1]);
}

INLINE void whole_power_lanes(real *out, const real *in, const void *exponent) {
    uint32_t bits = *(const uint32_t *)exponent;
    real square = in[0], product = bits & 1 ? square : real(1);
    while (bits >>= 1) {
        square *= square;
        product = bits & 1 ? product * square : product;
    }
    out[0] = product;
}

/* Exponents are mostly small whole numbers that all lanes share: multiplying is exact and quick. */
static void run_pow(BLOCK_PARAMETERS) {
    (void)banks;
    scalar exponent = LANE(file[instruction->in[1].offset], 0);
    bool small = instruction->in[1].step == 0 && exponent >= 0 && exponent <= 8;
    uint32_t whole = small ? (uint32_t)exponent : 0;
    if (small && (scalar)whole == exponent)
        for_each_vector(instruction, file, count, 1, 1, whole_power_lanes, &whole);
    else
        for_each_vector(instruction, file, count, 1, 2, pow_lanes, NULL);
}
