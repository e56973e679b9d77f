/* When a platform's state goes out. Its motion is known ahead, so the moment at which others' dead
 * reckoning would pass a threshold is worked out, and nothing polls. */
#include "models/dis/escort.h"

#include <orrery/effect.h>

#include <stdio.h>
#include <string.h>

/* In seconds: the least time between two states that only correct the motion. */
#define SHORTEST_INTERVAL 1e-3

enum { LARGEST_SENT = 1400, PLATFORM = 1, LAND = 1, DAMAGE_SHIFT = 3 };
enum {
    IMMOBILE = 1 << 1,
    DISARMED = 1 << 2,
    SMOKING = 1 << 5,
    BURNING = 1 << 15,
    RUNNING = 1 << 22
};

void emit_pdu(OrrContext *sim, const OrrDisPdu *pdu) {
    uint8_t bytes[LARGEST_SENT];
    OrrError error;
    size_t size = orr_dis_encode(pdu, bytes, sizeof bytes, &error);
    if (!size) orr_fail(sim, "%s", error.message);
    orr_emit(sim, ORR_EXERCISE_CHANNEL, bytes, size);
}

static uint32_t appearance_of(const Escort *escort) {
    static const uint32_t signs[] = {RUNNING, RUNNING, RUNNING | SMOKING | DISARMED,
                                     IMMOBILE | DISARMED | SMOKING | BURNING};
    OrrDisEntityType type = escort->part->type;
    OrrDamage damage = escort->platform->damage;
    uint32_t shown = type.kind == PLATFORM ? signs[damage] : 0;
    if (type.domain != LAND) shown &= ~(uint32_t)DISARMED;
    return shown | (uint32_t)damage << DAMAGE_SHIFT;
}

static void introduce(OrrContext *sim, Escort *escort, OrrVector position) {
    const Part *part = escort->part;
    char index[12] = "";
    char text[sizeof index + sizeof escort->sent.marking.text];
    if (part->counted) snprintf(index, sizeof index, "%u", orr_entity_index(sim));
    int room = (int)(sizeof escort->sent.marking.text - strlen(index));
    snprintf(text, sizeof text, "%.*s%s", room, part->marking, index);
    OrrEuler angles = orr_euler_at(orr_geodetic(position), (OrrAttitude){part->guise->heading});
    escort->sent =
        (OrrDisEntityState){escort->id,
                            part->has_force ? (uint8_t)part->guise->force
                                            : force_of_side(part->settings, escort->platform->side),
                            .entity_type = part->type,
                            .alternative_type = part->type,
                            .orientation = orr_dis_narrow_angles(angles),
                            .marking = orr_dis_marking(text)};
}

static void send_state(OrrContext *sim, Escort *escort, OrrMotion motion, uint32_t appearance) {
    const Settings *settings = escort->part->settings;
    double now = seconds_now(sim);
    if (!escort->is_known) introduce(sim, escort, orr_motion_at(motion, now).position);
    if (escort->sent.algorithm == ORR_DIS_RVW)
        escort->sent = orr_dis_advance(&escort->sent, now - escort->sent_at);
    describe_motion(settings, motion, now, &escort->sent);
    escort->sent.appearance = appearance;
    OrrDisPdu pdu = orr_dis_pdu(&settings->simulation, ORR_DIS_ENTITY_STATE, now);
    /* Of two states with one timestamp, a receiver may drop the second. */
    if (escort->is_known && orr_dis_elapsed(escort->timestamp, pdu.timestamp) <= 0)
        pdu.timestamp = escort->timestamp + 2;
    OrrDisParameter joints[ORR_MAX_JOINTS];
    pdu.entity_state = escort->sent;
    pdu.entity_state.parameter_count =
        orr_list_joints(&escort->part->guise->outfit, escort->turret, joints);
    pdu.entity_state.parameters = joints;
    emit_pdu(sim, &pdu);
    escort->timestamp = pdu.timestamp;
    escort->sent_at = now;
    escort->is_known = true;
    orr_count(sim, &escort->states, 1);
}

static void ask_for_review(OrrContext *sim, Escort *escort, const void *nothing) {
    (void)nothing;
    if (orr_now(sim) >= escort->quiet_until) orr_settle(sim, orr_port(sim, REVIEW), 0);
}

static void ask_for_emission(OrrContext *sim, Escort *escort, const void *nothing) {
    (void)nothing;
    if (orr_now(sim) >= escort->quiet_until) orr_settle(sim, orr_port(sim, RADIATE), 0);
}

static void wake(OrrContext *sim, Escort *escort, const bool *is_due) {
    escort->is_due |= *is_due;
    ask_for_review(sim, escort, NULL);
    if (!escort->is_known && escort->antennas.count) ask_for_emission(sim, escort, NULL);
}

static void show_aim(OrrContext *sim, Escort *escort, const OrrFire *fire) {
    if (!escort->is_known) return;
    OrrDisPose pose = orr_dis_reckon(&escort->sent, seconds_now(sim) - escort->sent_at);
    orr_lay_gun(&escort->turret, pose.orientation, orr_minus(fire->aim.position, fire->from));
    wake(sim, escort, &(bool){true});
}

