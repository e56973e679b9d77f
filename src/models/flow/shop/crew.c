/* People whom stations ask for. Requests are served strictly in order, once parts have moved. */
#include "models/flow/metrics.h"
#include "models/flow/order.h"
#include "models/flow/plan.h"
#include "models/flow/shop/duty.h"

#include <inttypes.h>

typedef enum AtShiftEnd { PAUSE, FINISH } AtShiftEnd;

typedef struct Member {
    Node node; /* among the idle or the absent, or with a call */
    OrrSpell spell;
    const OrrPosition *position;
} Member;

typedef struct OrrCall {
    Node node; /* among the waiting, by (priority, turn), or among the served */
    OrrCrew *crew;
    OrrRequest *request;
    uint32_t component; /* that asked */
    OrrTime asked;
    List members;
    OrrHandle walk;
} Call;

struct OrrCrew {
    int64_t count;
    OrrLink calendar;
    AtShiftEnd at_shift_end;
    double speed;
    OrrPosition position;
    double cost;

    OrrLink link;
    OrrLink plant;
    double demand;
    double load;

    List idle; /* the longest idle first */
    List absent;
    int64_t idle_count;
    int64_t present;
    Node *calls;
    List served;
    int64_t turns;

    OrrMeter meter;
    OrrLevel waiting;
    OrrTally wait;
    double distance;
};

enum { DISPATCH, ARRIVE };

static Member *member_at(Node *node) { return CONTAINER_OF(node, Member, node); }

static void ask_to_dispatch(OrrContext *sim, const OrrCrew *crew) {
    if (crew->calls) orr_settle(sim, orr_port(sim, DISPATCH), ORR_PHASE_STAFF);
}

static void notify(OrrContext *sim, const Call *call, OrrNotify *function) {
    uint32_t own = orr_act_as(sim, call->component);
    function(sim, call->request->self, call->request);
    orr_act_as(sim, own);
}

static void make_idle(OrrContext *sim, OrrCrew *crew, Member *member) {
    orr_set_state(sim, &crew->meter, &member->spell, ORR_STARVED, NULL);
    list_append(&crew->idle, &member->node);
    crew->idle_count++;
}

static int64_t on_duty(OrrContext *sim, const OrrCrew *crew) {
    int64_t staff = orr_on_duty(sim, orr_calendar(sim, &crew->calendar));
    return staff < crew->count ? staff : crew->count;
}

/* Those who are idle go home, or the absent come, until the right number is there. */
static void call_the_roll(OrrContext *sim, OrrCrew *crew) {
    int64_t wanted = on_duty(sim, crew);
    for (; crew->present > wanted && crew->idle.first; crew->present--, crew->idle_count--) {
        Member *member = member_at(list_pop(&crew->idle));
        orr_set_state(sim, &crew->meter, &member->spell, ORR_OFF, NULL);
        list_append(&crew->absent, &member->node);
    }
    for (; crew->present < wanted; crew->present++) {
        make_idle(sim, crew, member_at(list_pop(&crew->absent)));
    }
}

static void enqueue(OrrContext *sim, OrrCrew *crew, Call *call) {
    call->asked = orr_now(sim);
    heap_insert(&crew->calls, &call->node);
    orr_change_level(sim, &crew->waiting, 1);
}

static void dismiss(OrrContext *sim, OrrCrew *crew, Call *call) {
    const OrrPosition *position = call->request->position;
    orr_cancel(sim, call->walk);
    list_remove(&crew->served, &call->node);
    while (call->members.first) {
        Member *member = member_at(list_pop(&call->members));
        if (position && position->count) member->position = position;
        make_idle(sim, crew, member);
    }
    call_the_roll(sim, crew);
}

/* Work is taken from those who began last. It keeps its turn. */
static void change_shift(OrrContext *sim, OrrCrew *crew, const void *nothing) {
    (void)nothing;
    call_the_roll(sim, crew);
    while (crew->at_shift_end == PAUSE && crew->present > on_duty(sim, crew)) {
        Call *last = NULL;
        for (Node *node = crew->served.first; node; node = node->next) {
            Call *call = CONTAINER_OF(node, Call, node);
            if (call->request->recalled) last = call;
        }
        if (!last) break;
        dismiss(sim, crew, last);
        enqueue(sim, crew, last);
        notify(sim, last, last->request->recalled);
    }
    ask_to_dispatch(sim, crew);
}

/* The nearest, and of those the longest idle. */
static Member *take_member(OrrContext *sim, OrrCrew *crew, const OrrPosition *to,
                           double *distance) {
    const OrrPlant *plant = orr_plant(sim, &crew->plant);
    Node *nearest = crew->idle.first;
    *distance = orr_distance(plant, member_at(nearest)->position, to);
    for (Node *node = nearest->next; node && *distance > 0; node = node->next) {
        double way = orr_distance(plant, member_at(node)->position, to);
        if (way >= *distance) continue;
        *distance = way;
        nearest = node;
    }
    list_remove(&crew->idle, nearest);
    crew->idle_count--;
    return member_at(nearest);
}

