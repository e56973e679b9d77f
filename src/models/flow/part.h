/* What the library keeps about a part, beyond what its station sees. */
#ifndef MODELS_FLOW_PART_H
#define MODELS_FLOW_PART_H

#include "models/flow/order.h"
#include "models/flow/route.h"

enum { MAX_DEPTH = 16, LABEL_SIZE = 96 };

/* A row of a job list, whose pieces may be spread over several parts. */
typedef struct Job {
    int64_t open; /* pieces still in the plant */
    int64_t good;
    OrrTime closed;
} Job;

typedef struct Item {
    Node node; /* in its lane */
    struct OrrLane *lane;
    OrrTime offered;
    int32_t moves; /* since `moves_since`, to find loops without end */
    bool has_dice;
    bool gathering; /* it waits without end for more pieces, at the station that is its note */
    uint8_t depth;  /* of the containers in it */
    OrrPart part;

    OrrTime moves_since;
    OrrStream dice; /* a copy decides its way, which is therefore the same each time it is asked */
    int64_t rank;
    int64_t turn;

    const Step *step;     /* the next of its route, or NULL */
    const Option *option; /* the step that it does at its present station, or NULL */
    OrrStation *place;    /* the last station with a position, the present one included */
    void **notes;         /* of the stations that may fetch it, by its lane's ways */
    uint64_t cards;       /* the WIP limits that count its pieces, as bits */
    Job *job;

    int64_t serial;     /* rises as parts come into the plant */
    OrrTime admitted;   /* to this plant */
    struct Item *older; /* among all the parts in the plant */
    struct Item *newer;
    OrrPart *last_packed;
    char *label; /* in the history; NULL unless detail is wanted */
} Item;

static inline Item *item_of(const OrrPart *part) { return CONTAINER_OF(part, Item, part); }

/* A container is worked on as one piece, and counts as one in a load or a kit. */
static inline int64_t pieces_to_work(const OrrPart *part) {
    return part->quantity ? part->quantity : 1;
}

/* A lot holds at most this many pieces, since each may take a draw. */
#define MAX_LOT "1000000"

/* orr_create_part in two steps, for a source: a draft can be offered but is not in the books, and
 * admitting it makes a part of pieces that book_creation has counted. */
OrrPart *draft_part(OrrContext *sim, const OrrStation *station, const OrrProduct *product,
                    int64_t quantity);
void admit_part(OrrContext *sim, OrrStation *station, OrrPart *part);

/* For a part that has arrived: into the plant's list of all parts, and into its container. */
void enlist(OrrPlant *plant, Item *item);
void put_into(OrrPart *container, OrrPart *part);

/* Of the part and its contents, to the event `arrive` of a station that is sure to have room. */
void send_copy(OrrContext *sim, OrrStation *station, OrrPart *part, OrrPort to, OrrTime delay);

/* Whether two lots differ in nothing that a merged one would have to keep apart. */
bool can_merge(const OrrPart *one, const OrrPart *other);

/* Frees `other`. The lot has the mean age of its pieces, and the more urgent due date. */
void merge_parts(OrrContext *sim, OrrStation *station, OrrPart *lot, OrrPart *other);

bool takes_no_time(const OrrTimes *times);

/* orr_draw_work never returns less at this station. */
OrrTime least_time(const OrrStation *station, const OrrTimes *times);

/* The sum of that many draws of orr_draw_work. */
OrrTime draw_work(OrrContext *sim, const OrrTimes *times, const OrrPart *part, int64_t pieces);

/* A sum that stops at the end of the clock, where sending an event is a model error. */
static inline OrrTime add_times(OrrTime one, OrrTime other) {
    return one < 0 || other < ORR_NEVER - one ? one + other : ORR_NEVER - 1;
}

/* ORR_NEVER if `allowed` was left out. */
static inline OrrTime draw_due_date(OrrContext *sim, OrrDistribution *allowed, OrrTime from) {
    return allowed->law ? add_times(from, orr_draw_time(sim, allowed)) : ORR_NEVER;
}

static inline OrrTime add_work(OrrContext *sim, OrrTime total, OrrTime more) {
    if (more > ORR_NEVER - 1 - total) {
        orr_fail(sim, "a lot takes longer than time can count; make it smaller");
    }
    return total + more;
}

/* Stands in for a station's `enter` where there are routes, positions, limits or a history. */
void enter_watched(OrrContext *sim, void *self, OrrPart *part);

/* Replaces the `enter` that a started station has at other times. */
static inline void set_quick_entry(OrrStation *station, OrrPartHandler *enter) {
    station->quick_enter = enter;
    if (station->enter != enter_watched) station->enter = enter;
}

#endif
