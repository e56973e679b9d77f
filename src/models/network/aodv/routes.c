/* A router's table. */
#include "models/network/aodv/aodv.h"

#include <orrery/picture.h>

static void draw_route(OrrContext *sim, const Aodv *router, const Route *route) {
    if (!orr_wants_picture(sim)) return;
    const Port *port = router->node.port;
    Label node = node_full_name(sim, port->plan, port->address);
    Label destination = node_full_name(sim, port->plan, route->destination);
    Label next = node_full_name(sim, port->plan, route->next);
    orr_add_row(sim, &orr_hop_table,
                &(OrrHopRow){node.text, destination.text, route->valid ? next.text : NULL});
}

void show_routes(OrrContext *sim, const Aodv *router) {
    for (size_t i = 0; i < router->route_count; i++) {
        const Route *route = router->routes[i];
        if (route->in_use || !route->valid) draw_route(sim, router, route);
    }
}

void invalidate_route(OrrContext *sim, Aodv *router, Route *route) {
    route->valid = false;
    route->sequence++;
    if (route->in_use) draw_route(sim, router, route);
    route->in_use = false;
    route->watched_until = 0;
    route->precursor = 0;
}

static Route *insert_route(OrrContext *sim, Aodv *router, size_t place, OrrAddress destination) {
    if (router->route_count == router->route_capacity) {
        router->route_capacity = 2 * router->route_capacity + 7;
        router->routes =
            orr_reallocate(sim, router->routes, router->route_capacity * sizeof *router->routes);
        router->destinations =
            orr_reallocate(sim, router->destinations, router->route_capacity * sizeof destination);
    }
    size_t later = router->route_count++ - place;
    memmove(router->routes + place + 1, router->routes + place, later * sizeof *router->routes);
    memmove(router->destinations + place + 1, router->destinations + place,
            later * sizeof destination);
    router->destinations[place] = destination;
    Route *route = router->routes[place] = orr_allocate(sim, sizeof *route);
    route->destination = destination;
    return route;
}

Route *route_to(OrrContext *sim, Aodv *router, OrrAddress destination) {
    size_t low = 0;
    for (size_t high = router->route_count; low < high;) {
        size_t middle = (low + high) / 2;
        bool before = router->destinations[middle] < destination;
        low = before ? middle + 1 : low;
        high = before ? high : middle;
    }
    if (low == router->route_count || router->destinations[low] != destination)
        return insert_route(sim, router, low, destination);
    Route *route = router->routes[low];
    if (route->valid && route->expiry <= orr_now(sim)) invalidate_route(sim, router, route);
    return route;
}

static void prolong(const OrrContext *sim, Route *route, OrrTime life) {
    if (orr_now(sim) + life > route->expiry) route->expiry = orr_now(sim) + life;
}

void learn_route(OrrContext *sim, Aodv *router, Route *route, OrrAddress next, uint32_t hops,
                 uint32_t sequence, OrrTime life) {
    if (sequence < route->sequence) return;
    if (sequence == route->sequence && route->valid && hops >= route->hops) {
        if (next == route->next) prolong(sim, route, life);
        return;
    }
    if (!route->valid) route->expiry = 0;
    bool turns = route->in_use && next != route->next;
    if (turns) route->watched_until = 0;
    route->next = next;
    route->hops = hops;
    route->sequence = sequence;
    route->valid = true;
    prolong(sim, route, life);
    if (turns) draw_route(sim, router, route);
    if (route->tries) end_waiting(sim, router, route);
}

void use_route(OrrContext *sim, Aodv *router, Route *route) {
    prolong(sim, route, router->route_timeout);
    if (!route->in_use) draw_route(sim, router, route);
    route->in_use = true;
    if (route->watched_until <= orr_now(sim)) route->watched_from = orr_now(sim);
    route->watched_until = orr_now(sim) + router->route_timeout;
    stay_active(sim, router);
}

void add_precursor(Route *route, OrrAddress neighbour) {
    bool alone = !route->precursor || route->precursor == neighbour;
    route->precursor = alone ? neighbour : SEVERAL_PRECURSORS;
}

bool is_new_request(Route *origin, uint32_t request) {
    if (request > origin->latest_request) {
        uint32_t step = request - origin->latest_request;
        origin->seen_requests = step < 64 ? origin->seen_requests << step : 0;
        origin->latest_request = request;
    }
    uint32_t age = origin->latest_request - request;
    if (age >= 64 || origin->seen_requests >> age & 1) return false;
    origin->seen_requests |= UINT64_C(1) << age;
    return true;
}
