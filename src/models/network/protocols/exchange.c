#include "models/network/protocols/exchange.h"

static OrrTime ack_time(const Radio *radio) {
    return radio->preamble + orr_frame_time(&radio->network, radio->ack);
}

void offer_to_radio(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    if (transceiver->adapter.frame || !orr_take_frame(&transceiver->adapter)) return;
    transceiver->failures = 0;
    transceiver->delivered = false;
    radio->contend(sim, radio, transceiver);
}

static void succeed(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    orr_end_frame(sim, &radio->network, transceiver->adapter.frame);
    offer_to_radio(sim, radio, transceiver);
}

void abandon_frame(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    if (transceiver->delivered) {
        succeed(sim, radio, transceiver);
        return;
    }
    orr_drop_frame(sim, &radio->network, transceiver->adapter.frame);
    offer_to_radio(sim, radio, transceiver);
}

static void time_out(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    if (transceiver->failures++ == radio->retries) {
        abandon_frame(sim, radio, transceiver);
    } else {
        radio->contend(sim, radio, transceiver);
    }
}

/* `waited` is the time since the end of the frame. */
static void fail(OrrContext *sim, Radio *radio, Transceiver *transceiver, OrrReception reception,
                 OrrTime waited) {
    if (reception == ORR_COLLIDED) {
        orr_count_collision(sim, &radio->network, transceiver->adapter.frame);
        orr_show_adapter(sim, &radio->network, &transceiver->adapter, "collision");
    }
    OrrTime left = radio->ack_timeout > waited ? radio->ack_timeout - waited : 0;
    orr_act_after(sim, left, ORR_ACTION(time_out), transceiver);
}

static void end_ack(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    double power;
    OrrReception reception = orr_receive_wave(sim, &radio->network, &transceiver->wave, radio->ack,
                                              transceiver->adapter.address, &power);
    if (reception == ORR_RECEIVED) {
        succeed(sim, radio, transceiver);
    } else {
        fail(sim, radio, transceiver, reception, radio->ack_gap + ack_time(radio));
    }
}

static void begin_ack(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    OrrAdapter *receiver = orr_adapter(&radio->network, transceiver->adapter.frame->receiver);
    transceiver->wave = orr_radiate(sim, &radio->network, receiver, ack_time(radio));
    orr_act_after(sim, ack_time(radio), ORR_ACTION(end_ack), transceiver);
}

static void end_unicast(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    OrrNetwork *network = &radio->network;
    const OrrFrame *frame = transceiver->adapter.frame;
    double power;
    OrrReception reception = orr_receive_wave(sim, network, &transceiver->wave,
                                              frame->bits + radio->header, frame->receiver, &power);
    if (reception != ORR_RECEIVED) {
        fail(sim, radio, transceiver, reception, 0);
        return;
    }
    /* The receiver knows a second copy by its sequence number, and only acknowledges it. */
    if (!transceiver->delivered) orr_deliver_frame(sim, network, frame, frame->receiver, 0, power);
    transceiver->delivered = true;
    if (!radio->ack) {
        succeed(sim, radio, transceiver);
        return;
    }
    if (radio->reserves)
        orr_reserve_air(sim, network, &transceiver->adapter, radio->ack_gap + ack_time(radio));
    orr_act_after(sim, radio->ack_gap, ORR_ACTION(begin_ack), transceiver);
}

static void end_frame(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    const OrrFrame *frame = transceiver->adapter.frame;
    orr_end_sending(sim, &radio->network, &transceiver->adapter, frame);
    if (frame->receiver != ORR_BROADCAST) {
        end_unicast(sim, radio, transceiver);
        return;
    }
    orr_broadcast_wave(sim, &radio->network, &transceiver->wave, frame,
                       frame->bits + radio->header);
    succeed(sim, radio, transceiver);
}

void begin_exchange(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    OrrNetwork *network = &radio->network;
    const OrrFrame *frame = transceiver->adapter.frame;
    if (orr_frame_is_void(network, frame)) {
        abandon_frame(sim, radio, transceiver);
        return;
    }
    OrrTime time = radio->preamble + orr_frame_time(network, frame->bits + radio->header);
    transceiver->wave = orr_radiate(sim, network, &transceiver->adapter, time);
    orr_begin_sending(sim, network, &transceiver->adapter, frame);
    orr_act_after(sim, time, ORR_ACTION(end_frame), transceiver);
}

bool prepare_exchange(OrrSetup *setup, Radio *radio, Contend *contend) {
    radio->contend = contend;
    if (radio->timing == BARE) {
        if (!orr_is_given(setup, "preamble")) radio->preamble = 0;
        if (!orr_is_given(setup, "header")) radio->header = 0;
        if (!orr_is_given(setup, "ack_gap")) radio->ack_gap = 0;
        if (!orr_is_given(setup, "ack")) radio->ack = 0;
    }
    if (!orr_is_given(setup, "ack_timeout"))
        radio->ack_timeout = radio->ack ? radio->ack_gap + ack_time(radio) : 0;
    return !radio->ack || radio->ack_timeout >= radio->ack_gap ||
           orr_reject(setup, "ack_timeout",
                      "it is over before an acknowledgement can begin; make it at least `ack_gap`, "
                      "or write `timing: bare`");
}
