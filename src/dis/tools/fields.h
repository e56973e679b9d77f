/* The fields of every layout, in tables that the build makes from the public headers. */
#ifndef DIS_TOOLS_FIELDS_H
#define DIS_TOOLS_FIELDS_H

#include <orrery/dis.h>

#include <string.h>

typedef enum DisKind { DIS_UNSIGNED, DIS_SIGNED, DIS_REAL, DIS_LETTER, DIS_RECORD } DisKind;

typedef enum DisShape {
    DIS_ONE,
    DIS_ARRAY,
    DIS_LIST,
    DIS_BYTE_ARRAY,
    DIS_BYTES,
    DIS_BODY, /* that of the PDU's type */
} DisShape;

typedef struct DisField {
    const char *name;
    uint8_t name_length;
    uint8_t shape;
    uint16_t offset;
    const struct DisLayout *layout;
    uint8_t array;
    bool in_bits; /* the counter is */
    bool text;
    bool hidden; /* a count that is not on the wire */
    bool quiet;  /* shown only if it is not zero or empty */
    /* A list has one of these two. */
    const struct DisField *counter;
    uint32_t (*count)(const OrrDisPdu *pdu, const void *record);
    bool (*present)(const OrrDisPdu *pdu, const void *record); /* NULL if it always is */
    const char *(*namer)(int code);
} DisField;

typedef struct DisLayout {
    DisKind kind;
    size_t size; /* in memory */
    size_t field_count;
    const DisField *fields;
} DisLayout;

extern const DisLayout dis_layout_OrrDisPdu;
extern const DisLayout dis_layout_OrrDisId;
extern const DisLayout dis_layout_OrrDisLiveId;
extern const DisLayout dis_layout_OrrDisEntityType;
extern const DisLayout dis_layout_OrrDisMarking;
extern const DisLayout dis_layout_OrrDisAggregateMarking;
extern const DisLayout *const dis_bodies[UINT8_MAX + 1];

/* For ORR_DIS_NAMED. */
static inline const char *dis_forces(int code) { return orr_dis_force_name(code); }
static inline const char *dis_results(int code) { return orr_dis_result_name(code); }

static inline bool dis_is_present(const DisField *field, const OrrDisPdu *pdu, const void *record) {
    return !field->present || field->present(pdu, record);
}

/* The bits of a number of that many bytes. */
static inline uint64_t dis_load(const void *at, size_t size) {
    union {
        uint8_t one;
        uint16_t two;
        uint32_t four;
        uint64_t eight;
    } bits;
    switch (size) {
    case 1:
        return memcpy(&bits, at, 1), bits.one;
    case 2:
        return memcpy(&bits, at, 2), bits.two;
    case 4:
        return memcpy(&bits, at, 4), bits.four;
    default:
        return memcpy(&bits, at, 8), bits.eight;
    }
}

static inline void dis_store(void *at, size_t size, uint64_t bits) {
    if (size == 1) memcpy(at, &(uint8_t){(uint8_t)bits}, 1);
    if (size == 2) memcpy(at, &(uint16_t){(uint16_t)bits}, 2);
    if (size == 4) memcpy(at, &(uint32_t){(uint32_t)bits}, 4);
    if (size == 8) memcpy(at, &bits, 8);
}

static inline uint64_t dis_largest(size_t size) { return UINT64_MAX >> (64 - 8 * size); }

typedef struct DisItems {
    const uint8_t *first;
    size_t count;
} DisItems;

/* Whatever the field's shape, other than a body. */
static inline DisItems dis_items(const DisField *field, const OrrDisPdu *pdu, const void *record) {
    DisItems items = {(const uint8_t *)record + field->offset, field->array ? field->array : 1};
    if (field->shape != DIS_LIST && field->shape != DIS_BYTES) return items;
    memcpy(&items.first, (const char *)record + field->offset, sizeof items.first);
    const DisField *counter = field->counter;
    items.count = counter
                      ? dis_load((const uint8_t *)record + counter->offset, counter->layout->size)
                      : field->count(pdu, record);
    if (field->in_bits) items.count = (items.count + 7) / 8;
    if (!items.first) items.count = 0;
    return items;
}

/* Offers each identifier of an entity or simulation in the PDU, until `wanted` returns true. */
bool dis_find_id(const OrrDisPdu *pdu, bool (*wanted)(void *user, OrrDisId id), void *user);

#endif
