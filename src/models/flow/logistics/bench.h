/* What ovens, packers, assemblers and vehicles share. Each is `count` units that fetch a load, work
 * on it by a calendar, and hold it until its last part has gone on. */
#ifndef MODELS_FLOW_LOGISTICS_BENCH_H
#define MODELS_FLOW_LOGISTICS_BENCH_H

#include "models/flow/logistics/countdown.h"
#include "models/flow/logistics/lobby.h"
#include "models/flow/metrics.h"
#include "models/flow/shop/duty.h"
#include "models/flow/shop/halt.h"

#include <orrery/picture.h>
#include <orrery/shop.h>

typedef struct Unit {
    Node node; /* among the idle, while it is starved and not engaged */
    OrrSpell spell;
    bool engaged; /* it has work, which may be waiting for a shift or for people */
    bool halted;  /* by a command */
    Countdown work;
    Help help;
    OrrPart *first; /* of the load that it works on, which goes on by `next` */
    OrrPart *last;
    OrrPart *shipped; /* the rest of its load, which goes to another entity */
    int64_t held;     /* parts that have yet to leave; the note of each is this unit */
    OrrStation *goal; /* where its parts go, if that is settled */
    OrrTime way_back; /* more work, once they have */
    OrrTripRow trip;  /* a vehicle's last, and when it set out */
    OrrTime set_out;
} Unit;

typedef struct Bench Bench;

/* Puts one idle unit to work, if there is work for one. */
typedef bool Dispatch(OrrContext *sim, Bench *bench);
#define DISPATCH(function) ORR_AS(Dispatch, function)

typedef enum ShiftEnd { PAUSE, FINISH } ShiftEnd;

typedef struct Costs {
    Rates rates;
    double each;
} Costs;

/* The first member of its type's struct. */
struct Bench {
    OrrStation station;
    int64_t count;
    OrrLink calendar;
    ShiftEnd at_shift_end;
    Helpers operators;
    Costs cost;
    OrrCostKind cost_kind;
    Dispatch *dispatch;
    const char *destination; /* of a fleet */
    double stretch; /* how many times its length a load takes up, where a timetable rules */

    OrrPort choose;
    OrrCalendar *hours;
    Lobby lobby;
    Unit *units;
    List idle; /* the longest idle first */
    int64_t blocked;
    bool lacks; /* only more parts in its queues can give it work */
    OrrMeter meter;
    OrrCounter loads;
    double spare; /* the empty shares of those loads, added up */
    OrrCounter finished;
};

enum { END_WORK, CHOOSE, HALT, BENCH_EVENT_COUNT };

extern const OrrField rate_fields[];
extern const OrrField operator_fields[];

/* clang-format off */
#define BENCH_FIELDS(units)                                                                        \
    {ORR_FIELD(Bench, count), .fallback = "1", .min = "1", .max = "10000",                         \
     .help = "How many identical " units " there are"},                                            \
    {ORR_FIELD(Bench, calendar), .help = "When they are on duty; without it, always"},             \
    {ORR_RECORD(Bench, cost, rate_fields), .shorthand = true, .help = "What each of them costs"},  \
    ORR_STATION_TO
#define WORKPLACE_FIELDS(rule)                                                                     \
    {ORR_CHOICE(Bench, at_shift_end, "pause", "finish"), .fallback = (rule),                       \
     .help = "Whether work in hand waits for the next shift or is finished"},                      \
    {"operator", ORR_FIELD_RECORD, offsetof(Bench, operators), .fields = operator_fields,          \
     .size = sizeof(Helpers), .shorthand = true, .help = "People that a unit needs as it works"},  \
    ORR_STATION_POSITION
#define BENCH_EVENTS(end)                                                                          \
    [END_WORK] = {"end_load", ORR_AS(OrrHandler, end), sizeof(Unit *)},                            \
    [CHOOSE] = {"choose", ORR_AS(OrrHandler, choose_work), 0},                                     \
    [HALT] = HALT_EVENT
#define BENCH_QUERIES                                                                              \
    ORR_QUERIES({"status", ORR_AS(OrrQueryHandler, answer_for_bench), UNITS_HELP})
#define BENCH_METRICS                                                                              \
    {ORR_METRIC(Bench, finished), .help = "Pieces that it has finished with"},                     \
    ORR_SHARE_METRICS,                                                                             \
    {"bottleneck", .compute = ORR_READER(bench_bottleneck),                                        \
     .help = "The share of the time on duty that its work would take, were every load full"},      \
    {"cost", .compute = ORR_READER(bench_cost), .pooling = ORR_POOL_SUM,                           \
     .help = "What it has cost"}
#define BENCH_INTERFACE(describe, notice_offer, ...)                                               \
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(orr_ignore_part),               \
                          ORR_PART_HANDLER(leave_bench),                                           \
                          .is_stuck = ORR_IS_STUCK(is_bench_stuck),                                \
                          .notice = ORR_NOTICE(notice_offer), __VA_ARGS__)
/* clang-format on */

bool prepare_bench(OrrSetup *setup, Bench *bench, Dispatch *dispatch, OrrCostKind cost_kind);

/* orr_declare_capacity, with the bench's units, calendar and people filled in. */
bool declare_bench(OrrSetup *setup, Bench *bench, OrrCapacity capacity);

void start_bench(OrrContext *sim, Bench *bench);
void finish_bench(OrrContext *sim, Bench *bench);

void choose_work(OrrContext *sim, Bench *bench, const void *nothing);
void end_load(OrrContext *sim, Bench *bench, Unit *const *ending);
void leave_bench(OrrContext *sim, Bench *bench, OrrPart *part);
void forget_part(OrrContext *sim, Bench *bench, Ticket *ticket);
bool is_bench_stuck(const Bench *bench);
void answer_for_bench(const OrrContext *sim, const Bench *bench, OrrAnswer *answer);
double bench_cost(const OrrContext *sim, const Bench *bench);
double bench_bottleneck(const OrrContext *sim, const Bench *bench);

/* Puts the part into the line of that key, and has the bench look for work. */
Ticket *line_up(OrrContext *sim, Bench *bench, size_t key, const OrrOffer *offer);

static inline Unit *unit_at(Node *node) { return CONTAINER_OF(node, Unit, node); }

/* Takes an idle unit for a new load: the one idle longest, if `unit` is NULL. */
Unit *engage_unit(OrrContext *sim, Bench *bench, Unit *unit);

/* Draws a vehicle's way. The row's `unit` is filled in. */
void draw_trip(OrrContext *sim, const Bench *bench, Unit *unit, OrrTripRow row);
void show_trips(OrrContext *sim, const Bench *bench);

void load_part(Unit *unit, OrrPart *part);
void begin_work(OrrContext *sim, Bench *bench, Unit *unit, OrrTime time);

#endif
