/* `witness` tells a test what its entity does and sees. `drifter` moves as a tracker expects its
 * targets to, and `judge` weighs detections against the truth. */
#include "witness.h"

#include <orrery/orrery.h>

typedef struct Witness {
    double range;
    double manoeuvre;
    OrrLink link;
    OrrPlatform *platform;
    OrrSubscription subscription;
    OrrStream stream;
    OrrTally range_error;
    OrrTally range_rate_error;
    OrrTally sideways_error;
    OrrTally upward_error;
    OrrTally within_one;
    OrrTally ghost_altitude;
} Witness;

static void emit_seen(OrrContext *sim, const char *channel, OrrTime period, uint64_t targets) {
    orr_emit(sim, channel, &(Seen){sim->entity, period, targets}, sizeof(Seen));
}

static void take_move(OrrContext *sim, const Witness *witness, const void *nothing) {
    (void)nothing;
    OrrMotion motion = orr_own_motion(sim, witness->platform->proxies);
    Moved moved = {sim->entity, motion.count};
    memcpy(moved.segments, motion.segments, motion.count * sizeof(OrrSegment));
    orr_emit(sim, "motion", &moved, sizeof moved);
}

static void take_scan(OrrContext *sim, const Witness *witness, const OrrScan *scan) {
    (void)witness;
    uint64_t targets = 0;
    for (size_t i = 0; i < scan->count; i++) {
        uint64_t bit = UINT64_C(1) << scan->detections[i].truth.target;
        if (targets & bit) orr_fail(sim, "saw a target twice");
        targets |= bit;
    }
    emit_seen(sim, "scan", scan->period, targets);
}

static void tick(OrrContext *sim, const Witness *witness, const void *nothing) {
    (void)nothing;
    uint64_t targets = 0;
    for (const OrrProxy *proxy = NULL; (proxy = orr_next_proxy(&witness->subscription, proxy));)
        targets |= UINT64_C(1) << orr_proxy_id(proxy);
    emit_seen(sim, "held", 0, targets);
    orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 1), NULL, 0);
}

/* Its name must come before that of the motion. */
static void start_witness(OrrContext *sim, Witness *witness) {
    witness->platform = orr_platform(sim, &witness->link);
    orr_listen(sim, &witness->platform->moves, ORR_LISTENER(take_move), witness);
    orr_listen(sim, &witness->platform->scans, ORR_LISTENER(take_scan), witness);
    if (witness->range == 0) return;
    orr_subscribe(sim, witness->platform->proxies, &witness->subscription, witness);
    orr_send(sim, orr_port(sim, 0), 0, NULL, 0);
}

static bool prepare(OrrSetup *setup, Witness *witness) {
    witness->link = orr_sibling_of_type(setup, &orr_platform_type);
    witness->subscription =
        (OrrSubscription){orr_find_class(setup, ORR_AT(*witness), ORR_ROOT_CLASS), witness->range};
    return witness->range == 0 || orr_prepare_subscription(setup, &witness->subscription);
}

static OrrVector normal_vector(OrrStream *stream, double deviation) {
    double x = orr_normal(stream);
    double y = orr_normal(stream);
    return orr_times((OrrVector){x, y, orr_normal(stream)}, deviation);
}

/* Steps of a tenth of a second stand for white noise in the acceleration. */
static void drift(OrrContext *sim, Witness *witness, const void *nothing) {
    (void)nothing;
    OrrKinematics state = {{ORR_EQUATORIAL_RADIUS + 20e3, 30e3, 20e3}, {0, -100, 80}};
    if (orr_now(sim) > 0) state = orr_platform_state(sim, witness->platform);
    OrrVector kick = normal_vector(&witness->stream, witness->manoeuvre * sqrt(0.1));
    OrrSegment segment = orr_straight_segment(state.position, orr_plus(state.velocity, kick),
                                              orr_to_seconds(sim, orr_now(sim)), INFINITY);
    orr_move_platform(sim, witness->platform, (OrrMotion){1, &segment});
    if (witness->manoeuvre > 0) orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 0.1), NULL, 0);
}

