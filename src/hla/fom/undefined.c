/* Names that a model uses and does not define. */
#include "hla/fom/builder.h"

#include "base/phrase.h"
#include "base/suggest.h"

/* Each suggestion looks at every name, so only the first findings get one. */
enum { MAX_SUGGESTIONS = 20 };

typedef struct Search {
    const Fom *fom;
    OrrFomReport *report;
    void *user;
    size_t found;
    bool ended;
} Search;

static void report_undefined(Search *search, const char *noun, const char *name, const Map *known,
                             OrrPlace place) {
    if (search->ended) return;
    Suggestion suggestion = {.wanted = name};
    for (size_t i = 0; search->found < MAX_SUGGESTIONS && i < known->capacity; i++) {
        if (known->entries[i].key) suggestion_offer(&suggestion, known->entries[i].key);
    }
    search->found++;
    OrrError finding;
    orr_error_set(&finding, ORR_ERROR_INPUT, place, "no module defines the %s %s; %s", noun,
                  phrase_quote(name).text,
                  suggestion.best[0] ? suggestion_text(&suggestion) : "add the module that does");
    search->ended = !search->report(&finding, search->user);
}

static void expect(Search *search, const char *noun, const char *name, const Map *known,
                   OrrPlace place) {
    if (name && !map_find(known, name)) report_undefined(search, noun, name, known, place);
}

static void expect_type(Search *search, const char *name, OrrPlace place) {
    expect(search, "data type", name, &search->fom->type_names, place);
}

static void check_stated(Search *search, const FomStated *stated) {
    const Fom *fom = search->fom;
    expect(search, "transportation", stated->transportation, &fom->transportations.names,
           stated->place);
    for (size_t i = 0; i < stated->dimensions.count; i++)
        expect(search, "dimension", stated->dimensions.items[i], &fom->dimensions.names,
               stated->place);
    for (size_t i = 0; i < stated->directed.count; i++) {
        const char *name = stated->directed.items[i];
        if (fom_find_class(&fom->interactions, name)) continue;
        report_undefined(search, "interaction class", name, &fom->interactions.class_names,
                         stated->place);
    }
}

static void check_tree(Search *search, const FomTree *tree, bool with_types) {
    for (size_t i = 0; i < tree->classes.count; i++)
        check_stated(search, &tree->classes.items[i].stated);
    for (size_t i = 0; i < tree->members.count; i++) {
        const FomMember *member = &tree->members.items[i];
        check_stated(search, &member->stated);
        if (with_types) expect_type(search, member->type, member->stated.place);
    }
}

void fom_find_undefined(const Fom *fom, bool with_types, OrrFomReport *report, void *user) {
    Search search = {fom, report, user};
    check_tree(&search, &fom->objects, with_types);
    check_tree(&search, &fom->interactions, with_types);
    for (size_t i = 0; with_types && i < fom->types.count; i++) {
        const FomType *type = &fom->types.items[i];
        expect_type(&search, type->base, type->stated.place);
        for (size_t part = 0; part < type->part_count; part++)
            expect_type(&search, type->parts[part].type, type->stated.place);
    }
}
