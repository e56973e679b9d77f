/* From DIS to the federation. */
#include "link/gateway/gateway.h"

#include "dis/exercise/state.h"
#include "link/gateway/rpr.h"

enum { JAMMER = 12, TIME_SHARED_JAMMER = 25, BEAM_STOPPED = 1 };

/* In time-outs of an entity. Radios, and from version 7 entities at rest, may be quiet for long. */
static double patience_for(const RprObject *object, const OrrDisPdu *pdu) {
    static const double usual[RPR_KIND_COUNT] = {
        [RPR_ENTITY] = 1, [RPR_TRANSMITTER] = 12, [RPR_RECEIVER] = 12, [RPR_DESIGNATOR] = 1,
        [RPR_IFF] = 2,    [RPR_EMITTER] = 2,      [RPR_BEAM] = 2};
    bool rests = object->key.kind == RPR_ENTITY && pdu->version >= 7 &&
                 dis_is_stationary(&pdu->entity_state);
    return rests ? PATIENCE_AT_REST : usual[object->key.kind];
}

static void schedule(OrrGateway *gateway, RprObject *object) {
    bool retries = !object->handle && membership_is_open(gateway);
    rpr_objects_set_due(&gateway->objects, object,
                        retries ? fmin(object->retry, object->expiry) : object->expiry);
}

static void prolong(OrrGateway *gateway, RprObject *object, const OrrDisPdu *pdu) {
    object->expiry =
        gateway->sides->heard_until + gateway->options.timeout * patience_for(object, pdu);
    schedule(gateway, object);
}

static void withdraw(OrrGateway *gateway, RprObject *object) {
    while (object->children) withdraw(gateway, object->children);
    sending_delete(gateway, object);
    rpr_object_attach(object, NULL);
    rpr_objects_unlist(&gateway->objects, object);
    object->gone = true;
    rpr_objects_set_due(&gateway->objects, object, 0);
}

static RprObject *create(OrrGateway *gateway, RprClassId id, RprKey key) {
    RprObject *object =
        rpr_objects_add(&gateway->objects, &gateway->membership.bindings[id].layout, "");
    if (!object) return NULL;
    object->key = key;
    object->keyed = true;
    object->from_dis = true;
    object->gone = !rpr_objects_list(&gateway->objects, object);
    return object->gone ? NULL : object;
}

/* An object cannot change its class, so one of another class is replaced. Its systems stay. */
static OrrGatewayFate obtain(OrrGateway *gateway, RprClassId id, RprKey key, RprObject **found) {
    RprObject *object = rpr_objects_find(&gateway->objects, key);
    if (object && !object->from_dis) return ORR_GATEWAY_ECHO;
    if (object && object->class_id != id) {
        while (object->children) rpr_object_attach(object->children, NULL);
        withdraw(gateway, object);
        object = NULL;
    }
    *found = object ? object : create(gateway, id, key);
    return *found ? ORR_GATEWAY_CARRIED : ORR_GATEWAY_NO_ROOM;
}

static bool differs_only_in_motion(const OrrDisEntityState *one, const OrrDisEntityState *other) {
    return one->appearance == other->appearance && one->capabilities == other->capabilities &&
           one->force == other->force &&
           memcmp(&one->entity_type, &other->entity_type, sizeof one->entity_type) == 0 &&
           memcmp(&one->alternative_type, &other->alternative_type, sizeof one->entity_type) == 0 &&
           memcmp(&one->marking, &other->marking, sizeof one->marking) == 0;
}

/* The place of a moving entity is news even if it is the same, since it holds at another time. */
static OrrGatewayFate publish(OrrGateway *gateway, RprObject *object, const RprRecord *record) {
    const OrrDisPdu *pdu = &record->pdu;
    bool is_entity = object->key.kind == RPR_ENTITY;
    bool moves_only =
        is_entity && object->present && differs_only_in_motion(&object->state, &pdu->entity_state);
    RprValues values;
    rpr_encode(&gateway->outward, &binding_of(gateway, object)->layout,
               moves_only ? motion_fields : UINT64_MAX, record, &values);
    values.present = rpr_object_news(object, &values);
    if (!rpr_objects_store(&gateway->objects, object, &values)) return ORR_GATEWAY_NO_ROOM;
    if (is_entity) {
        object->state = pdu->entity_state;
        if (!state_is_still(&object->state)) values.present |= field_bit(RPR_SPATIAL_INDEX);
    }
    object->source = gateway->sides->source;
    object->stamp = pdu->timestamp;
    object->stamped = gateway->sides->heard_until;
    OrrGatewayFate fate =
        sending_update(gateway, object, values.present, object->key.kind != RPR_BEAM);
    prolong(gateway, object, pdu);
    return fate;
}

