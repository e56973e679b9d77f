/* Load against capacity, before a run. Each product's mean flow is pushed from its supplies through
 * the stations. Where parts have a choice, the flow is shifted, round by round, until the loads are
 * as even as they can be, so that a warning holds however well the plant is run. */
#include "models/flow/metrics.h"
#include "models/flow/order.h"
#include "models/flow/plant.h"
#include "models/flow/shop/duty.h"

enum { BALANCING_ROUNDS = 60, MAX_VISITS = 2000, MAX_LOOKAHEAD = 8 };

/* Flow below this share of what has passed a station is not followed round a loop again. */
static const double negligible = 1e-7;

typedef struct Flow {
    double pieces; /* a second */
    double parts;
} Flow;

/* The flow of one product into one station, with one step before it. */
typedef struct Stream {
    struct Stream *sibling; /* at the same station */
    struct Stream *older;   /* of the same product */
    Node turn;              /* by its sweep, and within that from the head of the line down */
    Plan *station;
    const Step *step;
    Flow waiting;
    double passed;
    int visits;
    bool listed;
} Stream;

typedef struct Check {
    OrrSetup *setup;
    const OrrProduct *product;
    Stream *newest;
    Stream *spare;
    Node *agenda; /* of the streams that wait to be followed */
    Node now;     /* the turn of the one that is being followed */
    bool has_choices;
    bool failed;
} Check;

static Flow scale(Flow flow, double factor) {
    return (Flow){flow.pieces * factor, flow.parts * factor};
}

static Stream *find_stream(Check *check, Plan *station, const Step *step) {
    for (Stream *stream = station->streams; stream; stream = stream->sibling) {
        if (stream->step == step) return stream;
    }
    Stream *stream = check->spare ? check->spare : orr_keep(check->setup, sizeof *stream);
    if (!stream) return NULL;
    check->spare = stream->older;
    *stream = (Stream){station->streams, check->newest, .station = station, .step = step};
    station->streams = check->newest = stream;
    return stream;
}

static void push(Check *check, Plan *station, const Step *step, Flow flow) {
    Stream *stream = find_stream(check, station, step);
    check->failed |= !stream;
    if (!stream) return;
    stream->waiting.pieces += flow.pieces;
    stream->waiting.parts += flow.parts;
    bool matters = stream->visits == 0 || stream->waiting.pieces > negligible * stream->passed;
    if (stream->listed || !matters || stream->visits == MAX_VISITS) return;
    stream->listed = true;
    /* All that flows down to a station has come before its turn. What flows back waits a sweep. */
    stream->turn.tie = -(int64_t)station->level;
    stream->turn.key = check->now.key + (stream->turn.tie <= check->now.tie);
    heap_insert(&check->agenda, &stream->turn);
}

/* What comes to one member of a group says nothing of the others, so it brings no load. */
static void push_across(Check *check, const Plan *from, const OrrLink *link, Flow flow) {
    if (is_behind_link(check->setup, link)) return;
    Plan *station = ((OrrStation *)orr_linked_struct(check->setup, link))->plan;
    check->failed |= check->product && !add_article(check->setup, station->plant, check->product);
    if (check->failed) return;
    station->imports = true;
    flow = scale(flow, station->plant->members > 1 ? 0 : from->plant->members);
    push(check, station, route_of(station->plant, check->product), flow);
}

/* That of the first station with a limit that parts come to on this way. */
static double weight_of(const Plan *station) {
    for (int i = 0; i < MAX_LOOKAHEAD && !station->capacity.units; i++) {
        if (station->follows || station->target_count == 0 || !station->targets->plan) break;
        station = station->targets->plan;
    }
    return station->weight;
}

static bool takes_part(const Plan *from, const Plan *station) {
    return from->follows || feeds(from, station);
}

/* False if the step has no say in where parts go from here. */
static bool push_to_step(Check *check, const Plan *from, const Step *step, Flow flow) {
    if (!step) return false;
    double total = 0;
    for (size_t i = 0; i < step->count; i++) {
        if (takes_part(from, step->options[i].station))
            total += weight_of(step->options[i].station);
    }
    for (size_t i = 0; total > 0 && i < step->count; i++) {
        Plan *station = step->options[i].station;
        double share = entrance_of(station)->traits.loses ? 0 : weight_of(station) / total;
        if (takes_part(from, station)) push(check, station, step, scale(flow, share));
        check->has_choices |= i > 0;
    }
    return total > 0;
}

