/* The ownership of attributes. A slot has one owner or none, and claims wait for it in turn. */
#include "hla/rti/parts.h"

bool ownership_owns_any(const Object *object, const Federate *federate) {
    EACH(holding, &object->slots) {
        if (holding->owner == federate) return true;
    }
    return false;
}

Claim *ownership_claim(const Object *object, const Federate *federate, uint32_t slot) {
    EACH(claim, &object->claims) {
        if ((!federate || claim->federate == federate) && (slot == ANY_SLOT || claim->slot == slot))
            return claim;
    }
    return NULL;
}

static void drop_claim(Object *object, Claim *claim) {
    blob_clear(&claim->tag);
    REMOVE(&object->claims, claim);
}

void ownership_drop_claims(Object *object, const Federate *federate, uint32_t slot) {
    for (Claim *claim; (claim = ownership_claim(object, federate, slot));)
        drop_claim(object, claim);
}

static void set_divesting(Execution *execution, Object *object, uint32_t slot, Divesting divesting,
                          Span tag) {
    Holding *holding = &object->slots.items[slot];
    holding->divesting = (uint8_t)divesting;
    if (tag.size)
        blob_set(&execution->vault, &holding->tag, tag);
    else
        blob_clear(&holding->tag);
}

static void forget_offers(Object *object, uint32_t slot) {
    EACH(viewer, &object->viewers) viewer->sights[slot].offered = false;
}

void ownership_assign(Execution *execution, Object *object, uint32_t slot, Federate *owner) {
    Holding *holding = &object->slots.items[slot];
    if (holding->owner) associations_end(execution, object, slot, holding->owner);
    if (holding->divesting) forget_offers(object, slot);
    blob_clear(&holding->tag);
    *holding = (Holding){owner, {FOM_RELIABLE}};
    if (!owner) return;
    ownership_drop_claims(object, owner, slot);
    holding->manner = declared_for(viewer_find(object, owner), object, slot)->manner;
}

void ownership_offer(Object *object, Viewer *viewer) {
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        const Holding *holding = &object->slots.items[slot];
        if (holding->divesting != OFFERING || holding->owner == viewer->federate) continue;
        if (viewer->sights[slot].offered || !declared_for(viewer, object, slot)->publication)
            continue;
        viewer->sights[slot].offered = true;
        notice_add(viewer->federate, CALLBACK_REQUEST_ATTRIBUTE_OWNERSHIP_ASSUMPTION, slot,
                   blob_span(holding->tag), 0);
    }
}

void ownership_settle(Execution *execution, Object *object) {
    notices_send(execution, object);
    scope_refresh(execution, object, NULL);
}

/* For an owner that does not mean to divest: those who would wait have it asked to release, and
 * those who would not are turned away. */
static void press_claims(Object *object, uint32_t slot) {
    bool asked = false;
    for (size_t i = 0; i < object->claims.count;) {
        Claim *claim = &object->claims.items[i];
        if (claim->slot == slot && claim->if_available) {
            notice_add(claim->federate, CALLBACK_ATTRIBUTE_OWNERSHIP_UNAVAILABLE, slot,
                       blob_span(claim->tag), 0);
            drop_claim(object, claim);
            continue;
        }
        if (claim->slot == slot && !asked)
            notice_add(object->slots.items[slot].owner,
                       CALLBACK_REQUEST_ATTRIBUTE_OWNERSHIP_RELEASE, slot, blob_span(claim->tag),
                       0);
        asked |= claim->slot == slot;
        i++;
    }
}

void ownership_impose(Execution *execution, Object *object, uint32_t slot, Federate *owner) {
    ownership_assign(execution, object, slot, owner);
    press_claims(object, slot);
}

static void hand_over(Execution *execution, Object *object, uint32_t slot, Federate *owner,
                      Span tag) {
    notice_add(owner, CALLBACK_ATTRIBUTE_OWNERSHIP_ACQUISITION_NOTIFICATION, slot, tag, 0);
    ownership_impose(execution, object, slot, owner);
}

void ownership_give_up(Execution *execution, Object *object, uint32_t slot, Span tag) {
    const Claim *claim = ownership_claim(object, NULL, slot);
    if (claim) {
        hand_over(execution, object, slot, claim->federate, tag);
        return;
    }
    Viewer *former = viewer_find(object, object->slots.items[slot].owner);
    ownership_assign(execution, object, slot, NULL);
    set_divesting(execution, object, slot, OFFERING, tag);
    if (former) former->sights[slot].offered = true;
}

static bool divest_unconditionally(Call *call) {
    Selection selection;
    if (!need_owned_selection(call, &selection)) return false;
    EACH_CHOSEN(slot, &selection) {
        ownership_give_up(call->execution, selection.object, slot, call->arguments[2].bytes);
    }
    ownership_settle(call->execution, selection.object);
    return true;
}