static bool is_bound(const OrrGateway *gateway, RprClassId id) {
    return gateway->membership.bindings[id].handle;
}

/* `found` stays NULL if there is no object for it. */
static OrrGatewayFate carry_object(OrrGateway *gateway, RprClassId id, const RprRecord *record,
                                   RprObject **found) {
    if (!is_bound(gateway, id)) return ORR_GATEWAY_UNMAPPED;
    OrrGatewayFate fate = obtain(gateway, id, rpr_key_of(rpr_classes[id].kind, record), found);
    return fate == ORR_GATEWAY_CARRIED ? publish(gateway, *found, record) : fate;
}

static bool has_sound_motion(const OrrDisEntityState *state) {
    uint8_t spatial[RPR_SPATIAL_MOST];
    return rpr_spatial_size((OrrBytes){spatial, rpr_put_spatial(spatial, state)});
}

/* The last state of an entity that leaves is sent too: it may tell how the entity ended. */
static OrrGatewayFate carry_entity(OrrGateway *gateway, RprClassId id, const RprRecord *record) {
    const OrrDisEntityState *state = &record->pdu.entity_state;
    bool leaves = state->appearance & ORR_DIS_DEACTIVATED;
    if (!has_sound_motion(state)) return ORR_GATEWAY_MALFORMED;
    if (leaves && !rpr_objects_find(&gateway->objects, rpr_key_of(RPR_ENTITY, record)))
        return ORR_GATEWAY_INCOMPLETE;
    RprObject *object = NULL;
    OrrGatewayFate fate = carry_object(gateway, id, record, &object);
    if (object && leaves) withdraw(gateway, object);
    return fate;
}

static OrrGatewayFate carry_update(OrrGateway *gateway, RprRecord *record) {
    RprObject *object = rpr_objects_find(&gateway->objects, rpr_key_of(RPR_ENTITY, record));
    if (object && !object->from_dis) return ORR_GATEWAY_ECHO;
    if (!object || !object->present) return ORR_GATEWAY_INCOMPLETE;
    RprRecord known = {.pdu.entity_state = object->state};
    RprValues values;
    rpr_object_values(object, motion_fields, &values);
    gateway->outward.used = 0;
    rpr_decode(&gateway->outward, &binding_of(gateway, object)->layout, &values, &known);
    OrrDisParameter parts[UINT8_MAX];
    record->pdu.entity_state =
        dis_merge_update(&known.pdu.entity_state, &record->pdu.entity_state_update, parts);
    return carry_entity(gateway, object->class_id, record);
}

/* A system goes when its host does. */
static OrrGatewayFate carry_system(OrrGateway *gateway, RprClassId id, const RprRecord *record,
                                   RprObject **found) {
    OrrGatewayFate fate = carry_object(gateway, id, record, found);
    if (!*found || (*found)->parent) return fate;
    RprObject *host = rpr_objects_find(&gateway->objects, rpr_key_of(RPR_ENTITY, record));
    if (host && host->from_dis) rpr_object_attach(*found, host);
    return fate;
}

static RprClassId class_of_beam(const OrrDisBeam *beam) {
    static const OrrDisJamming none = {0};
    bool jams = beam->function == JAMMER || beam->function == TIME_SHARED_JAMMER ||
                memcmp(&beam->jamming, &none, sizeof none) != 0;
    return jams ? RPR_JAMMER_BEAM : RPR_RADAR_BEAM;
}

/* A whole state, or a system with no beams at all, ends the beams that it does not list. */
static void carry_beams(OrrGateway *gateway, RprObject *emitter, RprRecord *record) {
    bool lasts[UINT8_MAX + 1];
    memset(lasts, record->pdu.emission.changes_only && record->emitter.beam_count, sizeof lasts);
    for (size_t i = 0; i < record->emitter.beam_count; i++) {
        record->beam = record->emitter.beams[i];
        record->beam.high_density = record->beam.high_density != 0;
        lasts[record->beam.number] =
            record->pdu.version < 7 || !(record->beam.status & BEAM_STOPPED);
        RprObject *beam = NULL;
        if (lasts[record->beam.number])
            carry_object(gateway, class_of_beam(&record->beam), record, &beam);
        if (beam) rpr_object_attach(beam, emitter);
    }
    for (RprObject *beam = emitter->children, *next = NULL; beam; beam = next) {
        next = beam->next;
        if (lasts[beam->key.number & UINT8_MAX]) {
            prolong(gateway, beam, &record->pdu);
        } else {
            beam->stamp = record->pdu.timestamp;
            withdraw(gateway, beam);
        }
    }
}

