/* The types `traffic` and `receiver`, which use a network without a processor. */
#include "models/network/node.h"

#include <math.h>

enum { MAX_VALUES = 64 };

typedef struct Traffic {
    OrrNode *through;
    OrrMessage message;
    uint32_t receivers; /* from message.to on, of which one is drawn each time */
    OrrDistribution every;
    OrrDistribution length;
    double probability;
    int64_t limit;
    OrrTime until;
    ORR_LIST_OF(OrrFormula) data;
    const OrrSignal **signals;
    OrrStream choices;
    bool saturates;

    OrrLink node;
    const char *to;
    const char *stream;
    int64_t priority;
    OrrDistribution first;
    OrrFormula when;
} Traffic;

enum { TICK, TRIGGER };

static int64_t whole_bits(double length) { return (int64_t)fmin(ceil(length), 2.0 * MAX_LENGTH); }

/* Any member of the group but the sender. */
static OrrAddress draw_receiver(Traffic *traffic) {
    OrrAddress own = orr_node_address(traffic->through) - traffic->message.to;
    bool among = own < traffic->receivers;
    OrrAddress drawn = (OrrAddress)orr_below(&traffic->choices, traffic->receivers - among);
    return traffic->message.to + drawn + (among && drawn >= own);
}

static void send_one(OrrContext *sim, Traffic *traffic) {
    if (traffic->probability < 1 && orr_uniform(&traffic->choices) >= traffic->probability) return;
    double values[MAX_VALUES];
    for (size_t i = 0; i < traffic->data.count; i++)
        values[i] = orr_read_signal(sim, traffic->signals[i]);
    OrrMessage message = orr_with_data(traffic->message, values, traffic->message.size);
    if (traffic->receivers > 1) message.to = draw_receiver(traffic);
    if (traffic->length.law) {
        int64_t bits = whole_bits(orr_draw(sim, &traffic->length));
        message.length = bits > 0 ? bits : 1;
    }
    traffic->limit--;
    if (!traffic->saturates) {
        orr_node_send(sim, traffic->through, &message);
        return;
    }
    Envelope envelope = address_message(sim, traffic->through->port, &message);
    envelope.repeats = traffic->limit;
    orr_count(sim, &traffic->through->sent, 1);
    submit_envelope(sim, traffic->through->port, &envelope);
}

static void schedule(OrrContext *sim, const Traffic *traffic, OrrTime delay) {
    if (traffic->limit > 0 && delay <= traffic->until - orr_now(sim))
        orr_send(sim, orr_port(sim, TICK), delay, NULL, 0);
}

static void tick(OrrContext *sim, Traffic *traffic) {
    if (traffic->limit > 0) send_one(sim, traffic);
    if (traffic->every.law) schedule(sim, traffic, orr_draw_time(sim, &traffic->every));
}

static void trigger(OrrContext *sim, Traffic *traffic) {
    if (traffic->limit > 0 && orr_now(sim) <= traffic->until) send_one(sim, traffic);
}

static void start_traffic(OrrContext *sim, Traffic *traffic) {
    traffic->through = orr_node(sim, &traffic->node);
    bool gambles = traffic->probability > 0 && traffic->probability < 1;
    if (gambles || traffic->receivers > 1) traffic->choices = orr_stream(sim, "choices");
    if (traffic->first.law) {
        schedule(sim, traffic, orr_draw_time(sim, &traffic->first));
    } else if (traffic->every.law) {
        schedule(sim, traffic, orr_draw_time(sim, &traffic->every));
    } else if (!traffic->when.text) {
        schedule(sim, traffic, 0);
    }
}

static bool find_receivers(OrrSetup *setup, Traffic *traffic, const Port *port) {
    OrrSpot spot = ORR_AT(traffic->to);
    if (strcmp(traffic->to, "all") == 0 || strcmp(traffic->to, "nearest") == 0)
        return orr_find_address(setup, spot, &traffic->node, traffic->to, &traffic->message.to);
    return find_nodes(setup, spot, port->plan, traffic->to, &traffic->message.to,
                      &traffic->receivers);
}

