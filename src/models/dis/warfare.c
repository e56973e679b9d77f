/* Fire, Detonation and Emission. A munition sends the first two itself, and its number is the
 * event's, so nobody has to count events for the whole model. */
#include "models/dis/escort.h"

enum { MISSED_IN_END_GAME = 32 };

static OrrDisEventId event_of(const Escort *escort) {
    return (OrrDisEventId){escort->id.site, escort->id.application, escort->id.entity};
}

/* Also at the end of its last segment, where it would stand still. */
static OrrKinematics flight_of(OrrContext *sim, const OrrPlatform *munition) {
    OrrMotion motion = orr_own_motion(sim, munition->proxies);
    const OrrSegment *segment = orr_segment_in_force(motion, seconds_now(sim));
    return orr_segment_at(segment, fmin(seconds_now(sim), nextafter(segment->end, -INFINITY)));
}

OrrDisPdu orr_complete_fire(OrrContext *sim, const OrrPlatform *munition, OrrDisPdu shot,
                            const OrrFire *fire) {
    OrrKinematics flight = flight_of(sim, munition);
    shot.fire.location = flight.position;
    shot.fire.velocity = orr_dis_narrow(flight.velocity);
    shot.fire.range = (float)orr_length(orr_minus(fire->aim.position, fire->from));
    return shot;
}

/* A miss by chance must not pass for a burst beside the target, which its owner would count. */
static OrrDisResult result_of(const OrrDetonation *blast) {
    if (blast->damage == 0) return ORR_DIS_DUD;
    if (blast->hits) return ORR_DIS_ENTITY_IMPACT;
    return blast->exposed ? (OrrDisResult)MISSED_IN_END_GAME : ORR_DIS_DETONATED;
}

OrrDisPdu orr_complete_detonation(OrrContext *sim, const OrrPlatform *munition, OrrDisPdu shot,
                                  const OrrDetonation *blast) {
    OrrDisSimulation simulation = {.exercise = shot.exercise, .version = shot.version};
    shot.fire.velocity = orr_dis_narrow(flight_of(sim, munition).velocity);
    return orr_dis_detonation(&simulation, &shot, blast->position, result_of(blast), NULL,
                              seconds_now(sim));
}

static OrrDisPdu shot_of(OrrContext *sim, const Escort *escort, uint32_t shooter, uint64_t target) {
    const Part *part = escort->part;
    OrrDisPdu pdu = orr_dis_pdu(&part->settings->simulation, ORR_DIS_FIRE, seconds_now(sim));
    pdu.fire =
        (OrrDisFire){dis_id_of(part->settings, shooter),
                     dis_id_of(part->settings, target),
                     part->guise->sent ? escort->id : (OrrDisId){0},
                     event_of(escort),
                     .munition_type = part->type,
                     .burst = {(uint16_t)part->guise->warhead, (uint16_t)part->guise->fuse, 1}};
    return pdu;
}

void tell_of_fire(OrrContext *sim, const Escort *escort, const OrrFire *fire) {
    OrrDisPdu shot = shot_of(sim, escort, fire->shooter, fire->target);
    OrrDisPdu pdu = orr_complete_fire(sim, escort->platform, shot, fire);
    emit_pdu(sim, &pdu);
}

void tell_of_detonation(OrrContext *sim, const Escort *escort, const OrrDetonation *blast) {
    OrrDisPdu shot = shot_of(sim, escort, blast->shooter, blast->target);
    OrrDisPdu pdu = orr_complete_detonation(sim, escort->platform, shot, blast);
    emit_pdu(sim, &pdu);
}

bool tell_of_emission(OrrContext *sim, Escort *escort) {
    const Part *part = escort->part;
    OrrRadiation radiation;
    orr_describe_radars(sim, escort->platform, &part->guise->outfit, &escort->antennas, &radiation);
    if (!radiation.any && !escort->emits) return false;
    OrrDisPdu pdu = orr_dis_pdu(&part->settings->simulation, ORR_DIS_EMISSION, seconds_now(sim));
    pdu.emission = (OrrDisEmission){escort->id, event_of(escort),
                                    .system_count = (uint8_t)escort->antennas.count,
                                    .systems = radiation.systems};
    emit_pdu(sim, &pdu);
    orr_count(sim, &escort->emissions, 1);
    return radiation.any;
}
