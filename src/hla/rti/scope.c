/* Discovery, scope and the advice to update. An attribute is in scope for a federate that knows the
 * object if someone else owns it, and the federate subscribes to it at the known class with a
 * region that overlaps one of the owner's. Having no region means having one that overlaps all. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

#include <stdlib.h>

/* Finds which slots have regions, and the subscription regions that those overlap. */
static void find_matches(Execution *execution, const Object *object, const Federate *only) {
    Scratch *scratch = &execution->scratch;
    RESET(&execution->vault, &scratch->associated, object->slots.count);
    scratch->matches.count = 0;
    EACH_OF(association, &object->associations) {
        for (size_t slot = 0; slot < association->slots.count; slot++)
            scratch->associated.items[slot] |= association_counts(association, slot);
        const Regions *found =
            regions_overlapping(execution, association->region, FOR_SUBSCRIPTION);
        EACH_OF(region, found) {
            if (!only || region->owner == only)
                *APPEND(&execution->vault, &scratch->matches) = (Match){association, region};
        }
    }
}

static void add_match(Execution *execution, Interest *interests, uint32_t class, Match match) {
    const RegionSubscription *subscription = subscription_in(match.region, OBJECTS, class);
    if (!subscription) return;
    const Object *object = match.association->object;
    FomHandles registered = attributes_of(execution, object->class);
    for (uint32_t known = 0; known < subscription->slots.count; known++) {
        if (!subscription->slots.items[known].level) continue;
        uint32_t slot = slot_below(registered, attributes_of(execution, class), known);
        if (!association_counts(match.association, slot)) continue;
        if (!execution->has_default_ranges ||
            regions_overlap(
                execution,
                regions_realize(execution, match.association->region, object->class, slot),
                regions_realize(execution, match.region, class, known)))
            interests[slot] =
                interest_joined(execution, interests[slot], subscription->slots.items[known]);
    }
}

/* Adds what the federate's subscriptions at a class want of the object, and returns whether there
 * then is anything. */
static bool add_interests(const Object *object, const Federate *federate, uint32_t class,
                          Interest *interests) {
    Execution *execution = federate->execution;
    Scratch *scratch = &execution->scratch;
    const Declaration *declaration = declaration_of(federate, OBJECTS, class);
    if (!declaration->subscribed) return false;

    FomHandles registered = attributes_of(execution, object->class);
    for (uint32_t known = 0; known < declaration->slots.count; known++) {
        const Declared *declared = &declaration->slots.items[known];
        uint32_t slot = slot_below(registered, attributes_of(execution, class), known);
        interests[slot] =
            interest_joined(execution, interests[slot],
                            scratch->associated.items[slot] ? declared->plain : declared->anywhere);
    }
    EACH(match, &scratch->matches) {
        if (match->region->owner == federate) add_match(execution, interests, class, *match);
    }
    bool any = false;
    for (size_t slot = 0; slot < object->slots.count; slot++) {
        const Holding *holding = &object->slots.items[slot];
        if (holding->owner == federate || (!holding->owner && !holding->by_rti))
            interests[slot] = (Interest){0};
        any |= interests[slot].level;
    }
    return any;
}

/* Notes what the viewer wants at the known class and any other; returns whether that changed. */
static bool refresh_demands(const Object *object, Viewer *viewer) {
    const Federate *federate = viewer->federate;
    Execution *execution = federate->execution;
    Interest *demands = execution->scratch.interests.items;
    for (uint32_t class = object->class; (class = declaration_nearest(federate, OBJECTS, class));
         class = class_at(execution, OBJECTS, class)->parent) {
        if (class != viewer->class) add_interests(object, federate, class, demands);
    }
    bool changed = false;
    for (size_t slot = 0; slot < object->slots.count; slot++) {
        changed |= !interest_equals(viewer->sights[slot].demand, demands[slot]);
        viewer->sights[slot].demand = demands[slot];
    }
    return changed;
}

static Viewer *discover(Object *object, Federate *federate, uint32_t class) {
    /* In the API of 2010 a discovery that names its producer is another callback, which a federate
     * expects only if it has turned that switch on. */
    bool anonymous =
        federate->session->evolved && !federate->switches[FOM_CONVEY_PRODUCING_FEDERATE];
    char buffer[CHOSEN_NAME_SIZE];
    TELL(federate, DISCOVER_OBJECT_INSTANCE, of_number(object->handle), of_number(class),
         of_text(names_of_object(object, buffer)), of_number(anonymous ? 0 : object->registrant));
    mom_count(federate, OBJECTS_DISCOVERED, object->class, 0);
    return viewer_add(object, federate, class);
}

