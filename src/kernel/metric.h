/* Reading metrics out of entities, and pooling them over a group in the order of its members. */
#ifndef KERNEL_METRIC_H
#define KERNEL_METRIC_H

#include "kernel/histogram.h"
#include "kernel/world.h"

#include <orrery/run.h>

typedef struct Reading {
    const World *world;
    const ModelMetric *metric;
    OrrTime time;
    bool signal; /* its present value, rather than its statistic */
    bool shape;  /* all of its histogram, for metric_shape */
    bool alone;  /* only `member` of the group is read */
    uint32_t member;
} Reading;

/* What the members read so far add up to. It holds no pointer, so it can go from rank to rank. */
typedef struct Pooled {
    int64_t members; /* that had a value */
    double value;
    OrrTally tally;
    int64_t bins[2][BIN_COUNT];
} Pooled;

/* How much of a Pooled the reading uses, which must start zeroed. */
size_t metric_pooled_size(const Reading *reading);

/* Adds the group's members that are in this process. */
void metric_pool(const Reading *reading, Pooled *pooled);

/* In SI units; NaN if there is no value. */
double metric_value(const Reading *reading, Pooled *pooled);

/* False if nothing was observed. */
bool metric_shape(const Reading *reading, Pooled *pooled, OrrShape *shape);

/* `unit` is one SI unit in the histogram's terms. The histogram is not empty. */
void shape_from_histogram(const OrrHistogram *histogram, double unit, OrrShape *shape);

#endif
