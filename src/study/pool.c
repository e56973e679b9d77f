#include "study/pool.h"

#include "base/clock.h"
#include "base/cores.h"
#include "base/fail.h"

#include <orrery/cluster.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

/* Workers pause at these sizes, so that output that comes faster than it is taken stays bounded.
 * The job at the head ignores HELD_BYTES, because all that is held waits for it. */
enum { OUTBOX_BYTES = 4 << 20, HELD_BYTES = 64 << 20, ROUND_NANOSECONDS = 20000000 };

typedef struct Worker {
    Runner runner;
    Pool *pool;
    pthread_t thread;
    atomic_int core;      /* on which it was last seen */
    uint64_t job;         /* these two are under the lock */
    JobProgress progress; /* as last reported */
} Worker;

struct Pool {
    uint64_t job_count;
    uint64_t rank;
    uint64_t ranks;
    bool first_alone;     /* it may get input that the others need, and they cannot be done twice */
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t directed;
    pthread_cond_t ready;
    PoolOrders orders;
    uint64_t next; /* no job before it is left to take */
    Journal outbox;
    bool out_of_memory;
    uint32_t waiting; /* workers that cannot go on before the next orders */
    uint32_t running;
    uint32_t started;
    Worker workers[];
};

static bool needs_collecting(const Pool *pool) {
    bool stalled = pool->waiting == pool->running && pool->outbox.count > 0;
    return stalled || pool->running == 0 || pool->outbox.count >= OUTBOX_BYTES / 2;
}

static void wait_for_orders(Pool *pool) {
    pool->waiting++;
    if (needs_collecting(pool)) pthread_cond_signal(&pool->ready);
    pthread_cond_wait(&pool->directed, &pool->lock);
    pool->waiting--;
}

static bool is_wanted(const Pool *pool, uint64_t job) {
    return job >= pool->orders.head && !pool->orders.interrupt;
}

static bool must_pause(const Pool *pool, uint64_t job) {
    if (pool->outbox.count >= OUTBOX_BYTES) return true;
    return job > pool->orders.head && pool->orders.held >= HELD_BYTES;
}

/* Each worker makes way for those before it. */
static void find_own_core(Worker *worker) {
    cpu_set_t taken;
    CPU_ZERO(&taken);
    for (const Worker *other = worker->pool->workers; other != worker; other++) {
        CPU_SET((size_t)atomic_load_explicit(&other->core, memory_order_relaxed), &taken);
    }
    atomic_store_explicit(&worker->core, core_avoid(&taken), memory_order_relaxed);
}

static bool report(Runner *runner) {
    Worker *worker = runner->owner;
    Pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    worker->progress = runner->progress;
    if (!journal_append(&pool->outbox, runner->journal.items, runner->journal.count)) {
        pool->out_of_memory = true;
    }
    if (needs_collecting(pool)) pthread_cond_signal(&pool->ready);
    while (is_wanted(pool, runner->job) && must_pause(pool, runner->job)) wait_for_orders(pool);
    bool wanted = is_wanted(pool, runner->job);
    pthread_mutex_unlock(&pool->lock);
    find_own_core(worker);
    return wanted;
}

/* Under the lock. False if there is none left. */
static bool take_job(Pool *pool, uint64_t *job) {
    for (;;) {
        uint64_t first = pool->next > pool->orders.head ? pool->next : pool->orders.head;
        *job = first + (pool->rank + pool->ranks - first % pool->ranks) % pool->ranks;
        if (*job >= pool->job_count || pool->orders.interrupt) return false;
        bool alone = pool->first_alone && pool->orders.head == 0;
        if (*job - pool->orders.head < (alone ? 1 : JOBS_AHEAD * pool->ranks)) break;
        wait_for_orders(pool);
    }
    pool->next = *job + 1;
    return true;
}

