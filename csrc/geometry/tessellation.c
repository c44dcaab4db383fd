/* Each face is cut into rows that run parallel to its edge of least factor. Equal factors give the
 * regular grid, and a long thin face gets a long thin strip.
 *
 * A point on an edge is computed from that edge alone, from the same end whichever face asks, so
 * both sides of a seam get the same bits. */
#include "geometry/tessellation.h"
#include "geometry/vector.h"

#include <string.h>

void tessellation_factors(const Triangles *mesh, const double *eye, double density, int most,
                          uint16_t *factors) {
    for (int32_t edge = 0; edge < 3 * mesh->face_count && carry_on(mesh->job, edge); edge++) {
        Vector a = vector_load(mesh->positions, mesh->faces[edge]);
        Vector b = vector_load(mesh->positions, mesh->faces[next_corner(edge)]);
        double factor = vector_length(vector_sub(a, b)) * density;
        if (eye) {
            Vector from_eye = {eye[0], eye[1], eye[2]};
            factor /= vector_length(vector_add(from_eye, vector_add(a, b, 1), -0.5));
        }
        /* The margin keeps rounding from adding a segment to an edge that fits exactly. */
        factors[edge] = (uint16_t)(factor > most ? most : factor > 1 ? factor + 0.9999 : 1);
    }
}

/* A face's half-edges: `base` has the least factor, and both sides lead from the apex to it. */
typedef struct {
    int32_t left, base, right; /* Counter-clockwise, so `right` runs toward the apex. */
    int32_t rows;              /* The lesser factor of the two sides. */
} Layout;

static Layout layout_of(const Tessellation *job, int32_t face) {
    const uint16_t *factors = job->factors;
    int32_t base = 3 * face;
    for (int32_t edge = 3 * face + 1; edge < 3 * face + 3; edge++)
        base = factors[edge] < factors[base] ? edge : base;
    int32_t right = next_corner(base), left = next_corner(right);
    return (Layout){left, base, right,
                    factors[left] < factors[right] ? factors[left] : factors[right]};
}

/* `row` / `rows` of an edge's segments, rounded: where a row meets a side, or how many it has. */
static int32_t share(const Tessellation *job, int32_t edge, int32_t row, int32_t rows) {
    int32_t segments = (2 * job->factors[edge] * row + rows) / (2 * rows);
    return segments == 0 && row > 0 ? 1 : segments;
}

static int32_t start_of(const Tessellation *job, int32_t edge) {
    return job->mesh.faces[edge];
}

static int32_t end_of(const Tessellation *job, int32_t edge) {
    return job->mesh.faces[next_corner(edge)];
}

static bool runs_backward(const Tessellation *job, int32_t edge) {
    return job->edges.place[start_of(job, edge)] > job->edges.place[end_of(job, edge)];
}

/* The vertex that is `step` segments along a half-edge. */
static int32_t edge_vertex(const Tessellation *job, int32_t edge, int32_t step) {
    int32_t factor = job->factors[edge];
    if (step == 0 || step == factor)
        return step ? end_of(job, edge) : start_of(job, edge);
    return job->starts[edge] + (runs_backward(job, edge) ? factor - step : step) - 1;
}

/* An earlier half-edge that runs the other way and is still free, by choice one that is no seam. */
static int32_t find_partner(const Tessellation *job, int32_t edge) {
    int32_t found = -1, other = job->edges.previous[edge];
    for (int i = 0; other >= 0 && i < FACES_ON_AN_EDGE; i++, other = job->edges.previous[other])
        if (job->partners[other] < 0 && runs_backward(job, other) != runs_backward(job, edge) &&
            job->factors[other] == job->factors[edge]) {
            found = other;
            if (start_of(job, other) == end_of(job, edge) &&
                end_of(job, other) == start_of(job, edge))
                break;
        }
    return found;
}

static bool is_seam(const Tessellation *job, int32_t edge) {
    int32_t partner = job->partners[edge];
    return partner >= 0 && (start_of(job, partner) != end_of(job, edge) ||
                            end_of(job, partner) != start_of(job, edge));
}

static void plan_edge(Tessellation *job, int32_t edge) {
    int32_t partner = job->partners[edge] = find_partner(job, edge);
    if (partner >= 0)
        job->partners[partner] = edge;
    if (partner >= 0 && !is_seam(job, edge)) {
        job->starts[edge] = job->starts[partner];
        return;
    }
    job->starts[edge] = job->vertex_count;
    job->vertex_count += job->factors[edge] - 1;
    if (partner >= 0 && job->sealed) {
        job->face_count += 2 * job->factors[edge] + 2;
        job->hubs[job->edges.place[start_of(job, edge)]] = start_of(job, edge);
        job->hubs[job->edges.place[end_of(job, edge)]] = end_of(job, edge);
    }
}

