/* Between records of four 32-bit words in memory, and four vectors.
 *
 * Loading whole records and transposing them is several times quicker than gather instructions.
 */
#pragma once

#include "simd/stores.h"

#if defined(X86) && !defined(PRECISION_F64)
#define TRANSPOSES_QUADS

/* Transposes each of the 4x4 squares that four vectors make side by side. */
INLINE void transpose_quads(const real in[4], real out[4]) {
    real low01 = X86(unpacklo)(in[0], in[1]), high01 = X86(unpackhi)(in[0], in[1]);
    real low23 = X86(unpacklo)(in[2], in[3]), high23 = X86(unpackhi)(in[2], in[3]);
    out[0] = X86(shuffle)(low01, low23, 0x44);
    out[1] = X86(shuffle)(low01, low23, 0xEE);
    out[2] = X86(shuffle)(high01, high23, 0x44);
    out[3] = X86(shuffle)(high01, high23, 0xEE);
}

/* The records at offsets[0], offsets[4], ..., side by side. */
INLINE real load_quads(const float *base, const uint32_t *offsets) {
    __m128 first = _mm_loadu_ps(base + offsets[0]);
#if LANES == 16
    __m512 all = _mm512_castps128_ps512(first);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(base + offsets[4]), 1);
    all = _mm512_insertf32x4(all, _mm_loadu_ps(base + offsets[8]), 2);
    return _mm512_insertf32x4(all, _mm_loadu_ps(base + offsets[12]), 3);
#elif LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(first), _mm_loadu_ps(base + offsets[4]), 1);
#else
    return first;
#endif
}
#endif

/* Where each lane's record lies, in memory: extracting lanes from a vector one by one is slower. */
typedef struct {
    uint32_t each[LANES];
} Offsets;

INLINE Offsets offsets_of(ints lanes) {
    Offsets offsets;
    if (sizeof offsets == sizeof lanes)
        memcpy(&offsets, &lanes, sizeof offsets);
    else
        for (int lane = 0; lane < LANES; lane++)
            offsets.each[lane] = (uint32_t)LANE(lanes, lane);
    return offsets;
}

/* Lane i of out[k] is base[offsets[i] + k]. */
INLINE void gather_floats_at(const float *base, const Offsets *offsets, real out[4]) {
#ifdef TRANSPOSES_QUADS
    real records[4];
    for (int k = 0; k < 4; k++)
        records[k] = load_quads(base, offsets->each + k);
    transpose_quads(records, out);
#else
    scalar columns[4][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        float record[4];
        memcpy(record, base + offsets->each[lane], sizeof record);
        for (int k = 0; k < 4; k++)
            columns[k][lane] = record[k];
    }
    memcpy(out, columns, sizeof columns);
#endif
}

/* The same for records of whole numbers. */
INLINE void gather_words_at(const void *base, const Offsets *offsets, ints out[4]) {
#ifdef TRANSPOSES_QUADS
    real columns[4];
    gather_floats_at(base, offsets, columns);
    for (int k = 0; k < 4; k++)
        out[k] = bits_of(columns[k]);
#else
    integer columns[4][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        int32_t record[4];
        memcpy(record, (const int32_t *)base + offsets->each[lane], sizeof record);
        for (int k = 0; k < 4; k++)
            columns[k][lane] = record[k];
    }
    memcpy(out, columns, sizeof columns);
#endif
}

INLINE void spill(Offsets *offsets, ints lanes) {
    *offsets = offsets_of(lanes);
#ifdef TRANSPOSES_QUADS
    __asm__("" : "+m"(*offsets));
#endif
}

INLINE void gather_floats(const float *base, ints lanes, real out[4]) {
    Offsets offsets;
    spill(&offsets, lanes);
    gather_floats_at(base, &offsets, out);
}

INLINE void gather_words(const void *base, ints lanes, ints out[4]) {
    Offsets offsets;
    spill(&offsets, lanes);
    gather_words_at(base, &offsets, out);
}

/* The same for records of this precision's numbers, with offsets in those numbers. */
INLINE void gather_scalars(const scalar *base, ints offsets, real out[4]) {
#ifdef PRECISION_F64
    scalar columns[4][LANES];
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < 4; k++)
            columns[k][lane] = base[LANE(offsets, lane) + k];
    memcpy(out, columns, sizeof columns);
