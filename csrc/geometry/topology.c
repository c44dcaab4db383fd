/* Which vertices are used, which are the same, and which faces meet. */
#include "geometry/geometry.h"

#include <math.h>
#include <string.h>

bool triangles_bounds(const Triangles *mesh, double *box, Arena *arena) {
    bool *used = arena_zeros(arena, (size_t)mesh->vertex_count * sizeof *used);
    if (!used)
        return false;
    for (int32_t corner = 0; corner < 3 * mesh->face_count; corner++)
        used[mesh->faces[corner]] = true;
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t vertex = 0; vertex < (size_t)mesh->vertex_count; vertex++)
        for (int axis = 0; axis < 3 && used[vertex]; axis++) {
            float value = mesh->positions[3 * vertex + axis];
            low[axis] = value < low[axis] ? value : low[axis];
            high[axis] = value > high[axis] ? value : high[axis];
        }
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = mesh->face_count ? low[axis] : 0;
        box[3 + axis] = mesh->face_count ? high[axis] : 0;
    }
    return true;
}

static uint64_t hash_row(const float *row, int32_t width) {
    uint64_t hash = 0;
    for (int32_t i = 0; i < width; i++) {
        uint32_t bits = 0;
        if (row[i] != 0)
            memcpy(&bits, row + i, sizeof bits);
        hash = (hash ^ bits) * 0x9E3779B97F4A7C15u; /* 2^64 over the golden ratio */
        hash ^= hash >> 32;
    }
    return hash;
}

/* NaN equals NaN here, or many rows of it would fill one run of the table. */
static bool same_row(const float *a, const float *b, int32_t width) {
    for (int32_t i = 0; i < width; i++)
        if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i])))
            return false;
    return true;
}

bool weld_rows(Job *job, const float *rows, int32_t count, int32_t width, int32_t *first,
               Arena *arena) {
    size_t slots = 2;
    while (slots < 2 * (size_t)count)
        slots *= 2;
    int32_t *table =
        arena_zeros(arena, slots * sizeof *table); /* A row's index plus one; 0 is free. */
    if (!table)
        return false;
    for (int32_t i = 0; i < count && carry_on(job, i); i++) {
        const float *row = rows + (size_t)i * width;
        size_t slot = hash_row(row, width) & (slots - 1);
        while (table[slot] && !same_row(row, rows + (size_t)(table[slot] - 1) * width, width))
            slot = (slot + 1) & (slots - 1);
        if (!table[slot])
            table[slot] = i + 1;
        first[i] = table[slot] - 1;
    }
    return carry_on(job, 0);
}

typedef struct {
    int32_t low, high;
} Ends;

static Ends ends_of(const Triangles *mesh, const Edges *edges, int32_t edge) {
    int32_t a = edges->place[mesh->faces[edge]], b = edges->place[mesh->faces[next_corner(edge)]];
    return a < b ? (Ends){a, b} : (Ends){b, a};
}

/* Lists the half-edges by their lower end. In one list, those with the same higher end coincide. */
static void link_edges(const Triangles *mesh, Edges *edges, int32_t *head, int32_t *latest) {
    int32_t *link = edges->previous; /* Holds each list until the entry is overwritten. */
    for (int32_t vertex = 0; vertex < mesh->vertex_count; vertex++)
        head[vertex] = latest[vertex] = -1;
    for (int32_t face = mesh->face_count - 1; face >= 0 && carry_on(mesh->job, face); face--) {
        bool collapsed = face_is_collapsed(mesh, edges, face);
        for (int32_t edge = 3 * face + 2; edge >= 3 * face; edge--) {
            int32_t low = ends_of(mesh, edges, edge).low;
            link[edge] = collapsed ? -1 : head[low];
            head[low] = collapsed ? head[low] : edge;
        }
    }
    for (int32_t low = 0; low < mesh->vertex_count && carry_on(mesh->job, low); low++)
        for (int32_t edge = head[low], following; edge >= 0; edge = following) {
            int32_t high = ends_of(mesh, edges, edge).high, before = latest[high];
            following = link[edge];
            link[edge] = before >= 0 && ends_of(mesh, edges, before).low == low ? before : -1;
            latest[high] = edge;
        }
}

bool edges_find(const Triangles *mesh, const int32_t *places, Edges *edges, Arena *arena) {
    size_t vertices = (size_t)mesh->vertex_count;
    if (!places) {
        int32_t *firsts = arena_take(arena, vertices * sizeof *firsts);
        if (!firsts || !weld_rows(mesh->job, mesh->positions, mesh->vertex_count, 3, firsts, arena))
            return false;
        places = firsts;
    }
    *edges = (Edges){places, arena_take(arena, 3 * (size_t)mesh->face_count * sizeof(int32_t))};
    int32_t *scratch = arena_take(arena, 2 * vertices * sizeof *scratch);
    if (!edges->previous || !scratch)
        return false;
    link_edges(mesh, edges, scratch, scratch + vertices);
    return carry_on(mesh->job, 0);
}
