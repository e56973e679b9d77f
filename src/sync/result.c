/* A run's result, put together from all lanes of all ranks. Every rank gets the whole of it. */
#include "base/hash.h"
#include "kernel/metric.h"
#include "sync/engine.h"
#include "sync/signals.h"
#include "sync/sums.h"

#include <math.h>
#include <stdlib.h>

/* Metrics */

static OrrTime reading_time(const OrrRun *run) { return run->time < 0 ? 0 : run->time; }

static int rank_of(const OrrRun *run, uint32_t entity) {
    return owner_of(run->placement.owners, entity) / run->options.workers;
}

static int last_rank_of(const OrrRun *run, const Group *group) {
    return rank_of(run, group->first + group->count - 1);
}

static void broadcast(const OrrCluster *cluster, int from, void *bytes, size_t size) {
    size_t sizes[cluster->size];
    void *all = cluster->gather(cluster->state, bytes, cluster->rank == from ? size : 0, sizes);
    memcpy(bytes, all, size);
    free(all);
}

/* Members pool in the order of their numbers, so a group that spans ranks is passed along them. It
 * is collective if `shared`; otherwise the whole group is in this rank. */
static void pool_members(const OrrRun *run, const Reading *reading, bool shared, Pooled *pooled) {
    const Group *group = reading->metric->component->group;
    size_t size = metric_pooled_size(reading);
    memset(pooled, 0, size);
    for (int rank = rank_of(run, group->first); rank <= last_rank_of(run, group); rank++) {
        if (rank == run_rank(run)) metric_pool(reading, pooled);
        if (shared) broadcast(run->options.cluster, rank, pooled, size);
    }
}

static Reading reading_of(const OrrRun *run, size_t metric) {
    return (Reading){&run->world, &run->model->metrics[metric], reading_time(run)};
}

static double read_metric(const OrrRun *run, Reading reading, bool shared) {
    if (reading.metric->component->group->remote) return NAN;
    Pooled pooled;
    pool_members(run, &reading, shared, &pooled);
    return metric_value(&reading, &pooled);
}

bool run_read_shape(OrrRun *run, size_t metric, OrrShape *shape) {
    Reading reading = reading_of(run, metric);
    reading.shape = true;
    if (reading.metric->metric->source != ORR_FROM_HISTOGRAM) return false;
    if (reading.metric->component->group->remote) return false;
    Pooled pooled;
    pool_members(run, &reading, run->options.cluster != NULL, &pooled);
    return metric_shape(&reading, &pooled, shape);
}

double run_read_signal(OrrRun *run, size_t metric, uint32_t member) {
    Reading reading = reading_of(run, metric);
    reading.signal = true;
    reading.alone = member != ORR_ALL_MEMBERS;
    reading.member = member;
    return read_metric(run, reading, run->options.cluster != NULL);
}

/* The signals of those that are chosen, or else the values of all. */
typedef struct Selection {
    size_t count;
    const size_t *chosen;
} Selection;

static Reading selected_reading(const OrrRun *run, Selection selection, size_t i) {
    Reading reading = reading_of(run, selection.chosen ? selection.chosen[i] : i);
    reading.signal = selection.chosen != NULL;
    return reading;
}

static void gather_selection(const OrrRun *run, Selection selection, size_t own, double *values) {
    const OrrCluster *cluster = run->options.cluster;
    size_t sizes[cluster->size];
    const double *next[cluster->size];
    double *all = cluster->gather(cluster->state, values, own * sizeof *values, sizes);
    for (int rank = 0; rank < cluster->size; rank++)
        next[rank] = rank == 0 ? all : next[rank - 1] + sizes[rank - 1] / sizeof *all;
    for (size_t i = 0; i < selection.count; i++) {
        const Group *group = selected_reading(run, selection, i).metric->component->group;
        values[i] = *next[last_rank_of(run, group)]++;
    }
    free(all);
}

/* Each rank reads the metrics of the groups that end in it. */
static void read_selection(const OrrRun *run, Selection selection, double *values) {
    size_t count = 0;
    for (size_t i = 0; i < selection.count; i++) {
        Reading reading = selected_reading(run, selection, i);
        const Group *group = reading.metric->component->group;
        bool shared = rank_of(run, group->first) != last_rank_of(run, group);
        bool own = last_rank_of(run, group) == run_rank(run);
        double value = shared || own ? read_metric(run, reading, shared) : 0;
        if (own) values[count++] = value;
    }
    if (run->options.cluster) gather_selection(run, selection, count, values);
}

