/* What routes add to the graph of a plant's stations. */
#include "models/flow/plant.h"

/* How far parts are followed through single `to`s, to the station that sends them on their route.
 */
enum { MAX_DETOUR = 16 };

static void find_entrances(OrrSetup *setup, const PlantPlan *plant) {
    for (Plan *queue = plant->stations; queue < plant->stations + plant->station_count; queue++) {
        if (orr_linked_type(setup, &queue->link) != &orr_queue_type) continue;
        if (queue->splits || is_passage(queue)) continue;
        for (size_t i = 0; i < queue->target_count; i++) {
            Plan *server = queue->targets[i].plan;
            if (!server || !server->in_route) continue;
            if ((server->traits.role == ORR_ROLE_SERVER || server->traits.gathers) &&
                !server->entrance)
                server->entrance = queue;
        }
    }
}

/* The array doubles whenever its length is a power of two. A source's edges come with its supplies.
 */
static bool add_target(OrrSetup *setup, Plan *from, Plan *to) {
    size_t count = from->target_count;
    for (size_t i = 0; i < count; i++) {
        if (from->targets[i].plan == to) return true;
    }
    if ((count & (count - 1)) == 0) {
        Target *targets = orr_keep(setup, (2 * count + 1) * sizeof *targets);
        if (!targets) return false;
        from->targets = count ? memcpy(targets, from->targets, count * sizeof *targets) : targets;
    }
    from->targets[from->target_count++] = (Target){to->link, to};
    if (!check_fetching(setup, from, to)) return false;
    return from->traits.role == ORR_ROLE_SOURCE ||
           orr_add_edge(setup, &from->link, &to->link, NULL);
}

static bool lead_to_step(OrrSetup *setup, Plan *from, const Step *step) {
    const Plan *origin = from;
    for (int hops = 0; hops < MAX_DETOUR && from && !from->follows; hops++) {
        from = from->target_count == 1 ? from->targets->plan : NULL;
        if (from && option_at(step, from)) return true;
        if (from && from->traits.role == ORR_ROLE_EXIT && step->number && origin->in_route) {
            return orr_reject_at(setup, ORR_AT(origin->station->to),
                                 "this leads to '%s', and a route goes on from here to '%s'; leave "
                                 "out `to`, or lead it there",
                                 from->name, step->options->station->name);
        }
    }
    for (size_t i = 0; from && from->follows && i < step->count; i++) {
        if (!add_target(setup, from, entrance_of(step->options[i].station))) return false;
    }
    return true;
}

static bool join_steps(OrrSetup *setup, const Step *step) {
    for (; step; step = step->next) {
        for (size_t i = 0; i < step->count; i++) {
            Plan *station = step->options[i].station;
            station->shared = entrance_of(station)->shared = true;
            if (step->next && !lead_to_step(setup, station, step->next)) return false;
        }
    }
    return true;
}

bool join_routes(OrrSetup *setup, PlantPlan *plant) {
    if (!plant->has_routes) return true;
    find_entrances(setup, plant);
    for (size_t i = 1; i < plant->article_count; i++) {
        if (!join_steps(setup, plant->articles[i].route)) return false;
    }
    /* A station that follows routes and lies on none of them is where they begin. */
    for (Plan *plan = plant->stations; plan < plant->stations + plant->station_count; plan++) {
        if (!plan->follows || plan->target_count > 0) continue;
        for (size_t i = 1; i < plant->article_count; i++) {
            const Step *first = plant->articles[i].route;
            if (first && !lead_to_step(setup, plan, first)) return false;
        }
    }
    return true;
}

void time_routes(const PlantPlan *plant) {
    for (size_t i = 1; i < plant->article_count; i++) {
        const Article *article = &plant->articles[i];
        double total = 0;
        for (Step *step = article->route; step; step = step->next) {
            step->planned =
                planned_seconds(step->options->station, step->options, article->product);
            total += step->planned;
        }
        for (Step *step = article->route; step; step = step->next) {
            step->remaining = total > 0 ? total : 0;
            total -= step->planned;
        }
    }
}
