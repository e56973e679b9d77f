/* IEEE 802.11b, basic access (DCF). A station that counts down is not told of each transmission:
 * it wakes when it would be done on an idle medium, and works out how far it really got. */
#include "models/network/protocols/exchange.h"

/* It wakes at least this often, which bounds how long transmissions must be remembered. */
enum { LONGEST_NAP = 64 };

typedef struct Wlan {
    Radio radio;
    OrrTime slot;
    OrrTime difs;
    int64_t min_window;
    int64_t max_window;
} Wlan;

typedef struct Station {
    Transceiver transceiver;
    int64_t slots;  /* still to count */
    OrrTime counts; /* from this time, unless something has been sent since */
} Station;

static void count_down(OrrContext *sim, Wlan *wlan, Station *station);

static void nap(OrrContext *sim, Wlan *wlan, Station *station) {
    OrrTime now = orr_now(sim);
    if (station->counts + station->slots * wlan->slot <= now) {
        begin_exchange(sim, &wlan->radio, &station->transceiver);
        return;
    }
    int64_t slots = station->slots < LONGEST_NAP ? station->slots : LONGEST_NAP;
    orr_act_after(sim, station->counts + slots * wlan->slot - now, ORR_ACTION(count_down), station);
}

static void count_until(const Wlan *wlan, Station *station, OrrTime time) {
    if (time <= station->counts) return;
    int64_t passed = (time - station->counts) / wlan->slot;
    station->slots -= passed;
    station->counts += passed * wlan->slot;
}

static void count_down(OrrContext *sim, Wlan *wlan, Station *station) {
    const OrrBusySpan *spans;
    size_t count = orr_sense_carrier(sim, &wlan->radio.network, &station->transceiver.adapter,
                                     station->counts - wlan->difs, &spans);
    for (const OrrBusySpan *span = spans; count > 0; span++, count--) {
        count_until(wlan, station, span->start);
        if (span->end + wlan->difs > station->counts) station->counts = span->end + wlan->difs;
    }
    count_until(wlan, station, orr_now(sim));
    nap(sim, wlan, station);
}

static int64_t window_after(const Wlan *wlan, int64_t failures) {
    int64_t window = wlan->min_window;
    for (; failures > 0 && window < wlan->max_window; failures--) window *= 2;
    return window < wlan->max_window ? window : wlan->max_window;
}

static void contend(OrrContext *sim, Radio *radio, Transceiver *transceiver) {
    Wlan *wlan = (Wlan *)radio;
    Station *station = (Station *)transceiver;
    OrrNetwork *network = &radio->network;
    OrrTime now = orr_now(sim);
    OrrTime since = now - wlan->difs - (transceiver->failures ? radio->ack_timeout : 0);
    const OrrBusySpan *spans;
    size_t count = orr_sense_carrier(sim, network, &transceiver->adapter, since, &spans);
    if (!count && !transceiver->failures) {
        begin_exchange(sim, radio, transceiver);
        return;
    }
    OrrTime idle = since;
    for (size_t i = 0; i < count; i++) idle = spans[i].end > idle ? spans[i].end : idle;
    /* All who heard the same transmission count in step, so a late one joins at the next slot. */
    station->counts = idle + wlan->difs;
    if (station->counts < now)
        station->counts += (now - station->counts + wlan->slot - 1) / wlan->slot * wlan->slot;
    station->slots = (int64_t)orr_below(orr_adapter_stream(sim, network, &transceiver->adapter),
                                        (uint64_t)window_after(wlan, transceiver->failures));
    orr_show_adapter(sim, network, &transceiver->adapter, "backoff");
    nap(sim, wlan, station);
}

static bool prepare(OrrSetup *setup, Wlan *wlan) {
    Radio *radio = &wlan->radio;
    radio->reserves = true;
    if (!prepare_exchange(setup, radio, contend)) return false;
    if (wlan->slot == 0)
        return orr_reject(setup, "slot", "it is less than a tick; set a finer `resolution`");
    if (wlan->max_window < wlan->min_window)
        return orr_reject(setup, "max_window", "it is below `min_window`; raise it");
    if (wlan->difs <= radio->ack_gap)
        return orr_reject(setup, "difs",
                          "others would cut in before the acknowledgement; make it "
                          "longer than `ack_gap`");
    radio->network.hindsight = (LONGEST_NAP + 1) * wlan->slot + wlan->difs + radio->ack_timeout;
    return true;
}

static const OrrProtocol protocol = {.kind = ORR_RADIO,
                                     .adapter_size = sizeof(Station),
                                     .offer = ORR_OFFER(offer_to_radio),
                                     .prepare = ORR_PREPARE(prepare)};

const OrrComponentType orr_wlan_type = {
    .name = "wlan",
    .help = "IEEE 802.11b radio: carrier sense, random back-off, acknowledgements and retries",
    .size = sizeof(Wlan),
    .fields = ORR_FIELDS(
        ORR_NETWORK_FIELDS("1 Mbit/s", "0"), ORR_RADIO_FIELDS,
        EXCHANGE_FIELDS("192 us", "224 bit", "10 us", "112 bit", "6"),
        {ORR_FIELD(Wlan, slot), .unit = ORR_TICKS, .fallback = "20 us", .min = "0", .max = "1 s",
         .help = "The unit of back-off"},
        {ORR_FIELD(Wlan, difs), .unit = ORR_TICKS, .fallback = "50 us", .min = "0", .max = "1 s",
         .help = "How long the medium must be idle before a station sends or counts"},
        {ORR_FIELD(Wlan, min_window), .fallback = "32", .min = "1", .max = "1048576",
         .help = "A first back-off is less than this many slots"},
        {ORR_FIELD(Wlan, max_window), .fallback = "1024", .min = "1", .max = "1048576",
         .help = "The window doubles with each failure, up to this"}),
    ORR_NETWORK_TYPE(&protocol),
};
