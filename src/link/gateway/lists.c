/* The forms of articulated parts, datums and record sets. */
#include "link/gateway/coder.h"

#include "dis/codec/wire.h"
#include "link/gateway/rpr.h"

static const void *list_of(const RprField *field, const RprRecord *record) {
    return *(const void **)rpr_member(record, field->offset);
}

static uint32_t count_of(const RprField *field, const RprRecord *record) {
    return *(uint32_t *)rpr_member(record, field->counter);
}

static void *new_list(RprCoder *coder, const RprField *field, size_t count, RprRecord *record) {
    void *list = rpr_coder_take(coder, count, field->size);
    *(void **)rpr_member(record, field->offset) = list;
    dis_store(rpr_member(record, field->counter), field->form == RPR_PARTS ? 1 : 4, count);
    return list;
}

/* Articulated and attached parts */

enum { ARTICULATED, ATTACHED, PART_HEAD = 8, PART_BODY = 12, METRIC_BITS = 31 };

/* A part is attached to another by that one's place in the list. */
static void renumber(OrrDisParameter *parts, size_t count, const uint8_t *places, size_t before) {
    for (size_t i = 0; count < before && i < count; i++) {
        uint16_t *attached_to = &parts[i].articulation.attached_to;
        if (*attached_to && *attached_to <= before) *attached_to = places[*attached_to - 1];
    }
}

uint8_t rpr_keep_parts(const OrrDisParameter *all, uint8_t count, OrrDisParameter *kept) {
    uint8_t places[UINT8_MAX];
    uint8_t left = 0;
    for (size_t i = 0; i < count; i++) {
        bool stays = all[i].kind <= ATTACHED;
        if (stays) kept[left++] = all[i];
        places[i] = stays ? left : 0;
    }
    renumber(kept, left, places, count);
    return left;
}

size_t rpr_put_parts(uint8_t *at, const OrrDisParameter *parts, size_t count) {
    for (const OrrDisParameter *part = parts; part < parts + count; part++) {
        const OrrDisArticulation *joint = &part->articulation;
        at = store_be32(at, (uint32_t)joint->change << 24 | joint->attached_to);
        at = store_be32(at, part->kind);
        if (part->kind == ATTACHED) {
            at = store_be32(at, part->attachment.station);
            at += rpr_put_type(at, part->attachment.part_type);
            continue;
        }
        at = store_be32(at, joint->type & ~(uint32_t)METRIC_BITS);
        at = store_be32(at, joint->type & METRIC_BITS);
        put_float(at, &joint->value);
        at += sizeof joint->value;
    }
    return count * RPR_PART_SIZE;
}

static RPR_PUT(put_parts) {
    OrrDisParameter parts[UINT8_MAX];
    size_t count = rpr_keep_parts(list_of(field, record),
                                  *(uint8_t *)rpr_member(record, field->counter), parts);
    return at + rpr_put_parts(at, parts, count);
}

static bool get_part(const uint8_t *head, const uint8_t *body, OrrDisParameter *part) {
    OrrDisArticulation *joint = &part->articulation;
    part->kind = head[7];
    joint->change = head[0];
    joint->attached_to = load_be16(head + 2);
    if (part->kind == ATTACHED) {
        part->attachment.station = load_be32(body);
        return rpr_get_type((OrrBytes){body + 4, RPR_TYPE_SIZE}, &part->attachment.part_type);
    }
    joint->type = load_be32(body) + load_be32(body + 4);
    get_float(body + 8, &joint->value);
    return load_be32(body + 4) <= METRIC_BITS;
}

/* The kinds of version 7 have no alternative in RPR, so they are a head alone. */
static RPR_GET(get_parts) {
    size_t most = bytes.size / PART_HEAD < UINT8_MAX ? bytes.size / PART_HEAD : UINT8_MAX;
    OrrDisParameter *parts = new_list(coder, field, most, record);
    uint8_t count = 0;
    for (; parts && bytes.size && count < most; count++) {
        const uint8_t *head = rpr_skip(&bytes, PART_HEAD);
        if (!head) return false;
        parts[count].kind = UINT8_MAX;
        if (load_be32(head + 4) > ATTACHED) continue;
        const uint8_t *body = rpr_skip(&bytes, PART_BODY);
        if (!body || !get_part(head, body, &parts[count])) return false;
    }
    *(uint8_t *)rpr_member(record, field->counter) = rpr_keep_parts(parts, count, parts);
    return parts && !bytes.size;
}

const RprFormCoder rpr_parts = {put_parts, get_parts};

/* Fixed datums and identifiers */

static RPR_PUT(put_words) {
    size_t size = (size_t)count_of(field, record) * field->size;
    swap_words(at, list_of(field, record), size, 4);
    return at + size;
}

static RPR_GET(get_words) {
    if (bytes.size % field->size) return false;
    void *list = new_list(coder, field, bytes.size / field->size, record);
    if (list) swap_words(list, bytes.data, bytes.size, 4);
    return list;
}

