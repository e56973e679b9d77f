#include "base/parameters.h"

#include "base/fail.h"
#include "base/letters.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

typedef struct Parameter {
    const char *name;
    const OrrValue *value;
    int height; /* the longest chain of parameters that starts here; 0 until it is settled */
    bool is_quantity;
    Quantity quantity;
} Parameter;

/* The parameters that are being settled, each waiting for the one after it. */
typedef struct Chain {
    Parameters *parameters;
    OrrError *error;
    Parameter *links[MAX_PARAMETER_DEPTH];
    int length;
} Chain;

static Parameter *find(const Parameters *parameters, const char *name, size_t length) {
    if (!parameters || !parameters->list.items) return NULL;
    const MapEntry *entry = map_find_part(&parameters->positions, name, length);
    return entry ? &parameters->list.items[entry->index] : NULL;
}

static const Parameter *require(const Parameters *parameters, const char *name, size_t length,
                                OrrPlace place, OrrError *error) {
    const Parameter *parameter = find(parameters, name, length);
    if (parameter) return parameter;
    Phrase wanted = phrase_format("$%.*s", (int)length, name);
    Suggestion suggestion = {.wanted = wanted.text};
    for (size_t i = 0; parameters && i < parameters->list.count; i++)
        suggestion_offer(&suggestion, phrase_format("$%s", parameters->list.items[i].name).text);
    orr_error_set(error, ORR_ERROR_INPUT, place, "unknown parameter %s; %s",
                  phrase_quote(wanted.text).text,
                  suggestion.offered ? suggestion_text(&suggestion) : "add it to `parameters`");
    return NULL;
}

bool parameters_set(Parameters *parameters, const char *name, const OrrValue *value,
                    OrrError *error) {
    if (!name[0] || is_digit(name[0]) || *skip_word(name))
        return FAIL_INPUT(
            error, value->place,
            "%s cannot name a parameter; use letters, digits and _, and no digit first",
            phrase_quote(name).text);
    bool added;
    if (!ARRAY_RESERVE(&parameters->list, 1)) return fail_memory(error);
    MapEntry *entry = map_insert(&parameters->positions, name, &added);
    if (!entry) return fail_memory(error);
    if (added) entry->index = parameters->list.count++;
    parameters->list.items[entry->index] = (Parameter){name, value};
    return true;
}

static bool settle(Chain *chain, Parameter *parameter);

/* Settles all that a value refers to, and raises `height` to the highest of them. */
static bool settle_references(Chain *chain, const OrrValue *value, int *height) {
    if (value->kind != ORR_VALUE_TEXT) {
        for (size_t i = 0; i < value->count; i++) {
            bool is_list = value->kind == ORR_VALUE_LIST;
            if (!settle_references(chain, is_list ? value->items[i] : value->pairs[i].value,
                                   height))
                return false;
        }
        return true;
    }
    for (const char *name = value->text; (name = strchr(name, '$'));) {
        name++;
        Parameter *used = find(chain->parameters, name, (size_t)(skip_word(name) - name));
        if (used && !settle(chain, used)) return false;
        if (used && used->height > *height) *height = used->height;
    }
    return true;
}

static bool refuse_cycle(const Chain *chain, int first) {
    Phrase path = {""};
    for (int i = first; i < chain->length; i++)
        path = phrase_format("%s$%s -> ", path.text, chain->links[i]->name);
    const Parameter *start = chain->links[first];
    return FAIL_INPUT(chain->error, start->value->place,
                      "parameters refer to each other in a cycle (%s$%s); give one of them a value "
                      "of its own",
                      path.text, start->name);
}

static bool refuse_depth(const Chain *chain, const Parameter *parameter) {
    return FAIL_INPUT(chain->error, parameter->value->place,
                      "$%s is in a chain of more than %d parameters; shorten the chain",
                      parameter->name, MAX_PARAMETER_DEPTH);
}

static bool settle(Chain *chain, Parameter *parameter) {
    if (parameter->height) return true;
    for (int i = 0; i < chain->length; i++)
        if (chain->links[i] == parameter) return refuse_cycle(chain, i);
    if (chain->length == MAX_PARAMETER_DEPTH) return refuse_depth(chain, parameter);
    int height = 0;
    chain->links[chain->length++] = parameter;
    if (!settle_references(chain, parameter->value, &height)) return false;
    chain->length--;
    if (height == MAX_PARAMETER_DEPTH) return refuse_depth(chain, parameter);
    parameter->height = height + 1;
    parameter->is_quantity = formula_evaluate_any(parameter->value, chain->parameters,
                                                  &parameter->quantity, chain->error);
    return parameter->is_quantity || chain->error->kind == ORR_ERROR_INPUT;
}

bool parameters_settle(Parameters *parameters, OrrError *error) {
    OrrError latest;
    Chain chain = {parameters, &latest};
    for (size_t i = 0; i < parameters->list.count; i++) {
        if (settle(&chain, &parameters->list.items[i])) continue;
        *error = latest;
        return false;
    }
    return true;
}

void parameters_free(Parameters *parameters) {
    free(parameters->list.items);
    map_free(&parameters->positions);
    *parameters = (Parameters){0};
}

bool parameters_has(const Parameters *parameters, const char *name) {
    return find(parameters, name, strlen(name)) != NULL;
}

const OrrValue *parameters_expand(const Parameters *parameters, const OrrValue *value,
                                  OrrError *error) {
    while (value->kind == ORR_VALUE_TEXT && value->text[0] == '$') {
        const char *name = value->text + 1;
        if (!*name || is_digit(*name) || *skip_word(name)) break;
        const Parameter *parameter = require(parameters, name, strlen(name), value->place, error);
        if (!parameter) return NULL;
        value = parameter->value;
    }
    return value;
}

bool parameters_quantity(const Parameters *parameters, const char *name, size_t length,
                         OrrPlace place, Quantity *quantity, OrrError *error) {
    const Parameter *parameter = require(parameters, name, length, place, error);
    if (!parameter) return false;
    *quantity = parameter->quantity;
    if (parameter->is_quantity) return true;
    if (parameter->value->kind != ORR_VALUE_TEXT)
        return FAIL_INPUT(
            error, place, "$%s is a %s, which a formula cannot use; use it alone, as a whole value",
            parameter->name, parameter->value->kind == ORR_VALUE_LIST ? "list" : "map");
    /* It fails again, and says why. */
    return formula_evaluate_any(parameter->value, parameters, quantity, error);
}