/* The network repeats the message by itself, so nothing about it may vary. */
static bool check_saturation(OrrSetup *setup, const Traffic *traffic) {
    const char *varies = NULL;
    if (orr_linked_type(setup, &traffic->node) != &orr_node_type) varies = "node";
    if (traffic->receivers > 1) varies = "to";
    if (!orr_is_constant(&traffic->length)) varies = "length";
    if (traffic->data.count) varies = "data";
    if (traffic->probability < 1) varies = "probability";
    if (traffic->until != ORR_NEVER) varies = "until";
    return !varies ||
           orr_reject(setup, varies,
                      "without `every` or `when`, one fixed message is sent through a plain node "
                      "again and again; add `every`");
}

static bool check_timing(OrrSetup *setup, Traffic *traffic, const Port *port) {
    if (!orr_is_given(setup, "until")) traffic->until = ORR_NEVER;
    traffic->saturates = !traffic->every.law && !traffic->when.text && traffic->limit > 1;
    if (traffic->saturates && port->plan->protocol->kind == ORR_SPACE)
        return orr_reject(setup, NULL, "it would ping without pause; add `every` or `when`");
    if (!traffic->when.text && traffic->limit == INT64_MAX && traffic->until == ORR_NEVER &&
        orr_setup_until(setup) == ORR_NEVER)
        orr_warn(setup, ORR_AT(*traffic),
                 "it sends for ever, so the run goes on until something stops it; set `until`, or "
                 "give it a `limit`");
    if (traffic->saturates) return check_saturation(setup, traffic);
    if (traffic->every.law && orr_mean(&traffic->every) * orr_setup_ticks_per_second(setup) < 0.5 &&
        (traffic->limit == INT64_MAX || traffic->probability == 0))
        return orr_reject(setup, "every",
                          "messages would come without end in one instant; write a longer time, or "
                          "leave it out to send as fast as the network allows");
    return !traffic->when.text ||
           orr_watch_signal(setup, &traffic->when, ORR_ON_RISING, TRIGGER, 0);
}

static bool want_data(OrrSetup *setup, Traffic *traffic) {
    size_t count = traffic->data.count;
    if (count > MAX_VALUES)
        return orr_reject(setup, "data", "there are %zu values; a message may have %d", count,
                          MAX_VALUES);
    traffic->message.size = count * sizeof(double);
    traffic->signals = orr_keep(setup, (count + 1) * sizeof *traffic->signals);
    for (size_t i = 0; traffic->signals && i < count; i++) {
        traffic->signals[i] = orr_want_signal(setup, &traffic->data.items[i]);
        if (!traffic->signals[i]) return false;
    }
    return traffic->signals != NULL;
}

static bool prepare_traffic(OrrSetup *setup, Traffic *traffic) {
    const Port *port = find_port(setup, ORR_AT(traffic->node), &traffic->node);
    OrrLink own = orr_own_link(setup);
    const char *stream = traffic->stream ? traffic->stream : orr_linked_name(setup, &own);
    if (!port || !find_receivers(setup, traffic, port) || !want_data(setup, traffic) ||
        !check_timing(setup, traffic, port) ||
        !orr_find_stream(setup, ORR_AT(traffic->stream), &traffic->node, stream,
                         &traffic->message.stream))
        return false;
    traffic->message.priority = orr_message_priority(setup, &traffic->priority);
    OrrMessage longest = traffic->message;
    const OrrDistribution *length = &traffic->length;
    longest.length =
        whole_bits(isfinite(orr_greatest(length)) ? orr_greatest(length) : orr_mean(length));
    OrrSpot spot = length->law ? ORR_AT(*length) : ORR_AT(*traffic);
    return plan_message(setup, &traffic->node,
                        (Planned){spot, ORR_AT(traffic->to), longest, traffic->receivers > 1});
}

