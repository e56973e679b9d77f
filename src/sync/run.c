/* The public face of a run. */
#include "base/fail.h"
#include "sync/engine.h"
#include "sync/resources.h"

#include <math.h>
#include <stdlib.h>

const char *orr_sync_name(OrrSync sync) {
    static const char *const names[ORR_SYNC_COUNT] = {
        "auto", "sequential", "buckets", "breathing-buckets", "time-warp", "breathing-warp"};
    return (unsigned)sync < ORR_SYNC_COUNT ? names[sync] : "unknown";
}

const char *orr_ending_name(OrrEnding ending) {
    static const char *const names[] = {"time limit", "no events left", "stopped", "error",
                                        "interrupted"};
    return (unsigned)ending < COUNT_OF(names) ? names[ending] : "unknown";
}

static bool refuse_without_lookahead(const OrrModel *model, OrrError *error) {
    const Group *group = model->groups;
    while (group->lookahead > 0 || group->remote) group++;
    const Component *component = group->components;
    for (; component + 1 < group->components + group->component_count; component++) {
        OrrLookahead *lookahead = component->type->lookahead;
        if (!lookahead || lookahead(group->image + component->offset) == 0) break;
    }
    return FAIL_INPUT(error, component->place,
                      "buckets needs a lookahead, and %s.%s may send to another entity with no "
                      "delay; give its type a lookahead, or choose auto or time-warp",
                      group->name, component->name);
}

static bool check_options(const OrrModel *model, const OrrRunOptions *options, OrrError *error) {
    OrrPlace nowhere = {0};
    if ((unsigned)options->sync >= ORR_SYNC_COUNT) {
        return FAIL_INPUT(error, nowhere, "there is no sync mode %u; use an OrrSync",
                          (unsigned)options->sync);
    }
    int ranks = options->cluster ? options->cluster->size : 1;
    if (options->workers < 1 || options->workers > ORR_MAX_WORKERS ||
        options->workers > MOST_LANES / ranks) {
        return FAIL_INPUT(error, nowhere,
                          "cannot run on %d workers; use 1 to %d, and at most %d over all ranks",
                          options->workers, ORR_MAX_WORKERS, MOST_LANES);
    }
    if (model->irreversible && options->sync > ORR_SYNC_SEQUENTIAL) {
        return FAIL_INPUT(error, nowhere,
                          "%s may have to undo or repeat events, and this model's cannot be: %s",
                          orr_sync_name(options->sync), model->irreversible);
    }
    if (options->sync == ORR_SYNC_BUCKETS && model->lookahead == 0) {
        return refuse_without_lookahead(model, error);
    }
    return true;
}

/* Ranks must have the same number of lanes, so by default all take that of the most cramped. */
static int common_workers(const OrrCluster *cluster) {
    OrrVote vote = {.keys[0][0] = (uint64_t)default_workers(cluster)};
    cluster_vote(cluster, &vote, true);
    return (int)vote.keys[0][0];
}

static OrrRunOptions with_defaults(const OrrRunOptions *given) {
    OrrRunOptions options = given ? *given : (OrrRunOptions){0};
    if (options.cluster && options.cluster->size == 1) options.cluster = NULL;
    if (options.workers == 0) options.workers = common_workers(options.cluster);
    if (options.memory == 0) options.memory = default_memory(options.cluster);
    return options;
}

OrrRun *orr_run_create(const OrrModel *model, const OrrRunOptions *given, OrrError *error) {
    OrrRunOptions options = with_defaults(given);
    if (!check_options(model, &options, error)) return NULL;
    OrrRun *run = aligned_alloc(_Alignof(OrrRun), sizeof *run);
    if (run) {
        *run = (OrrRun){
            .model = model,
            .options = options,
            .reach = {.window = 1, .optimism = 1},
            .halt = KEY_NEVER,
            .time = -1,
            .exchange = {.decided = GATE_INITIALIZER, .cluster_lock = PTHREAD_MUTEX_INITIALIZER},
            .done = GATE_INITIALIZER,
        };
    }
    bool made = run ? run_inject_commands(run, error) : fail_memory(error);
    if (!orr_cluster_agree(options.cluster, made, error) || !run) {
        if (run) injections_free(&run->injections);
        free(run);
        return NULL;
    }
    budget_init(&run->budget, options.memory);
    tuner_init(&run->tuner, model, &options);
    return run;
}

bool run_is_sound(OrrRun *run) {
    if (!run->started) run_start(run);
    run->started = true;
    return run->error.kind == ORR_ERROR_NONE;
}

bool orr_run_has_ended(const OrrRun *run) {
    return run->halt.time != ORR_NEVER || run->interrupted || run->time >= run->model->until ||
           run->error.kind != ORR_ERROR_NONE;
}

