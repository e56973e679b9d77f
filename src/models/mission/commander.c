/* Decides by rules, from the tracks that its entity has and from its own state. */
#include "models/mission/motion.h"
#include "models/mission/weapon.h"

#include <stdlib.h>

/* A course is set for this far, and is set again when its end has moved by a share of the way. */
#define ESCAPE_DISTANCE 500e3
#define COURSE_TOLERANCE 0.05

#define NO_RULE SIZE_MAX

typedef enum Sight {
    SEES_HOSTILE,
    SEES_FRIEND,
    SEES_NEUTRAL,
    SEES_UNKNOWN,
    SEES_ANY,
    NO_SIGHT
} Sight;
typedef enum Action { FIRE, PURSUE, FLEE, GO } Action;

typedef struct Rule {
    Sight sees;
    double within;
    double above;
    double below;
    OrrDamage damage;
    OrrLink out_of;
    Action action;
    OrrLink weapon;
    Location to;
    double speed;
} Rule;

/* A track that has been fired at. It is fired at again only if it is seen after the outcome. */
typedef struct Engagement {
    struct Engagement *next;
    int64_t track;
    OrrTime settled; /* ORR_NEVER while the munition flies */
} Engagement;

typedef struct Commander {
    ORR_LIST_OF(Rule) rules;
    OrrTime reaction;
    bool holds_fire;
    bool deciding;
    OrrTime delay;
    OrrLink link;
    OrrLink helm;
    OrrPlatform *platform;
    OrrTracks picture;
    Engagement *engagements;
    OrrHandle reloaded;
    size_t steering; /* the rule that has the helm */
    OrrVector goal;
    OrrCounter shots;
    OrrCounter manoeuvres;
} Commander;

enum { DECIDE, OPEN_FIRE, HOLD_FIRE, WEAPONS_FREE };

static const char *const action_names[] = {"fire", "pursue", "flee", "go", NULL};

/* Conditions */

static bool holds_for_self(OrrContext *sim, const Commander *commander, const Rule *rule) {
    return commander->platform->damage >= rule->damage &&
           (!rule->out_of.count || rounds_left(orr_link_component(sim, &rule->out_of)) == 0);
}

/* The distance to a track that the rule is about; INFINITY for any other. */
static double distance_if_meant(const OrrContext *sim, const Rule *rule, OrrVector own,
                                const OrrTrack *track) {
    static const Sight sights[] = {[ORR_UNKNOWN] = SEES_UNKNOWN,
                                   [ORR_FRIEND] = SEES_FRIEND,
                                   [ORR_HOSTILE] = SEES_HOSTILE,
                                   [ORR_NEUTRAL] = SEES_NEUTRAL};
    if (rule->sees != SEES_ANY && rule->sees != sights[track->identity]) return INFINITY;
    OrrVector position = orr_track_position(sim, track);
    double distance = distance_between(own, position);
    double altitude = altitude_of(position);
    bool meant = distance <= rule->within && altitude >= rule->above && altitude <= rule->below;
    return meant ? distance : INFINITY;
}

static Engagement *find_engagement(const Commander *commander, int64_t track) {
    Engagement *engagement = commander->engagements;
    while (engagement && engagement->track != track) engagement = engagement->next;
    return engagement;
}

/* Firing */

typedef struct Threat {
    double distance;
    const OrrTrack *track;
} Threat;

static int by_distance(const void *first_pointer, const void *second_pointer) {
    const Threat *first = first_pointer;
    const Threat *second = second_pointer;
    if (first->distance != second->distance) return first->distance < second->distance ? -1 : 1;
    return first->track->number < second->track->number ? -1 : 1;
}

/* A target that only waits for the weapon needs no more news. */
static void await_reload(OrrContext *sim, Commander *commander, const OrrWeapon *weapon) {
    OrrTime ready = ready_time(weapon);
    if (ready <= orr_now(sim) || ready >= orr_due(sim, commander->reloaded)) return;
    orr_cancel(sim, commander->reloaded);
    commander->reloaded =
        orr_schedule(sim, orr_port(sim, OPEN_FIRE), ready - orr_now(sim), NULL, 0);
}

