/* In each round every rank collects its pool's records and hands them to all the others. So all
 * ranks combine the same records, agree on the head and end in the same round. */
#include "study/merge.h"

#include "base/clock.h"
#include "base/least.h"
#include "study/pool.h"

#include <orrery/cluster.h>

#include <stdio.h>
#include <stdlib.h>

/* What a rank says in a round; it follows its records. */
typedef struct Bulletin {
    PoolStatus pool;
    bool interrupted;
    bool has_input; /* of the first job, said no later than its last record */
} Bulletin;

typedef struct Merger {
    Combiner *combiner;
    const OrrCluster *cluster;
    Journal *slots; /* a ring, for the jobs from the head on */
    size_t slot_count;
    size_t held;       /* bytes in the slots */
    Journal collected; /* this round's */
    Bulletin heard;    /* all ranks' together */
    bool outdated;     /* the jobs after the first have run without its input */

    /* Of the jobs that have ended but are not yet combined; only for showing progress. */
    uint64_t ended_jobs;
    uint64_t ended_events;
} Merger;

static uint64_t events_of(const Record *record) {
    return ((const OrrResult *)record->body)->events;
}

static void file_records(Merger *merger, const unsigned char *records, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const Record *record = record_at(records, offset);
        offset += record->size;
        if (record->job < merger->combiner->head) continue;
        Journal *slot = &merger->slots[record->job % merger->slot_count];
        if (!journal_append(slot, record, record->size)) {
            combiner_fail_memory(merger->combiner);
            return;
        }
        merger->held += record->size;
        if (record->kind != RECORD_RESULT) continue;
        merger->ended_jobs++;
        merger->ended_events += events_of(record);
    }
}

static void clear_slot(Merger *merger, Journal *slot) {
    for (size_t offset = 0; offset < slot->count;) {
        const Record *record = record_at(slot->items, offset);
        offset += record->size;
        if (record->kind != RECORD_RESULT) continue;
        merger->ended_jobs--;
        merger->ended_events -= events_of(record);
    }
    merger->held -= slot->count;
    free(slot->items);
    *slot = (Journal){0};
}

/* Once all pools are drained, a job without records is one that an interruption forestalled. */
static void combine_in_order(Merger *merger) {
    Combiner *combiner = merger->combiner;
    while (combiner->head < combiner->study->job_count && !combiner->failed) {
        uint64_t job = combiner->head;
        Journal *slot = &merger->slots[job % merger->slot_count];
        combiner_take(combiner, slot);
        clear_slot(merger, slot);
        if (combiner->head == job) {
            if (!merger->heard.pool.drained) return;
            combiner_skip_case(combiner);
        }
        merger->outdated = job == 0 && merger->heard.has_input;
        if (merger->outdated) return;
        for (uint64_t i = 1; job + i < combiner->head && i < merger->slot_count; i++) {
            clear_slot(merger, &merger->slots[(job + i) % merger->slot_count]);
        }
    }
}

static void hear(Bulletin *all, const Bulletin *one) {
    all->pool.open.events += one->pool.open.events;
    all->pool.open.fraction += one->pool.open.fraction;
    all->pool.open.seconds += one->pool.open.seconds;
    all->pool.workers += one->pool.workers;
    all->pool.drained = all->pool.drained && one->pool.drained;
    all->interrupted = all->interrupted || one->interrupted;
    all->has_input = all->has_input || one->has_input;
}

/* False if any rank has failed. */
static bool exchange(Merger *merger, Bulletin own) {
    const OrrCluster *cluster = merger->cluster;
    Combiner *combiner = merger->combiner;
    Journal *sent = &merger->collected;
    if (!journal_append(sent, &own, sizeof own)) combiner_fail_memory(combiner);
    combiner->failed = !orr_cluster_agree(cluster, !combiner->failed, &combiner->error);
    if (combiner->failed) return false;
    int ranks = cluster ? cluster->size : 1;
    size_t sizes[ranks];
    sizes[0] = sent->count;
    unsigned char *all =
        cluster ? cluster->gather(cluster->state, sent->items, sent->count, sizes) : sent->items;
    merger->heard = (Bulletin){.pool.drained = true};
    const unsigned char *next = all;
    for (int rank = 0; rank < ranks; next += sizes[rank++]) {
        size_t size = sizes[rank] - sizeof(Bulletin);
        file_records(merger, next, size);
        hear(&merger->heard, (const Bulletin *)(next + size));
    }
    if (cluster) free(all);
    return true;
}

