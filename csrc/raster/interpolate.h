/* Fills a fragment program's inputs.
 *
 * Weights come from the unclipped triangle in homogeneous coordinates (Olano and Greer 1997), so
 * they are right under perspective, and behind the eye. Each step is a short loop over the batch,
 * which lets the processor overlap the loads of many vectors.
 */
#pragma once

#include "raster/tile.h"

enum { BESIDE_PIXEL = (1 << AT_CORNER) - 1 }; /* as bits: the pixel, and the places near it */

/* A value is a + second * (b - a) + third * (c - a), from those at the corners. */
typedef struct {
    real second, third;
} Weights;

typedef struct {
    const Draw *draw;
    const uint32_t *codes, *first_varying, *end; /* of the inputs that the program reads */
    int count;
    uint64_t steady;
    uint32_t places;                         /* a bit for each that is read */
    real *registers;                         /* of the first varying */
    real x[BLOCK_VECTORS], y[BLOCK_VECTORS]; /* from the tile's corner */
    Weights weights[PLACES][BLOCK_VECTORS];
} Interpolation;

INLINE Weights normalized(real second, real third, real total, int place) {
    real inverse = 1 / total;
    Weights weights = {second * inverse, third * inverse};
    /* A sliver's area can drown in rounding; its weights must still be tame. */
    const scalar reach = place == AT_PIXEL ? 0 : 1e6f;
    return (Weights){confine(weights.second, -reach, 1 + reach),
                     confine(weights.third, -reach, 1 + reach)};
}

/* The step from the pixel to a place beside it. */
INLINE real step_to(int place, int axis) {
    return real(axis == X ? place % 3 : place / 3);
}

INLINE void weigh_corners(Interpolation *job, int count) {
    for (int place = AT_CORNER; place < PLACES; place++)
        for (int i = 0; i < count && job->places >> place & 1; i++)
            job->weights[place][i] =
                (Weights){real(place == AT_CORNER + 1), real(place == AT_CORNER + 2)};
}

/* Before they are normalised, a triangle's weights are linear across the screen. */
typedef struct {
    scalar at_origin, per_x, per_y;
} Slope;

INLINE real slope_at(Slope slope, real x, real y) {
    return slope.at_origin + slope.per_x * x + slope.per_y * y;
}

/* The second weight, the third, and the sum of all three, around the pixel (x, y). */
INLINE void find_slopes(const Vertex *const corners[3], double x, double y, Slope slopes[3]) {
    double dx[3], dy[3], w[3], planes[3][3];
    for (int k = 0; k < 3; k++) {
        const Vertex *v = corners[k];
        double scale = needs_clipping(v) ? 1 : v->w;
        w[k] = v->w;
        dx[k] = v->x * scale - x * w[k];
        dy[k] = v->y * scale - y * w[k];
    }
    for (int k = 0; k < 3; k++) {
        int a = (k + 1) % 3, b = (k + 2) % 3;
        planes[k][0] = dx[a] * dy[b] - dx[b] * dy[a];
        planes[k][1] = dy[a] * w[b] - dy[b] * w[a];
        planes[k][2] = dx[b] * w[a] - dx[a] * w[b];
    }
    for (int term = 0; term < 3; term++)
        planes[0][term] += planes[1][term] + planes[2][term];
    /* Any scale will do, and this one keeps them within a float's range. */
    const double unit = 1 / (fabs(planes[0][0]) + fabs(planes[0][1]) + fabs(planes[0][2]));
    for (int k = 0; k < 3; k++) {
        const double *plane = planes[(k + 1) % 3];
        slopes[k] = (Slope){(scalar)(plane[0] * unit), (scalar)(plane[1] * unit),
                            (scalar)(plane[2] * unit)};
    }
}

INLINE void weigh_one_face(Interpolation *job, const Tile *tile, const Vertex *const corners[3],
                           uint32_t places, int first, int end) {
    const scalar x = LANE(job->x[first], 0), y = LANE(job->y[first], 0);
    Slope slopes[3];
    find_slopes(corners, (double)tile->left + x, (double)tile->top + y, slopes);
    for (; places; places &= places - 1) {
        const int place = lowest_bit(places);
        const real origin_x = x - step_to(place, X), origin_y = y - step_to(place, Y);
        for (int i = first; i < end; i++) {
            real dx = job->x[i] - origin_x, dy = job->y[i] - origin_y;
            job->weights[place][i] =
                normalized(slope_at(slopes[0], dx, dy), slope_at(slopes[1], dx, dy),
                           slope_at(slopes[2], dx, dy), place);
        }
    }
}

/* Large triangles fill runs of vectors alone, and then nothing needs gathering. */
INLINE void interpolate_one_face(Interpolation *job, const Tile *tile, integer face, int first,
                                 int end) {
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
                weigh_one_face(job, tile, vertices, job->places & BESIDE_PIXEL, first, end);
            is_weighed = true;
            for (int i = first; i < end; i++)
                to[i] = a + job->weights[place][i].second * b + job->weights[place][i].third * c;
        } else if (end - first == job->count && job->count > 2 * GROUP && input < 64) {
            job->steady |= (uint64_t)1 << input;
            for (int i = 0; i < GROUP; i++)
                to[BLOCK_VECTORS + i] = REALS(a);
        } else {
            for (int i = first; i < end; i++)
                to[i] = REALS(a);
        }
    }
}

