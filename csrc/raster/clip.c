/* Sutherland and Hodgman 1974, in homogeneous pixels. Only positions are cut: varyings are always
 * interpolated over the whole triangle. */
#include "raster/kernels.h"

#include <math.h>
#include <string.h>

typedef struct {
    double at[4];
} Point;

static double distance(const Point *point, const double plane[4]) {
    return point->at[0] * plane[0] + point->at[1] * plane[1] + point->at[2] * plane[2] +
           point->at[3] * plane[3];
}

/* Always measured from the inside, so that two faces cut their shared edge at the same point. */
static Point crossing(const Point *inside, const Point *outside, const double plane[4]) {
    double t = distance(inside, plane) / (distance(inside, plane) - distance(outside, plane));
    Point point;
    for (int k = 0; k < 4; k++)
        point.at[k] = inside->at[k] + t * (outside->at[k] - inside->at[k]);
    return point;
}

static int cut(Point points[MAX_POLYGON], int count, const double plane[4]) {
    Point kept[2 * MAX_POLYGON];
    int kept_count = 0;
    for (int i = 0; i < count; i++) {
        const Point *here = &points[i], *next = &points[(i + 1) % count];
        bool inside = distance(here, plane) >= 0;
        if (inside)
            kept[kept_count++] = *here;
        if (inside != (distance(next, plane) >= 0))
            kept[kept_count++] = inside ? crossing(here, next, plane) : crossing(next, here, plane);
    }
    kept_count = LESSER(kept_count, MAX_POLYGON); /* rounding can dent a polygon */
    memcpy(points, kept, (size_t)kept_count * sizeof(Point));
    return kept_count;
}

static float snap(double pixels, int side) {
    return (float)(rint(fmin(fmax(pixels, -GUARD_BAND), side + GUARD_BAND) * SUBPIXELS) /
                   SUBPIXELS);
}

int clip_face(const Target *target, const Draw *draw, size_t face, Vertex polygon[MAX_POLYGON]) {
    Point points[MAX_POLYGON];
    for (int corner = 0; corner < 3; corner++) {
        size_t index = (uint32_t)draw->geometry->faces[3 * face + (size_t)corner];
        const Vertex *v = &draw->vertices[LESSER(index, draw->geometry->vertex_count - 1)];
        double scale = needs_clipping(v) ? 1 : v->w;
        points[corner] = (Point){{v->x * scale, v->y * scale, v->z * scale, v->w}};
        if (!isfinite((double)v->x + v->y + v->z + v->w))
            return 0;
    }
    /* Marking w moved it by a part in 2^23, which must not push a vertex off the near plane. */
    const double planes[6][4] = {
        {0, 0, -1, 1 + 0x1p-22}, {0, 0, 1, 0},
        {1, 0, 0, GUARD_BAND},   {-1, 0, 0, target->width + GUARD_BAND},
        {0, 1, 0, GUARD_BAND},   {0, -1, 0, target->height + GUARD_BAND},
    };
    int count = 3;
    for (size_t plane = 0; plane < COUNT_OF(planes); plane++)
        count = cut(points, count, planes[plane]);
    for (int i = 0; i < count; i++) {
        const double *at = points[i].at;
        if (!(at[3] > 0))
            return 0;
        polygon[i] =
            (Vertex){snap(at[0] / at[3], target->width), snap(at[1] / at[3], target->height),
                     (float)fmax(at[2] / at[3], 0), 0};
    }
    return count;
}
