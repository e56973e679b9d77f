/* The guest of the federate: it declares the classes, and hands on effects and callbacks. */
#include "link/objects/traffic.h"

#include "base/fail.h"
#include "link/objects/objects.h"

#include <stdlib.h>

static OrrTime lookahead(void *state, const OrrModel *model) {
    (void)state;
    return ((const Bridge *)orr_model_service(model, &orr_hla_type))->hla.lookahead;
}

static void forget_run(Traffic *traffic) {
    for (size_t i = 0; i < traffic->own.capacity; i++) own_free(traffic->own.entries[i].pointer);
    for (size_t i = 0; i < traffic->foreign.capacity; i++)
        free(traffic->foreign.entries[i].pointer);
    free(traffic->own.entries);
    free(traffic->handles.entries);
    free(traffic->foreign.entries);
    free(traffic->keyed.entries);
    for (size_t i = 0; i < traffic->emitters.capacity; i++)
        free(traffic->emitters.entries[i].pointer);
    free(traffic->emitters.entries);
    free(traffic->carriers.entries);
    free(traffic->vocabulary);
    free(traffic->bytes.items);
    map_free(&traffic->class_numbers);
    mappings_free(&traffic->mappings);
    *traffic = (Traffic){traffic->scenario};
}

static void close_traffic(void *state) {
    forget_run(state);
    free(state);
}

/* Declaring */

static bool look_up(OrrHla *hla, const Mapping *mapping, Declared *declared) {
    declared->class = orr_hla_object_class(hla, mapping->class_name);
    for (size_t i = 0; declared->class && i <= mapping->columns.count; i++) {
        const char *name = i < mapping->columns.count ? mapping->columns.items[i].name
                                                      : "HLAprivilegeToDeleteObject";
        declared->columns[i] = orr_hla_attribute(hla, declared->class, name);
        if (!declared->columns[i]) return false;
    }
    return declared->class;
}

static bool make_room(Traffic *traffic) {
    Region *region = &traffic->mappings.region;
    size_t count = traffic->mappings.classes.count;
    size_t widest = 1;
    traffic->declared = region_allocate(region, count * sizeof *traffic->declared);
    for (size_t i = 0; traffic->declared && i < count; i++) {
        const Mapping *mapping = &traffic->mappings.classes.items[i];
        size_t width = mapping->columns.count + 1;
        if (width > widest) widest = width;
        traffic->declared[i].columns = region_allocate(region, width * sizeof(OrrHlaHandle));
        MapEntry *entry =
            map_insert(&traffic->class_numbers, mapping->shared->object_class->name, &(bool){0});
        if (!entry || !traffic->declared[i].columns) return false;
        entry->index = i;
    }
    traffic->chosen = region_allocate(region, widest * sizeof *traffic->chosen);
    traffic->values = region_allocate(region, widest * sizeof *traffic->values);
    return traffic->declared && traffic->chosen && traffic->values;
}

static size_t depth_of(const char *class_name) {
    size_t depth = 0;
    for (; *class_name; class_name++) depth += *class_name == '.';
    return depth;
}

/* The deepest classes come first, or their objects would be discovered as ones of a class above. */
static bool subscribe(const Traffic *traffic, OrrHla *hla, size_t deepest) {
    for (size_t depth = deepest + 1; depth-- > 0;) {
        for (size_t i = 0; i < traffic->mappings.classes.count; i++) {
            const Mapping *mapping = &traffic->mappings.classes.items[i];
            if (!mapping->class_name || !mapping->shared->subscribes ||
                depth_of(mapping->class_name) != depth)
                continue;
            OrrHlaHandle class = traffic->declared[i].class;
            if (!orr_hla_subscribe(hla, class, columns_of(traffic, i), NULL) ||
                !orr_hla_request_class_update(hla, class, columns_of(traffic, i), ORR_HLA_NO_TAG))
                return false;
        }
    }
    return true;
}

