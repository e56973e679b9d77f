#include "study/sketch.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Joining the lightest neighbours keeps every cluster a small share of all the values. */
static void join_lightest(Sketch *sketch) {
    Cluster *end = sketch->clusters + sketch->count;
    Cluster *best = sketch->clusters;
    for (Cluster *pair = best + 1; pair + 1 < end; pair++) {
        uint64_t weight = pair[0].weight + pair[1].weight;
        uint64_t least = best[0].weight + best[1].weight;
        bool closer = pair[1].mean - pair[0].mean < best[1].mean - best[0].mean;
        if (weight < least || (weight == least && closer)) best = pair;
    }
    best->weight += best[1].weight;
    best->mean += (best[1].mean - best->mean) * (double)best[1].weight / (double)best->weight;
    memmove(best + 1, best + 2, (size_t)(end - best - 2) * sizeof *best);
    sketch->count--;
}

void sketch_add(Sketch *sketch, double value) {
    Cluster *end = sketch->clusters + sketch->count;
    Cluster *place = sketch->clusters;
    while (place < end && place->mean < value) place++;
    if (place < end && place->mean == value) {
        place->weight++;
        return;
    }
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = (Cluster){value, 1};
    if (++sketch->count > sketch->capacity) join_lightest(sketch);
}

double sketch_value(const Sketch *sketch, uint64_t rank) {
    uint64_t passed = 0;
    for (uint32_t i = 0; i < sketch->count; i++) {
        passed += sketch->clusters[i].weight;
        if (passed >= rank) return sketch->clusters[i].mean;
    }
    return NAN;
}