static void *work(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    find_own_core(worker);
    pthread_mutex_lock(&pool->lock);
    while (!pool->out_of_memory && take_job(pool, &worker->job)) {
        pthread_mutex_unlock(&pool->lock);
        bool reported = runner_run(&worker->runner, worker->job);
        pthread_mutex_lock(&pool->lock);
        if (!reported) pool->out_of_memory = true;
    }
    pool->running--;
    if (needs_collecting(pool)) pthread_cond_signal(&pool->ready);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static int start_workers(Pool *pool, const OrrStudy *study, const OrrStudyOptions *options) {
    OrrStudyOptions each = *options;
    each.sync = ORR_SYNC_SEQUENTIAL;
    each.workers = 1;
    each.memory = (options->memory - 1) / (size_t)options->workers + 1;
    each.cluster = NULL;
    int failure = 0;
    pthread_mutex_lock(&pool->lock);
    while (failure == 0 && pool->started < (uint32_t)options->workers) {
        Worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        worker->core = sched_getcpu();
        worker->runner =
            (Runner){.study = study, .options = each, .report = report, .owner = worker};
        failure = pthread_create(&worker->thread, NULL, work, worker);
        if (failure == 0) pool->running = ++pool->started;
    }
    pthread_mutex_unlock(&pool->lock);
    return failure;
}

Pool *pool_start(const OrrStudy *study, const OrrStudyOptions *options, PoolOrders orders,
                 OrrError *error) {
    Pool *pool = calloc(1, sizeof *pool + (size_t)options->workers * sizeof(Worker));
    if (!pool) {
        fail_memory(error);
        return NULL;
    }
    pool->job_count = study->job_count;
    pool->first_alone = options->steering && study->irreversible;
    pool->orders = orders;
    pool->rank = options->cluster ? (uint64_t)options->cluster->rank : 0;
    pool->ranks = options->cluster ? (uint64_t)options->cluster->size : 1;
    pthread_cond_init(&pool->ready, NULL);
    pthread_cond_init(&pool->directed, NULL);
    pthread_mutex_init(&pool->lock, NULL);
    int failure = start_workers(pool, study, options);
    if (failure == 0) return pool;
    orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                  "cannot start %d threads: %s; use fewer workers", options->workers,
                  strerror(failure));
    pool_stop(pool);
    return NULL;
}

void pool_direct(Pool *pool, PoolOrders orders) {
    pthread_mutex_lock(&pool->lock);
    pool->orders = orders;
    pthread_cond_broadcast(&pool->directed);
    pthread_mutex_unlock(&pool->lock);
}

static JobProgress open_progress(const Pool *pool) {
    JobProgress open = {0};
    for (uint32_t i = 0; i < pool->started; i++) {
        const Worker *worker = &pool->workers[i];
        open.events += worker->progress.events;
        open.fraction += worker->progress.fraction;
        if (worker->job == pool->orders.head) open.seconds += worker->progress.seconds;
    }
    return open;
}

PoolStatus pool_collect(Pool *pool, Journal *records) {
    struct timespec deadline = wall_deadline(wall_clock() + ROUND_NANOSECONDS);
    pthread_mutex_lock(&pool->lock);
    while (!needs_collecting(pool)) {
        if (pthread_cond_clockwait(&pool->ready, &pool->lock, CLOCK_MONOTONIC, &deadline) != 0)
            break;
    }
    Journal empty = *records;
    empty.count = 0;
    *records = pool->outbox;
    pool->outbox = empty;
    PoolStatus status = {open_progress(pool), pool->started, pool->running == 0,
                         pool->out_of_memory};
    pthread_cond_broadcast(&pool->directed);
    pthread_mutex_unlock(&pool->lock);
    return status;
}

void pool_stop(Pool *pool) {
    if (!pool) return;
    pool_direct(pool, (PoolOrders){.interrupt = true});
    for (uint32_t i = 0; i < pool->started; i++) {
        pthread_join(pool->workers[i].thread, NULL);
        runner_free(&pool->workers[i].runner);
    }
    pthread_cond_destroy(&pool->ready);
    pthread_cond_destroy(&pool->directed);
    pthread_mutex_destroy(&pool->lock);
    free(pool->outbox.items);
    free(pool);
}
