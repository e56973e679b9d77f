/* Scripted and random motion. The present segment and the next are published, so that a proxy
 * turns a planned corner on time. */
#include "models/mission/motion.h"

#include "models/mission/drawing.h"
#include "models/mission/platform.h"

/* Steps that take no time are passed over; a plan cannot have more of them in a row than this,
 * besides its waypoints. */
enum { SPARE_STEPS = 1000 };

enum { DRAWN_STEPS = 16 };

struct OrrHelm {
    Plan plan;
    OrrLink link;
    OrrPlatform *platform;
    uint32_t component;
    bool halted;
    Step steps[2];
    OrrHandle corner;
    OrrLevel speed;
    OrrCounter legs;
    OrrCounter redirections;
};

typedef struct Pace {
    double speed;
} Pace;

enum { TURN, REDIRECT, RESUME, HALT, SET_SPEED };

static OrrKinematics end_of(const OrrSegment *segment) {
    return (OrrKinematics){orr_segment_at(segment, segment->end).position,
                           orr_segment_at(segment, nextafter(segment->end, 0)).velocity};
}

/* The first segment from this step on that takes some time. */
static OrrSegment next_segment(OrrContext *sim, Plan *plan, Step *step, OrrKinematics from,
                               double time) {
    for (size_t tried = 0; tried < 2 * plan->route.count + SPARE_STEPS; tried++) {
        OrrSegment segment = take_step(sim, plan, step, from, time);
        if (segment.end > time + 1e-6) return segment;
        *step = step_after(plan, *step, time);
    }
    orr_fail(sim, "the plan goes on without taking any time; give it places that lie apart");
}

/* Draws what the route holds after the present segment, up to one round of it. It works on a copy
 * of the plan, so that the plan's own draws stay as they are. */
static void draw_route(OrrContext *sim, const OrrHelm *helm, OrrSegment segment) {
    Plan plan = helm->plan;
    Step step = helm->steps[1];
    for (int i = 0; i < DRAWN_STEPS && (step.on_detour || step.waypoint < plan.route.count); i++) {
        draw_segment(sim, helm->platform, &segment, step_destination(&plan, step));
        if (isinf(segment.end)) return;
        step = step_after(&plan, step, segment.end);
        if (plan.repeat && step.waypoint == helm->steps[0].waypoint && i > 0) return;
        segment = next_segment(sim, &plan, &step, end_of(&segment), segment.end);
    }
}

/* Publishes the segment of steps[0], with the one that follows. */
static void follow(OrrContext *sim, OrrHelm *helm, OrrSegment present) {
    OrrSegment segments[2] = {present};
    bool ends = isfinite(present.end);
    if (ends) {
        helm->steps[1] = step_after(&helm->plan, helm->steps[0], present.end);
        segments[1] =
            next_segment(sim, &helm->plan, &helm->steps[1], end_of(&present), present.end);
    }
    uint32_t caller = orr_act_as(sim, helm->component);
    orr_cancel(sim, helm->corner);
    OrrTime delay = ticks_until(sim, present.end);
    if (delay != ORR_NEVER) helm->corner = orr_schedule(sim, orr_port(sim, TURN), delay, NULL, 0);
    orr_set_level(sim, &helm->speed, present.speed);
    name_destination(helm->platform, step_destination(&helm->plan, helm->steps[0]));
    orr_move_platform(sim, helm->platform, (OrrMotion){ends ? 2 : 1, segments});
    if (ends && wants_close_picture(sim)) draw_route(sim, helm, segments[1]);
    orr_act_as(sim, caller);
}

/* A wanderer has no route beyond the segment that its platform shows. */
static void show(OrrContext *sim, const OrrHelm *helm) {
    if (!wants_close_picture(sim) || !helm->plan.route.count) return;
    OrrMotion motion = orr_own_motion(sim, helm->platform->proxies);
    draw_segment(sim, helm->platform, motion.segments,
                 step_destination(&helm->plan, helm->steps[0]));
    if (motion.count > 1) draw_route(sim, helm, motion.segments[1]);
}

static void turn(OrrContext *sim, OrrHelm *helm, const void *nothing) {
    (void)nothing;
    orr_count(sim, &helm->legs, helm->steps[0].activity == TRAVELLING);
    helm->steps[0] = helm->steps[1];
    follow(sim, helm, orr_own_motion(sim, helm->platform->proxies).segments[1]);
}

