/* The entities that keep the cells of all grids. Most cells are empty, so a hash deals them out,
 * and a cell is no more than the claims that bear its key. */
#include "models/proxy/messages.h"

#include <stdlib.h>

enum { ENTITIES_PER_HOST = 12 };

typedef struct Claims {
    Claim *items;
    uint32_t count;
    uint32_t capacity;
} Claims;

typedef struct Grid {
    Settings settings;
    Claims claims[PUBLISHES + SUBSCRIBES + 1]; /* by roles, so that like is not tried with like */
} Grid;

/* Seconds after the later claim begins. */
typedef struct Meeting {
    double first;
    double last;
} Meeting;

static bool find_meeting(OrrVector offset, OrrVector drift, double reach, double span,
                         Meeting *meeting) {
    double square = orr_dot(drift, drift);
    double along = orr_dot(offset, drift);
    double excess = orr_dot(offset, offset) - reach * reach;
    double discriminant = along * along - square * excess;
    if (discriminant < 0) return false;
    if (square == 0) {
        *meeting = (Meeting){0, span};
        return excess <= 0;
    }
    double root = sqrt(discriminant);
    *meeting = (Meeting){fmax((-along - root) / square, 0), fmin((-along + root) / square, span)};
    return meeting->first <= meeting->last;
}

/* Both claims reach the point that divides the way between them as their radii do. So exactly one
 * of the cells that they share has that point, and speaks for all. */
static bool is_responsible(const Directory *directory, const Claim *publisher,
                           const Claim *subscriber, double seconds, double reach) {
    OrrVector from = claim_position(publisher, seconds);
    OrrVector way = orr_minus(claim_position(subscriber, seconds), from);
    OrrVector point = orr_plus(from, orr_times(way, publisher->slack / reach));
    double size = directory->levels[publisher->level].cell_size;
    return publisher->cell == cell_key(publisher->level, cell_number(point.x, size),
                                       cell_number(point.y, size), cell_number(point.z, size));
}

/* Narrows the time in which both claims hold to that in which they are in reach. */
static bool narrow(const OrrContext *sim, const Directory *directory, const Claim *publisher,
                   const Claim *subscriber, OrrTime *from, OrrTime *until) {
    double start = orr_to_seconds(sim, *from);
    double span = orr_to_seconds(sim, *until - *from);
    double reach = (double)subscriber->range + subscriber->slack + publisher->slack;
    OrrVector offset =
        orr_minus(claim_position(subscriber, start), claim_position(publisher, start));
    Meeting meeting;
    if (!find_meeting(offset, orr_minus(subscriber->velocity, publisher->velocity), reach, span,
                      &meeting) ||
        !is_responsible(directory, publisher, subscriber, start + meeting.first, reach))
        return false;
    if (meeting.last < span)
        *until = earlier(*until, *from + (OrrTime)ceil(meeting.last * sim->ticks_per_second));
    *from += (OrrTime)(meeting.first * sim->ticks_per_second);
    return true;
}

static void introduce(OrrContext *sim, const Directory *directory, const Claim *publisher,
                      const Claim *subscriber) {
    if (!(publisher->roles & PUBLISHES) || !(subscriber->roles & SUBSCRIBES) ||
        publisher->object_class < subscriber->first_wanted ||
        publisher->object_class > subscriber->last_wanted)
        return;
    OrrTime from = later(publisher->from, subscriber->from);
    OrrTime until = earlier(publisher->until, subscriber->until);
    if (from > until) return;
    if (publisher->level != ANYWHERE &&
        !narrow(sim, directory, publisher, subscriber, &from, &until))
        return;
    const Party *party = &publisher->party;
    Introduction introduction = {subscriber->party, until, party->revision,
                                 publisher->level & (MAX_LEVELS - 1U),
                                 guest_of(party->stake) & LAST_GUEST};
    post(sim, port_of(party->entity, party->component, INTRODUCE),
         from - directory->delay - orr_now(sim), &introduction, sizeof introduction);
}

/* Whether the two whole lines ever come within either's reach. Few pairs pass. */
static bool may_meet(const Claim *claim, OrrVector position, double seconds, const Claim *other) {
    OrrVector offset = orr_minus(claim_position(other, seconds), position);
    OrrVector drift = orr_minus(other->velocity, claim->velocity);
    float range = claim->range > other->range ? claim->range : other->range;
    double reach = 1.001 * (range + claim->slack + other->slack);
    double along = orr_dot(offset, drift);
    return along * along >= orr_dot(drift, drift) * (orr_dot(offset, offset) - reach * reach);
}

