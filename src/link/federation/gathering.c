/* Before the start: who is expected, who has come, and whether they agree. */
#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "link/federation/description.h"
#include "link/federation/desk.h"
#include "results/values.h"

enum { NAMED_MISSING = 12 };

/* Seconds before it says who is missing, since federates that are started together come sooner. */
static const double grace = 0.5;

static void forget(Desk *desk, const char *name) {
    for (size_t i = json_array_size(desk->hellos); i > 0; i--) {
        if (strcmp(text_in(json_array_get(desk->hellos, i - 1), "federate"), name) == 0)
            json_array_remove(desk->hellos, i - 1);
    }
}

void gather_forget_absent(Desk *desk, const OrrHlaCallback *report) {
    for (size_t i = json_array_size(desk->hellos); i > 0; i--) {
        if (!is_member(report, text_in(json_array_get(desk->hellos, i - 1), "federate")))
            json_array_remove(desk->hellos, i - 1);
    }
}

static json_t *read_hello(const OrrFederationOptions *options, const Memo *memo, OrrError *error) {
    json_error_t fault;
    json_t *description = json_loads(memo->content, 0, &fault);
    if (!json_is_object(description) || !*memo->federate) {
        orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "the Hello of %s cannot be read: %s; give the Federate's name, and one JSON "
                      "object as Content",
                      phrase_quote(memo->federate).text,
                      description ? "it is incomplete" : fault.text);
        json_decref(description);
        return NULL;
    }
    bool own = options->study &&
               strcmp(memo->federate, orr_scenario_sites(options->scenario)->own.name) == 0;
    description = put(description, "federate", text_json(memo->federate));
    description = put(description, "manages", json_boolean(own));
    if (!description) fail_memory(error);
    return description;
}

static void turn_away(Desk *desk, const char *name) {
    if (!desk->manages || !*name || merger_find(&desk->merger, name)) return;
    desk_send(desk, (Memo){MEMO_FINISH, name,
                           "the study has begun without this federate; wait for its end, or name "
                           "another federation"});
}

void gather_hello(Desk *desk, const Memo *memo) {
    if (desk->phase != GATHERING) {
        turn_away(desk, memo->federate);
        return;
    }
    OrrError error;
    forget(desk, memo->federate);
    json_t *description = read_hello(desk->options, memo, &error);
    bool welcome = description && descriptions_agree(desk->hellos, description, &error) &&
                   (json_array_append(desk->hellos, description) == 0 || fail_memory(&error));
    json_decref(description);
    if (welcome || !desk->manages) return;
    desk->failure = error;
    manager_finish(desk);
}

/* The names as the keys of an object, which keeps their order. */

static json_t *put_listed(json_t *names, const json_t *list) {
    for (size_t i = 0; i < json_array_size(list); i++)
        names = put(names, text_of(json_array_get(list, i)), json_null());
    return names;
}

static json_t *expected_names(const Desk *desk) {
    json_t *names = json_object();
    const OrrSites *sites =
        desk->options->scenario ? orr_scenario_sites(desk->options->scenario) : NULL;
    for (size_t i = 0; i < json_array_size(desk->hellos); i++)
        names = put_listed(names, json_object_get(json_array_get(desk->hellos, i), "roster"));
    for (size_t i = 0; sites && i < sites->federate_count; i++) {
        OrrLines entities = sites->federates[i].entities;
        for (size_t j = 0; j < entities.count; j++)
            names = put(names, entities.items[j].text, json_null());
    }
    for (const char *next = desk->options->awaited; next && *next;) {
        size_t length = strcspn(next, ", ");
        if (length > 0) names = put(names, phrase_part(next, length).text, json_null());
        next += length + (next[length] != 0);
    }
    return names;
}

/* Each name then has the description of the federate that answers to it, or null. */
static json_t *call_roll(const Desk *desk) {
    json_t *names = expected_names(desk);
    for (size_t i = 0; i < json_array_size(desk->hellos); i++) {
        json_t *hello = json_array_get(desk->hellos, i);
        const json_t *entities = json_object_get(hello, "entities");
        for (size_t j = 0; j < json_array_size(entities); j++)
            names = put(names, text_of(json_array_get(entities, j)), json_incref(hello));
        const char *own = text_in(hello, "federate");
        if (!json_array_size(entities) || !json_object_get(names, own) ||
            strstr(desk->options->awaited ? desk->options->awaited : "", own))
            names = put(names, own, json_incref(hello));
    }
    return names;
}

json_t *gather_missing(const Desk *desk) {
    json_t *names = call_roll(desk);
    json_t *missing = names ? json_array() : NULL;
    const char *name = NULL;
    json_t *hello = NULL;
    json_object_foreach(names, name, hello) {
        if (json_is_null(hello)) missing = append(missing, text_json(name));
    }
    json_decref(names);
    return missing;
}

/* In the scenario's order, whoever has come first. */
static json_t *line_up(const Desk *desk, bool *detail) {
    json_t *names = call_roll(desk);
    json_t *listed = json_object();
    json_t *descriptions = names ? json_array() : NULL;
    const char *name = NULL;
    json_t *hello = NULL;
    json_object_foreach(names, name, hello) {
        if (json_object_get(listed, text_in(hello, "federate"))) continue;
        listed = put(listed, text_in(hello, "federate"), json_true());
        descriptions = append(descriptions, listed ? json_incref(hello) : NULL);
        *detail |= flag_in(hello, "detail");
    }
    json_decref(listed);
    json_decref(names);
    return descriptions;
}

static void start(Desk *desk) {
    bool detail = desk->study_options.detail;
    json_t *descriptions = line_up(desk, &detail);
    char *content = json_dumps(descriptions, JSON_COMPACT);
    if (content ? desk_start(desk, descriptions, detail) : fail_memory(&desk->failure)) {
        desk_send(desk, (Memo){MEMO_START, .content = content, .detail = detail});
    } else {
        manager_finish(desk);
    }
    free(content);
    json_decref(descriptions);
}

static void tell_missing(Desk *desk, const json_t *missing) {
    char text[1600] = "the federates";
    size_t count = json_array_size(missing);
    size_t used = 0;
    for (size_t i = 0; i < count && i < NAMED_MISSING; i++) {
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%.100s", i ? ", " : "",
                                 text_of(json_array_get(missing, i)));
    }
    if (count > NAMED_MISSING)
        snprintf(text + used, sizeof text - used, " and %zu more", count - NAMED_MISSING);
    bool same = desk->missing && strcmp(desk->missing, text) == 0;
    if (!same) {
        free(desk->missing);
        desk->missing = strdup(text);
        desk->missing_since = wall_seconds();
    }
    if (desk->missing_since == 0 || wall_seconds() - desk->missing_since < grace) return;
    desk->missing_since = 0;
    desk_notify(desk, "Waiting for %s to join %s.", text,
                phrase_quote(desk->liaison.federation).text);
}

void gather_on(Desk *desk) {
    json_t *missing = gather_missing(desk);
    if (!missing) {
        fail_memory(&desk->failure);
        desk_stop(desk, NULL);
    } else if (json_array_size(missing) > 0 || json_array_size(desk->hellos) == 0) {
        tell_missing(desk, missing);
    } else if (desk->manages && desk->stopping == 0) {
        start(desk);
    }
    json_decref(missing);
}
