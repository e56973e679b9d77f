/* From the federation to DIS. */
#include "link/gateway/gateway.h"

#include "link/gateway/rpr.h"

/* Seconds for which the name of an object that has gone still means it: a munition is often
 * deleted before its detonation is sent. */
static const double memory_of_names = 2;

/* Seconds in which the owner of a new object may send its values unasked. */
static const double wait_for_values = 0.02;

/* In heartbeats of an entity. */
static const double beats[RPR_KIND_COUNT] = {
    [RPR_ENTITY] = 1, [RPR_TRANSMITTER] = 0.4, [RPR_RECEIVER] = 1, [RPR_DESIGNATOR] = 1,
    [RPR_IFF] = 2,    [RPR_EMITTER] = 1,       [RPR_BEAM] = 0.1};

enum { IFF_CHANGED = 1, TIMESTAMP_STEP = 2 };

static RprKind kind_of(const RprObject *object) { return rpr_classes[object->class_id].kind; }

static void count(OrrGateway *gateway, RprClassId id, OrrGatewayFate fate) {
    gateway_count(gateway, ORR_GATEWAY_INWARD, rpr_classes[id].type, fate);
}

static bool has_own_name(const RprObject *object) {
    return rpr_read_own_name(span_of_text(object->name), &(RprKey){0});
}

static bool is_complete(const OrrGateway *gateway, const RprObject *object) {
    uint64_t needed = binding_of(gateway, object)->layout.needed;
    return (object->present & needed) == needed;
}

/* The object as it last was. Of an entity, only the motion is decoded each time. */
static bool recall(OrrGateway *gateway, RprObject *object, RprRecord *record) {
    RprValues values;
    *record = (RprRecord){0};
    if (object->decoded) record->pdu.entity_state = object->state;
    rpr_object_values(object, object->decoded ? motion_fields : UINT64_MAX, &values);
    if (!rpr_decode(&gateway->inward, &binding_of(gateway, object)->layout, &values, record) ||
        !rpr_join(&gateway->inward, object->class_id, record))
        return false;
    if (kind_of(object) == RPR_ENTITY && !object->decoded) {
        object->state = record->pdu.entity_state;
        object->decoded = true;
    }
    RprKey named;
    if (kind_of(object) == RPR_IFF && rpr_read_own_name(span_of_text(object->name), &named))
        record->pdu.iff.designator = (uint8_t)(named.number >> 8);
    return true;
}

/* Only one object can be a given entity or system in DIS: the first, for as long as it lasts. */
static OrrGatewayFate claim(OrrGateway *gateway, RprObject *object, const RprRecord *record) {
    RprObjects *objects = &gateway->objects;
    RprKey key = rpr_key_of(kind_of(object), record);
    if (!rpr_objects_set_stream(objects, object, record->stream)) return ORR_GATEWAY_NO_ROOM;
    if (object->listed && rpr_key_bits(key) == rpr_key_bits(object->key))
        return ORR_GATEWAY_CARRIED;
    rpr_objects_unlist(objects, object);
    object->key = key;
    object->keyed = true;
    const RprObject *holder = rpr_objects_find(objects, key);
    if (holder && !holder->gone) return ORR_GATEWAY_ECHO;
    return rpr_objects_list(objects, object) ? ORR_GATEWAY_CARRIED : ORR_GATEWAY_NO_ROOM;
}

/* An emitter and its beams are updated one by one, and leave together. */
static OrrGatewayFate touch_emitter(OrrGateway *gateway, RprObject *emitter,
                                    const RprObject *cause) {
    if (!emitter->dirty && !ARRAY_PUSH(&gateway->dirty, emitter)) return ORR_GATEWAY_NO_ROOM;
    emitter->dirty = true;
    if (cause->stamped < emitter->stamped) return ORR_GATEWAY_CARRIED;
    emitter->stamp = cause->stamp;
    emitter->stamped = cause->stamped;
    return ORR_GATEWAY_CARRIED;
}