static bool joined(void *state, const Host *host, OrrError *error) {
    Traffic *traffic = state;
    forget_run(traffic);
    traffic->bridge = orr_model_service(host->voyage->model, &orr_hla_type);
    if (!mappings_make(&traffic->mappings, traffic->scenario, host->voyage->model, error))
        return false;
    if (!make_room(traffic)) return fail_memory(error);
    size_t deepest = 0;
    bool has_entities = false;
    for (size_t i = 0; i < traffic->mappings.classes.count; i++) {
        const Mapping *mapping = &traffic->mappings.classes.items[i];
        if (!mapping->class_name) continue;
        has_entities |= mapping->has_spatial;
        if (depth_of(mapping->class_name) > deepest) deepest = depth_of(mapping->class_name);
        if (!look_up(host->hla, mapping, &traffic->declared[i]) ||
            (mapping->shared->publishes &&
             !publish_in_order(
                 host->hla, traffic->declared[i].class,
                 (OrrHlaSet){traffic->declared[i].columns, mapping->columns.count + 1})))
            return visitor_fail(host->hla, error);
    }
    if (!subscribe(traffic, host->hla, deepest)) return visitor_fail(host->hla, error);
    return !has_entities ||
           (traffic->vocabulary = vocabulary_declare(host->hla, traffic->mappings.fom, error));
}

/* During a run */

static bool send_effect(Traffic *traffic, const Host *host, const OrrEffect *effect,
                        OrrError *error) {
    bool is_herald = traffic->vocabulary && strcmp(effect->channel, HERALD_CHANNEL) == 0;
    if (!is_herald && (strcmp(effect->channel, BRIDGE_CHANNEL) != 0 ||
                       strcmp(effect->source, BRIDGE_COMPONENT) != 0))
        return true;
    Reader reader = reader_of((OrrBytes){effect->data, effect->size});
    Notice head = notice_read_head(&reader);
    if (!is_herald) return own_send_notice(traffic, host, &head, &reader, effect->time, error);
    return (head.kind == NOTICE_SHOT ? shots_send : emitters_take_notice)(
        traffic, host, &head, &reader, sending_tick(traffic, host, effect->time), error);
}

static void take_effect(void *state, const Host *host, const OrrEffect *effect) {
    OrrError error;
    if (!send_effect(state, host, effect, &error)) orr_pilot_fail(host->pilot, &error);
}

static bool take_interaction(Traffic *traffic, const Host *host, const OrrHlaCallback *callback,
                             OrrError *error) {
    const RprHandles *handles =
        traffic->vocabulary ? vocabulary_find(traffic->vocabulary, callback) : NULL;
    if (!handles) return true;
    bool is_shot = handles->layout.id <= RPR_MUNITION_DETONATION;
    return (is_shot ? shots_receive : orders_receive)(traffic, host, handles, callback, error);
}

/* Without time management, others would fly the objects of a paused run on. */
static void take_turn(void *state, const Host *host) {
    Traffic *traffic = state;
    orders_obey(traffic, host);
    if (host->timed || !traffic->vocabulary ||
        orr_pilot_status(host->pilot).paused == traffic->frozen)
        return;
    traffic->frozen = !traffic->frozen;
    OrrError error;
    if (!show_frozen(traffic, host, &error)) orr_pilot_fail(host->pilot, &error);
}

static void take_callback(void *state, const Host *host, const OrrHlaCallback *callback) {
    OrrError error;
    OrrHlaCallbackKind kind = callback->kind;
    bool done = true;
    if (orr_run_has_ended(host->voyage->run)) return;
    if (kind == ORR_HLA_DISCOVER) done = foreign_discover(state, callback) || fail_memory(&error);
    if (kind == ORR_HLA_REFLECT || kind == ORR_HLA_REMOVE)
        done = foreign_give_notice(state, host, callback, &error);
    if (kind == ORR_HLA_INTERACTION) done = take_interaction(state, host, callback, &error);
    if (kind == ORR_HLA_PROVIDE_UPDATE) done = own_provide(state, host, callback, &error);
    if (!done) orr_pilot_fail(host->pilot, &error);
}

bool objects_guest(const OrrScenario *scenario, const OrrModel *base, Guest *guest,
                   OrrError *error) {
    *guest = (Guest){0};
    if (!orr_model_service(base, &orr_hla_type) || !bridge_runs_at(base, NULL)) return true;
    Traffic *traffic = calloc(1, sizeof *traffic);
    if (!traffic) return fail_memory(error);
    traffic->scenario = scenario;
    if (!mappings_make(&traffic->mappings, scenario, base, error)) {
        close_traffic(traffic);
        return false;
    }
    *guest =
        (Guest){traffic, lookahead, joined, take_callback, take_effect, take_turn, close_traffic};
    return true;
}
