/* How much each corner of a triangle counts at a pixel.
 *
 * Weights come from the unclipped triangle in homogeneous coordinates (Olano and Greer 1997), so
 * they are right under perspective, and behind the eye.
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
    uint32_t places;   /* a bit for each that is read */
    real *registers;   /* of the first varying */
    const real *x, *y; /* from the frame's corner, half a pixel from where vertices count */
    Weights weights[PLACES][BATCH_VECTORS];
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

INLINE void weigh_one_face(Interpolation *job, const Vertex *const corners[3], uint32_t places,
                           int first, int end) {
    const scalar x = LANE(job->x[first], 0), y = LANE(job->y[first], 0);
    Slope slopes[3];
    find_slopes(corners, x - 0.5, y - 0.5, slopes);
    for (; places; places &= places - 1) {
        const int place = lowest_bit(places);
        const real origin_x = x - step_to(place, X), origin_y = y - step_to(place, Y);
        for (ptrdiff_t i = first; i < end; i++) {
            real dx = job->x[i] - origin_x, dy = job->y[i] - origin_y;
            job->weights[place][i] =
                normalized(slope_at(slopes[0], dx, dy), slope_at(slopes[1], dx, dy),
                           slope_at(slopes[2], dx, dy), place);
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

INLINE void weigh_faces(Interpolation *job, int i, const Triangles *t, bool all_divided) {
    const real x = job->x[i] - 0.5f, y = job->y[i] - 0.5f;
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
