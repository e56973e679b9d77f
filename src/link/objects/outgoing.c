/* The model's objects: notices out as updates. */
#include "base/fail.h"
#include "link/objects/traffic.h"

#include <stdlib.h>

/* The entity numbers above this have special meanings in DIS. */
enum { MOST_SERIALS = 65533 };

void own_free(Own *own) {
    if (own) latest_free(&own->portrait.values);
    free(own);
}

OrrHlaMessage message_at(Traffic *traffic, const Host *host, OrrTime tick, bool timed) {
    size_t size = rpr_put_tag(traffic->tag, orr_dis_timestamp(seconds_of(host, tick), false));
    return (OrrHlaMessage){.tag = {traffic->tag, size}, timed, timed ? host_stamp(host, tick) : 0};
}

bool identifier_of(Traffic *traffic, Own *own, OrrDisId *id) {
    const Mapping *mapping = &traffic->mappings.classes.items[own->class];
    size_t column = column_named(mapping, "EntityIdentifier");
    traffic->bytes.count = 0;
    if (column == mapping->columns.count ||
        !translate_out(traffic->mappings.encoder, mapping, column, &own->portrait, 0,
                       &traffic->bytes, &(OrrError){0}))
        return false;
    Reader reader = reader_of((OrrBytes){traffic->bytes.items, traffic->bytes.count});
    id->site = (uint16_t)reader_integer(&reader, 2);
    id->application = (uint16_t)reader_integer(&reader, 2);
    id->entity = (uint16_t)reader_integer(&reader, 2);
    return !reader.failed;
}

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
    OrrHlaMessage message = message_at(traffic, host, tick, timed);
    message.values = (OrrHlaValues){traffic->values, count};
    if (!mapping->has_spatial) message.tag.size = 0;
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

static bool remove_own(Traffic *traffic, const Host *host, Own *own, OrrTime tick,
                       OrrError *error) {
    if (!emitters_remove(traffic, host, own, tick, error)) return false;
    OrrHlaMessage message = {.timed = host->timed,
                             .time = host->timed ? host_stamp(host, tick) : 0};
    bool deleted = orr_hla_delete(host->hla, own->handle, &message);
    numbered_remove(&traffic->own, own->id + 1);
    numbered_remove(&traffic->handles, own->handle);
    own_free(own);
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

bool own_send_notice(Traffic *traffic, const Host *host, const Notice *notice, Reader *reader,
                     OrrTime time, OrrError *error) {
    OrrTime tick = sending_tick(traffic, host, time);
    Own *own = numbered_pointer(&traffic->own, notice->key + 1);
    if (notice->kind == NOTICE_REMOVAL) return !own || remove_own(traffic, host, own, tick, error);
    bool is_new = !own;
    if (is_new && !(own = add_own(traffic, host, notice, error))) return false;
    memset(traffic->chosen, is_new, traffic->mappings.classes.items[own->class].columns.count);
    return (take_values(traffic, own, reader, time + traffic->bridge->hla.lookahead) ||
            fail_memory(error)) &&
           send_columns(traffic, host, own, tick, host->timed, error) &&
           (!is_new || emitters_send(traffic, host, own, tick, host->timed, error));
}

static void choose_only(Traffic *traffic, const Own *own, const char *name) {
    const Mapping *mapping = &traffic->mappings.classes.items[own->class];
    for (size_t i = 0; i < mapping->columns.count; i++)
        traffic->chosen[i] = strcmp(mapping->columns.items[i].name, name) == 0;
}

bool show_aim(Traffic *traffic, const Host *host, const ShotNotice *shot, OrrTime tick,
              OrrError *error) {
    Own *own = numbered_pointer(&traffic->own, shot->shooter + 1);
    if (!own || !traffic->bridge->classes[own->class].written->outfit.turret) return true;
    OrrDisVector line = shot->pdu.fire.velocity;
    orr_lay_gun(&own->portrait.turret, own->portrait.orientation,
                (OrrVector){line.x, line.y, line.z});
    choose_only(traffic, own, PARTS_ATTRIBUTE);
    return send_columns(traffic, host, own, tick, host->timed, error);
}

bool show_frozen(Traffic *traffic, const Host *host, OrrError *error) {
    for (size_t i = 0; i < traffic->own.capacity; i++) {
        Own *own = traffic->own.entries[i].pointer;
        if (!own) continue;
        own->portrait.frozen = traffic->frozen;
        choose_only(traffic, own, "Spatial");
        if (!send_columns(traffic, host, own, present_tick(host), false, error)) return false;
    }
    return true;
}

/* Those who come late ask for what they have missed. */
bool own_provide(Traffic *traffic, const Host *host, const OrrHlaCallback *request,
                 OrrError *error) {
    Own *carrier = numbered_pointer(&traffic->carriers, request->object);
    if (carrier) return emitters_send(traffic, host, carrier, present_tick(host), false, error);
    Own *own = numbered_pointer(&traffic->handles, request->object);
    if (!own) return true;
    OrrHlaSet columns = columns_of(traffic, own->class);
    for (size_t i = 0; i < columns.count; i++) {
        traffic->chosen[i] = false;
        for (size_t k = 0; k < request->set.count; k++)
            traffic->chosen[i] |= request->set.items[k] == columns.items[i];
    }
    return send_columns(traffic, host, own, present_tick(host), false, error);
}
