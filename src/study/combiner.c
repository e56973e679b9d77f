#include "study/combiner.h"

#include "base/fail.h"
#include "base/hash.h"
#include "study/requirement.h"
#include "sync/clock.h"

#include <orrery/cluster.h>

#include <stdlib.h>

enum { POLL_INTERVAL = 40 * MILLISECOND };

void combiner_fail_memory(Combiner *combiner) {
    if (!combiner->failed) fail_memory(&combiner->error);
    combiner->failed = true;
}

static void *allocate(Combiner *combiner, size_t count, size_t size) {
    void *items = region_allocate(&combiner->outcome->region, (count ? count : 1) * size);
    if (!items) combiner_fail_memory(combiner);
    return items;
}

void combiner_start(Combiner *combiner, const OrrStudy *study, const OrrStudyOptions *options) {
    *combiner = (Combiner){.study = study, .options = options, .polled_at = wall_clock()};
    combiner->outcome = calloc(1, sizeof *combiner->outcome);
    combiner->samples = calloc(study->most_metrics + 1, sizeof *combiner->samples);
    if (!combiner->outcome || !combiner->samples) {
        combiner_fail_memory(combiner);
        return;
    }
    combiner->cases = allocate(combiner, study->case_count, sizeof *combiner->cases);
    combiner->outcome->result =
        (OrrStudyResult){.name = study->name,
                         .sync = ORR_SYNC_SEQUENTIAL,
                         .ranks = options->cluster ? options->cluster->size : 1,
                         .profiled = options->profile,
                         .case_count = study->case_count,
                         .cases = combiner->cases};
}

static void judge_case(Combiner *combiner, OrrCaseResult *result) {
    OrrVerdict *verdicts = allocate(combiner, result->requirement_count, sizeof *verdicts);
    if (!verdicts) return;
    result->verdicts = verdicts;
    bool complete = result->completed == result->variant->replications;
    for (size_t i = 0; i < result->requirement_count; i++) {
        const OrrRequirement *requirement = &result->requirements[i];
        const OrrEstimate *estimate = &result->estimates[requirement->metric];
        verdicts[i] =
            complete ? requirement_judge(requirement, estimate, result->random) : ORR_UNDECIDED;
        if (verdicts[i] > result->verdict) result->verdict = verdicts[i];
    }
}

static void close_case(Combiner *combiner) {
    const Case *plan = &combiner->study->cases[combiner->current];
    OrrCaseResult *result = &combiner->cases[combiner->current++];
    combiner->head = plan->first_job + plan->variant.replications;
    OrrEstimate *estimates = allocate(combiner, plan->metric_count, sizeof *estimates);
    if (!estimates) return;
    for (size_t i = 0; i < plan->metric_count; i++) {
        estimates[i] = sample_estimate(&combiner->samples[i], &combiner->table);
        combiner->samples[i] = (Sample){0};
    }
    result->variant = &plan->variant;
    result->warmup = (double)plan->warmup / plan->ticks_per_second;
    result->metric_count = plan->metric_count;
    result->metrics = plan->metrics;
    result->estimates = estimates;
    result->requirement_count = combiner->study->requirements.count;
    result->requirements = plan->requirements;
    judge_case(combiner, result);
}

void combiner_skip_case(Combiner *combiner) {
    combiner->cases[combiner->current].ending = ORR_ENDED_INTERRUPTED;
    close_case(combiner);
}

static void add_profile(OrrProfile *sum, const OrrProfile *run) {
    sum->rounds += run->rounds;
    sum->messages += run->messages;
    sum->anti_messages += run->anti_messages;
    sum->rollbacks_by_straggler += run->rollbacks_by_straggler;
    sum->rollbacks_by_cancellation += run->rollbacks_by_cancellation;
    sum->rollbacks_by_engine += run->rollbacks_by_engine;
    sum->coasted += run->coasted;
    sum->sends_kept += run->sends_kept;
    sum->saved_bytes += run->saved_bytes;
    sum->entities_moved += run->entities_moved;
    sum->waiting_seconds += run->waiting_seconds;
    sum->critical_path += run->critical_path;
    if (run->peak_memory > sum->peak_memory) sum->peak_memory = run->peak_memory;
}

static void add_to_totals(OrrStudyResult *totals, const OrrResult *run) {
    if (totals->runs++ == 0) {
        totals->sync = run->sync;
        totals->profile = run->profile;
        totals->first_events = run->events;
    } else {
        add_profile(&totals->profile, &run->profile);
    }
    if (run->workers > totals->workers) totals->workers = run->workers;
    totals->events += run->events;
    totals->rolled_back += run->rolled_back;
    totals->seconds += run->seconds;
}

