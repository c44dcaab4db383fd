/* Texture sampling (OpenGL 4.6, section 8.14). An image's borders hold the texels that wrapping
 * would find there, so a filter never has to wrap its taps. */
#pragma once

#include "shading/block.h"
#include "simd/transpose.h"

/* From du/dx, dv/dx, du/dy and dv/dy. */
INLINE void mip_level_lanes(real *out, const real *in, const void *table) {
    const Level *top = &((const Table *)table)->image.levels[0];
    real squared[2];
    for (int axis = 0; axis < 2; axis++) {
        real u = in[2 * axis] * (scalar)top->width, v = in[2 * axis + 1] * (scalar)top->height;
        squared[axis] = u * u + v * v;
    }
    /* A float's bits are its logarithm, but for a bend that a parabola undoes to 0.004 of a level.
     */
    const integer one = (integer)1 << MANTISSA_BITS;
    real rough = to_real(bits_of(max(squared[0], squared[1]))) * real(1.0 / one) - EXPONENT_BIAS;
    real part = rough - floor(rough);
    out[0] = 0.5f * rough + real(0.1733) * part * (1 - part);
}

INLINE real wrap_coordinate(real u, Wrap wrap) {
    if (wrap == WRAP_REPEAT)
        u -= floor(u);
    else if (wrap == WRAP_MIRROR)
        u = abs(u - 2 * real_round(u * 0.5f));
    return confine(u, 0, 1);
}

/* Where a vector of lookups reads in one level: pairs of texels in two rows, and each one's share.
 */
typedef struct {
    Offsets rows[2];
    real weights[2][2];
} Footprint;

INLINE void find_footprint(const Image *image, real u, real v, ints layer, ints level, real share,
                           Footprint *footprint) {
    ints layout[4];
    integer first = LANE(level, 0);
    if (all_lanes(level == first)) {
        const Level *shared = &image->levels[first];
        layout[0] = INTS(shared->first_texel);
        layout[1] = INTS(shared->width);
        layout[2] = INTS(shared->height);
        layout[3] = INTS(shared->layer_texels);
    } else {
        gather_words(image->levels, 4 * level, layout);
    }
    real width = to_real(layout[1]), height = to_real(layout[2]);
    real x = u * width + 0.5f, y = v * height + 0.5f;
    if (image->filter == FILTER_NEAREST) {
        x = min(floor(u * width) + 1, width);
        y = min(floor(v * height) + 1, height);
    }
    const real across = x - floor(x), above = (y - floor(y)) * share,
               shares[2] = {share - above, above};
    const ints pitch = layout[1] + 2;
    const ints texel = layout[0] + layer * layout[3] + to_ints(y) * pitch + to_ints(x);
    for (int row = 0; row < 2; row++) {
        footprint->rows[row] = offsets_of((texel + row * pitch) << (image->is_float ? 2 : 1));
        PREFETCH((const float *)image->texels + footprint->rows[row].each[0]);
        PREFETCH((const float *)image->texels + footprint->rows[row].each[LANES - 1]);
        footprint->weights[row][1] = shares[row] * across;
        footprint->weights[row][0] = shares[row] - footprint->weights[row][1];
    }
}

/* 16-bit texels stay scaled by 65535. */
INLINE void add_texels(const Image *image, bool is_float, int channels, const Footprint *footprint,
                       real sum[4]) {
    UNROLLED for (int row = 0; row < 2; row++) {
        if (row && image->filter == FILTER_NEAREST)
            break;
        real pair[2][4];
        if (is_float) {
            gather_floats_at(image->texels, &footprint->rows[row], pair[0]);
            gather_floats_at((const float *)image->texels + 4, &footprint->rows[row], pair[1]);
        } else {
            ints words[4];
            gather_words_at(image->texels, &footprint->rows[row], words);
            for (int k = 0; k < 8; k++)
                pair[k / 4][k % 4] = to_real((words[k / 2] >> 16 * (k % 2)) & 0xFFFF);
        }
        for (int channel = 0; channel < channels; channel++)
            for (int side = 0; side < 2; side++)
                sum[channel] += pair[side][channel] * footprint->weights[row][side];
    }
}

typedef struct {
    Footprint levels[BLOCK_VECTORS][2];
    bool has_coarser[BLOCK_VECTORS];
} Footprints;

INLINE void filter_texels(const Image *image, bool is_float, int channels, const Footprints *found,
                          const Instruction *instruction, real *file, int count) {
    const real scale = real(is_float ? 1 : 1.0 / 65535); /* white still comes to exactly 1 */
    for (ptrdiff_t i = 0; i < count; i++) {
        real sum[4] = {0};
        ROLLED for (int level = 0; level <= found->has_coarser[i]; level++)
            add_texels(image, is_float, channels, &found->levels[i][level], sum);
        for (int channel = 0; channel < channels; channel++)
            file[instruction->out[channel] + i] = sum[channel] * scale;
    }
}

/* From u, v, layer and level. All addresses come first, so that their loads can overlap. */
INLINE void sample_channels(int channels, BLOCK_PARAMETERS) {
    const Image *image = &table_at(banks, instruction->table)->image;
    Footprints found;
    const real last_layer = real(image->layers - 1), last_level = real(image->level_count - 1);
    for (ptrdiff_t i = 0; i < count; i++) {
        real in[4];
        for (int k = 0; k < 4; k++)
            in[k] = input_at(instruction, file, k, i);
        real u = wrap_coordinate(in[0], image->wrap[0]), v = wrap_coordinate(in[1], image->wrap[1]);
        ints layer = to_ints(confine(in[2], 0, last_layer));
        real level = confine(in[3], 0, last_level);
        real coarser = level - floor(level);
        find_footprint(image, u, v, layer, to_ints(level), 1 - coarser, &found.levels[i][0]);
        found.has_coarser[i] = any_lane(coarser > 0);
        if (found.has_coarser[i])
            find_footprint(image, u, v, layer, to_ints(real_ceil(level)), coarser,
                           &found.levels[i][1]);
    }
    if (image->is_float)
        filter_texels(image, true, channels, &found, instruction, file, count);
    else
        filter_texels(image, false, channels, &found, instruction, file, count);
}

static void run_sample(BLOCK_PARAMETERS) {
    sample_channels(4, BLOCK_ARGUMENTS);
}

static void run_sample_rgb(BLOCK_PARAMETERS) {
    sample_channels(3, BLOCK_ARGUMENTS);
}
