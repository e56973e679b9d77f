#include "dis/exercise/clock.h"
#include "dis/exercise/state.h"

/* The low bits of an articulation's type say what it measures. */
enum { METRIC_MASK = 31, AZIMUTH = 11 };

/* Steps that add up to a heartbeat may fall short of it by a rounding. */
static const double time_slack = 1e-6;

static bool is_watched(const OrrDisEntityState *state, size_t index) {
    return index < ORR_DIS_WATCHED_PARTS && state->parameters[index].kind == 0;
}

/* Of all that is sent whenever it changes. */
static uint64_t digest_without_motion(const OrrDisEntityState *state) {
    OrrDisParameter parameters[UINT8_MAX];
    for (size_t i = 0; i < state->parameter_count; i++) {
        parameters[i] = state->parameters[i];
        if (!is_watched(state, i)) continue;
        parameters[i].articulation.value = 0;
        parameters[i].articulation.change = 0;
    }
    return dis_digest(&(OrrDisEntityState){.entity = state->entity,
                                           .force = state->force,
                                           .entity_type = state->entity_type,
                                           .alternative_type = state->alternative_type,
                                           .appearance = state->appearance,
                                           .algorithm = state->algorithm,
                                           .marking = state->marking,
                                           .capabilities = state->capabilities,
                                           .parameter_count = state->parameter_count,
                                           .parameters = parameters});
}

static double angle_threshold(const OrrDisPublisher *publisher) {
    return dis_or(publisher->thresholds.orientation, 3 * ORR_DEGREE);
}

static bool a_part_has_moved(const OrrDisPublisher *publisher, const OrrDisEntityState *state) {
    for (size_t i = 0; i < state->parameter_count; i++) {
        if (!is_watched(state, i)) continue;
        const OrrDisArticulation *part = &state->parameters[i].articulation;
        double change = (double)part->value - publisher->parts[i];
        bool moved = (part->type & METRIC_MASK) >= AZIMUTH
                         ? fabs(remainder(change, 2 * ORR_PI)) > angle_threshold(publisher)
                         : fabs(change) > dis_or(publisher->thresholds.part, 0.1);
        if (moved) return true;
    }
    return false;
}

static bool has_strayed(const OrrDisPublisher *publisher, const OrrDisEntityState *state,
                        double elapsed) {
    DisMotion believed = dis_motion(&publisher->state, elapsed);
    OrrAxes body = dis_body(state);
    double distance = orr_length(orr_minus(believed.location, state->location));
    return distance > dis_or(publisher->thresholds.position, 1) ||
           dis_likeness(&believed.body, &body) < cos(fmin(angle_threshold(publisher), ORR_PI));
}

static bool is_due(const OrrDisPublisher *publisher, const OrrDisEntityState *state, double now) {
    /* Once it is known to be gone, there is nothing to keep up. */
    if (state->appearance & ORR_DIS_DEACTIVATED) return false;
    double elapsed = now - publisher->time;
    double heartbeat = dis_or(publisher->thresholds.heartbeat, 5);
    if (dis_is_stationary(&publisher->state)) {
        heartbeat = dis_or(publisher->thresholds.stationary_heartbeat, heartbeat);
    }
    return fabs(elapsed) >= heartbeat - time_slack || has_strayed(publisher, state, elapsed) ||
           a_part_has_moved(publisher, state);
}

bool orr_dis_publish(OrrDisPublisher *publisher, const OrrDisSimulation *simulation,
                     const OrrDisEntityState *state, double now, OrrDisPdu *pdu) {
    uint64_t digest = digest_without_motion(state);
    if (publisher->sent && digest == publisher->digest && !is_due(publisher, state, now)) {
        return false;
    }
    publisher->steps = publisher->sent ? dis_steps_after(publisher->steps, now) : dis_steps(now);
    publisher->sent++;
    publisher->time = now;
    publisher->digest = digest;
    for (size_t i = 0; i < state->parameter_count; i++) {
        if (is_watched(state, i)) publisher->parts[i] = state->parameters[i].articulation.value;
    }
    *pdu = orr_dis_pdu(simulation, ORR_DIS_ENTITY_STATE, now);
    pdu->timestamp = dis_stamp(publisher->steps, simulation->absolute_time);
    pdu->entity_state = *state;
    if (!state->algorithm) pdu->entity_state.algorithm = (uint8_t)dis_simplest_algorithm(state);
    publisher->state = pdu->entity_state;
    publisher->state.parameter_count = 0;
    publisher->state.parameters = NULL;
    return true;
}
