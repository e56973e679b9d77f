#include "link/federation/joint.h"

#include "base/fail.h"
#include "link/crossing/crossing.h"
#include "link/federation/description.h"
#include "link/federation/likeness.h"

#include <orrery/federation.h>

/* NULL if there is no memory. */
static const OrrValue *value_from(Store *store, json_t *json) {
    size_t count = json_array_size(json) + json_object_size(json);
    OrrValue *value = store_allocate(store, 1, sizeof *value);
    const OrrValue **items = store_allocate(store, count, sizeof(OrrValue *));
    OrrPair *pairs = store_allocate(store, count, sizeof *pairs);
    if (store->failed) return NULL;
    OrrValueKind kind = json_is_array(json) ? ORR_VALUE_LIST : ORR_VALUE_TEXT;
    *value =
        (OrrValue){json_is_object(json) ? ORR_VALUE_MAP : kind, text_of(json), count, items, pairs};
    for (size_t i = 0; i < json_array_size(json); i++)
        items[i] = value_from(store, json_array_get(json, i));
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(json, key, member) *pairs++ = (OrrPair){key, value_from(store, member)};
    return value;
}

static OrrVariant variant_from(Store *store, const json_t *json) {
    const json_t *settings = json_object_get(json, "settings");
    size_t count = json_array_size(settings);
    const char **names = store_allocate(store, count, sizeof *names);
    const char **texts = store_allocate(store, count, sizeof *texts);
    const OrrValue **values = store_allocate(store, count, sizeof(OrrValue *));
    for (size_t i = 0; i < count && !store->failed; i++) {
        const json_t *setting = json_array_get(settings, i);
        names[i] = text_of(json_array_get(setting, 0));
        texts[i] = text_of(json_array_get(setting, 1));
        values[i] = value_from(store, json_array_get(setting, 2));
    }
    return (OrrVariant){count,
                        names,
                        texts,
                        values,
                        (uint64_t)integer_in(json, "seed"),
                        (uint32_t)integer_in(json, "replications"),
                        json_number_value(json_object_get(json, "record_every")),
                        json_string_value(json_object_get(json, "label")),
                        (size_t)integer_in(json, "labelled"),
                        flag_in(json, "auto")};
}

static OrrLine line_from(const json_t *json) {
    return (OrrLine){json_string_value(json_object_get(json, "text")),
                     {json_string_value(json_object_get(json, "file")),
                      (int)integer_in(json, "line"), (int)integer_in(json, "column")}};
}

/* Those of all sites, each text once. */
static OrrLines lines_from(Joint *joint, const char *key) {
    ARRAY(OrrLine) lines = {0};
    Map seen = {0};
    for (size_t site = 0; site < json_array_size(joint->descriptions); site++) {
        const json_t *list = json_object_get(json_array_get(joint->descriptions, site), key);
        for (size_t i = 0; i < json_array_size(list); i++) {
            OrrLine line = line_from(json_array_get(list, i));
            bool added = false;
            if (line.text) store_entry(&joint->store, &seen, line.text, &added);
            if (added) (void)STORE_PUSH(&joint->store, &lines, line);
        }
    }
    OrrLines kept;
    STORE_LIST(&joint->store, &kept, &lines);
    free(lines.items);
    map_free(&seen);
    return kept;
}

static bool looks_like_last(const Joint *joint, size_t variant) {
    for (size_t site = 0; variant > 0 && site < json_array_size(joint->descriptions); site++) {
        const json_t *description = json_array_get(joint->descriptions, site);
        if (model_in(description, variant) != model_in(description, variant - 1)) return false;
    }
    return variant > 0;
}

static bool make_case(Joint *joint, size_t variant, OrrCase *made, OrrError *error) {
    if (!looks_like_last(joint, variant)) {
        if (!ARRAY_RESERVE(&joint->models, 1)) return fail_memory(error);
        OrrModel *model = likeness_make(joint->descriptions, joint->lead, variant, error);
        if (!model) return false;
        joint->models.items[joint->models.count++] = model;
    }
    const json_t *json = json_array_get(json_object_get(joint->lead, "cases"), variant);
    *made =
        (OrrCase){joint->models.items[joint->models.count - 1], variant_from(&joint->store, json)};
    return true;
}

void joint_warn(Joint *joint, const char *place, const char *message, size_t variant) {
    OrrStudy *study = joint->study;
    bool added = false;
    if (variant >= study->case_count || study->warnings.count == ORR_MAX_WARNINGS) return;
    const MapEntry *entry = store_entry(&study->store, &study->warning_messages, message, &added);
    if (!entry || !added) return;
    const char *name =
        store_text(&study->store, orr_variant_text(&study->cases[variant].variant).text);
    (void)STORE_PUSH(&study->store, &study->warnings,
                     (OrrStudyWarning){place, entry->key, variant, name});
}

static void take_warnings(Joint *joint, const json_t *description) {
    const json_t *list = json_object_get(description, "warnings");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *json = json_array_get(list, i);
        joint_warn(joint, text_of(json_array_get(json, 0)), text_of(json_array_get(json, 1)),
                   (size_t)json_integer_value(json_array_get(json, 2)));
    }
    if (joint->caution || agreement_has_same_maths(text_in(description, "agreement"),
                                                   text_in(joint->lead, "agreement")))
        return;

    /* No entity runs at two sites, so unlike ranks they can go on. */
    joint->caution = region_format(
        &joint->store.region,
        "the maths libraries of %s and %s give different results, so one process would give "
        "another digest; to repeat this study, use the same machines",
        text_in(joint->lead, "federate"), text_in(description, "federate"));
    if (joint->caution) joint_warn(joint, "", joint->caution, 0);
}

bool joint_plan(Joint *joint, json_t *descriptions, OrrError *error) {
    joint->descriptions = json_incref(descriptions);
    for (size_t site = json_array_size(descriptions); site > 0; site--) {
        const json_t *description = json_array_get(descriptions, site - 1);
        if (!is_foreign(description)) joint->lead = description;
    }
    size_t count = json_array_size(json_object_get(joint->lead, "cases"));
    if (count == 0 || count > ORR_MAX_FEDERATED_CASES) {
        return FAIL_INPUT(error, (OrrPlace){0},
                          "no federate says what to run; at least one must be `orrery run`");
    }
    OrrCase *cases = store_allocate(&joint->store, count, sizeof *cases);
    for (size_t i = 0; cases && i < count; i++) {
        if (!make_case(joint, i, &cases[i], error)) return false;
    }
    OrrStudySpec spec = {text_in(joint->lead, "name"),
                         cases,
                         count,
                         lines_from(joint, "requirements"),
                         lines_from(joint, "signals"),
                         line_from(json_object_get(joint->lead, "objective"))};
    if (joint->store.failed) return fail_memory(error);
    joint->study = orr_study_create(&spec, error);
    for (size_t site = 0; joint->study && site < json_array_size(descriptions); site++)
        take_warnings(joint, json_array_get(descriptions, site));
    return joint->study != NULL;
}

void joint_free(Joint *joint) {
    orr_study_destroy(joint->study);
    for (size_t i = 0; i < joint->models.count; i++) orr_model_destroy(joint->models.items[i]);
    free(joint->models.items);
    region_free(&joint->store.region);
    json_decref(joint->descriptions);
}
