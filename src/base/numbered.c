#include "base/numbered.h"

#include "base/hash.h"

#include <stdbool.h>
#include <stdlib.h>

static NumberedEntry *probe(const Numbered *map, uint64_t key) {
    size_t mask = map->capacity - 1;
    size_t at = hash_word(key) & mask;
    while (map->entries[at].key && map->entries[at].key != key) at = (at + 1) & mask;
    return &map->entries[at];
}

NumberedEntry *numbered_find(const Numbered *map, uint64_t key) {
    NumberedEntry *entry = map->count ? probe(map, key) : NULL;
    return entry && entry->key ? entry : NULL;
}

static bool grow(Numbered *map) {
    Numbered larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].key) *probe(&larger, map->entries[i].key) = map->entries[i];
    }
    free(map->entries);
    *map = larger;
    return true;
}

NumberedEntry *numbered_insert(Numbered *map, uint64_t key) {
    if (2 * map->count >= map->capacity && !grow(map)) return NULL;
    NumberedEntry *entry = probe(map, key);
    map->count += !entry->key;
    entry->key = key;
    return entry;
}

/* The entries that follow in the same run may have passed over this one, so they are placed anew.
 */
void numbered_remove(Numbered *map, uint64_t key) {
    NumberedEntry *entry = numbered_find(map, key);
    if (!entry) return;
    *entry = (NumberedEntry){0};
    map->count--;
    size_t mask = map->capacity - 1;
    for (size_t at = (size_t)(entry - map->entries + 1) & mask; map->entries[at].key;
         at = (at + 1) & mask) {
        NumberedEntry moved = map->entries[at];
        map->entries[at] = (NumberedEntry){0};
        *probe(map, moved.key) = moved;
    }
}
