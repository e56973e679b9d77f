/* Slots of equal length that nodes own and that come again in every cycle, from time 0. */
#ifndef MODELS_NETWORK_PROTOCOLS_TIMETABLE_H
#define MODELS_NETWORK_PROTOCOLS_TIMETABLE_H

#include <orrery/medium.h>

typedef ORR_LIST_OF(const char *) Owners;

typedef struct Timetable {
    OrrTime slot;
    OrrTime offset; /* of the first slot within the cycle */
    OrrTime cycle;
    uint32_t count;
    uint32_t *owned;  /* the slots' numbers, by owner and then in order */
    uint32_t *starts; /* where each address's begin in `owned` */
} Timetable;

/* Each name is a node, a group whose members get a slot each, or `idle`. With `all`, an empty list
 * gives each node one slot. The cycle is just these slots, until the caller changes it. */
bool read_timetable(OrrSetup *setup, const OrrNetwork *network, const Owners *owners, bool all,
                    OrrSpot slot_spot, int64_t slot_bits, Timetable *table);

static inline bool owns_slot(const Timetable *table, OrrAddress owner) {
    return table->starts[owner + 1] > table->starts[owner];
}

static inline uint32_t first_slot(const Timetable *table, OrrAddress owner) {
    return table->owned[table->starts[owner]];
}

/* The start of the owner's first slot that does not start before `time`, among those numbered below
 * `limit`. It must own such a slot. */
OrrTime next_slot(const Timetable *table, OrrAddress owner, OrrTime time, uint32_t limit);

/* The first time from `time` on at which `need` is left of a slot of the owner's, and how much is
 * left then. */
OrrTime next_room(const Timetable *table, OrrAddress owner, OrrTime time, OrrTime need,
                  OrrTime *room);

#endif
