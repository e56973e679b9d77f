/* The type `aodv`, and the way of data through it. */
#include "models/network/aodv/aodv.h"

void transmit_later(OrrContext *sim, Aodv *router, const Envelope *envelope, OrrTime delay) {
    size_t size = envelope->message.size;
    Envelope *copy = orr_allocate(sim, sizeof *copy + size);
    *copy = *envelope;
    if (size) memcpy(copy + 1, envelope->message.data, size);
    copy->message.data = copy + 1;
    orr_send(sim, orr_port(sim, TRANSMIT), router->processing + delay, &copy, sizeof copy);
}

static void transmit(OrrContext *sim, Aodv *router, Envelope *const *envelope) {
    submit_envelope(sim, router->node.port, *envelope);
    orr_free(sim, *envelope);
}

static void drop(OrrContext *sim, Aodv *router, const OrrMessage *message) {
    orr_count(sim, &router->dropped, 1);
    send_receipt(sim, router->node.port, (Receipt){message->stream, true});
}

static void send_along(OrrContext *sim, Aodv *router, Route *route, const OrrMessage *message) {
    use_route(sim, router, route);
    Envelope envelope = {*message, .receiver = route->next, .flags = FOR_ROUTER | RELAYED};
    if (!message->priority) {
        envelope.message.priority = router->node.port->priority;
        envelope.flags |= UNRANKED;
    }
    transmit_later(sim, router, &envelope, 0);
}

void end_waiting(OrrContext *sim, Aodv *router, Route *route) {
    orr_cancel(sim, route->search);
    route->tries = 0;
    for (const OrrMessage *message; (message = orr_inbox_take(sim, &route->waiting));) {
        if (route->valid) {
            send_along(sim, router, route, message);
        } else {
            drop(sim, router, message);
        }
    }
}

static void end_search(OrrContext *sim, Aodv *router, Route *const *route) {
    if ((*route)->tries <= router->retries && router->node.port->on) {
        request_route(sim, router, *route);
    } else {
        end_waiting(sim, router, *route);
    }
}

static void originate(OrrContext *sim, Aodv *router, const OrrMessage *message) {
    send_receipt(sim, router->node.port, (Receipt){message->stream, false});
    if (!router->node.port->on) {
        drop(sim, router, message);
        return;
    }
    Route *route = route_to(sim, router, message->to);
    if (route->valid) {
        send_along(sim, router, route, message);
        return;
    }
    orr_inbox_put(sim, &route->waiting, message);
    if ((int64_t)route->waiting.count > router->buffer)
        drop(sim, router, orr_inbox_take(sim, &route->waiting));
    if (!route->tries) request_route(sim, router, route);
}

static void send(OrrContext *sim, OrrNode *node, const OrrMessage *message) {
    Aodv *router = (Aodv *)node;
    Envelope envelope = address_message(sim, node->port, message);
    OrrAddress to = envelope.receiver;
    if (to == ORR_BROADCAST || to == NEAREST_NODE || to == node->port->address) {
        submit_envelope(sim, node->port, &envelope);
        return;
    }
    if (envelope.message.length >= 0 && envelope.message.length <= MAX_LENGTH)
        envelope.message.length += DATA_HEADER;
    envelope.message.priority = message->priority;
    uint32_t caller = orr_act_as(sim, router->component);
    originate(sim, router, &envelope.message);
    orr_act_as(sim, caller);
}

static void handle_data(OrrContext *sim, Aodv *router, const Envelope *envelope) {
    OrrMessage message = envelope->message;
    Route *back = route_to(sim, router, message.from);
    if (back->valid && back->next == envelope->sender)
        back->expiry = orr_now(sim) + router->route_timeout;
    if (message.to == router->node.port->address) {
        stay_active(sim, router);
        orr_tally(sim, &router->hops, message.hops);
        message.length -= DATA_HEADER;
        /* The router is among the listeners of its node. */
        tell_listeners(sim, &router->node.port->node, &message);
        return;
    }
    if (envelope->flags & UNRANKED) message.priority = 0;
    Route *route = route_to(sim, router, message.to);
    if (!route->valid) report_no_route(sim, router, route, envelope->sender);
    if (!route->valid || message.hops++ >= router->max_hops) {
        drop(sim, router, &message);
        return;
    }
    add_precursor(route, envelope->sender);
    orr_count(sim, &router->forwarded, 1);
    send_along(sim, router, route, &message);
}

static void intake(OrrContext *sim, OrrNode *node, const Envelope *envelope) {
    Aodv *router = (Aodv *)node;
    uint32_t caller = orr_act_as(sim, router->component);
    route_to(sim, router, envelope->sender)->heard = orr_now(sim);
    if (envelope->flags & RELAYED) {
        handle_data(sim, router, envelope);
    } else {
        handle_control(sim, router, envelope);
    }
    orr_act_as(sim, caller);
}

