/* Copies blocks between streams and registers. */
#pragma once

#include "shading/block.h"
#include "shading/stream.h"

#define NATIVE_ELEMENT BY_PRECISION(ELEMENT_F32, ELEMENT_F64)

/* Whether the stream is a plain aligned array of this precision, `width` numbers to a sample. */
INLINE bool is_packed(const Stream *stream, const char *at, int width) {
    const ptrdiff_t size = sizeof(scalar);
    return stream->element == NATIVE_ELEMENT && stream->width == width &&
           stream->inner.stride == width * size &&
           (width == 1 || stream->component_stride == size) && (uintptr_t)at % sizeof(scalar) == 0;
}

/* Compilers turn these two loops into a few permutes. */
NOINLINE void split_triples(const scalar *restrict from, scalar *restrict x, scalar *restrict y,
                            scalar *restrict z, size_t count) {
    for (size_t i = 0; i < count; i++) {
        x[i] = from[3 * i];
        y[i] = from[3 * i + 1];
        z[i] = from[3 * i + 2];
    }
}

NOINLINE void join_triples(scalar *restrict to, const scalar *restrict x, const scalar *restrict y,
                           const scalar *restrict z, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[3 * i] = x[i];
        to[3 * i + 1] = y[i];
        to[3 * i + 2] = z[i];
    }
}

INLINE scalar read_element(const char *at, Element element) {
    float f32;
    double f64;
    if (element == ELEMENT_F32)
        return memcpy(&f32, at, sizeof f32), (scalar)f32;
    return memcpy(&f64, at, sizeof f64), (scalar)f64;
}

static void load_component(const Stream *stream, const char *at, scalar *to, size_t count) {
    const ptrdiff_t stride = stream->inner.stride;
    if (is_packed(stream, at, 1)) {
        memcpy(to, at, count * sizeof(scalar));
    } else if (stride == 0) {
        scalar value = read_element(at, stream->element);
        for (size_t i = 0; i < count; i++)
            to[i] = value;
    } else {
        for (size_t i = 0; i < count; i++)
            to[i] = read_element(at + (ptrdiff_t)i * stride, stream->element);
    }
}

/* Fills the registers in `to`, one for each component or NULL, and zeroes their padding lanes. */
static void load_stream(const Stream *stream, size_t start, size_t count, real *to[STREAM_WIDTH]) {
    for (int k = 0; k < STREAM_WIDTH; k++)
        if (to[k])
            to[k][(count - 1) / LANES] = real(0);
    for (size_t done = 0, run; done < count; done += run) {
        run = count - done;
        const char *at = stream_run(stream, start + done, &run);
        if (is_packed(stream, at, 3) && to[0] && to[1] && to[2]) {
            split_triples((const scalar *)at, (scalar *)to[0] + done, (scalar *)to[1] + done,
                          (scalar *)to[2] + done, run);
            continue;
        }
        for (int k = 0; k < STREAM_WIDTH; k++)
            if (to[k])
                load_component(stream, at + k * stream->component_stride, (scalar *)to[k] + done,
                               run);
    }
}

static void load_inputs(const Program *program, const Stream *streams, size_t start, size_t count,
                        real *file) {
    const Words *inputs = &program->inputs;
    for (size_t i = 0; i < inputs->count;) {
        uint32_t stream = inputs->words[i] / STREAM_WIDTH;
        real *to[STREAM_WIDTH] = {0};
        for (; i < inputs->count && inputs->words[i] / STREAM_WIDTH == stream; i++)
            to[inputs->words[i] % STREAM_WIDTH] = file + program_input_offset(program, i);
        load_stream(&streams[stream], start, count, to);
    }
}

static void store_component(const Stream *stream, char *at, const real *from, Operand operand,
                            size_t count) {
    const ptrdiff_t stride = stream->inner.stride;
    if (is_packed(stream, at, 1) && operand.step) {
        memcpy(at, from, count * sizeof(scalar));
        return;
    }
    for (size_t done = 0; done < count; done += LANES, from += operand.step) {
        size_t lanes = LESSER(count - done, LANES);
        if (stream->element == ELEMENT_U8) {
            ints levels = to_ints(confine(*from, 0, 1) * 255 + 0.5f);
            for (size_t lane = 0; lane < lanes; lane++, at += stride)
                *(uint8_t *)at = (uint8_t)LANE(levels, lane);
        } else {
            for (size_t lane = 0; lane < lanes; lane++, at += stride)
                memcpy(at, (const scalar *)from + lane, sizeof(scalar));
        }
    }
}

/* The stream has one axis, and holds this precision's numbers or bytes. */
static void store_outputs(const Code *code, const Stream *stream, size_t start, size_t count,
                          const real *file) {
    const Operand *out = code->outputs;
    char *at = stream_run(stream, start, &count);
    if (is_packed(stream, at, 3) && out[0].step && out[1].step && out[2].step) {
        join_triples((scalar *)at, (const scalar *)(file + out[0].offset),
                     (const scalar *)(file + out[1].offset), (const scalar *)(file + out[2].offset),
                     count);
        return;
    }
    for (int k = 0; k < stream->width; k++)
        store_component(stream, at + k * stream->component_stride, file + out[k].offset, out[k],
                        count);
}
