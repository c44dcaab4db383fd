/* Vectors in double, in which products of a few float coordinates neither overflow nor vanish. */
#pragma once

#include <float.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double x, y, z;
} Vector;

static const double half_turn = 3.14159265358979323846;

#define NO_VECTOR ((Vector){0, 0, 0})

static inline Vector vector_load(const float *rows, size_t row) {
    return (Vector){rows[3 * row], rows[3 * row + 1], rows[3 * row + 2]};
}

static inline void vector_store(float *to, Vector v) {
    to[0] = (float)v.x;
    to[1] = (float)v.y;
    to[2] = (float)v.z;
}

static inline Vector vector_scale(Vector v, double by) {
    return (Vector){v.x * by, v.y * by, v.z * by};
}

static inline Vector vector_sub(Vector a, Vector b) {
    return (Vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* a + b * weight */
static inline Vector vector_add(Vector a, Vector b, double weight) {
    return (Vector){a.x + b.x * weight, a.y + b.y * weight, a.z + b.z * weight};
}

static inline void vector_accumulate(float *sum, Vector v, double weight) {
    vector_store(sum, vector_add(vector_load(sum, 0), v, weight));
}

static inline double vector_dot(Vector a, Vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vector_length(Vector v) {
    return sqrt(vector_dot(v, v));
}

static inline Vector vector_cross(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* `v` at length 1, or `fallback` if it has no length. */
static inline Vector vector_unit(Vector v, Vector fallback) {
    double length = vector_length(v);
    return length > 0 ? vector_scale(v, 1 / length) : fallback;
}

/* The part of `v` that is perpendicular to the unit `normal`. */
static inline Vector vector_flatten(Vector v, Vector normal) {
    return vector_add(v, normal, -vector_dot(v, normal));
}

/* From each of three vertices to the next. */
static inline void triangle_sides(const float *positions, const int32_t *vertices, Vector *sides) {
    for (int k = 0; k < 3; k++)
        sides[k] = vector_sub(vector_load(positions, vertices[(k + 1) % 3]),
                              vector_load(positions, vertices[k]));
}

/* atan2(y, x) for y >= 0, to within 2e-8 (Abramowitz and Stegun, 4.4.49) and several times as fast.
 */
static inline double angle_of(double y, double x) {
    const double across = fabs(x);
    /* As written, these compile without branches, which real meshes make unpredictable. */
    double least = y < across ? y : across, most = y > across ? y : across;
    double t = least / (most + DBL_MIN), s = t * t;
    double high = -0.0752896400 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257));
    double low = -0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * 0.1065626393));
    double angle = t * (1 + s * (low + s * s * s * s * high));
    double from_upright = half_turn / 4 + copysign(half_turn / 4 - angle, across - y);
    return half_turn / 2 - copysign(from_upright, x);
}
