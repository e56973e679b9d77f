/* Linear systems: x' = A x + B u and y = C x + D u, or a transfer function. */
#include "models/dynamics/names.h"
#include "models/dynamics/transfer.h"

typedef ORR_LIST_OF(OrrNumbers) Matrix;

typedef struct Linear {
    OrrNumbers numerator;
    OrrNumbers denominator;
    Matrix a;
    Matrix b;
    Matrix c;
    Matrix d;
    ORR_LIST_OF(OrrFormula) input;
    Names outputs;
    ORR_LIST_OF(OrrFormula) initial;
    double tolerance;

    size_t order;
    size_t output_count;
    double *rows; /* (A B), and then (C D) */
} Linear;

static size_t width_of(const Linear *linear) { return linear->order + linear->input.count; }

/* The block's first outputs are the states and the inputs. */
static OrrTerm make_row(Linker *linker, const Block *block, size_t index) {
    const Linear *linear = block->self;
    OrrScope *scope = linker_scope(linker);
    const double *row = linear->rows + index * width_of(linear);
    OrrTerm sum = orr_number_term(scope, 0);
    for (size_t j = 0; j < width_of(linear); j++) {
        if (row[j] == 0) continue;
        OrrTerm term = link_output(linker, block->outputs.items[j]);
        term = orr_combine(scope, ORR_OP_MULTIPLY, orr_number_term(scope, row[j]), term);
        sum = orr_combine(scope, ORR_OP_ADD, sum, term);
    }
    return sum;
}

static bool make_rows(OrrSetup *setup, Linear *linear) {
    linear->rows =
        orr_keep(setup, (linear->order + linear->output_count) * width_of(linear) * sizeof(double));
    return linear->rows != NULL;
}

/* The observable canonical form, whose first state is the output, less what passes straight
 * through. */
static bool realize(OrrSetup *setup, Linear *linear) {
    Transfer transfer;
    if (linear->input.count != 1)
        return orr_reject(setup, "input", "a transfer function has one input");
    if (!read_transfer(setup, linear->numerator, linear->denominator, &transfer)) return false;
    size_t order = linear->order = transfer.order;
    linear->output_count = 1;
    if (!make_rows(setup, linear)) return false;
    double *row = linear->rows;
    for (size_t i = 1; i <= order; i++, row += order + 1) {
        row[0] = -transfer.denominator[i];
        row[i] = 1;
        row[order] = transfer.numerator[i] - transfer.denominator[i] * transfer.numerator[0];
    }
    row[0] = 1;
    row[order] = transfer.numerator[0];
    return true;
}

/* A plain list may stand for a single row. */
static bool is_one_row(const Matrix *matrix, size_t columns) {
    bool plain = matrix->count == columns;
    for (size_t i = 0; plain && i < matrix->count; i++) plain = matrix->items[i].count == 1;
    return plain;
}

static bool copy_matrix(OrrSetup *setup, const Linear *linear, const Matrix *matrix, size_t rows,
                        size_t columns, double *corner) {
    bool plain = rows == 1 && is_one_row(matrix, columns);
    bool fits = matrix->count == rows;
    for (size_t i = 0; fits && i < rows; i++) fits = matrix->items[i].count == columns;
    if (!fits && !plain)
        return orr_reject_at(
            setup, ORR_AT(*matrix),
            "it must be %zu by %zu, since there are %zu states, %zu inputs and %zu "
            "outputs; write a list of rows",
            rows, columns, linear->order, linear->input.count, linear->output_count);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j++)
            corner[i * width_of(linear) + j] =
                plain ? matrix->items[j].items[0] : matrix->items[i].items[j];
    return true;
}

static bool read_matrices(OrrSetup *setup, Linear *linear) {
    size_t order = linear->order = linear->a.count;
    size_t inputs = linear->input.count;
    if (!linear->c.count)
        return orr_reject(setup, NULL, "'c' is missing; give the outputs' matrix");
    if (!linear->b.count && orr_is_given(setup, "input"))
        return orr_reject(setup, NULL, "'b' is missing; give the inputs' matrix");
    size_t outputs = linear->output_count = is_one_row(&linear->c, order) ? 1 : linear->c.count;
    if (!make_rows(setup, linear)) return false;
    double *lower = linear->rows + order * width_of(linear);
    return copy_matrix(setup, linear, &linear->a, order, order, linear->rows) &&
           (!linear->b.count ||
            copy_matrix(setup, linear, &linear->b, order, inputs, linear->rows + order)) &&
           copy_matrix(setup, linear, &linear->c, outputs, order, lower) &&
           (!linear->d.count ||
            copy_matrix(setup, linear, &linear->d, outputs, inputs, lower + order));
}