#else
    gather_floats(base, offsets, out);
#endif
}

/* Four vectors as LANES records of four numbers, in lane order. */
INLINE void interleave(const real in[4], real out[4]) {
#if defined(TRANSPOSES_QUADS) && LANES == 16
    real quads[4], halves[4];
    transpose_quads(in, quads);
    for (int k = 0; k < 4; k += 2) {
        halves[k] = _mm512_shuffle_f32x4(quads[k], quads[k + 1], 0x44);
        halves[k + 1] = _mm512_shuffle_f32x4(quads[k], quads[k + 1], 0xEE);
    }
    for (int k = 0; k < 4; k += 2) {
        out[k] = _mm512_shuffle_f32x4(halves[k / 2], halves[k / 2 + 2], 0x88);
        out[k + 1] = _mm512_shuffle_f32x4(halves[k / 2], halves[k / 2 + 2], 0xDD);
    }
#elif defined(TRANSPOSES_QUADS) && LANES == 8
    real quads[4];
    transpose_quads(in, quads);
    for (int k = 0; k < 4; k += 2) {
        out[k / 2] = _mm256_permute2f128_ps(quads[k], quads[k + 1], 0x20);
        out[k / 2 + 2] = _mm256_permute2f128_ps(quads[k], quads[k + 1], 0x31);
    }
#elif defined(TRANSPOSES_QUADS)
    transpose_quads(in, out);
#else
    scalar records[LANES][4];
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < 4; k++)
            records[lane][k] = LANE(in[k], lane);
    memcpy(out, records, sizeof records);
#endif
}

/* From LANES packed records of `width` numbers to a vector of each component. */
INLINE void load_records(const scalar *from, int width, real out[4]) {
#ifdef TRANSPOSES_QUADS
    Offsets offsets;
    for (int lane = 0; lane < LANES; lane++)
        offsets.each[lane] = (uint32_t)(lane / 4 * 4 * width + lane % 4 * 4);
    real in[4];
    for (int k = 0; k < width; k++)
        in[k] = load_quads(from, offsets.each + k);
    if (width == 4) {
        transpose_quads(in, out);
    } else if (width == 3) { /* x y z x, y z x y, z x y z */
        real xy = X86(shuffle)(in[1], in[2], 0x9E), yz = X86(shuffle)(in[0], in[1], 0x49);
        out[0] = X86(shuffle)(in[0], xy, 0x8C);
        out[1] = X86(shuffle)(yz, xy, 0xD8);
        out[2] = X86(shuffle)(yz, in[2], 0xCD);
    } else {
        out[0] = X86(shuffle)(in[0], in[1], 0x88);
        out[1] = X86(shuffle)(in[0], in[1], 0xDD);
    }
#else
    scalar columns[4][LANES];
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < width; k++)
            columns[k][lane] = from[lane * width + k];
    memcpy(out, columns, (size_t)width * sizeof(real));
#endif
}

/* The reverse, for records of three or four. */
INLINE void store_records(scalar *to, int width, const real in[4], bool past_caches) {
#ifdef TRANSPOSES_QUADS
    real out[4];
    if (width == 4) {
        interleave(in, out);
        for (int k = 0; k < 4; k++)
            store_bytes(to + k * LANES, &out[k], sizeof(real), past_caches);
        return;
    }
    real xy = X86(shuffle)(in[0], in[1], 0x88), yz = X86(shuffle)(in[1], in[2], 0xDD);
    real zx = X86(shuffle)(in[2], in[0], 0xD8);
    out[0] = X86(shuffle)(xy, zx, 0x88);
    out[1] = X86(shuffle)(yz, xy, 0xD8);
    out[2] = X86(shuffle)(zx, yz, 0xDD);
    UNROLLED for (int quad = 0; quad < LANES / 4; quad++) UNROLLED for (int k = 0; k < 3; k++)
        store_bytes(to + 12 * quad + 4 * k, (const scalar *)&out[k] + 4 * quad, 16, past_caches);
#else
    (void)past_caches;
    for (int lane = 0; lane < LANES; lane++)
        for (int k = 0; k < width; k++)
            to[lane * width + k] = LANE(in[k], lane);
#endif
}
