/* Shots as the RPR FOM's WeaponFire and MunitionDetonation. The gateway's coder has all of their
 * parameters but for those that name objects, which only this federate knows. */
#include "base/fail.h"
#include "link/gateway/coder.h"
#include "link/gateway/rpr.h"
#include "link/objects/traffic.h"

#include <stdlib.h>

enum { FIRE, DETONATION, KINDS };

/* The first parameters of both classes. */
enum { SHOOTER, TARGET, MUNITION, EVENT, NAMED };

typedef struct ShotClass {
    OrrHlaHandle handle; /* 0 if the FOM lacks it */
    RprLayout layout;
    OrrHlaHandle parameters[RPR_MOST_FIELDS];
    uint64_t known; /* those that the FOM has, with RPR's data type */
} ShotClass;

struct Shots {
    ShotClass classes[KINDS];
    RprCoder coder;
};

static const uint64_t unnamed = UINT64_MAX << NAMED;

static bool declare(const Traffic *traffic, OrrHla *hla, ShotClass *class, RprClassId id) {
    const char *name = rpr_classes[id].name;
    rpr_lay_out(id, &class->layout);
    for (size_t i = 0; i < class->layout.count; i++) {
        const RprField *field = class->layout.fields[i];
        const char *type = orr_fom_parameter_type(traffic->mappings.fom, name, field->name);
        if (!type || strcmp(type, field->type) != 0 || field->form == RPR_PARTS) continue;
        if (!class->handle) class->handle = orr_hla_interaction_class(hla, name);
        class->parameters[i] = orr_hla_parameter(hla, class->handle, field->name);
        if (!class->parameters[i]) return false;
        class->known |= field_bit(i);
    }
    return !class->handle ||
           (orr_hla_publish_interaction(hla, class->handle) &&
            orr_hla_change_interaction_order(hla, class->handle, ORR_HLA_TIMESTAMP_ORDER) &&
            orr_hla_change_interaction_transportation(hla, class->handle,
                                                      orr_hla_transportation(hla, "HLAreliable")) &&
            orr_hla_subscribe_interaction(hla, class->handle, NULL));
}

bool shots_declare(Traffic *traffic, OrrHla *hla, OrrError *error) {
    bool has_entities = false;
    for (size_t i = 0; i < traffic->mappings.classes.count; i++)
        has_entities |= traffic->mappings.classes.items[i].has_spatial;
    if (!has_entities) return true;
    Shots *shots = traffic->shots = calloc(1, sizeof *shots);
    if (!shots) return fail_memory(error);
    return (declare(traffic, hla, &shots->classes[FIRE], RPR_WEAPON_FIRE) &&
            declare(traffic, hla, &shots->classes[DETONATION], RPR_MUNITION_DETONATION)) ||
           visitor_fail(hla, error);
}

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

static Span put_name(RprCoder *coder, Span before, const char *name) {
    size_t size = before.size + strlen(name) + 1;
    uint8_t *at = rpr_coder_take(coder, size, 1);
    if (!at) return (Span){0};
    stpcpy(mempcpy(at, before.data, before.size), name);
    return (Span){at, size};
}

/* The constant EntityType of the munition's class, if it has one. */
static void read_type(Traffic *traffic, const Mapping *mapping, OrrDisEntityType *type) {
    for (size_t i = 0; i < mapping->columns.count; i++) {
        const Column *column = &mapping->columns.items[i];
        OrrBytes bytes;
        OrrDisEntityType given;
        if (column->blank && strcmp(column->name, "EntityType") == 0 &&
            encode_column(traffic->mappings.encoder, column, column->blank, &bytes,
                          &(OrrError){0}) &&
            rpr_get_type(bytes, &given) && given.kind)
            *type = given;
    }
}

/* A munition is registered only a proxy delay after its launch, so its name is foretold. */
static void encode_shot(Traffic *traffic, OrrHla *hla, const ShotClass *class, const Notice *head,
                        const ShotNotice *shot, RprValues *values) {
    RprCoder *coder = &traffic->shots->coder;
    const MapEntry *entry = map_find(&traffic->class_numbers, head->object_class);
    const Mapping *mapping = entry ? &traffic->mappings.classes.items[entry->index] : NULL;
    RprRecord record = {shot->pdu};
    bool is_fire = shot->pdu.type == ORR_DIS_FIRE;
    if (mapping)
        read_type(traffic, mapping,
                  is_fire ? &record.pdu.fire.munition_type : &record.pdu.detonation.munition_type);
    rpr_encode(coder, &class->layout, unnamed, &record, values);
    uint8_t count[2];
    store_integer(count, shot->pdu.fire.event.event, sizeof count);
    Span nothing = {count, 0};
    const char *foretold = mapping && mapping->shared->publishes ? head->name : "";
    values->items[SHOOTER] = put_name(coder, nothing, name_of(traffic, hla, shot->shooter, ""));
    values->items[TARGET] = put_name(coder, nothing, name_of(traffic, hla, shot->target, ""));
    values->items[MUNITION] = put_name(coder, nothing, name_of(traffic, hla, head->key, foretold));
    values->items[EVENT] =
        put_name(coder, (Span){count, sizeof count}, name_of(traffic, hla, shot->shooter, ""));
    values->present |= ~unnamed;
}

