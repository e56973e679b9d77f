/* Publishing and subscribing. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

#include "base/suggest.h"

static Manner manner_in_model(const Execution *execution, Kind kind, uint32_t class, size_t slot) {
    const FomClass *found = class_at(execution, kind, class);
    if (kind == INTERACTIONS) return (Manner){found->transportation, (HlaOrder)found->order};
    const FomMember *member =
        &execution->fom->objects.members.items[found->members.items[slot] - 1];
    return (Manner){member->transportation, (HlaOrder)member->order};
}

Declaration *declaration_open(Federate *federate, Kind kind, uint32_t class) {
    Execution *execution = federate->execution;
    EXTEND(&execution->vault, &federate->declarations[kind],
           tree_of(execution, kind)->classes.count);
    Declaration *declaration = &federate->declarations[kind].items[class - 1];
    size_t slot = declaration->slots.count;
    EXTEND(&execution->vault, &declaration->slots, slot_count_of(execution, kind, class));
    for (; slot < declaration->slots.count; slot++)
        declaration->slots.items[slot].manner = manner_in_model(execution, kind, class, slot);
    return declaration;
}

const Declared *declared_for(const Viewer *viewer, const Object *object, size_t slot) {
    const Execution *execution = viewer->federate->execution;
    uint32_t attribute = attributes_of(execution, object->class).items[slot];
    int known_slot = fom_slot(attributes_of(execution, viewer->class), attribute);
    return declared_at(declaration_of(viewer->federate, OBJECTS, viewer->class),
                       (size_t)known_slot);
}

uint32_t declaration_nearest(const Federate *federate, Kind kind, uint32_t class) {
    while (class && !declaration_of(federate, kind, class)->subscribed)
        class = class_at(federate->execution, kind, class)->parent;
    return class;
}

Interest interest_joined(const Execution *execution, Interest first, Interest second) {
    if (!first.level || !second.level) return first.level ? first : second;
    Interest joined = {first.level > second.level ? first.level : second.level};
    if (!first.rate || !second.rate) return joined;
    const FomEntry *rates = execution->fom->update_rates.entries.items;
    joined.rate =
        rates[first.rate - 1].rate >= rates[second.rate - 1].rate ? first.rate : second.rate;
    return joined;
}

/* Publishing */

/* The privilege to delete is published with the first attribute and, unless it was named, is
 * unpublished with the last. */
static void publish_slots(Declaration *declaration, const bool *chosen, uint8_t publication) {
    Declared *slots = declaration->slots.items;
    bool any_other = false;
    for (size_t slot = 0; slot < declaration->slots.count; slot++) {
        if (!chosen || chosen[slot]) slots[slot].publication = publication;
        any_other |= slot && slots[slot].publication;
    }
    if (any_other && !declaration->published && !slots[0].publication)
        slots[0].publication = IMPLIED;
    if (!any_other && slots[0].publication == IMPLIED) slots[0].publication = UNPUBLISHED;
    declaration->published = any_other || slots[0].publication;
}

static bool publish_attributes(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, OBJECTS, class)) return false;
    const bool *chosen = need_attributes(call, class, class, call->arguments[1].bytes);
    if (!chosen) return false;
    publish_slots(declaration_open(call->federate, OBJECTS, class), chosen, PUBLISHED);
    relevance_review(call->federate, OBJECTS, class);
    EACH_INSTANCE(object, call->execution, class) {
        Viewer *viewer = viewer_knowing(object, call->federate);
        if (!viewer || viewer->class != class) continue;
        ownership_offer(object, viewer);
        notices_send(call->execution, object);
    }
    return true;
}

static bool need_no_acquisition(Call *call, uint32_t class, const bool *chosen) {
    FomHandles attributes = attributes_of(call->execution, class);
    EACH_INSTANCE(object, call->execution, class) {
        EACH(claim, &object->claims) {
            if (claim->federate != call->federate) continue;
            if (viewer_find(object, call->federate)->class != class) break;
            uint32_t attribute = attributes_of(call->execution, object->class).items[claim->slot];
            if (!chosen || chosen[fom_slot(attributes, attribute)])
                return refuse_attribute(call, HLA_OWNERSHIP_ACQUISITION_PENDING, object,
                                        claim->slot, "is being acquired; cancel that first");
        }
    }
    return true;
}

