/* Walks the blocks that a triangle may touch, and tests their samples. */
#pragma once

#include "raster/setup.h"
#include "raster/shade.h"

/* The common state has loops of its own, in which a block needs no branch. */
typedef enum { PLAIN_DEPTH, PLAIN_OPAQUE, PLAIN_BLENDED, GENERAL } Route;

/* What a loop is compiled for. */
typedef struct {
    Tile *tile;
    const Draw *draw;
    const Setup *setup;
    int samples;
    Route route;
} Walk;

INLINE void visit_block(Walk walk, ptrdiff_t lane, ptrdiff_t block, const mask *covered,
                        real centre_z) {
    Tile *tile = walk.tile;
    const integer id = LANE(walk.setup->ids, lane);
    real nearness[MAX_SAMPLES];
    ints coverage = INTS(0);
    UNROLLED for (int s = 0; s < walk.samples; s++) {
        nearness[s] =
            walk.samples > 1 ? centre_z + LANE(walk.setup->sample_nearness[s], lane) : centre_z;
        const ptrdiff_t at = block * walk.samples + s;
        mask passed = covered[s];
        if (walk.route != GENERAL)
            passed &= nearness[s] >= tile->nearness[at];
        if (walk.route >= PLAIN_BLENDED) {
            coverage |= int_select(passed, 1 << s, 0);
            continue;
        }
        tile->nearness[at] = select(passed, nearness[s], tile->nearness[at]);
        if (walk.route == PLAIN_OPAQUE)
            tile->ids[at] = int_select(passed, LANE(walk.setup->frame_ids, lane), tile->ids[at]);
    }
    if (walk.route < PLAIN_BLENDED || !any_lane(coverage != 0))
        return;
    const ints fragments = id << COVERAGE_BITS | coverage;
    if (walk.route == PLAIN_BLENDED)
        queue_blended(tile, walk.draw, (int)block, fragments);
    else
        submit(tile, walk.draw, (int)block, fragments, nearness, walk.samples);
}

/* An edge's greatest value at any sample of the triangle's first block. */
INLINE ints edge_peak(const Setup *setup, int edge, int samples) {
    ints most = setup->edges[edge][0];
    for (int s = 1; s < samples; s++)
        most = int_max(most, setup->edges[edge][s]);
    return most + int_max(setup->edge_dx[edge], 0) * (BLOCK_WIDTH - 1) +
           int_max(setup->edge_dy[edge], 0) * (BLOCK_HEIGHT - 1);
}

/* For each row of blocks from a triangle's first: the columns that it may touch. */
typedef struct {
    ints first[BLOCK_ROWS], length[BLOCK_ROWS];
    int rows; /* the most of any triangle */
} Spans;

/* Each edge bounds the rows on one side, along a line. The slack outweighs its rounding. */
INLINE void find_spans(const Setup *setup, int samples, uint32_t lanes, Spans *spans) {
    const scalar slack = 1.0f / 64, unbounded = 1e9f;
    real left[3], right[3], per_row[3];
    for (int edge = 0; edge < 3; edge++) {
        const real dx = to_real(setup->edge_dx[edge]);
        const real inverse = select(dx == 0, 0, real(-1.0 / BLOCK_WIDTH) / dx);
        const real crossing = to_real(edge_peak(setup, edge, samples)) * inverse;
        per_row[edge] = to_real(setup->edge_dy[edge]) * BLOCK_HEIGHT * inverse;
        const real margin = slack + abs(crossing) * real(1e-6);
        left[edge] = select(dx > 0, crossing - margin, -unbounded);
        right[edge] = select(dx < 0, crossing + margin, unbounded);
    }
    const real columns = to_real(setup->last_column - setup->column);
    const real rows = select(lanes_mask(lanes), to_real(setup->last_row - setup->row), -1);
    int row = 0;
    for (real down = real(0); any_lane(down <= rows); row++, down += 1) {
        real first = real(0), last = select(down <= rows, columns, -1);
        for (int edge = 0; edge < 3; edge++) {
            first = max(first, left[edge] + per_row[edge] * down);
            last = min(last, right[edge] + per_row[edge] * down);
        }
        first = real_ceil(min(first, BLOCK_COLUMNS));
        spans->first[row] = to_ints(first);
        spans->length[row] = to_ints(max(floor(last) - first + 1, 0));
    }
    spans->rows = row;
}

