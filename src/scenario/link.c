/* A site holds its own components to the links, since the other sites can only believe those. */
#include "scenario/sites.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/values.h"

#include <string.h>

enum { MAX_DEPTH = 64 };

static bool is_same_quantity(const OrrValue *one, const OrrValue *other,
                             const Parameters *parameters) {
    Quantity first;
    Quantity second;
    OrrError ignored;
    return formula_evaluate_any(one, parameters, &first, &ignored) &&
           formula_evaluate_any(other, parameters, &second, &ignored) &&
           wide_to_double(first.value) == wide_to_double(second.value) &&
           (first.value == 0 || dimension_equal(first.dimension, second.dimension));
}

static bool is_same(const OrrValue *one, const OrrValue *other, const Parameters *parameters,
                    int depth) {
    OrrError ignored;
    one = parameters_expand(parameters, one, &ignored);
    other = other ? parameters_expand(parameters, other, &ignored) : NULL;
    if (!one || !other || one->kind != other->kind || depth == MAX_DEPTH) return false;
    if (one->kind == ORR_VALUE_TEXT)
        return strcmp(one->text, other->text) == 0 || is_same_quantity(one, other, parameters);
    bool same = one->count == other->count;
    for (size_t i = 0; same && i < one->count; i++) {
        same = one->kind == ORR_VALUE_LIST
                   ? is_same(one->items[i], other->items[i], parameters, depth + 1)
                   : is_same(one->pairs[i].value, value_find(other, one->pairs[i].key), parameters,
                             depth + 1);
    }
    return same;
}

static bool names_a_file(const OrrValue *value, const Parameters *parameters, int depth) {
    value = parameters_expand(parameters, value, &(OrrError){0});
    if (!value || value->kind != ORR_VALUE_MAP || depth == MAX_DEPTH) return false;
    for (size_t i = 0; i < value->count; i++)
        if (names_a_file(value->pairs[i].value, parameters, depth + 1)) return true;
    return value_find(value, "file") != NULL;
}

static Phrase locate(const OrrValue *value) {
    const char *file = value->place.file ? basename(value->place.file) : "";
    return value->place.line ? phrase_format("%s:%d", file, value->place.line)
                             : phrase_format("%s", file);
}

static bool check_field(const OrrValue *link, const OrrValue *component, const OrrField *field,
                        const Parameters *parameters, OrrError *error) {
    const OrrValue *declared = value_find(link, field->name);
    const OrrValue *real = value_find(component, field->name);
    const OrrValue *usual = field->fallback ? ORR_TEXT(field->fallback) : NULL;
    if (!declared && (!real || !field->shared || is_same(real, usual, parameters, 0))) return true;
    if (!declared)
        return FAIL_INPUT(error, link->place,
                          "the link lacks '%s', which its component has (%s) and other sites "
                          "depend on; add it with the same value",
                          field->name, locate(real).text);
    if (names_a_file(declared, parameters, 0))
        return FAIL_INPUT(error, declared->place,
                          "the link's '%s' comes from a file, of which sites could have different "
                          "copies; write its values out, here and in the component",
                          field->name);
    return is_same(declared, real ? real : usual, parameters, 0) ||
           FAIL_INPUT(error, declared->place,
                      "the link's '%s' is not its component's (%s); make them the same, or let "
                      "both use one parameter",
                      field->name, locate(real ? real : component).text);
}

bool link_check(const OrrValue *link, const OrrValue *component, const OrrComponentType *type,
                const Parameters *parameters, OrrError *error) {
    static const OrrField no_fields[1];
    const OrrField *fields = type->fields ? type->fields : no_fields;
    if (!value_check_keys(link, &fields->name, sizeof *fields, error)) return false;
    for (const OrrField *field = fields; field->name; field++)
        if (!check_field(link, component, field, parameters, error)) return false;
    return true;
}