/* A federate neither owns nor claims what it does not publish. */
static void give_up_unpublished(Execution *execution, Object *object, Viewer *viewer) {
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        if (declared_for(viewer, object, slot)->publication) continue;
        viewer->sights[slot].offered = false;
        ownership_drop_claims(object, viewer->federate, slot);
        if (object->slots.items[slot].owner == viewer->federate)
            ownership_give_up(execution, object, slot, (Span){0});
    }
    ownership_settle(execution, object);
}

static bool unpublish_attributes(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, OBJECTS, class)) return false;
    const bool *chosen = NULL;
    if (call->number == CALL_UNPUBLISH_OBJECT_CLASS_ATTRIBUTES &&
        !(chosen = need_attributes(call, class, class, call->arguments[1].bytes)))
        return false;
    if (!need_no_acquisition(call, class, chosen)) return false;
    publish_slots(declaration_open(call->federate, OBJECTS, class), chosen, UNPUBLISHED);
    relevance_review(call->federate, OBJECTS, class);
    EACH_INSTANCE(object, call->execution, class) {
        Viewer *viewer = viewer_find(object, call->federate);
        if (viewer && viewer->class == class) give_up_unpublished(call->execution, object, viewer);
    }
    return true;
}

static bool publish_interaction(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, INTERACTIONS, class)) return false;
    publish_slots(declaration_open(call->federate, INTERACTIONS, class), NULL,
                  call->number == CALL_PUBLISH_INTERACTION_CLASS ? PUBLISHED : UNPUBLISHED);
    relevance_review(call->federate, INTERACTIONS, class);
    return true;
}

/* Subscribing */

static void count_regional(Vault *vault, Declared *declared, Interest interest, bool more) {
    if (!interest.level) return;
    EACH(counted, &declared->regional) {
        if (!interest_equals(counted->interest, interest)) continue;
        if (more)
            counted->count++;
        else if (!--counted->count)
            REMOVE(&declared->regional, counted);
        return;
    }
    *APPEND(vault, &declared->regional) = (InterestCount){interest, 1};
}

static RegionSubscription *open_subscription(Vault *vault, RtiRegion *region, Kind kind,
                                             uint32_t class, size_t slots) {
    RegionSubscription *subscription = subscription_in(region, kind, class);
    if (!subscription) {
        subscription = APPEND(vault, &region->subscriptions);
        *subscription = (RegionSubscription){kind, class};
    }
    EXTEND(vault, &subscription->slots, slots);
    return subscription;
}

static void subscribe_region(Execution *execution, RtiRegion *region,
                             RegionSubscription *subscription, Declaration *declaration,
                             const bool *chosen, Interest interest) {
    bool in_use = false;
    for (size_t slot = 0; slot < subscription->slots.count; slot++) {
        Interest *old = &subscription->slots.items[slot];
        if (!chosen || chosen[slot]) {
            /* A region without dimensions overlaps nothing, not even the default region. */
            if (region->count) {
                count_regional(&execution->vault, &declaration->slots.items[slot], *old, false);
                count_regional(&execution->vault, &declaration->slots.items[slot], interest, true);
            }
            *old = interest;
        }
        in_use |= old->level;
    }
    if (!in_use) {
        vault_drop(subscription->slots.items);
        REMOVE(&region->subscriptions, subscription);
    }
    regions_index(execution, region);
}

bool declaration_subscribe(Federate *federate, Kind kind, uint32_t class, const bool *chosen,
                           RtiRegion *region, Interest interest) {
    Execution *execution = federate->execution;
    Declaration *declaration = declaration_open(federate, kind, class);
    if (region) {
        RegionSubscription *subscription =
            open_subscription(&execution->vault, region, kind, class, declaration->slots.count);
        subscribe_region(execution, region, subscription, declaration, chosen, interest);
    }
    bool changed = false;
    declaration->subscribed = false;
    EACH(declared, &declaration->slots) {
        if (!region && (!chosen || chosen[declared - declaration->slots.items])) {
            changed |= !interest_equals(declared->plain, interest);
            declared->plain = interest;
        }
        Interest anywhere = declared->plain;
        EACH(counted, &declared->regional) {
            anywhere = interest_joined(execution, anywhere, counted->interest);
        }
        changed |= !interest_equals(declared->anywhere, anywhere);
        declared->anywhere = anywhere;
        declaration->subscribed |= anywhere.level;
    }
    return changed;
}

