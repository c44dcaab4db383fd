/* Binning: drops the faces that cannot show, and lists the rest under the tiles that they touch. */
#pragma once

#include "raster/triangles.h"

typedef struct {
    const Frame *frame;
    Worker *worker;
    uint32_t span;
} Binner;

NOINLINE Bin *add_bin(const Binner *binner, BinList *list) {
    Bin *bin = arena_take(&binner->worker->memory, sizeof(Bin));
    if (!bin) {
        job_stop(binner->frame->job, JOB_OUT_OF_MEMORY);
        return NULL;
    }
    *bin = (Bin){.span = binner->span};
    *(list->last ? &list->last->next : &list->first) = bin;
    return list->last = bin;
}

INLINE void add_face(const Binner *binner, int tile, uint16_t face) {
    BinList *list = &binner->worker->bins[tile];
    Bin *bin = list->last;
    if (!bin || bin->span != binner->span || bin->count == BIN_FACES)
        bin = add_bin(binner, list);
    if (bin)
        bin->faces[bin->count++] = face;
}

/* For a large or clipped face, most tiles of the bounding box may be empty, so each row of tiles
 * takes only the stretch that the polygon's edges span within it. */
NOINLINE void add_polygon(const Binner *binner, const Vertex *polygon, int corners, uint16_t face) {
    const Target *target = &binner->frame->target;
    float top = INFINITY, bottom = -INFINITY;
    for (int i = 0; i < corners; i++) {
        top = LESSER(top, polygon[i].y - 1);
        bottom = GREATER(bottom, polygon[i].y + 1);
    }
    if (corners < 3 || bottom < 0)
        return;
    int last_row = LESSER((int)bottom, target->height - 1) / TILE_HEIGHT;
    for (int row = GREATER((int)top, 0) / TILE_HEIGHT; row <= last_row; row++) {
        float from = (float)(row * TILE_HEIGHT - 1), to = from + TILE_HEIGHT + 1;
        float left = INFINITY, right = -INFINITY;
        for (int i = 0; i < corners; i++) {
            Vertex a = polygon[i], b = polygon[i + 1 < corners ? i + 1 : 0];
            if (GREATER(a.y, b.y) < from || LESSER(a.y, b.y) > to)
                continue;
            float slope = a.y == b.y ? 0 : (b.x - a.x) / (b.y - a.y);
            float start = a.x + slope * (LESSER(GREATER(a.y, from), to) - a.y);
            float end = b.x + slope * (LESSER(GREATER(b.y, from), to) - b.y);
            left = LESSER(left, LESSER(start, end) - 1);
            right = GREATER(right, GREATER(start, end) + 1);
        }
        if (right < 0)
            continue;
        int last_column = LESSER((int)right, target->width - 1) / TILE_WIDTH;
        for (int column = GREATER((int)left, 0) / TILE_WIDTH; column <= last_column; column++)
            add_face(binner, row * binner->frame->tile_columns + column, face);
    }
}

/* True where all three corners are beyond one side of the view. */
NOINLINE mask out_of_view(const Target *target, const Triangles *t) {
    mask beyond[6];
    for (int corner = 0; corner < 3; corner++) {
        const real *v = t->at[corner];
        real w = select(is_undivided(v[W]), v[W], 1);
        mask here[6] = {v[X]<-w, v[X]> w * (scalar)target->width,
                        v[Y]<-w, v[Y]> w * (scalar)target->height,
                        v[Z]<0, v[Z]> w * real(1 + 0x1p-22)};
        for (int side = 0; side < 6; side++)
            beyond[side] = corner ? beyond[side] & here[side] : here[side];
    }
    return beyond[0] | beyond[1] | beyond[2] | beyond[3] | beyond[4] | beyond[5];
}

/* Rounding keeps the order of two products, so this is never wrong; set-up settles the ties. */
INLINE mask surely_culled(const State *state, const Triangles *t) {
    real p = (t->at[1][X] - t->at[0][X]) * (t->at[2][Y] - t->at[0][Y]);
    real q = (t->at[2][X] - t->at[0][X]) * (t->at[1][Y] - t->at[0][Y]);
    return (mask_of(culls(state, true)) & (p > q)) | (mask_of(culls(state, false)) & (p < q));
}

static void bin_faces(void *context, size_t task, int worker) {
    const Frame *frame = context;
    const Target *target = &frame->target;
    const Span span = frame->face_spans[task];
    const Draw *draw = &frame->draws[span.draw];
    const Binner binner = {frame, &frame->workers[worker], (uint32_t)task};
    const integer count = (integer)LESSER(draw->geometry->face_count - span.first, TASK_FACES);

    /* Indices are fetched well before their vertices, so that the two need not wait for each other.
     */
    enum { AHEAD = 8 };
    ints fetched[AHEAD][4];
    unsigned polygons = 0;
    for (integer first = 0; first < count; first += LANES) {
        const ints faces = first + lane_numbers(), *indices = fetched[first / LANES % AHEAD];
        for (int i = 0; i < AHEAD && first % (AHEAD * LANES) == 0; i++)
            fetch_indices(draw->geometry,
                          int_min(faces + i * LANES, count - 1) + (integer)span.first, fetched[i]);
        Triangles t;
        fetch_triangles(draw, indices, &t);
        real left, right, top, bottom;
        pixel_range(&t, X, target->samples, 0, target->width - 1, &left, &right);
        pixel_range(&t, Y, target->samples, 0, target->height - 1, &top, &bottom);
        mask shows = (left <= right) & (top <= bottom) & mask_not(surely_culled(&draw->state, &t));
        uint32_t present = lanes_of(faces < count), clipped = lanes_of(any_undivided(&t)) & present;
        uint32_t kept = lanes_of(shows) & present & ~clipped;
        if (clipped)
            kept |= clipped & ~lanes_of(out_of_view(target, &t));
        if (!kept)
            continue;

        ints column = to_ints(left * (1.0f / TILE_WIDTH)),
             row = to_ints(top * (1.0f / TILE_HEIGHT));
        ints more_columns = to_ints(right * (1.0f / TILE_WIDTH)) - column;
        ints more_rows = to_ints(bottom * (1.0f / TILE_HEIGHT)) - row;
        ints tiles = row * frame->tile_columns + column;
        uint32_t spread = lanes_of((more_columns | more_rows) != 0) | clipped;
        uint32_t large = lanes_of((more_columns > 1) | (more_rows > 1)) | clipped;
        for (; kept; kept &= kept - 1) {
            int lane = lowest_bit(kept);
            uint16_t face = (uint16_t)(first + lane);
            if (!(spread >> lane & 1)) {
                add_face(&binner, LANE(tiles, lane), face);
            } else if (!(large >> lane & 1)) {
                for (int y = 0; y <= LANE(more_rows, lane); y++)
                    for (int x = 0; x <= LANE(more_columns, lane); x++)
                        add_face(&binner, LANE(tiles, lane) + y * frame->tile_columns + x, face);
            } else {
                /* Each of these may touch every tile. */
                if (++polygons % 64 == 0 && job_stopped(frame->job, worker))
                    return;
                Vertex polygon[MAX_POLYGON];
                int corners = 3;
                if (clipped >> lane & 1)
                    corners = clip_face(target, draw, (size_t)span.first + face, polygon);
                else
                    for (int corner = 0; corner < 3; corner++)
                        polygon[corner] = draw->vertices[LANE(indices[corner], lane)];
                add_polygon(&binner, polygon, corners, face);
            }
        }
    }
}
