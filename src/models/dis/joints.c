/* Articulated parts. A platform is a point, so they are only for others to look at. */
#include "models/dis/escort.h"

enum { TURRET_AZIMUTH = 4096 + 11, GUN_ELEVATION = 4416 + 13, METRICS_IN_A_CLASS = 32 };

bool check_joints(OrrSetup *setup, const Guise *guise) {
    int before = guise->turret ? TURRET_JOINTS : 0;
    for (size_t i = 0; i < guise->parts.count; i++, before++) {
        const Joint *joint = &guise->parts.items[i];
        if (before == MOST_JOINTS)
            return orr_reject_at(setup, ORR_AT(*joint),
                                 "an Entity State holds %d parts; leave some out", MOST_JOINTS);
        if (joint->type % METRICS_IN_A_CLASS == 0)
            return orr_reject_at(setup, ORR_AT(joint->type),
                                 "this is only a class; add a metric to it, such as 1 for its "
                                 "position, 11 for its azimuth or 13 for its elevation");
        if (joint->on > before)
            return orr_reject_at(setup, ORR_AT(joint->on),
                                 "a part is carried by one before it; give at most %d", before);
    }
    return true;
}

uint8_t list_joints(const Escort *escort, OrrDisParameter joints[MOST_JOINTS]) {
    const Guise *guise = escort->part->guise;
    uint8_t count = 0;
    if (guise->turret) {
        for (int i = 0; i < TURRET_JOINTS; i++)
            joints[count++] = (OrrDisParameter){.articulation = escort->aim[i]};
        joints[TURRET].articulation.type = TURRET_AZIMUTH;
        joints[GUN].articulation.type = GUN_ELEVATION;
        joints[GUN].articulation.attached_to = TURRET + 1;
    }
    for (size_t i = 0; i < guise->parts.count; i++) {
        const Joint *joint = &guise->parts.items[i];
        joints[count++] = (OrrDisParameter){
            .articulation = {0, (uint16_t)joint->on, (uint32_t)joint->type, (float)joint->value}};
    }
    return count;
}

void lay_gun(const OrrContext *sim, Escort *escort, const OrrFire *fire) {
    OrrDisPose pose = orr_dis_reckon(&escort->sent, seconds_now(sim) - escort->sent_at);
    OrrAxes body = orr_axes_of(pose.orientation);
    OrrVector line = orr_into_axes(&body, orr_minus(fire->aim.position, fire->from));
    double angles[] = {
        [TURRET] = atan2(line.y, line.x), [GUN] = atan2(-line.z, hypot(line.x, line.y))};
    for (int i = 0; i < TURRET_JOINTS; i++) {
        escort->aim[i].change++;
        escort->aim[i].value = (float)angles[i];
    }
}
