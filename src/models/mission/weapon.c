/* A launcher. Each round becomes an entity of its own. */
#include "models/mission/weapon.h"

#include "models/mission/kalman.h"

#include <orrery/life.h>

/* A round that the uplink guides. */
typedef struct Flight {
    struct Flight *next;
    OrrPort munition;
    int64_t track;
    OrrTime told; /* the track's time in the latest aim */
} Flight;

struct OrrWeapon {
    OrrLink fires;
    int64_t rounds;
    double range;
    double min_range;
    OrrTime reload;
    bool uplink;
    Flying flying;
    Flight *flights;
    OrrTime delay;
    OrrLink link;
    uint32_t component;
    OrrReserve magazine;
    OrrPlatform *platform;
    OrrTime ready;
    OrrCounter fired;
    OrrCounter hits;
    OrrCounter misses;
    OrrCounter refused;
};

enum { OUTCOME, FIRE_AT };

enum { SURE_DEVIATIONS = 4 };

int64_t rounds_left(const OrrWeapon *weapon) { return weapon->magazine.left; }

OrrTime ready_time(const OrrWeapon *weapon) { return weapon->ready; }

/* The surface, unless the track is clearly under it: that of a ship is so half of the time. */
static double floor_of(const OrrContext *sim, const OrrTrack *track) {
    Fix fix = fix_of_track(track, orr_to_seconds(sim, orr_now(sim) - track->time));
    double error = sqrt(fix.spread[0][0] + fix.spread[1][1] + fix.spread[2][2]);
    double altitude = altitude_of(fix.position);
    return altitude < -SURE_DEVIATIONS * error ? altitude : 0;
}

static Aim aim_at(const OrrContext *sim, const OrrTrack *track) {
    return (Aim){{orr_track_position(sim, track), track->estimate.velocity},
                 now_in_seconds(sim),
                 floor_of(sim, track)};
}

static void guide(OrrContext *sim, OrrWeapon *weapon, const OrrTracks *picture) {
    if (weapon->platform->damage >= ORR_MODERATE) return;
    for (Flight *flight = weapon->flights; flight; flight = flight->next) {
        for (size_t i = 0; i < picture->count; i++) {
            const OrrTrack *track = picture->tracks[i];
            if (track->number != flight->track || track->time <= flight->told) continue;
            flight->told = track->time;
            Aim aim = aim_at(sim, track);
            orr_send(sim, flight->munition, weapon->delay, &aim, sizeof aim);
        }
    }
}

static void launch(OrrContext *sim, OrrWeapon *weapon, const OrrTrack *track, OrrKinematics own) {
    OrrPlatform *platform = weapon->platform;
    Launch order;
    /* Payloads are compared as bytes after a rollback. */
    memset(&order, 0, sizeof order);
    order.fire.shooter = sim->entity;
    order.fire.shot = count_shot(platform);
    order.fire.track = track->number;
    order.fire.from = own.position;
    order.aim = aim_at(sim, track);
    order.fire.aim = order.aim.state;
    order.fire.target = track->truth.target;
    order.carried = own.velocity;
    order.identity = track->identity;
    order.shooter = orr_port(sim, OUTCOME);
    memcpy(order.side, platform->side, sizeof order.side);
    OrrPort munition = orr_create(sim, &weapon->magazine, weapon->delay, &order, sizeof order);
    order.fire.munition = munition.entity;
    if (weapon->uplink) {
        Flight *flight = orr_allocate(sim, sizeof *flight);
        munition.handler += CORRECT - LAUNCH;
        *flight = (Flight){weapon->flights, munition, track->number, track->time};
        weapon->flights = flight;
    }
    weapon->ready = orr_now(sim) + weapon->reload;
    orr_count(sim, &weapon->fired, 1);
    draw_shot(sim, &(OrrShotRow){NULL, order.fire.shot, "fired"}, order.fire.target, own.position);
    orr_inform(sim, &platform->fires, &order.fire);
}

/* A bomb leaves one delay from now. */
static bool would_fall_near(const OrrContext *sim, const OrrWeapon *weapon, const OrrTrack *track,
                            OrrKinematics own) {
    double delay = orr_to_seconds(sim, weapon->delay);
    Aim aim = aim_at(sim, track);
    own.position = orr_plus(own.position, orr_times(own.velocity, delay));
    aim.state.position = orr_geocentric(place_ahead(aim.state, delay, aim.floor));
    return plan_fall(&weapon->flying, own, aim.state, 0).miss <= weapon->flying.radius / 2;
}

bool orr_fire(OrrContext *sim, OrrWeapon *weapon, const OrrTrack *track) {
    if (!weapon->magazine.left || orr_now(sim) < weapon->ready ||
        weapon->platform->damage >= ORR_MODERATE)
        return false;
    OrrKinematics own = orr_platform_state(sim, weapon->platform);
    double distance = distance_between(own.position, orr_track_position(sim, track));
    if (!(distance >= weapon->min_range && distance <= weapon->range)) return false;
    if (weapon->flying.falls && !would_fall_near(sim, weapon, track, own)) return false;
    uint32_t caller = orr_act_as(sim, weapon->component);
    launch(sim, weapon, track, own);
    orr_act_as(sim, caller);
    return true;
}

