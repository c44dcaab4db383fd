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
INLINE void shadow_lanes(real *out, const real *in, const void *table) {
    const DepthMap *map = &((const Table *)table)->depth;
    real left = floor(in[0]) - 1, top = floor(in[1]) - 1;
    real column = confine(left, 0, real(map->width - SHADOW_TAPS));
    real row = confine(top, 0, real(map->height - SHADOW_TAPS));
    mask inside = (column == left) & (row == top);
    out[0] = real(1);
    if (!any_lane(inside))
        return;

    real across[SHADOW_TAPS], down[SHADOW_TAPS], blocked = real(0);
    spline_weights(in[0] - floor(in[0]), across);
    spline_weights(in[1] - floor(in[1]), down);
    ints first = to_ints(row) * map->width + to_ints(column);
    for (int y = 0; y < SHADOW_TAPS; y++) {
        real casters[SHADOW_TAPS], sum = real(0);
        gather_floats(map->nearness + (size_t)y * (size_t)map->width, first, casters);
        for (int x = 0; x < SHADOW_TAPS; x++)
            sum += select(casters[x] > max(in[2], 0), across[x], 0);
        blocked += sum * down[y];
    }
    /* The weights add up to 36, less rounding, which must not leak light. */
    out[0] = select(inside, max(1 - blocked * real(1.00001 / 36), 0), 1);
}
