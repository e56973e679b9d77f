/* A radar. One process for each proxy works out at which scans it is in range, and is interrupted
 * when either motion changes. The process that scans sleeps while nothing is, so nobody polls. */
#include "models/mission/crossing.h"
#include "models/mission/drawing.h"
#include "models/mission/echo.h"
#include "models/mission/scratch.h"
#include "models/mission/tracks.h"

#include <orrery/process.h>

/* A scan reads no more of a target than this, so it has a copy of the segment. */
typedef struct Contact {
    struct Contact *next; /* among those in range, which are the ones with a `link` */
    struct Contact **link;
    uint64_t target;
    OrrIdentity identity;
    double cross_section;
    double height;
    OrrSegment segment; /* for the next scan */
    OrrProxy *proxy;    /* NULL once that is gone */
    OrrTime review;     /* until when the segment holds, and it stays in range or out of it */
    OrrProcess process;
} Contact;

/* What every scan needs comes first. */
typedef struct OrrRadar {
    OrrPlatform *platform;
    Contact *in_reach;
    const Tracker *tracker; /* or NULL */
    OrrTime scan;
    OrrTime next_scan; /* the first that has not been made; those before now were slept through */
    OrrCounterSemaphore awake; /* the contacts in range, and 1 more if noise alone gives plots */
    bool on;
    OrrCounter scans;
    OrrCounter looks;
    OrrCounter detections;
    OrrSegment segment; /* its own, likewise, while anything is in range */
    OrrTally range_error;
    OrrTally range_rate_error;
    OrrTally angle_error;
    Receiver receiver;
    OrrSubscription subscription;
    OrrLevel in_range;
    OrrCounter false_alarms;
    OrrCounter clutter_returns;
    const char *sees;
    OrrTime phase;
    bool has_phase;
    OrrLink link;
    OrrLink tracker_link;
} Radar;

enum { SCAN, PRECOMPUTE, SWITCH_ON, SWITCH_OFF };

/* The first scan at or after a time that is not before `next_scan`. */
static OrrTime scan_from(const Radar *radar, OrrTime time) {
    if (time <= radar->next_scan) return radar->next_scan;
    return time + (radar->scan - 1 - (time - radar->next_scan - 1) % radar->scan);
}

/* Precomputation */

static void set_in_range(OrrContext *sim, Radar *radar, Contact *contact, bool in_range) {
    if (in_range == (contact->link != NULL)) return;
    if (in_range) {
        contact->next = radar->in_reach;
        if (contact->next) contact->next->link = &contact->next;
        contact->link = &radar->in_reach;
        radar->in_reach = contact;
    } else {
        *contact->link = contact->next;
        if (contact->next) contact->next->link = contact->link;
        contact->link = NULL;
    }
    orr_add_to_counter(sim, &radar->awake, in_range ? 1 : -1);
    orr_change_level(sim, &radar->in_range, in_range ? 1 : -1);
}

static void foresee(OrrContext *sim, Radar *radar, Contact *contact) {
    OrrMotion own = orr_own_motion(sim, radar->platform->proxies);
    OrrTime scan = scan_from(radar, orr_now(sim));
    OrrMotion other = contact->proxy->motion;
    double time = orr_to_seconds(sim, scan);
    Outlook outlook = foresee_crossing(own, other, time, radar->receiver.range);
    radar->segment = *orr_segment_in_force(own, time);
    contact->segment = *orr_segment_in_force(other, time);
    set_in_range(sim, radar, contact, outlook.inside);

    /* The scans after that one which surely come before the outlook ends. */
    double sure = floor(outlook.steady * (1 - 1e-9) / orr_to_seconds(sim, radar->scan));
    bool lasts = sure * (double)radar->scan >= (double)(ORR_NEVER - scan) / 2;
    contact->review = lasts ? ORR_NEVER : scan + (OrrTime)sure * radar->scan + 1;
}

