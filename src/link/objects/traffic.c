/* The guest of the federate: notices out as updates, and reflections in as notices. */
#include "link/objects/traffic.h"

#include "base/fail.h"
#include "link/gateway/rpr.h"
#include "link/objects/objects.h"

#include <stdlib.h>

/* The entity numbers above this have special meanings in DIS. */
enum { MOST_SERIALS = 65533 };

static OrrTime lookahead(void *state, const OrrModel *model) {
    (void)state;
    return ((const Bridge *)orr_model_service(model, &orr_hla_type))->hla.lookahead;
}

static void free_own(Own *own) {
    if (own) latest_free(&own->portrait.values);
    free(own);
}

static void forget_run(Traffic *traffic) {
    for (size_t i = 0; i < traffic->own.capacity; i++) free_own(traffic->own.entries[i].pointer);
    for (size_t i = 0; i < traffic->foreign.capacity; i++)
        free(traffic->foreign.entries[i].pointer);
    free(traffic->own.entries);
    free(traffic->handles.entries);
    free(traffic->foreign.entries);
    free(traffic->keyed.entries);
    free(traffic->shots);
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

/* Only changes are sent, so none may be lost, whatever the FOM says. */
static bool publish(const Host *host, const Mapping *mapping, const Declared *declared) {
    OrrHla *hla = host->hla;
    OrrHlaSet all = {declared->columns, mapping->columns.count + 1};
    OrrHlaHandle reliable = orr_hla_transportation(hla, "HLAreliable");
    return orr_hla_publish(hla, declared->class, all) &&
           orr_hla_change_default_transportation(hla, declared->class, all, reliable) &&
           orr_hla_change_default_order(hla, declared->class, all, ORR_HLA_TIMESTAMP_ORDER);
}

static OrrHlaSet columns_of(const Traffic *traffic, size_t class) {
    return (OrrHlaSet){traffic->declared[class].columns,
                       traffic->mappings.classes.items[class].columns.count};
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
    for (size_t i = 0; i < traffic->mappings.classes.count; i++) {
        const Mapping *mapping = &traffic->mappings.classes.items[i];
        if (!mapping->class_name) continue;
        if (depth_of(mapping->class_name) > deepest) deepest = depth_of(mapping->class_name);
        if (!look_up(host->hla, mapping, &traffic->declared[i]) ||
            (mapping->shared->publishes && !publish(host, mapping, &traffic->declared[i])))
            return visitor_fail(host->hla, error);
    }
    return (subscribe(traffic, host->hla, deepest) || visitor_fail(host->hla, error)) &&
           shots_declare(traffic, host->hla, error);
}

/* Going out */

/* Sends the chosen columns as they are at that tick. */
static bool send_columns(Traffic *traffic, const Host *host, Own *own, OrrTime tick, bool timed,
                         OrrError *error) {
    const Mapping *mapping = &traffic->mappings.classes.items[own->class];
    WireBuffer *bytes = &traffic->bytes;
    size_t count = 0;
    bytes->count = 0;
    for (size_t i = 0, start = 0; i < mapping->columns.count; i++, start = bytes->count) {
        if (traffic->chosen[i] &&
            !translate_out(traffic->mappings.encoder, mapping, i, &own->portrait,
                           seconds_of(host, tick - own->moment), bytes, error))
            return fail_within(error, own->name);
        if (bytes->count > start)
            traffic->values[count++] = (OrrHlaValue){traffic->declared[own->class].columns[i],
                                                     {.size = bytes->count - start}};
    }
    if (bytes->failed) return fail_memory(error);
    for (size_t i = 0, at = 0; i < count; at += traffic->values[i++].bytes.size)
        traffic->values[i].bytes.data = bytes->items + at;
    uint8_t tag[RPR_TAG_SIZE];
    OrrHlaMessage message = {
        {traffic->values, count}, {tag}, timed, timed ? host_stamp(host, tick) : 0};
    if (mapping->has_spatial)
        message.tag.size = rpr_put_tag(tag, orr_dis_timestamp(seconds_of(host, tick), false));
    return !count || orr_hla_update(host->hla, own->handle, &message) ||
           visitor_fail(host->hla, error);
}

/* An object has its entity's name unless that is taken. */
static Own *add_own(Traffic *traffic, const Host *host, const Notice *notice, OrrError *error) {
    size_t size = strlen(notice->name) + 1;
    Own *own = calloc(1, sizeof *own + size);
    NumberedEntry *entry = own ? numbered_insert(&traffic->own, notice->key + 1) : NULL;
    if (!entry) {
        free(own);
        fail_memory(error);
        return NULL;
    }
    entry->pointer = own;
    own->id = notice->key;
    own->portrait =
        (Portrait){memcpy(own->name, notice->name, size), 1 + traffic->serials++ % MOST_SERIALS};
    own->class = map_find(&traffic->class_numbers, notice->object_class)->index;
    OrrHlaHandle class = traffic->declared[own->class].class;
    if (orr_hla_reserve_name(host->hla, own->name))
        own->handle = orr_hla_register(host->hla, class, own->name);
    if (!own->handle) own->handle = orr_hla_register(host->hla, class, NULL);
    entry = own->handle ? numbered_insert(&traffic->handles, own->handle) : NULL;
    if (entry) return entry->pointer = own;
    (void)(own->handle ? fail_memory(error) : visitor_fail(host->hla, error));
    numbered_remove(&traffic->own, notice->key + 1);
    free(own);
    return NULL;
}

static bool remove_own(Traffic *traffic, const Host *host, Own *own, uint64_t key, OrrTime stamp,
                       OrrError *error) {
    OrrHlaMessage message = {.timed = host->timed,
                             .time = host->timed ? host_stamp(host, stamp) : 0};
    bool deleted = orr_hla_delete(host->hla, own->handle, &message);
    numbered_remove(&traffic->own, key + 1);
    numbered_remove(&traffic->handles, own->handle);
    free_own(own);
    return deleted || visitor_fail(host->hla, error);
}

static bool take_values(Traffic *traffic, Own *own, Reader *reader, OrrTime stamp) {
    const Mapping *mapping = &traffic->mappings.classes.items[own->class];
    const char *name = NULL;
    for (OrrBytes value; notice_read_value(reader, &name, &value);) {
        const OrrClassAttribute *attribute =
            orr_find_attribute(mapping->shared->object_class, name);
        if (!latest_put(&own->portrait.values, attribute->number, value)) return false;
        if (attribute->kind >= ORR_ATTRIBUTE_DYNAMIC_NUMBER) own->moment = stamp;
        for (size_t i = 0; i < mapping->bindings.count; i++) {
            const Binding *binding = &mapping->bindings.items[i];
            traffic->chosen[binding->spot.column] |= binding->attribute == attribute;
        }
    }
    return true;
}

static bool send_notice(Traffic *traffic, const Host *host, const OrrEffect *effect,
                        OrrError *error) {
    Reader reader = reader_of((OrrBytes){effect->data, effect->size});
    Notice notice = notice_read_head(&reader);
    OrrTime stamp = effect->time + traffic->bridge->hla.lookahead;
    Own *own = numbered_pointer(&traffic->own, notice.key + 1);
    if (notice.kind == NOTICE_REMOVAL)
        return !own || remove_own(traffic, host, own, notice.key, stamp, error);
    bool is_new = !own;
    if (is_new && !(own = add_own(traffic, host, &notice, error))) return false;
    memset(traffic->chosen, is_new, traffic->mappings.classes.items[own->class].columns.count);
    return (take_values(traffic, own, &reader, stamp) || fail_memory(error)) &&
           send_columns(traffic, host, own, host->timed ? stamp : effect->time, host->timed, error);
}

static void take_effect(void *state, const Host *host, const OrrEffect *effect) {
    OrrError error;
    bool is_shot = strcmp(effect->channel, BRIDGE_SHOT_CHANNEL) == 0;
    bool is_notice = strcmp(effect->channel, BRIDGE_CHANNEL) == 0 &&
                     strcmp(effect->source, BRIDGE_COMPONENT) == 0;
    if ((is_shot || is_notice) &&
        !(is_shot ? shots_send : send_notice)(state, host, effect, &error))
        orr_pilot_fail(host->pilot, &error);
}

static bool send_present(Traffic *traffic, const Host *host, Own *own, OrrError *error) {
    OrrTime now = orr_pilot_status(host->pilot).time;
    return send_columns(traffic, host, own, now > 0 ? now : 0, false, error);
}

/* Those who come late ask for what they have missed. */
static bool provide(Traffic *traffic, const Host *host, const OrrHlaCallback *request,
                    OrrError *error) {
    Own *own = numbered_pointer(&traffic->handles, request->object);
    if (!own) return true;
    OrrHlaSet columns = columns_of(traffic, own->class);
    for (size_t i = 0; i < columns.count; i++) {
        traffic->chosen[i] = false;
        for (size_t k = 0; k < request->set.count; k++)
            traffic->chosen[i] |= request->set.items[k] == columns.items[i];
    }
    return send_present(traffic, host, own, error);
}

/* Coming in */

static bool discover(Traffic *traffic, const OrrHlaCallback *callback) {
    for (size_t i = 0; i < traffic->mappings.classes.count; i++) {
        if (traffic->declared[i].class != callback->object_class ||
            !traffic->mappings.classes.items[i].shared->subscribes)
            continue;
        NumberedEntry *entry = numbered_insert(&traffic->foreign, callback->object);
        if (entry && entry->pointer) return true;
        size_t size = strlen(callback->text) + 1;
        Foreign *foreign = entry ? malloc(sizeof *foreign + size) : NULL;
        if (!foreign) return false;
        *foreign = (Foreign){++traffic->keys, i, ORR_NEXT_TICK};
        memcpy(foreign->name, callback->text, size);
        entry->pointer = foreign;
        entry = numbered_insert(&traffic->keyed, foreign->key);
        if (!entry) return false;
        entry->pointer = foreign;
    }
    return true;
}

static void write_notice(Traffic *traffic, Foreign *foreign, const OrrHlaCallback *callback) {
    const Mapping *mapping = &traffic->mappings.classes.items[foreign->class];
    Notice head = {callback->kind == ORR_HLA_REMOVE ? NOTICE_REMOVAL : NOTICE_UPDATE, foreign->key,
                   mapping->shared->object_class->name, foreign->is_known ? "" : foreign->name};
    foreign->is_known = true;
    WireBuffer *notice = &traffic->bytes;
    notice->count = 0;
    uint8_t *at = wire_reserve(notice, notice_head_size(&head));
    if (!at) return;
    notice_store_head(at, &head);
    wire_commit(notice, at + notice_head_size(&head));
    OrrHlaSet columns = columns_of(traffic, foreign->class);
    for (size_t i = 0; i < columns.count; i++) {
        OrrBytes value = orr_hla_value(callback->values, columns.items[i]);
        if (value.data) translate_in(traffic->mappings.encoder, mapping, i, value, notice);
    }
}

/* What comes in receive order does not overtake the same object's input that waits for its time. */
static bool give_notice(Traffic *traffic, const Host *host, const OrrHlaCallback *callback,
                        OrrError *error) {
    Foreign *foreign = numbered_pointer(&traffic->foreign, callback->object);
    if (!foreign) return true;
    write_notice(traffic, foreign, callback);
    const WireBuffer *notice = &traffic->bytes;
    OrrTime arrival = host_arrival(host, callback);
    OrrTime latest = foreign->latest;
    if (arrival > latest) foreign->latest = arrival;
    if (callback->kind == ORR_HLA_REMOVE) {
        numbered_remove(&traffic->foreign, callback->object);
        numbered_remove(&traffic->keyed, foreign->key);
        free(foreign);
    }
    if (notice->failed) return fail_memory(error);
    bool is_behind = arrival < latest && latest > orr_pilot_status(host->pilot).time;
    return (is_behind && orr_pilot_input(host->pilot, BRIDGE_COMPONENT, BRIDGE_EVENT, notice->items,
                                         notice->count, latest, error)) ||
           orr_pilot_input(host->pilot, BRIDGE_COMPONENT, BRIDGE_EVENT, notice->items,
                           notice->count, arrival, error);
}

static void take_callback(void *state, const Host *host, const OrrHlaCallback *callback) {
    OrrError error;
    OrrHlaCallbackKind kind = callback->kind;
    bool done = true;
    if (orr_run_has_ended(host->voyage->run)) return;
    if (kind == ORR_HLA_DISCOVER) done = discover(state, callback) || fail_memory(&error);
    if (kind == ORR_HLA_REFLECT || kind == ORR_HLA_REMOVE)
        done = give_notice(state, host, callback, &error);
    if (kind == ORR_HLA_INTERACTION) done = shots_receive(state, host, callback, &error);
    if (kind == ORR_HLA_PROVIDE_UPDATE) done = provide(state, host, callback, &error);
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
        (Guest){traffic, lookahead, joined, take_callback, take_effect, .close = close_traffic};
    return true;
}