/* Takes up a step from where the platform is now. */
static void set_out(OrrContext *sim, OrrHelm *helm, Step step) {
    OrrKinematics state = orr_platform_state(sim, helm->platform);
    double now = now_in_seconds(sim);
    helm->steps[0] = step;
    if (helm->halted || helm->platform->damage == ORR_DESTROYED) {
        follow(sim, helm, orr_constant_segment(state.position, now));
    } else {
        follow(sim, helm, next_segment(sim, &helm->plan, &helm->steps[0], state, now));
    }
}

/* The waypoint with which the plan goes on after an interruption. */
static uint32_t next_waypoint(const OrrHelm *helm) {
    Step step = helm->steps[0];
    if (step.activity != STAYING || step.on_detour || isinf(step.until)) return step.waypoint;
    return step_after(&helm->plan, step, 0).waypoint;
}

static void take_detour(OrrContext *sim, OrrHelm *helm, Goal goal) {
    if (goal.speed > helm->plan.max_speed || helm->plan.max_speed == 0)
        orr_fail(sim,
                 "was redirected at more than its greatest speed, %g m/s; give the motion a "
                 "higher `max_speed`",
                 helm->plan.max_speed);
    orr_count(sim, &helm->redirections, 1);
    helm->plan.detour = goal;
    helm->halted = false;
    set_out(sim, helm, (Step){TRAVELLING, .on_detour = true, .waypoint = next_waypoint(helm)});
}

void orr_redirect(OrrContext *sim, OrrHelm *helm, OrrGeodetic to, double speed) {
    take_detour(sim, helm, (Goal){to, .speed = speed});
}

void orr_resume(OrrContext *sim, OrrHelm *helm) {
    Step step = helm->steps[0];
    if (!step.on_detour && !helm->halted) return;
    helm->halted = false;
    if (step.on_detour)
        step = step_after(&helm->plan, (Step){BEFORE_START, .waypoint = step.waypoint}, 0);
    set_out(sim, helm, step);
}

static void redirect(OrrContext *sim, OrrHelm *helm, const Waypoint *to) {
    take_detour(sim, helm, goal_of(to));
}

static void resume(OrrContext *sim, OrrHelm *helm, const void *nothing) {
    (void)nothing;
    orr_resume(sim, helm);
}

static void halt(OrrContext *sim, OrrHelm *helm, const void *nothing) {
    (void)nothing;
    helm->halted = true;
    set_out(sim, helm, helm->steps[0]);
}

static void set_speed(OrrContext *sim, OrrHelm *helm, const Pace *pace) {
    helm->plan.ordered_speed = pace->speed;
    helm->plan.detour.speed = 0;
    set_out(sim, helm, helm->steps[0]);
}

static void take_damage(OrrContext *sim, OrrHelm *helm, const void *nothing) {
    (void)nothing;
    bool slowed = helm->platform->damage >= ORR_MODERATE;
    if (slowed == helm->plan.slowed && helm->platform->damage != ORR_DESTROYED) return;
    helm->plan.slowed = slowed;
    set_out(sim, helm, helm->steps[0]);
}

static void start(OrrContext *sim, OrrHelm *helm) {
    Plan *plan = &helm->plan;
    helm->platform = orr_platform(sim, &helm->link);
    orr_listen(sim, &helm->platform->damages, ORR_LISTENER(take_damage), helm);
    if (plan->wanders) plan->stream = orr_stream(sim, "wander");
    double now = now_in_seconds(sim);
    OrrKinematics origin = {plan_origin(sim, plan)};
    helm->steps[0] = (Step){BEFORE_START, .until = now + orr_draw(sim, &plan->start)};
    follow(sim, helm, next_segment(sim, &helm->plan, &helm->steps[0], origin, now));
}

static bool prepare(OrrSetup *setup, OrrHelm *helm) {
    helm->component = orr_own_link(setup).component;
    return prepare_plan(setup, &helm->plan) &&
           drive_platform(setup, &helm->link, helm->plan.max_speed);
}

bool check_helm_speed(OrrSetup *setup, const OrrHelm *helm, const double *speed) {
    return check_plan_speed(setup, &helm->plan, speed);
}

bool only_passes(const OrrHelm *helm, OrrVector place, double within) {
    const Plan *plan = &helm->plan;
    bool passes = false;
    for (size_t i = 0; i < plan->route.count; i++) {
        const Waypoint *waypoint = &plan->route.items[i];
        OrrGeodetic found = waypoint->location.found;
        if (isnan(found.height)) found.height = 0;
        if (distance_between(orr_geocentric(found), place) > within) continue;
        bool is_first = i == 0 && orr_greatest(&plan->start) > 0;
        bool is_last = i + 1 == plan->route.count && !plan->wanders;
        if (waypoint->wait > 0 || (!plan->repeat && (is_first || is_last))) return false;
        passes = true;
    }
    return passes;
}

