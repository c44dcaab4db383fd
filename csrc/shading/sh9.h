/* Nine spherical harmonics (Ramamoorthi and Hanrahan 2001). Each row of the table is the colour
 * that multiplies one polynomial, with every constant folded in. */
#pragma once

#include "shading/block.h"

INLINE void sh9_lanes(real *out, const real *in, const void *data) {
    const real *weights = data;
    real x = in[0], y = in[1], z = in[2];
    real polynomials[8] = {y, z, x, x * y, y * z, 3 * z * z - 1, x * z, x * x - y * y};
    for (int channel = 0; channel < 3; channel++) {
        out[channel] = weights[channel];
        for (int i = 0; i < 8; i++)
            out[channel] += weights[3 * (i + 1) + channel] * polynomials[i];
    }
}

static void run_sh9(BLOCK_PARAMETERS) {
    const scalar *rows = row_numbers(&table_at(banks, instruction->table)->rows);
    real weights[9 * 3];
    for (int i = 0; i < 9; i++)
        for (int channel = 0; channel < 3; channel++)
            weights[3 * i + channel] = REALS(rows[4 * i + channel]);
    for_each_vector(instruction, file, count, 3, 3, sh9_lanes, weights);
}
