/* A wait that can stand still, as it does while a calendar is closed. */
#ifndef MODELS_FLOW_LOGISTICS_COUNTDOWN_H
#define MODELS_FLOW_LOGISTICS_COUNTDOWN_H

#include <orrery/event.h>

typedef struct Countdown {
    OrrHandle timer;
    OrrPort port;
    void *subject; /* the event's payload is this pointer */
    OrrTime left;
    bool paused;
} Countdown;

static inline void start_countdown(OrrContext *sim, Countdown *countdown, OrrTime time) {
    countdown->paused = false;
    countdown->timer =
        orr_schedule(sim, countdown->port, time, &countdown->subject, sizeof(void *));
}

/* Pauses a countdown that runs, or lets a paused one go on. Harmless if it has run out. */
static inline void run_countdown(OrrContext *sim, Countdown *countdown, bool runs) {
    if (runs) {
        if (countdown->paused) start_countdown(sim, countdown, countdown->left);
        return;
    }
    OrrTime due = orr_due(sim, countdown->timer);
    if (!orr_cancel(sim, countdown->timer)) return;
    countdown->left = due - orr_now(sim);
    countdown->paused = true;
}

#endif
