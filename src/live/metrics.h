/* The table `metrics`. A large model has millions of them but few kinds of component, so a row
 * names many owners that have the same ones. An owner is what a name has before its last dot. */
#ifndef LIVE_METRICS_H
#define LIVE_METRICS_H

#include "base/map.h"
#include "base/region.h"
#include "live/draft.h"

typedef struct MetricList {
    OrrLive *live;
    LiveTable *table;
    Draft owner;
    Draft owned; /* its names and units so far, each with its zero */
    Map by_hash; /* of such a text */
    ARRAY(struct Alike *) kinds;
    Region region;
} MetricList;

/* Empties the table. */
MetricList metric_list_begin(OrrLive *live);

/* Takes a full name. An owner's metrics should follow each other. */
void metric_list_add(MetricList *list, const char *name, const char *unit);

/* Puts the rows that are left, and frees the list. */
void metric_list_end(MetricList *list);

#endif
