#define _DEFAULT_SOURCE // NOLINT: the C library's own switch
#include "runtime/platform.h"

#include <stdlib.h>

static void (*thread_body)(void);

#ifdef _WIN32
#include <malloc.h>
#include <windows.h>

static SRWLOCK locks[LOCK_COUNT];
static CONDITION_VARIABLE wake;

void platform_start(void (*after_fork)(void)) {
    (void)after_fork;
}

void lock_take(Lock lock) {
    AcquireSRWLockExclusive(&locks[lock]);
}

void lock_give(Lock lock) {
    ReleaseSRWLockExclusive(&locks[lock]);
}

void pool_sleep(void) {
    SleepConditionVariableSRW(&wake, &locks[LOCK_POOL], INFINITE, 0);
}

void pool_wake_all(void) {
    WakeAllConditionVariable(&wake);
}

static DWORD WINAPI thread_main(void *unused) {
    (void)unused;
    thread_body();
    return 0;
}

bool thread_start(void (*run)(void)) {
    if (!thread_body)
        thread_body = run;
    HANDLE thread = CreateThread(NULL, 0, thread_main, NULL, 0, NULL);
    return thread && CloseHandle(thread);
}

void thread_yield(void) {
    SwitchToThread();
}

double clock_seconds(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

void *pages_allocate(size_t bytes) {
    return _aligned_malloc(bytes, 64);
}

void pages_free(void *pages) {
    _aligned_free(pages);
}

#else
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <time.h>

static pthread_mutex_t locks[LOCK_COUNT] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static pthread_cond_t wake = PTHREAD_COND_INITIALIZER;
static void (*forget_threads)(void);

static void take_all(void) {
    for (int lock = 0; lock < LOCK_COUNT; lock++)
        lock_take((Lock)lock);
}

static void give_all(void) {
    for (int lock = 0; lock < LOCK_COUNT; lock++)
        lock_give((Lock)lock);
}

static void restart_in_child(void) {
    give_all();
    wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    forget_threads();
}

void platform_start(void (*after_fork)(void)) {
    if (!forget_threads)
        pthread_atfork(take_all, give_all, restart_in_child);
    forget_threads = after_fork;
}

void lock_take(Lock lock) {
    pthread_mutex_lock(&locks[lock]);
}

void lock_give(Lock lock) {
    pthread_mutex_unlock(&locks[lock]);
}

void pool_sleep(void) {
    pthread_cond_wait(&wake, &locks[LOCK_POOL]);
}

void pool_wake_all(void) {
    pthread_cond_broadcast(&wake);
}

static void *thread_main(void *unused) {
    thread_body();
    return unused;
}

bool thread_start(void (*run)(void)) {
    if (!thread_body)
        thread_body = run;
    pthread_t thread;
    return pthread_create(&thread, NULL, thread_main, NULL) == 0 && pthread_detach(thread) == 0;
}

void thread_yield(void) {
    sched_yield();
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void *pages_allocate(size_t bytes) {
    const size_t huge_page = (size_t)2 << 20;
    void *pages = NULL;
    if (posix_memalign(&pages, bytes >= huge_page ? huge_page : 64, bytes))
        return NULL;
#ifdef MADV_HUGEPAGE
    if (bytes >= huge_page)
        madvise(pages, bytes, MADV_HUGEPAGE);
#endif
    return pages;
}

void pages_free(void *pages) {
    free(pages);
}
#endif
