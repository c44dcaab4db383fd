/* Keeps a tile's batches, and what they interpolated and looked up, for frames in which only the
 * light changes. */
#pragma once

#include "raster/tile.h"

/* A frame too deep in blended layers is not worth its memory. */
static void record(Tile *tile, const Draw *draw, const Batch *batch) {
    Frame *frame = tile->frame;
    size_t count = (size_t)batch->count;
    size_t bytes = sizeof(Recording) + count * (sizeof(ints) + sizeof(uint16_t));
    Recording *recording = NULL;
    if ((frame->workers[tile->worker].recorded_bytes += bytes) <= frame->recording_limit)
        recording = arena_take(&frame->visibility->worker_memory[tile->worker], bytes);
    if (!recording) {
        frame->records = false;
        return;
    }
    *recording = (Recording){.draw = (uint32_t)(draw - frame->draws),
                             .count = (uint32_t)count,
                             .is_ending = tile->is_ending};
    ints *fragments = memcpy(recording + 1, batch->fragments, count * sizeof(ints));
    memcpy(fragments + count, batch->blocks, count * sizeof(uint16_t));
    *tile->recording_end = recording;
    tile->recording_end = &recording->next;
}

INLINE bool has_inputs(const Frame *frame, const Recording *recording) {
    return frame->keeps_inputs && recording->inputs_epoch == frame->visibility->inputs.epoch;
}

INLINE size_t bytes_of(Operand operand, const Recording *recording) {
    return (operand.step ? recording->count : GROUP) * sizeof(real);
}

/* Copies what the code's head has left in the registers, if there is room for it. */
static void keep_inputs(Tile *tile, const Code *code, uint64_t steady, const real *file) {
    Recording *recording = tile->replayed;
    KeptInputs *kept = &tile->frame->visibility->inputs;
    size_t bytes = 0;
    for (size_t i = 0; i < code->carried_count; i++)
        bytes += bytes_of(code->carried[i], recording);
    if (atomic_fetch_add(&kept->bytes, bytes) + bytes > tile->frame->recording_limit)
        return;
    char *to = arena_take(&kept->worker_memory[tile->worker], bytes);
    if (!to)
        return;
    recording->inputs = to;
    recording->input_bytes = bytes;
    recording->steady_inputs = steady;
    recording->inputs_epoch = kept->epoch;
    for (const Operand *in = code->carried; in < code->carried + code->carried_count; in++) {
        memcpy(to, file + in->offset, bytes_of(*in, recording));
        to += bytes_of(*in, recording);
    }
}

INLINE void restore_inputs(const Recording *recording, const Code *code, real *file) {
    const char *from = recording->inputs;
    for (const Operand *in = code->carried; in < code->carried + code->carried_count; in++) {
        memcpy(file + in->offset, from, bytes_of(*in, recording));
        from += bytes_of(*in, recording);
    }
}

/* What the next batch of a replay will read. */
INLINE void expect_next_recording(Upcoming *upcoming, const Tile *tile) {
    const Recording *next = tile->frame->replays ? tile->replayed->next : NULL;
    if (!next)
        return;
    if (has_inputs(tile->frame, next))
        expect(upcoming, next->inputs, next->input_bytes);
    expect(upcoming, next + 1, next->count * (sizeof(ints) + sizeof(uint16_t)));
    PREFETCH(next->next);
}
