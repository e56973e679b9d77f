/* IEEE 802.15.4 without beacons: unslotted CSMA/CA. */
#include "models/network/protocols/exchange.h"

typedef struct Zigbee {
    Radio radio;
    OrrTime unit;
    OrrTime clear;
    int64_t min_exponent;
    int64_t max_exponent;
    int64_t backoffs;
} Zigbee;

typedef struct Mote {
    Transceiver transceiver;
    int64_t refusals; /* how often the medium was busy in this attempt */
    OrrTime may_drop; /* from when on it may next give up a frame at once */
} Mote;

static void assess(OrrContext *sim, Zigbee *zigbee, Mote *mote);

static void back_off(OrrContext *sim, Zigbee *zigbee, Mote *mote) {
    OrrNetwork *network = &zigbee->radio.network;
    OrrAdapter *adapter = &mote->transceiver.adapter;
    int64_t exponent = zigbee->min_exponent + mote->refusals;
    if (exponent > zigbee->max_exponent) exponent = zigbee->max_exponent;
    uint64_t units =
        exponent ? orr_below(orr_adapter_stream(sim, network, adapter), UINT64_C(1) << exponent)
                 : 0;
    orr_show_adapter(sim, network, adapter, "backoff");
    orr_act_after(sim, (OrrTime)units * zigbee->unit, ORR_ACTION(assess), mote);
}

static void give_up(OrrContext *sim, Zigbee *zigbee, Mote *mote) {
    mote->may_drop = orr_now(sim) + 1;
    abandon_frame(sim, &zigbee->radio, &mote->transceiver);
}

static void assess(OrrContext *sim, Zigbee *zigbee, Mote *mote) {
    const OrrBusySpan *spans;
    if (!orr_sense_carrier(sim, &zigbee->radio.network, &mote->transceiver.adapter,
                           orr_now(sim) - zigbee->clear, &spans)) {
        begin_exchange(sim, &zigbee->radio, &mote->transceiver);
    } else if (zigbee->backoffs == 0 && zigbee->min_exponent == 0 &&
               orr_now(sim) < mote->may_drop) {
        /* Nothing else would take time, and a sender without pause would drop frames for ever. */
        orr_act_after(sim, zigbee->unit, ORR_ACTION(give_up), mote);
    } else if (mote->refusals++ == zigbee->backoffs) {
        give_up(sim, zigbee, mote);
    } else {
        back_off(sim, zigbee, mote);
    }
}

static void contend(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    Mote *mote = (Mote *)transceiver;
    mote->refusals = 0;
    back_off(sim, (Zigbee *)radio, mote);
}

static bool prepare(OrrSetup *setup, Zigbee *zigbee) {
    zigbee->radio.network.hindsight = zigbee->clear;
    if (zigbee->unit == 0)
        return orr_reject(setup, "unit", "it is less than a tick; set a finer `resolution`");
    if (zigbee->max_exponent < zigbee->min_exponent)
        return orr_reject(setup, "max_exponent", "it is below `min_exponent`; raise it");
    return prepare_exchange(setup, &zigbee->radio, contend);
}

static const OrrProtocol protocol = {.kind = ORR_RADIO,
                                     .adapter_size = sizeof(Mote),
                                     .offer = ORR_OFFER(offer_to_radio),
                                     .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_zigbee_type = {
    .name = "zigbee",
    .help = "IEEE 802.15.4 radio: unslotted CSMA/CA with acknowledgements and retries",
    .size = sizeof(Zigbee),
    .fields = ORR_FIELDS(
        ORR_NETWORK_FIELDS("250 kbit/s", "0"), ORR_RADIO_FIELDS,
        EXCHANGE_FIELDS("192 us", "88 bit", "192 us", "40 bit", "3"),
        {ORR_FIELD(Zigbee, unit), .unit = ORR_TICKS, .fallback = "320 us", .min = "0", .max = "1 s",
         .help = "The unit of back-off"},
        {ORR_FIELD(Zigbee, clear), .unit = ORR_TICKS, .fallback = "192 us", .min = "0",
         .max = "1 s", .help = "How long the medium must have been idle"},
        {ORR_FIELD(Zigbee, min_exponent), .fallback = "3", .min = "0", .max = "8",
         .help = "A first back-off is less than 2 to this power units"},
        {ORR_FIELD(Zigbee, max_exponent), .fallback = "5", .min = "1", .max = "8",
         .help = "The exponent grows each time that the medium is busy, up to this"},
        {ORR_FIELD(Zigbee, backoffs), .fallback = "4", .min = "0", .max = "1000",
         .help = "How often it waits again for a busy medium before it drops the frame"}),
    ORR_NETWORK_TYPE(&protocol),
};
