/* Parts that flow through stations: sources, queues, machines, delays, sinks and your own.
 *
 * A station never hands a part over itself. It offers the part, and the part moves when the instant
 * settles and the next station has room. docs/flow.md has the rules, and a station written in C.
 * shop.h has what a plant's stations share: times by product, calendars, crews and the books. */
#ifndef ORRERY_FLOW_H
#define ORRERY_FLOW_H

#include <orrery/payload.h>

ORR_API const OrrComponentType orr_source_type;
ORR_API const OrrComponentType orr_queue_type;
ORR_API const OrrComponentType orr_machine_type;
ORR_API const OrrComponentType orr_delay_type;
ORR_API const OrrComponentType orr_sink_type;

/* The companion of every station, which keeps its entity's books. */
ORR_API const OrrComponentType orr_plant_type;

/* The phases, as orr_settle counts them, in which parts move and are fetched, crews take up
 * requests, and parts lose patience and are dropped. */
enum {
    ORR_PHASE_MOVE = 100,
    ORR_PHASE_FETCH = 102,
    ORR_PHASE_STAFF = 105,
    ORR_PHASE_ABANDON = 110,
    ORR_PHASE_DROP = 120,
};

typedef struct OrrStation OrrStation;
typedef struct OrrPlant OrrPlant;

/* Products */

/* A model has one of these for each name, whichever entities use it: compare the pointers. */
typedef struct OrrProduct {
    const char *name;
    uint32_t index; /* from 1, the same in every entity; it may be sent in an event */
} OrrProduct;

/* For a product that the component makes, holds or asks for. The entity's plant then reports on it.
 * NULL, with the error set, if the name is not a good one or there is no memory. */
ORR_API const OrrProduct *orr_add_product(OrrSetup *setup, OrrSpot spot, const char *name);

/* In `review`, for a name that only refers to a product. NULL, with the error set, if no component
 * has added it. */
ORR_API const OrrProduct *orr_find_product(OrrSetup *setup, OrrSpot spot, const char *name);

/* NULL for the index 0. */
ORR_API const OrrProduct *orr_product_at(const OrrPlant *plant, uint32_t index);

/* Parts */

enum { ORR_NAME_SIZE = 32, ORR_NO_WORK = -1 };

/* What takes one place and moves as one: a piece, a lot of equal pieces, or a container. All but
 * `timer` and `note` goes with it to another entity. */
typedef struct OrrPart {
    OrrTime created;
    OrrTime entered;           /* its present station */
    OrrTime due;               /* ORR_NEVER if it has no due date */
    OrrTime work;              /* the work content of a piece, or ORR_NO_WORK */
    int64_t priority;          /* lower goes first */
    const OrrProduct *product; /* or NULL. Read only */
    int64_t quantity;          /* its own pieces: 0 for a container. Read only */
    uint64_t id;               /* unique in the run, and rising within an entity. Read only */
    int64_t order;             /* 0, or what the component that took an order knows it by */
    OrrPort owner;             /* with an `order`: it is sent an OrrOrderEnding for the part */
    char name[ORR_NAME_SIZE];  /* of its job or order, for the history; may be empty */

    struct OrrPart *contents; /* the first part packed in it. Read only */
    struct OrrPart *next;     /* in its container; outside one, the holding station's to use */

    /* For the station that holds the part, which sets them before it reads them. */
    OrrHandle timer;
    void *note;
} OrrPart;

/* How pieces leave a plant's books. */
typedef enum OrrFate {
    ORR_FINISHED, /* good, and out of the model */
    ORR_SHIPPED,  /* it has arrived in another entity; see orr_ship */
    ORR_CONSUMED, /* built into another part */
    ORR_SCRAPPED,
    ORR_LOST,    /* dropped or abandoned */
    ORR_STOCKED, /* into a stock. Pieces that have spent any time in the plant count as finished */
    ORR_FATE_COUNT,
} OrrFate;

/* Pieces of an order have left the books, other than by being shipped. From another entity the word
 * takes that entity's lookahead. */
typedef struct OrrOrderEnding {
    int64_t order;
    int64_t quantity;
    OrrFate fate;
    bool elsewhere; /* in another entity than the owner's */
} OrrOrderEnding;

/* How these cross between sites. An `owner` at another site must be an event with the second. */
ORR_API const OrrPayload orr_shipment_payload;
ORR_API const OrrPayload orr_order_ending_payload;