INLINE void walk_rows(Walk walk, const Spans *spans, int lane, bool is_inside) {
    const Setup *setup = walk.setup;
    ints row_edges[3];
    integer dx[3], sample_edges[3][MAX_SAMPLES];
    for (int edge = 0; edge < 3; edge++) {
        dx[edge] = LANE(setup->edge_dx[edge], lane);
        const integer start = LANE(setup->edges[edge][0], lane);
        row_edges[edge] = start + dx[edge] * lane_x() + LANE(setup->edge_dy[edge], lane) * lane_y();
        for (int s = 0; s < walk.samples; s++)
            sample_edges[edge][s] = LANE(setup->edges[edge][s], lane) - start;
    }
    const scalar z_dx = LANE(setup->nearness_dx, lane), z_dy = LANE(setup->nearness_dy, lane);
    const int rows = LANE(setup->last_row, lane) - LANE(setup->row, lane);
    int row_start = LANE(setup->first_block, lane);
    real y = to_real(lane_y());
    for (int row = 0; row <= rows; row++, row_start += BLOCK_COLUMNS, y += BLOCK_HEIGHT) {
        const int first = LANE(spans->first[row], lane),
                  end = first + LANE(spans->length[row], lane);
        ints edges[3];
        for (int edge = 0; edge < 3; edge++) {
            edges[edge] = row_edges[edge] + dx[edge] * BLOCK_WIDTH * first;
            row_edges[edge] += LANE(setup->edge_dy[edge], lane) * BLOCK_HEIGHT;
        }
        const real row_z = LANE(setup->nearness, lane) + z_dy * y;
        real x = to_real(first * BLOCK_WIDTH + lane_x());
        for (ptrdiff_t block = row_start + first; block < row_start + end;
             block++, x += BLOCK_WIDTH) {
            mask covered[MAX_SAMPLES];
            for (int s = 0; s < walk.samples; s++)
                covered[s] =
                    is_inside ? mask_of(true)
                              : ((edges[0] + sample_edges[0][s]) | (edges[1] + sample_edges[1][s]) |
                                 (edges[2] + sample_edges[2][s])) >= 0;
            visit_block(walk, lane, block, covered, row_z + z_dx * x);
            for (int edge = 0; edge < 3; edge++)
                edges[edge] += dx[edge] * BLOCK_WIDTH;
        }
    }
}

INLINE void walk_large(Walk walk, const Spans *spans, int lane) {
    const Setup *setup = walk.setup;
    const integer width =
        (LANE(setup->last_column, lane) - LANE(setup->column, lane) + 1) * BLOCK_WIDTH;
    const integer height =
        (LANE(setup->last_row, lane) - LANE(setup->row, lane) + 1) * BLOCK_HEIGHT;
    bool is_inside = true; /* the triangle covers all its blocks in this tile */
    for (int edge = 0; edge < 3; edge++) {
        const integer fall = LESSER(LANE(setup->edge_dx[edge], lane), 0) * (width - 1) +
                             LESSER(LANE(setup->edge_dy[edge], lane), 0) * (height - 1);
        for (int s = 0; s < walk.samples; s++)
            is_inside &= LANE(setup->edges[edge][s], lane) + fall >= 0;
    }
    if (is_inside)
        walk_rows(walk, spans, lane, true);
    else
        walk_rows(walk, spans, lane, false);
}

/* A small triangle's blocks fit in a square of GRID, and its edge functions are exact as floats. */
enum { GRID = 8 };

INLINE mask is_small(const Setup *setup) {
    mask small =
        (setup->last_column - setup->column < GRID) & (setup->last_row - setup->row < GRID);
    for (int edge = 0; edge < 3; edge++) {
        const real steps = abs(to_real(setup->edge_dx[edge])) + abs(to_real(setup->edge_dy[edge]));
        small &= abs(to_real(setup->edges[edge][0])) + steps * (GRID * BLOCK_WIDTH + 1) < (1 << 23);
    }
    return small;
}

