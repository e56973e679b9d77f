/* Working out the scenario's mappings against its FOM. */
#include "link/objects/mapping.h"

#include "base/fail.h"
#include "base/phrase.h"
#include "base/suggest.h"
#include "hla/fom/builder.h"
#include "kernel/model.h"
#include "link/gateway/rpr.h"
#include "link/objects/objects.h"
#include "study/plan.h"

#include <orrery/federation.h>

#include <stdlib.h>

/* The making of one class's mapping. */
typedef struct Making {
    Mappings *mappings;
    Mapping *mapping;
    uint32_t class;
    OrrPlace place;
    OrrError *error;
} Making;

#define REFUSE(making, format, ...)                                                                \
    FAIL_INPUT((making)->error, (making)->place, "hla.objects.%s: " format,                        \
               (making)->mapping->shared->named->name, __VA_ARGS__)

static const Group *bridge_group(const OrrModel *model) {
    OrrPort port = {0};
    if (!orr_model_find_port(model, BRIDGE_COMPONENT, BRIDGE_EVENT, &port, &(OrrError){0}))
        return NULL;
    return model->handlers[port.handler].component->group;
}

bool bridge_runs_at(const OrrModel *model, const OrrFederate *federate) {
    const Group *group = bridge_group(model);
    if (!group || !federate) return group && !group->remote;
    for (size_t i = 0; i < federate->entities.count; i++) {
        if (strcmp(federate->entities.items[i].text, group->host->name) == 0) return true;
    }
    return false;
}

/* Columns and fields */

size_t column_named(const Mapping *mapping, const char *name) {
    size_t index = 0;
    while (index < mapping->columns.count && strcmp(mapping->columns.items[index].name, name) != 0)
        index++;
    return index;
}

OrrBytes constant_of(const Mappings *mappings, const Mapping *mapping, const char *name) {
    size_t index = column_named(mapping, name);
    const Column *column = index < mapping->columns.count ? &mapping->columns.items[index] : NULL;
    OrrBytes bytes;
    return column && column->blank &&
                   encode_column(mappings->encoder, column, column->blank, &bytes, &(OrrError){0})
               ? bytes
               : (OrrBytes){"", 0};
}

static bool find_column(Making *making, const char *name, size_t *index) {
    Mapping *mapping = making->mapping;
    *index = column_named(mapping, name);
    if (*index < mapping->columns.count) return true;
    const FomTree *tree = &making->mappings->fom->objects;
    const FomMember *member = fom_member(tree, fom_find_member(tree, making->class, name));
    if (!member) {
        Suggestion suggestion = {.wanted = name};
        FomHandles members = fom_class(tree, making->class)->members;
        for (uint32_t i = 1; i < members.count; i++)
            suggestion_offer(&suggestion, fom_member(tree, members.items[i])->name);
        return REFUSE(making, "%s has no attribute %s; %s", fom_class(tree, making->class)->leaf,
                      phrase_quote(name).text, suggestion_text(&suggestion));
    }
    OrrEncoder *encoder = making->mappings->encoder;
    OrrError failure = {.message = "it has no data type"};
    encoder->error = &failure;
    Column column = {member->name, member->type,
                     member->type ? shape_of(encoder, member->type) : NULL};
    if (!column.shape) return REFUSE(making, "%s cannot be used: %.900s", name, failure.message);
    mapping->has_spatial |= is_spatial(&column);
    if (!is_spatial(&column) && !(column.blank = blank_of(column.shape)))
        return fail_memory(making->error);
    if (ARRAY_PUSH(&mapping->columns, column)) return true;
    json_decref(column.blank);
    return fail_memory(making->error);
}

static bool enter_field(Making *making, const char *path, const char *name, const Shape **shape) {
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; (*shape)->kind == SHAPE_RECORD && i < (*shape)->part_count; i++) {
        const ShapePart *field = &(*shape)->parts[i];
        suggestion_offer(&suggestion, field->name);
        if (strcmp(field->name, name) != 0) continue;
        *shape = field->shape;
        return true;
    }
    return REFUSE(making, "%s leads to no field of a fixed record; %s", phrase_quote(path).text,
                  suggestion_text(&suggestion));
}

/* `path` lasts as long as the mapping. */
static bool find_spot(Making *making, const char *path, Spot *spot) {
    size_t length = strcspn(path, ".");
    if (!find_column(making, phrase_part(path, length).text, &spot->column)) return false;
    spot->shape = making->mapping->columns.items[spot->column].shape;
    spot->fields = path + length + (path[length] != 0);
    for (const char *rest = path + length; *rest; rest += length + 1) {
        length = strcspn(rest + 1, ".");
        if (!enter_field(making, path, phrase_part(rest + 1, length).text, &spot->shape))
            return false;
    }
    return true;
}

