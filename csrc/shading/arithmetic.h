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
    return inverse_sqrt(max(squared_length, SMALLEST_NORMAL));
}

INLINE real dot(const real *a, const real *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The inputs are two vectors, and if their number is odd, something to add to their product. */
INLINE void products_lanes(real *out, const real *in, const void *inputs) {
    const int count = *(const int *)inputs, width = count / 2;
    out[0] = count % 2 ? in[0] * in[width] + in[count - 1] : in[0] * in[width];
    for (int k = 1; k < width; k++)
        out[0] += in[k] * in[width + k];
}

/* These are bound by their loads, and the first vector is mostly uniform: it gets its own loop. */
#define PRODUCTS(name, inputs)                                                            \
    static void run_##name(BLOCK_PARAMETERS) {                                            \
        (void)banks;                                                                      \
        static const int given = inputs;                                                  \
        uint32_t varies = !IS_GROUPED;                                                    \
        for (int k = 0; k < given / 2; k++)                                               \
            varies |= instruction->in[k].step;                                            \
        if (varies)                                                                       \
            for_each_vector(instruction, file, count, (Shape){1, given, IS_GROUPED, 0},   \
                            products_lanes, &given);                                      \
        else                                                                              \
            for_each_vector(instruction, file, count, (Shape){1, given, true, given / 2}, \
                            products_lanes, &given);                                      \
    }
PRODUCTS(mul_add, 3)
PRODUCTS(dot2, 4)
PRODUCTS(dot2_add, 5)
PRODUCTS(dot3, 6)
PRODUCTS(dot3_add, 7)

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

INLINE void halfway_lanes(real *out, const real *in, const void *data) {
    const real sum[3] = {in[0] + in[3], in[1] + in[4], in[2] + in[5]};
    normalize3_lanes(out, sum, data);
}

/* The first vector, times the unit vector halfway between the other two. */
INLINE void dot_halfway_lanes(real *out, const real *in, const void *data) {
    (void)data;
    const real sum[3] = {in[3] + in[6], in[4] + in[7], in[5] + in[8]};
    out[0] = dot(in, sum) * inverse_length(dot(sum, sum));
}

/* normalize(a * x + b * y + c), from uniform a, b and c, then x and y: a pixel's ray. */
INLINE void toward_plane_lanes(real *out, const real *in, const void *data) {
    real point[3];
    for (int k = 0; k < 3; k++)
        point[k] = in[3 + k] * in[10] + (in[k] * in[9] + in[6 + k]);
    normalize3_lanes(out, point, data);
}

static void run_toward_plane(BLOCK_PARAMETERS) {
    (void)banks;
    for_each_vector(instruction, file, count, (Shape){3, 11, IS_GROUPED, 9}, toward_plane_lanes,
                    NULL);
}

/* From the second point to the first: the unit direction, and the squared distance. */
INLINE void ray_lanes(real *out, const real *in, const void *data) {
    const real ray[3] = {in[0] - in[3], in[1] - in[4], in[2] - in[5]};
    normalize3_lanes(out, ray, data);
    out[3] = dot(ray, ray);
}

/* A light's falloff, from the squared distance and its share of the squared range. The first is
 * Unity's built-in curve, and the second is windowed as in glTF's KHR_lights_punctual. */
INLINE real unity_falloff(real share) {
    return saturate((1 - share) * real(1 / 0.36)) / (1 + 25 * share);
}

INLINE real square_falloff(real squared, real share) {
    return max(1 - share * share, 0) / max(squared, real(1e-30));
}

INLINE void pow_lanes(real *out, const real *in, const void *data) {
    (void)data;
    out[0] = real_pow(in[0], in[1]);
}

typedef struct {
    bool saturates;
    uint32_t exponent;
} WholePower;

INLINE void whole_power_lanes(real *out, const real *in, const void *data) {
    const WholePower *power = data;
    real square = power->saturates ? saturate(in[0]) : in[0];
    out[0] = power->exponent & 1 ? square : real(1);
    for (uint32_t bit = 2; bit <= 8; bit *= 2) {
        square *= square;
        if (power->exponent & bit)
            out[0] *= square;
    }
}

/* Exponents are mostly small whole numbers that all lanes share: multiplying is exact and quick. */
INLINE void raise_block(bool saturates, const Instruction *instruction, real *file, int count) {
    scalar exponent = LANE(file[instruction->in[1].offset], 0);
    bool small = instruction->in[1].step == 0 && exponent >= 0 && exponent <= 8;
    const WholePower whole = {saturates, small ? (uint32_t)exponent : 0};
    if (small && (scalar)whole.exponent == exponent) {
        for_each_vector(instruction, file, count, (Shape){1, 1, IS_GROUPED, 0}, whole_power_lanes,
                        &whole);
        return;
    }
    mask negative = mask_of(false);
    for (ptrdiff_t i = 0; i < count && !saturates; i++)
        negative |= input_at(instruction, file, 0, i) < 0;
    if (any_lane(negative)) {
        for_each_vector(instruction, file, count, (Shape){1, 2, false, 0}, pow_lanes, NULL);
        return;
    }
    /* Two short chains of operations overlap better than one long one. */
    real logarithms[BLOCK_VECTORS], *out = file + instruction->out[0];
    for (ptrdiff_t i = 0; i < count; i++) {
        const real base = input_at(instruction, file, 0, i);
        logarithms[i] =
            log2_of_power(saturates ? saturate(base) : base, input_at(instruction, file, 1, i));
    }
    for (ptrdiff_t i = 0; i < count; i++)
        out[i] = exp2(logarithms[i]);
}

static void run_pow(BLOCK_PARAMETERS) {
    (void)banks;
    raise_block(false, instruction, file, count);
}

static void run_saturated_pow(BLOCK_PARAMETERS) {
    (void)banks;
    raise_block(true, instruction, file, count);
}
