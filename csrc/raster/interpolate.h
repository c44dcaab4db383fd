/* Fills a fragment program's inputs. Each step is a short loop over the batch, which lets the
 * processor overlap the loads of many vectors. */
#pragma once

#include "raster/weights.h"

/* Large triangles fill runs of vectors alone, and then nothing needs gathering. */
INLINE void interpolate_one_face(Interpolation *job, integer face, int first, int end) {
    const Draw *draw = job->draw;
    const Vertex *vertices[3];
    const float *corners[3];
    for (size_t k = 0; k < 3; k++) {
        size_t index = (uint32_t)draw->geometry->faces[3 * (size_t)face + k];
        index = LESSER(index, draw->geometry->vertex_count - 1);
        vertices[k] = &draw->vertices[index];
        corners[k] = draw->varyings + index * draw->varying_pitch;
    }
    bool is_weighed = false;
    real *to = job->registers;
    for (const uint32_t *code = job->first_varying; code < job->end; code++, to += REGISTER_PITCH) {
        const uint32_t varying = *code / PLACES - 1, place = *code % PLACES;
        const scalar a = corners[place < AT_CORNER ? 0 : LESSER(place - AT_CORNER, 2)][varying];
        const scalar b = corners[1][varying] - a, c = corners[2][varying] - a;
        const ptrdiff_t input = code - job->codes;
        if (place < AT_CORNER && (b != 0 || c != 0)) {
            if (!is_weighed)
                weigh_one_face(job, vertices, job->places & BESIDE_PIXEL, first, end);
            is_weighed = true;
            for (ptrdiff_t i = first; i < end; i++)
                to[i] = a + job->weights[place][i].second * b + job->weights[place][i].third * c;
        } else if (end - first == job->count && job->count > 2 * GROUP && input < 64) {
            job->steady |= (uint64_t)1 << input;
            for (int i = 0; i < GROUP; i++)
                to[BLOCK_VECTORS + i] = REALS(a);
        } else {
            for (ptrdiff_t i = first; i < end; i++)
                to[i] = REALS(a);
        }
    }
}

/* For the vectors that `mixed` lists. A lane without a fragment still names a face. */
INLINE void interpolate_faces(Interpolation *job, const ints *fragments, const uint8_t *mixed,
                              int count) {
    const Draw *draw = job->draw;
    Offsets vertices[BATCH_VECTORS][3], varyings[BATCH_VECTORS][3];
    for (int n = 0; n < count; n++) {
        ints indices[4];
        fetch_indices(draw->geometry, fragments[mixed[n]] >> FACE_SHIFT, indices);
        for (int corner = 0; corner < 3; corner++) {
            vertices[n][corner] = offsets_of(4 * indices[corner]);
            varyings[n][corner] = offsets_of((integer)draw->varying_pitch * indices[corner]);
        }
    }
    for (int n = 0; n < count; n++) {
        Triangles t;
        for (int corner = 0; corner < 3; corner++)
            gather_floats_at(&draw->vertices->x, &vertices[n][corner], t.at[corner]);
        if (RARELY(any_lane(any_undivided(&t))))
            weigh_faces(job, mixed[n], &t, false);
        else
            weigh_faces(job, mixed[n], &t, true);
    }

    real *to = job->registers;
    for (const uint32_t *first = job->first_varying, *end = first; first < job->end; first = end) {
        const uint32_t group = (*first / PLACES - 1) & ~3u;
        while (end < job->end && *end / PLACES - 1 < group + 4)
            end++;
        /* Mostly each varying is read once, at the pixel. */
        bool is_plain = true;
        for (const uint32_t *code = first; code < end; code++)
            is_plain &= *code == (1 + group + (uint32_t)(code - first)) * PLACES;
        for (int n = 0; n < count; n++) {
            real at[3][4], *into = to + mixed[n];
            for (int corner = 0; corner < 3; corner++)
                gather_floats_at(draw->varyings + group, &varyings[n][corner], at[corner]);
            const Weights here = job->weights[AT_PIXEL][mixed[n]];
            const uint32_t *code = first;
            UNROLLED for (uint32_t k = 0; k < 4; k++) {
                if (is_plain && k < end - first)
                    into[k * REGISTER_PITCH] = mix_corners(at[0][k], at[1][k], at[2][k], here);
                for (; !is_plain && code < end && *code / PLACES == 1 + group + k;
                     code++, into += REGISTER_PITCH)
                    *into = mix_corners(at[0][k], at[1][k], at[2][k],
                                        job->weights[*code % PLACES][mixed[n]]);
            }
        }
        to += (end - first) * REGISTER_PITCH;
    }
}

INLINE mask shows_only(ints fragments, integer face) {
    return (fragments >> FACE_SHIFT == face) | ((fragments & COVERAGE) == 0);
}

