/* An entity's stations as a graph: which is downstream, and which loops could never end. Every pass
 * is linear, and none recurses. */
#include "models/flow/plan.h"

typedef struct Vertex {
    size_t *feeders;
    size_t visited; /* how many of its targets a search has tried */
    size_t missing; /* how many more of its targets must be marked before it is */
    enum { UNSEEN, OPEN, DONE } state;
} Vertex;

typedef struct Survey {
    Plan *plans;
    Vertex *vertices;
    size_t *stack;
    size_t count;
} Survey;

static bool find_feeders(OrrSetup *setup, const Survey *survey) {
    size_t edges = 1;
    for (const Plan *plan = survey->plans; plan < survey->plans + survey->count; plan++) {
        edges += plan->target_count;
        for (size_t i = 0; i < plan->target_count; i++) {
            const Plan *target = plan->targets[i].plan;
            if (target) survey->plans[target->index].feeders++;
        }
    }
    size_t *feeders = orr_keep(setup, edges * sizeof *feeders);
    if (!feeders) return false;
    for (size_t i = 0; i < survey->count; i++) {
        feeders += survey->plans[i].feeders;
        survey->vertices[i].feeders = feeders;
    }
    for (const Plan *plan = survey->plans; plan < survey->plans + survey->count; plan++) {
        for (size_t i = 0; i < plan->target_count; i++) {
            const Plan *target = plan->targets[i].plan;
            if (target) *--survey->vertices[target->index].feeders = plan->index;
        }
    }
    return true;
}

/* Searching from the front of the line */

typedef void Visit(const Survey *survey, Plan *plan);

/* Visits each station that `root` leads to after all its targets, except those that close a loop.
 * It does not enter a station that `enters` turns down. */
static void search(const Survey *survey, size_t root, bool (*enters)(const Plan *), Visit *visit) {
    if (survey->vertices[root].state != UNSEEN) return;
    size_t depth = 0;
    survey->stack[depth++] = root;
    while (depth > 0) {
        Plan *plan = &survey->plans[survey->stack[depth - 1]];
        Vertex *vertex = &survey->vertices[plan->index];
        vertex->state = OPEN;
        if (vertex->visited == plan->target_count) {
            visit(survey, plan);
            vertex->state = DONE;
            depth--;
            continue;
        }
        const Plan *next = plan->targets[vertex->visited++].plan;
        if (next && survey->vertices[next->index].state == UNSEEN && (!enters || enters(next))) {
            survey->stack[depth++] = next->index;
        }
    }
}

static void forget_searches(const Survey *survey) {
    for (size_t i = 0; i < survey->count; i++) {
        survey->vertices[i].state = UNSEEN;
        survey->vertices[i].visited = 0;
    }
}

static void set_level(const Survey *survey, Plan *plan) {
    for (size_t i = 0; i < plan->target_count; i++) {
        const Plan *next = plan->targets[i].plan;
        if (next && survey->vertices[next->index].state == DONE && next->level >= plan->level) {
            plan->level = next->level + 1;
        }
    }
}

/* Stations that nothing feeds go first, so that a loop is cut where it turns back. */
static void set_levels(const Survey *survey) {
    for (size_t i = 0; i < survey->count; i++) {
        if (survey->plans[i].feeders == 0) search(survey, i, NULL, set_level);
    }
    for (size_t i = 0; i < survey->count; i++) search(survey, i, NULL, set_level);
    forget_searches(survey);
}

static void look_through_passages(const Survey *survey, Plan *plan) {
    (void)survey;
    bool feeds_server = false;
    bool feeds_step = false;
    plan->draws = plan->splits;
    for (size_t i = 0; i < plan->target_count; i++) {
        const Plan *next = plan->targets[i].plan;
        size_t ways = 1;
        if (next && is_passage(next)) {
            ways += next->ways > MAX_WAYS_THROUGH ? MAX_WAYS_THROUGH : next->ways;
            plan->draws |= next->draws;
            feeds_server |= next->chosen;
        }
        feeds_step |= next && next->in_route;
        feeds_server |= next && next->traits.role == ORR_ROLE_SERVER;
        if (!plan->splits) ways += plan->ways;
        if (ways > plan->ways) plan->ways = ways;
    }
    plan->chosen = feeds_server && plan->traits.role == ORR_ROLE_STORE;
    bool has_choice = plan->traits.by_setup || (feeds_step && plan->target_count > 1);
    plan->sorts =
        plan->follows || (has_choice && !plan->draws && !plan->ships && !is_passage(plan));
}

