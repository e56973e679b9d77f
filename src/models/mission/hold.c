/* Cargo aboard a platform. The hold only follows its platform: it is at a place while that stands
 * still there, whatever brought it. */
#include "models/mission/motion.h"
#include "models/mission/platform.h"

#include <orrery/shop.h>

typedef struct Port {
    const char *at;
    OrrLink by;           /* where it loads */
    OrrDistribution time; /* where it unloads */
    OrrVector position;
} Port;

typedef struct Hold {
    OrrStation station;
    int64_t size;
    ORR_LIST_OF(Port) load;
    Port unload;
    double within;

    OrrLink link;
    OrrTime word; /* the time that a fleet takes to hear of it */

    OrrPlatform *platform;
    size_t port;    /* at which it lies, as port_at counts; or NOWHERE */
    OrrTime leaves; /* by its plan */
    OrrPart *first; /* of the cargo, which goes on by `next` */
    OrrPart *last;
    OrrPart *lifted;   /* being unloaded: its copy is on its way */
    OrrTime next_lift; /* drawn ahead, so that one that does not fit a stay is not drawn again */
    int64_t filled;    /* of its size */
    int64_t pieces;    /* also those in containers */
    OrrLevel length;
    OrrCounter calls;
    OrrCounter loaded;
    OrrCounter unloaded;
    OrrCounter lost;
    OrrTally transit;
} Hold;

#define NOWHERE SIZE_MAX

enum { END_LIFT };

static const Port *port_at(const Hold *hold, size_t index) {
    return index < hold->load.count ? &hold->load.items[index] : &hold->unload;
}

static int64_t room_for(const OrrPart *part) { return part->quantity ? part->quantity : 1; }

static void release(OrrContext *sim, Hold *hold, OrrPart *part, OrrFate fate) {
    hold->filled -= room_for(part);
    hold->pieces -= orr_pieces(part);
    orr_change_level(sim, &hold->length, -1);
    orr_count(sim, fate == ORR_LOST ? &hold->lost : &hold->unloaded, orr_pieces(part));
    orr_destroy_part(sim, &hold->station, part, fate);
}

static OrrPart *take_first(Hold *hold) {
    OrrPart *part = hold->first;
    hold->first = part->next;
    part->next = NULL;
    return part;
}

static void draw_lift(OrrContext *sim, Hold *hold) {
    OrrTime time = orr_draw_time(sim, &hold->unload.time);
    hold->next_lift = time ? time : 1;
}

static void begin_lift(OrrContext *sim, Hold *hold) {
    if (hold->port != hold->load.count || hold->lifted || !hold->first) return;
    if (hold->next_lift > hold->leaves - orr_now(sim)) return;
    hold->lifted = take_first(hold);
    orr_tally(sim, &hold->transit, (double)(orr_now(sim) - hold->lifted->entered));
    orr_ship(sim, &hold->station, hold->lifted, hold->next_lift);
    orr_send(sim, orr_port(sim, END_LIFT), hold->next_lift, NULL, 0);
    draw_lift(sim, hold);
}

static void end_lift(OrrContext *sim, Hold *hold, const void *nothing) {
    (void)nothing;
    if (hold->lifted) release(sim, hold, hold->lifted, ORR_SHIPPED);
    hold->lifted = NULL;
    begin_lift(sim, hold);
}

static void tell_fleet(OrrContext *sim, Hold *hold, OrrTime until) {
    if (hold->port >= hold->load.count) return;
    int64_t room = hold->filled < hold->size ? hold->size - hold->filled : 0;
    keep_entity(hold->platform, until);
    OrrVisit visit = {orr_arrival_port(sim, &hold->station), until, room, orr_now(sim)};
    orr_send(sim, orr_link_port(sim, &hold->load.items[hold->port].by, 0), hold->word, &visit,
             sizeof visit);
}

static size_t find_port(OrrContext *sim, const Hold *hold) {
    OrrVector here = orr_platform_state(sim, hold->platform).position;
    for (size_t i = 0; i <= hold->load.count; i++) {
        if (distance_between(here, port_at(hold, i)->position) <= hold->within) return i;
    }
    return NOWHERE;
}

