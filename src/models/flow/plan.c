/* Preparing stations. The first of an entity plans them all; each then reports its own faults, so
 * that a message points at the right line. */
#include "models/flow/plant.h"

#include <orrery/builtin.h>
#include <orrery/logistics.h>

const OrrStationInterface *station_interface(const OrrSetup *setup, const OrrLink *link) {
    const OrrComponentType *type = orr_linked_type(setup, link);
    bool is_station =
        type->interface_name && strcmp(type->interface_name, ORR_STATION_INTERFACE_NAME) == 0;
    return is_station ? type->interface : NULL;
}

bool is_built_in(const OrrComponentType *type) {
    const OrrComponentType *const *known = orr_builtin_types();
    while (*known && *known != type) known++;
    return *known && (type == &orr_plant_type || type->companion == &orr_plant_type);
}

static bool plan_targets(OrrSetup *setup, const OrrRoute *to, Plan *plan) {
    const OrrLink *aside = plan->traits.aside;
    if (aside && aside->entity == ORR_OWN_ENTITY && station_interface(setup, aside)) {
        plan->aside = ((OrrStation *)orr_linked_struct(setup, aside))->plan;
        plan->aside->shared = true;
    }
    plan->follows = to->count == 0 && plan->traits.role != ORR_ROLE_EXIT;
    if (to->count == 0) return true;
    plan->targets = orr_keep(setup, to->count * sizeof *plan->targets);
    if (!plan->targets) return false;
    double bound = 0;
    for (size_t i = 0; i < to->count; i++) {
        if (to->probabilities && to->probabilities[i] == 0) continue;
        if (to->probabilities) bound += to->probabilities[i];
        Target target = {to->links[i], .bound = bound};
        if (target.link.entity != ORR_OWN_ENTITY) {
            plan->ships = true;
            orr_bind_link(setup, &target.link, "arrive");
        } else if (station_interface(setup, &target.link)) {
            target.plan = ((OrrStation *)orr_linked_struct(setup, &target.link))->plan;
            /* check_link refuses this; it must not be taken for a loop first. */
            if (target.plan->traits.role == ORR_ROLE_SOURCE) target.plan = NULL;
        }
        /* A station that fetches must hear of a part only once. */
        if (target.plan && target.plan->interface->notice && feeds(plan, target.plan)) continue;
        if (target.plan && (to->count > 1 || is_passage(plan))) target.plan->optional = true;
        if (target.plan && plan->traits.places != 1) target.plan->crowded = true;
        plan->targets[plan->target_count++] = target;
        bool never_full = target.plan && target.plan->traits.places == ORR_UNLIMITED;
        if (never_full && !to->probabilities) break;
    }
    plan->splits = to->probabilities && plan->target_count > 1;
    return true;
}

static bool plan_entity(OrrSetup *setup) {
    size_t siblings = orr_sibling_count(setup);
    Plan *plans = orr_keep(setup, siblings * sizeof *plans);
    PlantPlan *plant = plan_plant(setup);
    if (!plans || !plant) return false;
    OrrLink leader = orr_own_link(setup);
    orr_bind_link(setup, &leader, "move");

    size_t count = 0;
    bool open_ended = orr_setup_until(setup) == ORR_NEVER;
    for (size_t i = 0; i < siblings; i++) {
        OrrLink link = orr_sibling(setup, i);
        open_ended = open_ended && is_built_in(orr_linked_type(setup, &link));
        const OrrStationInterface *interface = station_interface(setup, &link);
        if (!interface) continue;
        OrrStation *station = orr_linked_struct(setup, &link);
        station->plan = &plans[count];
        orr_bind_link(setup, &link, "arrive");
        plans[count] = (Plan){interface->describe(station),
                              interface,
                              orr_linked_name(setup, &link),
                              link,
                              leader,
                              station,
                              plant,
                              .least_step = ORR_NEVER,
                              .index = count};
        plant->watches |= station->position.count > 0;
        count++;
    }
    plant->stations = plans;
    plant->station_count = count;
    for (size_t i = 0; i < siblings; i++) {
        OrrLink link = orr_sibling(setup, i);
        if (!station_interface(setup, &link)) continue;
        OrrStation *station = orr_linked_struct(setup, &link);
        station->plan->open_ended = open_ended;
        if (!plan_targets(setup, &station->to, station->plan)) return false;
    }
    return plan_routes(setup, plant) && survey_stations(setup, plans, count);
}

