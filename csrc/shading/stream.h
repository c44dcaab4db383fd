/* An array that a program reads or writes, as a flat sequence of samples. */
#pragma once

#include "runtime/compiler.h"

typedef enum { ELEMENT_F32, ELEMENT_F64, ELEMENT_U8 } Element;

typedef struct {
    size_t length;
    ptrdiff_t stride; /* in bytes */
} Axis;

typedef struct {
    char *data;
    Element element;
    int width; /* components in a sample */
    ptrdiff_t component_stride;
    Axis inner;
    const Axis *outer; /* the other axes, fastest first */
    int outer_count;
} Stream;

/* For a program that reads streams, an input's code is STREAM_WIDTH * stream + component. */
enum { STREAM_WIDTH = 4 };

/* Where sample `index` lies. Cuts `count` to the samples that follow it at one stride. */
INLINE char *stream_run(const Stream *stream, size_t index, size_t *count) {
    char *at = stream->data;
    if (stream->outer_count) {
        size_t rest = index / stream->inner.length;
        index %= stream->inner.length;
        *count = LESSER(*count, stream->inner.length - index);
        for (int axis = 0; axis < stream->outer_count; axis++) {
            at += (ptrdiff_t)(rest % stream->outer[axis].length) * stream->outer[axis].stride;
            rest /= stream->outer[axis].length;
        }
    }
    return at + (ptrdiff_t)index * stream->inner.stride;
}
