/* A calendar is laid out for the whole run while the model is built, as a list of changes. */
#include "models/flow/metrics.h"
#include "models/flow/plan.h"
#include "models/flow/shop/duty.h"

#include <stdlib.h>

enum { DAYS_A_WEEK = 7, EVERY_DAY = 0x7f, SECONDS_A_DAY = 86400, MAX_SPANS = 1000000 };

/* It is laid out this far beyond the end of the run, so that late work knows its next stop. */
enum { SPARE_DAYS = 14 };

/* A shift or a break, in times of day; or a period, in instants. */
typedef struct Span {
    int64_t days;
    OrrTime from;
    OrrTime to;
    int64_t staff;
} Span;

typedef ORR_LIST_OF(Span) Spans;

typedef struct Change {
    OrrTime time;
    int64_t staff;
} Change;

typedef struct Watcher {
    struct Watcher *next;
    OrrNotify *changed;
    void *self;
    uint32_t component;
} Watcher;

struct OrrCalendar {
    Spans shifts;
    Spans breaks;
    ORR_LIST_OF(OrrTime) holidays;
    Spans open;
    Spans closed;
    double cost;

    const Change *changes; /* the first is at time 0 */
    size_t change_count;
    OrrLink link; /* to its event */
    OrrLink plant;

    size_t latest; /* the last change that watchers were told of */
    Watcher *watchers;
    Watcher *last_watcher;
};

enum { CHANGE };

/* Work that ends in the tick of a change is finished first. */
enum { CHANGE_PRIORITY = ORR_PRIORITY_DEFAULT + 1 };

/* Laying it out */

/* What begins or ends at one time. */
typedef struct Edge {
    OrrTime time;
    int64_t staff;
    int32_t all; /* spans without a `staff` */
    int32_t closures;
} Edge;

typedef struct Layout {
    const OrrCalendar *calendar;
    const OrrEpoch *epoch;
    OrrTime day;
    Edge *edges;
    size_t count;
} Layout;

static void add_span(Layout *layout, OrrTime from, OrrTime to, int64_t staff, bool closes) {
    bool all = !closes && staff == ORR_UNLIMITED;
    int64_t some = closes || all ? 0 : staff < INT32_MAX ? staff : INT32_MAX;
    layout->edges[layout->count++] = (Edge){from > 0 ? from : 0, some, all, closes};
    layout->edges[layout->count++] = (Edge){to > 0 ? to : 0, -some, -all, -closes};
}

static void add_daily(Layout *layout, Spans spans, OrrTime midnight, int64_t weekday, bool closes) {
    for (const Span *span = spans.items; span && span < spans.items + spans.count; span++) {
        if (!(span->days >> weekday & 1)) continue;
        OrrTime to = span->to > span->from ? span->to : span->to + layout->day;
        add_span(layout, midnight + span->from, midnight + to, span->staff, closes);
    }
}

static bool is_holiday(const Layout *layout, OrrTime midnight) {
    for (size_t i = 0; i < layout->calendar->holidays.count; i++) {
        OrrTime holiday = layout->calendar->holidays.items[i];
        if (holiday >= midnight && holiday < midnight + layout->day) return true;
    }
    return false;
}

/* From the day before the run, whose night shift reaches into it. */
static void add_days(Layout *layout, Spans shifts, int64_t days) {
    for (int64_t day = -1; day < days - 1; day++) {
        OrrTime midnight = day * layout->day - layout->epoch->time_of_day;
        int64_t weekday = (layout->epoch->weekday + day + DAYS_A_WEEK) % DAYS_A_WEEK;
        if (!is_holiday(layout, midnight)) add_daily(layout, shifts, midnight, weekday, false);
        add_daily(layout, layout->calendar->breaks, midnight, weekday, true);
    }
}

static bool add_periods(OrrSetup *setup, Layout *layout, Spans periods, bool closes) {
    for (size_t i = 0; i < periods.count; i++) {
        const Span *period = &periods.items[i];
        if (period->to <= period->from) {
            return orr_reject_at(setup, ORR_AT(period->to),
                                 "the period ends before it begins; make `to` later than `from`");
        }
        add_span(layout, period->from, period->to, period->staff, closes);
    }
    return true;
}

static int compare_edges(const void *left, const void *right) {
    OrrTime one = ((const Edge *)left)->time;
    OrrTime other = ((const Edge *)right)->time;
    return (one > other) - (one < other);
}