static void trace_lack(const Survey *survey, OrrAttribute attribute) {
    size_t count = 0;
    for (Plan *plan = survey->plans; plan < survey->plans + survey->count; plan++) {
        if (plan->traits.role != ORR_ROLE_SOURCE || plan->traits.gives[attribute]) continue;
        plan->source_without[attribute] = plan->name;
        survey->stack[count++] = plan->index;
    }
    for (size_t done = 0; done < count; done++) {
        const Plan *plan = &survey->plans[survey->stack[done]];
        for (size_t i = 0; i < plan->target_count; i++) {
            Plan *next = plan->targets[i].plan;
            if (!next || next->source_without[attribute] || next->traits.gives[attribute]) continue;
            next->source_without[attribute] = plan->source_without[attribute];
            survey->stack[count++] = next->index;
        }
    }
}

/* Marking from the end of the line */

/* How many of a station's targets must be marked for it to be: 0 marks it, SIZE_MAX never does. */
typedef size_t Rule(const Plan *plan);

static void mark(const Survey *survey, Rule *rule) {
    size_t depth = 0;
    for (size_t i = 0; i < survey->count; i++) {
        survey->vertices[i].missing = rule(&survey->plans[i]);
        if (survey->vertices[i].missing == 0) survey->stack[depth++] = i;
    }
    while (depth > 0) {
        size_t at = survey->stack[--depth];
        const Vertex *marked = &survey->vertices[at];
        for (size_t i = 0; i < survey->plans[at].feeders; i++) {
            Vertex *feeder = &survey->vertices[marked->feeders[i]];
            if (feeder->missing > 0 && --feeder->missing == 0) {
                survey->stack[depth++] = marked->feeders[i];
            }
        }
    }
}

static size_t local_targets(const Plan *plan) {
    size_t count = 0;
    for (size_t i = 0; i < plan->target_count; i++) count += plan->targets[i].plan != NULL;
    return count;
}

static size_t can_leave(const Plan *plan) {
    return plan->target_count == 0 || plan->follows || local_targets(plan) < plan->target_count ? 0
                                                                                                : 1;
}

static size_t can_take_time(const Plan *plan) { return plan->traits.instant ? can_leave(plan) : 0; }

static size_t must_leave_stores(const Plan *plan) {
    return plan->traits.role == ORR_ROLE_STORE && !plan->follows ? local_targets(plan) : 0;
}

static size_t is_bottomless(const Plan *plan) {
    if (plan->traits.places == ORR_UNLIMITED) return 0;
    if (!plan->traits.instant) return SIZE_MAX;
    return plan->splits ? plan->target_count : 1;
}

/* Under the rules for loops every unmarked station has an unmarked target, so following those comes
 * round to one that is in a loop. NULL if all are marked. */
static Plan *find_loop(const Survey *survey, Rule *rule) {
    mark(survey, rule);
    size_t at = 0;
    while (at < survey->count && survey->vertices[at].missing == 0) at++;
    if (at == survey->count) return NULL;
    while (survey->vertices[at].state == UNSEEN) {
        survey->vertices[at].state = OPEN;
        const Target *target = survey->plans[at].targets;
        while (!target->plan || survey->vertices[target->plan->index].missing == 0) target++;
        at = target->plan->index;
    }
    forget_searches(survey);
    return &survey->plans[at];
}

bool survey_stations(OrrSetup *setup, Plan *plans, size_t count) {
    Survey survey = {plans, orr_keep(setup, count * sizeof(Vertex)),
                     orr_keep(setup, count * sizeof(size_t)), count};
    if (!survey.vertices || !survey.stack || !find_feeders(setup, &survey)) return false;

    set_levels(&survey);
    for (size_t i = 0; i < count; i++) search(&survey, i, is_passage, look_through_passages);
    forget_searches(&survey);
    for (OrrAttribute attribute = 0; attribute < ORR_ATTRIBUTE_COUNT; attribute++) {
        trace_lack(&survey, attribute);
    }

    Plan *looping = find_loop(&survey, must_leave_stores);
    if (looping) looping->in_store_loop = true;
    looping = find_loop(&survey, can_take_time);
    if (looping) looping->in_instant_loop = true;
    looping = find_loop(&survey, can_leave);
    if (looping) looping->in_closed_loop = true;
    mark(&survey, is_bottomless);
    for (size_t i = 0; i < count; i++) plans[i].bottomless = survey.vertices[i].missing == 0;
    return true;
}