static bool advance(OrrRun *run, OrrTime limit, bool once) {
    if (!run_is_sound(run) || orr_run_has_ended(run)) return false;
    OrrTime until = run->model->until;
    OrrTime before = run->time;
    if (limit > until) limit = until;
    if (limit == ORR_NEVER) limit--;
    run->empty = run->empty && !has_injections(run);
    while (run->time < limit && !run->empty) {
        if (!run_stint(run, limit) || orr_run_has_ended(run)) return false;
        if (once) break;
    }
    if (!run->empty) return true;
    if (until != ORR_NEVER) {
        run->time = limit > before ? limit : before;
        return run->time < until;
    }
    run->time = run->last_event > before ? run->last_event : before;
    return false;
}

static void collect_answers(OrrRun *run) {
    worker_answer(&run->lanes[0]->worker, run->query, run->time < 0 ? 0 : run->time);
}

static bool answer(OrrRun *run, const Inquiry *query) {
    run->query = query;
    run_guarded(run, collect_answers);
    deliver_effects(run);
    return run_agree(run, &(int64_t){0});
}

static bool advance_with_queries(OrrRun *run, OrrTime limit, bool once) {
    const Inquiries *queries = &run->model->queries;
    for (; run->answered < queries->count; run->answered++) {
        const Inquiry *query = &queries->items[run->answered];
        if (query->time > limit) break;
        bool more = run->time >= query->time || advance(run, query->time, once);
        if (!run_is_sound(run) || run->halt.time != ORR_NEVER) return false;
        if (run->time < query->time) return more;
        if (!query->component->group->remote && !answer(run, query)) return false;
    }
    return advance(run, limit, once);
}

bool orr_run_advance(OrrRun *run, OrrTime limit) { return advance_with_queries(run, limit, false); }

bool orr_run_step(OrrRun *run, OrrTime limit) {
    run_announce(run, (Call){CALL_STEP, limit});
    return advance_with_queries(run, limit, true);
}

void orr_run_stop(OrrRun *run) {
    run_announce(run, (Call){CALL_STOP});
    if (!run_is_sound(run) || orr_run_has_ended(run)) return;
    if (run->time < 0) run->time = 0;
    run->halt = (Key){.time = run->time, .sender = UINT64_MAX, .order_and_count = UINT64_MAX};
}

bool orr_run_ask(OrrRun *run, const char *query, OrrError *error) {
    run_announce(run, (Call){CALL_ASK, .bytes = query, .size = strlen(query) + 1});
    Inquiry inquiry;
    if (!find_inquiry(run->model, ORR_TEXT(query), true, &inquiry, error)) return false;
    bool answered = run_is_sound(run);
    if (answered) {
        Worker *worker = &run->lanes[0]->worker;
        worker->on_request = true;
        answered = answer(run, &inquiry);
        worker->on_request = false;
    }
    if (!answered) *error = run->error;
    return answered;
}

OrrTime orr_run_time(const OrrRun *run) { return run->time; }

double orr_run_member_signal(OrrRun *run, size_t metric, uint32_t member) {
    run_announce(run, (Call){CALL_SIGNAL, .number = metric, .port.entity = member});
    if (!run_is_sound(run) || metric >= run->model->metric_count) return NAN;
    return run_read_signal(run, metric, member);
}

double orr_run_signal(OrrRun *run, size_t metric) {
    return orr_run_member_signal(run, metric, ORR_ALL_MEMBERS);
}

bool orr_run_shape(OrrRun *run, size_t metric, OrrShape *shape) {
    run_announce(run, (Call){CALL_SHAPE, .number = metric});
    return run_is_sound(run) && metric < run->model->metric_count &&
           run_read_shape(run, metric, shape);
}

void orr_run_end_detail(OrrRun *run) {
    /* Events that ran with detail might not repeat themselves exactly without it. */
    run_guarded(run, history_forget);
    run->options.detail = run->world.detail = false;
    for (int i = 0; i < run->lane_count; i++)
        worker_set_wants(&run->lanes[i]->worker, false, run->world.watched);
}

void orr_run_end_table(OrrRun *run, const OrrTable *table) {
    run_guarded(run, history_forget);
    const OrrTable **ended = run->world.ended_tables;
    size_t i = 0;
    while (i < ORR_MAX_ENDED_TABLES && ended[i] && ended[i] != table) i++;
    if (i < ORR_MAX_ENDED_TABLES) ended[i] = table;
}

OrrResult *orr_run_finish(OrrRun *run, OrrError *error) {
    OrrResult *result = run_is_sound(run) ? run_make_result(run) : NULL;
    if (!result) *error = run->error;
    run_release(run);
    budget_destroy(&run->budget);
    injections_free(&run->injections);
    foresight_free(&run->foresight);
    free(run);
    return result;
}

OrrResult *orr_run(const OrrModel *model, const OrrRunOptions *options, OrrError *error) {
    OrrRun *run = orr_run_create(model, options, error);
    if (!run) return NULL;
    orr_run_advance(run, ORR_NEVER);
    return orr_run_finish(run, error);
}

void orr_result_destroy(OrrResult *result) { free(result); }
