/* Others' shots. In DIS it is the target's owner who decides what a detonation does. */
#include "models/dis/service.h"

#include <orrery/picture.h>

enum { FIRST_HARMLESS_WARHEAD = 2000, FIRST_KINETIC_WARHEAD = 5000, FIRST_MINE = 6000 };

#define RESULT(number) (UINT64_C(1) << (number))

/* Impact, proximity, the hits by high explosive and armour-piercing rounds and in the air, and the
 * kills by fragments. Then duds, and the misses that the shooter has decided. */
static const uint64_t hitting_results =
    RESULT(1) | RESULT(2) | (RESULT(11) - RESULT(7)) | RESULT(17) | (RESULT(31) - RESULT(26));
static const uint64_t harmless_results = RESULT(6) | (RESULT(34) - RESULT(31));

static bool is_among(uint64_t results, uint8_t result) {
    return result < 64 && results >> result & 1;
}

/* The model's platforms. A proxy's `user` is its place among them. */

static void drop_anchor(const OrrContext *sim, Victim *victim) {
    OrrMotion motion = victim->proxy->motion;
    victim->since = seconds_now(sim);
    victim->anchor =
        motion.count ? orr_motion_at(motion, victim->since).position : (OrrVector){NAN, NAN, NAN};
    victim->speed = 0;
    for (size_t i = 0; i < motion.count; i++)
        victim->speed = fmax(victim->speed, 1.001 * motion.segments[i].speed);
}

void add_victim(OrrContext *sim, Service *service, OrrProxy *proxy) {
    if (orr_is_outside(orr_proxy_id(proxy)) || !proxy->owner.handler) return;
    if (service->victim_count == service->victim_room) {
        service->victim_room = 2 * service->victim_room + 8;
        service->victims =
            orr_reallocate(sim, service->victims, service->victim_room * sizeof(Victim));
        for (size_t i = 0; i < service->victim_count; i++)
            service->victims[i].proxy->user = &service->victims[i];
    }
    Victim *victim = proxy->user = &service->victims[service->victim_count++];
    victim->proxy = proxy;
    drop_anchor(sim, victim);
}

void move_victim(OrrContext *sim, Service *service, OrrProxy *proxy) {
    (void)service;
    if (proxy->user) drop_anchor(sim, proxy->user);
}

void remove_victim(OrrContext *sim, Service *service, OrrProxy *proxy) {
    (void)sim;
    Victim *victim = proxy->user;
    if (!victim) return;
    *victim = service->victims[--service->victim_count];
    victim->proxy->user = victim;
}

static bool is_within(const OrrContext *sim, Victim *victim, OrrVector point, double radius) {
    OrrVector offset = orr_minus(victim->anchor, point);
    double reach = radius + victim->speed * (seconds_now(sim) - victim->since);
    if (!(orr_dot(offset, offset) <= reach * reach)) return false;
    drop_anchor(sim, victim);
    return orr_length(orr_minus(victim->anchor, point)) <= radius;
}

/* Shots */

static void draw_shot(OrrContext *sim, const OrrDisFire *shot, OrrVector position,
                      const char *event, uint64_t target) {
    if (!orr_wants_picture(sim) || !isfinite(orr_length(position))) return;
    char shooter[32];
    char victim[112];
    OrrGeodetic place = orr_geodetic(position);
    orr_object_name(sim, orr_outside_id(OUTSIDE_PREFIX, key_of(shot->entity)), shooter,
                    sizeof shooter);
    orr_add_row(
        sim, &orr_shot_table,
        &(OrrShotRow){shooter, shot->event.event, event,
                      target == ORR_NO_TARGET ? NULL
                                              : orr_object_name(sim, target, victim, sizeof victim),
                      place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE, place.height});
}

void hear_of_fire(OrrContext *sim, Service *service, const OrrDisPdu *pdu) {
    orr_count(sim, &service->fires, 1);
    draw_shot(sim, &pdu->fire, pdu->fire.location, "fired", ORR_NO_TARGET);
}

/* Without an entry, smoke, flares and practice rounds do nothing, and a solid shot must hit. */
static Lethality lethality_of(const Settings *settings, const OrrDisPdu *pdu) {
    const OrrDisDetonation *blast = &pdu->detonation;
    if (is_among(harmless_results, blast->result)) return (Lethality){0};
    for (size_t i = 0; i < settings->detonations.count; i++) {
        const Lethality *rule = &settings->detonations.items[i];
        if (orr_dis_fits(rule->pattern, blast->munition_type)) return *rule;
    }
    int descriptor = pdu->version >= 7 ? pdu->status >> 4 & 3 : ORR_DIS_MUNITION;
    int warhead = descriptor == ORR_DIS_MUNITION ? blast->burst.warhead : 0;
    if (descriptor == ORR_DIS_EXPENDABLE ||
        (warhead >= FIRST_HARMLESS_WARHEAD && warhead < FIRST_KINETIC_WARHEAD))
        return (Lethality){0};
    bool is_solid = warhead >= FIRST_KINETIC_WARHEAD && warhead < FIRST_MINE;
    return (Lethality){.radius = is_solid ? 0 : 50, .damage = 1};
}

static bool can_be_hit(OrrContext *sim, const Service *service, const OrrProxy *proxy) {
    const OrrPlatformAttributes *attributes = orr_outside_attributes(service->outside);
    return orr_get_number(sim, &proxy->object, attributes->endurance) > 0 &&
           orr_get_integer(sim, &proxy->object, attributes->damage) != ORR_DESTROYED;
}

void hear_of_detonation(OrrContext *sim, Service *service, const OrrDisPdu *pdu) {
    const OrrDisDetonation *news = &pdu->detonation;
    Lethality lethality = lethality_of(&service->settings, pdu);
    bool has_hit = is_among(hitting_results, news->result);
    const OrrProxy *named =
        orr_find_proxy(&service->own, entity_with_id(&service->settings, news->target));
    size_t struck = has_hit && named && named->user
                        ? (size_t)((Victim *)named->user - service->victims)
                        : SIZE_MAX;
    OrrDetonation blast = {sim->entity,
                           sim->entity,
                           news->event.event,
                           .position = news->location,
                           .damage = lethality.damage,
                           .target = ORR_NO_TARGET};
    for (size_t i = 0; lethality.damage > 0 && i < service->victim_count; i++) {
        Victim *victim = &service->victims[i];
        if ((i != struck && !is_within(sim, victim, news->location, lethality.radius)) ||
            !can_be_hit(sim, service, victim->proxy))
            continue;
        blast.exposed = ++blast.hits;
        blast.target = orr_proxy_id(victim->proxy);
        orr_send(sim, victim->proxy->owner, service->delay, &blast, sizeof blast);
    }
    orr_count(sim, &service->detonations, 1);
    orr_count(sim, &service->hits, blast.hits);
    draw_shot(sim, &(OrrDisFire){news->entity, .event = news->event}, news->location,
              has_hit || blast.hits ? "hit" : "missed", blast.target);
}