static void precompute(OrrContext *sim, Radar *radar, Contact *const *local) {
    Contact *contact = *local;
    ORR_BEGIN(sim);
    while (contact->proxy) {
        if (contact->review <= orr_now(sim)) foresee(sim, radar, contact);
        ORR_WAIT(sim, contact->review == ORR_NEVER ? ORR_NEVER : contact->review - orr_now(sim));
    }
    orr_free(sim, contact);
    ORR_END(sim);
}

/* A scan may be due in this very tick, so the new outlook cannot wait for the process. */
static void foresee_again(OrrContext *sim, Radar *radar, Contact *contact) {
    OrrTime review = contact->review;
    foresee(sim, radar, contact);
    if (contact->review != review) orr_interrupt(sim, contact->process);
}

static void read_attributes(OrrContext *sim, const Radar *radar, Contact *contact) {
    const OrrObject *object = &contact->proxy->object;
    const OrrPlatformAttributes *attributes = radar->platform->attributes;
    contact->cross_section = orr_get_number(sim, object, attributes->cross_section);
    contact->height = orr_get_number(sim, object, attributes->height);
    contact->identity = orr_identify(sim, radar->platform, object);
}

static void discover(OrrContext *sim, Radar *radar, OrrProxy *proxy) {
    Contact *contact = proxy->user = orr_allocate(sim, sizeof *contact);
    contact->proxy = proxy;
    contact->target = orr_proxy_id(proxy);
    read_attributes(sim, radar, contact);
    foresee(sim, radar, contact);
    contact->process = orr_spawn(sim, orr_port(sim, PRECOMPUTE), &contact, sizeof contact);
}

static void reflect(OrrContext *sim, Radar *radar, const OrrProxy *proxy) {
    read_attributes(sim, radar, proxy->user);
    foresee_again(sim, radar, proxy->user);
}

static void lose(OrrContext *sim, Radar *radar, const OrrProxy *proxy) {
    Contact *contact = proxy->user;
    set_in_range(sim, radar, contact, false);
    contact->proxy = NULL;
    orr_interrupt(sim, contact->process);
}

static void take_move(OrrContext *sim, Radar *radar, const void *nothing) {
    (void)nothing;
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&radar->subscription, proxy));)
        foresee_again(sim, radar, proxy->user);
}

/* Scanning */

static void note_errors(OrrContext *sim, Radar *radar, const OrrKinematics *own,
                        const OrrDetection *detection) {
    OrrVector offset = orr_minus(detection->truth.state.position, own->position);
    OrrVector direction = unit_of(offset);
    OrrVector drift = orr_minus(detection->truth.state.velocity, own->velocity);
    orr_tally(sim, &radar->range_error, detection->range - orr_length(offset));
    orr_tally(sim, &radar->range_rate_error, detection->range_rate - orr_dot(direction, drift));
    orr_tally(sim, &radar->angle_error, orr_dot(detection->direction, axes_around(direction).y));
}

static bool look_at(OrrContext *sim, Radar *radar, const Station *own, const Contact *contact,
                    OrrDetection *detection) {
    Station target = {orr_segment_at(&contact->segment, now_in_seconds(sim))};
    target.top = altitude_of(target.state.position) + contact->height;
    double distance = distance_between(own->state.position, target.state.position);
    orr_count(sim, &radar->looks, 1);
    if ((radar->receiver.horizon && !is_in_sight(own->top, target.top, distance)) ||
        !is_detected(&radar->receiver, own, &target, contact->cross_section))
        return false;
    measure_echo(&radar->receiver, &own->state, &target.state, detection);
    detection->identity = contact->identity;
    detection->truth = (OrrTruth){target.state, contact->target};
    detection->cross_section = contact->cross_section;
    orr_count(sim, &radar->detections, 1);
    note_errors(sim, radar, &own->state, detection);
    return true;
}

