/* Runs jobs one after another on one thread, and writes their journals. */
#ifndef STUDY_RUNNER_H
#define STUDY_RUNNER_H

#include "study/journal.h"
#include "study/layers.h"
#include "study/plan.h"
#include "study/steering.h"

typedef struct Runner Runner;

/* How far a job has come. */
typedef struct JobProgress {
    uint64_t events;
    double fraction;
    double seconds; /* of simulated time */
} JobProgress;

struct Runner {
    const OrrStudy *study;
    OrrStudyOptions options; /* for each run */

    /* Takes the journal's records: now and then during a job, and at its end. Returning false
     * interrupts the job. */
    bool (*report)(Runner *runner);
    void *owner;

    uint64_t job;
    Journal journal;
    JobProgress progress; /* zero once the job has ended */

    const Case *plan;
    OrrModel *built; /* the plan's model, if it has none of its own */
    Flight *flight;  /* if the job is steered */
    OrrTime until;
    bool detailed;                      /* the job is one whose detail is kept */
    size_t rows_left;                   /* that it may still keep, and one more */
    size_t drawn_left[ORR_LAYER_COUNT]; /* the same for each layer of the picture */
    bool ended_layers[ORR_LAYER_COUNT];
    bool interrupted;
    bool out_of_memory;
};

/* False if there is no memory for the journal. */
bool runner_run(Runner *runner, uint64_t job);

/* For a job that runs elsewhere: its records pass through the same bounds as those of one that
 * runs here, and its result ends it. */
void runner_open(Runner *runner, uint64_t job);
void runner_relay(Runner *runner, const Record *record);
bool runner_close(Runner *runner, const OrrResult *result);

void runner_free(Runner *runner);

#endif
