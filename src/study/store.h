/* A region that remembers running out of memory, so that many small copies need one check. */
#ifndef STUDY_STORE_H
#define STUDY_STORE_H

#include "base/array.h"
#include "base/map.h"
#include "base/region.h"

#include <stdlib.h>

typedef struct Store {
    Region region;
    bool failed;
} Store;

/* Zeroed; NULL after a failure. */
void *store_allocate(Store *store, size_t count, size_t size);
void *store_copy(Store *store, const void *items, size_t count, size_t size);

/* "" after a failure. */
const char *store_text(Store *store, const char *text);

/* The key's entry, which is added with a copy of the key if it is new; NULL after a failure. */
MapEntry *store_entry(Store *store, Map *map, const char *key, bool *added);

/* Appends to an ARRAY, and is false after a failure. */
#define STORE_PUSH(store, array, ...)                                                              \
    (ARRAY_PUSH(array, __VA_ARGS__) || ((store)->failed = true, false))

/* Makes an ORR_LIST_OF from a copy of an ARRAY's items. */
#define STORE_LIST(store, list, array)                                                             \
    ((list)->items = store_copy(store, (array)->items, (array)->count, sizeof *(array)->items),    \
     (list)->count = (list)->items ? (array)->count : 0)

#define SORT(array, compare)                                                                       \
    ((array)->count ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare)       \
                    : (void)0)

/* For comparisons: below 0 if the first is larger. */
static inline int larger_first(double first, double second) {
    return (first < second) - (first > second);
}

#endif
