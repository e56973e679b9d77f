/* Files as text. */
#ifndef SCENARIO_SOURCE_H
#define SCENARIO_SOURCE_H

#include "base/file.h"
#include "base/region.h"

#include <orrery/error.h>

/* A scenario file in UTF-8, without a byte order mark and with ordinary spaces for no-break ones.
 */
const char *source_read(Region *region, const char *path, OrrError *error);

/* The line and the column, in characters, of a position in a text. */
OrrPlace source_place(const char *file, const char *text, size_t offset);

#endif