void run_read_signals(OrrRun *run, size_t count, const size_t *metrics, double *values) {
    for (size_t i = 0; i < count; i++) values[i] = NAN;
    if (run_is_sound(run)) read_selection(run, (Selection){count, metrics}, values);
}

/* A sum, so that the order of the metrics in a file does not matter. */
uint64_t digest_metrics(const OrrModel *model, const double *values) {
    uint64_t digest = 0;
    for (size_t i = 0; i < model->metric_count; i++) {
        if (model->metrics[i].component->group->remote) continue;
        uint64_t bits = 1; /* any NaN */
        if (!isnan(values[i])) memcpy(&bits, &(double){values[i] + 0.0}, sizeof bits);
        digest += hash_pair(hash_text(model->metric_infos[i].name), bits);
    }
    return digest;
}

/* Everything else: each rank fills in a result of its own, and those are merged. */

static void add_busy_entity(OrrProfile *profile, const OrrBusyEntity *entity) {
    size_t place = profile->busiest_count;
    if (place < COUNT_OF(profile->busiest)) profile->busiest_count++;
    for (; place > 0 && profile->busiest[place - 1].events < entity->events; place--) {
        if (place < COUNT_OF(profile->busiest))
            profile->busiest[place] = profile->busiest[place - 1];
    }
    if (place < COUNT_OF(profile->busiest)) profile->busiest[place] = *entity;
}

void profile_add_costs(OrrProfile *into, const OrrProfile *from) {
    into->rounds += from->rounds;
    into->messages += from->messages;
    into->anti_messages += from->anti_messages;
    into->rollbacks_by_straggler += from->rollbacks_by_straggler;
    into->rollbacks_by_cancellation += from->rollbacks_by_cancellation;
    into->rollbacks_by_engine += from->rollbacks_by_engine;
    into->coasted += from->coasted;
    into->sends_kept += from->sends_kept;
    into->saved_bytes += from->saved_bytes;
    into->entities_moved += from->entities_moved;
    into->waiting_seconds += from->waiting_seconds;
    if (from->peak_memory > into->peak_memory) into->peak_memory = from->peak_memory;
}

void profile_add(OrrProfile *into, const OrrProfile *from) {
    profile_add_costs(into, from);
    if (from->critical_path > into->critical_path) into->critical_path = from->critical_path;
    for (size_t i = 0; i < from->busiest_count; i++) add_busy_entity(into, &from->busiest[i]);
}

typedef struct Survey {
    const World *world;
    OrrResult *result;
} Survey;

static void survey_entity(void *context, const Group *group, uint32_t number, Entity *entity) {
    const Survey *survey = context;
    OrrResult *result = survey->result;
    if (group->remote) return;
    result->digest += hash_pair(entity->identity, entity->digest);
    result->random = result->random || world_entity_is_random(survey->world, group, entity);
    if (!survey->world->profile || !entity->has_arena) return;
    const Arena *arena = entity_arena(entity);
    OrrProfile *profile = &result->profile;
    if (arena->depth > profile->critical_path) profile->critical_path = arena->depth;
    if (arena->events <= profile->busiest[COUNT_OF(profile->busiest) - 1].events) return;
    OrrBusyEntity busy = {.events = arena->events};
    world_name(group, number, NULL, busy.name, sizeof busy.name);
    add_busy_entity(profile, &busy);
}

static void fill_in_own_part(OrrRun *run, OrrResult *result) {
    world_visit(&run->world, survey_entity, &(Survey){&run->world, result});
    result->profile.peak_memory = run->budget.peak;
    for (int i = 0; i < run->lane_count; i++) {
        Lane *lane = run->lanes[i];
        lane->profile.waiting_seconds = (double)lane->waited * 1e-9;
        profile_add(&result->profile, &lane->profile);
        result->rolled_back += lane->rolled_back;
    }
}

static void merge_ranks(const OrrCluster *cluster, OrrResult *result) {
    size_t sizes[cluster->size];
    unsigned char *all = cluster->gather(cluster->state, result, sizeof *result, sizes);
    memset(result, 0, sizeof *result);
    for (int rank = 0; rank < cluster->size; rank++) {
        const OrrResult *part =
            (const OrrResult *)(const void *)(all + (size_t)rank * sizeof *part);
        result->digest += part->digest;
        result->random |= part->random;
        result->rolled_back += part->rolled_back;
        profile_add(&result->profile, &part->profile);
    }
    free(all);
}