static void ask_to_confirm(Object *object, const Claim *claim) {
    Holding *holding = &object->slots.items[claim->slot];
    if (holding->divesting == CONFIRMING) return;
    holding->divesting = CONFIRMING;
    notice_add(holding->owner, CALLBACK_REQUEST_DIVESTITURE_CONFIRMATION, claim->slot,
               blob_span(claim->tag), 0);
}

static bool negotiate(Call *call) {
    Selection selection;
    if (!need_owned_selection(call, &selection)) return false;
    Object *object = selection.object;
    EACH_CHOSEN(slot, &selection) {
        if (object->slots.items[slot].divesting)
            return refuse_attribute(call, HLA_ATTRIBUTE_ALREADY_BEING_DIVESTED, object, slot,
                                    "is already being divested");
    }
    EACH_CHOSEN(slot, &selection) {
        set_divesting(call->execution, object, slot, OFFERING, call->arguments[2].bytes);
        const Claim *claim = ownership_claim(object, NULL, slot);
        if (claim) ask_to_confirm(object, claim);
    }
    ownership_settle(call->execution, object);
    return true;
}

static bool need_divesting(Call *call, Selection *selection, Divesting least) {
    if (!need_owned_selection(call, selection)) return false;
    EACH_CHOSEN(slot, selection) {
        if (selection->object->slots.items[slot].divesting < least)
            return refuse_attribute(
                call, HLA_ATTRIBUTE_DIVESTITURE_WAS_NOT_REQUESTED, selection->object, slot,
                least == OFFERING ? "is not being divested" : "is not waiting for a confirmation");
    }
    return true;
}

static bool confirm(Call *call) {
    Selection selection;
    if (!need_divesting(call, &selection, CONFIRMING)) return false;
    Object *object = selection.object;
    bool wanted = true;
    EACH_CHOSEN(slot, &selection) {
        if (ownership_claim(object, NULL, slot)) continue;
        object->slots.items[slot].divesting = OFFERING;
        wanted = refuse_attribute(call, HLA_NO_ACQUISITION_PENDING, object, slot,
                                  "is no longer wanted; it stays on offer");
    }
    EACH_CHOSEN(slot, &selection) {
        if (wanted) ownership_give_up(call->execution, object, slot, call->arguments[2].bytes);
    }
    ownership_settle(call->execution, object);
    return wanted;
}

static bool cancel_divestiture(Call *call) {
    Selection selection;
    if (!need_divesting(call, &selection, OFFERING)) return false;
    EACH_CHOSEN(slot, &selection) {
        set_divesting(call->execution, selection.object, slot, KEEPING, (Span){0});
        forget_offers(selection.object, slot);
        press_claims(selection.object, slot);
    }
    notices_send(call->execution, selection.object);
    return true;
}

static bool divest_if_wanted(Call *call) {
    Selection selection;
    if (!need_owned_selection(call, &selection)) return false;
    Object *object = selection.object;
    WireBuffer *divested = buffer_begin(&call->rti->argument);
    EACH_CHOSEN(slot, &selection) {
        if (!ownership_claim(object, NULL, slot)) continue;
        handle_put(divested, 1, attributes_of(call->execution, object->class).items[slot]);
        ownership_give_up(call->execution, object, slot, call->arguments[2].bytes);
    }
    call_answer(call, of_bytes(buffer_end(call->rti, divested)));
    ownership_settle(call->execution, object);
    return true;
}

static bool deny_release(Call *call) {
    Selection selection;
    if (!need_owned_selection(call, &selection)) return false;
    EACH_CHOSEN(slot, &selection) {
        for (Claim *claim; (claim = ownership_claim(selection.object, NULL, slot));) {
            notice_add(claim->federate, CALLBACK_ATTRIBUTE_OWNERSHIP_UNAVAILABLE, slot,
                       call->arguments[2].bytes, 0);
            drop_claim(selection.object, claim);
        }
    }
    notices_send(call->execution, selection.object);
    return true;
}

static bool need_acquirable(Call *call, Selection *selection, bool if_available) {
    if (!need_selection(call, selection)) return false;
    Object *object = selection->object;
    uint32_t class = selection->viewer->class;
    if (!declaration_of(call->federate, OBJECTS, class)->published)
        return REFUSE(call, HLA_OBJECT_CLASS_NOT_PUBLISHED, "publish %s first",
                      class_at(call->execution, OBJECTS, class)->name);
    EACH_CHOSEN(slot, selection) {
        const Claim *claim = ownership_claim(object, call->federate, slot);
        if (!declared_for(selection->viewer, object, slot)->publication)
            return refuse_attribute(call, HLA_ATTRIBUTE_NOT_PUBLISHED, object, slot,
                                    "is not published by the federate");
        if (object->slots.items[slot].owner == call->federate)
            return refuse_attribute(call, HLA_FEDERATE_OWNS_ATTRIBUTES, object, slot,
                                    "is already owned by the federate");
        if (if_available && claim && !claim->if_available)
            return refuse_attribute(call, HLA_ATTRIBUTE_ALREADY_BEING_ACQUIRED, object, slot,
                                    "is already being acquired");
    }
    return true;
}