/* Takes over the value, and checks that it could be sent. With `keeps` it stays in the column. */
static bool try_value(Making *making, const Spot *spot, json_t *value, bool keeps) {
    Column *column = &making->mapping->columns.items[spot->column];
    json_t *whole = json_deep_copy(column->blank);
    OrrError failure = {.message = "only `motion` can fill it"};
    bool fits = put_at(&whole, spot->fields, value) && column->blank &&
                encode_column(making->mappings->encoder, column, whole, &(OrrBytes){0}, &failure);
    json_decref(fits && keeps ? column->blank : whole);
    if (fits && keeps) column->blank = whole;
    return fits || REFUSE(making, "%s: %.900s", column->name, failure.message);
}

/* Bindings */

/* What the FOM's type would have to be, or NULL if it is that. */
static const char *misfit(const Binding *binding, const Column *column) {
    const Shape *shape = binding->spot.shape;
    switch (binding->attribute->kind) {
    case ORR_ATTRIBUTE_TEXT:
        if (binding->values.count && is_numeric(shape)) return NULL;
        return is_string(shape) || shape->kind == SHAPE_ENUMERATED
                   ? NULL
                   : "a string, an enumeration or, with `values`, a number";
    case ORR_ATTRIBUTE_POSITION:
        return is_triple(shape) ? NULL : "three geocentric coordinates";
    case ORR_ATTRIBUTE_MOTION:
        return is_spatial(column) || is_triple(shape)
                   ? NULL
                   : "RPR's Spatial, or three geocentric coordinates";
    default:
        return is_numeric(shape) ? NULL : "a number, a boolean or an enumeration";
    }
}

static bool bind_attribute(Making *making, const char *name, const WrittenBinding *written) {
    Mapping *mapping = making->mapping;
    const SharedClass *shared = mapping->shared;
    Binding binding = {FROM_ATTRIBUTE, orr_find_attribute(shared->object_class, name),
                       .values = written->values};
    bool is_marking = mapping->has_spatial && strcmp(written->path, "Marking") == 0;
    if (!find_spot(making, is_marking ? "Marking.MarkingData" : written->path, &binding.spot))
        return false;
    const Column *column = &mapping->columns.items[binding.spot.column];
    const char *wanted = misfit(&binding, column);
    if (wanted)
        return REFUSE(making, "'%s' does not fit %s; it needs %s", name,
                      phrase_quote(written->path).text, wanted);
    OrrAttributeKind kind = binding.attribute->kind;
    if (binding.values.count && kind != ORR_ATTRIBUTE_TEXT)
        return REFUSE(making, "'%s' is no text; leave its `values` out", name);
    if (kind >= ORR_ATTRIBUTE_DYNAMIC_NUMBER && !is_spatial(column) && shared->publishes &&
        !shared->written->every)
        return REFUSE(making,
                      "'%s' changes with time, and %s has no rate; say how often it goes out, as "
                      "in `every: 10 s`",
                      name, phrase_quote(written->path).text);
    for (size_t i = 0; i < binding.values.count; i++) {
        json_t *value = value_of_text(binding.spot.shape, binding.values.items[i]);
        if (!try_value(making, &binding.spot, value, false)) return false;
    }
    return ARRAY_PUSH(&mapping->bindings, binding) || fail_memory(making->error);
}

static bool has_member(const Making *making, const char *name) {
    return fom_find_member(&making->mappings->fom->objects, making->class, name);
}

/* Whether the scenario itself says what goes into that attribute or field. */
static bool is_taken(const WrittenShare *written, const char *path) {
    size_t length = strcspn(path, ".");
    for (size_t i = 0; i < written->attributes.count + written->constants.count; i++) {
        const char *other = i < written->attributes.count
                                ? written->attributes.items[i].path
                                : written->constants.keys[i - written->attributes.count];
        if (strcmp(other, path) == 0 || (strncmp(other, path, length) == 0 && !other[length]))
            return true;
    }
    return false;
}

static bool bind_by_custom(Making *making, const char *name, const char *path) {
    const WrittenShare *written = making->mapping->shared->written;
    size_t count = written->attributes.count;
    return orr_find_key(written->attributes.keys, count, name) < count ||
           !has_member(making, path) || is_taken(written, path) ||
           bind_attribute(making, name, &(WrittenBinding){path});
}

