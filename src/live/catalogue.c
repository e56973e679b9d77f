/* The tables that say what a run is made of, and how it stands. */
#include "kernel/model.h"
#include "live/metrics.h"
#include "live/watcher.h"
#include "results/values.h"
#include "results/words.h"

#include <stdlib.h>

void put_run(OrrLive *live, const RunFacts *facts) {
    LiveTableSpec spec = {
        "run", LIVE_NAMES("name", "start", "until", "warmup", "variant", "replication", "runs")};
    live_put(live, live_table(live, &spec),
             (LiveCell[]){LIVE_TEXT(facts->name), LIVE_TEXT(facts->start),
                          LIVE_NUMBER(facts->until), LIVE_NUMBER(facts->warmup),
                          LIVE_INTEGER(facts->variant), LIVE_INTEGER(facts->replication),
                          LIVE_INTEGER(facts->runs)});
}

void put_status(OrrLive *live, const OrrPilotStatus *status, const char *state, bool streaming) {
    LiveTableSpec spec = {"status",
                          LIVE_NAMES("time", "state", "speed", "lag", "pauses", "streaming",
                                     "replaying", "waiting", "pause_asked", "progress")};
    Draft pauses = {0};
    draft_plain(&pauses, "[");
    for (size_t i = 0; i < status->pause_count; i++) {
        if (i > 0) draft_plain(&pauses, ",");
        draft_cell(&pauses, LIVE_NUMBER(status->pauses[i]));
    }
    draft_plain(&pauses, "]");
    live_put(live, live_table(live, &spec),
             (LiveCell[]){LIVE_NUMBER(status->seconds), LIVE_TEXT(state),
                          LIVE_NUMBER(status->speed), LIVE_NUMBER(status->lag),
                          LIVE_JSON(draft_end(&pauses)), LIVE_BOOLEAN(streaming),
                          LIVE_BOOLEAN(status->replaying), LIVE_BOOLEAN(status->waiting),
                          LIVE_BOOLEAN(status->pause_asked), LIVE_NUMBER(status->progress)});
    free(pauses.bytes.items);
}

void put_outcome(OrrLive *live, const Outcome *outcome) {
    LiveTableSpec spec = {"result",
                          LIVE_NAMES("digest", "ending", "error", "partial", "failed", "report")};
    live_put(live, live_table(live, &spec),
             (LiveCell[]){LIVE_TEXT(outcome->digest), LIVE_TEXT(outcome->ending),
                          LIVE_TEXT(outcome->error), LIVE_BOOLEAN(outcome->partial),
                          LIVE_BOOLEAN(outcome->failed), LIVE_BOOLEAN(outcome->report)});
}

static const char *field_unit(const OrrField *field) {
    return field->unit && strcmp(field->unit, ORR_TICKS) == 0 ? "s" : field->unit;
}

static json_t *field_json(const OrrField *field) {
    static const char *const kinds[] = {[ORR_FIELD_NUMBER] = "number",
                                        [ORR_FIELD_INTEGER] = "integer",
                                        [ORR_FIELD_BOOLEAN] = "boolean",
                                        [ORR_FIELD_TEXT] = "text",
                                        [ORR_FIELD_CHOICE] = "choice",
                                        [ORR_FIELD_DISTRIBUTION] = "distribution",
                                        [ORR_FIELD_LINK] = "link",
                                        [ORR_FIELD_ROUTE] = "route",
                                        [ORR_FIELD_RECORD] = "record",
                                        [ORR_FIELD_LIST] = "list",
                                        [ORR_FIELD_MAP] = "map",
                                        [ORR_FIELD_INSTANT] = "instant",
                                        [ORR_FIELD_TIME_OF_DAY] = "time_of_day",
                                        [ORR_FIELD_WEEKDAYS] = "weekdays",
                                        [ORR_FIELD_FORMULA] = "formula"};
    json_t *choices = json_array();
    for (const char *const *choice = field->choices; choice && *choice; choice++)
        choices = append(choices, text_json(*choice));
    json_t *json = put(json_object(), "name", text_json(field->name));
    json = put(json, "kind", text_json(field->kind < COUNT_OF(kinds) ? kinds[field->kind] : NULL));
    json = put(json, "unit", text_json(field_unit(field)));
    json = put(json, "choices", choices);
    json = put(json, "default", text_json(field->fallback));
    json = put(json, "required", json_boolean(field->required));
    return put(json, "help", text_json(field->help));
}

