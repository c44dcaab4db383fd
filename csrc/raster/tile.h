/* One worker's tile. It is stored in blocks of pixels, a vector to a block, in rows of blocks. */
#pragma once

#include "raster/triangles.h"

enum {
    BLOCK_WIDTH = LANES >= 8 ? 4
    : LANES >= 4             ? 2
                             : 1,
    BLOCK_HEIGHT = LANES / BLOCK_WIDTH,
    BLOCK_COLUMNS = TILE_WIDTH / BLOCK_WIDTH,
    BLOCK_ROWS = TILE_HEIGHT / BLOCK_HEIGHT,
    BLOCKS = BLOCK_COLUMNS * BLOCK_ROWS,
    BATCH_VECTORS = LANES > 8 ? 32 : BLOCK_VECTORS, /* wider ones fill L1 sooner */
    MAX_PENDING = 128,
    NO_ID = -1,
};

/* A fragment is one triangle at one pixel: (2 * face + back) << COVERAGE_BITS | its samples. */
enum {
    COVERAGE_BITS = MAX_SAMPLES,
    COVERAGE = (1 << COVERAGE_BITS) - 1,
    FACE_SHIFT = COVERAGE_BITS + 1
};

/* Fragments of one draw that will run through a program together. */
typedef struct {
    ints fragments[BATCH_VECTORS];
    uint16_t blocks[BATCH_VECTORS];
    int count;
} Batch;

/* A batch that is filled triangle by triangle, in drawing order. */
typedef struct {
    Batch batch;
    uint8_t
        latest[BLOCKS]; /* a block's last entry, if that entry is in the batch and has the block */
} Queue;

/* An opaque draw whose ids are in the tile, within these blocks, and are yet to be shaded.
 * Each lane of set-up widens its own bounds. */
typedef struct {
    ints left, top, right, bottom;
    const Draw *draw;
} Pending;

/* How many of a block's colour samples are stored. */
enum { IS_BACKGROUND, SAMPLES_AGREE, SAMPLES_DIFFER, IS_IN_TARGET };

typedef struct {
    real nearness[BLOCKS * MAX_SAMPLES]; /* these three: [block * samples + sample] */
    real gap[16]; /* so that a block's nearness and ids do not share their low address bits */
    ints ids[BLOCKS * MAX_SAMPLES];
    ints stencil[BLOCKS * MAX_SAMPLES];
    real color[MAX_SAMPLES][BLOCKS][4];
    uint8_t color_state[BLOCKS];

    real column_x[BLOCK_COLUMNS], row_y[BLOCK_ROWS]; /* as INPUT_X and INPUT_Y give them */

    Queue unclipped; /* awaiting the clip program, and then the tests */
    real unclipped_nearness[BATCH_VECTORS][MAX_SAMPLES];
    Queue blended; /* awaiting the colour program */
    Pending pending[MAX_PENDING];
    int pending_count;

    Frame *frame;
    int worker, left, top, samples;
    bool is_ending;        /* nothing will be drawn over what is shaded now */
    const Binding *loaded; /* whose uniforms are in the worker's registers */
    Recording **recording_end, *replayed;
} Tile;

INLINE ints lane_x(void) {
    return lane_numbers() % BLOCK_WIDTH;
}

INLINE ints lane_y(void) {
    return lane_numbers() / BLOCK_WIDTH;
}

INLINE void place_tile(Tile *tile, int left, int top) {
    tile->left = left;
    tile->top = top;
    for (int column = 0; column < BLOCK_COLUMNS; column++)
        tile->column_x[column] = to_real(left + column * BLOCK_WIDTH + lane_x()) + 0.5f;
    for (int row = 0; row < BLOCK_ROWS; row++)
        tile->row_y[row] = to_real(top + row * BLOCK_HEIGHT + lane_y()) + 0.5f;
}

INLINE int all_samples(int samples) {
    return (1 << samples) - 1;
}

/* The entry that takes `fragments`: the block's last if their lanes are free there, so that small
 * triangles share vectors, or else a new one. The batch must not be full. */
INLINE int enqueue(Queue *queue, int block, ints fragments) {
    Batch *batch = &queue->batch;
    mask wanted = (fragments & COVERAGE) != 0;
    int entry = queue->latest[block];
    if (entry >= batch->count || batch->blocks[entry] != block ||
        any_lane(wanted & ((batch->fragments[entry] & COVERAGE) != 0))) {
        entry = batch->count++;
        queue->latest[block] = (uint8_t)entry;
        batch->blocks[entry] = (uint16_t)block;
        batch->fragments[entry] = fragments;
    } else {
        batch->fragments[entry] = int_select(wanted, fragments, batch->fragments[entry]);
    }
    return entry;
}