typedef struct {
    real edges[3][MAX_SAMPLES], edge_dx[3], edge_dy[3];
} Small;

INLINE void set_up_small(const Setup *setup, int samples, Small *small) {
    for (int edge = 0; edge < 3; edge++) {
        for (int s = 0; s < samples; s++)
            small->edges[edge][s] = to_real(setup->edges[edge][s]);
        small->edge_dx[edge] = to_real(setup->edge_dx[edge]);
        small->edge_dy[edge] = to_real(setup->edge_dy[edge]);
    }
}

/* One loop over all their blocks: a loop for each triangle would spend its time on wrong guesses.
 */
INLINE void walk_small(Walk walk, const Small *small, const Spans *spans, uint32_t lanes) {
    const Setup *setup = walk.setup;
    uint32_t visits[(LANES * GRID + 1) * GRID], *end = visits;
    const ptrdiff_t rows = LESSER(spans->rows, GRID);
    ints firsts[GRID]; /* a visit is block << 16 | row << 12 | column << 8 | lane */
    const integer next_column = 1 << 16 | 1 << 8;
    for (int row = 0; row < rows; row++)
        firsts[row] = (setup->first_block + row * BLOCK_COLUMNS) * (1 << 16) + (row << 12) +
                      spans->first[row] * next_column + lane_numbers();
    for (; lanes; lanes &= lanes - 1) {
        const int lane = lowest_bit(lanes);
        ROLLED for (ptrdiff_t row = 0; row < rows; row++) {
            for (int i = 0; i < GRID; i += LANES) {
                const ints next = LANE(firsts[row], lane) + (i + lane_numbers()) * next_column;
                memcpy(end + i, &next, LESSER(sizeof next, GRID * sizeof *end));
            }
            end += LANE(spans->length[row], lane);
        }
    }
    real across[GRID], down[GRID];
    for (int i = 0; i < GRID; i++) {
        across[i] = to_real(i * BLOCK_WIDTH + lane_x());
        down[i] = to_real(i * BLOCK_HEIGHT + lane_y());
    }
    for (const uint32_t *visit = visits; visit < end; visit++) {
        const size_t lane = *visit & 255, column = *visit >> 8 & 15, row = *visit >> 12 & 15;
        const real x = across[column], y = down[row];
        ints outside[MAX_SAMPLES] = {0};
        UNROLLED for (int edge = 0; edge < 3; edge++) {
            const scalar dx = LANE(small->edge_dx[edge], lane),
                         dy = LANE(small->edge_dy[edge], lane);
            const real start = walk.samples > 1
                                   ? dx * x + dy * y
                                   : dy * y + (dx * x + LANE(small->edges[edge][0], lane));
            UNROLLED for (int s = 0; s < walk.samples; s++) outside[s] |=
                bits_of(walk.samples > 1 ? start + LANE(small->edges[edge][s], lane) : start);
        }
        mask covered[MAX_SAMPLES];
        for (int s = 0; s < walk.samples; s++)
            covered[s] = mask_not(outside[s] < 0);
        const real row_z = LANE(setup->nearness, lane) + LANE(setup->nearness_dy, lane) * y;
        visit_block(walk, (ptrdiff_t)lane, *visit >> 16, covered,
                    row_z + LANE(setup->nearness_dx, lane) * x);
    }
}

/* Draws the given lanes, in order. */
INLINE void walk_triangles(Walk walk, uint32_t lanes) {
    const Setup *setup = walk.setup;
    Spans spans;
    Small small;
    find_spans(setup, walk.samples, lanes, &spans);
    uint32_t large = lanes & ~lanes_of(is_small(setup));
    if (large != lanes)
        set_up_small(setup, walk.samples, &small);
    while (lanes) {
        const uint32_t earlier = lanes & (large - 1) & ~large;
        if (earlier)
            walk_small(walk, &small, &spans, earlier);
        if (large)
            walk_large(walk, &spans, lowest_bit(large));
        lanes &= ~(large ^ (large - 1));
        large &= large - 1;
    }
}
