/* A sampled transfer function in z, in the transposed direct form. */
#include "models/dynamics/transfer.h"
#include "models/dynamics/wiring/block.h"

typedef struct Discrete {
    OrrFormula input;
    OrrTime every;
    OrrTime first;
    OrrNumbers numerator;
    OrrNumbers denominator;

    Transfer transfer;
    const OrrSignal *signal;
    OrrOutput *output;
    double *memory; /* one more than the order; the last stays 0 */
} Discrete;

static void remember(Discrete *filter, double input, double output) {
    const Transfer *transfer = &filter->transfer;
    for (size_t i = 1; i <= transfer->order; i++)
        filter->memory[i - 1] =
            filter->memory[i] + transfer->numerator[i] * input - transfer->denominator[i] * output;
}

static bool passes_through(const Discrete *filter) { return filter->transfer.numerator[0] != 0; }

static OrrTime put_out(OrrContext *sim, Discrete *filter) {
    if (!filter->memory)
        filter->memory = orr_allocate(sim, (filter->transfer.order + 1) * sizeof(double));
    if (orr_now(sim) < filter->first) return filter->first;
    double output = filter->memory[0];
    if (passes_through(filter)) {
        double input = orr_read_signal(sim, filter->signal);
        output += filter->transfer.numerator[0] * input;
        remember(filter, input, output);
    }
    orr_set_output(sim, filter->output, output);
    return next_tick(sim, filter->every);
}

/* An input that does not pass through is read last, so it may depend on this tick's output. */
static OrrTime take_in(OrrContext *sim, Discrete *filter) {
    if (orr_now(sim) < filter->first) return filter->first;
    remember(filter, orr_read_signal(sim, filter->signal), filter->memory[0]);
    return next_tick(sim, filter->every);
}

static bool prepare(OrrSetup *setup, Discrete *filter) {
    if (!filter->every) return orr_reject(setup, "every", "it must be at least one tick");
    if (!read_transfer(setup, filter->numerator, filter->denominator, &filter->transfer))
        return false;
    Block *block = open_block(setup, filter);
    OrrOutput output = {.name = SOLE_OUTPUT, .offered = true};
    if (passes_through(filter)) output.value = wired(&filter->input);
    filter->output = add_output(setup, block, output);
    filter->signal = add_signal(setup, block, wired(&filter->input));
    return filter->output && filter->signal &&
           add_clock(setup, (Clock){block, TICK(put_out), filter->output}) &&
           (passes_through(filter) || add_clock(setup, (Clock){block, TICK(take_in)}));
}

const OrrComponentType orr_discrete_type = {
    .name = "discrete",
    .help = "Samples its input, filters it by a transfer function in z and holds the result, as "
            "`value`. By default it just samples and holds.",
    BLOCK_TYPE(Discrete, prepare),
    .lookahead = stays_home,
    .fields =
        ORR_FIELDS({ORR_FIELD(Discrete, input), .required = true, .help = "A formula of signals"},
                   {ORR_FIELD(Discrete, every), .unit = ORR_TICKS, .required = true, .min = "0",
                    .help = "The sampling period"},
                   {ORR_FIELD(Discrete, first), .unit = ORR_TICKS, .fallback = "0", .min = "0",
                    .help = "The first sample; the value is 0 before"},
                   {NUMBERS_FIELD(Discrete, numerator), .fallback = "1",
                    .help = "Coefficients, from the highest power of z"},
                   {NUMBERS_FIELD(Discrete, denominator), .fallback = "1", .help = "The same"}),
};