static void engage(OrrContext *sim, Commander *commander, const Rule *rule, OrrVector own) {
    OrrWeapon *weapon = orr_link_component(sim, &rule->weapon);
    if (commander->holds_fire || !commander->picture.count || !rounds_left(weapon)) return;
    Threat *threats = orr_allocate(sim, commander->picture.count * sizeof *threats);
    size_t count = 0;
    for (size_t i = 0; i < commander->picture.count; i++) {
        const OrrTrack *track = commander->picture.tracks[i];
        threats[count] = (Threat){distance_if_meant(sim, rule, own, track), track};
        count += isfinite(threats[count].distance) != 0;
    }
    qsort(threats, count, sizeof *threats, by_distance);
    for (size_t i = 0; i < count; i++) {
        const OrrTrack *track = threats[i].track;
        const Engagement *earlier = find_engagement(commander, track->number);
        if (earlier && track->time <= earlier->settled) continue;
        if (orr_fire(sim, weapon, track)) {
            orr_count(sim, &commander->shots, 1);
        } else {
            await_reload(sim, commander, weapon);
        }
    }
    orr_free(sim, threats);
}

static void open_fire(OrrContext *sim, Commander *commander, const void *nothing) {
    (void)nothing;
    OrrVector own = orr_platform_state(sim, commander->platform).position;
    for (size_t i = 0; i < commander->rules.count; i++) {
        const Rule *rule = &commander->rules.items[i];
        if (rule->action == FIRE && holds_for_self(sim, commander, rule))
            engage(sim, commander, rule, own);
    }
}

static void take_fire(OrrContext *sim, Commander *commander, const OrrFire *fire) {
    Engagement *engagement = find_engagement(commander, fire->track);
    if (!engagement) {
        engagement = orr_allocate(sim, sizeof *engagement);
        *engagement = (Engagement){commander->engagements, fire->track};
        commander->engagements = engagement;
    }
    engagement->settled = ORR_NEVER;
}

/* A target that was destroyed stays in sight for one more delay. */
static void take_detonation(OrrContext *sim, Commander *commander, const OrrDetonation *blast) {
    Engagement *engagement = find_engagement(commander, blast->track);
    if (engagement) engagement->settled = orr_now(sim) + commander->delay;
}

/* Steering */

static const OrrTrack *nearest_meant(const OrrContext *sim, const Commander *commander,
                                     const Rule *rule, OrrVector own) {
    Threat nearest = {INFINITY};
    for (size_t i = 0; i < commander->picture.count; i++) {
        const OrrTrack *track = commander->picture.tracks[i];
        double distance = distance_if_meant(sim, rule, own, track);
        if (distance < nearest.distance) nearest = (Threat){distance, track};
    }
    return nearest.track;
}

/* A height of NaN keeps the present one. */
static OrrGeodetic goal_of_rule(const OrrContext *sim, const Rule *rule, OrrVector own,
                                const OrrTrack *track) {
    if (rule->action == GO) return rule->to.found;
    OrrGeodetic goal = orr_geodetic(orr_track_position(sim, track));
    if (rule->action == FLEE) {
        OrrGeodetic here = orr_geodetic(own);
        goal = orr_destination(
            here, (OrrCourse){ESCAPE_DISTANCE, orr_course(here, goal).bearing + ORR_PI});
    }
    goal.height = NAN;
    return goal;
}

static void steer(OrrContext *sim, Commander *commander, size_t index, OrrVector own,
                  const OrrTrack *track) {
    const Rule *rule = &commander->rules.items[index];
    OrrGeodetic goal = goal_of_rule(sim, rule, own, track);
    OrrVector point = orr_geocentric((OrrGeodetic){goal.latitude, goal.longitude});
    if (index == commander->steering &&
        distance_between(point, commander->goal) <= COURSE_TOLERANCE * distance_between(point, own))
        return;
    orr_count(sim, &commander->manoeuvres, index != commander->steering);
    commander->steering = index;
    commander->goal = point;
    orr_redirect(sim, orr_link_component(sim, &commander->helm), goal, rule->speed);
}