static void arrive(OrrContext *sim, OrrCrew *crew, Call *const *call) {
    orr_tally(sim, &crew->wait, (double)(orr_now(sim) - (*call)->asked));
    notify(sim, *call, (*call)->request->granted);
}

/* One request a call, since what it sets off may let parts move. */
static void dispatch(OrrContext *sim, OrrCrew *crew, const void *nothing) {
    (void)nothing;
    if (!crew->calls) return;
    Call *call = CONTAINER_OF(crew->calls, Call, node);
    if (call->request->people > crew->idle_count) return;
    heap_pop(&crew->calls);
    orr_change_level(sim, &crew->waiting, -1);
    list_append(&crew->served, &call->node);
    double farthest = 0;
    for (int64_t i = 0; i < call->request->people; i++) {
        double distance = 0;
        Member *member = take_member(sim, crew, call->request->position, &distance);
        orr_set_state(sim, &crew->meter, &member->spell, ORR_BUSY, NULL);
        list_append(&call->members, &member->node);
        if (orr_now(sim) >= sim->counts_from) crew->distance += distance;
        farthest = fmax(farthest, distance);
    }
    ask_to_dispatch(sim, crew);
    OrrTime walk = orr_seconds(sim, farthest / crew->speed);
    if (walk == 0) {
        arrive(sim, crew, &call);
    } else {
        call->walk = orr_schedule(sim, orr_port(sim, ARRIVE), walk, &call, sizeof call);
    }
}

OrrCrew *orr_crew(OrrContext *sim, const OrrLink *link) {
    return link->count ? orr_link_component(sim, link) : NULL;
}

void orr_request(OrrContext *sim, OrrCrew *crew, OrrRequest *request) {
    if (request->call) orr_fail(sim, "a request was made twice; release it before the second time");
    if (request->people < 1 || request->people > crew->count) {
        orr_fail(sim, "%" PRId64 " people were asked of a crew of %" PRId64, request->people,
                 crew->count);
    }
    Call *call = request->call = orr_allocate(sim, sizeof *call);
    *call = (Call){{.key = request->priority, .tie = crew->turns++}, crew, request, sim->component};
    orr_act_as(sim, crew->link.component);
    enqueue(sim, crew, call);
    ask_to_dispatch(sim, crew);
    orr_act_as(sim, call->component);
}

void orr_release(OrrContext *sim, OrrRequest *request) {
    Call *call = request->call;
    if (!call) return;
    OrrCrew *crew = call->crew;
    uint32_t caller = orr_act_as(sim, crew->link.component);
    if (call->members.first) {
        dismiss(sim, crew, call);
    } else {
        heap_remove(&crew->calls, &call->node);
        orr_change_level(sim, &crew->waiting, -1);
    }
    ask_to_dispatch(sim, crew);
    orr_act_as(sim, caller);
    request->call = NULL;
    orr_free(sim, call);
}

static void start(OrrContext *sim, OrrCrew *crew) {
    Member *members = orr_allocate(sim, (size_t)crew->count * sizeof *members);
    for (Member *member = members; member < members + crew->count; member++) {
        member->position = &crew->position;
        orr_add_unit(sim, NULL, &crew->meter, &member->spell);
        make_idle(sim, crew, member);
    }
    crew->present = crew->count;
    call_the_roll(sim, crew);
    orr_watch_calendar(sim, orr_calendar(sim, &crew->calendar), ORR_NOTIFY(change_shift), crew);
}

bool orr_check_crew(OrrSetup *setup, const OrrLink *link, int64_t people) {
    if (link->count == 0) return true;
    const char *name = orr_linked_name(setup, link);
    if (link->entity != ORR_OWN_ENTITY || orr_linked_type(setup, link) != &orr_crew_type) {
        return orr_reject_at(setup, ORR_AT(*link),
                             "'%s' is not a crew of this entity; name a component of type crew",
                             name);
    }
    const OrrCrew *crew = orr_linked_struct(setup, link);
    if (!orr_check_calendar(setup, &crew->calendar)) return false;
    int64_t most = most_on_duty(setup, &crew->calendar);
    if (most > crew->count) most = crew->count;
    return people <= most ||
           orr_reject_at(setup, ORR_AT(*link),
                         "the work needs %" PRId64 " of '%s', which never has more than %" PRId64
                         " on duty, so it would wait for ever; ask for fewer, or enlarge the crew",
                         people, name, most);
}

