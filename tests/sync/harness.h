/* Running a small model in every way there is, and checking that all ways agree. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include "testing.h"

#include "base/array.h"

#include <orrery/orrery.h>
#include <orrery/run.h>

/* The entities node[0] to node[count - 1], each with one component, `part`. A tick is one second.
 */
typedef struct Sketch {
    const OrrComponentType *type;
    int count; /* default 1 */
    const OrrValue *fields;
    const char *until;
    const char *warmup;
} Sketch;

OrrModel *build_sketch(Sketch sketch);

/* The port of an event of the same type in node[index], whose links would only lengthen a test. */
static inline OrrPort node_port(const OrrContext *sim, uint32_t index, int event) {
    return (OrrPort){index, orr_port(sim, event).handler};
}

OrrTime one_tick(const void *self);

typedef struct Outcome Outcome;

/* Ranks are those of shuffle.h; in a test program that was started by mpiexec, they are MPI's. */
typedef struct Way {
    OrrSync sync;
    int workers;
    int ranks;
    bool force_rollbacks;
    bool profile;
    size_t memory;
    uint64_t seed;

    /* Takes the run from its creation to just before its end; the default runs it to its end. */
    void (*drive)(OrrRun *run, const OrrModel *model, Outcome *outcome);
} Way;

struct Outcome {
    OrrResult *result; /* NULL if there is none */
    OrrError error;
    ARRAY(char) output; /* a line "TIME TEXT" for each orr_print */
    OrrProfile seen;    /* from run_every_way: the sums over all ways */
};

void outcome_print(Outcome *outcome, const char *format, ...) ORR_PRINTF(2, 3);
void outcome_free(Outcome *outcome);
double outcome_metric(const OrrModel *model, const Outcome *outcome, const char *name);

Outcome run_one_way(const OrrModel *model, Way way);

/* Runs the model sequentially, and in every mode that applies on 1 to 4 threads and 1 to 3 ranks,
 * with the other settings of `base`. Fails the test unless all agree; returns the sequential
 * outcome. */
Outcome run_every_way(const OrrModel *model, Way base);

/* The same, for a model that only has to print `expected` and end without an error. */
void assert_prints(Sketch sketch, const char *expected);

/* The same, for a model whose error must contain `expected`. */
void assert_fails(Sketch sketch, const char *expected);

/* Call these first and last in `main`. They join and leave MPI's ranks, if there are any. */
void harness_begin(void);
int harness_end(int status);

#endif
