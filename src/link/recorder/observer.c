/* The observer's callbacks, and the objects that it knows. */
#include "link/recorder/watch.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Observer *observer_open(const ObserverOptions *options, bool *absent, OrrError *error) {
    bool missing = false;
    Observer *observer = calloc(1, sizeof *observer);
    if (observer) {
        observer->period = options->period;
        observer->keeps_values = options->keeps_values;
        observer->hla = orr_hla_connect(&options->connection, error);
    }
    bool open = observer ? observer->hla && watch_begin(observer, options, &missing, error)
                         : fail_memory(error);
    if (absent) *absent = missing;
    if (open) return observer;
    observer_close(observer);
    return NULL;
}

static void free_instance(Instance *instance) {
    if (instance) latest_free(&instance->latest);
    free(instance);
}

void observer_close(Observer *observer) {
    if (!observer) return;
    /* Destroying is refused unless the observer is the last to leave. */
    if (observer->is_creator && observer->federation &&
        orr_hla_resign(observer->hla, ORR_HLA_CANCEL_THEN_DELETE_THEN_DIVEST))
        orr_hla_destroy(observer->hla, observer->federation);
    orr_hla_disconnect(observer->hla, NULL);
    for (Instance *next = NULL; observer->first; observer->first = next) {
        next = observer->first->next;
        free_instance(observer->first);
    }
    free_instance(observer->removed);
    members_free(observer);
    handbook_free(&observer->objects);
    handbook_free(&observer->interactions);
    free(observer->instances.entries);
    free(observer->values.items);
    free(observer->extended.items);
    orr_encoder_free(observer->encoder);
    fom_free(observer->fom);
    free(observer->fom_text);
    region_free(&observer->region);
    free(observer);
}

const char *observer_federation(const Observer *observer) { return observer->federation; }

bool observer_has_integer_time(const Observer *observer) {
    return orr_hla_has_integer_time(observer->hla);
}

const Fom *observer_fom(const Observer *observer) { return observer->fom; }

const char *observer_fom_text(const Observer *observer) { return observer->fom_text; }

ObservedObject *observer_next_object(const Observer *observer, const ObservedObject *previous) {
    return (ObservedObject *)(previous ? ((const Instance *)previous)->next : observer->first);
}

OrrBytes observer_value(const ObservedObject *object, uint32_t attribute) {
    const LatestValue *value = latest_find(&((const Instance *)object)->latest, attribute);
    return value ? (OrrBytes){value->data, value->size} : (OrrBytes){0};
}

const char *observer_decode(Observer *observer, const char *type, OrrBytes bytes) {
    OrrError ignored;
    return type ? orr_decode_json(observer->encoder, type, bytes, &ignored) : NULL;
}

static Instance *add_instance(Observer *observer, const OrrHlaCallback *callback) {
    size_t size = strlen(callback->text) + 1;
    Instance *instance = calloc(1, sizeof *instance + size);
    NumberedEntry *entry =
        instance ? numbered_insert(&observer->instances, callback->object) : NULL;
    if (!entry) {
        free(instance);
        return NULL;
    }
    entry->pointer = instance;
    instance->object =
        (ObservedObject){++observer->discoveries, memcpy(instance->name, callback->text, size)};
    instance->handle = callback->object;
    instance->previous = observer->last;
    *(observer->last ? &observer->last->next : &observer->first) = instance;
    observer->last = instance;
    return instance;
}

static void take_out(Observer *observer, Instance *instance) {
    numbered_remove(&observer->instances, instance->handle);
    *(instance->previous ? &instance->previous->next : &observer->first) = instance->next;
    *(instance->next ? &instance->next->previous : &observer->last) = instance->previous;
    observer->removed = instance;
}

static bool was_extended(const Observer *observer, uint32_t class) {
    for (size_t i = 0; i < observer->extended.count; i++) {
        if (observer->extended.items[i] == class) return true;
    }
    return false;
}

/* An object that came with a new module may have been discovered before its class was subscribed
 * to, as one of a class above. Once forgotten, it is discovered again as what it is. */
static bool discover(Observer *observer, const OrrHlaCallback *callback, uint32_t class,
                     Observation *observation, OrrError *error) {
    OrrHla *hla = observer->hla;
    Instance *instance = numbered_pointer(&observer->instances, callback->object);
    if (instance) {
        OrrHlaSet attributes;
        if (handbook_learn(&observer->objects, hla, observer->fom, &observer->fom->objects, class,
                           &attributes, error))
            orr_hla_request_update(hla, callback->object, attributes, ORR_HLA_NO_TAG);
        if (instance->object.object_class == class) return true;
    } else {
        instance = add_instance(observer, callback);
        if (!instance) return fail_memory(error);
        instance->object.federate = members_name(observer, callback->federate);
        if (was_extended(observer, class)) orr_hla_delete_locally(hla, callback->object);
    }
    instance->object.object_class = class;
    observation->kind = OBSERVED_DISCOVERY;
    observation->object = &instance->object;
    return true;
}

static bool take_message(Observer *observer, const OrrHlaCallback *callback, const Handbook *book,
                         uint32_t class, Observation *observation) {
    observer->values.count = 0;
    for (size_t i = 0; i < callback->values.count; i++) {
        const OrrHlaValue *value = &callback->values.items[i];
        uint32_t member = handbook_member(book, class, value->handle);
        if (member && !ARRAY_PUSH(&observer->values, (ObservedValue){member, value->bytes}))
            return false;
    }
    observation->values = observer->values.items;
    observation->value_count = observer->values.count;
    observation->tag = callback->tag;
    observation->sender = members_name(observer, callback->federate);
    observation->timed = callback->timed;
    observation->time = callback->time;
    observation->sent_order = callback->sent_order;
    observation->retraction = callback->retraction;
    return true;
}