static bool sum_edges(OrrSetup *setup, OrrCalendar *calendar, Layout *layout, bool always_open) {
    layout->edges[layout->count++] = (Edge){.all = always_open};
    qsort(layout->edges, layout->count, sizeof(Edge), compare_edges);
    Change *changes = orr_keep(setup, layout->count * sizeof *changes);
    if (!changes) return false;
    size_t count = 0;
    Edge sum = {0};
    for (const Edge *edge = layout->edges; edge < layout->edges + layout->count; edge++) {
        sum = (Edge){edge->time, sum.staff + edge->staff, sum.all + edge->all,
                     sum.closures + edge->closures};
        if (edge + 1 < layout->edges + layout->count && edge[1].time == edge->time) continue;
        int64_t staff = sum.all > 0 ? ORR_UNLIMITED : sum.staff;
        if (sum.closures > 0) staff = 0;
        if (count == 0 || changes[count - 1].staff != staff)
            changes[count++] = (Change){sum.time, staff};
    }
    calendar->changes = changes;
    calendar->change_count = count;
    return true;
}

/* How many days to lay out, or -1 with the error set. */
static int64_t count_days(OrrSetup *setup, const OrrCalendar *calendar, OrrTime day, size_t daily) {
    if (daily == 0) return 0;
    OrrTime until = orr_setup_until(setup);
    if (until == ORR_NEVER) {
        orr_reject_at(setup, ORR_AT(*calendar),
                      "shifts repeat for ever, so the run would never end; set `until`");
        return -1;
    }
    int64_t days = day > 0 ? until / day + SPARE_DAYS : INT64_MAX;
    if (days <= MAX_SPANS / (int64_t)daily && days + 2 < INT64_MAX / day) return days;
    orr_reject_at(setup, ORR_AT(*calendar),
                  "the run is too long for a calendar, which holds at most %d shifts and breaks; "
                  "shorten `until`",
                  MAX_SPANS);
    return -1;
}

static bool lay_out(OrrSetup *setup, OrrCalendar *calendar) {
    if (calendar->changes) return true;
    OrrTime day = (OrrTime)fmin(round(SECONDS_A_DAY * orr_setup_ticks_per_second(setup)), 0x1p62);
    bool always_open = calendar->shifts.count == 0 && calendar->open.count == 0;
    Span whole_day = {EVERY_DAY, 0, day, ORR_UNLIMITED};
    Spans shifts = calendar->shifts;
    if (always_open && calendar->holidays.count > 0) {
        shifts = (Spans){1, &whole_day};
        always_open = false;
    }
    size_t daily = shifts.count + calendar->breaks.count;
    int64_t days = count_days(setup, calendar, day, daily);
    if (days < 0) return false;
    size_t spans = (size_t)days * daily + calendar->open.count + calendar->closed.count;
    Layout layout = {calendar, orr_setup_epoch(setup), day,
                     orr_keep(setup, (2 * spans + 1) * sizeof(Edge))};
    if (!layout.edges) return false;
    add_days(&layout, shifts, days);
    return add_periods(setup, &layout, calendar->open, false) &&
           add_periods(setup, &layout, calendar->closed, true) &&
           sum_edges(setup, calendar, &layout, always_open);
}

bool orr_check_calendar(OrrSetup *setup, const OrrLink *link) {
    if (link->count == 0) return true;
    if (link->entity == ORR_OWN_ENTITY && orr_linked_type(setup, link) == &orr_calendar_type) {
        return lay_out(setup, orr_linked_struct(setup, link));
    }
    return orr_reject_at(setup, ORR_AT(*link),
                         "'%s' is not a calendar of this entity; name a component of type calendar",
                         orr_linked_name(setup, link));
}

static OrrTime end_of(const OrrCalendar *calendar, size_t change) {
    return change + 1 < calendar->change_count ? calendar->changes[change + 1].time : ORR_NEVER;
}

static double staff_ticks(const OrrCalendar *calendar, int64_t units, OrrTime from, OrrTime to) {
    double ticks = 0;
    for (size_t i = 0; i < calendar->change_count; i++) {
        const Change *change = &calendar->changes[i];
        OrrTime begin = change->time > from ? change->time : from;
        OrrTime end = end_of(calendar, i) < to ? end_of(calendar, i) : to;
        int64_t staff = change->staff < units ? change->staff : units;
        if (end > begin) ticks += (double)(end - begin) * (double)staff;
    }
    return ticks;
}

double orr_mean_on_duty(OrrSetup *setup, const OrrLink *calendar, int64_t units) {
    OrrTime until = orr_setup_until(setup);
    if (!calendar || calendar->count == 0 || until == 0) return (double)units;
    return staff_ticks(orr_linked_struct(setup, calendar), units, 0, until) / (double)until;
}

