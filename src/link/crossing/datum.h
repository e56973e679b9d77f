/* One value of a payload's table, to and from HLA's standard encodings. Every integer is an
 * HLAinteger64BE, every number an HLAfloat64BE, and every name an HLAunicodeString. */
#ifndef LINK_CROSSING_DATUM_H
#define LINK_CROSSING_DATUM_H

#include "hla/wire/protobuf.h"
#include "link/crossing/names.h"

#include <orrery/fom.h>

typedef ARRAY(unsigned char) Buffer;

/* Appends zeros and returns them; NULL if there is no memory. */
unsigned char *buffer_extend(Buffer *buffer, size_t size, OrrError *error);

static inline bool is_bounded(const OrrDatum *datum) { return datum->min != 0 || datum->max != 0; }

/* What is left out is zero, which its bounds must allow. */
static inline bool is_required(const OrrDatum *datum) {
    return datum->required || datum->min > 0 || datum->max < 0;
}

/* The multiple of bytes at which its encoding begins. */
size_t datum_boundary(const OrrDatum *datum);

/* Of an integer or a number. */
bool datum_check_range(const OrrDatum *datum, double value, OrrError *error);

/* Puts the name of a member, or of an array's item, before an error's message. Returns false. */
bool blame_member(const OrrDatum *member, OrrError *error);
bool blame_item(size_t index, OrrError *error);

/* Appends a member of `record` to a multiple of 8 bytes. `*items` begin with those of the next
 * list, and are passed if it is one. */
bool datum_encode(const Names *names, const OrrDatum *datum, const void *record, Span *items,
                  Buffer *out, OrrError *error);

/* Fills in a member of the record at `record` in the buffer, to which a list adds its items. */
bool datum_decode(const Names *names, const OrrDatum *datum, OrrBytes bytes, Buffer *buffer,
                  size_t record, OrrError *error);

#endif
