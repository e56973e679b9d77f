/* Names to handles and back. */
#include "hla/rti/parts.h"

#include "base/suggest.h"

static const char *const order_names[] = {"Receive", "TimeStamp"};

static bool refuse_name(Call *call, HlaException exception, const char *what,
                        Suggestion *suggestion) {
    return REFUSE(call, exception, "unknown %s '%s'; %s", what, suggestion->wanted,
                  suggestion_text(suggestion));
}

static bool get_federate_handle(Call *call) {
    const Federate *found = federate_named(call->execution, text_argument(call, 0));
    if (found) return call_answer(call, of_number(found->handle));
    Suggestion suggestion = {.wanted = text_argument(call, 0)};
    EACH_OF(federate, &call->execution->federates)
    suggestion_offer(&suggestion, federate->name.text);
    return refuse_name(call, HLA_NAME_NOT_FOUND, "federate", &suggestion);
}

bool need_federate_handle(Call *call, uint32_t handle) {
    return handle - 1 < call->execution->last_federate ||
           REFUSE(call, HLA_INVALID_FEDERATE_HANDLE, "no federate has had the handle %u", handle);
}

static bool get_federate_name(Call *call) {
    uint32_t handle = handle_argument(call, 0);
    if (!need_federate_handle(call, handle)) return false;
    const Federate *federate = federate_at(call->execution, handle);
    if (!federate)
        return REFUSE(call, HLA_FEDERATE_HANDLE_NOT_KNOWN, "federate %u has resigned", handle);
    return call_answer(call, of_blob(federate->name));
}

/* The kind of class that the call is about. */
static Kind kind_of(const Call *call) {
    const HlaService *service = &hla_calls[call->number];
    bool interaction = service->result == HLA_TYPE_INTERACTION_CLASS ||
                       service->arguments[0].type == HLA_TYPE_INTERACTION_CLASS;
    return interaction ? INTERACTIONS : OBJECTS;
}

static const FomClass *need_class_handle(Call *call) {
    const FomClass *class = need_class(call, kind_of(call), handle_argument(call, 0));
    if (!class)
        call->exception = kind_of(call) == OBJECTS ? HLA_INVALID_OBJECT_CLASS_HANDLE
                                                   : HLA_INVALID_INTERACTION_CLASS_HANDLE;
    return class;
}

static bool get_class_handle(Call *call) {
    const FomTree *tree = tree_of(call->execution, kind_of(call));
    const char *name = text_argument(call, 0);
    uint32_t handle = fom_find_class(tree, name);
    if (handle) return call_answer(call, of_number(handle));

    Suggestion suggestion = {.wanted = name};
    size_t root = strlen(tree->classes.items->name);
    size_t skipped = strncmp(name, tree->classes.items->name, root) == 0 ? 0 : root + 1;
    EACH(class, &tree->classes) {
        if (!class->stated.standard && class->parent)
            suggestion_offer(&suggestion, class->name + skipped);
    }
    return refuse_name(call, HLA_NAME_NOT_FOUND, "class", &suggestion);
}

static bool get_class_name(Call *call) {
    const FomClass *class = need_class_handle(call);
    return class && call_answer(call, of_text(class->name));
}

static bool get_member_handle(Call *call) {
    const FomClass *class = need_class_handle(call);
    if (!class) return false;
    const FomTree *tree = tree_of(call->execution, kind_of(call));
    uint32_t handle = fom_find_member(tree, handle_argument(call, 0), text_argument(call, 1));
    if (handle) return call_answer(call, of_number(handle));
    Suggestion suggestion = {.wanted = text_argument(call, 1)};
    EACH(member, &class->members)
    suggestion_offer(&suggestion, tree->members.items[*member - 1].name);
    return refuse_name(call, HLA_NAME_NOT_FOUND,
                       kind_of(call) == OBJECTS ? "attribute" : "parameter", &suggestion);
}

