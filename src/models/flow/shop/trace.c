/* Before a run, each product is followed from where it is named for as long as its way is certain.
 * A station there that could do nothing with it is an error at that name. */
#include "models/flow/plant.h"

#include <stdio.h>

/* Routes start again in each entity, so a way round several entities may have no end. */
enum { MAX_CROSSINGS = 1000 };

typedef enum Fault { NO_FAULT, NO_BILL, NO_TIME, NO_END } Fault;

typedef struct Trace {
    OrrSetup *setup;
    const Origin *origin;
    const Plan *start;
    Plan *station;
    const Step *step; /* the next */
    int crossings;
} Trace;

/* The stations to which parts may go next. */
typedef struct Choice {
    Plan *first;
    size_t count;
    size_t faults;
} Choice;

bool add_origin(OrrSetup *setup, Origin origin) {
    const PlantPlan *plant = plan_plant(setup);
    if (!plant) return false;
    Product *product = plant->catalog->products[origin.product ? origin.product->index : 0];
    origin.next = product->origins;
    if (origin.next && origin.next->station == origin.station && origin.next->step == origin.step) {
        return true;
    }
    product->origins = orr_keep(setup, sizeof origin);
    if (product->origins) *product->origins = origin;
    return product->origins != NULL;
}

static Fault find_fault(const Trace *trace, const Plan *station) {
    const OrrProduct *product = trace->origin->product;
    const OrrCapacity *capacity = &station->capacity;
    if (!is_built_in(orr_linked_type(trace->setup, &station->link))) return NO_FAULT;
    if (product && station->takes && !station->takes(station->station, product)) return NO_BILL;
    const Option *option = option_at(trace->step, station);
    bool timed = !capacity->times || (option && option->time) ||
                 orr_time_for(capacity->times, product) || trace->start->traits.gives[ORR_WORK];
    if (product && !timed) return NO_TIME;
    bool endless = trace->origin->replaces && trace->start->open_ended;
    return endless && capacity->loss + capacity->repeat >= 1 && !station->aside ? NO_END : NO_FAULT;
}

static bool reject_untimed(OrrSetup *setup, const Origin *origin, const Plan *station) {
    const OrrTimes *times = station->capacity.times;
    const char *name = origin->product->name;
    if (times->count == 0) {
        return orr_reject_at(setup, origin->spot,
                             "'%s' has no time for %s; add one to its `time`, or to the product's "
                             "route",
                             station->name, orr_quote(name).text);
    }
    /* The slip may be in the map instead. */
    if (!orr_check_times(setup, times)) return false;
    char what[160];
    snprintf(what, sizeof what, "time at %s for the product", orr_quote(station->name).text);
    return orr_reject_name(setup, origin->spot, what, name, times->keys, times->count);
}

static bool reject(const Trace *trace, const Plan *station) {
    const Origin *origin = trace->origin;
    Fault fault = find_fault(trace, station);
    if (fault == NO_TIME) return reject_untimed(trace->setup, origin, station);
    if (fault == NO_BILL) {
        return station->refuse(trace->setup, station->station, origin->product, origin->spot);
    }
    return orr_reject_at(trace->setup, ORR_AT(*station->station),
                         "no piece is ever good here, and '%s' releases scrapped ones again, so "
                         "the run would never end; lower `scrap`, or set `until`",
                         trace->start->name);
}

static void consider(const Trace *trace, Choice *choice, Plan *station) {
    if (choice->count++ == 0) choice->first = station;
    choice->faults += station && find_fault(trace, station) != NO_FAULT;
}

static void cross(Trace *trace, Choice *choice, const OrrLink *link) {
    if (is_behind_link(trace->setup, link)) return;
    Plan *station = ((OrrStation *)orr_linked_struct(trace->setup, link))->plan;
    trace->step = route_of(station->plant, trace->origin->product);
    if (trace->crossings++ < MAX_CROSSINGS) consider(trace, choice, station);
}

/* The queue before a step's station can do no harm, and is passed over. */
static Choice find_choice(Trace *trace) {
    const Plan *from = trace->station;
    const Step *step = from->sorts ? trace->step : NULL;
    Choice choice = {0};
    for (size_t i = 0; step && i < step->count; i++) {
        Plan *station = step->options[i].station;
        if (from->follows || feeds(from, station)) consider(trace, &choice, station);
    }
    if (choice.count > 0 || from->follows) return choice;
    if (from->ships && from->target_count == 1) {
        cross(trace, &choice, &from->targets->link);
        return choice;
    }
    for (size_t i = 0; i < from->target_count; i++) consider(trace, &choice, from->targets[i].plan);
    return choice;
}

/* False if what lies behind the station is not known, or has been looked at. */
static bool pass(Trace *trace, Plan *station) {
    const Origin *last = station->traced;
    const Origin *origin = trace->origin;
    if (last && last->product == origin->product && last->replaces == origin->replaces &&
        last->station->plan->traits.gives[ORR_WORK] == trace->start->traits.gives[ORR_WORK] &&
        station->traced_step == trace->step) {
        return false;
    }
    station->traced = origin;
    station->traced_step = trace->step;
    trace->station = station;
    if (trace->step && option_at(trace->step, station)) trace->step = trace->step->next;
    return !station->capacity.absorbs && station->capacity.loss < 1 &&
           is_built_in(orr_linked_type(trace->setup, &station->link));
}

static bool follow(OrrSetup *setup, const Origin *origin) {
    Plan *start = origin->station->plan;
    const Step *step = origin->step ? origin->step : route_of(start->plant, origin->product);
    if (start->follows && !step && origin->product) {
        return reject_without_route(setup, start->plant, origin->spot, origin->product->name);
    }
    Trace trace = {setup, origin, start, start, step};
    for (;;) {
        Choice choice = find_choice(&trace);
        if (!choice.first) return true;
        if (choice.faults == choice.count) return reject(&trace, choice.first);
        if (choice.count > 1 || !pass(&trace, choice.first)) return true;
    }
}

/* In the order of the input, so that the first bad row is named. */
static bool follow_all(OrrSetup *setup, Product *product) {
    Origin *oldest = NULL;
    while (product->origins) {
        Origin *origin = product->origins;
        product->origins = origin->next;
        origin->next = oldest;
        oldest = origin;
    }
    for (; oldest; oldest = oldest->next) {
        if (!follow(setup, oldest)) return false;
    }
    return true;
}

bool trace_products(OrrSetup *setup, const Catalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++) {
        if (!follow_all(setup, catalog->products[i])) return false;
    }
    return true;
}