/* A part made now at the station, with no due date and no work content, at the start of its
 * product's route; if that begins here, it is doing its first step. Its pieces are booked as
 * created, and are work in progress from now on. */
ORR_API OrrPart *orr_create_part(OrrContext *sim, OrrStation *station, const OrrProduct *product,
                                 int64_t quantity);

/* Books the part and all that is packed in it, and frees them. It must not be on offer. */
ORR_API void orr_destroy_part(OrrContext *sim, OrrStation *station, OrrPart *part, OrrFate fate);

/* Moves some of a lot's pieces, but not all, to a new part that is otherwise alike. */
ORR_API OrrPart *orr_split_part(OrrContext *sim, OrrStation *station, OrrPart *part,
                                int64_t quantity);

/* Contents stay work in progress, and come out in the order in which they went in. A container is
 * a part created with a quantity of 0. orr_unpack returns NULL if it is empty. */
ORR_API void orr_pack(OrrContext *sim, OrrStation *station, OrrPart *container, OrrPart *part);
ORR_API OrrPart *orr_unpack(OrrContext *sim, OrrStation *station, OrrPart *container);

/* Its own pieces and those of its contents. */
ORR_API int64_t orr_pieces(const OrrPart *part);

/* Describing a station */

#define ORR_UNLIMITED INT64_MAX

typedef enum OrrRole {
    ORR_ROLE_SERVER,    /* works on parts; its finished parts leave independently of each other */
    ORR_ROLE_STORE,     /* its parts leave in order, and to a server only when that chooses */
    ORR_ROLE_SOURCE,    /* takes no parts; its own leave in order */
    ORR_ROLE_TRANSPORT, /* its parts leave independently, and may go to another entity */
    ORR_ROLE_EXIT,      /* parts end here, so it has no `to` */
} OrrRole;

typedef enum OrrAttribute { ORR_WORK, ORR_DUE, ORR_ATTRIBUTE_COUNT } OrrAttribute;

/* What the checks before a run, and the movement of parts, need to know. */
typedef struct OrrTraits {
    OrrRole role;
    int64_t places; /* its room at the start, or ORR_UNLIMITED. Parts pass through a store with 0 */
    bool ranked;    /* a store whose parts leave by their rank, not as they were offered */
    bool instant;   /* it offers every part in the tick in which that enters */
    bool endless;   /* a source that makes a part whenever there is room, without limit */
    bool gives[ORR_ATTRIBUTE_COUNT]; /* what it sets in every part */
    bool by_id;    /* a ranked store: of equal ranks the first in the plant goes first */
    bool by_setup; /* a store that gives a server a part that needs no set-up, if it can */
    bool loses;    /* parts may go without being taken, so it is never caught in a deadlock */
    bool gathers;  /* it fetches several parts at once, so they must wait in queues */
    bool consumes; /* parts may go into others here, so a route may end at it */
    bool carries;  /* it fetches a part only when there is room where that is bound for */
    bool visits;   /* it comes and goes, and takes parts only from fleets: see OrrVisit */
    const OrrLink *aside; /* a station of the entity for orr_offer_aside, or NULL */
} OrrTraits;

/* A part that waits at another station for one that fetches its parts. */
typedef struct OrrOffer {
    OrrPart *part;
    OrrStation *holder;
    int64_t rank;
    bool alone;  /* it is offered to no other station */
    bool marked; /* false at first; a `notice` may set it, for those that are called after it */
} OrrOffer;

/* `self` is the station's component, and the function runs as that component. */
typedef void OrrPartHandler(OrrContext *sim, void *self, OrrPart *part);
typedef OrrTraits OrrDescribe(const void *self);
typedef bool OrrIsStuck(const void *self);
typedef bool OrrIsSetUp(const void *self, const OrrProduct *product);
typedef void *OrrNotice(OrrContext *sim, void *self, OrrOffer *offer);
typedef void OrrForget(OrrContext *sim, void *self, void *note);
typedef void OrrExpect(void *self, const OrrProduct *product, double pieces_a_second);
#define ORR_EXPECT(function) ORR_AS(OrrExpect, function)
#define ORR_NOTICE(function) ORR_AS(OrrNotice, function)
#define ORR_FORGET(function) ORR_AS(OrrForget, function)
#define ORR_IS_STUCK(function) ORR_AS(OrrIsStuck, function)
#define ORR_IS_SET_UP(function) ORR_AS(OrrIsSetUp, function)
#define ORR_PART_HANDLER(function) ORR_AS(OrrPartHandler, function)
#define ORR_DESCRIBE(function) ORR_AS(OrrDescribe, function)

