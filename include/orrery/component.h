/* Component types. One table describes a type: its fields, events and metrics. Reading a scenario,
 * its error messages and the reference pages all come from that table.
 *
 *     static const OrrComponentType teller_type = {
 *         .name = "teller",
 *         .size = sizeof(Teller),
 *         .fields = ORR_FIELDS({ORR_FIELD(Teller, service), .unit = "s", .required = true}),
 *         .events = ORR_EVENTS([SERVE] = ORR_PROCESS(serve, Serve)),
 *         .metrics = ORR_METRICS({ORR_METRIC(Teller, wait), .unit = ORR_TICKS}),
 *         .start = ORR_START(start),
 *     };
 *     ORR_EXPORT_TYPES(&teller_type);
 */
#ifndef ORRERY_COMPONENT_H
#define ORRERY_COMPONENT_H

#include <orrery/event.h>
#include <orrery/random.h>
#include <orrery/statistics.h>

/* The unit of a field or metric that is held in ticks, and written or reported as a time. */
#define ORR_TICKS "ticks"

/* The unit of a number field that takes a plain number, or any quantity as its value in SI. */
#define ORR_ANY_UNIT "any unit"

/* Fields */

/* Where something may go: one link, a list of them, or a map of links to probabilities. A list
 * keeps its order; a map's links are in the order of their names. */
typedef struct OrrRoute {
    size_t count; /* 0 if the field was left out */
    const OrrLink *links;
    const double *probabilities; /* NULL unless it was a map; they add up to 1 */
} OrrRoute;

/* A formula that the component works out while it runs. See formula.h. */
typedef struct OrrFormula {
    const char *text; /* NULL if the field was left out */
} OrrFormula;

typedef enum OrrFieldKind {
    ORR_FIELD_NUMBER,       /* double, in SI units */
    ORR_FIELD_INTEGER,      /* int64_t; with the unit ORR_TICKS, an OrrTime */
    ORR_FIELD_BOOLEAN,      /* bool */
    ORR_FIELD_TEXT,         /* const char * */
    ORR_FIELD_CHOICE,       /* an enum or int: the position in `choices` */
    ORR_FIELD_DISTRIBUTION, /* OrrDistribution */
    ORR_FIELD_LINK,         /* OrrLink */
    ORR_FIELD_ROUTE,        /* OrrRoute */
    ORR_FIELD_RECORD,       /* a struct, described by `fields` */
    ORR_FIELD_LIST,         /* ORR_LIST_OF(Item), described by `item` */
    ORR_FIELD_MAP,          /* ORR_MAP_OF(Item), described by `item` */
    ORR_FIELD_INSTANT,      /* OrrTime: a date (negative before `start`), or a time from 0 */
    ORR_FIELD_TIME_OF_DAY,  /* OrrTime since midnight: from 00:00 to 24:00 */
    ORR_FIELD_WEEKDAYS,     /* int64_t whose bit 0 is Monday: `mon-fri`, `[sat, sun]`, `daily` */
    ORR_FIELD_FORMULA,      /* OrrFormula */
} OrrFieldKind;

/* Items belong to the model, and all runs share them: only `prepare` and `review` may cast the
 * const away and change them. Draw from a distribution among them through orr_own.
 *
 * A single value stands for a list of one, and a list of records may be written {file: NAME.csv}.
 * A map's keys are any text, sorted by strcmp. */
#define ORR_LIST_OF(Item)                                                                          \
    struct {                                                                                       \
        size_t count;                                                                              \
        Item const *items;                                                                         \
    }
#define ORR_MAP_OF(Item)                                                                           \
    struct {                                                                                       \
        size_t count;                                                                              \
        Item const *items;                                                                         \
        const char *const *keys;                                                                   \
    }

/* The key under which a map with `shorthand` holds a bare value. Users may write it too. */
#define ORR_DEFAULT_KEY "default"

/* The position of a key among a map's, or `count` if it is not there. */
ORR_API size_t orr_find_key(const char *const *keys, size_t count, const char *key);

/* An integer field whose default is "unlimited" takes that word, which stands for INT64_MAX. A
 * distribution never draws below 0 if it is a time without a `min`, or has a `min` of 0 or more. */
