#include "shading/evaluate.h"

/* In instructions times samples. Large enough to pay for waking a thread; small enough to share
 * evenly and to answer Ctrl-C. */
enum { TASK_WORK = 1 << 18, LOAD_AND_STORE_WORK = 8, SMALL_FILE = 12 << 10 };

typedef struct {
    const ShadingKernels *kernels;
    const Binding *binding;
    const Stream *inputs, *output;
    size_t count, task_samples;
    char *files;
    size_t file_bytes;
} Evaluation;

bool streams_suffice(const Program *program, const Stream *streams, size_t stream_count) {
    for (size_t i = 0; i < program->inputs.count; i++) {
        uint32_t code = program->inputs.words[i];
        if (code / STREAM_WIDTH >= stream_count ||
            (int)(code % STREAM_WIDTH) >= streams[code / STREAM_WIDTH].width)
            return false;
    }
    return true;
}

static void evaluate_part(void *context, size_t task, int worker) {
    const Evaluation *e = context;
    void *file = e->files + (size_t)worker * e->file_bytes;
    size_t start = task * e->task_samples;
    e->kernels->load_uniforms(e->binding, file);
    e->kernels->run_streams(e->binding, file, e->inputs, e->output, start,
                            LESSER(e->count - start, e->task_samples));
}

void evaluate(Job *job, const ShadingKernels *kernels, const Binding *binding, const Stream *inputs,
              const Stream *output, size_t count) {
    size_t block_work =
        (binding->program->body.length + LOAD_AND_STORE_WORK) * kernels->block_samples;
    size_t task_samples = DIVIDE_UP(TASK_WORK, block_work) * kernels->block_samples;
    size_t tasks = DIVIDE_UP(count, task_samples);
    size_t file_bytes = program_file_bytes(binding->program);
    size_t bytes = LESSER(tasks, (size_t)job->workers) * file_bytes;

    _Alignas(MAX_VECTOR_BYTES) char small_file[SMALL_FILE];
    char *files = bytes <= sizeof small_file ? small_file : memory_take(bytes);
    if (!files) {
        job_stop(job, JOB_OUT_OF_MEMORY);
        return;
    }
    Evaluation evaluation = {kernels, binding,      inputs, output,
                             count,   task_samples, files,  file_bytes};
    job_run(job, tasks, evaluate_part, &evaluation);
    if (files != small_file)
        memory_give(files);
}
