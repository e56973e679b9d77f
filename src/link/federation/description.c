#include "link/federation/description.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/phrase.h"
#include "kernel/model.h"
#include "link/crossing/crossing.h"
#include "link/federation/protocol.h"
#include "results/values.h"
#include "study/plan.h"

#include <orrery/federation.h>

#include <inttypes.h>

static json_t *line_json(OrrLine line) {
    json_t *json = put(json_object(), "text", text_json(line.text));
    json = put(json, "file", text_json(line.place.file));
    json = put(json, "line", json_integer(line.place.line));
    return put(json, "column", json_integer(line.place.column));
}

static json_t *lines_json(OrrLines lines) {
    json_t *list = json_array();
    for (size_t i = 0; i < lines.count; i++) list = append(list, line_json(lines.items[i]));
    return list;
}

static json_t *append_texts(json_t *list, OrrLines lines) {
    for (size_t i = 0; i < lines.count; i++) list = append(list, text_json(lines.items[i].text));
    return list;
}

/* A model */

/* Only the parameters that a text rests on leave the site. */
static json_t *put_parameters(json_t *known, const OrrModel *model, const char *text) {
    for (text = text ? strchr(text, '$') : NULL; known && text; text = strchr(text + 1, '$')) {
        Phrase name = phrase_part(text, (size_t)(skip_word(text + 1) - text));
        OrrError unused;
        const OrrValue *value = parameters_expand(&model->parameters, ORR_TEXT(name.text), &unused);
        if (!value || value->kind != ORR_VALUE_TEXT || json_object_get(known, name.text + 1) ||
            !parameters_has(&model->parameters, name.text + 1))
            continue;
        known = put(known, name.text + 1, text_json(value->text));
        known = put_parameters(known, model, value->text);
    }
    return known;
}

static json_t *parameters_json(const OrrScenario *scenario, const OrrModel *model) {
    OrrLines lines = orr_scenario_requirements(scenario);
    json_t *known = put_parameters(json_object(), model, orr_scenario_objective(scenario).text);
    for (size_t i = 0; i < lines.count; i++)
        known = put_parameters(known, model, lines.items[i].text);
    return known;
}

static json_t *metrics_json(const OrrModel *model) {
    json_t *list = json_array();
    for (size_t i = 0; i < model->metric_count; i++) {
        const ModelMetric *metric = &model->metrics[i];
        const OrrMetricInfo *info = &model->metric_infos[i];
        if (metric->component->group->remote) continue;
        json_t *json = put(json_object(), "name", text_json(info->name));
        json = put(json, "unit", text_json(info->unit));
        json = put(json, "help", text_json(info->help));
        if (metric->metric->source == ORR_FROM_HISTOGRAM)
            json = put(json, "histogram", json_true());
        list = append(list, json);
    }
    return list;
}

static json_t *names_json(const OrrModel *model, MetricList metrics) {
    json_t *list = json_array();
    for (size_t i = 0; i < metrics.count; i++) {
        bool remote = model->metrics[metrics.items[i]].component->group->remote;
        list = append(list, text_json(remote ? "" : model->metric_infos[metrics.items[i]].name));
    }
    return list;
}

static json_t *put_graph(json_t *json, const OrrModel *model) {
    json_t *groups = json_array();
    json_t *nodes = json_array();
    json_t *edges = json_array();
    for (const Group *group = model->groups; group < model->groups + model->group_count; group++) {
        groups = append(
            groups, json_pack("[sIb]", group->name, (json_int_t)group->count, (int)!group->remote));
    }
    for (const OrrGraphNode *node = model->nodes; node < model->nodes + model->node_count; node++)
        nodes = append(nodes, json_pack("[sss]", node->entity, node->name, node->type));
    for (size_t i = 0; i < model->edges.count; i++) {
        const OrrEdge *edge = &model->edges.items[i];
        edges = append(edges, json_pack("[IIob]", (json_int_t)edge->from, (json_int_t)edge->to,
                                        text_json(edge->label), (int)edge->flow));
    }
    return put(put(put(json, "groups", groups), "nodes", nodes), "edges", edges);
}

static json_t *clock_json(const OrrModel *model) {
    const OrrEpoch *epoch = &model->epoch;
    return json_pack("{sf sI sI sb sI si sI}", "ticks_per_second", model->ticks_per_second, "until",
                     (json_int_t)model->until, "warmup", (json_int_t)model->warmup, "dated",
                     (int)epoch->dated, "day", (json_int_t)epoch->day, "weekday", epoch->weekday,
                     "time_of_day", (json_int_t)epoch->time_of_day);
}