int64_t most_on_duty(OrrSetup *setup, const OrrLink *link) {
    if (link->count == 0) return ORR_UNLIMITED;
    const OrrCalendar *calendar = orr_linked_struct(setup, link);
    int64_t most = 0;
    for (size_t i = 0; i < calendar->change_count; i++) {
        if (calendar->changes[i].staff > most) most = calendar->changes[i].staff;
    }
    return most;
}

OrrTime longest_duty(OrrSetup *setup, const OrrLink *link) {
    if (link->count == 0) return ORR_NEVER;
    const OrrCalendar *calendar = orr_linked_struct(setup, link);
    OrrTime longest = 0;
    OrrTime begin = 0;
    for (size_t i = 0; i < calendar->change_count; i++) {
        OrrTime end = end_of(calendar, i);
        if (calendar->changes[i].staff == 0) begin = end;
        if (end - begin > longest) longest = end - begin;
    }
    return longest;
}

static OrrTime count_before(OrrTime time, OrrTime phase, OrrTime period) {
    return time > phase ? (time - phase - 1) / period + 1 : 0;
}

double count_on_duty_at(OrrSetup *setup, const OrrLink *link, int64_t units, OrrTime phase,
                        OrrTime period) {
    OrrTime until = orr_setup_until(setup);
    const OrrCalendar *calendar = orr_linked_struct(setup, link);
    double count = 0;
    for (size_t i = 0; i < calendar->change_count && calendar->changes[i].time < until; i++) {
        const Change *change = &calendar->changes[i];
        OrrTime end = end_of(calendar, i) < until ? end_of(calendar, i) : until;
        OrrTime times =
            count_before(end, phase, period) - count_before(change->time, phase, period);
        count += (double)times * (double)(change->staff < units ? change->staff : units);
    }
    return count;
}

bool are_ever_open_together(OrrSetup *setup, const OrrLink *one, const OrrLink *other) {
    if (one->count == 0 || other->count == 0) return true;
    const OrrCalendar *first = orr_linked_struct(setup, one);
    const OrrCalendar *second = orr_linked_struct(setup, other);
    for (size_t i = 0, k = 0; i < first->change_count && k < second->change_count;) {
        if (first->changes[i].staff > 0 && second->changes[k].staff > 0) return true;
        OrrTime end = end_of(first, i);
        OrrTime other_end = end_of(second, k);
        i += end <= other_end;
        k += other_end <= end;
    }
    return false;
}

static bool prepare(OrrSetup *setup, OrrCalendar *calendar) {
    calendar->link = orr_own_link(setup);
    orr_bind_link(setup, &calendar->link, "change");
    calendar->plant = orr_sibling_of_type(setup, &orr_plant_type);
    return lay_out(setup, calendar);
}

/* In a run */

OrrCalendar *orr_calendar(OrrContext *sim, const OrrLink *link) {
    return link->count ? orr_link_component(sim, link) : NULL;
}

static size_t change_in_force(const OrrContext *sim, const OrrCalendar *calendar) {
    size_t low = calendar->latest;
    if (orr_now(sim) < end_of(calendar, low)) return low;
    for (size_t span = calendar->change_count - low; span > 1; span -= span / 2) {
        if (calendar->changes[low + span / 2].time <= orr_now(sim)) low += span / 2;
    }
    return low;
}

int64_t orr_on_duty(const OrrContext *sim, const OrrCalendar *calendar) {
    return calendar ? calendar->changes[change_in_force(sim, calendar)].staff : ORR_UNLIMITED;
}

static OrrTime find_time(const OrrContext *sim, const OrrCalendar *calendar, int64_t staff,
                         bool enough) {
    if (!calendar) return enough ? orr_now(sim) : ORR_NEVER;
    for (size_t i = change_in_force(sim, calendar); i < calendar->change_count; i++) {
        const Change *change = &calendar->changes[i];
        if ((change->staff >= staff) != enough) continue;
        return change->time > orr_now(sim) ? change->time : orr_now(sim);
    }
    return ORR_NEVER;
}

OrrTime orr_next_start(const OrrContext *sim, const OrrCalendar *calendar, int64_t staff) {
    return find_time(sim, calendar, staff, true);
}

OrrTime orr_next_stop(const OrrContext *sim, const OrrCalendar *calendar, int64_t staff) {
    return find_time(sim, calendar, staff, false);
}