typedef struct OrrField {
    const char *name;
    OrrFieldKind kind;
    size_t offset;
    const char *unit;     /* such as "s", "m/s", "1/s" or ORR_TICKS; NULL for a plain number */
    const char *fallback; /* the default, as a scenario would write it; NULL leaves it zero */
    bool required;
    const char *min; /* inclusive bounds, as a scenario would write them */
    const char *max;
    const char *const *choices;    /* of a choice; NULL ends them */
    const char *event;             /* of a link or route: what its target must be able to receive */
    const struct OrrField *fields; /* of a record */
    const char *help;

    const struct OrrField *item; /* of a list or map: its kind, unit, bounds and so on */
    size_t size;                 /* of an item or a record */

    /* Of a list of records: a text field that names each item's streams in place of its position,
     * so that adding an item changes no draws of those with other names. */
    const char *key;

    /* A bare value may stand for a record's first field, or for a map's ORR_DEFAULT_KEY. So
     * `4 min`, `{exponential: 4 min}` and `{A: 4 min, B: 6 min}` all fit a map of distributions. */
    bool shorthand;

    bool end_of_day; /* of an instant: a date without a time means 24:00, as a due date does */
    bool in_order;   /* of a map: its keys stay as they were written, so orr_find_key is no use */

    /* "NS" of a latitude or "EW" of a longitude, whose unit is "rad". A bare number is then in
     * degrees, and minutes, seconds and those letters may be written. */
    const char *hemispheres;

    /* Other entities depend on it, so a link between sites must declare it; see payload.h. */
    bool shared;
} OrrField;

/* The name, kind and place of a field, from a member of the component's struct. */
/* clang-format off */
#define ORR_FIELD(Type, member) ORR_FIELD_AS(Type, member, ORR_KIND_OF(((Type *)0)->member))
#define ORR_FIELD_AS(Type, member, field_kind)                                                     \
    .name = #member, .offset = offsetof(Type, member), .kind = (field_kind)
#define ORR_KIND_OF(value)                                                                         \
    _Generic((value),                                                                              \
        double: ORR_FIELD_NUMBER, int64_t: ORR_FIELD_INTEGER, bool: ORR_FIELD_BOOLEAN,             \
        const char *: ORR_FIELD_TEXT, OrrDistribution: ORR_FIELD_DISTRIBUTION,                     \
        OrrLink: ORR_FIELD_LINK, OrrRoute: ORR_FIELD_ROUTE, OrrFormula: ORR_FIELD_FORMULA)
/* clang-format on */
#define ORR_CHOICE(Type, member, ...)                                                              \
    .name = #member, .offset = offsetof(Type, member), .kind = ORR_FIELD_CHOICE,                   \
    .choices = (const char *const[]) {                                                             \
        __VA_ARGS__, NULL                                                                          \
    }
#define ORR_RECORD(Type, member, table)                                                            \
    .name = #member, .offset = offsetof(Type, member), .kind = ORR_FIELD_RECORD,                   \
    .fields = (table), .size = sizeof(((Type *)0)->member)
#define ORR_FIELDS(...) ((const OrrField[]){__VA_ARGS__, {0}})

/* Lists and maps. What follows the member describes an item, and starts with an ORR_..._ITEM:
 *
 *     typedef ORR_MAP_OF(OrrDistribution) Times;
 *     typedef struct { ORR_LIST_OF(Step) route; ORR_MAP_OF(Times) setups; } Shop;
 *
 *     {ORR_LIST_FIELD(Shop, route, ORR_RECORD_ITEM(Step, step_fields)), .required = true},
 *     {ORR_MAP_FIELD(Shop, setups, ORR_MAP_ITEM(ORR_ITEM(OrrDistribution), .unit = "s"))},
 */
#define ORR_LIST_FIELD(Type, member, ...)                                                          \
    ORR_FIELD_AS(Type, member, ORR_FIELD_LIST), .item = (&(const OrrField){__VA_ARGS__})
#define ORR_MAP_FIELD(Type, member, ...)                                                           \
    ORR_FIELD_AS(Type, member, ORR_FIELD_MAP), .item = (&(const OrrField){__VA_ARGS__})
#define ORR_ITEM(Item) ORR_ITEM_AS(Item, ORR_KIND_OF(*(Item *)0))
#define ORR_ITEM_AS(Item, item_kind) .kind = (item_kind), .size = sizeof(Item)
#define ORR_RECORD_ITEM(Item, table) ORR_ITEM_AS(Item, ORR_FIELD_RECORD), .fields = (table)
#define ORR_LIST_ITEM(...)                                                                         \
    ORR_ITEM_AS(ORR_LIST_OF(void), ORR_FIELD_LIST), .item = (&(const OrrField){__VA_ARGS__})
#define ORR_MAP_ITEM(...)                                                                          \
    ORR_ITEM_AS(ORR_MAP_OF(void), ORR_FIELD_MAP), .item = (&(const OrrField){__VA_ARGS__})

/* Events and processes */

/* `self` is the component's struct; `data` is an event's payload, or a process's frame. */
typedef void OrrHandler(OrrContext *sim, void *self, void *data);

/* The size of an event whose payloads vary. */
#define ORR_ANY_SIZE SIZE_MAX

