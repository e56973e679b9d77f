/* Shots as the RPR FOM's WeaponFire and MunitionDetonation. */
#include "link/gateway/rpr.h"
#include "link/objects/traffic.h"

#include <stdlib.h>

/* The first parameters of both classes. */
enum { SHOOTER, TARGET, MUNITION, EVENT };

/* Going out */

/* `otherwise` for an object that the federation does not have. */
static const char *name_of(const Traffic *traffic, OrrHla *hla, uint64_t id,
                           const char *otherwise) {
    const Own *own = numbered_pointer(&traffic->own, id + 1);
    const Foreign *foreign = id == orr_outside_id(BRIDGE_PREFIX, id)
                                 ? numbered_pointer(&traffic->keyed, id & ORR_OUTSIDE_KEYS)
                                 : NULL;
    const char *name = own ? orr_hla_object_name(hla, own->handle) : NULL;
    if (foreign) return foreign->name;
    return name ? name : otherwise;
}

/* The constant EntityType of the munition's class, if it has one. */
static void read_type(Traffic *traffic, const Mapping *mapping, OrrDisEntityType *type) {
    OrrDisEntityType given;
    if (rpr_get_type(constant_of(&traffic->mappings, mapping, "EntityType"), &given) && given.kind)
        *type = given;
}

/* A munition is registered only a proxy delay after its launch, so its name is foretold. */
static void encode_shot(Traffic *traffic, OrrHla *hla, RprClassId id, const Notice *head,
                        const ShotNotice *shot, RprValues *values) {
    Vocabulary *words = traffic->vocabulary;
    const MapEntry *entry = map_find(&traffic->class_numbers, head->object_class);
    const Mapping *mapping = entry ? &traffic->mappings.classes.items[entry->index] : NULL;
    RprRecord record = {shot->pdu};
    bool is_fire = shot->pdu.type == ORR_DIS_FIRE;
    if (mapping)
        read_type(traffic, mapping,
                  is_fire ? &record.pdu.fire.munition_type : &record.pdu.detonation.munition_type);
    vocabulary_encode(words, id, &record, values);
    uint8_t count[2];
    store_integer(count, shot->pdu.fire.event.event, sizeof count);
    Span nothing = {0};
    const char *foretold = mapping && mapping->shared->publishes ? head->name : "";
    values->items[SHOOTER] =
        vocabulary_name(words, nothing, name_of(traffic, hla, shot->shooter, ""));
    values->items[TARGET] =
        vocabulary_name(words, nothing, name_of(traffic, hla, shot->target, ""));
    values->items[MUNITION] =
        vocabulary_name(words, nothing, name_of(traffic, hla, head->key, foretold));
    values->items[EVENT] = vocabulary_name(words, (Span){count, sizeof count},
                                           name_of(traffic, hla, shot->shooter, ""));
}

bool shots_send(Traffic *traffic, const Host *host, const Notice *head, Reader *reader,
                OrrTime tick, OrrError *error) {
    ShotNotice shot;
    if (!notice_read_shot(reader, &shot)) return true;
    RprClassId id = shot.pdu.type == ORR_DIS_FIRE ? RPR_WEAPON_FIRE : RPR_MUNITION_DETONATION;
    if (id == RPR_WEAPON_FIRE && !show_aim(traffic, host, &shot, tick, error)) return false;
    const RprHandles *handles = &traffic->vocabulary->classes[id];
    if (!handles->class) return true;
    RprValues values;
    OrrHlaValue items[RPR_MOST_FIELDS];
    encode_shot(traffic, host->hla, id, head, &shot, &values);
    OrrHlaMessage message = message_at(traffic, host, tick, host->timed);
    message.values = vocabulary_list(handles, &values, items);
    return orr_hla_send(host->hla, handles->class, &message) || visitor_fail(host->hla, error);
}

/* Coming in */

/* NULL if the name is not of an object in that table. Some senders leave out its zero. */
static const void *object_named(OrrHla *hla, const Numbered *objects, Span name) {
    char *text = name.size && *name.data ? strndup((const char *)name.data, name.size) : NULL;
    OrrHlaHandle handle = text ? orr_hla_object(hla, text) : 0;
    free(text);
    return handle ? numbered_pointer(objects, handle) : NULL;
}

static bool decode_shot(Traffic *traffic, OrrHla *hla, const RprHandles *handles,
                        const OrrHlaCallback *callback, ShotNotice *shot) {
    RprValues values;
    if (!vocabulary_decode(traffic->vocabulary, handles, callback, &values, &shot->pdu))
        return false;
    Reader event = reader_of((OrrBytes){values.items[EVENT].data, values.items[EVENT].size});
    shot->pdu.fire.event.event = (uint16_t)reader_integer(&event, 2);
    const Foreign *shooter = object_named(hla, &traffic->foreign, values.items[SHOOTER]);
    const Own *target = object_named(hla, &traffic->handles, values.items[TARGET]);
    shot->shooter = shooter ? shooter->key : 0;
    shot->target = target ? target->id : ORR_NO_TARGET;
    return true;
}

/* Of one that cannot be read the model gets only the head, and counts it. */
bool shots_receive(Traffic *traffic, const Host *host, const RprHandles *handles,
                   const OrrHlaCallback *callback, OrrError *error) {
    Notice head = {NOTICE_SHOT, 0, "", ""};
    ShotNotice shot;
    uint8_t notice[2 * SHOT_NOTICE_MOST];
    notice_store_head(notice, &head);
    uint8_t *end = notice + notice_head_size(&head);
    if (decode_shot(traffic, host->hla, handles, callback, &shot))
        end = notice_store_shot(end, &shot);
    return orr_pilot_input(host->pilot, BRIDGE_COMPONENT, BRIDGE_EVENT, notice,
                           (size_t)(end - notice), host_arrival(host, callback), error);
}
