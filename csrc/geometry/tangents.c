/* Tangents by MikkTSpace's rules (Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008). */
#include "geometry/geometry.h"
#include "geometry/vector.h"

#include <string.h>

typedef struct {
    Vector sides[3];
    Vector along_u;  /* Of any length. */
    int orientation; /* 1 if the uvs run counter-clockwise, -1 if mirrored, 0 if degenerate. */
} Mapping;

static inline Mapping mapping_of(const Triangles *mesh, const float *uvs, int32_t face) {
    const int32_t *v = mesh->faces + 3 * face;
    Mapping map;
    triangle_sides(mesh->positions, v, map.sides);
    const float *a = uvs + 2 * (size_t)v[0], *b = uvs + 2 * (size_t)v[1],
                *c = uvs + 2 * (size_t)v[2];
    double u1 = (double)b[0] - a[0], v1 = (double)b[1] - a[1];
    double u2 = (double)c[0] - a[0], v2 = (double)c[1] - a[1];
    map.orientation = (u1 * v2 > v1 * u2) - (u1 * v2 < v1 * u2);
    for (int k = 0; k < 3; k++)
        map.orientation *= vector_dot(map.sides[k], map.sides[k]) > 0;
    map.along_u =
        vector_scale(vector_add(vector_scale(map.sides[0], v2), map.sides[2], v1), map.orientation);
    return map;
}

/* Each face adds its direction, as seen in the vertex's tangent plane, times its angle there. */
static void sum_faces(const Triangles *mesh, const float *normals, const float *uvs,
                      const Split *split, float *tangents) {
    memset(tangents, 0, 4 * (size_t)split->vertex_count * sizeof *tangents);
    for (int32_t face = 0; face < mesh->face_count && carry_on(mesh->job, face); face++) {
        Mapping map = mapping_of(mesh, uvs, face);
        for (int k = 0; k < 3 && map.orientation; k++) {
            Vector normal = vector_unit(vector_load(normals, mesh->faces[3 * face + k]), NO_VECTOR);
            Vector out = vector_flatten(map.sides[k], normal), in = map.sides[(k + 2) % 3];
            double sine = fabs(vector_dot(vector_cross(out, in), normal));
            float *sum = tangents + 4 * (size_t)split->leaders[split->faces[3 * face + k]];
            vector_accumulate(sum, vector_unit(vector_flatten(map.along_u, normal), NO_VECTOR),
                              angle_of(sine, -vector_dot(out, in)));
            sum[3] = (float)map.orientation;
        }
    }
}

static void finish_tangent(float *tangent, Vector normal) {
    Vector flat = vector_flatten(vector_unit(vector_load(tangent, 0), NO_VECTOR), normal);
    /* Where no face gave a direction, or they cancel, go east as on a globe whose axis is Y. */
    if (vector_dot(flat, flat) < 0.25)
        flat = (Vector){normal.z, 0, -normal.x};
    vector_store(tangent, vector_unit(flat, (Vector){1, 0, 0}));
    tangent[3] = tangent[3] < 0 ? -1.0f : 1.0f;
}

bool tangents_make(const Triangles *mesh, const float *normals, const float *uvs,
                   const int32_t *twins, Split *split, float *tangents, Arena *arena) {
    float *keys = arena_zeros(arena, 3 * (size_t)mesh->face_count * sizeof *keys);
    if (!keys)
        return false;
    for (int32_t face = 0; face < mesh->face_count && carry_on(mesh->job, face); face++)
        keys[3 * face] = (float)mapping_of(mesh, uvs, face).orientation;
    if (!fans_split(mesh, twins, NULL, keys, 1, split, arena))
        return false;
    sum_faces(mesh, normals, uvs, split, tangents);
    split_spread(split, tangents, 4);
    for (size_t vertex = 0; vertex < (size_t)split->vertex_count && carry_on(mesh->job, vertex);
         vertex++)
        finish_tangent(tangents + 4 * vertex,
                       vector_unit(vector_load(normals, split->sources[vertex]), NO_VECTOR));
    return true;
}
