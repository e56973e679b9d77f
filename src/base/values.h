/* Checks on the shape of values. */
#ifndef BASE_VALUES_H
#define BASE_VALUES_H

#include "base/region.h"

#include <orrery/value.h>

/* `wanted` ends the message's "write ...", such as "a list of two times". */
bool value_expect(const OrrValue *value, OrrValueKind kind, const char *wanted, OrrError *error);

/* The value under a key of a map, or NULL. `map` may be NULL. */
const OrrValue *value_find(const OrrValue *map, const char *key);

/* Refuses what YAML makes of a decimal comma: {time: 1,5 min} has the key `5 min` and no value. */
bool value_check_comma(const OrrPair *pair, OrrError *error);

/* Refuses unknown and repeated keys. The known ones lie `stride` bytes apart, so that they can be
 * members of a table's rows, and NULL ends them. */
bool value_check_keys(const OrrValue *map, const char *const *known, size_t stride,
                      OrrError *error);

/* A map's pairs in the order of their keys, which may be any text but not repeated. */
const OrrPair **value_sort_pairs(const OrrValue *map, Region *region, OrrError *error);

/* The path that a text names, which is relative to the file in which it was written. NULL if there
 * is no memory. */
const char *value_path(const OrrValue *name, Region *region);

#endif
