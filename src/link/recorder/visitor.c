#include "link/recorder/visitor.h"

#include "base/fail.h"
#include "base/hash.h"

#include <stdlib.h>

/* Some RTIs number the members of each class from the same start. */
static uint64_t member_key(uint32_t class, OrrHlaHandle member) {
    return hash_pair(class, member) | 1;
}

static bool note(Numbered *numbers, uint64_t key, uint32_t number) {
    NumberedEntry *entry = numbered_insert(numbers, key);
    if (entry) entry->index = number;
    return entry;
}

static bool make_room(Handbook *book, const FomTree *tree) {
    while (book->classes.count <= tree->classes.count) {
        if (!ARRAY_PUSH(&book->classes, 0)) return false;
    }
    while (book->members.count <= tree->members.count) {
        if (!ARRAY_PUSH(&book->members, 0)) return false;
    }
    return true;
}

bool handbook_learn(Handbook *book, OrrHla *hla, const Fom *fom, const FomTree *tree,
                    uint32_t class, OrrHlaSet *members, OrrError *error) {
    if (!make_room(book, tree)) return fail_memory(error);
    bool of_objects = tree == &fom->objects;
    const FomClass *described = fom_class(tree, class);
    OrrHlaHandle *handle = &book->classes.items[class];
    if (!*handle)
        *handle =
            (of_objects ? orr_hla_object_class : orr_hla_interaction_class)(hla, described->name);
    if (!*handle) return visitor_fail(hla, error);
    if (!note(&book->class_numbers, *handle, class)) return fail_memory(error);
    book->set.count = 0;
    for (uint32_t slot = 0; slot < described->members.count; slot++) {
        uint32_t number = described->members.items[slot];
        const char *name = fom_member(tree, number)->name;
        OrrHlaHandle *member = &book->members.items[number];
        if (!*member)
            *member = (of_objects ? orr_hla_attribute : orr_hla_parameter)(hla, *handle, name);
        if (!*member) return visitor_fail(hla, error);
        if (!note(&book->member_numbers, member_key(class, *member), number) ||
            !ARRAY_PUSH(&book->set, *member))
            return fail_memory(error);
    }
    *members = (OrrHlaSet){book->set.items, book->set.count};
    return true;
}

uint32_t handbook_class(const Handbook *book, OrrHlaHandle class) {
    const NumberedEntry *entry = numbered_find(&book->class_numbers, class);
    return entry ? (uint32_t)entry->index : 0;
}

uint32_t handbook_member(const Handbook *book, uint32_t class, OrrHlaHandle member) {
    const NumberedEntry *entry = numbered_find(&book->member_numbers, member_key(class, member));
    return entry ? (uint32_t)entry->index : 0;
}

void handbook_free(Handbook *book) {
    free(book->classes.items);
    free(book->members.items);
    free(book->class_numbers.entries);
    free(book->member_numbers.entries);
    free(book->set.items);
}

LatestValue *latest_find(const Latest *latest, uint32_t member) {
    for (size_t i = 0; i < latest->count; i++) {
        if (latest->items[i].member == member) return &latest->items[i];
    }
    return NULL;
}

bool latest_put(Latest *latest, uint32_t member, OrrBytes bytes) {
    LatestValue *value = latest_find(latest, member);
    if (!value && !ARRAY_PUSH(latest, (LatestValue){member})) return false;
    if (!value) value = &latest->items[latest->count - 1];
    if (!value->data || value->size != bytes.size) {
        void *data = realloc(value->data, bytes.size + 1);
        if (!data) return false;
        value->data = data;
        value->size = bytes.size;
    }
    if (bytes.size) memcpy(value->data, bytes.data, bytes.size);
    return true;
}

void latest_free(Latest *latest) {
    for (size_t i = 0; i < latest->count; i++) free(latest->items[i].data);
    free(latest->items);
}

/* A refusal means that the point, save or restore has been given up; a lost RTI shows at the next
 * callback. */
void visitor_oblige(OrrHla *hla, const OrrHlaCallback *callback) {
    if (callback->kind == ORR_HLA_POINT_ANNOUNCED) orr_hla_achieve_point(hla, callback->text, true);
    if (callback->kind == ORR_HLA_INITIATE_SAVE && orr_hla_begin_save(hla))
        orr_hla_end_save(hla, true);
    if (callback->kind == ORR_HLA_INITIATE_RESTORE) orr_hla_end_restore(hla, true);
}

bool visitor_is_out(const OrrHla *hla) {
    const char *exception = orr_hla_exception(hla);
    return strcmp(exception, "NotConnected") == 0 ||
           strcmp(exception, "FederateNotExecutionMember") == 0;
}
