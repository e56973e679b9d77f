#include "study/combiner.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/hash.h"
#include "study/ranking.h"
#include "sync/sums.h"

#include <orrery/cluster.h>

#include <stdlib.h>

enum { POLL_INTERVAL = 40 * MILLISECOND };

void combiner_fail_memory(Combiner *combiner) {
    if (!combiner->failed) fail_memory(&combiner->error);
    combiner->failed = true;
}

static void check_memory(Combiner *combiner) {
    if (combiner->outcome->store.failed) combiner_fail_memory(combiner);
}

static void open_case(Combiner *combiner) {
    if (combiner->current < combiner->study->case_count) {
        reduction_open(&combiner->reduction, &combiner->study->cases[combiner->current],
                       &combiner->cases[combiner->current]);
    }
    check_memory(combiner);
}

void combiner_start(Combiner *combiner, const OrrStudy *study, const OrrStudyOptions *options) {
    *combiner = (Combiner){.study = study, .options = options, .polled_at = wall_clock()};
    Outcome *outcome = combiner->outcome = calloc(1, sizeof *outcome);
    if (outcome) {
        combiner->cases = store_allocate(&outcome->store, study->case_count, sizeof(OrrCaseResult));
    }
    if (!outcome || !combiner->cases ||
        !reduction_start(&combiner->reduction, study, &outcome->store)) {
        combiner_fail_memory(combiner);
        return;
    }
    outcome->result = (OrrStudyResult){.name = study->name,
                                       .sync = ORR_SYNC_SEQUENTIAL,
                                       .ranks = options->cluster ? options->cluster->size : 1,
                                       .profiled = options->profile,
                                       .case_count = study->case_count,
                                       .cases = combiner->cases,
                                       .warnings = orr_study_warnings(study),
                                       .objective = study->objective_name,
                                       .objective_unit = study->objective_unit};
    open_case(combiner);
}

static void close_case(Combiner *combiner) {
    const Case *plan = &combiner->study->cases[combiner->current++];
    combiner->head = plan->first_job + plan->variant.replications;
    reduction_close(&combiner->reduction);
    open_case(combiner);
}

void combiner_skip_case(Combiner *combiner) {
    combiner->cases[combiner->current].ending = ORR_ENDED_INTERRUPTED;
    close_case(combiner);
}

static void add_to_totals(OrrStudyResult *totals, const OrrResult *run) {
    if (totals->runs++ == 0) {
        totals->sync = run->sync;
        totals->profile = run->profile;
        totals->first_events = run->events;
    } else {
        profile_add_costs(&totals->profile, &run->profile);
        totals->profile.critical_path += run->profile.critical_path;
    }
    if (run->workers > totals->workers) totals->workers = run->workers;
    totals->events += run->events;
    totals->rolled_back += run->rolled_back;
    totals->seconds += run->seconds;
}

static void take_result(Combiner *combiner, const OrrResult *run, double objective) {
    add_to_totals(&combiner->outcome->result, run);
    combiner->head++;
    if (!reduction_add(&combiner->reduction, run, objective)) close_case(combiner);
    check_memory(combiner);
}

static void announce(const Combiner *combiner, const OrrEntry *entry) {
    const OrrStudyOptions *options = combiner->options;
    if (options->cluster && options->cluster->rank != 0) return;
    if (options->on_entry) options->on_entry(options->user, entry);
}

static void take_point(Combiner *combiner, const OrrEntry *point) {
    if (combiner->options->detail && point->replication == 0 &&
        point->variant < ORR_MAX_DETAILED_CASES) {
        timeline_add_point(&combiner->reduction.timeline, point);
    }
    announce(combiner, point);
}

static void take_samples(Combiner *combiner, OrrEntry *entry, const Record *record) {
    const Case *plan = &combiner->study->cases[combiner->current];
    for (size_t i = 0; i < combiner->study->signals.count; i++) {
        entry->name = plan->metrics[plan->signals[i]].name;
        entry->unit = plan->metrics[plan->signals[i]].unit;
        memcpy(&entry->value, record->body + i * sizeof(double), sizeof(double));
        take_point(combiner, entry);
    }
}