static OrrGatewayFate carry_emission(OrrGateway *gateway, RprRecord *record) {
    OrrGatewayFate fate = ORR_GATEWAY_CARRIED;
    for (size_t i = 0; i < record->pdu.emission.system_count; i++) {
        record->emitter = record->pdu.emission.systems[i];
        record->position = record->emitter.relative_location;
        RprObject *emitter = NULL;
        OrrGatewayFate own = carry_system(gateway, RPR_EMITTER_SYSTEM, record, &emitter);
        if (own != ORR_GATEWAY_CARRIED) fate = own;
        if (emitter) carry_beams(gateway, emitter, record);
    }
    return fate;
}

static OrrGatewayFate carry_event(OrrGateway *gateway, RprClassId id, const RprRecord *record) {
    if (!is_bound(gateway, id)) return ORR_GATEWAY_UNMAPPED;
    const Binding *binding = &gateway->membership.bindings[id];
    RprValues values;
    if (!rpr_encode(&gateway->outward, &binding->layout, binding->known, record, &values))
        return ORR_GATEWAY_NO_ROOM;
    return sending_interaction(gateway, id, &values, record->pdu.timestamp);
}

OrrGatewayFate outward_carry(OrrGateway *gateway, const OrrDisPdu *pdu) {
    RprRecord record = {*pdu};
    if (pdu->type == ORR_DIS_ENTITY_STATE_UPDATE) return carry_update(gateway, &record);
    if (pdu->type == ORR_DIS_EMISSION) return carry_emission(gateway, &record);
    RprClassId id = rpr_split(&record);
    if (id == RPR_ROOT) return ORR_GATEWAY_UNMAPPED;
    if (id == RPR_CLASS_COUNT) return ORR_GATEWAY_MALFORMED;
    if (rpr_classes[id].kind == RPR_ENTITY) return carry_entity(gateway, id, &record);
    if (rpr_classes[id].kind == RPR_EVENT) return carry_event(gateway, id, &record);
    return carry_system(gateway, id, &record, &(RprObject *){NULL});
}

/* Brings an object up to the present, for those who take a state to hold when it arrives. */
static void age(OrrGateway *gateway, RprObject *object) {
    double elapsed = fmax(gateway->now - object->stamped, 0);
    object->stamp = object_stamp_at(object, object->stamped + elapsed);
    object->stamped += elapsed;
    if (object->key.kind != RPR_ENTITY || !object->present) return;
    Span known = rpr_object_value(object, RPR_SPATIAL_INDEX);
    OrrDisEntityState state = object->state;
    rpr_get_spatial((OrrBytes){known.data, known.size}, &state);
    state_advance(&state, elapsed);
    if (has_sound_motion(&state)) rpr_put_spatial((uint8_t *)known.data, &state);
}

void outward_visit(OrrGateway *gateway, RprObject *object) {
    if (object->expiry <= gateway->sides->heard_until) {
        gateway->counts.timeouts++;
        age(gateway, object);
        withdraw(gateway, object);
        return;
    }
    if (!object->handle && membership_is_open(gateway)) {
        age(gateway, object);
        sending_update(gateway, object, 0, false);
    }
    schedule(gateway, object);
}

void outward_disown(OrrGateway *gateway, uint64_t source) {
    for (size_t i = 0; i < gateway->objects.slots.count; i++) {
        RprObject *object = gateway->objects.slots.items[i].object;
        if (object->from_dis && !object->gone && object->source == source)
            withdraw(gateway, object);
    }
}

void outward_provide(OrrGateway *gateway, RprObject *object, OrrHlaSet attributes) {
    uint64_t set = 0;
    for (size_t i = 0; i < attributes.count; i++)
        set |= binding_bit(binding_of(gateway, object), attributes.items[i]);
    if (!(set & object->present)) return;
    age(gateway, object);
    sending_update(gateway, object, set, false);
}
