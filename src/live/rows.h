/* A model's rows as the feed's. */
#ifndef LIVE_ROWS_H
#define LIVE_ROWS_H

#include "live/source.h"

void rows_put_effect(OrrLive *live, const OrrEffect *effect, double ticks_per_second);

/* After all components have told how they stand: removes what they have not told of. */
void rows_sweep(OrrLive *live, uint64_t mark);

/* The key of a standard table, or NULL. */
const char *const *rows_key(const char *table);

/* For the next run. */
void rows_clear(OrrLive *live);

void rows_forget_tables(OrrLive *live);

#endif
