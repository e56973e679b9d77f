/* A list of jobs, each a lot with its own release, and perhaps already under way. */
#include "models/flow/metrics.h"
#include "models/flow/order_row.h"
#include "models/flow/plant.h"

#include <orrery/table.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Entry {
    const OrderRow *row; /* first, for by_release */
    const OrrProduct *product;
    const Step *step;
    OrrTime due;
    char name[ORR_NAME_SIZE];
} Entry;

typedef struct Jobs {
    OrrStation station;
    ORR_LIST_OF(OrderRow) list;

    Entry *entries; /* by release, then as listed */
    Job *jobs;      /* in the same order */
    size_t released;
    OrrLevel waiting;
    OrrCounter created;
} Jobs;

enum { RELEASE };

static void release_job(OrrContext *sim, Jobs *jobs, const Entry *entry, Job *job) {
    const OrderRow *row = entry->row;
    OrrPart *part = draft_part(sim, &jobs->station, entry->product, row->quantity);
    part->created = row->release;
    part->due = entry->due;
    part->priority = row->priority;
    memcpy(part->name, entry->name, sizeof part->name);
    item_of(part)->step = entry->step;
    item_of(part)->job = job;
    job->open = row->quantity;
    book_creation(sim, jobs->station.plant, entry->product, row->quantity);
    admit_part(sim, &jobs->station, part);
    orr_count(sim, &jobs->created, 1);
    orr_change_level(sim, &jobs->waiting, 1);
    orr_offer(sim, &jobs->station, part, 0);
}

static const OrderRow *next_row(const Jobs *jobs) {
    return jobs->released < jobs->list.count ? jobs->entries[jobs->released].row : NULL;
}

static void release(OrrContext *sim, Jobs *jobs, const void *nothing) {
    (void)nothing;
    for (; jobs->released < jobs->list.count; jobs->released++) {
        const Entry *entry = &jobs->entries[jobs->released];
        if (entry->row->release > orr_now(sim)) break;
        release_job(sim, jobs, entry, &jobs->jobs[jobs->released]);
    }
    await_release(sim, RELEASE, next_row(jobs));
}

static void leave(OrrContext *sim, Jobs *jobs, OrrPart *part) {
    (void)part;
    orr_change_level(sim, &jobs->waiting, -1);
}

static void start(OrrContext *sim, Jobs *jobs) {
    orr_start_station(sim, &jobs->station);
    jobs->jobs = orr_allocate(sim, jobs->list.count * sizeof(Job));
    await_release(sim, RELEASE, next_row(jobs));
}

static OrrTime finish_of(const Job *job) {
    return job->open == 0 && job->good > 0 ? job->closed : ORR_NEVER;
}

/* Negative while it is too early to say. */
static int is_late(const OrrContext *sim, const Jobs *jobs, size_t at) {
    const Entry *entry = &jobs->entries[at];
    const Job *job = &jobs->jobs[at];
    if (entry->due == ORR_NEVER) return -1;
    if (job->open > 0) return orr_is_overdue(sim, jobs->station.plant, entry->due) ? 1 : -1;
    return finish_of(job) > entry->due;
}

static void finish(OrrContext *sim, const Jobs *jobs) {
    for (size_t i = 0; i < jobs->released; i++) {
        const Entry *entry = &jobs->entries[i];
        const Job *job = &jobs->jobs[i];
        OrrOrderRow row = {
            entry->name, entry->row->product, (double)entry->row->quantity, entry->row->release,
            entry->due,  finish_of(job),      is_late(sim, jobs, i) > 0};
        orr_add_row(sim, &orr_order_table, &row);
    }
}

static bool counts(const OrrContext *sim, const Job *job) {
    return job->open > 0 || job->closed >= sim->counts_from;
}

static double on_time(const OrrContext *sim, const Jobs *jobs) {
    int64_t judged = 0;
    int64_t kept = 0;
    for (size_t i = 0; i < jobs->released; i++) {
        int late = counts(sim, &jobs->jobs[i]) ? is_late(sim, jobs, i) : -1;
        judged += late >= 0;
        kept += late == 0;
    }
    return share_of(kept, judged);
}

static double tardiness(const OrrContext *sim, const Jobs *jobs) {
    double ticks = 0;
    for (size_t i = 0; i < jobs->released; i++) {
        const Job *job = &jobs->jobs[i];
        OrrTime end = job->open > 0 ? orr_now(sim) : job->closed;
        if (counts(sim, job)) ticks += fmax((double)end - (double)jobs->entries[i].due, 0);
    }
    return ticks;
}

static double makespan(const OrrContext *sim, const Jobs *jobs) {
    (void)sim;
    if (jobs->released < jobs->list.count) return NAN;
    OrrTime last = 0;
    for (size_t i = 0; i < jobs->released; i++) {
        if (jobs->jobs[i].open > 0) return NAN;
        if (jobs->jobs[i].closed > last) last = jobs->jobs[i].closed;
    }
    return (double)last;
}