static bool check_type(OrrSetup *setup, const OrrStation *station) {
    OrrLink own = orr_own_link(setup);
    const OrrStationInterface *interface = station_interface(setup, &own);
    if (!interface || !interface->describe || orr_linked_struct(setup, &own) != station ||
        !orr_bind_link(setup, &own, "move") || !orr_bind_link(setup, &own, "arrive")) {
        return orr_reject(setup, NULL,
                          "the type is not a whole station; start its struct with an OrrStation, "
                          "and list ORR_STATION_EVENTS and ORR_STATION_INTERFACE with `describe`");
    }
    OrrTraits traits = interface->describe(station);
    const char *missing = NULL;
    if (traits.role != ORR_ROLE_SOURCE && !interface->enter) missing = "the function `enter`";
    if (traits.role != ORR_ROLE_EXIT && !interface->leave) missing = "the function `leave`";
    if (!orr_linked_type(setup, &own)->start) missing = "a `start` that calls orr_start_station";
    return !missing || orr_reject(setup, NULL, "the station's type lacks %s; add it", missing);
}

static bool check_crossing(OrrSetup *setup, const OrrStation *station, const OrrLink *link,
                           const OrrTraits *target) {
    const char *name = orr_linked_name(setup, link);
    if (station->plan->traits.role != ORR_ROLE_TRANSPORT) {
        return orr_reject(setup, "to",
                          "'%s' is in another entity, which parts reach only out of a delay or a "
                          "fleet; put one in between",
                          name);
    }
    if (link->count > 1) {
        return orr_reject(setup, "to",
                          "'%s' stands for %u components; name one by its index, as in "
                          "plants[0].dock",
                          name, link->count);
    }
    if (station->to.count > 1 && !station->to.probabilities) {
        return orr_reject(setup, "to",
                          "'%s' is in another entity, whose room a list cannot see; give one "
                          "name, or a map of probabilities",
                          name);
    }
    return target->places == ORR_UNLIMITED ||
           orr_reject(setup, "to",
                      "'%s' is in another entity and could refuse a part; send parts to a queue "
                      "without a capacity, a delay or a sink",
                      name);
}

bool check_fetching(OrrSetup *setup, const Plan *from, const Plan *to) {
    OrrSpot spot = {from->station, orr_linked_type(setup, &from->link)->size};
    if (from->traits.carries && (from->splits || is_passage(to) || to->interface->notice)) {
        return orr_reject_at(setup, spot,
                             "it must know of a place before it sets out with a part for '%s'; "
                             "send its parts to queues or machines, and not by chance",
                             to->name);
    }
    if (!to->interface->notice) return true;
    bool one_by_one = from->traits.role == ORR_ROLE_SERVER ||
                      orr_linked_type(setup, &from->link) == &orr_source_type;
    if (is_passage(from) || (to->traits.gathers && one_by_one)) {
        return orr_reject_at(setup, spot,
                             "'%s' has no room in which the parts of '%s' could wait; put a queue "
                             "with places before '%s'",
                             to->name, from->name, to->name);
    }
    return !from->splits || !leaves_in_order(from) ||
           orr_reject_at(setup, spot,
                         "'%s' fetches its parts, so they cannot be drawn for it here; send them "
                         "to a queue before '%s'",
                         to->name, to->name);
}

static bool check_link(OrrSetup *setup, const OrrStation *station, const OrrLink *link) {
    const char *name = orr_linked_name(setup, link);
    const OrrStationInterface *interface = station_interface(setup, link);
    OrrTraits target = {.role = ORR_ROLE_SOURCE};
    if (interface) target = interface->describe(orr_linked_struct(setup, link));
    if (target.role == ORR_ROLE_SOURCE) {
        return orr_reject(setup, "to",
                          "'%s' is a %s, which takes no parts; name a queue, a machine, a delay "
                          "or a sink",
                          name, orr_linked_type(setup, link)->name);
    }
    if (target.visits) {
        bool is_fleet = orr_linked_type(setup, &station->plan->link) == &orr_fleet_type;
        return (is_fleet && link->entity != ORR_OWN_ENTITY) ||
               orr_reject(setup, "to",
                          "'%s' is not always there, so only a fleet of another entity can load "
                          "it; send the parts to a queue before such a fleet",
                          name);
    }
    if (link->entity != ORR_OWN_ENTITY) return check_crossing(setup, station, link, &target);
    if (orr_linked_struct(setup, link) == station && target.role == ORR_ROLE_SERVER &&
        target.places != ORR_UNLIMITED) {
        return orr_reject(setup, "to",
                          "a part sent back to '%s' would wait for the place that it fills "
                          "itself; send it to a queue before '%s'",
                          name, name);
    }
    return true;
}

