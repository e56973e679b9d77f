#include "sync/tuner.h"

#include "kernel/model.h"
#include "sync/clock.h"

#include <orrery/cluster.h>

enum {
    SPELL = 2 * MILLISECOND,
    LONGEST_STINT = 50 * MILLISECOND,
    TRIAL = 3 * SPELL,
    MANY_ENTITIES =
        16384,         /* from here on, moving their events costs more than a wrong first guess */
    MOVE_COST = 25,    /* nanoseconds for each pending event, one way */
    LOSS_SHARE = 40,   /* a plan waits this many times what its last trial lost */
    HOPEFUL_SHARE = 4, /* likewise before a first trial, while only one lane is at work */
};

#define HOPELESS 0.6
#define FALLEN 0.75
#define CLEARLY_BETTER 1.05

static void add_plan(Tuner *tuner, OrrSync sync, int lanes) {
    tuner->candidates[tuner->count++] = (Candidate){.plan = {sync, lanes}};
}

static void add_parallel_plans(Tuner *tuner, const OrrModel *model, const OrrRunOptions *options,
                               int lanes) {
    if (model->lookahead > 0) add_plan(tuner, ORR_SYNC_BUCKETS, lanes);
    /* Where speculation would have to go without saved states, it cannot win. */
    bool affordable = options->cluster || model->slab_size < options->memory / 3;
    if (affordable && model->lookahead != ORR_NEVER)
        add_plan(tuner, ORR_SYNC_BREATHING_WARP, lanes);
}

void tuner_init(Tuner *tuner, const OrrModel *model, const OrrRunOptions *options) {
    *tuner = (Tuner){.stint = SPELL};
    bool divisible = model->entity_count > 1 && !model->irreversible;
    if (options->sync != ORR_SYNC_AUTO) {
        add_plan(tuner, options->sync, options->sync == ORR_SYNC_SEQUENTIAL ? 1 : options->workers);
    } else if (divisible && options->cluster) {
        add_parallel_plans(tuner, model, options, options->workers);
    } else {
        int most = (uint32_t)options->workers < model->entity_count ? options->workers
                                                                    : (int)model->entity_count;
        for (int lanes = most; divisible && lanes > 1; lanes = (lanes + 1) / 2) {
            add_parallel_plans(tuner, model, options, lanes);
        }
        add_plan(tuner, ORR_SYNC_SEQUENTIAL, 1);
        if (model->entity_count < MANY_ENTITIES) tuner->best = tuner->current = tuner->count - 1;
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

/* Puts off a plan's next trial in proportion to what one loses, the way back included. */
static void put_off(const Tuner *tuner, Candidate *loser, double lost, uint64_t pending) {
    lost = (lost > 0.1 * SPELL ? lost : 0.1 * SPELL) + (double)pending * MOVE_COST;
    int backing_off = 1 << (loser->setbacks < 1 ? loser->setbacks : 1);
    loser->due = tuner->elapsed + (int64_t)(lost * LOSS_SHARE * backing_off);
    loser->setbacks++;
}

static void judge_trial(Tuner *tuner, uint64_t pending) {
    Candidate *best = &tuner->candidates[tuner->best];
    Candidate *tried = &tuner->candidates[tuner->current];
    tried->rate = rate_of(tuner->measured);
    if (tuner->measured.time < TRIAL && tried->rate > HOPELESS * best->rate) return;
    if (tried->rate > CLEARLY_BETTER * best->rate) {
        put_off(tuner, best, TRIAL * (1 - best->rate / tried->rate), 2 * pending);
        tried->setbacks = 0;
        tuner->best = tuner->current;
        tuner->stint = SPELL;
        tuner->measured = (Work){0};
        return;
    }
    double time = (double)(tuner->warm_up.time + tuner->measured.time);
    double events = (double)(tuner->warm_up.events + tuner->measured.events);
    put_off(tuner, tried, time - events / best->rate, pending);
    take_over(tuner, tuner->best);
}

static void consider_trial(Tuner *tuner, uint64_t pending) {
    const Candidate *best = &tuner->candidates[tuner->best];
    bool alone = best->plan.sync == ORR_SYNC_SEQUENTIAL;
    int64_t change = 2 * (int64_t)pending * MOVE_COST;
    int64_t affordable = alone ? change * HOPEFUL_SHARE : (change + SPELL) * LOSS_SHARE;
    for (int i = 0; i < tuner->count && tuner->elapsed >= affordable; i++) {
        const Candidate *other = &tuner->candidates[i];
        /* If the best plan has fallen well below what another once did, the model has changed. */
        bool due = other->due <= tuner->elapsed || best->rate < FALLEN * other->rate;
        if (i == tuner->best || !due) continue;
        take_over(tuner, i);
        return;
    }
}

void tuner_observe(Tuner *tuner, uint64_t events, int64_t time, uint64_t pending) {
    Work *work = tuner->warm ? &tuner->measured : &tuner->warm_up;
    tuner->elapsed += time;
    work->events += events;
    work->time += time;
    if (work->time < SPELL || work->events == 0) return;
    if (!tuner->warm) {
        tuner->warm = true;
    } else if (tuner->current != tuner->best) {
        judge_trial(tuner, pending);
    } else {
        Candidate *best = &tuner->candidates[tuner->best];
        best->rate = best->rate > 0 ? (best->rate + rate_of(*work)) / 2 : rate_of(*work);
        *work = (Work){0};
        tuner->stint = 2 * tuner->stint < LONGEST_STINT ? 2 * tuner->stint : LONGEST_STINT;
        consider_trial(tuner, pending);
    }
}
