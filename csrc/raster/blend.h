/* Writes shaded fragments into the tile's colour (OpenGL 4.6, section 17.3.6). */
#pragma once

#include "raster/tile.h"

enum { ALPHA = 3 };

INLINE real blend_factor(int factor, const real source[4], const real target[4], int channel) {
    switch (factor) {
    case BY_ONE:
        return real(1);
    case BY_TARGET:
        return target[channel];
    case BY_SOURCE:
        return source[channel];
    case BY_INVERSE_TARGET:
        return 1 - target[channel];
    case BY_SOURCE_ALPHA:
        return source[ALPHA];
    case BY_INVERSE_SOURCE:
        return 1 - source[channel];
    case BY_TARGET_ALPHA:
        return target[ALPHA];
    case BY_INVERSE_TARGET_ALPHA:
        return 1 - target[ALPHA];
    case BY_SATURATED_ALPHA:
        return channel == ALPHA ? real(1) : min(source[ALPHA], 1 - target[ALPHA]);
    case BY_INVERSE_SOURCE_ALPHA:
        return 1 - source[ALPHA];
    default:
        return real(0);
    }
}

INLINE real blend_channel(Blend blend, const real source[4], const real target[4], int channel) {
    if (blend.operation == BLEND_MIN)
        return min(source[channel], target[channel]);
    if (blend.operation == BLEND_MAX)
        return max(source[channel], target[channel]);
    real added = source[channel] * blend_factor(blend.source, source, target, channel);
    real kept = target[channel] * blend_factor(blend.target, source, target, channel);
    return blend.operation == BLEND_SUBTRACT           ? added - kept
           : blend.operation == BLEND_REVERSE_SUBTRACT ? kept - added
                                                       : added + kept;
}

/* Whether a draw replaces whole pixels, so that what it hides need never be shaded. */
INLINE bool is_opaque(const State *state) {
    return !state->blends && state->color_mask == ALL_CHANNELS;
}

INLINE void write_sample(const State *state, bool opaque, mask covered, const real source[4],
                         real target[4]) {
    const real before[4] = {target[0], target[1], target[2], target[3]};
    for (int channel = 0; channel < 4; channel++) {
        real result = source[channel];
        if (!opaque && state->blends)
            result = blend_channel(channel == ALPHA ? state->alpha : state->color, source, before,
                                   channel);
        if (opaque || state->color_mask >> channel & 1)
            target[channel] = select(covered, result, before[channel]);
    }
}

/* A block keeps one colour to a pixel until an edge runs through one of its pixels. */
INLINE void write_block(Tile *tile, const State *state, bool opaque, int block, ints coverage,
                        const real source[4]) {
    real *first = tile->color[0][block];
    uint8_t *stored = &tile->color_state[block];
    mask whole = coverage == all_samples(tile->samples);
    if (opaque && all_lanes(whole)) {
        memcpy(first, source, 4 * sizeof(real));
        *stored = SAMPLES_AGREE;
        return;
    }
    if (*stored == IS_BACKGROUND) {
        for (int channel = 0; channel < 4; channel++)
            first[channel] = REALS(tile->frame->target.background[channel]);
        *stored = SAMPLES_AGREE;
    }
    if (*stored == SAMPLES_AGREE && !all_lanes(whole | (coverage == 0))) {
        for (int s = 1; s < MAX_SAMPLES; s++)
            memcpy(tile->color[s][block], first, 4 * sizeof(real));
        *stored = SAMPLES_DIFFER;
    }
    for (int s = 0; s < (*stored == SAMPLES_DIFFER ? MAX_SAMPLES : 1); s++)
        write_sample(state, opaque, (coverage & (1 << s)) != 0, source, tile->color[s][block]);
}