static void take_result(Combiner *combiner, const OrrResult *run, double time) {
    add_to_totals(&combiner->outcome->result, run);
    OrrCaseResult *result = &combiner->cases[combiner->current];
    result->ending = run->ending;
    result->time = time;
    bool complete = run->ending != ORR_ENDED_BY_ERROR && run->ending != ORR_ENDED_INTERRUPTED;
    if (complete || result->completed == 0) {
        for (size_t i = 0; i < run->metric_count; i++) {
            sample_add(&combiner->samples[i], run->metrics[i]);
        }
        result->digest =
            result->replications++ == 0 ? run->digest : hash_pair(result->digest, run->digest);
        result->random = result->random || run->random;
    }
    if (run->ending == ORR_ENDED_BY_ERROR) {
        result->error = region_copy(&combiner->outcome->region, &run->error, sizeof run->error);
        if (!result->error) combiner_fail_memory(combiner);
    }
    combiner->head++;
    result->completed += complete;
    if (!complete ||
        result->completed == combiner->study->cases[combiner->current].variant.replications) {
        close_case(combiner);
    }
}

static void announce(const Combiner *combiner, const OrrEntry *entry) {
    const OrrStudyOptions *options = combiner->options;
    if (options->cluster && options->cluster->rank != 0) return;
    if (options->on_entry) options->on_entry(options->user, entry);
}

static void announce_samples(const Combiner *combiner, OrrEntry *entry, const Record *record) {
    const Case *plan = &combiner->study->cases[combiner->current];
    for (size_t i = 0; i < combiner->study->signals.count; i++) {
        entry->name = plan->metrics[plan->signals[i]].name;
        entry->unit = plan->metrics[plan->signals[i]].unit;
        memcpy(&entry->value, record->body + i * sizeof(double), sizeof(double));
        announce(combiner, entry);
    }
}

static void take_record(Combiner *combiner, const Record *record) {
    const Case *plan = &combiner->study->cases[combiner->current];
    OrrEntry entry = {.kind = ORR_ENTRY_POINT,
                      .variant = combiner->current,
                      .replication = (uint32_t)(record->job - plan->first_job),
                      .time = (double)record->time / plan->ticks_per_second};
    switch (record->kind) {
    case RECORD_LINE:
        entry.kind = ORR_ENTRY_LINE;
        entry.name = record->body;
        entry.text = record->body + strlen(record->body) + 1;
        announce(combiner, &entry);
        return;
    case RECORD_POINT:
        entry.name = record->body;
        entry.value = record->value;
        entry.unit = "";
        announce(combiner, &entry);
        return;
    case RECORD_SAMPLES:
        announce_samples(combiner, &entry, record);
        return;
    case RECORD_CUT:
        combiner->outcome->result.series_cut = true;
        return;
    case RECORD_RESULT:
        entry.kind = ORR_ENTRY_RUN;
        entry.result = (const OrrResult *)record->body;
        entry.time = (double)entry.result->time / plan->ticks_per_second;
        entry.metrics = plan->metrics;
        announce(combiner, &entry);
        take_result(combiner, entry.result, entry.time);
        return;
    case RECORD_FAILURE:
        memcpy(&combiner->error, record->body, sizeof combiner->error);
        combiner->failed = true;
        return;
    }
}

void combiner_take(Combiner *combiner, const Journal *journal) {
    for (size_t offset = 0; offset < journal->count && !combiner->failed;) {
        const Record *record = record_at(journal->items, offset);
        take_record(combiner, record);
        offset += record->size;
    }
}

void combiner_poll(Combiner *combiner, JobProgress open) {
    const OrrStudyOptions *options = combiner->options;
    if (!options->on_progress || combiner->interrupted || combiner->failed) return;
    int64_t now = wall_clock();
    if (now - combiner->polled_at < POLL_INTERVAL) return;
    combiner->polled_at = now;
    uint64_t runs = combiner->study->job_count;
    OrrStudyProgress progress = {.runs = runs,
                                 .runs_done = combiner->head,
                                 .events = combiner->outcome->result.events + open.events,
                                 .fraction =
                                     ((double)combiner->head + open.fraction) / (double)runs,
                                 .time = open.seconds};
    if (progress.fraction > 1) progress.fraction = 1;
    if (!options->on_progress(options->user, &progress)) combiner->interrupted = true;
}

static void conclude(OrrStudyResult *study) {
    bool passes = false;
    for (size_t i = 0; i < study->case_count; i++) {
        const OrrCaseResult *result = &study->cases[i];
        study->digest = i == 0 ? result->digest : hash_pair(study->digest, result->digest);
        if (result->ending == ORR_ENDED_INTERRUPTED) study->partial = true;
        if (result->error) study->failed = true;
        if (result->verdict != ORR_FAILS && (i > 0 || study->case_count == 1)) passes = true;
    }
    if (!passes) study->failed = true;
}

OrrStudyResult *combiner_finish(Combiner *combiner, OrrError *error) {
    while (!combiner->failed && combiner->current < combiner->study->case_count) {
        combiner_skip_case(combiner);
    }
    free(combiner->samples);
    OrrStudyResult *result = (OrrStudyResult *)combiner->outcome;
    if (!orr_cluster_agree(combiner->options->cluster, !combiner->failed, &combiner->error)) {
        *error = combiner->error;
        orr_study_result_destroy(result);
        return NULL;
    }
    conclude(result);
    return result;
}

void orr_study_result_destroy(OrrStudyResult *result) {
    if (!result) return;
    region_free(&((Outcome *)result)->region);
    free(result);
}