static bool check_ways_on(OrrSetup *setup, const Plan *plan) {
    if (plan->follows && (!plan->plant->has_routes || is_passage(plan))) {
        return orr_reject(setup, NULL, "'to' is missing; name the station that its parts go to%s",
                          is_passage(plan) ? "" : ", or give their products routes");
    }
    const OrrLink *aside = plan->traits.aside;
    if (!aside) return true;
    const Plan *target = plan->aside;
    return (target && target != plan && target->traits.role != ORR_ROLE_SOURCE &&
            !is_passage(target)) ||
           orr_reject_at(setup, ORR_AT(*aside),
                         "'%s' cannot take these parts; name another station of this entity that "
                         "has places",
                         orr_linked_name(setup, aside));
}

static bool check_network(OrrSetup *setup, const OrrStation *station) {
    const Plan *plan = station->plan;
    if (plan->in_store_loop || plan->in_instant_loop) {
        return orr_reject(setup, "to",
                          "parts would go round a loop through '%s' in zero time; put a machine "
                          "or a delay that takes time into the loop",
                          plan->name);
    }
    if (plan->in_closed_loop && plan->open_ended) {
        return orr_reject(setup, "to",
                          "parts go round a loop through '%s' for ever, so the run would never "
                          "end; set `until`, or lead them to a sink",
                          plan->name);
    }
    if (plan->traits.endless && plan->bottomless) {
        return orr_reject(setup, "to",
                          "there is always room after '%s', so it would make parts without end in "
                          "zero time; give it `every` or `limit`, or give what follows a capacity",
                          plan->name);
    }
    return !is_passage(plan) || plan->ways <= MAX_WAYS_THROUGH ||
           orr_reject(setup, "to",
                      "more than %d ways lead on from '%s', which has capacity 0; give it a place",
                      MAX_WAYS_THROUGH, plan->name);
}

/* No forecast says what will come through an agreed link, so it may be any agreed product. */
static bool expect_imports(OrrSetup *setup, Plan *plan) {
    if (plan->traits.role == ORR_ROLE_SOURCE || !orr_is_agreed(setup, &plan->link)) return true;
    plan->imports = true;
    const char *name;
    for (size_t i = 0; (name = orr_agreed_term(setup, "product", i)); i++) {
        if (!orr_add_product(setup, ORR_AT(*plan->station), name)) return false;
    }
    return true;
}

bool orr_prepare_station(OrrSetup *setup, OrrStation *station) {
    if (!check_type(setup, station)) return false;
    bool planned = station->plan || plan_entity(setup);
    const Plan *plan = station->plan;
    if (!planned || !plan) return false;
    station->room = plan->traits.places;
    station->enter = plan->interface->enter;
    station->leave = plan->interface->leave;
    station->component = orr_own_link(setup).component;
    for (size_t i = 0; i < station->to.count; i++) {
        if (!check_link(setup, station, &station->to.links[i])) return false;
    }
    for (size_t i = 0; !plan->follows && i < plan->target_count; i++) {
        const Plan *target = plan->targets[i].plan;
        if (target && !check_fetching(setup, plan, target)) return false;
    }
    return orr_check_position(setup, &station->position) && check_ways_on(setup, plan) &&
           check_network(setup, station) && expect_imports(setup, station->plan);
}

OrrTime orr_station_lookahead(const OrrStation *station) {
    return station->plan && station->plan->ships ? 1 : ORR_NEVER;
}

const char *orr_source_without(const OrrStation *station, OrrAttribute attribute) {
    return station->plan->source_without[attribute];
}
