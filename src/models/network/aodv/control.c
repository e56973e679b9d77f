/* The messages by which routers find routes and report broken ones. */
#include "models/network/aodv/aodv.h"

typedef enum Kind { REQUEST, REPLY, ERROR, HELLO } Kind;

/* On the medium, in bytes. */
static const int64_t lengths[] = {
    [REQUEST] = REQUEST_BYTES, [REPLY] = 20, [ERROR] = 12, [HELLO] = 20};

typedef struct Control {
    Kind kind;
    uint32_t hops; /* from the origin of a request, or the destination of a reply, to the sender */
    OrrAddress destination;
    uint32_t destination_sequence;
    OrrAddress origin;
    uint32_t origin_sequence;
    uint64_t request;
    OrrTime life; /* of the route in a reply */
} Control;

static OrrTime draw_up_to(Aodv *router, OrrTime longest) {
    return (OrrTime)orr_below(&router->luck, (uint64_t)longest + 1);
}

static void send_control(OrrContext *sim, Aodv *router, OrrAddress to, const Control *control) {
    OrrMessage message = {
        .to = to, .stream = router->control, .length = 8 * lengths[control->kind]};
    message = orr_with_data(message, control, sizeof *control);
    Envelope envelope = address_message(sim, router->node.port, &message);
    envelope.flags = FOR_ROUTER;
    /* Neighbours that pass on the same broadcast would otherwise all do so at once. */
    transmit_later(sim, router, &envelope,
                   to == ORR_BROADCAST ? draw_up_to(router, router->jitter) : 0);
}

void request_route(OrrContext *sim, Aodv *router, Route *route) {
    orr_count(sim, &router->searches, 1);
    send_control(sim, router, ORR_BROADCAST,
                 &(Control){.kind = REQUEST,
                            .destination = route->destination,
                            .destination_sequence = route->sequence,
                            .origin = router->node.port->address,
                            .origin_sequence = ++router->sequence,
                            .request = ++router->requests});
    OrrTime wait = router->reply_timeout << route->tries++;
    route->search = orr_schedule(sim, orr_port(sim, END_SEARCH), wait, &route, sizeof route);
}

/* Tells the next node on the way back to the origin about this router's own route. */
static void reply_with(OrrContext *sim, Aodv *router, Route *route, const Route *back) {
    add_precursor(route, back->next);
    stay_active(sim, router);
    send_control(sim, router, back->next,
                 &(Control){.kind = REPLY,
                            .hops = route->hops,
                            .destination = route->destination,
                            .destination_sequence = route->sequence,
                            .origin = back->destination,
                            .life = route->expiry - orr_now(sim)});
}

static void handle_request(OrrContext *sim, Aodv *router, OrrAddress sender, Control request) {
    OrrAddress own = router->node.port->address;
    if (request.origin == own) return;
    Route *back = route_to(sim, router, request.origin);
    if (!is_new_request(back, (uint32_t)request.request)) return;
    request.hops++;
    learn_route(sim, router, back, sender, request.hops, request.origin_sequence,
                router->route_timeout);
    if (!back->valid) return;
    if (request.destination == own) {
        if (request.destination_sequence > router->sequence)
            router->sequence = request.destination_sequence;
        Route self = {.destination = own,
                      .sequence = router->sequence,
                      .expiry = orr_now(sim) + router->route_timeout};
        reply_with(sim, router, &self, back);
        return;
    }
    Route *route = route_to(sim, router, request.destination);
    if (route->valid && route->sequence >= request.destination_sequence && route->next != sender) {
        reply_with(sim, router, route, back);
        return;
    }
    if (route->sequence > request.destination_sequence)
        request.destination_sequence = route->sequence;
    if (request.hops < router->max_hops) send_control(sim, router, ORR_BROADCAST, &request);
}

static void handle_reply(OrrContext *sim, Aodv *router, OrrAddress sender, const Control *reply) {
    OrrAddress own = router->node.port->address;
    if (reply->destination == own) return;
    Route *route = route_to(sim, router, reply->destination);
    learn_route(sim, router, route, sender, reply->hops + 1, reply->destination_sequence,
                reply->life);
    if (reply->origin == own || !route->valid) return;
    const Route *back = route_to(sim, router, reply->origin);
    if (back->valid) reply_with(sim, router, route, back);
}

void report_no_route(OrrContext *sim, Aodv *router, const Route *route, OrrAddress neighbour) {
    send_control(sim, router, neighbour == SEVERAL_PRECURSORS ? ORR_BROADCAST : neighbour,
                 &(Control){.kind = ERROR,
                            .destination = route->destination,
                            .destination_sequence = route->sequence});
}

static void break_route(OrrContext *sim, Aodv *router, Route *route, uint32_t sequence) {
    OrrAddress precursor = route->precursor;
    orr_count(sim, &router->breaks, route->in_use);
    invalidate_route(sim, router, route);
    if (sequence > route->sequence) route->sequence = sequence;
    if (precursor) report_no_route(sim, router, route, precursor);
}

void handle_control(OrrContext *sim, Aodv *router, const Envelope *envelope) {
    const Control *control = envelope->message.data;
    if (control->kind == REQUEST) handle_request(sim, router, envelope->sender, *control);
    if (control->kind == REPLY) handle_reply(sim, router, envelope->sender, control);
    if (control->kind != ERROR) return;
    Route *route = route_to(sim, router, control->destination);
    if (route->valid && route->next == envelope->sender)
        break_route(sim, router, route, control->destination_sequence);
}

void stay_active(OrrContext *sim, Aodv *router) {
    router->active_until = orr_now(sim) + router->route_timeout;
    if (orr_due(sim, router->hello) != ORR_NEVER) return;
    router->hello = orr_schedule(sim, orr_port(sim, GREET),
                                 draw_up_to(router, router->hello_every / 10), NULL, 0);
}

/* A neighbour is bound to say hello only once it has been given data, so no silence before
 * that counts. */
void greet(OrrContext *sim, Aodv *router) {
    OrrTime now = orr_now(sim);
    for (size_t i = 0; i < router->route_count; i++) {
        if (router->routes[i]->watched_until <= now) continue;
        Route *route = route_to(sim, router, router->routes[i]->destination);
        OrrTime heard = route_to(sim, router, route->next)->heard;
        OrrTime silence = now - (heard > route->watched_from ? heard : route->watched_from);
        if (route->valid && silence > router->hello_loss * router->hello_every + router->jitter)
            break_route(sim, router, route, 0);
    }
    if (now >= router->active_until) return;
    if (router->node.port->on) send_control(sim, router, ORR_BROADCAST, &(Control){HELLO});
    router->hello = orr_schedule(sim, orr_port(sim, GREET), router->hello_every, NULL, 0);
}
