/* A run, and the lanes that it runs on: one to a thread, each a kernel worker with what the engines
 * keep beside it.
 *
 * A run is a series of *stints* of at most a twentieth of a second. In a stint all active lanes run
 * one engine. Between stints everything is committed and no message is under way, so that the
 * calling thread alone can deliver effects, read state, move entities and change the engine. */
#ifndef SYNC_ENGINE_H
#define SYNC_ENGINE_H

#include "base/clock.h"
#include "kernel/worker.h"
#include "sync/history.h"
#include "sync/leader.h"
#include "sync/placement.h"
#include "sync/transport.h"
#include "sync/tuner.h"

#include <orrery/site.h>

#include <stdio.h>

typedef enum Failure {
    FAILURE_NONE,
    FAILURE_MEMORY,
    FAILURE_THREADS,
    FAILURE_DISK,
    FAILURE_REPEAT
} Failure;

/* Looks at the clock every so many events, and times a single event then. */
typedef struct Watch {
    int64_t interval; /* events from one look to the next */
    int64_t looked;
    bool timing;
    double event_cost; /* in nanoseconds, smoothed */
} Watch;

typedef struct Lane {
    Worker worker;
    OrrRun *run;
    int number; /* among all lanes of all ranks */
    Owners owners;
    History history;
    Watch watch;
    bool wants_pause;   /* the stint should end */
    OrrTime last_event; /* the time of its latest committed event */
    OrrTime reached;    /* the committed time at which its stint ended */
    OrrProfile profile;
    uint64_t rolled_back;
    int64_t waited; /* nanoseconds */
    Failure failure;
    jmp_buf escape; /* out of the stint, after a failure in any lane */
    Post post;
    Pending *foreseen; /* what a look ahead has made; NULL before the first */
    Samples samples;

    _Alignas(CACHE_LINE) Gate start;
    pthread_t thread;
    atomic_int core; /* on which it began its latest stint */
} Lane;

typedef void Job(Lane *lane);

/* What the engines learn in one stint and keep for the next. */
typedef struct Reach {
    OrrTime window;   /* of `buckets`, up to the lookahead */
    OrrTime optimism; /* how far past GVT a round runs */
} Reach;

/* Events from outside the model. If `buckets` may have to replay the run, they are all kept. */
typedef struct Injections {
    uint64_t count;
    ARRAY(unsigned char) events;
    size_t admitted; /* the bytes of those that the lanes have been given */
    FILE *older;     /* what no longer had room in `events`, or NULL */
    Region payloads; /* what commands point to */
} Injections;

/* An event that a look ahead has run, and where it was pending. */
typedef struct Taken {
    Event *event;
    Pending *set;
} Taken;

/* What orr_run_horizon has found out, and what it may spend. */
typedef struct Foresight {
    OrrTime horizon; /* 0 once an injection has made it doubtful */
    bool final;      /* something happens there */
    uint64_t events; /* the run's, when it last looked ahead */
    int64_t credit;  /* nanoseconds */
    ARRAY(unsigned char) states;
    ARRAY(Taken) taken;
    OrrTime stride;
    OrrTime last_event; /* of the look */
    uint64_t looks;
    uint64_t *saved_in; /* for each entity, the last look that saved it */
} Foresight;

void foresight_free(Foresight *foresight);

struct OrrRun {
    const OrrModel *model;
    OrrRunOptions options; /* with the defaults filled in */
    Budget budget;
    World world;
    Placement placement;
    Tuner tuner;

    Lane *lanes[ORR_MAX_WORKERS];
    int lane_count; /* made so far; all but the first have a thread */
    Plan plan;      /* the engine, and how many lanes are active */
    bool crowded;

    /* The stint. */
    Job *job;
    OrrTime limit;
    int64_t deadline;
    Reach reach;
    Key halt;          /* KEY_NEVER until a stop or an error has committed */
    Halt foreign_halt; /* see orr_run_halt_at */