static OrrGatewayFate place_beam(OrrGateway *gateway, RprObject *beam, const RprRecord *record) {
    RprObject *emitter = rpr_objects_find(&gateway->objects, rpr_key_of(RPR_EMITTER, record));
    if (emitter && emitter->from_dis) return ORR_GATEWAY_ECHO;
    if (!emitter || emitter->gone) return ORR_GATEWAY_INCOMPLETE;
    OrrGatewayFate fate = claim(gateway, beam, record);
    rpr_object_attach(beam, fate == ORR_GATEWAY_CARRIED ? emitter : NULL);
    return beam->parent ? touch_emitter(gateway, emitter, beam) : fate;
}

/* In the order of their numbers. */
static bool gather_beams(OrrGateway *gateway, const RprObject *emitter, RprRecord *record) {
    RprObject *numbered[UINT8_MAX + 1] = {0};
    for (RprObject *beam = emitter->children; beam; beam = beam->next)
        numbered[beam->key.number & UINT8_MAX] = beam;
    OrrDisBeam *beams = rpr_coder_take(&gateway->inward, UINT8_MAX, sizeof *beams);
    record->emitter.beams = beams;
    for (size_t i = 0; beams && i <= UINT8_MAX && record->emitter.beam_count < UINT8_MAX; i++) {
        RprRecord own;
        if (!numbered[i]) continue;
        if (!recall(gateway, numbered[i], &own)) return false;
        beams[record->emitter.beam_count++] = own.beam;
    }
    return beams;
}

/* A heartbeat may have run a little ahead of an update that was on its way, which DIS would then
 * take for stale. */
static uint32_t stamp_for(RprObject *object, double now) {
    uint32_t stamp = object_stamp_at(object, now);
    double lead = object->beat ? orr_dis_elapsed(stamp, object->beat_stamp) : -1;
    bool is_behind = lead >= 0 && lead < 1 && stamp;
    if (is_behind) stamp = ((object->beat_stamp + TIMESTAMP_STEP) & ~1U) | (stamp & 1);
    object->beat = is_behind || now > object->stamped;
    object->beat_stamp = stamp;
    return stamp;
}

static OrrGatewayFate send_record(OrrGateway *gateway, RprObject *object, RprRecord *record) {
    OrrDisPdu *pdu = &record->pdu;
    pdu->timestamp = stamp_for(object, gateway->now);
    if (pdu->type == ORR_DIS_ENTITY_STATE)
        state_advance(&pdu->entity_state, gateway->now - object->placed);
    if (pdu->type == ORR_DIS_EMISSION) {
        pdu->emission.system_count = 1;
        pdu->emission.systems = &record->emitter;
        if (!object->gone && !gather_beams(gateway, object, record)) return ORR_GATEWAY_NO_ROOM;
    }
    return side_send(gateway, pdu);
}

static void put_off(OrrGateway *gateway, RprObject *object) {
    if (!object->asked) return;
    rpr_objects_set_due(&gateway->objects, object,
                        gateway->now + gateway->options.heartbeat * beats[kind_of(object)]);
}

static OrrGatewayFate show(OrrGateway *gateway, RprObject *object, bool changed) {
    put_off(gateway, object);
    if (!is_complete(gateway, object)) return ORR_GATEWAY_INCOMPLETE;
    RprRecord record;
    gateway->inward.used = 0;
    if (!recall(gateway, object, &record)) return ORR_GATEWAY_NO_ROOM;
    if (kind_of(object) == RPR_BEAM) return place_beam(gateway, object, &record);
    OrrGatewayFate fate = claim(gateway, object, &record);
    if (fate != ORR_GATEWAY_CARRIED) return fate;
    if (changed && kind_of(object) == RPR_EMITTER) return touch_emitter(gateway, object, object);
    if (changed && kind_of(object) == RPR_IFF) record.pdu.iff.options |= IFF_CHANGED;
    return send_record(gateway, object, &record);
}

void inward_send_emissions(OrrGateway *gateway) {
    for (size_t i = 0; i < gateway->dirty.count; i++) {
        RprObject *emitter = gateway->dirty.items[i];
        emitter->dirty = false;
        if (!emitter->gone) count(gateway, RPR_EMITTER_SYSTEM, show(gateway, emitter, false));
    }
    gateway->dirty.count = 0;
}

