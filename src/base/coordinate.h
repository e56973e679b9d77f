/* Latitudes and longitudes as navigators write them. */
#ifndef BASE_COORDINATE_H
#define BASE_COORDINATE_H

#include "base/number.h"

#include <orrery/value.h>

/* Whether a text has the shape of one: degrees, perhaps with minutes and seconds, and a sign or a
 * hemisphere's letter before or after them. */
bool coordinate_is_meant(const char *text);

/* For such a text. `hemispheres` is "NS" or "EW". */
bool coordinate_read(const OrrValue *value, const char *hemispheres, Wide *radians,
                     OrrError *error);

#endif
