/* How well a loop does: integrals of its error, and the figures of a step response. */
#include "models/dynamics/wiring/block.h"

#include <math.h>

/* Integrals */

enum { MEASURE_COUNT = 4 };

static const char *const measures[] = {"ise", "iae", "itse", "itae", NULL};
static const char *const integrands[] = {"error^2", "abs(error)", "t * error^2", "t * abs(error)"};

typedef struct Cost {
    OrrFormula error;
    ORR_LIST_OF(int) measures;
    double tolerance;

    const OrrSignal *totals[MEASURE_COUNT];
    OrrOutput *warmups[MEASURE_COUNT]; /* the totals at the end of the warm-up */
} Cost;

static OrrTime end_warmup(OrrContext *sim, Cost *cost) {
    if (orr_now(sim) < sim->warmup) return sim->warmup;
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (cost->totals[i])
            orr_set_output(sim, cost->warmups[i], orr_read_signal(sim, cost->totals[i]));
    return ORR_NEVER;
}

static bool add_measure(OrrSetup *setup, Cost *cost, Block *block, int measure) {
    const char *name = measures[measure];
    OrrOutput total = {.name = name,
                       ROLE_STATE,
                       .offered = true,
                       .summary = true,
                       .integral = true,
                       .value = spelt(setup, "%s", integrands[measure])};
    if (!orr_setup_warmup(setup)) return add_output(setup, block, total) != NULL;
    OrrOutput measured = {.name = name,
                          ROLE_DEFINED,
                          .offered = true,
                          .summary = true,
                          .value = spelt(setup, "%s.total - %s.warmup", name, name)};
    total.name = keep_text(setup, "%s.total", name);
    total.offered = false;
    cost->totals[measure] = add_signal(setup, block, spelt(setup, "%s", total.name));
    cost->warmups[measure] =
        add_hidden(setup, block, keep_text(setup, "%s.warmup", name), ROLE_HELD, number(0));
    return add_output(setup, block, total) && add_output(setup, block, measured);
}

static bool prepare_cost(OrrSetup *setup, Cost *cost) {
    Block *block = open_block(setup, cost);
    if (!add_hidden(setup, block, "error", ROLE_DEFINED, wired(&cost->error))) return false;
    block->exact = true;
    block->tolerance = cost->tolerance;
    bool wanted[MEASURE_COUNT] = {0};
    for (size_t i = 0; i < cost->measures.count; i++) wanted[cost->measures.items[i]] = true;
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (wanted[i] && !add_measure(setup, cost, block, i)) return false;
    return !orr_setup_warmup(setup) || add_clock(setup, (Clock){block, TICK(end_warmup)});
}

const OrrComponentType orr_cost_type = {
    .name = "cost",
    .help =
        "Integrals of an error over the time after the warm-up. It reports each of its measures.",
    BLOCK_TYPE(Cost, prepare_cost),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(
        {ORR_FIELD(Cost, error), .required = true,
         .help = "A formula of signals, such as `ref - plant.y`"},
        {ORR_LIST_FIELD(Cost, measures, ORR_ITEM_AS(int, ORR_FIELD_CHOICE), .choices = measures),
         .fallback = "ise",
         .help = "The integral of the squared or the absolute error, or of the time times either"},
        {ORR_FIELD(Cost, tolerance), .fallback = "1e-8", .min = "1e-14", .max = "0.1",
         .help = "The relative error of one step, where it cannot be stepped exactly"}),
};

/* Step responses */

typedef struct Response {
    OrrFormula signal;
    OrrFormula target;
    double from;
    double to;
    double band;
} Response;

/* The times among the marks count from the step, and are -1 until they have come. */
static const char *const marks[] = {"origin", "tenth", "risen", "settled"};

static const struct {
    const char *when;
    const char *mark;
    const char *value;
} response_rules[] = {
    {"t >= from", "origin", "signal"},
    {"t >= from", "begun", "1"},
    {"way >= 0.1 && tenth < 0", "tenth", "t - from"},
    {"way >= 0.9 && risen < 0", "risen", "t - from"},
    {"within", "settled", "t - from"},
    {"watching && !within", "settled", "-1"},
};

