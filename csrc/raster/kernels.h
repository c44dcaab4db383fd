/* What render.c shares with the stages, which are compiled for each tier. */
#pragma once

#include "raster/pipeline.h"
#include "shading/steady.h"

enum {
    SUBPIXELS = 256,
    TILE_WIDTH = 128,
    TILE_HEIGHT = 32,
    /* Pixels beyond the frame in which triangles need no clipping. With MAX_FRAME_SIDE it keeps an
     * edge's step below 0.75 * 2^23, and so its change across a tile below 2^30. */
    GUARD_BAND = 4095,
    TASK_VERTICES = 4096,
    TASK_FACES = 4096,
    BIN_FACES = 48,
    MAX_POLYGON = 9, /* a triangle, cut by six planes */
};

/* Part of a draw's vertices or faces: one task. */
typedef struct {
    uint32_t draw, first;
} Span;

/* Some faces of one span that touch one tile, in order. */
typedef struct Bin {
    struct Bin *next;
    uint32_t span, count;
    uint16_t faces[BIN_FACES]; /* counted from the span's first */
} Bin;

typedef struct {
    Bin *first, *last;
} BinList;

/* Fragments that were shaded together: `count` vectors, then as many block numbers. */
typedef struct Recording {
    _Alignas(MAX_VECTOR_BYTES) struct Recording *next;
    uint32_t draw, count;
    bool is_ending;
    /* What the program's head left. It is valid while the epoch is the current one. */
    void *inputs;
    size_t input_bytes;
    uint64_t steady_inputs, inputs_epoch;
} Recording;

typedef struct {
    _Alignas(64) Arena memory;
    void *file; /* registers, for any of the frame's programs */
    void *tile;
    Steady steady;
    void *steady_memory;
    BinList *bins; /* for each tile, in the order of their spans */
    size_t recorded_bytes;
} Worker;

typedef struct {
    Job *job;
    Target target;
    const ShadingKernels *interpreter;
    Draw *draws;
    size_t draw_count;
    int tile_columns, tile_count;
    bool has_stencil;
    Span *vertex_spans, *face_spans;
    Worker *workers;
    int worker_count;

    Visibility *visibility;
    bool replays;           /* its fragments are shaded again */
    bool keeps_inputs;      /* and interpolate, and look up textures, as last time */
    atomic_bool records;    /* it is being filled */
    size_t recording_limit; /* bytes for each worker */
} Frame;

/* Each is a Task on a Frame, given the number of a span or a tile. */
typedef struct RasterKernels {
    size_t tile_bytes;
    Task shade_vertices, bin_faces, draw_tile;
} RasterKernels;

INLINE bool needs_clipping(const Vertex *vertex) {
    union {
        float number;
        uint32_t bits;
    } w = {vertex->w};
    return w.bits & 1;
}

/* The part of a face that is inside the guard band and between the near and far planes, as a convex
 * polygon on screen. Returns its number of corners, which may be 0. */
int clip_face(const Target *target, const Draw *draw, size_t face, Vertex polygon[MAX_POLYGON]);
