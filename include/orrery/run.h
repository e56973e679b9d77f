/* Running a model once. The result is the same, bit for bit, for every mode and number of workers.
 *
 *     OrrResult *result = orr_run(model, &(OrrRunOptions){.seed = 1, .workers = 2}, &error);
 */
#ifndef ORRERY_RUN_H
#define ORRERY_RUN_H

#include <orrery/effect.h>
#include <orrery/model.h>
#include <orrery/table.h>

typedef struct OrrCluster OrrCluster;

typedef enum OrrSync {
    ORR_SYNC_AUTO,
    ORR_SYNC_SEQUENTIAL,
    ORR_SYNC_BUCKETS,
    ORR_SYNC_BREATHING_BUCKETS,
    ORR_SYNC_TIME_WARP,
    ORR_SYNC_BREATHING_WARP,
    ORR_SYNC_COUNT,
} OrrSync;

/* As the command line writes it: "auto", "time-warp" and so on. */
ORR_API const char *orr_sync_name(OrrSync sync);

/* How many cores this process may use. */
ORR_API int orr_core_count(void);

enum { ORR_MAX_WORKERS = 256 };

typedef struct OrrProgress {
    OrrTime time;    /* all events up to here are committed */
    uint64_t events; /* committed so far */
} OrrProgress;

/* Zero means the default. */
typedef struct OrrRunOptions {
    uint64_t seed; /* 0 is a seed like any other */
    uint32_t replication;
    OrrSync sync;
    int workers;          /* threads in this process; for `auto`, the most. Default: every core */
    size_t memory;        /* bytes for entities, events and saved state in this process */
    bool force_rollbacks; /* undo and redo events at random, to show state outside the arena */
    bool detail;          /* see orr_wants_detail */
    bool profile;         /* also find the busiest entities and the critical path */

    /* The run is spread over these ranks, which all make the same calls. See cluster.h. */
    const OrrCluster *cluster;

    void *user; /* the first argument of each callback */

    /* Committed effects in the order of events: on the calling thread, and only on rank 0. */
    void (*on_effect)(void *user, const OrrEffect *effect);

    /* Called on the calling thread about 20 times a second. Returning false interrupts the run. */
    bool (*on_progress)(void *user, const OrrProgress *progress);

    /* Called on each thread before it runs handlers with `sim`, and with NULL afterwards. A crash
     * handler on that thread can pass it to orr_component_name and orr_now. */
    void (*on_thread)(void *user, const OrrContext *sim);
} OrrRunOptions;

typedef enum OrrEnding {
    ORR_ENDED_AT_LIMIT,    /* `until` came, and there were events beyond it */
    ORR_ENDED_EMPTY,       /* no events were left */
    ORR_ENDED_BY_STOP,     /* the model called orr_stop */
    ORR_ENDED_BY_ERROR,    /* see OrrResult.error */
    ORR_ENDED_INTERRUPTED, /* by the caller, at a committed time */
} OrrEnding;

/* "time limit", "no events left", "stopped", "error" or "interrupted". */
ORR_API const char *orr_ending_name(OrrEnding ending);

typedef struct OrrBusyEntity {
    char name[96];
    uint64_t events;
} OrrBusyEntity;

/* What the engines did, summed over all workers and ranks. Unlike the rest of a result, most of it
 * varies from run to run. */
typedef struct OrrProfile {
    uint64_t rounds;   /* windows, or computations of GVT */
    uint64_t messages; /* events sent to another worker */
    uint64_t anti_messages;
    uint64_t rollbacks_by_straggler;
    uint64_t rollbacks_by_cancellation;
    uint64_t
        rollbacks_by_engine; /* forced ones, and those that clear the way for a pause or stop */
    uint64_t coasted;        /* events run again to rebuild a state */
    uint64_t sends_kept;     /* sends that lazy cancellation did not have to cancel */
    uint64_t saved_bytes;
    uint64_t entities_moved; /* from one thread to another */
    double waiting_seconds;  /* that workers spent waiting for each other */
    size_t peak_memory;      /* as counted against the limit; of the largest rank */

    /* Only with OrrRunOptions.profile. */
    uint64_t critical_path; /* events in the longest chain that must run one after another */
    size_t busiest_count;
    OrrBusyEntity busiest[10];
} OrrProfile;

/* Both are sums, over the entities and over the metrics that are not remote. */
typedef struct OrrDigestParts {
    uint64_t entities;
    uint64_t metrics;
} OrrDigestParts;

typedef struct OrrResult {
    OrrEnding ending;
    OrrError error;  /* ORR_ERROR_MODEL, at the component's place, with its name and the time */
    OrrTime time;    /* where the statistics end: `until`, or else the last committed event */
    uint64_t digest; /* of the entities' identities, their committed event keys and the metrics */
    OrrDigestParts digest_parts;
    uint64_t events; /* committed */
    uint64_t rolled_back;
    bool random;    /* the model drew random numbers, so another replication may differ */
    double seconds; /* of wall time, from the first event to the last commit */
    OrrSync sync;   /* the mode that committed most events; never ORR_SYNC_AUTO */
    int workers;    /* the threads that it used, over all ranks */
    OrrProfile profile;
    size_t metric_count;
    double metrics[]; /* in the model's order and in SI units; NaN where nothing was observed */
} OrrResult;