bool tessellation_plan(Tessellation *job, Arena *arena) {
    size_t count = 3 * (size_t)job->mesh.face_count;
    job->starts = arena_take(arena, count * sizeof *job->starts);
    job->partners = arena_take(arena, count * sizeof *job->partners);
    job->hubs = arena_take(arena, (size_t)job->mesh.vertex_count * sizeof *job->hubs);
    job->bulges = arena_zeros(arena, 3 * count * sizeof *job->bulges);
    if (!job->starts || !job->partners || !job->hubs || !job->bulges ||
        !edges_find(&job->mesh, NULL, &job->edges, arena))
        return false;
    job->vertex_count = job->mesh.vertex_count;
    job->face_count = 0;
    for (int32_t face = 0; face < job->mesh.face_count; face++) {
        if (!carry_on(job->mesh.job, face))
            return false;
        if (face_is_collapsed(&job->mesh, &job->edges, face))
            continue;
        Layout layout = layout_of(job, face);
        int32_t inside = 0, around = 0;
        for (int32_t row = 1; row < layout.rows; row++)
            inside += share(job, layout.base, row, layout.rows) - 1;
        for (int32_t edge = 3 * face; edge < 3 * face + 3; edge++) {
            plan_edge(job, edge);
            around += job->factors[edge];
        }
        job->vertex_count += inside;
        job->face_count += 2 * inside + around - 2; /* Euler's formula */
        if (job->face_count > job->max_faces)
            break;
    }
    return true;
}

/* Phong tessellation (Boubekeur and Alexa, 2008) moves the point with barycentrics b by the sum
 * over edges of b_i * b_j * bulge_ij. Faces on a hard edge disagree on its bulge, and all take the
 * greatest: a cylinder's rim then follows its side, and its cap stays flat. */
static void find_bulges(const Tessellation *job) {
    int32_t count = 3 * job->mesh.face_count;
    for (int32_t edge = 0; edge < count && carry_on(job->mesh.job, edge); edge++) {
        int32_t a = start_of(job, edge), b = end_of(job, edge), other = job->edges.previous[edge];
        Vector at_a = vector_unit(vector_load(job->channels[0].from, a), NO_VECTOR);
        Vector at_b = vector_unit(vector_load(job->channels[0].from, b), NO_VECTOR);
        Vector chord =
            vector_sub(vector_load(job->mesh.positions, b), vector_load(job->mesh.positions, a));
        Vector bulge = vector_add(vector_scale(at_b, job->smoothing * vector_dot(chord, at_b)),
                                  at_a, -job->smoothing * vector_dot(chord, at_a));
        Vector rival = other >= 0 ? vector_load(job->bulges, other) : NO_VECTOR;
        bool wins = vector_dot(bulge, bulge) > vector_dot(rival, rival);
        vector_store(job->bulges + 3 * (size_t)edge, wins ? bulge : rival);
    }
    for (int32_t edge = count - 1; edge >= 0; edge--)
        if (job->edges.previous[edge] >= 0)
            vector_store(job->bulges + 3 * (size_t)job->edges.previous[edge],
                         vector_load(job->bulges, edge));
}

/* Writes `vertex` at from[0] + s * (from[1] - from[0]) + t * (from[2] - from[0]), plus `lift`. */
static void put_vertex(const Tessellation *job, size_t vertex, const int32_t from[3], double s,
                       double t, Vector lift) {
    Vector a = vector_load(job->mesh.positions, from[0]);
    Vector point = vector_add(a, vector_sub(vector_load(job->mesh.positions, from[1]), a), s);
    point = vector_add(point, vector_sub(vector_load(job->mesh.positions, from[2]), a), t);
    vector_store(job->positions + 3 * vertex, vector_add(point, lift, 1));
    for (const Channel *c = job->channels; c < job->channels + job->channel_count; c++) {
        size_t width = (size_t)c->width;
        for (size_t k = 0; k < width; k++) {
            double first = c->from[from[0] * width + k];
            c->to[vertex * width + k] = (float)(first + s * (c->from[from[1] * width + k] - first) +
                                                t * (c->from[from[2] * width + k] - first));
        }
    }
    float *normal = job->channels[0].to + 3 * vertex;
    Vector fallback = vector_load(job->channels[0].from, from[0]);
    vector_store(normal, vector_unit(vector_load(normal, 0), fallback));
}

static void put_edge_vertices(const Tessellation *job, int32_t edge, int32_t *next_vertex) {
    if (job->partners[edge] >= 0 && job->partners[edge] < edge && !is_seam(job, edge))
        return;
    bool backward = runs_backward(job, edge);
    int32_t low = backward ? end_of(job, edge) : start_of(job, edge);
    int32_t from[3] = {low, backward ? start_of(job, edge) : end_of(job, edge), low};
    for (int32_t step = 1; step < job->factors[edge]; step++) {
        double s = (double)step / job->factors[edge];
        put_vertex(job, (size_t)(*next_vertex)++, from, s, 0,
                   vector_scale(vector_load(job->bulges, edge), s * (1 - s)));
    }
}

/* A triangle that repeats a vertex can never have an area, so it is left out. */
static void put_face(Tessellation *job, int32_t a, int32_t b, int32_t c) {
    if (a == b || b == c || c == a)
        return;
    int32_t *face = job->faces + 3 * (size_t)job->face_count++;
    face[0] = a;
    face[1] = b;
    face[2] = c;
}