static bool get_member_name(Call *call) {
    const FomClass *class = need_class_handle(call);
    if (!class) return false;
    bool attribute = kind_of(call) == OBJECTS;
    uint32_t handle = handle_argument(call, 1);
    const FomMember *member = fom_member(tree_of(call->execution, kind_of(call)), handle);
    if (!member)
        return REFUSE(call, attribute ? HLA_INVALID_ATTRIBUTE_HANDLE : HLA_INVALID_PARAMETER_HANDLE,
                      "no %s has the handle %u", attribute ? "attribute" : "parameter", handle);
    if (fom_slot(class->members, handle) < 0)
        return REFUSE(call,
                      attribute ? HLA_ATTRIBUTE_NOT_DEFINED : HLA_INTERACTION_PARAMETER_NOT_DEFINED,
                      "%s does not belong to %s", member->name, class->name);
    return call_answer(call, of_text(member->name));
}

static bool get_available_dimensions(Call *call) {
    const FomClass *class = need_class_handle(call);
    return class && call_answer_handles(call, class->dimensions);
}

static bool describe_object(Call *call) {
    Viewer *viewer;
    const Object *object = need_object(call, handle_argument(call, 0), &viewer);
    char buffer[CHOSEN_NAME_SIZE];
    return object && call_answer(call, call->number == CALL_GET_OBJECT_INSTANCE_NAME
                                           ? of_text(names_of_object(object, buffer))
                                           : of_number(viewer->class));
}

static bool get_object_handle(Call *call) {
    const Object *object = names_find_object(call->execution, text_argument(call, 0));
    if (object && viewer_knowing(object, call->federate))
        return call_answer(call, of_number(object->handle));
    return REFUSE(call, HLA_OBJECT_INSTANCE_NOT_KNOWN, "the federate knows no object named '%s'",
                  text_argument(call, 0));
}

static bool answer_rate(Call *call, Interest interest) {
    double rate = interest.rate
                      ? call->execution->fom->update_rates.entries.items[interest.rate - 1].rate
                      : 0;
    Value result = {0};
    memcpy(&result.number, &rate, sizeof rate);
    return call_answer(call, result);
}

static bool get_rate(Call *call) {
    Interest interest;
    return need_rate(call, text_argument(call, 0), &interest) && answer_rate(call, interest);
}

static bool get_rate_of_attribute(Call *call) {
    Spot spot;
    return need_spot(call, &spot) && answer_rate(call, spot.sight->interest);
}

static bool get_order(Call *call) {
    Suggestion suggestion = {.wanted = text_argument(call, 0)};
    for (size_t order = 0; order < COUNT_OF(order_names); order++) {
        if (strcmp(order_names[order], suggestion.wanted) == 0)
            return call_answer(call, of_number(order));
        suggestion_offer(&suggestion, order_names[order]);
    }
    return refuse_name(call, HLA_INVALID_ORDER_NAME, "order", &suggestion);
}

static bool get_order_name(Call *call) {
    uint64_t order = call->arguments[0].number;
    if (order < COUNT_OF(order_names)) return call_answer(call, of_text(order_names[order]));
    return REFUSE(call, HLA_INVALID_ORDER_TYPE, "there is no such order type");
}

static bool get_entry_handle(Call *call) {
    bool dimension = call->number == CALL_GET_DIMENSION_HANDLE;
    const Fom *fom = call->execution->fom;
    const FomTable *table = dimension ? &fom->dimensions : &fom->transportations;
    uint32_t handle = fom_find_entry(table, text_argument(call, 0));
    if (handle) return call_answer(call, of_number(handle));
    Suggestion suggestion = {.wanted = text_argument(call, 0)};
    EACH(entry, &table->entries) suggestion_offer(&suggestion, entry->name);
    return refuse_name(call, dimension ? HLA_NAME_NOT_FOUND : HLA_INVALID_TRANSPORTATION_NAME,
                       dimension ? "dimension" : "transportation type", &suggestion);
}

