/* Finds the samples that each of a bin's triangles covers. */
#pragma once

#include "raster/setup.h"
#include "raster/shade.h"

/* The common state has loops of its own, in which a block needs no branch. */
typedef enum { PLAIN_DEPTH, PLAIN_OPAQUE, GENERAL } Route;

INLINE Route route_of(const Draw *draw) {
    const State *state = &draw->state;
    if (state->depth_test != (IF_LESS | IF_EQUAL) || !state->depth_write || state->has_stencil ||
        draw->stages[CLIP].program)
        return GENERAL;
    return !draw->stages[COLOR].program ? PLAIN_DEPTH : is_opaque(state) ? PLAIN_OPAQUE : GENERAL;
}

/* Narrows a row of blocks to those that some sample of the triangle may be in. `most` is each
 * edge's greatest value in the row's first block. */
INLINE void trim_row(const Setup *setup, int lane, const integer most[3], int *first, int *last) {
    for (int edge = 0; edge < 3; edge++) {
        integer step = LANE(setup->edge_dx[edge], lane) * BLOCK_WIDTH;
        if (most[edge] < 0)
            *first = GREATER(*first, step > 0 ? (-most[edge] - 1) / step + 1 : BLOCK_COLUMNS);
        else if (step < 0)
            *last = LESSER(*last, most[edge] / -step);
    }
}

INLINE void cover_triangle(Tile *tile, const Draw *draw, const Setup *setup, int lane, int samples,
                           Route route, bool trims) {
    ints row_edges[3];
    integer dx[3], dy[3], sample_edges[3][MAX_SAMPLES], most[3];
    for (int edge = 0; edge < 3; edge++) {
        dx[edge] = LANE(setup->edge_dx[edge], lane);
        dy[edge] = LANE(setup->edge_dy[edge], lane);
        most[edge] = LANE(setup->edges[edge][0], lane);
        row_edges[edge] = most[edge] + dx[edge] * lane_x() + dy[edge] * lane_y();
        for (int s = 0; s < samples; s++) {
            sample_edges[edge][s] =
                LANE(setup->edges[edge][s], lane) - LANE(setup->edges[edge][0], lane);
            most[edge] = GREATER(most[edge], LANE(setup->edges[edge][s], lane));
        }
        most[edge] +=
            GREATER(dx[edge], 0) * (BLOCK_WIDTH - 1) + GREATER(dy[edge], 0) * (BLOCK_HEIGHT - 1);
    }
    const scalar z_dx = LANE(setup->nearness_dx, lane), z_dy = LANE(setup->nearness_dy, lane);
    const real z_start =
        LANE(setup->nearness, lane) + z_dx * to_real(lane_x()) + z_dy * to_real(lane_y());
    real sample_z[MAX_SAMPLES];
    for (int s = 0; s < samples; s++)
        sample_z[s] = z_dx * real(sample_x[s] / 8.0) + z_dy * real(sample_y[s] / 8.0);
    const integer id = LANE(setup->ids, lane);
    const ints frame_id = INTS(draw->first_id + id);
    const int columns = LANE(setup->last_column, lane) - LANE(setup->column, lane);
    const int rows = LANE(setup->last_row, lane) - LANE(setup->row, lane);
    int row_start = LANE(setup->row, lane) * BLOCK_COLUMNS + LANE(setup->column, lane);

    real down = real(0);
    for (int row = 0; row <= rows; row++, row_start += BLOCK_COLUMNS, down += BLOCK_HEIGHT) {
        int first = 0, last = columns;
        if (trims)
            trim_row(setup, lane, most, &first, &last);
        first = LESSER(first, BLOCK_COLUMNS);
        ints edges[3];
        for (int edge = 0; edge < 3; edge++) {
            edges[edge] = row_edges[edge] + dx[edge] * BLOCK_WIDTH * first;
            row_edges[edge] += dy[edge] * BLOCK_HEIGHT;
            most[edge] += dy[edge] * BLOCK_HEIGHT;
        }
        real row_z = z_start + z_dy * down, across = real(first * BLOCK_WIDTH);
        for (int block = row_start + first; block <= row_start + last;
             block++, across += BLOCK_WIDTH) {
            real centre_z = row_z + z_dx * across, nearness[MAX_SAMPLES];
            ints coverage = INTS(0);
            for (int s = 0; s < samples; s++) {
                mask covered = ((edges[0] + sample_edges[0][s]) | (edges[1] + sample_edges[1][s]) |
                                (edges[2] + sample_edges[2][s])) >= 0;
                nearness[s] = samples > 1 ? centre_z + sample_z[s] : centre_z;
                int at = block * samples + s;
                if (route == GENERAL) {
                    coverage |= int_select(covered, 1 << s, 0);
                    continue;
                }
                mask passed = covered & (nearness[s] >= tile->nearness[at]);
                tile->nearness[at] = select(passed, nearness[s], tile->nearness[at]);
                if (route == PLAIN_OPAQUE)
                    tile->ids[at] = int_select(passed, frame_id, tile->ids[at]);
            }
            if (route == GENERAL && any_lane(coverage != 0))
                submit(tile, draw, block, id << COVERAGE_BITS | coverage, nearness, samples);
            for (int edge = 0; edge < 3; edge++)
                edges[edge] += dx[edge] * BLOCK_WIDTH;
        }
    }
}

