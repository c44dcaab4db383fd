/* Locks, threads and the clock, on POSIX and on Windows. */
#pragma once

#include "runtime/compiler.h"

typedef enum { LOCK_MEMORY, LOCK_POOL, LOCK_COUNT } Lock;

/* Call once. `after_fork` runs in a child process, where no other thread survives. */
void platform_start(void (*after_fork)(void));

void lock_take(Lock lock);
void lock_give(Lock lock);

/* Sleeps until woken. The caller holds LOCK_POOL. */
void pool_sleep(void);
void pool_wake_all(void);

/* Starts a detached thread. False if the system refuses. */
bool thread_start(void (*run)(void));
void thread_yield(void);

double clock_seconds(void);

void *pages_allocate(size_t bytes); /* 64-byte aligned, or NULL */
void pages_free(void *pages);
