#include "study/runner.h"

#include <orrery/cluster.h>

#include <stdlib.h>

enum { REPORT_BYTES = 64 * 1024, SAMPLES_BETWEEN_POLLS = 256 };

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

static void on_effect(void *user, const OrrEffect *effect) {
    if (effect->kind >= ORR_EFFECT_DATA) return;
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

static void on_thread(void *user, const OrrContext *sim) {
    const Runner *runner = user;
    if (runner->options.on_thread) runner->options.on_thread(runner->options.user, sim);
}

/* Returns the record, or NULL. Every rank of the run reads the signals, whatever happens here. */
static Record *take_samples(Runner *runner, OrrRun *run, OrrTime time) {
    size_t count = runner->study->signals.count;
    Record *record = add_record(runner, RECORD_SAMPLES, time, count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double value = orr_run_signal(run, runner->plan->signals[i]);
        if (record) memcpy(record->body + i * sizeof value, &value, sizeof value);
    }
    return record;
}

/* A run in short steps may never reach a poll of its own. */
static bool may_go_on(Runner *runner, OrrTime time) {
    OrrError unused = {0};
    note_time(runner, time);
    return orr_cluster_agree(runner->options.cluster, report(runner), &unused);
}

/* Only the result tells whether a run that has just ended came as far as the grid's next point. */
static OrrResult *finish_at_grid_point(Runner *runner, OrrRun *run, OrrTime time, OrrError *error) {
    const Record *record = orr_run_time(run) >= time ? take_samples(runner, run, time) : NULL;
    size_t size = record ? record->size : 0;
    size_t end = runner->journal.count;
    OrrResult *result = orr_run_finish(run, error);
    if (result && result->time < time && runner->journal.count == end) {
        runner->journal.count -= size;
    }
    return result;
}

static OrrResult *run_and_sample(Runner *runner, OrrRun *run, OrrError *error) {
    OrrTime every = runner->plan->sample_every;
    uint64_t points = (uint64_t)(runner->until / every) + 1;
    uint64_t share = runner->until == ORR_NEVER ? study_sample_share(runner->study) : points;
    for (uint64_t point = 0; point < points; point++) {
        OrrTime time = (OrrTime)point * every;
        if (!orr_run_advance(run, time)) return finish_at_grid_point(runner, run, time, error);
        if (point == share) {
            add_record(runner, RECORD_CUT, time, 0);
            break;
        }
        take_samples(runner, run, time);
        if ((point + 1) % SAMPLES_BETWEEN_POLLS == 0 && !may_go_on(runner, time)) {
            return orr_run_finish(run, error);
        }
    }
    orr_run_advance(run, ORR_NEVER);
    return orr_run_finish(run, error);
}

static const OrrModel *select_model(Runner *runner, OrrError *error) {
    const OrrStudy *study = runner->study;
    const Case *plan = study_case_of(study, runner->job);
    if (plan != runner->plan) {
        orr_model_destroy(runner->built);
        runner->built = NULL;
        runner->plan = plan;
    }
    if (plan->model) return plan->model;
    if (!runner->built) {
        size_t variant = (size_t)(plan - study->cases) - 1;
        runner->built = orr_scenario_build(study->scenario,
                                           orr_scenario_variant(study->scenario, variant), error);
    }
    return runner->built;
}

static OrrResult *run_job(Runner *runner, OrrError *error) {
    const OrrModel *model = select_model(runner, error);
    if (!orr_cluster_agree(runner->options.cluster, model != NULL, error)) return NULL;
    runner->until = orr_model_until(model);
    OrrRunOptions options = {.seed = runner->plan->variant.seed,
                             .replication = (uint32_t)(runner->job - runner->plan->first_job),
                             .sync = runner->options.sync,
                             .workers = runner->options.workers,
                             .memory = runner->options.memory,
                             .profile = runner->options.profile,
                             .cluster = runner->options.cluster,
                             .user = runner,
                             .on_effect = on_effect,
                             .on_progress = on_progress,
                             .on_thread = on_thread};
    if (runner->plan->sample_every == 0) return orr_run(model, &options, error);
    OrrRun *run = orr_run_create(model, &options, error);
    return run ? run_and_sample(runner, run, error) : NULL;
}

static bool add_last_record(Runner *runner, RecordKind kind, const void *body, size_t size) {
    Record *record = add_record(runner, kind, 0, size);
    if (record) memcpy(record->body, body, size);
    return record != NULL;
}

bool runner_run(Runner *runner, uint64_t job) {
    runner->job = job;
    runner->interrupted = false;
    OrrError error;
    OrrResult *result = run_job(runner, &error);
    if (result) {
        size_t size = sizeof *result + result->metric_count * sizeof(double);
        add_last_record(runner, RECORD_RESULT, result, size);
        orr_result_destroy(result);
    } else {
        add_last_record(runner, RECORD_FAILURE, &error, sizeof error);
    }
    if (runner->out_of_memory) return false;
    runner->progress = (JobProgress){0};
    report(runner);
    return true;
}

void runner_free(Runner *runner) {
    orr_model_destroy(runner->built);
    free(runner->journal.items);
}