static bool bind_identity(Making *making, Source source, const char *path) {
    Binding binding = {source};
    return find_spot(making, path, &binding.spot) &&
           (ARRAY_PUSH(&making->mapping->bindings, binding) || fail_memory(making->error));
}

static bool set_constant(Making *making, const char *path, const char *text) {
    Spot spot;
    return find_spot(making, path, &spot) &&
           try_value(making, &spot, value_of_text(spot.shape, text), true);
}

/* What others expect of any entity of the RPR FOM. The constants come later, and overrule it. */
static bool identify_entity(Making *making) {
    const WrittenShare *written = making->mapping->shared->written;
    static const char marking[] = "Marking.MarkingData";
    return set_constant(making, "EntityType", "0") &&
           set_constant(making, "EntityIdentifier", "1:1") &&
           (!has_member(making, "Marking") ||
            (set_constant(making, "Marking.MarkingEncodingType", "1") &&
             (is_taken(written, marking) || bind_identity(making, FROM_NAME, marking))));
}

/* Unless the scenario gives the numbers, by a constant or an attribute. */
static bool number_entities(Making *making) {
    const Mapping *mapping = making->mapping;
    size_t column = 0;
    if (!find_column(making, "EntityIdentifier", &column)) return false;
    bool is_given =
        json_integer_value(json_object_get(mapping->columns.items[column].blank, "EntityNumber"));
    for (size_t i = 0; i < mapping->bindings.count; i++) {
        const Spot *spot = &mapping->bindings.items[i].spot;
        is_given |= spot->column == column && strcmp(spot->fields, "EntityNumber") == 0;
    }
    return is_given || bind_identity(making, FROM_SERIAL, "EntityIdentifier.EntityNumber");
}

/* The parts cross whole, as Spatial does. */
static bool bind_outfit(Making *making, bool is_rpr) {
    Mapping *mapping = making->mapping;
    const OrrOutfit *outfit = &mapping->shared->written->outfit;
    bool has_parts = outfit->turret || outfit->parts.count;
    if (!is_rpr && (has_parts || outfit->emitters.count))
        return REFUSE(making,
                      "%s is no entity of the RPR FOM; leave `turret`, `parts` and `emitters` out",
                      mapping->class_name);
    if (!has_parts || !mapping->shared->publishes) return true;
    if (is_taken(mapping->shared->written, PARTS_ATTRIBUTE))
        return REFUSE(making, "`turret` and `parts` fill %s; give it no other value",
                      PARTS_ATTRIBUTE);
    if (!bind_identity(making, FROM_OUTFIT, PARTS_ATTRIBUTE)) return false;
    Column *column = &mapping->columns.items[column_named(mapping, PARTS_ATTRIBUTE)];
    json_decref(column->blank);
    column->blank = NULL;
    return true;
}

/* The name may be the last part of the full one, if only one class ends so. */
static bool find_class(Making *making, const char *name) {
    const FomTree *tree = &making->mappings->fom->objects;
    making->class = fom_find_class(tree, name);
    if (making->class) return true;
    Suggestion suggestion = {.wanted = name};
    for (uint32_t number = FOM_ROOT + 1; number <= tree->classes.count; number++) {
        const FomClass *class = fom_class(tree, number);
        if (class->stated.standard) continue;
        suggestion_offer(&suggestion,
                         strchr(name, '.') ? strchr(class->name, '.') + 1 : class->leaf);
        if (strcmp(class->leaf, name) != 0) continue;
        if (making->class)
            return REFUSE(making, "%s is both %s and %s; write it in full", phrase_quote(name).text,
                          fom_class(tree, making->class)->name, class->name);
        making->class = number;
    }
    return making->class ||
           REFUSE(making, "the FOM has no class %s (its files go under federation.modules); %s",
                  phrase_quote(name).text, suggestion_text(&suggestion));
}

static bool map_onto_fom(Making *making) {
    Mapping *mapping = making->mapping;
    const WrittenShare *written = mapping->shared->written;
    if (!find_class(making, written->as)) return false;
    const FomTree *tree = &making->mappings->fom->objects;
    mapping->class_name = fom_class(tree, making->class)->name;
    bool is_rpr = fom_is_a(tree, making->class, fom_find_class(tree, "BaseEntity")) &&
                  has_member(making, "Spatial") && has_member(making, "EntityIdentifier");
    if (is_rpr && !(bind_by_custom(making, "motion", "Spatial") &&
                    bind_by_custom(making, "damage", "DamageState") &&
                    (!mapping->shared->publishes || identify_entity(making))))
        return false;
    for (size_t i = 0; i < written->attributes.count; i++) {
        if (!bind_attribute(making, written->attributes.keys[i], &written->attributes.items[i]))
            return false;
    }
    for (size_t i = 0; i < written->constants.count; i++) {
        if (!set_constant(making, written->constants.keys[i], written->constants.items[i]))
            return false;
    }
    if (is_rpr && mapping->shared->publishes && !number_entities(making)) return false;
    if (!bind_outfit(making, is_rpr)) return false;
    return mapping->columns.count ||
           REFUSE(making, "nothing is mapped onto %s; give `attributes`", mapping->class_name);
}

