/* The journal of a run, as it comes from a site. */
#ifndef LINK_FEDERATION_RECORDS_H
#define LINK_FEDERATION_RECORDS_H

#include "study/journal.h"

/* Whether these are whole records that can be read without straying. The bytes are aligned. */
bool records_are_sound(const unsigned char *bytes, size_t size);

#endif
