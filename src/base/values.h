/* Checks on the shape of values. */
#ifndef BASE_VALUES_H
#define BASE_VALUES_H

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

#endif
