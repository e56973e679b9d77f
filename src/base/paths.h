/* Paths as people write them in a file, perhaps on another system. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include "base/region.h"

/* The path itself if it exists. Else the one that does once backslashes are slashes, and each part
 * is the only name in its folder that differs from it just in case or in how accents are encoded.
 * Else again the path itself. NULL if there is no memory. */
const char *path_on_disk(Region *region, const char *path);

/* Why the file could not be read, from errno and the look of its path. */
const char *path_problem(const char *path);

#endif
