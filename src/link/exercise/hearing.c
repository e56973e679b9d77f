/* What concerns the model becomes its input, at the time at which it arrived. */
#include "link/exercise/exercise.h"

/* PDUs that arrive within so many seconds make one input. */
#define GATHERING 1e-3

/* The run gets its turn after so many datagrams, so that a flood cannot fill the memory. */
enum { DATAGRAMS_AT_ONCE = 4096 };

static void give_input(Exercise *exercise) {
    OrrError error;
    if (exercise->input_size &&
        !orr_pilot_input(exercise->pilot, ORR_EXERCISE_COMPONENT, ORR_EXERCISE_EVENT,
                         exercise->input, exercise->input_size, exercise->input_time, &error) &&
        error.kind != ORR_ERROR_INPUT)
        orr_pilot_fail(exercise->pilot, &error);
    exercise->input_size = 0;
}

/* Input stays in the order of its arrival. */
static void move_input_to(Exercise *exercise, const OrrPilotStatus *status, OrrTime time) {
    if (time <= status->time) time = status->time + 1;
    double gap = (double)(time - exercise->input_time) / exercise->ticks_per_second;
    if (gap <= 0 || (exercise->input_size && gap < GATHERING)) return;
    give_input(exercise);
    exercise->input_time = time;
}

static void add_input(Exercise *exercise, const OrrDisPdu *pdu) {
    OrrDisPdu plain = *pdu;
    OrrError error;
    plain.extra_size = 0;
    plain.quirks = 0;
    if (exercise->input_size > LARGEST_INPUT - sizeof(OrrDisSingle)) give_input(exercise);
    exercise->input_size += orr_dis_encode(&plain, exercise->input + exercise->input_size,
                                           LARGEST_INPUT - exercise->input_size, &error);
}

/* Orders */

static void take_order(Exercise *exercise, const OrrDisPdu *pdu) {
    add_input(exercise, pdu);
    exercise->answered = exercise->input_time;
    if (orr_exercise_obeys(pdu)) orders_add(&exercise->orders, order_read(pdu));
}

/* The model acknowledges first, for which a frozen run moves by one tick. */
void exercise_obey(Exercise *exercise, const OrrPilotStatus *status) {
    if (status->time < exercise->answered) {
        exercise->is_answering |= status->paused;
        if (status->paused) orr_pilot_step(exercise->pilot, 0);
        return;
    }
    exercise->is_answering = false;
    for (Order order; orders_carry_out(&exercise->orders, exercise->pilot, &order);) {
        exercise->falls_silent = order.action == FREEZE && !order.keeps_sending;

        /* It may come before the run has got to where it would wait. */
        if (order.action == RESUME && exercise->settings->wait_for_start)
            orr_pilot_cancel_pause(exercise->pilot, exercise->settings->announced);
    }
}

/* Datagrams */

/* What it sends comes back from a broadcast or multicast address, but only from its own port. */
static bool is_from_own_port(const Exercise *exercise, const OrrDisPacket *packet) {
    return exercise->link && packet->from.port == orr_dis_sending_port(exercise->link);
}

static bool was_relayed(const Exercise *exercise, const OrrDisPacket *packet,
                        const OrrDisPdu *pdu) {
    return numbered_find(&exercise->relayed, sender_of(pdu)) && is_from_own_port(exercise, packet);
}

static void note_own(Exercise *exercise, const OrrDisPacket *packet) {
    if (exercise->has_clashed || is_from_own_port(exercise, packet)) return;
    exercise->has_clashed = true;
    exercise_notify(
        exercise,
        "PDUs from %s bear this scenario's own site and application, and are ignored; unless "
        "they are echoes, give it another `dis.application`",
        orr_dis_endpoint_text(packet->from).text);
}

/* A frozen model needs only the latest of each entity, and takes no harm. */
static void hold_state(Exercise *exercise, const OrrDisPdu *pdu, double arrival) {
    orr_dis_table_update(exercise->held, pdu, arrival);
    if (pdu->type == ORR_DIS_ENTITY_STATE && pdu->entity_state.appearance & ORR_DIS_DEACTIVATED)
        add_input(exercise, pdu);
}

