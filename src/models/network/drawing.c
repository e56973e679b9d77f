/* What the report draws of a network: its schedule, and its nodes on the plane. */
#include "models/network/state.h"

#include <orrery/picture.h>

#include <math.h>
#include <stdio.h>

static bool is_drawn(const OrrContext *sim, const Seat *seat) {
    return seat->drawn && orr_wants_picture(sim);
}

static void add_interval(OrrContext *sim, const OrrNetwork *network, const Seat *seat,
                         const char *state, const char *note) {
    Label lane = node_label(network->plan, adapter_of(seat)->address);
    orr_add_row(sim, &orr_schedule_table,
                &(OrrScheduleRow){.lane = lane.text, .state = state, .note = note});
}

void draw_lanes(OrrContext *sim, const OrrNetwork *network) {
    for (OrrAddress address = 1; address <= network->node_count; address++) {
        Seat *seat = seat_at(network, address);
        const Member *member = network->plan->members[seat->member];
        seat->drawn = address - member->first < ORR_MAX_DRAWN_COPIES;
        if (is_drawn(sim, seat)) add_interval(sim, network, seat, "idle", NULL);
    }
}

void orr_show_adapter(OrrContext *sim, const OrrNetwork *network, const OrrAdapter *adapter,
                      const char *state) {
    const Seat *seat = seat_of(adapter);
    if (is_drawn(sim, seat) && seat->on) add_interval(sim, network, seat, state, NULL);
}

static void draw_frame(OrrContext *sim, const OrrNetwork *network, const Seat *seat,
                       const OrrFrame *frame) {
    const Plan *plan = network->plan;
    const char *stream =
        frame->message->stream ? plan->streams[frame->message->stream]->name : NULL;
    Label receiver = frame->receiver ? node_label(plan, frame->receiver) : (Label){"all"};
    char note[320];
    snprintf(note, sizeof note, "%.80s%s%lld bit to %s", stream ? stream : "", stream ? ", " : "",
             (long long)frame->bits, receiver.text);
    add_interval(sim, network, seat, "sending", note);
}

void draw_state(OrrContext *sim, const OrrNetwork *network, const Seat *seat,
                const OrrFrame *frame) {
    if (!is_drawn(sim, seat)) return;
    if (!seat->on) {
        add_interval(sim, network, seat, "off", NULL);
    } else if (!seat->sending) {
        add_interval(sim, network, seat, seat->backlog ? "waiting" : "idle", NULL);
    } else if (frame) {
        draw_frame(sim, network, seat, frame);
    }
}

void draw_drop(OrrContext *sim, const OrrNetwork *network, const Seat *seat) {
    if (!is_drawn(sim, seat)) return;
    Label lane = node_label(network->plan, adapter_of(seat)->address);
    orr_add_row(sim, &orr_mark_table, &(OrrMarkRow){.lane = lane.text, .mark = "dropped"});
}

/* A watcher gets every node, also those of a crowd that the report leaves out. */
void draw_place(OrrContext *sim, const OrrNetwork *network, const Seat *seat) {
    const Plan *plan = network->plan;
    bool wanted = is_drawn(sim, seat) || orr_is_watched(sim);
    if (!wanted || plan->protocol->kind == ORR_WIRE || !plan->members[seat->member]->drawn) return;
    OrrTable unrecorded = {orr_position_table.name, orr_position_table.columns, ORR_TABLE_LIVE};
    Label name = node_full_name(sim, plan, adapter_of(seat)->address);
    OrrPoint place = place_at(sim, &seat->motion, orr_now(sim));
    orr_add_row(sim, seat->drawn ? &orr_position_table : &unrecorded,
                &(OrrPositionRow){.node = name.text,
                                  .x = place.x,
                                  .y = place.y,
                                  .radius = isfinite(seat->reach) ? fmax(seat->reach, 0) : 0,
                                  .off = !seat->on,
                                  .vx = seat->motion.velocity.x,
                                  .vy = seat->motion.velocity.y});
}

void orr_show_network(OrrContext *sim, const OrrNetwork *network) {
    for (OrrAddress address = 1; address <= network->node_count; address++) {
        const Seat *seat = seat_at(network, address);
        if (!seat->joined) continue;
        draw_state(sim, network, seat, NULL);
        draw_place(sim, network, seat);
    }
}