INLINE void cover_lanes(Tile *tile, const Draw *draw, const Setup *setup, uint32_t lanes,
                        int samples, Route route) {
    uint32_t wide = lanes_of(setup->last_column - setup->column > 16 / BLOCK_WIDTH);
    for (; lanes; lanes &= lanes - 1) {
        int lane = lowest_bit(lanes);
        if (wide >> lane & 1)
            cover_triangle(tile, draw, setup, lane, samples, route, true);
        else
            cover_triangle(tile, draw, setup, lane, samples, route, false);
    }
}

/* Widens the last pending draw's blocks to hold these lanes'. */
INLINE void extend_pending(Tile *tile, const Setup *setup, uint32_t lanes) {
    Pending *pending = &tile->pending[tile->pending_count - 1];
    mask chosen = (INTS((integer)lanes) & lane_bits()) != 0;
    pending->left = int_select(chosen, int_min(setup->column, pending->left), pending->left);
    pending->top = int_select(chosen, int_min(setup->row, pending->top), pending->top);
    pending->right =
        int_select(chosen, int_max(setup->last_column, pending->right), pending->right);
    pending->bottom =
        int_select(chosen, int_max(setup->last_row, pending->bottom), pending->bottom);
}

INLINE void cover_with(Tile *tile, const Draw *draw, const Triangles *t, ints faces, uint32_t lanes,
                       int samples) {
    Setup setup;
    lanes &= set_up(&setup, tile, &draw->state, t, faces, samples);
    if (is_deferred(draw))
        extend_pending(tile, &setup, lanes);
    Route route = route_of(draw);
    if (route == PLAIN_OPAQUE)
        cover_lanes(tile, draw, &setup, lanes, samples, PLAIN_OPAQUE);
    else if (route == PLAIN_DEPTH)
        cover_lanes(tile, draw, &setup, lanes, samples, PLAIN_DEPTH);
    else
        cover_lanes(tile, draw, &setup, lanes, samples, GENERAL);
}

/* Draws the given lanes of `t`, in order. */
NOINLINE void cover(Tile *tile, const Draw *draw, const Triangles *t, const ints *faces,
                    uint32_t lanes) {
    if (tile->samples == 1)
        cover_with(tile, draw, t, *faces, lanes, 1);
    else
        cover_with(tile, draw, t, *faces, lanes, MAX_SAMPLES);
}

/* Clipping again in each tile costs less than storing the pieces. */
NOINLINE void cover_clipped(Tile *tile, const Draw *draw, integer face) {
    Vertex polygon[MAX_POLYGON];
    const int pieces = clip_face(&tile->frame->target, draw, (size_t)face, polygon) - 2;
    const ints faces = INTS(face);
    for (int first = 0; first < pieces; first += LANES) {
        ints piece = int_min(first + lane_numbers(), pieces - 1);
        Triangles fan;
        for (int corner = 0; corner < 3; corner++)
            gather_floats(&polygon->x, corner ? 4 * (piece + corner) : INTS(0), fan.at[corner]);
        cover(tile, draw, &fan, &faces, lanes_of(first + lane_numbers() < pieces));
    }
}

static void cover_bin(Tile *tile, const Draw *draw, const Bin *bin, uint32_t first_face) {
    for (integer first = 0; first < (integer)bin->count; first += LANES) {
        ints faces, indices[4];
        for (int lane = 0; lane < LANES; lane++)
            LANE(faces, lane) = bin->faces[first + lane];
        faces += (integer)first_face;
        Triangles t;
        fetch_indices(draw->geometry, faces, indices);
        fetch_triangles(draw, indices, &t);
        uint32_t left = lanes_of(first + lane_numbers() < (integer)bin->count);
        for (uint32_t clipped = left & lanes_of(any_undivided(&t)); clipped;
             clipped &= clipped - 1) {
            int lane = lowest_bit(clipped);
            uint32_t earlier = left & ((1u << lane) - 1);
            if (earlier)
                cover(tile, draw, &t, &faces, earlier);
            cover_clipped(tile, draw, LANE(faces, lane));
            left &= ~((2u << lane) - 1);
        }
        if (left)
            cover(tile, draw, &t, &faces, left);
    }
}
