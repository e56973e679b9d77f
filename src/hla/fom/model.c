#include "hla/fom/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fom_switch_names[FOM_SWITCH_COUNT] = {
    [FOM_AUTO_PROVIDE] = "autoProvide",
    [FOM_CONVEY_REGION_DESIGNATOR_SETS] = "conveyRegionDesignatorSets",
    [FOM_CONVEY_PRODUCING_FEDERATE] = "conveyProducingFederate",
    [FOM_ATTRIBUTE_SCOPE_ADVISORY] = "attributeScopeAdvisory",
    [FOM_ATTRIBUTE_RELEVANCE_ADVISORY] = "attributeRelevanceAdvisory",
    [FOM_OBJECT_CLASS_RELEVANCE_ADVISORY] = "objectClassRelevanceAdvisory",
    [FOM_INTERACTION_RELEVANCE_ADVISORY] = "interactionRelevanceAdvisory",
    [FOM_SERVICE_REPORTING] = "serviceReporting",
    [FOM_EXCEPTION_REPORTING] = "exceptionReporting",
    [FOM_DELAY_SUBSCRIPTION_EVALUATION] = "delaySubscriptionEvaluation",
    [FOM_SEND_SERVICE_REPORTS_TO_FILE] = "sendServiceReportsToFile",
    [FOM_ADVISORIES_USE_KNOWN_CLASS] = "advisoriesUseKnownClass",
    [FOM_ALLOW_RELAXED_DDM] = "allowRelaxedDDM",
    [FOM_NON_REGULATED_GRANT] = "nonRegulatedGrant",
};

const char *const fom_resign_actions[FOM_RESIGN_ACTION_COUNT] = {
    "UnconditionallyDivestAttributes",    "DeleteObjects",
    "CancelPendingOwnershipAcquisitions", "DeleteObjectsThenDivest",
    "CancelThenDeleteThenDivest",         "NoAction"};

const char *const fom_sharings[4] = {"Neither", "Publish", "Subscribe", "PublishSubscribe"};
const char *const fom_orders[2] = {"Receive", "TimeStamp"};

const FomTypeWords fom_type_words[FOM_TYPE_KIND_COUNT] = {
    [FOM_BASIC] = {"basicDataRepresentations", "basicData", "", "size", "", ""},
    [FOM_SIMPLE] = {"simpleDataTypes", "simpleData", "representation", "", "", ""},
    [FOM_ENUMERATED] = {"enumeratedDataTypes", "enumeratedData", "representation", "", "enumerator",
                        "value"},
    [FOM_ARRAY] = {"arrayDataTypes", "arrayData", "dataType", "cardinality", "", ""},
    [FOM_FIXED_RECORD] = {"fixedRecordDataTypes", "fixedRecordData", "", "", "field", ""},
    [FOM_VARIANT_RECORD] = {"variantRecordDataTypes", "variantRecordData", "dataType", "",
                            "alternative", "enumerator"},
    [FOM_REFERENCE] = {"referenceDataTypes", "referenceDataType", "representation", "", "", ""},
};

const FomTreeWords *fom_tree_words(const Fom *fom, const FomTree *tree) {
    static const FomTreeWords words[] = {
        {"objects", "objectClass", "attribute", "HLAobjectRoot", "object class"},
        {"interactions", "interactionClass", "parameter", "HLAinteractionRoot",
         "interaction class"},
    };
    return &words[tree != &fom->objects];
}

static uint32_t handle_in(const Map *names, const char *name) {
    const MapEntry *entry = map_find(names, name);
    return entry ? (uint32_t)entry->index + 1 : 0;
}

/* A class is filed under its full name without the root, and the root under "". */
uint32_t fom_find_class(const FomTree *tree, const char *name) {
    if (!tree->classes.count || !*name) return 0;
    const char *root = tree->classes.items[0].name;
    const char *old_root = root[3] == 'o' ? "ObjectRoot" : "InteractionRoot";
    size_t length = strcspn(name, ".");
    bool rooted = (strncmp(name, root, length) == 0 && !root[length]) ||
                  (strncmp(name, old_root, length) == 0 && !old_root[length]);
    if (!rooted) return handle_in(&tree->class_names, name);
    if (!name[length]) return FOM_ROOT;
    return name[length + 1] ? handle_in(&tree->class_names, name + length + 1) : 0;
}

/* A member is filed under "OWNER.NAME", the owner as a number. */
uint32_t fom_find_member(const FomTree *tree, uint32_t class_handle, const char *name) {
    if (strlen(name) > FOM_MAX_NAME || !fom_class(tree, class_handle)) return 0;
    for (; class_handle; class_handle = fom_class(tree, class_handle)->parent) {
        char key[FOM_MAX_NAME + 16];
        snprintf(key, sizeof key, "%u.%s", class_handle, name);
        uint32_t handle = handle_in(&tree->member_names, key);
        if (handle) return handle;
    }
    return 0;
}

uint32_t fom_find_entry(const FomTable *table, const char *name) {
    return handle_in(&table->names, name);
}

const FomType *fom_find_type(const Fom *fom, const char *name) {
    uint32_t handle = handle_in(&fom->type_names, name);
    return handle ? &fom->types.items[handle - 1] : NULL;
}

static void free_tree(FomTree *tree) {
    free(tree->classes.items);
    free(tree->members.items);
    map_free(&tree->class_names);
    map_free(&tree->member_names);
}

static void free_table(FomTable *table) {
    free(table->entries.items);
    map_free(&table->names);
}

void fom_free(Fom *fom) {
    if (!fom) return;
    free_tree(&fom->objects);
    free_tree(&fom->interactions);
    free_table(&fom->dimensions);
    free_table(&fom->transportations);
    free_table(&fom->update_rates);
    free(fom->types.items);
    map_free(&fom->type_names);
    free(fom->sources.items);
    region_free(&fom->region);
    free(fom);
}
