/* What a user might add to a network: a sender, a listener, a protocol and a law of path loss. */
#include <orrery/medium.h>
#include <orrery/orrery.h>
#include <orrery/realtime.h>

#include <math.h>

/* Prints SENDER@MICROSECONDS for each message, then any text that it carries. */
typedef struct Log {
    OrrLink node;
    OrrTally power;
    OrrTally hops;
} Log;

static void note(OrrContext *sim, Log *log, const OrrMessage *message) {
    orr_tally(sim, &log->power, message->power);
    orr_tally(sim, &log->hops, message->hops);
    orr_print(sim, "%u@%.10g%.*s", message->from, orr_to_seconds(sim, orr_now(sim)) * 1e6,
              (int)message->size, (const char *)message->data);
}

static void start_log(OrrContext *sim, Log *log) {
    orr_node_listen(sim, orr_node(sim, &log->node), ORR_NO_STREAM, ORR_RECEIVER(note), log);
}

static bool prepare_log(OrrSetup *setup, Log *log) {
    return orr_check_node(setup, ORR_AT(log->node), &log->node);
}

static const OrrComponentType log_type = {
    .name = "log",
    .size = sizeof(Log),
    .fields = ORR_FIELDS({ORR_FIELD(Log, node)}),
    .metrics = ORR_METRICS({ORR_METRIC(Log, power), .unit = "W"},
                           {ORR_METRIC(Log, hops), .statistic = ORR_MAX}),
    .prepare = ORR_PREPARE(prepare_log),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start_log),
};

/* Sends a text at the start, without having planned it. */
typedef struct Note {
    OrrLink node;
    int64_t to;
    const char *text;
} Note;

static void start_note(OrrContext *sim, Note *sender) {
    OrrMessage message = {.to = (OrrAddress)sender->to};
    message = orr_with_data(message, sender->text, strlen(sender->text));
    orr_node_send(sim, orr_node(sim, &sender->node), &message);
}

static const OrrComponentType note_type = {
    .name = "note",
    .size = sizeof(Note),
    .fields = ORR_FIELDS({ORR_FIELD(Note, node)}, {ORR_FIELD(Note, to)}, {ORR_FIELD(Note, text)}),
    .start = ORR_START(start_note),
};

/* Slotted ALOHA: in each slot, a node with a frame sends it with some probability. */
typedef struct Aloha {
    OrrNetwork network;
    double persistence;
    int64_t senders[2]; /* in even and in odd slots */
    OrrTime slots[2];
} Aloha;

static void try_slot(OrrContext *sim, Aloha *aloha, OrrAdapter *adapter);

static OrrTime slot_of(const Aloha *aloha) {
    return orr_frame_time(&aloha->network, aloha->network.min_frame);
}

static void offer(OrrContext *sim, Aloha *aloha, OrrAdapter *adapter) {
    if (adapter->frame || !orr_take_frame(adapter)) return;
    OrrTime slot = slot_of(aloha);
    orr_act_after(sim, (slot - orr_now(sim) % slot) % slot, ORR_ACTION(try_slot), adapter);
}

static void end_slot(OrrContext *sim, Aloha *aloha, OrrAdapter *adapter) {
    orr_end_sending(sim, &aloha->network, adapter, adapter->frame);
    if (aloha->senders[(orr_now(sim) / slot_of(aloha) - 1) % 2] == 1) {
        orr_complete_frame(sim, &aloha->network, adapter->frame);
    } else {
        orr_count_collision(sim, &aloha->network, adapter->frame);
        orr_return_frame(&aloha->network, adapter->frame);
    }
    offer(sim, aloha, adapter);
}

static void try_slot(OrrContext *sim, Aloha *aloha, OrrAdapter *adapter) {
    OrrTime slot = slot_of(aloha);
    if (orr_uniform(orr_adapter_stream(sim, &aloha->network, adapter)) >= aloha->persistence) {
        orr_act_after(sim, slot, ORR_ACTION(try_slot), adapter);
        return;
    }
    OrrTime number = orr_now(sim) / slot;
    if (aloha->slots[number % 2] != number) aloha->senders[number % 2] = 0;
    aloha->slots[number % 2] = number;
    aloha->senders[number % 2]++;
    orr_begin_sending(sim, &aloha->network, adapter, adapter->frame);
    orr_act_after(sim, slot, ORR_ACTION(end_slot), adapter);
}

static bool admits(const Aloha *aloha, const OrrFrame *frame, OrrReason *reason) {
    return frame->bits <= aloha->network.min_frame ||
           orr_give_reason(reason, "it is longer than a slot; shorten it");
}

static const OrrProtocol aloha_protocol = {.offer = ORR_OFFER(offer), .admits = ORR_ADMITS(admits)};

