/* A model whose every result is known, and ways to run studies of it.
 *
 * Its one component, `clock`, ticks at 1 s, 2 s and so on. The metric `ticks` counts them, and so
 * does the level `hand`; `value` is the field of that name, plus a uniform draw if `random`; `idle`
 * never has a value. */
#ifndef TESTS_STUDY_SUPPORT_H
#define TESTS_STUDY_SUPPORT_H

#include "testing.h"

#include "base/array.h"

#include <orrery/cluster.h>
#include <orrery/study.h>

typedef struct ClockSpec {
    const char *until;      /* NULL for none */
    const char *ticks;      /* default 3 */
    const char *value;      /* a time; default 0 */
    const char *fail_above; /* the last tick fails if the draw is above this */
    const char *entities;   /* makes a group, `clocks` */
    bool random;
    bool speaks; /* each tick prints a long line with the draw, and records its number as `beat` */
    bool irreversible;
} ClockSpec;

OrrModel *clock_model(ClockSpec spec);

const OrrEstimate *estimate_of(const OrrCaseResult *result, const char *metric);

/* A finished study, with all that it reported. */
typedef struct Trial {
    OrrStudy *study;
    OrrStudyResult *result;
    ARRAY(OrrEntry) entries;  /* only their numbers; a run's `value` is its first metric */
    uint64_t transcript;      /* a hash of the entries, texts and digests included */
    uint64_t interrupt_after; /* events; 0 for never */
} Trial;

/* Fills in the trial, which starts zeroed but for `interrupt_after`. */
void trial_run(Trial *trial, const OrrStudySpec *spec, OrrStudyOptions options);
void trial_end(Trial *trial);

/* The same on ranks that are threads, one for each trial. They can only share whole replications.
 */
void trial_run_on_ranks(Trial *trials, int ranks, const OrrStudySpec *spec, int workers);

/* Bit for bit, apart from timings. */
void assert_same_results(const OrrStudyResult *first, const OrrStudyResult *second);

void assert_near(double value, double expected, double tolerance);

#endif
