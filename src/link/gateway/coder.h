/* Records to RPR's values and back, as the table of classes directs. */
#ifndef LINK_GATEWAY_CODER_H
#define LINK_GATEWAY_CODER_H

#include "link/gateway/objects.h"
#include "link/gateway/words.h"

#include <stdalign.h>

/* Enough for the values of any PDU: the most that a list grows is from 8 bytes an item to 24. */
enum { RPR_CODER_ROOM = 512 << 10 };

/* Encoded values, and the lists of decoded records, last until `used` is set back to 0. */
typedef struct RprCoder {
    const RprObjects *objects; /* for names */
    size_t used;
    bool overflowed;
    alignas(uint64_t) uint8_t room[RPR_CODER_ROOM];
} RprCoder;

/* Encodes those of a set of fields that the record has. False if they are too large. */
bool rpr_encode(RprCoder *coder, const RprLayout *layout, uint64_t set, const RprRecord *record,
                RprValues *values);

/* False if a value is malformed. A field adds to the record, which starts zeroed. */
bool rpr_decode_field(RprCoder *coder, const RprField *field, Span bytes, RprRecord *record);
bool rpr_decode(RprCoder *coder, const RprLayout *layout, const RprValues *values,
                RprRecord *record);

/* Fills in a record from its PDU, which is not an Emission, and returns its class: RPR_ROOT if RPR
 * has none, and RPR_CLASS_COUNT if the PDU is too short for it. */
RprClassId rpr_split(RprRecord *record);

/* The reverse, after decoding. False if the values contradict each other. */
bool rpr_join(RprCoder *coder, RprClassId id, RprRecord *record);

RprKey rpr_key_of(RprKind kind, const RprRecord *record);

/* Leaves out the variable parameters that only version 7 has, and returns how many are left. */
uint8_t rpr_keep_parts(const OrrDisParameter *all, uint8_t count, OrrDisParameter *kept);

/* For the forms. A put returns the place after the value, or NULL if there is to be none. */

#define RPR_PUT(name)                                                                              \
    uint8_t *name(RprCoder *coder __attribute__((unused)),                                         \
                  const RprField *field __attribute__((unused)), const RprRecord *record,          \
                  uint8_t *at)
#define RPR_GET(name)                                                                              \
    bool name(RprCoder *coder __attribute__((unused)),                                             \
              const RprField *field __attribute__((unused)), Span bytes, RprRecord *record)

typedef struct RprFormCoder {
    RPR_PUT((*put));
    RPR_GET((*get));
} RprFormCoder;

extern const RprFormCoder rpr_parts, rpr_words, rpr_datums, rpr_record_sets;
extern const RprFormCoder rpr_entity_name, rpr_radio_name, rpr_emitter_name, rpr_event_name,
    rpr_target_names;
extern const RprFormCoder rpr_radio_type, rpr_antenna, rpr_modulation, rpr_hopping, rpr_audio,
    rpr_signal_data, rpr_altitude, rpr_iff_signals;

/* Zeroed; NULL if there is no room. */
void *rpr_coder_take(RprCoder *coder, size_t count, size_t size);

static inline void *rpr_member(const RprRecord *record, size_t offset) {
    return (uint8_t *)record + offset;
}

/* Takes that many bytes off the front; NULL if there are fewer. */
static inline const uint8_t *rpr_skip(Span *rest, size_t size) {
    if (size > rest->size) return NULL;
    const uint8_t *start = rest->data;
    *rest = (Span){start + size, rest->size - size};
    return start;
}

#endif
