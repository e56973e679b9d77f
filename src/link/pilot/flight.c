/* Steering one run: in each round, find how far it may go, let it go there, and give the peers
 * their turn. */
#include "base/clock.h"
#include "base/fail.h"
#include "base/least.h"
#include "link/pilot/pilot.h"

#include <orrery/site.h>

#include <math.h>
#include <stdlib.h>

enum { SHORTEST_REST = 200 * MICROSECOND, LONGEST_REST = 20 * MILLISECOND };
enum { NOTICEABLE_WAIT = 400 * MILLISECOND };
enum { MOST_LEEWAY = 31, BRISK = 2 * MILLISECOND };

static OrrTime later_by(OrrTime time, double ticks) {
    return orr_time_after(time < 0 ? 0 : time,
                          ticks < (double)ORR_NEVER ? llround(ticks) : ORR_NEVER);
}

static double ticks_of(const Flight *flight, double seconds) {
    return seconds * orr_model_ticks_per_second(flight->voyage.model);
}

static size_t peer_count(const Flight *flight) {
    return flight->attended ? flight->pilot->peers.count : 0;
}

/* Up to a save, a run goes at full speed. */
static bool is_being_restored(const Flight *flight) {
    return flight->script && flight->script->is_save;
}

/* The pace */

static void set_pace(Flight *flight, double speed) {
    flight->pace =
        (Pace){wall_clock(), flight->time < 0 ? 0 : flight->time, ticks_of(flight, speed) * 1e-9};
}

static OrrTime time_on_pace(const Pace *pace, int64_t now) {
    return later_by(pace->time, (double)(now - pace->wall) * pace->ticks_per_nanosecond);
}

/* Nanoseconds from now until the pace comes to that time; negative once it has. */
static double wait_for(const Pace *pace, OrrTime time, int64_t now) {
    return (double)(time - pace->time) / pace->ticks_per_nanosecond - (double)(now - pace->wall);
}

static void rest_until_due(Flight *flight, OrrTime bound) {
    OrrTime due = least_of(bound, orr_run_next_time(flight->voyage.run));
    int64_t now = wall_clock();
    double wait = wait_for(&flight->pace, due, now);
    if (wait > 0) rest(flight->pilot, now + (int64_t)fmin(fmax(wait, SHORTEST_REST), LONGEST_REST));
}

/* A round */

typedef struct Round {
    OrrTime bound; /* by all but the pace and the peers */
    double pause;
    bool held;
    bool paced;
} Round;

static bool obey(Flight *flight, Round *round) {
    OrrPilot *pilot = flight->pilot;
    Orders orders = take_orders(pilot, &round->pause);
    if (orders.interrupt || orders.stop) {
        flight->ending = orders.interrupt ? ENTRY_INTERRUPTED : ENTRY_STOPPED;
        return false;
    }
    if (orders.changed) set_pace(flight, orders.speed);
    if (orders.step > 0) {
        flight->goal = later_by(flight->time, fmax(1, ticks_of(flight, orders.step)));
    } else if (orders.step == 0) {
        OrrTime next = orr_run_next_time(flight->voyage.run);
        flight->goal = next == ORR_NEVER && flight->open ? flight->time : next;
    } else if (orders.changed && !orders.paused) {
        flight->goal = -1;
    }
    round->bound = least_of(round->bound, later_by(0, ticks_of(flight, round->pause)));
    if (is_being_restored(flight)) return true;
    if (orders.paused) round->bound = least_of(round->bound, flight->goal);
    round->held = orders.paused && flight->goal <= flight->time;
    round->paced = !orders.paused && orders.speed > 0 && !pilot->hurries;
    return true;
}

static OrrTime ask_peers(Flight *flight, OrrTime wanted) {
    for (size_t i = 0; i < peer_count(flight) && wanted > flight->time; i++) {
        const OrrPeer *peer = &flight->pilot->peers.items[i];
        if (!peer->permit) continue;
        wanted =
            least_of(wanted, peer->permit(peer->state, flight->pilot, &flight->voyage, wanted));
    }
    return wanted;
}

static bool step(Flight *flight, OrrTime time) {
    OrrRun *run = flight->voyage.run;
    bool more = orr_run_step(run, time);
    if (orr_run_time(run) > flight->time) flight->time = orr_run_time(run);
    return more;
}

/* False once the run has nothing more to do. */
static bool step_to(Flight *flight, OrrTime time) {
    bool more = step(flight, time);
    if (more || orr_run_has_ended(flight->voyage.run)) return more;
    if (!flight->open && flight->next.kind == ENTRY_NONE) return false;

    /* Other sites send their events also in a replay. */
    bool fed = flight->open && flight->pilot->steering.every_run;
    if (flight->next.kind == ENTRY_FINISHED && !fed) return false;
    if (time < ORR_NEVER - 1) {
        flight->time = time;
    } else {
        rest(flight->pilot, wall_clock() + LONGEST_REST);
    }
    return true;
}

