/* Tells publishers whether anyone wants a class: start and stop registration, turn interactions on
 * and off. */
#include "hla/rti/parts.h"

static bool is_advised(const Federate *publisher, Kind kind) {
    return publisher->switches[kind == OBJECTS ? FOM_OBJECT_CLASS_RELEVANCE_ADVISORY
                                               : FOM_INTERACTION_RELEVANCE_ADVISORY];
}

/* Whether the subscriber actively wants some of what is published at the class, there or above. */
static bool wants(const Federate *subscriber, const Federate *publisher, Kind kind,
                  uint32_t class) {
    if (subscriber == publisher) return false;
    const Execution *execution = publisher->execution;
    const Declaration *published = declaration_of(publisher, kind, class);
    FomHandles members = class_at(execution, kind, class)->members;
    for (uint32_t above = class; (above = declaration_nearest(subscriber, kind, above));
         above = class_at(execution, kind, above)->parent) {
        const Declaration *subscribed = declaration_of(subscriber, kind, above);
        for (uint32_t slot = 0; slot < subscribed->slots.count; slot++) {
            if (subscribed->slots.items[slot].anywhere.level != ACTIVE) continue;
            if (kind == INTERACTIONS) return true;
            uint32_t below = slot_below(members, attributes_of(execution, above), slot);
            if (declared_at(published, below)->publication) return true;
        }
    }
    return false;
}

static bool is_wanted(const Federate *publisher, Kind kind, uint32_t class) {
    if (kind == INTERACTIONS &&
        fom_is_a(tree_of(publisher->execution, kind), class, publisher->execution->manager))
        return true; /* by the RTI */
    EACH_OF(subscriber, &publisher->execution->federates) {
        if (wants(subscriber, publisher, kind, class)) return true;
    }
    return false;
}

static void advise(Federate *publisher, Kind kind, uint32_t class, bool relevant) {
    static const HlaCallback callbacks[KIND_COUNT][2] = {
        {CALLBACK_STOP_REGISTRATION_FOR_OBJECT_CLASS, CALLBACK_START_REGISTRATION_FOR_OBJECT_CLASS},
        {CALLBACK_TURN_INTERACTIONS_OFF, CALLBACK_TURN_INTERACTIONS_ON}};
    Declaration *declaration = &publisher->declarations[kind].items[class - 1];
    if (declaration->relevant == relevant) return;
    declaration->relevant = relevant;
    call_back(publisher->session, callbacks[kind][relevant], (Value[]){of_number(class)});
}

void relevance_review(Federate *publisher, Kind kind, uint32_t class) {
    Declaration *declaration = &publisher->declarations[kind].items[class - 1];
    if (!declaration->published)
        declaration->relevant = false;
    else if (is_advised(publisher, kind))
        advise(publisher, kind, class, is_wanted(publisher, kind, class));
}

void relevance_review_all(Federate *publisher, Kind kind) {
    for (uint32_t class = 1; class <= publisher->declarations[kind].count; class ++)
        relevance_review(publisher, kind, class);
}

void relevance_spread(Federate *subscriber, Kind kind, uint32_t top) {
    const FomTree *tree = tree_of(subscriber->execution, kind);
    EACH_OF(publisher, &subscriber->execution->federates) {
        if (publisher == subscriber || !is_advised(publisher, kind)) continue;
        for (uint32_t class = top; class <= publisher->declarations[kind].count; class ++) {
            const Declaration *declaration = declaration_of(publisher, kind, class);
            if (!declaration->published || !fom_is_a(tree, class, top)) continue;
            if (wants(subscriber, publisher, kind, class))
                advise(publisher, kind, class, true);
            else if (declaration->relevant)
                relevance_review(publisher, kind, class);
        }
    }
}
