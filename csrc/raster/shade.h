/* Decides when fragments are shaded.
 *
 * An opaque draw only leaves ids, which are shaded once, when nothing more can hide them. Any other
 * draw first has those shaded, and then shades its own fragments in order.
 */
#pragma once

#include "raster/depth_stencil.h"
#include "raster/interpolate.h"
#include "raster/recording.h"
#include "raster/resolve.h"

INLINE bool is_deferred(const Draw *draw) {
    return draw->stages[COLOR].program && is_opaque(&draw->state);
}

enum { LONG_PROGRAM = 200 }; /* instructions; from here on, each batch looks out for Ctrl-C */

/* A batch that has been through a program, and the program's outputs. */
typedef struct {
    const real *channels[4];
    size_t steps[4];
    const ints *fragments;
    const uint16_t *blocks;
    int count;
} Shaded;

/* Runs instructions `first` to `end` on a batch. */
INLINE void run_part(Tile *tile, const Code *code, size_t first, size_t end, int count,
                     Upcoming *upcoming) {
    const Frame *frame = tile->frame;
    const Code part = {.instructions = code->instructions + first, .length = end - first};
    if (part.length < LONG_PROGRAM || !job_stopped(frame->job, tile->worker))
        frame->interpreter->run(&part, tile->loaded->banks, frame->workers[tile->worker].file,
                                count, upcoming);
}

static Shaded run_stage(Tile *tile, const Draw *draw, int stage, const ints *fragments,
                        const uint16_t *blocks, int count) {
    const Frame *frame = tile->frame;
    const Binding *binding = &draw->stages[stage];
    Worker *worker = &frame->workers[tile->worker];
    real *file = worker->file;
    if (tile->loaded != binding)
        frame->interpreter->load_uniforms(binding, file);
    tile->loaded = binding;

    Upcoming upcoming;
    expect_nothing(&upcoming);
    const bool is_kept = has_inputs(frame, tile->replayed);
    const Interpolated inputs =
        is_kept ? (Interpolated){tile->replayed->steady_inputs, false}
                : interpolate(tile, draw, binding->program, fragments, blocks, count, file);
    const Code *code =
        steady_code(&worker->steady, worker->steady_memory, binding->program, inputs.steady);
    /* One large triangle's inputs are quicker to interpolate than to fetch. */
    const bool keeps = !is_kept && frame->keeps_inputs && (inputs.has_gathered || code->head);
    if (is_kept)
        restore_inputs(tile->replayed, code, file);
    if (keeps) {
        run_part(tile, code, 0, code->head, count, &upcoming);
        keep_inputs(tile, code, inputs.steady, file);
    }
    expect_next_recording(&upcoming, tile);
    if (tile->is_ending)
        expect_blocks(&upcoming, tile, blocks, count);
    run_part(tile, code, is_kept || keeps ? code->head : 0, code->length, count, &upcoming);

    Shaded shaded = {.fragments = fragments, .blocks = blocks, .count = count};
    for (size_t k = 0; k < code->output_count; k++) {
        shaded.channels[k] = file + code->outputs[k].offset;
        shaded.steps[k] = code->outputs[k].step;
    }
    return shaded;
}

INLINE real channel_of(const Shaded *shaded, ptrdiff_t i, int channel) {
    return shaded->channels[channel][(size_t)i * shaded->steps[channel]];
}

INLINE void color_of(const Shaded *shaded, ptrdiff_t i, real color[4]) {
    for (int k = 0; k < 4; k++)
        color[k] = channel_of(shaded, i, k);
}

INLINE void write_to_tile(Tile *tile, const State *state, Writing writing, Shaded shaded) {
    const Writer writer = writer_of(state, writing);
    for (int i = 0; i < shaded.count; i++) {
        real color[4];
        color_of(&shaded, i, color);
        write_block(tile, &writer, shaded.blocks[i], shaded.fragments[i] & COVERAGE, color);
    }
}

