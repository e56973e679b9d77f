/* Reading a component's fields into its struct, as its type's table describes them. */
#include "kernel/build/reading.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/values.h"
#include "kernel/build/paths.h"

#include <stdio.h>

bool blame_field(const OrrSetup *setup, const char *field) {
    OrrError *error = &setup->builder->error;
    if (field && setup->component->group->service) return fail_within(error, field);
    char subject[512];
    snprintf(subject, sizeof subject, "%s%s%s", path_full_name(setup->component).text,
             field ? "." : "", field ? field : "");
    return fail_within(error, subject);
}

static bool refuse_missing(const OrrField *field, OrrPlace place, OrrError *error) {
    return FAIL_INPUT(error, place, "'%s' is missing; add it%s%s%s", field->name,
                      field->help ? " (" : "", field->help ? field->help : "",
                      field->help ? ")" : "");
}

static bool names_a_field(const OrrField *fields, const OrrValue *map) {
    for (; fields->name; fields++)
        if (value_find(map, fields->name)) return true;
    return false;
}

/* Whether a map is, by its keys, one value of this field. Maps of names have any keys, so they
 * count only where `any_keys` allows it. */
static bool takes_map(const OrrField *field, const OrrValue *map, bool any_keys) {
    switch (field->kind) {
    case ORR_FIELD_DISTRIBUTION:
        return map->count == 1 && law_is_named(map->pairs[0].key);
    case ORR_FIELD_RECORD:
        return names_a_field(field->fields, map) ||
               (field->shorthand && takes_map(field->fields, map, any_keys));
    case ORR_FIELD_LIST:
        return takes_map(field->item, map, any_keys) ||
               (field->item->kind == ORR_FIELD_RECORD && value_find(map, "file"));
    case ORR_FIELD_MAP:
        return any_keys || (field->shorthand && takes_map(field->item, map, false));
    default:
        return any_keys && field->kind == ORR_FIELD_ROUTE;
    }
}

bool is_bare(const OrrField *field, const OrrValue *value) {
    if (!field->shorthand) return false;
    if (value->kind != ORR_VALUE_MAP) return true;
    if (field->kind == ORR_FIELD_MAP) return takes_map(field->item, value, false);
    return value->count && !names_a_field(field->fields, value) &&
           takes_map(field->fields, value, true);
}

static bool check_record(const Reading *record, OrrPlace place) {
    const OrrField *fields = record->field->fields;
    if (record->value &&
        (!value_expect(record->value, ORR_VALUE_MAP, "a map of fields", record->error) ||
         !value_check_keys(record->value, &fields->name, sizeof *fields, record->error)))
        return false;
    /* A record that is left out as a whole lacks nothing. */
    if (record->path && !record->value) return true;
    if (!record->path && record->setup->component->group->stand_in) return true;
    for (const OrrField *field = fields; field->name; field++)
        if (field->required && !value_find(record->value, field->name))
            return refuse_missing(field, place, record->error);
    return true;
}

Reading reading_of_member(const Reading *record, const OrrField *field) {
    Reading member = *record;
    member.field = field;
    member.name = field->name;
    member.target += field->offset;
    member.stream = hash_pair(record->stream, hash_text(field->name));
    if (!record->path) {
        member.path = field->name;
    } else if (!record->unlisted) {
        member.path = region_join(&record->setup->builder->scratch, record->path, ".", field->name);
    }
    return member;
}

static bool read_record(Reading record, OrrPlace place) {
    const OrrField *fields = record.field->fields;
    OrrPair first = {fields->name, record.value, place};
    OrrValue longhand = {ORR_VALUE_MAP, .count = 1, .pairs = &first, .place = place};
    if (record.value && is_bare(record.field, record.value)) record.value = &longhand;
    if (!check_record(&record, place)) return blame_field(record.setup, record.path);
    for (const OrrField *field = fields; field->name; field++) {
        Reading member = reading_of_member(&record, field);
        if (!member.path) return fail_memory(record.error);
        member.value = value_find(record.value, field->name);
        if (!read_field(member, place)) return false;
    }
    return true;
}

/* Each distribution in the entity gets a stream, since `prepare` may give it a law later. */
static bool add_stream(const Reading *reading) {
    const Component *component = reading->setup->component;
    size_t offset = (size_t)(reading->target - component->group->image);
    StreamDraft draft = {component->group, offset,
                         hash_pair(component->name_hash, hash_text(reading->path))};
    return ARRAY_PUSH(&reading->setup->builder->streams, draft) || fail_memory(reading->error);
}

static bool note_given(const Reading *reading) {
    if (!reading->value || reading->unlisted) return true;
    return add_spot(reading->setup, (Spot){reading->target, field_size(reading->field),
                                           reading->path, &reading->value->place});
}

bool read_field(Reading reading, OrrPlace place) {
    const OrrField *field = reading.field;
    if (field->kind == ORR_FIELD_DISTRIBUTION && !reading.shared && !add_stream(&reading))
        return false;
    if (!note_given(&reading)) return false;
    bool given = reading.value != NULL;
    if (!given && !field->fallback)
        return field->kind != ORR_FIELD_RECORD || read_record(reading, place);
    OrrValue fallback = {.text = field->fallback, .place = place};
    if (!given) {
        reading.value = &fallback;
        reading.unlisted = true;
    }
    reading.value = parameters_expand(reading.parameters, reading.value, reading.error);
    if (!reading.value) return blame_field(reading.setup, reading.path);
    if (field->kind == ORR_FIELD_RECORD) return read_record(reading, reading.value->place);
    if (field->kind == ORR_FIELD_LIST) return read_list(&reading);
    if (field->kind == ORR_FIELD_MAP) return read_map(&reading);
    measure_field(&reading);
    return read_scalar(&reading) ||
           blame_field(reading.setup,
                       given ? reading.path : phrase_format("%s (default)", reading.path).text);
}

bool read_fields(OrrSetup *setup) {
    static const OrrField no_fields[1];
    const Component *component = setup->component;
    const OrrField *fields = component->type->fields;
    Reading whole = {.setup = setup,
                     .field = &(OrrField){.fields = fields ? fields : no_fields},
                     .value = setup->fields,
                     .target = starting_struct(component),
                     .parameters = &setup->builder->model->parameters,
                     .error = &setup->builder->error};
    if (whole.value) whole.value = parameters_expand(whole.parameters, whole.value, whole.error);
    if (setup->fields && !whole.value) return blame_field(setup, NULL);
    return add_spot(setup, (Spot){whole.target, component->type->size, NULL, &component->place,
                                  .block = true}) &&
           read_record(whole, component->place);
}
