/* Studies: replications of a base case and its variants, with intervals and requirements. Apart
 * from timings, the result is the same, bit for bit, for any number of workers and ranks.
 *
 *     OrrCase base = {model, {.seed = 1, .replications = 10}};
 *     OrrStudy *study = orr_study_create(&(OrrStudySpec){.cases = &base, .case_count = 1}, &error);
 *     OrrStudyResult *result = orr_study_run(study, NULL, &error);
 */
#ifndef ORRERY_STUDY_H
#define ORRERY_STUDY_H

#include <orrery/run.h>
#include <orrery/scenario.h>

/* A checked plan. It is immutable and may be run any number of times. */
typedef struct OrrStudy OrrStudy;

/* The most values that `record` samples in one study. */
enum { ORR_MAX_SAMPLES = 50000000 };

/* Replication i runs with the variant's seed and OrrRunOptions.replication = i, so cases with one
 * seed share their random numbers. Zero replications mean one. */
typedef struct OrrCase {
    const OrrModel *model;
    OrrVariant variant;
} OrrCase;

typedef struct OrrStudySpec {
    const char *name;
    const OrrCase *cases; /* the base case, then its variants */
    size_t case_count;
    OrrLines requirements; /* such as "line.wait <= 3 min" or "done.throughput ~ 60 /h +- 2%" */
    OrrLines signals;      /* the metrics to sample, every OrrVariant.record_every */
} OrrStudySpec;

/* Both check every case, requirement and signal, and run nothing. What the spec points to, or the
 * scenario, must outlive the study. */
ORR_API OrrStudy *orr_study_create(const OrrStudySpec *spec, OrrError *error);
ORR_API OrrStudy *orr_study_from_scenario(const OrrScenario *scenario, OrrError *error);
ORR_API void orr_study_destroy(OrrStudy *study);

/* What a study reports while it runs */

typedef enum OrrEntryKind {
    ORR_ENTRY_LINE,  /* from orr_print: `time`, `name` (the component) and `text` */
    ORR_ENTRY_POINT, /* a sample, or from orr_record: `time`, `name`, `value` and `unit` */
    ORR_ENTRY_RUN,   /* the end of a replication: `time`, `result` and `metrics` */
} OrrEntryKind;

/* Valid during the callback that receives it. */
typedef struct OrrEntry {
    OrrEntryKind kind;
    size_t variant; /* 0 is the base case */
    uint32_t replication;
    double time; /* in seconds */
    const char *name;
    const char *text;
    double value;
    const char *unit;
    const OrrResult *result;
    const OrrMetricInfo *metrics; /* one for each of the result's */
} OrrEntry;

typedef struct OrrStudyProgress {
    uint64_t runs; /* over all cases */
    uint64_t runs_done;
    uint64_t events;
    double fraction; /* of all the work; a run without `until` counts once it has ended */
    double time;     /* in seconds, that the oldest run in progress has reached */
} OrrStudyProgress;

/* Zero means the default. With several runs, the workers of all ranks take whole replications, each
 * with an equal share of `memory`. A single run, or every run if `sync` names a parallel mode, has
 * all workers and ranks to itself. */
typedef struct OrrStudyOptions {
    OrrSync sync;
    int workers; /* threads in this process. Default: every core */
    size_t memory;
    bool profile;
    const OrrCluster *cluster; /* its ranks all make the same calls and get the same result */

    void *user; /* the first argument of each callback */

    /* On the calling thread of rank 0, in the order of variants, replications and events. The study
     * keeps no entry, so its memory does not grow with the replications. */
    void (*on_entry)(void *user, const OrrEntry *entry);

    /* On the calling thread, about 20 times a second. Returning false interrupts the study. */
    bool (*on_progress)(void *user, const OrrStudyProgress *progress);

    void (*on_thread)(void *user, const OrrContext *sim); /* see OrrRunOptions */
} OrrStudyOptions;

/* Results */

/* A metric over the replications that gave it a value. NaN means that there is none. */
typedef struct OrrEstimate {
    double mean;
    double half_width; /* of the mean's 95% Student-t interval; it needs two values */
    double min;
    double max;
    uint32_t count;
} OrrEstimate;

typedef enum OrrVerdict { ORR_HOLDS, ORR_UNDECIDED, ORR_FAILS } OrrVerdict;

/* "holds", "undecided" or "fails". */
ORR_API const char *orr_verdict_name(OrrVerdict verdict);

