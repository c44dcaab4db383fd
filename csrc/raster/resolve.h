/* Averages a tile's samples and writes it to the target. */
#pragma once

#include "raster/blend.h"
#include "shading/srgb.h"

/* The part of the target that a tile fills. */
typedef struct {
    Plane plane;
    char *corner;
    size_t pixel_bytes, pitch;
    int width, height;
    bool is_cut; /* by the frame's edge */
    bool is_transparent, encodes_srgb, past_caches;
} Output;

INLINE Output output_of_tile(const Tile *tile, Plane plane) {
    const Target *target = &tile->frame->target;
    const size_t bytes = plane == PLANE_COLOR ? 16 : plane == PLANE_STENCIL ? 1 : 4;
    const size_t pitch = (size_t)target->width * bytes;
    return (Output){
        .plane = plane,
        .corner = (char *)target->pixels + (size_t)tile->top * pitch + (size_t)tile->left * bytes,
        .pixel_bytes = bytes,
        .pitch = pitch,
        .width = LESSER(TILE_WIDTH, target->width - tile->left),
        .height = LESSER(TILE_HEIGHT, target->height - tile->top),
        .is_cut =
            tile->left + TILE_WIDTH > target->width || tile->top + TILE_HEIGHT > target->height,
        .is_transparent = target->background[ALPHA] == 0,
        .encodes_srgb = target->encodes_srgb,
        /* Only floats fill whole cache lines with each row of a block. */
        .past_caches = plane == PLANE_COLOR && pitch % CACHE_LINE == 0 &&
                       is_past_caches(target->pixels, pitch * (size_t)target->height),
    };
}

/* A block's pixels, in rows, as the target holds them. */
typedef struct {
    real vectors[4];
} Pixels;

/* Samples blend premultiplied, but frames hold straight alpha. */
INLINE Pixels color_pixels(const Output *output, const real blended[4]) {
    real color[4] = {blended[0], blended[1], blended[2], real(1)};
    if (output->is_transparent) {
        color[ALPHA] = confine(blended[ALPHA], 0, 1);
        for (int channel = 0; channel < ALPHA; channel++)
            color[channel] /= select(color[ALPHA] > 0, color[ALPHA], 1);
    }
    Pixels pixels = {0};
    if (output->plane == PLANE_COLOR) {
        interleave(color, pixels.vectors);
        return pixels;
    }
    ints word = to_ints(color[ALPHA] * 255 + 0.5f) * (1 << 24);
    UNROLLED for (int channel = 0; channel < ALPHA; channel++) {
        real value = output->encodes_srgb ? srgb_level(color[channel])
                                          : confine(color[channel], 0, 1) * 255 + 0.5f;
        word |= to_ints(value) * (1 << 8 * channel);
    }
    pixels.vectors[0] = from_bits(word);
    return pixels;
}

INLINE Pixels block_pixels(const Tile *tile, const Output *output, int block) {
    Pixels pixels = {0};
    if (output->plane == PLANE_NEARNESS) {
        pixels.vectors[0] = tile->nearness[block * tile->samples];
    } else if (output->plane == PLANE_STENCIL) {
        for (int lane = 0; lane < LANES; lane++)
            ((uint8_t *)&pixels)[lane] = (uint8_t)LANE(tile->stencil[block * tile->samples], lane);
    } else {
        real color[4];
        for (int k = 0; k < 4; k++) {
            color[k] = tile->color[0][block][k];
            if (tile->color_state[block] == SAMPLES_DIFFER)
                color[k] = ((color[k] + tile->color[1][block][k]) +
                            (tile->color[2][block][k] + tile->color[3][block][k])) *
                           0.25f;
        }
        pixels = color_pixels(output, color);
    }
    return pixels;
}

NOINLINE void store_cut_block(char *to, size_t pitch, const Pixels *pixels, size_t bytes, int width,
                              int height) {
    for (int row = 0; row < height && width > 0; row++)
        memcpy(to + (size_t)row * pitch, (const char *)pixels + (size_t)row * BLOCK_WIDTH * bytes,
               (size_t)width * bytes);
}

