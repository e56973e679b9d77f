/* The walk over a class's fields, and the forms of numbers and of an entity's state. */
#include "link/gateway/coder.h"

#include "dis/codec/wire.h"
#include "link/gateway/rpr.h"

enum { PAINTED = 1, GENERIC_CAMOUFLAGE = 4 };

void *rpr_coder_take(RprCoder *coder, size_t count, size_t size) {
    size_t start = coder->used + dis_gap(coder->used, alignof(uint64_t));
    if (count > (RPR_CODER_ROOM - start) / size) return NULL;
    coder->used = start + count * size;
    return memset(coder->room + start, 0, count * size);
}

static RPR_PUT(put_plain) {
    swap_words(at, rpr_member(record, field->offset), field->size, field->unit);
    return at + field->size;
}

static RPR_GET(get_plain) {
    if (bytes.size != field->size) return false;
    swap_words(rpr_member(record, field->offset), bytes.data, field->size, field->unit);
    return true;
}

static RprLook look_of(const RprRecord *record) {
    return rpr_look(record->pdu.entity_state.entity_type);
}

/* Where the bits are; -1 if this kind of entity does not have them. */
static int shift_of(const RprField *field, const RprRecord *record) {
    if (!field->looks) return field->shift;
    RprLook look = look_of(record);
    if (!(field->looks & look)) return -1;
    return look == RPR_LIFE && field->life_shift ? field->life_shift : field->shift;
}

static RPR_PUT(put_bits) {
    int shift = shift_of(field, record);
    if (shift < 0) return NULL;
    uint64_t bits = dis_load(rpr_member(record, field->offset), field->size) >> shift;
    return store_be(at, (bits & (field_bit(field->width) - 1)) ^ field->inverted, field->unit);
}

static RPR_GET(get_bits) {
    if (bytes.size != field->unit) return false;
    uint64_t bits = load_be(bytes.data, field->unit) ^ field->inverted;
    if (bits >> field->width) return false;
    int shift = shift_of(field, record);
    void *member = rpr_member(record, field->offset);
    if (shift >= 0) dis_store(member, field->size, dis_load(member, field->size) | bits << shift);
    return true;
}

static RPR_PUT(put_type) {
    return at + rpr_put_type(at, *(OrrDisEntityType *)rpr_member(record, field->offset));
}

static RPR_GET(get_type) {
    return rpr_get_type((OrrBytes){bytes.data, bytes.size}, rpr_member(record, field->offset));
}

static RPR_PUT(put_spatial) { return at + rpr_put_spatial(at, &record->pdu.entity_state); }

static RPR_GET(get_spatial) {
    return rpr_get_spatial((OrrBytes){bytes.data, bytes.size}, &record->pdu.entity_state);
}

/* Where the two bits of the pattern are; 0 if the entity can only be painted or not. */
static unsigned pattern_shift(const RprRecord *record) {
    RprLook look = look_of(record);
    if (look == RPR_LIFE) return 28;
    return look & (RPR_LAND | RPR_SENSOR) ? 17 : 0;
}

static RPR_PUT(put_camouflage) {
    uint32_t appearance = record->pdu.entity_state.appearance;
    unsigned shift = pattern_shift(record);
    uint32_t pattern = shift ? 1 + (appearance >> shift & 3) : GENERIC_CAMOUFLAGE;
    return store_be(at, appearance & PAINTED ? pattern : 0, 4);
}

static RPR_GET(get_camouflage) {
    uint32_t pattern = bytes.size == 4 ? load_be32(bytes.data) : UINT32_MAX;
    if (pattern > GENERIC_CAMOUFLAGE) return false;
    unsigned shift = pattern_shift(record);
    if (pattern)
        record->pdu.entity_state.appearance |= PAINTED | (shift ? (pattern - 1) << shift : 0);
    return true;
}

static const RprFormCoder *const forms[RPR_FORM_COUNT] = {
    [RPR_PLAIN] = &(const RprFormCoder){put_plain, get_plain},
    [RPR_BITS] = &(const RprFormCoder){put_bits, get_bits},
    [RPR_ENTITY_TYPE] = &(const RprFormCoder){put_type, get_type},
    [RPR_SPATIAL] = &(const RprFormCoder){put_spatial, get_spatial},
    [RPR_CAMOUFLAGE] = &(const RprFormCoder){put_camouflage, get_camouflage},
    [RPR_PARTS] = &rpr_parts,
    [RPR_ENTITY_NAME] = &rpr_entity_name,
    [RPR_RADIO_NAME] = &rpr_radio_name,
    [RPR_EMITTER_NAME] = &rpr_emitter_name,
    [RPR_EVENT_NAME] = &rpr_event_name,
    [RPR_TARGET_NAMES] = &rpr_target_names,
    [RPR_RADIO_TYPE] = &rpr_radio_type,
    [RPR_ANTENNA] = &rpr_antenna,
    [RPR_MODULATION] = &rpr_modulation,
    [RPR_HOPPING] = &rpr_hopping,
    [RPR_AUDIO] = &rpr_audio,
    [RPR_SIGNAL_DATA] = &rpr_signal_data,
    [RPR_ALTITUDE] = &rpr_altitude,
    [RPR_IFF_SIGNALS] = &rpr_iff_signals,
    [RPR_WORDS] = &rpr_words,
    [RPR_DATUMS] = &rpr_datums,
    [RPR_RECORD_SETS] = &rpr_record_sets,
};

bool rpr_encode(RprCoder *coder, const RprLayout *layout, uint64_t set, const RprRecord *record,
                RprValues *values) {
    coder->overflowed = false;
    values->present = 0;
    uint8_t *at = coder->room;
    EACH_FIELD(i, set & (field_bit(layout->count) - 1)) {
        const RprField *field = layout->fields[i];
        uint8_t *end = forms[field->form]->put(coder, field, record, at);
        if (!end) continue;
        values->items[i] = (Span){at, (size_t)(end - at)};
        values->present |= field_bit(i);
        at = end;
    }
    coder->used = (size_t)(at - coder->room);
    return !coder->overflowed;
}

bool rpr_decode_field(RprCoder *coder, const RprField *field, Span bytes, RprRecord *record) {
    return forms[field->form]->get(coder, field, bytes, record);
}

bool rpr_decode(RprCoder *coder, const RprLayout *layout, const RprValues *values,
                RprRecord *record) {
    EACH_FIELD(i, values->present) {
        if (!rpr_decode_field(coder, layout->fields[i], values->items[i], record)) return false;
    }
    return true;
}
