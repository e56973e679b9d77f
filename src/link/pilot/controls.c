/* What other threads may ask of a pilot. */
#include "link/pilot/pilot.h"

#include "base/clock.h"

#include <math.h>
#include <string.h>

static Orders *begin_order(OrrPilot *pilot) {
    pthread_mutex_lock(&pilot->lock);
    return &pilot->orders;
}

static void end_order(OrrPilot *pilot) {
    pilot->awake = true;
    pthread_cond_signal(&pilot->woken);
    pthread_mutex_unlock(&pilot->lock);
}

static void set_paused(OrrPilot *pilot, bool paused, double step) {
    Orders *orders = begin_order(pilot);
    orders->changed |= orders->paused;
    orders->paused = paused;
    orders->step = step;
    pilot->status.paused &= paused && step < 0;
    end_order(pilot);
}

void orr_pilot_pause(OrrPilot *pilot) { set_paused(pilot, true, -1); }
void orr_pilot_resume(OrrPilot *pilot) { set_paused(pilot, false, -1); }

void orr_pilot_step(OrrPilot *pilot, double seconds) {
    set_paused(pilot, true, seconds > 0 ? seconds : 0);
}

void orr_pilot_set_speed(OrrPilot *pilot, double speed) {
    Orders *orders = begin_order(pilot);
    pilot->status.speed = orders->speed = speed > 0 && isfinite(speed) ? speed : 0;
    orders->changed = true;
    end_order(pilot);
}

static void remove_pause(OrrPilotStatus *status, double seconds) {
    size_t kept = 0;
    for (size_t i = 0; i < status->pause_count; i++) {
        if (status->pauses[i] != seconds) status->pauses[kept++] = status->pauses[i];
    }
    status->pause_count = kept;
}

bool orr_pilot_pause_at(OrrPilot *pilot, double seconds) {
    begin_order(pilot);
    OrrPilotStatus *status = &pilot->status;
    remove_pause(status, seconds);
    bool ahead = status->time < 0 || pilot->between ? seconds >= 0 : seconds > status->seconds;
    bool taken = ahead && isfinite(seconds) && status->pause_count < ORR_MAX_PAUSES;
    if (taken) {
        size_t place = status->pause_count++;
        for (; place > 0 && status->pauses[place - 1] > seconds; place--)
            status->pauses[place] = status->pauses[place - 1];
        status->pauses[place] = seconds;
    }
    end_order(pilot);
    return taken;
}

void orr_pilot_cancel_pause(OrrPilot *pilot, double seconds) {
    begin_order(pilot);
    remove_pause(&pilot->status, seconds);
    end_order(pilot);
}

void reach_pause(OrrPilot *pilot, double seconds) {
    orr_pilot_cancel_pause(pilot, seconds);
    orr_pilot_pause(pilot);
}

void orr_pilot_stop(OrrPilot *pilot) {
    begin_order(pilot)->stop = true;
    end_order(pilot);
}

void orr_pilot_interrupt(OrrPilot *pilot) {
    begin_order(pilot)->interrupt = true;
    end_order(pilot);
}

void orr_pilot_fail(OrrPilot *pilot, const OrrError *reason) {
    begin_order(pilot)->interrupt = true;
    if (pilot->failure.kind == ORR_ERROR_NONE) pilot->failure = *reason;
    end_order(pilot);
}

void orr_pilot_wake(OrrPilot *pilot) {
    begin_order(pilot);
    end_order(pilot);
}

OrrPilotStatus orr_pilot_status(OrrPilot *pilot) {
    pthread_mutex_lock(&pilot->lock);
    OrrPilotStatus status = pilot->status;
    status.pause_asked = pilot->orders.paused;
    pthread_mutex_unlock(&pilot->lock);
    return status;
}

void set_progress(OrrPilot *pilot, double share) {
    pthread_mutex_lock(&pilot->lock);
    pilot->status.progress = share;
    pthread_mutex_unlock(&pilot->lock);
}

static double first_pause(const OrrPilot *pilot) {
    return pilot->status.pause_count > 0 ? pilot->status.pauses[0] : INFINITY;
}

double unhindered_until(OrrPilot *pilot) {
    pthread_mutex_lock(&pilot->lock);
    const Orders *orders = &pilot->orders;
    bool hindered = orders->paused || orders->stop || orders->interrupt || orders->speed > 0;
    double pause = hindered ? 0 : first_pause(pilot);
    pthread_mutex_unlock(&pilot->lock);
    return pause;
}

Orders take_orders(OrrPilot *pilot, double *pause) {
    pthread_mutex_lock(&pilot->lock);
    Orders orders = pilot->orders;
    pilot->orders.changed = pilot->orders.stop = false;
    pilot->orders.step = -1;
    *pause = first_pause(pilot);
    pthread_mutex_unlock(&pilot->lock);
    return orders;
}

void rest(OrrPilot *pilot, int64_t until) {
    struct timespec deadline = wall_deadline(until);
    pthread_mutex_lock(&pilot->lock);
    while (!pilot->awake &&
           pthread_cond_clockwait(&pilot->woken, &pilot->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    pilot->awake = false;
    pthread_mutex_unlock(&pilot->lock);
}