uint64_t orr_join_digest(OrrDigestParts sums) { return hash_pair(sums.entities, sums.metrics); }

uint64_t orr_run_digest(OrrRun *run) {
    run_announce(run, (Call){CALL_DIGEST});
    if (!run_is_sound(run)) return 0;
    OrrResult part = {0};
    world_visit(&run->world, survey_entity, &(Survey){&run->world, &part});
    if (run->options.cluster) merge_ranks(run->options.cluster, &part);
    return part.digest;
}

void orr_run_load(OrrRun *run, OrrLoad *load) {
    run_announce(run, (Call){CALL_LOAD});
    *load = (OrrLoad){run->plan.sync, run->events, (double)run->elapsed * 1e-9,
                      budget_used(&run->budget), (size_t)run->lane_count};
    for (int i = 0; i < run->lane_count; i++) {
        const Lane *lane = run->lanes[i];
        load->workers[i] =
            (OrrWorkerLoad){lane->worker.events, lane->rolled_back, (double)lane->waited * 1e-9};
    }
    const OrrCluster *cluster = run->options.cluster;
    if (!cluster) return;
    size_t sizes[cluster->size];
    void *all = cluster->gather(cluster->state, load->workers,
                                load->worker_count * sizeof *load->workers, sizes);
    size_t total = 0;
    for (int rank = 0; rank < cluster->size; rank++) total += sizes[rank];
    if (total > sizeof load->workers) total = sizeof load->workers;
    memcpy(load->workers, all, total);
    load->worker_count = total / sizeof *load->workers;
    free(all);
}

bool run_is_free_of_errors(const OrrRun *run, OrrError *error) {
    for (int i = 0; i < run->lane_count; i++) {
        const Halt *halt = run->lanes[i]->worker.halts;
        if (halt && key_equal(&halt->key, &run->halt)) *error = halt->error;
    }
    if (run->foreign_halt.error.kind != ORR_ERROR_NONE &&
        key_equal(&run->foreign_halt.key, &run->halt))
        *error = run->foreign_halt.error;
    return orr_cluster_agree(run->options.cluster, error->kind == ORR_ERROR_NONE, error);
}

static OrrEnding ending_of(const OrrRun *run) {
    if (run->halt.time != ORR_NEVER) return ORR_ENDED_BY_STOP;
    bool at_end = run->model->until == ORR_NEVER ? run->empty : run->time == run->model->until;
    if (!at_end) return ORR_ENDED_INTERRUPTED;
    return run->empty ? ORR_ENDED_EMPTY : ORR_ENDED_AT_LIMIT;
}

static OrrSync main_sync(const OrrRun *run) {
    OrrSync sync = run->plan.sync;
    for (OrrSync other = ORR_SYNC_SEQUENTIAL; other < ORR_SYNC_COUNT; other++) {
        if (run->events_by_sync[other] > run->events_by_sync[sync]) sync = other;
    }
    return sync;
}

OrrResult *run_make_result(OrrRun *run) {
    const OrrModel *model = run->model;
    OrrEnding ending = ending_of(run);
    OrrError error = {0};
    if (ending == ORR_ENDED_EMPTY && model->until == ORR_NEVER) run->time = run->last_event;
    run->time = reading_time(run);
    if (run_is_free_of_errors(run, &error) && !run_finish(run)) return NULL;
    if (!run_is_free_of_errors(run, &error)) ending = ORR_ENDED_BY_ERROR;

    OrrResult *result = calloc(1, sizeof *result + model->metric_count * sizeof(double));
    if (!result) run->failure = FAILURE_MEMORY;
    if (!run_agree(run, &(int64_t){0}) || !result) {
        free(result);
        return NULL;
    }
    fill_in_own_part(run, result);
    if (run->options.cluster) merge_ranks(run->options.cluster, result);
    result->ending = ending;
    result->error = error;
    read_selection(run, (Selection){model->metric_count}, result->metrics);
    result->metric_count = model->metric_count;
    result->digest_parts = (OrrDigestParts){result->digest, digest_metrics(model, result->metrics)};
    result->digest = orr_join_digest(result->digest_parts);
    result->time = run->time;
    result->events = run->events;
    result->seconds = (double)run->elapsed * 1e-9;
    result->sync = main_sync(run);
    bool alone = result->sync == ORR_SYNC_SEQUENTIAL;
    result->workers = alone ? 1 : run->lanes_by_sync[result->sync] * run_ranks(run);
    return result;
}
