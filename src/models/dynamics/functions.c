/* Blocks without a memory. Their formulas become part of whatever names them. */
#include "models/dynamics/wiring/block.h"

/* Formula */

typedef struct Function {
    OrrFormula value;
} Function;

static bool prepare_formula(OrrSetup *setup, Function *function) {
    return add_sole_output(setup, function, wired(&function->value)) != NULL;
}

const OrrComponentType orr_formula_type = {
    .name = "formula",
    .help = "Gives a name to a formula of signals and time, such as a sum, a gain or a ramp.",
    BLOCK_TYPE(Function, prepare_formula),
    .lookahead = stays_home,
    .fields = ORR_FIELDS({ORR_FIELD(Function, value), .required = true, .help = "The formula"}),
};

#define INPUT_FIELD(Type)                                                                          \
    { ORR_FIELD(Type, input), .required = true, .help = "A formula of signals" }

/* Saturation */

typedef struct Saturation {
    OrrFormula input;
    double min;
    double max;
    bool has_min;
    bool has_max;
} Saturation;

static OrrTerm make_saturation(Linker *linker, const Block *block, size_t unused) {
    (void)unused;
    const Saturation *limits = block->self;
    OrrScope *scope = linker_scope(linker);
    OrrTerm term = link_expression(linker, block, wired(&limits->input));
    if (limits->has_min)
        term = orr_combine(scope, ORR_OP_MAX, term, orr_number_term(scope, limits->min));
    if (limits->has_max)
        term = orr_combine(scope, ORR_OP_MIN, term, orr_number_term(scope, limits->max));
    return term;
}

static bool prepare_saturation(OrrSetup *setup, Saturation *limits) {
    limits->has_min = orr_is_given(setup, "min");
    limits->has_max = orr_is_given(setup, "max");
    if (!limits->has_min && !limits->has_max)
        return orr_reject(setup, NULL, "it has no limit; give `min`, `max` or both");
    if (limits->has_min && limits->has_max && limits->min > limits->max)
        return orr_reject(setup, "min", "it is above `max`; swap them");
    return add_sole_output(setup, limits, made(make_saturation, 0)) != NULL;
}

const OrrComponentType orr_saturation_type = {
    .name = "saturation",
    .help = "Its input, kept within limits, as `value`.",
    BLOCK_TYPE(Saturation, prepare_saturation),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(INPUT_FIELD(Saturation),
                         {ORR_FIELD(Saturation, min), .unit = ORR_ANY_UNIT,
                          .help = "The least value; by default none"},
                         {ORR_FIELD(Saturation, max), .unit = ORR_ANY_UNIT,
                          .help = "The greatest value; by default none"}),
};

/* Quantizer */

typedef struct Quantizer {
    OrrFormula input;
    double step;
} Quantizer;

static bool prepare_quantizer(OrrSetup *setup, Quantizer *quantizer) {
    if (quantizer->step == 0) return orr_reject(setup, "step", "it must be above 0");
    Block *block = add_sole_output(setup, quantizer, spelt(setup, "step * round(input / step)"));
    return add_hidden(setup, block, "input", ROLE_DEFINED, wired(&quantizer->input)) &&
           add_hidden(setup, block, "step", ROLE_DEFINED, number(quantizer->step));
}

const OrrComponentType orr_quantizer_type = {
    .name = "quantizer",
    .help = "Its input, rounded to the nearest multiple of a step, as `value`.",
    BLOCK_TYPE(Quantizer, prepare_quantizer),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(INPUT_FIELD(Quantizer),
                         {ORR_FIELD(Quantizer, step), .unit = ORR_ANY_UNIT, .required = true,
                          .min = "0", .help = "The distance between its values"}),
};

/* Look-up table */

typedef struct Entry {
    double x;
    double y;
} Entry;

enum { BETWEEN_LINEAR, BETWEEN_HOLD };

typedef struct Lookup {
    OrrFormula input;
    ORR_LIST_OF(Entry) points;
    int between;

    /* By the input's rank among the x: the line that holds there. */
    OrrNumbers xs;
    OrrNumbers starts;
    OrrNumbers heights;
    OrrNumbers slopes;
} Lookup;

static OrrTerm look_up(OrrScope *scope, OrrOpcode opcode, const OrrNumbers *table, OrrTerm term) {
    return orr_make_term(scope, (OrrOperation){opcode, {term}, {.table = table}});
}

static OrrTerm make_lookup(Linker *linker, const Block *block, size_t unused) {
    (void)unused;
    const Lookup *lookup = block->self;
    OrrScope *scope = linker_scope(linker);
    OrrTerm input = link_expression(linker, block, wired(&lookup->input));
    OrrTerm rank = look_up(scope, ORR_OP_RANK, &lookup->xs, input);
    OrrTerm height = look_up(scope, ORR_OP_PICK, &lookup->heights, rank);
    if (lookup->between == BETWEEN_HOLD) return height;
    OrrTerm rise = orr_combine(scope, ORR_OP_SUBTRACT, input,
                               look_up(scope, ORR_OP_PICK, &lookup->starts, rank));
    rise = orr_combine(scope, ORR_OP_MULTIPLY, rise,
                       look_up(scope, ORR_OP_PICK, &lookup->slopes, rank));
    return orr_combine(scope, ORR_OP_ADD, height, rise);
}

static bool prepare_lookup(OrrSetup *setup, Lookup *lookup) {
    const Entry *points = lookup->points.items;
    size_t count = lookup->points.count;
    if (!count) return orr_reject(setup, "points", "there are none; list x and y");
    double *starts = orr_keep(setup, 3 * (count + 1) * sizeof *starts);
    if (!starts) return false;
    double *heights = starts + count + 1;
    double *slopes = heights + count + 1;
    heights[0] = points->y;
    for (size_t i = 0; i < count; i++) {
        starts[i + 1] = points[i].x;
        heights[i + 1] = points[i].y;
        if (!i || points[i].x == points[i - 1].x) continue;
        if (points[i].x < points[i - 1].x)
            return orr_reject_at(setup, ORR_AT(points[i].x),
                                 "this x is less than the one above it; sort the points by x");
        slopes[i] = (points[i].y - points[i - 1].y) / (points[i].x - points[i - 1].x);
    }
    lookup->xs = (OrrNumbers){count, starts + 1};
    lookup->starts = (OrrNumbers){count + 1, starts};
    lookup->heights = (OrrNumbers){count + 1, heights};
    lookup->slopes = (OrrNumbers){count + 1, slopes};
    return add_sole_output(setup, lookup, made(make_lookup, 0)) != NULL;
}

static const OrrField entry_fields[] = {
    {ORR_FIELD(Entry, x), .unit = ORR_ANY_UNIT, .required = true,
     .help = "The input; two points at one x are a jump"},
    {ORR_FIELD(Entry, y), .unit = ORR_ANY_UNIT, .required = true, .help = "The value there"},
    {0},
};

const OrrComponentType orr_lookup_type = {
    .name = "lookup",
    .help = "A function of its input, given by a table, as `value`. It is constant beyond the "
            "table's ends.",
    BLOCK_TYPE(Lookup, prepare_lookup),
    .lookahead = stays_home,
    .fields = ORR_FIELDS(INPUT_FIELD(Lookup),
                         {ORR_LIST_FIELD(Lookup, points, ORR_RECORD_ITEM(Entry, entry_fields)),
                          .required = true, .help = "In the order of x"},
                         {ORR_CHOICE(Lookup, between, "linear", "hold"), .fallback = "linear",
                          .help = "What it does from one point to the next"}),
};
