/* A battery: its energy follows the sum of its loads, between empty and full. */
#include "models/realtime/clock.h"

#include <orrery/picture.h>
#include <orrery/realtime.h>

#include <math.h>

/* Loads add up as whole numbers of 2^-LOAD_BITS W, so that taking one away leaves no residue. */
enum { LOAD_BITS = 70 };

static const double greatest_load = 1e12;

typedef __int128_t Load __attribute__((aligned(8)));

typedef struct Watcher {
    struct Watcher *next;
    OrrBatteryWatch *watch;
    void *self;
    uint32_t component;
} Watcher;

struct OrrBattery {
    double capacity;
    double charge; /* as a field, at the start; then at `since` */
    double recharge;

    OrrLink self;
    Load load;
    double drain; /* the load less `recharge` */
    OrrTime since;
    OrrHandle change; /* its running out or reviving */
    OrrTime ran_out;  /* for the first time */
    bool begun;
    bool empty;
    Watcher *watchers;
    OrrPlot plot;
};

enum { CHANGE };

static double energy_after(const OrrBattery *battery, double seconds) {
    return fmin(fmax(battery->charge - battery->drain * seconds, 0), battery->capacity);
}

double orr_battery_energy(const OrrContext *sim, const OrrBattery *battery) {
    return energy_after(battery, orr_to_seconds(sim, orr_now(sim) - battery->since));
}

bool orr_battery_is_empty(const OrrBattery *battery) { return battery->empty; }

typedef struct Stretch {
    const OrrBattery *battery;
    double from;
} Stretch;

static void follow(void *user, double seconds, double *values) {
    const Stretch *stretch = user;
    values[0] = energy_after(stretch->battery, seconds - stretch->from);
}

static void draw(OrrContext *sim, OrrBattery *battery) {
    if (!orr_wants_picture(sim) || battery->since == orr_now(sim)) return;
    Stretch stretch = {battery, orr_to_seconds(sim, battery->since)};
    orr_plot_span(sim, &battery->plot, 1, stretch.from, orr_to_seconds(sim, orr_now(sim)), follow,
                  &stretch);
}

static void catch_up(OrrContext *sim, OrrBattery *battery) {
    draw(sim, battery);
    battery->charge = orr_battery_energy(sim, battery);
    battery->since = orr_now(sim);
}

/* Reviving takes a tick, so that a consumer that it cannot carry makes no loop within one. */
static OrrTime next_change(const OrrContext *sim, const OrrBattery *battery) {
    if (battery->empty) return battery->drain < 0 ? orr_time_after(orr_now(sim), 1) : ORR_NEVER;
    if (battery->drain <= 0) return ORR_NEVER;
    double ticks = battery->charge / battery->drain * sim->ticks_per_second;
    return orr_time_after(orr_now(sim), nearest_ticks(ticks));
}

static void plan_change(OrrContext *sim, OrrBattery *battery) {
    orr_cancel(sim, battery->change);
    OrrTime time = next_change(sim, battery);
    if (time == ORR_NEVER) return;
    battery->change = orr_schedule(sim, orr_port(sim, CHANGE), time - orr_now(sim), NULL, 0);
}

static void change(OrrContext *sim, OrrBattery *battery, const void *nothing) {
    (void)nothing;
    catch_up(sim, battery);
    battery->empty = !battery->empty;
    if (battery->empty) battery->charge = 0;
    if (battery->empty && battery->ran_out == ORR_NEVER) battery->ran_out = orr_now(sim);
    plan_change(sim, battery);
    for (const Watcher *watcher = battery->watchers; watcher; watcher = watcher->next) {
        uint32_t caller = orr_act_as(sim, watcher->component);
        watcher->watch(sim, watcher->self, battery->empty);
        orr_act_as(sim, caller);
    }
}