    bool started;
    bool watched;
    bool empty; /* no live event is pending in any rank */
    bool wants_interrupt;
    bool interrupted;
    Failure failure; /* in this rank; the others may not know yet */
    OrrTime time;
    OrrTime last_event;
    uint64_t events;
    int64_t elapsed;
    int64_t progress_due;
    uint64_t events_by_sync[ORR_SYNC_COUNT];
    int lanes_by_sync[ORR_SYNC_COUNT];
    Injections injections;
    Foresight foresight;
    bool leads;           /* the other ranks repeat the public calls that are made here */
    size_t answered;      /* of the model's queries */
    const Inquiry *query; /* that is being answered */
    OrrError error;       /* why there will be no result */
    jmp_buf escape;       /* for when memory gives out between stints */

    Exchange exchange;
    _Alignas(CACHE_LINE) Gate done;
};

static inline Lane *lane_of(Worker *worker) { return (Lane *)worker; }

static inline int run_rank(const OrrRun *run) {
    return run->options.cluster ? run->options.cluster->rank : 0;
}

static inline int run_ranks(const OrrRun *run) {
    return run->options.cluster ? run->options.cluster->size : 1;
}

/* a + b, held below ORR_NEVER. */
static inline OrrTime time_after(OrrTime a, OrrTime b) {
    OrrTime sum = orr_time_after(a, b);
    return sum == ORR_NEVER ? sum - 1 : sum;
}

/* Lanes and their threads (team.c) */

/* Makes sure of `count` lanes; false if the system has no more threads. */
bool team_grow(OrrRun *run, int count);

/* Runs the job on all active lanes, the first on the calling thread, and waits for them. */
void team_run(OrrRun *run, Job *job);

/* Runs it on the first lane only, which may use the others' pending events meanwhile. */
void team_run_alone(OrrRun *run, Job *job);
void team_dismiss(OrrRun *run);

/* Ends the stint on all lanes. */
_Noreturn void lane_fail(Lane *lane, Failure failure);

/* For when the worker's countdown has run out: keeps the watch, and sets it anew. */
void lane_look_up(Lane *lane);

/* The engines. Each runs up to run->limit, or less, and sets lane->reached. */

void start_entities(Lane *lane);
void run_sequentially(Lane *lane);
void run_in_windows(Lane *lane);
void run_optimistically(Lane *lane);

/* Calls the `finish` functions, and leaves only the halts that they make. */
void finish_entities(Lane *lane);

/* Runs the events of run->halt's tick up to its key; all before that tick have run. */
void run_to_halt(Lane *lane);

/* Between stints (stint.c) */

/* Starts the entities, or runs one stint. Returns false after a failure, with run->error set. */
bool run_start(OrrRun *run);
bool run_stint(OrrRun *run, OrrTime limit);

/* Runs the events of the next tick that come before the key, and halts there. */
bool run_halt_within_tick(OrrRun *run, Key key);

/* Calls the `finish` functions. An error in one becomes run->halt. False after a failure. */
bool run_finish(OrrRun *run);

/* Ends the threads, and frees the entities and events. */
void run_release(OrrRun *run);

/* Failures (failure.c) */

/* Runs a step that may run out of memory, unless this rank has failed already. */
void run_guarded(OrrRun *run, void (*step)(OrrRun *));

/* Collective: false, with run->error set, if any rank has failed. `time` becomes the longest that
 * any rank gives, and placements that have changed are shared. */
bool run_agree(OrrRun *run, int64_t *time);

/* Starts the entities if they have not started. False after a failure (run.c). */
bool run_is_sound(OrrRun *run);

/* Injections (injection.c) */

/* The commands of the model's schedule. */
bool run_inject_commands(OrrRun *run, OrrError *error);

/* These hand the lanes what has been injected since the last stint, or since the start. */
void admit_injections(OrrRun *run);
void admit_injections_again(OrrRun *run);

static inline bool has_injections(const OrrRun *run) {
    return run->injections.admitted < run->injections.events.count;
}

/* The earliest of those that wait to be admitted, or ORR_NEVER. */
OrrTime first_injection(const OrrRun *run);
void injections_free(Injections *injections);

/* Hands the committed effects to the caller, in order (delivery.c). */
void deliver_effects(OrrRun *run);

/* Collective over the ranks (result.c). */
double run_read_signal(OrrRun *run, size_t metric, uint32_t member);
bool run_read_shape(OrrRun *run, size_t metric, OrrShape *shape);
bool run_is_free_of_errors(const OrrRun *run, OrrError *error); /* false if it halted with one */
OrrResult *run_make_result(OrrRun *run);

#endif
