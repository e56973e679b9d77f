/* The object that `--json` prints. Variants are written one at a time and metrics without a tree,
 * because a tree of a sweep or a large model would take many times the memory of its results. */
#include "base/fail.h"
#include "results/printer.h"
#include "results/profile.h"
#include "results/values.h"
#include "results/words.h"

#include <orrery/results.h>

#include <float.h>
#include <math.h>

static json_t *scalar_json(const char *text) {
    double number = 0;
    if (!read_plain_number(text, &number)) return text_json(text);
    if (number != floor(number)) return json_real(number);
    return fabs(number) < 0x1p53 ? json_integer((json_int_t)number) : text_json(text);
}

static json_t *parameters_json(const OrrVariant *variant) {
    json_t *json = json_object();
    for (size_t i = 0; i < variant->count; i++) {
        const OrrValue *value = variant->values ? variant->values[i] : ORR_TEXT(variant->texts[i]);
        json = put(json, variant->names[i], value_json(value, scalar_json));
    }
    return json;
}

static json_t *requirements_json(const OrrCaseResult *result) {
    json_t *json = json_array();
    for (size_t i = 0; i < result->requirement_count; i++) {
        json_t *line = put(json_object(), "text", text_json(result->requirements[i].text));
        line = put(line, "verdict", text_json(orr_verdict_name(result->verdicts[i])));
        json = append(json, line);
    }
    return json;
}

static json_t *account_json(const OrrAccount *account) {
    json_t *json = put(json_object(), "bottlenecks", bottlenecks_json(account, SIZE_MAX));
    json = put(json, "findings", findings_json(account, SIZE_MAX));
    json = put(json, "orders", orders_json(account, SIZE_MAX));
    json = put(json, "moves", moves_json(account, SIZE_MAX));
    if (account->answers.count > 0) json = put(json, "answers", answers_json(account, SIZE_MAX));
    return account->cut ? put(json, "tables_cut", json_true()) : json;
}

static json_t *case_json(const OrrStudyResult *study, const OrrCaseResult *result) {
    json_t *json = put(json_object(), "replications", count_json(result->replications));
    json = put(json, "ending", text_json(orr_ending_name(result->ending)));
    json = put(json, "time", number_json(result->time));
    if (result->error) {
        json = put(json, "error", text_json(error_text(result->error).text));
        json = put(json, "failed_replication", count_json(result->completed));
    }
    json = put(json, "requirements", requirements_json(result));
    if (study->objective) json = put(json, "objective", objective_json(study, result));
    return merge(json, account_json(&result->account));
}

static json_t *variant_json(const OrrStudyResult *study, const OrrCaseResult *result) {
    json_t *json = put(json_object(), "name", text_json(orr_variant_text(result->variant).text));
    json = put(json, "parameters", parameters_json(result->variant));
    json = put(json, "digest", text_json(digest_text(result->digest).text));
    return merge(json, case_json(study, result));
}

static json_t *conclusion_json(const OrrStudyResult *study) {
    const OrrCaseResult *best = study->recommended;
    json_t *json = put(answer_json(study), "objective", text_json(study->objective));
    json = put(json, "recommended", text_json(best ? orr_variant_text(best->variant).text : NULL));
    return put(json, "variant", best ? json_integer(best - study->cases) : json_null());
}

static json_t *busiest_json(const OrrProfile *profile) {
    json_t *json = json_array();
    for (size_t i = 0; i < profile->busiest_count; i++) {
        json_t *entity = put(json_object(), "name", text_json(profile->busiest[i].name));
        json = append(json, put(entity, "events", count_json(profile->busiest[i].events)));
    }
    return json;
}

static json_t *profile_json(const OrrStudyResult *study) {
    const OrrProfile *profile = &study->profile;
    json_t *rollbacks = json_object();
    rollbacks = put(rollbacks, "straggler", count_json(profile->rollbacks_by_straggler));
    rollbacks = put(rollbacks, "cancellation", count_json(profile->rollbacks_by_cancellation));
    rollbacks = put(rollbacks, "engine", count_json(profile->rollbacks_by_engine));
    json_t *json = put(json_object(), "efficiency", number_json(profile_efficiency(study)));
    json = put(json, "rollbacks", rollbacks);
    json = put(json, "rounds", count_json(profile->rounds));
    json = put(json, "messages", count_json(profile->messages));
    json = put(json, "anti_messages", count_json(profile->anti_messages));
    json = put(json, "coasted", count_json(profile->coasted));
    json = put(json, "sends_kept", count_json(profile->sends_kept));
    json = put(json, "saved_bytes", count_json(profile->saved_bytes));
    json = put(json, "entities_moved", count_json(profile->entities_moved));
    json = put(json, "waiting_seconds", number_json(profile->waiting_seconds));
    json = put(json, "peak_memory", count_json(profile->peak_memory));
    json = put(json, "critical_path", count_json(profile->critical_path));
    json = put(json, "possible_speedup", number_json(profile_possible_speedup(study)));
    return put(json, "busiest", busiest_json(profile));
}

