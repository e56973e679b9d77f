/* Between a PDU and a record: the choice of class, and the parts that the two keep differently. */
#include "link/gateway/coder.h"

#include "dis/codec/terms.h"

enum { ENCODING_CLASS_SHIFT = 14, ELASTIC = 1 };
enum { SOVIET_TRANSPONDER = 3, SOVIET_INTERROGATOR, RRB, FIRST_COMBINED = 12, LAST_COMBINED };
enum { AS_INTERROGATOR = 0x10, FIRST_LAYER = 2, SECOND_LAYER = 4 };

/* The 32-bit words at the start of a signal's data that are parameters of their own. */
static size_t signal_head(RprClassId id) {
    if (id == RPR_DATABASE_SIGNAL) return 3 * sizeof(uint32_t);
    return id == RPR_APPLICATION_SIGNAL ? sizeof(uint32_t) : 0;
}

static RprClassId split_signal(RprRecord *record) {
    OrrDisSignal *signal = &record->pdu.signal;
    RprClassId id = RPR_AUDIO_SIGNAL + (signal->encoding >> ENCODING_CLASS_SHIFT);
    size_t head = signal_head(id);
    if (signal->bits < 8 * head) return RPR_CLASS_COUNT;
    swap_words(record->signal_words, signal->data, head, sizeof(uint32_t));
    if (head) signal->data += head;
    signal->bits = (uint16_t)(signal->bits - 8 * head);
    record->signal_size = (signal->bits + 7U) / 8;
    return id;
}

static bool join_signal(RprCoder *coder, RprClassId id, RprRecord *record) {
    OrrDisSignal *signal = &record->pdu.signal;
    size_t head = signal_head(id);
    Span data = {signal->data, (signal->bits + 7U) / 8};
    uint8_t *whole = rpr_coder_take(coder, head + data.size, 1);
    if (!whole || data.size > record->signal_size || signal->bits + 8 * head > UINT16_MAX)
        return false;
    swap_words(whole, record->signal_words, head, sizeof(uint32_t));
    wire_store_span(whole + head, data);
    signal->data = whole;
    signal->bits = (uint16_t)(signal->bits + 8 * head);
    signal->encoding |= (uint16_t)((id - RPR_AUDIO_SIGNAL) << ENCODING_CLASS_SHIFT);
    return true;
}

static RprClassId split_iff(RprRecord *record) {
    const OrrDisIff *iff = &record->pdu.iff;
    record->position = iff->relative_location;
    if (iff->layer_count && iff->layers->number == 2 && dis_typed(&record->pdu)) {
        record->layer = *iff->layers;
        record->has_layer = true;
    }
    if (!iff->system_type || iff->system_type > LAST_COMBINED) return RPR_IFF_SYSTEM;
    if (iff->system_type == SOVIET_TRANSPONDER) return RPR_SOVIET_TRANSPONDER;
    if (iff->system_type == SOVIET_INTERROGATOR) return RPR_SOVIET_INTERROGATOR;
    if (iff->system_type == RRB) return RPR_RRB;
    return dis_interrogator(&record->pdu) ? RPR_NATO_INTERROGATOR : RPR_NATO_TRANSPONDER;
}

static void join_iff(RprClassId id, RprRecord *record) {
    OrrDisIff *iff = &record->pdu.iff;
    iff->relative_location = record->position;
    if (id == RPR_NATO_INTERROGATOR && iff->system_type >= FIRST_COMBINED)
        iff->options |= AS_INTERROGATOR;
    iff->layer_flags = FIRST_LAYER | (record->has_layer ? SECOND_LAYER : 0);
    iff->layer_count = record->has_layer;
    iff->layers = &record->layer;
    record->layer.number = 2;
}

static RprClassId class_of_type(uint8_t type) {
    /* RPR has no reliable class for these two, which are never answered. */
    if (type == ORR_DIS_EVENT_REPORT_R) return RPR_EVENT_REPORT;
    if (type == ORR_DIS_COMMENT_R) return RPR_COMMENT;
    for (RprClassId id = RPR_EMBEDDED_SYSTEM; type && id < RPR_CLASS_COUNT; id++) {
        if (rpr_classes[id].type == type) return id;
    }
    return RPR_ROOT;
}

RprClassId rpr_split(RprRecord *record) {
    OrrDisPdu *pdu = &record->pdu;
    if (pdu->type == ORR_DIS_ENTITY_STATE)
        return rpr_class_of_entity(pdu->entity_state.entity_type);
    if (pdu->type == ORR_DIS_SIGNAL) return split_signal(record);
    if (pdu->type == ORR_DIS_IFF) return split_iff(record);
    if (pdu->type == ORR_DIS_COLLISION_ELASTIC) pdu->collision.collision_type = ELASTIC;
    if (pdu->type == ORR_DIS_TRANSMITTER) {
        record->position = pdu->transmitter.relative_location;
        record->stream = rpr_key_bits(rpr_key_of(RPR_TRANSMITTER, record));
    }
    return class_of_type(pdu->type);
}

bool rpr_join(RprCoder *coder, RprClassId id, RprRecord *record) {
    OrrDisPdu *pdu = &record->pdu;
    pdu->type = rpr_classes[id].type;
    if (pdu->type == ORR_DIS_SIGNAL) return join_signal(coder, id, record);
    if (pdu->type == ORR_DIS_IFF) join_iff(id, record);
    if (pdu->type == ORR_DIS_COLLISION_ELASTIC) pdu->collision_elastic.padding = 0;
    if (pdu->type == ORR_DIS_TRANSMITTER) pdu->transmitter.relative_location = record->position;
    if (id == RPR_EMITTER_SYSTEM) record->emitter.relative_location = record->position;
    return true;
}

/* An entity has an IFF system for each type, role and designator. */
static unsigned iff_number(const OrrDisPdu *pdu) {
    bool asks = pdu->iff.system_type >= FIRST_COMBINED && dis_interrogator(pdu);
    unsigned designator = dis_version(pdu) >= 7 ? pdu->iff.designator : 0;
    return designator << 8 | (unsigned)asks << 7 | (pdu->iff.system_type & 0x7fU);
}

RprKey rpr_key_of(RprKind kind, const RprRecord *record) {
    const OrrDisPdu *pdu = &record->pdu;
    unsigned number = 0;
    if (kind == RPR_TRANSMITTER || kind == RPR_RECEIVER) number = pdu->transmitter.radio;
    if (kind == RPR_IFF) number = iff_number(pdu);
    if (kind == RPR_EMITTER) number = record->emitter.number;
    if (kind == RPR_BEAM) number = record->emitter.number * 256U + record->beam.number;
    return (RprKey){pdu->entity_state.entity, (uint16_t)number, kind};
}
