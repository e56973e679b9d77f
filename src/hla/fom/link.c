/* What follows from a model's definitions: inheritance, and names turned into handles. */
#include "hla/fom/builder.h"

#include "base/phrase.h"

#include <stdlib.h>
#include <string.h>

/* Inheritance multiplies: a small module could otherwise ask for gigabytes of sets. */
enum { MAX_HANDLES = 4 << 20 };

typedef struct Linker {
    FomBuilder *builder;
    ARRAY(uint32_t) gathered;
    size_t handles;
} Linker;

static void gather(Linker *linker, uint32_t handle) {
    if (handle) fom_builder_had_memory(linker->builder, ARRAY_PUSH(&linker->gathered, handle));
}

static int compare_handles(const void *first, const void *second) {
    uint32_t left = *(const uint32_t *)first;
    uint32_t right = *(const uint32_t *)second;
    return (left > right) - (left < right);
}

/* What has been gathered, together with `inherited`. */
static FomHandles take_set(Linker *linker, FomHandles inherited, OrrPlace place) {
    if (!linker->gathered.count) return inherited;
    for (uint32_t i = 0; i < inherited.count; i++) gather(linker, inherited.items[i]);
    uint32_t *items = linker->gathered.items;
    size_t gathered = linker->gathered.count;
    linker->gathered.count = 0;
    linker->handles += gathered;
    if (linker->handles > MAX_HANDLES)
        fom_builder_fail(linker->builder, place, "the classes inherit too much in all");
    if (linker->builder->failed) return inherited;
    qsort(items, gathered, sizeof *items, compare_handles);
    uint32_t count = 0;
    for (size_t i = 0; i < gathered; i++) {
        if (!count || items[count - 1] != items[i]) items[count++] = items[i];
    }
    items = region_copy(&linker->builder->fom->region, items, count * sizeof *items);
    return fom_builder_had_memory(linker->builder, items) ? (FomHandles){items, count} : inherited;
}

static FomHandles with_dimensions(Linker *linker, const FomStated *stated, FomHandles inherited) {
    for (size_t i = 0; i < stated->dimensions.count; i++)
        gather(linker,
               fom_find_entry(&linker->builder->fom->dimensions, stated->dimensions.items[i]));
    return take_set(linker, inherited, stated->place);
}

static uint32_t transportation_of(const Fom *fom, const FomStated *stated) {
    uint32_t handle =
        stated->transportation ? fom_find_entry(&fom->transportations, stated->transportation) : 0;
    return handle ? handle : FOM_RELIABLE;
}

static FomOrder order_of(const FomStated *stated) {
    return stated->order && strcmp(stated->order, fom_orders[FOM_TIMESTAMP]) == 0 ? FOM_TIMESTAMP
                                                                                  : FOM_RECEIVE;
}

/* A class's own children and members, as lists that are linked through these arrays. */
typedef struct Family {
    uint32_t first_child;
    uint32_t next_sibling;
    uint32_t first_member;
    FomHandles stated_dimensions; /* its own and inherited, but not its attributes' */
} Family;

static void link_member(Linker *linker, FomTree *tree, FomMember *member, const Family *family) {
    const Fom *fom = linker->builder->fom;
    const FomClass *owner = fom_class(tree, member->owner);
    const FomMember *hidden = fom_member(tree, fom_find_member(tree, owner->parent, member->name));
    if (hidden) {
        fom_builder_fail(linker->builder, member->stated.place,
                         "%s already inherits the %s %s from %s (%s:%d); rename or remove one",
                         owner->name, fom_tree_words(fom, tree)->member_element,
                         phrase_quote(member->name).text, fom_class(tree, hidden->owner)->name,
                         hidden->stated.place.file, hidden->stated.place.line);
    }
    member->transportation = transportation_of(fom, &member->stated);
    member->order = order_of(&member->stated);
    member->dimensions = with_dimensions(linker, &member->stated, family->stated_dimensions);
}

static void link_class(Linker *linker, FomTree *tree, uint32_t handle, Family *families,
                       const uint32_t *next_member) {
    const Fom *fom = linker->builder->fom;
    FomClass *class = &tree->classes.items[handle - 1];
    const FomClass *parent = class->parent ? fom_class(tree, class->parent) : &(FomClass){0};
    Family *family = &families[handle];
    OrrPlace place = class->stated.place;
    class->transportation = transportation_of(fom, &class->stated);
    class->order = order_of(&class->stated);
    family->stated_dimensions =
        with_dimensions(linker, &class->stated, families[class->parent].stated_dimensions);

    for (uint32_t child = family->first_child; child; child = families[child].next_sibling)
        gather(linker, child);
    class->children = take_set(linker, (FomHandles){0}, place);
    for (size_t i = 0; i < class->stated.directed.count; i++)
        gather(linker, fom_find_class(&fom->interactions, class->stated.directed.items[i]));
    class->directed = take_set(linker, parent->directed, place);

    class->dimensions = with_dimensions(linker, &class->stated, parent->dimensions);
    for (uint32_t own = family->first_member; own; own = next_member[own]) {
        link_member(linker, tree, &tree->members.items[own - 1], family);
        class->dimensions =
            with_dimensions(linker, &fom_member(tree, own)->stated, class->dimensions);
        if (linker->builder->failed) return;
    }
    for (uint32_t own = family->first_member; own; own = next_member[own]) gather(linker, own);
    class->members = take_set(linker, parent->members, place);
}

static void link_tree(Linker *linker, FomTree *tree) {
    Family *families = calloc(tree->classes.count + 1, sizeof *families);
    uint32_t *next_member = calloc(tree->members.count + 1, sizeof *next_member);
    fom_builder_had_memory(linker->builder, families && next_member);
    if (families && next_member) {
        for (uint32_t handle = 1; handle <= tree->classes.count; handle++) {
            Family *above = &families[fom_class(tree, handle)->parent];
            families[handle].next_sibling = above->first_child;
            above->first_child = handle;
        }
        for (uint32_t handle = 1; handle <= tree->members.count; handle++) {
            Family *owner = &families[fom_member(tree, handle)->owner];
            next_member[handle] = owner->first_member;
            owner->first_member = handle;
        }
        for (uint32_t handle = 1; handle <= tree->classes.count && !linker->builder->failed;
             handle++)
            link_class(linker, tree, handle, families, next_member);
    }
    free(families);
    free(next_member);
}

void fom_link(FomBuilder *builder) {
    if (builder->failed) return;
    /* Before HLA 4 made it a switch, time could always advance while nobody regulated it. */
    if (!builder->fom->stated_switches[FOM_NON_REGULATED_GRANT])
        builder->fom->switches[FOM_NON_REGULATED_GRANT] = true;
    Linker linker = {.builder = builder};
    link_tree(&linker, &builder->fom->objects);
    link_tree(&linker, &builder->fom->interactions);
    free(linker.gathered.items);
}
