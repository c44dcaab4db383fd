/* Copies blocks between streams and registers. */
#pragma once

#include "shading/block.h"
#include "shading/prefetch.h"
#include "shading/stream.h"
#include "simd/transpose.h"

#define NATIVE_ELEMENT BY_PRECISION(ELEMENT_F32, ELEMENT_F64)

INLINE ints to_level(real fraction) {
    return to_ints(confine(fraction, 0, 1) * 255 + 0.5f);
}

/* Whether the stream is a plain aligned array of this precision, `width` numbers to a sample. */
INLINE bool is_packed(const Stream *stream, const char *at, int width) {
    const ptrdiff_t size = sizeof(scalar);
    return stream->element == NATIVE_ELEMENT && stream->width == width &&
           stream->inner.stride == width * size &&
           (width == 1 || stream->component_stride == size) && (uintptr_t)at % sizeof(scalar) == 0;
}

/* These two move whole vectors of records, and return how many records that was. */
INLINE size_t split_records(const scalar *from, int width, scalar *const to[4], size_t count) {
    const size_t end = count / LANES * LANES;
    scalar unread[BLOCK_VECTORS * LANES], *into[4];
    for (int k = 0; k < width; k++)
        into[k] = to[k] ? to[k] : unread;
    UNROLLED for (size_t done = 0; done < end; done += LANES) {
        real columns[4];
        load_records(from + done * (size_t)width, width, columns);
        UNROLLED for (int k = 0; k < width; k++) memcpy(into[k] + done, &columns[k], sizeof(real));
    }
    return end;
}

INLINE size_t join_records(char *to, int width, Element element, const Operand *from,
                           const real *file, size_t count, bool past_caches) {
    const size_t end = count / LANES * LANES;
    const Operand operands[4] = {from[0], from[1], from[LESSER(2, width - 1)], from[width - 1]};
    for (size_t i = 0; i < end / LANES; i++) {
        real columns[4];
        ints bytes = INTS(0);
        UNROLLED for (int k = 0; k < 4; k++) {
            columns[k] = file[operands[k].offset + i * operands[k].step];
            bytes |= to_level(columns[k]) * (1 << 8 * k);
        }
        if (element == ELEMENT_U8)
            memcpy(to + i * sizeof bytes, &bytes, sizeof bytes);
        else
            store_records((scalar *)to + i * LANES * (size_t)width, width, columns, past_caches);
    }
    return end;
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
        scalar *rest[STREAM_WIDTH];
        for (int k = 0; k < STREAM_WIDTH; k++)
            rest[k] = to[k] ? (scalar *)to[k] + done : NULL;
        const scalar *records = (const scalar *)at;
        const size_t split = is_packed(stream, at, 3)   ? split_records(records, 3, rest, run)
                             : is_packed(stream, at, 4) ? split_records(records, 4, rest, run)
                             : is_packed(stream, at, 2) ? split_records(records, 2, rest, run)
                                                        : 0;
        at += (ptrdiff_t)split * stream->inner.stride;
        for (int k = 0; k < STREAM_WIDTH && split < run; k++)
            if (rest[k])
                load_component(stream, at + k * stream->component_stride, rest[k] + split,
                               run - split);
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
            ints levels = to_level(*from);
            for (size_t lane = 0; lane < lanes; lane++, at += stride)
                *(uint8_t *)at = (uint8_t)LANE(levels, lane);
        } else {
            for (size_t lane = 0; lane < lanes; lane++, at += stride)
                memcpy(at, (const scalar *)from + lane, sizeof(scalar));
        }
    }
}

/* Blocks start at whole vectors, so each is as aligned as the stream. */
INLINE bool is_huge_colors(const Stream *stream) {
    return is_packed(stream, stream->data, 3) &&
           is_past_caches(stream->data, stream->inner.length * 3 * sizeof(scalar));
}

/* The stream has one axis, and holds this precision's numbers or bytes. */
static void store_outputs(const Code *code, const Stream *stream, size_t start, size_t count,
                          const real *file) {
    const Operand *out = code->outputs;
    char *at = stream_run(stream, start, &count);
    const bool is_rgba_bytes = stream->element == ELEMENT_U8 && stream->width == 4 &&
                               stream->inner.stride == 4 && sizeof(integer) == 4;
    const size_t joined =
        is_huge_colors(stream)     ? join_records(at, 3, NATIVE_ELEMENT, out, file, count, true)
        : is_packed(stream, at, 3) ? join_records(at, 3, NATIVE_ELEMENT, out, file, count, false)
        : is_packed(stream, at, 4) ? join_records(at, 4, NATIVE_ELEMENT, out, file, count, false)
        : is_rgba_bytes            ? join_records(at, 4, ELEMENT_U8, out, file, count, false)
                                   : 0;
    at += (ptrdiff_t)joined * stream->inner.stride;
    for (int k = 0; k < stream->width && joined < count; k++)
        store_component(stream, at + k * stream->component_stride,
                        file + out[k].offset + joined / LANES * out[k].step, out[k],
                        count - joined);
}

INLINE void expect_stream(Upcoming *upcoming, const Stream *stream, size_t start, size_t count) {
    const ptrdiff_t stride = stream->inner.stride;
    if (!count || stride <= 0 || stride > CACHE_LINE)
        return;
    const char *at = stream_run(stream, start, &count);
    expect(upcoming, at, (count - 1) * (size_t)stride + 1);
}

/* Lists what a block reads and writes. `output` may be NULL. */
INLINE void expect_streams(Upcoming *upcoming, const Program *program, const Stream *inputs,
                           const Stream *output, size_t start, size_t count) {
    expect_nothing(upcoming);
    if (output && !is_huge_colors(output))
        expect_stream(upcoming, output, start, count);
    const uint32_t *codes = program->inputs.words;
    for (size_t i = program->inputs.count; i--;)
        if (i == 0 || codes[i] / STREAM_WIDTH != codes[i - 1] / STREAM_WIDTH)
            expect_stream(upcoming, &inputs[codes[i] / STREAM_WIDTH], start, count);
}