typedef enum OrrRelation { ORR_AT_MOST, ORR_BELOW, ORR_AT_LEAST, ORR_ABOVE, ORR_NEAR } OrrRelation;

typedef struct OrrRequirement {
    const char *text;
    size_t metric;
    OrrRelation relation;
    double bound;     /* in SI units */
    double tolerance; /* of ORR_NEAR, absolute */
} OrrRequirement;

/* A case ends with its first replication that fails or is interrupted. Its estimates rest on the
 * replications before that one, or on that one if it is the first, and no verdict is given. */
typedef struct OrrCaseResult {
    const OrrVariant *variant;
    OrrEnding ending;      /* of its last replication */
    double time;           /* in seconds, at which that ended */
    double warmup;         /* in seconds */
    const OrrError *error; /* with ORR_ENDED_BY_ERROR, else NULL */
    uint32_t completed;    /* replications; with an error, also the number of the one that failed */
    uint32_t replications; /* that the estimates and the digest rest on */
    bool random;           /* whether any of them drew a random number */
    uint64_t digest;       /* with one replication, that run's */
    size_t metric_count;
    const OrrMetricInfo *metrics;
    const OrrEstimate *estimates; /* one for each metric */
    size_t requirement_count;
    const OrrRequirement *requirements;
    const OrrVerdict *verdicts; /* one for each requirement */
    OrrVerdict verdict;         /* the worst of them */
} OrrCaseResult;

typedef struct OrrStudyResult {
    const char *name;
    uint64_t digest; /* of all cases; with one, that case's */
    bool partial;    /* the study was interrupted */
    bool failed;     /* a model error; or a requirement fails, in every variant if there are any */
    bool series_cut; /* a run without `until` used up its share of ORR_MAX_SAMPLES */
    bool pooled;     /* the workers took whole replications */
    OrrSync sync;    /* of the first run */
    int workers;     /* over all ranks */
    int ranks;
    uint64_t runs; /* these four and the profile cover every run that was reported */
    uint64_t events;
    uint64_t rolled_back;
    double seconds;
    bool profiled;
    OrrProfile profile;    /* the busiest entities are those of the first run */
    uint64_t first_events; /* the events of that run */
    size_t case_count;
    const OrrCaseResult *cases; /* the base case, then its variants */
} OrrStudyResult;

/* Model errors and interruptions are results; NULL means that there is none, as with orr_run.
 * `options` may be NULL. The study must outlive the result. */
ORR_API OrrStudyResult *orr_study_run(const OrrStudy *study, const OrrStudyOptions *options,
                                      OrrError *error);
ORR_API void orr_study_result_destroy(OrrStudyResult *result);

/* Collective: fails unless all ranks read the same text with the same overrides, and have the same
 * `sync`, `workers` and `profile`. Without a cluster it succeeds. */
ORR_API bool orr_study_match_ranks(const OrrScenario *scenario, const OrrScenarioOptions *overrides,
                                   const OrrStudyOptions *options, OrrError *error);

/* Checking that a model can be rolled back */

typedef enum OrrFinding {
    ORR_CHECK_PASSED,
    ORR_CHECK_IRREVERSIBLE, /* the model forbids rollback, so it only ran sequentially */
    ORR_CHECK_MODEL_ERROR,  /* in the sequential run */
    ORR_CHECK_UNREPEATABLE, /* two sequential runs differ */
    ORR_CHECK_DIVERGED,     /* forced rollbacks change the result */
} OrrFinding;

typedef struct OrrCheck {
    const char *name;
    OrrFinding finding;
    const char *reason; /* why rollback is forbidden */
    size_t variant_count;
    size_t entity_count;
    size_t requirement_count;
    double time; /* in seconds, up to which the runs were compared */
    const OrrMetricInfo *metrics;
    OrrResult *reference; /* the sequential run */
    OrrResult *trial;     /* the one that it was compared with, or NULL */
} OrrCheck;

/* Runs the start of the base case (about 200,000 events, or half a second) sequentially, and again
 * in time-warp with forced rollbacks. Of `options`, which may be NULL, it takes `workers`, `memory`
 * and `on_thread`. The study must outlive the check. */
ORR_API OrrCheck *orr_study_check(const OrrStudy *study, const OrrStudyOptions *options,
                                  OrrError *error);
ORR_API void orr_check_destroy(OrrCheck *check);

#endif
