#include "models/mission/plan.h"

#define SHORTEST_RANDOM_LEG 100.0
#define WAY_ROUND_ANTIPODES 5000e3

const OrrField waypoint_fields[] = {
    LOCATION_FIELDS,
    {ORR_FIELD(Waypoint, speed), .unit = "m/s", .min = "0", .help = "On the way there"},
    {ORR_CHOICE(Waypoint, path, "great-circle", "rhumb-line", "straight"),
     .fallback = "great-circle", .help = "A straight path does not follow the earth's curve"},
    {ORR_FIELD(Waypoint, wait), .unit = "s", .min = "0", .help = "How long it stays there"},
    {ORR_FIELD(Waypoint, loiter), .unit = "m", .min = "-1000 km", .max = "1000 km",
     .help = "It circles with this radius while it stays, to the left if that is negative"},
    {0},
};

const OrrField wander_fields[] = {
    {ORR_FIELD(Wander, altitude), .unit = "m", .min = "-12 km", .max = "1000 km",
     .help = "At the end of each leg; without it, the altitude stays"},
    {ORR_FIELD(Wander, leg), .unit = "m", .min = "0",
     .help = "The furthest that it goes towards a random point before it picks another"},
    {ORR_RECORD(Wander, around, location_fields), .shorthand = true,
     .help = "The centre of the area; default: `from`"},
    {ORR_FIELD(Wander, within), .unit = "m", .min = "1 km",
     .help = "The radius of the area; without it, the whole globe"},
    {0},
};

/* Random places */

static OrrVector normal_of(OrrGeodetic place) {
    return orr_times(orr_north_east_down(place).axes.z, -1);
}

static OrrGeodetic place_under(OrrVector normal, double height) {
    return (OrrGeodetic){atan2(normal.z, hypot(normal.x, normal.y)), atan2(normal.y, normal.x),
                         height};
}

static OrrVector random_normal(Plan *plan) {
    const Wander *wander = &plan->wander;
    double angle = wander->within > 0 ? fmin(wander->within / MEAN_RADIUS, ORR_PI) : ORR_PI;
    double half_sine = sqrt(orr_uniform(&plan->stream)) * sin(angle / 2);
    double sine = 2 * half_sine * sqrt(1 - half_sine * half_sine);
    double bearing = 2 * ORR_PI * orr_uniform(&plan->stream);
    OrrGeodetic centre = {wander->around.found.latitude, wander->around.found.longitude};
    OrrAxes axes = orr_east_north_up(centre).axes;
    return orr_from_axes(&axes, (OrrVector){sine * sin(bearing), sine * cos(bearing),
                                            1 - 2 * half_sine * half_sine});
}

static double random_altitude(OrrContext *sim, Plan *plan) {
    if (!plan->wander.altitude.law) return NAN;
    return fmin(fmax(orr_draw(sim, &plan->wander.altitude), LOWEST_ALTITUDE), HIGHEST_ALTITUDE);
}

static Goal random_goal(OrrContext *sim, Plan *plan, OrrGeodetic from) {
    OrrVector goal = random_normal(plan);
    if (plan->wander.leg.law) {
        OrrVector here = normal_of(from);
        double angle = fmax(orr_draw(sim, &plan->wander.leg), SHORTEST_RANDOM_LEG) / MEAN_RADIUS;
        OrrVector ahead = unit_of(orr_cross(orr_cross(here, goal), here));
        if (angle < ORR_PI && cos(angle) > orr_dot(here, goal))
            goal = orr_plus(orr_times(here, cos(angle)), orr_times(ahead, sin(angle)));
    }
    return (Goal){place_under(goal, random_altitude(sim, plan))};
}

OrrVector plan_origin(OrrContext *sim, Plan *plan) {
    OrrGeodetic place = plan->has_origin ? plan->from.found : place_under(random_normal(plan), NAN);
    if (isnan(place.height)) place.height = random_altitude(sim, plan);
    if (isnan(place.height)) place.height = 0;
    return orr_geocentric(place);
}

/* Steps */

static const char *name_of(const Location *location) {
    return location->east == 0 && location->north == 0 ? location->place : NULL;
}

Goal goal_of(const Waypoint *waypoint) {
    return (Goal){waypoint->location.found, name_of(&waypoint->location),
                  waypoint->speed,          waypoint->wait,
                  waypoint->loiter,         waypoint->path};
}

/* One with a latitude of NaN is still to be drawn. */
static Goal goal_for(const Plan *plan, Step step) {
    if (step.on_detour) return plan->detour;
    if (step.waypoint < plan->route.count) return goal_of(&plan->route.items[step.waypoint]);
    return (Goal){{NAN}};
}

