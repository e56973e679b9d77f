/* Where a node is: at the start, along a path, or wherever two signals say. */
#include "models/network/node.h"

#include <math.h>

enum { INDEX, COUNT, X, Y };

/* Far enough for any model, and near enough that squares of distances are finite. */
#define FARTHEST 1e15

const OrrField node_position_fields[] = {
    {ORR_FIELD(OrrPoint, x), .unit = "m", .required = true, .help = "The x coordinate"},
    {ORR_FIELD(OrrPoint, y), .unit = "m", .required = true, .help = "The y coordinate"},
    {0},
};

const OrrField node_waypoint_fields[] = {
    {ORR_FIELD(Waypoint, at), .unit = ORR_TICKS, .min = "0", .required = true,
     .help = "When it is there"},
    {ORR_FIELD(Waypoint, x), .unit = "m", .required = true, .help = "The x coordinate"},
    {ORR_FIELD(Waypoint, y), .unit = "m", .required = true, .help = "The y coordinate"},
    {0},
};

const OrrField node_place_fields[] = {
    {ORR_FIELD(Coordinates, x), .required = true, .help = "The x coordinate, in m"},
    {ORR_FIELD(Coordinates, y), .required = true, .help = "The y coordinate, in m"},
    {0},
};

const OrrField node_track_fields[] = {
    {ORR_FIELD(Track, x), .required = true, .help = "The x coordinate, in m"},
    {ORR_FIELD(Track, y), .required = true, .help = "The y coordinate, in m"},
    {ORR_FIELD(Track, every), .unit = ORR_TICKS, .fallback = "100 ms", .min = "0",
     .help = "How often they are read, besides whenever the node sends"},
    {0},
};

static bool check_one_way(OrrSetup *setup, const Placement *placement) {
    const char *drawn = placement->x.law ? "x" : "y";
    const char *const ways[] = {"track", "place", "positions", drawn};
    const char *first = NULL;
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        if (!orr_is_given(setup, ways[i])) continue;
        if (first) return orr_reject(setup, ways[i], "`%s` places it too; keep one of them", first);
        first = ways[i];
    }
    return !placement->track.x.text || !placement->path.count ||
           orr_reject(setup, "path", "`track` moves it too; keep one of them");
}

static bool check_lists(OrrSetup *setup, const Placement *placement) {
    OrrLink own = orr_own_link(setup);
    uint32_t copies = orr_linked_copies(setup, &own).count;
    if (orr_is_given(setup, "positions") && placement->positions.count < copies)
        return orr_reject(setup, "positions", "there are %zu for %u nodes; give one for each",
                          placement->positions.count, copies);
    const Waypoint *path = placement->path.items;
    for (size_t i = 1; i < placement->path.count; i++)
        if (path[i].at <= path[i - 1].at)
            return orr_reject_at(setup, ORR_AT(path[i].at),
                                 "this is not after the waypoint before it; list them in order");
    return true;
}

static bool compile_place(OrrSetup *setup, Placement *placement) {
    static const char *const names[] = {[INDEX] = "index", [COUNT] = "count", [Y] = NULL};
    OrrScope *scope = orr_open_scope(setup);
    for (size_t i = 0; i <= Y; i++) placement->slots[i] = orr_declare(scope, names[i], 0);
    OrrAssignment assignments[] = {{placement->slots[X], &placement->place.x},
                                   {placement->slots[Y], &placement->place.y}};
    placement->scope = scope;
    placement->program = orr_compile(scope, assignments, 2, NULL);
    return placement->program != NULL;
}

bool prepare_placement(OrrSetup *setup, Port *port) {
    Placement *placement = &port->placement;
    if (!check_one_way(setup, placement) || !check_lists(setup, placement)) return false;
    if (placement->place.x.text) return compile_place(setup, placement);
    port->tracks = placement->track.x.text != NULL;
    if (!port->tracks) return true;
    if (placement->track.every == 0)
        return orr_reject(setup, "track.every", "it is less than a tick; write a longer time");
    placement->signals[0] = orr_want_signal(setup, &placement->track.x);
    placement->signals[1] = orr_want_signal(setup, &placement->track.y);
    return placement->signals[0] && placement->signals[1];
}