typedef struct OrrStationInterface {
    OrrDescribe *describe; /* reads only the fields: it may be called before `prepare` */
    OrrPartHandler *enter; /* the part has taken one place, and is now the station's */
    OrrPartHandler *leave; /* an offered part is leaving. Its place stays taken: orr_change_room */
    OrrPartHandler *pass;  /* a part goes through a store with no places */

    /* For the search for deadlocks, of a station without room: whether it can get room only when
     * one of its offered parts leaves. Without it: whether it offers a part for every place. Of
     * one that gathers and offers nothing: whether only more parts can give it work. */
    OrrIsStuck *is_stuck;

    /* Whether it could take a part of the product without a set-up, for `order: setup`. */
    OrrIsSetUp *is_set_up;

    /* A station with these has no places, and takes parts itself with orr_fetch. It hears of each
     * part that is offered to it, and gets what it returned back when that offer ends. Neither
     * function may move a part. */
    OrrNotice *notice;
    OrrForget *forget;

    /* For the load check, which goes round until nothing changes. Each round calls `forecast`, for
     * orr_declare_supply, and then tells `expect` of flows that come to the station. All components
     * are prepared by then, and the setup is not the station's own. */
    OrrPrepare *forecast;
    OrrExpect *expect;
} OrrStationInterface;

/* A place on the floor, [x, y] in metres; the count is 0 if there is none. */
typedef ORR_LIST_OF(double) OrrPosition;

/* The first member of a station's struct. The members up to `plant` are the station's to read. */
struct OrrStation {
    OrrRoute to;  /* left out, each part goes to the next step of its product's route */
    int64_t room; /* how many more parts may enter */
    OrrPosition position;
    OrrPlant *plant; /* once it has started */
    struct OrrFlowNode *claims;
    struct OrrWaiter *waiters;
    struct OrrLane *lanes;
    struct OrrFloor *floor;
    struct OrrStationPlan *plan;
    OrrPartHandler *enter;
    OrrPartHandler *leave;
    uint32_t component;
    OrrStream routing;
    struct OrrMeter *meter;
    struct OrrTrip *trips;
    struct OrrHalts *halts;
    OrrPartHandler *quick_enter; /* `enter`, while no entry has to be noted */
};

/* What a station's type lists: the field `to`, unless it is an exit; `position`, if it has one
 * place on the floor; these events, after its own; and this interface. */
/* clang-format off */
#define ORR_STATION_TO                                                                             \
    {ORR_FIELD(OrrStation, to),                                                                    \
     .help = "Where parts go: a name, a list (the first with room) or a map to probabilities; "    \
             "without it, along their routes"}
#define ORR_POSITION_FIELD(Type, member)                                                           \
    ORR_LIST_FIELD(Type, member, ORR_ITEM(double), .unit = "m")
#define ORR_STATION_POSITION                                                                       \
    {ORR_POSITION_FIELD(OrrStation, position), .help = "Its place on the floor: [x, y]"}
#define ORR_STATION_EVENTS                                                                         \
    {"arrive", ORR_AS(OrrHandler, orr_station_arrive), ORR_ANY_SIZE,                               \
     .help = "A part comes from another entity", .payload = &orr_shipment_payload},                \
    {"move", ORR_AS(OrrHandler, orr_station_move), 0, .help = "The entity's parts move"}
/* clang-format on */
#define ORR_STATION_INTERFACE_NAME "station"
#define ORR_STATION_INTERFACE(...)                                                                 \
    .companion = &orr_plant_type, .interface_name = ORR_STATION_INTERFACE_NAME,                    \
    .interface = &(const OrrStationInterface) {                                                    \
        __VA_ARGS__                                                                                \
    }

ORR_API void orr_station_arrive(OrrContext *sim, OrrStation *station, const void *shipment);
ORR_API void orr_station_move(OrrContext *sim, OrrStation *station, const void *nothing);

