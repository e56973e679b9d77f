/* Changing and asking for transportation and order types. */
#include "hla/rti/parts.h"

bool need_transportation(Call *call, uint32_t handle) {
    return fom_entry(&call->execution->fom->transportations, handle) ||
           REFUSE(call, HLA_INVALID_TRANSPORTATION_TYPE_HANDLE,
                  "no transportation type has the handle %u", handle);
}

/* Calls that change the order are in the group of time services. */
static bool is_about_order(const Call *call) {
    return hla_calls[call->number].group == HLA_GROUP_TIME;
}

static bool need_type(Call *call, int place) {
    if (!is_about_order(call)) return need_transportation(call, handle_argument(call, place));
    return call->arguments[place].number <= HLA_TIMESTAMP_ORDER ||
           REFUSE(call, HLA_RTI_INTERNAL_ERROR, "there is no such order type");
}

static void change(const Call *call, int place, Manner *manner) {
    if (is_about_order(call))
        manner->order = handle_argument(call, place);
    else
        manner->transportation = handle_argument(call, place);
}

static bool change_instance(Call *call) {
    Selection selection;
    if (!need_owned_selection(call, &selection) || !need_type(call, 2)) return false;
    EACH_CHOSEN(slot, &selection) {
        change(call, 2, &selection.object->slots.items[slot].manner);
        if (!is_about_order(call))
            notice_add(call->federate, CALLBACK_CONFIRM_ATTRIBUTE_TRANSPORTATION_TYPE_CHANGE, slot,
                       (Span){0}, handle_argument(call, 2));
    }
    notices_send(call->execution, selection.object);
    return true;
}

static bool change_default(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_class(call, OBJECTS, class)) return false;
    const bool *chosen = need_attributes(call, class, class, call->arguments[1].bytes);
    if (!chosen || !need_type(call, 2)) return false;
    Declaration *declaration = declaration_open(call->federate, OBJECTS, class);
    for (size_t slot = 0; slot < declaration->slots.count; slot++) {
        if (chosen[slot]) change(call, 2, &declaration->slots.items[slot].manner);
    }
    return true;
}

static bool change_interaction(Call *call) {
    uint32_t class = handle_argument(call, 0);
    if (!need_published_interaction(call, class) || !need_type(call, 1)) return false;
    change(call, 1, &declaration_open(call->federate, INTERACTIONS, class)->slots.items->manner);
    if (!is_about_order(call))
        call_back(call->session, CALLBACK_CONFIRM_INTERACTION_TRANSPORTATION_TYPE_CHANGE,
                  call->arguments);
    return true;
}

static bool query_attribute(Call *call) {
    Spot spot;
    if (!need_spot(call, &spot)) return false;
    const FomMember *member =
        &call->execution->fom->objects.members.items[handle_argument(call, 1) - 1];
    TELL(call->federate, REPORT_ATTRIBUTE_TRANSPORTATION_TYPE, call->arguments[0],
         call->arguments[1],
         of_number(spot.holding->owner ? spot.holding->manner.transportation
                                       : member->transportation));
    return true;
}

static bool query_interaction(Call *call) {
    uint32_t class = handle_argument(call, 1);
    const FomClass *found = need_class(call, INTERACTIONS, class);
    if (!found) return false;
    Federate *sender = federate_at(call->execution, handle_argument(call, 0));
    uint32_t transportation =
        sender ? declaration_open(sender, INTERACTIONS, class)->slots.items->manner.transportation
               : found->transportation;
    TELL(call->federate, REPORT_INTERACTION_TRANSPORTATION_TYPE, call->arguments[0],
         call->arguments[1], of_number(transportation));
    return true;
}

const Service manner_services[] = {
    {change_instance, CALL_REQUEST_ATTRIBUTE_TRANSPORTATION_TYPE_CHANGE},
    {change_instance, CALL_CHANGE_ATTRIBUTE_ORDER_TYPE},
    {change_default, CALL_CHANGE_DEFAULT_ATTRIBUTE_TRANSPORTATION_TYPE},
    {change_default, CALL_CHANGE_DEFAULT_ATTRIBUTE_ORDER_TYPE},
    {change_interaction, CALL_REQUEST_INTERACTION_TRANSPORTATION_TYPE_CHANGE},
    {change_interaction, CALL_CHANGE_INTERACTION_ORDER_TYPE},
    {query_attribute, CALL_QUERY_ATTRIBUTE_TRANSPORTATION_TYPE},
    {query_interaction, CALL_QUERY_INTERACTION_TRANSPORTATION_TYPE},
    {0},
};