static json_t *model_json(const OrrStudy *study, const Case *plan, const OrrModel *model) {
    json_t *json = put_graph(put(json_object(), "metrics", metrics_json(model)), model);
    json = put(json, "clock", clock_json(model));
    json = put(json, "parameters", parameters_json(study->scenario, model));
    json =
        put(json, "samples", names_json(model, (MetricList){study->signals.count, plan->signals}));
    json = put(json, "levels", names_json(model, plan->levels.metrics));
    return put(json, "shapes", names_json(model, plan->shapes.metrics));
}

/* The cases */

static json_t *variant_json(const OrrVariant *variant) {
    json_t *settings = json_array();
    for (size_t i = 0; i < variant->count; i++) {
        settings = append(settings, json_pack("[ooo]", text_json(variant->names[i]),
                                              text_json(variant->texts[i]),
                                              value_json(variant->values[i], text_json)));
    }
    return json_pack("{so sI so sI sI sb sf}", "label", text_json(variant->label), "labelled",
                     (json_int_t)variant->labelled, "settings", settings, "seed",
                     (json_int_t)variant->seed, "replications", (json_int_t)variant->replications,
                     "auto", (int)variant->auto_replications, "record_every",
                     variant->record_every);
}

/* Cases mostly look alike from outside, and then share one entry. Takes over the model. */
static bool list_case(json_t *description, const Case *plan, json_t *model) {
    json_t *models = json_object_get(description, "models");
    size_t count = json_array_size(models);
    if (count > 0 && json_equal(model, json_array_get(models, count - 1))) {
        json_decref(model);
    } else if (json_array_append_new(models, model) != 0) {
        return false;
    }
    json_t *index = count_json(json_array_size(models) - 1);
    return json_array_append_new(json_object_get(description, "case_models"), index) == 0 &&
           json_array_append_new(json_object_get(description, "cases"),
                                 variant_json(&plan->variant)) == 0;
}

static bool list_cases(json_t *description, const OrrStudy *study, OrrError *error) {
    for (const Case *plan = study->cases; plan < study->cases + study->case_count; plan++) {
        OrrModel *built = plan->model ? NULL : study_build(study, plan, error);
        if (!plan->model && !built) return false;
        json_t *model = model_json(study, plan, built ? built : plan->model);
        orr_model_destroy(built);
        if (!list_case(description, plan, model)) return fail_memory(error);
    }
    return true;
}

static json_t *site_warnings_json(const OrrStudy *study) {
    json_t *list = json_array();
    for (size_t i = 0; i < study->warnings.count; i++) {
        const OrrStudyWarning *warning = &study->warnings.items[i];
        list = append(list, json_pack("[ooI]", text_json(warning->place),
                                      text_json(warning->message), (json_int_t)warning->variant));
    }
    return list;
}

static json_t *head_json(const OrrStudy *study, const char *agreement, bool wants_detail) {
    const OrrScenario *scenario = study->scenario;
    const OrrSites *sites = orr_scenario_sites(scenario);
    json_t *roster = json_array();
    for (size_t i = 0; i < sites->federate_count; i++)
        roster = append_texts(roster, sites->federates[i].entities);
    json_t *json =
        json_pack("{si ss sb s[] s[] s[]}", "protocol", PROTOCOL, "orrery", ORRERY_VERSION,
                  "detail", (int)wants_detail, "cases", "case_models", "models");
    json = put(json, "entities", append_texts(json_array(), sites->own.entities));
    json = put(put(json, "roster", roster), "agreement", text_json(agreement));
    json = put(json, "name", text_json(study->name));
    json = put(json, "requirements", lines_json(orr_scenario_requirements(scenario)));
    json = put(json, "signals", lines_json(orr_scenario_signals(scenario)));
    json = put(json, "objective", line_json(orr_scenario_objective(scenario)));
    return put(json, "warnings", site_warnings_json(study));
}

char *describe_site(const OrrStudy *study, bool wants_detail, Offer offer, OrrError *error) {
    if (study->case_count > ORR_MAX_FEDERATED_CASES) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "a federation runs at most %d cases, and this study has %zu; sweep fewer",
                      ORR_MAX_FEDERATED_CASES, study->case_count);
        return NULL;
    }
    char *agreement = agreement_write(study->scenario, study->cases[0].model, error);
    if (!agreement) return NULL;
    json_t *json = head_json(study, agreement, wants_detail);
    json = put(json, "runs_at_once", json_integer(offer.runs));
    json = put(json, "room", count_json(offer.room));
    json = put(json, "watched", json_boolean(offer.watched));
    json = put(json, "steered", json_boolean(offer.steered));
    free(agreement);
    char *text = NULL;
    if ((json || fail_memory(error)) && list_cases(json, study, error)) {
        text = json_dumps(json, JSON_COMPACT);
        if (!text) fail_memory(error);
    }
    json_decref(json);
    return text;
}

