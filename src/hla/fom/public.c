/* Loading and looking up, as <orrery/fom.h> has them. */
#include "hla/fom/builder.h"

#include "base/fail.h"

#include <stdlib.h>

static Fom *merge_with_standard(Fom *const *modules, size_t count, OrrError *error) {
    Fom *fom = fom_create(error);
    if (!fom || fom_merge_partly(fom, modules, count, error)) return fom;
    fom_free(fom);
    return NULL;
}

OrrFom *orr_fom_load(const char *const *paths, size_t count, OrrError *error) {
    Fom **modules = calloc(count + 1, sizeof *modules);
    if (!modules) {
        fail_memory(error);
        return NULL;
    }
    size_t read = 0;
    while (read < count && (modules[read] = fom_read_file(paths[read], error))) read++;
    Fom *fom = read == count ? merge_with_standard(modules, count, error) : NULL;
    for (size_t i = 0; i < read; i++) fom_free(modules[i]);
    free(modules);
    return fom;
}

OrrFom *orr_fom_parse(const char *name, OrrBytes module, OrrError *error) {
    Fom *read = fom_read(name, module.data, module.size, error);
    Fom *fom = read ? merge_with_standard(&read, 1, error) : NULL;
    fom_free(read);
    return fom;
}

void orr_fom_free(OrrFom *fom) { fom_free(fom); }

static void count_tree(const FomTree *tree, size_t *classes, size_t *members) {
    for (size_t i = 0; i < tree->classes.count; i++)
        *classes += tree->classes.items[i].stated.declared;
    for (size_t i = 0; i < tree->members.count; i++)
        *members += tree->members.items[i].stated.declared;
}

OrrFomCounts orr_fom_count(const OrrFom *fom) {
    OrrFomCounts counts = {0};
    count_tree(&fom->objects, &counts.object_classes, &counts.attributes);
    count_tree(&fom->interactions, &counts.interaction_classes, &counts.parameters);
    for (size_t i = 0; i < fom->types.count; i++)
        counts.data_types += fom->types.items[i].stated.declared;
    for (size_t i = 0; i < fom->dimensions.entries.count; i++)
        counts.dimensions += fom->dimensions.entries.items[i].stated.declared;
    return counts;
}

void orr_fom_check(const OrrFom *fom, OrrFomReport *report, void *user) {
    fom_find_undefined(fom, true, report, user);
}

static const char *type_of(const FomTree *tree, const char *class_name, const char *name) {
    const FomMember *member =
        fom_member(tree, fom_find_member(tree, fom_find_class(tree, class_name), name));
    return member ? member->type : NULL;
}

const char *orr_fom_attribute_type(const OrrFom *fom, const char *object_class,
                                   const char *attribute) {
    return type_of(&fom->objects, object_class, attribute);
}

const char *orr_fom_parameter_type(const OrrFom *fom, const char *interaction_class,
                                   const char *parameter) {
    return type_of(&fom->interactions, interaction_class, parameter);
}