static void discover(OrrGateway *gateway, const OrrHlaCallback *callback) {
    const NumberedEntry *class =
        numbered_find(&gateway->membership.object_classes, callback->object_class);
    if (!class || !callback->object) return;
    RprObjects *objects = &gateway->objects;
    bool echo = neighbours_include(gateway, callback->federate);
    const char *name = echo || strlen(callback->text) >= RPR_NAME_SIZE ? "" : callback->text;
    RprObject *object =
        rpr_objects_add(objects, &gateway->membership.bindings[class->index].layout, name);
    if (object) {
        object->echo = echo;
        object->gone = !rpr_objects_set_handle(objects, object, callback->object);
        /* Another gateway's first update has all that there is, and is on its way unless the
         * object was there before this gateway. */
        object->asked = !gateway->membership.catching_up && has_own_name(object);
        object->due = gateway->now + wait_for_values;
        put_off(gateway, object);
    }
    if (!object || object->gone) count(gateway, (RprClassId) class->index, ORR_GATEWAY_NO_ROOM);
}

static void gather_values(const Binding *binding, OrrHlaValues given, RprValues *values) {
    values->present = 0;
    for (size_t i = 0; i < given.count; i++) {
        uint64_t bit = binding_bit(binding, given.items[i].handle);
        if (!bit) continue;
        OrrBytes bytes = given.items[i].bytes;
        values->items[__builtin_ctzll(bit)] = (Span){bytes.data, bytes.size};
        values->present |= bit;
    }
}

/* Leaves out the values that cannot be decoded; false if there were any. */
static bool sift(OrrGateway *gateway, const RprLayout *layout, RprValues *values) {
    uint64_t given = values->present;
    EACH_FIELD(i, given) {
        gateway->inward.used = 0;
        if (!rpr_decode_field(&gateway->inward, layout->fields[i], values->items[i],
                              &gateway->trial))
            values->present &= ~field_bit(i);
    }
    return values->present == given;
}

static void take_stamp(OrrGateway *gateway, RprObject *object, OrrBytes tag) {
    if (!rpr_get_tag(tag, &object->stamp)) object->stamp = object_stamp_at(object, gateway->now);
    object->stamped = gateway->now;
}

static void reflect(OrrGateway *gateway, RprObject *object, const OrrHlaCallback *callback) {
    const Binding *binding = binding_of(gateway, object);
    RprValues values;
    gather_values(binding, callback->values, &values);
    bool sound = sift(gateway, &binding->layout, &values);
    if (!sound) count(gateway, object->class_id, ORR_GATEWAY_MALFORMED);
    if (!values.present) return;
    if (!rpr_objects_store(&gateway->objects, object, &values)) {
        count(gateway, object->class_id, ORR_GATEWAY_NO_ROOM);
        return;
    }
    if (values.present & ~motion_fields) object->decoded = false;
    if (values.present & field_bit(RPR_SPATIAL_INDEX)) object->placed = gateway->now;
    take_stamp(gateway, object, callback->tag);
    OrrGatewayFate fate = show(gateway, object, true);
    bool waits = fate == ORR_GATEWAY_CARRIED && binding->layout.id >= RPR_EMITTER_BEAM;
    if (!waits && !object->dirty) count(gateway, object->class_id, fate);
}

static void switch_off(OrrDisPdu *pdu) {
    if (pdu->type == ORR_DIS_ENTITY_STATE) pdu->entity_state.appearance |= ORR_DIS_DEACTIVATED;
    if (pdu->type == ORR_DIS_TRANSMITTER) pdu->transmitter.state = 0;
    if (pdu->type == ORR_DIS_RECEIVER) pdu->receiver.state = 0;
    if (pdu->type == ORR_DIS_DESIGNATOR) pdu->designator.power = 0;
    if (pdu->type != ORR_DIS_IFF) return;
    pdu->iff.system_status &= (uint8_t)~1U;
    pdu->iff.options |= IFF_CHANGED;
}