void declaration_spread(Federate *federate, Kind kind, uint32_t class) {
    relevance_spread(federate, kind, class);
    if (kind == OBJECTS)
        scope_refresh_class(federate, class);
    else
        federate->execution->edition++;
}

bool need_rate(Call *call, const char *designator, Interest *interest) {
    const FomTable *rates = &call->execution->fom->update_rates;
    uint32_t rate = fom_find_entry(rates, designator);
    if (rate > UINT8_MAX)
        return REFUSE(call, HLA_INVALID_UPDATE_RATE_DESIGNATOR,
                      "only the first %d update rates of a FOM can be used", UINT8_MAX);
    interest->rate = rate && rates->entries.items[rate - 1].rate > 0 ? (uint8_t)rate : 0;
    if (rate || !*designator || strcmp(designator, "HLAdefault") == 0 ||
        strcmp(designator, "HLAdefaultUpdateRate") == 0)
        return true;
    Suggestion suggestion = {.wanted = designator};
    EACH(entry, &rates->entries) suggestion_offer(&suggestion, entry->name);
    return REFUSE(call, HLA_INVALID_UPDATE_RATE_DESIGNATOR, "unknown update rate '%s'; %s",
                  designator, suggestion_text(&suggestion));
}

static bool subscribe_attributes(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, OBJECTS, class)) return false;
    const bool *chosen = NULL;
    if (call->number != CALL_UNSUBSCRIBE_OBJECT_CLASS &&
        !(chosen = need_attributes(call, class, class, call->arguments[1].bytes)))
        return false;

    Interest interest = {UNSUBSCRIBED};
    if (call->number < CALL_UNSUBSCRIBE_OBJECT_CLASS) {
        unsigned form = call->number - CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES;
        interest.level = form < 2 ? ACTIVE : PASSIVE;
        if (form % 2 && !need_rate(call, text_argument(call, 2), &interest)) return false;
    }
    if (declaration_subscribe(call->federate, OBJECTS, class, chosen, NULL, interest))
        declaration_spread(call->federate, OBJECTS, class);
    return true;
}

bool need_subscribable(Call *call, uint32_t interaction) {
    return !call->federate->switches[FOM_SERVICE_REPORTING] ||
           interaction != mom_invocation_class(call->execution) ||
           REFUSE(call, HLA_FEDERATE_SERVICE_INVOCATIONS_ARE_BEING_REPORTED_VIA_MOM,
                  "turn the federate's service reporting off first");
}

static bool subscribe_interaction(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, INTERACTIONS, class)) return false;
    Interest interest = {UNSUBSCRIBED};
    if (call->number != CALL_UNSUBSCRIBE_INTERACTION_CLASS) {
        if (!need_subscribable(call, class)) return false;
        interest.level = call->number == CALL_SUBSCRIBE_INTERACTION_CLASS ? ACTIVE : PASSIVE;
    }
    if (declaration_subscribe(call->federate, INTERACTIONS, class, NULL, NULL, interest))
        declaration_spread(call->federate, INTERACTIONS, class);
    return true;
}

void declaration_leave(Federate *federate) {
    Execution *execution = federate->execution;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        EACH(declaration, &federate->declarations[kind]) {
            EACH(declared, &declaration->slots) vault_drop(declared->regional.items);
            vault_drop(declaration->slots.items);
            vault_drop(declaration->directed.items);
        }
        vault_drop(federate->declarations[kind].items);
        EACH_OF(publisher, &execution->federates) relevance_review_all(publisher, kind);
    }
}

const Service declaration_services[] = {
    {publish_attributes, CALL_PUBLISH_OBJECT_CLASS_ATTRIBUTES},
    {unpublish_attributes, CALL_UNPUBLISH_OBJECT_CLASS, CALL_UNPUBLISH_OBJECT_CLASS_ATTRIBUTES},
    {publish_interaction, CALL_PUBLISH_INTERACTION_CLASS, CALL_UNPUBLISH_INTERACTION_CLASS},
    {subscribe_attributes, CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES,
     CALL_UNSUBSCRIBE_OBJECT_CLASS_ATTRIBUTES},
    {subscribe_interaction, CALL_SUBSCRIBE_INTERACTION_CLASS, CALL_UNSUBSCRIBE_INTERACTION_CLASS},
    {0},
};
