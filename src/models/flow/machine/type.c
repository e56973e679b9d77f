/* The table of the type `machine`. */
#include "models/flow/machine/machine.h"

static OrrTraits describe(const Machine *machine) {
    bool instant = !machine->done_when.text && takes_no_time(&machine->time);
    return (OrrTraits){ORR_ROLE_SERVER, machine->count, .instant = instant,
                       .aside = machine->rework.to.count ? &machine->rework.to : NULL};
}

static void start(OrrContext *sim, Machine *machine) {
    orr_start_station(sim, &machine->station);
    allow_halts(sim, &machine->station, HALT, machine->plain ? &unit_halt_rules : &cell_halt_rules);
    (machine->plain ? start_units : start_cells)(sim, machine);
}

static void enter(OrrContext *sim, Machine *machine, OrrPart *part) {
    (machine->plain ? enter_unit : enter_cell)(sim, machine, part);
}

static bool is_stuck(const Machine *machine) {
    return machine->plain ? orr_units_in(&machine->meter, ORR_BLOCKED) == machine->count
                          : are_cells_stuck(machine);
}

static double cost(const OrrContext *sim, const Machine *machine) {
    return cost_of_time(sim, &machine->meter, &machine->cost);
}

/* While a unit waits for repairers, it is they who hold the plant back. */
static double bottleneck(const OrrContext *sim, const Machine *machine) {
    return orr_active_share(sim, &machine->station) -
           share_of_duty(sim, &machine->meter, machine->unrepaired);
}

static void finish(OrrContext *sim, Machine *machine) {
    if (!machine->plain) close_cells(sim, machine);
    orr_add_cost(sim, machine->station.plant, ORR_COST_MACHINES, cost(sim, machine));
}

static void status(const OrrContext *sim, const Machine *machine, OrrAnswer *answer) {
    answer_units(sim, &machine->station, answer);
    orr_answer(answer, "finished", (double)machine->finished.total, NULL);
    orr_answer(answer, "breakdowns", (double)machine->failed.total, NULL);
}

#define NAME_FIELD                                                                                 \
    ORR_FIELD(Stoppage, name), .help = "Gives it the metrics NAME_count and NAME_down"

static const OrrField failure_fields[] = {
    {ORR_FIELD(Stoppage, after), .unit = "s", .required = true,
     .help = "The time on the clock from the start, or the end of a repair, to the next failure"},
    {ORR_FIELD(Stoppage, repair), .unit = "s", .required = true,
     .help = "The time that a repair takes"},
    {ORR_CHOICE(Stoppage, clock, "busy", "calendar"), .fallback = "busy",
     .help = "Whether `after` counts only time at work, or all time while the unit is up"},
    {ORR_CHOICE(Stoppage, part, "resume", "restart", "scrap"), .fallback = "resume",
     .help = "What becomes of the piece in work"},
    {CREW_FIELD("Who repairs it; without a crew, the repair begins at once")},
    {PEOPLE_FIELD},
    {NAME_FIELD},
    {0},
};

static const OrrField maintenance_fields[] = {
    {"every", ORR_FIELD_DISTRIBUTION, offsetof(Stoppage, after), .unit = "s", .required = true,
     .help = "The time on the clock between services; each waits for the lot in hand"},
    {"time", ORR_FIELD_DISTRIBUTION, offsetof(Stoppage, repair), .unit = "s", .required = true,
     .help = "The time that a service takes"},
    {ORR_CHOICE(Stoppage, clock, "busy", "calendar"), .fallback = "busy",
     .help = "Whether `every` counts only time at work, or all time"},
    {CREW_FIELD("Who does it")},
    {PEOPLE_FIELD},
    {NAME_FIELD},
    {0},
};

static const OrrField disruption_fields[] = {
    {ORR_FIELD_AS(Disruption, from, ORR_FIELD_INSTANT), .required = true, .help = "When it begins"},
    {ORR_FIELD_AS(Disruption, to, ORR_FIELD_INSTANT), .required = true, .end_of_day = true,
     .help = "When it ends; a date alone includes that day"},
    {ORR_FIELD(Disruption, units), .fallback = "unlimited", .min = "0",
     .help = "How many units it stops"},
    {0},
};

static const OrrField setup_fields[] = {
    {ORR_TIMES_FIELD(Setups, time),
     .help = "The time of a change of product, also by the new product"},
    {ORR_MAP_FIELD(Setups, matrix, ORR_MAP_ITEM(ORR_ITEM(OrrDistribution), .unit = "s"),
                   .shorthand = true),
     .help = "Times as {FROM: {TO: TIME}}, which go before `time`"},
    {ORR_FIELD(Setups, initial), .help = "The product that it is set up for at the start"},
    {CREW_FIELD("Who sets it up; without a crew, the operator if there is one")},
    {PEOPLE_FIELD},
    {0},
};

static const OrrField operator_fields[] = {
    {CREW_FIELD("Who operates it"), .required = true},
    {PEOPLE_FIELD},
    {ORR_FIELD(Tending, load), .unit = "s",
     .help = "The time to load a part. With this or `unload`, the machine runs unattended"},
    {ORR_FIELD(Tending, unload), .unit = "s", .help = "The time to unload a part"},
    {0},
};