const OrrComponentType orr_traffic_type = {
    .name = "traffic",
    .help = "Sends messages through a node or router: at intervals, on a trigger or without pause",
    .size = sizeof(Traffic),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Traffic, node), .required = true, .help = "The node or router"},
        {ORR_FIELD(Traffic, to), .fallback = "all",
         .help = "A node, `all`, `nearest`, or a group, of which a member is drawn each time"},
        {ORR_FIELD(Traffic, stream), .help = "The stream's name; by default this component's"},
        {ORR_FIELD(Traffic, every), .unit = "s",
         .help = "The time between messages; without it and `when`, each follows the last at once"},
        {ORR_FIELD(Traffic, first), .unit = "s", .help = "The first time; by default one interval"},
        {ORR_FIELD(Traffic, when), .help = "Sends whenever this formula of signals turns true"},
        {ORR_FIELD(Traffic, probability), .fallback = "1", .min = "0", .max = "1",
         .help = "The probability that a message which is due is sent"},
        {ORR_FIELD(Traffic, limit), .fallback = "unlimited", .min = "0",
         .help = "How many messages it sends at most"},
        {ORR_FIELD_AS(Traffic, until, ORR_FIELD_INSTANT), .help = "It sends none after this"},
        {ORR_FIELD(Traffic, length), .unit = "bit", .min = "0",
         .help = "The length on the medium; by default 64 bit for each value"},
        {ORR_FIELD(Traffic, priority), .min = "0",
         .help = "The lower first; by default the node's"},
        {ORR_LIST_FIELD(Traffic, data, ORR_ITEM(OrrFormula)),
         .help = "Formulas of signals, whose values the message carries"}),
    .events = ORR_EVENTS([TICK] = ORR_EVENT(tick, 0), [TRIGGER] = ORR_EVENT(
                                                          trigger, sizeof(OrrSignalNotice))),
    .prepare = ORR_PREPARE(prepare_traffic),
    .companion = &orr_signals_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start_traffic),
};

typedef struct Receiver {
    OrrLink node;
    const char *stream;
    ORR_LIST_OF(const char *) outputs;
    OrrMessageStream heard;
    const OrrOutput **offered;
    OrrCounter received;
    OrrTime last;
    OrrTally gap;
} Receiver;

static void receive(OrrContext *sim, Receiver *receiver, const OrrMessage *message) {
    orr_count(sim, &receiver->received, 1);
    orr_tally(sim, &receiver->gap, (double)(orr_now(sim) - receiver->last));
    receiver->last = orr_now(sim);
    for (size_t i = 0; i < receiver->outputs.count; i++)
        orr_set_output(sim, receiver->offered[i], orr_message_value(message, i));
}

static void start_receiver(OrrContext *sim, Receiver *receiver) {
    orr_node_listen(sim, orr_node(sim, &receiver->node), receiver->heard, ORR_RECEIVER(receive),
                    receiver);
}

static double longest_gap(const OrrContext *sim, const Receiver *receiver) {
    return fmax(receiver->gap.max, (double)(orr_now(sim) - receiver->last));
}

static bool prepare_receiver(OrrSetup *setup, Receiver *receiver) {
    size_t count = receiver->outputs.count;
    receiver->offered = orr_keep(setup, (count + 1) * sizeof *receiver->offered);
    if (!receiver->offered || !orr_check_node(setup, ORR_AT(receiver->node), &receiver->node))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *const *name = &receiver->outputs.items[i];
        if (!orr_check_variable_name(setup, ORR_AT(*name), *name)) return false;
        receiver->offered[i] = orr_offer_output(setup, *name, 0);
        if (!receiver->offered[i]) return false;
    }
    return orr_find_stream(setup, ORR_AT(receiver->stream), &receiver->node, receiver->stream,
                           &receiver->heard);
}

const OrrComponentType orr_receiver_type = {
    .name = "receiver",
    .help = "Offers the values of the last message that reached a node or router as signals",
    .size = sizeof(Receiver),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Receiver, node), .required = true, .help = "The node or router"},
        {ORR_FIELD(Receiver, stream), .help = "The stream that it listens to; by default all"},
        {ORR_LIST_FIELD(Receiver, outputs, ORR_ITEM(const char *)),
         .help = "Names for the message's values, which start at 0"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Receiver, received), .help = "Messages that arrived"},
        {ORR_METRIC(Receiver, last), .unit = ORR_TICKS, .help = "The time of the last one, or 0"},
        {"gap_max", .compute = ORR_READER(longest_gap), .unit = ORR_TICKS, .pooling = ORR_POOL_MAX,
         .help = "The longest time without a message"}),
    .prepare = ORR_PREPARE(prepare_receiver),
    .companion = &orr_signals_type,
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start_receiver),
};
