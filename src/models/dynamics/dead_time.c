/* Dead times, which also carry signals to other entities. A held input travels as events. A
 * continuous one is solved together with what feeds it, from its history. */
#include "models/dynamics/wiring/block.h"

enum { ARRIVE, NOTICE };

#define SIGNAL_EVENT "signal"

/* An inlet is the receiving half of a dead time. */
typedef struct Inlet {
    double initial;
    OrrOutput *output;
} Inlet;

typedef struct DeadTime {
    Inlet end;
    OrrFormula input;
    OrrTime delay;
    OrrLink to;
} DeadTime;

static void arrive(OrrContext *sim, Inlet *inlet, const double *value) {
    orr_set_output(sim, inlet->output, *value);
}

static void notice(OrrContext *sim, DeadTime *dead_time, const OrrSignalNotice *change) {
    for (uint32_t i = 0; i <= dead_time->to.count; i++) {
        OrrPort to = i ? orr_link_port(sim, &dead_time->to, i - 1) : orr_port(sim, ARRIVE);
        orr_send_with_priority(sim, to, dead_time->delay, ORR_PRIORITY_FIRST, &change->value,
                               sizeof change->value);
    }
}

static bool prepare_inlet(OrrSetup *setup, Inlet *inlet) {
    OrrOutput output = {.name = SOLE_OUTPUT, .offered = true, .initial = number(inlet->initial)};
    inlet->output = add_output(setup, open_block(setup, inlet), output);
    return inlet->output != NULL;
}

/* The added state follows the input, so that steps are short enough for the history to do so too.
 */
static bool keep_history(OrrSetup *setup, const Rule *rule) {
    Block *block = rule->block;
    const DeadTime *dead_time = block->self;
    OrrOutput *output = dead_time->end.output;
    if (dead_time->to.count)
        return orr_reject_at(setup, ORR_AT(dead_time->input),
                             "a signal that changes continuously cannot be sent on; sample it with "
                             "a `discrete` block first");
    output->role = ROLE_DELAYED;
    output->value = wired(&dead_time->input);
    output->delay = (double)dead_time->delay / orr_setup_ticks_per_second(setup);
    block->tolerance = 1e-9;
    return add_hidden(setup, block, "input", ROLE_DEFINED, output->value) &&
           add_hidden(setup, block, "delay", ROLE_DEFINED, number(output->delay)) &&
           add_hidden(setup, block, "history", ROLE_STATE,
                      spelt(setup, "(input - history) / (10 * delay)"));
}

static bool prepare(OrrSetup *setup, DeadTime *dead_time) {
    if (!dead_time->delay) return orr_reject(setup, "delay", "it must be at least one tick");
    if (dead_time->to.count && orr_linked_type(setup, &dead_time->to) != &orr_inlet_type)
        return orr_reject(setup, "to", "it must be an inlet");
    if (!prepare_inlet(setup, &dead_time->end)) return false;
    Rule rule = {RULE_WATCH,
                 "input",
                 wired(&dead_time->input),
                 .trigger = ORR_ON_CHANGE,
                 .event = NOTICE,
                 .from_start = true,
                 .replace = keep_history};
    return add_rule(setup, dead_time->end.output->block, rule) != NULL;
}

static OrrTime lookahead(const DeadTime *dead_time) {
    return dead_time->to.count ? dead_time->delay : ORR_NEVER;
}

#define INITIAL_FIELD                                                                              \
    {                                                                                              \
        ORR_FIELD(Inlet, initial), .unit = ORR_ANY_UNIT, .fallback = "0",                          \
                                   .help = "The value until the first arrives"                     \
    }

const OrrComponentType orr_dead_time_type = {
    .name = "dead_time",
    .help = "What its input was a fixed time ago, as `value`.",
    BLOCK_TYPE(DeadTime, prepare),
    .lookahead = ORR_LOOKAHEAD(lookahead),
    .fields = ORR_FIELDS(
        {ORR_FIELD(DeadTime, input), .required = true, .help = "A formula of signals"},
        {ORR_FIELD(DeadTime, delay), .unit = ORR_TICKS, .required = true, .min = "0",
         .help = "The dead time"},
        INITIAL_FIELD,
        {ORR_FIELD(DeadTime, to), .event = SIGNAL_EVENT,
         .help = "An inlet of another entity, or of each of a group, that gets the value too"}),
    .events =
        ORR_EVENTS([ARRIVE] = ORR_EVENT(arrive, sizeof(double)), [NOTICE] = ORR_EVENT(
                                                                     notice,
                                                                     sizeof(OrrSignalNotice))),
};

const OrrComponentType orr_inlet_type = {
    .name = "inlet",
    .help = "The signal that a dead_time sends from another entity, as `value`.",
    BLOCK_TYPE(Inlet, prepare_inlet),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(INITIAL_FIELD),
    .events = ORR_EVENTS({SIGNAL_EVENT, ORR_AS(OrrHandler, arrive), sizeof(double),
                          .help = "A new value, as a double"}),
};
