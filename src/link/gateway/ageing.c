/* A state that is sent again later must say where the entity is by then, and when that is. */
#include "link/gateway/gateway.h"

#include "dis/exercise/state.h"

/* A sender whose timestamps are all 0 has no clock, and any other would make it look stale. */
uint32_t object_stamp_at(const RprObject *object, double now) {
    if (object->stamped == 0) return orr_dis_timestamp(orr_dis_now(), false);
    if (!object->stamp) return 0;
    return object->stamp + orr_dis_timestamp(now - object->stamped, false);
}

bool state_is_still(const OrrDisEntityState *state) {
    return state->appearance & ORR_DIS_FROZEN || state->algorithm == ORR_DIS_STATIC ||
           dis_is_stationary(state);
}

/* The acceleration is in the axes of the velocity, and 0 unless the algorithm uses it. */
void state_advance(OrrDisEntityState *state, double seconds) {
    if (seconds <= 0 || state_is_still(state)) return;
    OrrDisPose pose = orr_dis_reckon(state, seconds);
    state->location = pose.location;
    state->velocity = orr_dis_narrow(orr_plus(
        orr_dis_widen(state->velocity), orr_times(orr_dis_widen(state->acceleration), seconds)));
    if (orr_length(orr_dis_widen(state->angular_velocity)) == 0) return;
    OrrEuler angles = pose.orientation;
    state->orientation = (OrrDisAngles){(float)angles.psi, (float)angles.theta, (float)angles.phi};
}