static void open_router(OrrContext *sim, OrrNode *node) {
    Aodv *router = (Aodv *)node;
    OrrNode *below = orr_node(sim, &node->below);
    node->port = below->port;
    node->port->router = node;
    node->port->intake = intake;
    router->component = sim->component;
    router->luck = orr_stream(sim, "phases");
    orr_node_listen(sim, below, ORR_NO_STREAM, ORR_RECEIVER(tell_listeners), node);
}

static const NodeInterface interface = {open_router, send};

static void start(OrrContext *sim, Aodv *router) {
    if (!router->node.port) open_router(sim, &router->node);
}

static bool check_times(OrrSetup *setup, const Aodv *router) {
    if (router->hello_every == 0 || router->reply_timeout == 0)
        return orr_reject(setup, router->hello_every ? "reply_timeout" : "hello_every",
                          "it is less than a tick; write a longer time");
    if (router->reply_timeout >= INT64_C(1) << (60 - router->retries) ||
        (double)router->hello_every * (double)router->hello_loss >= 0x1p60 ||
        router->route_timeout >= INT64_C(1) << 60)
        return orr_reject(setup, NULL, "its time-outs overflow the clock; shorten them");
    return true;
}

static bool prepare(OrrSetup *setup, Aodv *router) {
    OrrSpot spot = ORR_AT(router->node.below);
    OrrLink own = orr_own_link(setup);
    router->node.interface = &interface;
    Port *port =
        orr_check_node(setup, spot, &router->node.below) ? find_port(setup, spot, &own) : NULL;
    if (!port || !check_times(setup, router) ||
        !orr_find_stream(setup, spot, &own, "aodv", &router->control))
        return false;
    if (port->has_router) return orr_reject_at(setup, spot, "it has a router already; keep one");
    port->has_router = true;
    OrrMessage request = {.stream = router->control, .length = 8 * REQUEST_BYTES};
    return plan_message(setup, &own, (Planned){spot, spot, request});
}

const OrrComponentType orr_aodv_type = {
    .name = "aodv",
    .help = "Routes messages over several radio hops (AODV), and is used as its node would be",
    .size = sizeof(Aodv),
    .fields = ORR_FIELDS(
        {"node", ORR_FIELD_LINK, offsetof(Aodv, node.below), .required = true,
         .help = "The node through which it sends"},
        {ORR_FIELD(Aodv, route_timeout), .unit = ORR_TICKS, .fallback = "3 s", .min = "0",
         .help = "How long a route lasts after its last use"},
        {ORR_FIELD(Aodv, hello_every), .unit = ORR_TICKS, .fallback = "1 s", .min = "0",
         .help = "The time between hellos, while it is part of a route"},
        {ORR_FIELD(Aodv, hello_loss), .fallback = "2", .min = "1",
         .help = "A neighbour is gone after more than this many intervals of silence"},
        {ORR_FIELD(Aodv, reply_timeout), .unit = ORR_TICKS, .fallback = "500 ms", .min = "0",
         .help = "How long it waits for a reply to a first request; doubled for each retry"},
        {ORR_FIELD(Aodv, retries), .fallback = "2", .min = "0", .max = "30",
         .help = "How often it asks again before it drops what waits"},
        {ORR_FIELD(Aodv, buffer), .fallback = "64", .min = "1",
         .help = "How many messages may wait for one route; beyond that it drops the oldest"},
        {ORR_FIELD(Aodv, max_hops), .fallback = "35", .min = "1", .help = "The longest route"},
        {ORR_FIELD(Aodv, processing), .unit = ORR_TICKS, .fallback = "100 us", .min = "0",
         .max = "1 h", .help = "The time that it takes to make or pass on a message"},
        {ORR_FIELD(Aodv, jitter), .unit = ORR_TICKS, .fallback = "10 ms", .min = "0", .max = "1 h",
         .help = "Each broadcast is held for a random time of up to this"}),
    .events = ORR_EVENTS([TRANSMIT] = ORR_EVENT(transmit, sizeof(Envelope *)),
                         [GREET] = ORR_EVENT(greet, 0),
                         [END_SEARCH] = ORR_EVENT(end_search, sizeof(Route *))),
    .metrics = ORR_METRICS(
        NODE_METRICS, {ORR_METRIC(Aodv, forwarded), .help = "Others' messages that it passed on"},
        {ORR_METRIC(Aodv, dropped), .help = "Messages for which it had no route"},
        {ORR_METRIC(Aodv, searches), .help = "Route requests of its own, retries included"},
        {ORR_METRIC(Aodv, breaks), .help = "Routes that broke while it used them"},
        {ORR_METRIC(Aodv, hops), .help = "The mean hops of the routed messages that it received"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .show = ORR_SHOW(show_routes),
    .interface_name = NODE_INTERFACE,
    .interface = &interface,
};
