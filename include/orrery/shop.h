/* What the stations of a plant share: times by product, calendars, crews, the floor and the books.
 * docs/shop.md has the rules as a scenario's author sees them. */
#ifndef ORRERY_SHOP_H
#define ORRERY_SHOP_H

#include <orrery/effect.h>
#include <orrery/flow.h>

ORR_API const OrrComponentType orr_product_type;
ORR_API const OrrComponentType orr_routes_type;
ORR_API const OrrComponentType orr_jobs_type;
ORR_API const OrrComponentType orr_lots_type;
ORR_API const OrrComponentType orr_wip_limit_type;
ORR_API const OrrComponentType orr_calendar_type;
ORR_API const OrrComponentType orr_crew_type;

/* The plant of the running entity, for a component that is no station. Its type names
 * orr_plant_type as its `companion`, and `prepare` keeps orr_sibling_of_type's link to that. */
static inline OrrPlant *orr_plant(OrrContext *sim, const OrrLink *link) {
    return (OrrPlant *)orr_link_component(sim, link);
}

/* A direct call back into a component. It runs as the component that handed it over. */
typedef void OrrNotify(OrrContext *sim, void *self, void *data);
#define ORR_NOTIFY(function) ORR_AS(OrrNotify, function)

/* Times by product. Any station may be a step of a route: entering it does that step. */

/* One distribution, or a map from products to distributions, with `default` for the others. */
typedef ORR_MAP_OF(OrrDistribution) OrrTimes;

#define ORR_TIMES_FIELD(Type, member)                                                              \
    ORR_MAP_FIELD(Type, member, ORR_ITEM(OrrDistribution), .unit = "s"), .shorthand = true

/* In `review`: refuses keys that are no products. */
ORR_API bool orr_check_times(OrrSetup *setup, const OrrTimes *times);

/* The product's entry, or else the default, or else NULL. Draw from it through orr_own. */
ORR_API const OrrDistribution *orr_time_for(const OrrTimes *times, const OrrProduct *product);

/* One draw for a part that has entered the station: from its route's step here, or else from
 * `times`, or else the part's `work`. Without any of them it is a model error. */
ORR_API OrrTime orr_draw_work(OrrContext *sim, const OrrTimes *times, const OrrPart *part);

/* Calendars */

typedef struct OrrCalendar OrrCalendar;

/* Both refuse a link to anything but a calendar, or a crew of at least `people`, in this entity.
 * They accept a link that was left out. `link` is the field itself, for the place of the error. */
ORR_API bool orr_check_calendar(OrrSetup *setup, const OrrLink *link);
ORR_API bool orr_check_crew(OrrSetup *setup, const OrrLink *link, int64_t people);

/* Once the link is accepted: the time average over the run of how many of `units` are on duty. */
ORR_API double orr_mean_on_duty(OrrSetup *setup, const OrrLink *calendar, int64_t units);

/* NULL for a link that was left out. All functions take NULL for a calendar that is always open. */
ORR_API OrrCalendar *orr_calendar(OrrContext *sim, const OrrLink *link);

/* How many are on duty now: 0, a shift's `staff`, or ORR_UNLIMITED for all that there are. At the
 * tick of a change this is already the new number. */
ORR_API int64_t orr_on_duty(const OrrContext *sim, const OrrCalendar *calendar);

/* The first time from now on at which at least `staff`, or fewer than `staff`, are on duty; or
 * ORR_NEVER if the run ends first. */
ORR_API OrrTime orr_next_start(const OrrContext *sim, const OrrCalendar *calendar, int64_t staff);
ORR_API OrrTime orr_next_stop(const OrrContext *sim, const OrrCalendar *calendar, int64_t staff);

/* Called in `start`. `changed` is then called, with NULL for data, at each change after time 0:
 * after the work that ends in that tick, and before parts move. */
ORR_API void orr_watch_calendar(OrrContext *sim, OrrCalendar *calendar, OrrNotify *changed,
                                void *self);

/* Crews: operators, repairers, or anything else that stations take turns to use */

typedef struct OrrCrew OrrCrew;

