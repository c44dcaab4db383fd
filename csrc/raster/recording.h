/* Keeps a tile's batches, and their interpolated inputs, for frames in which only the light
 * changes. */
#pragma once

#include "raster/interpolate.h"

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

INLINE void copy_inputs(real *to, size_t to_pitch, const real *from, size_t from_pitch,
                        size_t inputs, size_t count) {
    for (size_t input = 0; input < inputs; input++)
        memcpy(to + input * to_pitch, from + input * from_pitch, count * sizeof(real));
}

/* What the next batch of a replay will read. */
INLINE void expect_kept_inputs(Upcoming *upcoming, const Tile *tile) {
    const Recording *next = tile->frame->replays ? tile->replayed->next : NULL;
    if (!next)
        return;
    if (tile->frame->keeps_inputs && next->inputs_epoch == tile->frame->visibility->inputs.epoch) {
        const Program *program = tile->frame->draws[next->draw].stages[COLOR].program;
        expect(upcoming, next->inputs, program->inputs.count * next->count * sizeof(real));
    }
    expect(upcoming, next + 1, next->count * (sizeof(ints) + sizeof(uint16_t)));
    PREFETCH(next->next);
}

/* As `interpolate`. While a batch is replayed, inputs that took gathering are kept for next time.
 */
INLINE uint64_t fill_inputs(Tile *tile, const Draw *draw, const Program *program,
                            const ints *fragments, const uint16_t *blocks, int count, real *file) {
    Recording *recording = tile->frame->keeps_inputs ? tile->replayed : NULL;
    KeptInputs *kept = recording ? &tile->frame->visibility->inputs : NULL;
    real *registers = file + program_input_offset(program, 0);
    const size_t inputs = program->inputs.count, vectors = (size_t)count;
    if (recording && recording->inputs_epoch == kept->epoch) {
        copy_inputs(registers, REGISTER_PITCH, recording->inputs, vectors, inputs, vectors);
        return 0;
    }
    const Interpolated done = interpolate(tile, draw, program, fragments, blocks, count, file);
    const size_t bytes = inputs * vectors * sizeof(real);
    if (recording && done.has_gathered &&
        atomic_fetch_add(&kept->bytes, bytes) < tile->frame->recording_limit) {
        recording->inputs = arena_take(&kept->worker_memory[tile->worker], bytes);
        if (recording->inputs) {
            copy_inputs(recording->inputs, vectors, registers, REGISTER_PITCH, inputs, vectors);
            recording->inputs_epoch = kept->epoch;
        }
    }
    return done.steady;
}