static const OrrField rework_fields[] = {
    {ORR_FIELD(Rework, share), .required = true, .min = "0", .max = "1",
     .help = "The share of pieces that must be worked again"},
    {ORR_FIELD(Rework, to), .event = "arrive",
     .help = "Where they go first; without it, they are worked again at once"},
    {0},
};

static const OrrField cost_fields[] = {RATE_FIELDS, {0}};

const OrrComponentType orr_machine_type = {
    .name = "machine",
    .help = "Works on one part in each unit, and holds a finished part until there is room for it",
    .size = sizeof(Machine),
    .fields = ORR_FIELDS(
        {ORR_FIELD(Machine, count), .fallback = "1", .min = "1", .max = "1000000",
         .help = "How many identical units work side by side"},
        {ORR_TIMES_FIELD(Machine, time), .help = "The time for a piece, also by product, where its "
                                                 "route gives none; without it, the part's `work`"},
        {ORR_FIELD(Machine, done_when),
         .help = "A condition on signals that ends the work, after any `time`. The machine then "
                 "gives the signals `cycle` and `working`"},
        {ORR_CHOICE(Machine, per, "piece", "lot"), .fallback = "piece",
         .help = "Whether a time is for each piece of a lot, or for the whole lot"},
        {ORR_FIELD(Machine, transfer), .fallback = "unlimited", .min = "1",
         .help = "Passes pieces on as soon as this many of a lot are finished"},
        {ORR_RECORD(Machine, setup, setup_fields), .shorthand = true,
         .help = "Set-ups between products"},
        {ORR_LIST_FIELD(Machine, failures, ORR_RECORD_ITEM(Stoppage, failure_fields)),
         .key = "name", .help = "One or more kinds of breakdown, of each unit alone"},
        {ORR_LIST_FIELD(Machine, maintenance, ORR_RECORD_ITEM(Stoppage, maintenance_fields)),
         .key = "name", .help = "One or more kinds of planned service, of each unit alone"},
        {ORR_LIST_FIELD(Machine, disruptions, ORR_RECORD_ITEM(Disruption, disruption_fields)),
         .help = "Dated periods in which it is down; the part resumes"},
        {ORR_FIELD(Machine, scrap), .min = "0", .max = "1",
         .help = "The share of worked pieces that are scrapped"},
        {ORR_RECORD(Machine, rework, rework_fields), .shorthand = true,
         .help = "Pieces that must be worked again"},
        {ORR_FIELD(Machine, calendar), .help = "When it is on duty; without it, always"},
        {ORR_CHOICE(Machine, at_shift_end, "pause", "restart", "finish", "fit"),
         .fallback = "pause",
         .help = "Work in hand pauses, starts again, is finished in overtime, or is begun only if "
                 "it fits"},
        {"operator", ORR_FIELD_RECORD, offsetof(Machine, tending), .fields = operator_fields,
         .size = sizeof(Tending), .shorthand = true, .help = "People that its work needs"},
        {ORR_RECORD(Machine, cost, cost_fields), .shorthand = true, .help = "What it costs"},
        ORR_STATION_TO, ORR_STATION_POSITION),
    .events =
        ORR_EVENTS([END_WORK] = ORR_EVENT(end_work, sizeof(struct Unit *)),
                   [END_SOLE_WORK] = ORR_EVENT(end_sole_work, 0),
                   [FAIL] = ORR_EVENT(break_down, sizeof(struct Unit *)),
                   [REPAIR] = ORR_EVENT(end_repair, sizeof(struct Unit *)),
                   [WAKE] = ORR_EVENT(wake, sizeof(struct Cell *)),
                   [DISRUPT] = ORR_EVENT(disrupt, sizeof(DisruptionChange)), [HALT] = HALT_EVENT,
                   [SIGNAL] = ORR_EVENT(take_signal, sizeof(OrrSignalNotice)), HALT_COMMANDS,
                   ORR_STATION_EVENTS),
    .queries = ORR_QUERIES({ORR_QUERY(status), .help = UNITS_HELP}),
    .metrics = ORR_METRICS(
        {ORR_METRIC(Machine, finished), .help = "Good pieces finished"}, ORR_SHARE_METRICS,
        {"bottleneck", .compute = ORR_READER(bottleneck),
         .help = "The share of the time on duty in which it waits for no other station or crew"},
        {ORR_METRIC(Machine, failed), .help = "How often a unit broke down"},
        {"cost", .compute = ORR_READER(cost), .pooling = ORR_POOL_SUM, .help = "What it cost"},
        {ORR_METRIC(Machine, inside), .pooling = ORR_POOL_SUM,
         .help = "Parts that it holds at the end"}),
    .prepare = ORR_PREPARE(prepare_machine),
    .review = ORR_PREPARE(review_machine),
    .lookahead = ORR_LOOKAHEAD(orr_station_lookahead),
    .start = ORR_START(start),
    .finish = ORR_FINISH(finish),
    ORR_STATION_INTERFACE(ORR_DESCRIBE(describe), ORR_PART_HANDLER(enter),
                          ORR_PART_HANDLER(leave_cell), .is_stuck = ORR_IS_STUCK(is_stuck),
                          .is_set_up = ORR_IS_SET_UP(has_cell_set_up)),
};