/* For how long the platform will stand still, as far as its motion is known. */
static OrrTime rest_of(OrrContext *sim, const Hold *hold) {
    OrrMotion motion = orr_own_motion(sim, hold->platform->proxies);
    OrrTime rest = 0;
    for (size_t i = 0; i < motion.count && motion.segments[i].speed == 0; i++) {
        rest = ticks_until(sim, motion.segments[i].end);
    }
    return hold->platform->damage == ORR_DESTROYED ? 0 : rest;
}

static void follow_platform(OrrContext *sim, Hold *hold, const void *nothing) {
    (void)nothing;
    OrrTime rest = rest_of(sim, hold);
    size_t port = rest > 0 ? find_port(sim, hold) : NOWHERE;
    if (port != hold->port && hold->leaves > orr_now(sim)) tell_fleet(sim, hold, orr_now(sim));
    if (port != hold->port && port != NOWHERE) orr_count(sim, &hold->calls, 1);
    hold->port = port;
    hold->leaves = rest < ORR_NEVER - orr_now(sim) ? orr_now(sim) + rest : ORR_NEVER;
    tell_fleet(sim, hold, hold->leaves);
    begin_lift(sim, hold);
}

/* The entity may be removed before a lift ends, whose part arrives all the same. */
static void follow_damage(OrrContext *sim, Hold *hold, const void *nothing) {
    if (hold->platform->damage != ORR_DESTROYED) return;
    while (hold->first) release(sim, hold, take_first(hold), ORR_LOST);
    follow_platform(sim, hold, nothing);
    end_lift(sim, hold, nothing);
}

static void enter(OrrContext *sim, Hold *hold, OrrPart *part) {
    hold->filled += room_for(part);
    hold->pieces += orr_pieces(part);
    orr_change_level(sim, &hold->length, 1);
    orr_count(sim, &hold->loaded, orr_pieces(part));
    part->next = NULL;
    *(hold->first ? &hold->last->next : &hold->first) = part;
    hold->last = part;
    follow_damage(sim, hold, NULL);
    begin_lift(sim, hold);
}

static void start(OrrContext *sim, Hold *hold) {
    orr_start_station(sim, &hold->station);
    hold->platform = orr_platform(sim, &hold->link);
    hold->port = NOWHERE;
    draw_lift(sim, hold);
    orr_listen(sim, &hold->platform->moves, ORR_LISTENER(follow_platform), hold);
    orr_listen(sim, &hold->platform->damages, ORR_LISTENER(follow_damage), hold);
    follow_platform(sim, hold, NULL);
}

/* Preparing */

static OrrTraits describe(const Hold *hold) {
    (void)hold;
    return (OrrTraits){ORR_ROLE_TRANSPORT, ORR_UNLIMITED, .visits = true};
}

static bool find_ports(OrrSetup *setup, const Hold *hold) {
    for (size_t i = 0; i <= hold->load.count; i++) {
        Port *port = (Port *)port_at(hold, i);
        if (!find_named_position(setup, &port->at, &port->position)) return false;
        for (size_t j = 0; j < i; j++) {
            const Port *other = port_at(hold, j);
            if (distance_between(port->position, other->position) > 2 * hold->within) continue;
            return orr_reject_at(setup, ORR_AT(port->at),
                                 "the hold could not tell this place from %s; choose another, or "
                                 "a smaller `within`",
                                 orr_quote(other->at).text);
        }
    }
    return true;
}

static bool prepare(OrrSetup *setup, Hold *hold) {
    if (!join_platform(setup, &hold->link))
        return orr_reject(setup, NULL, "nothing carries it; give its entity a `motion`");
    for (size_t i = 0; i < hold->station.to.count; i++) {
        if (hold->station.to.links[i].entity != ORR_OWN_ENTITY) continue;
        return orr_reject(setup, "to", "this is aboard too; name a station of another entity");
    }
    if (!orr_prepare_station(setup, &hold->station) || !find_ports(setup, hold)) return false;
    for (size_t i = 0; i < hold->load.count; i++) {
        if (!orr_prepare_visit(setup, (OrrLink *)&hold->load.items[i].by)) return false;
    }
    hold->word = orr_proxy_delay(setup);
    return true;
}

