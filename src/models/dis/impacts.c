/* Others' shots. In DIS it is the target's owner who decides what a detonation does. */
#include "models/dis/settings.h"

#include <orrery/picture.h>

enum { FIRST_HARMLESS_WARHEAD = 2000, FIRST_KINETIC_WARHEAD = 5000, FIRST_MINE = 6000 };

#define RESULT(number) (UINT64_C(1) << (number))

/* Impact, proximity, the hits by high explosive and armour-piercing rounds and in the air, and the
 * kills by fragments. Then duds, and the misses that the shooter has decided. */
static const uint64_t hitting_results =
    RESULT(1) | RESULT(2) | (RESULT(11) - RESULT(7)) | RESULT(17) | (RESULT(31) - RESULT(26));
static const uint64_t harmless_results = RESULT(6) | (RESULT(34) - RESULT(31));

/* One of the model's platforms, with a place that it has been at, to rule most of them out fast. */
typedef struct OrrVictim {
    OrrVector anchor;
    double since;
    double speed;
    OrrProxy *proxy;
} Victim;

const OrrField orr_lethality_fields[] = {
    {ORR_FIELD(OrrLethality, type), .required = true, .help = "The munition types, such as 2:9"},
    {ORR_FIELD(OrrLethality, radius), .unit = "m", .fallback = "50 m", .min = "0", .max = "1000 km",
     .help = "Within which it hits, besides the target that it is said to have hit"},
    {ORR_FIELD(OrrLethality, damage), .fallback = "1", .min = "0",
     .help = "What a hit takes of a platform's endurance"},
    {0},
};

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

static void add_victim(OrrContext *sim, OrrImpacts *impacts, OrrProxy *proxy) {
    if (orr_is_outside(orr_proxy_id(proxy)) || !proxy->owner.handler) return;
    if (impacts->victim_count == impacts->victim_room) {
        impacts->victim_room = 2 * impacts->victim_room + 8;
        impacts->victims =
            orr_reallocate(sim, impacts->victims, impacts->victim_room * sizeof(Victim));
        for (size_t i = 0; i < impacts->victim_count; i++)
            impacts->victims[i].proxy->user = &impacts->victims[i];
    }
    Victim *victim = proxy->user = &impacts->victims[impacts->victim_count++];
    victim->proxy = proxy;
    drop_anchor(sim, victim);
}

static void move_victim(OrrContext *sim, OrrImpacts *impacts, OrrProxy *proxy) {
    (void)impacts;
    if (proxy->user) drop_anchor(sim, proxy->user);
}

static void remove_victim(OrrContext *sim, OrrImpacts *impacts, OrrProxy *proxy) {
    (void)sim;
    Victim *victim = proxy->user;
    if (!victim) return;
    *victim = impacts->victims[--impacts->victim_count];
    victim->proxy->user = victim;
}

bool orr_prepare_impacts(OrrSetup *setup, OrrImpacts *impacts, OrrLethalities rules) {
    for (size_t i = 0; i < rules.count; i++) {
        OrrLethality *rule = (OrrLethality *)&rules.items[i];
        if (!read_type_pattern(setup, &rule->type, &rule->pattern)) return false;
    }
    impacts->rules = rules;
    impacts->delay = orr_proxy_delay(setup);
    impacts->own =
        (OrrSubscription){orr_find_class(setup, ORR_AT(*impacts), ORR_ROOT_CLASS), INFINITY,
                          ORR_PROXY_HANDLER(add_victim), ORR_PROXY_HANDLER(move_victim),
                          ORR_PROXY_HANDLER(remove_victim)};
    return orr_prepare_subscription(setup, &impacts->own);
}

void orr_start_impacts(OrrContext *sim, OrrImpacts *impacts, const OrrOutside *outside,
                       const OrrLink *proxies) {
    impacts->attributes = orr_outside_attributes(outside);
    orr_subscribe(sim, orr_link_component(sim, proxies), &impacts->own, impacts);
}

static bool is_within(const OrrContext *sim, Victim *victim, OrrVector point, double radius) {
    OrrVector offset = orr_minus(victim->anchor, point);
    double reach = radius + victim->speed * (seconds_now(sim) - victim->since);
    if (!(orr_dot(offset, offset) <= reach * reach)) return false;
    drop_anchor(sim, victim);
    return orr_length(orr_minus(victim->anchor, point)) <= radius;
}