static bool is_same_party(const Claim *first, const Claim *second) {
    return first->party.entity == second->party.entity &&
           first->party.stake == second->party.stake && first->cell == second->cell;
}

/* Also drops the claims that have run out, or that this one replaces. */
static void match(OrrContext *sim, const Directory *directory, Claims *claims, const Claim *claim) {
    double seconds = orr_to_seconds(sim, claim->from);
    OrrVector position = claim_position(claim, seconds);
    for (uint32_t i = 0; i < claims->count;) {
        Claim *other = &claims->items[i];
        if (other->until < claim->from || is_same_party(claim, other)) {
            *other = claims->items[--claims->count];
            continue;
        }
        i++;
        if (other->cell != claim->cell || other->party.entity == claim->party.entity ||
            !may_meet(claim, position, seconds, other))
            continue;
        introduce(sim, directory, claim, other);
        introduce(sim, directory, other, claim);
    }
}

static int by_party_and_time(const void *first_pointer, const void *second_pointer) {
    const Claim *first = *(Claim *const *)first_pointer;
    const Claim *second = *(Claim *const *)second_pointer;
    if (first->party.entity != second->party.entity)
        return first->party.entity < second->party.entity ? -1 : 1;
    if (first->party.stake != second->party.stake)
        return first->party.stake < second->party.stake ? -1 : 1;
    if (first->cell != second->cell) return first->cell < second->cell ? -1 : 1;
    return (first->from > second->from) - (first->from < second->from);
}

/* What `match` does for the lists that it visits. The order that remains does not depend on the
 * numbers of the entities. */
static void weed(OrrContext *sim, Claims *claims, OrrTime from) {
    Claim **sorted = orr_allocate(sim, claims->count * sizeof *sorted);
    for (uint32_t i = 0; i < claims->count; i++) sorted[i] = &claims->items[i];
    qsort(sorted, claims->count, sizeof *sorted, by_party_and_time);
    for (uint32_t i = 1; i < claims->count; i++) {
        if (is_same_party(sorted[i - 1], sorted[i]) && sorted[i - 1]->from < sorted[i]->from)
            sorted[i - 1]->until = -1;
    }
    orr_free(sim, sorted);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < claims->count; i++)
        if (claims->items[i].until >= from) claims->items[kept++] = claims->items[i];
    claims->count = kept;
}

static void keep(OrrContext *sim, Claims *claims, const Claim *claim) {
    if (claims->count == claims->capacity) {
        if (claim->roles != PUBLISHES + SUBSCRIBES) weed(sim, claims, claim->from);
        if (claims->count >= claims->capacity / 2) {
            claims->capacity = claims->capacity ? 2 * claims->capacity : 4;
            claims->items = orr_reallocate(sim, claims->items, claims->capacity * sizeof *claim);
        }
    }
    claims->items[claims->count++] = *claim;
}

static void claim(OrrContext *sim, Grid *grid, const Claim *made) {
    for (int roles = PUBLISHES; roles <= PUBLISHES + SUBSCRIBES; roles++) {
        if (roles != made->roles || roles == PUBLISHES + SUBSCRIBES)
            match(sim, grid->settings.directory, &grid->claims[roles], made);
    }
    if (made->roles) keep(sim, &grid->claims[made->roles], made);
}

static void prefetch(const Grid *grid, int event, int depth) {
    (void)event;
    const Claims *both = &grid->claims[PUBLISHES + SUBSCRIBES];
    if (depth == 0)
        orr_prefetch(both->items, (both->count < 32 ? both->count : 32) * sizeof(Claim));
}

static bool review(OrrSetup *setup, const Grid *grid) {
    (void)grid;
    Directory *directory = directory_of(setup);
    return directory && lay_out_levels(setup, directory);
}

static OrrTime lookahead(const Grid *grid) { return grid->settings.proxy_delay; }

static uint32_t count_hosts(uint32_t entities) { return entities / ENTITIES_PER_HOST + 1; }

const OrrComponentType grid_type = {
    .name = "proxy_grid",
    .size = sizeof(Grid),
    .fields = settings_fields,
    .events = ORR_EVENTS([CLAIM] = ORR_EVENT(claim, sizeof(Claim))),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .prefetch = ORR_PREFETCH(prefetch),
    .service_count = count_hosts,
};
