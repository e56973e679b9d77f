/* Makes a study's result from the journals of its jobs, which it takes strictly in their order. */
#ifndef STUDY_COMBINER_H
#define STUDY_COMBINER_H

#include "study/reduction.h"
#include "study/runner.h"

typedef struct Outcome {
    OrrStudyResult result; /* first, so that orr_study_result_destroy finds the rest */
    Store store;
} Outcome;

typedef struct Combiner {
    const OrrStudy *study;
    const OrrStudyOptions *options;
    Outcome *outcome;
    OrrCaseResult *cases;
    uint64_t head;  /* the job whose records come next; job_count at the end */
    size_t current; /* its case */
    Reduction reduction;
    int64_t polled_at;
    bool interrupted; /* by the caller on this rank */
    bool failed;
    OrrError error;
} Combiner;

/* These leave a failure in `failed` and `error`. */
void combiner_start(Combiner *combiner, const OrrStudy *study, const OrrStudyOptions *options);
void combiner_fail_memory(Combiner *combiner);

/* Takes records of the job at the head. A model error moves the head on to the next case. */
void combiner_take(Combiner *combiner, const Journal *journal);

/* Ends the case at the head as interrupted. */
void combiner_skip_case(Combiner *combiner);

/* Tells the caller, if that is due, and notes an interruption. `open` sums the unfinished jobs. */
void combiner_poll(Combiner *combiner, JobProgress open);

/* Collective. Frees the combiner's own memory. */
OrrStudyResult *combiner_finish(Combiner *combiner, OrrError *error);

#endif