static void put_command(OrrLive *live, const char *type, const OrrEventType *command) {
    LiveTableSpec spec = {"commands", LIVE_NAMES("type", "name", "help", "fields"),
                          LIVE_NAMES("type", "name")};
    json_t *fields = json_array();
    for (const OrrField *field = command->fields; field && field->name; field++)
        fields = append(fields, field_json(field));
    char *text = json_dumps(fields, JSON_COMPACT);
    live_put(live, live_table(live, &spec),
             (LiveCell[]){LIVE_TEXT(type), LIVE_TEXT(command->name), LIVE_TEXT(command->help),
                          LIVE_JSON(text)});
    free(text);
    json_decref(fields);
}

static void put_type(OrrLive *live, const OrrComponentType *type) {
    LiveTableSpec spec = {"queries", LIVE_NAMES("type", "name", "help"),
                          LIVE_NAMES("type", "name")};
    for (const OrrEventType *event = type->events; event && event->name; event++) {
        if (event->command) put_command(live, type->name, event);
    }
    for (const OrrQueryType *query = type->queries; query && query->name; query++) {
        live_put(
            live, live_table(live, &spec),
            (LiveCell[]){LIVE_TEXT(type->name), LIVE_TEXT(query->name), LIVE_TEXT(query->help)});
    }
}

static void put_types(OrrLive *live, const OrrModel *model) {
    Map seen = {0};
    for (const Group *group = model->groups; group < model->groups + model->group_count; group++) {
        for (size_t i = 0; i < group->component_count; i++) {
            const OrrComponentType *type = group->components[i].type;
            bool added = false;
            if (map_insert(&seen, type->name, &added) && added) put_type(live, type);
        }
    }
    map_free(&seen);
}

static OrrText node_name(const OrrModel *model, size_t index) {
    const OrrGraphNode *node = orr_model_node(model, index);
    return full_name_text(node->entity, node->name);
}

static bool is_remote(const OrrModel *model, const OrrGraphNode *node) {
    const MapEntry *entry = map_find(&model->group_names, node->entity);
    return entry && ((const Group *)entry->pointer)->remote;
}

static void put_graph(OrrLive *live, const OrrModel *model) {
    LiveTable *components =
        live_list(live, "components", LIVE_NAMES("name", "entity", "type", "members", "remote"),
                  LIVE_NAMES("name"));
    for (size_t i = 0; i < orr_model_node_count(model); i++) {
        const OrrGraphNode *node = orr_model_node(model, i);
        OrrText name = node_name(model, i);
        live_put(live, components,
                 (LiveCell[]){LIVE_TEXT(name.text), LIVE_TEXT(node->entity), LIVE_TEXT(node->type),
                              LIVE_INTEGER(node->members), LIVE_BOOLEAN(is_remote(model, node))});
    }
    LiveTable *edges = live_list(live, "edges", LIVE_NAMES("from", "to", "label", "flow"),
                                 LIVE_NAMES("from", "to", "label"));
    for (size_t i = 0; i < orr_model_edge_count(model); i++) {
        const OrrEdge *edge = orr_model_edge(model, i);
        OrrText from = node_name(model, edge->from);
        OrrText to = node_name(model, edge->to);
        live_put(live, edges,
                 (LiveCell[]){LIVE_TEXT(from.text), LIVE_TEXT(to.text), LIVE_TEXT(edge->label),
                              LIVE_BOOLEAN(edge->flow)});
    }
}

void put_model(OrrLive *live, const OrrModel *model) {
    put_graph(live, model);
    put_types(live, model);
    MetricList metrics = metric_list_begin(live);
    for (size_t i = 0; i < orr_model_metric_count(model); i++) {
        const OrrMetricInfo *metric = orr_model_metric(model, i);
        metric_list_add(&metrics, metric->name, metric->unit);
    }
    metric_list_end(&metrics);
}