static bool map_as_it_is(Making *making) {
    Mapping *mapping = making->mapping;
    const SharedClass *shared = mapping->shared;
    mapping->class_name = own_class_name(&making->mappings->region, shared->object_class);
    for (size_t i = 0; i < shared->attribute_count; i++) {
        const OrrClassAttribute *attribute = shared->attributes[i];
        if (!ARRAY_PUSH(&mapping->columns, (Column){attribute->name}) ||
            !ARRAY_PUSH(&mapping->bindings, (Binding){FROM_ATTRIBUTE, attribute, {i}}))
            return fail_memory(making->error);
    }
    return mapping->class_name || fail_memory(making->error);
}

static bool check_rivals(Making *making) {
    const Mapping *mapping = making->mapping;
    for (const Mapping *other = making->mappings->classes.items; other < mapping; other++) {
        if (mapping->shared->subscribes && other->shared->subscribes &&
            strcmp(other->class_name, mapping->class_name) == 0)
            return REFUSE(making, "%s comes in as %s already; give one of them `share: publish`",
                          mapping->class_name, other->shared->named->name);
    }
    return true;
}

/* The model */

static Fom *load_fom(const OrrScenario *scenario, const OrrModel *model, OrrError *error) {
    if (objects_need_rpr(scenario, model)) {
        char *text = rpr_module(error);
        Fom *fom =
            text ? orr_fom_parse(RPR_MODULE_NAME, (OrrBytes){text, strlen(text)}, error) : NULL;
        free(text);
        return fom;
    }
    OrrLines modules = orr_scenario_sites(scenario)->modules;
    const char **paths = calloc(modules.count + 1, sizeof *paths);
    for (size_t i = 0; paths && i < modules.count; i++) paths[i] = modules.items[i].text;
    Fom *fom = paths ? orr_fom_load(paths, modules.count, error) : NULL;
    if (!paths) fail_memory(error);
    free(paths);
    return fom;
}

bool mappings_make(Mappings *mappings, const OrrScenario *scenario, const OrrModel *model,
                   OrrError *error) {
    const Bridge *bridge = orr_model_service(model, &orr_hla_type);
    mappings->fom = load_fom(scenario, model, error);
    mappings->encoder = mappings->fom ? orr_encoder_create(mappings->fom, error) : NULL;
    if (!mappings->encoder) return false;
    for (size_t i = 0; i < bridge->class_count; i++) {
        const SharedClass *shared = &bridge->classes[i];
        if (!ARRAY_PUSH(&mappings->classes, (Mapping){shared})) return fail_memory(error);
        if (!shared->publishes && !shared->subscribes) continue;
        Making making = {mappings, &mappings->classes.items[i], .place = shared->place,
                         .error = error};
        if (!(shared->written->as ? map_onto_fom : map_as_it_is)(&making) || !check_rivals(&making))
            return false;
    }
    return true;
}

void mappings_free(Mappings *mappings) {
    for (size_t i = 0; i < mappings->classes.count; i++) {
        Mapping *mapping = &mappings->classes.items[i];
        for (size_t k = 0; k < mapping->columns.count; k++)
            json_decref(mapping->columns.items[k].blank);
        free(mapping->columns.items);
        free(mapping->bindings.items);
    }
    free(mappings->classes.items);
    orr_encoder_free(mappings->encoder);
    fom_free(mappings->fom);
    region_free(&mappings->region);
}

bool orr_check_shared_objects(const OrrScenario *scenario, const OrrStudy *study, OrrError *error) {
    bool fits = true;
    for (size_t i = 0; fits && i < study->case_count; i++) {
        const OrrModel *model = study->cases[i].model;
        if (!orr_model_service(model, &orr_hla_type)) continue;
        Mappings mappings = {0};
        fits = mappings_make(&mappings, scenario, model, error);
        mappings_free(&mappings);
    }
    return fits;
}
