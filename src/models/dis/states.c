/* From others' Entity States to outsiders. */
#include "models/dis/service.h"

#include <string.h>

/* An entity that turns in its own axes is followed by so many parabolas, of so many seconds. */
enum { ARCS = 8 };
#define ARC_TIME 2.0

/* In metres: news that is no further than this from what is believed moves nothing. */
#define NO_NEWS 0.01

enum { MUNITION = 2, LIFE_FORM = 3, ENVIRONMENTAL = 4, RADIO = 7, DAMAGE_SHIFT = 3 };

static Sort sort_of(const Service *service, OrrDisEntityType type) {
    const Settings *settings = &service->settings;
    for (size_t i = 0; i < settings->outside.count; i++)
        if (orr_dis_fits(settings->outside.items[i].pattern, type))
            return settings->outside.items[i];
    Sort sort = {.cross_section = 10,
                 .height = 10,
                 .ignored = type.kind == ENVIRONMENTAL || type.kind == RADIO,
                 .object_class = service->root};
    if (type.kind == MUNITION || type.kind == LIFE_FORM) {
        sort.cross_section = type.kind == MUNITION ? 0.1 : 1;
        sort.height = 2;
    }
    return sort;
}

/* Motion */

static OrrKinematics reckon(const OrrDisEntityState *state, double elapsed) {
    OrrDisPose pose = orr_dis_reckon(state, elapsed);
    return (OrrKinematics){pose.location, pose.velocity};
}

static bool follow_arcs(OrrContext *sim, OrrOutsider *outsider, const OrrDisEntityState *state) {
    OrrSegment segments[ARCS + 1];
    double now = seconds_now(sim);
    OrrKinematics from = reckon(state, 0);
    for (int i = 0; i < ARCS; i++) {
        OrrVector half = orr_minus(reckon(state, (i + 0.5) * ARC_TIME).position, from.position);
        OrrKinematics to = reckon(state, (i + 1) * ARC_TIME);
        OrrVector whole = orr_minus(to.position, from.position);
        from.velocity = orr_times(orr_minus(orr_times(half, 4), whole), 1 / ARC_TIME);
        OrrVector acceleration =
            orr_times(orr_minus(whole, orr_times(half, 2)), 4 / (ARC_TIME * ARC_TIME));
        segments[i] = orr_accelerated_segment(from, acceleration, now, ARC_TIME);
        now = segments[i].end;
        from = to;
    }
    segments[ARCS] = orr_straight_segment(from.position, from.velocity, now, INFINITY);
    return orr_move_outsider(sim, outsider, (OrrMotion){ARCS + 1, segments});
}

static bool is_believed(OrrContext *sim, const Service *service, const OrrOutsider *outsider,
                        OrrKinematics state) {
    OrrMotion motion =
        orr_get_motion(sim, orr_outsider_object(outsider), service->root->attributes);
    if (motion.count != 1) return false;
    OrrKinematics believed = orr_motion_at(motion, seconds_now(sim));
    return orr_length(orr_minus(believed.position, state.position)) <= NO_NEWS &&
           orr_length(orr_minus(believed.velocity, state.velocity)) == 0;
}

/* False if the state is impossible. */
static bool move(OrrContext *sim, const Service *service, OrrOutsider *outsider,
                 const OrrDisEntityState *state, bool *stands) {
    OrrKinematics now = reckon(state, 0);
    OrrVector acceleration = orr_minus(reckon(state, 1).velocity, now.velocity);
    bool steady = orr_length(acceleration) == 0;
    *stands = steady && orr_length(now.velocity) == 0;
    if (steady && is_believed(sim, service, outsider, now)) return true;
    if (!steady && (state->algorithm == ORR_DIS_RPB || state->algorithm == ORR_DIS_RVB))
        return follow_arcs(sim, outsider, state);
    return orr_reckon_outsider(sim, outsider, now, acceleration);
}

/* Attributes */

static bool is_same_type(OrrDisEntityType first, OrrDisEntityType second) {
    return orr_dis_fits((OrrDisPattern){first, UINT8_MAX}, second);
}

static bool looks_the_same(const OrrDisEntityState *first, const OrrDisEntityState *second) {
    return first->force == second->force && is_same_type(first->entity_type, second->entity_type) &&
           !((first->appearance ^ second->appearance) & ORR_DIS_DAMAGE) &&
           memcmp(&first->marking, &second->marking, sizeof first->marking) == 0;
}

static void describe(OrrContext *sim, const Service *service, OrrOutsider *outsider,
                     const OrrDisEntityState *state) {
    const OrrPlatformAttributes *attributes = orr_outside_attributes(service->outside);
    OrrObject *object = orr_edit_outsider(sim, outsider);
    Sort sort = sort_of(service, state->entity_type);
    orr_put_text(sim, object, attributes->side,
                 service->settings.side_of_force[state->force <= LAST_FORCE ? state->force : 0]);
    orr_put_integer(sim, object, attributes->damage,
                    (state->appearance & ORR_DIS_DAMAGE) >> DAMAGE_SHIFT);
    orr_put_number(sim, object, attributes->cross_section, sort.cross_section);
    orr_put_number(sim, object, attributes->height, sort.height);
    orr_put_text(sim, object, service->marking, orr_dis_marking_text(&state->marking).text);
    orr_put_text(sim, object, service->entity_type,
                 orr_dis_entity_type_text(state->entity_type).text);
}

