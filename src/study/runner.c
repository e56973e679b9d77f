#include "study/runner.h"

#include "base/least.h"
#include "study/objective.h"
#include "sync/signals.h"

#include <orrery/cluster.h>

#include <math.h>
#include <stdlib.h>

enum { SIGNALS_AT_ONCE = 512 };
enum { REPORT_BYTES = 64 * 1024, STEPS_BETWEEN_POLLS = 256, PREFETCH_STRIDE = 64 };

/* How often a run with detail is looked at: for its levels, or only to end the detail. */
enum { LOOKS_FOR_LEVELS = 500, LOOKS_FOR_ROWS = 32 };

static bool report(Runner *runner) {
    if (!runner->report(runner)) runner->interrupted = true;
    runner->journal.count = 0;
    return !runner->interrupted && !runner->out_of_memory;
}

static Record *add_record(Runner *runner, RecordKind kind, OrrTime time, size_t body_size) {
    if (runner->journal.count >= REPORT_BYTES) report(runner);
    Record *record = journal_add(&runner->journal, kind, runner->job, body_size);
    if (!record) {
        runner->out_of_memory = true;
        return NULL;
    }
    record->time = time;
    return record;
}

static bool keeps_drawn_row(Runner *runner, OrrLayerKind layer, OrrTime time) {
    size_t *left = &runner->drawn_left[layer];
    if (*left > 0 && --*left == 0) {
        Record *record = add_record(runner, RECORD_LAYER_ENDS, time, 0);
        if (record) record->position = layer;
    }
    return *left > 0 && runner->rows_left > 0;
}

/* The bulky tables are cut at a number of rows, however late the model hears of it. */
static bool keeps_row(Runner *runner, const OrrEffect *effect) {
    OrrCell cells[ORR_MAX_COLUMNS];
    OrrLayerKind layer =
        layer_read((Row){effect->source, effect->channel, effect->data, effect->size}, cells);
    if (layer != ORR_LAYER_COUNT) return keeps_drawn_row(runner, layer, effect->time);
    if (runner->rows_left > 0 && --runner->rows_left == 0) {
        add_record(runner, RECORD_NO_MORE_DETAIL, effect->time, 0);
    }
    return runner->rows_left > 0 || (strcmp(effect->channel, orr_state_table.name) != 0 &&
                                     strcmp(effect->channel, orr_history_table.name) != 0);
}

static void add_row(Runner *runner, const OrrEffect *effect) {
    size_t source_size = strlen(effect->source) + 1;
    size_t table_size = strlen(effect->channel) + 1;
    Record *record =
        add_record(runner, RECORD_ROW, effect->time, source_size + table_size + effect->size);
    if (!record) return;
    record->row_size = effect->size;
    char *next = mempcpy(record->body, effect->source, source_size);
    memcpy(mempcpy(next, effect->channel, table_size), effect->data, effect->size);
}

static void on_effect(void *user, const OrrEffect *effect) {
    const Runner *runner = user;
    if (runner->flight) runner->options.steering->effect(runner->flight, effect);
    if (effect->unrecorded) return;
    if (effect->kind == ORR_EFFECT_ROW && keeps_row(user, effect)) add_row(user, effect);
    if (effect->kind != ORR_EFFECT_TEXT && effect->kind != ORR_EFFECT_POINT) return;
    bool line = effect->kind == ORR_EFFECT_TEXT;
    const char *tail = line ? effect->data : effect->channel;
    size_t source_length = strlen(effect->source);
    size_t tail_size = strlen(tail) + 1;
    Record *record = add_record(user, line ? RECORD_LINE : RECORD_POINT, effect->time,
                                source_length + 1 + tail_size);
    if (!record) return;
    memcpy(record->body, effect->source, source_length);
    record->body[source_length] = line ? '\0' : '.';
    memcpy(record->body + source_length + 1, tail, tail_size);
    if (!line) memcpy(&record->value, effect->data, sizeof record->value);
}

