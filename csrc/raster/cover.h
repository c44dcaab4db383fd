/* Finds the samples that each of a bin's triangles covers. */
#pragma once

#include "raster/blocks.h"

INLINE Route route_of(const Draw *draw) {
    const State *state = &draw->state;
    if (state->depth_test != (IF_LESS | IF_EQUAL) || state->has_stencil ||
        draw->stages[CLIP].program)
        return GENERAL;
    if (!state->depth_write)
        return draw->stages[COLOR].program && !is_opaque(state) ? PLAIN_BLENDED : GENERAL;
    return !draw->stages[COLOR].program ? PLAIN_DEPTH : is_opaque(state) ? PLAIN_OPAQUE : GENERAL;
}

/* Widens the last pending draw's blocks to hold these lanes'. */
INLINE void extend_pending(Tile *tile, const Setup *setup, uint32_t lanes) {
    Pending *pending = &tile->pending[tile->pending_count - 1];
    mask chosen = lanes_mask(lanes);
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
    if (!lanes)
        return;
    setup.frame_ids = draw->first_id + setup.ids;
    if (is_deferred(draw))
        extend_pending(tile, &setup, lanes);
    Route route = route_of(draw);
    if (route == PLAIN_OPAQUE)
        walk_triangles((Walk){tile, draw, &setup, samples, PLAIN_OPAQUE}, lanes);
    else if (route == PLAIN_DEPTH)
        walk_triangles((Walk){tile, draw, &setup, samples, PLAIN_DEPTH}, lanes);
    else if (route == PLAIN_BLENDED)
        walk_triangles((Walk){tile, draw, &setup, samples, PLAIN_BLENDED}, lanes);
    else
        walk_triangles((Walk){tile, draw, &setup, samples, GENERAL}, lanes);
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
    /* Loops of their own let the loads of the whole bin overlap. */
    enum { VECTORS = BIN_FACES / LANES };
    const int vectors = (int)DIVIDE_UP(bin->count, LANES);
    ints all_faces[VECTORS], indices[VECTORS][4];
    Triangles triangles[VECTORS];
    for (int i = 0; i < vectors * LANES; i++)
        ((integer *)all_faces)[i] = (integer)first_face + bin->faces[i];
    for (int i = 0; i < vectors; i++)
        fetch_indices(draw->geometry, all_faces[i], indices[i]);
    for (int i = 0; i < vectors; i++)
        fetch_triangles(draw, indices[i], &triangles[i]);

    for (integer first = 0; first < (integer)bin->count; first += LANES) {
        const Triangles *t = &triangles[first / LANES];
        const ints faces = all_faces[first / LANES];
        uint32_t left = lanes_of(first + lane_numbers() < (integer)bin->count);
        for (uint32_t clipped = left & lanes_of(any_undivided(t)); clipped;
             clipped &= clipped - 1) {
            int lane = lowest_bit(clipped);
            uint32_t earlier = left & ((1u << lane) - 1);
            if (earlier)
                cover(tile, draw, t, &faces, earlier);
            cover_clipped(tile, draw, LANE(faces, lane));
            left &= ~((2u << lane) - 1);
        }
        if (left)
            cover(tile, draw, t, &faces, left);
    }
}
