/* Reading a component's fields into its struct, as its type's table describes them. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/letters.h"
#include "base/suggest.h"
#include "base/values.h"
#include "kernel/build/paths.h"

#include <math.h>
#include <stdio.h>

/* One field of one component, and what was written for it. */
typedef struct Reading {
    OrrSetup *setup;
    const OrrField *field;
    const char *path; /* "failures.after" */
    const OrrValue *value;
    unsigned char *target;
    Dimension dimension;
    const Parameters *parameters;
    OrrError *error;
} Reading;

bool blame_field(const OrrSetup *setup, const char *field) {
    OrrError *error = &setup->builder->error;
    char subject[512];
    snprintf(subject, sizeof subject, "%s%s%s", path_full_name(setup->component).text,
             field ? "." : "", field ? field : "");
    return fail_within(error, subject);
}

/* check_type has seen that a bound can be read. */
static Wide read_bound(const Reading *reading, const char *bound, double absent) {
    Wide value = absent;
    if (bound)
        formula_evaluate(ORR_TEXT(bound), reading->parameters, reading->dimension, &value,
                         reading->error);
    return wide_settle(value);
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

static bool read_quantity(const Reading *reading, Wide *quantity) {
    if (!formula_evaluate(reading->value, reading->parameters, reading->dimension, quantity,
                          reading->error))
        return false;
    Wide settled = wide_settle(*quantity);
    if (settled < read_bound(reading, reading->field->min, -INFINITY))
        return refuse_range(reading, true);
    return settled <= read_bound(reading, reading->field->max, INFINITY) ||
           refuse_range(reading, false);
}

static bool read_number(const Reading *reading) {
    Wide quantity;
    if (!read_quantity(reading, &quantity)) return false;
    if (is_in_ticks(reading->field->unit))
        quantity *= reading->setup->builder->model->exact_ticks_per_second;
    *(double *)reading->target = wide_to_double(quantity);
    return true;
}

static bool is_unlimited(const char *text) { return text && strcmp(text, "unlimited") == 0; }

static bool read_integer(const Reading *reading) {
    Wide quantity;
    int64_t *target = (int64_t *)reading->target;
    if (is_unlimited(reading->field->fallback) && is_unlimited(reading->value->text)) {
        *target = INT64_MAX;
        return true;
    }
    if (!read_quantity(reading, &quantity)) return false;
    if (!is_in_ticks(reading->field->unit))
        return quantity_to_integer(quantity, reading->value, target, reading->error);
    return seconds_to_ticks(quantity, reading->setup->builder->model->exact_ticks_per_second,
                            reading->value->place, target, reading->error);
}

static bool is_word(const char *text, const char *word) {
    for (; *word; text++, word++)
        if (fold_case(*text) != *word) return false;
    return !*text;
}

static bool read_boolean(const Reading *reading) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    const OrrValue *value = reading->value;
    bool *target = (bool *)reading->target;
    if (!value_expect(value, ORR_VALUE_TEXT, "true or false", reading->error)) return false;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        *target = i % 2;
        if (is_word(value->text, words[i])) return true;
    }
    Wide truth = -1;
    if (!formula_evaluate(value, reading->parameters, DIMENSION_PLAIN, &truth, reading->error) &&
        strchr(value->text, '$'))
        return false;
    *reading->error = (OrrError){0};
    *target = truth == 1;
    return truth == 0 || truth == 1 ||
           FAIL_INPUT(reading->error, value->place, "%s is not a truth value; write true or false",
                      phrase_quote(value->text).text);
}

static bool read_text(const Reading *reading) {
    if (!value_expect(reading->value, ORR_VALUE_TEXT, "plain text", reading->error)) return false;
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
    }
    Suggestion suggestion = {.wanted = value->text};
    for (; *choices; choices++) suggestion_offer(&suggestion, *choices);
    return FAIL_INPUT(reading->error, value->place, "%s is not a choice here; %s",
                      phrase_quote(value->text).text, suggestion_text(&suggestion));
}

static bool read_distribution(const Reading *reading) {
    OrrBuilder *builder = reading->setup->builder;
    const OrrField *field = reading->field;
    double min = wide_to_double(read_bound(reading, field->min, -INFINITY));
    double max = wide_to_double(read_bound(reading, field->max, INFINITY));
    builder->laws.dimension = reading->dimension;
    builder->laws.never_negative =
        field->min ? min >= 0 : dimension_equal(reading->dimension, DIMENSION_TIME);
    const OrrLaw *law = law_read(&builder->laws, reading->value);
    if (!law) return false;
    ((OrrDistribution *)reading->target)->law = law;
    builder->model->random |= law_is_random(law);
    /* On a side without an end, the mean stands in for it. */
    if ((isfinite(law->least) ? law->least : law->mean) < min) return refuse_range(reading, true);
    return (isfinite(law->greatest) ? law->greatest : law->mean) <= max ||
           refuse_range(reading, false);
}

