/* The words that the marks of the layouts may use besides members; dis_records.h defines them. */
#ifndef DIS_CODEC_TERMS_H
#define DIS_CODEC_TERMS_H

#include <orrery/dis_pdu.h>

enum { DIS_NEWEST_VERSION = 7, DIS_BUNDLE_ALIGNMENT = 8 };

static inline uint8_t dis_version(const OrrDisPdu *pdu) {
    return pdu->version ? pdu->version : DIS_NEWEST_VERSION;
}

static inline int dis_descriptor(const OrrDisPdu *pdu) {
    if (dis_version(pdu) < 7) return ORR_DIS_MUNITION;
    return (pdu->status >> 4) & (pdu->type == ORR_DIS_FIRE ? 1 : 3);
}

static inline bool dis_typed(const OrrDisPdu *pdu) { return !(pdu->quirks & ORR_DIS_RAW_RECORDS); }

static inline bool dis_other_layout(const OrrDisPdu *pdu) {
    return pdu->quirks & ORR_DIS_OTHER_LAYOUT;
}

static inline bool dis_new_layout(const OrrDisPdu *pdu) {
    return (dis_version(pdu) >= 7) != dis_other_layout(pdu);
}

static inline bool dis_other_heads(const OrrDisPdu *pdu) {
    return pdu->quirks & ORR_DIS_OTHER_HEADS;
}

static inline int dis_group_category(const OrrDisPdu *pdu) { return pdu->is_group_of.category; }

/* Systems from type 12 on are both interrogator and transponder. */
static inline bool dis_interrogator(const OrrDisPdu *pdu) {
    int type = pdu->iff.system_type;
    if (type >= 12) return pdu->iff.options & 0x10;
    return type == 2 || type == 4 || (type >= 6 && type <= 8);
}

static inline uint32_t dis_sum(const uint8_t *numbers, uint32_t count) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) sum += numbers[i];
    return sum;
}

#endif
