#include "base/map.h"

#include "base/hash.h"

#include <stdlib.h>

/* The key's entry or the free one where it belongs. At most half of the entries are in use. */
static MapEntry *probe(const Map *map, const char *key, size_t length, uint64_t hash) {
    for (size_t position = hash;; position++) {
        MapEntry *entry = &map->entries[position & (map->capacity - 1)];
        if (!entry->key) return entry;
        if (entry->hash == hash && strncmp(entry->key, key, length) == 0 && !entry->key[length])
            return entry;
    }
}

static bool grow(Map *map) {
    Map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 8};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const MapEntry *entry = &map->entries[i];
        if (!entry->key) continue;

        /* The keys differ, and looking at one would be a cache miss. */
        size_t position = entry->hash & (larger.capacity - 1);
        while (larger.entries[position].key) position = (position + 1) & (larger.capacity - 1);
        larger.entries[position] = *entry;
    }
    free(map->entries);
    *map = larger;
    return true;
}

MapEntry *map_find_part(const Map *map, const char *key, size_t length) {
    if (!map->count) return NULL;
    MapEntry *entry = probe(map, key, length, XXH3_64bits(key, length));
    return entry->key ? entry : NULL;
}

MapEntry *map_find(const Map *map, const char *key) { return map_find_part(map, key, strlen(key)); }

MapEntry *map_insert(Map *map, const char *key, bool *added) {
    if (2 * map->count >= map->capacity && !grow(map)) return NULL;
    uint64_t hash = hash_text(key);
    MapEntry *entry = probe(map, key, strlen(key), hash);
    *added = !entry->key;
    if (*added) {
        *entry = (MapEntry){.key = key, .hash = hash};
        map->count++;
    }
    return entry;
}

void map_remove(Map *map, MapEntry *entry) {
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(entry - map->entries);
    for (size_t next = (hole + 1) & mask; map->entries[next].key; next = (next + 1) & mask) {
        /* An entry may move back only as far as the place where its search starts. */
        if (((next - map->entries[next].hash) & mask) < ((next - hole) & mask)) continue;
        map->entries[hole] = map->entries[next];
        hole = next;
    }
    map->entries[hole] = (MapEntry){0};
    map->count--;
}

void map_free(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
