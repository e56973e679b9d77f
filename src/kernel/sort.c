/* A counting sort over the range that the times really span leaves every entry near its place, and
 * insertion finishes the job. Where many entries share a bin the step is repeated on them alone;
 * where they share the time, on the key's next word. */
#include "kernel/sort.h"

enum { FEW = 12 };

size_t sort_bins(size_t count) {
    size_t bins = 16;
    while (bins < 2 * count && bins < SORT_MAX_BINS) bins *= 2;
    return bins;
}

/* In this file `time` holds the word of the key that is being sorted on, as an unsigned number. */
static uint64_t word_of(Entry entry) { return (uint64_t)entry.time; }

static bool word_less(Entry a, Entry b) {
    if (LIKELY(a.time != b.time)) return word_of(a) < word_of(b);
    return key_less(&a.event->key, &b.event->key);
}

static void insertion_sort(Entry *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (LIKELY(word_of(entries[i - 1]) < word_of(entries[i]))) continue;
        Entry entry = entries[i];
        size_t place = i;
        for (; place > 0 && word_less(entry, entries[place - 1]); place--) {
            entries[place] = entries[place - 1];
        }
        entries[place] = entry;
    }
}

/* Returns all bits that are set in the size of any bin. */
static uint32_t distribute(Entry *to, const Entry *from, size_t count, uint32_t *bins, uint64_t low,
                           uint64_t range, int shift) {
    size_t used = (size_t)(range >> shift) + 1;
    memset(bins, 0, used * sizeof *bins);
    for (size_t i = 0; i < count; i++) bins[(word_of(from[i]) - low) >> shift]++;
    uint32_t start = 0;
    uint32_t sizes = 0;
    for (size_t bin = 0; bin < used; bin++) {
        uint32_t size = bins[bin];
        bins[bin] = start;
        start += size;
        sizes |= size;
    }
    for (size_t i = 0; i < count; i++) to[bins[(word_of(from[i]) - low) >> shift]++] = from[i];
    return sizes;
}

static void sort_on(Entry *to, Entry *from, size_t count, uint32_t *bins, int word);

static void sort_ties(Entry *to, Entry *from, size_t count, uint32_t *bins, int word) {
    if (word + 1 == KEY_WORDS) {
        memcpy(to, from, count * sizeof *to);
        return;
    }
    OrrTime shared = from[0].time;
    for (size_t i = 0; i < count; i++) {
        if (i + 16 < count) __builtin_prefetch(from[i + 16].event);
        from[i].time = (OrrTime)key_word(&from[i].event->key, word + 1);
    }
    sort_on(to, from, count, bins, word + 1);
    for (size_t i = 0; i < count; i++) to[i].time = shared;
}

static void sort_crowded_bins(Entry *to, Entry *spare, size_t count, uint32_t *bins, int word,
                              uint64_t low, int shift) {
    for (size_t start = 0, end = 0; start < count; start = end) {
        uint64_t bin = (word_of(to[start]) - low) >> shift;
        while (end < count && (word_of(to[end]) - low) >> shift == bin) end++;
        if (end - start <= FEW) {
            insertion_sort(to + start, end - start);
            continue;
        }
        memcpy(spare, to + start, (end - start) * sizeof *to);
        sort_on(to + start, spare, end - start, bins, word);
    }
}

static void sort_on(Entry *to, Entry *from, size_t count, uint32_t *bins, int word) {
    if (count <= FEW) {
        memcpy(to, from, count * sizeof *to);
        insertion_sort(to, count);
        return;
    }
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (size_t i = 0; i < count; i++) {
        low = word_of(from[i]) < low ? word_of(from[i]) : low;
        high = word_of(from[i]) > high ? word_of(from[i]) : high;
    }
    if (low == high) {
        sort_ties(to, from, count, bins, word);
        return;
    }
    int shift = 64 - __builtin_clzll(high - low) - __builtin_ctzll(sort_bins(count));
    if (shift < 0) shift = 0;
    if (distribute(to, from, count, bins, low, high - low, shift) < 16) {
        insertion_sort(to, count);
    } else {
        sort_crowded_bins(to, from, count, bins, word, low, shift);
    }
}

void sort_entries(Entry *to, Entry *from, size_t count, uint32_t *bins) {
    sort_on(to, from, count, bins, 0);
}
