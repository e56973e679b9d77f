/* When memory or threads give out between stints, or a lane has failed in one. A rank notes that in
 * run->failure and goes on to the next vote, where all hear of it. */
#include "sync/engine.h"

#include <stdio.h>

enum { MAX_FAILURE, MAX_TIME };
enum { SUM_PLACEMENTS };

static void describe_lack_of_memory(OrrRun *run) {
    char where[320] = "";
    for (int i = 0; i < run->lane_count && !where[0]; i++) {
        const OrrContext *sim = &run->lanes[i]->worker.sim;
        char name[256];
        if (run->lanes[i]->failure != FAILURE_MEMORY) continue;
        snprintf(where, sizeof where, ", in %s at %s", orr_component_name(sim, name, sizeof name),
                 time_text(sim, sim->now).text);
    }
    orr_error_set(&run->error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                  "the model needs more than the %.4g MB of memory that this run may use%s; "
                  "raise the limit with --memory, or look for %s",
                  (double)run->options.memory / 1e6, where,
                  *where ? "a queue that grows without bound"
                         : "a `count` that is too large, or a queue that grows without bound");
}

static void describe_failure(OrrRun *run, Failure failure) {
    if (failure == FAILURE_MEMORY) {
        describe_lack_of_memory(run);
    } else if (failure == FAILURE_THREADS) {
        orr_error_set(&run->error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                      "the system would not start %d threads; ask for fewer workers",
                      tuner_plan(&run->tuner).lanes);
    } else if (failure == FAILURE_DISK) {
        orr_error_set(&run->error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                      "cannot keep the run's input in a temporary file; make room in /tmp");
    } else {
        orr_error_set(
            &run->error, ORR_ERROR_MODEL, (OrrPlace){0},
            "an event failed when it was run again after a rollback, though not the first "
            "time; keep all that a handler changes in its struct or in orr_allocate's memory");
    }
}

bool run_agree(OrrRun *run, int64_t *time) {
    for (int i = 0; i < run->lane_count; i++) {
        if (run->lanes[i]->failure > run->failure) run->failure = run->lanes[i]->failure;
    }
    OrrVote vote = {.maxima = {[MAX_FAILURE] = run->failure, [MAX_TIME] = (uint64_t)*time}};
    vote.sums[SUM_PLACEMENTS] = run->placement.changed;
    cluster_vote(run->options.cluster, &vote, run->crowded);
    if (vote.sums[SUM_PLACEMENTS]) placement_share(run);
    *time = (int64_t)vote.maxima[MAX_TIME];
    if (vote.maxima[MAX_FAILURE] == FAILURE_NONE) return true;
    if (run->failure) describe_failure(run, run->failure);
    return orr_cluster_agree(run->options.cluster, !run->failure, &run->error);
}

void run_guarded(OrrRun *run, void (*step)(OrrRun *)) {
    if (run->failure) return;
    if (setjmp(run->escape) == 0) {
        step(run);
    } else {
        run->failure = FAILURE_MEMORY;
    }
}
