/* Collecting a model's description. Nothing is read until orr_build. */
#include "kernel/build/builder.h"

#include "base/fail.h"
#include "base/letters.h"

#include <stdlib.h>
#include <string.h>

static bool is_usable(const OrrBuilder *builder) {
    return builder && builder->error.kind == ORR_ERROR_NONE;
}

/* The copying functions leave an error in the builder rather than return it. */
static void *copy_bytes(OrrBuilder *builder, Region *region, const void *bytes, size_t size) {
    void *copy = region_copy(region, bytes, size);
    if (!copy) fail_memory(&builder->error);
    return copy;
}

static const char *copy_text(OrrBuilder *builder, Region *region, const char *text) {
    return copy_bytes(builder, region, text ? text : "", text ? strlen(text) + 1 : 1);
}

static OrrPlace copy_place(OrrBuilder *builder, OrrPlace place) {
    if (!place.file) return place;
    if (builder->latest_file && strcmp(place.file, builder->latest_file) == 0) {
        place.file = builder->latest_file;
        return place;
    }
    const MapEntry *known = map_find(&builder->files, place.file);
    place.file = known ? known->key : copy_text(builder, &builder->model->region, place.file);
    bool added;
    if (!known && place.file && !map_insert(&builder->files, place.file, &added))
        fail_memory(&builder->error);
    builder->latest_file = place.file;
    return place;
}

static const OrrValue *copy_nested(OrrBuilder *builder, Region *region, const OrrValue *value,
                                   int depth) {
    static const OrrValue empty = {ORR_VALUE_TEXT};
    if (!value) value = &empty;
    if (depth > MAX_VALUE_DEPTH) {
        orr_error_set(&builder->error, ORR_ERROR_INPUT, value->place,
                      "values are nested more than %d deep; flatten them", MAX_VALUE_DEPTH);
        return NULL;
    }
    OrrValue copy = {value->kind, .place = copy_place(builder, value->place)};
    copy.count = value->kind == ORR_VALUE_TEXT ? 0 : value->count;
    if (value->kind == ORR_VALUE_TEXT) {
        copy.text = copy_text(builder, region, value->text);
    } else if (value->kind == ORR_VALUE_LIST) {
        const OrrValue **items =
            copy_bytes(builder, region, value->items, copy.count * sizeof *items);
        for (size_t i = 0; items && is_usable(builder) && i < copy.count; i++)
            items[i] = copy_nested(builder, region, items[i], depth + 1);
        copy.items = items;
    } else {
        OrrPair *pairs = copy_bytes(builder, region, value->pairs, copy.count * sizeof *pairs);
        for (size_t i = 0; pairs && is_usable(builder) && i < copy.count; i++) {
            pairs[i].key = copy_text(builder, region, pairs[i].key);
            pairs[i].place = copy_place(builder, pairs[i].place);
            pairs[i].value = copy_nested(builder, region, pairs[i].value, depth + 1);
        }
        copy.pairs = pairs;
    }
    return copy_bytes(builder, region, &copy, sizeof copy);
}

static const OrrValue *copy_setting(OrrBuilder *builder, const OrrValue *value) {
    return value ? copy_nested(builder, &builder->scratch, value, 1) : NULL;
}

bool check_name(const char *name, const char *what, OrrPlace place, OrrError *error) {
    if (!name || !name[0]) return FAIL_INPUT(error, place, "%s has no name; give it one", what);
    const char *end = skip_word(name);
    while (end != name && *end == '-') end = skip_word(end + 1);
    if (*end)
        return FAIL_INPUT(error, place,
                          "%s cannot name %s; use letters, digits, _ and -, and no - first",
                          phrase_quote(name).text, what);
    if (end - name <= MAX_NAME_LENGTH) return true;
    return FAIL_INPUT(error, place, "the name %s is too long; keep it within %d bytes",
                      phrase_quote(name).text, MAX_NAME_LENGTH);
}