/* Returns whether any of the federate's interests changed. */
static bool refresh_viewer(Object *object, Federate *federate) {
    Execution *execution = federate->execution;
    Viewer *viewer = viewer_find(object, federate);
    if (viewer ? viewer->removed : object->deleted) return false;
    uint32_t class = viewer ? viewer->class : declaration_nearest(federate, OBJECTS, object->class);
    if (!class) return false;
    Interests *interests = &execution->scratch.interests;
    RESET(&execution->vault, interests, object->slots.count);
    if (!add_interests(object, federate, class, interests->items) && !viewer) return false;
    bool provide = !viewer && execution->switches[FOM_AUTO_PROVIDE];
    if (!viewer) viewer = discover(object, federate, class);

    bool changed = false;
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        Interest now = interests->items[slot];
        Interest *before = &viewer->sights[slot].interest;
        if (interest_equals(*before, now)) continue;
        if (!before->level != !now.level && federate->switches[FOM_ATTRIBUTE_SCOPE_ADVISORY])
            notice_add(federate,
                       now.level ? CALLBACK_ATTRIBUTES_IN_SCOPE : CALLBACK_ATTRIBUTES_OUT_OF_SCOPE,
                       slot, (Span){0}, 0);
        if (provide) object_ask(federate, object, slot, (Span){0});
        *before = now;
        changed = true;
    }
    changed |= refresh_demands(object, viewer);
    ownership_offer(object, viewer);
    notices_send(execution, object);
    return changed;
}

/* Before HLA 4 made it a switch, advice always went by the known class. */
static Interest demand_for(const Execution *execution, const Object *object, size_t slot) {
    bool by_known_class = execution->switches[FOM_ADVISORIES_USE_KNOWN_CLASS] ||
                          object->slots.items[slot].owner->session->evolved;
    Interest demand = {0};
    EACH(viewer, &object->viewers) {
        const Sight *sight = &viewer->sights[slot];
        Interest interest = by_known_class ? sight->interest : sight->demand;
        if (interest.level != ACTIVE || viewer->removed) continue;
        demand = interest_joined(execution, demand, interest);
        if (!demand.rate) break;
    }
    return demand;
}

void scope_advise_owners(Execution *execution, Object *object) {
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        Holding *holding = &object->slots.items[slot];
        if (!holding->owner || !holding->owner->switches[FOM_ATTRIBUTE_RELEVANCE_ADVISORY])
            continue;
        Interest demand = demand_for(execution, object, slot);
        if (interest_equals(demand, holding->advised)) continue;
        holding->advised = demand;
        HlaCallback on = demand.rate ? CALLBACK_TURN_UPDATES_ON_FOR_OBJECT_INSTANCE_WITH_RATE
                                     : CALLBACK_TURN_UPDATES_ON_FOR_OBJECT_INSTANCE;
        notice_add(holding->owner,
                   demand.level ? on : CALLBACK_TURN_UPDATES_OFF_FOR_OBJECT_INSTANCE, slot,
                   (Span){0}, demand.rate);
    }
    notices_send(execution, object);
}

void scope_refresh(Execution *execution, Object *object, Federate *only) {
    find_matches(execution, object, only);
    if (!only) {
        EACH_OF(federate, &execution->federates) refresh_viewer(object, federate);
    }
    if (!only || refresh_viewer(object, only)) scope_advise_owners(execution, object);
}

void scope_refresh_class(Federate *federate, uint32_t class) {
    EACH_INSTANCE(object, federate->execution, class) {
        scope_refresh(federate->execution, object, federate);
    }
}

static int compare_pairs(const void *first, const void *second) {
    const Pair *pairs[] = {first, second};
    uint64_t keys[2];
    for (size_t i = 0; i < 2; i++)
        keys[i] = (uint64_t)pairs[i]->object->handle << 32 | pairs[i]->federate->handle;
    return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

void scope_refresh_pairs(Execution *execution) {
    Pair *pairs = execution->scratch.pairs.items;
    size_t count = execution->scratch.pairs.count;
    if (!count) return;
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count;) {
        Object *object = pairs[i].object;
        find_matches(execution, object, NULL);
        bool changed = false;
        for (const Federate *last = NULL; i < count && pairs[i].object == object; i++) {
            if (pairs[i].federate != last) changed |= refresh_viewer(object, pairs[i].federate);
            last = pairs[i].federate;
        }
        if (changed) scope_advise_owners(execution, object);
    }
    execution->scratch.pairs.count = 0;
}