/* A block that is finished in one go skips the tile. Returns a bit for each of the others. */
INLINE uint64_t store_whole_blocks(Tile *tile, Output output, Shaded shaded, bool is_usual) {
    if (is_usual) {
        output.is_cut = output.is_transparent = false;
        shaded.steps[0] = shaded.steps[1] = shaded.steps[2] = 1;
    }
    const int whole = all_samples(tile->samples);
    uint64_t others = 0;
    for (ptrdiff_t i = 0; i < shaded.count; i++) {
        if (!all_lanes((shaded.fragments[i] & COVERAGE) == whole)) {
            others |= (uint64_t)1 << i;
            continue;
        }
        const size_t block = shaded.blocks[i];
        real color[4];
        color_of(&shaded, i, color);
        store_block(&output, block, color_pixels(&output, color));
        tile->color_state[block] = IS_IN_TARGET;
    }
    return others;
}

INLINE void write_to_target(Tile *tile, const State *state, Shaded shaded, Plane plane) {
    const Output output = output_of_tile(tile, plane);
    const bool is_usual = !output.is_cut && !output.is_transparent && shaded.steps[0] == 1 &&
                          shaded.steps[1] == 1 && shaded.steps[2] == 1;
    /* The usual case gets a copy of the loop, in which the compiler knows all that. */
    uint64_t others = is_usual ? store_whole_blocks(tile, output, shaded, true)
                               : store_whole_blocks(tile, output, shaded, false);
    const Writer writer = writer_of(state, REPLACES);
    for (; others; others &= others - 1) {
        const int i = lowest_bit64(others);
        real color[4];
        color_of(&shaded, i, color);
        write_block(tile, &writer, shaded.blocks[i], shaded.fragments[i] & COVERAGE, color);
    }
}

static void shade(Tile *tile, const Draw *draw, const ints *fragments, const uint16_t *blocks,
                  int count) {
    const Shaded shaded = run_stage(tile, draw, COLOR, fragments, blocks, count);
    const State *state = &draw->state;
    if (tile->is_ending && tile->frame->target.plane == PLANE_COLOR)
        write_to_target(tile, state, shaded, PLANE_COLOR);
    else if (tile->is_ending)
        write_to_target(tile, state, shaded, PLANE_COLOR_BYTES);
    else if (is_opaque(state))
        write_to_tile(tile, state, REPLACES, shaded);
    else if (blends_by_alpha(state))
        write_to_tile(tile, state, BLENDS_BY_ALPHA, shaded);
    else
        write_to_tile(tile, state, WRITES_ANYHOW, shaded);
}

static void replay(Tile *tile, Recording *recording) {
    for (; recording; recording = recording->next) {
        const ints *fragments = (const ints *)(recording + 1);
        tile->is_ending = recording->is_ending;
        tile->replayed = recording;
        shade(tile, &tile->frame->draws[recording->draw], fragments,
              (const uint16_t *)(fragments + recording->count), (int)recording->count);
    }
}

static void flush_batch(Tile *tile, const Draw *draw, Batch *batch) {
    if (!batch->count)
        return;
    if (tile->frame->records)
        record(tile, draw, batch);
    shade(tile, draw, batch->fragments, batch->blocks, batch->count);
    batch->count = 0;
}

/* Each round takes one triangle from every pixel of a block, with all the samples that show it. */
INLINE void shade_visible(Tile *tile, const Pending *pending, int samples) {
    const Draw *draw = pending->draw;
    const integer first = draw->first_id, end = 2 * (integer)draw->geometry->face_count;
    Batch batch;
    ptrdiff_t count = 0; /* in a register, which the batch's own cannot be */
    const int left = least_lane(pending->left), right = -least_lane(-pending->right);
    const int top = least_lane(pending->top), bottom = -least_lane(-pending->bottom);
    for (int row = top; row <= bottom; row++) {
        const ptrdiff_t last = row * BLOCK_COLUMNS + right;
        for (ptrdiff_t block = row * BLOCK_COLUMNS + left; block <= last; block++) {
            ints ids[MAX_SAMPLES];
            for (int s = 0; s < samples; s++) {
                ids[s] = tile->ids[block * samples + s] - first;
                ids[s] = int_select(ids[s] < end, ids[s], NO_ID);
            }
            for (int round = 0; round < samples; round++) {
                ints id = ids[0], coverage = INTS(0);
                for (int s = 1; s < samples; s++)
                    id = int_max(id, ids[s]);
                const mask empty = id < 0;
                if (all_lanes(empty))
                    break;
                for (int s = 0; s < samples; s++) {
                    coverage |= int_select(ids[s] == id, 1 << s, 0);
                    ids[s] = int_select(ids[s] == id, NO_ID, ids[s]);
                }
                batch.fragments[count] = int_select(empty, 0, id * (1 << COVERAGE_BITS) | coverage);
                batch.blocks[count] = (uint16_t)block;
                if (++count == BATCH_VECTORS) {
                    batch.count = BATCH_VECTORS;
                    flush_batch(tile, draw, &batch);
                    count = 0;
                }
            }
        }
    }
    batch.count = (int)count;
    flush_batch(tile, draw, &batch);
}