static void publish(Flight *flight, const Round *round) {
    OrrPilotStatus *status = &flight->pilot->status;
    double lag = round->paced ? -wait_for(&flight->pace, flight->time, wall_clock()) * 1e-9 : 0;
    pthread_mutex_lock(&flight->pilot->lock);
    flight->pilot->between = false;
    status->time = flight->time;
    status->seconds = fmax(0, (double)flight->time / ticks_of(flight, 1));
    status->paused = flight->pilot->orders.paused && flight->pilot->orders.step < 0 &&
                     flight->goal <= flight->time && !is_being_restored(flight);
    status->waiting =
        flight->blocked_since && wall_clock() - flight->blocked_since > NOTICEABLE_WAIT;
    status->lag = fmax(0, lag - 1e-9 / flight->pace.ticks_per_nanosecond);
    status->worst_lag = fmax(status->worst_lag, status->lag);
    pthread_mutex_unlock(&flight->pilot->lock);
}

static void give_turns(Flight *flight) {
    flight->owes_turn = false;
    for (size_t i = 0; i < peer_count(flight); i++) {
        const OrrPeer *peer = &flight->pilot->peers.items[i];
        if (peer->turn) peer->turn(peer->state, flight->pilot, &flight->voyage);
    }
}

static void poll_study(Flight *flight) {
    int64_t now = wall_clock();
    if (now - flight->polled < LONGEST_REST) return;
    flight->polled = now;
    if (!flight->poll.call(flight->poll.context, flight->time)) orr_pilot_interrupt(flight->pilot);
}

static bool attend_to_round(Flight *flight, OrrTime bound) {
    Round round = {bound};
    if (!obey(flight, &round)) return false;
    OrrTime wanted = round.bound;
    if (round.paced) wanted = least_of(wanted, time_on_pace(&flight->pace, wall_clock()));
    OrrTime allowed = ask_peers(flight, wanted);
    bool blocked = wanted > flight->time && allowed <= flight->time;
    if (!blocked || !flight->blocked_since) flight->blocked_since = blocked ? wall_clock() : 0;
    bool more = allowed <= flight->time || step_to(flight, allowed);
    if (flight->time >= later_by(0, ticks_of(flight, round.pause))) {
        flight->goal = -1;
        reach_pause(flight->pilot, round.pause);
    }
    publish(flight, &round);
    give_turns(flight);
    poll_study(flight);
    if (more && round.held) {
        rest(flight->pilot, wall_clock() + LONGEST_REST);
    } else if (more && round.paced && flight->time >= wanted && flight->time < round.bound) {
        rest_until_due(flight, round.bound);
    }
    return more;
}

static bool steer(Flight *flight, OrrTime limit) {
    limit = least_of(limit, orr_model_until(flight->voyage.model));
    for (;;) {
        OrrTime bound = flight->script ? feed_from_script(flight) : ORR_NEVER;
        if (bound <= flight->time) {
            if (!meet_end_of_script(flight)) return false;
            continue;
        }
        if (flight->time >= limit) return true;
        bound = least_of(bound, limit);
        if (!(flight->attended ? attend_to_round(flight, bound) : step_to(flight, bound)))
            return false;
    }
}

static bool is_on_its_own(const Flight *flight) {
    for (size_t i = 0; i < peer_count(flight); i++) {
        if (flight->pilot->peers.items[i].permit) return false;
    }
    return !flight->open && !flight->script && flight->next.kind == ENTRY_NONE;
}

/* A study that samples often asks for millions of stretches, each cheaper than a round. So while
 * they are brisk and nothing holds the run back, only some of them get one. */
static Leeway allow_leeway(Flight *flight) {
    if (!is_on_its_own(flight)) return (Leeway){0};
    int64_t now = wall_clock();
    bool brisk = now - flight->allowed_at < BRISK;
    flight->allowed = brisk ? (uint32_t)least_of(2 * flight->allowed + 1, MOST_LEEWAY) : 0;
    flight->allowed_at = now;
    double pause = flight->attended ? unhindered_until(flight->pilot) : INFINITY;
    return (Leeway){flight->allowed, later_by(0, ticks_of(flight, pause)),
                    run_time_worked(flight->voyage.run) + BRISK};
}

/* Under MPI rank 0 does the work, and the others follow. */
static bool lead(Flight *flight, bool (*work)(Flight *flight, OrrTime limit), OrrTime limit) {
    OrrRun *run = flight->voyage.run;
    if (flight->follows) return run_follow(run, &flight->leeway);
    run_begin_leading(run);
    bool outcome = work(flight, limit);
    flight->leeway = allow_leeway(flight);
    run_end_leading(run, outcome, flight->leeway);
    return outcome;
}

bool flight_advance(Flight *flight, OrrTime limit) {
    OrrRun *run = flight->voyage.run;
    Leeway *leeway = &flight->leeway;
    if (leeway->stretches > 0 && limit < leeway->before && run_time_worked(run) < leeway->work) {
        leeway->stretches--;
        flight->owes_turn = true;
        bool more = step(flight, limit);
        if (!more || orr_run_time(run) >= limit) return more;
    }
    return lead(flight, steer, limit);
}

