/* The interpreter of one tier and precision. `file` has program_file_bytes(), 64-byte aligned. */
#pragma once

#include "shading/prefetch.h"
#include "shading/program.h"
#include "shading/stream.h"

typedef struct ShadingKernels {
    size_t block_samples;

    /* Runs the setup code, and fills the binding's uniforms. */
    void (*prepare)(const Binding *binding, void *file);

    /* Puts the uniforms in the file, where they stay for any number of blocks. */
    void (*load_uniforms)(const Binding *binding, void *file);

    /* Runs code on `vectors` vectors of inputs that the caller has put in the file. */
    void (*run)(const Code *code, const Bank *banks, void *file, int vectors, Upcoming *upcoming);

    /* Runs it on `count` samples of `inputs`, block by block. With no `output`, there must be one
     * block at most, and its results stay in the file. */
    void (*run_streams)(const Binding *binding, void *file, const Stream *inputs,
                        const Stream *output, size_t start, size_t count);
} ShadingKernels;
