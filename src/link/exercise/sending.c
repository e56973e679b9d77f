/* The model's PDUs go out as they commit. A run that stands still commits nothing, so its entities'
 * last states are repeated as frozen, lest others fly them on. */
#include "base/fail.h"
#include "link/exercise/exercise.h"
#include "net/udp.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* PDUs for all entities at once rest a millisecond after so many, but not more often than that. */
enum { LEAST_BURST = 128, MOST_RESTS = 500, REST_MICROSECONDS = 1000 };

enum { ENTITIES_PER_APPLICATION = 1 << 16, LARGEST_RECORDED = 8192 };

/* The sender's clock goes on while the run stands still. */
static double time_stood(const Exercise *exercise) {
    return exercise->stood +
           (exercise->frozen_since > 0 ? orr_dis_now() - exercise->frozen_since : 0);
}

/* A network may be down for a while, but one that never took a datagram is the wrong one. */
static void note_failure(Exercise *exercise, const OrrError *error) {
    if (!orr_dis_counts(exercise->link).sent) {
        orr_pilot_fail(exercise->pilot, error);
    } else if (!exercise->could_not_send) {
        exercise_notify(exercise, "PDUs are being lost: %s", error->message);
    }
    exercise->could_not_send = true;
}

void exercise_flush(Exercise *exercise) {
    OrrError error;
    if (exercise->link && !orr_dis_flush(exercise->link, &error)) note_failure(exercise, &error);
}

static void record(Exercise *exercise, const OrrDisPdu *pdu, double time) {
    uint8_t bytes[LARGEST_RECORDED];
    OrrError error;
    OrrDisPacket packet = {time, udp_usual_endpoint(), udp_usual_endpoint(), bytes,
                           orr_dis_encode(pdu, bytes, sizeof bytes, &error)};
    if (!dis_record(&exercise->recording, packet, &error) ||
        !dis_sink_is_sound(&exercise->recording, &error))
        orr_pilot_fail(exercise->pilot, &error);
}

static void send_as_it_is(Exercise *exercise, const OrrDisPdu *pdu, double date) {
    exercise->sent_count++;
    if (exercise->records) record(exercise, pdu, date);
    OrrError error;
    if (exercise->link && !orr_dis_queue(exercise->link, pdu, &error))
        note_failure(exercise, &error);
}

/* Relative timestamps follow the wall clock too, or a second run's states would seem stale. */
static void send_pdu(Exercise *exercise, OrrDisPdu *pdu, double seconds) {
    double start = exercise->origin + time_stood(exercise);
    pdu->timestamp += orr_dis_timestamp(start, exercise->settings->absolute);
    send_as_it_is(exercise, pdu, start + seconds);
}

/* Others' buffers hold a few hundred datagrams. */
static void spread_burst(Exercise *exercise) {
    if (++exercise->burst < LEAST_BURST || exercise->burst < exercise->sent.count / MOST_RESTS)
        return;
    exercise->burst = 0;
    exercise_flush(exercise);
    usleep(REST_MICROSECONDS);
}

static bool remember(Exercise *exercise, const OrrDisEntityState *state, double seconds) {
    size_t application = (size_t)(state->entity.application - exercise->settings->application);
    size_t index = application * ENTITIES_PER_APPLICATION + state->entity.entity;
    size_t lacking = index < exercise->sent.count ? 0 : index + 1 - exercise->sent.count;
    if (!ARRAY_RESERVE(&exercise->sent, lacking)) return false;
    memset(exercise->sent.items + exercise->sent.count, 0, lacking * sizeof(Sent));
    exercise->sent.count += lacking;
    Sent *sent = &exercise->sent.items[index];
    free((void *)sent->state.parameters);
    *sent = (Sent){0};
    if (state->appearance & ORR_DIS_DEACTIVATED) return true;
    size_t size = state->parameter_count * sizeof *state->parameters;
    void *parts = size ? malloc(size) : NULL;
    if (size && !parts) return false;
    *sent = (Sent){*state, seconds};
    sent->state.parameters = size ? memcpy(parts, state->parameters, size) : NULL;
    return true;
}

/* Another's PDU keeps its timestamp. */
static bool relay(Exercise *exercise, const OrrDisPdu *pdu, double seconds) {
    send_as_it_is(exercise, pdu, exercise->origin + time_stood(exercise) + seconds);
    return numbered_insert(&exercise->relayed, sender_of(pdu));
}

void exercise_send(Exercise *exercise, const OrrEffect *effect) {
    OrrDisSingle single;
    if (!orr_dis_decode_first(&single, effect->data, effect->size)) return;
    OrrDisPdu *pdu = &single.pdu;
    double seconds = (double)effect->time / exercise->ticks_per_second;
    bool has_room = true;
    if (orr_exercise_senses(exercise->settings, pdu)) {
        has_room = relay(exercise, pdu, seconds);
    } else {
        if (exercise->wants_network && pdu->type == ORR_DIS_ENTITY_STATE &&
            orr_exercise_owns(exercise->settings, pdu->entity_state.entity))
            has_room = remember(exercise, &pdu->entity_state, seconds);
        send_pdu(exercise, pdu, seconds);
    }
    if (exercise->link && exercise->is_ending) spread_burst(exercise);
    if (has_room) return;
    OrrError error;
    fail_memory(&error);
    orr_pilot_fail(exercise->pilot, &error);
}

static void repeat_states(Exercise *exercise, uint32_t frozen) {
    OrrDisSimulation simulation = {.exercise = (uint8_t)exercise->settings->exercise,
                                   .version = (uint8_t)exercise->settings->version};
    for (size_t i = 0; i < exercise->sent.count; i++) {
        const Sent *sent = &exercise->sent.items[i];
        if (!sent->state.algorithm) continue;
        OrrDisPdu pdu = orr_dis_pdu(&simulation, ORR_DIS_ENTITY_STATE, exercise->frozen_time);
        pdu.entity_state = orr_dis_advance(&sent->state, exercise->frozen_time - sent->time);
        pdu.entity_state.appearance |= frozen;
        send_pdu(exercise, &pdu, exercise->frozen_time);
        spread_burst(exercise);
    }
    exercise_flush(exercise);
}

void exercise_stay_frozen(Exercise *exercise, double seconds) {
    double now = orr_dis_now();
    if (exercise->frozen_since == 0) {
        exercise->frozen_since = now;
    } else if (exercise->falls_silent || now < exercise->next_repeat) {
        return;
    }
    exercise->frozen_time = seconds;
    exercise->next_repeat = now + exercise->settings->heartbeat;
    repeat_states(exercise, ORR_DIS_FROZEN);
}

void exercise_thaw(Exercise *exercise) {
    exercise->stood = fmax(time_stood(exercise), exercise->stood);
    exercise->frozen_since = 0;
    exercise->falls_silent = false;
    repeat_states(exercise, 0);
}
