/* A merge builds a new model from the old one and the modules, and only then replaces the old. */
#include "hla/fom/builder.h"

#include <stdlib.h>

static void add_tree(FomBuilder *builder, FomTree *tree, const FomTree *given) {
    uint32_t *handles = calloc(given->classes.count + 1, sizeof *handles);
    if (!handles) {
        fom_builder_had_memory(builder, false);
        return;
    }
    for (size_t i = 0; i < given->classes.count; i++) {
        const FomClass *class = &given->classes.items[i];
        handles[i + 1] =
            fom_add_class(builder, tree, handles[class->parent], class->leaf, &class->stated);
    }
    for (size_t i = 0; i < given->members.count; i++) {
        FomMember member = given->members.items[i];
        member.owner = handles[member.owner];
        fom_add_member(builder, tree, &member);
    }
    free(handles);
}

static void add_table(FomBuilder *builder, FomTable *table, const FomTable *given) {
    for (size_t i = 0; i < given->entries.count; i++)
        fom_add_entry(builder, table, &given->entries.items[i]);
}

static void add_model(FomBuilder *builder, const Fom *given) {
    if (builder->failed) return;
    Fom *fom = builder->fom;
    for (size_t i = 0; i < given->sources.count; i++)
        fom_add_source(builder, &given->sources.items[i]);
    add_tree(builder, &fom->objects, &given->objects);
    add_tree(builder, &fom->interactions, &given->interactions);
    add_table(builder, &fom->dimensions, &given->dimensions);
    add_table(builder, &fom->transportations, &given->transportations);
    add_table(builder, &fom->update_rates, &given->update_rates);
    for (size_t i = 0; i < given->types.count; i++) fom_add_type(builder, &given->types.items[i]);
    for (size_t i = 0; i < FOM_SWITCH_COUNT; i++) {
        fom->switches[i] |= given->stated_switches[i] && given->switches[i];
        fom->stated_switches[i] |= given->stated_switches[i];
    }
    if (given->resign_place.file)
        fom_add_resign_action(builder, given->resign_action, given->resign_place);
    /* These only describe: the time type is the one that the federation was created with. */
    if (!fom->time_type) fom->time_type = fom_builder_copy(builder, given->time_type);
    if (!fom->interval_type) fom->interval_type = fom_builder_copy(builder, given->interval_type);
}

static bool fail_with(const OrrError *finding, void *user) {
    FomBuilder *builder = user;
    *builder->error = *finding;
    builder->failed = true;
    return false;
}

static bool merge(Fom *fom, Fom *const *modules, size_t count, bool complete, OrrError *error) {
    FomBuilder builder = fom_builder_start(error);
    add_model(&builder, fom);
    for (size_t i = 0; i < count; i++) add_model(&builder, modules[i]);
    fom_link(&builder);
    if (complete && !builder.failed) fom_find_undefined(builder.fom, false, fail_with, &builder);
    Fom *merged = fom_builder_end(&builder);
    if (!merged) return false;
    Fom old = *fom;
    *fom = *merged;
    *merged = old;
    fom_free(merged);
    return true;
}

bool fom_merge(Fom *fom, Fom *const *modules, size_t count, OrrError *error) {
    return !count || merge(fom, modules, count, true, error);
}

bool fom_merge_partly(Fom *fom, Fom *const *modules, size_t count, OrrError *error) {
    return merge(fom, modules, count, false, error);
}