static void draw_scan(OrrContext *sim, const OrrScan *scan) {
    for (size_t i = 0; i < scan->count; i++) {
        const OrrDetection *seen = &scan->detections[i];
        OrrGeodetic place =
            drawn_place(orr_plus(scan->sensor.position, orr_times(seen->direction, seen->range)));
        EntityName name;
        orr_add_row(sim, &orr_detection_table,
                    &(OrrDetectionRow){NULL, name_entity(sim, seen->truth.target, &name),
                                       place.latitude, place.longitude, place.height});
    }
}

static void look_around(OrrContext *sim, Radar *radar) {
    Station own = {radar->in_reach ? orr_segment_at(&radar->segment, now_in_seconds(sim))
                                   : orr_platform_state(sim, radar->platform)};
    own.top = altitude_of(own.state.position) + radar->platform->height;
    Ghosts ghosts = radar->on ? count_ghosts(&radar->receiver, &own) : (Ghosts){0};
    OrrDetection local[8];
    size_t most = (size_t)radar->awake.value + ghosts.alarms + ghosts.returns;
    OrrDetection *detections = TAKE_SCRATCH(sim, local, most);
    size_t count = 0;
    for (const Contact *contact = radar->in_reach; contact; contact = contact->next)
        count += look_at(sim, radar, &own, contact, &detections[count]);
    if (ghosts.alarms + ghosts.returns) {
        make_ghosts(&radar->receiver, &own, ghosts, &detections[count]);
        count += ghosts.alarms + ghosts.returns;
        orr_count(sim, &radar->false_alarms, (int64_t)ghosts.alarms);
        orr_count(sim, &radar->clutter_returns, (int64_t)ghosts.returns);
    }
    OrrScan scan = {own.state, radar->receiver.errors, radar->scan, !radar->awake.value, count,
                    detections};
    orr_count(sim, &radar->scans, 1);
    if (wants_close_picture(sim)) draw_scan(sim, &scan);
    orr_inform(sim, &radar->platform->scans, &scan);
    leave_scratch(sim, local, detections);
}

static void scan(OrrContext *sim, Radar *radar, const void *nothing) {
    (void)nothing;
    ORR_BEGIN(sim);
    for (;;) {
        if (!radar->awake.value) ORR_WAIT_FOR(sim, orr_is_nonzero(&radar->awake), ORR_NEVER);
        ORR_WAIT(sim, scan_from(radar, orr_now(sim)) - orr_now(sim));
        radar->next_scan = orr_now(sim) + radar->scan;
        look_around(sim, radar);
    }
    ORR_END(sim);
}

static void prefetch(const Radar *radar, int event, int depth) {
    const Contact *first = radar->in_reach;
    if (depth == 0) {
        orr_prefetch(&radar->segment,
                     offsetof(Radar, receiver.clutter.reflectivity_db) - offsetof(Radar, segment));
        orr_prefetch(radar->platform, offsetof(OrrPlatform, moves));
        orr_prefetch(first, offsetof(Contact, proxy));
    } else if (depth == 1 && radar->platform) {
        orr_prefetch(radar->platform->scans.first, sizeof(Seat));
        if (event != SCAN || !first) orr_prefetch(radar->platform->proxies, 64);
        orr_prefetch(first ? first->next : NULL, offsetof(Contact, proxy));
    }
    if (event == SCAN && radar->tracker) prefetch_tracker(radar->tracker, depth);
}

/* Switching */

static void show(OrrContext *sim, const Radar *radar) {
    orr_add_row(sim, &orr_sensor_table,
                &(OrrSensorRow){NULL, radar->on ? radar->receiver.range : 0});
}

static void set_power(OrrContext *sim, Radar *radar, bool on) {
    const Receiver *receiver = &radar->receiver;
    on = on && radar->platform->damage != ORR_DESTROYED;
    if (on == radar->on) return;
    radar->on = on;
    if (on) {
        orr_subscribe(sim, radar->platform->proxies, &radar->subscription, radar);
    } else {
        orr_unsubscribe(sim, radar->platform->proxies, &radar->subscription);
    }
    if (receiver->false_alarms > 0 || receiver->clutter.returns > 0)
        orr_add_to_counter(sim, &radar->awake, on ? 1 : -1);
    orr_inform(sim, &radar->platform->emissions, NULL);
    if (orr_wants_picture(sim)) show(sim, radar);
}

