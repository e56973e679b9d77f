/* The few standard data types that the management object model is made of. A value begins at the
 * start of its buffer, and everything in it is aligned to four bytes. */
#ifndef HLA_RTI_ENCODING_H
#define HLA_RTI_ENCODING_H

#include "hla/rti/state.h"

/* A count, an enumerator, a boolean, or the length of a list whose elements follow. */
void encoding_put_number(WireBuffer *value, uint64_t number);
void encoding_put_handle(WireBuffer *value, uint32_t handle);

/* NEVER is the empty array. */
void encoding_put_time(WireBuffer *value, Time time);

/* UTF-8 as an HLAunicodeString. */
void encoding_put_text(WireBuffer *value, Span text);

/* A list whose length is counted as it grows. Its value must have nothing else in it. */
void encoding_begin_list(WireBuffer *value);
void encoding_add_element(WireBuffer *value);

/* Each of these is false if the value is not of its type. */

bool encoding_get_number(Span value, uint32_t *number);

/* An array of bytes. Clients differ on whether a handle or a time has a count before it, so a value
 * of exactly `bare_size` bytes is taken as it is. */
bool encoding_get_bytes(Span value, size_t bare_size, Span *bytes);

/* Appends the text as UTF-8, and then a zero. */
bool encoding_get_text(Span value, WireBuffer *text);

/* Appends the handles as the protocol's set of them. */
bool encoding_get_handles(Span value, WireBuffer *set);

#endif
