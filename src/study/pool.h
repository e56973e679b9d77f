/* Threads that take whole jobs. Rank r of n takes the jobs r, r + n and so on. */
#ifndef STUDY_POOL_H
#define STUDY_POOL_H

#include "study/runner.h"

typedef struct Pool Pool;

/* The workers start no job this many or more, for each rank, beyond the head. */
enum { JOBS_AHEAD = 2048 };

/* What the workers are told after each round. */
typedef struct PoolOrders {
    uint64_t head; /* earlier jobs are no longer wanted */
    size_t held;   /* bytes of the later jobs' records that are waiting for their turn */
    bool interrupt;
} PoolOrders;

typedef struct PoolStatus {
    JobProgress
        open; /* summed over the running jobs; `seconds` is that of the head, if it is one */
    uint32_t workers;
    bool drained; /* no more records will come */
    bool out_of_memory;
} PoolStatus;

/* Starts options->workers threads, which share options->memory. */
Pool *pool_start(const OrrStudy *study, const OrrStudyOptions *options, PoolOrders orders,
                 OrrError *error);

void pool_direct(Pool *pool, PoolOrders orders);

/* Waits until the workers need their records taken, or 20 ms, and swaps them for an empty journal.
 */
PoolStatus pool_collect(Pool *pool, Journal *records);

/* Interrupts what is still running, and frees the pool. Accepts NULL. */
void pool_stop(Pool *pool);

#endif
