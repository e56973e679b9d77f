/* A JSON Schema for scenarios. It accepts all that Orrery does, and refuses what a schema can tell
 * to be wrong. Jansson's functions take NULL for a value, and then fail, so one check suffices. */
#include "base/fail.h"
#include "kernel/random/law.h"
#include "scenario/scenario.h"

#include <jansson.h>

static json_t *refer(const char *name) {
    return json_pack("{s:s+}", "$ref", "#/definitions/", name);
}

static json_t *either(json_t *first, json_t *second) {
    return json_pack("{s:[oo]}", "anyOf", first, second);
}

/* `$name` may stand for a value of any shape. */
static json_t *or_parameter(json_t *schema) { return either(schema, refer("parameter")); }

/* A section whose lines have all been commented out is empty. */
static json_t *or_blank(json_t *schema) {
    return either(schema, json_pack("{s:s}", "type", "null"));
}

static json_t *list_of(json_t *item) {
    return json_pack("{s:s,s:o}", "type", "array", "items", item);
}

static json_t *map_of(json_t *item) {
    return json_pack("{s:s,s:o}", "type", "object", "additionalProperties", item);
}

static json_t *one_or_list(json_t *item) { return either(list_of(json_incref(item)), item); }

static json_t *record(json_t *properties, json_t *required) {
    return json_pack("{s:s,s:o,s:o,s:b}", "type", "object", "properties", properties, "required",
                     required, "additionalProperties", false);
}

/* Draft 7 ignores whatever stands beside a reference. */
static json_t *described(const char *help, json_t *schema) {
    return json_pack("{s:s*,s:[o]}", "description", help, "allOf", schema);
}

/* Appends to an array or sets a member of an object. Gives up the container on a failure. */
static json_t *with(json_t *container, const char *key, json_t *value) {
    if (!(key ? json_object_set_new(container, key, value)
              : json_array_append_new(container, value)))
        return container;
    json_decref(container);
    return NULL;
}

static json_t *describe_value(const OrrField *field);

static json_t *describe_fields(const OrrField *fields, json_t *properties) {
    json_t *required = json_array();
    for (; fields && fields->name; fields++) {
        properties =
            with(properties, fields->name, described(fields->help, describe_value(fields)));
        if (fields->required) required = with(required, NULL, json_string(fields->name));
    }
    return record(properties, required);
}

static json_t *describe_choice(const char *const *choices) {
    json_t *words = json_array();
    for (; *choices; choices++) words = with(words, NULL, json_string(*choices));
    /* Some readers of YAML take `no` or `1` for something else than text. */
    return either(json_pack("{s:o}", "enum", words),
                  json_pack("{s:[ss]}", "type", "boolean", "number"));
}

static json_t *describe_shape(const OrrField *field) {
    bool needs_unit = field->unit && *field->unit && strcmp(field->unit, ORR_ANY_UNIT) != 0;
    const char *amount = needs_unit && !field->hemispheres ? "quantity" : "number";
    switch (field->kind) {
    case ORR_FIELD_NUMBER:
    case ORR_FIELD_INTEGER:
        return refer(amount);
    case ORR_FIELD_DISTRIBUTION:
        return either(refer(amount), refer("distribution"));
    case ORR_FIELD_CHOICE:
        return describe_choice(field->choices);
    case ORR_FIELD_ROUTE:
        return either(one_or_list(refer("text")), map_of(refer("number")));
    case ORR_FIELD_WEEKDAYS:
        return one_or_list(refer("text"));
    case ORR_FIELD_RECORD:
        return describe_fields(field->fields, json_object());
    case ORR_FIELD_LIST:
        return one_or_list(describe_value(field->item));
    case ORR_FIELD_MAP:
        return map_of(describe_value(field->item));
    default:
        return refer("text");
    }
}

static json_t *describe_value(const OrrField *field) {
    json_t *schema = describe_shape(field);
    if (field->item && field->item->kind == ORR_FIELD_RECORD)
        schema = either(schema, refer("table"));
    if (field->shorthand && (field->item || field->fields))
        schema = either(schema, describe_value(field->item ? field->item : field->fields));
    return or_parameter(schema);
}