static void shade_pending(Tile *tile) {
    for (int i = 0; i < tile->pending_count; i++) {
        if (tile->samples == 1)
            shade_visible(tile, &tile->pending[i], 1);
        else
            shade_visible(tile, &tile->pending[i], MAX_SAMPLES);
    }
    tile->pending_count = 0;
}

INLINE void queue_blended(Tile *tile, const Draw *draw, int block, ints fragments) {
    enqueue(&tile->blended, block, fragments);
    if (tile->blended.batch.count == BATCH_VECTORS)
        flush_batch(tile, draw, &tile->blended.batch);
}

/* Takes fragments that have passed every test. */
INLINE void accept(Tile *tile, const Draw *draw, int block, ints fragments, int samples) {
    if (!draw->stages[COLOR].program || !any_lane((fragments & COVERAGE) != 0))
        return;
    if (is_opaque(&draw->state)) {
        ints *ids = &tile->ids[block * samples], id = draw->first_id + (fragments >> COVERAGE_BITS);
        for (int s = 0; s < samples; s++)
            ids[s] = int_select((fragments & (1 << s)) != 0, id, ids[s]);
        return;
    }
    queue_blended(tile, draw, block, fragments);
}

/* A clipped fragment changes no buffer, so the tests wait for the clip program. */
static void flush_unclipped(Tile *tile, const Draw *draw) {
    Batch *batch = &tile->unclipped.batch;
    if (!batch->count)
        return;
    const Shaded clip = run_stage(tile, draw, CLIP, batch->fragments, batch->blocks, batch->count);
    for (int i = 0; i < batch->count; i++) {
        mask dropped = channel_of(&clip, i, 0) != 0;
        batch->fragments[i] = int_select(dropped, 0, batch->fragments[i]);
    }
    for (int i = 0; i < batch->count; i++) {
        ints passed = test_fragments(tile, &draw->state, batch->blocks[i], batch->fragments[i],
                                     tile->unclipped_nearness[i], tile->samples);
        accept(tile, draw, batch->blocks[i], passed, tile->samples);
    }
    batch->count = 0;
}

/* Takes the fragments that a triangle covers in a block. */
INLINE void submit(Tile *tile, const Draw *draw, int block, ints fragments, const real *nearness,
                   int samples) {
    const State *state = &draw->state;
    if (!draw->stages[CLIP].program) {
        accept(tile, draw, block, test_fragments(tile, state, block, fragments, nearness, samples),
               samples);
        return;
    }
    /* Under these tests the depth buffer only comes nearer, so what is hidden now stays hidden. */
    for (int s = 0; s < samples && !state->has_stencil && !(state->depth_test & IF_GREATER); s++)
        fragments &= int_select(nearness[s] < tile->nearness[block * samples + s], ~(1 << s), ~0);
    mask wanted = (fragments & COVERAGE) != 0;
    if (!any_lane(wanted))
        return;
    real *queued = tile->unclipped_nearness[enqueue(&tile->unclipped, block, fragments)];
    for (int s = 0; s < samples; s++)
        queued[s] = select(wanted, nearness[s], queued[s]);
    if (tile->unclipped.batch.count == BATCH_VECTORS)
        flush_unclipped(tile, draw);
}
