/* A fan is the corners at one place that are joined through their faces' edges. */
#include "geometry/geometry.h"
#include "geometry/vector.h"

#include <string.h>

typedef struct {
    const Triangles *mesh;
    const float *keys;
    int32_t *parent; /* Per corner: a union-find forest, whose roots name the fans. */
    int32_t *ring;   /* Per corner: the next in its fan, round and round. */
} Fans;

static int32_t fan_of(const Fans *fans, int32_t corner) {
    int32_t *parent = fans->parent;
    while (parent[corner] != corner) {
        parent[corner] = parent[parent[corner]];
        corner = parent[corner];
    }
    return corner;
}

static void join(const Fans *fans, int32_t a, int32_t b) {
    a = fan_of(fans, a);
    b = fan_of(fans, b);
    if (a == b)
        return;
    fans->parent[GREATER(a, b)] = LESSER(a, b);
    int32_t after = fans->ring[a];
    fans->ring[a] = fans->ring[b];
    fans->ring[b] = after;
}

static void join_edges(const Fans *fans, const Edges *edges, double least_dot) {
    const int32_t *faces = fans->mesh->faces;
    for (int32_t corner = 0; corner < 3 * fans->mesh->face_count; corner++)
        fans->parent[corner] = fans->ring[corner] = corner;
    for (int32_t edge = 0; edge < 3 * fans->mesh->face_count && carry_on(fans->mesh->job, edge);
         edge++) {
        Vector key = vector_load(fans->keys, edge / 3);
        int32_t other = edges->previous[edge];
        for (int i = 0; other >= 0 && i < FACES_ON_AN_EDGE; i++, other = edges->previous[other]) {
            bool opposed = edges->place[faces[edge]] != edges->place[faces[other]];
            if (opposed && vector_dot(key, vector_load(fans->keys, other / 3)) >= least_dot) {
                join(fans, edge, next_corner(other));
                join(fans, next_corner(edge), other);
            }
        }
    }
}

/* The first fan to reach a vertex keeps it, and each later one gets a copy. */
static void give_vertices(const Fans *fans, int32_t fan, int32_t *latest_copy, Split *split) {
    int32_t corner = fan, leader = -1;
    do {
        const float *key = fans->keys + 3 * (size_t)(corner / 3);
        if (key[0] == 0 && key[1] == 0 && key[2] == 0)
            continue;
        int32_t vertex = fans->mesh->faces[corner], copy = latest_copy[vertex];
        if (copy < 0 || split->leaders[copy] != leader) {
            copy = latest_copy[vertex] = copy < 0 ? vertex : split->vertex_count++;
            leader = leader < 0 ? copy : leader;
            split->sources[copy] = vertex;
            split->leaders[copy] = leader;
        }
        split->faces[corner] = copy;
    } while ((corner = fans->ring[corner]) != fan);
}

bool fans_split(const Triangles *mesh, const int32_t *places, const bool *splits, const float *keys,
                double least_dot, Split *split, Arena *arena) {
    size_t corners = 3 * (size_t)mesh->face_count, vertices = (size_t)mesh->vertex_count;
    int32_t *scratch = arena_take(arena, (2 * corners + vertices) * sizeof *scratch);
    split->leaders = arena_take(arena, (vertices + corners) * sizeof *split->leaders);
    Edges edges;
    if (!scratch || !split->leaders || !edges_find(mesh, places, &edges, arena))
        return false;
    Fans fans = {mesh, keys, scratch, scratch + corners};
    join_edges(&fans, &edges, least_dot);

    int32_t *latest_copy = scratch + 2 * corners;
    split->vertex_count = mesh->vertex_count;
    for (int32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        latest_copy[vertex] = -1;
        split->sources[vertex] = vertex;
        split->leaders[vertex] = splits && !splits[places[vertex]] ? places[vertex] : vertex;
    }
    memcpy(split->faces, mesh->faces, corners * sizeof *split->faces);
    for (int32_t fan = 0; fan < 3 * mesh->face_count && carry_on(mesh->job, fan); fan++)
        if (fans.parent[fan] == fan && (!splits || splits[places[mesh->faces[fan]]]))
            give_vertices(&fans, fan, latest_copy, split);
    return carry_on(mesh->job, 0);
}

void split_spread(const Split *split, float *rows, size_t width) {
    for (size_t vertex = 0; vertex < (size_t)split->vertex_count; vertex++)
        for (size_t k = 0; k < width; k++)
            rows[vertex * width + k] = rows[(size_t)split->leaders[vertex] * width + k];
}
