#include "models/network/protocols/timetable.h"

enum { MAX_SLOTS = 1 << 24 };

/* Consecutive slots of consecutive addresses; address 0 is nobody. */
typedef struct Run {
    OrrAddress first;
    uint32_t count;
} Run;

static bool read_runs(OrrSetup *setup, const OrrNetwork *network, const Owners *owners, Run *runs) {
    uint32_t total = 0;
    for (size_t i = 0; i < owners->count; i++) {
        const char *const *name = &owners->items[i];
        runs[i] = (Run){0, 1};
        if (strcmp(*name, "idle") != 0 &&
            !orr_find_nodes(setup, ORR_AT(*name), network, *name, &runs[i].first, &runs[i].count))
            return false;
        total += runs[i].count;
        if (total > MAX_SLOTS)
            return orr_reject_at(setup, ORR_AT(*name), "there are too many slots; keep to %d",
                                 MAX_SLOTS);
    }
    return true;
}

/* A counting sort, which leaves starts[a] at the first of address a's slots. */
static bool sort_slots(OrrSetup *setup, uint32_t nodes, const Run *runs, size_t count,
                       Timetable *table) {
    uint32_t *starts = table->starts = orr_keep(setup, (nodes + 3) * sizeof *starts);
    if (!starts) return false;
    for (const Run *run = runs; run < runs + count; run++) {
        for (uint32_t i = 0; i < run->count; i++) starts[run->first + i + 2]++;
        table->count += run->count;
    }
    for (uint32_t i = 1; i < nodes + 3; i++) starts[i] += starts[i - 1];
    table->owned = orr_keep(setup, (table->count + 1) * sizeof *table->owned);
    if (!table->owned) return false;
    uint32_t slot = 0;
    for (const Run *run = runs; run < runs + count; run++)
        for (uint32_t i = 0; i < run->count; i++)
            table->owned[starts[run->first + i + 1]++] = slot++;
    return true;
}

bool read_timetable(OrrSetup *setup, const OrrNetwork *network, const Owners *owners, bool all,
                    OrrSpot slot_spot, int64_t slot_bits, Timetable *table) {
    Run *runs = orr_keep(setup, (owners->count + 1) * sizeof *runs);
    if (!runs || !read_runs(setup, network, owners, runs)) return false;
    size_t count = owners->count;
    if (!count && all) runs[count++] = (Run){1, network->node_count};
    if (!sort_slots(setup, network->node_count, runs, count, table)) return false;
    table->slot = orr_frame_time(network, slot_bits);
    if (table->count && table->slot >= (INT64_C(1) << 60) / table->count)
        return orr_reject_at(setup, slot_spot, "one cycle overflows the clock; shorten the slots");
    table->cycle = table->count * table->slot;
    return true;
}

OrrTime next_slot(const Timetable *table, OrrAddress owner, OrrTime time, uint32_t limit) {
    OrrTime origin = (time > 0 ? time / table->cycle * table->cycle : 0) + table->offset;
    uint32_t low = table->starts[owner];
    uint32_t end = table->starts[owner + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (origin + table->owned[middle] * table->slot < time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < end && table->owned[low] < limit) return origin + table->owned[low] * table->slot;
    return origin + table->cycle + first_slot(table, owner) * table->slot;
}

OrrTime next_room(const Timetable *table, OrrAddress owner, OrrTime time, OrrTime need,
                  OrrTime *room) {
    OrrTime start = next_slot(table, owner, time + need - table->slot, table->count);
    OrrTime from = start > time ? start : time;
    *room = start + table->slot - from;
    return from;
}