OrrEmission orr_radar_emission(const OrrContext *sim, const OrrRadar *radar) {
    const Equation *equation = &radar->receiver.equation;
    OrrTime ahead = (scan_from(radar, orr_now(sim)) - orr_now(sim)) % radar->scan;
    OrrEmission emission = {radar->on, radar->receiver.range,
                            ahead ? 1 - (double)ahead / (double)radar->scan : 0};
    if (!radar->receiver.budget) return emission;
    emission.frequency = equation->frequency;
    emission.bandwidth = equation->bandwidth;
    emission.power = equation->power * pow(10, equation->gain_db / 10);
    return emission;
}

static void switch_on(OrrContext *sim, Radar *radar, const void *nothing) {
    (void)nothing;
    set_power(sim, radar, true);
}

static void switch_off(OrrContext *sim, Radar *radar, const void *nothing) {
    (void)nothing;
    set_power(sim, radar, false);
}

static void take_damage(OrrContext *sim, Radar *radar, const void *nothing) {
    (void)nothing;
    set_power(sim, radar, radar->on);
}

static void start(OrrContext *sim, Radar *radar) {
    radar->platform = orr_platform(sim, &radar->link);
    orr_listen(sim, &radar->platform->moves, ORR_LISTENER(take_move), radar);
    orr_listen(sim, &radar->platform->damages, ORR_LISTENER(take_damage), radar);
    radar->tracker = orr_link_component(sim, &radar->tracker_link);
    start_echoes(sim, &radar->receiver);
    OrrStream stream = orr_stream(sim, "phase");
    OrrTime phase =
        radar->has_phase ? radar->phase : (OrrTime)orr_below(&stream, (uint64_t)radar->scan);
    radar->next_scan = orr_now(sim) + phase;
    orr_spawn(sim, orr_port(sim, SCAN), NULL, 0);
    bool on = radar->on;
    radar->on = false;
    set_power(sim, radar, on);
}

static bool prepare(OrrSetup *setup, Radar *radar) {
    if (radar->scan < 2)
        return orr_reject(setup, "scan", "a scan takes less than two ticks; give it more time");
    radar->tracker_link = orr_sibling_of_type(setup, &orr_tracker_type);
    radar->has_phase = orr_is_given(setup, "phase");
    radar->subscription = (OrrSubscription){orr_find_class(setup, ORR_AT(radar->sees), radar->sees),
                                            radar->receiver.range, ORR_PROXY_HANDLER(discover),
                                            ORR_PROXY_HANDLER(reflect), ORR_PROXY_HANDLER(lose)};
    return join_platform(setup, &radar->link) && prepare_echoes(setup, &radar->receiver) &&
           orr_prepare_subscription(setup, &radar->subscription);
}

static void contacts(const OrrContext *sim, const Radar *radar, OrrAnswer *answer) {
    OrrVector own = queried_state(sim, radar->platform).position;
    orr_answer_text(answer, "radar", radar->on ? "on" : "off");
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&radar->subscription, proxy));) {
        OrrVector position = orr_motion_at(proxy->motion, now_in_seconds(sim)).position;
        double distance = distance_between(own, position);
        EntityName name;
        if (distance <= radar->receiver.range)
            orr_answer(answer, name_entity(sim, orr_proxy_id(proxy), &name), distance, "m");
    }
}

static const OrrField error_fields[] = {
    {ORR_FIELD(OrrSensorErrors, range), .unit = "m", .fallback = "30 m", .min = "0",
     .help = "Of the range"},
    {ORR_FIELD(OrrSensorErrors, range_rate), .unit = "m/s", .fallback = "2 m/s", .min = "0",
     .help = "Of the range rate"},
    {ORR_FIELD(OrrSensorErrors, angle), .unit = "rad", .fallback = "2 mrad", .min = "0",
     .max = "10 deg", .help = "Of the direction, both sideways and upwards"},
    {0},
};

