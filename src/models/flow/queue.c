#include "models/flow/metrics.h"
#include "models/flow/plant.h"

typedef enum Order {
    FIFO,
    LIFO,
    PRIORITY,
    SPT,
    LPT,
    EDD,
    SLACK,
    MOST_WORK,
    LEAST_WORK,
    SAME_SETUP
} Order;
typedef enum Ties { BY_ENTRY, BY_CREATION } Ties;

/* A part whose patience ran out in this tick, and which may yet be taken. It is the part's note. */
typedef struct Expiry {
    Node node;
    OrrPart *part;
} Expiry;

typedef struct Queue {
    OrrStation station;
    int64_t capacity;
    Order order;
    Ties ties;
    OrrDistribution patience;

    int64_t entries;
    List expiries;

    OrrLevel length;
    OrrHistogram wait;
    OrrCounter waited;
    OrrCounter abandoned;
} Queue;

enum { EXPIRE, ABANDON };

static inline bool is_ranked(const Queue *queue) {
    return queue->order != FIFO || queue->ties != BY_ENTRY;
}

/* The mean time that the part will take at its next step, or at all its remaining ones. */
static OrrTime planned_work(OrrContext *sim, const Queue *queue, const OrrPart *part, bool all) {
    const Step *step = item_of(part)->step;
    const Plan *plan = queue->station.plan;
    if (!step && plan->follows) return 0;
    const Plan *next = step ? step->options->station : plan->targets->plan;
    double pieces = next->capacity.per_lot ? 1 : (double)pieces_to_work(part);
    if (step && all) return orr_seconds(sim, step->remaining * (double)pieces_to_work(part));
    if (step && step->planned > 0) return orr_seconds(sim, step->planned * pieces);
    if (part->work != ORR_NO_WORK)
        return orr_seconds(sim, orr_to_seconds(sim, part->work) * pieces);
    if (!step && !orr_time_for(next->capacity.times, part->product)) {
        orr_fail(sim, "a part has no work content to sort by; give its source a `work`");
    }
    return orr_seconds(sim, planned_seconds(next, NULL, part->product) * pieces);
}

/* A part without a due date goes last. */
static int64_t rank_part(OrrContext *sim, Queue *queue, const OrrPart *part) {
    switch (queue->order) {
    case FIFO:
    case SAME_SETUP:
        return orr_now(sim);
    case LIFO:
        return queue->ties == BY_ENTRY ? -++queue->entries : -orr_now(sim);
    case PRIORITY:
        return part->priority;
    case SPT:
    case LEAST_WORK:
        return planned_work(sim, queue, part, queue->order == LEAST_WORK);
    case LPT:
    case MOST_WORK:
        return -planned_work(sim, queue, part, queue->order == MOST_WORK);
    case EDD:
        return part->due;
    case SLACK:
        return part->due == ORR_NEVER ? ORR_NEVER
                                      : part->due - planned_work(sim, queue, part, true);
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
    orr_offer(sim, &queue->station, part, is_ranked(queue) ? rank_part(sim, queue, part) : 0);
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
    orr_destroy_part(sim, &queue->station, part, ORR_LOST);
    orr_count(sim, &queue->abandoned, 1);
    if (queue->expiries.first) orr_settle(sim, orr_port(sim, ABANDON), ORR_PHASE_ABANDON);
}

static OrrTraits describe(const Queue *queue) {
    return (OrrTraits){ORR_ROLE_STORE,
                       queue->capacity,
                       .ranked = is_ranked(queue),
                       .instant = true,
                       .by_id = queue->ties == BY_CREATION,
                       .by_setup = queue->order == SAME_SETUP,
                       .loses = queue->patience.law != NULL};
}

static bool prepare(OrrSetup *setup, Queue *queue) {
    if (!orr_prepare_station(setup, &queue->station)) return false;
    return queue->order != SAME_SETUP || queue->station.plan->sorts ||
           orr_reject(setup, "order",
                      "only a queue with places that knows its machines can look at their set-ups; "
                      "give it a capacity, and a name or a list in `to`");
}

/* Routes and times by product make parts differ in work, even where their sources give them none.
 */
static bool review(OrrSetup *setup, const Queue *queue) {
    const Plan *plan = queue->station.plan;
    if (queue->order < SPT || queue->order == SAME_SETUP) return true;
    bool by_work = queue->order != EDD && queue->order != SLACK;
    if (plan->plant->has_routes) return true;
    const OrrTimes *times = plan->targets->plan->capacity.times;
    if (by_work && times && times->count > 1) return true;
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

static void status(const OrrContext *sim, const Queue *queue, OrrAnswer *answer) {
    const OrrTally *waits = &queue->wait.tally;
    orr_answer(answer, "length", queue->length.value, NULL);
    orr_answer(answer, "passed", (double)waits->count, NULL);
    if (waits->count > 0) {
        orr_answer(answer, "wait", mean_seconds(sim, waits), "s");
        orr_answer(answer, "wait_max", waits->max / sim->ticks_per_second, "s");
    }
    if (queue->patience.law) orr_answer(answer, "abandoned", (double)queue->abandoned.total, NULL);
}

const OrrComponentType orr_queue_type = {
    .name = "queue",
    .help = "Holds parts until the next component has room",
    .size = sizeof(Queue),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Queue, capacity), .fallback = "unlimited", .min = "0", .shared = true,
         .help = "How many parts it holds; with 0, a part enters only if it can pass on at once"},
        {ORR_CHOICE(Queue, order, "fifo", "lifo", "priority", "spt", "lpt", "edd", "slack",
                    "most_work", "least_work", "setup"),
         .fallback = "fifo",
         .help = "Which part leaves next: by entry, priority, the time of its next step, its due "
                 "date, its slack, its remaining work, or one that needs no set-up"},
        {ORR_CHOICE(Queue, ties, "entered", "created"), .fallback = "entered",
         .help = "Which of equal parts goes first: that which entered first, or was created first"},
        {ORR_FIELD(Queue, patience), .unit = "s",
         .help = "How long a part waits before it gives up; without it, for ever"},
        ORR_STATION_TO, ORR_STATION_POSITION),
    .events = ORR_EVENTS([EXPIRE] = ORR_EVENT(expire, sizeof(OrrPart *)),
                         [ABANDON] = ORR_EVENT(abandon, 0), ORR_STATION_EVENTS),
    .queries = ORR_QUERIES({ORR_QUERY(status), .help = "Its length now, and the waits so far"}),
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
    .review = ORR_PREPARE(review),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(orr_start_station),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter), ORR_PART_HANDLER(leave),
                          ORR_PART_HANDLER(pass)),
};
