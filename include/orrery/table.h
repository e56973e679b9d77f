/* What a model tells the results, so that they need not know its types: tables of typed rows, which
 * are effects (see effect.h), and metrics with agreed names.
 *
 *     typedef struct { const char *tool; OrrTime life; } Change;
 *     static const OrrTable changes = {
 *         "tool_changes", ORR_COLUMNS({ORR_COLUMN(Change, tool)}, {ORR_DURATION(Change, life)})};
 *
 *     if (orr_wants_detail(sim)) orr_add_row(sim, &changes, &(Change){"drill", life});
 *
 * Every row also carries the time and the component that added it. Texts are copied at once, and
 * NULL is an empty cell. orr_wants_detail may turn false during a run, once a study has all the
 * rows that it keeps, so ask each time.
 *
 * Metrics with agreed names:
 *
 *   busy, blocked, starved, down, setup, off
 *       Shares of time that add up to 1. A component with `busy` is shown as a machine; it may
 *       leave out the states that it never has.
 *   bottleneck
 *       The share of its time on duty in which a machine waits for no other station. Machines are
 *       ranked by it, or by busy + setup + down if no machine reports it.
 *   throughput (1/s), wip (a level), cost (a plain number, over the measured time),
 *   lead_time (the mean, of a histogram), lead_time_p50, lead_time_p90, lead_time_p95,
 *   on_time, fill_rate (shares; an overdue order that is not finished is late)
 *       A planner's figures. An entity's totals are those of its one component that reports `wip`.
 *       Any other with lead_time, on_time or fill_rate, such as a book of orders or a stock, is
 *       listed below them. One product's figure is COMPONENT.PRODUCT.NAME. An entity whose totals
 *       have no `cost` costs the sum of its components' `cost`. In an entity without totals,
 *       flow_time and its percentiles stand for lead_time.
 *   wip, length, level
 *       Their signals are sampled for the charts of stock over time.
 *   lead_time, flow_time, wait
 *       If they come from an OrrHistogram, their distributions are drawn.
 *   jobs, missed, response_mean, response_max, response_jitter, latency_mean, latency_max
 *       Whatever reports `response_max`, such as COMPONENT.TASK, is a row of the table of tasks.
 *   sent, delivered, loss (a share), collisions, delay_mean, delay_max, jitter, load (a share)
 *       Whatever reports `delay_mean`, such as a network, COMPONENT.NODE or COMPONENT.STREAM, is a
 *       row of the table of traffic.
 *   detections; position_error; fired; destroyed
 *       Each makes a row too: of the tables of sensors, tracking, weapons and damage.
 *       docs/results.md lists their other columns.
 *   utilization
 *       A share of time.
 *
 * picture.h has the tables of signals, schedules, the plane and the globe.
 */
#ifndef ORRERY_TABLE_H
#define ORRERY_TABLE_H

#include <orrery/effect.h>

typedef enum OrrColumnKind {
    ORR_COLUMN_TEXT,     /* const char * */
    ORR_COLUMN_INTEGER,  /* int64_t */
    ORR_COLUMN_NUMBER,   /* double, in SI units; NaN is an empty cell */
    ORR_COLUMN_INSTANT,  /* OrrTime; ORR_NEVER is an empty cell */
    ORR_COLUMN_DURATION, /* the same */
} OrrColumnKind;

typedef struct OrrColumn {
    const char *name;
    OrrColumnKind kind;
    size_t offset;
} OrrColumn;

enum { ORR_MAX_COLUMNS = 32 };

/* Results hold only the rows that a run would also have added if nobody had watched it. */
typedef enum OrrTableUse {
    ORR_TABLE_RESULTS, /* its rows do not depend on who watches */
    ORR_TABLE_CHANGES, /* its rows are added where orr_wants_changes is true */
    ORR_TABLE_PICTURE, /* where orr_wants_picture is */
    ORR_TABLE_LIVE,    /* where orr_is_watched is; results never have them */
} OrrTableUse;

typedef struct OrrTable {
    const char *name;
    const OrrColumn *columns; /* an entry of zeros ends them */
    OrrTableUse use;
} OrrTable;

