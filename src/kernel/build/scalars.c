/* Reading the kinds of field that hold one value. */
#include "kernel/build/reading.h"

#include "base/coordinate.h"
#include "base/fail.h"
#include "base/hash.h"
#include "base/letters.h"
#include "base/suggest.h"
#include "base/values.h"

#include <math.h>

/* check_type has seen that a bound can be read. */
static Wide read_bound(const Reading *reading, const char *bound, double absent) {
    if (!bound) return absent;
    Wide value = 0;
    formula_evaluate(ORR_TEXT(bound), &reading->setup->builder->model->parameters,
                     reading->dimension, &value, reading->error);
    return wide_settle(value);
}

void measure_field(Reading *reading) {
    const OrrField *field = reading->field;
    find_dimension(field->kind == ORR_FIELD_INSTANT ? ORR_TICKS : field->unit, &reading->dimension);
    reading->min = read_bound(reading, field->min, -INFINITY);
    reading->max = read_bound(reading, field->max, INFINITY);
}

static bool refuse_range(const Reading *reading, bool too_small) {
    const OrrValue *value = reading->value;
    Phrase subject = value->kind == ORR_VALUE_TEXT
                         ? phrase_format("%s is", phrase_quote(value->text).text)
                         : phrase_format("the distribution's values can be");
    return FAIL_INPUT(reading->error, value->place, "%s too %s; the field must be at %s %s",
                      subject.text, too_small ? "small" : "large", too_small ? "least" : "most",
                      too_small ? reading->field->min : reading->field->max);
}

static bool store_ticks(const Reading *reading, Wide seconds) {
    return seconds_to_ticks(seconds, reading->setup->builder->model->exact_ticks_per_second,
                            reading->value->place, (OrrTime *)reading->target, reading->error);
}

bool store_quantity(const Reading *reading, Wide quantity) {
    const OrrField *field = reading->field;
    Wide settled = wide_settle(quantity);
    if (settled < reading->min || settled > reading->max)
        return refuse_range(reading, settled < reading->min);
    if (field->kind == ORR_FIELD_NUMBER) {
        if (is_in_ticks(field->unit))
            quantity *= reading->setup->builder->model->exact_ticks_per_second;
        *(double *)reading->target = wide_to_double(quantity);
        return true;
    }
    if (field->kind == ORR_FIELD_INSTANT || is_in_ticks(field->unit))
        return store_ticks(reading, quantity);
    return quantity_to_integer(quantity, reading->value, (int64_t *)reading->target,
                               reading->error);
}

static bool is_unlimited(const char *text) { return text && strcmp(text, "unlimited") == 0; }

static bool read_quantity(const Reading *reading) {
    if (reading->field->kind == ORR_FIELD_INTEGER && is_unlimited(reading->field->fallback) &&
        is_unlimited(reading->value->text)) {
        *(int64_t *)reading->target = INT64_MAX;
        return true;
    }
    Wide quantity;
    const char *hemispheres = reading->field->hemispheres;
    if (hemispheres && reading->value->kind == ORR_VALUE_TEXT &&
        coordinate_is_meant(reading->value->text))
        return coordinate_read(reading->value, hemispheres, &quantity, reading->error) &&
               store_quantity(reading, quantity);
    return formula_evaluate(reading->value, reading->parameters, reading->dimension, &quantity,
                            reading->error) &&
           store_quantity(reading, quantity);
}

bool store_date(const Reading *reading, const Date *date) {
    Date meant = *date;
    meant.day += reading->field->end_of_day && !date->has_time;
    return time_of_date(reading->setup->builder->model, &meant, reading->value,
                        (OrrTime *)reading->target, reading->error);
}

static bool read_instant(const Reading *reading) {
    const OrrValue *value = reading->value;
    if (!value_expect(value, ORR_VALUE_TEXT, "a date such as 2027-03-01, or a time such as 3 d",
                      reading->error))
        return false;
    if (!date_is_meant(value->text)) return read_quantity(reading);
    Date date;
    return read_written_date(value, &date, reading->error) && store_date(reading, &date);
}

static bool read_time_of_day(const Reading *reading) {
    Wide second;
    return date_read_time_of_day(reading->value, &second, reading->error) &&
           store_ticks(reading, second);
}

static bool read_weekdays(const Reading *reading) {
    const OrrValue *value = reading->value;
    int64_t *days = (int64_t *)reading->target;
    if (value->kind != ORR_VALUE_LIST) return date_read_weekdays(value, days, reading->error);
    for (size_t i = 0; i < value->count; i++) {
        const OrrValue *item =
            parameters_expand(reading->parameters, value->items[i], reading->error);
        if (!item || !date_read_weekdays(item, days, reading->error)) return false;
    }
    return true;
}