INLINE void store_block(const Output *output, size_t block, Pixels pixels) {
    const ptrdiff_t x = (ptrdiff_t)(block % BLOCK_COLUMNS) * BLOCK_WIDTH;
    const ptrdiff_t y = (ptrdiff_t)(block / BLOCK_COLUMNS) * BLOCK_HEIGHT;
    const size_t bytes = output->pixel_bytes;
    char *to = output->corner + (size_t)y * output->pitch + (size_t)x * bytes;
    if (RARELY(output->is_cut) &&
        (x + BLOCK_WIDTH > output->width || y + BLOCK_HEIGHT > output->height)) {
        const Pixels copy = pixels; /* so that whole blocks stay in registers */
        store_cut_block(to, output->pitch, &copy, bytes,
                        (int)LESSER(BLOCK_WIDTH, output->width - x),
                        (int)LESSER(BLOCK_HEIGHT, output->height - y));
        return;
    }
    UNROLLED for (size_t row = 0; row < BLOCK_HEIGHT; row++)
        store_bytes(to + row * output->pitch, (const char *)&pixels + row * BLOCK_WIDTH * bytes,
                    BLOCK_WIDTH * bytes, output->past_caches);
}

/* The target's rows under a batch of blocks in rising order, unless they are mostly gaps. */
INLINE void expect_blocks(Upcoming *upcoming, const Tile *tile, const uint16_t *blocks, int count) {
    const int first = blocks[0], last = blocks[count - 1];
    const Output output = output_of_tile(tile, tile->frame->target.plane);
    if (last - first > 2 * count || output.past_caches)
        return;
    const int end = LESSER((last / BLOCK_COLUMNS + 1) * BLOCK_HEIGHT, output.height);
    for (int y = first / BLOCK_COLUMNS * BLOCK_HEIGHT; y < end; y++)
        expect(upcoming, output.corner + (size_t)y * output.pitch,
               (size_t)output.width * output.pixel_bytes);
}

INLINE bool all_equal(const uint8_t states[BLOCK_COLUMNS], int state) {
    int others = 0;
    for (int column = 0; column < BLOCK_COLUMNS; column++)
        others |= states[column] ^ state;
    return !others;
}

/* Every pixel of `blank` is the same, so rows of them go out in whole vectors. */
INLINE void store_blank_rows(const Output *output, int y, const Pixels *blank) {
    const size_t bytes = (size_t)output->width * output->pixel_bytes;
    const size_t step = GREATER(sizeof(real), output->pixel_bytes);
    for (int row = y; row < LESSER(y + BLOCK_HEIGHT, output->height); row++) {
        char *to = output->corner + (size_t)row * output->pitch;
        size_t done = 0;
        for (; done + step <= bytes; done += step)
            store_bytes(to + done, blank, step, output->past_caches);
        if (done < bytes)
            memcpy(to + done, blank, bytes - done);
    }
}

INLINE void resolve_plane(const Tile *tile, bool empty, Plane plane) {
    const Output output = output_of_tile(tile, plane);
    const bool is_color = plane == PLANE_COLOR || plane == PLANE_COLOR_BYTES;
    real background[4];
    for (int channel = 0; channel < 4; channel++)
        background[channel] = REALS(tile->frame->target.background[channel]);
    const Pixels blank = is_color ? color_pixels(&output, background) : (Pixels){0};

    for (int y = 0, first = 0; y < output.height; y += BLOCK_HEIGHT, first += BLOCK_COLUMNS) {
        if (empty || (is_color && all_equal(tile->color_state + first, IS_BACKGROUND))) {
            store_blank_rows(&output, y, &blank);
            continue;
        }
        if (is_color && all_equal(tile->color_state + first, IS_IN_TARGET))
            continue;
        for (int block = first; block < first + DIVIDE_UP(output.width, BLOCK_WIDTH); block++) {
            if (is_color && tile->color_state[block] == IS_BACKGROUND)
                store_block(&output, block, blank);
            else if (!is_color || tile->color_state[block] != IS_IN_TARGET)
                store_block(&output, block, block_pixels(tile, &output, block));
        }
    }
    if (output.past_caches)
        finish_stores();
}

static void resolve(const Tile *tile, bool empty) {
    switch (tile->frame->target.plane) {
    case PLANE_COLOR:
        resolve_plane(tile, empty, PLANE_COLOR);
        break;
    case PLANE_COLOR_BYTES:
        resolve_plane(tile, empty, PLANE_COLOR_BYTES);
        break;
    case PLANE_NEARNESS:
        resolve_plane(tile, empty, PLANE_NEARNESS);
        break;
    case PLANE_STENCIL:
        resolve_plane(tile, empty, PLANE_STENCIL);
        break;
    }
}
