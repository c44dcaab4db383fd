/* The vertex stage: runs a draw's vertex programs, and puts its vertices on screen. */
#pragma once

#include "raster/kernels.h"
#include "shading/dialect.h"
#include "simd/transpose.h"

INLINE real output_of(const Program *program, const real *file, size_t output, int vector) {
    Operand operand = program->body.outputs[output];
    return file[operand.offset + (size_t)vector * operand.step];
}

/* From clip space to the fields of a Vertex. */
INLINE void project(const Target *target, real v[4]) {
    const scalar width = (scalar)target->width, height = (scalar)target->height;
    real w = v[3], z = v[2];
    real x = v[0] * (width / 2) + w * (width / 2 - 0.5f);
    real y = v[1] * (height / -2) + w * (height / 2 - 0.5f);
    real inverse = 1 / w, screen_x = x * inverse, screen_y = y * inverse;
    mask inside = (z >= 0) & (z <= w) & (w > SMALLEST_NORMAL) & (w < INFINITY) &
                  (abs(screen_x - width / 2) < width / 2 + (GUARD_BAND - 1)) &
                  (abs(screen_y - height / 2) < height / 2 + (GUARD_BAND - 1));
    v[0] = select(inside, screen_x, x);
    v[1] = select(inside, screen_y, y);
    v[2] = select(inside, z * inverse, z);
    v[3] = from_bits(int_select(inside, bits_of(w) & ~1, bits_of(w) | 1));
}

static void store_positions(const Frame *frame, const Draw *draw, const real *file, size_t first,
                            int vectors) {
    for (int i = 0; i < vectors; i++) {
        real v[4];
        for (size_t k = 0; k < 4; k++)
            v[k] = output_of(draw->stages[POSITION].program, file, k, i);
        project(&frame->target, v);
        interleave(v, (real *)(draw->vertices + first) + 4 * i);
    }
}

static void store_varyings(const Draw *draw, const real *file, size_t first, int vectors) {
    const Program *program = draw->stages[VARYINGS].program;
    const size_t pitch = draw->varying_pitch, last = program->body.output_count - 1;
    for (int i = 0; i < vectors; i++) {
        float *to = draw->varyings + (first + (size_t)i * LANES) * pitch;
        for (size_t group = 0; group < pitch; group += 4) {
            real v[4], records[4];
            for (size_t k = 0; k < 4; k++)
                v[k] = output_of(program, file, LESSER(group + k, last), i);
            interleave(v, pitch == 4 ? (real *)to : records);
            for (size_t lane = 0; pitch > 4 && lane < LANES; lane++)
                memcpy(to + lane * pitch + group, (const float *)records + 4 * lane, 16);
        }
    }
}

static void shade_vertices(void *context, size_t task, int worker) {
    const Frame *frame = context;
    const Span span = frame->vertex_spans[task];
    const Draw *draw = &frame->draws[span.draw];
    const size_t end = LESSER(draw->geometry->vertex_count, (size_t)span.first + TASK_VERTICES);
    const size_t block = frame->interpreter->block_samples;
    real *file = frame->workers[worker].file;
    for (int stage = frame->replays ? VARYINGS : POSITION; stage <= VARYINGS; stage++) {
        const Binding *binding = &draw->stages[stage];
        if (!binding->program)
            continue;
        frame->interpreter->load_uniforms(binding, file);
        for (size_t first = span.first; first < end; first += block) {
            size_t count = LESSER(end - first, block);
            frame->interpreter->run_streams(binding, file, draw->geometry->attributes, NULL, first,
                                            count);
            if (stage == POSITION)
                store_positions(frame, draw, file, first, (int)DIVIDE_UP(count, LANES));
            else
                store_varyings(draw, file, first, (int)DIVIDE_UP(count, LANES));
        }
    }
}