INLINE Weights weights_at(const Triangles *t, bool all_divided, real x, real y, int place) {
    real dx[3], dy[3];
    for (int corner = 0; corner < 3; corner++) {
        const real *v = t->at[corner];
        mask undivided = all_divided ? mask_of(false) : is_undivided(v[W]);
        real before = select(undivided, v[W], 1), after = select(undivided, 1, v[W]);
        dx[corner] = (v[X] - x * before) * after;
        dy[corner] = (v[Y] - y * before) * after;
    }
    real first = dx[1] * dy[2] - dx[2] * dy[1];
    real second = dx[2] * dy[0] - dx[0] * dy[2];
    real third = dx[0] * dy[1] - dx[1] * dy[0];
    return normalized(second, third, first + second + third, place);
}

INLINE void weigh_faces(Interpolation *job, const Tile *tile, int i, const Triangles *t,
                        bool all_divided) {
    const real x = job->x[i] + (scalar)tile->left, y = job->y[i] + (scalar)tile->top;
    job->weights[AT_PIXEL][i] = weights_at(t, all_divided, x, y, AT_PIXEL);
    for (uint32_t places = job->places & BESIDE_PIXEL & ~1u; RARELY(places); places &= places - 1) {
        int place = lowest_bit(places);
        job->weights[place][i] =
            weights_at(t, all_divided, x + step_to(place, X), y + step_to(place, Y), place);
    }
}

INLINE real mix_corners(real a, real b, real c, Weights weights) {
    return a + weights.second * (b - a) + weights.third * (c - a);
}

/* For the vectors that `mixed` lists. A lane without a fragment still names a face. */
INLINE void interpolate_faces(Interpolation *job, const Tile *tile, const ints *fragments,
                              const uint8_t *mixed, int count) {
    const Draw *draw = job->draw;
    Offsets vertices[BLOCK_VECTORS][3], varyings[BLOCK_VECTORS][3];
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
            weigh_faces(job, tile, mixed[n], &t, false);
        else
            weigh_faces(job, tile, mixed[n], &t, true);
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

INLINE void fill_raster_input(const Interpolation *job, const Tile *tile, uint32_t code,
                              const ints *fragments, int count, real *to) {
    const real *along = code == INPUT_X ? job->x : job->y;
    const scalar origin = (scalar)(code == INPUT_X ? tile->left : tile->top) + 0.5f;
    for (int i = 0; i < count; i++)
        to[i] = code != INPUT_FRONT ? along[i] + origin
                                    : select((fragments[i] & (1 << COVERAGE_BITS)) == 0, 1, 0);
}

INLINE mask shows_only(ints fragments, integer face) {
    return (fragments >> FACE_SHIFT == face) | ((fragments & COVERAGE) == 0);
}

/* Runs of at least SHORTEST_RUN vectors that show one face go one way, and all others together. */
INLINE void interpolate_runs(Interpolation *job, const Tile *tile, const ints *fragments) {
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
        interpolate_one_face(job, tile, LANE(fragments[first], 0) >> FACE_SHIFT, first,
                             first + length);
        starts &= ~run;
        others &= ~run;
    }
    uint8_t mixed[BLOCK_VECTORS];
    int count = 0;
    for (; others; others &= others - 1)
        mixed[count++] = (uint8_t)lowest_bit64(others);
    if (job->places >> AT_CORNER)
        weigh_corners(job, job->count);
    interpolate_faces(job, tile, fragments, mixed, count);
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
    for (int i = 0; i < count; i++) {
        job.x[i] = to_real(blocks[i] % BLOCK_COLUMNS * BLOCK_WIDTH + lane_x());
        job.y[i] = to_real(blocks[i] / BLOCK_COLUMNS * BLOCK_HEIGHT + lane_y());
    }
    const uint32_t *code = program->inputs.words;
    job.draw = draw;
    job.codes = code;
    job.count = count;
    job.steady = 0;
    job.end = code + program->inputs.count;
    job.registers = file + program_input_offset(program, 0);
    for (; code < job.end && *code < PLACES; code++, job.registers += REGISTER_PITCH)
        fill_raster_input(&job, tile, *code, fragments, count, job.registers);
    job.first_varying = code;
    for (job.places = 0; code < job.end; code++)
        job.places |= 1u << *code % PLACES;
    if (!job.places)
        return (Interpolated){0};

    for (int i = 0; i < count && tile->samples > 1; i++)
        if (!all_lanes((fragments[i] & COVERAGE) == COVERAGE))
            move_to_centroid(fragments[i] & COVERAGE, &job.x[i], &job.y[i]);

    const uint32_t present = lanes_of((fragments[0] & COVERAGE) != 0);
    const integer face = LANE(fragments[0], lowest_bit(present)) >> FACE_SHIFT;
    int same = 0;
    while (same < count && all_lanes(shows_only(fragments[same], face)))
        same++;
    if (same == count)
        interpolate_one_face(&job, tile, face, 0, count);
    else
        interpolate_runs(&job, tile, fragments);
    return (Interpolated){job.steady, same < count};
}
