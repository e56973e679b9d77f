/* An instant: switches flip, and rules fire until none is left to. */
#include "models/dynamics/solver/solver.h"

#include "models/dynamics/hub.h"

#include <float.h>

enum { MOST_ROUNDS = 10000, MOST_PILED_ROOTS = 100 };

/* Times closer than this many ticks are taken for one. */
static const double hair = 1e-3;

static double now_of(const Solver *solver) { return solver->frame[TIME_SLOT]; }

/* Whatever passes from one side of an equality to the other is equal for that instant. */
static double level_now(const Solver *solver, size_t index) {
    const Lock *lock = &solver->locks[index];
    bool passes = solver->system->switches.items[index].kind == SWITCH_SIGN && lock->side == 2 &&
                  switch_gap(solver, index) == lock->gap;
    return passes ? 0 : switch_level(solver, index, lock->bias);
}

/* Switches may lie within each other. Returns whether the equations have changed. */
static bool relock(Solver *solver) {
    const System *system = solver->system;
    bool steered = false;
    for (bool flipped = true; flipped;) {
        flipped = false;
        orr_evaluate(system->sides, solver->frame);
        for (size_t i = 0; i < system->switches.count; i++) {
            double *lock = &solver->frame[system->switches.items[i].lock];
            double level = level_now(solver, i);
            if (level == *lock || (isnan(level) && isnan(*lock))) continue;
            *lock = level;
            flipped = true;
            steered |= system->switches.items[i].steers;
        }
    }
    orr_evaluate(system->guards, solver->frame);
    return steered;
}

static double nudge(double value, double direction) {
    if (direction == 0 || isnan(direction)) return value;
    return value + copysign(DBL_EPSILON * fabs(value) + 0x1p-200, direction);
}

/* Moves the states in the frame a hair against the way in which they are about to go. That of a
 * state at rest shows once the others have moved. */
static void step_back(Solver *solver) {
    double *values = solver->frame + FIRST_STATE;
    double *rates = solver->stages[0];
    double *later = solver->stages[1];
    relock(solver);
    solver_rates(solver, solver->origin, rates);
    for (size_t i = 0; i < solver->count; i++) values[i] = nudge(solver->y[i], rates[i]);
    solver_rates(solver, solver->origin, later);
    for (size_t i = 0; i < solver->count; i++)
        values[i] = nudge(solver->y[i], rates[i] != 0 ? -rates[i] : -later[i]);
}

static bool lies_in_action(const System *system, const Switch *subject) {
    for (size_t i = 0; i < system->rules.count; i++) {
        const Rule *rule = system->rules.items[i];
        if (rule->block == subject->block && rule->name == subject->name)
            return rule->kind == RULE_EDGE && (rule->action || rule->stop);
    }
    return false;
}

/* States that start on an event's boundary and go on into it, as in y <= 0, meet it at a root. */
static void arm_first_contacts(Solver *solver) {
    const System *system = solver->system;
    step_back(solver);
    relock(solver);
    evaluate_sides(solver, 0);
    for (size_t i = 0; i < system->switches.count; i++) {
        const Switch *subject = &system->switches.items[i];
        if (subject->kind == SWITCH_AT_LEAST && solver->frame[subject->lock] == 0 &&
            switch_gap(solver, i) == 0 && lies_in_action(system, subject))
            rearm(solver, i, 1);
    }
}

/* A guard that the time turns true at 0, as in t >= 0, was false just before. */
void note_first_guards(Solver *solver) {
    const System *system = solver->system;
    if (system->switches.count) arm_first_contacts(solver);
    for (int pass = 0; pass < 2; pass++) {
        solver->frame[TIME_SLOT] =
            pass ? solver->origin : solver->origin * (1 - DBL_EPSILON) - 0x1p-200;
        relock(solver);
        for (size_t i = 0; i < system->rules.count; i++) {
            const Rule *rule = system->rules.items[i];
            bool acts = rule->action || rule->stop;
            if (acts == !pass)
                solver->guards[i].last = rule->from_start ? NAN : solver->frame[rule->sign];
        }
    }
}

static bool is_at_start(const OrrContext *sim, const Solver *solver) {
    return (now_of(solver) - solver->origin) * sim->ticks_per_second < hair;
}

static void count_firing(const OrrContext *sim, Solver *solver, const Tally *tally) {
    if (orr_now(sim) < sim->counts_from) return;
    Firings *firings = &solver->firings[tally->index];
    if (firings->count++ == 0) firings->first = now_of(solver);
    firings->last = now_of(solver);
}

static void fire(OrrContext *sim, Solver *solver, const Rule *rule) {
    solver->last_fired = rule;
    if (rule->tally) count_firing(sim, solver, rule->tally);
    if (rule->enters) draw_machine_state(sim, rule->block, rule->enters);
    if (rule->stop) {
        solver->stopped = true;
        orr_stop(sim);
    }
    if (!rule->action) return;
    orr_evaluate(rule->action, solver->frame);
    for (size_t i = 0; i < rule->changes.count; i++) {
        const OrrOutput *target = rule->changes.items[i].target;
        if (!isfinite(solver->frame[target->slot]))
            FAIL_IN(sim, rule->block, "%s sets '%s' to no finite value at t = %.9g s",
                    orr_quote(rule->name).text, target->name, now_of(solver));
    }
    solver_load_others(solver);
}

/* Fires the events whose guards have turned true, or else the first transition that applies.
 * Returns whether anything was set. */
