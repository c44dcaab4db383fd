/* Runs a program over whole arrays, on the thread pool. */
#pragma once

#include "runtime/threads.h"
#include "shading/kernels.h"

/* Whether `streams` hold every input that the program reads. */
bool streams_suffice(const Program *program, const Stream *streams, size_t stream_count);

/* The binding's uniforms must be prepared. The job's status tells how it went. */
void evaluate(Job *job, const ShadingKernels *kernels, const Binding *binding, const Stream *inputs,
              const Stream *output, size_t count);