static OrrTraits describe(const Jobs *jobs) {
    (void)jobs;
    return (OrrTraits){.role = ORR_ROLE_SOURCE, .instant = true, .gives = {[ORR_DUE] = true}};
}

static bool find_step(OrrSetup *setup, const Plan *plan, const OrderRow *row, Entry *entry) {
    entry->step = route_of(plan->plant, entry->product);
    if (!entry->step && (plan->follows || row->step)) {
        return reject_without_route(setup, plan->plant, ORR_AT(row->product), row->product);
    }
    while (row->step && entry->step && entry->step->number != row->step)
        entry->step = entry->step->next;
    return entry->step || !row->step ||
           orr_reject_at(setup, ORR_AT(row->step),
                         "the route of %s has no step %" PRId64
                         "; give the number of one of its steps",
                         orr_quote(row->product).text, row->step);
}

static bool read_row(OrrSetup *setup, Jobs *jobs, size_t at) {
    const OrderRow *row = &jobs->list.items[at];
    Entry *entry = &jobs->entries[at];
    *entry = (Entry){row, orr_add_product(setup, ORR_AT(row->product), row->product),
                     .due = orr_is_given_at(setup, ORR_AT(row->due)) ? row->due : ORR_NEVER};
    if (!entry->product) return false;
    int length = row->name ? snprintf(entry->name, sizeof entry->name, "%s", row->name)
                           : snprintf(entry->name, sizeof entry->name, "%zu", at + 1);
    if (length >= ORR_NAME_SIZE) {
        return orr_reject_at(setup, ORR_AT(row->name),
                             "the job's name is too long; use at most %d bytes", ORR_NAME_SIZE - 1);
    }
    return find_step(setup, jobs->station.plan, row, entry) &&
           add_origin(setup, (Origin){&jobs->station, entry->product, ORR_AT(row->product),
                                      entry->step}) &&
           orr_declare_supply(setup, &jobs->station, entry->product, 0, 1);
}

static bool prepare(OrrSetup *setup, Jobs *jobs) {
    if (!orr_prepare_station(setup, &jobs->station)) return false;
    jobs->entries = orr_keep(setup, (jobs->list.count + 1) * sizeof(Entry));
    if (!jobs->entries) return false;
    for (size_t i = 0; i < jobs->list.count; i++) {
        if (!read_row(setup, jobs, i)) return false;
    }
    qsort(jobs->entries, jobs->list.count, sizeof(Entry), by_release);
    return true;
}

static const OrrField row_fields[] = {
    {ORR_FIELD(OrderRow, product), .required = true, .help = "What the job makes"},
    {ORR_FIELD(OrderRow, name), .help = "Its name in the results; without it, its row's number"},
    {ORR_FIELD(OrderRow, quantity), .fallback = "1", .min = "1", .max = MAX_LOT,
     .help = "Its pieces, which move as one lot"},
    {ORR_FIELD_AS(OrderRow, release, ORR_FIELD_INSTANT),
     .help = "When it is released; a date before `start` counts towards its lead time. Default: 0"},
    {ORR_FIELD_AS(OrderRow, due, ORR_FIELD_INSTANT), .end_of_day = true, .help = "When it is due"},
    {ORR_FIELD(OrderRow, priority), .fallback = "0",
     .help = "The lower goes first under `order: priority`"},
    {ORR_FIELD(OrderRow, step), .min = "1",
     .help = "For work in progress: the step of its route that it waits for"},
    {0},
};

const OrrComponentType orr_jobs_type = {
    .name = "jobs",
    .help = "Releases a list of jobs, and work that is already in progress at the start",
    .size = sizeof(Jobs),
    .fields = ORR_FIELDS(
        {ORR_LIST_FIELD(Jobs, list, ORR_RECORD_ITEM(OrderRow, row_fields), .shorthand = true),
         .required = true, .help = "A row for each job"},
        ORR_STATION_TO, ORR_STATION_POSITION),
    .events = ORR_EVENTS([RELEASE] = ORR_EVENT(release, 0), ORR_STATION_EVENTS),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Jobs, created), .help = "Jobs released"},
        {"on_time", .compute = ORR_READER(on_time),
         .help = "The share of jobs that left the plant by their due date; overdue ones are late"},
        {"tardiness", .compute = ORR_READER(tardiness), .unit = ORR_TICKS, .pooling = ORR_POOL_SUM,
         .help = "The time by which jobs were late, added up"},
        {"makespan", .compute = ORR_READER(makespan), .unit = ORR_TICKS, .pooling = ORR_POOL_MAX,
         .help = "When the last job left the plant; no value unless all have"},
        {ORR_METRIC(Jobs, waiting), .help = "Released jobs without room, as a time average"},
        INSIDE_METRIC(Jobs, waiting)),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), .leave = ORR_PART_HANDLER(leave)),
};
