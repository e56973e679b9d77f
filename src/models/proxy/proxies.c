/* The type `proxies`: what is declared before the run, and the entity's own object. */
#include "models/proxy/guests.h"

#include <orrery/life.h>

#define LONGEST_RANGE 1e10
#define FURTHEST_POSITION 1e12

void ask_for_flush(OrrContext *sim, OrrProxies *proxies) {
    if (proxies->flushing) return;
    proxies->flushing = true;
    if (proxies->guest) {
        queue_guest(sim, proxies);
    } else {
        orr_settle(sim, port_of(sim->entity, proxies->component, FLUSH), UINT32_MAX);
    }
}

static void check_motion(OrrContext *sim, const OrrProxies *proxies) {
    if (!proxies->motion.count) orr_fail(sim, "a motion has no segment; give it at least one");
    for (size_t i = 0; i < proxies->motion.count; i++) {
        const OrrSegment *segment = &proxies->motion.segments[i];
        if (!(orr_length(orr_segment_at(segment, segment->start).position) < FURTHEST_POSITION))
            orr_fail(sim, "a motion begins at no position; make its segments with geo.h");
        if (!(segment->speed <= proxies->greatest_speed * (1 + 1e-9)))
            orr_fail(sim,
                     "a speed of %g m/s is above the entity's greatest, %g m/s; declare more with "
                     "orr_prepare_motion",
                     segment->speed, proxies->greatest_speed);
    }
}

void flush_object(OrrContext *sim, OrrProxies *proxies) {
    proxies->flushing = false;
    proxies->motion = orr_get_motion(sim, &proxies->object, motion_attribute(proxies->directory));
    bool moved = orr_has_changed(&proxies->object, motion_attribute(proxies->directory));
    if (moved) {
        check_motion(sim, proxies);
        proxies->previous_run = proxies->revision++ ? orr_now(sim) - proxies->revised : ORR_NEVER;
        proxies->revised = orr_now(sim);
        shorten_proxies(sim, proxies);
    }
    announce_changes(sim, proxies, moved);
    update_claims(sim, proxies, moved);
}

static void flush(OrrContext *sim, OrrProxies *proxies, const void *nothing) {
    (void)nothing;
    flush_object(sim, proxies);
    if (proxies->guests) flush_guests(sim, proxies);
}

const OrrObject *orr_own_object(const OrrProxies *proxies) { return &proxies->object; }

OrrObject *orr_edit_object(OrrContext *sim, OrrProxies *proxies) {
    ask_for_flush(sim, proxies);
    return &proxies->object;
}

/* While changes are open, the object's values may have moved. */
OrrMotion orr_own_motion(OrrContext *sim, const OrrProxies *proxies) {
    if (!proxies->flushing) return proxies->motion;
    return orr_get_motion(sim, &proxies->object, motion_attribute(proxies->directory));
}

void orr_move(OrrContext *sim, OrrProxies *proxies, OrrMotion motion) {
    orr_put_motion(sim, orr_edit_object(sim, proxies), motion_attribute(proxies->directory),
                   motion);
}

static void finish(OrrContext *sim, OrrProxies *proxies) {
    if (!orr_is_removed(sim)) return;
    orr_unpublish(sim, proxies);
    for (Stake *stake = proxies->stakes; stake; stake = stake->next)
        if (stake->subscription) orr_unsubscribe(sim, proxies, stake->subscription);
    flush(sim, proxies, NULL);
}

/* Preparing. The components that call these may come before `proxies` or after it. */

static OrrProxies *starting_proxies(OrrSetup *setup) {
    const Directory *directory = directory_of(setup);
    OrrLink link = orr_sibling_of_type(setup, &orr_proxies_type);
    OrrProxies *proxies = directory ? orr_linked_struct(setup, &link) : NULL;
    if (!proxies) {
        orr_reject(setup, NULL, "it uses proxies; give its type `.companion = &orr_proxies_type`");
        return NULL;
    }
    proxies->directory = directory;
    proxies->component = link.component;
    if (!proxies->has_object) proxies->object.object_class = &directory->classes->head;
    return proxies;
}