/* Every rule to fire applies, and the first of the others that holds has the helm. */
static void decide(OrrContext *sim, Commander *commander, const void *nothing) {
    commander->deciding = false;
    if (commander->platform->damage == ORR_DESTROYED) return;
    open_fire(sim, commander, nothing);
    OrrVector own = orr_platform_state(sim, commander->platform).position;
    for (size_t i = 0; i < commander->rules.count; i++) {
        const Rule *rule = &commander->rules.items[i];
        if (rule->action == FIRE || !holds_for_self(sim, commander, rule)) continue;
        const OrrTrack *track = nearest_meant(sim, commander, rule, own);
        if (rule->sees != NO_SIGHT && !track) continue;
        steer(sim, commander, i, own, track);
        return;
    }
    if (commander->steering != NO_RULE) orr_resume(sim, orr_link_component(sim, &commander->helm));
    commander->steering = NO_RULE;
}

static void consider(OrrContext *sim, Commander *commander, const void *nothing) {
    (void)nothing;
    if (!commander->deciding) orr_send(sim, orr_port(sim, DECIDE), commander->reaction, NULL, 0);
    commander->deciding = true;
}

static void take_picture(OrrContext *sim, Commander *commander, const OrrTracks *picture) {
    commander->picture = *picture;
    consider(sim, commander, NULL);
}

static void hold_fire(OrrContext *sim, Commander *commander, const void *nothing) {
    (void)sim;
    (void)nothing;
    commander->holds_fire = true;
}

static void weapons_free(OrrContext *sim, Commander *commander, const void *nothing) {
    commander->holds_fire = false;
    consider(sim, commander, nothing);
}

static void start(OrrContext *sim, Commander *commander) {
    OrrPlatform *platform = commander->platform = orr_platform(sim, &commander->link);
    commander->steering = NO_RULE;
    orr_listen(sim, &platform->pictures, ORR_LISTENER(take_picture), commander);
    orr_listen(sim, &platform->damages, ORR_LISTENER(consider), commander);
    orr_listen(sim, &platform->fires, ORR_LISTENER(take_fire), commander);
    orr_listen(sim, &platform->fires, ORR_LISTENER(consider), commander);
    orr_listen(sim, &platform->detonations, ORR_LISTENER(take_detonation), commander);
    consider(sim, commander, NULL);
}

/* Preparing */

static bool check_weapon(OrrSetup *setup, const OrrLink *link) {
    return !link->count ||
           (orr_linked_type(setup, link) == &orr_weapon_type && link->entity == ORR_OWN_ENTITY) ||
           orr_reject_at(setup, ORR_AT(*link), "this is no weapon of this entity; name one");
}

static bool prepare_sight(OrrSetup *setup, Rule *rule) {
    const double *limits[] = {&rule->within, &rule->above, &rule->below};
    const double absent[] = {INFINITY, -INFINITY, INFINITY};
    bool needs_track = rule->action != GO;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        bool given = orr_is_given_at(setup, ORR_AT(*limits[i]));
        needs_track |= given;
        if (!given) *(double *)limits[i] = absent[i];
    }
    if (!orr_is_given_at(setup, ORR_AT(rule->sees))) rule->sees = NO_SIGHT;
    if (rule->sees == NO_SIGHT)
        return !needs_track || orr_reject_at(setup, ORR_AT(*rule),
                                             "the rule does not say which tracks it is about; add "
                                             "`sees`, such as `sees: hostile`");
    return orr_sibling_of_type(setup, &orr_tracker_type).count ||
           orr_sibling_of_type(setup, &orr_fusion_type).count ||
           orr_reject_at(setup, ORR_AT(rule->sees),
                         "the entity has no tracks to see; give it a tracker or a datalink");
}

static bool review_rule(OrrSetup *setup, const Commander *commander, Rule *rule) {
    if (!prepare_sight(setup, rule) || !check_weapon(setup, &rule->weapon) ||
        !check_weapon(setup, &rule->out_of))
        return false;
    if ((rule->action == GO) != is_located(setup, &rule->to))
        return orr_reject_at(setup, ORR_AT(*rule),
                             "`to` belongs to `do: go`; give both or neither");
    if (rule->action == FIRE) {
        if (!rule->weapon.count) rule->weapon = orr_sibling_of_type(setup, &orr_weapon_type);
        return rule->weapon.count ||
               orr_reject_at(setup, ORR_AT(rule->action), "the entity has no weapon; add one");
    }
    const OrrHelm *helm = orr_linked_struct(setup, &commander->helm);
    if (!helm)
        return orr_reject_at(setup, ORR_AT(rule->action), "the entity has no motion; add one");
    return (rule->action != GO || find_location(setup, &rule->to)) &&
           check_helm_speed(setup, helm, &rule->speed);
}

