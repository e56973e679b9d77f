/* Granting time.
 *
 * Each regulating federate has a bound: the earliest time at which it could send if nobody sent it
 * anything more. Whatever it is sent lies at or after the least of all bounds, and so does what it
 * then sends, so nothing can ever again be sent before that least bound: the safe time. A federate
 * that waits has a need: the safe time at which it gets further. Its own bound never lies below its
 * need, so the earliest request can always be granted. Both are kept in heaps. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

static Time earlier(Time first, Time second) { return first < second ? first : second; }
static Time later(Time first, Time second) { return first > second ? first : second; }

/* Whether a grant closes its time: nothing more arrives at it, or is sent at it. */
static bool is_closing(const Clock *clock) {
    return clock->advance == CALL_TIME_ADVANCE_REQUEST ||
           clock->advance == CALL_NEXT_MESSAGE_REQUEST;
}

static bool stops_at_messages(const Clock *clock) {
    return clock->constrained && clock->advance >= CALL_NEXT_MESSAGE_REQUEST;
}

static Time next_message(const Federate *federate) { return agenda_least(&federate->inbox.timed); }

/* Where the pending request leads unless an earlier message comes. */
static Time goal_of(const Federate *federate) {
    const Clock *clock = &federate->clock;
    return earlier(clock->requested, stops_at_messages(clock) ? next_message(federate) : NEVER);
}

static Time bound_at(const Federate *federate, Time time) {
    const Clock *clock = &federate->clock;
    return later(later(clock->promise, time + is_closing(clock)),
                 time_plus(federate->execution, time, clock->lookahead));
}

Time advance_earliest(const Federate *federate) {
    const Clock *clock = &federate->clock;
    return clock->advance ? bound_at(federate, clock->requested) : clock->promise;
}

Time advance_galt(const Federate *federate) {
    const Agenda *regulators = &federate->execution->regulators;
    Time safe = agenda_least(regulators);
    Time galt = NEVER;
    EACH_OF(ticket, regulators) {
        const Federate *other = HOLDER(Federate, clock.bound, ticket);
        if (other == federate) continue;
        bool may_stop_early = stops_at_messages(&other->clock) && safe < goal_of(other);
        galt = earlier(galt, may_stop_early ? bound_at(other, safe) : ticket->key);
    }
    return galt == NEVER ? NEVER : earlier(galt, time_final(federate->execution));
}

Time advance_lits(const Federate *federate) {
    return earlier(advance_galt(federate), next_message(federate));
}

/* A planned save comes after all messages up to its time, and before any grant that closes it. */
static bool must_save_first(const Federate *federate, Time time) {
    return time + is_closing(&federate->clock) > federate->execution->next_save.time;
}

/* The FOM may forbid constrained federates to advance while nobody regulates. */
static bool lacks_regulator(const Federate *federate) {
    const Execution *execution = federate->execution;
    return !execution->regulators.count && !execution->switches[FOM_NON_REGULATED_GRANT] &&
           !federate->session->evolved && federate->clock.requested > federate->clock.time;
}

static Time need_of(const Federate *federate) {
    const Clock *clock = &federate->clock;
    if (clock->constraint_pending) return clock->time;
    if (!clock->advance) return NEVER;
    if (!clock->constrained) return 0;
    if (clock->ready_to_save || lacks_regulator(federate)) return NEVER;
    if (clock->advance == CALL_FLUSH_QUEUE_REQUEST) return 0;

    Time goal = goal_of(federate);
    Time need = must_save_first(federate, goal) ? federate->execution->next_save.time + 1
                                                : goal + is_closing(clock);
    /* A message on the way to the goal is handed over as soon as it is safe. */
    Time next = next_message(federate);
    return next < need ? next + 1 : need;
}

static void place_need(Federate *federate) {
    Execution *execution = federate->execution;
    Time need = need_of(federate);
    if (need == NEVER)
        agenda_remove(&execution->waiters, &federate->clock.need);
    else
        agenda_place(&execution->vault, &execution->waiters, &federate->clock.need, need);
}

