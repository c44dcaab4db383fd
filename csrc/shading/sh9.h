/* Nine spherical harmonics (Ramamoorthi and Hanrahan 2001). Each row of the table is the colour
 * that multiplies one polynomial, with every constant folded in. */
#pragma once

#include "shading/block.h"

/* From x, y, z, and the least that a result may be. */
INLINE void sh9_lanes(real *out, const real *in, const void *data) {
    real x = in[0], y = in[1], z = in[2];
    for (int channel = 0; channel < 3; channel++) {
        const real *w = (const real *)data + 9 * channel;
        real along_x = w[3] + w[8] * x + w[4] * y + w[7] * z, along_y = w[1] + w[5] * z - w[8] * y;
        out[channel] = max(w[0] + (w[2] + w[6] * z) * z + along_y * y + along_x * x, in[3]);
    }
}

static void run_sh9(BLOCK_PARAMETERS) {
    const scalar *rows = row_numbers(&table_at(banks, instruction->table)->rows);
    real weights[9 * 3];
    for (int channel = 0; channel < 3; channel++) {
        real *w = weights + 9 * channel;
        for (int i = 0; i < 9; i++)
            w[i] = REALS(rows[4 * i + channel]);
        w[0] -= w[6]; /* polynomial 6 is 3 z^2 - 1 */
        w[6] *= 3;
    }
    for_each_vector(instruction, file, count, (Shape){3, 4, false, 0}, sh9_lanes, weights);
}
