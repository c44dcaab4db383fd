/* Data that a program looks up. Whatever coordinates a lookup is given, it reads inside these. */
#pragma once

#include "runtime/compiler.h"

typedef enum { TABLE_NONE, TABLE_ROWS, TABLE_IMAGE, TABLE_DEPTH } TableKind;
typedef enum { FILTER_NEAREST, FILTER_BILINEAR, FILTER_TRILINEAR, FILTER_COUNT } Filter;
typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR, WRAP_COUNT } Wrap;

enum { MAX_LEVELS = 15, MAX_IMAGE_SIDE = 1 << 14, MAX_ROWS = 1 << 24, SHADOW_TAPS = 4 };

/* Rows of four numbers, in both precisions: a ramp's stops, SH9 coefficients or measurements. */
typedef struct {
    const float *f32;
    const double *f64;
    int32_t count;
    bool evenly_spaced; /* the last column rises in equal steps */
} Rows;

/* Each layer of a level lies inside a border one texel wide, bottom row first. */
typedef struct {
    int32_t first_texel, width, height, layer_texels;
} Level;

typedef struct {
    const void *texels; /* RGBA: floats, or 16-bit fractions */
    bool is_float;
    int32_t layers, level_count;
    Filter filter;
    Wrap wrap[2];
    Level levels[MAX_LEVELS];
} Image;

/* A shadow map, top row first, at least SHADOW_TAPS on a side. Larger is nearer the light. */
typedef struct {
    const float *nearness;
    int32_t width, height;
} DepthMap;

typedef struct {
    TableKind kind;
    union {
        Rows rows;
        Image image;
        DepthMap depth;
    };
} Table;

/* Copies `count` rows of up to four `columns` into `storage`, which has 48 bytes for each. */
void rows_fill(Rows *rows, const double *numbers, int32_t count, int columns, void *storage);

/* Lays out `level_count` levels, and returns how many texels they take. */
int64_t image_lay_out(Image *image, int32_t width, int32_t height);
