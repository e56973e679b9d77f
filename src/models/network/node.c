/* The type `node`: a network's end in the entity that uses it. The two meet only through events,
 * also within one entity, so that it makes no difference where each lies. */
#include "models/network/node.h"

#include <orrery/inquiry.h>
#include <orrery/realtime.h>

#include <math.h>

double orr_from_dbm(double dbm) { return pow(10, dbm / 10) / 1000; }
double orr_to_dbm(double power) { return 10 * log10(power * 1000); }

static bool can_run(OrrContext *sim, const Port *port) {
    if (port->switched_off) return false;
    return !port->battery.count || !orr_battery_is_empty(orr_battery(sim, &port->battery));
}

static void update_state(OrrContext *sim, Port *port) {
    bool on = can_run(sim, port);
    if (on == port->on) return;
    port->on = on;
    send_news(sim, port);
}

static void watch_battery(OrrContext *sim, void *port, bool empty) {
    (void)empty;
    update_state(sim, port);
}

void orr_switch_node(OrrContext *sim, OrrNode *node, bool on) {
    node->port->switched_off = !on;
    update_state(sim, node->port);
}

void orr_set_transmit_power(OrrContext *sim, OrrNode *node, double power) {
    if (!(power >= 0 && isfinite(power)))
        orr_fail(sim, "set a transmit power of %g W; it must be 0 or more, and is not in dBm",
                 power);
    if (power == node->port->power) return;
    node->port->power = power;
    send_news(sim, node->port);
}

double orr_transmit_power(const OrrNode *node) { return node->port->power; }

static void open_node(OrrContext *sim, OrrNode *node) {
    Port *port = node->port = (Port *)node;
    port->address = port->member->first + (port->member->counted ? orr_entity_index(sim) : 0);
    if (!port->priority) port->priority = port->address;
    port->submit = orr_link_port(sim, &node->below, 0);
    port->home = orr_port(sim, ARRIVE);
    port->on = can_run(sim, port);
    if (port->battery.count)
        orr_watch_battery(sim, orr_battery(sim, &port->battery), watch_battery, port);
    place_node(sim, port);
    send_news(sim, port);
}

static void send(OrrContext *sim, OrrNode *node, const OrrMessage *message) {
    Envelope envelope = address_message(sim, node->port, message);
    submit_envelope(sim, node->port, &envelope);
}

static const NodeInterface interface = {open_node, send};

static void start(OrrContext *sim, Port *port) {
    if (!port->node.port) open_node(sim, &port->node);
}

static void arrive(OrrContext *sim, Port *port, const Envelope *sent) {
    Envelope envelope = *sent;
    envelope.message.data = sent + 1;
    if (port->on && !(envelope.flags & FOR_ROUTER)) {
        tell_listeners(sim, &port->node, &envelope.message);
    } else if (port->on && port->router) {
        port->intake(sim, port->router, &envelope);
    } else if (envelope.flags & RELAYED && envelope.message.to != port->address) {
        send_receipt(sim, port, (Receipt){envelope.message.stream, true});
    }
}

static void drain(OrrContext *sim, Port *port, const Drain *use) {
    port->drains++;
    orr_draw_power(sim, orr_battery(sim, &port->battery), &port->drawing,
                   port->drawing + use->power);
    orr_send(sim, orr_port(sim, END_DRAIN), use->duration, &use->power, sizeof use->power);
}

static void end_drain(OrrContext *sim, Port *port, const double *power) {
    double left = --port->drains ? port->drawing - *power : 0;
    orr_draw_power(sim, orr_battery(sim, &port->battery), &port->drawing, left);
}

static void switch_on(OrrContext *sim, Port *port) { orr_switch_node(sim, &port->node, true); }
static void switch_off(OrrContext *sim, Port *port) { orr_switch_node(sim, &port->node, false); }

typedef struct Setting {
    double power;
} Setting;

static const OrrField setting_fields[] = {
    {ORR_FIELD(Setting, power), .unit = "W", .min = "0", .required = true, .help = "The power"},
    {0},
};

static void set_power(OrrContext *sim, Port *port, const Setting *setting) {
    orr_set_transmit_power(sim, &port->node, setting->power);
}

static void connection(const OrrContext *sim, const Port *port, OrrAnswer *answer) {
    (void)sim;
    const char *unpowered = port->switched_off ? "off" : "no energy";
    orr_answer_text(answer, "power", port->on ? "on" : unpowered);
    orr_answer(answer, "address", port->address, NULL);
    const OrrNode *router = port->router ? port->router : &(OrrNode){0};
    orr_answer(answer, "sent", (double)(port->node.sent.total + router->sent.total), NULL);
    orr_answer(answer, "received", (double)(port->node.received.total + router->received.total),
               NULL);
}

