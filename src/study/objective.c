/* A formula knows no metrics, so each is replaced by its value before the formula is read. */
#include "study/objective.h"

#include "base/compiler.h"
#include "base/fail.h"
#include "base/letters.h"
#include "kernel/model.h"

#include <math.h>
#include <stdio.h>

enum { LONGEST_NAME = 511 };

typedef struct Filler {
    OrrLine formula;
    const OrrModel *model;
    const double *values; /* NULL to check the units alone */
    ARRAY(char) text;
    ARRAY(size_t) metrics;
    OrrError *error;
} Filler;

static bool append(Filler *filler, const char *text, size_t length) {
    if (!ARRAY_APPEND(&filler->text, text, length)) return fail_memory(filler->error);
    filler->text.items[filler->text.count] = '\0';
    return true;
}

/* With dots and hyphens, unless it is a number or a parameter. */
static size_t word_length(const char *text) {
    const char *end = skip_word(text + (*text == '$'));
    if (end == text) return 1;
    while (!is_digit(*text) && *text != '$' && (*end == '.' || *end == '-'))
        end = skip_word(end + 1);
    return (size_t)(end - text);
}

/* A hyphen is a minus sign unless it lies within a metric's name. */
static bool find_metric(Filler *filler, const char *word, size_t *length, size_t *metric) {
    char name[LONGEST_NAME + 1];
    snprintf(name, sizeof name, "%.*s", (int)*length, word);
    OrrPlace place = filler->formula.place;
    if (place.column) place.column += (int)(word - filler->formula.text);
    while (!orr_model_find_metric(filler->model, name, place, metric, filler->error)) {
        char *hyphen = strrchr(name, '-');
        if (!hyphen || hyphen < strchr(name, '.')) return false;
        *hyphen = '\0';
    }
    *length = strlen(name);
    return true;
}

static bool append_metric(Filler *filler, size_t metric) {
    const char *unit = orr_model_metric(filler->model, metric)->unit;
    char number[NUMBER_TEXT_SIZE];
    number_format(number, sizeof number, filler->values ? filler->values[metric] : 1, 0);
    Phrase value = phrase_format("(%s %s)", number, unit + (unit[0] == '1'));
    if (!ARRAY_PUSH(&filler->metrics, metric)) return fail_memory(filler->error);
    return append(filler, value.text, strlen(value.text));
}

static bool fill(Filler *filler) {
    bool filled = append(filler, "", 0);
    for (const char *next = filler->formula.text; filled && *next;) {
        size_t length = word_length(next);
        size_t metric = 0;
        if (length > 1 && memchr(next, '.', length)) {
            filled = find_metric(filler, next, &length, &metric) && append_metric(filler, metric);
        } else {
            filled = append(filler, next, length);
        }
        next += length;
    }
    return filled;
}

/* The caller frees the code. */
static bool compile(Filler *filler, Formula *compiled) {
    if (!fill(filler)) return false;
    OrrValue value = {
        .kind = ORR_VALUE_TEXT, .text = filler->text.items, .place = filler->formula.place};
    return formula_compile(&value, &filler->model->parameters, compiled, filler->error) ||
           (filler->metrics.count > 0 && fail_within(filler->error, "with 1 for each metric"));
}

static void release(Filler *filler, Formula *compiled) {
    free(filler->text.items);
    free(filler->metrics.items);
    free(compiled->code.items);
}

bool objective_check(OrrLine formula, const OrrModel *model, const char **unit, OrrError *error) {
    Filler filler = {formula, model, .error = error};
    Formula compiled = {0};
    bool valid = compile(&filler, &compiled);
    *unit = "";
    for (size_t i = 0; valid && i < filler.metrics.count; i++) {
        const char *own = orr_model_metric(model, filler.metrics.items[i])->unit;
        Quantity one;
        if (unit_parse(own, &one) && dimension_equal(one.dimension, compiled.dimension))
            *unit = own;
    }
    release(&filler, &compiled);
    return valid;
}

double objective_value(OrrLine formula, MetricList costs, const OrrModel *model,
                       const double *metrics) {
    double value = formula.text || costs.count == 0 ? NAN : 0;
    if (!formula.text) {
        for (size_t i = 0; i < costs.count; i++) value += metrics[costs.items[i]];
        return value;
    }
    OrrError unused;
    Filler filler = {formula, model, metrics, .error = &unused};
    Formula compiled = {0};
    if (compile(&filler, &compiled)) {
        value = wide_to_double(bytecode_run(compiled.code.items, compiled.code.count));
    }
    release(&filler, &compiled);
    return isfinite(value) ? value : NAN;
}