static bool review(OrrSetup *setup, const Hold *hold) {
    OrrLink link = orr_sibling_of_type(setup, &orr_motion_type);
    const OrrHelm *helm = orr_linked_struct(setup, &link);
    for (size_t i = 0; helm && i <= hold->load.count; i++) {
        const Port *port = port_at(hold, i);
        if (!only_passes(helm, port->position, hold->within)) continue;
        orr_warn(setup, ORR_AT(port->at),
                 "the route passes %s without stopping, so no cargo is handled there; give that "
                 "waypoint a `wait`",
                 orr_quote(port->at).text);
    }
    return true;
}

static OrrTime lookahead(const Hold *hold) {
    OrrTime lift = orr_least_time(&hold->unload.time);
    if (lift == 0) lift = 1;
    return lift < hold->word ? lift : hold->word;
}

static void cargo(const OrrContext *sim, const Hold *hold, OrrAnswer *answer) {
    (void)sim;
    if (hold->port != NOWHERE) orr_answer_text(answer, "at", port_at(hold, hold->port)->at);
    orr_answer(answer, "parts", hold->length.value, NULL);
    orr_answer(answer, "pieces", (double)hold->pieces, NULL);
}

#define AT_FIELD                                                                                   \
    ORR_FIELD(Port, at), .required = true, .help = "One of the scenario's `places`, or a position"

static const OrrField load_fields[] = {
    {AT_FIELD},
    {ORR_FIELD(Port, by), .required = true,
     .help = "The fleet that loads it there, and whose `to` names it"},
    {0},
};

static const OrrField unload_fields[] = {
    {AT_FIELD},
    {ORR_FIELD(Port, time), .unit = "s", .fallback = "0",
     .help = "For each part, lot or container, one after another; at least a tick"},
    {0},
};

const OrrComponentType orr_hold_type = {
    .name = "hold",
    .help = "Carries parts aboard a platform: fleets load it in port, and it unloads at another",
    .size = sizeof(Hold),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Hold, size), .fallback = "unlimited", .min = "1",
         .help = "How many pieces it holds; a container counts as one"},
        {ORR_LIST_FIELD(Hold, load, ORR_RECORD_ITEM(Port, load_fields)), .required = true,
         .help = "One or more places at which it is loaded"},
        {ORR_RECORD(Hold, unload, unload_fields), .shorthand = true, .required = true,
         .help = "The place that its cargo is for"},
        {ORR_FIELD(OrrStation, to), .required = true,
         .help = "The station, of another entity, that it unloads into; or a map to probabilities"},
        {ORR_FIELD(Hold, within), .unit = "m", .fallback = "1 km", .min = "1 m",
         .help = "It is at a place while it stands still so near to it"}),
    .events = ORR_EVENTS([END_LIFT] = ORR_EVENT(end_lift, 0), ORR_STATION_EVENTS),
    .queries =
        ORR_QUERIES({ORR_QUERY(cargo), .help = "What is aboard, and the port that it is in"}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Hold, length), .help = "Parts, lots and containers aboard, as a time average"},
        {ORR_METRIC(Hold, loaded), .help = "Pieces that came aboard"},
        {ORR_METRIC(Hold, unloaded), .help = "Pieces that it delivered"},
        {ORR_METRIC(Hold, lost), .help = "Pieces that were lost with the platform"},
        {ORR_METRIC(Hold, calls), .help = "How often it stopped at one of its places"},
        {ORR_METRIC(Hold, transit), .unit = ORR_TICKS,
         .help = "The mean time from a part's coming aboard until its unloading begins"}),
    .prepare = ORR_PREPARE(prepare),
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter),
                          ORR_PART_HANDLER(orr_ignore_part)),
};