static bool get_transportation_name(Call *call) {
    uint32_t handle = handle_argument(call, 0);
    return need_transportation(call, handle) &&
           call_answer(
               call, of_text(call->execution->fom->transportations.entries.items[handle - 1].name));
}

const FomEntry *need_dimension(Call *call, uint32_t handle) {
    const FomEntry *dimension = fom_entry(&call->execution->fom->dimensions, handle);
    if (!dimension)
        call_refuse(call, HLA_INVALID_DIMENSION_HANDLE, "no dimension has the handle %u", handle);
    return dimension;
}

static bool describe_dimension(Call *call) {
    const FomEntry *dimension = need_dimension(call, handle_argument(call, 0));
    return dimension && call_answer(call, call->number == CALL_GET_DIMENSION_NAME
                                              ? of_text(dimension->name)
                                              : of_number((uint32_t)dimension->upper_bound));
}

static bool need_normalizable(Call *call) {
    uint64_t number = call->arguments[0].number;
    if (call->number == CALL_NORMALIZE_SERVICE_GROUP)
        return number < HLA_GROUP_COUNT ||
               REFUSE(call, HLA_INVALID_SERVICE_GROUP, "there is no such group");
    if (call->number == CALL_NORMALIZE_FEDERATE_HANDLE)
        return need_federate_handle(call, (uint32_t)number);
    if (call->number == CALL_NORMALIZE_OBJECT_INSTANCE_HANDLE)
        return number - 1 < call->execution->last_object ||
               REFUSE(call, HLA_INVALID_OBJECT_INSTANCE_HANDLE, "no object has had that handle");
    return need_class_handle(call);
}

static bool normalize(Call *call) {
    return need_normalizable(call) && call_answer(call, call->arguments[0]);
}

const Service support_services[] = {
    {get_federate_handle, CALL_GET_FEDERATE_HANDLE},
    {get_federate_name, CALL_GET_FEDERATE_NAME},
    {get_class_handle, CALL_GET_OBJECT_CLASS_HANDLE},
    {get_class_handle, CALL_GET_INTERACTION_CLASS_HANDLE},
    {get_class_name, CALL_GET_OBJECT_CLASS_NAME},
    {get_class_name, CALL_GET_INTERACTION_CLASS_NAME},
    {get_member_handle, CALL_GET_ATTRIBUTE_HANDLE},
    {get_member_handle, CALL_GET_PARAMETER_HANDLE},
    {get_member_name, CALL_GET_ATTRIBUTE_NAME},
    {get_member_name, CALL_GET_PARAMETER_NAME},
    {get_available_dimensions, CALL_GET_AVAILABLE_DIMENSIONS_FOR_OBJECT_CLASS,
     CALL_GET_AVAILABLE_DIMENSIONS_FOR_INTERACTION_CLASS},
    {describe_object, CALL_GET_KNOWN_OBJECT_CLASS_HANDLE},
    {describe_object, CALL_GET_OBJECT_INSTANCE_NAME},
    {get_object_handle, CALL_GET_OBJECT_INSTANCE_HANDLE},
    {get_rate, CALL_GET_UPDATE_RATE_VALUE},
    {get_rate_of_attribute, CALL_GET_UPDATE_RATE_VALUE_FOR_ATTRIBUTE},
    {get_order, CALL_GET_ORDER_TYPE},
    {get_order_name, CALL_GET_ORDER_NAME},
    {get_entry_handle, CALL_GET_TRANSPORTATION_TYPE_HANDLE},
    {get_entry_handle, CALL_GET_DIMENSION_HANDLE},
    {get_transportation_name, CALL_GET_TRANSPORTATION_TYPE_NAME},
    {describe_dimension, CALL_GET_DIMENSION_NAME, CALL_GET_DIMENSION_UPPER_BOUND},
    {normalize, CALL_NORMALIZE_SERVICE_GROUP, CALL_NORMALIZE_OBJECT_INSTANCE_HANDLE},
    {0},
};