static bool fire_round(OrrContext *sim, Solver *solver, bool at_root) {
    const System *system = solver->system;
    const Rule *applies = NULL;
    for (size_t i = 0; i < system->rules.count; i++) {
        const Rule *rule = system->rules.items[i];
        Guard *guard = &solver->guards[i];
        bool holds = solver->frame[rule->slot] != 0;
        if (rule->kind == RULE_LEVEL && holds && !applies) applies = rule;
        if (rule->kind != RULE_EDGE) continue;
        /* Leaving the boundary on which the run began is no crossing to be counted. */
        bool counts = rule->action || rule->stop || !at_root || !is_at_start(sim, solver);
        guard->due = holds && guard->last == 0 && counts;
        guard->last = holds;
    }
    bool acted = false;
    for (size_t i = 0; i < system->rules.count; i++) {
        const Rule *rule = system->rules.items[i];
        if (!solver->guards[i].due) continue;
        fire(sim, solver, rule);
        acted |= rule->action != NULL;
        solver->guards[i].has_set |= rule->action != NULL;
    }
    if (acted || !applies) return acted;
    fire(sim, solver, applies);
    return true;
}

static bool fire_rules(OrrContext *sim, Solver *solver, bool at_root) {
    bool changed = relock(solver);
    for (int round = 0; fire_round(sim, solver, at_root); round++) {
        const Rule *rule = solver->last_fired;
        if (round == MOST_ROUNDS)
            FAIL_IN(sim, rule->block,
                    "%s fires again and again at t = %.9g s, with no time passing; give its guard "
                    "something that it makes false",
                    orr_quote(rule->name).text, now_of(solver));
        relock(solver);
        changed = true;
    }
    return changed || solver->stopped;
}

static void send_notices(OrrContext *sim, Solver *solver, bool at_root) {
    const System *system = solver->system;
    for (size_t i = 0; i < system->rules.count; i++) {
        const Rule *rule = system->rules.items[i];
        double value = solver->frame[rule->sign];
        if (rule->kind != RULE_WATCH || value == solver->guards[i].last) continue;
        solver->guards[i].last = value;
        if (rule->trigger == (value != 0 ? ORR_ON_FALLING : ORR_ON_RISING)) continue;
        if (at_root && rule->trigger != ORR_ON_CHANGE && is_at_start(sim, solver)) continue;
        uint32_t caller = orr_act_as(sim, rule->block->link.component);
        OrrSignalNotice notice = {rule->tag, solver->frame[rule->slot]};
        orr_send(sim, orr_port(sim, rule->event), 0, &notice, sizeof notice);
        orr_act_as(sim, caller);
    }
}

void pass_instant(OrrContext *sim, Solver *solver) {
    fire_rules(sim, solver, false);
    send_notices(sim, solver, false);
}

static _Noreturn void fail_pile_up(OrrContext *sim, const Solver *solver, const Switch *culprit) {
    const char *remedy =
        culprit->steers
            ? "if it slides along a jump, as dry friction does, give the jump a slope, as in "
              "tanh(v / 1e-6) for sign(v), or some hysteresis"
            : "add a rule that ends it, such as a state of rest or some hysteresis";
    FAIL_IN(sim, culprit->block,
            "events pile up at t = %.9g s (Zeno behaviour): %s switches ever faster, and time "
            "cannot pass; %s",
            now_of(solver), orr_quote(culprit->name).text, remedy);
}

/* Notes how each switch that flips here meets its boundary. Roots pile up if no time passes between
 * them, or if their switching functions never get clear of the rounding errors. */
static void note_flips(OrrContext *sim, Solver *solver) {
    const System *system = solver->system;
    double now = now_of(solver);
    double radius = 1e-6 * solver->size;
    enclose_switches(solver, solver->to, radius);
    evaluate_sides(solver, solver->to);
    bool piles = now - solver->last_root <= fmax(1e-12 * now, hair / sim->ticks_per_second);
    const Switch *culprit = system->switches.items;
    for (size_t i = 0; i < system->switches.count; i++) {
        Lock *lock = &solver->locks[i];
        double change =
            switch_level(solver, i, lock->bias) - solver->frame[system->switches.items[i].lock];
        if (change == 0) continue;
        culprit = &system->switches.items[i];
        lock->side = culprit->kind == SWITCH_SIGN ? fabs(change) : change;
        lock->gap = switch_gap(solver, i);
        lock->slope = switch_slope(solver, i, radius);
        lock->interval = now - lock->flipped;
        piles |= fabs(lock->slope) * lock->interval <= 1e3 * switch_noise(solver, i) &&
                 lock->interval < 1e-3 * now;
        lock->flipped = now;
    }
    solver->last_root = now;
    solver->piled_roots = piles ? solver->piled_roots + 1 : 0;
    if (solver->piled_roots > MOST_PILED_ROOTS) fail_pile_up(sim, solver, culprit);
}

bool pass_root(OrrContext *sim, Solver *solver) {
    const System *system = solver->system;
    note_flips(sim, solver);
    for (size_t i = 0; i < system->rules.count; i++) solver->guards[i].has_set = false;
    bool changed = fire_rules(sim, solver, true);
    send_notices(sim, solver, true);
    if (changed && !solver->stopped && meet_boundaries(solver)) pass_instant(sim, solver);
    for (size_t i = 0; i < system->switches.count; i++) solver->locks[i].side = 0;
    /* The limit of a held state may have moved. */
    return changed || solver->hold_count;
}
