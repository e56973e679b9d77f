#include "models/network/air.h"

#include <math.h>

/* The side of a cell, in reaches: carrier sense looks at about two, reception at about ten. */
#define CELL_SIDE 4.0

double radio_reach(const OrrNetwork *network, double power, double least) {
    const OrrPathLoss *law = network->plan->law;
    if (power <= 0) return -1;
    if (least <= 0) return INFINITY;
    if (!law) return pow(power / least, 1 / network->exponent) - 1;
    double reach = law->reach ? law->reach(network->state->air->law, power, least) : INFINITY;
    return isnan(reach) ? INFINITY : reach;
}

void open_air(OrrContext *sim, OrrNetwork *network) {
    Air *air = network->state->air = orr_allocate(sim, sizeof *air);
    if (network->plan->law) air->law = orr_link_component(sim, &network->path_loss);
    double reach = radio_reach(network, network->plan->usual_power, network->threshold);
    air->usual_reach = fmax(reach, 0.01);
    air->spread = network->plan->law ? INFINITY : pow(network->cutoff, -1 / network->exponent);
    open_space(sim, network, air->usual_reach);
}

/* Each layer's reach is twice that of the one before, and the usual reach is in the middle. */
static Layer *layer_for(OrrContext *sim, const OrrNetwork *network, double reach) {
    Air *air = network->state->air;
    int index = 0;
    double typical = ldexp(air->usual_reach, -(LAYER_COUNT / 2));
    for (; index < LAYER_COUNT - 1 && reach > 1.5 * typical; index++) typical *= 2;
    Layer *layer = &air->layers[index];
    if (!layer->grid.buckets)
        open_grid(sim, &layer->grid, CELL_SIDE * typical, network->node_count / 8);
    return layer;
}

static void forget_before(Bucket *bucket, OrrTime time) {
    Ripple *ripples = bucket->entries;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bucket->count; i++) {
        if (ripples[i].end < time) continue;
        if (kept != i) ripples[kept] = ripples[i];
        kept++;
    }
    bucket->count = kept;
}

static OrrWave add_ripple(OrrContext *sim, OrrNetwork *network, Seat *seat, OrrTime duration,
                          bool silent) {
    Air *air = network->state->air;
    OrrTime now = orr_now(sim);
    OrrWave wave = {.sender = adapter_of(seat)->address,
                    .serial = seat->waves++,
                    .origin = place_at(sim, &seat->motion, now),
                    .start = now,
                    .end = now + duration,
                    .power = seat->on ? seat->power : 0};
    Layer *layer = layer_for(sim, network, seat->reach);
    if (wave.power > layer->power) {
        layer->power = wave.power;
        layer->reach = seat->reach;
    }
    if (wave.end > layer->end) layer->end = wave.end;
    if (duration > air->longest) air->longest = duration;
    GridEntry entry = grid_entry(&layer->grid, wave.origin);
    Bucket *bucket = bucket_of(&layer->grid, entry.cell);
    forget_before(bucket,
                  now - (air->longest > network->hindsight ? air->longest : network->hindsight));
    if (wave.end > bucket->end) bucket->end = wave.end;
    *(Ripple *)extend_bucket(sim, bucket, sizeof(Ripple)) =
        (Ripple){entry,       wave.start,  wave.end, wave.power, seat->on ? seat->reach : -1,
                 wave.sender, wave.serial, silent};
    return wave;
}

OrrWave orr_radiate(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter, OrrTime duration) {
    Seat *seat = seat_of(adapter);
    OrrWave wave = add_ripple(sim, network, seat, duration, false);
    count_energy(sim, network, seat, wave.power * orr_to_seconds(sim, duration));
    const Member *member = network->plan->members[seat->member];
    if (member->drained && seat->on) {
        OrrPort drain = {seat->home.entity, seat->home.handler - ARRIVE + DRAIN};
        orr_send(sim, drain, member->post_delay, &(Drain){wave.power, duration}, sizeof(Drain));
    }
    return wave;
}

void orr_reserve_air(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter, OrrTime duration) {
    add_ripple(sim, network, seat_of(adapter), duration, true);
}

/* The usual exponents are multiples of a half, which need no logarithm. */
static double attenuation(double base, double exponent) {
    int halves = (int)(2 * exponent);
    if (halves != 2 * exponent) return pow(base, exponent);
    double product = halves % 2 ? sqrt(base) : 1;
    for (; halves > 1; halves -= 2) product *= base;
    return product;
}

