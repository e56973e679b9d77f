#include "sync/tuner.h"

#include "base/clock.h"
#include "kernel/model.h"

#include <orrery/cluster.h>

enum {
    SPELL = MILLISECOND,
    TRIAL = 5 * SPELL,
    LONGEST_STINT = 50 * MILLISECOND,
    MANY_ENTITIES = 16384,  /* from here on, moving events costs more than a wrong first guess */
    MOVE_COST = 15,         /* nanoseconds for each pending event, one way */
    BYTES_SAVED = 8,        /* in a nanosecond, when optimism begins */
    FAST_GROWTH = 50,       /* nanoseconds for each byte of fresh memory, or fewer */
    MUCH_MEMORY = 64 << 20, /* a smaller model has soon grown */
    CHEAP_EVENT = 200,      /* nanoseconds */
    ROOMY_PERCENT = 25, /* a trial copies events and states, so it needs most of the memory free */
    TIGHT_PERCENT = 60,
    RETRY_SHARE = 120,  /* a plan waits this many times what its last trial lost */
    EXCUSED_SHARE = 10, /* or this many, if a stall of the machine may have spoilt it */
    LOSS_SHARE = 60,    /* or, before its first, what that is likely to lose */
    HOPEFUL_SHARE = 2,  /* likewise before the first trial of all, on one lane */
    PROOF_SHARE = 40,   /* a winner must keep its lead this many times as long as a change takes */
};

#define HOPELESS 0.6
#define FALLEN 0.75
#define CLEARLY_BETTER 1.05

static void add_plan(Tuner *tuner, OrrSync sync, int lanes) {
    tuner->candidates[tuner->count++] = (Candidate){.plan = {sync, lanes}};
}

static void add_parallel_plans(Tuner *tuner, const OrrModel *model, const OrrRunOptions *options,
                               int lanes) {
    /* Where speculation would have to go without saved states, it cannot win. */
    bool speculates = options->cluster || model->slab_size < options->memory / 3;
    bool windows = model->lookahead > 0 && !(model->stops && speculates);
    if (windows) add_plan(tuner, ORR_SYNC_BUCKETS, lanes);
    if (speculates && !(windows && model->lookahead == ORR_NEVER))
        add_plan(tuner, ORR_SYNC_TIME_WARP, lanes);
}

void tuner_init(Tuner *tuner, const OrrModel *model, const OrrRunOptions *options) {
    *tuner = (Tuner){.stint = SPELL};
    uint32_t entities = model->entity_count - model->remote_count;
    bool divisible = model_is_divisible(model);
    if (options->sync != ORR_SYNC_AUTO) {
        add_plan(tuner, options->sync, options->sync == ORR_SYNC_SEQUENTIAL ? 1 : options->workers);
    } else if (divisible && options->cluster) {
        add_parallel_plans(tuner, model, options, options->workers);
    } else {
        int most = (uint32_t)options->workers < entities ? options->workers : (int)entities;
        for (int lanes = most; divisible && lanes > 1; lanes = (lanes + 1) / 2) {
            add_parallel_plans(tuner, model, options, lanes);
        }
        add_plan(tuner, ORR_SYNC_SEQUENTIAL, 1);
        bool safe_bet = entities >= MANY_ENTITIES && tuner_plan(tuner).sync == ORR_SYNC_BUCKETS;
        if (!safe_bet) tuner->best = tuner->current = tuner->count - 1;
    }
}

bool tuner_may_choose(const Tuner *tuner, OrrSync sync) {
    for (int i = 0; i < tuner->count; i++) {
        if (tuner->candidates[i].plan.sync == sync) return true;
    }
    return false;
}

int64_t tuner_stint(const Tuner *tuner) {
    return tuner->current == tuner->best && tuner->warm ? tuner->stint : SPELL;
}

static void take_over(Tuner *tuner, int candidate) {
    tuner->current = candidate;
    tuner->warm = false;
    tuner->warm_up = tuner->measured = (Work){0};
}

static double rate_of(Work work) { return (double)work.events / (double)work.time; }

/* Puts off a plan's next trial in proportion to what one loses. */
static void put_off(const Tuner *tuner, Candidate *loser, double lost) {
    lost = lost > 0.5 * SPELL ? lost : 0.5 * SPELL;
    loser->due = tuner->elapsed + (int64_t)(lost * RETRY_SHARE * (loser->lost_before ? 2 : 1));
    loser->lost_before = true;
}

/* One stall must not leave a whole run on one lane, so the likeliest plan is soon tried again. */
static void excuse_or_put_off(Tuner *tuner, double lost) {
    Candidate *tried = &tuner->candidates[tuner->current];
    if (tuner->current != 0 || tuner->excused) {
        put_off(tuner, tried, lost);
        return;
    }
    tuner->excused = true;
    tried->due = tuner->elapsed + (int64_t)((lost > TRIAL ? lost : TRIAL) * EXCUSED_SHARE);
}

