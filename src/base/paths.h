/* Paths as people write them in a file, perhaps on another system. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/region.h"

#include <orrery/error.h>

/* The path of what `file`, which may be NULL, names. If nothing is there, backslashes may be
 * slashes, a part may be the only name in its folder that differs from it just in case or in how
 * accents are encoded, and `file` may be a link to where it is. NULL if there is no memory. */
const char *path_beside(Region *region, const char *file, const char *name);

/* Why the file could not be read, from errno and the look of its path. */
const char *path_problem(const char *path);

/* Makes an input error of the same, and is false. */
bool path_fail(OrrError *error, const char *path);

#endif
