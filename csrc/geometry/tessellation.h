/* Splitting triangles by a factor per edge, without cracks. */
#pragma once

#include "geometry/geometry.h"

enum { TESSELLATION_MAX_FACTOR = 1024, TESSELLATION_MAX_CHANNELS = 4 };

/* Per half-edge: its length times `density`, over the distance from `eye` to its middle unless
 * `eye` is NULL, rounded up and held from 1 to `most`. Edges that coincide get the same factor. */
void tessellation_factors(const Triangles *mesh, const double *eye, double density, int most,
                          uint16_t *factors);

/* Values per vertex that are interpolated linearly. The first channel is the normals. */
typedef struct {
    const float *from;
    float *to;
    int width; /* 1 to 4 */
} Channel;

typedef struct {
    Triangles mesh;
    const uint16_t *factors; /* Per half-edge, from 1 to TESSELLATION_MAX_FACTOR. */
    double smoothing;        /* The strength of Phong tessellation. */
    bool sealed;             /* Adds faces without area across hard edges and uv seams. */
    int32_t max_faces;
    Channel channels[TESSELLATION_MAX_CHANNELS];
    int channel_count;
    float *positions;
    int32_t *faces;
    int32_t vertex_count, face_count; /* Of the result. Its first vertices are the mesh's own. */

    /* Private. Each array has an entry per half-edge, except `hubs`. */
    Edges edges;
    int32_t *starts, *partners, *hubs;
    float *bulges;
} Tessellation;

/* Sets the counts from the first five fields, stopping as soon as face_count exceeds max_faces.
 * face_count may come out a little lower in the end. */
bool tessellation_plan(Tessellation *job, Arena *arena);
/* Fills positions, faces and the channels, which must have room for the planned counts. */
void tessellation_run(Tessellation *job);
