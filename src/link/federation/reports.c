/* What a site tells of its runs: their journals as they grow, their results, and its input log. */
#include "base/clock.h"
#include "base/fail.h"
#include "kernel/model.h"
#include "link/federation/site.h"
#include "results/values.h"

#include <limits.h>

enum { REPORT_EVERY = 100 * MILLISECOND, LOG_PIECE = 1 << 20 };

static OrrPilot *pilot_of(const Site *site) { return site->options->pilot; }

/* The log */

typedef bool LogWriter(OrrPilot *pilot, FILE *file, OrrError *error);

/* Sends all from `*sent` on, in pieces that any RTI takes. */
static bool send_log(Site *site, MemoKind kind, LogWriter *writer, size_t *sent, OrrError *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file) return fail_memory(error);
    bool written = writer(pilot_of(site), file, error);
    written = (fclose(file) == 0 || fail_memory(error)) && written;
    while (written && *sent < size) {
        size_t piece = size - *sent < LOG_PIECE ? size - *sent : LOG_PIECE;
        site_send(site, (Memo){kind, .records = {text + *sent, piece}});
        *sent += piece;
    }
    free(text);
    return written;
}

static char *describe_save(const Site *site) {
    const OrrScenario *scenario = site->options->scenario;
    const char *given = orr_scenario_file(scenario, 0)->path;
    char path[PATH_MAX];
    json_t *json = put(json_object(), "scenario", text_json(realpath(given, path) ? path : given));
    json = put(json, "text", text_json(orr_scenario_source(scenario)));
    json = put(json, "hash", count_json(orr_scenario_file(scenario, 0)->hash));
    json = put(json, "seed", count_json(orr_scenario_base(scenario)->seed));
    char *text = json_dumps(json, JSON_COMPACT);
    json_decref(json);
    return text;
}

void site_save(Site *site) {
    OrrError error;
    char *content = describe_save(site);
    bool saved = content ? send_log(site, MEMO_SAVED, orr_pilot_save, &(size_t){0}, &error)
                         : fail_memory(&error);
    site_send(site, (Memo){MEMO_SAVED, .reason = saved ? "" : error.message, .content = content});
    free(content);
}

/* The end of a run */

static bool keep_metrics(Site *site, const OrrResult *result) {
    const Runner *runner = &site->runner;
    const OrrModel *model = runner->plan->model ? runner->plan->model : runner->built;
    site->metrics.count = 0;
    for (size_t i = 0; i < result->metric_count; i++) {
        if (model->metrics[i].component->group->remote) continue;
        if (!ARRAY_PUSH(&site->metrics, result->metrics[i])) return false;
    }
    return true;
}

static OrrEnding ending_of(const Site *site, const OrrResult *result) {
    const Errand *errand = &site->errand;
    bool halted = result->ending == ORR_ENDED_BY_STOP || result->ending == ORR_ENDED_BY_ERROR;
    if (!halted && site->federate.until == ORR_NEVER && !errand->dry) return ORR_ENDED_INTERRUPTED;

    /* The event is pending at the other site, for all that it never got there. */
    if (result->ending == ORR_ENDED_EMPTY && site->federate.sent_beyond) return ORR_ENDED_AT_LIMIT;
    return result->ending;
}

static Memo result_of(Site *site, const OrrResult *result, bool had_input) {
    OrrError error;
    if (!keep_metrics(site, result) && !fail_memory(&error)) orr_pilot_fail(pilot_of(site), &error);
    const Errand *errand = &site->errand;
    return (Memo){MEMO_RESULT,
                  .reason = "",
                  .time = result->time,
                  .events = (int64_t)result->events,
                  .ending = site->federate.flawed ? ORR_ENDED_INTERRUPTED : ending_of(site, result),
                  .digest = result->digest_parts.entities,
                  .random = result->random,
                  .repeatable =
                      !had_input && !errand->stopped_by_hand && !site->federate.guest.state,
                  .key = errand->ended_at,
                  .metrics = {site->metrics.items, site->metrics.count}};
}

void site_send_result(Site *site, Memo result, bool had_input) {
    site->result = result;
    site->result.steered = site_is_steered(site);
    site->reported_job = site->job;

    /* Copying the log after every run would take quadratic time. */
    OrrError error;
    bool due = had_input || site->log_sent == 0 || site->job + 1 == site->runner.study->job_count ||
               site->result.ending == ORR_ENDED_INTERRUPTED || site->errand.stopped_by_hand;
    if (due && !site->annex &&
        !send_log(site, MEMO_LOG, orr_pilot_write_log, &site->log_sent, &error))
        orr_pilot_fail(pilot_of(site), &error);
    site_send(site, site->result);
}

static void report_end(Site *site, const Record *last) {
    OrrPilotStatus status = orr_pilot_status(pilot_of(site));
    bool had_input = status.inputs > site->errand.inputs_before;
    Memo result = {MEMO_RESULT, .reason = "", .time = status.time < 0 ? 0 : status.time,
                   .ending = ORR_ENDED_INTERRUPTED};
    if (last->kind == RECORD_RESULT) {
        result = result_of(site, (const OrrResult *)last->body, had_input);
        site->reported_digest = ((const OrrResult *)last->body)->digest;
    }
    site_send_result(site, result, had_input);
}

void site_send_progress(Site *site, Memo progress) {
    if (site_send(site, progress)) return;
    (void)journal_append(&site->last_records, progress.records.data, progress.records.size);
}

static const Record *last_of(const Journal *journal) {
    const Record *last = NULL;
    for (size_t offset = 0; offset < journal->count; offset += last->size)
        last = record_at(journal->items, offset);
    return last;
}

bool site_report(Runner *runner) {
    Site *site = runner->owner;
    Errand *errand = &site->errand;
    const Journal *journal = &runner->journal;
    const Record *last = last_of(journal);
    bool ends = last && (last->kind == RECORD_RESULT || last->kind == RECORD_FAILURE);
    if (last && last->kind == RECORD_FAILURE) {
        orr_pilot_fail(pilot_of(site), (const OrrError *)last->body);
        site_tell_stop(site);
    }
    OrrPilotStatus status = orr_pilot_status(pilot_of(site));
    int64_t now = wall_clock();
    bool due = now - errand->reported > REPORT_EVERY || status.paused != errand->reported_paused;
    if (!errand->went || (!last && !due)) return true;
    errand->reported = now;
    errand->reported_paused = status.paused;
    Memo progress = {MEMO_PROGRESS, .time = status.time, .events = (int64_t)runner->progress.events,
                     .paused = status.paused, .records = {journal->items, journal->count}};
    site_send_progress(site, progress);
    if (ends) report_end(site, last);
    return true;
}