static void acquire_slot(Call *call, Object *object, uint32_t slot, bool if_available) {
    Execution *execution = call->execution;
    const Holding *holding = &object->slots.items[slot];
    Span tag = call->arguments[2].bytes;
    if (holding->by_rti || (if_available && holding->owner && !holding->divesting)) {
        notice_add(call->federate, CALLBACK_ATTRIBUTE_OWNERSHIP_UNAVAILABLE, slot, tag, 0);
        return;
    }
    if (!holding->owner) {
        hand_over(execution, object, slot, call->federate,
                  holding->divesting ? blob_span(holding->tag) : tag);
        return;
    }
    Claim *claim = ownership_claim(object, call->federate, slot);
    if (!claim) {
        claim = APPEND(&execution->vault, &object->claims);
        *claim = (Claim){call->federate, slot};
    }
    claim->if_available = if_available;
    blob_set(&execution->vault, &claim->tag, tag);
    if (holding->divesting)
        ask_to_confirm(object, claim);
    else
        notice_add(holding->owner, CALLBACK_REQUEST_ATTRIBUTE_OWNERSHIP_RELEASE, slot, tag, 0);
}

static bool acquire(Call *call) {
    bool if_available = call->number == CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION_IF_AVAILABLE;
    Selection selection;
    if (!need_acquirable(call, &selection, if_available)) return false;
    EACH_CHOSEN(slot, &selection) acquire_slot(call, selection.object, slot, if_available);
    ownership_settle(call->execution, selection.object);
    return true;
}

static bool cancel_acquisition(Call *call) {
    Selection selection;
    if (!need_selection(call, &selection)) return false;
    Object *object = selection.object;
    EACH_CHOSEN(slot, &selection) {
        const Claim *claim = ownership_claim(object, call->federate, slot);
        if (object->slots.items[slot].owner == call->federate)
            return refuse_attribute(call, HLA_ATTRIBUTE_ALREADY_OWNED, object, slot,
                                    "has already been acquired");
        if (!claim || claim->if_available)
            return refuse_attribute(call, HLA_ATTRIBUTE_ACQUISITION_WAS_NOT_REQUESTED, object, slot,
                                    "is not being acquired");
    }
    EACH_CHOSEN(slot, &selection) {
        ownership_drop_claims(object, call->federate, slot);
        notice_add(call->federate, CALLBACK_CONFIRM_ATTRIBUTE_OWNERSHIP_ACQUISITION_CANCELLATION,
                   slot, (Span){0}, 0);
    }
    notices_send(call->execution, object);
    return true;
}

static bool query(Call *call) {
    Selection selection;
    if (!need_selection(call, &selection)) return false;
    EACH_CHOSEN(slot, &selection) {
        const Holding *holding = &selection.object->slots.items[slot];
        HlaCallback unowned =
            holding->by_rti ? CALLBACK_ATTRIBUTE_IS_OWNED_BY_RTI : CALLBACK_ATTRIBUTE_IS_NOT_OWNED;
        notice_add(call->federate, holding->owner ? CALLBACK_INFORM_ATTRIBUTE_OWNERSHIP : unowned,
                   slot, (Span){0}, holding->owner ? holding->owner->handle : 0);
    }
    notices_send(call->execution, selection.object);
    return true;
}

static bool is_owned(Call *call) {
    Spot spot;
    return need_spot(call, &spot) &&
           call_answer(call, of_number(spot.holding->owner == call->federate));
}

const Service ownership_services[] = {
    {divest_unconditionally, CALL_UNCONDITIONAL_ATTRIBUTE_OWNERSHIP_DIVESTITURE},
    {negotiate, CALL_NEGOTIATED_ATTRIBUTE_OWNERSHIP_DIVESTITURE},
    {confirm, CALL_CONFIRM_DIVESTITURE},
    {acquire, CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION,
     CALL_ATTRIBUTE_OWNERSHIP_ACQUISITION_IF_AVAILABLE},
    {deny_release, CALL_ATTRIBUTE_OWNERSHIP_RELEASE_DENIED},
    {divest_if_wanted, CALL_ATTRIBUTE_OWNERSHIP_DIVESTITURE_IF_WANTED},
    {cancel_divestiture, CALL_CANCEL_NEGOTIATED_ATTRIBUTE_OWNERSHIP_DIVESTITURE},
    {cancel_acquisition, CALL_CANCEL_ATTRIBUTE_OWNERSHIP_ACQUISITION},
    {query, CALL_QUERY_ATTRIBUTE_OWNERSHIP},
    {is_owned, CALL_IS_ATTRIBUTE_OWNED_BY_FEDERATE},
    {0},
};
