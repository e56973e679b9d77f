/* The component that every protocol is: its events, and what it gives a protocol to work with. */
#include "models/network/state.h"

static uint64_t mix(uint64_t word) {
    word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
    return word ^ word >> 31;
}

OrrStream luck_of(OrrContext *sim, OrrNetwork *network, Purpose purpose, OrrAddress sender,
                  uint64_t serial, OrrAddress receiver) {
    State *state = network->state;
    /* A model counts as random once it opens a stream, so that is put off until it is true. */
    if (!state->seeded) {
        OrrStream stream = orr_stream(sim, "medium");
        state->seed = orr_random_bits(&stream);
        state->seeded = true;
    }
    uint64_t link = mix(state->seed + ((uint64_t)sender << 32 | receiver));
    uint64_t word = mix(link + (4 * serial + purpose + 1) * UINT64_C(0x9e3779b97f4a7c15));
    return (OrrStream){{word, mix(word ^ link) | 1}};
}

OrrStream *orr_adapter_stream(OrrContext *sim, OrrNetwork *network, OrrAdapter *adapter) {
    OrrStream *stream = &seat_of(adapter)->stream;
    if (!(stream->state[0] | stream->state[1]))
        *stream = luck_of(sim, network, FOR_ACCESS, adapter->address, 0, 0);
    return stream;
}

void *orr_adapter(const OrrNetwork *network, OrrAddress address) {
    return adapter_of(seat_at(network, address));
}

OrrTime orr_frame_time(const OrrNetwork *network, int64_t bits) {
    double ticks = (double)bits * network->ticks_per_bit + 0.5;
    /* Low enough that a protocol may add a few such times. */
    if (ticks >= 0x1p60) return INT64_C(1) << 60;
    return ticks < 1 ? 1 : (OrrTime)ticks;
}

typedef struct Act {
    OrrAction *action;
    void *subject;
} Act;

OrrHandle orr_act_after(OrrContext *sim, OrrTime delay, OrrAction *action, void *subject) {
    return orr_schedule_with_priority(sim, orr_port(sim, ACT), delay, ORR_PRIORITY_LAST,
                                      &(Act){action, subject}, sizeof(Act));
}

static void act(OrrContext *sim, OrrNetwork *network, const Act *due) {
    due->action(sim, network, due->subject);
}

static void submit(OrrContext *sim, OrrNetwork *network, const Envelope *envelope) {
    admit_envelope(sim, network, envelope);
}

static void news(OrrContext *sim, OrrNetwork *network, const News *report) {
    Seat *seat = seat_at(network, report->address);
    OrrMediumKind kind = network->plan->protocol->kind;
    if (kind != ORR_WIRE) move_seat(sim, network, seat, &report->motion);
    if (kind == ORR_RADIO && seat->power != report->power)
        seat->reach = radio_reach(network, report->power, network->threshold);
    if (kind == ORR_SPACE) seat->reach = network->reach;
    seat->power = report->power;
    seat->home = report->home;
    bool switches = !seat->joined || seat->on != (bool)report->on;
    seat->joined = true;
    if (switches) switch_seat(sim, network, seat, report->on);
    draw_place(sim, network, seat);
}

static void receipt(OrrContext *sim, OrrNetwork *network, const Receipt *note) {
    Account *account = stream_account(network, note->stream);
    orr_count(sim, note->lost ? &account->lost : &account->sent, 1);
}

const OrrEventType orr_network_events[] = {
    [SUBMIT] = ORR_EVENT(submit, ORR_ANY_SIZE),      [NEWS] = ORR_EVENT(news, sizeof(News)),
    [RECEIPT] = ORR_EVENT(receipt, sizeof(Receipt)), [ACT] = ORR_EVENT(act, sizeof(Act)),
    [ANNOUNCE] = ORR_EVENT(announce_frames, 0),      {0},
};

static void seat_nodes(OrrContext *sim, OrrNetwork *network) {
    const Plan *plan = network->plan;
    State *state = network->state;
    size_t size = plan->protocol->adapter_size ? plan->protocol->adapter_size : sizeof(OrrAdapter);
    state->stride = sizeof(Seat) + (size + 7) / 8 * 8;
    state->seats = orr_allocate(sim, network->node_count * state->stride);
    for (uint32_t i = 0; i < plan->member_count; i++) {
        const Member *member = plan->members[i];
        for (OrrAddress address = member->first; address < member->first + member->count;
             address++) {
            Seat *seat = seat_at(network, address);
            seat->member = i;
            adapter_of(seat)->address = address;
        }
    }
}

void orr_start_network(OrrContext *sim, OrrNetwork *network) {
    const Plan *plan = network->plan;
    network->state = orr_allocate(sim, sizeof *network->state);
    network->state->accounts =
        orr_allocate(sim, (1 + plan->member_count + plan->stream_count) * sizeof(Account));
    seat_nodes(sim, network);
    if (plan->protocol->kind == ORR_RADIO) open_air(sim, network);
    if (plan->protocol->kind == ORR_SPACE) open_space(sim, network, network->reach);
    draw_lanes(sim, network);
    if (plan->protocol->start) plan->protocol->start(sim, network);
}

void orr_finish_network(OrrContext *sim, OrrNetwork *network) {
    close_accounts(sim, network);
    for (OrrAddress address = 1; address <= network->node_count; address++) {
        const Seat *seat = seat_at(network, address);
        if (is_moving(&seat->motion)) draw_place(sim, network, seat);
    }
}
