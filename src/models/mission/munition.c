/* A missile, shell or bomb. It flies to where its track will be, lets its seeker take over if that
 * finds something there, and goes off on arrival. */
#include "models/mission/weapon.h"

#include <orrery/life.h>

/* Its proxies come three delays after its launch. */
enum { ARMING_DELAYS = 4 };

#define FASTEST_FALL 1000.0

typedef struct Munition {
    Flying flying;
    double seeker;
    const char *seeks;
    const OrrClass *prey;
    double probability;
    double damage;
    double reach;
    OrrTime guidance;
    OrrTime delay;
    OrrLink link;
    OrrSubscription nearby;
    OrrPlatform *platform;
    OrrStream luck;
    Launch order;
    double launched;
    uint64_t locked; /* an object's id, or ORR_NO_TARGET */
    bool spent;
    OrrVector goal;
    OrrHandle arrival;
    OrrHandle steering;
    OrrTally flight_time;
    OrrCounter hits;
    OrrCounter misses;
} Munition;

enum { STEER = CORRECT + 1, DETONATE, SELF_DESTRUCT };

/* The seconds until a steady target can be met, or INFINITY. */
static double time_to_meet(OrrVector offset, OrrVector velocity, double speed) {
    double square = orr_dot(offset, offset);
    double along = orr_dot(offset, velocity);
    double discriminant = along * along + (speed * speed - orr_dot(velocity, velocity)) * square;
    if (square == 0) return 0;
    return discriminant >= 0 && sqrt(discriminant) > along ? square / (sqrt(discriminant) - along)
                                                           : INFINITY;
}

OrrGeodetic place_ahead(OrrKinematics target, double time, double floor) {
    OrrGeodetic now = orr_geodetic(target.position);
    OrrGeodetic place = orr_geodetic(orr_plus(target.position, orr_times(target.velocity, time)));
    double climb = orr_dot(target.velocity, orr_east_north_up(now).axes.z);
    double height = fmax(now.height + climb * time, floor);
    place.height = fmin(fmax(height, LOWEST_ALTITUDE), HIGHEST_ALTITUDE);
    return place;
}

static double armed_at(const OrrContext *sim, const Munition *munition) {
    return munition->launched + ARMING_DELAYS * orr_to_seconds(sim, munition->delay);
}

static void follow(OrrContext *sim, Munition *munition, const OrrSegment *segment, double end) {
    orr_move_platform(sim, munition->platform, (OrrMotion){1, segment});
    orr_cancel(sim, munition->arrival);
    OrrTime delay = ticks_until(sim, fmax(end, armed_at(sim, munition)));
    munition->arrival = orr_schedule(sim, orr_port(sim, DETONATE), delay, NULL, 0);
}

static void fall_towards(OrrContext *sim, Munition *munition, OrrKinematics from,
                         OrrKinematics target) {
    target.position = orr_geocentric(place_ahead(target, 0, munition->order.aim.floor));
    Fall fall = plan_fall(&munition->flying, from, target, now_in_seconds(sim));
    if (isinf(fall.miss) && orr_own_motion(sim, munition->platform->proxies).count) return;
    if (isinf(fall.miss))
        fall.segment = orr_straight_segment(from.position, (OrrVector){0}, fall.segment.start, 0);
    follow(sim, munition, &fall.segment, fall.segment.end);
}

static void fly_towards(OrrContext *sim, Munition *munition, OrrVector from, OrrKinematics target) {
    double now = now_in_seconds(sim);
    double fuel = fmax(munition->launched + munition->reach / munition->flying.speed - now, 0);
    double arming = armed_at(sim, munition) - now;
    double time =
        time_to_meet(orr_minus(target.position, from), target.velocity, munition->flying.speed);
    OrrGeodetic goal =
        place_ahead(target, fmax(fmin(time, fuel), arming), munition->order.aim.floor);
    OrrVector point = orr_geocentric(goal);
    if (distance_between(point, munition->goal) < munition->flying.radius / 10) return;
    munition->goal = point;

    double distance = distance_between(from, point);
    double speed = distance > 0 && arming > 0 ? fmin(munition->flying.speed, distance / arming)
                                              : munition->flying.speed;
    OrrSegment segment;
    OrrError error;
    if (!orr_great_circle_segment(orr_geodetic(from), goal, speed, now, &segment, &error))
        orr_fail(sim, "cannot fly to its target: %s", error.message);
    follow(sim, munition, &segment, fmin(segment.end, now + fuel));
}