static void note_time(Runner *runner, OrrTime time) {
    if (time <= 0) return;
    runner->progress.seconds = (double)time / runner->plan->ticks_per_second;
    if (time <= runner->until && runner->until != ORR_NEVER) {
        runner->progress.fraction = (double)time / (double)runner->until;
    }
}

static bool on_progress(void *user, const OrrProgress *progress) {
    Runner *runner = user;
    runner->progress.events = progress->events;
    note_time(runner, progress->time);
    return report(runner);
}

static bool on_hold(void *user, OrrTime time) {
    note_time(user, time);
    return report(user);
}

static void on_thread(void *user, const OrrContext *sim) {
    const Runner *runner = user;
    if (runner->options.on_thread) runner->options.on_thread(runner->options.user, sim);
}

/* Every rank of the run reads them, also one that has no `bytes` to put them in. */
static void copy_signals(OrrRun *run, MetricList metrics, void *bytes) {
    double values[SIGNALS_AT_ONCE];
    for (size_t done = 0, count = 0; done < metrics.count; done += count) {
        count = (size_t)least_of((int64_t)(metrics.count - done), SIGNALS_AT_ONCE);
        run_read_signals(run, count, metrics.items + done, values);
        if (bytes) bytes = mempcpy(bytes, values, count * sizeof *values);
    }
}

static void read_signals(Runner *runner, OrrRun *run, RecordKind kind, MetricList metrics) {
    Record *record = add_record(runner, kind, orr_run_time(run), metrics.count * sizeof(double));
    copy_signals(run, metrics, record ? record->body : NULL);
}

static void take_samples(Runner *runner, OrrRun *run) {
    MetricList signals = {runner->study->signals.count, runner->plan->signals};
    read_signals(runner, run, RECORD_SAMPLES, signals);
}

static void take_levels(Runner *runner, OrrRun *run) {
    MetricList levels = runner->plan->levels.metrics;
    if (levels.count > 0 && orr_run_time(run) >= 0)
        read_signals(runner, run, RECORD_LEVELS, levels);
}

static void take_shapes(Runner *runner, OrrRun *run) {
    MetricList metrics = runner->plan->shapes.metrics;
    for (size_t i = 0; i < metrics.count; i++) {
        OrrShape shape;
        if (!orr_run_shape(run, metrics.items[i], &shape)) continue;
        Record *record = add_record(runner, RECORD_SHAPE, 0, sizeof shape);
        if (!record) continue;
        record->position = i;
        memcpy(record->body, &shape, sizeof shape);
    }
}

/* A run in short steps may never reach a poll of its own. */
static bool may_go_on(Runner *runner, OrrTime time) {
    OrrError unused = {0};
    note_time(runner, time);
    return orr_cluster_agree(runner->options.cluster, report(runner), &unused);
}

/* Only the result tells whether a run that has just ended came as far as the grid's next point, or
 * was stopped, which is a point of its own. */
static OrrResult *finish_at_grid_point(Runner *runner, OrrRun *run, OrrTime time, OrrError *error) {
    size_t count = runner->plan->sample_every ? runner->study->signals.count : 0;
    double *values = calloc(count + 1, sizeof *values);
    runner->out_of_memory |= !values;
    copy_signals(run, (MetricList){count, runner->plan->signals}, values);
    OrrResult *result = orr_run_finish(run, error);
    if (count && values && result &&
        (result->time >= time || result->ending == ORR_ENDED_BY_STOP)) {
        Record *record = add_record(runner, RECORD_SAMPLES, result->time, count * sizeof *values);
        if (record) memcpy(record->body, values, count * sizeof *values);
    }
    free(values);
    return result;
}

/* These two do what is due at `time`, and return the next such time, or ORR_NEVER. */

static OrrTime sample(Runner *runner, OrrRun *run, OrrTime time) {
    OrrTime every = runner->plan->sample_every;
    if (runner->until == ORR_NEVER &&
        (uint64_t)(time / every) == study_sample_share(runner->study)) {
        add_record(runner, RECORD_CUT, time, 0);
        return ORR_NEVER;
    }
    take_samples(runner, run);
    return runner->until - time >= every ? time + every : ORR_NEVER;
}

