/* Percentage-closer filtering (Reeves, Salesin and Cook 1987) over 4x4 texels. */
#pragma once

#include "shading/block.h"
#include "simd/transpose.h"

/* A cubic B-spline, times 6: smooth enough to hide the texels' staircase. */
INLINE void spline_weights(real t, real weights[SHADOW_TAPS]) {
    real s = 1 - t;
    weights[0] = s * s * s;
    weights[3] = t * t * t;
    weights[1] = 3 * weights[3] + (4 - 6 * t * t);
    weights[2] = 3 * weights[0] + (4 - 6 * s * s);
}

/* The share of the light that reaches a point, from its x and y in texels (centres are whole) and
 * its nearness to the light. All that is off the map is lit. */
INLINE real filter_shadow(const DepthMap *map, const Offsets *corner, real x, real y,
                          real nearness) {
    real across[SHADOW_TAPS], down[SHADOW_TAPS], blocked = real(0);
    spline_weights(x - floor(x), across);
    spline_weights(y - floor(y), down);
    UNROLLED for (size_t row = 0; row < SHADOW_TAPS; row++) {
        real casters[SHADOW_TAPS], sum = real(0);
        gather_floats_at(map->nearness + row * (size_t)map->width, corner, casters);
        for (int column = 0; column < SHADOW_TAPS; column++)
            sum += select(casters[column] > nearness, across[column], 0);
        blocked += sum * down[row];
    }
    /* The weights add up to 36, less rounding, which must not leak light. */
    return max(1 - blocked * real(1.00001 / 36), 0);
}

/* The map is too large for the caches, so all its rows are asked for before any is needed. */
static void run_shadow(BLOCK_PARAMETERS) {
    const DepthMap *map = &table_at(banks, instruction->table)->depth;
    Offsets corners[BLOCK_VECTORS];
    mask inside[BLOCK_VECTORS];
    for (int i = 0; i < count; i++) {
        real left = floor(input_at(instruction, file, 0, i)) - 1;
        real top = floor(input_at(instruction, file, 1, i)) - 1;
        real column = confine(left, 0, real(map->width - SHADOW_TAPS));
        real row = confine(top, 0, real(map->height - SHADOW_TAPS));
        inside[i] = (column == left) & (row == top);
        corners[i] = offsets_of(to_ints(row) * map->width + to_ints(column));
        for (size_t tap = 0; tap < SHADOW_TAPS && any_lane(inside[i]); tap++) {
            PREFETCH(map->nearness + corners[i].each[0] + tap * (size_t)map->width);
            PREFETCH(map->nearness + corners[i].each[LANES - 1] + tap * (size_t)map->width);
        }
    }
    for (int i = 0; i < count; i++) {
        real lit = real(1);
        if (any_lane(inside[i]))
            lit = filter_shadow(map, &corners[i], input_at(instruction, file, 0, i),
                                input_at(instruction, file, 1, i),
                                max(input_at(instruction, file, 2, i), 0));
        file[instruction->out[0] + i] = select(inside[i], lit, 1);
    }
}
