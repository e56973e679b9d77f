/* From the replications of one case after another to their estimates, differences and verdicts. */
#ifndef STUDY_REDUCTION_H
#define STUDY_REDUCTION_H

#include "study/ledger.h"
#include "study/picture.h"
#include "study/timeline.h"

/* Starts zeroed. A lack of memory is left in `kept`. */
typedef struct Reduction {
    const OrrStudy *study;
    Store *kept; /* the result's */
    StudentTable table;
    const OrrCaseResult *base;

    /* Only in a study with variants. */
    ARRAY(double) base_values; /* the base case's metrics, replication by replication */
    ARRAY(double) objectives;  /* of all cases so far */

    /* The case that is open, if `result` is not NULL. */
    const Case *plan;
    OrrCaseResult *result;
    Sample *samples;
    Sample *differences;
    Sample objective;
    Ledger ledger;
    Timeline timeline;
    Picture picture;
    ARRAY(OrrCaseAnswer) answers;
} Reduction;

bool reduction_start(Reduction *reduction, const OrrStudy *study, Store *kept);
void reduction_end(Reduction *reduction);

/* The base case comes first. */
void reduction_open(Reduction *reduction, const Case *plan, OrrCaseResult *result);

/* Of the first replication. */
void reduction_add_answer(Reduction *reduction, const char *component, double time,
                          const OrrAnswerRow *row);

/* Takes the next replication. False if the case wants no more. */
bool reduction_add(Reduction *reduction, const OrrResult *run, double objective);

void reduction_close(Reduction *reduction);

#endif