/* Coming and going */

/* After a whole timeout, the sender may as well have started again with another clock. */
static bool is_overtaken(const OrrContext *sim, const Service *service, uint32_t timestamp,
                         uint32_t latest, OrrTime heard) {
    return (timestamp & 1) == (latest & 1) && orr_dis_elapsed(latest, timestamp) < 0 &&
           orr_now(sim) - heard < service->settings.timeout;
}

/* A straggler is only a moment late, whereas a program that starts again sets its clock back. */
static bool has_just_left(const OrrContext *sim, const Service *service, uint64_t key,
                          uint32_t timestamp) {
    for (size_t i = 0; i < KEPT_DEPARTURES && i < service->departure_count; i++) {
        const Departure *departure = &service->departures[i];
        if (departure->key == key && orr_to_seconds(sim, orr_now(sim) - departure->time) < 1 &&
            is_overtaken(sim, service, timestamp, departure->timestamp, departure->time))
            return true;
    }
    return false;
}

static OrrOutsider *admit(OrrContext *sim, Service *service, const OrrDisPdu *pdu) {
    const OrrDisEntityState *state = &pdu->entity_state;
    if (pdu->type != ORR_DIS_ENTITY_STATE || state->appearance & ORR_DIS_DEACTIVATED) return NULL;
    Sort sort = sort_of(service, state->entity_type);
    if (sort.ignored) return NULL;
    if (has_just_left(sim, service, key_of(state->entity), pdu->timestamp)) {
        orr_count(sim, &service->stale, 1);
        return NULL;
    }
    return orr_add_outsider(sim, service->outside, key_of(state->entity), sort.object_class);
}

static OrrDisEntityState state_after(const Known *known, const OrrDisPdu *pdu) {
    OrrDisEntityState state = pdu->type == ORR_DIS_ENTITY_STATE ? pdu->entity_state : known->state;
    state.parameter_count = 0;
    state.parameters = NULL;
    if (pdu->type == ORR_DIS_ENTITY_STATE) return state;
    const OrrDisEntityStateUpdate *update = &pdu->entity_state_update;
    state.velocity = update->velocity;
    state.location = update->location;
    state.orientation = update->orientation;
    state.appearance = update->appearance;
    return state;
}

static void update(OrrContext *sim, Service *service, OrrOutsider *outsider, const OrrDisPdu *pdu,
                   bool is_new) {
    const Settings *settings = &service->settings;
    Known *known = outsider->user;
    OrrDisEntityState state = state_after(known, pdu);
    bool stands = false;
    if (state.appearance & ORR_DIS_DEACTIVATED) {
        service->departures[service->departure_count++ % KEPT_DEPARTURES] =
            (Departure){outsider->key, orr_now(sim), pdu->timestamp};
        orr_remove_outsider(sim, outsider);
    } else if (move(sim, service, outsider, &state, &stands)) {
        if (is_new || !looks_the_same(&known->state, &state))
            describe(sim, service, outsider, &state);
        *known = (Known){state, pdu->timestamp, orr_now(sim)};
        bool patient = stands && (pdu->version >= 7 || state.appearance & ORR_DIS_FROZEN);
        orr_keep_outsider(sim, outsider,
                          patient ? settings->stationary_timeout : settings->timeout);
    } else {
        orr_count(sim, &service->damaged, 1);
        if (is_new) orr_remove_outsider(sim, outsider);
    }
}

/* An object keeps its class, so an entity that becomes another sort is another object. */
static bool has_changed_sort(const Service *service, const OrrOutsider *outsider,
                             const OrrDisPdu *pdu) {
    const Known *known = outsider->user;
    OrrDisEntityType type = pdu->entity_state.entity_type;
    if (pdu->type != ORR_DIS_ENTITY_STATE || is_same_type(known->state.entity_type, type))
        return false;
    Sort sort = sort_of(service, type);
    return sort.ignored || sort.object_class != orr_outsider_object(outsider)->object_class;
}

void hear_of_state(OrrContext *sim, Service *service, const OrrDisPdu *pdu) {
    OrrOutsider *outsider = orr_find_outsider(service->outside, key_of(pdu->entity_state.entity));
    const Known *known = outsider ? outsider->user : NULL;
    orr_count(sim, &service->states, 1);
    if (known && is_overtaken(sim, service, pdu->timestamp, known->timestamp, known->accepted)) {
        orr_count(sim, &service->stale, 1);
        return;
    }
    if (known && has_changed_sort(service, outsider, pdu)) {
        orr_remove_outsider(sim, outsider);
        known = NULL;
    }
    if (!known) outsider = admit(sim, service, pdu);
    if (outsider) update(sim, service, outsider, pdu, !known);
}
