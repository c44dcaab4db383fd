/* Averages a tile's samples and writes it to the target. */
#pragma once

#include "raster/blend.h"

/* Both curves are scaled by 255. The upper one is a polynomial in the fourth root, within 0.0005 of
 * a level of IEC 61966-2-1's. */
INLINE real srgb_level(real linear) {
    static const double fit[] = {-15.2334479, 36.1993571,  345.416025, -210.446404,
                                 158.355582,  -75.0331475, 15.7422484};
    real upper = horner(sqrt(sqrt(linear)), fit, COUNT_OF(fit));
    return select(linear <= real(0.0031308), linear * real(12.92 * 255), upper);
}

INLINE ints to_bytes(const real color[4], bool encodes_srgb) {
    ints word = INTS(0);
    for (int channel = 0; channel < 4; channel++) {
        real value = confine(color[channel], 0, 1);
        value = encodes_srgb && channel != ALPHA ? srgb_level(value) : value * 255;
        word |= to_ints(value + 0.5f) * (1 << 8 * channel);
    }
    return word;
}

/* Samples blend premultiplied, but frames hold straight alpha. */
INLINE void average_samples(const Tile *tile, int block, bool transparent, real color[4]) {
    for (int channel = 0; channel < 4; channel++) {
        color[channel] = tile->color[0][block][channel];
        if (tile->color_state[block] == SAMPLES_DIFFER)
            color[channel] = ((color[channel] + tile->color[1][block][channel]) +
                              (tile->color[2][block][channel] + tile->color[3][block][channel])) *
                             0.25f;
    }
    color[ALPHA] = transparent ? saturate(color[ALPHA]) : real(1);
    for (int channel = 0; channel < ALPHA && transparent; channel++)
        color[channel] /= select(color[ALPHA] > 0, color[ALPHA], 1);
}

INLINE size_t pixel_bytes(Plane plane) {
    return plane == PLANE_COLOR ? 16 : plane == PLANE_STENCIL ? 1 : 4;
}

/* A block's pixels, in rows, as the target holds them. */
typedef struct {
    real vectors[4];
} Pixels;

INLINE Pixels color_pixels(const real color[4], Plane plane, bool encodes_srgb) {
    Pixels pixels = {0};
    if (plane == PLANE_COLOR)
        interleave(color, pixels.vectors);
    else
        pixels.vectors[0] = from_bits(to_bytes(color, encodes_srgb));
    return pixels;
}

INLINE Pixels block_pixels(const Tile *tile, const Target *target, int block, Plane plane) {
    Pixels pixels = {0};
    if (plane == PLANE_NEARNESS) {
        pixels.vectors[0] = tile->nearness[block * tile->samples];
    } else if (plane == PLANE_STENCIL) {
        for (int lane = 0; lane < LANES; lane++)
            ((uint8_t *)&pixels)[lane] = (uint8_t)LANE(tile->stencil[block * tile->samples], lane);
    } else {
        real color[4];
        average_samples(tile, block, target->background[ALPHA] == 0, color);
        pixels = color_pixels(color, plane, target->encodes_srgb);
    }
    return pixels;
}

INLINE void store_block(char *to, size_t pitch, const Pixels *pixels, size_t bytes, int width,
                        int height) {
    for (size_t row = 0; row < (size_t)height; row++)
        memcpy(to + row * pitch, (const char *)pixels + row * BLOCK_WIDTH * bytes,
               (size_t)width * bytes);
}

INLINE void resolve_plane(const Tile *tile, bool empty, Plane plane) {
    const Target target = tile->frame->target;
    const bool is_color = plane == PLANE_COLOR || plane == PLANE_COLOR_BYTES;
    const size_t bytes = pixel_bytes(plane), pitch = (size_t)target.width * bytes;
    const int width = LESSER(TILE_WIDTH, target.width - tile->left);
    const int height = LESSER(TILE_HEIGHT, target.height - tile->top);
    char *corner = (char *)target.pixels + (size_t)tile->top * pitch + (size_t)tile->left * bytes;

    real background[4];
    for (int channel = 0; channel < 4; channel++)
        background[channel] = REALS(target.background[channel]);
    const Pixels blank =
        is_color ? color_pixels(background, plane, target.encodes_srgb) : (Pixels){0};
    for (int y = 0; y < height; y += BLOCK_HEIGHT) {
        int block = y / BLOCK_HEIGHT * BLOCK_COLUMNS;
        for (int x = 0; x < width; x += BLOCK_WIDTH, block++) {
            char *to = corner + (size_t)y * pitch + (size_t)x * bytes;
            Pixels pixels = blank;
            if (!empty && !(is_color && tile->color_state[block] == IS_BACKGROUND))
                pixels = block_pixels(tile, &target, block, plane);
            if (x + BLOCK_WIDTH <= width && y + BLOCK_HEIGHT <= height) {
                store_block(to, pitch, &pixels, bytes, BLOCK_WIDTH, BLOCK_HEIGHT);
            } else {
                Pixels cut = pixels; /* a copy, so that whole blocks stay in registers */
                store_block(to, pitch, &cut, bytes, LESSER(BLOCK_WIDTH, width - x),
                            LESSER(BLOCK_HEIGHT, height - y));
            }
        }
    }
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