static void take_packet(Exercise *exercise, const OrrDisPacket *packet) {
    bool frozen = exercise->frozen_since > 0;
    if (exercise->options.on_packet) exercise->options.on_packet(exercise->options.user, packet);
    orr_dis_decode(&exercise->datagram, packet->bytes, packet->size);
    exercise->damaged += exercise->datagram.damaged;
    for (size_t i = 0; i < exercise->datagram.count; i++) {
        const OrrDisPdu *pdu = &exercise->datagram.pdus[i];
        OrrExerciseNews news = orr_exercise_news(exercise->settings, pdu);
        if (pdu->exercise != exercise->settings->exercise) {
            exercise->foreign++;
            exercise->foreign_exercise = pdu->exercise;
        }
        if (news == ORR_NEWS_OWN) note_own(exercise, packet);
        if (news == ORR_NEWS_NONE || news == ORR_NEWS_OWN || was_relayed(exercise, packet, pdu))
            continue;
        exercise->taken++;
        if (news == ORR_NEWS_ORDER) {
            if (exercise->link) take_order(exercise, pdu);
        } else if (!frozen) {
            add_input(exercise, pdu);
        } else if (news == ORR_NEWS_STATE) {
            hold_state(exercise, pdu, packet->time);
        }
    }
}

void hear_while_frozen(Exercise *exercise, const OrrPilotStatus *status) {
    move_input_to(exercise, status, 0);
    const OrrDisPacket *packet = NULL;
    int count = 0;
    for (; count < DATAGRAMS_AT_ONCE && (packet = orr_dis_receive_packet(exercise->link, 0));
         count++)
        take_packet(exercise, packet);
    give_input(exercise);
    orr_dis_table_expire(exercise->held, orr_dis_now());
    if (count == DATAGRAMS_AT_ONCE) orr_pilot_wake(exercise->pilot);
}

/* Each is brought up to the present, and leaves the table. */
static void release_held(Exercise *exercise, double now) {
    for (size_t i = 0; i < orr_dis_table_count(exercise->held); i++) {
        const OrrDisEntity *entity = orr_dis_table_at(exercise->held, i);
        OrrDisPdu pdu = {entity->version, entity->exercise, ORR_DIS_ENTITY_STATE,
                         .timestamp = entity->timestamp,
                         .entity_state = orr_dis_advance(&entity->state, now - entity->time)};
        add_input(exercise, &pdu);
    }
    orr_dis_table_expire(exercise->held, INFINITY);
}

/* In a paced run `wanted` is the present, so a datagram's age gives its time. */
OrrTime hear_network(Exercise *exercise, const OrrPilotStatus *status, OrrTime wanted) {
    double now = orr_dis_now();
    double pace = status->speed * exercise->ticks_per_second;
    move_input_to(exercise, status, 0);
    if (orr_dis_table_count(exercise->held)) release_held(exercise, now);
    const OrrDisPacket *packet = NULL;
    int count = 0;
    for (; count < DATAGRAMS_AT_ONCE && (packet = orr_dis_receive_packet(exercise->link, 0));
         count++) {
        double age = fmin(fmax(now - packet->time, 0) * pace, 0x1p61);
        move_input_to(exercise, status, pace > 0 ? wanted - (OrrTime)age : 0);
        take_packet(exercise, packet);
    }
    give_input(exercise);
    if (exercise->answered > status->time) return exercise->answered;
    return count < DATAGRAMS_AT_ONCE ? wanted : exercise->input_time;
}

/* Captures */

static const OrrDisPacket *next_packet(Exercise *exercise) {
    for (;;) {
        OrrError error = {0};
        const OrrDisPacket *packet = orr_dis_capture_next(exercise->capture, &error);
        if (packet || error.kind == ORR_ERROR_NONE) return packet;
        exercise->damaged++;
    }
}

static OrrTime time_in_capture(Exercise *exercise, const OrrDisPacket *packet) {
    if (isnan(exercise->capture_start)) exercise->capture_start = packet->time;
    double ticks = (packet->time - exercise->capture_start) * exercise->ticks_per_second;
    return llround(fmin(fmax(ticks, 0), 0x1p62));
}

/* Each time in the capture is an input of its own, however far each stretch of the run goes. */
OrrTime hear_capture(Exercise *exercise, const OrrPilotStatus *status, OrrTime wanted) {
    for (int count = 0; exercise->upcoming || (exercise->upcoming = next_packet(exercise));
         count++) {
        OrrTime time = time_in_capture(exercise, exercise->upcoming);
        if (time > exercise->input_time) {
            give_input(exercise);
            if (time > wanted) return wanted;
            if (count >= DATAGRAMS_AT_ONCE) return time - 1;
        }
        move_input_to(exercise, status, time);
        take_packet(exercise, exercise->upcoming);
        exercise->upcoming = NULL;
    }
    give_input(exercise);
    return wanted;
}