INLINE bool all_show_only(const ints *fragments, int count, integer face) {
    if (!all_lanes(shows_only(fragments[count - 1], face)))
        return false;
    /* Inside a large triangle no lane is empty, and that takes few steps to see. */
    ints differences = INTS(0);
    UNROLLED for (ptrdiff_t i = 0; i < count; i++) differences |= fragments[i] ^ face << FACE_SHIFT;
    int same = all_lanes(differences >> FACE_SHIFT == 0) ? count : 0;
    while (same < count && all_lanes(shows_only(fragments[same], face)))
        same++;
    return same == count;
}

/* Runs of at least SHORTEST_RUN vectors that show one face go one way, and all others together. */
INLINE void interpolate_runs(Interpolation *job, const ints *fragments) {
    enum { SHORTEST_RUN = 4 };
    uint64_t continues = 0; /* bit i: vectors i and i + 1 show one face, the same */
    for (int i = 0; i + 1 < job->count; i++) {
        const integer face = LANE(fragments[i], 0) >> FACE_SHIFT;
        continues |= (uint64_t)all_lanes(shows_only(fragments[i], face) &
                                         (fragments[i + 1] >> FACE_SHIFT == face))
                     << i;
    }
    uint64_t others = ((uint64_t)1 << job->count) - 1, starts = continues;
    for (int length = 2; length < SHORTEST_RUN; length++)
        starts &= starts >> 1;
    while (starts) {
        const int first = lowest_bit64(starts), length = 1 + lowest_bit64(~(continues >> first));
        const uint64_t run = (((uint64_t)1 << length) - 1) << first;
        interpolate_one_face(job, LANE(fragments[first], 0) >> FACE_SHIFT, first, first + length);
        starts &= ~run;
        others &= ~run;
    }
    uint8_t mixed[BATCH_VECTORS];
    int count = 0;
    for (; others; others &= others - 1)
        mixed[count++] = (uint8_t)lowest_bit64(others);
    if (job->places >> AT_CORNER)
        weigh_corners(job, job->count);
    interpolate_faces(job, fragments, mixed, count);
}

typedef struct {
    uint64_t steady; /* a bit for each input that is */
    bool has_gathered;
} Interpolated;

/* Each of the batch's vectors must hold at least one fragment. */
static Interpolated interpolate(const Tile *tile, const Draw *draw, const Program *program,
                                const ints *fragments, const uint16_t *blocks, int count,
                                real *file) {
    Interpolation job;
    const uint32_t *code = program->inputs.words;
    job.draw = draw;
    job.codes = code;
    job.count = count;
    job.steady = 0;
    job.end = code + program->inputs.count;
    job.registers = file + program_input_offset(program, 0);

    real own_x[BATCH_VECTORS], own_y[BATCH_VECTORS];
    real *to[] = {[INPUT_X] = own_x, [INPUT_Y] = own_y, [INPUT_FRONT] = NULL};
    for (; code < job.end && *code < PLACES; code++, job.registers += REGISTER_PITCH)
        to[*code] = job.registers;
    real *x = to[INPUT_X], *y = to[INPUT_Y];
    for (ptrdiff_t i = 0; i < count; i++) {
        const size_t block = blocks[i];
        x[i] = tile->column_x[block % BLOCK_COLUMNS];
        y[i] = tile->row_y[block / BLOCK_COLUMNS];
    }
    for (ptrdiff_t i = 0; to[INPUT_FRONT] && i < count; i++)
        to[INPUT_FRONT][i] = select((fragments[i] & (1 << COVERAGE_BITS)) == 0, 1, 0);
    job.first_varying = code;
    for (job.places = 0; code < job.end; code++)
        job.places |= 1u << *code % PLACES;
    if (!job.places)
        return (Interpolated){0};

    job.x = tile->samples > 1 ? own_x : x;
    job.y = tile->samples > 1 ? own_y : y;
    for (ptrdiff_t i = 0; i < count && tile->samples > 1; i++) {
        own_x[i] = x[i];
        own_y[i] = y[i];
        if (!all_lanes((fragments[i] & COVERAGE) == COVERAGE))
            move_to_centroid(fragments[i] & COVERAGE, &own_x[i], &own_y[i]);
    }

    const uint32_t present = lanes_of((fragments[0] & COVERAGE) != 0);
    const integer face = LANE(fragments[0], lowest_bit(present)) >> FACE_SHIFT;
    const bool is_one_face = all_show_only(fragments, count, face);
    if (is_one_face)
        interpolate_one_face(&job, face, 0, count);
    else
        interpolate_runs(&job, fragments);
    return (Interpolated){job.steady, !is_one_face};
}
