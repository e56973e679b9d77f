#include "link/federation/merger.h"

#include "base/clock.h"
#include "base/fail.h"
#include "link/federation/description.h"
#include "link/federation/records.h"
#include "sync/sums.h"

#include <math.h>

static bool combine(Runner *runner) {
    combiner_take(runner->owner, &runner->journal);
    return true;
}

bool merger_start(Merger *merger, json_t *descriptions, const OrrStudyOptions *options,
                  OrrError *error) {
    if (!joint_plan(&merger->joint, descriptions, error)) return false;
    const OrrStudy *study = merger->joint.study;
    Store *store = &merger->joint.store;
    size_t count = json_array_size(descriptions);
    merger->shares = store_allocate(store, count, sizeof *merger->shares);
    merger->result =
        store_allocate(store, 1, sizeof(OrrResult) + study->most_metrics * sizeof(double));
    for (; !store->failed && merger->count < count; merger->count++) {
        merger->shares[merger->count] =
            (Share){text_in(json_array_get(descriptions, merger->count), "federate"),
                    .outcome = store_allocate(store, 1, sizeof(OrrResult))};
    }
    if (store->failed) return fail_memory(error);
    merger->options = *options;
    merger->options.steering = NULL;
    combiner_start(&merger->combiner, study, &merger->options);
    merger->runner = (Runner){study, merger->options, combine, &merger->combiner};
    return true;
}

Share *merger_find(const Merger *merger, const char *name) {
    for (size_t i = 0; i < merger->count; i++) {
        if (strcmp(merger->shares[i].name, name) == 0) return &merger->shares[i];
    }
    return NULL;
}

/* Opening a run */

static size_t place_among(MetricList list, size_t metric) {
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i] == metric) return i;
    }
    return ORR_NO_METRIC;
}

static bool find_places(const Merger *merger, const json_t *part, int list, Places *places) {
    static const char *const keys[LIST_COUNT] = {"metrics", "samples", "levels", "shapes"};
    const Case *plan = merger->runner.plan;
    const MetricList joint[LIST_COUNT] = {
        [LIST_SAMPLES] = {merger->joint.study->signals.count, plan->signals},
        [LIST_LEVELS] = plan->levels.metrics,
        [LIST_SHAPES] = plan->shapes.metrics};
    const json_t *names = json_object_get(part, keys[list]);
    places->count = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const json_t *item = json_array_get(names, i);
        const char *name = list == LIST_METRICS ? text_in(item, "name") : text_of(item);
        OrrError unused;
        size_t place = 0;
        if (!*name || !orr_model_find_metric(plan->model, name, (OrrPlace){0}, &place, &unused)) {
            place = ORR_NO_METRIC;
        } else if (list != LIST_METRICS) {
            place = place_among(joint[list], place);
        }
        if (!ARRAY_PUSH(places, place)) return false;
    }
    return true;
}

static void open_case(Merger *merger) {
    for (size_t site = 0; site < merger->count; site++) {
        const json_t *part =
            model_in(json_array_get(merger->joint.descriptions, site), merger->combiner.current);
        for (int list = 0; list < LIST_COUNT; list++) {
            if (!find_places(merger, part, list, &merger->shares[site].places[list]))
                combiner_fail_memory(&merger->combiner);
        }
    }
}

void merger_open(Merger *merger) {
    if (merger->attempts++ == 0) {
        const Case *before = merger->runner.plan;
        runner_open(&merger->runner, merger->combiner.head);
        if (merger->runner.plan != before) open_case(merger);
        merger->woven = 0;
        merger->halter = NULL;
        merger->began = wall_clock();
    }
    merger->open = true;
    *merger->result = (OrrResult){.ending = ORR_ENDED_EMPTY,
                                  .sync = ORR_SYNC_SEQUENTIAL,
                                  .metric_count = merger->runner.plan->metric_count};
    for (size_t i = 0; i < merger->result->metric_count; i++) merger->result->metrics[i] = NAN;
    for (Share *share = merger->shares; share < merger->shares + merger->count; share++) {
        share->records.count = share->taken = 0;
        share->time = share->events = 0;
        share->ended = false;
        *share->outcome = (OrrResult){.sync = ORR_SYNC_SEQUENTIAL, .workers = 1};
    }
}