static bool read_value(const Reading *reading) {
    const OrrField *field = reading->field;
    switch (field->kind) {
    case ORR_FIELD_NUMBER:
        return read_number(reading);
    case ORR_FIELD_INTEGER:
        return read_integer(reading);
    case ORR_FIELD_BOOLEAN:
        return read_boolean(reading);
    case ORR_FIELD_TEXT:
        return read_text(reading);
    case ORR_FIELD_CHOICE:
        return read_choice(reading);
    case ORR_FIELD_DISTRIBUTION:
        return read_distribution(reading);
    case ORR_FIELD_LINK:
        return read_link(reading->setup, reading->value, field->event, (OrrLink *)reading->target);
    default:
        return read_route(reading->setup, reading->value, field->event,
                          (OrrRoute *)reading->target);
    }
}

/* Every distribution gets a stream, since `prepare` may give a law to one that was left out. */
static bool add_stream(const Reading *reading) {
    const Component *component = reading->setup->component;
    size_t offset = (size_t)(reading->target - component->group->image);
    StreamSlot slot = {offset + offsetof(OrrDistribution, stream),
                       hash_pair(component->name_hash, hash_text(reading->path))};
    return ARRAY_PUSH(&reading->setup->builder->streams, slot) || fail_memory(reading->error);
}

static bool read_record(Reading record, const OrrField *fields, OrrPlace place);

static bool read_field(Reading reading, OrrPlace place) {
    const OrrField *field = reading.field;
    if (field->kind == ORR_FIELD_RECORD)
        return read_record(reading, field->fields, reading.value ? reading.value->place : place);
    if (field->kind == ORR_FIELD_DISTRIBUTION && !add_stream(&reading)) return false;
    if (!reading.value && !field->fallback) return true;
    OrrValue fallback = {.text = field->fallback, .place = place};
    bool given = reading.value != NULL;
    reading.value =
        parameters_expand(reading.parameters, given ? reading.value : &fallback, reading.error);
    find_dimension(field->unit, &reading.dimension);
    if (reading.value && read_value(&reading)) return true;
    return blame_field(reading.setup,
                       given ? reading.path : phrase_format("%s (default)", reading.path).text);
}

static bool check_record(Reading *record, const OrrField *fields, OrrPlace place) {
    if (record->value) {
        record->value = parameters_expand(record->parameters, record->value, record->error);
        if (!record->value ||
            !value_expect(record->value, ORR_VALUE_MAP, "a map of fields", record->error) ||
            !value_check_keys(record->value, &fields->name, sizeof *fields, record->error))
            return false;
    }
    /* A record that is left out as a whole lacks nothing. */
    if (record->path && !record->value) return true;
    for (const OrrField *field = fields; field->name; field++)
        if (field->required && !value_find(record->value, field->name))
            return FAIL_INPUT(record->error, place, "'%s' is missing; add it%s%s%s", field->name,
                              field->help ? " (" : "", field->help ? field->help : "",
                              field->help ? ")" : "");
    return true;
}

static bool read_record(Reading record, const OrrField *fields, OrrPlace place) {
    if (!check_record(&record, fields, place)) return blame_field(record.setup, record.path);
    for (const OrrField *field = fields; field->name; field++) {
        Reading member = record;
        member.field = field;
        member.value = value_find(record.value, field->name);
        member.target += field->offset;
        member.path = record.path ? region_format(&record.setup->builder->scratch, "%s.%s",
                                                  record.path, field->name)
                                  : field->name;
        if (!member.path) return fail_memory(record.error);
        if (!read_field(member, place)) return false;
    }
    return true;
}

bool read_fields(OrrSetup *setup) {
    static const OrrField no_fields[1];
    const Component *component = setup->component;
    Reading whole = {.setup = setup,
                     .value = setup->fields,
                     .target = starting_struct(component),
                     .parameters = &setup->builder->model->parameters,
                     .error = &setup->builder->error};
    const OrrField *fields = component->type->fields;
    return read_record(whole, fields ? fields : no_fields, component->place);
}