static const OrrComponentType aloha_type = {
    .name = "aloha",
    .size = sizeof(Aloha),
    .fields =
        ORR_FIELDS(ORR_NETWORK_FIELDS("1 Mbit/s", "100 bit"), {ORR_FIELD(Aloha, persistence)}),
    ORR_NETWORK_TYPE(&aloha_protocol),
};

/* Rayleigh fading on an inverse square law. */
static double faded(const OrrContext *sim, const void *self, OrrRadioPath *path) {
    (void)sim;
    (void)self;
    return path->power / (path->distance * path->distance) * orr_exponential(&path->luck);
}

static const OrrComponentType fading_type = {
    .name = "fading",
    .lookahead = orr_sends_nothing,
    .interface_name = ORR_PATH_LOSS_INTERFACE,
    .interface = &(const OrrPathLoss){.received = faded},
};

/* The built-in law. Since it states no reach, the network uses no index with it. */
static double plain(const OrrContext *sim, const void *self, OrrRadioPath *path) {
    (void)sim;
    (void)self;
    return path->power / pow(1 + path->distance, 3.5);
}

static const OrrComponentType unindexed_type = {
    .name = "unindexed",
    .lookahead = orr_sends_nothing,
    .interface_name = ORR_PATH_LOSS_INTERFACE,
    .interface = &(const OrrPathLoss){.received = plain},
};

static double plain_reach(const void *self, double power, double least) {
    (void)self;
    return pow(power / least, 1 / 3.5);
}

static const OrrComponentType indexed_type = {
    .name = "indexed",
    .lookahead = orr_sends_nothing,
    .interface_name = ORR_PATH_LOSS_INTERFACE,
    .interface = &(const OrrPathLoss){plain, plain_reach},
};

/* Every so often, gives its radio a new heading and a new power. */
typedef struct Wanderer {
    OrrLink node;
    OrrDistribution every;
    OrrDistribution speed;
    OrrDistribution dbm;
} Wanderer;

static void wander(OrrContext *sim, Wanderer *wanderer) {
    OrrNode *node = orr_node(sim, &wanderer->node);
    OrrPoint velocity = {orr_draw(sim, &wanderer->speed)};
    velocity.y = orr_draw(sim, &wanderer->speed);
    orr_move_node(sim, node, orr_node_position(sim, node), velocity);
    double dbm = orr_draw(sim, &wanderer->dbm);
    orr_set_transmit_power(sim, node, orr_from_dbm(dbm));
    if (!(fabs(orr_to_dbm(orr_transmit_power(node)) - dbm) < 1e-9))
        orr_fail(sim, "the power is not the %g dBm that was set", dbm);
    orr_send(sim, orr_port(sim, 0), orr_draw_time(sim, &wanderer->every), NULL, 0);
}

static const OrrComponentType wanderer_type = {
    .name = "wanderer",
    .size = sizeof(Wanderer),
    .fields = ORR_FIELDS({ORR_FIELD(Wanderer, node)}, {ORR_FIELD(Wanderer, every), .unit = "s"},
                         {ORR_FIELD(Wanderer, speed)}, {ORR_FIELD(Wanderer, dbm)}),
    .events = ORR_EVENTS(ORR_EVENT(wander, 0)),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(wander),
};

/* Each second, lets its node be on and draw 3 W only if the battery holds more than a reserve. */
typedef struct Miser {
    OrrLink node;
    OrrLink battery;
    double reserve;
    double drawn;
    OrrTally energy;
} Miser;

static void economize(OrrContext *sim, Miser *miser) {
    OrrBattery *battery = orr_battery(sim, &miser->battery);
    double energy = orr_battery_energy(sim, battery);
    bool on = energy > miser->reserve;
    orr_tally(sim, &miser->energy, energy);
    orr_switch_node(sim, orr_node(sim, &miser->node), on);
    orr_draw_power(sim, battery, &miser->drawn, on ? 3 : 0);
    orr_send(sim, orr_port(sim, 0), orr_seconds(sim, 1), NULL, 0);
}

static const OrrComponentType miser_type = {
    .name = "miser",
    .size = sizeof(Miser),
    .fields = ORR_FIELDS({ORR_FIELD(Miser, node)}, {ORR_FIELD(Miser, battery)},
                         {ORR_FIELD(Miser, reserve), .unit = "J"}),
    .events = ORR_EVENTS(ORR_EVENT(economize, 0)),
    .metrics = ORR_METRICS({ORR_METRIC(Miser, energy), .unit = "J"}),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(economize),
};

ORR_EXPORT_TYPES(&log_type, &note_type, &aloha_type, &fading_type, &unindexed_type, &indexed_type,
                 &wanderer_type, &miser_type);
