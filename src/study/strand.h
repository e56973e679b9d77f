/* The rows of one signal, processor, node, object or track, and the ways to make them fewer. */
#ifndef STUDY_STRAND_H
#define STUDY_STRAND_H

#include "study/layers.h"
#include "study/store.h"

typedef struct Strand {
    OrrStrand kept;
    size_t width;
    ARRAY(double) cells; /* its `count` is kept.count * width */
    uint64_t tosses;
} Strand;

static inline double *strand_row(const Strand *strand, size_t row) {
    return strand->cells.items + row * strand->width;
}

/* The row may be left out, as `kept` says. False if there is no memory. */
bool strand_add(Strand *strand, const double *row);

/* Takes back the last rows, as far as they are not earlier than `time`. */
void strand_retract(Strand *strand, double time);

/* Leaves at most `most` rows. */
void strand_reduce(Strand *strand, const LayerRule *rule, size_t most);

/* Makes a schedule's changes of state into intervals, which reach to `end` at most. Each row's last
 * cell becomes its duration. False if there is no memory. */
bool strand_make_intervals(Strand *strand, double idle, double end);

#endif
