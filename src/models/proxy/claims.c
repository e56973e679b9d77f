/* Telling the cells where an entity will be. */
#include "models/proxy/guests.h"

/* In metres: more than rounding can amount to. */
#define ROUNDING 1.0

/* In seconds. A guest may jump or leave, and taking a claim back means searching for it. */
#define LONGEST_GUEST_CLAIM 30.0

enum { SHORTEST_CHORD_IN_DELAYS = 8 };

Stake *free_stake(OrrContext *sim, OrrProxies *proxies, uint32_t level) {
    Stake **link = &proxies->stakes;
    uint32_t number = first_stake(proxies->guest);
    for (; *link; link = &(*link)->next, number++)
        if ((*link)->level == level && !(*link)->subscription) return *link;
    *link = orr_allocate(sim, sizeof **link);
    **link = (Stake){.number = number, .level = (uint16_t)level};
    return *link;
}

/* An entity that often changes its motion would foresee meetings that never come about. */
static double patience(const OrrContext *sim, const OrrProxies *proxies) {
    OrrTime steady = later(proxies->previous_run, orr_now(sim) - proxies->revised);
    return fmax(2 * (double)steady, SHORTEST_CHORD_IN_DELAYS * (double)proxies->directory->delay) /
           sim->ticks_per_second;
}

/* Lays the claim along as much of one segment as stays within the level's tolerance of a chord. */
static void lay_chord(const OrrContext *sim, const OrrProxies *proxies, Claim *claim) {
    const Level *level = &proxies->directory->levels[claim->level];
    double start = orr_to_seconds(sim, claim->from);
    OrrMotionBounds bounds = orr_motion_bounds(proxies->motion, start);
    double span = bounds.until - start;
    if (bounds.speed > 0) {
        double near = fmax(sqrt(8 * level->tolerance / bounds.acceleration),
                           2 * level->tolerance / bounds.speed);
        span =
            fmin(fmin(span, near), fmin(level->cell_size / bounds.speed, patience(sim, proxies)));
    }
    if (proxies->guest) span = fmin(span, LONGEST_GUEST_CLAIM);
    double ticks = span * sim->ticks_per_second;
    double delay = orr_to_seconds(sim, proxies->directory->delay);
    double error = 0;
    claim->origin = orr_motion_at(proxies->motion, start).position;
    if (bounds.speed > 0 || ticks < (double)(ORR_NEVER - claim->from) / 2) {
        claim->until = claim->from + later((OrrTime)fmin(ticks, 0x1p61), 1);
        span = orr_to_seconds(sim, claim->until - claim->from);
        OrrVector end = orr_motion_at(proxies->motion, start + span).position;
        claim->velocity = orr_times(orr_minus(end, claim->origin), 1 / span);
        claim->origin = orr_minus(claim->origin, orr_times(claim->velocity, start));
        error = fmin(bounds.acceleration * span * span / 8, bounds.speed * span / 2);
    }
    claim->slack = (float)(1.000001 * (error + leeway(proxies->greatest_speed, delay)) +
                           1e-6 * claim->range + ROUNDING);
}

static void send_to_cell(OrrContext *sim, const Directory *directory, const Claim *claim) {
    const OrrLink *hosts = &directory->hosts;
    uint32_t host = hosts->entity + scatter(claim->cell, hosts->count);
    post(sim, port_of(host, hosts->component, CLAIM), directory->delay, claim, sizeof *claim);
}

/* A chord along one axis, and the cells that its ball may touch there. */
typedef struct Extent {
    double from;
    double way;
    double radius;
    double cell_size;
    int64_t first;
    int64_t last;
} Extent;

/* A part of the chord, in shares of its length. */
typedef struct Part {
    double first;
    double last;
} Part;

static Extent extent_of(double from, double to, double radius, double size) {
    return (Extent){from,
                    to - from,
                    radius,
                    size,
                    cell_number(fmin(from, to) - radius, size),
                    cell_number(fmax(from, to) + radius, size)};
}

/* Cuts a part down to where the ball is in a slab of cells. */
static Part clip(Part part, const Extent *extent, int64_t number) {
    if (extent->way == 0) return part;
    double centre = ((double)number * extent->cell_size - extent->from) / extent->way;
    double half = (extent->cell_size / 2 + extent->radius) / fabs(extent->way);
    return (Part){fmax(part.first, centre - half), fmin(part.last, centre + half)};
}

