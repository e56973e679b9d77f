/* Sorting events by their keys in about linear time, whatever the distribution of the keys. */
#ifndef KERNEL_SORT_H
#define KERNEL_SORT_H

#include "kernel/event.h"

/* An event and its time, which decides most comparisons without a look at the event. */
typedef struct Entry {
    OrrTime time;
    Event *event;
} Entry;

static inline bool entry_less(Entry a, Entry b) {
    if (LIKELY(a.time != b.time)) return a.time < b.time;
    return key_less(&a.event->key, &b.event->key);
}

enum { SORT_MAX_BINS = 1 << 16 };

/* How many counters sort_entries needs for `count` entries. */
size_t sort_bins(size_t count);

/* Leaves `from`'s entries in `to` in order, and `from` in any state. */
void sort_entries(Entry *to, Entry *from, size_t count, uint32_t *bins);

#endif