static void judge_trial(Tuner *tuner, Bulk bulk) {
    double change = (double)bulk.events * MOVE_COST;
    Candidate *best = &tuner->candidates[tuner->best];
    Candidate *tried = &tuner->candidates[tuner->current];
    tried->rate = rate_of(tuner->measured);
    if (tuner->measured.time < TRIAL && tried->rate > HOPELESS * best->rate) return;
    if (tried->rate > CLEARLY_BETTER * best->rate) {
        /* The cost of an event drifts, so a lead must last before it pays for a change. */
        if ((double)tuner->measured.time < PROOF_SHARE * change) return;
        put_off(tuner, best, TRIAL * (1 - best->rate / tried->rate) + 2 * change);
        tried->lost_before = false;
        tuner->best = tuner->current;
        tuner->stint = SPELL;
        tuner->measured = (Work){0};
        return;
    }
    double time = (double)(tuner->warm_up.time + tuner->measured.time);
    double events = (double)(tuner->warm_up.events + tuner->measured.events);
    excuse_or_put_off(tuner, time - events / best->rate + change);
    take_over(tuner, tuner->best);
}

/* The elapsed time before which trying the plan would cost too large a part of it. */
static int64_t earliest_trial(const Tuner *tuner, int candidate, Bulk bulk) {
    Plan plan = tuner->candidates[candidate].plan;
    const Candidate *best = &tuner->candidates[tuner->best];
    uint64_t cost = SPELL + 2 * bulk.events * MOVE_COST + 4 * (uint64_t)tuner->grain;
    uint64_t saving = is_optimistic(plan.sync) ? bulk.bytes / BYTES_SAVED : 0;
    /* Leaving one lane for all is likely to pay, unless it takes speculation on cheap events. */
    bool doubtful =
        is_optimistic(plan.sync) && best->rate * CHEAP_EVENT > plan.lanes / 2.0 && cost > 2 * TRIAL;
    bool hopeful = best->plan.sync == ORR_SYNC_SEQUENTIAL && candidate == 0 && !doubtful;
    return (int64_t)(cost * (hopeful ? HOPEFUL_SHARE : LOSS_SHARE) + saving * LOSS_SHARE);
}

/* Saved states must not be what makes a run fail. */
static void give_up_optimism(Tuner *tuner) {
    for (int i = 0; i < tuner->count && is_optimistic(tuner_plan(tuner).sync); i++) {
        if (is_optimistic(tuner->candidates[i].plan.sync)) continue;
        tuner->best = i;
        take_over(tuner, i);
    }
}

static void consider_trial(Tuner *tuner, Bulk bulk) {
    const Candidate *best = &tuner->candidates[tuner->best];
    for (int i = 0; i < tuner->count && bulk.percent < ROOMY_PERCENT; i++) {
        const Candidate *other = &tuner->candidates[i];
        /* If the best plan has fallen well below what another once did, the model has changed. */
        bool due = other->due <= tuner->elapsed || best->rate < FALLEN * other->rate;
        if (other->plan.lanes < best->plan.lanes && tuner->elapsed < tuner->grown) continue;
        if (i == tuner->best || !due || tuner->elapsed < earliest_trial(tuner, i, bulk)) continue;
        take_over(tuner, i);
        return;
    }
}

/* While a model grows, all lanes wait for the system's fresh pages and fewer would do as well. That
 * says nothing of the rest of the run. Memory comes in lumps, so one holds for the time it took. */
static void note_growth(Tuner *tuner, Bulk bulk) {
    if (bulk.bytes <= tuner->most_bytes) return;
    int64_t until = tuner->elapsed + (int64_t)(bulk.bytes - tuner->most_bytes) * FAST_GROWTH;
    if (until > tuner->elapsed + 2 * LONGEST_STINT) until = tuner->elapsed + 2 * LONGEST_STINT;
    if (until > tuner->grown && tuner->most_bytes > MUCH_MEMORY) tuner->grown = until;
    tuner->most_bytes = bulk.bytes;
}

void tuner_observe(Tuner *tuner, Work done, Bulk bulk) {
    note_growth(tuner, bulk);
    if (tuner->current == tuner->best) {
        int64_t over = done.time - tuner_stint(tuner);
        tuner->grain = tuner->warm && over > 0 ? over : 0;
    }
    if (bulk.percent > TIGHT_PERCENT) give_up_optimism(tuner);
    Work *work = tuner->warm ? &tuner->measured : &tuner->warm_up;
    tuner->elapsed += done.time;
    work->events += done.events;
    work->time += done.time;
    if (work->time < SPELL || work->events == 0) return;
    if (!tuner->warm) {
        tuner->warm = true;
    } else if (tuner->current != tuner->best) {
        judge_trial(tuner, bulk);
    } else {
        Candidate *best = &tuner->candidates[tuner->best];
        best->rate = best->rate > 0 ? (best->rate + rate_of(*work)) / 2 : rate_of(*work);
        *work = (Work){0};
        tuner->stint = 2 * tuner->stint < LONGEST_STINT ? 2 * tuner->stint : LONGEST_STINT;
        consider_trial(tuner, bulk);
    }
}