static void end_full_layers(Runner *runner, OrrRun *run) {
    for (OrrLayerKind layer = 0; layer < ORR_LAYER_COUNT; layer++) {
        OrrError unused = {0};
        if (runner->ended_layers[layer] ||
            orr_cluster_agree(runner->options.cluster, runner->drawn_left[layer] > 0, &unused))
            continue;
        orr_run_end_table(run, layer_rules[layer].table);
        runner->ended_layers[layer] = true;
    }
}

/* Detail ends at one of these times and not as soon as the rows are in, so that what else the model
 * emits with it does not depend on the clock on the wall. Without `until`, the steps grow. */
static OrrTime look(Runner *runner, OrrRun *run, OrrTime time) {
    OrrError unused = {0};
    bool has_levels = runner->plan->levels.metrics.count > 0;
    take_levels(runner, run);
    end_full_layers(runner, run);
    if (!orr_cluster_agree(runner->options.cluster, runner->rows_left > 0, &unused)) {
        orr_run_end_detail(run);
        if (!has_levels) return ORR_NEVER;
    }
    OrrTime looks = has_levels ? LOOKS_FOR_LEVELS : LOOKS_FOR_ROWS;
    OrrTime step = runner->until / looks + 1;
    if (runner->until == ORR_NEVER) {
        step = time / (looks / 4) + (OrrTime)fmin(ceil(runner->plan->ticks_per_second), 0x1p60);
    }
    return runner->until - time > step ? time + step : ORR_NEVER;
}

static bool advance(Runner *runner, OrrRun *run, OrrTime time) {
    const OrrSteering *steering = runner->options.steering;
    if (steering && runner->flight) return steering->advance(runner->flight, time);
    return orr_run_advance(run, time);
}

static OrrResult *run_in_steps(Runner *runner, OrrRun *run, OrrError *error) {
    OrrTime sample_at = runner->plan->sample_every ? 0 : ORR_NEVER;
    OrrTime look_at = runner->detailed ? 0 : ORR_NEVER;
    for (uint64_t step = 1;; step++) {
        OrrTime time = sample_at < look_at ? sample_at : look_at;
        if (!advance(runner, run, time) || time == ORR_NEVER) break;
        if (time == sample_at) sample_at = sample(runner, run, time);
        if (time == look_at) look_at = look(runner, run, time);
        if (step % STEPS_BETWEEN_POLLS == 0 && !may_go_on(runner, time)) break;
    }
    if (runner->flight && runner->options.steering) runner->options.steering->land(runner->flight);
    if (runner->detailed) {
        take_levels(runner, run);
        take_shapes(runner, run);
    }
    return finish_at_grid_point(runner, run, sample_at, error);
}

static const OrrModel *select_model(Runner *runner, OrrError *error) {
    const OrrStudy *study = runner->study;
    const Case *plan = study_case_of(study, runner->job);
    if (plan != runner->plan) {
        orr_model_destroy(runner->built);
        runner->built = NULL;
        runner->plan = plan;
        /* A short run would otherwise wait for each line of a model that has long left the cache.
         */
        for (size_t i = 0; i < plan->memory_size; i += PREFETCH_STRIDE)
            __builtin_prefetch(plan->memory + i);
    }
    if (plan->model) return plan->model;
    if (!runner->built) runner->built = study_build(study, plan, error);
    return runner->built;
}

static void allow_detail(Runner *runner) {
    const OrrStudy *study = runner->study;
    ptrdiff_t variant = runner->plan - study->cases;
    runner->detailed = runner->options.detail && runner->job == runner->plan->first_job &&
                       variant < ORR_MAX_DETAILED_CASES;
    runner->rows_left = runner->detailed ? study_detail_share(study) + 1 : 0;
    bool pictured = runner->detailed && variant < ORR_MAX_PICTURED_CASES;
    for (OrrLayerKind layer = 0; layer < ORR_LAYER_COUNT; layer++) {
        runner->drawn_left[layer] = pictured ? layer_intake(layer, study->case_count) + 1 : 0;
        runner->ended_layers[layer] = false;
    }
}

