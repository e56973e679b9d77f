/* Who is in the observed federation, and what each publishes and subscribes to. */
#include "link/recorder/watch.h"

#include "base/clock.h"
#include "base/fail.h"
#include "base/phrase.h"
#include "hla/wire/protobuf.h"

#include <math.h>
#include <stdlib.h>

/* Declarations seldom change, and their reports are many. */
enum { LOOKS_FOR_DECLARATIONS = 4, LONGEST_HANDLE = 252 };

static bool learn(Observer *observer, Phrase name, uint32_t *class, OrrError *error) {
    const FomTree *tree = &observer->fom->interactions;
    *class = fom_find_class(tree, phrase_format("HLAmanager.HLAfederate.%s", name.text).text);
    Handbook *book = &observer->interactions;
    OrrHla *hla = observer->hla;
    OrrHlaSet parameters;
    if (!handbook_learn(book, hla, observer->fom, tree, *class, &parameters, error)) return false;
    bool is_request = strncmp(name.text, "HLArequest", strlen("HLArequest")) == 0;
    OrrHlaHandle handle = book->classes.items[*class];
    return (is_request ? orr_hla_publish_interaction(hla, handle)
                       : orr_hla_subscribe_interaction(hla, handle, NULL)) ||
           visitor_fail(hla, error);
}

bool members_begin(Observer *observer, OrrError *error) {
    static const char *const words[] = {[PUBLISHED] = "Publication", [SUBSCRIBED] = "Subscription"};
    if (!roster_subscribe(&observer->roster, observer->period > 0))
        return visitor_fail(observer->hla, error);
    for (size_t i = 0; observer->period > 0 && i < COUNT_OF(words); i++) {
        Inquiry *inquiry = &observer->inquiries[i];
        if (!learn(observer, phrase_format("HLArequest.HLArequest%ss", words[i]), &inquiry->request,
                   error) ||
            !learn(observer, phrase_format("HLAreport.HLAreportObjectClass%s", words[i]),
                   &inquiry->object_report, error) ||
            !learn(observer, phrase_format("HLAreport.HLAreportInteraction%s", words[i]),
                   &inquiry->interaction_report, error))
            return false;
    }
    return true;
}

static void ask_for_declarations(Observer *observer, OrrHlaHandle federate) {
    OrrBytes handle = orr_hla_handle_bytes(observer->hla, federate);
    if (!(observer->period > 0) || !handle.size || handle.size > LONGEST_HANDLE) return;
    uint8_t encoded[4 + LONGEST_HANDLE];
    memcpy(store_be32(encoded, (uint32_t)handle.size), handle.data, handle.size);
    const Handbook *book = &observer->interactions;
    for (size_t i = 0; i < COUNT_OF(observer->inquiries); i++) {
        uint32_t class = observer->inquiries[i].request;
        uint32_t parameter = fom_find_member(&observer->fom->interactions, class, "HLAfederate");
        OrrHlaValue value = {book->members.items[parameter], {encoded, 4 + handle.size}};
        orr_hla_send(observer->hla, book->classes.items[class], &(OrrHlaMessage){{&value, 1}});
    }
}

/* These calls are pipelined, so a lost RTI shows at the next callback. */
double members_look(Observer *observer) {
    if (!(observer->period > 0)) return INFINITY;
    double now = wall_seconds();
    if (now < observer->next_look) return observer->next_look - now;
    observer->next_look = now + observer->period;
    bool declarations = ++observer->looks % LOOKS_FOR_DECLARATIONS == 0;
    for (size_t i = 0; i < observer->roster.enrolled.count; i++) {
        const Enrolled *enrolled = &observer->roster.enrolled.items[i];
        if (enrolled->absent) continue;
        roster_ask(&observer->roster, enrolled);
        if (declarations) ask_for_declarations(observer, enrolled->federate);
    }
    return observer->period;
}

/* NULL if there is no memory. */
static Acquaintance *acquaintance(Observer *observer, OrrHlaHandle federate) {
    NumberedEntry *entry = federate ? numbered_insert(&observer->acquaintances, federate) : NULL;
    if (entry && !entry->pointer)
        entry->pointer = region_allocate(&observer->region, sizeof(Acquaintance));
    return entry ? entry->pointer : NULL;
}

const char *members_name(Observer *observer, OrrHlaHandle federate) {
    Acquaintance *known = acquaintance(observer, federate);
    if (known && !known->name) {
        const char *name = orr_hla_federate_name(observer->hla, federate);
        known->name = region_format(&observer->region, "%s", name ? name : "");
    }
    return known && known->name ? known->name : "";
}

static bool only_looks(const OrrHlaMember *member) {
    return strcmp(member->type, OBSERVER_TYPE) == 0 || strcmp(member->type, VIEWER_TYPE) == 0 ||
           strcmp(member->type, SURVEY_TYPE) == 0;
}

bool members_take(Observer *observer, const OrrHlaCallback *callback, Observation *observation,
                  OrrError *error) {
    Roster *roster = &observer->roster;
    Enrolled *enrolled = NULL;
    if (!roster_take(roster, callback, &enrolled)) return visitor_fail(observer->hla, error);
    if (!enrolled) return true;
    observer->told = enrolled->member;
    observation->member = &observer->told;
    Acquaintance *known = acquaintance(observer, enrolled->federate);
    if (callback->kind == ORR_HLA_REMOVE) {
        if (known && known->announced) observation->kind = OBSERVED_RESIGNATION;
        *enrolled = roster->enrolled.items[--roster->enrolled.count];
    } else if (known && roster_lists(enrolled) && !known->announced) {
        known->name = enrolled->member.name;
        known->announced = true;
        observer->has_met |= !only_looks(&enrolled->member);
        observation->kind = OBSERVED_JOIN;
        ask_for_declarations(observer, enrolled->federate);
    } else if (roster_lists(enrolled)) {
        observation->kind = OBSERVED_MEMBERS;
    }
    return true;
}

