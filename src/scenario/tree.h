/* Reading and writing parts of a scenario's tree. */
#ifndef SCENARIO_TREE_H
#define SCENARIO_TREE_H

#include "base/region.h"

#include <orrery/scenario.h>

/* The value under a key, or NULL if it is absent, blank, `~` or `null`: a list whose lines have all
 * been commented out is no list. */
const OrrValue *tree_section(const OrrValue *map, const char *key);

/* The texts of a list under `key`; one text alone is a list of one, and NULL is an empty list. */
bool tree_lines(Region *region, const OrrValue *value, const char *key, OrrLines *lines,
                OrrError *error);

/* A text value; NULL if there is no memory. `text` is not copied. */
const OrrValue *tree_text(Region *region, const char *text, OrrPlace place);

/* A copy of a map, which may be NULL, in which the pair's key has the pair's value, or is absent if
 * that is NULL. NULL if there is no memory. */
const OrrValue *tree_with(Region *region, const OrrValue *map, OrrPair pair);

/* The value as one line of YAML; NULL if there is no memory. */
const char *tree_format(Region *region, const OrrValue *value);

#endif
