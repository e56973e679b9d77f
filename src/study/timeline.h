/* What the report draws of a case's first replication: intervals, series and distributions. */
#ifndef STUDY_TIMELINE_H
#define STUDY_TIMELINE_H

#include "study/plan.h"
#include "study/rows.h"

/* A series that is being thinned. */
typedef struct Track {
    const char *name;
    const char *unit;
    ARRAY(OrrTrailPoint) points;
    double gap; /* the least time between points */
    double sum; /* of all values */
} Track;

/* Starts zeroed but for the first two members. */
typedef struct Timeline {
    Store *kept; /* the result's */
    const Case *plan;

    Store scratch;
    Map lane_positions;
    Map texts;
    ARRAY(OrrLane) lanes;
    ARRAY(size_t) latest;         /* each lane's last interval */
    ARRAY(OrrInterval) intervals; /* an open one has no end */
    ARRAY(size_t) previous;       /* for each interval, its lane's one before */
    ARRAY(Track) levels;
    ARRAY(Track) series;
    Map series_positions;
    ARRAY(OrrMetricShape) shapes;
    size_t leading_shapes;
    bool ended;
    double end;
} Timeline;

void timeline_add_state(Timeline *timeline, const char *machine, double time,
                        const OrrStateRow *row);

/* `values` has a double for each of the plan's levels, and may be unaligned. */
void timeline_add_levels(Timeline *timeline, double time, const void *values);
void timeline_add_point(Timeline *timeline, const OrrEntry *point);

/* `position` is among the plan's shapes, and comes in their order. */
void timeline_add_shape(Timeline *timeline, size_t position, const OrrShape *shape);

/* The intervals end at the first time that this is given. */
void timeline_end(Timeline *timeline, double time);

/* Fills in the account, and frees the timeline's memory. */
void timeline_close(Timeline *timeline, OrrAccount *account);

#endif
