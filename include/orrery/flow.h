/* Parts that flow through stations: sources, queues, machines, delays, sinks and your own.
 *
 * A station never hands a part over itself. It offers the part, and the part moves when the instant
 * settles and the next station has room. docs/flow.md has the rules, and a station written in C. */
#ifndef ORRERY_FLOW_H
#define ORRERY_FLOW_H

#include <orrery/setup.h>

ORR_API extern const OrrComponentType orr_source_type;
ORR_API extern const OrrComponentType orr_queue_type;
ORR_API extern const OrrComponentType orr_machine_type;
ORR_API extern const OrrComponentType orr_delay_type;
ORR_API extern const OrrComponentType orr_sink_type;

/* The phases, as orr_settle counts them, in which parts move, lose patience and are dropped. */
enum { ORR_PHASE_MOVE = 100, ORR_PHASE_ABANDON = 110, ORR_PHASE_DROP = 120 };

/* Parts */

enum { ORR_PRODUCT_SIZE = 32, ORR_NO_WORK = -1 };

typedef struct OrrPart {
    OrrTime created;
    OrrTime entered;  /* its present station */
    OrrTime due;      /* ORR_NEVER if it has no due date */
    OrrTime work;     /* its work content, or ORR_NO_WORK */
    int64_t priority; /* lower goes first */
    char product[ORR_PRODUCT_SIZE];

    /* To find loops without end: how often it has moved since that time. */
    int64_t moves;
    OrrTime moves_since;

    /* For the station that holds the part, which sets them before it reads them. */
    OrrHandle timer;
    void *note;
} OrrPart;

/* A part created now, in the entity's arena, with no due date and no work content. */
ORR_API OrrPart *orr_create_part(OrrContext *sim);

/* The part must not be on offer. */
ORR_API void orr_destroy_part(OrrContext *sim, OrrPart *part);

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
} OrrTraits;

typedef struct OrrStation OrrStation;

/* `self` is the station's component, and the function runs as that component. */
typedef void OrrPartHandler(OrrContext *sim, void *self, OrrPart *part);
typedef OrrTraits OrrDescribe(const void *self);
#define ORR_PART_HANDLER(function) ORR_AS(OrrPartHandler, function)
#define ORR_DESCRIBE(function) ORR_AS(OrrDescribe, function)

typedef struct OrrStationInterface {
    OrrDescribe *describe; /* reads only the fields: it may be called before `prepare` */
    OrrPartHandler *enter; /* the part has taken one place, and is now the station's */
    OrrPartHandler *leave; /* an offered part is leaving. Its place stays taken: orr_change_room */
    OrrPartHandler *pass;  /* a part goes through a store with no places */
} OrrStationInterface;

/* The first member of a station's struct. Only `to` and `room` are the station's to read. */
struct OrrStation {
    OrrRoute to;
    int64_t room; /* how many more parts may enter */
    struct OrrFlowNode *claims;
    struct OrrLane *lanes;
    struct OrrFloor *floor;
    struct OrrStationPlan *plan;
    OrrPartHandler *enter;
    OrrPartHandler *leave;
    uint32_t component;
    OrrStream routing;
};

/* What a station's type lists: the field `to`, unless it is an exit; these events, after its own;
 * and this interface. Any component may send an OrrPart to `arrive`, if it is sure of room. */
#define ORR_STATION_TO                                                                             \
    {                                                                                              \
        .name = "to", .kind = ORR_FIELD_ROUTE, .offset = offsetof(OrrStation, to),                 \
        .required = true,                                                                          \
        .help = "Where parts go: a name, a list (the first with room) or a map to probabilities"   \
    }
#define ORR_STATION_EVENTS                                                                         \
    {"arrive", ORR_AS(OrrHandler, orr_station_arrive), sizeof(OrrPart),                            \
     .help = "A part comes from another entity"},                                                  \
    {                                                                                              \
        "move", ORR_AS(OrrHandler, orr_station_move), 0, .help = "The entity's parts move"         \
    }
#define ORR_STATION_INTERFACE_NAME "station"
#define ORR_STATION_INTERFACE(...)                                                                 \
    .interface_name = ORR_STATION_INTERFACE_NAME, .interface = &(const OrrStationInterface) {      \
        __VA_ARGS__                                                                                \
    }

ORR_API void orr_station_arrive(OrrContext *sim, OrrStation *station, const OrrPart *part);
ORR_API void orr_station_move(OrrContext *sim, OrrStation *station, const void *nothing);

/* A station's `prepare`, `start` and `lookahead` are these functions, or call them first. */
ORR_API bool orr_prepare_station(OrrSetup *setup, OrrStation *station);
ORR_API void orr_start_station(OrrContext *sim, OrrStation *station);

/* ORR_NEVER if the station's parts stay in its entity, and else one tick. */
ORR_API OrrTime orr_station_lookahead(const OrrStation *station);

/* After orr_prepare_station: the name of a source of this entity whose parts can get here without
 * the attribute, or NULL. */
ORR_API const char *orr_source_without(const OrrStation *station, OrrAttribute attribute);

/* Moving parts */

/* The part is ready to go on. In a ranked store the least rank goes first, then the first offered;
 * other stations ignore the rank. */
ORR_API void orr_offer(OrrContext *sim, OrrStation *station, OrrPart *part, int64_t rank);

/* Takes back a part that is on offer. */
ORR_API void orr_withdraw(OrrContext *sim, OrrPart *part);

/* For a part that enters a transport: settles where it goes. If that is another entity, sends it
 * there, to arrive after `delay` but at least one tick, destroys it here and returns true. */
ORR_API bool orr_ship(OrrContext *sim, OrrStation *station, OrrPart *part, OrrTime delay);

ORR_API void orr_wake_claimant(OrrContext *sim, OrrStation *station);

/* Frees places, or closes free ones if `change` is negative. */
static inline void orr_change_room(OrrContext *sim, OrrStation *station, int64_t change) {
    station->room += change;
    if (station->claims && change > 0) orr_wake_claimant(sim, station);
}

#endif
