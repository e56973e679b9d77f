/* Whether a radio frame survives the noise and the other transmissions at a receiver. */
#include "models/network/air.h"

#include <math.h>

/* Above this ratio of signal to interference and noise, no bit is wrong. */
#define CLEAN_RATIO 10.0

typedef struct Interferer {
    OrrTime start;
    OrrTime end;
    double power;
} Interferer;

/* One node's view of a wave. */
typedef struct Hearing {
    const OrrWave *wave;
    int64_t bits;
    OrrAddress receiver;
    OrrPoint place;
    double signal;
} Hearing;

/* Bits are wrong independently, as in BPSK, and their number is taken to be normal. */
static double survival(const OrrNetwork *network, const Hearing *hearing, double interference) {
    double disturbance = network->noise + interference;
    if (hearing->signal > CLEAN_RATIO * disturbance) return 1;
    double wrong = erfc(sqrt(hearing->signal / disturbance)) / 2;
    double margin = network->error_tolerance - wrong;
    return erfc(-margin * sqrt((double)hearing->bits / (2 * wrong * (1 - wrong)))) / 2;
}

/* The greatest sum at any instant, which is one at which an interferer starts. */
static double peak_of(const Interferer *interferers, size_t count) {
    double peak = 0;
    for (size_t i = 0; i < count; i++) {
        OrrTime instant = interferers[i].start;
        double sum = 0;
        for (const Interferer *one = interferers; one < interferers + count; one++)
            sum += one->start <= instant && instant < one->end ? one->power : 0;
        peak = fmax(peak, sum);
    }
    return peak;
}

/* Of air->overlaps, into air->interferers. Infinite if one of them alone is fatal. */
static double sum_interferers(OrrContext *sim, OrrNetwork *network, const Hearing *hearing) {
    Air *air = network->state->air;
    const Ripple *const *overlaps = air->overlaps.items;
    air->interferers.count = 0;
    double sum = 0;
    /* One that is no stronger than the sender is below the cut-off from this distance on. */
    double far = (1 + sqrt(squared_distance(hearing->wave->origin, hearing->place))) * air->spread;
    for (size_t i = 0; i < air->overlaps.count; i++) {
        const Ripple *other = overlaps[i];
        if (other->sender == hearing->receiver) return INFINITY;
        if (other->power <= hearing->wave->power &&
            squared_distance(other->entry.place, hearing->place) > far * far)
            continue;
        double power = arriving_power(sim, network, other, hearing->receiver, hearing->place);
        if (power >= hearing->signal) return INFINITY;
        if (power == 0 || power < network->cutoff * hearing->signal) continue;
        OrrTime start = other->start > hearing->wave->start ? other->start : hearing->wave->start;
        *(Interferer *)push_scratch(sim, &air->interferers, sizeof(Interferer)) =
            (Interferer){start, other->end, power};
        sum += power;
    }
    return sum;
}

static OrrReception judge(OrrContext *sim, OrrNetwork *network, const Hearing *hearing) {
    double sum = sum_interferers(sim, network, hearing);
    if (isinf(sum)) return ORR_COLLIDED;
    /* Their sum is never less than their peak, and settles most cases. */
    double chance = survival(network, hearing, sum);
    if (chance == 1) return ORR_RECEIVED;
    const OrrWave *wave = hearing->wave;
    OrrStream luck =
        luck_of(sim, network, FOR_ERRORS, wave->sender, wave->serial, hearing->receiver);
    double draw = orr_uniform(&luck);
    if (draw < chance) return ORR_RECEIVED;
    const Scratch *interferers = &network->state->air->interferers;
    if (draw < survival(network, hearing, peak_of(interferers->items, interferers->count)))
        return ORR_RECEIVED;
    return draw < survival(network, hearing, 0) ? ORR_COLLIDED : ORR_GARBLED;
}

/* False if the node is off or the signal too weak. */
static bool hears(OrrContext *sim, OrrNetwork *network, Hearing *hearing) {
    const OrrWave *wave = hearing->wave;
    const Seat *seat = seat_at(network, hearing->receiver);
    Ripple ripple = {.entry.place = wave->origin,
                     .start = wave->start,
                     .power = wave->power,
                     .sender = wave->sender,
                     .serial = wave->serial};
    hearing->place = place_at(sim, &seat->motion, wave->start);
    hearing->signal = arriving_power(sim, network, &ripple, hearing->receiver, hearing->place);
    return seat->on && hearing->signal >= network->threshold;
}

OrrReception orr_receive_wave(OrrContext *sim, OrrNetwork *network, const OrrWave *wave,
                              int64_t bits, OrrAddress receiver, double *power) {
    Hearing hearing = {wave, bits, receiver};
    bool heard = hears(sim, network, &hearing);
    *power = hearing.signal;
    if (!heard) return ORR_UNHEARD;
    gather_overlaps(sim, network, wave, hearing.place, 0, network->cutoff * hearing.signal);
    return judge(sim, network, &hearing);
}

void orr_broadcast_wave(OrrContext *sim, OrrNetwork *network, const OrrWave *wave,
                        const OrrFrame *frame, int64_t bits) {
    /* A hair wider, so that the threshold decides and not the rounding of a root. */
    double reach = radio_reach(network, wave->power, network->threshold) + 1e-6;
    size_t count = find_around(sim, network, wave->sender, wave->origin, wave->start, reach);
    if (!count) return;
    gather_overlaps(sim, network, wave, wave->origin, reach, network->cutoff * network->threshold);
    const OrrNeighbour *neighbours = network->state->neighbours.items;
    bool collided = false;
    for (size_t i = 0; i < count; i++) {
        Hearing hearing = {wave, bits, neighbours[i].address};
        bool heard = hears(sim, network, &hearing);
        if (!heard && !(seat_at(network, hearing.receiver)->on &&
                        loss_strikes(sim, network, wave->sender, wave->serial, hearing.receiver)))
            continue;
        OrrReception reception = heard ? judge(sim, network, &hearing) : ORR_UNHEARD;
        collided |= reception == ORR_COLLIDED;
        if (reception == ORR_RECEIVED) {
            orr_deliver_frame(sim, network, frame, hearing.receiver, 0, hearing.signal);
        } else {
            orr_count_loss(sim, network, frame);
        }
    }
    if (collided) orr_count_collision(sim, network, frame);
}