void orr_draw_power(OrrContext *sim, OrrBattery *battery, double *drawn, double power) {
    if (!(fabs(power) <= greatest_load))
        orr_fail(sim, "a battery cannot give %g W; at most %g W", power, greatest_load);
    if (power == *drawn) return;
    uint32_t caller = orr_act_as(sim, battery->self.component);
    catch_up(sim, battery);
    battery->load += (Load)ldexp(power, LOAD_BITS) - (Load)ldexp(*drawn, LOAD_BITS);
    battery->drain = ldexp((double)battery->load, -LOAD_BITS) - battery->recharge;
    *drawn = power;
    plan_change(sim, battery);
    orr_act_as(sim, caller);
}

void orr_watch_battery(OrrContext *sim, OrrBattery *battery, OrrBatteryWatch *watch,
                       void *watcher) {
    Watcher **end = &battery->watchers;
    while (*end) end = &(*end)->next;
    *end = orr_allocate(sim, sizeof **end);
    **end = (Watcher){NULL, watch, watcher, sim->component};
}

/* A consumer's `start` may come before the battery's own. */
static void start(OrrContext *sim, OrrBattery *battery) {
    if (battery->begun) return;
    battery->begun = true;
    battery->since = orr_now(sim);
    uint32_t caller = orr_act_as(sim, battery->self.component);
    plan_change(sim, battery);
    orr_act_as(sim, caller);
}

OrrBattery *orr_battery(OrrContext *sim, const OrrLink *link) {
    OrrBattery *battery = link->count ? orr_link_component(sim, link) : NULL;
    if (battery) start(sim, battery);
    return battery;
}

bool orr_check_battery(OrrSetup *setup, OrrSpot spot, const OrrLink *battery) {
    if (!battery->count) return true;
    return (battery->entity == ORR_OWN_ENTITY &&
            orr_linked_type(setup, battery) == &orr_battery_type) ||
           orr_reject_at(setup, spot, "%s is no battery of this entity; name one that is",
                         orr_quote(orr_linked_name(setup, battery)).text);
}

/* Nothing drains the battery of an entity that has been removed. */
static void finish(OrrContext *sim, OrrBattery *battery) {
    catch_up(sim, battery);
    battery->drain = 0;
}

static bool prepare(OrrSetup *setup, OrrBattery *battery) {
    if (battery->capacity == 0) return orr_reject(setup, "capacity", "it must be above 0");
    if (!orr_is_given(setup, "charge")) battery->charge = battery->capacity;
    if (battery->charge > battery->capacity)
        return orr_reject(setup, "charge", "it is more than the capacity; give at most that");
    battery->self = orr_own_link(setup);
    battery->drain = -battery->recharge;
    battery->empty = battery->charge == 0;
    battery->ran_out = battery->empty ? 0 : ORR_NEVER;
    battery->plot = (OrrPlot){.name = "energy", .unit = "J"};
    return true;
}

static double lifetime(const OrrContext *sim, const OrrBattery *battery) {
    return battery->ran_out == ORR_NEVER ? NAN : orr_to_seconds(sim, battery->ran_out);
}

static OrrTime lookahead(const OrrBattery *battery) {
    (void)battery;
    return ORR_NEVER;
}

const OrrComponentType orr_battery_type = {
    .name = "battery",
    .help = "A store of energy that the cpus and radios of its entity drain.",
    .size = sizeof(OrrBattery),
    .fields = ORR_FIELDS({ORR_FIELD(OrrBattery, capacity), .unit = "J", .required = true,
                          .min = "0", .help = "what it holds when it is full"},
                         {ORR_FIELD(OrrBattery, charge), .unit = "J", .min = "0",
                          .help = "what it holds at the start; by default its capacity"},
                         {ORR_FIELD(OrrBattery, recharge), .unit = "W", .min = "0",
                          .help = "a constant power that charges it"}),
    .events = ORR_EVENTS([CHANGE] = ORR_EVENT(change, 0)),
    .metrics = ORR_METRICS({.name = "energy",
                            .compute = ORR_READER(orr_battery_energy),
                            .unit = "J",
                            .help = "what is left"},
                           {.name = "lifetime",
                            .compute = ORR_READER(lifetime),
                            .unit = "s",
                            .help = "when it first ran out; no value if it never did"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
};
