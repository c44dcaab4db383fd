/* Vertex normals: faces weighted by their angle at the vertex (Thürmer and Wüthrich, 1998). */
#include "geometry/geometry.h"
#include "geometry/vector.h"

#include <string.h>

static const Vector UP = {0, 1, 0}; /* For a vertex that no face with an area touches. */

/* Each corner adds to the normal of its vertex, or with a `split` to that of its fan's leader. */
static void sum_faces(const Triangles *mesh, const Split *split, float *normals) {
    size_t count = (size_t)(split ? split->vertex_count : mesh->vertex_count);
    memset(normals, 0, 3 * count * sizeof *normals);
    for (int32_t face = 0; face < mesh->face_count && carry_on(mesh->job, face); face++) {
        Vector sides[3];
        triangle_sides(mesh->positions, mesh->faces + 3 * face, sides);
        Vector normal = vector_cross(sides[0], sides[1]);
        double length = vector_length(normal);
        if (!(length > 0))
            continue;
        double angles[3];
        for (int k = 0; k < 2; k++)
            angles[k] = angle_of(length, -vector_dot(sides[k], sides[(k + 2) % 3]));
        angles[2] = fabs(half_turn - angles[0] - angles[1]) + DBL_EPSILON; /* Never 0. */
        normal = vector_scale(normal, 1 / length);
        for (int k = 0; k < 3; k++) {
            int32_t corner = 3 * face + k;
            size_t vertex = split ? split->leaders[split->faces[corner]] : mesh->faces[corner];
            vector_accumulate(normals + 3 * vertex, normal, angles[k]);
        }
    }
    for (size_t vertex = 0; vertex < count && carry_on(mesh->job, vertex); vertex++)
        vector_store(normals + 3 * vertex, vector_unit(vector_load(normals, vertex), UP));
}

void normals_smooth(const Triangles *mesh, float *normals) {
    sum_faces(mesh, NULL, normals);
}

/* Gives each face's unit normal as its key, and marks the places where one is over half the crease
 * angle from their mean. At any other place no two faces can form a crease. */
static void find_bends(const Triangles *mesh, const int32_t *places, double least_cosine,
                       float *keys, float *means, bool *bent) {
    memset(means, 0, 3 * (size_t)mesh->vertex_count * sizeof *means);
    for (size_t face = 0; face < (size_t)mesh->face_count && carry_on(mesh->job, face); face++) {
        Vector sides[3];
        triangle_sides(mesh->positions, mesh->faces + 3 * face, sides);
        Vector key = vector_unit(vector_cross(sides[0], sides[1]), NO_VECTOR);
        vector_store(keys + 3 * face, key);
        for (int k = 0; k < 3; k++)
            vector_accumulate(means + 3 * (size_t)places[mesh->faces[3 * face + k]], key, 1);
    }
    double half_cosine_squared = (1 + least_cosine) / 2;
    for (size_t face = 0; face < (size_t)mesh->face_count && carry_on(mesh->job, face); face++)
        for (int k = 0; k < 3; k++) {
            int32_t place = places[mesh->faces[3 * face + k]];
            Vector mean = vector_load(means, place);
            double along = vector_dot(vector_load(keys, face), mean);
            bent[place] |= along * fabs(along) <= half_cosine_squared * vector_dot(mean, mean);
        }
}

bool normals_creased(const Triangles *mesh, double least_cosine, Split *split, float *normals,
                     Arena *arena) {
    size_t faces = (size_t)mesh->face_count, vertices = (size_t)mesh->vertex_count;
    float *keys = arena_take(arena, 3 * faces * sizeof *keys);
    bool *bent = arena_zeros(arena, vertices * sizeof *bent);
    int32_t *places = arena_take(arena, (vertices + 4 * faces) * sizeof *places);
    if (!keys || !bent || !places ||
        !weld_rows(mesh->job, mesh->positions, mesh->vertex_count, 3, places, arena))
        return false;
    find_bends(mesh, places, least_cosine, keys, normals, bent);

    /* Fans are slow to find, so only the faces at a bend take part. */
    int32_t *chosen = places + vertices, *corners = chosen + faces;
    Triangles part = {mesh->positions, corners, mesh->vertex_count, 0, mesh->job};
    for (size_t face = 0; face < faces; face++) {
        const int32_t *v = mesh->faces + 3 * face;
        if (bent[places[v[0]]] | bent[places[v[1]]] | bent[places[v[2]]]) {
            size_t at = (size_t)part.face_count++;
            chosen[at] = (int32_t)face;
            memcpy(corners + 3 * at, v, 3 * sizeof *v);
            memmove(keys + 3 * at, keys + 3 * face, 3 * sizeof *keys);
        }
    }
    if (!fans_split(&part, places, bent, keys, least_cosine, split, arena))
        return false;
    memcpy(corners, split->faces, 3 * (size_t)part.face_count * sizeof *corners);
    memcpy(split->faces, mesh->faces, 3 * faces * sizeof *corners);
    for (size_t at = 0; at < (size_t)part.face_count; at++)
        memcpy(split->faces + 3 * (size_t)chosen[at], corners + 3 * at, 3 * sizeof *corners);

    sum_faces(mesh, split, normals);
    split_spread(split, normals, 3);
    return true;
}