OrrBuilder *orr_builder_create(void) {
    OrrBuilder *builder = calloc(1, sizeof *builder);
    if (!builder) return NULL;
    builder->model = calloc(1, sizeof *builder->model);
    if (builder->model) return builder;
    free(builder);
    return NULL;
}

void orr_set_parameter(OrrBuilder *builder, const char *name, const OrrValue *value) {
    if (!is_usable(builder)) return;
    OrrModel *model = builder->model;
    name = copy_text(builder, &model->region, name);
    value = copy_nested(builder, &model->region, value, 1);
    if (is_usable(builder)) parameters_set(&model->parameters, name, value, &builder->error);
}

void orr_set_resolution(OrrBuilder *builder, const OrrValue *tick) {
    if (is_usable(builder)) builder->resolution = copy_setting(builder, tick);
}

void orr_set_start(OrrBuilder *builder, const OrrValue *date) {
    if (is_usable(builder)) builder->start = copy_setting(builder, date);
}

void orr_set_until(OrrBuilder *builder, const OrrValue *time) {
    if (is_usable(builder)) builder->until = copy_setting(builder, time);
}

void orr_set_warmup(OrrBuilder *builder, const OrrValue *time) {
    if (is_usable(builder)) builder->warmup = copy_setting(builder, time);
}

void orr_set_schedule(OrrBuilder *builder, const OrrValue *entries) {
    if (is_usable(builder)) builder->schedule = copy_setting(builder, entries);
}

void orr_set_model_field(OrrBuilder *builder, const char *name, const OrrValue *value) {
    if (!is_usable(builder) || !value) return;
    OrrPair field = {copy_text(builder, &builder->scratch, name), copy_setting(builder, value),
                     copy_place(builder, value->place)};
    if (!ARRAY_PUSH(&builder->fields, field)) fail_memory(&builder->error);
}

void orr_add_service(OrrBuilder *builder, const OrrServiceSpec *service, OrrPlace place) {
    if (is_usable(builder) &&
        !ARRAY_PUSH(&builder->services, (ServiceDraft){*service, copy_place(builder, place)}))
        fail_memory(&builder->error);
}

void orr_add_entity(OrrBuilder *builder, const OrrEntitySpec *entity) {
    if (!is_usable(builder) ||
        (entity->name && !check_name(entity->name, "an entity", entity->place, &builder->error)))
        return;
    EntityDraft draft = {.first_component = builder->components.count};
    draft.spec.name = copy_text(builder, &builder->model->region, entity->name);
    draft.spec.is_template = entity->is_template;
    draft.spec.remote = entity->remote;
    draft.spec.count = copy_setting(builder, entity->count);
    draft.spec.place = copy_place(builder, entity->place);
    if (!ARRAY_PUSH(&builder->entities, draft)) fail_memory(&builder->error);
}

void orr_add_component(OrrBuilder *builder, const OrrComponentSpec *component) {
    if (!is_usable(builder) ||
        !check_name(component->name, "a component", component->place, &builder->error))
        return;
    if (!builder->entities.count || !component->type) {
        orr_error_set(&builder->error, ORR_ERROR_INPUT, component->place, "'%s' has no %s",
                      component->name,
                      component->type ? "entity; call orr_add_entity first" : "type; give it one");
        return;
    }
    ComponentDraft draft = {.spec.type = component->type};
    draft.spec.name = copy_text(builder, &builder->model->region, component->name);
    draft.spec.fields = copy_setting(builder, component->fields);
    draft.spec.place = copy_place(builder, component->place);
    builder->entities.items[builder->entities.count - 1].component_count++;
    if (!ARRAY_PUSH(&builder->components, draft)) fail_memory(&builder->error);
}

void orr_expect_stop(OrrBuilder *builder) {
    if (is_usable(builder)) builder->model->stops = true;
}

void orr_forbid_rollback(OrrBuilder *builder, const char *reason) {
    if (is_usable(builder) && !builder->model->irreversible)
        builder->model->irreversible = copy_text(builder, &builder->model->region, reason);
}
