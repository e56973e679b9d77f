/* A hash map from a number other than 0, such as a handle, to a pointer or an index. It starts
 * zeroed, and `free(map.entries)` ends it. */
#ifndef BASE_NUMBERED_H
#define BASE_NUMBERED_H

#include <stddef.h>
#include <stdint.h>

typedef struct NumberedEntry {
    uint64_t key; /* 0 in a free entry */
    union {
        void *pointer;
        size_t index;
    };
} NumberedEntry;

typedef struct Numbered {
    NumberedEntry *entries;
    size_t count;
    size_t capacity;
} Numbered;

/* NULL if the key is absent. An entry is valid until the map next changes. */
NumberedEntry *numbered_find(const Numbered *map, uint64_t key);

/* The key's entry, added with a zero value if it is absent. NULL if there is no memory. */
NumberedEntry *numbered_insert(Numbered *map, uint64_t key);

/* Does nothing if the key is absent. */
void numbered_remove(Numbered *map, uint64_t key);

static inline void *numbered_pointer(const Numbered *map, uint64_t key) {
    const NumberedEntry *entry = numbered_find(map, key);
    return entry ? entry->pointer : NULL;
}

#endif
