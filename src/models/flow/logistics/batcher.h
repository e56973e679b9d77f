/* A bench whose units wait for a load of several parts: an oven, a packer or a fleet. */
#ifndef MODELS_FLOW_LOGISTICS_BATCHER_H
#define MODELS_FLOW_LOGISTICS_BATCHER_H

#include "models/flow/logistics/bench.h"

typedef struct Batcher {
    Bench bench;
    int64_t size;
    int64_t least;
    OrrTime longest_wait;
    bool mix;

    OrrHandle alarm;
    OrrTally load_size;
} Batcher;

enum { WAKE = BENCH_EVENT_COUNT };

/* clang-format off */
#define BATCHER_FIELDS(holder, least_default, mix_default)                                         \
    {ORR_FIELD(Batcher, size), .required = true, .min = "1", .max = "1000000000",                  \
     .help = "How many pieces " holder " holds; a container counts as one"},                       \
    {ORR_FIELD(Batcher, least), .min = "1",                                                        \
     .help = "It starts once so many pieces wait; without it, " least_default},                    \
    {ORR_FIELD(Batcher, longest_wait), .unit = ORR_TICKS, .min = "0",                              \
     .help = "It starts with fewer once a part has waited so long; without it, never"},            \
    {ORR_FIELD(Batcher, mix), .help = "Whether products may share a load; without it, " mix_default}
#define BATCHER_EVENTS                                                                             \
    BENCH_EVENTS(end_load), [WAKE] = ORR_EVENT(wake_batcher, 0), HALT_COMMANDS, ORR_STATION_EVENTS
#define BATCHER_METRICS(loads_name, what)                                                          \
    {ORR_METRIC_OF(loads_name, Bench, loads), .help = "How many " what " it began"},               \
    {ORR_METRIC(Batcher, load_size), .help = "The mean number of pieces in one of them"},          \
    BENCH_METRICS
/* clang-format on */

/* `least` and `mix` stand where the scenario gives none. */
bool prepare_batcher(OrrSetup *setup, Batcher *batcher, int64_t least, bool mix);

Ticket *notice_for_batch(OrrContext *sim, Batcher *batcher, const OrrOffer *offer);
void wake_batcher(OrrContext *sim, Batcher *batcher, const void *nothing);

/* The batcher looks for work at that time, or never; this replaces any earlier wish. */
void wake_at(OrrContext *sim, Batcher *batcher, OrrTime time);

/* The line from which a load may start now. If there is none, it wakes when a part has waited long
 * enough. */
Line *find_load(OrrContext *sim, Batcher *batcher);

/* Loads an idle unit with up to `most`. Lots stay whole, unless `splits` or one is larger. */
Unit *take_load(OrrContext *sim, Batcher *batcher, Line *line, int64_t most, bool splits);

#endif
