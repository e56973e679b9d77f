/* A checked study, as its runs read it. */
#ifndef STUDY_PLAN_H
#define STUDY_PLAN_H

#include "study/outline.h"

#include <orrery/study.h>

/* A job is one replication of one case. Jobs are numbered case by case. */
typedef struct Case {
    OrrVariant variant;
    const OrrModel *model; /* NULL for a scenario's variant that is built when it is run */
    uint64_t first_job;
    double ticks_per_second;
    OrrEpoch epoch;
    OrrTime warmup;
    OrrTime sample_every; /* 0 if nothing is sampled */
    size_t metric_count;
    const OrrMetricInfo *metrics;
    const OrrRequirement *requirements;
    const size_t *signals; /* the metrics that are sampled */

    /* For each metric, the base case's of that name and unit, or ORR_NO_METRIC. NULL if the two
     * have one list. */
    const size_t *counterparts;
    OrrOutline outline;
    MetricList costs;
    OrrDiagram diagram;
    uint64_t diagram_hash;
    Watched levels; /* these three only in the cases that may have detail */
    Watched shapes;
    OrrCrowds crowds;
    const unsigned char *memory; /* most of the model, if it lies among the study's */
    size_t memory_size;
} Case;

struct OrrStudy {
    Store store;
    Region models; /* in which those of a large sweep lie */
    const char *name;
    const OrrScenario *scenario; /* or NULL; with one, the study owns its models */
    OrrLines requirements;
    OrrLines signals;
    OrrLine objective;
    const char *objective_name; /* NULL if no case has one */
    const char *objective_unit;
    ARRAY(OrrStudyWarning) warnings;
    Map warning_messages;
    Map base_metrics;    /* by name, once a variant has needed them */
    uint64_t files_hash; /* of all that the scenario and its models have read */
    Case *cases;
    size_t case_count;
    uint64_t job_count;
    size_t most_metrics;
    bool irreversible;
    bool divisible;         /* a run of some case can use more than one worker */
    uint64_t known_samples; /* of all runs that have an `until` */
    uint64_t endless_jobs;  /* the runs that have none */
};

const Case *study_case_of(const OrrStudy *study, uint64_t job);

/* The model of a scenario's variant. The caller destroys it. */
OrrModel *study_build(const OrrStudy *study, const Case *plan, OrrError *error);

/* How many rows of detail, and how many orders, one case may keep. */
size_t study_detail_share(const OrrStudy *study);
size_t study_order_share(const OrrStudy *study);

/* How often a run without `until` may sample its signals. */
uint64_t study_sample_share(const OrrStudy *study);

#endif
