/* A vector of triangles: how binning, set-up and interpolation fetch them. */
#pragma once

#include "raster/kernels.h"
#include "shading/dialect.h"
#include "simd/transpose.h"

enum { X, Y, Z, W };

typedef struct {
    real at[3][4]; /* each corner's Vertex */
} Triangles;

/* Indices out of range are pulled in, so that no face can read outside the mesh. */
INLINE void fetch_indices(const Geometry *geometry, ints faces, ints indices[4]) {
    gather_words(geometry->faces, 3 * faces, indices);
    const integer last = (integer)geometry->vertex_count - 1;
    for (int corner = 0; corner < 3; corner++)
        indices[corner] = unsigned_min(indices[corner], last);
}

INLINE mask is_undivided(real w) {
    return (bits_of(w) & 1) != 0;
}

/* As coverage sees them. Clipping and interpolation take the vertices unsnapped, since they would
 * magnify a far vertex's rounding by its distance. */
INLINE void fetch_triangles(const Draw *draw, const ints indices[3], Triangles *triangles) {
    for (int corner = 0; corner < 3; corner++) {
        real *v = triangles->at[corner];
        gather_floats(&draw->vertices->x, 4 * indices[corner], v);
        for (int axis = X; axis <= Y; axis++)
            v[axis] = select(is_undivided(v[W]), v[axis],
                             real_round(v[axis] * SUBPIXELS) * (1.0f / SUBPIXELS));
    }
}

INLINE mask any_undivided(const Triangles *t) {
    return ((bits_of(t->at[0][W]) | bits_of(t->at[1][W]) | bits_of(t->at[2][W])) & 1) != 0;
}

/* Sample positions, in eighths of a pixel from its centre: the standard rotated grid. */
static const int sample_x[MAX_SAMPLES] = {-1, 3, -3, 1}, sample_y[MAX_SAMPLES] = {3, 1, -1, -3};

/* The pixels from `lowest` to `highest` along one axis whose samples the triangles may cover. */
INLINE void pixel_range(const Triangles *t, int axis, int samples, int lowest, int highest,
                        real *first, real *last) {
    const scalar reach = samples > 1 ? 0.375f : 0;
    real a = t->at[0][axis], b = t->at[1][axis], c = t->at[2][axis];
    *first = confine(real_ceil(min(min(a, b), c) - reach), real(lowest), real(highest + 1));
    *last = confine(floor(max(max(a, b), c) + reach), real(lowest - 1), real(highest));
}

/* Which of CULL_BACK and CULL_FRONT drops triangles that run clockwise on screen, or the others. */
INLINE bool culls(const State *state, bool clockwise) {
    return state->cull & (clockwise != (state->mirrored != 0) ? CULL_BACK : CULL_FRONT);
}
