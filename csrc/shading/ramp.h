/* Lookups in rows: a row by its number, and a ramp, whose rows are red, green, blue, position. */
#pragma once

#include "shading/block.h"
#include "simd/transpose.h"

enum { FEW_STOPS = 8 };

INLINE void fetch_lanes(real *out, const real *in, const void *table) {
    const Rows *rows = &((const Table *)table)->rows;
    gather_scalars(row_numbers(rows), 4 * to_ints(confine(in[0], 0, real(rows->count - 1))), out);
}

/* How far t is from one stop to the next. Stops at one position make a step. */
INLINE real progress(real t, real start, real end, real inverse_width) {
    return select(t >= end, 1, saturate((t - start) * inverse_width));
}

INLINE real inverse_width(real start, real end) {
    return select(end > start, 1 / (end - start), 0);
}

typedef struct {
    int count;
    real stops[FEW_STOPS][4], inverse_widths[FEW_STOPS];
} ShortRamp;

/* Blending toward every stop in turn needs no search and no gather. */
INLINE void short_ramp_lanes(real *out, const real *in, const void *data) {
    const ShortRamp *ramp = data;
    for (int channel = 0; channel < 3; channel++)
        out[channel] = ramp->stops[0][channel];
    for (int i = 1; i < ramp->count; i++) {
        real t = progress(in[0], ramp->stops[i - 1][3], ramp->stops[i][3], ramp->inverse_widths[i]);
        for (int channel = 0; channel < 3; channel++)
            out[channel] = lerp(out[channel], ramp->stops[i][channel], t);
    }
}

/* The last stop at or before t, short of the final one. */
INLINE ints find_stop(const Rows *rows, real t) {
    const scalar *stops = row_numbers(rows);
    integer last = rows->count - 2;
    if (rows->evenly_spaced) {
        scalar per_step = (scalar)(last + 1) / (stops[4 * last + 7] - stops[3]);
        return to_ints(confine((t - stops[3]) * per_step, 0, real(last)));
    }
    ints found = INTS(0);
    for (integer span = last + 1; span > 1; span -= span / 2) {
        real probe[4];
        gather_scalars(stops, 4 * (found + span / 2), probe);
        found += int_select(probe[3] <= t, span / 2, 0);
    }
    return found;
}

INLINE void long_ramp_lanes(real *out, const real *in, const void *rows) {
    real before[4], after[4];
    ints offsets = 4 * find_stop(rows, in[0]);
    gather_scalars(row_numbers(rows), offsets, before);
    gather_scalars(row_numbers(rows) + 4, offsets, after);
    real t = progress(in[0], before[3], after[3], inverse_width(before[3], after[3]));
    for (int channel = 0; channel < 3; channel++)
        out[channel] = lerp(before[channel], after[channel], t);
}

static void run_ramp(BLOCK_PARAMETERS) {
    const Rows *rows = &table_at(banks, instruction->table)->rows;
    if (rows->count > FEW_STOPS) {
        for_each_vector(instruction, file, count, (Shape){3, 1, false, 0}, long_ramp_lanes, rows);
        return;
    }
    ShortRamp ramp;
    ramp.count = rows->count;
    int i = 0;
    do {
        for (int k = 0; k < 4; k++)
            ramp.stops[i][k] = REALS(row_numbers(rows)[4 * i + k]);
        ramp.inverse_widths[i] = inverse_width(ramp.stops[i ? i - 1 : 0][3], ramp.stops[i][3]);
    } while (++i < ramp.count);
    for_each_vector(instruction, file, count, (Shape){3, 1, false, 0}, short_ramp_lanes, &ramp);
}
