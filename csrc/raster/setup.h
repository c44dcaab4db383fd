/* Triangle set-up, a vector of triangles at a time: edge functions (Pineda 1988) and depth. */
#pragma once

#include "raster/tile.h"

/* An edge function is in 1/256 of a square pixel, rounded down, and is not negative inside. Values
 * are at the first pixel of the block at `column` and `row`. */
typedef struct {
    ints edges[3][MAX_SAMPLES], edge_dx[3], edge_dy[3];
    real nearness, nearness_dx, nearness_dy, sample_nearness[MAX_SAMPLES];
    ints column, row, last_column, last_row, first_block;
    ints ids, frame_ids; /* 2 * face + back, and that counted through the frame */
} Setup;

/* a * b + c * d + e needs 64 bits, but its size matters only near zero. There the wrapped 32-bit
 * sum is exact, and elsewhere a float estimate has the right sign. */
INLINE ints saturated_sum(ints a, ints b, ints c, ints d, ints e) {
    const integer limit = 1 << 30;
    real estimate = to_real(a) * to_real(b) + to_real(c) * to_real(d) + to_real(e);
    return int_select(abs(estimate) < (scalar)limit, a * b + c * d + e,
                      int_select(estimate < 0, -limit, limit));
}

/* The edge from (x, y), in subpixels from the first pixel, with the given steps. */
INLINE void set_up_edge(Setup *setup, int edge, ints x, ints y, ints dx, ints dy, int samples) {
    ints whole_x = (x + SUBPIXELS / 2) >> 8, whole_y = (y + SUBPIXELS / 2) >> 8;
    /* The top-left rule: a sample on any other edge is outside. */
    ints bias = int_select((dx > 0) | ((dx == 0) & (dy > 0)), 0, 1);
    ints fine = dx * (whole_x * SUBPIXELS - x) + dy * (whole_y * SUBPIXELS - y) - bias;
    ints centre = saturated_sum(dx, -whole_x, dy, -whole_y, fine >> 8);
    setup->edges[edge][0] = centre;
    for (int s = 0; s < samples && samples > 1; s++) {
        ints shift = (dx * sample_x[s] + dy * sample_y[s]) * (SUBPIXELS / 8);
        setup->edges[edge][s] = centre + (((fine & 255) + shift) >> 8);
    }
    setup->edge_dx[edge] = dx;
    setup->edge_dy[edge] = dy;
}

/* `area` is twice the signed area, in square pixels; (x, y) is the first pixel. */
INLINE void set_up_depth(Setup *setup, const State *state, const Triangles *t, real area, real x,
                         real y, int samples) {
    real first[3], second[3];
    for (int k = X; k <= Z; k++) {
        first[k] = t->at[1][k] - t->at[0][k];
        second[k] = t->at[2][k] - t->at[0][k];
    }
    real inverse = 1 / area;
    real dx = (first[Z] * second[Y] - second[Z] * first[Y]) * inverse;
    real dy = (second[Z] * first[X] - first[Z] * second[X]) * inverse;
    real start = t->at[0][Z] + (dx * (x - t->at[0][X]) + dy * (y - t->at[0][Y]));
    if (state->offset_factor != 0 || state->offset_units != 0) {
        /* A unit is a few of the float's last places, so that it outweighs the rounding here. */
        real unit = max(max(t->at[0][Z], t->at[1][Z]), t->at[2][Z]) * (4 * FLT_EPSILON);
        start -= max(abs(dx), abs(dy)) * state->offset_factor + unit * state->offset_units;
    }
    setup->nearness = start;
    setup->nearness_dx = dx;
    setup->nearness_dy = dy;
    for (int s = 0; s < samples && samples > 1; s++)
        setup->sample_nearness[s] = dx * real(sample_x[s] / 8.0) + dy * real(sample_y[s] / 8.0);
}

/* Returns the lanes that may cover a sample of the tile. Others may hold anything. */
INLINE uint32_t set_up(Setup *setup, const Tile *tile, const State *state, const Triangles *t,
                       ints faces, int samples) {
    const Target *target = &tile->frame->target;
    real left, right, top, bottom;
    pixel_range(t, X, samples, tile->left, LESSER(tile->left + TILE_WIDTH, target->width) - 1,
                &left, &right);
    pixel_range(t, Y, samples, tile->top, LESSER(tile->top + TILE_HEIGHT, target->height) - 1, &top,
                &bottom);
    setup->column = (to_ints(left) - tile->left) >> lowest_bit(BLOCK_WIDTH);
    setup->row = (to_ints(top) - tile->top) >> lowest_bit(BLOCK_HEIGHT);
    setup->last_column = (to_ints(right) - tile->left) >> lowest_bit(BLOCK_WIDTH);
    setup->last_row = (to_ints(bottom) - tile->top) >> lowest_bit(BLOCK_HEIGHT);
    setup->first_block = setup->row * BLOCK_COLUMNS + setup->column;
    ints first_x = tile->left + setup->column * BLOCK_WIDTH;
    ints first_y = tile->top + setup->row * BLOCK_HEIGHT;

    const scalar reach = (MAX_FRAME_SIDE + GUARD_BAND) * SUBPIXELS;
    ints x[3], y[3];
    for (int corner = 0; corner < 3; corner++) {
        x[corner] =
            to_ints(confine(t->at[corner][X] * SUBPIXELS, -reach, reach)) - first_x * SUBPIXELS;
        y[corner] =
            to_ints(confine(t->at[corner][Y] * SUBPIXELS, -reach, reach)) - first_y * SUBPIXELS;
    }
    ints area = saturated_sum(x[1] - x[0], y[2] - y[0], x[0] - x[2], y[1] - y[0], INTS(0));
    mask clockwise = area > 0;
    for (int edge = 0; edge < 3; edge++) {
        ints dx = y[edge] - y[(edge + 1) % 3], dy = x[(edge + 1) % 3] - x[edge];
        set_up_edge(setup, edge, x[edge], y[edge], int_select(clockwise, dx, -dx),
                    int_select(clockwise, dy, -dy), samples);
    }
    real estimate =
        to_real(x[1] - x[0]) * to_real(y[2] - y[0]) - to_real(x[2] - x[0]) * to_real(y[1] - y[0]);
    real exact = select(abs(estimate) < (scalar)(1 << 29), to_real(area), estimate);
    set_up_depth(setup, state, t, exact * (1.0f / (SUBPIXELS * SUBPIXELS)), to_real(first_x),
                 to_real(first_y), samples);

    setup->ids = 2 * faces + int_select(clockwise, !state->mirrored, !!state->mirrored);
    mask faces_right =
        (mask_of(!culls(state, true)) & clockwise) | (mask_of(!culls(state, false)) & (area < 0));
    return lanes_of(faces_right & (left <= right) & (top <= bottom));
}
