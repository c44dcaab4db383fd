#include "runtime/threads.h"

#include "runtime/platform.h"

/* A frame's stages follow each other within microseconds, and waking a thread takes tens. */
static const double spin_seconds = 3e-4;
static const double poll_seconds = 0.03;

/* Tasks not yet taken: the first in the low half, and the one after the last in the high half. */
typedef struct {
    _Alignas(64) _Atomic(uint64_t) ends;
} Share;

typedef struct {
    Job *job;
    Task task;
    void *context;
    int share_count;
} Tasks;

static struct {
    atomic_int wanted; /* threads that a job may use, the caller included */
    atomic_bool taken; /* whoever sets this owns `started`, `tasks` and `shares` */
    int started;
    Tasks *tasks;
    Share shares[MAX_THREADS];
    atomic_int seats;    /* how many more threads may join; a seat's number is its worker's */
    atomic_int finished; /* threads that joined and left */
    atomic_int sleeping;
} pool = {.wanted = 1};

static void forget_threads(void) {
    pool.started = 0;
    pool.seats = 0;
    pool.sleeping = 0;
    pool.taken = false;
}

void threads_start(void) {
    platform_start(forget_threads);
}

void threads_set(int count) {
    pool.wanted = count;
}

int threads_get(void) {
    return pool.wanted;
}

void job_begin(Job *job, bool (*interrupted)(void *), void *context) {
    job->workers = pool.wanted;
    job->interrupted = interrupted;
    job->context = context;
    job->next_poll = interrupted ? clock_seconds() + poll_seconds : 0;
    atomic_init(&job->status, JOB_RUNNING);
}

void job_stop(Job *job, JobStatus why) {
    /* An interruption has raised its exception already, so it outranks running out of memory. */
    int running = JOB_RUNNING;
    if (why == JOB_INTERRUPTED)
        job->status = JOB_INTERRUPTED;
    else
        atomic_compare_exchange_strong(&job->status, &running, (int)why);
}

bool job_stopped(Job *job, int worker) {
    if (worker == 0 && job->interrupted && job->status == JOB_RUNNING &&
        clock_seconds() > job->next_poll) {
        if (job->interrupted(job->context))
            job_stop(job, JOB_INTERRUPTED);
        job->next_poll = clock_seconds() + poll_seconds;
    }
    return job->status != JOB_RUNNING;
}

static bool take_task(Share *share, bool from_front, size_t *index) {
    for (uint64_t ends = share->ends; (uint32_t)ends < ends >> 32;) {
        *index = from_front ? (uint32_t)ends : (size_t)(ends >> 32) - 1;
        if (atomic_compare_exchange_weak(&share->ends, &ends,
                                         from_front ? ends + 1 : ends - ((uint64_t)1 << 32)))
            return true;
    }
    return false;
}

/* A worker does its own share from the front, then others' from the back. So workers keep away from
 * each other's cache lines, and meet the same memory again in the next frame. */
static void work(const Tasks *tasks, int worker) {
    for (int turn = 0; turn < tasks->share_count; turn++) {
        Share *share = &pool.shares[(worker + turn) % tasks->share_count];
        for (size_t index; !job_stopped(tasks->job, worker) && take_task(share, turn == 0, &index);)
            tasks->task(tasks->context, index, worker);
    }
}

static void await_seats(void) {
    for (double until = clock_seconds() + spin_seconds; clock_seconds() < until; thread_yield())
        for (int spin = 0; spin < 2000; spin++)
            if (pool.seats > 0)
                return;
    lock_take(LOCK_POOL);
    pool.sleeping++;
    if (pool.seats <= 0)
        pool_sleep();
    pool.sleeping--;
    lock_give(LOCK_POOL);
}

static void serve(void) {
    for (;;) {
        int seat = pool.seats;
        if (seat <= 0) {
            await_seats();
        } else if (atomic_compare_exchange_weak(&pool.seats, &seat, seat - 1)) {
            work(pool.tasks, seat);
            pool.finished++;
        }
    }
}

static void work_with_helpers(Tasks *tasks, int helpers) {
    while (pool.started < helpers && thread_start(serve))
        pool.started++;
    pool.tasks = tasks;
    pool.finished = 0;
    pool.seats = helpers;
    if (pool.sleeping) {
        lock_take(LOCK_POOL);
        pool_wake_all();
        lock_give(LOCK_POOL);
    }
    work(tasks, 0);

    /* Only threads that took a seat are waited for, so one that wakes late costs nothing. */
    int joined = helpers - atomic_exchange(&pool.seats, 0);
    for (unsigned spin = 1; pool.finished < joined; spin++) {
        if (spin % 2000 == 0) {
            job_stopped(tasks->job, 0);
            thread_yield();
        }
    }
}

static bool run(Job *job, size_t count, bool in_order, Task task, void *context) {
    const int workers = (int)LESSER((size_t)job->workers, count);
    if (workers > 1 && count <= UINT32_MAX && !atomic_exchange(&pool.taken, true)) {
        Tasks tasks = {job, task, context, in_order ? 1 : workers};
        const uint64_t shares = (uint64_t)tasks.share_count;
        for (uint64_t i = 0; i < shares; i++)
            pool.shares[i].ends = count * i / shares | count * (i + 1) / shares << 32;
        work_with_helpers(&tasks, workers - 1);
        pool.taken = false;
    } else {
        for (size_t index = 0; index < count && !job_stopped(job, 0); index++)
            task(context, index, 0);
    }
    return job->status == JOB_RUNNING;
}

bool job_run(Job *job, size_t count, Task task, void *context) {
    return run(job, count, false, task, context);
}

bool job_run_in_order(Job *job, size_t count, Task task, void *context) {
    return run(job, count, true, task, context);
}