static bool check_redirect(OrrSetup *setup, const OrrHelm *helm, Waypoint *to) {
    return find_location(setup, &to->location) && check_helm_speed(setup, helm, &to->speed);
}

static bool check_pace(OrrSetup *setup, const OrrHelm *helm, const Pace *pace) {
    return check_helm_speed(setup, helm, &pace->speed);
}

static const char *describe(const OrrHelm *helm) {
    static const char *const words[] = {"waiting to start", "travelling", "staying", "finished"};
    if (helm->halted || helm->platform->damage == ORR_DESTROYED) return "halted";
    Step step = helm->steps[0];
    return step.on_detour && step.activity == TRAVELLING ? "redirected" : words[step.activity];
}

static void destination(const OrrContext *sim, const OrrHelm *helm, OrrAnswer *answer) {
    const OrrSegment *segment = orr_own_motion((OrrContext *)sim, helm->platform->proxies).segments;
    orr_answer_text(answer, "activity", describe(helm));
    if (!isfinite(segment->end)) return;
    const char *name = step_destination(&helm->plan, helm->steps[0]);
    if (name) orr_answer_text(answer, "place", name);
    OrrGeodetic place = drawn_place(end_of(segment).position);
    double left = segment->end - now_in_seconds(sim);
    orr_answer(answer, "latitude", place.latitude, "deg");
    orr_answer(answer, "longitude", place.longitude, "deg");
    orr_answer(answer, "time left", left, "s");
    orr_answer(answer, "distance left", left * segment->speed, "m");
}

static double distance(const OrrContext *sim, const OrrHelm *helm) {
    return orr_level_seconds(sim, &helm->speed);
}

static const OrrField pace_fields[] = {
    {ORR_FIELD(Pace, speed), .unit = "m/s", .min = "0", .required = true,
     .help = "In place of all speeds of the plan"},
    {0},
};

const OrrComponentType orr_motion_type = {
    .name = "motion",
    .help = "Places a platform, and moves it along a route or at random",
    .size = sizeof(OrrHelm),
    .fields = ORR_FIELDS(
        {ORR_RECORD(Plan, from, location_fields), .shorthand = true,
         .help = "Where it is at first; default: the route's first place, or a random one"},
        {ORR_FIELD(Plan, start), .unit = "s", .fallback = "0", .help = "When it sets out"},
        {ORR_FIELD(Plan, speed), .unit = "m/s", .min = "0",
         .help = "Through space, on each leg that has none of its own"},
        {ORR_FIELD(Plan, max_speed), .unit = "m/s", .min = "0", .max = "100 km/s",
         .help = "The most that may be ordered; default: the greatest speed given here"},
        {ORR_LIST_FIELD(Plan, route, ORR_RECORD_ITEM(Waypoint, waypoint_fields), .shorthand = true),
         .help = "The places that it goes to, in turn; the altitude stays unless one is given"},
        {ORR_FIELD(Plan, repeat), .fallback = "false", .help = "Whether the route begins again"},
        {ORR_RECORD(Plan, wander, wander_fields),
         .help = "After any route, it goes from one random point to the next"}),
    .events =
        ORR_EVENTS([TURN] = ORR_EVENT(turn, 0),
                   [REDIRECT] =
                       {ORR_COMMAND(redirect, Waypoint, waypoint_fields),
                        .check = ORR_CHECK(check_redirect),
                        .help =
                            "Sends it to a place, where it stays; with `wait`, it then resumes"},
                   [RESUME] = {ORR_BARE_COMMAND(resume), .help = "Goes on with the plan"},
                   [HALT] = {ORR_BARE_COMMAND(halt), .help = "Stops where it is"},
                   [SET_SPEED] = {ORR_COMMAND(set_speed, Pace, pace_fields),
                                  .check = ORR_CHECK(check_pace),
                                  .help = "Changes its speed from now on"}),
    .queries = ORR_QUERIES(
        {ORR_QUERY(destination), .help = "What it is doing, and where and when that ends"}),
    .metrics = ORR_METRICS(
        {"distance", .compute = ORR_READER(distance), .unit = "m", .help = "How far it has gone"},
        {ORR_METRIC(OrrHelm, speed), .unit = "m/s", .help = "Its speed, as a time average"},
        {ORR_METRIC(OrrHelm, legs), .help = "Legs that it has finished"},
        {ORR_METRIC(OrrHelm, redirections), .help = "How often it was sent elsewhere"}),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_platform_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .show = ORR_SHOW(show),
};
