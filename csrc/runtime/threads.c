#include "runtime/threads.h"

#include "runtime/platform.h"

/* A frame's stages follow each other within microseconds, and waking a thread takes tens. */
static const double spin_seconds = 3e-4;
static const double poll_seconds = 0.03;

typedef struct {
    Job *job;
    Task task;
    void *context;
    size_t count;
    _Alignas(64) atomic_size_t next;
} Tasks;

static struct {
    atomic_int wanted; /* threads that a job may use, the caller included */
    atomic_bool taken; /* whoever sets this owns `started` and `tasks` */
    int started;
    Tasks *tasks;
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

static void work(Tasks *tasks, int worker) {
    for (size_t index; !job_stopped(tasks->job, worker) && (index = tasks->next++) < tasks->count;)
        tasks->task(tasks->context, index, worker);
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

bool job_run(Job *job, size_t count, Task task, void *context) {
    Tasks tasks = {job, task, context, count, 0};
    int workers = (int)LESSER((size_t)job->workers, count);
    if (workers > 1 && !atomic_exchange(&pool.taken, true)) {
        work_with_helpers(&tasks, workers - 1);
        pool.taken = false;
    } else {
        work(&tasks, 0);
    }
    return job->status == JOB_RUNNING;
}