static void start_drifter(OrrContext *sim, Witness *witness) {
    witness->platform = orr_platform(sim, &witness->link);
    witness->stream = orr_stream(sim, "drift");
    drift(sim, witness, NULL);
}

static bool prepare_drifter(OrrSetup *setup, Witness *witness) {
    return prepare(setup, witness) && orr_prepare_motion(setup, 1000);
}

/* The errors in direction are taken in azimuth and elevation, which the radar knows nothing of. */
static void judge_scan(OrrContext *sim, Witness *witness, const OrrScan *scan) {
    OrrAxes axes = orr_east_north_up(orr_geodetic(scan->sensor.position)).axes;
    for (const OrrDetection *seen = scan->detections; seen < scan->detections + scan->count;
         seen++) {
        OrrVector place = orr_plus(scan->sensor.position, orr_times(seen->direction, seen->range));
        if (seen->truth.target == ORR_NO_TARGET) {
            orr_tally(sim, &witness->ghost_altitude, fabs(orr_geodetic(place).height));
            continue;
        }
        OrrVector offset = orr_minus(seen->truth.state.position, scan->sensor.position);
        OrrVector drift = orr_minus(seen->truth.state.velocity, scan->sensor.velocity);
        double range = orr_length(offset);
        OrrVector truly = orr_into_axes(&axes, orr_times(offset, 1 / range));
        OrrVector perceived = orr_into_axes(&axes, seen->direction);
        double turn = atan2(perceived.x, perceived.y) - atan2(truly.x, truly.y);
        orr_tally(sim, &witness->range_error, seen->range - range);
        orr_tally(sim, &witness->within_one, fabs(seen->range - range) < scan->errors.range);
        orr_tally(sim, &witness->range_rate_error,
                  seen->range_rate - orr_dot(offset, drift) / range);
        orr_tally(sim, &witness->sideways_error, remainder(turn, 2 * ORR_PI) * cos(asin(truly.z)));
        orr_tally(sim, &witness->upward_error, asin(perceived.z) - asin(truly.z));
    }
}

static void start_judge(OrrContext *sim, Witness *witness) {
    orr_listen(sim, &orr_platform(sim, &witness->link)->scans, ORR_LISTENER(judge_scan), witness);
}

static const OrrField fields[] = {{ORR_FIELD(Witness, range), .unit = "m"},
                                  {ORR_FIELD(Witness, manoeuvre), .unit = "m/s^2"},
                                  {0}};

#define COMMON .size = sizeof(Witness), .fields = fields, .companion = &orr_platform_type
#define SPREAD(member)                                                                             \
    {ORR_METRIC(Witness, member), .statistic = ORR_DEVIATION}, {                                   \
        ORR_METRIC_OF(#member "_mean", Witness, member)                                            \
    }

static const OrrComponentType witness_type = {
    "witness", COMMON, .events = ORR_EVENTS(ORR_EVENT(tick, 0)), .prepare = ORR_PREPARE(prepare),
    .start = ORR_START(start_witness)};

static const OrrComponentType drifter_type = {
    "drifter", COMMON, .events = ORR_EVENTS(ORR_EVENT(drift, 0)),
    .prepare = ORR_PREPARE(prepare_drifter), .start = ORR_START(start_drifter)};

static const OrrComponentType judge_type = {
    "judge", COMMON,
    .metrics = ORR_METRICS(SPREAD(range_error), SPREAD(range_rate_error), SPREAD(sideways_error),
                           SPREAD(upward_error), {ORR_METRIC(Witness, within_one)},
                           {ORR_METRIC(Witness, ghost_altitude)}),
    .prepare = ORR_PREPARE(prepare), .start = ORR_START(start_judge)};

ORR_EXPORT_TYPES(&witness_type, &drifter_type, &judge_type);