const char *managing_federate(const json_t *descriptions) {
    for (size_t i = 0; i < json_array_size(descriptions); i++) {
        const json_t *description = json_array_get(descriptions, i);
        if (flag_in(description, "manages")) return text_in(description, "federate");
    }
    return ORR_MANAGER_NAME;
}

const json_t *model_in(const json_t *description, size_t variant) {
    if (is_foreign(description)) return description;
    const json_t *index = json_array_get(json_object_get(description, "case_models"), variant);
    return json_array_get(json_object_get(description, "models"),
                          (size_t)json_integer_value(index));
}

/* Comparing two */

static const char *common_entity(const json_t *one, const json_t *other) {
    const json_t *ours = json_object_get(one, "entities");
    const json_t *theirs = json_object_get(other, "entities");
    for (size_t i = 0; i < json_array_size(ours); i++) {
        for (size_t j = 0; j < json_array_size(theirs); j++) {
            if (json_equal(json_array_get(ours, i), json_array_get(theirs, j)))
                return text_of(json_array_get(ours, i));
        }
    }
    return NULL;
}

static bool have_same(const json_t *one, const json_t *other, const char *key) {
    return json_equal(json_object_get(one, key), json_object_get(other, key));
}

static bool have_same_clocks(const json_t *one, const json_t *other) {
    for (size_t i = 0; i < json_array_size(json_object_get(one, "cases")); i++) {
        if (!have_same(model_in(one, i), model_in(other, i), "clock")) return false;
    }
    return true;
}

static bool have_same_signals(const json_t *one, const json_t *other) {
    const json_t *ours = json_object_get(one, "signals");
    const json_t *theirs = json_object_get(other, "signals");
    for (size_t i = 0; i < json_array_size(ours); i++) {
        if (!have_same(json_array_get(ours, i), json_array_get(theirs, i), "text")) return false;
    }
    return json_array_size(ours) == json_array_size(theirs);
}

/* What the merging itself rests on; NULL if that is all the same. */
static const char *difference_between(const json_t *one, const json_t *other) {
    if (is_foreign(one) || is_foreign(other)) return NULL;
    if (!have_same(one, other, "roster")) return "lists of entities";
    if (!have_same(one, other, "cases")) return "variants, seeds or replications";
    if (!have_same_clocks(one, other)) return "`until`, `warmup`, `start` or `resolution`";
    if (!have_same(json_object_get(one, "objective"), json_object_get(other, "objective"), "text"))
        return "`minimize`";
    return have_same_signals(one, other) ? NULL : "signals to record";
}

static bool two_agree(const json_t *one, const json_t *other, OrrError *error) {
    const char *one_name = text_in(one, "federate");
    const char *other_name = text_in(other, "federate");
    const char *entity = common_entity(one, other);
    if (entity) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "both %s and %s run the entity %s; give each entity to one federate",
                          one_name, other_name, entity);
    }
    if (!agreement_check(text_in(one, "agreement"), one_name, text_in(other, "agreement"),
                         other_name, error))
        return false;
    const char *difference = difference_between(one, other);
    return !difference ||
           FAIL_INPUT(error, (OrrPlace){0}, "%s and %s have different %s; give all sites the same",
                      one_name, other_name, difference);
}

bool descriptions_agree(const json_t *earlier, const json_t *last, OrrError *error) {
    const char *name = text_in(last, "federate");
    if (integer_in(last, "protocol") != PROTOCOL) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%s speaks version %" PRId64 " of the manager's protocol, and this is "
                          "version %d; use one release of Orrery",
                          name, integer_in(last, "protocol"), PROTOCOL);
    }
    if (!is_foreign(last) && strcmp(text_in(last, "orrery"), ORRERY_VERSION) != 0) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "%s is Orrery %s, and the manager is %s; use one release for all", name,
                          text_in(last, "orrery"), ORRERY_VERSION);
    }
    for (size_t i = 0; i < json_array_size(earlier); i++) {
        if (!two_agree(json_array_get(earlier, i), last, error)) return false;
    }
    return true;
}
