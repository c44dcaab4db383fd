/* Fills a fragment program's inputs.
 *
 * Weights come from the unclipped triangle in homogeneous coordinates (Olano and Greer 1997), so
 * they are right under perspective, and behind the eye.
 */
#pragma once

#include "raster/tile.h"

/* Corner weights: a value is a + second * (b - a) + third * (c - a). */
typedef struct {
    real second, third;
} Weights;

INLINE Weights weights_at(const Triangles *t, real x, real y) {
    real dx[3], dy[3];
    for (int corner = 0; corner < 3; corner++) {
        const real *v = t->at[corner];
        mask undivided = is_undivided(v[W]);
        real before = select(undivided, v[W], 1), after = select(undivided, 1, v[W]);
        dx[corner] = (v[X] - x * before) * after;
        dy[corner] = (v[Y] - y * before) * after;
    }
    real first = dx[1] * dy[2] - dx[2] * dy[1];
    real second = dx[2] * dy[0] - dx[0] * dy[2];
    real third = dx[0] * dy[1] - dx[1] * dy[0];
    real total = first + second + third, inverse = select(total == 0, 0, 1 / total);
    return (Weights){second * inverse, third * inverse};
}

/* A partly covered pixel is shaded amid its samples, since its centre may be off the triangle. */
INLINE void move_to_centroid(ints coverage, real *x, real *y) {
    real count = real(0), sum_x = real(0), sum_y = real(0);
    for (int s = 0; s < MAX_SAMPLES; s++) {
        real covered = select((coverage & (1 << s)) != 0, 1, 0);
        count += covered;
        sum_x += covered * (scalar)sample_x[s];
        sum_y += covered * (scalar)sample_y[s];
    }
    real scale = 0.125f / max(count, 1);
    *x += sum_x * scale;
    *y += sum_y * scale;
}

/* What a program reads, worked out once for a batch. */
typedef struct {
    const Draw *draw;
    const uint32_t *codes, *first_varying, *end;
    uint32_t places; /* a bit for each that is read */
} Reads;

INLINE void find_weights(const Reads *reads, const Triangles *t, real x, real y, Weights *weights) {
    /* A sliver's area can drown in rounding; its weights must still be tame. */
    Weights here = weights_at(t, x, y);
    weights[AT_PIXEL] = (Weights){confine(here.second, 0, 1), confine(here.third, 0, 1)};
    for (uint32_t others = reads->places & ~1u; others; others &= others - 1) {
        int place = lowest_bit(others), over = place % 3, down = place / 3;
        if (place < AT_CORNER)
            weights[place] = weights_at(t, x + (scalar)over, y + (scalar)down);
        else
            weights[place] = (Weights){real(place == AT_CORNER + 1), real(place == AT_CORNER + 2)};
    }
}

INLINE real mix_corners(real a, real b, real c, const Weights *weights) {
    return a + weights->second * (b - a) + weights->third * (c - a);
}

/* Large triangles fill most vectors alone, and then nothing needs gathering. */
INLINE void interpolate_one_face(const Reads *reads, integer face, real x, real y, real *to) {
    const Draw *draw = reads->draw;
    const float *corners[3];
    Triangles t;
    for (int corner = 0; corner < 3; corner++) {
        size_t index = (uint32_t)draw->geometry->faces[3 * (size_t)face + (size_t)corner];
        index = LESSER(index, draw->geometry->vertex_count - 1);
        const Vertex *v = &draw->vertices[index];
        t.at[corner][X] = REALS(v->x);
        t.at[corner][Y] = REALS(v->y);
        t.at[corner][W] = REALS(v->w);
        corners[corner] = draw->varyings + index * draw->varying_pitch;
    }
    Weights weights[PLACES];
    find_weights(reads, &t, x, y, weights);
    for (const uint32_t *code = reads->first_varying; code < reads->end;
         code++, to += REGISTER_PITCH) {
        uint32_t varying = *code / PLACES - 1;
        *to = mix_corners(REALS(corners[0][varying]), REALS(corners[1][varying]),
                          REALS(corners[2][varying]), &weights[*code % PLACES]);
    }
}

INLINE void interpolate_faces(const Reads *reads, ints faces, real x, real y, real *to) {
    const Draw *draw = reads->draw;
    ints indices[4];
    Triangles t;
    Weights weights[PLACES];
    fetch_indices(draw->geometry, faces, indices);
    fetch_triangles(draw, indices, &t);
    find_weights(reads, &t, x, y, weights);
    for (const uint32_t *code = reads->first_varying; code < reads->end;) {
        uint32_t group = (*code / PLACES - 1) & ~3u, k;
        real corners[3][4];
        for (int corner = 0; corner < 3; corner++)
            gather_floats(draw->varyings + group, indices[corner] * (integer)draw->varying_pitch,
                          corners[corner]);
        for (; code < reads->end && (k = *code / PLACES - 1 - group) < 4;
             code++, to += REGISTER_PITCH)
            *to =
                mix_corners(corners[0][k], corners[1][k], corners[2][k], &weights[*code % PLACES]);
    }
}

/* Each of the batch's vectors must hold at least one fragment. */
static void interpolate(const Tile *tile, const Draw *draw, const Program *program,
                        const ints *batch, const uint16_t *blocks, int count, real *file) {
    Reads reads = {draw, program->inputs.words, program->inputs.words,
                   program->inputs.words + program->inputs.count, 0};
    for (const uint32_t *code = reads.codes; code < reads.end; code++) {
        reads.first_varying += *code < PLACES;
        reads.places |= *code < PLACES ? 0 : 1u << *code % PLACES;
    }
    for (int i = 0; i < count; i++) {
        real *to = file + program_input_offset(program, 0) + i;
        real x = to_real(tile->left + blocks[i] % BLOCK_COLUMNS * BLOCK_WIDTH + lane_x());
        real y = to_real(tile->top + blocks[i] / BLOCK_COLUMNS * BLOCK_HEIGHT + lane_y());
        ints fragments = batch[i], coverage = fragments & COVERAGE;
        for (const uint32_t *code = reads.codes; code < reads.first_varying;
             code++, to += REGISTER_PITCH)
            *to = *code == INPUT_X   ? x + 0.5f
                  : *code == INPUT_Y ? y + 0.5f
                                     : select((fragments & (1 << COVERAGE_BITS)) == 0, 1, 0);
        if (!reads.places)
            continue;

        if (tile->samples > 1 && !all_lanes(coverage == COVERAGE))
            move_to_centroid(coverage, &x, &y);
        integer face = LANE(batch[i], lowest_bit(lanes_of(coverage != 0))) >> (COVERAGE_BITS + 1);
        ints faces = int_select(coverage != 0, fragments >> (COVERAGE_BITS + 1), face);
        if (all_lanes(faces == face))
            interpolate_one_face(&reads, face, x, y, to);
        else
            interpolate_faces(&reads, faces, x, y, to);
    }
}