static void take_row(Combiner *combiner, OrrEntry entry, const Record *record) {
    Row row = row_of(record);
    OrrStateRow state;
    if (row_unpack(row, &orr_state_table, &state)) {
        timeline_add_state(&combiner->reduction.timeline, row.source, entry.time, &state);
        return;
    }
    if (ledger_take(&combiner->reduction.ledger, record, entry.replication)) return;
    OrrCell cells[ORR_MAX_COLUMNS];
    bool history = row_unpack(row, &orr_history_table, &(OrrHistoryRow){0});
    entry.kind = history ? ORR_ENTRY_HISTORY : ORR_ENTRY_ROW;
    OrrAnswerRow answer;
    if (row_unpack(row, &orr_answer_table, &answer)) {
        entry.kind = ORR_ENTRY_ANSWER;
        if (entry.replication == 0)
            reduction_add_answer(&combiner->reduction, row.source, entry.time, &answer);
    }
    entry.name = row.source;
    entry.text = row.table;
    entry.cells = cells;
    entry.cell_count = orr_read_row(row.data, row.size, cells);
    announce(combiner, &entry);
}

static void take_record(Combiner *combiner, const Record *record) {
    const Case *plan = &combiner->study->cases[combiner->current];
    OrrEntry entry = {.kind = ORR_ENTRY_POINT,
                      .variant = combiner->current,
                      .replication = (uint32_t)(record->job - plan->first_job),
                      .time = (double)record->time / plan->ticks_per_second,
                      .epoch = plan->epoch};
    Timeline *timeline = &combiner->reduction.timeline;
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
        take_point(combiner, &entry);
        return;
    case RECORD_SAMPLES:
        take_samples(combiner, &entry, record);
        return;
    case RECORD_CUT:
        combiner->outcome->result.series_cut = true;
        return;
    case RECORD_ROW:
        take_row(combiner, entry, record);
        return;
    case RECORD_LEVELS:
        timeline_add_levels(timeline, entry.time, record->body);
        return;
    case RECORD_SHAPE:
        timeline_add_shape(timeline, record->position, (const OrrShape *)record->body);
        return;
    case RECORD_NO_MORE_DETAIL:
        timeline_end(timeline, entry.time);
        for (OrrLayerKind layer = 0; layer < ORR_LAYER_COUNT; layer++) {
            picture_end_layer(&combiner->reduction.picture, layer, entry.time);
        }
        return;
    case RECORD_LAYER_ENDS:
        picture_end_layer(&combiner->reduction.picture, (OrrLayerKind)record->position, entry.time);
        return;
    case RECORD_RESULT:
        entry.kind = ORR_ENTRY_RUN;
        entry.result = (const OrrResult *)record->body;
        entry.time = (double)entry.result->time / plan->ticks_per_second;
        entry.metrics = plan->metrics;
        announce(combiner, &entry);
        take_result(combiner, entry.result, record->value);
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
        bool drawn = record->kind == RECORD_ROW &&
                     picture_take(&combiner->reduction.picture, row_of(record), record->time);
        if (!drawn) take_record(combiner, record);
        offset += record->size;
    }
}

void combiner_poll(Combiner *combiner, JobProgress open) {
    const OrrStudyOptions *options = combiner->options;
    if (options->steering && options->steering->is_interrupted(options->steering->pilot))
        combiner->interrupted = true;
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

/* A model that gives no prices may still report a `cost`, and then nothing is the cheapest. */
static void compare_costs(Combiner *combiner, OrrStudyResult *study) {
    bool priced = combiner->study->objective.text != NULL;
    for (size_t i = 0; i < study->case_count; i++) {
        priced = priced || study->cases[i].objective.min < 0 || study->cases[i].objective.max > 0;
    }
    if (!priced) study->objective = NULL;
    if (!priced || study->case_count == 1) return;
    Reduction *reduction = &combiner->reduction;
    rank_cases(study, combiner->cases, reduction->objectives.items, &reduction->table);
}

OrrStudyResult *combiner_finish(Combiner *combiner, OrrError *error) {
    while (!combiner->failed && combiner->current < combiner->study->case_count) {
        combiner_skip_case(combiner);
    }
    OrrStudyResult *result = (OrrStudyResult *)combiner->outcome;
    if (!combiner->failed) compare_costs(combiner, result);
    reduction_end(&combiner->reduction);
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
    region_free(&((Outcome *)result)->store.region);
    free(result);
}