static bool take_change(Observer *observer, const OrrHlaCallback *callback, Instance *instance,
                        Observation *observation) {
    observation->object = &instance->object;
    if (!take_message(observer, callback, &observer->objects, instance->object.object_class,
                      observation))
        return false;
    observation->kind = callback->kind == ORR_HLA_REMOVE ? OBSERVED_REMOVAL : OBSERVED_UPDATE;
    if (callback->kind == ORR_HLA_REMOVE) take_out(observer, instance);
    instance->object.updates += callback->kind == ORR_HLA_REFLECT;
    for (size_t i = 0; observer->keeps_values && i < observation->value_count; i++) {
        const ObservedValue *value = &observation->values[i];
        if (!latest_put(&instance->latest, value->member, value->bytes)) return false;
    }
    return true;
}

static bool take_interaction(Observer *observer, const OrrHlaCallback *callback,
                             Observation *observation) {
    uint32_t class = handbook_class(&observer->interactions, callback->interaction_class);
    if (!class) return true;
    observation->interaction_class = class;
    observation->object = numbered_pointer(&observer->instances, callback->object);
    if (!take_message(observer, callback, &observer->interactions, class, observation))
        return false;
    observation->kind =
        members_take_report(observer, observation) ? OBSERVED_MEMBERS : OBSERVED_INTERACTION;
    return true;
}

/* A restore brings back, without a word, the objects that were removed since the save. */
static Instance *recall(Observer *observer, OrrHlaHandle object) {
    uint32_t class = handbook_class(&observer->objects, orr_hla_known_class(observer->hla, object));
    const char *name = class ? orr_hla_object_name(observer->hla, object) : NULL;
    Instance *instance =
        name ? add_instance(observer, &(OrrHlaCallback){.object = object, .text = name}) : NULL;
    if (!instance) return NULL;
    instance->object.object_class = class;
    instance->object.federate = "";
    return instance;
}

static bool take_about_object(Observer *observer, const OrrHlaCallback *callback,
                              Observation *observation, OrrError *error) {
    if (callback->kind == ORR_HLA_DISCOVER) {
        uint32_t class = handbook_class(&observer->objects, callback->object_class);
        if (class) return discover(observer, callback, class, observation, error);
    }
    Instance *instance = numbered_pointer(&observer->instances, callback->object);
    if (!instance && observer->was_restored && callback->federate)
        instance = recall(observer, callback->object);
    if (instance)
        return take_change(observer, callback, instance, observation) || fail_memory(error);
    bool grown = false;
    if (!watch_description(observer, callback, &grown, error)) return false;
    if (grown) observation->kind = OBSERVED_FOM;
    return members_take(observer, callback, observation, error);
}

/* Nothing can be subscribed to during a save or restore, so that is tried again after it. */
static bool catch_up(Observer *observer, OrrError *error) {
    return !observer->is_behind || watch_subscribe(observer, error) ||
           strstr(orr_hla_exception(observer->hla), "InProgress");
}

static bool take(Observer *observer, const OrrHlaCallback *callback, Observation *observation,
                 OrrError *error) {
    switch (callback->kind) {
    case ORR_HLA_DISCOVER:
    case ORR_HLA_REFLECT:
    case ORR_HLA_REMOVE:
        return take_about_object(observer, callback, observation, error);
    case ORR_HLA_INTERACTION:
    case ORR_HLA_DIRECTED_INTERACTION:
        return take_interaction(observer, callback, observation) || fail_memory(error);
    case ORR_HLA_RETRACT:
        *observation = (Observation){OBSERVED_RETRACTION, .retraction = callback->retraction};
        return true;
    case ORR_HLA_POINT_ANNOUNCED:
        *observation = (Observation){OBSERVED_POINT, .label = callback->text, .tag = callback->tag};
        break;
    case ORR_HLA_RESIGNED:
        return orr_error_set(error, ORR_ERROR_SYSTEM, (OrrPlace){0},
                             "the RTI resigned the observer: %s",
                             phrase_quote(callback->text).text);
    case ORR_HLA_RESTORED:
        observer->was_restored = true;
        break;
    case ORR_HLA_NOTHING:
        observer->extended.count = 0;
        break;
    default:
        break;
    }
    visitor_oblige(observer->hla, callback);
    return true;
}

bool observer_next(Observer *observer, double seconds, Observation *observation, OrrError *error) {
    free_instance(observer->removed);
    observer->removed = NULL;
    /* The clock is read only when there is nothing to do, or there are looks to take. */
    double deadline = NAN;
    for (double wait = 0;;) {
        OrrHlaCallback callback;
        *observation = (Observation){.sender = ""};
        wait = fmin(wait, members_look(observer));
        if (!orr_hla_next(observer->hla, wait, &callback)) {
            if (visitor_is_out(observer->hla)) return visitor_fail(observer->hla, error);
            continue;
        }
        if (!take(observer, &callback, observation, error) || !catch_up(observer, error))
            return false;
        observer->has_met |= observation->kind >= OBSERVED_DISCOVERY;
        if (observation->kind != OBSERVED_NOTHING) return true;
        if (isnan(deadline)) deadline = wall_seconds() + seconds;
        wait = fmax(deadline - wall_seconds(), 0);
        if (wait == 0 && callback.kind == ORR_HLA_NOTHING) return true;
    }
}
