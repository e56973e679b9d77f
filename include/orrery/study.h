/* Studies: replications of a base case and its variants, with intervals and requirements. Apart
 * from timings, the result is the same, bit for bit, for any number of workers and ranks.
 *
 *     OrrCase base = {model, {.seed = 1, .replications = 10}};
 *     OrrStudy *study = orr_study_create(&(OrrStudySpec){.cases = &base, .case_count = 1}, &error);
 *     OrrStudyResult *result = orr_study_run(study, NULL, &error);
 */
#ifndef ORRERY_STUDY_H
#define ORRERY_STUDY_H

#include <orrery/account.h>
#include <orrery/scenario.h>
#include <orrery/table.h>
#include <orrery/text.h>

/* A checked plan. It is immutable and may be run any number of times. */
typedef struct OrrStudy OrrStudy;

/* The most values that `record` samples in one study. */
enum { ORR_MAX_SAMPLES = 50000000 };

/* The most values that a study with variants keeps for pairing: one for each metric and replication
 * of the base case, and one for each replication of any case. */
enum { ORR_MAX_PAIRED_VALUES = 100000000 };

/* With OrrVariant.auto_replications, a case that draws random numbers runs at least this often. */
enum { ORR_LEAST_AUTO_REPLICATIONS = 10 };

/* "base case", or the variant's label and swept values: "night shift", "tellers=2, mean=1 min".
 * It is cut short if it is long. */
ORR_API OrrText orr_variant_text(const OrrVariant *variant);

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
    OrrLine objective;     /* a formula of metrics to minimise. Default: the total `cost` */
} OrrStudySpec;

/* Both check every case, requirement and signal, and run nothing. What the spec points to, or the
 * scenario, must outlive the study. */
ORR_API OrrStudy *orr_study_create(const OrrStudySpec *spec, OrrError *error);
ORR_API OrrStudy *orr_study_from_scenario(const OrrScenario *scenario, OrrError *error);
ORR_API void orr_study_destroy(OrrStudy *study);

/* What the models' types have warned of, each message once, and at most ORR_MAX_WARNINGS. */
enum { ORR_MAX_WARNINGS = 1000 };

typedef struct OrrStudyWarning {
    const char *place; /* "file:line:column", or "" */
    const char *message;
    size_t variant;   /* the first case that has it */
    const char *name; /* of that case */
} OrrStudyWarning;

typedef ORR_LIST_OF(OrrStudyWarning) OrrStudyWarnings;

ORR_API OrrStudyWarnings orr_study_warnings(const OrrStudy *study);

/* What a study reports while it runs */

typedef enum OrrEntryKind {
    ORR_ENTRY_LINE,  /* from orr_print: `time`, `name` (the component) and `text` */
    ORR_ENTRY_POINT, /* a sample, or from orr_record: `time`, `name`, `value` and `unit` */
    ORR_ENTRY_RUN,   /* the end of a replication: `time`, `result` and `metrics` */

    /* A row of the history, of an answer or of a model's own table: `time`, `name` (the component),
     * `text` (the table) and `cells`. The other standard tables end up in OrrCaseResult.account. */
    ORR_ENTRY_HISTORY,
    ORR_ENTRY_ANSWER,
    ORR_ENTRY_ROW,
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
    const OrrCell *cells;
    size_t cell_count;
    OrrEpoch epoch;
} OrrEntry;

typedef struct OrrStudyProgress {
    uint64_t runs; /* over all cases */
    uint64_t runs_done;
    uint64_t events;
    double fraction; /* of all the work; a run without `until` counts once it has ended */
    double time;     /* in seconds, that the oldest run in progress has reached */
} OrrStudyProgress;

/* What steers the runs from outside; see pilot.h. */
typedef struct OrrSteering OrrSteering;

/* Zero means the default. With several runs, the workers of all ranks take whole replications, each
 * with an equal share of `memory`. A single run, or every run if `sync` names a parallel mode, has
 * all workers and ranks to itself. */
typedef struct OrrStudyOptions {
    OrrSync sync;
    int workers; /* threads in this process. Default: every core */
    size_t memory;
    bool profile;
    bool detail; /* keep what a report draws of each case's first replication; see account.h */

    /* Its ranks all make the same calls and get the same result, except that rank 0 alone has the
     * rows of a run that they share. */
    const OrrCluster *cluster;
    const OrrSteering *steering;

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

    const double *margins; /* with `auto`, for orr_requirement_estimate; else NULL */

    /* For each metric, this case less the base case, over the replications that both have. NULL in
     * the base case. */
    const OrrEstimate *differences;

    OrrEstimate objective;
    OrrEstimate objective_difference; /* not in the base case */
    bool rival; /* it may meet the requirements for less than the recommended case */
    OrrAccount account;
} OrrCaseResult;

/* Of a requirement's metric, with the interval that it was judged by. */
ORR_API OrrEstimate orr_requirement_estimate(const OrrCaseResult *result, size_t requirement);

/* Neither a model error nor an interruption has cut it short. */
static inline bool orr_case_is_complete(const OrrCaseResult *result) {
    return result->ending != ORR_ENDED_BY_ERROR && result->ending != ORR_ENDED_INTERRUPTED;
}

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
    OrrStudyWarnings warnings;

    const char *objective; /* "total cost", or the formula; NULL if nothing has a cost */
    const char *objective_unit;

    /* In a study with variants, the case with the least mean objective of those in which every
     * requirement holds; or NULL. It is `decided` if it has no rival. */
    const OrrCaseResult *recommended;
    bool decided;
} OrrStudyResult;

/* Model errors and interruptions are results; NULL means that there is none, as with orr_run.
 * `options` may be NULL. The study must outlive the result. */
ORR_API OrrStudyResult *orr_study_run(const OrrStudy *study, const OrrStudyOptions *options,
                                      OrrError *error);
ORR_API void orr_study_result_destroy(OrrStudyResult *result);

/* Collective, for a study of a scenario: fails unless all ranks read the same files with the same
 * overrides, and have the same `sync`, `workers`, `profile` and `detail`. Without a cluster it
 * succeeds. */
ORR_API bool orr_study_match_ranks(const OrrStudy *study, const OrrScenarioOptions *overrides,
                                   const OrrStudyOptions *options, OrrError *error);

/* The history of one part or order */

typedef struct OrrTraceSpec {
    const char *name;    /* of an order, or of a part, with or without its entity */
    const char *variant; /* as orr_variant_text gives it, or its number. Default: the base case */
    uint32_t replication;
} OrrTraceSpec;

typedef struct OrrTraceStep {
    OrrTime time;
    OrrHistoryRow row; /* no text is NULL */
} OrrTraceStep;

typedef struct OrrTrace {
    OrrEpoch epoch;
    ORR_LIST_OF(OrrTraceStep) steps;
    OrrError error; /* the model error that ended the run, or ORR_ERROR_NONE */
} OrrTrace;

/* Runs one replication with all its detail, and keeps the history of that name; it is an error if
 * there is none. Of `options`, which may be NULL, it takes `memory` and `on_thread`. */
ORR_API OrrTrace *orr_study_trace(const OrrStudy *study, const OrrTraceSpec *spec,
                                  const OrrStudyOptions *options, OrrError *error);
ORR_API void orr_trace_destroy(OrrTrace *trace);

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