static void make_for(OrrContext *sim, Munition *munition, OrrKinematics from,
                     OrrKinematics target) {
    if (munition->flying.falls) {
        fall_towards(sim, munition, from, target);
    } else {
        fly_towards(sim, munition, from.position, target);
    }
}

static OrrKinematics aim_now(const OrrContext *sim, const Munition *munition) {
    OrrKinematics aim = munition->order.aim.state;
    double age = now_in_seconds(sim) - munition->order.aim.time;
    return (OrrKinematics){orr_plus(aim.position, orr_times(aim.velocity, age)), aim.velocity};
}

static bool can_be_hit(OrrContext *sim, const Munition *munition, const OrrProxy *proxy) {
    const OrrPlatformAttributes *attributes = munition->platform->attributes;
    return proxy->owner.handler && orr_get_number(sim, &proxy->object, attributes->endurance) > 0 &&
           orr_get_integer(sim, &proxy->object, attributes->damage) != ORR_DESTROYED;
}

/* A round for a hostile track does not turn on a neutral when its target is gone. */
static bool is_prey(OrrContext *sim, const Munition *munition, const OrrProxy *proxy) {
    OrrIdentity identity = orr_identify(sim, munition->platform, &proxy->object);
    return proxy->owner.entity != munition->order.shooter.entity &&
           orr_is_a(proxy->object.object_class, munition->prey) &&
           can_be_hit(sim, munition, proxy) &&
           (munition->order.identity == ORR_HOSTILE ? identity == ORR_HOSTILE
                                                    : identity != ORR_FRIEND);
}

/* Of what is within the seeker's range of both the munition and its aim, the nearest to the aim. */
static const OrrProxy *seek(OrrContext *sim, const Munition *munition, OrrVector own) {
    OrrVector aim = aim_now(sim, munition).position;
    const OrrProxy *best = NULL;
    double least = munition->seeker;
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&munition->nearby, proxy));) {
        OrrVector position = orr_motion_at(proxy->motion, now_in_seconds(sim)).position;
        double miss = distance_between(position, aim);
        if (miss > least || distance_between(position, own) > munition->seeker ||
            !is_prey(sim, munition, proxy))
            continue;
        least = miss;
        best = proxy;
    }
    return best;
}

/* Until its aim is in the seeker's range, it might lock on to something that merely lies nearer. */
static void steer(OrrContext *sim, Munition *munition, const void *nothing) {
    (void)nothing;
    OrrKinematics own = orr_platform_state(sim, munition->platform);
    const OrrProxy *proxy = orr_find_proxy(&munition->nearby, munition->locked);
    if (!proxy &&
        distance_between(own.position, aim_now(sim, munition).position) <= munition->seeker)
        proxy = seek(sim, munition, own.position);
    munition->steering = orr_schedule(sim, orr_port(sim, STEER), munition->guidance, NULL, 0);
    if (!proxy) return;
    OrrKinematics target = orr_motion_at(proxy->motion, now_in_seconds(sim));
    munition->locked = orr_proxy_id(proxy);
    munition->order.aim.floor = fmin(altitude_of(target.position), 0);
    make_for(sim, munition, own, target);
}