/* How long the last state will do, or the present segment lasts if that is less. */
static double time_to_wait(const Escort *escort, OrrMotion motion, double now, bool *is_due) {
    const Settings *settings = escort->part->settings;
    double beat = escort->sent_at + settings->head.heartbeat - now;
    double corner = orr_motion_bounds(motion, now).until - now;
    double most = fmax(fmin(beat, corner), 0);
    double wait = time_within_thresholds(&settings->thresholds, motion, now, most, &escort->sent,
                                         escort->sent_at);
    *is_due = wait < most || beat <= corner;
    return wait;
}

static void review(OrrContext *sim, Escort *escort, const void *nothing) {
    (void)nothing;
    OrrMotion motion = orr_own_motion(sim, escort->platform->proxies);
    if (!motion.count || orr_now(sim) < escort->quiet_until) return;
    double now = seconds_now(sim);
    uint32_t appearance = appearance_of(escort);
    bool is_due = escort->is_due || !escort->is_known || appearance != escort->sent.appearance;
    double wait = is_due ? 0 : time_to_wait(escort, motion, now, &is_due);
    if (is_due && wait < SHORTEST_INTERVAL) {
        send_state(sim, escort, motion, appearance);
        wait = time_to_wait(escort, motion, now, &is_due);
    }
    /* A corner is met at the tick at which the platform turns it. */
    OrrTime delay = is_due ? orr_seconds(sim, fmax(wait, SHORTEST_INTERVAL))
                           : (OrrTime)ceil((now + wait) * sim->ticks_per_second) - orr_now(sim);
    escort->is_due = false;
    orr_cancel(sim, escort->review);
    escort->review =
        orr_schedule(sim, orr_port(sim, WAKE), delay > 0 ? delay : 1, &is_due, sizeof is_due);
}

static void radiate(OrrContext *sim, Escort *escort, const void *nothing) {
    (void)nothing;
    orr_cancel(sim, escort->emission);
    escort->emits = tell_of_emission(sim, escort);
    if (!escort->emits) return;
    OrrTime beat = orr_seconds(sim, escort->part->settings->head.heartbeat);
    escort->emission = orr_schedule(sim, orr_port(sim, PULSE), beat, NULL, 0);
}

/* At the end of the run too, so that others are not left with ghosts. */
static void finish(OrrContext *sim, Escort *escort) {
    if (!escort->is_known) return;
    send_state(sim, escort, orr_own_motion(sim, escort->platform->proxies),
               appearance_of(escort) | ORR_DIS_DEACTIVATED);
}

static void vanish(OrrContext *sim, Escort *escort, const void *nothing) {
    (void)nothing;
    finish(sim, escort);
    escort->is_known = false;
    escort->quiet_until = ORR_NEVER;
    orr_cancel(sim, escort->review);
}

/* Starting in turn keeps the heartbeats apart, whose bursts would overflow a receiver's buffer. */
static void start(OrrContext *sim, Escort *escort) {
    const Part *part = escort->part;
    OrrPlatform *platform = escort->platform = orr_platform(sim, &escort->link);
    escort->id = dis_id_of(part->settings, sim->entity);
    orr_listen(sim, &platform->launch, ORR_LISTENER(tell_of_fire), escort);
    orr_listen(sim, &platform->burst, ORR_LISTENER(tell_of_detonation), escort);
    if (!part->guise->sent) return;
    orr_listen(sim, &platform->moves, ORR_LISTENER(ask_for_review), escort);
    orr_listen(sim, &platform->damages, ORR_LISTENER(ask_for_review), escort);
    orr_listen(sim, &platform->vanishes, ORR_LISTENER(vanish), escort);
    if (part->guise->outfit.turret)
        orr_listen(sim, &platform->fires, ORR_LISTENER(show_aim), escort);
    if (escort->antennas.count)
        orr_listen(sim, &platform->emissions, ORR_LISTENER(ask_for_emission), escort);
    OrrTime delay = orr_seconds(sim, part->first + part->interval * orr_entity_index(sim));
    escort->quiet_until = orr_now(sim) + delay;
    escort->review = orr_schedule(sim, orr_port(sim, WAKE), delay, &(bool){false}, sizeof(bool));
}

static bool prepare(OrrSetup *setup, Escort *escort) {
    escort->link = orr_sibling_of_type(setup, &orr_platform_type);
    if (escort->link.count && orr_service_link(setup, &orr_dis_type).count)
        return orr_find_antennas(setup, &escort->antennas);
    return orr_reject(setup, NULL,
                      "it comes by itself with each platform; leave it out, and add the key `dis` "
                      "at the top of the scenario");
}

const OrrComponentType orr_dis_entity_type = {
    .name = "dis_entity",
    .help = "Sends its platform's states, shots and emissions; it comes with the key `dis`",
    .size = sizeof(Escort),
    .events =
        ORR_EVENTS([WAKE] = ORR_EVENT(wake, sizeof(bool)), [REVIEW] = ORR_EVENT(review, 0),
                   [PULSE] = ORR_EVENT(ask_for_emission, 0), [RADIATE] = ORR_EVENT(radiate, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Escort, states), .help = "Entity State PDUs that it sent"},
                           {ORR_METRIC(Escort, emissions), .help = "Emission PDUs that it sent"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
};