void inward_withdraw(OrrGateway *gateway, RprObject *object, bool tell) {
    if (object->gone) return;
    object->gone = true;
    rpr_objects_set_handle(&gateway->objects, object, 0);
    rpr_objects_set_due(&gateway->objects, object, gateway->now + memory_of_names);
    if (object->parent && tell) touch_emitter(gateway, object->parent, object);
    rpr_object_attach(object, NULL);
    while (object->children) rpr_object_attach(object->children, NULL);
    RprRecord record;
    gateway->inward.used = 0;
    if (!tell || !object->listed || kind_of(object) == RPR_BEAM ||
        !recall(gateway, object, &record))
        return;
    switch_off(&record.pdu);
    count(gateway, object->class_id, send_record(gateway, object, &record));
}

static OrrGatewayFate carry_event(OrrGateway *gateway, RprClassId id,
                                  const OrrHlaCallback *callback) {
    if (neighbours_include(gateway, callback->federate)) return ORR_GATEWAY_ECHO;
    const Binding *binding = &gateway->membership.bindings[id];
    RprValues values;
    gather_values(binding, callback->values, &values);
    RprRecord record = {0};
    gateway->inward.used = 0;
    if (!rpr_decode(&gateway->inward, &binding->layout, &values, &record) ||
        !rpr_join(&gateway->inward, id, &record))
        return ORR_GATEWAY_MALFORMED;
    if (!rpr_get_tag(callback->tag, &record.pdu.timestamp))
        record.pdu.timestamp = orr_dis_timestamp(orr_dis_now(), false);
    if (side_has_heard(gateway, &record.pdu)) return ORR_GATEWAY_ECHO;
    return side_send(gateway, &record.pdu);
}

void inward_take(OrrGateway *gateway, const OrrHlaCallback *callback) {
    if (callback->kind == ORR_HLA_DISCOVER) {
        discover(gateway, callback);
        return;
    }
    if (callback->kind == ORR_HLA_INTERACTION) {
        const NumberedEntry *class =
            numbered_find(&gateway->membership.interaction_classes, callback->interaction_class);
        RprClassId id = class ? (RprClassId) class->index : RPR_ROOT;
        if (id) count(gateway, id, carry_event(gateway, id, callback));
        return;
    }
    RprObject *object = numbered_pointer(&gateway->objects.handles, callback->object);
    if (!object || object->from_dis) return;
    if (callback->kind == ORR_HLA_REMOVE) {
        if (rpr_get_tag(callback->tag, &(uint32_t){0})) {
            /* The last state may have had the same timestamp, and must not be taken for it. */
            object->beat = true;
            take_stamp(gateway, object, callback->tag);
        }
        inward_withdraw(gateway, object, true);
    } else if (object->echo) {
        count(gateway, object->class_id, ORR_GATEWAY_ECHO);
    } else {
        reflect(gateway, object, callback);
    }
}

/* An owner sends only changes, so what it sent before the gateway came must be asked for. */
static void ask_for_the_rest(OrrGateway *gateway, const RprObject *object) {
    const Binding *binding = binding_of(gateway, object);
    OrrHlaHandle handles[RPR_MOST_FIELDS];
    OrrHlaSet set = {handles, 0};
    EACH_FIELD(i, binding->known & ~object->present) handles[set.count++] = binding->members[i];
    if (!set.count) return;
    client_post(gateway->membership.hla, CALL_REQUEST_INSTANCE_ATTRIBUTE_VALUE_UPDATE,
                ARGUMENTS({.handle = object->handle}, {.set = set}, {.bytes = {0}}), SEND_SOON);
}

void inward_visit(OrrGateway *gateway, RprObject *object) {
    if (object->echo) {
        object->due = INFINITY;
        return;
    }
    bool is_first = !object->asked;
    if ((is_first || !is_complete(gateway, object)) && membership_is_open(gateway)) {
        ask_for_the_rest(gateway, object);
        object->asked = true;
    }
    if (object->parent || (is_first && object->listed)) {
        put_off(gateway, object);
    } else if (show(gateway, object, false) == ORR_GATEWAY_CARRIED && kind_of(object) != RPR_BEAM) {
        gateway->counts.heartbeats++;
    }
}
