/* Vertex normals: faces weighted by their angle at the vertex (Thürmer and Wüthrich, 1998). */
#include "geometry/geometry.h"
#include "geometry/vector.h"

#include <string.h>

static const Vector UP = {0, 1, 0}; /* For a vertex that no face with an area touches. */

/* Each corner adds to the normal of its vertex, or with a `split` to that of its fan's leader. */
static void sum_faces(const Triangles *mesh, const Split *split, float *normals) {
    size_t count = (size_t)(split ? split->vertex_count : mesh->vertex_count);
    memset(normals, 0, 3 * count * sizeof *normals);
    for (int32_t face = 0; face < mesh->face_count; face++) {
        Vector sides[3];
        triangle_sides(mesh->positions, mesh->faces + 3 * face, sides);
        Vector normal = vector_cross(sides[0], sides[1]);
        double length = vector_length(normal);
        for (int k = 0; k < 3 && length > 0; k++) {
            int32_t corner = 3 * face + k;
            size_t vertex = split ? split->leaders[split->faces[corner]] : mesh->faces[corner];
            double angle = angle_of(length, -vector_dot(sides[k], sides[(k + 2) % 3]));
            vector_accumulate(normals + 3 * vertex, normal, angle / length);
        }
    }
    for (size_t vertex = 0; vertex < count; vertex++)
        vector_store(normals + 3 * vertex, vector_unit(vector_load(normals, vertex), UP));
}

void normals_smooth(const Triangles *mesh, float *normals) {
    sum_faces(mesh, NULL, normals);
}

bool normals_creased(const Triangles *mesh, double least_cosine, Split *split, float *normals,
                     Arena *arena) {
    float *keys = arena_take(arena, 3 * (size_t)mesh->face_count * sizeof *keys);
    if (!keys)
        return false;
    for (size_t face = 0; face < (size_t)mesh->face_count; face++) {
        Vector sides[3];
        triangle_sides(mesh->positions, mesh->faces + 3 * face, sides);
        vector_store(keys + 3 * face, vector_unit(vector_cross(sides[0], sides[1]), NO_VECTOR));
    }
    if (!fans_split(mesh, NULL, keys, least_cosine, split, arena))
        return false;
    sum_faces(mesh, split, normals);
    split_spread(split, normals, 3);
    return true;
}