bool orr_prepare_object(OrrSetup *setup, const OrrClass *object_class) {
    OrrProxies *proxies = object_class ? starting_proxies(setup) : NULL;
    if (!proxies) return false;
    if (proxies->has_object)
        return orr_reject(setup, NULL,
                          "another component gives this entity its object already; an entity "
                          "publishes one, so move this one to an entity of its own");
    proxies->has_object = true;
    proxies->object.object_class = object_class;
    directory_of(setup)->publishers += orr_setup_entity_count(setup);
    return true;
}

bool orr_prepare_motion(OrrSetup *setup, double greatest_speed) {
    OrrProxies *proxies = starting_proxies(setup);
    if (!proxies) return false;
    if (!(greatest_speed >= 0 && greatest_speed <= 1e6))
        return orr_reject(setup, NULL,
                          "a greatest speed of %g m/s is unusable; give 0 to 1000 km/s",
                          greatest_speed);
    Directory *directory = directory_of(setup);
    proxies->has_motion = true;
    proxies->greatest_speed = fmax(proxies->greatest_speed, greatest_speed);
    directory->greatest_speed = fmax(directory->greatest_speed, greatest_speed);
    return true;
}

bool orr_has_motion(OrrSetup *setup) {
    const OrrProxies *proxies = starting_proxies(setup);
    return proxies && proxies->has_motion;
}

bool orr_prepare_subscription(OrrSetup *setup, const OrrSubscription *subscription) {
    if (!subscription->object_class || !starting_proxies(setup)) return false;
    double range = subscription->range;
    if (!(range >= 0) || (range > LONGEST_RANGE && isfinite(range)))
        return orr_reject(setup, NULL, "a range of %g m is unusable; give 0 to %g km, or INFINITY",
                          range, LONGEST_RANGE / 1e3);
    Directory *directory = directory_of(setup);
    Interest *interest = orr_keep(setup, sizeof *interest);
    if (!interest) return false;
    *interest = (Interest){subscription->object_class, range, orr_setup_entity_count(setup),
                           directory->interests};
    directory->interests = interest;
    directory->interest_count++;
    return true;
}

static bool prepare(OrrSetup *setup, const OrrProxies *proxies) {
    (void)proxies;
    return starting_proxies(setup) != NULL;
}

static void prefetch(const OrrProxies *proxies, int event, int depth) {
    const Stake *stake = proxies->stakes;
    if (depth == 0) {
        orr_prefetch(proxies, sizeof *proxies);
        if (event != EXPIRE)
            orr_prefetch(proxies->object.bytes,
                         proxies->object.size < 1024 ? proxies->object.size : 1024);
        orr_prefetch(event == INTRODUCE ? (const void *)proxies->leases.first : stake,
                     sizeof *stake);
    } else if (depth == 1 && stake && event != INTRODUCE) {
        orr_prefetch(stake->subscription, sizeof *stake->subscription);
        orr_prefetch(stake->proxies.first, sizeof(OrrProxy));
        if (event != RENEW) orr_prefetch(stake->self, 256);
    }
}

static OrrTime lookahead(const OrrProxies *proxies) { return proxies->directory->delay; }

const OrrComponentType orr_proxies_type = {
    .name = "proxies",
    .help = "Publishes its entity's object and holds the proxies of others; it comes by itself",
    .size = sizeof(OrrProxies),
    .events = ORR_EVENTS([INTRODUCE] = ORR_EVENT(take_introduction, sizeof(Introduction)),
                         [NOTIFY] = ORR_EVENT(take_notice, ORR_ANY_SIZE),
                         [RELEASE] = ORR_EVENT(take_release, sizeof(Release)),
                         [RENEW] = ORR_EVENT(renew_claim, sizeof(Renewal)),
                         [EXPIRE] = ORR_EVENT(expire_proxy, sizeof(Held *)),
                         [FLUSH] = ORR_EVENT(flush, 0)),
    .metrics = ORR_METRICS(
        {ORR_METRIC(OrrProxies, held), .help = "Proxies in the entity, as a time average"},
        {ORR_METRIC(OrrProxies, discoveries), .help = "Proxies that have come"},
        {ORR_METRIC(OrrProxies, reflections), .help = "Changes that have reached a proxy"}),
    .prepare = ORR_PREPARE(prepare),
    .finish = ORR_FINISH(finish),
    .prefetch = ORR_PREFETCH(prefetch),
    .service = &grid_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
};
