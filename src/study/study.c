/* Decides how a study's runs share the workers, and runs them. */
#include "study/merge.h"
#include "sync/resources.h"

#include <orrery/cluster.h>

static bool report_at_once(Runner *runner) {
    Combiner *combiner = runner->owner;
    combiner_take(combiner, &runner->journal);
    combiner_poll(combiner, runner->progress);
    return !combiner->interrupted && !combiner->failed;
}

/* One run at a time, with all workers and ranks. */
static void run_in_turn(Combiner *combiner) {
    Runner runner = {.study = combiner->study,
                     .options = *combiner->options,
                     .report = report_at_once,
                     .owner = combiner};
    OrrError unused = {0};
    while (orr_cluster_agree(runner.options.cluster, !combiner->interrupted && !combiner->failed,
                             &unused) &&
           combiner->head < combiner->study->job_count) {
        if (!runner_run(&runner, combiner->head)) combiner_fail_memory(combiner);
    }
    runner_free(&runner);
}

static void size_pool(const OrrStudy *study, OrrStudyOptions *options) {
    if (options->memory == 0) options->memory = default_memory(options->cluster);
    if (options->workers == 0) options->workers = default_workers(options->cluster);

    /* What cannot be undone or done twice is unlikely to be safe in two threads at once. */
    if (study->irreversible) options->workers = 1;

    uint64_t ranks = options->cluster ? (uint64_t)options->cluster->size : 1;
    uint64_t jobs = (study->job_count + ranks - 1) / ranks;
    if (jobs < (uint64_t)options->workers) options->workers = (int)jobs;
}

/* Collective, since only rank 0's pilot has peers. */
static bool takes_whole_runs(const OrrStudy *study, const OrrStudyOptions *options) {
    const OrrSteering *steering = options->steering;
    if (steering && !orr_cluster_agree(options->cluster, !steering->every_run, &(OrrError){0}))
        return false;
    if (options->sync != ORR_SYNC_AUTO && options->sync != ORR_SYNC_SEQUENTIAL) return false;
    if (study->job_count > 1) return true;

    /* Ranks that have no part in the one run would only hold it up at each of its steps. */
    return options->cluster && (options->sync == ORR_SYNC_SEQUENTIAL || !study->divisible);
}

OrrStudyResult *orr_study_run(const OrrStudy *study, const OrrStudyOptions *options,
                              OrrError *error) {
    OrrStudyOptions chosen = options ? *options : (OrrStudyOptions){0};
    if (chosen.workers < 0 || chosen.workers > ORR_MAX_WORKERS) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, "cannot use %d workers; use 1 to %d",
                      chosen.workers, ORR_MAX_WORKERS);
        return NULL;
    }
    bool pooled = takes_whole_runs(study, &chosen);
    if (pooled) size_pool(study, &chosen);
    Combiner combiner;
    combiner_start(&combiner, study, &chosen);
    if (pooled) {
        merge_pooled_jobs(&combiner);
    } else {
        run_in_turn(&combiner);
    }
    return combiner_finish(&combiner, error);
}