const RprFormCoder rpr_words = {put_words, get_words};

/* Variable datums. A value is a counted array of at least one 64-bit word, and so both it and each
 * datum start at a multiple of 8. */

enum { DATUM_HEAD = 16 };

static size_t bytes_for(uint32_t bits) { return ((size_t)bits + 7) / 8; }

static uint8_t *put_padded(uint8_t *at, Span bytes, size_t size) {
    memset(wire_store_span(at, bytes), 0, size - bytes.size);
    return at + size;
}

static RPR_PUT(put_datums) {
    const OrrDisDatum *datums = list_of(field, record);
    uint32_t count = count_of(field, record);
    at = store_be32(at, count);
    if (count) at = store_be32(at, 0);
    for (uint32_t i = 0; i < count; i++) {
        size_t size = bytes_for(datums[i].bits);
        size_t words = size ? (size + 7) / 8 : 1;
        at = store_be32(store_be32(at, datums[i].id), datums[i].bits);
        at = store_be64(at, (uint64_t)words << 32);
        at = put_padded(at, (Span){datums[i].value, size}, 8 * words);
    }
    return at;
}

static RPR_GET(get_datums) {
    const uint8_t *start = rpr_skip(&bytes, 4);
    if (!start) return false;
    size_t count = load_be32(start);
    rpr_skip(&bytes, 4);
    OrrDisDatum *datums =
        count <= bytes.size / DATUM_HEAD ? new_list(coder, field, count, record) : NULL;
    for (size_t i = 0; datums && i < count; i++) {
        const uint8_t *head = rpr_skip(&bytes, DATUM_HEAD);
        if (!head) return false;
        size_t size = (size_t)load_be32(head + 8) * 8;
        datums[i] = (OrrDisDatum){load_be32(head), load_be32(head + 4), rpr_skip(&bytes, size)};
        if (!datums[i].value || bytes_for(datums[i].bits) > size) return false;
    }
    return datums && !bytes.size;
}

const RprFormCoder rpr_datums = {put_datums, get_datums};

/* Record sets. In DIS all records of a set have one length; in RPR each gives its own. */

enum { SET_HEAD = 12, RECORD_HEAD = 8 };

static RPR_PUT(put_sets) {
    const OrrDisRecordSet *sets = list_of(field, record);
    uint32_t count = count_of(field, record);
    if (!count) return NULL;
    const uint8_t *start = at;
    at = store_be32(at, count);
    for (const OrrDisRecordSet *set = sets; set < sets + count; set++) {
        size_t size = bytes_for(set->record_bits);
        size_t padded = size + dis_gap(size, 4);
        size_t total = (size_t)(at - start) + SET_HEAD + set->records * (RECORD_HEAD + padded);
        if (total > RPR_CODER_ROOM / 2) {
            coder->overflowed = true;
            return NULL;
        }
        at = store_be32(store_be32(store_be32(at, set->id), set->serial), set->records);
        for (size_t i = 0; i < set->records; i++) {
            at = store_be32(store_be32(at, set->record_bits), (uint32_t)size);
            at = put_padded(at, (Span){size ? set->values + i * size : NULL, size}, padded);
        }
    }
    return at;
}

static bool get_set(RprCoder *coder, Span *rest, OrrDisRecordSet *set) {
    const uint8_t *head = rpr_skip(rest, SET_HEAD);
    if (!head) return false;
    uint32_t count = load_be32(head + 8);
    if (count > UINT16_MAX || count > rest->size / RECORD_HEAD) return false;
    uint32_t bits = count ? load_be32(rest->data) : 0;
    size_t size = bytes_for(bits);
    uint8_t *values = bits <= UINT16_MAX ? rpr_coder_take(coder, count * size, 1) : NULL;
    *set = (OrrDisRecordSet){load_be32(head), load_be32(head + 4), .record_bits = (uint16_t)bits,
                             .records = (uint16_t)count, .values = values};
    for (size_t i = 0; values && i < count; i++) {
        head = rpr_skip(rest, RECORD_HEAD);
        if (!head || load_be32(head) != bits) return false;
        size_t given = load_be32(head + 4);
        const uint8_t *data = rpr_skip(rest, given + dis_gap(given, 4));
        if (!data || given < size) return false;
        memcpy(values + i * size, data, size);
    }
    return values;
}

static RPR_GET(get_sets) {
    const uint8_t *start = rpr_skip(&bytes, 4);
    if (!start || load_be32(start) > bytes.size / SET_HEAD) return false;
    size_t count = load_be32(start);
    OrrDisRecordSet *sets = new_list(coder, field, count, record);
    for (size_t i = 0; sets && i < count; i++) {
        if (!get_set(coder, &bytes, &sets[i])) return false;
    }
    return sets && !bytes.size;
}

const RprFormCoder rpr_record_sets = {put_sets, get_sets};