/* clang-format off */
#define ORR_COLUMN(Row, member)                                                                    \
    .name = #member, .offset = offsetof(Row, member),                                              \
    .kind = _Generic(((Row *)0)->member,                                                           \
        const char *: ORR_COLUMN_TEXT, int64_t: ORR_COLUMN_INTEGER, double: ORR_COLUMN_NUMBER)
/* clang-format on */
#define ORR_INSTANT(Row, member) #member, ORR_COLUMN_INSTANT, offsetof(Row, member)
#define ORR_DURATION(Row, member) #member, ORR_COLUMN_DURATION, offsetof(Row, member)
#define ORR_COLUMNS(...) ((const OrrColumn[]){__VA_ARGS__, {0}})

/* `row` is the struct that the table's columns describe. */
ORR_API void orr_add_row(OrrContext *sim, const OrrTable *table, const void *row);

/* The standard tables. A part's name is unique in the model and the same in every entity, such as
 * "plant_a.raw#17". Places and stations are components of the same entity, or full names. */

/* For the Gantt chart; where changes are wanted. A row begins an interval of one unit of a
 * machine, which lasts until that unit's next row or the end of the run. Rows that change nothing,
 * and intervals of no length, are dropped. Add each unit's first row at the start. */
typedef struct OrrStateRow {
    int64_t unit;      /* from 0 */
    const char *state; /* "busy", "blocked", "starved", "down", "setup" or "off" */
    const char *product;
    const char *part;
} OrrStateRow;

ORR_API const OrrTable orr_state_table;

/* What happened to a part or an order; where changes are wanted. */
typedef struct OrrHistoryRow {
    const char *part;
    const char *order;
    const char *product;
    const char *station; /* NULL for the component that adds the row */
    const char *event;   /* such as "created", "entered", "started", "finished" or "scrapped" */
} OrrHistoryRow;

ORR_API const OrrTable orr_history_table;

/* One row for each order in every replication: when it is finished or lost, or else in `finish`.
 * A study matches rows by component, order and product. An order that is drawn at random is not
 * the same one in the next replication, so add its row only where detail is wanted. */
typedef struct OrrOrderRow {
    const char *order;
    const char *product;
    double quantity;
    OrrTime released;
    OrrTime due;      /* ORR_NEVER if it has no due date */
    OrrTime finished; /* ORR_NEVER if it was not */
    int64_t late;     /* 1 if it was finished after `due`, is lost, or is open and overdue */
} OrrOrderRow;

ORR_API const OrrTable orr_order_table;

/* Totals after the warm-up, from `finish` in every replication. Rows with the same component,
 * places and carrier add up. */
typedef struct OrrMoveRow {
    const char *from;
    const char *to;
    const char *carrier; /* NULL for the component that adds the row */
    int64_t trips;
    double distance; /* of all those trips, in metres */
} OrrMoveRow;

ORR_API const OrrTable orr_move_table;

/* What a reader must know about a run; in every replication. A deadlock is one row for each
 * component that waits. A study shows the rows of the first replication in which an entity has a
 * finding of that kind, and counts the replications that have one. */
typedef struct OrrFindingRow {
    const char *kind;      /* such as "deadlock" or "balance" */
    int64_t problem;       /* 1 if something is wrong, 0 for a balance that adds up */
    const char *subject;   /* who waits, or what is counted */
    const char *waits_for; /* whom */
    const char *text;      /* a whole sentence, which can be read without the other cells */
} OrrFindingRow;

ORR_API const OrrTable orr_finding_table;

/* One part of the answer to a named query; in every replication. The rows that a component adds
 * for one query at one time are one answer. */
typedef struct OrrAnswerRow {
    const char *query;
    const char *name;
    double value;     /* in SI units; NaN if the answer is `text` */
    const char *unit; /* such as "m/s" or "deg"; NULL for a plain number */
    const char *text;
} OrrAnswerRow;

ORR_API const OrrTable orr_answer_table;

/* Reading rows, for the program that runs a model */

typedef struct OrrCell {
    const char *name;
    OrrColumnKind kind;
    union {
        const char *text; /* "" if it is empty */
        int64_t integer;  /* also an instant or a duration, in ticks */
        double number;
    };
} OrrCell;

/* Unpacks the data of an ORR_EFFECT_ROW, into which the cells then point. Returns their number. */
ORR_API size_t orr_read_row(const void *data, size_t size, OrrCell cells[ORR_MAX_COLUMNS]);

#endif
