/* One pool of threads that take tasks from a shared counter. */
#pragma once

#include "runtime/compiler.h"

#include <stdatomic.h>

enum { MAX_THREADS = 256 };

typedef enum { JOB_RUNNING, JOB_INTERRUPTED, JOB_OUT_OF_MEMORY } JobStatus;

/* One call's work. The calling thread is worker 0, and the only one to ask `interrupted`. */
typedef struct {
    int workers;
    bool (*interrupted)(void *context); /* may be NULL */
    void *context;
    double next_poll;
    atomic_int status;
} Job;

typedef void (*Task)(void *context, size_t index, int worker);

void threads_start(void);
void threads_set(int count);
int threads_get(void);

void job_begin(Job *job, bool (*interrupted)(void *), void *context);

/* Runs tasks 0 to count - 1. If another call has the
 * pool, the caller runs them all. False once the job has stopped. */
bool job_run(Job *job, size_t count, Task task, void *context);

/* A task that can run long asks this now and then, and returns early if so. */
bool job_stopped(Job *job, int worker);
void job_stop(Job *job, JobStatus why);

/* The same, but each worker gets its tasks in rising order. */
bool job_run_in_order(Job *job, size_t count, Task task, void *context);
