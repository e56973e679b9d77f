/* A platform is a point, so its attitude is that of its path: it faces where it goes, and an
 * aircraft banks as in a balanced turn. */
#include "models/dis/escort.h"

#define GRAVITY 9.80665
#define STEP 0.01   /* seconds, over which rates are measured */
#define MARGIN 0.98 /* of a threshold, for the rounding of times and of the PDU's numbers */

enum { PLATFORM = 1, AIR = 2, HALVINGS = 7, MOST_HALVINGS = 24 };

typedef struct Pose {
    OrrKinematics state;
    OrrAxes body;
} Pose;

static OrrVector unit(OrrVector vector) { return orr_times(vector, 1 / orr_length(vector)); }

static OrrAxes body_of(OrrDisAngles angles) {
    return orr_axes_of((OrrEuler){angles.psi, angles.theta, angles.phi});
}

static OrrVector up_at(OrrVector position) {
    position.z /= (1 - ORR_FLATTENING) * (1 - ORR_FLATTENING);
    return orr_length(position) > 0 ? unit(position) : (OrrVector){0, 0, 1};
}

/* Straight up or down a vehicle stays level, and anything else points that way. */
static OrrAxes face(OrrKinematics state, const OrrDisEntityState *known) {
    OrrVector up = up_at(state.position);
    double speed = orr_length(state.velocity);
    OrrVector ahead = speed > 0 ? orr_times(state.velocity, 1 / speed) : up;
    OrrVector right = orr_cross(ahead, up);
    if (orr_length(right) < 1e-3) {
        OrrAxes before = body_of(known->orientation);
        right = orr_cross(before.x, up);
        if (orr_length(right) < 1e-3) right = before.y;
        if (speed == 0 || known->entity_type.kind == PLATFORM) ahead = unit(orr_cross(up, right));
    }
    OrrVector down = unit(orr_cross(ahead, right));
    return (OrrAxes){ahead, orr_cross(down, ahead), down};
}

static Pose pose_at(const OrrSegment *segment, double time, const OrrDisEntityState *known) {
    Pose pose = {orr_segment_at(segment, time)};
    pose.body = face(pose.state, known);
    bool flies = known->entity_type.kind == PLATFORM && known->entity_type.domain == AIR;
    if (!flies || segment->kind != ORR_SEGMENT_LOITER || time >= segment->end) return pose;
    OrrVector inward = orr_minus(segment->loiter.centre, pose.state.position);
    double pull = segment->loiter.rate * segment->loiter.rate * orr_dot(inward, pose.body.y);
    pose.body.y = unit(orr_plus(orr_times(pose.body.y, GRAVITY), orr_times(pose.body.z, pull)));
    pose.body.z = orr_cross(pose.body.x, pose.body.y);
    return pose;
}

/* The last moment at which a segment still moves. */
static double before_end(const OrrSegment *segment, double time) {
    return fmin(time, nextafter(segment->end, -INFINITY));
}

/* Rates that would hardly show before the next heartbeat are left out, for a simpler algorithm. */
static void describe_rates(const Settings *settings, const OrrSegment *segment, double time,
                           const Pose *pose, OrrDisEntityState *state) {
    double step = before_end(segment, time + STEP) - time;
    if (step < STEP / 100) return;
    Pose next = pose_at(segment, time + step, state);
    const OrrAxes *from = &pose->body;
    OrrVector acceleration =
        orr_times(orr_minus(next.state.velocity, pose->state.velocity), 1 / step);
    OrrVector turn = {orr_dot(next.body.y, from->z) - orr_dot(next.body.z, from->y),
                      orr_dot(next.body.z, from->x) - orr_dot(next.body.x, from->z),
                      orr_dot(next.body.x, from->y) - orr_dot(next.body.y, from->x)};
    OrrVector spin = orr_times(turn, 0.5 / step);
    double span = settings->head.heartbeat;
    bool accelerates = orr_length(acceleration) * span * span > settings->thresholds.position;
    if (!accelerates && orr_length(spin) * span < settings->thresholds.orientation / 2) return;
    state->algorithm = ORR_DIS_RVW;
    state->acceleration = orr_dis_narrow(acceleration);
    state->angular_velocity = orr_dis_narrow(spin);
}

void describe_motion(const Settings *settings, OrrMotion motion, double time,
                     OrrDisEntityState *state) {
    const OrrSegment *segment = orr_segment_in_force(motion, time);
    Pose pose = pose_at(segment, time, state);
    bool moves = orr_length(pose.state.velocity) > 0;
    state->location = pose.state.position;
    state->velocity = orr_dis_narrow(pose.state.velocity);
    state->orientation = orr_dis_narrow_angles(orr_euler_of(&pose.body));
    state->acceleration = state->angular_velocity = (OrrDisVector){0};
    state->algorithm = moves ? ORR_DIS_FPW : ORR_DIS_STATIC;
    if (moves) describe_rates(settings, segment, time, &pose, state);
}

static bool is_within(const Thresholds *thresholds, const OrrSegment *segment, double time,
                      const OrrDisEntityState *state, double sent_at) {
    OrrDisPose believed = orr_dis_reckon(state, time - sent_at);
    Pose truth = pose_at(segment, time, state);
    double miss = orr_length(orr_minus(believed.location, truth.state.position));
    if (!(miss <= MARGIN * thresholds->position)) return false;
    OrrAxes body = orr_axes_of(believed.orientation);
    double trace = orr_dot(body.x, truth.body.x) + orr_dot(body.y, truth.body.y) +
                   orr_dot(body.z, truth.body.z);
    return (trace - 1) / 2 >= cos(MARGIN * thresholds->orientation);
}

/* Over a small part of a turn the error is convex, so it is greatest at one of the ends. */
double time_within_thresholds(const Thresholds *thresholds, OrrMotion motion, double time,
                              double most, const OrrDisEntityState *state, double sent_at) {
    const OrrSegment *segment = orr_segment_in_force(motion, time);
    if (time != sent_at && !is_within(thresholds, segment, time, state, sent_at)) return 0;
    double good = 0;
    double bad = most;
    if (segment->kind == ORR_SEGMENT_LOITER) bad = fmin(bad, 1 / fabs(segment->loiter.rate));
    double last = time < segment->end ? before_end(segment, time + bad) : time + bad;
    if (is_within(thresholds, segment, last, state, sent_at)) return bad;
    for (int i = 0; i < MOST_HALVINGS && bad - good > good / (1 << HALVINGS); i++) {
        double middle = (good + bad) / 2;
        *(is_within(thresholds, segment, time + middle, state, sent_at) ? &good : &bad) = middle;
    }
    return good;
}
