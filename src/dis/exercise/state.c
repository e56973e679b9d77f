/* Dead reckoning, and local coordinates. */
#include "dis/exercise/state.h"

#include "base/hash.h"

enum { LARGEST_STATE = 144 + 16 * UINT8_MAX };

/* Under this angle the closed forms cancel badly, and their series are exact enough. */
static const double small_turn = 1e-3;

typedef struct Traits {
    bool moves;
    bool accelerates;
    bool rotates;
    bool in_body_axes;
} Traits;

static Traits traits_of(int algorithm) {
    static const Traits all[] = {
        [ORR_DIS_FPW] = {true, false, false, false}, [ORR_DIS_RPW] = {true, false, true, false},
        [ORR_DIS_RVW] = {true, true, true, false},   [ORR_DIS_FVW] = {true, true, false, false},
        [ORR_DIS_FPB] = {true, false, false, true},  [ORR_DIS_RPB] = {true, false, true, true},
        [ORR_DIS_RVB] = {true, true, true, true},    [ORR_DIS_FVB] = {true, true, false, true}};
    return all[algorithm <= ORR_DIS_FVB ? algorithm : 0];
}

static Traits traits_now(const OrrDisEntityState *state) {
    return traits_of(state->appearance & ORR_DIS_FROZEN ? ORR_DIS_STATIC : state->algorithm);
}

/* The linear map v -> along * w (w . v) + same * v + across * (w x v), for the spin w. */
typedef struct Blend {
    double along;
    double same;
    double across;
} Blend;

static OrrVector apply(Blend blend, OrrVector spin, OrrVector vector) {
    OrrVector along = orr_times(spin, blend.along * orr_dot(spin, vector));
    OrrVector across = orr_times(orr_cross(spin, vector), blend.across);
    return orr_plus(orr_plus(along, across), orr_times(vector, blend.same));
}

/* The turn since the state, its integral over time, and the integral of time times the turn. */
typedef struct Turn {
    Blend rotation;
    Blend first;
    Blend second;
} Turn;

static Turn turn_of(double rate, double t) {
    double x = rate * t;
    double t2 = t * t;
    if (fabs(x) < small_turn) {
        return (Turn){{t2 / 2, 1 - x * x / 2, t * (1 - x * x / 6)},
                      {t2 * t / 6, t * (1 - x * x / 6), t2 / 2},
                      {t2 * t2 / 8, t2 * (0.5 - x * x / 8), t2 * t / 3}};
    }
    double sine = sin(x);
    double half_sine = sin(x / 2);
    double versine = 2 * half_sine * half_sine;
    double cosine = 1 - versine;
    double rate2 = rate * rate;
    double swept = x * sine - versine;
    return (Turn){{versine / rate2, cosine, sine / rate},
                  {(x - sine) / (rate2 * rate), sine / rate, versine / rate2},
                  {(x * x / 2 - swept) / (rate2 * rate2), swept / rate2,
                   (sine - x * cosine) / (rate2 * rate)}};
}

static OrrEuler angles_of(const OrrDisEntityState *state) {
    return (OrrEuler){state->orientation.psi, state->orientation.theta, state->orientation.phi};
}

OrrAxes dis_body(const OrrDisEntityState *state) { return orr_axes_of(angles_of(state)); }

DisMotion dis_motion(const OrrDisEntityState *state, double elapsed) {
    const OrrVector none = {0};
    Traits traits = traits_now(state);
    OrrVector velocity = traits.moves ? orr_dis_widen(state->velocity) : none;
    OrrVector acceleration = traits.accelerates ? orr_dis_widen(state->acceleration) : none;
    OrrVector spin = traits.rotates ? orr_dis_widen(state->angular_velocity) : none;
    Turn turn = turn_of(orr_length(spin), elapsed);
    OrrAxes body = dis_body(state);

    DisMotion motion = {.velocity = orr_plus(velocity, orr_times(acceleration, elapsed))};
    motion.body.x = orr_from_axes(&body, apply(turn.rotation, spin, (OrrVector){1, 0, 0}));
    motion.body.y = orr_from_axes(&body, apply(turn.rotation, spin, (OrrVector){0, 1, 0}));
    motion.body.z = orr_cross(motion.body.x, motion.body.y);
    OrrVector way = orr_times(orr_plus(velocity, motion.velocity), elapsed / 2);
    if (traits.in_body_axes) {
        way = orr_plus(apply(turn.first, spin, velocity), apply(turn.second, spin, acceleration));
        way = orr_from_axes(&body, way);
        motion.velocity = orr_from_axes(&motion.body, motion.velocity);
    }
    motion.location = orr_plus(state->location, way);
    return motion;
}

OrrDisPose orr_dis_reckon(const OrrDisEntityState *state, double elapsed) {
    DisMotion motion = dis_motion(state, elapsed);
    bool turned = traits_now(state).rotates && elapsed != 0;
    return (OrrDisPose){motion.location, motion.velocity,
                        turned ? orr_euler_of(&motion.body) : angles_of(state)};
}

