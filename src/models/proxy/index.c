#include "models/proxy/index.h"

enum { LONGEST_WITHOUT_BUCKETS = 6 };

static OrrIndexed **bucket_of(const Index *index, uint64_t key) {
    return &index->buckets[scatter(key, index->bucket_count)];
}

OrrIndexed *index_find(const Index *index, uint64_t key) {
    OrrIndexed *record = index->buckets ? *bucket_of(index, key) : index->first;
    while (record && record->key != key)
        record = index->buckets ? record->same_bucket : record->next;
    return record;
}

static void file_record(const Index *index, OrrIndexed *record) {
    OrrIndexed **bucket = bucket_of(index, record->key);
    record->same_bucket = *bucket;
    *bucket = record;
}

void index_add(OrrContext *sim, Index *index, OrrIndexed *record, uint64_t key) {
    *record = (OrrIndexed){key, .previous = index->last};
    *(index->last ? &index->last->next : &index->first) = record;
    index->last = record;
    if (++index->count <= index->bucket_count) {
        file_record(index, record);
    } else if (index->count > LONGEST_WITHOUT_BUCKETS) {
        orr_free(sim, index->buckets);
        index->bucket_count = 2 * index->count + 1;
        index->buckets = orr_allocate(sim, index->bucket_count * sizeof *index->buckets);
        for (OrrIndexed *next = index->first; next; next = next->next) file_record(index, next);
    }
}

void index_remove(Index *index, OrrIndexed *record) {
    *(record->previous ? &record->previous->next : &index->first) = record->next;
    *(record->next ? &record->next->previous : &index->last) = record->previous;
    index->count--;
    if (!index->buckets) return;
    OrrIndexed **link = bucket_of(index, record->key);
    while (*link != record) link = &(*link)->same_bucket;
    *link = record->same_bucket;
}
