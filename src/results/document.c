#include "results/document.h"

#include "results/printer.h"
#include "results/roster.h"
#include "results/words.h"

#include <orrery/results.h>

#include <stdlib.h>

enum { MOST_WARNINGS = 50, MOST_VARIANTS = 100, MOST_DETAILS = 8, MOST_REQUIREMENTS = 50 };
enum { MOST_METRICS = 2000, MOST_METRICS_WITHOUT_DETAIL = 30, MOST_ANSWERS = 300, DIGITS = 12 };

json_t *unit_json(const OrrMetricInfo *metric) {
    return text_json(orr_is_share(metric) ? "share" : metric->unit);
}

static json_t *requirement_json(const OrrCaseResult *result, size_t index) {
    static const char *const signs[] = {[ORR_AT_MOST] = "<=",
                                        [ORR_BELOW] = "<",
                                        [ORR_AT_LEAST] = ">=",
                                        [ORR_ABOVE] = ">",
                                        [ORR_NEAR] = "~"};
    const OrrRequirement *requirement = &result->requirements[index];
    const OrrMetricInfo *metric = &result->metrics[requirement->metric];
    json_t *json = compared_json(orr_requirement_estimate(result, index),
                                 difference_of(result, requirement->metric));
    json = put(json, "text", text_json(requirement->text));
    json = put(json, "verdict", text_json(orr_verdict_name(result->verdicts[index])));
    json = put(json, "metric", text_json(metric->name));
    json = put(json, "unit", unit_json(metric));
    Phrase name = {0};
    DisplayUnit written = unit_of_requirement(result, requirement, &name);
    if (written.name == name.text) {
        json = put(json, "written_unit", text_json(written.name));
        json = put(json, "written_scale", number_json(written.scale));
    }
    json = put(json, "relation", text_json(signs[requirement->relation]));
    json = put(json, "bound", number_json(requirement->bound));
    return put(json, "tolerance", number_json(requirement->tolerance));
}

typedef struct Listing {
    const OrrCaseResult *result;
    bool *listed; /* for each metric */
    size_t room;
    json_t *json;
} Listing;

static void list_metric(Listing *listing, size_t metric) {
    if (metric == ORR_NO_METRIC || listing->room == 0 || listing->listed[metric]) return;
    listing->listed[metric] = true;
    listing->room--;
    const OrrCaseResult *result = listing->result;
    json_t *json = compared_metric_json(result, metric);
    json = put(json, "name", text_json(result->metrics[metric].name));
    json = put(json, "unit", unit_json(&result->metrics[metric]));
    json = put(json, "min", number_json(result->estimates[metric].min));
    json = put(json, "max", number_json(result->estimates[metric].max));
    listing->json = append(listing->json, json);
}

static json_t *metrics_json(const OrrCaseResult *result, size_t most) {
    bool *listed = calloc(result->metric_count + 1, sizeof *listed);
    if (!listed) return NULL;
    Listing listing = {result, listed, most, json_array()};
    for (size_t i = 0; i < result->requirement_count; i++) {
        list_metric(&listing, result->requirements[i].metric);
    }
    const OrrOutline *outline = &result->account.outline;
    for (size_t i = 0; i < outline->figures.count; i++) {
        for (OrrFigure figure = 0; figure < ORR_FIGURE_COUNT; figure++) {
            list_metric(&listing, outline->figures.items[i].metrics[figure]);
        }
    }
    for (size_t i = 0; i < result->metric_count; i++) list_metric(&listing, i);
    free(listed);
    return listing.json;
}

static json_t *parameters_json(const OrrVariant *variant) {
    json_t *list = json_array();
    for (size_t i = 0; i < variant->count; i++) {
        json_t *json = put(json_object(), "name", text_json(variant->names[i]));
        list = append(list, put(json, "value", text_json(variant->texts[i])));
    }
    return list;
}