typedef struct {
    int32_t left_step, right_step; /* Segments from the apex along each side. */
    int32_t segments;
    int32_t vertices[TESSELLATION_MAX_FACTOR + 1];
} Row;

static void make_row(const Tessellation *job, Layout face, int32_t index, Row *row,
                     int32_t *next_vertex) {
    row->left_step = share(job, face.left, index, face.rows);
    row->right_step = share(job, face.right, index, face.rows);
    row->segments = share(job, face.base, index, face.rows);
    row->vertices[0] = edge_vertex(job, face.left, row->left_step);
    row->vertices[row->segments] =
        edge_vertex(job, face.right, job->factors[face.right] - row->right_step);
    int32_t from[3] = {start_of(job, face.left), start_of(job, face.base), end_of(job, face.base)};
    double left = (double)row->left_step / job->factors[face.left];
    double right = (double)row->right_step / job->factors[face.right];
    for (int32_t i = 1; i < row->segments; i++) {
        if (index == face.rows) {
            row->vertices[i] = edge_vertex(job, face.base, i);
            continue;
        }
        double across = (double)i / row->segments, s = left * (1 - across), t = right * across;
        Vector lift = vector_scale(vector_load(job->bulges, face.base), s * t);
        lift = vector_add(lift, vector_load(job->bulges, face.left), s * (1 - s - t));
        lift = vector_add(lift, vector_load(job->bulges, face.right), t * (1 - s - t));
        row->vertices[i] = (*next_vertex)++;
        put_vertex(job, (size_t)row->vertices[i], from, s, t, lift);
    }
}

/* Fills the strip between two rows. Only one side can have vertices between them. Those fan out to
 * the lower row, which then starts or ends a vertex later. */
static void stitch(Tessellation *job, Layout face, const Row *upper, const Row *lower) {
    const int32_t *above = upper->vertices, *below = lower->vertices;
    int32_t i = 0, j = 0, last = lower->segments;
    if (lower->right_step - upper->right_step > 1) {
        int32_t factor = job->factors[face.right];
        last--;
        for (int32_t step = factor - lower->right_step; step < factor - upper->right_step; step++)
            put_face(job, edge_vertex(job, face.right, step),
                     edge_vertex(job, face.right, step + 1), below[last]);
    } else {
        j++;
        for (int32_t step = upper->left_step; step < lower->left_step; step++)
            put_face(job, edge_vertex(job, face.left, step), edge_vertex(job, face.left, step + 1),
                     below[j]);
    }
    /* Takes next the segment whose middle is further left. */
    while (i < upper->segments || j < last)
        if (j == last || (i < upper->segments &&
                          (2 * i + 1) * lower->segments <= (2 * j + 1) * upper->segments)) {
            put_face(job, above[i + 1], above[i], below[j]);
            i++;
        } else {
            put_face(job, above[i], below[j], below[j + 1]);
            j++;
        }
}

/* A ribbon from one side of a seam to the other, and from each of its ends to the hub there, which
 * closes the hole where three or more seams meet. */
static void seal(Tessellation *job, int32_t edge) {
    int32_t partner = job->partners[edge], factor = job->factors[edge];
    for (int32_t step = 0; step < factor; step++) {
        int32_t here = edge_vertex(job, edge, step);
        int32_t across = edge_vertex(job, partner, factor - step - 1);
        put_face(job, edge_vertex(job, edge, step + 1), here, across);
        put_face(job, across, here, edge_vertex(job, partner, factor - step));
    }
    int32_t start = start_of(job, edge), end = end_of(job, edge);
    put_face(job, job->hubs[job->edges.place[start]], end_of(job, partner), start);
    put_face(job, job->hubs[job->edges.place[end]], end, start_of(job, partner));
}

void tessellation_run(Tessellation *job) {
    int32_t next_vertex = job->mesh.vertex_count;
    size_t column = (size_t)next_vertex * sizeof(float);
    memcpy(job->positions, job->mesh.positions, 3 * column);
    for (const Channel *c = job->channels; c < job->channels + job->channel_count; c++)
        memcpy(c->to, c->from, c->width * column);
    if (job->smoothing != 0)
        find_bulges(job);
    job->face_count = 0;
    Row rows[2];
    for (int32_t face = 0, polled = 0; face < job->mesh.face_count; face++) {
        if (job->face_count - polled > POLL_STEPS) { /* one face may become a million */
            if (job_stopped(job->mesh.job, 0))
                return;
            polled = job->face_count;
        }
        if (face_is_collapsed(&job->mesh, &job->edges, face))
            continue;
        for (int32_t edge = 3 * face; edge < 3 * face + 3; edge++) {
            put_edge_vertices(job, edge, &next_vertex);
            if (job->sealed && job->partners[edge] < edge && is_seam(job, edge))
                seal(job, edge);
        }
        Layout layout = layout_of(job, face);
        make_row(job, layout, 0, rows, &next_vertex);
        for (int32_t row = 1; row <= layout.rows; row++) {
            make_row(job, layout, row, rows + row % 2, &next_vertex);
            stitch(job, layout, rows + 1 - row % 2, rows + row % 2);
        }
    }
}