/* Shots */

static void draw_shot(OrrContext *sim, OrrShotRow row, uint64_t shooter, uint64_t target,
                      OrrVector position) {
    if (!orr_wants_picture(sim) || !isfinite(orr_length(position))) return;
    char shooter_name[32];
    char target_name[112];
    OrrGeodetic place = orr_geodetic(position);
    orr_add_row(
        sim, &orr_shot_table,
        &(OrrShotRow){
            orr_object_name(sim, shooter, shooter_name, sizeof shooter_name), row.shot, row.event,
            target == ORR_NO_TARGET ? NULL
                                    : orr_object_name(sim, target, target_name, sizeof target_name),
            place.latitude / ORR_DEGREE, place.longitude / ORR_DEGREE, place.height});
}

void orr_take_fire(OrrContext *sim, const OrrDisPdu *pdu, uint64_t shooter) {
    draw_shot(sim, (OrrShotRow){NULL, pdu->fire.event.event, "fired"}, shooter, ORR_NO_TARGET,
              pdu->fire.location);
}

/* Without an entry, smoke, flares and practice rounds do nothing, and a solid shot must hit. */
static OrrLethality lethality_of(OrrLethalities rules, const OrrDisPdu *pdu) {
    const OrrDisDetonation *blast = &pdu->detonation;
    if (is_among(harmless_results, blast->result)) return (OrrLethality){0};
    for (size_t i = 0; i < rules.count; i++) {
        const OrrLethality *rule = &rules.items[i];
        if (orr_dis_fits(rule->pattern, blast->munition_type)) return *rule;
    }
    int descriptor = pdu->version >= 7 ? pdu->status >> 4 & 3 : ORR_DIS_MUNITION;
    int warhead = descriptor == ORR_DIS_MUNITION ? blast->burst.warhead : 0;
    if (descriptor == ORR_DIS_EXPENDABLE ||
        (warhead >= FIRST_HARMLESS_WARHEAD && warhead < FIRST_KINETIC_WARHEAD))
        return (OrrLethality){0};
    bool is_solid = warhead >= FIRST_KINETIC_WARHEAD && warhead < FIRST_MINE;
    return (OrrLethality){.radius = is_solid ? 0 : 50, .damage = 1};
}

static bool can_be_hit(OrrContext *sim, const OrrImpacts *impacts, const OrrProxy *proxy) {
    const OrrPlatformAttributes *attributes = impacts->attributes;
    return orr_get_number(sim, &proxy->object, attributes->endurance) > 0 &&
           orr_get_integer(sim, &proxy->object, attributes->damage) != ORR_DESTROYED;
}

int64_t orr_take_detonation(OrrContext *sim, OrrImpacts *impacts, const OrrDisPdu *pdu,
                            uint64_t shooter, uint64_t target) {
    const OrrDisDetonation *news = &pdu->detonation;
    OrrLethality lethality = lethality_of(impacts->rules, pdu);
    bool has_hit = is_among(hitting_results, news->result);
    const OrrProxy *named = impacts->victim_count ? orr_find_proxy(&impacts->own, target) : NULL;
    size_t struck = has_hit && named && named->user
                        ? (size_t)((Victim *)named->user - impacts->victims)
                        : SIZE_MAX;
    OrrDetonation blast = {sim->entity,
                           sim->entity,
                           news->event.event,
                           .position = news->location,
                           .damage = lethality.damage,
                           .target = ORR_NO_TARGET};
    for (size_t i = 0; lethality.damage > 0 && i < impacts->victim_count; i++) {
        Victim *victim = &impacts->victims[i];
        if ((i != struck && !is_within(sim, victim, news->location, lethality.radius)) ||
            !can_be_hit(sim, impacts, victim->proxy))
            continue;
        blast.exposed = ++blast.hits;
        blast.target = orr_proxy_id(victim->proxy);
        orr_send(sim, victim->proxy->owner, impacts->delay, &blast, sizeof blast);
    }
    draw_shot(sim, (OrrShotRow){NULL, news->event.event, has_hit || blast.hits ? "hit" : "missed"},
              shooter, blast.target, news->location);
    return blast.hits;
}
