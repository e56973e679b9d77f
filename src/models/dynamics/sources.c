/* Sources of signals: steps, square and sine waves, noise and measured series. */
#include "models/dynamics/wiring/block.h"

#include <math.h>

static OrrOutput *add_source(OrrSetup *setup, void *self, double initial, Tick *tick) {
    Block *block = open_block(setup, self);
    OrrOutput *output =
        add_output(setup, block,
                   (OrrOutput){.name = SOLE_OUTPUT, .offered = true, .initial = number(initial)});
    return output && add_clock(setup, (Clock){block, tick, output}) ? output : NULL;
}

/* Step */

typedef struct Step {
    OrrTime at;
    double from;
    double to;
    OrrOutput *output;
} Step;

static OrrTime tick_step(OrrContext *sim, Step *step) {
    if (orr_now(sim) < step->at) return step->at;
    orr_set_output(sim, step->output, step->to);
    return ORR_NEVER;
}

static bool prepare_step(OrrSetup *setup, Step *step) {
    step->output = add_source(setup, step, step->at > 0 ? step->from : step->to, TICK(tick_step));
    return step->output != NULL;
}

const OrrComponentType orr_step_type = {
    .name = "step",
    .help = "A signal, `value`, that jumps once.",
    BLOCK_TYPE(Step, prepare_step),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(
        {ORR_FIELD_AS(Step, at, ORR_FIELD_INSTANT), .fallback = "0", .help = "When"},
        {ORR_FIELD(Step, from), .unit = ORR_ANY_UNIT, .fallback = "0", .help = "The value before"},
        {ORR_FIELD(Step, to), .unit = ORR_ANY_UNIT, .fallback = "1",
         .help = "The value from then on"}),
};

/* Waves */

typedef struct Wave {
    double period;
    double frequency;
    double amplitude;
    double offset;
    double duty;
    OrrTime first;
    double phase;

    OrrOutput *output;
    uint64_t edges; /* so far */
} Wave;

static bool find_period(OrrSetup *setup, Wave *wave) {
    if ((wave->period > 0) == (wave->frequency > 0))
        return orr_reject(setup, NULL, "give either a `period` or a `frequency`, above 0");
    if (wave->frequency > 0) wave->period = 1 / wave->frequency;
    return true;
}

/* Each edge is rounded by itself, so they never drift. */
static OrrTime edge_time(const OrrContext *sim, const Wave *wave) {
    double periods = (double)(wave->edges >> 1) + (wave->edges & 1 ? wave->duty : 0);
    double ticks = round(periods * wave->period * sim->ticks_per_second);
    return ticks + (double)wave->first < 0x1p62 ? wave->first + (OrrTime)ticks : ORR_NEVER;
}

static OrrTime tick_square(OrrContext *sim, Wave *wave) {
    while (edge_time(sim, wave) <= orr_now(sim)) wave->edges++;
    orr_set_output(sim, wave->output, wave->offset + (wave->edges & 1 ? 1 : -1) * wave->amplitude);
    return edge_time(sim, wave);
}

static bool prepare_square(OrrSetup *setup, Wave *wave) {
    if (!find_period(setup, wave)) return false;
    if (wave->period * orr_setup_ticks_per_second(setup) < 2)
        return orr_reject(
            setup, NULL, "its period is under two ticks; lengthen it, or set a finer `resolution`");
    double initial = wave->offset + (wave->first || wave->duty == 0 ? -1 : 1) * wave->amplitude;
    wave->output = add_source(setup, wave, initial, TICK(tick_square));
    return wave->output != NULL;
}

static OrrTerm make_sine(Linker *linker, const Block *block, size_t unused) {
    (void)unused;
    const Wave *wave = block->self;
    OrrScope *scope = linker_scope(linker);
    OrrTerm term = orr_number_term(scope, 2 * M_PI / wave->period);
    term = orr_combine(scope, ORR_OP_MULTIPLY, term, link_time(linker));
    term = orr_combine(scope, ORR_OP_ADD, term, orr_number_term(scope, wave->phase));
    term = orr_make_term(scope, (OrrOperation){ORR_OP_CALL_UNARY, {term}, {.unary = sin}});
    term = orr_combine(scope, ORR_OP_MULTIPLY, term, orr_number_term(scope, wave->amplitude));
    return orr_combine(scope, ORR_OP_ADD, term, orr_number_term(scope, wave->offset));
}

static bool prepare_sine(OrrSetup *setup, Wave *wave) {
    return find_period(setup, wave) && add_sole_output(setup, wave, made(make_sine, 0));
}

#define WAVE_FIELDS                                                                                \
    {ORR_FIELD(Wave, period), .unit = "s", .min = "0", .help = "The time of one cycle"},           \
        {ORR_FIELD(Wave, frequency), .unit = "1/s", .min = "0", .help = "In place of `period`"},   \
        {ORR_FIELD(Wave, amplitude), .unit = ORR_ANY_UNIT, .fallback = "1",                        \
         .help = "How far it swings to either side"},                                              \
    {                                                                                              \
        ORR_FIELD(Wave, offset), .unit = ORR_ANY_UNIT, .fallback = "0",                            \
                                 .help = "The middle of the swing"                                 \
    }

const OrrComponentType orr_square_type = {
    .name = "square",
    .help = "A square wave, `value`. Each period starts high.",
    BLOCK_TYPE(Wave, prepare_square),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(WAVE_FIELDS,
                         {ORR_FIELD(Wave, duty), .fallback = "0.5", .min = "0", .max = "1",
                          .help = "The share of a period for which it is high"},
                         {ORR_FIELD(Wave, first), .unit = ORR_TICKS, .fallback = "0", .min = "0",
                          .help = "The first rising edge; it is low before"}),
};