static void push_on(Check *check, const Plan *from, const Step *step, Flow flow) {
    if ((from->sorts && push_to_step(check, from, step, flow)) || from->follows) return;
    double total = 0;
    for (size_t i = 0; !from->splits && i < from->target_count; i++) {
        total += from->targets[i].plan ? weight_of(from->targets[i].plan) : 1;
        check->has_choices |= i > 0;
    }
    for (size_t i = 0; i < from->target_count; i++) {
        const Target *target = &from->targets[i];
        if (!target->plan) {
            double share = from->splits ? target->bound - (i ? target[-1].bound : 0) : 1 / total;
            push_across(check, from, &target->link, scale(flow, share));
        } else if (from->splits) {
            push(check, target->plan, step,
                 scale(flow, target->bound - (i ? target[-1].bound : 0)));
        } else {
            push(check, target->plan, step, scale(flow, weight_of(target->plan) / total));
        }
    }
}

/* Until the check ends, a station's `load` is the number of units that its work would fill. */
static void add_work_of(Check *check, Plan *station, const Option *option, Flow flow) {
    const OrrCapacity *capacity = &station->capacity;
    double times = (capacity->per_lot ? flow.parts : flow.pieces) / fmax(capacity->batch, 1);
    double work = times * planned_seconds(station, option, check->product);
    double attended = flow.parts * capacity->attended;
    station->work += work;
    station->load += work * (1 + capacity->stretch) + attended;
    station->attendance += (capacity->attended > 0 ? attended : work) * (double)capacity->people;
}

static void follow(Check *check, Stream *stream) {
    Plan *station = stream->station;
    const OrrCapacity *capacity = &station->capacity;
    Flow flow = stream->waiting;
    stream->waiting = (Flow){0};
    stream->passed += flow.pieces;
    stream->visits++;
    const Option *option = option_at(stream->step, station);
    add_work_of(check, station, option, flow);
    OrrExpect *expect = station->interface->expect;
    if (expect) expect(station->station, check->product, flow.pieces);
    if (capacity->absorbs) return;
    if (station->traits.loses) flow = (Flow){0};
    if (capacity->repeat > 0) {
        push(check, station->aside ? station->aside : station, stream->step,
             scale(flow, capacity->repeat));
    }
    flow = scale(flow, 1 - capacity->loss - capacity->repeat);
    if (capacity->lot > 0) flow.parts = flow.pieces / capacity->lot;
    push_on(check, station, option ? stream->step->next : stream->step, flow);
}

/* The step to which a product goes from the station that makes it. */
static const Step *first_step(const Plan *station, const OrrProduct *product) {
    const Step *step = route_of(station->plant, product);
    return option_at(step, station) ? step->next : step;
}

static void follow_product(Check *check, const Product *product) {
    check->product = product->named.index ? &product->named : NULL;
    check->now = (Node){.tie = INT64_MIN};
    for (const Supply *supply = product->supplies; supply; supply = supply->next) {
        push_on(check, supply->station, first_step(supply->station, check->product),
                (Flow){supply->rate, supply->rate / supply->lot});
    }
    while (check->agenda && !check->failed) {
        Stream *stream = CONTAINER_OF(heap_pop(&check->agenda), Stream, turn);
        check->now = stream->turn;
        stream->listed = false;
        follow(check, stream);
    }
    while (check->newest) {
        Stream *stream = check->newest;
        check->newest = stream->older;
        stream->station->streams = NULL;
        stream->older = check->spare;
        check->spare = stream;
    }
}

typedef void Visit(Plan *station);

static void visit_stations(const Catalog *catalog, Visit *visit) {
    for (const PlantPlan *plant = catalog->plants; plant; plant = plant->next) {
        for (size_t i = 0; i < plant->station_count; i++) visit(&plant->stations[i]);
    }
}

static void begin(Plan *station) { station->weight = 1; }

static void rebalance(Plan *station) {
    double load =
        station->capacity.units && station->load > 0 ? station->load / station->usable : 0;
    station->weight /= sqrt(fmin(fmax(load, 0.01), 100));
    station->load = station->attendance = station->work = 0;
}

/* Rounded, since the sums' last bits depend on the order of the entities in the file. */
double judge(OrrSetup *setup, OrrSpot spot, double needed, double usable) {
    if (needed == 0) return NAN;
    if (usable == 0) {
        orr_warn(setup, spot, "it is sent work and has no time for any; give it hours on duty");
        return NAN;
    }
    double load = round(needed / usable * 1e5 + 1e-3) / 1e5;
    if (load > 1.001) {
        orr_warn(setup, spot,
                 "it is sent work for %.1f%% of the time that it has, so parts must pile up for "
                 "ever; add capacity or shifts, or send it less",
                 100 * load);
    }
    return load;
}

