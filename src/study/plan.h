/* A checked study, as its runs read it. */
#ifndef STUDY_PLAN_H
#define STUDY_PLAN_H

#include "base/region.h"

#include <orrery/study.h>

/* A job is one replication of one case. Jobs are numbered case by case. */
typedef struct Case {
    OrrVariant variant;
    const OrrModel *model; /* NULL for a scenario's variant, which is built when it is run */
    uint64_t first_job;
    double ticks_per_second;
    OrrTime warmup;
    OrrTime sample_every; /* 0 if nothing is sampled */
    size_t metric_count;
    const OrrMetricInfo *metrics;
    const OrrRequirement *requirements;
    const size_t *signals; /* the metrics that are sampled */
} Case;

struct OrrStudy {
    Region region;
    const char *name;
    const OrrScenario *scenario; /* or NULL */
    OrrModel *built_base;        /* from the scenario */
    OrrLines requirements;
    OrrLines signals;
    Case *cases;
    size_t case_count;
    uint64_t job_count;
    size_t most_metrics;
    bool irreversible;
    uint64_t known_samples; /* of all runs that have an `until` */
    uint64_t endless_jobs;  /* the runs that have none */
};

const Case *study_case_of(const OrrStudy *study, uint64_t job);

/* How often a run without `until` may sample its signals. */
uint64_t study_sample_share(const OrrStudy *study);

#endif
