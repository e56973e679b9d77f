/* Quantiles of any number of values in a fixed space: exact while the different values fit, and
 * from then on from the means of clusters of neighbours. */
#ifndef STUDY_SKETCH_H
#define STUDY_SKETCH_H

#include <stdint.h>

enum { MOST_CLUSTERS = 64 };

typedef struct Cluster {
    double mean;
    uint64_t weight;
} Cluster;

typedef struct Sketch {
    Cluster *clusters; /* by their means; there is room for one more than `capacity` */
    uint32_t capacity;
    uint32_t count;
} Sketch;

void sketch_add(Sketch *sketch, double value);

/* The value that is `rank`-th from the least, counted from 1; NaN if there are fewer. */
double sketch_value(const Sketch *sketch, uint64_t rank);

#endif
