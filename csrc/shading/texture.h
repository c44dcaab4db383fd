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
    out[0] = 0.5f * log2(max(squared[0], squared[1]));
}

INLINE real wrap_coordinate(real u, Wrap wrap) {
    if (wrap == WRAP_REPEAT)
        u -= floor(u);
    else if (wrap == WRAP_MIRROR)
        u = abs(u - 2 * real_round(u * 0.5f));
    return confine(u, 0, 1);
}

/* A texel and the one to its right, mixed. 16-bit texels stay scaled by 65535. */
INLINE void sample_pair(const Image *image, ints texel, real across, real out[4]) {
    real left[4], right[4];
    if (image->is_float) {
        gather_floats(image->texels, 4 * texel, left);
        gather_floats((const float *)image->texels + 4, 4 * texel, right);
    } else {
        ints words[4];
        gather_words(image->texels, 2 * texel, words);
        for (int channel = 0; channel < 4; channel++) {
            int shift = 16 * (channel % 2);
            left[channel] = to_real((words[channel / 2] >> shift) & 0xFFFF);
            right[channel] = to_real((words[2 + channel / 2] >> shift) & 0xFFFF);
        }
    }
    for (int channel = 0; channel < 4; channel++)
        out[channel] = left[channel] + (right[channel] - left[channel]) * across;
}

INLINE void sample_level(const Image *image, real u, real v, ints layer, ints level, real out[4]) {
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
    real across = x - floor(x), up = y - floor(y), above[4];
    ints pitch = layout[1] + 2;
    ints texel = layout[0] + layer * layout[3] + to_ints(y) * pitch + to_ints(x);
    sample_pair(image, texel, across, out);
    if (image->filter == FILTER_NEAREST)
        return;
    sample_pair(image, texel + pitch, across, above);
    for (int channel = 0; channel < 4; channel++)
        out[channel] += (above[channel] - out[channel]) * up;
}

/* From u, v, layer and level. */
INLINE void sample_lanes(real *out, const real *in, const void *table) {
    const Image *image = &((const Table *)table)->image;
    real u = wrap_coordinate(in[0], image->wrap[0]), v = wrap_coordinate(in[1], image->wrap[1]);
    ints layer = to_ints(confine(in[2], 0, real(image->layers - 1)));
    real level = confine(in[3], 0, real(image->level_count - 1));
    real coarser = level - floor(level);
    sample_level(image, u, v, layer, to_ints(level), out);
    if (any_lane(coarser > 0)) {
        real next[4];
        sample_level(image, u, v, layer, to_ints(real_ceil(level)), next);
        for (int channel = 0; channel < 4; channel++)
            out[channel] += (next[channel] - out[channel]) * coarser;
    }
    for (int channel = 0; channel < 4 && !image->is_float; channel++)
        out[channel] *= real(1.0 / 65535);
}
