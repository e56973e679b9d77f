/* Using regions: for updates, for subscriptions, and to ask for values. */
#include "hla/rti/parts.h"

RegionSubscription *subscription_in(const RtiRegion *region, Kind kind, uint32_t class) {
    EACH(subscription, &region->subscriptions) {
        if (subscription->kind == kind && subscription->class == class) return subscription;
    }
    return NULL;
}

static Association *association_between(const Object *object, const RtiRegion *region) {
    EACH_OF(association, &object->associations) {
        if (association->region == region) return association;
    }
    return NULL;
}

Association *association_open(Execution *execution, Object *object, RtiRegion *region) {
    Vault *vault = &execution->vault;
    Association *association = association_between(object, region);
    if (!association) {
        association = vault_take(vault, sizeof *association);
        *association = (Association){region, object, region->associations.count};
        *APPEND(vault, &region->associations) = association;
        *APPEND(vault, &object->associations) = association;
        regions_index(execution, region);
    }
    return association;
}

void association_add(Execution *execution, Object *object, RtiRegion *region, uint32_t slot) {
    Flags *slots = &association_open(execution, object, region)->slots;
    while (slots->count < slot) *APPEND(&execution->vault, slots) = false;
    *(slot < slots->count ? &slots->items[slot] : APPEND(&execution->vault, slots)) = true;
}

void association_end(Execution *execution, Association *association, uint32_t slot) {
    if (slot < association->slots.count) association->slots.items[slot] = false;
    if (slot != ANY_SLOT && memchr(association->slots.items, true, association->slots.count))
        return;

    RtiRegion *region = association->region;
    Association *last = region->associations.items[--region->associations.count];
    region->associations.items[association->place] = last;
    last->place = association->place;
    Associations *of_object = &association->object->associations;
    EACH(listed, of_object) {
        if (*listed == association) REMOVE(of_object, listed);
    }
    vault_drop(association->slots.items);
    vault_drop(association);
    if (region->owner)
        regions_index(execution, region);
    else
        regions_drop(execution, region);
}

void associations_end(Execution *execution, Object *object, uint32_t slot, const Federate *owner) {
    for (size_t i = object->associations.count; i--;) {
        Association *association = object->associations.items[i];
        if (!owner || association->region->owner == owner)
            association_end(execution, association, slot);
    }
}

/* Goes through the pairs of attributes and regions in a call's second argument. */
typedef struct PairWalk {
    Call *call;
    uint32_t class; /* whose slots are chosen */
    uint32_t known;
    Span rest;
    const bool *chosen;
    const Regions *regions;
} PairWalk;

static PairWalk pairs_of(Call *call, uint32_t class, uint32_t known) {
    return (PairWalk){call, class, known, call->arguments[1].bytes};
}

/* False at the end, or if the call has been refused. */
static bool next_pair(PairWalk *walk) {
    WireField pair;
    if (!wire_next(&walk->rest, &pair))
        return walk->rest.size &&
               REFUSE(walk->call, HLA_RTI_INTERNAL_ERROR, "the pairs are malformed");
    walk->chosen =
        need_attributes(walk->call, walk->class, walk->known, wire_find(pair.bytes, 1).bytes);
    walk->regions = walk->chosen ? need_regions(walk->call, wire_find(pair.bytes, 2).bytes) : NULL;
    return walk->regions;
}

/* HLA 4 gives dimensions to classes, and HLA Evolved to attributes. */
static bool need_slot_context(const PairWalk *walk, uint32_t slot) {
    const Execution *execution = walk->call->execution;
    uint32_t handle = attributes_of(execution, walk->class).items[slot];
    const FomMember *attribute = &execution->fom->objects.members.items[handle - 1];
    const FomClass *class = class_at(execution, OBJECTS, walk->known);
    bool by_attribute = walk->call->session->evolved && attribute->stated.dimensions.count;
    return need_context(walk->call, walk->regions,
                        by_attribute ? attribute->dimensions : class->dimensions,
                        by_attribute ? attribute->name : class->name);
}

enum { IN_CONTEXT = 1, IS_PUBLISHED = 2 };

static bool need_pairs(PairWalk walk, unsigned checks) {
    Call *call = walk.call;
    const Declaration *declaration = declaration_of(call->federate, OBJECTS, walk.class);
    FomHandles attributes = attributes_of(call->execution, walk.class);
    while (next_pair(&walk)) {
        for (uint32_t slot = 0; slot < attributes.count; slot++) {
            if (!walk.chosen[slot]) continue;
            if (checks & IS_PUBLISHED && !declared_at(declaration, slot)->publication)
                return REFUSE(
                    call, HLA_ATTRIBUTE_NOT_PUBLISHED, "publish %s first",
                    call->execution->fom->objects.members.items[attributes.items[slot] - 1].name);
            if (checks & IN_CONTEXT && !need_slot_context(&walk, slot)) return false;
        }
    }
    return !call->exception;
}

static void associate_region(const PairWalk *walk, Object *object, RtiRegion *region, bool on) {
    Execution *execution = walk->call->execution;
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        if (!walk->chosen[slot]) continue;
        if (on) association_add(execution, object, region, slot);
        Association *ending = on ? NULL : association_between(object, region);
        if (ending) association_end(execution, ending, slot);
    }
}

static void associate_pairs(PairWalk walk, Object *object, bool on) {
    while (next_pair(&walk)) {
        EACH_OF(region, walk.regions) associate_region(&walk, object, region, on);
    }
    scope_refresh(walk.call->execution, object, NULL);
}