static json_t *describe_component(const OrrComponentType *const *types) {
    json_t *cases = json_array();
    for (; *types; types++) {
        const OrrComponentType *type = *types;
        json_t *test = json_pack("{s:{s:{s:s}},s:[s]}", "properties", "type", "const", type->name,
                                 "required", "type");
        json_t *own = json_pack("{s:{s:s*}}", "type", "description", type->help);
        cases =
            with(cases, NULL,
                 json_pack("{s:o,s:o}", "if", test, "then", describe_fields(type->fields, own)));
    }
    return json_pack("{s:s,s:[s],s:{s:o},s:o}", "type", "object", "required", "type", "properties",
                     "type", either(refer("known_type"), refer("text")), "allOf", cases);
}

static json_t *describe_type_names(const OrrComponentType *const *types) {
    json_t *names = json_array();
    for (; *types; types++) names = with(names, NULL, json_string((*types)->name));
    return or_parameter(json_pack("{s:o}", "enum", names));
}

static json_t *texts_under(const char *const *keys, const char *required) {
    json_t *properties = json_object();
    for (; *keys; keys++)
        properties = with(properties, *keys, or_blank(one_or_list(refer("text"))));
    return record(properties, json_pack("[s]", required));
}

static json_t *describe_distribution(void) {
    json_t *properties = json_object();
    for (size_t i = 0; law_family(i).name; i++) {
        LawFamily family = law_family(i);
        json_t *value = list_of(refer("number"));
        if (family.arguments) {
            value = with(value, "minItems", json_integer((json_int_t)family.arguments));
            value = with(value, "maxItems", json_integer((json_int_t)family.arguments));
        }
        if (family.arguments == 1) value = either(refer("number"), value);
        if (!family.arguments) value = either(value, map_of(refer("text")));
        properties = with(properties, family.name, described(family.form, or_parameter(value)));
    }
    json_t *schema = with(record(properties, json_array()), "minProperties", json_integer(1));
    return with(schema, "maxProperties", json_integer(1));
}

static json_t *describe_table(void) {
    json_t *order = describe_choice((const char *[]){"day-first", "month-first", NULL});
    json_t *mark = describe_choice((const char *[]){"point", "comma", NULL});
    return record(json_pack("{s:o,s:o,s:o,s:o,s:o}", "file", refer("text"), "columns",
                            or_parameter(map_of(refer("text"))), "dates", or_parameter(order),
                            "decimal", or_parameter(mark), "ignore",
                            either(refer("text"), json_pack("{s:s}", "type", "array"))),
                  json_pack("[s]", "file"));
}

static json_t *define(const OrrComponentType *const *types) {
    json_t *all = json_object();
    all = with(all, "text", json_pack("{s:[sss]}", "type", "string", "number", "boolean"));
    all = with(all, "number", json_pack("{s:[ss]}", "type", "string", "number"));
    all = with(all, "quantity",
               either(json_pack("{s:s}", "type", "string"), json_pack("{s:i}", "const", 0)));
    all = with(all, "parameter", json_pack("{s:s,s:s}", "type", "string", "pattern", "^\\$"));
    all = with(all, "distribution", describe_distribution());
    all = with(all, "table", describe_table());
    all = with(all, "known_type", describe_type_names(types));
    all = with(all, "components", or_parameter(map_of(or_parameter(describe_component(types)))));
    return with(all, "known_components",
                json_pack("{s:{s:{s:o}}}", "additionalProperties", "properties", "type",
                          refer("known_type")));
}

static json_t *any_map(void) { return json_pack("{s:[ss]}", "type", "object", "null"); }

static json_t *describe_include(void) {
    json_t *keys = json_pack("{s:o,s:o,s:o,s:o,s:o,s:o}", "file", refer("text"), "parameters",
                             any_map(), "count", refer("number"), "repeat", refer("number"),
                             "first", any_map(), "last", any_map());
    json_t *entry = either(refer("text"), record(keys, json_pack("[s]", "file")));
    json_t *listed = list_of(json_incref(entry));
    return either(refer("text"), either(listed, map_of(entry)));
}

