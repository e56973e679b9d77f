/* A hash map from text to a pointer or an index. It starts zeroed, and does not copy its keys. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct MapEntry {
    const char *key; /* NULL in a free entry */
    uint64_t hash;
    union {
        void *pointer;
        size_t index;
    };
} MapEntry;

typedef struct Map {
    MapEntry *entries;
    size_t count;
    size_t capacity;
} Map;

/* NULL if the key is absent. An entry is valid until the next insertion. */
MapEntry *map_find(const Map *map, const char *key);

/* The same for the first `length` bytes of a text. */
MapEntry *map_find_part(const Map *map, const char *key, size_t length);

/* The key's entry, added with a zero value if it is absent; `added` tells which. NULL if there is
 * no memory. */
MapEntry *map_insert(Map *map, const char *key, bool *added);

/* Takes out an entry that was found. A later one may move into its place. */
void map_remove(Map *map, MapEntry *entry);

void map_free(Map *map);

#endif