static bool check_radio_fields(OrrSetup *setup, const Port *port) {
    static const char *const fields[] = {"power", "battery"};
    for (size_t i = 0; port->plan->protocol->kind != ORR_RADIO && i < 2; i++)
        if (orr_is_given(setup, fields[i]))
            return orr_reject(setup, fields[i], "'%s' is not a radio network; leave this out",
                              port->plan->name);
    return orr_check_battery(setup, ORR_AT(port->battery), &port->battery);
}

static bool prepare(OrrSetup *setup, Port *port) {
    port->node.interface = &interface;
    port->switched_off = !port->on;
    port->priority = orr_message_priority(setup, &port->priority);
    OrrLink own = orr_own_link(setup);
    return find_port(setup, ORR_AT(*port), &own) &&
           orr_bind_link(setup, &port->node.below, orr_network_events[SUBMIT].name) &&
           check_radio_fields(setup, port) && prepare_placement(setup, port);
}

static OrrTime lookahead(const Port *port) {
    return port->member->remote ? port->plan->news_delay : ORR_NEVER;
}

#define PLACEMENT(member, field_kind)                                                              \
    .name = #member, .offset = offsetof(Port, placement.member), .kind = (field_kind)
#define PLACEMENT_LIST(member, Item, table)                                                        \
    PLACEMENT(member, ORR_FIELD_LIST), .item = &(const OrrField) { ORR_RECORD_ITEM(Item, table) }

const OrrComponentType orr_node_type = {
    .name = "node",
    .help = "Attaches its entity's tasks, traffic and components to a network",
    .size = sizeof(Port),
    .fields = ORR_FIELDS(
        {"network", ORR_FIELD_LINK, offsetof(Port, node.below), .required = true,
         .help = "The network, in any entity"},
        {ORR_FIELD(Port, number), .min = "1",
         .help = "Its address, or a group's first; by default the next free one"},
        {ORR_FIELD(Port, priority), .min = "0",
         .help = "That of messages without their own, the lower first; by default its number"},
        {ORR_FIELD(Port, pre_delay), .unit = ORR_TICKS, .min = "0", .max = "1 d",
         .help = "The time from sending to its queue; by default the network's"},
        {ORR_FIELD(Port, post_delay), .unit = ORR_TICKS, .min = "0", .max = "1 d",
         .help = "The time from the medium to its listeners; by default the network's"},
        {ORR_FIELD(Port, on), .fallback = "true", .help = "Whether it starts switched on"},
        {ORR_FIELD(Port, power), .unit = "W", .min = "0",
         .help = "A radio's transmit power; by default the network's"},
        {ORR_FIELD(Port, battery),
         .help = "What a radio drains as it transmits; it is off while that is empty"},
        {PLACEMENT(x, ORR_FIELD_DISTRIBUTION), .unit = "m", .help = "Where it starts; drawn once"},
        {PLACEMENT(y, ORR_FIELD_DISTRIBUTION), .unit = "m", .help = "The same for y"},
        {PLACEMENT_LIST(positions, OrrPoint, node_position_fields),
         .help = "Where each member of a group starts"},
        {PLACEMENT(place, ORR_FIELD_RECORD), .fields = node_place_fields,
         .help = "Where it starts, as formulas of `index` and `count`"},
        {PLACEMENT_LIST(path, Waypoint, node_waypoint_fields),
         .help = "Where it goes from there, in straight lines"},
        {PLACEMENT(track, ORR_FIELD_RECORD), .fields = node_track_fields,
         .help = "Signals that give its position"},
        {ORR_FIELD(Port, drawn), .fallback = "true",
         .help = "Whether the report's plane shows it"}),
    .events = ORR_EVENTS([ARRIVE] = ORR_EVENT(arrive, ORR_ANY_SIZE),
                         [DRAIN] = ORR_EVENT(drain, sizeof(Drain)),
                         [END_DRAIN] = ORR_EVENT(end_drain, sizeof(double)),
                         [TURN] = ORR_EVENT(turn_node, 0), [SAMPLE] = ORR_EVENT(sample_track, 0),
                         {ORR_BARE_COMMAND(switch_on), .help = "Switches it on"},
                         {ORR_BARE_COMMAND(switch_off), .help = "Switches it off"},
                         {ORR_COMMAND(set_power, Setting, setting_fields),
                          .help = "Changes a radio's transmit power"}),
    .queries = ORR_QUERIES({ORR_QUERY(connection), .help = "Whether it is on, and its counts"}),
    .metrics = ORR_METRICS(NODE_METRICS),
    .prepare = ORR_PREPARE(prepare),
    .companion = &orr_signals_type,
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
    .interface_name = NODE_INTERFACE,
    .interface = &interface,
};