/* It lies in the arena, starts zeroed, and stays in place from orr_request to orr_release. The
 * caller fills in the first members; the callbacks get `self` and the request. */
typedef struct OrrRequest {
    int64_t people;              /* all at once */
    int64_t priority;            /* lower goes first; equal ones strictly as they asked */
    const OrrPosition *position; /* where they walk to, or NULL */
    void *self;
    OrrNotify *granted; /* they are all there; never called from within orr_request */

    /* They have gone off duty, and `granted` will be called again. With NULL they stay on. */
    OrrNotify *recalled;

    struct OrrCall *call; /* the crew's; NULL unless it is waiting or granted */
} OrrRequest;

/* NULL for a link that was left out. */
ORR_API OrrCrew *orr_crew(OrrContext *sim, const OrrLink *link);

ORR_API void orr_request(OrrContext *sim, OrrCrew *crew, OrrRequest *request);

/* Ends a request, granted or not; harmless if there is none. The people are then at its
 * `position`, which may have been changed meanwhile. */
ORR_API void orr_release(OrrContext *sim, OrrRequest *request);

/* The floor. A part's distance is booked by itself, between the stations with a position. */

/* Refuses a position that is not [x, y]. orr_prepare_station checks a station's. */
ORR_API bool orr_check_position(OrrSetup *setup, const OrrPosition *position);

/* In metres, by the plant's `distances`; 0 if either is NULL or has no place. */
ORR_API double orr_distance(const OrrPlant *plant, const OrrPosition *from, const OrrPosition *to);

/* The states of a station's units, for its shares of time, the bottleneck and the Gantt chart */

typedef enum OrrState {
    ORR_STARVED,
    ORR_BUSY,
    ORR_BLOCKED,
    ORR_DOWN,
    ORR_SETUP,
    ORR_OFF,
    ORR_STATE_COUNT,
} OrrState;

/* One unit's present state. */
typedef struct OrrSpell {
    OrrState state;
    uint32_t unit;
    OrrTime since;
    struct OrrSpell *next;
} OrrSpell;

typedef struct OrrMeter {
    int64_t units;
    double ticks[ORR_STATE_COUNT]; /* of the spells that have ended */
    OrrSpell *spells;
} OrrMeter;

/* In `start`, for each unit in turn: it is then starved. Spells must stay in place. `station` is
 * NULL for a component that is none. */
ORR_API void orr_add_unit(OrrContext *sim, OrrStation *station, OrrMeter *meter, OrrSpell *spell);

ORR_API void orr_chart_state(OrrContext *sim, const OrrSpell *spell, OrrState state,
                             const OrrPart *part);

/* `part` is what the unit holds, or NULL. */
static inline void orr_set_state(OrrContext *sim, OrrMeter *meter, OrrSpell *spell, OrrState state,
                                 const OrrPart *part) {
    if (__builtin_expect(orr_wants_changes(sim), 0)) orr_chart_state(sim, spell, state, part);
    OrrTime since = orr_now(sim) > sim->warmup ? orr_now(sim) : sim->warmup;
    meter->ticks[spell->state] += (double)(since - spell->since);
    spell->state = state;
    spell->since = since;
}

ORR_API int64_t orr_units_in(const OrrMeter *meter, OrrState state);

/* The ticks that the units have spent in a state since the warm-up, added up. */
ORR_API double orr_ticks_in(const OrrContext *sim, const OrrMeter *meter, OrrState state);

ORR_API double orr_share_of_time(const OrrContext *sim, const OrrStation *station, size_t state);
ORR_API double orr_share_of_units(const OrrContext *sim, const OrrStation *station, size_t state);
ORR_API double orr_utilization(const OrrContext *sim, const OrrStation *station);
ORR_API double orr_active_share(const OrrContext *sim, const OrrStation *station);

/* The rows of a metered station's table of metrics. */
/* clang-format off */
#define ORR_STATE_METRIC(metric, state, text)                                                      \
    {(metric), .index = (state), .compute_at = ORR_INDEXED_READER(orr_share_of_time),              \
     .signal_at = ORR_INDEXED_READER(orr_share_of_units), .help = (text)}