#define RECEIVER_FIELD(member)                                                                     \
#member, ORR_KIND_OF(((Receiver *)0)->member), offsetof(Radar, receiver.member)
#define RECEIVER_RECORD(member, table)                                                             \
#member, ORR_FIELD_RECORD, offsetof(Radar, receiver.member),                                   \
        .fields = (table), .size = sizeof(((Receiver *)0)->member)

const OrrComponentType orr_radar_type = {
    .name = "radar",
    .help = "Scans all round, and detects the platforms within its range with Gaussian errors",
    .size = sizeof(Radar),
    .fields = ORR_FIELDS(
        {RECEIVER_FIELD(range), .unit = "m", .required = true, .min = "1 m", .max = "1000000 km",
         .help = "The greatest distance at which it detects"},
        {ORR_FIELD(Radar, scan), .unit = ORR_TICKS, .fallback = "5 s", .min = "1 ms", .max = "1 d",
         .help = "The time from one scan to the next"},
        {ORR_FIELD(Radar, phase), .unit = ORR_TICKS, .min = "0", .max = "1 d",
         .help = "The time of the first scan; default: at random within one `scan`"},
        {ORR_FIELD(Radar, sees), .fallback = ORR_ROOT_CLASS,
         .help = "The class to which it subscribes"},
        {RECEIVER_RECORD(errors, error_fields), .help = "Standard deviations"},
        {RECEIVER_FIELD(horizon), .fallback = "true",
         .help = "Whether the earth hides what lies beyond the horizon or under the surface"},
        {RECEIVER_RECORD(equation, equation_fields),
         .help = "The radar equation; without it, all that is in range and in sight is detected"},
        {RECEIVER_FIELD(false_alarms), .min = "0", .max = "10000",
         .help = "In a scan, on average; default: those of `equation`, or none"},
        {RECEIVER_RECORD(clutter, clutter_fields), .help = "Echoes of the sea or the ground"},
        {ORR_FIELD(Radar, on), .fallback = "true", .help = "Whether it is on at first"}),
    .events = ORR_EVENTS([SCAN] = {"scan", ORR_AS(OrrHandler, scan), .process = true},
                         [PRECOMPUTE] = ORR_PROCESS(precompute, Contact *),
                         [SWITCH_ON] = {ORR_BARE_COMMAND(switch_on), .help = "Switches it on"},
                         [SWITCH_OFF] = {ORR_BARE_COMMAND(switch_off), .help = "Switches it off"}),
    .queries = ORR_QUERIES(
        {ORR_QUERY(contacts), .help = "What is truly within its range, with the distances"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Radar, scans), .help = "Scans, without those that it slept through"},
        {ORR_METRIC(Radar, in_range), .help = "Targets within its range, as a time average"},
        {ORR_METRIC(Radar, looks), .help = "Targets within its range, added up over the scans"},
        {ORR_METRIC(Radar, detections), .help = "Those that it detected"},
        {ORR_METRIC(Radar, false_alarms), .help = "Plots from noise"},
        {ORR_METRIC(Radar, clutter_returns), .help = "Plots from the surface"},
        {ORR_METRIC(Radar, range_error), .statistic = ORR_DEVIATION, .unit = "m",
         .help = "The standard deviation of the detections' errors in range"},
        {ORR_METRIC(Radar, range_rate_error), .statistic = ORR_DEVIATION, .unit = "m/s",
         .help = "The same in range rate"},
        {ORR_METRIC(Radar, angle_error), .statistic = ORR_DEVIATION, .unit = "rad",
         .help = "The same in direction, along one axis"}),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_platform_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .show = ORR_SHOW(show),
    .prefetch = ORR_PREFETCH(prefetch),
};