OrrDisEntityState orr_dis_advance(const OrrDisEntityState *state, double elapsed) {
    OrrDisPose pose = orr_dis_reckon(state, elapsed);
    OrrDisEntityState later = *state;
    later.location = pose.location;
    later.orientation = orr_dis_narrow_angles(pose.orientation);
    if (!traits_now(state).accelerates) return later;
    OrrVector gain = orr_times(orr_dis_widen(state->acceleration), elapsed);
    later.velocity = orr_dis_narrow(orr_plus(orr_dis_widen(state->velocity), gain));
    return later;
}

double dis_likeness(const OrrAxes *one, const OrrAxes *other) {
    double trace =
        orr_dot(one->x, other->x) + orr_dot(one->y, other->y) + orr_dot(one->z, other->z);
    return (trace - 1) / 2;
}

static bool is_zero(OrrDisVector vector) { return vector.x == 0 && vector.y == 0 && vector.z == 0; }

OrrDisAlgorithm dis_simplest_algorithm(const OrrDisEntityState *state) {
    bool rotates = !is_zero(state->angular_velocity);
    if (!is_zero(state->acceleration)) return rotates ? ORR_DIS_RVW : ORR_DIS_FVW;
    if (rotates) return ORR_DIS_RPW;
    return is_zero(state->velocity) ? ORR_DIS_STATIC : ORR_DIS_FPW;
}

bool dis_is_stationary(const OrrDisEntityState *state) {
    return dis_simplest_algorithm(state) == ORR_DIS_STATIC;
}

uint64_t dis_digest(const OrrDisEntityState *state) {
    uint64_t words[LARGEST_STATE / sizeof(uint64_t)];
    OrrError error;
    OrrDisPdu pdu = {.type = ORR_DIS_ENTITY_STATE, .entity_state = *state};
    size_t count = orr_dis_encode(&pdu, words, sizeof words, &error) / sizeof words[0];
    uint64_t digest = 0;
    for (size_t i = 0; i < count; i++) digest = hash_word(digest + words[i]);
    return digest;
}

static bool is_same_part(const OrrDisParameter *one, const OrrDisParameter *other) {
    if (one->kind != other->kind) return false;
    if (one->kind == 0) return one->articulation.type == other->articulation.type;
    return one->kind != 1 || one->attachment.station == other->attachment.station;
}

OrrDisEntityState dis_merge_update(const OrrDisEntityState *known,
                                   const OrrDisEntityStateUpdate *update,
                                   OrrDisParameter *parameters) {
    OrrDisEntityState state = *known;
    state.velocity = update->velocity;
    state.location = update->location;
    state.orientation = update->orientation;
    state.appearance = update->appearance;
    state.parameters = parameters;
    for (size_t i = 0; i < known->parameter_count; i++) parameters[i] = known->parameters[i];
    for (size_t i = 0; i < update->parameter_count; i++) {
        size_t place = 0;
        const OrrDisParameter *news = &update->parameters[i];
        while (place < state.parameter_count && !is_same_part(&parameters[place], news)) place++;
        if (place == UINT8_MAX) continue;
        if (place == state.parameter_count) state.parameter_count++;
        parameters[place] = *news;
    }
    return state;
}

void orr_dis_place(OrrDisEntityState *state, const OrrLocalFrame *frame, const OrrDisLocal *local) {
    OrrEuler angles = orr_euler_at(orr_geodetic(frame->origin), local->attitude);
    OrrVector velocity = orr_from_axes(&frame->axes, local->velocity);
    OrrVector acceleration = orr_from_axes(&frame->axes, local->acceleration);
    Traits traits = traits_of(state->algorithm);
    if (traits.in_body_axes) {
        OrrAxes body = orr_axes_of(angles);
        velocity = orr_into_axes(&body, velocity);
        acceleration = orr_into_axes(&body, acceleration);
    }
    if (traits.in_body_axes && traits.rotates) {
        /* Turning the velocity accounts for this part. */
        OrrVector turning = orr_cross(orr_dis_widen(state->angular_velocity), velocity);
        acceleration = orr_minus(acceleration, turning);
    }
    state->location = orr_from_local(frame, local->position);
    state->orientation = orr_dis_narrow_angles(angles);
    state->velocity = orr_dis_narrow(velocity);
    state->acceleration = orr_dis_narrow(acceleration);
}

OrrDisLocal orr_dis_local(const OrrLocalFrame *frame, const OrrDisPose *pose) {
    return (OrrDisLocal){.position = orr_to_local(frame, pose->location),
                         .velocity = orr_into_axes(&frame->axes, pose->velocity),
                         .attitude =
                             orr_attitude_at(orr_geodetic(frame->origin), pose->orientation)};
}