static void send_along_chord(OrrContext *sim, const Directory *directory, Claim *claim) {
    double size = directory->levels[claim->level].cell_size;
    double radius = (double)claim->range + claim->slack + ROUNDING;
    OrrVector from = claim_position(claim, orr_to_seconds(sim, claim->from));
    OrrVector to = claim_position(claim, orr_to_seconds(sim, claim->until));
    Extent along_x = extent_of(from.x, to.x, radius, size);
    Extent along_y = extent_of(from.y, to.y, radius, size);
    Extent along_z = extent_of(from.z, to.z, radius, size);
    for (int64_t x = along_x.first; x <= along_x.last; x++) {
        for (int64_t y = along_y.first; y <= along_y.last; y++) {
            Part column = clip(clip((Part){0, 1}, &along_x, x), &along_y, y);
            for (int64_t z = along_z.first; z <= along_z.last; z++) {
                Part inside = clip(column, &along_z, z);
                claim->cell = cell_key(claim->level, x, y, z);
                if (inside.first <= inside.last) send_to_cell(sim, directory, claim);
            }
        }
    }
}

static Claim describe(const OrrContext *sim, const OrrProxies *proxies, const Stake *stake) {
    Claim claim = {.from = orr_now(sim) + DISCOVERY_HOPS * proxies->directory->delay,
                   .until = ORR_NEVER,
                   .range = stake->range,
                   .party = {sim->entity, proxies->component, stake->number, proxies->revision},
                   .level = stake->level};
    if (stake->publishes) {
        claim.roles |= PUBLISHES;
        claim.object_class = proxies->object.object_class->number;
    }
    const OrrSubscription *subscription = stake->subscription;
    if (subscription) {
        claim.roles |= SUBSCRIBES;
        claim.first_wanted = subscription->object_class->number;
        claim.last_wanted = subscription->object_class->last;
    }
    return claim;
}

static void send_claim(OrrContext *sim, OrrProxies *proxies, Stake *stake) {
    Claim claim = describe(sim, proxies, stake);
    bool needed = claim.roles || stake->claimed;
    stake->claimed = claim.roles != 0;
    if (!stake->subscription) stake->range = 0;
    stake->stale = false;
    stake->serial++;
    if (!needed) return;
    if (stake->level == ANYWHERE) {
        if (proxies->guest) claim.until = claim.from + orr_seconds(sim, LONGEST_GUEST_CLAIM) + 1;
        send_to_cell(sim, proxies->directory, &claim);
    } else if (proxies->motion.count) {
        lay_chord(sim, proxies, &claim);
        send_along_chord(sim, proxies->directory, &claim);
    } else {
        orr_fail(sim, "a subscription has a range, but the entity is nowhere; give it a motion");
    }
    if (!claim.roles || claim.until == ORR_NEVER) return;
    Renewal renewal = {stake->number, stake->serial};
    orr_send(sim, port_of(sim->entity, proxies->component, RENEW), claim.until - claim.from,
             &renewal, sizeof renewal);
}

void renew_claim(OrrContext *sim, OrrProxies *proxies, const Renewal *renewal) {
    if (guest_of(renewal->stake)) proxies = find_guest(proxies, guest_of(renewal->stake));
    Stake *stake = proxies ? find_stake(proxies, renewal->stake) : NULL;
    /* A flush that is due may bring another motion, and then claims anew in any case. */
    if (!stake || stake->serial != renewal->serial) return;
    stake->stale = true;
    if (!proxies->flushing) send_claim(sim, proxies, stake);
}

static uint32_t levels_to_publish_on(const OrrProxies *proxies) {
    if (!proxies->published) return 0;
    uint32_t levels = ((const Class *)proxies->object.object_class)->levels;
    return proxies->motion.count ? levels : levels & 1U << ANYWHERE;
}

/* The first stake on a level publishes there. */
static void assign_publishing(OrrContext *sim, OrrProxies *proxies) {
    uint32_t levels = levels_to_publish_on(proxies);
    for (Stake *stake = proxies->stakes; stake; stake = stake->next) {
        bool publishes = levels >> stake->level & 1;
        stake->stale |= publishes != stake->publishes;
        stake->publishes = publishes;
        levels &= ~(1U << stake->level);
    }
    for (; levels; levels &= levels - 1) {
        Stake *stake = free_stake(sim, proxies, (uint32_t)__builtin_ctz(levels));
        stake->publishes = stake->stale = true;
    }
}

void update_claims(OrrContext *sim, OrrProxies *proxies, bool moved) {
    assign_publishing(sim, proxies);
    for (Stake *stake = proxies->stakes; stake; stake = stake->next)
        if (stake->stale || (moved && stake->level != ANYWHERE)) send_claim(sim, proxies, stake);
}