static void launch(OrrContext *sim, Munition *munition, const Launch *order) {
    munition->order = *order;
    munition->launched = now_in_seconds(sim);
    munition->locked = ORR_NO_TARGET;
    change_side(sim, munition->platform, order->side);
    orr_subscribe(sim, munition->platform->proxies, &munition->nearby, munition);
    OrrVector carried = orr_times(order->carried, munition->launched - order->aim.time);
    OrrKinematics from = {orr_plus(order->fire.from, carried), order->carried};
    make_for(sim, munition, from, aim_now(sim, munition));
    munition->order.fire.munition = sim->entity;
    orr_inform(sim, &munition->platform->launch, &munition->order.fire);
    if (munition->seeker > 0)
        munition->steering = orr_schedule(sim, orr_port(sim, STEER), munition->guidance, NULL, 0);
}

static void correct(OrrContext *sim, Munition *munition, const Aim *aim) {
    if (munition->spent) return;
    munition->order.aim = *aim;
    if (!orr_find_proxy(&munition->nearby, munition->locked))
        make_for(sim, munition, orr_platform_state(sim, munition->platform),
                 aim_now(sim, munition));
}

static void strike(OrrContext *sim, Munition *munition, OrrDetonation *blast) {
    bool hit_aim = false;
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&munition->nearby, proxy));) {
        OrrVector position = orr_motion_at(proxy->motion, now_in_seconds(sim)).position;
        if (distance_between(position, blast->position) > munition->flying.radius ||
            !can_be_hit(sim, munition, proxy))
            continue;
        blast->exposed++;
        if (orr_uniform(&munition->luck) >= munition->probability) continue;
        blast->hits++;
        blast->target = orr_proxy_id(proxy);
        hit_aim |= blast->target == munition->order.fire.target;
        orr_send(sim, proxy->owner, munition->delay, blast, sizeof *blast);
    }
    if (hit_aim) blast->target = munition->order.fire.target;
}

static void end_flight(OrrContext *sim, Munition *munition, bool explodes) {
    if (munition->spent) return;
    munition->spent = true;
    orr_cancel(sim, munition->arrival);
    orr_cancel(sim, munition->steering);
    const Launch *order = &munition->order;
    OrrDetonation blast = {order->shooter.entity,
                           sim->entity,
                           order->fire.shot,
                           order->fire.track,
                           orr_platform_state(sim, munition->platform).position,
                           explodes ? munition->damage : 0,
                           .target = order->fire.target};
    if (explodes) strike(sim, munition, &blast);
    orr_send(sim, order->shooter, munition->delay, &blast, sizeof blast);
    orr_inform(sim, &munition->platform->burst, &blast);
    orr_tally(sim, &munition->flight_time, now_in_seconds(sim) - munition->launched);
    orr_count(sim, blast.hits ? &munition->hits : &munition->misses, 1);
    EntityName shooter;
    draw_shot(sim,
              &(OrrShotRow){name_entity(sim, blast.shooter, &shooter), blast.shot,
                            blast.hits ? "hit" : "missed"},
              blast.target, blast.position);
    orr_remove(sim);
}

static void detonate(OrrContext *sim, Munition *munition, const void *nothing) {
    (void)nothing;
    end_flight(sim, munition, true);
}

static void self_destruct(OrrContext *sim, Munition *munition, const void *nothing) {
    (void)nothing;
    end_flight(sim, munition, false);
}

static void take_damage(OrrContext *sim, Munition *munition, const void *nothing) {
    if (munition->platform->damage == ORR_DESTROYED) self_destruct(sim, munition, nothing);
}

static void start(OrrContext *sim, Munition *munition) {
    munition->platform = orr_platform(sim, &munition->link);
    munition->luck = orr_stream(sim, "hits");
    orr_listen(sim, &munition->platform->damages, ORR_LISTENER(take_damage), munition);
}

