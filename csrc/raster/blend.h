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

INLINE bool needs_only_source_alpha(Blend blend) {
    const unsigned factors =
        1 << BY_ZERO | 1 << BY_ONE | 1 << BY_SOURCE_ALPHA | 1 << BY_INVERSE_SOURCE_ALPHA;
    return blend.operation == BLEND_ADD &&
           (factors >> (blend.source & 31) & factors >> (blend.target & 31) & 1);
}

/* Glass and added light: each factor is a line in the source's alpha, and needs no branch. */
INLINE bool blends_by_alpha(const State *state) {
    return state->blends && state->color_mask == ALL_CHANNELS &&
           needs_only_source_alpha(state->color) && needs_only_source_alpha(state->alpha);
}

typedef enum { REPLACES, BLENDS_BY_ALPHA, WRITES_ANYHOW } Writing;

typedef struct {
    Writing writing;
    const State *state;
    real at_zero[4], slope[4]; /* of the source's and the target's factor, for colour and alpha */
} Writer;

INLINE Writer writer_of(const State *state, Writing writing) {
    Writer writer = {.writing = writing, .state = state};
    const int factors[4] = {state->color.source, state->color.target, state->alpha.source,
                            state->alpha.target};
    for (int k = 0; k < 4 && writing == BLENDS_BY_ALPHA; k++) {
        const int rises = factors[k] == BY_SOURCE_ALPHA,
                  falls = factors[k] == BY_INVERSE_SOURCE_ALPHA;
        writer.at_zero[k] = real(factors[k] == BY_ONE || falls);
        writer.slope[k] = real(rises - falls);
    }
    return writer;
}

INLINE void write_sample(const Writer *writer, mask covered, const real source[4], real target[4]) {
    const State *state = writer->state;
    const real before[4] = {target[0], target[1], target[2], target[3]};
    UNROLLED for (int channel = 0; channel < 4; channel++) {
        real result = source[channel];
        if (writer->writing == BLENDS_BY_ALPHA) {
            const int k = channel == ALPHA ? 2 : 0;
            result =
                result * (writer->at_zero[k] + writer->slope[k] * source[ALPHA]) +
                before[channel] * (writer->at_zero[k + 1] + writer->slope[k + 1] * source[ALPHA]);
        } else if (writer->writing == WRITES_ANYHOW && state->blends) {
            result = blend_channel(channel == ALPHA ? state->alpha : state->color, source, before,
                                   channel);
        }
        if (writer->writing != WRITES_ANYHOW || state->color_mask >> channel & 1)
            target[channel] = select(covered, result, before[channel]);
    }
}

/* A block keeps one colour to a pixel until an edge runs through one of its pixels. */
INLINE void write_block(Tile *tile, const Writer *writer, int block, ints coverage,
                        const real source[4]) {
    real *first = tile->color[0][block];
    uint8_t *stored = &tile->color_state[block];
    mask whole = coverage == all_samples(tile->samples);
    if (writer->writing == REPLACES && all_lanes(whole)) {
        for (int channel = 0; channel < 4; channel++)
            first[channel] = source[channel];
        *stored = SAMPLES_AGREE;
        return;
    }
    if (*stored == IS_BACKGROUND) {
        for (int channel = 0; channel < 4; channel++)
            first[channel] = REALS(tile->frame->target.background[channel]);
        *stored = SAMPLES_AGREE;
    }
    if (*stored == SAMPLES_AGREE && all_lanes(whole | (coverage == 0))) {
        write_sample(writer, whole, source, first);
        return;
    }
    for (int s = 1; s < MAX_SAMPLES && *stored == SAMPLES_AGREE; s++)
        for (int channel = 0; channel < 4; channel++)
            tile->color[s][block][channel] = first[channel];
    *stored = SAMPLES_DIFFER;
    ROLLED for (int s = 0; s < MAX_SAMPLES; s++)
        write_sample(writer, (coverage & (1 << s)) != 0, source, tile->color[s][block]);
}
