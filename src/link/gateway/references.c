/* The forms that name other objects. A name that is not known stands for nobody. */
#include "link/gateway/coder.h"

#include "dis/codec/wire.h"

static uint8_t *put_name(const RprCoder *coder, RprKey key, uint8_t *at) {
    return (uint8_t *)rpr_name_of(coder->objects, key, (char *)at);
}

/* Takes a name off the front. Some senders leave out the zero after the last. */
static Span take_name(Span *rest) {
    Span name = {rest->data, rest->size ? strnlen((const char *)rest->data, rest->size) : 0};
    if (rest->size) rpr_skip(rest, name.size + (name.size < rest->size));
    return name;
}

static RprKey take_key(const RprCoder *coder, Span *rest) {
    RprKey key = {0};
    rpr_key_named(coder->objects, take_name(rest), &key);
    return key;
}

static RPR_PUT(put_entity) {
    const OrrDisId *id = rpr_member(record, field->offset);
    return put_name(coder, (RprKey){*id, 0, RPR_ENTITY}, at);
}

/* A system's host is given by its number too, which counts for more. */
static RPR_GET(get_entity) {
    OrrDisId *id = rpr_member(record, field->offset);
    if (rpr_is_nobody(*id)) *id = take_key(coder, &bytes).id;
    return true;
}

const RprFormCoder rpr_entity_name = {put_entity, get_entity};

/* A radio's number follows that of its host. */
static RPR_PUT(put_radio) {
    const OrrDisId *id = rpr_member(record, field->offset);
    const uint16_t *radio = rpr_member(record, field->offset + sizeof *id);
    return put_name(coder, (RprKey){*id, *radio, RPR_TRANSMITTER}, at);
}

static RPR_GET(get_radio) {
    RprKey key = take_key(coder, &bytes);
    *(OrrDisId *)rpr_member(record, field->offset) = key.id;
    *(uint16_t *)rpr_member(record, field->offset + sizeof key.id) = key.number;
    return true;
}

const RprFormCoder rpr_radio_name = {put_radio, get_radio};

static RPR_PUT(put_emitter) { return put_name(coder, rpr_key_of(RPR_EMITTER, record), at); }

static RPR_GET(get_emitter) {
    RprKey key = take_key(coder, &bytes);
    record->pdu.emission.entity = key.id;
    record->emitter.number = (uint8_t)key.number;
    return true;
}

const RprFormCoder rpr_emitter_name = {put_emitter, get_emitter};

/* An event has its site and application from the object that issues it. Where that is of another
 * simulation than the event, the name is that of the simulation itself: its entity 0. */
static RPR_PUT(put_event) {
    const OrrDisEventId *event = rpr_member(record, field->offset);
    OrrDisId issuer = record->pdu.fire.entity;
    if (issuer.site != event->site || issuer.application != event->application)
        issuer = (OrrDisId){event->site, event->application};
    return put_name(coder, (RprKey){issuer, 0, RPR_ENTITY}, store_be(at, event->event, 2));
}

static RPR_GET(get_event) {
    const uint8_t *number = rpr_skip(&bytes, 2);
    if (!number) return false;
    Span name = take_name(&bytes);
    RprKey issuer = {name.size ? record->pdu.fire.entity : (OrrDisId){0}};
    rpr_key_named(coder->objects, name, &issuer);
    *(OrrDisEventId *)rpr_member(record, field->offset) =
        (OrrDisEventId){issuer.id.site, issuer.id.application, load_be16(number)};
    return true;
}

const RprFormCoder rpr_event_name = {put_event, get_event};

/* A target is an entity or, for a jammer, one of an entity's beams. */
static RPR_PUT(put_targets) {
    at = store_be32(at, record->beam.target_count);
    for (size_t i = 0; i < record->beam.target_count; i++) {
        OrrDisBeamTarget target = record->beam.targets[i];
        uint16_t number = (uint16_t)(target.emitter << 8 | target.beam);
        at = put_name(coder, (RprKey){target.entity, number, number ? RPR_BEAM : RPR_ENTITY}, at);
    }
    return at;
}

static RPR_GET(get_targets) {
    const uint8_t *head = rpr_skip(&bytes, 4);
    if (!head || load_be32(head) > bytes.size) return false;
    size_t count = load_be32(head) < UINT8_MAX ? load_be32(head) : UINT8_MAX;
    OrrDisBeamTarget *targets = rpr_coder_take(coder, count, sizeof *targets);
    record->beam.targets = targets;
    record->beam.target_count = 0;
    for (size_t i = 0; targets && i < count; i++) {
        RprKey key = take_key(coder, &bytes);
        if (key.kind == RPR_EVENT) continue;
        unsigned number = key.kind == RPR_EMITTER ? key.number * 256U : 0;
        if (key.kind == RPR_BEAM) number = key.number;
        targets[record->beam.target_count++] =
            (OrrDisBeamTarget){key.id, (uint8_t)(number >> 8), (uint8_t)number};
    }
    return targets;
}

const RprFormCoder rpr_target_names = {put_targets, get_targets};
