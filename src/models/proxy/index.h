/* Records in an arena that are found by a key, and visited in the order in which they were added.
 * That order does not depend on the keys, and so not on how entities are numbered. */
#ifndef MODELS_PROXY_INDEX_H
#define MODELS_PROXY_INDEX_H

#include <orrery/proxy.h>

/* It starts zeroed. A short one has no buckets, and is searched from end to end. */
typedef struct Index {
    OrrIndexed *first;
    OrrIndexed *last;
    OrrIndexed **buckets;
    uint32_t bucket_count;
    uint32_t count;
} Index;

OrrIndexed *index_find(const Index *index, uint64_t key);
void index_add(OrrContext *sim, Index *index, OrrIndexed *record, uint64_t key);
void index_remove(Index *index, OrrIndexed *record);

/* Spreads keys evenly over 0 to count - 1. */
static inline uint32_t scatter(uint64_t key, uint32_t count) {
    key = (key ^ key >> 31) * 0x9e3779b97f4a7c15U;
    key = (key ^ key >> 29) * 0xbf58476d1ce4e5b9U;
    return (uint32_t)((key >> 32) * count >> 32);
}

#endif