static json_t *study_json(const OrrStudyResult *study) {
    json_t *json = put(json_object(), "version", count_json(ORR_RESULTS_VERSION));
    json = put(json, "scenario", text_json(study->name));
    json = put(json, "digest", text_json(digest_text(study->digest).text));
    json = put(json, "sync", text_json(orr_sync_name(study->sync)));
    json = put(json, "workers", json_integer(study->workers));
    json = put(json, "ranks", json_integer(study->ranks));
    json = put(json, "events", count_json(study->events));
    json = put(json, "rolled_back", count_json(study->rolled_back));
    json = put(json, "run_seconds", number_json(study->seconds));
    json = put(json, "partial", json_boolean(study->partial));
    if (study->series_cut) json = put(json, "series_cut", json_true());
    json = put(json, "start", start_json(&study->cases[0].account.epoch));
    json = put(json, "answer", conclusion_json(study));
    json = put(json, "warnings", warnings_json(study, SIZE_MAX));
    json = merge(json, case_json(study, &study->cases[0]));
    return study->profiled ? put(json, "profile", profile_json(study)) : json;
}

static const PrintStyle exact = {", ", ": ", DBL_DECIMAL_DIG};

static void write_after(FILE *stream, const char *before, const char *text) {
    fputs_unlocked(before, stream);
    fputs_unlocked(text, stream);
}

static Digits write_estimate(FILE *stream, const OrrEstimate *estimate) {
    Digits mean = print_digits(estimate->mean, &exact);
    write_after(stream, "{\"mean\": ", mean.text);
    write_after(stream, ", \"half_width\": ", print_digits(estimate->half_width, &exact).text);
    return mean;
}

static void write_difference(FILE *stream, const OrrEstimate *difference) {
    fputs_unlocked(", \"difference\": ", stream);
    if (difference->count > 0) write_estimate(stream, difference);
    fputs_unlocked(difference->count > 0 ? "}" : "null", stream);
}

static bool write_metric(FILE *stream, const OrrCaseResult *result, size_t metric) {
    const OrrEstimate *estimate = &result->estimates[metric];
    if (!print_text(stream, result->metrics[metric].name)) return false;
    fputs_unlocked(": ", stream);
    Digits mean = write_estimate(stream, estimate);
    bool constant = estimate->min == estimate->mean && estimate->max == estimate->mean;
    if (result->differences) write_difference(stream, &result->differences[metric]);
    write_after(stream,
                ", \"min\": ", constant ? mean.text : print_digits(estimate->min, &exact).text);
    write_after(stream,
                ", \"max\": ", constant ? mean.text : print_digits(estimate->max, &exact).text);
    fputs_unlocked(", \"unit\": ", stream);
    if (!print_text(stream, result->metrics[metric].unit)) return false;
    putc_unlocked('}', stream);
    return true;
}

/* Writes the tree's members, which it takes over, and the metrics, and leaves the object open. */
static bool open_case(FILE *stream, json_t *members, const OrrCaseResult *result) {
    bool written = members && print_members(stream, members, &exact);
    json_decref(members);
    if (!written) return false;
    fputs_unlocked(", \"metrics\": {", stream);
    for (size_t i = 0; i < result->metric_count; i++) {
        if (i > 0) fputs_unlocked(", ", stream);
        if (!write_metric(stream, result, i)) return false;
    }
    putc_unlocked('}', stream);
    return true;
}

bool orr_write_json(FILE *stream, const OrrStudyResult *study, OrrError *error) {
    /* One lock serves all the small writes. */
    flockfile(stream);
    bool written = open_case(stream, study_json(study), study->cases);
    for (size_t i = 1; written && i < study->case_count; i++) {
        fputs_unlocked(i == 1 ? ", \"variants\": [" : "}, ", stream);
        written = open_case(stream, variant_json(study, &study->cases[i]), &study->cases[i]);
    }
    if (written) fputs_unlocked(study->case_count > 1 ? "}]}\n" : "}\n", stream);
    funlockfile(stream);
    return written || fail_memory(error);
}