static bool take_off(Flight *flight, OrrTime unused) {
    OrrPilot *pilot = flight->pilot;
    (void)unused;
    pilot->flight = flight;
    if (pilot->mismatch.kind != ORR_ERROR_NONE && pilot->last_run != flight->voyage.number)
        orr_pilot_fail(pilot, &pilot->mismatch);
    pilot->last_run = flight->voyage.number;
    if (pilot->replay.bytes && orr_pilot_status(pilot).replaying)
        begin_script(flight, &pilot->replay);
    publish(flight, &(Round){0});
    for (size_t i = 0; i < pilot->peers.count; i++) {
        const OrrPeer *peer = &pilot->peers.items[i];
        flight->open |= peer->holds_open;
        if (peer->begin) peer->begin(peer->state, pilot, &flight->voyage);
    }
    /* Starting may take long, and that is no lag. */
    orr_run_next_time(flight->voyage.run);
    set_pace(flight, orr_pilot_status(pilot).speed);
    give_turns(flight);
    return true;
}

void flight_begin(OrrPilot *pilot, const OrrVoyage *voyage, Poll poll, Flight **made) {
    bool attended = run_ask_leader(voyage->run, voyage->number == 0 || pilot->steering.every_run);
    pthread_mutex_lock(&pilot->lock);
    Script input = pilot->first_input;
    pthread_mutex_unlock(&pilot->lock);
    if (!attended && !input.bytes && !run_has_ranks(voyage->run)) return;
    Flight *flight = *made = malloc(sizeof *flight);
    if (!flight) {
        OrrError error;
        fail_memory(&error);
        orr_pilot_fail(pilot, &error);
        return;
    }
    *flight = (Flight){pilot,
                       *voyage,
                       poll,
                       attended,
                       run_is_follower(voyage->run),
                       .time = -1,
                       .goal = -1,
                       .own_script = input,
                       .ending = ENTRY_FINISHED};
    if (!attended && input.bytes) begin_script(flight, &flight->own_script);
    if (attended) lead(flight, take_off, 0);
}

static bool touch_down(Flight *flight, OrrTime unused) {
    OrrRun *run = flight->voyage.run;
    (void)unused;
    if (flight->attended && flight->owes_turn) {
        publish(flight, &(Round){0});
        give_turns(flight);
    }
    if (flight->ending != ENTRY_FINISHED) orr_run_end_at(run, flight->time);
    if (flight->ending == ENTRY_STOPPED) orr_run_stop(run);
    if (flight->ending == ENTRY_INTERRUPTED) orr_pilot_interrupt(flight->pilot);
    for (size_t i = 0; i < peer_count(flight); i++) {
        const OrrPeer *peer = &flight->pilot->peers.items[i];
        if (peer->ending) peer->ending(peer->state, flight->pilot, &flight->voyage);
    }
    return true;
}

void flight_land(Flight *flight) { lead(flight, touch_down, 0); }

void flight_effect(Flight *flight, const OrrEffect *effect) {
    for (size_t i = 0; i < peer_count(flight); i++) {
        const OrrPeer *peer = &flight->pilot->peers.items[i];
        if (peer->effect) peer->effect(peer->state, effect);
    }
}

static void keep_for_later_runs(OrrPilot *pilot) {
    if (pilot->steering.every_run || !pilot->log.has_input) return;
    Script input = {0};
    OrrError error;
    if (!script_from_log(&input, &pilot->log, &error)) orr_pilot_fail(pilot, &error);
    pthread_mutex_lock(&pilot->lock);
    pilot->first_input = input;
    pthread_mutex_unlock(&pilot->lock);
}

void flight_end(Flight *flight, const OrrResult *result) {
    OrrPilot *pilot = flight->pilot;
    if (flight->attended && !flight->follows) {
        pilot->flight = NULL;
        flight->voyage.run = NULL;
        if (result) log_end(flight, result);
        keep_for_later_runs(pilot);
        pthread_mutex_lock(&pilot->lock);
        pilot->between = pilot->steering.every_run;
        pilot->orders.stop = false; /* it was for this run */
        pthread_mutex_unlock(&pilot->lock);
        pilot->landed = flight;
        for (size_t i = 0; i < pilot->peers.count; i++) {
            const OrrPeer *peer = &pilot->peers.items[i];
            if (peer->end) peer->end(peer->state, pilot, &flight->voyage, result);
        }
        pilot->landed = NULL;
    }
    script_put_down(&flight->own_script);
    free(flight);
}

bool orr_pilot_poll(OrrPilot *pilot) {
    Flight *flight = pilot->flight ? pilot->flight : pilot->landed;
    if (flight) poll_study(flight);
    for (size_t i = 0; !flight && pilot->steering.every_run && i < pilot->peers.count; i++) {
        const OrrPeer *peer = &pilot->peers.items[i];
        if (peer->between) peer->between(peer->state, pilot);
    }
    return !pilot->steering.is_interrupted(pilot);
}

void orr_pilot_release(OrrPilot *pilot) {
    if (pilot->flight) pilot->flight->open = false;
}
