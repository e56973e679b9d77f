/* A federate's SOM against a federation's FOM. Only what the federate shares must be there. */
#include "hla/fom/builder.h"

#include "base/phrase.h"
#include "base/suggest.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_TYPE_DEPTH = 48 };

typedef struct Comparison {
    const Fom *fom;
    const Fom *som;
    OrrFomReport *report;
    void *user;
    bool ended;
    Map compared_types;
} Comparison;

ORR_PRINTF(3, 4)
static void find(Comparison *comparison, OrrPlace place, const char *format, ...) {
    OrrError finding;
    orr_error_set(&finding, ORR_ERROR_INPUT, place, "%s", "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(finding.message, sizeof finding.message, format, arguments);
    va_end(arguments);
    comparison->ended = comparison->ended || !comparison->report(&finding, comparison->user);
}

static bool differ(const char *ours, const char *theirs) {
    return ours && theirs && strcmp(ours, theirs) != 0;
}

static void compare_text(Comparison *comparison, OrrPlace place, const char *subject,
                         const char *aspect, const char *ours, const char *theirs) {
    if (differ(ours, theirs))
        find(comparison, place, "%s has %s %s, but %s in the FOM", subject, aspect,
             phrase_quote(ours).text, phrase_quote(theirs).text);
}

/* Two definitions agree if they would merge. */
static void compare_type(Comparison *comparison, const char *name, int depth) {
    const FomType *ours = name ? fom_find_type(comparison->som, name) : NULL;
    bool added = false;
    if (!ours || depth > MAX_TYPE_DEPTH || !map_insert(&comparison->compared_types, name, &added) ||
        !added)
        return;
    const FomType *theirs = fom_find_type(comparison->fom, name);
    if (theirs) {
        OrrError conflict;
        FomBuilder builder = fom_builder_start(&conflict);
        if (!builder.failed) fom_add_type(&builder, theirs);
        if (!builder.failed) fom_add_type(&builder, ours);
        if (builder.failed) find(comparison, ours->stated.place, "%s", conflict.message);
        fom_free(builder.fom);
    }
    compare_type(comparison, ours->base, depth + 1);
    for (size_t i = 0; i < ours->part_count; i++)
        compare_type(comparison, ours->parts[i].type, depth + 1);
}

static void compare_stated(Comparison *comparison, const char *subject, const FomStated *ours,
                           const FomStated *theirs, FomHandles dimensions) {
    compare_text(comparison, ours->place, subject, "transportation", ours->transportation,
                 theirs->transportation);
    compare_text(comparison, ours->place, subject, "order", ours->order, theirs->order);
    for (size_t i = 0; i < ours->dimensions.count; i++) {
        const char *name = ours->dimensions.items[i];
        if (fom_slot(dimensions, fom_find_entry(&comparison->fom->dimensions, name)) < 0)
            find(comparison, ours->place, "%s has the dimension %s, but not in the FOM", subject,
                 phrase_quote(name).text);
    }
}

static void compare_member(Comparison *comparison, const FomTree *tree, uint32_t class_handle,
                           const FomMember *ours) {
    const FomClass *class = fom_class(tree, class_handle);
    const char *noun = fom_tree_words(comparison->fom, tree)->member_element;
    const FomMember *theirs = fom_member(tree, fom_find_member(tree, class_handle, ours->name));
    if (!theirs) {
        Suggestion suggestion = {.wanted = ours->name};
        for (uint32_t i = 0; i < class->members.count; i++)
            suggestion_offer(&suggestion, fom_member(tree, class->members.items[i])->name);
        find(comparison, ours->stated.place, "in the FOM, %s has no %s %s; %s", class->name, noun,
             phrase_quote(ours->name).text, suggestion_text(&suggestion));
        return;
    }
    Phrase subject = phrase_format("the %s %s.%s", noun, class->leaf, ours->name);
    compare_text(comparison, ours->stated.place, subject.text, "data type", ours->type,
                 theirs->type);
    compare_stated(comparison, subject.text, &ours->stated, &theirs->stated, theirs->dimensions);
    compare_type(comparison, ours->type, 0);
}

/* A 1.3 model, and many a later one, states no sharing at all; then all of it counts. */
static bool states_sharing(const FomTree *tree) {
    for (size_t i = 0; i < tree->classes.count; i++) {
        const FomStated *stated = &tree->classes.items[i].stated;
        if (stated->sharing && !stated->standard) return true;
    }
    return false;
}

static void compare_tree(Comparison *comparison, const FomTree *ours, const FomTree *theirs) {
    const char *noun = fom_tree_words(comparison->fom, theirs)->class_noun;
    bool selective = states_sharing(ours);
    for (uint32_t handle = 1; handle <= ours->classes.count && !comparison->ended; handle++) {
        const FomClass *class = fom_class(ours, handle);
        if (!class->stated.declared || (selective && !class->stated.sharing)) continue;
        uint32_t counterpart = fom_find_class(theirs, class->name);
        if (!counterpart) {
            find(comparison, class->stated.place, "the FOM has no %s %s", noun, class->name);
            continue;
        }
        const FomClass *other = fom_class(theirs, counterpart);
        compare_stated(comparison, phrase_format("the %s %s", noun, class->leaf).text,
                       &class->stated, &other->stated, other->dimensions);
        for (size_t i = 0; i < class->stated.directed.count; i++) {
            const char *name = class->stated.directed.items[i];
            if (fom_slot(other->directed, fom_find_class(&comparison->fom->interactions, name)) < 0)
                find(comparison, class->stated.place, "in the FOM, %s cannot be directed at %s",
                     name, class->name);
        }
        for (uint32_t slot = 0; slot < class->members.count; slot++) {
            const FomMember *member = fom_member(ours, class->members.items[slot]);
            /* An inherited member is compared once, at its own class if that is shared. */
            bool done_above = member->owner != handle &&
                              (!selective || fom_class(ours, member->owner)->stated.sharing);
            if (member->stated.declared && !done_above)
                compare_member(comparison, theirs, counterpart, member);
        }
    }
}

void orr_fom_check_som(const OrrFom *fom, const OrrFom *som, OrrFomReport *report, void *user) {
    Comparison comparison = {fom, som, report, user};
    compare_tree(&comparison, &som->objects, &fom->objects);
    compare_tree(&comparison, &som->interactions, &fom->interactions);
    map_free(&comparison.compared_types);
}
