/* The memory of one federation execution, and the containers that live in it.
 *
 * A service changes many things at once, so it cannot stop half-way and leave them right. If memory
 * runs out, a vault therefore does not return: it jumps to `escape`, where the execution is given
 * up and all of its blocks are freed. */
#ifndef HLA_RTI_VAULT_H
#define HLA_RTI_VAULT_H

#include "base/array.h"

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

typedef struct Vault {
    struct VaultBlock *first;
    jmp_buf *escape;
} Vault;

_Noreturn void vault_give_up(const Vault *vault);

/* Zeroed. */
__attribute__((returns_nonnull)) void *vault_take(Vault *vault, size_t size);

/* The bytes, and then a zero. */
__attribute__((returns_nonnull)) void *vault_copy(Vault *vault, const void *bytes, size_t size);

void vault_drop(void *block);
void vault_free(Vault *vault);

/* An ARRAY in a vault. `vault_drop(array.items)` ends it. */

__attribute__((returns_nonnull)) void *vault_grow(Vault *vault, void *items, size_t *capacity,
                                                  size_t needed, size_t size);

#define VAULT_ROOM(vault, array, needed)                                                           \
    ((array)->capacity < (needed)                                                                  \
         ? (void)((array)->items = vault_grow(vault, (array)->items, &(array)->capacity, needed,   \
                                              sizeof *(array)->items))                             \
         : (void)0)

/* The place of a new last item. */
#define APPEND(vault, array)                                                                       \
    (VAULT_ROOM(vault, array, (array)->count + 1), &(array)->items[(array)->count++])

/* Adds zeroed items until there are `wanted`. */
#define EXTEND(vault, array, wanted)                                                               \
    do {                                                                                           \
        size_t end_ = (wanted);                                                                    \
        if (end_ <= (array)->count) break;                                                         \
        VAULT_ROOM(vault, array, end_);                                                            \
        memset((array)->items + (array)->count, 0,                                                 \
               (end_ - (array)->count) * sizeof *(array)->items);                                  \
        (array)->count = end_;                                                                     \
    } while (0)

/* Makes it `wanted` zeroed items. */
#define RESET(vault, array, wanted)                                                                \
    do {                                                                                           \
        (array)->count = 0;                                                                        \
        EXTEND(vault, array, wanted);                                                              \
    } while (0)

/* Takes an item out and keeps the order of the rest. */
#define REMOVE(array, item)                                                                        \
    memmove(item, (item) + 1,                                                                      \
            (size_t)((array)->items + --(array)->count - (item)) * sizeof *(array)->items)

/* Over pointers to the items. */
#define EACH(item, array)                                                                          \
    for (__auto_type item = (array)->items;                                                        \
         (array)->count && item < (array)->items + (array)->count; item++)

/* Over an array of pointers. */
#define EACH_OF(item, array)                                                                       \
    for (__typeof__(*(array)->items) *item##_ = (array)->items, item;                              \
         (array)->count && item##_ < (array)->items + (array)->count && (item = *item##_, true);   \
         item##_++)

/* A hash map from numbers other than 0. It starts zeroed. */

typedef struct LookupEntry {
    uint64_t key;
    union {
        void *pointer;
        uint64_t count;
    };
} LookupEntry;

typedef struct Lookup {
    LookupEntry *items; /* with key 0 where free */
    size_t count;       /* of items, which is a power of two */
    size_t used;
} Lookup;

static inline size_t lookup_start(const Lookup *lookup, uint64_t key) {
    return (key * 0x9e3779b97f4a7c15U) >> 32 & (lookup->count - 1);
}

/* The key's entry, or the free one where it belongs, in a map that has items. */
static inline LookupEntry *lookup_probe(const Lookup *lookup, uint64_t key) {
    size_t place = lookup_start(lookup, key);
    while (lookup->items[place].key != key && lookup->items[place].key)
        place = (place + 1) & (lookup->count - 1);
    return &lookup->items[place];
}

static inline void *lookup_find(const Lookup *lookup, uint64_t key) {
    return lookup->used ? lookup_probe(lookup, key)->pointer : NULL;
}

void lookup_grow(Vault *vault, Lookup *lookup);

/* The key's entry, added with a zero value if it is absent. */
static inline LookupEntry *lookup_add(Vault *vault, Lookup *lookup, uint64_t key) {
    if (2 * lookup->used >= lookup->count) lookup_grow(vault, lookup);
    LookupEntry *entry = lookup_probe(lookup, key);
    if (entry->key) return entry;
    entry->key = key;
    lookup->used++;
    return entry;
}

/* The key must be there. A later entry may move into its place. */
void lookup_remove(Lookup *lookup, uint64_t key);

/* A priority queue of things that each hold a Ticket. It starts zeroed. */

typedef struct Ticket {
    uint64_t key;
    uint64_t tie;
    size_t place; /* from 1; 0 while it is in no agenda */
} Ticket;

typedef ARRAY(Ticket *) Agenda;

#define HOLDER(Type, member, ticket) ((Type *)((char *)(ticket)-offsetof(Type, member)))

/* Adds a ticket or changes its key. */
void agenda_place(Vault *vault, Agenda *agenda, Ticket *ticket, uint64_t key);

/* Does nothing if it is not there. */
void agenda_remove(Agenda *agenda, Ticket *ticket);

/* UINT64_MAX if it is empty. */
static inline uint64_t agenda_least(const Agenda *agenda) {
    return agenda->count ? agenda->items[0]->key : UINT64_MAX;
}

#endif