void check_hours_of_crew(OrrSetup *setup, const OrrLink *crew, const OrrLink *calendar) {
    const OrrCrew *people = orr_linked_struct(setup, crew);
    if (!people || are_ever_open_together(setup, &people->calendar, calendar)) return;
    orr_warn(setup, ORR_AT(*crew),
             "'%s' is never on duty when this station is, so its work would wait for ever; let "
             "their calendars overlap",
             orr_linked_name(setup, crew));
}

static bool prepare(OrrSetup *setup, OrrCrew *crew) {
    crew->link = orr_own_link(setup);
    crew->plant = orr_sibling_of_type(setup, &orr_plant_type);
    return orr_check_calendar(setup, &crew->calendar) && orr_check_position(setup, &crew->position);
}

double *crew_demand(OrrSetup *setup, const OrrLink *crew) {
    return &((OrrCrew *)orr_linked_struct(setup, crew))->demand;
}

void judge_crew(OrrSetup *setup, const OrrLink *link) {
    OrrCrew *crew = orr_linked_struct(setup, link);
    crew->load = judge(setup, ORR_AT(*crew), crew->demand,
                       orr_mean_on_duty(setup, &crew->calendar, crew->count));
}

static double cost(const OrrContext *sim, const OrrCrew *crew) {
    return crew->cost * ticks_on_duty(sim, &crew->meter) / sim->ticks_per_second;
}

static void finish(OrrContext *sim, const OrrCrew *crew) {
    orr_add_cost(sim, orr_plant(sim, &crew->plant), ORR_COST_LABOR, cost(sim, crew));
}

static double state_share(const OrrContext *sim, const OrrCrew *crew, size_t state) {
    return share_of_time(sim, &crew->meter, orr_ticks_in(sim, &crew->meter, (OrrState)state));
}

static double utilization(const OrrContext *sim, const OrrCrew *crew) {
    return share_of_duty(sim, &crew->meter, orr_ticks_in(sim, &crew->meter, ORR_BUSY));
}

#define STATE_METRIC(name, state)                                                                  \
    name, .index = (state), .compute_at = ORR_INDEXED_READER(state_share)

const OrrComponentType orr_crew_type = {
    .name = "crew",
    .help = "Operators, setters or repairers whom machines share",
    .size = sizeof(OrrCrew),
    .fields = ORR_FIELDS(
        {ORR_FIELD(OrrCrew, count), .fallback = "1", .min = "1", .max = "100000",
         .help = "How many people; a shift's `staff` may have fewer on duty"},
        {ORR_FIELD(OrrCrew, calendar), .help = "When they are on duty; without it, always"},
        {ORR_CHOICE(OrrCrew, at_shift_end, "pause", "finish"), .fallback = "pause",
         .help = "Whether they leave the work in hand, or finish it in overtime"},
        {ORR_FIELD(OrrCrew, speed), .unit = "m/s", .fallback = "1.2 m/s", .min = "0.001 m/s",
         .help = "How fast they walk between stations with a position"},
        {ORR_POSITION_FIELD(OrrCrew, position),
         .help = "Where they are at the start; without it, at their first work"},
        {ORR_FIELD(OrrCrew, cost), .unit = "1/s", .min = "0",
         .help = "The cost of one person on duty, such as 38 /h"}),
    .events = ORR_EVENTS([DISPATCH] = ORR_EVENT(dispatch, 0), [ARRIVE] = ORR_EVENT(arrive,
                                                                                   sizeof(Call *))),
    .metrics = ORR_METRICS(
        {STATE_METRIC("busy", ORR_BUSY), .help = "The share of time at work or on the way to it"},
        {STATE_METRIC("starved", ORR_STARVED), .help = "The share of time on duty without work"},
        {STATE_METRIC("off", ORR_OFF), .help = "The share of time off duty"},
        {"utilization", .compute = ORR_READER(utilization),
         .help = "The busy time, as a share of the time that is not off duty"},
        {"bottleneck", .compute = ORR_READER(utilization),
         .help = "The same, by which it is ranked among the machines"},
        {ORR_METRIC(OrrCrew, load), .help = LOAD_HELP},
        {ORR_METRIC(OrrCrew, waiting), .help = "Requests that wait for people, as a time average"},
        {ORR_METRIC(OrrCrew, wait), .unit = ORR_TICKS,
         .help = "The mean time from a request until the people are there"},
        {ORR_METRIC(OrrCrew, distance), .unit = "m", .pooling = ORR_POOL_SUM,
         .help = "How far they walked in all"},
        {"cost", .compute = ORR_READER(cost), .pooling = ORR_POOL_SUM, .help = "What they cost"}),
    .prepare = ORR_PREPARE(prepare),
    .lookahead = orr_sends_nothing,
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    .companion = &orr_plant_type,
};