const char *step_destination(const Plan *plan, Step step) {
    if (step.activity == BEFORE_START) return name_of(&plan->from);
    return step.activity == TRAVELLING && !step.partial ? goal_for(plan, step).name : NULL;
}

/* A loiter without an end lasts for ever where nothing follows. */
static double stay_at(const Plan *plan, Step step) {
    Goal goal = goal_for(plan, step);
    bool is_last = step.on_detour ||
                   (step.waypoint + 1 == plan->route.count && !plan->repeat && !plan->wanders);
    return is_last && goal.wait == 0 && (goal.loiter != 0 || step.on_detour) ? INFINITY : goal.wait;
}

Step step_after(const Plan *plan, Step step, double time) {
    if (step.activity == TRAVELLING && !step.partial && stay_at(plan, step) > 0)
        return (Step){STAYING, step.on_detour, false, step.waypoint, time + stay_at(plan, step)};
    if (step.partial) return (Step){TRAVELLING, step.on_detour, false, step.waypoint};
    uint32_t next = step.waypoint;
    if (step.activity != BEFORE_START && !step.on_detour && next < plan->route.count) next++;
    if (next == plan->route.count && plan->repeat) next = 0;
    return (Step){next < plan->route.count || plan->wanders ? TRAVELLING : FINISHED,
                  .waypoint = next};
}

static double speed_for(OrrContext *sim, Plan *plan, Step step, const Goal *goal) {
    double speed = goal->speed;
    if (plan->ordered_speed > 0 && !(step.on_detour && speed > 0)) speed = plan->ordered_speed;
    if (speed == 0) speed = plan->speed.law ? orr_draw(sim, &plan->speed) : plan->max_speed;
    return plan->slowed ? speed / 2 : speed;
}

static bool lay_leg(OrrGeodetic from, const Goal *goal, double speed, double time,
                    OrrSegment *segment, OrrError *error) {
    OrrGeodetic to = goal->place;
    if (isnan(to.height)) to.height = from.height;
    if (goal->path == GREAT_CIRCLE)
        return orr_great_circle_segment(from, to, speed, time, segment, error);
    if (goal->path == RHUMB_LINE)
        return orr_rhumb_line_segment(from, to, speed, time, segment, error);
    OrrVector first = orr_geocentric(from);
    OrrVector way = orr_minus(orr_geocentric(to), first);
    *segment =
        orr_straight_segment(first, orr_times(unit_of(way), speed), time, orr_length(way) / speed);
    return true;
}

static OrrSegment travel(OrrContext *sim, Plan *plan, Step *step, OrrVector position, double time) {
    OrrGeodetic from = orr_geodetic(position);
    Goal goal = goal_for(plan, *step);
    if (isnan(goal.place.latitude)) goal = random_goal(sim, plan, from);
    double speed = speed_for(sim, plan, *step, &goal);
    OrrSegment segment;
    OrrError error;
    step->partial = false;
    if (lay_leg(from, &goal, speed, time, &segment, &error)) return segment;

    /* An entity can come to be opposite its goal during a run. It then sets out to the north. */
    step->partial = true;
    goal.place = orr_destination(from, (OrrCourse){WAY_ROUND_ANTIPODES});
    if (!lay_leg(from, &goal, speed, time, &segment, &error)) orr_fail(sim, "%s", error.message);
    return segment;
}

static OrrSegment stay(OrrContext *sim, Plan *plan, Step step, OrrKinematics from, double time) {
    Goal goal = goal_for(plan, step);
    OrrSegment segment = orr_constant_segment(from.position, time);
    segment.end = fmax(step.until, time);
    if (step.activity != STAYING || goal.loiter == 0) return segment;
    OrrGeodetic place = orr_geodetic(from.position);
    OrrAxes axes = orr_north_east_down(place).axes;
    OrrVector course = orr_into_axes(&axes, from.velocity);
    OrrLoiter loiter = {place, atan2(course.y, course.x), goal.loiter,
                        speed_for(sim, plan, step, &goal), segment.end - time};
    OrrError error;
    if (!orr_loiter_segment(&loiter, time, &segment, &error)) orr_fail(sim, "%s", error.message);
    return segment;
}

OrrSegment take_step(OrrContext *sim, Plan *plan, Step *step, OrrKinematics from, double time) {
    if (step->activity == FINISHED) return orr_constant_segment(from.position, time);
    if (step->activity == TRAVELLING) return travel(sim, plan, step, from.position, time);
    return stay(sim, plan, *step, from, time);
}

/* Preparing */

