#include "results/values.h"

#include "results/answer.h"
#include "results/words.h"

#include <math.h>
#include <stdlib.h>

json_t *put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0) return object;
    json_decref(object);
    return NULL;
}

json_t *append(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0) return array;
    json_decref(array);
    return NULL;
}

json_t *merge(json_t *object, json_t *more) {
    if (json_object_update_new(object, more) == 0) return object;
    json_decref(object);
    return NULL;
}

/* JSON must be UTF-8, which a file's name or a model's message need not be. */
json_t *text_json(const char *text) {
    if (!text) return json_null();
    json_t *string = json_string(text);
    if (string) return string;
    char *ascii = strdup(text);
    for (char *next = ascii; next && *next; next++) {
        if ((unsigned char)*next > 127) *next = '?';
    }
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *number_json(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *count_json(uint64_t count) { return json_integer((json_int_t)count); }

json_t *value_json(const OrrValue *value, json_t *(*leaf_json)(const char *text)) {
    if (value->kind == ORR_VALUE_TEXT) return leaf_json(value->text);
    bool list = value->kind == ORR_VALUE_LIST;
    json_t *json = list ? json_array() : json_object();
    for (size_t i = 0; i < value->count; i++) {
        json = list ? append(json, value_json(value->items[i], leaf_json))
                    : put(json, value->pairs[i].key, value_json(value->pairs[i].value, leaf_json));
    }
    return json;
}

static json_t *estimate_json(OrrEstimate estimate) {
    json_t *json = put(json_object(), "mean", number_json(estimate.mean));
    return put(json, "half_width", number_json(estimate.half_width));
}

json_t *compared_json(OrrEstimate estimate, const OrrEstimate *difference) {
    bool paired = difference && difference->count > 0;
    return put(estimate_json(estimate), "difference",
               paired ? estimate_json(*difference) : json_null());
}

json_t *compared_metric_json(const OrrCaseResult *result, size_t metric) {
    return compared_json(result->estimates[metric], difference_of(result, metric));
}

json_t *objective_json(const OrrStudyResult *study, const OrrCaseResult *result) {
    if (!study->objective) return json_null();
    return compared_json(result->objective, &result->objective_difference);
}

json_t *start_json(const OrrEpoch *epoch) {
    OrrText start = date_text(epoch, 0);
    char *space = strchr(start.text, ' ');
    if (space) *space = 'T';
    return text_json(epoch->dated ? start.text : NULL);
}

json_t *answer_json(const OrrStudyResult *study) {
    Answer answer = answer_of(study);
    json_t *notes = json_array();
    for (size_t i = 0; i < answer.note_count; i++) {
        notes = append(notes, text_json(answer.notes[i].text));
    }
    json_t *json = put(json_object(), "verdict",
                       text_json(answer.judged ? orr_verdict_name(answer.verdict) : NULL));
    json = put(json, "headline", text_json(answer.headline.text));
    json = put(json, "notes", notes);
    return put(json, "decided", json_boolean(study->decided));
}

json_t *warnings_json(const OrrStudyResult *study, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < study->warnings.count && i < most; i++) {
        const OrrStudyWarning *warning = &study->warnings.items[i];
        json_t *json = put(json_object(), "text", text_json(warning->message));
        json = put(json, "place", text_json(warning->place));
        list = append(list, put(json, "case", text_json(warning->name)));
    }
    return list;
}

json_t *findings_json(const OrrAccount *account, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < account->findings.count && i < most; i++) {
        const OrrCaseFinding *finding = &account->findings.items[i];
        json_t *json = put(json_object(), "kind", text_json(finding->kind));
        json = put(json, "problem", json_boolean(finding->problem));
        json = put(json, "entity", text_json(finding->entity));
        json = put(json, "text", text_json(finding->text));
        json = put(json, "subject", text_json(finding->subject));
        json = put(json, "waits_for", text_json(finding->waits_for));
        json = put(json, "time", number_json(finding->time));
        json = put(json, "replication", count_json(finding->replication));
        list = append(list, put(json, "replications", count_json(finding->replications)));
    }
    return list;
}

json_t *bottlenecks_json(const OrrAccount *account, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < account->bottlenecks.count && i < most; i++) {
        const OrrBottleneck *bottleneck = &account->bottlenecks.items[i];
        json_t *json = put(json_object(), "name", text_json(bottleneck->machine->name));
        json = merge(json, estimate_json((OrrEstimate){bottleneck->share, bottleneck->half_width}));
        list = append(list, put(json, "basis", text_json(bottleneck_basis(account))));
    }
    return list;
}

/* Orders that recur in the replications are the planner's own, and those drawn at random must not
 * crowd them out. */
static size_t room_for_random_orders(const OrrAccount *account, size_t most) {
    size_t recurring = 0;
    for (size_t i = 0; i < account->orders.count; i++) {
        recurring += account->orders.items[i].replications > 1;
    }
    return recurring < most ? most - recurring : 0;
}

json_t *orders_json(const OrrAccount *account, size_t most) {
    size_t room = room_for_random_orders(account, most);
    json_t *list = json_array();
    for (size_t i = 0; i < account->orders.count && json_array_size(list) < most; i++) {
        const OrrOrderForecast *order = &account->orders.items[i];
        if (order->replications == 1) {
            if (room == 0) continue;
            room--;
        }
        json_t *json = put(json_object(), "order", text_json(order->order));
        json = put(json, "product", text_json(order->product));
        json = put(json, "component", text_json(order->component));
        json = put(json, "quantity", number_json(order->quantity));
        json = put(json, "released", number_json(order->released));
        json = put(json, "due", number_json(order->due));
        json = put(json, "finish_mean", number_json(order->finish_mean));
        json = put(json, "finish_p50", number_json(order->finish_p50));
        json = put(json, "finish_p90", number_json(order->finish_p90));
        json = put(json, "finished", number_json(order->finished));
        json = put(json, "late", number_json(order->late));
        list = append(list, put(json, "replications", count_json(order->replications)));
    }
    return list;
}

json_t *moves_json(const OrrAccount *account, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < account->moves.count && i < most; i++) {
        const OrrMoveTotal *move = &account->moves.items[i];
        json_t *json = put(json_object(), "component", text_json(move->component));
        json = put(json, "from", text_json(move->from));
        json = put(json, "to", text_json(move->to));
        json = put(json, "carrier", text_json(move->carrier));
        json = put(json, "trips", number_json(move->trips));
        list = append(list, put(json, "distance", number_json(move->distance)));
    }
    return list;
}

json_t *answers_json(const OrrAccount *account, size_t most) {
    json_t *list = json_array();
    for (size_t i = 0; i < account->answers.count && i < most; i++) {
        const OrrCaseAnswer *answer = &account->answers.items[i];
        json_t *json = put(json_object(), "time", number_json(answer->time));
        json = put(json, "component", text_json(answer->component));
        json = put(json, "query", text_json(answer->row.query));
        json = put(json, "name", text_json(answer->row.name));
        json = put(json, "value", number_json(answer->row.value));
        json = put(json, "unit", text_json(answer->row.unit));
        list = append(list, put(json, "text", text_json(answer->row.text)));
    }
    return list;
}
