/* At the end of a run: stations that are full of parts which wait for room in each other. */
#include "models/flow/floor.h"
#include "models/flow/plant.h"

#include <orrery/table.h>

#include <stdio.h>

typedef struct Suspect {
    const OrrStation *station;
    bool locked;
    size_t waiters; /* how many waits of locked stations are for it */
    struct Wait *waits_on_it;
    bool starves;         /* it gathers parts, and waits for those before it to bring more */
    struct Wait *feeders; /* if so, each as a `waiter` */
} Suspect;

typedef struct Wait {
    struct Wait *next;
    Suspect *waiter;
} Wait;

typedef struct Search {
    OrrContext *sim;
    Suspect *suspects;
    Suspect **cleared; /* whose neighbours are yet to be looked at */
    size_t cleared_count;
} Search;

typedef void Visit(Search *search, Suspect *waiter, Suspect *target);

/* A part that waits for a forklift waits for room where that would take it. */
static void visit_way(Search *search, Suspect *waiter, const Way *way, Visit *visit) {
    const Plan *target = way->target->plan;
    if (!target->traits.carries) {
        if (!is_passage(target)) visit(search, waiter, &search->suspects[target->index]);
        return;
    }
    OrrPart *part = &first_item(way->lane)->part;
    const OrrStation *goal = NULL;
    for (size_t i = 0; (goal = orr_bound_for(search->sim, way->target, part, i)); i++) {
        visit(search, waiter, &search->suspects[goal->plan->index]);
    }
}

static void visit_waits(Search *search, Suspect *waiter, Visit *visit) {
    for (const Wait *feeder = waiter->feeders; feeder; feeder = feeder->next) {
        visit(search, waiter, feeder->waiter);
    }
    for (const Lane *lane = waiter->station->lanes; lane; lane = lane->next) {
        for (size_t i = 0; lane->parts.first && i < lane->way_count; i++) {
            visit_way(search, waiter, &lane->ways[i], visit);
        }
    }
}

static int64_t count_offers(const OrrStation *station) {
    int64_t count = 0;
    for (const Lane *lane = station->lanes; lane; lane = lane->next) {
        count += (int64_t)lane->ranking.count;
        for (const Node *node = lane->parts.first; node && !lane->ranked; node = node->next)
            count++;
    }
    return count;
}

static bool is_stuck(const OrrStation *station) {
    const Plan *plan = station->plan;
    if (station->room > 0 || plan->traits.loses) return false;
    int64_t offers = count_offers(station);
    if (offers == 0 && !(plan->traits.gathers && plan->interface->is_stuck)) return false;
    return plan->interface->is_stuck ? plan->interface->is_stuck(station)
                                     : offers >= plan->traits.places;
}

bool lacks_parts(const OrrStation *station) {
    return station->plan->traits.gathers && count_offers(station) == 0 && is_stuck(station);
}

static void find_feeders(Search *search, Suspect *feeder) {
    const Plan *plan = feeder->station->plan;
    for (size_t i = 0; i < plan->target_count; i++) {
        const Plan *target = plan->targets[i].plan;
        Suspect *fed = target ? &search->suspects[target->index] : NULL;
        if (!fed || !fed->starves) continue;
        Wait *wait = orr_allocate(search->sim, sizeof *wait);
        *wait = (Wait){fed->feeders, feeder};
        fed->feeders = wait;
    }
}

static void clear(Search *search, Suspect *suspect) {
    if (!suspect->locked) return;
    suspect->locked = false;
    search->cleared[search->cleared_count++] = suspect;
}

static void note_wait(Search *search, Suspect *waiter, Suspect *target) {
    Wait *wait = orr_allocate(search->sim, sizeof *wait);
    *wait = (Wait){target->waits_on_it, waiter};
    target->waits_on_it = wait;
    if (!target->locked) clear(search, waiter);
}

static void count_waiter(Search *search, Suspect *waiter, Suspect *target) {
    (void)search;
    (void)waiter;
    target->waiters++;
}

static void forget_waiter(Search *search, Suspect *waiter, Suspect *target) {
    (void)waiter;
    if (--target->waiters == 0) clear(search, target);
}

/* A station that waits for one that may yet move is not locked. */
static void clear_the_hopeful(Search *search, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (search->suspects[i].locked) visit_waits(search, &search->suspects[i], note_wait);
    }
    while (search->cleared_count > 0) {
        const Wait *wait = search->cleared[--search->cleared_count]->waits_on_it;
        for (; wait; wait = wait->next) clear(search, wait->waiter);
    }
}

/* Those for which none of the others waits are held up by the deadlock, but do not cause it. */
static void clear_the_victims(Search *search, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (search->suspects[i].locked) visit_waits(search, &search->suspects[i], count_waiter);
    }
    for (size_t i = 0; i < count; i++) {
        if (search->suspects[i].waiters == 0) clear(search, &search->suspects[i]);
    }
    while (search->cleared_count > 0) {
        visit_waits(search, search->cleared[--search->cleared_count], forget_waiter);
    }
}

static void report_wait(Search *search, Suspect *waiter, Suspect *target) {
    OrrContext *sim = search->sim;
    OrrTime since = 0;
    for (const Lane *lane = waiter->station->lanes; lane; lane = lane->next) {
        if (lane->parts.first && first_item(lane)->offered > since)
            since = first_item(lane)->offered;
    }
    const Plan *plan = waiter->station->plan;
    char instant[ORR_INSTANT_SIZE];
    char text[400];
    snprintf(text, sizeof text, "%s is full, and has waited since %s for room in %s.", plan->name,
             orr_format_instant(&plan->plant->epoch, since, instant, sizeof instant),
             target->station->plan->name);
    if (waiter->starves) {
        snprintf(text, sizeof text, "%s cannot make up a load or kit from %s, which is full.",
                 plan->name, target->station->plan->name);
    }
    OrrFindingRow row = {"deadlock", 1, plan->name, target->station->plan->name, text};
    orr_add_row(sim, &orr_finding_table, &row);
}

bool report_deadlock(OrrContext *sim, const OrrPlant *plant) {
    size_t count = plant->plan->station_count;
    if (!plant->newest) return false;
    Search search = {sim, orr_allocate(sim, count * sizeof(Suspect)),
                     orr_allocate(sim, count * sizeof(Suspect *))};
    for (size_t i = 0; i < count; i++) {
        const OrrStation *station = orr_link_component(sim, &plant->plan->stations[i].link);
        search.suspects[i] = (Suspect){station, is_stuck(station)};
        search.suspects[i].starves = lacks_parts(station);
    }
    for (size_t i = 0; i < count; i++) find_feeders(&search, &search.suspects[i]);
    clear_the_hopeful(&search, count);
    clear_the_victims(&search, count);
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        if (!search.suspects[i].locked) continue;
        visit_waits(&search, &search.suspects[i], report_wait);
        found = true;
    }
    return found;
}