/* What the sites report */

static OrrTime least_time(const Merger *merger) {
    OrrTime least = ORR_NEVER;
    for (size_t i = 0; i < merger->count; i++) {
        if (merger->shares[i].time < least) least = merger->shares[i].time;
    }
    return least;
}

static bool keep_records(Share *share, OrrBytes bytes, OrrError *error) {
    Journal *records = &share->records;
    size_t first = records->count;
    if (!journal_append(records, bytes.data, bytes.size)) return fail_memory(error);
    if (bytes.size && !records_are_sound(records->items + first, bytes.size)) {
        records->count = first;
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%s has sent damaged Records; only Orrery can send any", share->name);
    }
    while (first < records->count) {
        const Record *record = record_at(records->items, first);
        if (record->kind == RECORD_RESULT) memcpy(share->outcome, record->body, sizeof(OrrResult));
        first += record->size;
    }
    return true;
}

bool merger_take_progress(Merger *merger, Share *share, const Memo *memo, OrrError *error) {
    if (!merger->open || share->ended) return true;
    if (!keep_records(share, memo->records, error)) return false;
    share->time = memo->time;
    share->events = memo->events;
    OrrTime least = least_time(merger);
    weave_until(merger, merger->halter && merger->halt.time < least ? merger->halt.time : least);
    combine(&merger->runner);
    merger->runner.journal.count = 0;
    return true;
}

void merger_take_halt(Merger *merger, const Share *share, const Memo *memo) {
    if (!merger->open || (merger->halter && !key_is_before(&memo->key, &merger->halt))) return;
    merger->halter = share;
    merger->halt = memo->key;
    orr_error_set(&merger->halt_reason, *memo->reason ? ORR_ERROR_MODEL : ORR_ERROR_NONE,
                  (OrrPlace){0}, "%s", memo->reason);
}

bool merger_take_result(Merger *merger, Share *share, const Memo *memo, OrrError *error) {
    const Places *places = &share->places[LIST_METRICS];
    if (!merger->open || share->ended) return true;
    if ((uint64_t)memo->ending > ORR_ENDED_INTERRUPTED || memo->time < 0 ||
        (memo->metrics.count != places->count && memo->ending != ORR_ENDED_INTERRUPTED)) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%s has sent a wrong Result; give an Ending from 0 to 4, a Time, and the "
                          "%zu Metrics that its Hello names",
                          share->name, places->count);
    }
    for (size_t i = 0; i < memo->metrics.count && i < places->count; i++) {
        if (places->items[i] != ORR_NO_METRIC)
            merger->result->metrics[places->items[i]] = memo->metrics.items[i];
    }
    OrrResult *outcome = share->outcome;
    outcome->ending = (OrrEnding)memo->ending;
    outcome->random = memo->random;
    outcome->digest = memo->digest;
    if (outcome->error.kind == ORR_ERROR_NONE)
        orr_error_set(&outcome->error, ORR_ERROR_MODEL, (OrrPlace){0}, "%s: %s", share->name,
                      memo->reason);
    share->time = memo->time;
    share->events = memo->events;
    share->halt = memo->key;
    share->repeatable = memo->repeatable;
    share->ended = true;
    return true;
}

void merger_lose(Merger *merger, Share *share) {
    if (!merger->open || share->ended) return;
    share->outcome->ending = ORR_ENDED_INTERRUPTED;
    share->ended = true;
}

/* Closing a run */

static bool is_interrupted(const Merger *merger) {
    for (size_t i = 0; i < merger->count; i++) {
        if (merger->shares[i].outcome->ending == ORR_ENDED_INTERRUPTED) return true;
    }
    return false;
}

/* The first site that has not ended at the halt, or NULL. */
static const Share *find_overshooter(const Merger *merger) {
    for (size_t i = 0; merger->halter && i < merger->count; i++) {
        if (!keys_are_equal(&merger->shares[i].halt, &merger->halt)) return &merger->shares[i];
    }
    return NULL;
}

/* Each attempt that fails has found an earlier halt, of which a site has only one. */
static bool can_repeat(const Merger *merger) {
    for (size_t i = 0; i < merger->count; i++) {
        if (!merger->shares[i].repeatable) return false;
    }
    return (size_t)merger->attempts <= merger->count;
}

