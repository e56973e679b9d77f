/* Finds state that a model keeps outside its entities, by undoing events that needed no undoing. */
#include "base/clock.h"
#include "base/fail.h"
#include "kernel/model.h"
#include "study/plan.h"

#include <stdlib.h>

enum {
    FEWEST_EVENTS = 100,
    MOST_EVENTS = 200000,
    WANTED_TIME = 500 * MILLISECOND,
    LONGEST_TRIAL = 2000 * MILLISECOND,
    DEFAULT_WORKERS = 2
};

typedef struct Checker {
    const Case *plan;
    OrrStudyOptions options;
    uint64_t most_events; /* a run is interrupted beyond these */
    int64_t deadline;     /* or 0 */
    bool late;            /* the latest run was left at the deadline */
    OrrError *error;
} Checker;

static bool on_progress(void *user, const OrrProgress *progress) {
    Checker *checker = user;
    if (progress->time < 0) return true;

    /* However slow the machine, a check of fewer events would show too little. */
    checker->late = checker->deadline > 0 && wall_clock() > checker->deadline &&
                    progress->events >= FEWEST_EVENTS;
    return progress->events <= checker->most_events;
}

static void on_thread(void *user, const OrrContext *sim) {
    const Checker *checker = user;
    if (checker->options.on_thread) checker->options.on_thread(checker->options.user, sim);
}

static OrrResult *run_up_to(Checker *checker, OrrTime limit, OrrSync sync) {
    bool forced = sync == ORR_SYNC_TIME_WARP;
    int workers = checker->options.workers ? checker->options.workers : DEFAULT_WORKERS;
    OrrRunOptions options = {.seed = checker->plan->variant.seed,
                             .sync = sync,
                             .workers = forced ? workers : 1,
                             .memory = checker->options.memory,
                             .force_rollbacks = forced,
                             .user = checker,
                             .on_progress = on_progress,
                             .on_thread = on_thread};
    OrrRun *run = orr_run_create(checker->plan->model, &options, checker->error);
    if (!run) return NULL;
    checker->late = false;
    for (bool more = true; more;) {
        more = orr_run_step(run, limit) && orr_run_time(run) < limit && !checker->late;
    }
    return orr_run_finish(run, checker->error);
}

/* Each forced rollback copies its entity, so a model with a huge one gets fewer events. */
static uint64_t wanted_events(const OrrModel *model) {
    const uint64_t copied_bytes = (uint64_t)1 << 32;
    uint64_t events = MOST_EVENTS;
    for (size_t i = 0; i < model->group_count; i++) {
        uint64_t affordable = copied_bytes / model->groups[i].stride;
        if (affordable < events) events = affordable;
    }
    return events < FEWEST_EVENTS ? FEWEST_EVENTS : events;
}

/* A first run shows how far the wanted events reach. It is polled too rarely to stop there, so the
 * reference is a second run, to a time that the others can be given too. */
static OrrResult *run_reference(Checker *checker, OrrTime *limit) {
    uint64_t wanted = wanted_events(checker->plan->model);
    checker->most_events = wanted;
    checker->deadline = wall_clock() + WANTED_TIME;
    *limit = ORR_NEVER;
    OrrResult *probe = run_up_to(checker, ORR_NEVER, ORR_SYNC_SEQUENTIAL);
    checker->deadline = 0;
    if (!probe) return NULL;

    /* A model that has gone astray may never reach the limit. */
    checker->most_events = 2 * probe->events + MOST_EVENTS;
    bool too_long = probe->events > 2 * wanted;
    if (probe->ending == ORR_ENDED_BY_ERROR ||
        (probe->ending != ORR_ENDED_INTERRUPTED && !too_long)) {
        return probe;
    }
    OrrTime reached = probe->time > 0 ? probe->time : 0;
    double share = too_long ? (double)wanted / (double)probe->events : 1;
    orr_result_destroy(probe);

    /* A model that starts empty has few of its events early on. */
    for (;;) {
        *limit = share < 1 ? (OrrTime)((double)reached * share) : reached;
        OrrResult *reference = run_up_to(checker, *limit, ORR_SYNC_SEQUENTIAL);
        if (!reference || share >= 1 || reference->events >= wanted / 8) return reference;
        orr_result_destroy(reference);
        share *= 4;
    }
}

static bool agree(const OrrResult *first, const OrrResult *second) {
    return first->digest == second->digest && first->ending == second->ending;
}

/* An arena's size is not known beforehand. If a large one makes the rollbacks too slow, the
 * reference is made again, as far as the trial got. */
static bool run_trial(Checker *checker, OrrTime *limit, OrrCheck *check) {
    checker->deadline = wall_clock() + LONGEST_TRIAL;
    check->trial = run_up_to(checker, *limit, ORR_SYNC_TIME_WARP);
    checker->deadline = 0;
    if (!check->trial || !checker->late || check->trial->ending != ORR_ENDED_INTERRUPTED)
        return check->trial != NULL;
    *limit = check->trial->time;
    orr_result_destroy(check->reference);
    check->reference = run_up_to(checker, *limit, ORR_SYNC_SEQUENTIAL);
    check->time = (double)*limit / checker->plan->ticks_per_second;
    return check->reference != NULL;
}

static bool compare_runs(Checker *checker, OrrTime limit, OrrCheck *check) {
    if (!run_trial(checker, &limit, check)) return false;
    if (agree(check->reference, check->trial)) return true;

    /* Rollback is only to blame if the model repeats itself without it. */
    OrrResult *repeat = run_up_to(checker, limit, ORR_SYNC_SEQUENTIAL);
    if (!repeat) return false;
    if (agree(check->reference, repeat)) {
        check->finding = ORR_CHECK_DIVERGED;
        orr_result_destroy(repeat);
        return true;
    }
    check->finding = ORR_CHECK_UNREPEATABLE;
    orr_result_destroy(check->trial);
    check->trial = repeat;
    return true;
}

static bool run_check(Checker *checker, OrrCheck *check) {
    OrrTime limit = 0;
    check->reference = run_reference(checker, &limit);
    if (!check->reference) return false;
    check->time = (double)check->reference->time / checker->plan->ticks_per_second;
    if (check->reference->ending == ORR_ENDED_BY_ERROR) {
        check->finding = ORR_CHECK_MODEL_ERROR;
        return true;
    }
    if (check->reason) {
        check->finding = ORR_CHECK_IRREVERSIBLE;
        return true;
    }
    return compare_runs(checker, limit, check);
}

OrrCheck *orr_study_check(const OrrStudy *study, const OrrStudyOptions *options, OrrError *error) {
    OrrCheck *check = malloc(sizeof *check);
    if (!check) {
        fail_memory(error);
        return NULL;
    }
    const Case *base = &study->cases[0];
    *check = (OrrCheck){.name = study->name,
                        .reason = base->model->irreversible,
                        .variant_count = study->case_count - 1,
                        .entity_count = orr_model_entity_count(base->model),
                        .requirement_count = study->requirements.count,
                        .metrics = base->metrics};
    Checker checker = {.plan = base, .error = error};
    if (options) checker.options = *options;
    if (run_check(&checker, check)) return check;
    orr_check_destroy(check);
    return NULL;
}

void orr_check_destroy(OrrCheck *check) {
    if (!check) return;
    orr_result_destroy(check->reference);
    orr_result_destroy(check->trial);
    free(check);
}
