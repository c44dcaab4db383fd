/* Work on triangle meshes that is per vertex, edge or face.
 *
 * A corner is an index into `faces`, 3 * face + 0, 1 or 2. It also names the half-edge that runs
 * from that corner to the next one of its face. Callers make sure that every index is in range.
 * Functions that take an arena return false when it runs out of memory. Once the job has stopped,
 * results are unfinished, and so the functions that others build on return false too. */
#pragma once

#include "runtime/memory.h"
#include "runtime/threads.h"

typedef struct {
    const float *positions; /* (vertex_count, 3) */
    const int32_t *faces;   /* (face_count, 3) */
    int32_t vertex_count, face_count;
    Job *job;
} Triangles;

enum { POLL_STEPS = 4096 };

/* For a long loop's condition. It reads the clock at step 0, and then only now and again. */
static inline bool carry_on(Job *job, size_t step) {
    return step % POLL_STEPS || !job_stopped(job, 0);
}

static inline int32_t next_corner(int32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* The box around the vertices that faces use: low x, y, z, then high. Zeros if there are no faces.
 */
bool triangles_bounds(const Triangles *mesh, double *box, Arena *arena);

/* first[i] is the first of the `count` rows that equals row i, where -0 equals 0. */
bool weld_rows(Job *job, const float *rows, int32_t count, int32_t width, int32_t *first,
               Arena *arena);

/* Which half-edges lie on one another, when vertices at one place count as one. */
typedef struct {
    const int32_t *place; /* Per vertex: the first vertex at the same place. */
    int32_t *previous; /* Per half-edge: the last one before it between the same places, or -1. */
} Edges;

/* How far back along `previous` to look. It keeps the work linear however many faces share an edge.
 */
enum { FACES_ON_AN_EDGE = 8 };

/* If `places` is NULL, vertices are at one place when their positions are equal. */
bool edges_find(const Triangles *mesh, const int32_t *places, Edges *edges, Arena *arena);

/* Whether two corners of a face are at one place. Such a face is on no edge. */
static inline bool face_is_collapsed(const Triangles *mesh, const Edges *edges, int32_t face) {
    const int32_t *v = mesh->faces + 3 * face, *place = edges->place;
    return place[v[0]] == place[v[1]] || place[v[1]] == place[v[2]] || place[v[2]] == place[v[0]];
}

/* A mesh with some vertices copied. Vertices keep their indices and the copies follow, so an array
 * with a row per vertex needs room for one more per corner. */
typedef struct {
    int32_t *faces;   /* Given by the caller. */
    int32_t *sources; /* Given by the caller. Per vertex: the one that it copies. */
    int32_t *leaders; /* Per vertex: the one that stands for all those of its fan. */
    int32_t vertex_count;
} Split;

/* Joins neighbouring faces whose `keys`, (face_count, 3), have a dot product of `least_dot` or
 * more, and gives each fan of joined corners vertices of its own. A face whose key is zero is left
 * alone. `splits`, unless NULL, says which places may have several fans. */
bool fans_split(const Triangles *mesh, const int32_t *places, const bool *splits, const float *keys,
                double least_dot, Split *split, Arena *arena);

/* Gives each vertex its leader's row. */
void split_spread(const Split *split, float *rows, size_t width);

/* Unit `normals`, (vertex_count, 3). */
void normals_smooth(const Triangles *mesh, float *normals);

/* Normals that are hard where the cosine between two faces is under `least_cosine`. */
bool normals_creased(const Triangles *mesh, double least_cosine, Split *split, float *normals,
                     Arena *arena);

/* MikkTSpace `tangents`, four numbers each. `twins` is, per vertex, the first with the same
 * position, normal and uv. */
bool tangents_make(const Triangles *mesh, const float *normals, const float *uvs,
                   const int32_t *twins, Split *split, float *tangents, Arena *arena);