static void add_share(const Merger *merger, const Share *share, const Share **busiest) {
    OrrResult *result = merger->result;
    const OrrResult *outcome = share->outcome;
    result->digest_parts.entities += outcome->digest;
    result->events += (uint64_t)share->events;
    result->rolled_back += outcome->rolled_back;
    result->random |= outcome->random;
    result->workers += outcome->workers;
    profile_add(&result->profile, &outcome->profile);
    if (share->time > result->time) result->time = share->time;
    if (!*busiest || share->events > (*busiest)->events) *busiest = share;
    if (result->ending == ORR_ENDED_BY_ERROR && share != merger->halter) return;
    if (outcome->ending == ORR_ENDED_EMPTY) return;
    if (outcome->ending == ORR_ENDED_AT_LIMIT && result->ending != ORR_ENDED_EMPTY) return;
    result->ending = outcome->ending;
    if (outcome->ending == ORR_ENDED_BY_ERROR) result->error = outcome->error;
}

static void add_up(Merger *merger) {
    OrrResult *result = merger->result;
    const Share *busiest = NULL;
    for (size_t i = 0; i < merger->count; i++) add_share(merger, &merger->shares[i], &busiest);
    if (busiest) result->sync = busiest->outcome->sync;
    if (merger->halter) result->time = merger->halt.time;
    if (is_interrupted(merger)) {
        result->ending = ORR_ENDED_INTERRUPTED;
        result->time = least_time(merger);
    }
    result->digest_parts.metrics = digest_metrics(merger->runner.plan->model, result->metrics);
    result->digest = orr_join_digest(result->digest_parts);
    result->seconds = (double)(wall_clock() - merger->began) * 1e-9;
}

static void warn_of_overshoot(Merger *merger, const Share *share) {
    Joint *joint = &merger->joint;
    if (joint->overshot) return;
    joint->overshot = true;
    joint->caution = region_format(
        &joint->store.region,
        "%s had gone on when %s ended a run, and the run could not be made again, so its "
        "figures reach further than those of one process would",
        share->name, merger->halter->name);
    if (joint->caution) joint_warn(joint, "", joint->caution, merger->combiner.current);
}

void merger_settle(Merger *merger) {
    for (size_t i = 0; i < merger->count; i++) {
        if (!merger->open || !merger->shares[i].ended) return;
    }
    merger->open = false;
    const Share *overshooter = is_interrupted(merger) ? NULL : find_overshooter(merger);
    if (overshooter && can_repeat(merger)) return;
    if (overshooter) warn_of_overshoot(merger, overshooter);
    add_up(merger);
    weave_to_end(merger, merger->result->time);
    merger->attempts = 0;
    if (!runner_close(&merger->runner, merger->result)) combiner_fail_memory(&merger->combiner);
}

JobProgress merger_progress(const Merger *merger) {
    JobProgress progress = {0};
    if (!merger->open) return progress;
    const Case *plan = merger->runner.plan;
    OrrTime until = orr_model_until(plan->model);
    double least = fmax(0, (double)least_time(merger));
    for (size_t i = 0; i < merger->count; i++)
        progress.events += (uint64_t)merger->shares[i].events;
    progress.seconds = least / plan->ticks_per_second;
    progress.fraction = until == ORR_NEVER || until == 0 ? 0 : least / (double)until;
    return progress;
}

OrrStudyResult *merger_finish(Merger *merger, OrrError *error) {
    OrrStudyResult *result = combiner_finish(&merger->combiner, error);
    if (result) result->warnings = orr_study_warnings(merger->joint.study);
    return result;
}

void merger_free(Merger *merger) {
    for (Share *share = merger->shares; share && share < merger->shares + merger->count; share++) {
        for (int list = 0; list < LIST_COUNT; list++) free(share->places[list].items);
        free(share->records.items);
    }
    free(merger->samples.record.items);
    free(merger->samples.sites.items);
    free(merger->levels.record.items);
    free(merger->levels.sites.items);
    free(merger->shapes.items);
    runner_free(&merger->runner);
    joint_free(&merger->joint);
}