static bool is_word(const char *text, const char *word) {
    for (; *word; text++, word++)
        if (fold_case(*text) != *word) return false;
    return !*text;
}

bool read_truth(const OrrValue *value, const Parameters *parameters, bool *truth, OrrError *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    if (!value_expect(value, ORR_VALUE_TEXT, "true or false", error)) return false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *truth = i % 2;
        if (is_word(value->text, words[i])) return true;
    }
    Wide number = -1;
    if (!formula_evaluate(value, parameters, DIMENSION_PLAIN, &number, error) &&
        strchr(value->text, '$'))
        return false;
    *error = (OrrError){0};
    *truth = number == 1;
    return number == 0 || number == 1 ||
           FAIL_INPUT(error, value->place, "%s is not a truth value; write true or false",
                      phrase_quote(value->text).text);
}

static bool read_text(const Reading *reading) {
    const char *wanted = reading->field->kind == ORR_FIELD_FORMULA ? "a formula" : "plain text";
    if (!value_expect(reading->value, ORR_VALUE_TEXT, wanted, reading->error)) return false;
    const char *text = reading->value->text;
    text = region_copy(&reading->setup->builder->model->region, text, strlen(text) + 1);
    *(const char **)reading->target = text;
    return text || fail_memory(reading->error);
}

static bool read_choice(const Reading *reading) {
    const OrrValue *value = reading->value;
    const char *const *choices = reading->field->choices;
    if (!value_expect(value, ORR_VALUE_TEXT, "one word", reading->error)) return false;
    for (int i = 0; choices[i]; i++) {
        *(int *)reading->target = i;
        if (strcmp(choices[i], value->text) == 0) return true;
        if (reading->unlisted && is_word(value->text, choices[i])) return true;
    }
    Suggestion suggestion = {.wanted = value->text};
    for (; *choices; choices++) suggestion_offer(&suggestion, *choices);
    return FAIL_INPUT(reading->error, value->place, "%s is not a choice here; %s",
                      phrase_quote(value->text).text, suggestion_text(&suggestion));
}

void aim_law_reader(const Reading *reading) {
    LawReader *laws = &reading->setup->builder->laws;
    laws->dimension = reading->dimension;
    laws->never_negative = reading->field->min
                               ? reading->min >= 0
                               : dimension_equal(reading->dimension, DIMENSION_TIME);
}

bool store_law(const Reading *reading, const OrrLaw *law) {
    if (!law) return false;
    OrrDistribution *distribution = (OrrDistribution *)reading->target;
    distribution->law = law;
    reading->setup->builder->model->random |= law_is_random(law);
    /* On a side without an end, the mean stands in for it. */
    if ((isfinite(law->least) ? law->least : law->mean) < (double)reading->min)
        return refuse_range(reading, true);
    if ((isfinite(law->greatest) ? law->greatest : law->mean) > (double)reading->max)
        return refuse_range(reading, false);
    return !reading->shared || share_distribution(reading->setup, distribution, reading->stream);
}

static bool read_links(const Reading *reading) {
    const OrrField *field = reading->field;
    OrrRoute route = {1, (OrrLink *)reading->target};
    if (field->kind == ORR_FIELD_LINK) {
        if (!read_link(reading->setup, reading->value, field->event, (OrrLink *)reading->target))
            return false;
    } else {
        if (!read_route(reading->setup, reading->value, field->event, &route)) return false;
        *(OrrRoute *)reading->target = route;
    }
    OrrBuilder *builder = reading->setup->builder;
    OrrEdge edge = {reading->setup->component->index, .label = reading->name,
                    .flow = field->event || field->kind == ORR_FIELD_ROUTE};
    for (size_t i = 0; i < route.count; i++) {
        edge.to = orr_linked_index(reading->setup, &route.links[i]);
        if (!add_edge(builder, edge)) return false;
    }
    return true;
}

bool read_scalar(const Reading *reading) {
    switch (reading->field->kind) {
    case ORR_FIELD_BOOLEAN:
        return read_truth(reading->value, reading->parameters, (bool *)reading->target,
                          reading->error);
    case ORR_FIELD_TEXT:
    case ORR_FIELD_FORMULA:
        return read_text(reading);
    case ORR_FIELD_CHOICE:
        return read_choice(reading);
    case ORR_FIELD_DISTRIBUTION:
        aim_law_reader(reading);
        return store_law(reading, law_read(&reading->setup->builder->laws, reading->value));
    case ORR_FIELD_LINK:
    case ORR_FIELD_ROUTE:
        return read_links(reading);
    case ORR_FIELD_INSTANT:
        return read_instant(reading);
    case ORR_FIELD_TIME_OF_DAY:
        return read_time_of_day(reading);
    case ORR_FIELD_WEEKDAYS:
        return read_weekdays(reading);
    default:
        return read_quantity(reading);
    }
}