/* A failure takes effect in the round after it, when every rank hears of it. */
static bool run_round(Merger *merger, Pool *pool) {
    Combiner *combiner = merger->combiner;
    Bulletin own = {pool_collect(pool, &merger->collected), combiner->interrupted};
    const OrrSteering *steering = combiner->options->steering;
    own.has_input = steering && steering->has_input(steering->pilot);
    if (own.pool.out_of_memory) combiner_fail_memory(combiner);
    if (!exchange(merger, own)) return false;
    combine_in_order(merger);
    JobProgress open = merger->heard.pool.open;
    open.events += merger->ended_events;
    open.fraction += (double)merger->ended_jobs;
    combiner_poll(combiner, open);
    if (merger->outdated) return false;
    pool_direct(pool, (PoolOrders){combiner->head, merger->held, merger->heard.interrupted});
    return !merger->heard.pool.drained;
}

static void explain_shared_memory(OrrError *error, int workers) {
    if (error->kind != ORR_ERROR_SYSTEM || workers == 1) return;
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used,
             " (%d replications were sharing the memory; fewer workers give each more)", workers);
}

/* From the head on. False if the rest have to be run again. */
static bool merge_from_head(Combiner *combiner) {
    const OrrStudyOptions *options = combiner->options;
    size_t ranks = options->cluster ? (size_t)options->cluster->size : 1;
    Merger merger = {.combiner = combiner,
                     .cluster = options->cluster,
                     .slot_count = JOBS_AHEAD * ranks,
                     .slots = calloc(JOBS_AHEAD * ranks, sizeof(Journal))};
    if (!merger.slots) combiner_fail_memory(combiner);
    Pool *pool = combiner->failed
                     ? NULL
                     : pool_start(combiner->study, options,
                                  (PoolOrders){combiner->head, .interrupt = combiner->interrupted},
                                  &combiner->error);
    combiner->failed = !orr_cluster_agree(options->cluster, pool != NULL, &combiner->error);
    if (!combiner->failed) {
        while (run_round(&merger, pool)) continue;
        OrrStudyResult *result = &combiner->outcome->result;
        uint64_t jobs = combiner->study->job_count;
        result->pooled = jobs > 1;
        result->workers = (int)least_of(merger.heard.pool.workers, (int64_t)jobs);
        if (combiner->failed) explain_shared_memory(&combiner->error, options->workers);
    }
    pool_stop(pool);
    for (size_t i = 0; merger.slots && i < merger.slot_count; i++) free(merger.slots[i].items);
    free(merger.slots);
    free(merger.collected.items);
    return !merger.outdated;
}

/* Before the rest are run again, the ranks learn of each other's last round and get the first job's
 * input. False if any has failed. */
static bool regroup(Combiner *combiner) {
    const OrrCluster *cluster = combiner->options->cluster;
    const OrrSteering *steering = combiner->options->steering;
    combiner->failed = !orr_cluster_agree(cluster, !combiner->failed, &combiner->error);
    if (combiner->failed) return false;
    if (cluster) steering->share_input(steering->pilot, cluster);
    combiner->interrupted = !orr_cluster_agree(cluster, !combiner->interrupted, &(OrrError){0});
    return true;
}

void merge_pooled_jobs(Combiner *combiner) {
    int64_t started = wall_clock();
    if (!merge_from_head(combiner) && regroup(combiner)) merge_from_head(combiner);
    if (!combiner->failed)
        combiner->outcome->result.seconds = (double)(wall_clock() - started) * 1e-9;
}