static const struct {
    const char *name;
    const char *unit;
    const char *value;
} response_figures[] = {
    {"overshoot", NULL, "begun ? max(height - 1, 0) : none"},
    {"peak_time", "s", "height > 0 ? top - from : none"},
    {"rise_time", "s", "risen < 0 ? none : risen - tenth"},
    {"settling_time", "s", "settled < 0 ? none : settled"},
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static void define_response(OrrSetup *setup, Response *response, Block *block) {
    add_hidden(setup, block, "signal", ROLE_DEFINED, wired(&response->signal));
    add_hidden(setup, block, "target", ROLE_DEFINED, wired(&response->target));
    add_hidden(setup, block, "from", ROLE_DEFINED, number(response->from));
    add_hidden(setup, block, "to", ROLE_DEFINED, number(response->to));
    add_hidden(setup, block, "band", ROLE_DEFINED, number(response->band));
    add_hidden(setup, block, "none", ROLE_DEFINED, number(NAN));
    add_hidden(setup, block, "begun", ROLE_DISCRETE, number(0));
    for (size_t i = 0; i < COUNT(marks); i++)
        add_hidden(setup, block, marks[i], ROLE_DISCRETE, number(-1));
    add_hidden(setup, block, "watching", ROLE_DEFINED, spelt(setup, "begun && t <= to"));
    add_hidden(
        setup, block, "way", ROLE_DEFINED,
        spelt(setup, "watching && target != origin ? (signal - origin) / (target - origin) : 0"));
    add_hidden(setup, block, "within", ROLE_DEFINED,
               spelt(setup, "way >= 1 - band && way <= 1 + band"));
}

static bool prepare_response(OrrSetup *setup, Response *response) {
    if (!orr_is_given(setup, "to")) response->to = 1e300;
    if (response->to <= response->from) return orr_reject(setup, "to", "it must be after `from`");
    Block *block = open_block(setup, response);
    define_response(setup, response, block);
    for (size_t i = 0; i < COUNT(response_rules); i++) {
        const char *mark = response_rules[i].mark;
        Rule *rule = add_rule(setup, block,
                              (Rule){RULE_EDGE, mark, spelt(setup, "%s", response_rules[i].when)});
        if (!add_change(setup, rule,
                        (Change){mark, .value = spelt(setup, "%s", response_rules[i].value)}))
            return false;
    }
    for (size_t i = 0; i < COUNT(response_figures); i++) {
        OrrOutput figure = {.name = response_figures[i].name,
                            ROLE_DEFINED,
                            .offered = true,
                            .summary = true,
                            .unit = response_figures[i].unit,
                            .value = spelt(setup, "%s", response_figures[i].value)};
        if (!add_output(setup, block, figure)) return false;
    }
    Peak peak = {spelt(setup, "way"), add_hidden(setup, block, "height", ROLE_DISCRETE, number(0)),
                 add_hidden(setup, block, "top", ROLE_DISCRETE, number(0))};
    return peak.time && APPEND(setup, &block->wiring->peaks, peak);
}

const OrrComponentType orr_step_response_type = {
    .name = "step_response",
    .help = "How a signal goes from its value at the step to a target. It reports `overshoot` (a "
            "share of the step), `peak_time`, `rise_time` (from 10% to 90%) and `settling_time`.",
    BLOCK_TYPE(Response, prepare_response),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(
        {ORR_FIELD(Response, signal), .required = true, .help = "A formula of signals"},
        {ORR_FIELD(Response, target), .required = true,
         .help = "Where it should go: a number, or the reference"},
        {ORR_FIELD(Response, from), .unit = "s", .fallback = "0", .min = "0",
         .help = "The time of the step"},
        {ORR_FIELD(Response, to), .unit = "s", .min = "0",
         .help = "When to stop looking; by default at the run's end"},
        {ORR_FIELD(Response, band), .fallback = "2%", .min = "0", .max = "0.9",
         .help = "It has settled once it stays within this share of the step from the target"}),
};