static json_t *case_json(const OrrStudyResult *study, const OrrCaseResult *result, bool detailed) {
    json_t *requirements = json_array();
    for (size_t i = 0; i < result->requirement_count && i < MOST_REQUIREMENTS; i++) {
        requirements = append(requirements, requirement_json(result, i));
    }
    size_t most = detailed ? MOST_METRICS : MOST_METRICS_WITHOUT_DETAIL;
    json_t *omitted = put(json_object(), "metrics", count_json(beyond(result->metric_count, most)));
    omitted = put(omitted, "requirements",
                  count_json(beyond(result->requirement_count, MOST_REQUIREMENTS)));
    json_t *json = put(json_object(), "name", text_json(orr_variant_text(result->variant).text));
    json = put(json, "parameters", parameters_json(result->variant));
    json = put(json, "replications", count_json(result->replications));
    json = put(json, "random", json_boolean(result->random));
    json = put(json, "warmup", number_json(result->warmup));
    json = put(json, "end", number_json(result->time));
    json = put(json, "error", text_json(result->error ? error_text(result->error).text : NULL));
    json = put(json, "verdict",
               text_json(result->requirement_count ? orr_verdict_name(result->verdict) : NULL));
    json = put(json, "requirements", requirements);
    json = put(json, "objective", objective_json(study, result));
    json = put(json, "metrics", metrics_json(result, most));
    json = put(json, "detail", detailed ? detail_json(result) : json_null());
    json = put(json, "picture", picture_json(result->account.picture));
    json = put(json, "rosters",
               detailed || is_in_report(result->account.picture) ? rosters_json(result)
                                                                 : json_array());
    json = put(json, "answers", answers_json(&result->account, MOST_ANSWERS));
    size_t answers = result->account.answers.count + result->account.omitted_answers;
    return put(json, "omitted", put(omitted, "answers", count_json(beyond(answers, MOST_ANSWERS))));
}

static size_t recommended_of(const OrrStudyResult *study) {
    return study->recommended ? (size_t)(study->recommended - study->cases) : 0;
}

/* A recommended case beyond a bound takes the last place within it. */
static json_t *cases_json(const OrrStudyResult *study) {
    size_t best = recommended_of(study);
    size_t details = best < MOST_DETAILS ? MOST_DETAILS : MOST_DETAILS - 1;
    json_t *list = json_array();
    for (size_t place = 0; place < study->case_count && place <= MOST_VARIANTS; place++) {
        size_t i = place == MOST_VARIANTS && best > place ? best : place;
        list = append(list, case_json(study, &study->cases[i], i < details || i == best));
    }
    return list;
}

/* Without requirements or costs, there is no question but what the model does. */
static OrrText plain_headline(const OrrStudyResult *study) {
    const OrrAccount *account = &study->cases[0].account;
    OrrText text = {""};
    if (account->bottlenecks.count > 0 && account->outline.machines.count > 1) {
        text_extend(&text, "The bottleneck%s is %s.",
                    study->case_count > 1 ? " of the base case" : "",
                    account->bottlenecks.items[0].machine->name);
    } else {
        text_extend(&text, "The scenario states no requirements.");
    }
    return text;
}

static json_t *conclusion_json(const OrrStudyResult *study) {
    json_t *json = answer_json(study);
    OrrText gist = roster_gist(study);
    if (json_string_length(json_object_get(json, "headline")) == 0) {
        json =
            put(json, "headline", text_json(gist.text[0] ? gist.text : plain_headline(study).text));
    } else if (gist.text[0]) {
        json = put(json, "notes",
                   append(json_incref(json_object_get(json, "notes")), text_json(gist.text)));
    }
    size_t best = recommended_of(study);
    json = put(json, "recommended",
               study->recommended ? count_json(best - beyond(best, MOST_VARIANTS)) : json_null());
    if (!study->objective) return put(json, "objective", json_null());
    json_t *objective = put(json_object(), "name", text_json(study->objective));
    objective = put(objective, "unit", text_json(study->objective_unit));
    return put(json, "objective", objective);
}

static char *compact_text(json_t *json) {
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) return NULL;
    bool written = print_tree(stream, json, &(PrintStyle){",", ":", DIGITS}) && !ferror(stream);
    if (fclose(stream) == 0 && written) return text;
    free(text);
    return NULL;
}

char *document_text(const OrrStudyResult *study) {
    json_t *run = put(json_object(), "runs", count_json(study->runs));
    run = put(run, "events", count_json(study->events));
    run = put(run, "seconds", number_json(study->seconds));
    run = put(run, "sync", text_json(orr_sync_name(study->sync)));
    run = put(run, "workers", json_integer(study->workers));
    json_t *omitted =
        put(json_object(), "cases", count_json(beyond(study->case_count - 1, MOST_VARIANTS)));
    omitted = put(omitted, "warnings", count_json(beyond(study->warnings.count, MOST_WARNINGS)));
    json_t *json = put(json_object(), "version", count_json(ORR_RESULTS_VERSION));
    json = put(json, "name", text_json(study->name));
    json = put(json, "digest", text_json(digest_text(study->digest).text));
    json = put(json, "start", start_json(&study->cases[0].account.epoch));
    json = put(json, "partial", json_boolean(study->partial));
    json = put(json, "run", run);
    json = put(json, "answer", conclusion_json(study));
    json = put(json, "warnings", warnings_json(study, MOST_WARNINGS));
    json = put(json, "cases", cases_json(study));
    json = put(json, "omitted", omitted);
    char *text = json ? compact_text(json) : NULL;
    json_decref(json);
    return text;
}
