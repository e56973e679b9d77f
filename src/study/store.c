#include "study/store.h"

#include <string.h>

void *store_allocate(Store *store, size_t count, size_t size) {
    void *items = region_allocate(&store->region, (count ? count : 1) * size);
    if (!items) store->failed = true;
    return items;
}

void *store_copy(Store *store, const void *items, size_t count, size_t size) {
    if (count == 0) return NULL;
    void *copy = store_allocate(store, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

const char *store_text(Store *store, const char *text) {
    const char *copy = *text ? store_copy(store, text, strlen(text) + 1, 1) : NULL;
    return copy ? copy : "";
}

MapEntry *store_entry(Store *store, Map *map, const char *key, bool *added) {
    *added = false;
    MapEntry *entry = map_find(map, key);
    if (!entry) entry = map_insert(map, store_text(store, key), added);
    if (!entry) store->failed = true;
    return store->failed ? NULL : entry;
}