typedef struct OrrSetup OrrSetup;
typedef bool OrrCommandCheck(OrrSetup *setup, const void *self, void *payload);

typedef struct OrrEventType {
    const char *name;
    OrrHandler *handler;
    size_t size; /* of the payload, which every send must match; or of the frame */
    bool process;
    const char *help;

    /* Of a command; see inquiry.h. */
    bool command;
    const OrrField *fields;
    OrrCommandCheck *check;

    const struct OrrPayload *payload; /* how it crosses between sites; see payload.h */
} OrrEventType;

typedef struct OrrAnswer OrrAnswer;
typedef void OrrQueryHandler(const OrrContext *sim, const void *self, OrrAnswer *answer);

typedef struct OrrQueryType {
    const char *name;
    OrrQueryHandler *answer;
    const char *help;
} OrrQueryType;

#define ORR_AS(Type, function) ((Type *)(void (*)(void))(function))

/* An event named after its function: void f(OrrContext *, Self *, const Payload *). */
#define ORR_EVENT(function, payload_size)                                                          \
    { .name = #function, .handler = ORR_AS(OrrHandler, function), .size = (payload_size) }

/* A process named after its function: void f(OrrContext *, Self *, Locals *). */
#define ORR_PROCESS(function, Locals)                                                              \
    {                                                                                              \
        .name = #function, .handler = ORR_AS(OrrHandler, function), .size = sizeof(Locals),        \
        .process = true                                                                            \
    }
#define ORR_EVENTS(...) ((const OrrEventType[]){__VA_ARGS__, {0}})

/* Metrics */

typedef enum OrrMetricSource {
    ORR_FROM_FUNCTION, /* `compute` */
    ORR_FROM_COUNTER,
    ORR_FROM_TALLY,
    ORR_FROM_HISTOGRAM,
    ORR_FROM_LEVEL,
    ORR_FROM_NUMBER,  /* a double, as the run leaves it */
    ORR_FROM_INTEGER, /* an int64_t, as the run leaves it */
} OrrMetricSource;

typedef enum OrrStatistic {
    ORR_USUAL,     /* a counter's total, a tally's mean, a level's time average, a plain value */
    ORR_RATE,      /* counter, tally: how many a second */
    ORR_COUNT,     /* tally: how many observations */
    ORR_SUM,       /* tally */
    ORR_DEVIATION, /* tally: the sample standard deviation */
    ORR_QUANTILE,  /* histogram: at the probability `quantile` */
    ORR_MIN,       /* tally, level */
    ORR_MAX,       /* tally, level */
    ORR_LAST,      /* level: its value at the end */
} OrrStatistic;

/* How the members of a group of entities make one value, in the order of their indices. */
typedef enum OrrPooling {
    ORR_POOL_USUAL, /* tallies merge; counters add; ORR_MIN and ORR_MAX stay so; the rest average */
    ORR_POOL_MEAN,
    ORR_POOL_SUM,
    ORR_POOL_MIN,
    ORR_POOL_MAX,
} OrrPooling;

/* Reads a component; orr_now is the time of the reading. NaN means "no value". */
typedef double OrrReader(const OrrContext *sim, const void *self);

typedef double OrrIndexedReader(const OrrContext *sim, const void *self, size_t index);

/* Where a metric's counter, tally or the like lies, such as in the arena. NULL counts as zeros. */
typedef const void *OrrLocator(const void *self, size_t index);

typedef struct OrrMetric {
    const char *name;
    OrrMetricSource source;
    size_t offset;
    OrrStatistic statistic;
    double quantile;
    OrrPooling pooling;
    const char *unit;   /* an SI unit or ORR_TICKS; NULL for a plain number. A rate needs none. */
    OrrReader *compute; /* the value, for ORR_FROM_FUNCTION */
    OrrReader *signal;  /* what `record` samples. Default: a level's value, else the value so far */
    const char *help;

    /* For metrics of which `prepare` adds many (orr_add_metric). Each function is given `index`. */
    size_t index;
    OrrIndexedReader *compute_at; /* in place of `compute` */
    OrrIndexedReader *signal_at;  /* in place of `signal` */
    OrrLocator *locate;           /* `offset` then counts from what it returns, not from `self` */
} OrrMetric;

/* clang-format off */
#define ORR_METRIC_OF(metric, Type, member)                                                        \
    .name = (metric), .offset = offsetof(Type, member),                                            \
    .source = _Generic(((Type *)0)->member,                                                        \
        OrrCounter: ORR_FROM_COUNTER, OrrTally: ORR_FROM_TALLY, OrrHistogram: ORR_FROM_HISTOGRAM,  \
        OrrLevel: ORR_FROM_LEVEL, double: ORR_FROM_NUMBER, int64_t: ORR_FROM_INTEGER)
/* clang-format on */
#define ORR_METRIC(Type, member) ORR_METRIC_OF(#member, Type, member)
#define ORR_METRICS(...) ((const OrrMetric[]){__VA_ARGS__, {0}})

/* Types */

typedef bool OrrPrepare(OrrSetup *setup, void *self);
typedef OrrTime OrrLookahead(const void *self);
typedef void OrrStart(OrrContext *sim, void *self);

/* The lookahead of a type that sends nothing to other entities. */
ORR_API OrrTime orr_sends_nothing(const void *self);
/* For a type that is used by the thousand, whose events wait for memory more than they compute. It
 * may be called shortly before an event of the component, with each `depth` from 0 to
 * ORR_PREFETCH_DEPTH - 1 in turn, and only calls orr_prefetch. The first 128 bytes of `self` are at
 * hand from depth 0 on, and what is asked for at one depth is at the next. The component may not
 * have started, and the event may never run. */
typedef void OrrPrefetch(const void *self, int event, int depth);

enum { ORR_PREFETCH_DEPTH = 3 };

/* Starts to load the bytes into the cache; NULL is ignored. */
static inline void orr_prefetch(const void *bytes, size_t size) {
    uintptr_t end = bytes ? (uintptr_t)bytes + size : 0;
    for (uintptr_t line = (uintptr_t)bytes & ~(uintptr_t)63; line < end; line += 64) {
        __builtin_prefetch((const char *)bytes + (ptrdiff_t)(line - (uintptr_t)bytes), 1);
        /* A compiler drops a loop that does nothing but prefetch. */
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    }
}

/* These take functions whose `self` is a pointer to the component's own struct. */
#define ORR_PREPARE(function) ORR_AS(OrrPrepare, function)
#define ORR_LOOKAHEAD(function) ORR_AS(OrrLookahead, function)
#define ORR_PREFETCH(function) ORR_AS(OrrPrefetch, function)
#define ORR_START(function) ORR_AS(OrrStart, function)
#define ORR_FINISH(function) ORR_AS(OrrStart, function)
#define ORR_SHOW(function) ORR_AS(OrrStart, function)
#define ORR_READER(function) ORR_AS(OrrReader, function)
#define ORR_INDEXED_READER(function) ORR_AS(OrrIndexedReader, function)
#define ORR_LOCATOR(function) ORR_AS(OrrLocator, function)

typedef struct OrrComponentType {
    const char *name;
    const char *help;
    size_t size;
    const OrrField *fields; /* each table ends with an entry of zeros, or is NULL */
    const OrrEventType *events;
    const OrrMetric *metrics;
    const OrrQueryType *queries; /* see inquiry.h */
    bool removes;                /* its handlers may call orr_remove; see life.h */

    /* Called once while the model is built, when the fields of all components have been read. It
     * checks what the table cannot, and may fill in more of `self`, the struct from which every run
     * and every member of a group starts. See setup.h. */
    OrrPrepare *prepare;

    /* The same, once every component of the model has been prepared. */
    OrrPrepare *review;

    /* Each entity with a component of this type also gets one of that type, named after the type
     * and with no field given, unless the entity has one of that type already. */
    const struct OrrComponentType *companion;

    /* A model with a component of this type also gets an entity that has just one
     * component of that type. Both are named after the type, and its fields are the model's own:
     * see orr_set_model_field. */
    const struct OrrComponentType *service;

    /* Of a service that is a group: its `count`, in a model with so many entities before it. */
    uint32_t (*service_count)(uint32_t entities);

    /* The least delay of any event that the component sends to another entity, or ORR_NEVER if it
     * sends none. Without it: 0. An entity's lookahead is the least of its components'. */
    OrrLookahead *lookahead;

    /* Called at time 0 or on creation, for an entity's components in the order of their names. */
    OrrStart *start;

    /* Called in the same order when the run has ended without an error, before the metrics are
     * read. It may close its books, make effects and fail; the events that it sends never run. */
    OrrStart *finish;

    /* Tells somebody who has not seen the changes so far how the component stands now: it adds the
     * rows that would draw it from here on. It is called between events, with orr_is_watched true,
     * whenever that turns on and now and then while it is off. Its rows never reach the results. It
     * sends nothing, and may change only what serves the drawing and leaves the report as it is. */
    OrrStart *show;

    OrrPrefetch *prefetch;

    /* Functions that other components of the entity may call directly, and a name by which they
     * can tell what those are. */
    const char *interface_name;
    const void *interface;
} OrrComponentType;

/* In one of a scenario's C files: the types that it offers. */
#define ORR_EXPORT_TYPES(...)                                                                      \
    ORR_API const OrrComponentType *const orr_exported_types[] = {__VA_ARGS__, NULL}

#endif