bool shots_send(Traffic *traffic, const Host *host, const OrrEffect *effect, OrrError *error) {
    Reader reader = reader_of((OrrBytes){effect->data, effect->size});
    Notice head = notice_read_head(&reader);
    ShotNotice shot;
    if (!traffic->shots || !notice_read_shot(&reader, &shot)) return true;
    const ShotClass *class =
        &traffic->shots->classes[shot.pdu.type == ORR_DIS_FIRE ? FIRE : DETONATION];
    if (!class->handle) return true;
    RprValues values;
    encode_shot(traffic, host->hla, class, &head, &shot, &values);
    OrrHlaValue items[RPR_MOST_FIELDS];
    size_t count = 0;
    EACH_FIELD(i, values.present & class->known) {
        items[count++] =
            (OrrHlaValue){class->parameters[i], {values.items[i].data, values.items[i].size}};
    }
    OrrTime tick = effect->time + (host->timed ? traffic->bridge->hla.lookahead : 0);
    uint8_t tag[RPR_TAG_SIZE];
    OrrHlaMessage message = {
        {items, count},
        {tag, rpr_put_tag(tag, orr_dis_timestamp(seconds_of(host, tick), false))},
        host->timed,
        host->timed ? host_stamp(host, tick) : 0};
    return orr_hla_send(host->hla, class->handle, &message) || visitor_fail(host->hla, error);
}

/* Coming in */

/* NULL if the name is not of an object in that table. Some senders leave out its zero. */
static const void *object_named(OrrHla *hla, const Numbered *objects, Span name) {
    char *text = name.size && *name.data ? strndup((const char *)name.data, name.size) : NULL;
    OrrHlaHandle handle = text ? orr_hla_object(hla, text) : 0;
    free(text);
    return handle ? numbered_pointer(objects, handle) : NULL;
}

static bool decode_shot(Traffic *traffic, OrrHla *hla, const ShotClass *class,
                        const OrrHlaCallback *callback, ShotNotice *shot) {
    RprValues values = {0};
    EACH_FIELD(i, class->known) {
        OrrBytes bytes = orr_hla_value(callback->values, class->parameters[i]);
        values.items[i] = (Span){bytes.data, bytes.size};
        if (bytes.data) values.present |= field_bit(i) & unnamed;
    }
    RprRecord record = {orr_dis_pdu(&(OrrDisSimulation){0}, rpr_classes[class->layout.id].type, 0)};
    if (!rpr_decode(&traffic->shots->coder, &class->layout, &values, &record)) return false;
    Reader event = reader_of((OrrBytes){values.items[EVENT].data, values.items[EVENT].size});
    record.pdu.fire.event.event = (uint16_t)reader_integer(&event, 2);
    const Foreign *shooter = object_named(hla, &traffic->foreign, values.items[SHOOTER]);
    const Own *target = object_named(hla, &traffic->handles, values.items[TARGET]);
    *shot =
        (ShotNotice){shooter ? shooter->key : 0, target ? target->id : ORR_NO_TARGET, record.pdu};
    return true;
}

/* Of one that cannot be read the model gets only the head, and counts it. */
bool shots_receive(Traffic *traffic, const Host *host, const OrrHlaCallback *callback,
                   OrrError *error) {
    for (int kind = 0; traffic->shots && kind < KINDS; kind++) {
        const ShotClass *class = &traffic->shots->classes[kind];
        if (class->handle != callback->interaction_class) continue;
        Notice head = {NOTICE_SHOT, 0, "", ""};
        ShotNotice shot;
        uint8_t notice[2 * SHOT_NOTICE_MOST];
        notice_store_head(notice, &head);
        uint8_t *end = notice + notice_head_size(&head);
        if (decode_shot(traffic, host->hla, class, callback, &shot))
            end = notice_store_shot(end, &shot);
        return orr_pilot_input(host->pilot, BRIDGE_COMPONENT, BRIDGE_EVENT, notice,
                               (size_t)(end - notice), host_arrival(host, callback), error);
    }
    return true;
}