bool check_plan_speed(OrrSetup *setup, const Plan *plan, const double *speed) {
    if (orr_is_given_at(setup, ORR_AT(*speed)) && *speed == 0)
        return orr_reject_at(setup, ORR_AT(*speed), "a speed of 0 leads nowhere; give one above 0");
    if (*speed > plan->max_speed)
        return orr_reject_at(setup, ORR_AT(*speed),
                             "%g m/s is above the motion's greatest speed, %g m/s; give it a "
                             "higher `max_speed`",
                             *speed, plan->max_speed);
    return plan->max_speed > 0 ||
           orr_reject_at(setup, ORR_AT(*speed), "the motion has no speed; give it a `speed`");
}

static bool prepare_speeds(OrrSetup *setup, Plan *plan) {
    double greatest = orr_greatest(&plan->speed);
    if (plan->speed.law && !(orr_least(&plan->speed) > 0 && isfinite(greatest)))
        return orr_reject(setup, "speed",
                          "a speed must lie between bounds above 0; give one, or a distribution "
                          "such as {uniform: [15 kn, 25 kn]}");
    if (orr_is_given(setup, "max_speed"))
        return greatest <= plan->max_speed ||
               orr_reject(setup, "max_speed",
                          "this is less than `speed` can be; give at least that");
    for (size_t i = 0; i < plan->route.count; i++)
        greatest = fmax(greatest, plan->route.items[i].speed);
    plan->max_speed = greatest;
    return true;
}

static bool check_leg(OrrSetup *setup, OrrGeodetic *from, const Waypoint *waypoint, double speed,
                      double *time) {
    Goal goal = goal_of(waypoint);
    OrrSegment segment;
    OrrError error;
    if (!lay_leg(*from, &goal, speed, 0, &segment, &error))
        return orr_reject_at(setup, ORR_AT(*waypoint), "%s", error.message);
    *time += segment.end + goal.wait;
    *from = (OrrGeodetic){goal.place.latitude, goal.place.longitude,
                          isnan(goal.place.height) ? from->height : goal.place.height};
    return true;
}

/* A route that repeats is gone through twice, for the leg that closes it. */
static bool check_legs(OrrSetup *setup, const Plan *plan) {
    OrrGeodetic from = plan->from.found;
    if (isnan(from.height)) from.height = 0;
    double lap = 0;
    for (int round = 0; round <= plan->repeat; round++) {
        lap = 0;
        for (size_t i = 0; i < plan->route.count && plan->max_speed > 0; i++)
            if (!check_leg(setup, &from, &plan->route.items[i], plan->max_speed, &lap))
                return false;
    }
    return !plan->repeat || lap >= 1 ||
           orr_reject(
               setup, "repeat",
               "a round of the route takes less than a second; give it places that lie apart");
}

static bool prepare_route(OrrSetup *setup, Plan *plan) {
    for (size_t i = 0; i < plan->route.count; i++) {
        Waypoint *waypoint = (Waypoint *)&plan->route.items[i];
        if (!find_location(setup, &waypoint->location)) return false;
        bool is_origin = i == 0 && !plan->has_origin && !plan->repeat && waypoint->loiter == 0;
        if (waypoint->speed == 0 && !plan->speed.law && !is_origin)
            return orr_reject_at(
                setup, ORR_AT(*waypoint),
                "the leg has no speed; give the motion or this waypoint a `speed`");
        if (!check_plan_speed(setup, plan, &waypoint->speed)) return false;
    }
    if (!plan->has_origin && plan->route.count) {
        plan->from = plan->route.items[0].location;
        plan->has_origin = true;
    }
    return check_legs(setup, plan);
}

static bool prepare_wander(OrrSetup *setup, Plan *plan) {
    Wander *wander = &plan->wander;
    if (!plan->speed.law) return orr_reject(setup, "wander", "it has no speed; add `speed`");
    if (plan->repeat)
        return orr_reject(setup, "wander",
                          "a route that repeats never ends; leave one of them out");
    if (is_located(setup, &wander->around))
        return wander->within > 0
                   ? find_location(setup, &wander->around)
                   : orr_reject(setup, "wander.around", "the area has no size; add `within`");
    wander->around = plan->from;
    return plan->has_origin || wander->within == 0 ||
           orr_reject(setup, "wander.within", "the area has no centre; add `around`");
}

bool prepare_plan(OrrSetup *setup, Plan *plan) {
    plan->wanders = orr_is_given(setup, "wander");
    plan->has_origin = orr_is_given(setup, "from");
    if (plan->has_origin && !find_location(setup, &plan->from)) return false;
    if (!prepare_speeds(setup, plan) || !prepare_route(setup, plan)) return false;
    if (plan->wanders) return prepare_wander(setup, plan);
    return plan->has_origin ||
           orr_reject(setup, NULL, "it does not say where it is; give `from`, `route` or `wander`");
}