static bool add_outputs(OrrSetup *setup, const Linear *linear, Block *block) {
    size_t count = linear->output_count;
    if (linear->outputs.count && linear->outputs.count != count)
        return orr_reject(setup, "outputs", "there are %zu outputs; give as many names", count);
    for (size_t i = 0; i < count; i++) {
        OrrOutput output = {.name = count == 1 ? "y" : keep_text(setup, "y%zu", i + 1),
                            ROLE_DEFINED,
                            .offered = true,
                            .value = made(make_row, linear->order + i)};
        if (linear->outputs.count) {
            output.name = linear->outputs.items[i];
            output.spot = ORR_AT(linear->outputs.items[i]);
            if (!check_local_name(setup, output.spot, output.name)) return false;
        }
        if (!add_output(setup, block, output)) return false;
    }
    return true;
}

static bool prepare(OrrSetup *setup, Linear *linear) {
    bool has_matrix = linear->a.count || linear->b.count || linear->c.count || linear->d.count;
    if (has_matrix
            ? !linear->a.count || linear->denominator.count || orr_is_given(setup, "numerator")
            : !linear->denominator.count)
        return orr_reject(
            setup, NULL,
            "give either `numerator` and `denominator`, or the matrices `a`, `b` and `c`");
    Block *block = open_block(setup, linear);
    if (!block || !(has_matrix ? read_matrices : realize)(setup, linear)) return false;
    if (linear->initial.count && linear->initial.count != linear->order)
        return orr_reject(setup, "initial", "there are %zu states; give as many values",
                          linear->order);
    block->exact = true;
    block->tolerance = linear->tolerance;
    for (size_t i = 0; i < linear->order; i++) {
        OrrOutput state = {.name = keep_text(setup, "x%zu", i + 1),
                           ROLE_STATE,
                           .offered = true,
                           .unlisted = true,
                           .value = made(make_row, i)};
        if (linear->initial.count) state.initial = wired(&linear->initial.items[i]);
        if (!add_output(setup, block, state)) return false;
    }
    for (size_t i = 0; i < linear->input.count; i++)
        if (!add_hidden(setup, block, keep_text(setup, "input[%zu]", i), ROLE_DEFINED,
                        wired(&linear->input.items[i])))
            return false;
    return add_outputs(setup, linear, block);
}

#define MATRIX_FIELD(member) ORR_LIST_FIELD(Linear, member, ORR_LIST_ITEM(ORR_ITEM(double)))

const OrrComponentType orr_linear_type = {
    .name = "linear",
    .help = "A linear system, from a transfer function or from matrices. It reports its outputs: "
            "`y`, or `y1`, `y2` and so on.",
    BLOCK_TYPE(Linear, prepare),
    .lookahead = stays_home,
    .fields =
        ORR_FIELDS({NUMBERS_FIELD(Linear, numerator), .fallback = "1",
                    .help = "Coefficients, from the highest power of s"},
                   {NUMBERS_FIELD(Linear, denominator), .help = "The same"},
                   {MATRIX_FIELD(a), .help = "The rows of A in x' = A x + B u"},
                   {MATRIX_FIELD(b), .help = "The rows of B"},
                   {MATRIX_FIELD(c), .help = "The rows of C in y = C x + D u"},
                   {MATRIX_FIELD(d), .help = "The rows of D; by default 0"},
                   {ORR_LIST_FIELD(Linear, input, ORR_ITEM(OrrFormula)), .fallback = "0",
                    .help = "A formula of signals for each input"},
                   {ORR_LIST_FIELD(Linear, outputs, ORR_ITEM(const char *)),
                    .help = "Other names for the outputs"},
                   {ORR_LIST_FIELD(Linear, initial, ORR_ITEM(OrrFormula)),
                    .help = "The states at the start; by default 0"},
                   {ORR_FIELD(Linear, tolerance), .fallback = "1e-9", .min = "1e-14", .max = "0.1",
                    .help = "The relative error of one step, where it cannot be stepped exactly"}),
};
