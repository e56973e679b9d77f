/* Dividing blocks among lanes, from samples of their load and traffic. */
#ifndef SYNC_PARTITION_H
#define SYNC_PARTITION_H

#include "sync/placement.h"

/* Blocks and lanes are numbered from 0 here. */
typedef struct Partition {
    const Sample *samples;
    size_t sample_count;
    size_t block_count;
    int lanes;
    uint16_t *owners; /* by block */
} Partition;

/* Changes `owners`, and returns true, if another division is clearly faster. */
bool partition_improve(Partition *partition);

#endif