static bool register_with_regions(Call *call) {
    uint32_t class = handle_argument(call, 0);
    bool named = call->number == CALL_REGISTER_OBJECT_INSTANCE_WITH_NAME_AND_REGIONS;
    const char *name = named ? text_argument(call, 2) : NULL;
    PairWalk walk = pairs_of(call, class, class);
    if (!need_registrable(call, class, name) || !need_pairs(walk, IN_CONTEXT | IS_PUBLISHED))
        return false;
    associate_pairs(walk, object_register(call, class, name), true);
    return true;
}

static bool associate(Call *call) {
    bool on = call->number == CALL_ASSOCIATE_REGIONS_FOR_UPDATES;
    Viewer *viewer;
    Object *object = need_object(call, handle_argument(call, 0), &viewer);
    if (!object) return false;
    PairWalk walk = pairs_of(call, object->class, viewer->class);
    if (!need_pairs(walk, on ? IN_CONTEXT : 0)) return false;
    associate_pairs(walk, object, on);
    return true;
}

static bool subscribe_attributes(Call *call) {
    uint32_t class = handle_argument(call, 0);
    bool on = call->number != CALL_UNSUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_WITH_REGIONS;
    PairWalk walk = pairs_of(call, class, class);
    if (!need_class(call, OBJECTS, class) || !need_pairs(walk, on ? IN_CONTEXT : 0)) return false;
    Interest interest = {UNSUBSCRIBED};
    if (on) interest.level = call->arguments[2].number ? ACTIVE : PASSIVE;
    if (call->number == CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_WITH_REGIONS_AND_RATE &&
        !need_rate(call, text_argument(call, 3), &interest))
        return false;

    bool everywhere = false;
    while (next_pair(&walk)) {
        EACH_OF(region, walk.regions) {
            everywhere |= declaration_subscribe(call->federate, OBJECTS, class, walk.chosen, region,
                                                interest);
            if (!everywhere) regions_gather(call->execution, region, NULL);
        }
    }
    if (everywhere) declaration_spread(call->federate, OBJECTS, class);
    scope_refresh_pairs(call->execution);
    return true;
}

static bool subscribe_interaction(Call *call) {
    uint32_t class = handle_argument(call, 0);
    bool on = call->number == CALL_SUBSCRIBE_INTERACTION_CLASS_WITH_REGIONS;
    const FomClass *found = need_class(call, INTERACTIONS, class);
    const Regions *regions = found ? need_regions(call, call->arguments[on ? 2 : 1].bytes) : NULL;
    if (!regions) return false;
    Interest interest = {UNSUBSCRIBED};
    if (on) {
        if (!need_subscribable(call, class) ||
            !need_context(call, regions, found->dimensions, found->name))
            return false;
        interest.level = call->arguments[1].number ? ACTIVE : PASSIVE;
    }
    bool changed = false;
    EACH_OF(region, regions) {
        changed |=
            declaration_subscribe(call->federate, INTERACTIONS, class, NULL, region, interest);
    }
    if (changed) declaration_spread(call->federate, INTERACTIONS, class);
    return true;
}

static bool is_touched(const PairWalk *walk, uint32_t known, const Object *object, uint32_t slot) {
    const Execution *execution = walk->call->execution;
    const Regions *regions = walk->regions;
    bool associated = false;
    EACH_OF(association, &object->associations) {
        if (!association_counts(association, slot)) continue;
        associated = true;
        Realization updated = regions_realize(execution, association->region, object->class, slot);
        EACH_OF(region, regions) {
            if (regions_overlap(execution, updated,
                                regions_realize(execution, region, walk->class, known)))
                return true;
        }
    }
    EACH_OF(region, regions) {
        if (!associated && region->count) return true;
    }
    return false;
}

static bool request_values(Call *call) {
    uint32_t class = handle_argument(call, 0);
    PairWalk walk = pairs_of(call, class, class);
    if (!need_class(call, OBJECTS, class) || !need_pairs(walk, IN_CONTEXT)) return false;
    FomHandles attributes = attributes_of(call->execution, class);
    while (next_pair(&walk)) {
        EACH_INSTANCE(object, call->execution, class) {
            FomHandles registered = attributes_of(call->execution, object->class);
            for (uint32_t known = 0; known < attributes.count; known++) {
                uint32_t slot = slot_below(registered, attributes, known);
                if (walk.chosen[known] && is_touched(&walk, known, object, slot))
                    object_ask(call->federate, object, slot, call->arguments[2].bytes);
            }
            notices_send(call->execution, object);
        }
    }
    return true;
}

const Service distribution_services[] = {
    {register_with_regions, CALL_REGISTER_OBJECT_INSTANCE_WITH_REGIONS,
     CALL_REGISTER_OBJECT_INSTANCE_WITH_NAME_AND_REGIONS},
    {associate, CALL_ASSOCIATE_REGIONS_FOR_UPDATES, CALL_UNASSOCIATE_REGIONS_FOR_UPDATES},
    {subscribe_attributes, CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_WITH_REGIONS,
     CALL_UNSUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_WITH_REGIONS},
    {subscribe_interaction, CALL_SUBSCRIBE_INTERACTION_CLASS_WITH_REGIONS,
     CALL_UNSUBSCRIBE_INTERACTION_CLASS_WITH_REGIONS},
    {request_values, CALL_REQUEST_ATTRIBUTE_VALUE_UPDATE_WITH_REGIONS},
    {0},
};