double arriving_power(OrrContext *sim, OrrNetwork *network, const Ripple *ripple,
                      OrrAddress receiver, OrrPoint place) {
    if (ripple->power == 0 || loss_strikes(sim, network, ripple->sender, ripple->serial, receiver))
        return 0;
    double distance = sqrt(squared_distance(ripple->entry.place, place));
    const OrrPathLoss *law = network->plan->law;
    if (!law) return ripple->power / attenuation(1 + distance, network->exponent);
    OrrRadioPath path = {
        ripple->sender,
        receiver,
        ripple->entry.place,
        place,
        distance,
        ripple->power,
        ripple->start,
        luck_of(sim, network, FOR_FADING, ripple->sender, ripple->serial, receiver)};
    double power = law->received(sim, network->state->air->law, &path);
    if (!(power >= 0 && isfinite(power)))
        orr_fail(sim, "its `path_loss` gave %g W at a distance of %g m; it must give 0 or more",
                 power, distance);
    return power;
}

static bool is_heard(OrrContext *sim, OrrNetwork *network, const Ripple *ripple,
                     OrrAddress listener, OrrPoint place) {
    if (ripple->sender == listener) return true;
    if (ripple->reach < 0 ||
        squared_distance(ripple->entry.place, place) > ripple->reach * ripple->reach)
        return false;
    return (!network->plan->law && network->loss == 0) ||
           arriving_power(sim, network, ripple, listener, place) >= network->threshold;
}

static void add_span(OrrContext *sim, Scratch *spans, const Ripple *ripple) {
    OrrBusySpan *span = push_scratch(sim, spans, sizeof *span);
    for (; span != spans->items && span[-1].start > ripple->start; span--) *span = span[-1];
    *span = (OrrBusySpan){ripple->start, ripple->end};
}

size_t orr_sense_carrier(OrrContext *sim, OrrNetwork *network, const OrrAdapter *adapter,
                         OrrTime since, const OrrBusySpan **spans) {
    Air *air = network->state->air;
    OrrTime now = orr_now(sim);
    OrrPoint place = place_at(sim, &seat_of(adapter)->motion, now);
    air->spans.count = 0;
    for (const Layer *layer = air->layers; layer < air->layers + LAYER_COUNT; layer++) {
        if (!layer->grid.buckets || layer->end <= since) continue;
        double radius = fmax(layer->reach, 0);
        for (Search search = search_grid(&layer->grid, place, radius); next_bucket(&search);) {
            if (search.bucket->end <= since) continue;
            const Ripple *ripples = search.bucket->entries;
            for (const Ripple *one = ripples; one < ripples + search.bucket->count; one++) {
                if (one->end <= since || one->start >= now || !is_found(&search, &one->entry))
                    continue;
                if (is_heard(sim, network, one, adapter->address, place))
                    add_span(sim, &air->spans, one);
            }
        }
    }
    *spans = air->spans.items;
    return air->spans.count;
}

void gather_overlaps(OrrContext *sim, OrrNetwork *network, const OrrWave *wave, OrrPoint centre,
                     double radius, double least) {
    Air *air = network->state->air;
    air->overlaps.count = 0;
    for (const Layer *layer = air->layers; layer < air->layers + LAYER_COUNT; layer++) {
        if (!layer->grid.buckets || layer->end <= wave->start) continue;
        /* Never less than the layer's reach, which finds a receiver's own even if it has moved. */
        double range =
            radius + fmax(radio_reach(network, layer->power, least), fmax(layer->reach, 0));
        for (Search search = search_grid(&layer->grid, centre, range); next_bucket(&search);) {
            if (search.bucket->end <= wave->start) continue;
            const Ripple *ripples = search.bucket->entries;
            for (const Ripple *one = ripples; one < ripples + search.bucket->count; one++) {
                if (one->end <= wave->start || one->start >= wave->end || one->silent ||
                    !is_found(&search, &one->entry) || one->sender == wave->sender ||
                    squared_distance(one->entry.place, centre) > range * range)
                    continue;
                *(const Ripple **)push_scratch(sim, &air->overlaps, sizeof one) = one;
            }
        }
    }
}