/* A station's `prepare`, `start` and `lookahead` are these functions, or call them first. */
ORR_API bool orr_prepare_station(OrrSetup *setup, OrrStation *station);
ORR_API void orr_start_station(OrrContext *sim, OrrStation *station);

/* Within its entity. */
ORR_API const char *orr_station_name(const OrrStation *station);

/* An `enter` or a `leave` for a station that has nothing to do then. */
ORR_API void orr_ignore_part(OrrContext *sim, void *self, OrrPart *part);

/* After orr_prepare_station: refuses a product, or NULL, that the station makes and that has no way
 * to go on. */
ORR_API bool orr_check_route(OrrSetup *setup, const OrrStation *station, const OrrProduct *product,
                             OrrSpot spot);

/* ORR_NEVER if the station's parts stay in its entity, and else one tick. */
ORR_API OrrTime orr_station_lookahead(const OrrStation *station);

/* After orr_prepare_station: the name of a source of this entity whose parts can get here without
 * the attribute, or NULL. */
ORR_API const char *orr_source_without(const OrrStation *station, OrrAttribute attribute);

/* Moving parts */

/* The part is ready to go on. In a ranked store the least rank goes first, then the first offered;
 * other stations ignore the rank. */
ORR_API void orr_offer(OrrContext *sim, OrrStation *station, OrrPart *part, int64_t rank);

/* The same, but to the traits' `aside`. The part has its present step still before it. */
ORR_API void orr_offer_aside(OrrContext *sim, OrrStation *station, OrrPart *part);

/* The same, but only to one of the stations that orr_bound_for has given. */
ORR_API void orr_offer_to(OrrContext *sim, OrrStation *station, OrrPart *part, OrrStation *target);

/* Moves a part of which the station has had notice. Its `forget` and `enter` are called. */
ORR_API void orr_fetch(OrrContext *sim, OrrStation *station, OrrPart *part);

/* Takes back a part that is on offer. */
ORR_API void orr_withdraw(OrrContext *sim, OrrPart *part);

/* For a part that enters a transport: settles where it goes. If that is another entity, sends a
 * copy there, to arrive after `delay` but at least one tick, and returns true. The part is this
 * plant's work in progress until then, when the station destroys it as ORR_SHIPPED. In the other
 * entity it starts its product's route there. */
ORR_API bool orr_ship(OrrContext *sim, OrrStation *station, OrrPart *part, OrrTime delay);

/* The stations that the part could go to from this one, whether they have room or not: `choice`
 * counts from 0, and NULL follows the last. Not for a `to` that is a map. */
ORR_API OrrStation *orr_bound_for(OrrContext *sim, OrrStation *station, OrrPart *part,
                                  size_t choice);

/* Has the port called, as by orr_settle in ORR_PHASE_FETCH, when the station next gets room. */
ORR_API void orr_await_room(OrrContext *sim, OrrStation *station, OrrPort port);

/* Stations that come and go, as a ship's hold does. Such a station has unlimited places, and sends
 * this to the event `visit` of a fleet in another entity whenever it comes or its plan changes. The
 * fleet then delivers no more than there is room for, and nothing that would come too late. */
typedef struct OrrVisit {
    OrrPort station; /* its orr_arrival_port */
    OrrTime until;   /* when it will leave, or has left */
    int64_t room;    /* in pieces; a container counts as one */
    OrrTime counted; /* when it had that room */
} OrrVisit;

ORR_API const OrrPayload orr_visit_payload;

/* In `prepare`, with a field's link to each such fleet, which it points at that event. It refuses
 * a fleet that delivers elsewhere. */
ORR_API bool orr_prepare_visit(OrrSetup *setup, OrrLink *fleet);

/* The station's event `arrive`. */
ORR_API OrrPort orr_arrival_port(const OrrContext *sim, const OrrStation *station);

ORR_API void orr_wake_claimant(OrrContext *sim, OrrStation *station);
ORR_API void orr_wake_waiters(OrrContext *sim, OrrStation *station);

/* Frees places, or closes free ones if `change` is negative. */
static inline void orr_change_room(OrrContext *sim, OrrStation *station, int64_t change) {
    station->room += change;
    if (station->claims && change > 0) orr_wake_claimant(sim, station);
    if (__builtin_expect(station->waiters && change > 0, 0)) orr_wake_waiters(sim, station);
}

#endif
