/* Sources and samplers. They act before anything reads a signal at their tick, sources first, then
 * each sampler after those that feed it. */
#include "models/dynamics/hub.h"

static bool is_before(const Appointment *first, const Appointment *second) {
    if (first->due != second->due) return first->due < second->due;
    return first->rank != second->rank ? first->rank < second->rank : first->clock < second->clock;
}

static void sift_down(Appointment *agenda, size_t count, size_t place) {
    Appointment moved = agenda[place];
    for (size_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && is_before(&agenda[child + 1], &agenda[child]);
        if (!is_before(&agenda[child], &moved)) break;
        agenda[place] = agenda[child];
        place = child;
    }
    agenda[place] = moved;
}

void begin_clocks(OrrContext *sim, Hub *hub) {
    size_t count = hub->wiring->clocks.count;
    hub->agenda = orr_allocate(sim, count * sizeof *hub->agenda);
    for (size_t i = count; i--;) {
        const Clock *clock = &hub->wiring->clocks.items[i];
        hub->agenda[i] = (Appointment){0, clock->output ? clock->output->rank : SIZE_MAX, clock};
        sift_down(hub->agenda, count, i);
    }
}

void run_clocks(OrrContext *sim, Hub *hub) {
    size_t count = hub->wiring->clocks.count;
    Appointment *first = hub->agenda;
    /* Clocks read and set signals themselves. */
    hub->due = ORR_NEVER;
    while (count && first->due <= orr_now(sim)) {
        const OrrLink *link = &first->clock->block->link;
        uint32_t caller = orr_act_as(sim, link->component);
        first->due = first->clock->tick(sim, orr_link_component(sim, link));
        orr_act_as(sim, caller);
        sift_down(first, count, 0);
    }
    if (count) hub->due = first->due;
}