bool observer_is_deserted(const Observer *observer) {
    for (size_t i = 0; i < observer->roster.enrolled.count; i++) {
        const Enrolled *enrolled = &observer->roster.enrolled.items[i];
        if (!enrolled->absent && !only_looks(&enrolled->member)) return false;
    }
    return observer->has_met;
}

static Span parameter_of(const Observer *observer, const Observation *report, const char *name) {
    uint32_t member =
        fom_find_member(&observer->fom->interactions, report->interaction_class, name);
    for (size_t i = 0; i < report->value_count; i++) {
        const ObservedValue *value = &report->values[i];
        if (value->member == member) return (Span){value->bytes.data, value->bytes.size};
    }
    return (Span){0};
}

static void skip(Span *rest, size_t size) {
    *rest = size < rest->size ? (Span){rest->data + size, rest->size - size} : (Span){0};
}

static uint32_t next_number(Span *rest) {
    uint32_t number = rest->size >= 4 ? load_be32(rest->data) : 0;
    skip(rest, 4);
    return number;
}

static OrrHlaHandle next_handle(Observer *observer, Span *rest) {
    size_t size = next_number(rest);
    OrrHlaHandle handle = size && size <= rest->size
                              ? orr_hla_handle_of(observer->hla, (OrrBytes){rest->data, size})
                              : 0;
    skip(rest, (size + 3) / 4 * 4);
    return handle;
}

/* The management object model's classes are unknown or left out, and so is what finds no memory. */
static void add_class(ClassList *list, const FomTree *tree, uint32_t class) {
    if (!class || fom_is_a(tree, class, fom_find_class(tree, "HLAmanager"))) return;
    if (list->count && list->items[list->count - 1] == class) return;
    (void)ARRAY_PUSH(list, class);
}

static void take_object_class(Observer *observer, const Observation *report, Declared *declared) {
    Span total = parameter_of(observer, report, "HLAnumberOfClasses");
    Span class = parameter_of(observer, report, "HLAobjectClass");
    add_class(&declared->coming, &observer->fom->objects,
              handbook_class(&observer->objects, next_handle(observer, &class)));
    if (++declared->reports < next_number(&total)) return;
    ClassList old = declared->objects;
    declared->objects = declared->coming;
    declared->coming = (ClassList){old.items, .capacity = old.capacity};
    declared->reports = 0;
}

static void take_interactions(Observer *observer, const Observation *report, Declared *declared,
                              bool with_flags) {
    Span list = parameter_of(observer, report, "HLAinteractionClassList");
    declared->interactions.count = 0;
    for (uint32_t left = next_number(&list); left && list.size; left--) {
        add_class(&declared->interactions, &observer->fom->interactions,
                  handbook_class(&observer->interactions, next_handle(observer, &list)));
        if (with_flags) next_number(&list);
    }
}

bool members_take_report(Observer *observer, const Observation *report) {
    for (size_t i = 0; i < COUNT_OF(observer->inquiries); i++) {
        bool of_objects = report->interaction_class == observer->inquiries[i].object_report;
        if (!of_objects && report->interaction_class != observer->inquiries[i].interaction_report)
            continue;
        Span federate = parameter_of(observer, report, "HLAfederate");
        Acquaintance *known = acquaintance(observer, next_handle(observer, &federate));
        if (known && of_objects) take_object_class(observer, report, &known->declared[i]);
        if (known && !of_objects)
            take_interactions(observer, report, &known->declared[i], i == SUBSCRIBED);
        return true;
    }
    return false;
}

static ObservedDeclarations shown(const Declared *declared) {
    return (ObservedDeclarations){{declared->objects.items, declared->objects.count},
                                  {declared->interactions.items, declared->interactions.count}};
}

const ObservedMember *observer_members(Observer *observer, size_t *count) {
    size_t listed = roster_settle(&observer->roster);
    observer->members.count = 0;
    for (size_t i = 0; i < listed; i++) {
        const Enrolled *enrolled = &observer->roster.enrolled.items[i];
        const Acquaintance *known = acquaintance(observer, enrolled->federate);
        if (!known) continue;
        ObservedMember member = {enrolled->member, shown(&known->declared[PUBLISHED]),
                                 shown(&known->declared[SUBSCRIBED])};
        if (!ARRAY_PUSH(&observer->members, member)) break;
    }
    *count = observer->members.count;
    return observer->members.items;
}

void members_free(Observer *observer) {
    for (size_t i = 0; i < observer->acquaintances.capacity; i++) {
        Acquaintance *known = observer->acquaintances.entries[i].pointer;
        for (size_t side = 0; known && side < COUNT_OF(known->declared); side++) {
            free(known->declared[side].objects.items);
            free(known->declared[side].interactions.items);
            free(known->declared[side].coming.items);
        }
    }
    free(observer->acquaintances.entries);
    free(observer->roster.enrolled.items);
    free(observer->members.items);
}