/* A link needs only the fields that other sites depend on, so none is required. */
static json_t *describe_federation(void) {
    json_t *link = json_pack("{s:s,s:[s]}", "type", "object", "required", "type");
    json_t *credentials =
        json_pack("{s:o,s:o}", "password_file", refer("text"), "trust", refer("text"));
    json_t *keys = json_object();
    keys = with(keys, "name", described("The federation's name at the RTI.", refer("text")));
    keys = with(keys, "version",
                described("Sites refuse another version than theirs.", refer("text")));
    keys = with(keys, "federates",
                described("Federates that run several entities, or have other names.",
                          or_blank(map_of(one_or_list(refer("text"))))));
    keys = with(keys, "links",
                described("The components that other federates send to, as ENTITY.COMPONENT.",
                          or_blank(map_of(or_parameter(link)))));
    keys = with(keys, "terms",
                described("Names that all sites know, as {product: [bolt, nut]}.",
                          or_blank(map_of(one_or_list(refer("text"))))));
    keys = with(keys, "modules",
                described("More FOM modules to join with.", or_blank(one_or_list(refer("text")))));
    keys = with(keys, "credentials",
                described("Files with the RTI's password, and certificates to trust.",
                          or_blank(record(credentials, json_array()))));
    return record(keys, json_array());
}

static json_t *describe_section(SectionShape shape) {
    switch (shape) {
    case SECTION_TIME:
        return refer("quantity");
    case SECTION_REPLICATIONS:
        return either(refer("number"), record(json_pack("{s:o}", "auto", refer("number")),
                                              json_pack("[s]", "auto")));
    case SECTION_MODELS:
        return either(one_or_list(refer("text")), texts_under(recipe_keys, "sources"));
    case SECTION_PARAMETERS:
        return any_map();
    case SECTION_COMPONENTS:
        return refer("components");
    case SECTION_ENTITIES:
        return or_parameter(map_of(
            or_parameter(record(json_pack("{s:o,s:o,s:o}", "count", refer("number"), "template",
                                          refer("text"), "components", refer("components")),
                                json_pack("[s]", "components")))));
    case SECTION_INCLUDE:
        return describe_include();
    case SECTION_SCHEDULE:
        return or_parameter(one_or_list(or_parameter(
            record(json_pack("{s:o,s:o,s:o,s:{}}", "at", one_or_list(refer("quantity")), "command",
                             refer("text"), "query", refer("text"), "with"),
                   json_pack("[s]", "at")))));
    case SECTION_LINES:
        return one_or_list(refer("text"));
    case SECTION_RECORD:
        return texts_under((const char *[]){"signals", "every", NULL}, "signals");
    case SECTION_SWEEP:
        return map_of(or_parameter(json_pack("{s:s,s:i}", "type", "array", "minItems", 1)));
    case SECTION_VARIANTS:
        return map_of(any_map());
    case SECTION_FEDERATION:
        return describe_federation();
    default:
        return refer("text");
    }
}

/* Other types than the known ones can come only from C files, here or in an included file. */
static json_t *restrict_types(void) {
    json_t *may_add = either(json_pack("{s:[s]}", "required", "models"),
                             json_pack("{s:[s]}", "required", "include"));
    json_t *entities = json_pack("{s:{s:{s:o}}}", "additionalProperties", "properties",
                                 "components", refer("known_components"));
    return json_pack("{s:o,s:{s:{s:o,s:o,s:o}}}", "if", may_add, "else", "properties", "components",
                     refer("known_components"), "alone", refer("known_components"), "entities",
                     entities);
}

bool orr_write_schema(FILE *stream, const OrrComponentType *const *types, OrrError *error) {
    json_t *sections = json_object();
    for (const Section *section = scenario_sections; section->key; section++)
        sections = with(sections, section->key,
                        described(section->help, or_blank(describe_section(section->shape))));
    ServiceFields fields = service_fields();
    for (size_t i = 0; i < fields.count; i++) {
        const OrrField *field = fields.items[i];
        sections =
            with(sections, field->name, described(field->help, or_blank(describe_value(field))));
    }
    json_t *schema = record(sections, json_array());
    schema = with(schema, "$schema", json_string("http://json-schema.org/draft-07/schema#"));
    schema = with(schema, "title", json_string("A scenario for Orrery " ORRERY_VERSION));
    schema = with(schema, "allOf", json_pack("[o]", restrict_types()));
    schema = with(schema, "definitions", define(types));
    if (!schema) return fail_memory(error);
    json_dumpf(schema, stream, JSON_INDENT(1));
    fputc('\n', stream);
    json_decref(schema);
    return true;
}