/* A motion knows its greatest speed only once it is prepared. */
static bool review(OrrSetup *setup, Commander *commander) {
    commander->helm = orr_sibling_of_type(setup, &orr_motion_type);
    commander->delay = orr_proxy_delay(setup);
    for (size_t i = 0; i < commander->rules.count; i++)
        if (!review_rule(setup, commander, (Rule *)&commander->rules.items[i])) return false;
    return is_only_one(setup, &orr_commander_type) && join_platform(setup, &commander->link);
}

static void orders(const OrrContext *sim, const Commander *commander, OrrAnswer *answer) {
    (void)sim;
    bool steers = commander->steering != NO_RULE;
    int flying = 0;
    for (const Engagement *next = commander->engagements; next; next = next->next)
        flying += next->settled == ORR_NEVER;
    orr_answer_text(answer, "weapons", commander->holds_fire ? "held" : "free");
    orr_answer_text(answer, "helm",
                    steers ? action_names[commander->rules.items[commander->steering].action]
                           : "plan");
    orr_answer(answer, "tracks under fire", flying, NULL);
}

static const OrrField rule_fields[] = {
    {ORR_CHOICE(Rule, sees, "hostile", "friend", "neutral", "unknown", "any"),
     .help = "It holds while there is such a track"},
    {ORR_FIELD(Rule, within), .unit = "m", .min = "0", .help = "That track's greatest distance"},
    {ORR_FIELD(Rule, above), .unit = "m", .help = "Its least altitude"},
    {ORR_FIELD(Rule, below), .unit = "m", .help = "Its greatest altitude"},
    {ORR_FIELD_AS(Rule, damage, ORR_FIELD_CHOICE), .choices = damage_names,
     .help = "It holds once the platform's damage is at least this"},
    {ORR_FIELD(Rule, out_of), .help = "It holds once this weapon has no round left"},
    {"do", ORR_FIELD_CHOICE, offsetof(Rule, action), .choices = action_names, .required = true,
     .help = "Fire at such tracks, make for or away from the nearest, or go to a place"},
    {ORR_FIELD(Rule, weapon), .help = "With which it fires; default: the first by name"},
    {ORR_RECORD(Rule, to, location_fields), .shorthand = true, .help = "Where it goes"},
    {ORR_FIELD(Rule, speed), .unit = "m/s", .min = "0", .help = "At which; default: the motion's"},
    {0},
};

const OrrComponentType orr_commander_type = {
    .name = "commander",
    .help = "Fires and steers by rules about its entity's tracks, damage and rounds",
    .size = sizeof(Commander),
    .fields = ORR_FIELDS(
        {ORR_LIST_FIELD(Commander, rules, ORR_RECORD_ITEM(Rule, rule_fields)), .required = true,
         .help = "Every rule to fire applies; of the others, the first that holds has the helm"},
        {ORR_FIELD(Commander, reaction), .unit = ORR_TICKS, .fallback = "2 s", .min = "0",
         .max = "1 d",
         .help = "From news to a decision, which also weighs what has come meanwhile"},
        {ORR_FIELD(Commander, holds_fire), .fallback = "false",
         .help = "Whether it waits for the command `weapons_free`"}),
    .events = ORR_EVENTS([DECIDE] = ORR_EVENT(decide, 0), [OPEN_FIRE] = ORR_EVENT(open_fire, 0),
                         [HOLD_FIRE] = {ORR_BARE_COMMAND(hold_fire), .help = "Forbids it to fire"},
                         [WEAPONS_FREE] = {ORR_BARE_COMMAND(weapons_free), .help = "Lets it fire"}),
    .queries = ORR_QUERIES({ORR_QUERY(orders), .help = "What it has ordered"}),
    .metrics =
        ORR_METRICS({ORR_METRIC(Commander, shots), .help = "Shots that it ordered"},
                    {ORR_METRIC(Commander, manoeuvres), .help = "How often a rule took the helm"}),
    .review = ORR_PREPARE(review),
    .companion = &orr_platform_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
};