void judge_load(OrrSetup *setup, const PlantPlan *plant) {
    for (Plan *station = plant->stations; station < plant->stations + plant->station_count;
         station++) {
        const OrrCapacity *capacity = &station->capacity;
        if (capacity->crew && capacity->crew->count) {
            *crew_demand(setup, capacity->crew) += station->attendance;
        }
        if (capacity->repairers) {
            *crew_demand(setup, capacity->repairers) += station->work * capacity->repairing;
        }
        size_t size = orr_linked_type(setup, &station->link)->size;
        station->load = judge(setup, (OrrSpot){station->station, size},
                              capacity->units ? station->load : 0, station->usable);
    }
    for (size_t i = 0; i < orr_sibling_count(setup); i++) {
        OrrLink link = orr_sibling(setup, i);
        if (orr_linked_type(setup, &link) == &orr_crew_type) judge_crew(setup, &link);
    }
}

static void drop_forecasts(Catalog *catalog, Product *product) {
    if (catalog->round == 0) product->lasting = product->supplies;
    while (product->supplies != product->lasting) {
        Supply *supply = product->supplies;
        product->supplies = supply->next;
        supply->next = catalog->spare;
        catalog->spare = supply;
    }
}

static bool gather_forecasts(OrrSetup *setup, Catalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++) drop_forecasts(catalog, catalog->products[i]);
    catalog->forecast = 0;
    for (const PlantPlan *plant = catalog->plants; plant; plant = plant->next) {
        for (size_t i = 0; i < plant->station_count; i++) {
            const Plan *station = &plant->stations[i];
            OrrPrepare *forecast = station->interface->forecast;
            if (forecast && !forecast(setup, station->station)) return false;
        }
    }
    return true;
}

/* Each round carries a flow past one more packer or level of a bill. */
bool check_load(OrrSetup *setup, Catalog *catalog) {
    catalog->checked = true;
    Check check = {setup};
    visit_stations(catalog, begin);
    for (catalog->round = 0; catalog->round < BALANCING_ROUNDS; catalog->round++) {
        double before = catalog->forecast;
        if (!gather_forecasts(setup, catalog)) return false;
        bool settled = !check.has_choices && fabs(catalog->forecast - before) <= 1e-12 * before;
        if (catalog->round > 0 && settled) break;
        if (catalog->round > 0) visit_stations(catalog, rebalance);
        for (size_t i = 0; i < catalog->count; i++) follow_product(&check, catalog->products[i]);
        if (check.failed) return false;
    }
    return true;
}

bool orr_declare_supply(OrrSetup *setup, OrrStation *station, const OrrProduct *product,
                        double rate, double lot) {
    const Plan *plan = station->plan;
    Catalog *catalog = plan->plant->catalog;
    Product *entry = catalog->products[product ? product->index : 0];
    Supply *supply = catalog->spare ? catalog->spare : orr_keep(setup, sizeof *supply);
    if (!supply) return false;
    catalog->spare = supply->next;
    *supply = (Supply){entry->supplies, station->plan, isfinite(rate) ? rate : 0, fmax(lot, 1)};
    entry->supplies = supply;
    catalog->forecast += supply->rate;
    const Step *first = plan->follows && !catalog->round ? first_step(plan, product) : NULL;
    for (size_t i = 0; first && i < first->count; i++) {
        if (!orr_add_edge(setup, &plan->link, &entrance_of(first->options[i].station)->link, NULL))
            return false;
    }
    return true;
}

static double load(const OrrContext *sim, const OrrStation *station) {
    (void)sim;
    return station->plan->load;
}

bool orr_declare_capacity(OrrSetup *setup, OrrStation *station, const OrrCapacity *capacity) {
    static const OrrMetric metric = {.compute = ORR_READER(load), .help = LOAD_HELP};
    if (capacity->calendar && !orr_check_calendar(setup, capacity->calendar)) return false;
    Plan *plan = station->plan;
    plan->capacity = *capacity;
    plan->usable = orr_mean_on_duty(setup, capacity->calendar, capacity->units) *
                   fmax(1 - capacity->outage, 0);
    return capacity->units == 0 || orr_add_metric(setup, &metric, "load");
}