void draw_shot(OrrContext *sim, const OrrShotRow *row, uint64_t target, OrrVector position) {
    if (!orr_wants_picture(sim)) return;
    EntityName name;
    OrrGeodetic place = drawn_place(position);
    orr_add_row(sim, &orr_shot_table,
                &(OrrShotRow){row->object, row->shot, row->event, name_entity(sim, target, &name),
                              place.latitude, place.longitude, place.height});
}

static void outcome(OrrContext *sim, OrrWeapon *weapon, const OrrDetonation *blast) {
    Flight **link = &weapon->flights;
    while (*link && (*link)->munition.entity != blast->munition) link = &(*link)->next;
    Flight *ended = *link;
    if (ended) *link = ended->next;
    orr_free(sim, ended);
    orr_count(sim, blast->hits ? &weapon->hits : &weapon->misses, 1);
    orr_inform(sim, &weapon->platform->detonations, blast);
}

static void fire_at(OrrContext *sim, OrrWeapon *weapon, const Location *at) {
    OrrGeodetic place = at->found;
    if (isnan(place.height)) place.height = 0;
    OrrTrack point = {
        .time = orr_now(sim), .estimate = {orr_geocentric(place)}, .truth.target = ORR_NO_TARGET};
    if (!orr_fire(sim, weapon, &point)) orr_count(sim, &weapon->refused, 1);
}

static bool check_fire_at(OrrSetup *setup, const OrrWeapon *weapon, Location *at) {
    (void)weapon;
    return find_location(setup, at);
}

static void start(OrrContext *sim, OrrWeapon *weapon) {
    weapon->platform = orr_platform(sim, &weapon->link);
    if (weapon->uplink) orr_listen(sim, &weapon->platform->pictures, ORR_LISTENER(guide), weapon);
}

static bool prepare(OrrSetup *setup, OrrWeapon *weapon) {
    if (orr_linked_type(setup, &weapon->fires) != &orr_munition_type)
        return orr_reject(setup, "fires", "this is no munition; name a component of that type");
    if (weapon->min_range > weapon->range)
        return orr_reject(setup, "min_range", "this is beyond `range`; give less than that");
    weapon->component = orr_own_link(setup).component;
    weapon->delay = orr_proxy_delay(setup);
    return join_platform(setup, &weapon->link) &&
           orr_reserve_entities(setup, &weapon->fires, weapon->rounds, &weapon->magazine);
}

static bool review(OrrSetup *setup, OrrWeapon *weapon) {
    weapon->flying = flying_of(orr_linked_struct(setup, &weapon->fires));
    return true;
}

static OrrTime lookahead(const OrrWeapon *weapon) { return weapon->delay; }

static void magazine(const OrrContext *sim, const OrrWeapon *weapon, OrrAnswer *answer) {
    orr_answer(answer, "rounds left", (double)rounds_left(weapon), NULL);
    orr_answer(answer, "ready in", fmax(orr_to_seconds(sim, weapon->ready - orr_now(sim)), 0), "s");
}

const OrrComponentType orr_weapon_type = {
    .name = "weapon",
    .help = "Launches munitions, which fly as entities; moderate damage puts it out of action",
    .size = sizeof(OrrWeapon),
    .fields = ORR_FIELDS(
        {ORR_FIELD(OrrWeapon, fires), .event = "launch", .required = true,
         .help = "The munition of an entity that has `template: true`"},
        {ORR_FIELD(OrrWeapon, rounds), .required = true, .min = "0", .help = "How many it has"},
        {ORR_FIELD(OrrWeapon, range), .unit = "m", .required = true, .min = "0", .max = "10000 km",
         .help = "The furthest that it shoots"},
        {ORR_FIELD(OrrWeapon, min_range), .unit = "m", .fallback = "0", .min = "0",
         .help = "The nearest"},
        {ORR_FIELD(OrrWeapon, reload), .unit = ORR_TICKS, .fallback = "5 s", .min = "0",
         .max = "1 yr", .help = "The least time between two shots"},
        {ORR_FIELD(OrrWeapon, uplink), .fallback = "false",
         .help = "Whether it tells its rounds in flight the news of their tracks"}),
    .events = ORR_EVENTS([OUTCOME] = ORR_EVENT(outcome, sizeof(OrrDetonation)),
                         [FIRE_AT] = {ORR_COMMAND(fire_at, Location, location_fields),
                                      .check = ORR_CHECK(check_fire_at),
                                      .help = "Fires one round at a place"}),
    .queries = ORR_QUERIES({ORR_QUERY(magazine), .help = "Its rounds, and when it can fire again"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(OrrWeapon, fired), .help = "Rounds that it fired"},
        {ORR_METRIC(OrrWeapon, hits), .help = "Those that it knows to have hit something"},
        {ORR_METRIC(OrrWeapon, misses), .help = "Those that it knows to have missed"},
        {ORR_METRIC(OrrWeapon, refused), .help = "Commands to fire that it could not carry out"}),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .companion = &orr_platform_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
};