static bool prepare(OrrSetup *setup, Munition *munition) {
    if (!orr_setup_is_template(setup))
        return orr_reject(
            setup, NULL,
            "a munition exists only once it is fired; give its entity `template: true`");
    if (munition->guidance == 0)
        return orr_reject(setup, "guidance", "this is less than a tick; give it more time");
    if (!munition->flying.falls && !orr_is_given(setup, "speed"))
        return orr_reject(setup, NULL, "'speed' is missing; add it, or `falls: true` for a bomb");
    if (!munition->flying.falls && orr_is_given(setup, "steering"))
        return orr_reject(setup, "steering", "only a bomb has this limit; add `falls: true`");
    if (munition->flying.speed == 0) munition->flying.speed = FASTEST_FALL;
    munition->delay = orr_proxy_delay(setup);
    munition->nearby = (OrrSubscription){orr_find_class(setup, ORR_AT(*munition), ORR_ROOT_CLASS),
                                         fmax(munition->seeker, munition->flying.radius)};
    munition->prey = orr_find_class(setup, ORR_AT(munition->seeks), munition->seeks);
    return munition->prey && drive_platform(setup, &munition->link, munition->flying.speed) &&
           orr_prepare_subscription(setup, &munition->nearby);
}

static OrrTime lookahead(const Munition *munition) { return munition->delay; }

static void flight(const OrrContext *sim, const Munition *munition, OrrAnswer *answer) {
    EntityName name;
    const char *locked = name_entity(sim, munition->locked, &name);
    orr_answer_text(answer, "locked on", locked ? locked : "nothing");
    orr_answer_text(answer, "shooter", name_entity(sim, munition->order.shooter.entity, &name));
    orr_answer(answer, "flying for", now_in_seconds(sim) - munition->launched, "s");
}

const OrrComponentType orr_munition_type = {
    .name = "munition",
    .help = "Flies from a weapon to its target and goes off; its entity is a template",
    .size = sizeof(Munition),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Flying, speed), .unit = "m/s", .min = "1 m/s", .max = "100 km/s",
         .help = "Through space; of a bomb the greatest, by default 1 km/s"},
        {ORR_FIELD(Flying, falls), .fallback = "false",
         .help = "Whether it is a bomb, which leaves with the shooter's velocity and falls"},
        {ORR_FIELD(Flying, steering), .unit = "m/s^2", .fallback = "0", .min = "0",
         .max = "1000 m/s^2", .help = "The most that a bomb can accelerate sideways"},
        {ORR_FIELD(Munition, reach), .unit = "m", .fallback = "1000 km", .min = "1 m",
         .max = "10000 km", .help = "The way after which it goes off wherever it is"},
        {ORR_FIELD(Munition, seeker), .unit = "m", .fallback = "0", .min = "0", .max = "10000 km",
         .help = "The range from which it homes in; without one it keeps to its aim"},
        {ORR_FIELD(Munition, seeks), .fallback = ORR_ROOT_CLASS,
         .help = "The class on which the seeker can lock"},
        {ORR_FIELD(Munition, guidance), .unit = ORR_TICKS, .fallback = "500 ms", .min = "1 ms",
         .max = "1 h", .help = "The time between the seeker's corrections"},
        {ORR_FIELD(Flying, radius), .unit = "m", .fallback = "50 m", .min = "1 m", .max = "1000 km",
         .help = "Within which it can hit, friend or foe"},
        {ORR_FIELD(Munition, probability), .fallback = "1", .min = "0", .max = "1",
         .help = "That it hits a platform within that radius"},
        {ORR_FIELD(Munition, damage), .fallback = "1", .min = "0",
         .help = "What a hit takes of a platform's endurance"}),
    .events = ORR_EVENTS([LAUNCH] = ORR_EVENT(launch, sizeof(Launch)),
                         [CORRECT] = ORR_EVENT(correct, sizeof(Aim)), [STEER] = ORR_EVENT(steer, 0),
                         [DETONATE] = ORR_EVENT(detonate, 0),
                         [SELF_DESTRUCT] = {ORR_BARE_COMMAND(self_destruct),
                                            .help = "Ends its flight without harm"}),
    .queries = ORR_QUERIES({ORR_QUERY(flight), .help = "Who fired it, when, and what it follows"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Munition, flight_time), .unit = "s", .help = "From launch to the end"},
        {ORR_METRIC(Munition, hits), .help = "Munitions that hit something"},
        {ORR_METRIC(Munition, misses), .help = "Those that missed or were destroyed"}),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_platform_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
};