static OrrResult *run_job(Runner *runner, OrrError *error) {
    const OrrModel *model = select_model(runner, error);
    if (!orr_cluster_agree(runner->options.cluster, model != NULL, error)) return NULL;
    runner->until = orr_model_until(model);
    allow_detail(runner);
    OrrRunOptions options = {.seed = runner->plan->variant.seed,
                             .replication = (uint32_t)(runner->job - runner->plan->first_job),
                             .sync = runner->options.sync,
                             .workers = runner->options.workers,
                             .memory = runner->options.memory,
                             .detail = runner->detailed,
                             .profile = runner->options.profile,
                             .cluster = runner->options.cluster,
                             .user = runner,
                             .on_effect = on_effect,
                             .on_progress = on_progress,
                             .on_thread = on_thread};
    OrrRun *run = orr_run_create(model, &options, error);
    if (!run) return NULL;
    const OrrStudy *study = runner->study;
    const OrrSteering *steering = runner->options.steering;
    OrrVoyage voyage = {run,
                        model,
                        runner->job,
                        study->job_count,
                        (size_t)(runner->plan - study->cases),
                        options.replication,
                        options.seed};
    runner->flight = NULL;
    if (steering)
        steering->begin(steering->pilot, &voyage, (Poll){on_hold, runner}, &runner->flight);
    OrrResult *result = run_in_steps(runner, run, error);
    if (steering && runner->flight) steering->end(runner->flight, result);
    runner->flight = NULL;
    return result;
}

static Record *add_last_record(Runner *runner, RecordKind kind, const void *body, size_t size) {
    Record *record = add_record(runner, kind, 0, size);
    if (record) memcpy(record->body, body, size);
    return record;
}

static bool end_job(Runner *runner) {
    if (runner->out_of_memory) return false;
    runner->progress = (JobProgress){0};
    report(runner);
    return true;
}

bool runner_close(Runner *runner, const OrrResult *result) {
    size_t size = sizeof *result + result->metric_count * sizeof(double);
    Record *record = add_last_record(runner, RECORD_RESULT, result, size);
    const Case *plan = runner->plan;
    if (record) {
        record->value = objective_value(runner->study->objective, plan->costs,
                                        plan->model ? plan->model : runner->built, result->metrics);
    }
    return end_job(runner);
}

bool runner_run(Runner *runner, uint64_t job) {
    runner->job = job;
    runner->interrupted = false;
    OrrError error;
    OrrResult *result = run_job(runner, &error);
    if (!result) add_last_record(runner, RECORD_FAILURE, &error, sizeof error);
    bool reported = result ? runner_close(runner, result) : end_job(runner);
    orr_result_destroy(result);
    return reported;
}

void runner_open(Runner *runner, uint64_t job) {
    runner->job = job;
    runner->plan = study_case_of(runner->study, job);
    allow_detail(runner);
}

void runner_relay(Runner *runner, const Record *record) {
    if (record->kind == RECORD_ROW) {
        Row row = row_of(record);
        OrrEffect effect = {ORR_EFFECT_ROW, record->time, row.source,
                            row.table,      row.data,     row.size};
        if (!keeps_row(runner, &effect)) return;
    } else if (record->kind == RECORD_NO_MORE_DETAIL || record->kind == RECORD_LAYER_ENDS) {
        size_t *left = record->kind == RECORD_LAYER_ENDS ? &runner->drawn_left[record->position]
                                                         : &runner->rows_left;
        if (*left == 0) return;
        *left = 0;
    }
    Record *copy = add_record(runner, record->kind, record->time, record->size - sizeof *record);
    if (!copy) return;
    memcpy(copy, record, record->size);
    copy->job = runner->job;
}

void runner_free(Runner *runner) {
    orr_model_destroy(runner->built);
    free(runner->journal.items);
}
