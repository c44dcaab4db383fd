/* What the rasterizer is asked to draw.
 *
 * Clip space is Direct3D's with reversed depth: z / w is 1 at the near plane and 0 at the far one,
 * and is called nearness. Row 0 is the top; counter-clockwise is front.
 */
#pragma once

#include "runtime/threads.h"
#include "shading/kernels.h"

enum {
    MAX_FRAME_SIDE = 1 << 14,
    MAX_SAMPLES = 4,
    MAX_ATTRIBUTES = 8,
    MAX_VARYINGS = 1 << 12,
    MAX_MESH_VERTICES = 1 << 28,
    MAX_MESH_TRIANGLES = 1 << 26,  /* with its facing and coverage, a triangle fits in 31 bits */
    MAX_FRAME_TRIANGLES = 1 << 29, /* with its facing, likewise */
};

/* A comparison is the set of outcomes that pass it. For depth, "less" means nearer. */
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4 };
enum { CULL_BACK = 1, CULL_FRONT = 2 };
enum { ALL_CHANNELS = 15 };

enum { KEEP, ZERO, REPLACE, INCREMENT, DECREMENT, INVERT, INCREMENT_WRAP, DECREMENT_WRAP };
enum { BLEND_ADD, BLEND_SUBTRACT, BLEND_REVERSE_SUBTRACT, BLEND_MIN, BLEND_MAX };
enum {
    BY_ZERO,
    BY_ONE,
    BY_TARGET,
    BY_SOURCE,
    BY_INVERSE_TARGET,
    BY_SOURCE_ALPHA,
    BY_INVERSE_SOURCE,
    BY_TARGET_ALPHA,
    BY_INVERSE_TARGET_ALPHA,
    BY_SATURATED_ALPHA,
    BY_INVERSE_SOURCE_ALPHA,
};

typedef struct {
    uint8_t compare, on_pass, on_fail, on_depth_fail;
} StencilSide;

typedef struct {
    uint8_t source, target, operation;
} Blend;

/* lightlab/rendering/passes.py packs this. Any bytes are safe. */
typedef struct {
    float offset_factor, offset_units;
    uint8_t cull, depth_test, depth_write, color_mask;
    uint8_t blends, has_stencil, reference, read_mask, write_mask;
    StencilSide sides[2]; /* front, back */
    Blend color, alpha;
    uint8_t mirrored; /* swaps front and back */
} State;

/* A draw's programs. The first two read attributes, as streams; the last two read fragment inputs.
 * Only POSITION must be there. */
enum {
    POSITION, /* gives x, y, z, w in clip space */
    VARYINGS, /* gives the numbers to interpolate */
    CLIP,     /* gives one number: the fragment is dropped where it is not 0 */
    COLOR,    /* gives red, green, blue and alpha */
    STAGES
};

/* A fragment input's code is one of these, or (1 + varying) * PLACES + place. */
enum { INPUT_X, INPUT_Y, INPUT_FRONT };

/* A varying is read x + 3 y pixels over, x and y from 0 to 2, or at a corner of the triangle. */
enum { AT_PIXEL = 0, AT_CORNER = 9, PLACES = 16 };

typedef struct {
    const int32_t *faces; /* three indices each, and one spare word at the end; any values */
    size_t face_count, vertex_count;
    Stream attributes[MAX_ATTRIBUTES];
    size_t attribute_count;
} Geometry;

/* On screen: x and y in pixels (centres are whole), and nearness; w is as in clip
 * space. A vertex that needs clipping is not divided by w, and has the lowest bit of w set. */
typedef struct {
    float x, y, z, w;
} Vertex;

typedef struct {
    const Geometry *geometry;
    State state;
    Bank banks[BANKS];
    Binding stages[STAGES];

    /* The rasterizer fills in the rest. */
    Vertex *vertices;
    float *varyings; /* `varying_pitch` to a vertex */
    uint32_t varying_pitch;
    int32_t first_id; /* a triangle's id is first_id + 2 * face + (1 if seen from the back) */
} Draw;

typedef enum { PLANE_COLOR, PLANE_COLOR_BYTES, PLANE_NEARNESS, PLANE_STENCIL } Plane;

typedef struct {
    void *pixels; /* RGBA floats, RGBA bytes, floats or bytes: see `plane` */
    Plane plane;
    int width, height, samples;
    float background[4]; /* alpha 0 makes the picture's alpha count; else it is 1 everywhere */
    bool encodes_srgb;
} Target;

/* All that decided something, as bytes; NULL if nothing is kept. */
typedef struct {
    Arena memory;
    char *bytes;
    size_t length;
} Key;

typedef struct {
    Key key;
    Arena worker_memory[MAX_THREADS];
    atomic_size_t bytes;
    uint64_t epoch;
} KeptInputs;

/* What one frame leaves for the next: which triangle each fragment shows. Start with zeros. */
typedef struct {
    Key key;
    KeptInputs inputs;
    Arena memory, worker_memory[MAX_THREADS];
    Vertex **vertices;        /* of each draw */
    struct Recording **tiles; /* of each tile */
} Visibility;

void visibility_forget(Visibility *visibility);

/* NULL, or what makes the draw unsafe. */
const char *draw_check(const Draw *draw);

/* Draws checked draws in order; the job's status tells how it went. `visibility` may be NULL.
 * Returns whether it still held. Then only colour is drawn: any other plane is as it was before,
 * and is not written. Whatever the last frame's draws point to must still exist. */
bool render(Job *job, const Target *target, Draw *draws, size_t count, Visibility *visibility);
