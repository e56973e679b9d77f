/* Which lane owns which entity. Entities are placed in blocks of consecutive numbers, so that the
 * table stays in the cache however many they are. A rank owns one range of blocks for good; within
 * it, blocks move between threads by the load and the traffic that the lanes have sampled. */
#ifndef SYNC_PLACEMENT_H
#define SYNC_PLACEMENT_H

#include "kernel/budget.h"
#include "kernel/model.h"

#include <orrery/run.h>

typedef struct Lane Lane;

enum { MOST_BLOCKS = 4096, MOST_LANES = UINT16_MAX };

typedef struct Owners {
    const uint16_t *lanes; /* by block */
    unsigned shift;        /* from an entity's number to its block's */
} Owners;

static inline int owner_of(Owners owners, uint32_t entity) {
    return owners.lanes[entity >> owners.shift];
}

typedef struct Placement {
    Owners owners;
    uint32_t block_count;
    uint32_t first_block; /* this rank's */
    uint32_t end_block;
    bool changed;       /* since the other ranks last saw this one's part */
    int64_t review_due; /* in the run's elapsed time */
    uint16_t lanes[MOST_BLOCKS];

    /* The table as it was before the latest change in the number of lanes, for the way back. */
    int former_count;
    uint16_t former[MOST_BLOCKS];
} Placement;

/* One timed event, which stands for those since the one before. */
typedef struct Sample {
    uint16_t block;
    uint16_t target; /* the block that it last sent to, or its own */
    float events;
    float cost; /* of all that it stands for, in nanoseconds */
} Sample;

enum { SAMPLES_KEPT = 4096 };

typedef struct Samples {
    size_t count; /* ever; the latest are kept */
    Sample ring[SAMPLES_KEPT];
} Samples;

/* Notes the event that the lane has just run. */
void samples_add(Lane *lane, double cost);

/* Gives each of `ranks` ranks a range of about equal weight, and each of its `lanes` lanes a part.
 */
void placement_init(OrrRun *run, int ranks, int lanes);

/* The first entity of a block, or the number of entities. */
uint32_t placement_first_entity(const OrrRun *run, uint32_t block);

/* Between stints: deals this rank's blocks to `lanes` lanes, and moves their pending events. */
void placement_spread(OrrRun *run, int lanes);

/* Between stints: moves blocks if that is due, and if the samples show a clear gain. */
void placement_review(OrrRun *run);

/* Collective: every rank learns the others' parts of the table. */
void placement_share(OrrRun *run);

#endif