const OrrComponentType orr_sine_type = {
    .name = "sine",
    .help = "A sine wave, `value`.",
    BLOCK_TYPE(Wave, prepare_sine),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(WAVE_FIELDS, {ORR_FIELD(Wave, phase), .unit = "rad", .fallback = "0",
                                       .help = "Its angle at time 0"}),
};

/* Noise */

typedef struct Noise {
    OrrTime every;
    double power;
    OrrDistribution draw;

    OrrOutput *output;
    OrrStream stream;
} Noise;

static OrrTime tick_noise(OrrContext *sim, Noise *noise) {
    if (noise->draw.law) {
        orr_set_output(sim, noise->output, orr_draw(sim, &noise->draw));
    } else {
        if (!(noise->stream.state[0] | noise->stream.state[1]))
            noise->stream = orr_stream(sim, "noise");
        double deviation = sqrt(noise->power / orr_to_seconds(sim, noise->every));
        orr_set_output(sim, noise->output, deviation * orr_normal(&noise->stream));
    }
    return noise->every ? next_tick(sim, noise->every) : ORR_NEVER;
}

static bool prepare_noise(OrrSetup *setup, Noise *noise) {
    if (orr_is_given(setup, "power") == orr_is_given(setup, "draw"))
        return orr_reject(setup, NULL, "give either a `power` or a distribution to `draw` from");
    if (!noise->every && (!noise->draw.law || orr_is_given(setup, "every")))
        return orr_reject(setup, "every",
                          "each value must be held for some time; give `every`, as in 10 ms");
    noise->output = add_source(setup, noise, 0, TICK(tick_noise));
    return noise->output != NULL;
}

const OrrComponentType orr_noise_type = {
    .name = "noise",
    .help =
        "A random signal, `value`, that is drawn afresh at fixed intervals and held in between.",
    BLOCK_TYPE(Noise, prepare_noise),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(
        {ORR_FIELD(Noise, every), .unit = ORR_TICKS, .min = "0",
         .help = "The interval; without it, one draw lasts the run"},
        {ORR_FIELD(Noise, power), .min = "0",
         .help = "Of white noise: the values are normal, with a variance of power / every"},
        {ORR_FIELD(Noise, draw), .help = "In place of `power`: the values' distribution"}),
};

/* Series */

typedef struct Point {
    OrrTime time;
    double value;
} Point;

enum { BETWEEN_LINEAR, BETWEEN_HOLD };

typedef struct Series {
    ORR_LIST_OF(Point) points;
    int between;

    OrrOutput *value; /* at the last point */
    OrrOutput *slope;
    OrrOutput *since;
    size_t passed;
} Series;

static OrrTime tick_series(OrrContext *sim, Series *series) {
    const Point *points = series->points.items;
    size_t count = series->points.count;
    while (series->passed < count && points[series->passed].time <= orr_now(sim)) series->passed++;
    const Point *last = &points[series->passed ? series->passed - 1 : 0];
    const Point *next = series->passed < count ? &points[series->passed] : last;
    orr_set_output(sim, series->value, last->value);
    if (series->between == BETWEEN_LINEAR) {
        double seconds = orr_to_seconds(sim, next->time - last->time);
        orr_set_output(sim, series->slope,
                       next == last ? 0 : (next->value - last->value) / seconds);
        orr_set_output(sim, series->since, orr_to_seconds(sim, last->time));
    }
    return series->passed < count ? next->time : ORR_NEVER;
}

static bool prepare_series(OrrSetup *setup, Series *series) {
    const Point *points = series->points.items;
    if (!series->points.count)
        return orr_reject(setup, "points", "there are none; list times and values");
    for (size_t i = 1; i < series->points.count; i++)
        if (points[i].time < points[i - 1].time)
            return orr_reject_at(setup, ORR_AT(points[i].time),
                                 "this time is before the one above it; sort the points by time");
    if (series->between == BETWEEN_HOLD) {
        series->value = add_source(setup, series, points->value, TICK(tick_series));
        return series->value != NULL;
    }
    Block *block = add_sole_output(setup, series, spelt(setup, "last + slope * (t - since)"));
    series->value = add_hidden(setup, block, "last", ROLE_HELD, number(points->value));
    series->slope = add_hidden(setup, block, "slope", ROLE_HELD, number(0));
    series->since = add_hidden(setup, block, "since", ROLE_HELD, number(0));
    return series->since && add_clock(setup, (Clock){block, TICK(tick_series), series->since});
}

static const OrrField point_fields[] = {
    {ORR_FIELD_AS(Point, time, ORR_FIELD_INSTANT), .required = true,
     .help = "Two points at one time are a jump"},
    {ORR_FIELD(Point, value), .unit = ORR_ANY_UNIT, .required = true, .help = "The signal then"},
    {0},
};

const OrrComponentType orr_series_type = {
    .name = "series",
    .help =
        "A measured signal, `value`. Before its first point and after its last, it is constant.",
    BLOCK_TYPE(Series, prepare_series),
    .lookahead = stays_home,
    .fields = ORR_FIELDS({ORR_LIST_FIELD(Series, points, ORR_RECORD_ITEM(Point, point_fields)),
                          .required = true, .help = "In the order of time"},
                         {ORR_CHOICE(Series, between, "linear", "hold"), .fallback = "linear",
                          .help = "What it does from one point to the next"}),
};