#define ORR_SHARE_METRICS                                                                          \
    ORR_STATE_METRIC("busy", ORR_BUSY, "The share of time at work, averaged over the units"),      \
    ORR_STATE_METRIC("blocked", ORR_BLOCKED, "The share of time holding a finished part"),         \
    ORR_STATE_METRIC("starved", ORR_STARVED, "The share of time waiting for parts or people"),     \
    ORR_STATE_METRIC("down", ORR_DOWN, "The share of time broken, maintained or disrupted"),       \
    ORR_STATE_METRIC("setup", ORR_SETUP, "The share of time being set up"),                        \
    ORR_STATE_METRIC("off", ORR_OFF, "The share of time off duty"),                                \
    {"utilization", .compute = ORR_READER(orr_utilization),                                        \
     .help = "The time at work, as a share of the time that is not off duty"}
#define ORR_STATE_METRICS                                                                          \
    ORR_SHARE_METRICS,                                                                             \
    {"bottleneck", .compute = ORR_READER(orr_active_share),                                        \
     .help = "The share of the time on duty in which it waits for no other station"}
/* clang-format on */

/* The books. Costs are plain numbers in one currency, and leave out the warm-up by themselves. */

typedef enum OrrCostKind {
    ORR_COST_MACHINES,
    ORR_COST_LABOR,
    ORR_COST_WIP,
    ORR_COST_MATERIAL, /* what is created or bought */
    ORR_COST_TRANSPORT,
    ORR_COST_STOCK,    /* holding and ordering */
    ORR_COST_SHORTAGE, /* backlog, lateness and lost sales */
    ORR_COST_KIND_COUNT,
} OrrCostKind;

/* It may be called in `finish`, for what a rate has run up. */
ORR_API void orr_add_cost(OrrContext *sim, OrrPlant *plant, OrrCostKind kind, double amount);

/* In `finish`: whether unfinished work with that due date is late. It is once it is due, and in a
 * run without an end, where nothing more can happen. */
ORR_API bool orr_is_overdue(const OrrContext *sim, const OrrPlant *plant, OrrTime due);

/* A row of the part's history, such as "loaded", if changes are wanted. Being created, entering a
 * station, being packed and leaving the books are recorded by themselves. */
ORR_API void orr_note_part(OrrContext *sim, const OrrStation *station, const OrrPart *part,
                           const char *what);

/* The load check. In `prepare`, after orr_prepare_station, stations say what they put in and what
 * they can do. The plant follows the flows through `to` and the routes, across entities too. */

/* The station makes, in the long run, `rate` pieces a second, in lots of that mean size. A
 * rate of 0 still tells the plants downstream to report on the product. */
ORR_API bool orr_declare_supply(OrrSetup *setup, OrrStation *station, const OrrProduct *product,
                                double rate, double lot);

/* Zero means the default. The pointers are to fields of the station. */
typedef struct OrrCapacity {
    int64_t units;         /* that work side by side; 0 if there is no limit */
    const OrrTimes *times; /* where a route's step gives none */
    double seconds;        /* where neither does */
    bool per_lot;          /* a time is for a whole part, and not for each of its pieces */
    double batch;          /* parts that share one time at most; default 1 */
    double stretch;        /* what repairs add to each second of work */
    double outage;         /* the share of time on duty that is lost, at work or not */
    double loss;           /* the share of pieces that do not go on */
    double repeat; /* the share of pieces that are worked again, here or by way of `aside` */
    double lot;    /* the size of the parts that leave; default: as they came */
    bool absorbs;  /* what leaves it is not what entered, so the flow is not followed */
    const OrrLink *calendar; /* or NULL */
    const OrrLink *crew;     /* or NULL; `people` of it attend for `attended` seconds a part, */
    int64_t people;          /* or all the time if that is 0 */
    double attended;
    const OrrLink *repairers; /* or NULL */
    double repairing;         /* the seconds of their people that a second of work brings */
} OrrCapacity;

/* With `units`, the station gets the metric `load`, and a warning if that is over 1. */
ORR_API bool orr_declare_capacity(OrrSetup *setup, OrrStation *station,
                                  const OrrCapacity *capacity);

#endif