static void await_change(OrrContext *sim, const OrrCalendar *calendar) {
    OrrTime next = end_of(calendar, change_in_force(sim, calendar));
    if (next == ORR_NEVER) return;
    orr_send_with_priority(sim, orr_link_port(sim, &calendar->link, 0), next - orr_now(sim),
                           CHANGE_PRIORITY, NULL, 0);
}

void orr_watch_calendar(OrrContext *sim, OrrCalendar *calendar, OrrNotify *changed, void *self) {
    if (!calendar) return;
    Watcher *watcher = orr_allocate(sim, sizeof *watcher);
    *watcher = (Watcher){NULL, changed, self, sim->component};
    if (!calendar->watchers) await_change(sim, calendar);
    *(calendar->watchers ? &calendar->last_watcher->next : &calendar->watchers) = watcher;
    calendar->last_watcher = watcher;
}

static void change(OrrContext *sim, OrrCalendar *calendar, const void *nothing) {
    (void)nothing;
    calendar->latest++;
    await_change(sim, calendar);
    for (const Watcher *watcher = calendar->watchers; watcher; watcher = watcher->next) {
        uint32_t own = orr_act_as(sim, watcher->component);
        watcher->changed(sim, watcher->self, NULL);
        orr_act_as(sim, own);
    }
}

static double open_ticks(const OrrContext *sim, const OrrCalendar *calendar) {
    return staff_ticks(calendar, 1, sim->warmup, orr_now(sim));
}

static void finish(OrrContext *sim, const OrrCalendar *calendar) {
    double cost = calendar->cost * open_ticks(sim, calendar) / sim->ticks_per_second;
    orr_add_cost(sim, orr_plant(sim, &calendar->plant), ORR_COST_LABOR, cost);
}

/* A break or a closed period leaves out the first field. */
static const OrrField shift_fields[] = {
    {ORR_FIELD(Span, staff), .fallback = "unlimited", .min = "0",
     .help = "How many of a machine's units or a crew's people are on duty; overlaps add up"},
    {ORR_FIELD_AS(Span, days, ORR_FIELD_WEEKDAYS), .fallback = "daily",
     .help = "The days on which it begins, such as mon-fri"},
    {ORR_FIELD_AS(Span, from, ORR_FIELD_TIME_OF_DAY), .required = true, .help = "When it begins"},
    {ORR_FIELD_AS(Span, to, ORR_FIELD_TIME_OF_DAY), .required = true,
     .help = "When it ends: on the next day, if that is not after `from`"},
    {0},
};

static const OrrField period_fields[] = {
    {ORR_FIELD(Span, staff), .fallback = "unlimited", .min = "0", .help = "How many are on duty"},
    {ORR_FIELD_AS(Span, from, ORR_FIELD_INSTANT), .required = true, .help = "When it begins"},
    {ORR_FIELD_AS(Span, to, ORR_FIELD_INSTANT), .required = true, .end_of_day = true,
     .help = "When it ends; a date alone includes that day"},
    {0},
};

const OrrComponentType orr_calendar_type = {
    .name = "calendar",
    .help = "Says when machines and crews are on duty, and how many of them",
    .size = sizeof(OrrCalendar),
    .fields =
        ORR_FIELDS({ORR_LIST_FIELD(OrrCalendar, shifts, ORR_RECORD_ITEM(Span, shift_fields)),
                    .help = "The weekly hours; without them or `open`, all the time"},
                   {ORR_LIST_FIELD(OrrCalendar, breaks, ORR_RECORD_ITEM(Span, shift_fields + 1)),
                    .help = "Times of day at which nobody is on duty"},
                   {ORR_LIST_FIELD(OrrCalendar, holidays, ORR_ITEM_AS(OrrTime, ORR_FIELD_INSTANT)),
                    .help = "Days on which no shift begins"},
                   {ORR_LIST_FIELD(OrrCalendar, open, ORR_RECORD_ITEM(Span, period_fields)),
                    .help = "Single periods on duty, such as an extra Saturday"},
                   {ORR_LIST_FIELD(OrrCalendar, closed, ORR_RECORD_ITEM(Span, period_fields + 1)),
                    .help = "Single periods in which nobody is on duty, such as a summer shutdown"},
                   {ORR_FIELD(OrrCalendar, cost), .unit = "1/s", .min = "0",
                    .help = "The cost of the time in which anybody is on duty, such as 200 /h"}),
    .events = ORR_EVENTS([CHANGE] = ORR_EVENT(change, 0)),
    .metrics = ORR_METRICS({"open", .compute = ORR_READER(open_ticks), .unit = ORR_TICKS,
                            .help = "The time in which anybody was on duty"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .finish = ORR_FINISH(finish),
    .companion = &orr_plant_type,
};