static void set_motion(OrrContext *sim, Port *port, OrrPoint place, OrrPoint velocity) {
    if (!(fabs(place.x) + fabs(place.y) + fabs(velocity.x) + fabs(velocity.y) < FARTHEST))
        orr_fail(sim,
                 "a node was put at (%g, %g) m with a velocity of (%g, %g) m/s; keep them under %g",
                 place.x, place.y, velocity.x, velocity.y, FARTHEST);
    port->motion = (Motion){place, velocity, orr_now(sim)};
}

void orr_move_node(OrrContext *sim, OrrNode *node, OrrPoint position, OrrPoint velocity) {
    set_motion(sim, node->port, position, velocity);
    send_news(sim, node->port);
}

static OrrPoint read_track(OrrContext *sim, const Placement *placement) {
    return (OrrPoint){orr_read_signal(sim, placement->signals[0]),
                      orr_read_signal(sim, placement->signals[1])};
}

OrrPoint orr_node_position(OrrContext *sim, OrrNode *node) {
    const Port *port = node->port;
    return port->tracks ? read_track(sim, &port->placement)
                        : place_at(sim, &port->motion, orr_now(sim));
}

void follow_track(OrrContext *sim, Port *port) {
    OrrPoint place = read_track(sim, &port->placement);
    if (place.x != port->motion.place.x || place.y != port->motion.place.y)
        orr_move_node(sim, &port->node, place, (OrrPoint){0});
}

void sample_track(OrrContext *sim, Port *port) {
    follow_track(sim, port);
    orr_send_with_priority(sim, orr_port(sim, SAMPLE), port->placement.track.every,
                           ORR_PRIORITY_FIRST, NULL, 0);
}

/* Sets out from `place` for the next waypoint, if there is one. */
static void begin_leg(OrrContext *sim, Port *port, OrrPoint place) {
    Placement *placement = &port->placement;
    OrrPoint velocity = {0};
    if (placement->next_waypoint < placement->path.count) {
        const Waypoint *goal = &placement->path.items[placement->next_waypoint];
        OrrTime left = goal->at - orr_now(sim);
        double seconds = orr_to_seconds(sim, left);
        velocity = (OrrPoint){(goal->x - place.x) / seconds, (goal->y - place.y) / seconds};
        orr_send_with_priority(sim, orr_port(sim, TURN), left, ORR_PRIORITY_FIRST, NULL, 0);
    }
    set_motion(sim, port, place, velocity);
}

static OrrPoint reach_waypoint(Placement *placement) {
    const Waypoint *reached = &placement->path.items[placement->next_waypoint++];
    return (OrrPoint){reached->x, reached->y};
}

void turn_node(OrrContext *sim, Port *port) {
    begin_leg(sim, port, reach_waypoint(&port->placement));
    send_news(sim, port);
}

static OrrPoint evaluate_place(OrrContext *sim, const Placement *placement) {
    double *frame = orr_new_frame(sim, placement->scope);
    frame[placement->slots[INDEX]] = orr_entity_index(sim);
    frame[placement->slots[COUNT]] = orr_entity_count(sim);
    orr_evaluate(placement->program, frame);
    OrrPoint place = {frame[placement->slots[X]], frame[placement->slots[Y]]};
    orr_free(sim, frame);
    return place;
}

static OrrPoint first_place(OrrContext *sim, Port *port) {
    Placement *placement = &port->placement;
    const Waypoint *path = placement->path.items;
    if (placement->path.count && path->at <= orr_now(sim)) return reach_waypoint(placement);
    if (port->tracks) return read_track(sim, placement);
    if (placement->program) return evaluate_place(sim, placement);
    if (placement->positions.count)
        return placement->positions.items[orr_entity_index(sim) % placement->positions.count];
    if (placement->path.count && !placement->x.law && !placement->y.law)
        return (OrrPoint){path->x, path->y};
    return (OrrPoint){placement->x.law ? orr_draw(sim, &placement->x) : 0,
                      placement->y.law ? orr_draw(sim, &placement->y) : 0};
}

void place_node(OrrContext *sim, Port *port) {
    begin_leg(sim, port, first_place(sim, port));
    if (port->tracks)
        orr_send_with_priority(sim, orr_port(sim, SAMPLE), port->placement.track.every,
                               ORR_PRIORITY_FIRST, NULL, 0);
}
