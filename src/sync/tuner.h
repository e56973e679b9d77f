/* `auto`: choosing the engine and the number of lanes by trying them on the running model.
 *
 * The best plan so far does nearly all the work. Each of the others gets a trial of a few
 * milliseconds now and then, so seldom that all trials together lose a few percent of the time. The
 * tuner reads no clock: given the same measurements, every rank makes the same choices. */
#ifndef SYNC_TUNER_H
#define SYNC_TUNER_H

#include <orrery/run.h>

typedef struct Plan {
    OrrSync sync; /* never ORR_SYNC_AUTO */
    int lanes;    /* in each rank */
} Plan;

static inline bool is_optimistic(OrrSync sync) { return sync >= ORR_SYNC_BREATHING_BUCKETS; }

typedef struct Candidate {
    Plan plan;
    double rate;      /* when it last ran, in events a nanosecond; 0 if it never has */
    int64_t due;      /* the elapsed time at which it may have a trial */
    bool lost_before; /* its last trial */
} Candidate;

typedef struct Work {
    uint64_t events;
    int64_t time;
} Work;

enum { MOST_CANDIDATES = 20 };

typedef struct Tuner {
    Candidate candidates[MOST_CANDIDATES];
    int count;
    int best;
    int current; /* differs from `best` during a trial */
    int64_t elapsed;
    int64_t stint; /* how long the next stint of the best plan may take */
    int64_t grain; /* by how much its latest stint ran over, as it could not end inside a tick */
    uint64_t most_bytes;
    int64_t grown; /* the elapsed time until which the model counts as growing */
    bool warm;     /* the current plan has paid for taking over, and for cold caches */
    bool excused;  /* the first plan has lost a trial */
    Work warm_up;
    Work measured; /* since then, or since the best plan's rate was last taken */
} Tuner;

/* With a named mode the tuner has one plan, and only sets the length of stints. */
void tuner_init(Tuner *tuner, const OrrModel *model, const OrrRunOptions *options);

static inline Plan tuner_plan(const Tuner *tuner) { return tuner->candidates[tuner->current].plan; }

bool tuner_may_choose(const Tuner *tuner, OrrSync sync);

/* How long the next stint should take, in nanoseconds. */
int64_t tuner_stint(const Tuner *tuner);

/* What a change of plan would have to move or copy, in each rank. */
typedef struct Bulk {
    uint64_t events;
    uint64_t bytes;
    int percent; /* of the memory limit, at the peak */
} Bulk;

/* Takes the measurements of a stint, which include any change of plan before it. */
void tuner_observe(Tuner *tuner, Work done, Bulk bulk);

#endif