void advance_place(Federate *federate) {
    Execution *execution = federate->execution;
    Clock *clock = &federate->clock;
    bool unregulated = !execution->regulators.count;
    if (!clock->regulating)
        agenda_remove(&execution->regulators, &clock->bound);
    else
        agenda_place(&execution->vault, &execution->regulators, &clock->bound,
                     clock->advance ? bound_at(federate, goal_of(federate)) : clock->promise);
    place_need(federate);
    if (unregulated == !execution->regulators.count) return;
    EACH_OF(other, &execution->federates) place_need(other);
}

void advance_place_all(Execution *execution) {
    EACH_OF(federate, &execution->federates) {
        federate->clock.ready_to_save = false;
        advance_place(federate);
    }
}

static void release(Federate *federate, Time until) {
    Clock *clock = &federate->clock;
    clock->reached =
        later(clock->reached, inbox_release_timed(federate, until, HLA_TIMESTAMP_ORDER));
    clock->horizon = later(clock->horizon, clock->reached);
}

void advance_to(Federate *federate, Time time) {
    Clock *clock = &federate->clock;
    release(federate, time);
    clock->time = time;
    clock->reached = later(clock->reached, time);
    clock->horizon = later(clock->horizon, time + is_closing(clock));
    if (clock->regulating) clock->promise = bound_at(federate, time);
}

static void grant(Federate *federate, Time time, Time optimistic) {
    Clock *clock = &federate->clock;
    advance_to(federate, time);
    if (clock->advance == CALL_FLUSH_QUEUE_REQUEST && !federate->session->evolved)
        TELL(federate, FLUSH_QUEUE_GRANT, of_number(time), of_number(optimistic));
    else
        TELL(federate, TIME_ADVANCE_GRANT, of_number(time));
    mom_note_time(federate);
    clock->advance = 0;
    retraction_expire(federate);
}

static void constrain(Federate *federate) {
    Clock *clock = &federate->clock;
    clock->constraint_pending = false;
    clock->constrained = true;
    clock->reached = clock->time;
    clock->horizon = clock->time;
    TELL(federate, TIME_CONSTRAINED_ENABLED, of_number(clock->time));
    mom_federate_changed(federate, ON_CONSTRAINT);
}

static void approach_save(Federate *federate, Time goal, Time safe) {
    Time time = federate->execution->next_save.time;
    if (goal == time) federate->clock.requested = goal; /* the message that it stops at goes now */
    release(federate, earlier(time, safe - 1));
    if (safe <= time) return;
    federate->clock.ready_to_save = true;
    save_begin_if_ready(federate->execution);
}

static void flush(Federate *federate, Time goal, Time safe) {
    Time time = later(federate->clock.time, earlier(goal, advance_galt(federate)));
    if (must_save_first(federate, time)) {
        approach_save(federate, goal, safe);
        return;
    }
    inbox_release_timed(federate, NEVER, HLA_TIMESTAMP_ORDER);
    grant(federate, time, goal);
}

/* Takes one step for a federate whose need is met. */
static void progress(Federate *federate, Time safe) {
    const Clock *clock = &federate->clock;
    Time goal = goal_of(federate);
    if (clock->constraint_pending || !clock->constrained) {
        if (clock->constraint_pending)
            constrain(federate);
        else
            grant(federate, goal, goal);
        return;
    }
    if (goal < clock->requested && inbox_discard_stale(federate)) return;
    if (clock->advance == CALL_FLUSH_QUEUE_REQUEST)
        flush(federate, goal, safe);
    else if (must_save_first(federate, goal))
        approach_save(federate, goal, safe);
    else if (goal + is_closing(clock) > safe)
        release(federate, safe - 1);
    else
        grant(federate, goal, goal);
}

void advance_settle(Execution *execution) {
    while (execution->waiters.count && execution->phase == RUNNING) {
        Time safe = agenda_least(&execution->regulators);
        if (agenda_least(&execution->waiters) > safe) return;
        Federate *federate = HOLDER(Federate, clock.need, execution->waiters.items[0]);
        progress(federate, safe);
        advance_place(federate);
    }
}

void advance_leave(Federate *federate) {
    Clock *clock = &federate->clock;
    clock->regulating = false;
    clock->constraint_pending = false;
    clock->advance = 0;
    advance_place(federate);
    inbox_clear(federate);
    retraction_expire(federate);
    vault_drop(federate->sent.items);
}
