/* What stations need that fetch their parts: word of offers, and of room further on. */
#include "models/flow/floor.h"

typedef struct OrrWaiter {
    struct OrrWaiter *next;
    OrrPort port;
} Waiter;

void announce_offer(OrrContext *sim, Item *item) {
    const Lane *lane = item->lane;
    OrrOffer offer = {&item->part, lane->station, item->rank, lane->way_count == 1};
    item->notes = orr_allocate(sim, lane->way_count * sizeof *item->notes);
    uint32_t caller = sim->component;
    for (size_t i = 0; i < lane->way_count; i++) {
        OrrStation *target = lane->ways[i].target;
        OrrNotice *notice = target->plan->interface->notice;
        orr_act_as(sim, target->component);
        if (notice) item->notes[i] = notice(sim, target, &offer);
    }
    orr_act_as(sim, caller);
}

void retract_offer(OrrContext *sim, Item *item) {
    const Lane *lane = item->lane;
    uint32_t caller = sim->component;
    for (size_t i = 0; i < lane->way_count; i++) {
        OrrStation *target = lane->ways[i].target;
        OrrForget *forget = target->plan->interface->forget;
        orr_act_as(sim, target->component);
        if (forget) forget(sim, target, item->notes[i]);
    }
    orr_act_as(sim, caller);
    orr_free(sim, item->notes);
}

OrrStation *orr_bound_for(OrrContext *sim, OrrStation *station, OrrPart *part, size_t choice) {
    const Lane *lane = find_lane(sim, station, item_of(part));
    return choice < lane->way_count ? lane->ways[choice].target : NULL;
}

void orr_await_room(OrrContext *sim, OrrStation *station, OrrPort port) {
    Waiter **end = &station->waiters;
    for (; *end; end = &(*end)->next) {
        if ((*end)->port.handler == port.handler) return;
    }
    *end = orr_allocate(sim, sizeof **end);
    (*end)->port = port;
}

void orr_wake_waiters(OrrContext *sim, OrrStation *station) {
    for (Waiter *waiter; (waiter = station->waiters);) {
        station->waiters = waiter->next;
        orr_settle(sim, waiter->port, ORR_PHASE_FETCH);
        orr_free(sim, waiter);
    }
}
