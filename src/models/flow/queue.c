#include "metrics.h"
#include "order.h"

#include <orrery/flow.h>

typedef enum Order { FIFO, LIFO, PRIORITY, SPT, EDD } Order;

/* A part whose patience ran out in this tick, and which may yet be taken. It is the part's note. */
typedef struct Expiry {
    Node node;
    OrrPart *part;
} Expiry;

typedef struct Queue {
    OrrStation station;
    int64_t capacity;
    Order order;
    OrrDistribution patience;

    int64_t entries;
    List expiries;

    OrrLevel length;
    OrrHistogram wait;
    OrrCounter waited;
    OrrCounter abandoned;
} Queue;

enum { EXPIRE, ABANDON };

static int64_t rank_part(OrrContext *sim, Queue *queue, const OrrPart *part) {
    switch (queue->order) {
    case FIFO:
        return 0;
    case LIFO:
        return -++queue->entries;
    case PRIORITY:
        return part->priority;
    case SPT:
        if (part->work != ORR_NO_WORK) return part->work;
        orr_fail(sim, "a part has no work content to sort by; give its source a `work`");
    case EDD:
        if (part->due != ORR_NEVER) return part->due;
        orr_fail(sim, "a part has no due date to sort by; give its source a `due`");
    }
    return 0;
}

static void enter(OrrContext *sim, Queue *queue, OrrPart *part) {
    orr_change_level(sim, &queue->length, 1);
    if (queue->patience.law) {
        OrrTime patience = orr_draw_time(sim, &queue->patience);
        part->timer = orr_schedule(sim, orr_port(sim, EXPIRE), patience, &part, sizeof part);
        part->note = NULL;
    }
    orr_offer(sim, &queue->station, part, queue->order == FIFO ? 0 : rank_part(sim, queue, part));
}

static void end_patience(OrrContext *sim, Queue *queue, OrrPart *part) {
    Expiry *expiry = part->note;
    if (!expiry) {
        orr_cancel(sim, part->timer);
        return;
    }
    list_remove(&queue->expiries, &expiry->node);
    orr_free(sim, expiry);
}

static inline void vacate(OrrContext *sim, Queue *queue, OrrPart *part) {
    if (queue->patience.law) end_patience(sim, queue, part);
    orr_change_level(sim, &queue->length, -1);
    orr_change_room(sim, &queue->station, 1);
}

static inline void observe_wait(OrrContext *sim, Queue *queue, OrrTime wait) {
    orr_observe(sim, &queue->wait, (double)wait);
    orr_count(sim, &queue->waited, wait > 0);
}

static void leave(OrrContext *sim, Queue *queue, OrrPart *part) {
    observe_wait(sim, queue, orr_now(sim) - part->entered);
    vacate(sim, queue, part);
}

static void pass(OrrContext *sim, Queue *queue, OrrPart *part) {
    (void)part;
    observe_wait(sim, queue, 0);
}

static void expire(OrrContext *sim, Queue *queue, OrrPart *const *part) {
    Expiry *expiry = orr_allocate(sim, sizeof *expiry);
    expiry->part = *part;
    expiry->part->note = expiry;
    list_append(&queue->expiries, &expiry->node);
    orr_settle(sim, orr_port(sim, ABANDON), ORR_PHASE_ABANDON);
}

/* One at a time, since the part behind may be bound for a station that has room. */
static void abandon(OrrContext *sim, Queue *queue, const void *nothing) {
    (void)nothing;
    if (!queue->expiries.first) return;
    OrrPart *part = CONTAINER_OF(queue->expiries.first, Expiry, node)->part;
    orr_withdraw(sim, part);
    vacate(sim, queue, part);
    orr_destroy_part(sim, part);
    orr_count(sim, &queue->abandoned, 1);
    if (queue->expiries.first) orr_settle(sim, orr_port(sim, ABANDON), ORR_PHASE_ABANDON);
}

static OrrTraits describe(const Queue *queue) {
    return (OrrTraits){ORR_ROLE_STORE, queue->capacity, .ranked = queue->order != FIFO,
                       .instant = true};
}

static bool prepare(OrrSetup *setup, Queue *queue) {
    if (!orr_prepare_station(setup, &queue->station)) return false;
    if (queue->order != SPT && queue->order != EDD) return true;
    bool by_work = queue->order == SPT;
    const char *source = orr_source_without(&queue->station, by_work ? ORR_WORK : ORR_DUE);
    return !source ||
           orr_reject(setup, "order", "the parts of '%s' have no %s to sort by; give it a `%s`",
                      source, by_work ? "work content" : "due date", by_work ? "work" : "due");
}

static double waited_share(const OrrContext *sim, const Queue *queue) {
    (void)sim;
    return share_of(queue->waited.total, queue->wait.tally.count);
}

static double abandoned_share(const OrrContext *sim, const Queue *queue) {
    (void)sim;
    return share_of(queue->abandoned.total, queue->abandoned.total + queue->wait.tally.count);
}

const OrrComponentType orr_queue_type = {
    .name = "queue",
    .help = "Holds parts until the next component has room",
    .size = sizeof(Queue),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Queue, capacity), .fallback = "unlimited", .min = "0",
         .help = "How many parts it holds; with 0, a part enters only if it can pass on at once"},
        {ORR_CHOICE(Queue, order, "fifo", "lifo", "priority", "spt", "edd"), .fallback = "fifo",
         .help = "Which part leaves next: the oldest, the newest, or that with the least "
                 "`priority`, `work` or `due`"},
        {ORR_FIELD(Queue, patience), .unit = "s",
         .help = "How long a part waits before it gives up; without it, for ever"},
        ORR_STATION_TO),
    .events = ORR_EVENTS([EXPIRE] = ORR_EVENT(expire, sizeof(OrrPart *)),
                         [ABANDON] = ORR_EVENT(abandon, 0), ORR_STATION_EVENTS),
    .metrics =
        ORR_METRICS({ORR_METRIC(Queue, length), .help = "Parts in the queue, as a time average"},
                    {ORR_METRIC_OF("length_max", Queue, length), .statistic = ORR_MAX,
                     .help = "The most parts that waited at once"},
                    {ORR_METRIC_OF("passed", Queue, wait), .statistic = ORR_COUNT,
                     .help = "Parts that passed on"},
                    {ORR_METRIC(Queue, wait), .unit = ORR_TICKS,
                     .help = "The mean wait of the parts that passed on, zeros included"},
                    SPREAD_METRICS(Queue, wait, "wait"),
                    {"waited_share", .compute = ORR_READER(waited_share),
                     .help = "The share of the parts that passed on that had to wait"},
                    {ORR_METRIC(Queue, abandoned), .help = "Parts that ran out of patience"},
                    {"abandoned_share", .compute = ORR_READER(abandoned_share),
                     .help = "The share of the parts that left the queue that gave up"},
                    INSIDE_METRIC(Queue, length)),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave),
                          ORR_PART_HANDLER(pass)),
};
