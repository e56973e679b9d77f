#include "sync/tuner.h"

#include "kernel/model.h"
#include "sync/clock.h"

#include <orrery/cluster.h>

enum {
    SPELL = 2 * MILLISECOND,
    LONGEST_STINT = 50 * MILLISECOND,
    TRIAL_SPELLS = 4, /* the first pays for the change and for cold caches, and is not judged */
    MANY_ENTITIES =
        16384,         /* from here on, moving their events costs more than a wrong first guess */
    MOVE_COST = 25,    /* nanoseconds for each pending event, one way */
    LOSS_SHARE = 40,   /* a plan waits this many times what its last trial lost */
    HOPEFUL_SHARE = 4, /* likewise before a first trial, while only one lane is at work */
};

#define HOPELESS 0.6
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
    return tuner->current == tuner->best && tuner->spells > 0 ? tuner->stint : SPELL;
}

static void take_over(Tuner *tuner, int candidate) {
    tuner->current = candidate;
    tuner->trial_time = 0;
    tuner->trial_events = 0;
    tuner->spells = 0;
}

/* Puts off a plan's next trial by what this one has lost, the way back included. */
static void put_off(Tuner *tuner, Candidate *loser, double lost, uint64_t pending) {
    lost = (lost > 0.1 * SPELL ? lost : 0.1 * SPELL) + (double)pending * MOVE_COST;
    int backing_off = 1 << (loser->setbacks < 4 ? loser->setbacks : 4);
    loser->due = tuner->elapsed + (int64_t)(lost * LOSS_SHARE * backing_off);
    loser->setbacks++;
}

static void judge_trial(Tuner *tuner, double rate, uint64_t pending) {
    if (tuner->spells == 1) return;
    if (tuner->spells < TRIAL_SPELLS && rate > HOPELESS * tuner->rate) return;
    Candidate *tried = &tuner->candidates[tuner->current];
    if (rate > CLEARLY_BETTER * tuner->rate) {
        double trial = (double)SPELL * TRIAL_SPELLS;
        put_off(tuner, &tuner->candidates[tuner->best], trial * (1 - tuner->rate / rate),
                2 * pending);
        tried->setbacks = 0;
        tuner->best = tuner->current;
        tuner->rate = rate;
        tuner->stint = SPELL;
        return;
    }
    double lost = (double)tuner->trial_time - (double)tuner->trial_events / tuner->rate;
    put_off(tuner, tried, lost, pending);
    take_over(tuner, tuner->best);
}

static void consider_trial(Tuner *tuner, uint64_t pending) {
    Plan best = tuner->candidates[tuner->best].plan;
    bool alone = best.sync == ORR_SYNC_SEQUENTIAL;
    int64_t change = 2 * (int64_t)pending * MOVE_COST;
    int64_t affordable = alone ? change * HOPEFUL_SHARE : (change + SPELL) * LOSS_SHARE;
    for (int i = 0; i < tuner->count && tuner->elapsed >= affordable; i++) {
        if (i == tuner->best || tuner->candidates[i].due > tuner->elapsed) continue;
        take_over(tuner, i);
        return;
    }
}

void tuner_observe(Tuner *tuner, uint64_t events, int64_t time, uint64_t pending) {
    tuner->elapsed += time;
    tuner->trial_time += time;
    tuner->trial_events += events;
    tuner->spell_time += time;
    tuner->spell_events += events;
    int64_t wanted =
        tuner->current == tuner->best ? SPELL : SPELL * (tuner->spells + !tuner->spells);
    if (tuner->spell_time < wanted || tuner->spell_events == 0) return;
    double rate = (double)tuner->spell_events / (double)tuner->spell_time;
    bool on_trial = tuner->current != tuner->best;

    /* The judged spells of a trial add up. */
    if (!on_trial || tuner->spells == 0) tuner->spell_time = (int64_t)(tuner->spell_events = 0);
    tuner->spells += tuner->spells < TRIAL_SPELLS;
    if (on_trial) {
        judge_trial(tuner, rate, pending);
        if (tuner->current == tuner->best) tuner->spell_time = (int64_t)(tuner->spell_events = 0);
        return;
    }
    if (tuner->spells == 1) return;
    tuner->rate = tuner->rate > 0 ? (tuner->rate + rate) / 2 : rate;
    tuner->stint = 2 * tuner->stint < LONGEST_STINT ? 2 * tuner->stint : LONGEST_STINT;
    consider_trial(tuner, pending);
}