/* Runs the model to its end. A model error is a result. NULL means that there is none: the options
 * do not suit the model (ORR_ERROR_INPUT), or memory or threads gave out (ORR_ERROR_SYSTEM). */
ORR_API OrrResult *orr_run(const OrrModel *model, const OrrRunOptions *options, OrrError *error);
ORR_API void orr_result_destroy(OrrResult *result);

/* A run in steps. Between the calls all is committed, and the state is that of orr_run_time. */

typedef struct OrrRun OrrRun;

ORR_API OrrRun *orr_run_create(const OrrModel *model, const OrrRunOptions *options,
                               OrrError *error);

/* Commits every event up to and including `limit`, and none later. Returns false once the run has
 * nothing more to do: it has reached `until`, has been stopped or interrupted, or has failed; or,
 * in a model without `until`, no event is left, unless one is injected. */
ORR_API bool orr_run_advance(OrrRun *run, OrrTime limit);

/* The same, but it returns after about a twentieth of a second, wherever that is. */
ORR_API bool orr_run_step(OrrRun *run, OrrTime limit);

/* The committed time, or -1 before the first advance. */
ORR_API OrrTime orr_run_time(const OrrRun *run);

/* No event is due before this time; ORR_NEVER if none is left. */
ORR_API OrrTime orr_run_next_time(OrrRun *run);

/* Whether nothing that is injected could make it go on. */
ORR_API bool orr_run_has_ended(const OrrRun *run);

/* Ends the run at its committed time, as orr_stop would. */
ORR_API void orr_run_stop(OrrRun *run);

/* Of the events that have committed so far, without the metrics. */
ORR_API uint64_t orr_run_digest(OrrRun *run);

/* What one worker has done so far. */
typedef struct OrrWorkerLoad {
    uint64_t events; /* committed */
    uint64_t rolled_back;
    double waiting_seconds;
} OrrWorkerLoad;

typedef struct OrrLoad {
    OrrSync sync; /* at present */
    uint64_t events;
    double seconds; /* of wall time spent running them */
    size_t memory;  /* bytes in use in this process */
    size_t
        worker_count; /* that have been in use, rank by rank; those beyond the room are left out */
    OrrWorkerLoad workers[ORR_MAX_WORKERS];
} OrrLoad;

ORR_API void orr_run_load(OrrRun *run, OrrLoad *load);

/* Adds an event from outside, later than the committed time. Those of one tick and priority 0 run
 * in the order of their injection. */
ORR_API bool orr_run_inject(OrrRun *run, OrrPort to, OrrTime time, const void *payload, size_t size,
                            OrrError *error);

/* Injects a named command, such as "ships[2].redirect", with its fields, which may be NULL. */
ORR_API bool orr_run_command(OrrRun *run, const char *command, const OrrValue *with, OrrTime time,
                             OrrError *error);

/* The signal of a metric at the committed time (see OrrMetric.signal). It changes nothing. */
ORR_API double orr_run_signal(OrrRun *run, size_t metric);

/* The same of one member of its group, or of ORR_ALL_MEMBERS. */
ORR_API double orr_run_member_signal(OrrRun *run, size_t metric, uint32_t member);

/* Asks a named query, such as "ships[2].position", at the committed time. Like those of the model's
 * schedule, the answer comes to `on_effect` as rows of orr_answer_table. It changes nothing. */
ORR_API bool orr_run_ask(OrrRun *run, const char *query, OrrError *error);

enum { ORR_SHAPE_BINS = 40 };

/* A distribution in bins of equal width, in SI units. Values below 0 count in the first. */
typedef struct OrrShape {
    double low;
    double width;
    size_t bin_count;
    int64_t counts[ORR_SHAPE_BINS];
    int64_t above; /* the tail beyond the bins: about 0.5% */
    double mean;
    double p50;
    double p90;
    double p95;
    double max;
} OrrShape;

/* What a metric's OrrHistogram has observed so far; false if nothing, or if it has none. */
ORR_API bool orr_run_shape(OrrRun *run, size_t metric, OrrShape *shape);

/* From now on orr_wants_detail is false. */
ORR_API void orr_run_end_detail(OrrRun *run);

/* Sets orr_is_watched, which starts false. It may come before the entities start. */
ORR_API void orr_run_watch(OrrRun *run, bool watched);

/* Calls the `show` functions at the committed time. Their rows come to `on_effect`. */
ORR_API void orr_run_show(OrrRun *run);

enum { ORR_MAX_ENDED_TABLES = 16 };

/* From now on the rows of this table are dropped as they are added, which saves their cost. Tables
 * beyond that many go on. */
ORR_API void orr_run_end_table(OrrRun *run, const OrrTable *table);

/* Frees the run and returns its result, as orr_run does. A run that had more to do counts as
 * interrupted. */
ORR_API OrrResult *orr_run_finish(OrrRun *run, OrrError *error);

#endif
