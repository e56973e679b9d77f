/* Ultrasound: a ping carries no data, and reaches each node in range at the speed of sound. */
#include <orrery/medium.h>

typedef struct Ultrasound {
    OrrNetwork network;
    OrrTime ping;
    double speed;
} Ultrasound;

static void offer(OrrContext *sim, Ultrasound *sound, OrrAdapter *adapter);

static void end(OrrContext *sim, Ultrasound *sound, OrrAdapter *adapter) {
    OrrNetwork *network = &sound->network;
    const OrrNeighbour *neighbours;
    size_t count = orr_find_neighbours(sim, network, adapter, network->reach, &neighbours);
    orr_end_sending(sim, network, adapter, adapter->frame);
    for (size_t i = 0; i < count; i++)
        orr_deliver_frame(sim, network, adapter->frame, neighbours[i].address,
                          orr_seconds(sim, neighbours[i].distance / sound->speed), 0);
    orr_end_frame(sim, network, adapter->frame);
    offer(sim, sound, adapter);
}

static void offer(OrrContext *sim, Ultrasound *sound, OrrAdapter *adapter) {
    if (adapter->frame || !orr_take_frame(adapter)) return;
    orr_begin_sending(sim, &sound->network, adapter, adapter->frame);
    orr_act_after(sim, sound->ping, ORR_ACTION(end), adapter);
}

static bool admits(const Ultrasound *sound, const OrrFrame *frame, OrrReason *reason) {
    (void)sound;
    if (frame->receiver != ORR_BROADCAST)
        return orr_give_reason(reason, "a ping goes to all; leave `to` out");
    return frame->message->size == 0 ||
           orr_give_reason(reason, "a ping carries no data; send that by radio");
}

static const OrrProtocol protocol = {
    .kind = ORR_SPACE, .offer = ORR_OFFER(offer), .admits = ORR_ADMITS(admits)};

const OrrComponentType orr_ultrasound_type = {
    .name = "ultrasound",
    .help = "Pings that reach every node in range at the speed of sound, and do not interfere",
    .size = sizeof(Ultrasound),
    .fields = ORR_FIELDS({ORR_FIELD(OrrNetwork, reach), .unit = "m", .required = true, .min = "0",
                          .help = "How far a ping is heard"},
                         {ORR_FIELD(Ultrasound, ping), .unit = ORR_TICKS, .fallback = "0",
                          .min = "0", .help = "How long a ping lasts"},
                         {ORR_FIELD(Ultrasound, speed), .unit = "m/s", .fallback = "343 m/s",
                          .min = "1 mm/s", .help = "The speed of sound"},
                         ORR_DELAY_FIELDS),
    ORR_NETWORK_TYPE(&protocol),
};
