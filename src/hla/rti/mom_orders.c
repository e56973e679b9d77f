/* The interactions by which a federate has the RTI adjust something, or call a service for another
 * federate. */
#include "hla/rti/mom.h"

#include <math.h>
#include <stdio.h>

bool order_find(const Order *order, const char *parameter, Span *value) {
    uint32_t handle =
        fom_find_member(&order->call.execution->fom->interactions, order->class, parameter);
    Part part;
    for (Span rest = order->values; part_next(&rest, &part, value);) {
        if (part.handle == handle) return true;
    }
    return false;
}

static bool read_text(Rti *rti, Span value, Value *argument) {
    if (!encoding_get_text(value, buffer_begin(&rti->texts))) return false;
    argument->bytes = buffer_end(rti, &rti->texts);
    argument->bytes.size--;
    return true;
}

/* The two editions of the MIM number resign actions and orders differently. */
static bool read_number(const Order *order, HlaType type, Span value, Value *argument) {
    uint32_t number;
    if (!encoding_get_number(value, &number)) return false;
    if (type == (order->evolved ? HLA_TYPE_RESIGN_ACTION : HLA_TYPE_ORDER)) number--;
    argument->number = number;
    return true;
}

static bool read_parameter(Order *order, HlaType type, Span value, Value *argument) {
    Rti *rti = order->call.rti;
    const Execution *execution = order->call.execution;
    if (type <= HLA_TYPE_RESTORE_FAILURE) return read_number(order, type, value, argument);
    if (type == HLA_TYPE_STRING) return read_text(rti, value, argument);
    if (type == HLA_TYPE_BYTES) return encoding_get_bytes(value, 0, &argument->bytes);
    if (type == HLA_TYPE_TRANSPORTATION && order->evolved) {
        if (!read_text(rti, value, argument)) return false;
        argument->number =
            fom_find_entry(&execution->fom->transportations, (const char *)argument->bytes.data);
        return true;
    }
    if (type >= HLA_TYPE_FEDERATE_SET) {
        if (!encoding_get_handles(value, buffer_begin(&rti->texts))) return false;
        argument->bytes = buffer_end(rti, &rti->texts);
        return true;
    }
    size_t size = type >= HLA_TYPE_TIME ? sizeof(Time) : sizeof(uint32_t);
    Span bytes;
    if (!encoding_get_bytes(value, size, &bytes) || bytes.size != size) return false;
    argument->number =
        type >= HLA_TYPE_TIME ? call_time_in(execution, bytes) : load_be32(bytes.data);
    return true;
}

bool order_need(Order *order, const char *parameter, HlaType type, Value *argument) {
    Span value;
    *argument = (Value){0};
    bool sent = order_find(order, parameter, &value);
    if (sent && read_parameter(order, type, value, argument)) return true;
    order->bad_parameter = true;
    return REFUSE(&order->call, HLA_RTI_INTERNAL_ERROR, "%s is %s", parameter,
                  sent ? "not encoded as the MIM says" : "missing");
}

/* Services */

typedef struct Proxy {
    HlaCall call;              /* whose name, after "HLA", is the interaction's */
    const char *parameters[3]; /* its arguments; one without a parameter is empty */
    const char *flag;          /* a boolean that, with the value `when`, makes it the other call */
    bool when;
    HlaCall other;
} Proxy;

#define OF_CLASS                                                                                   \
    { "HLAobjectClass", "HLAattributeList" }
#define OF_DIRECTED                                                                                \
    { "HLAobjectClass", "HLAinteractionClassList" }

static const Proxy proxies[] = {
    {CALL_RESIGN_FEDERATION_EXECUTION, {"HLAresignAction"}},
    {CALL_SYNCHRONIZATION_POINT_ACHIEVED, {"HLAlabel"}},
    {CALL_FEDERATE_SAVE_BEGUN},
    {CALL_FEDERATE_SAVE_COMPLETE,
     {0},
     "HLAsuccessIndicator",
     false,
     CALL_FEDERATE_SAVE_NOT_COMPLETE},
    {CALL_FEDERATE_RESTORE_COMPLETE,
     {0},
     "HLAsuccessIndicator",
     false,
     CALL_FEDERATE_RESTORE_NOT_COMPLETE},
    {CALL_PUBLISH_OBJECT_CLASS_ATTRIBUTES, OF_CLASS},
    {CALL_UNPUBLISH_OBJECT_CLASS_ATTRIBUTES, OF_CLASS},
    {CALL_PUBLISH_INTERACTION_CLASS, {"HLAinteractionClass"}},
    {CALL_UNPUBLISH_INTERACTION_CLASS, {"HLAinteractionClass"}},
    {CALL_PUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS, OF_DIRECTED},
    {CALL_UNPUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS, OF_DIRECTED,
     .other = CALL_UNPUBLISH_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET},
    {CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES, OF_CLASS, "HLAactive", false,
     CALL_SUBSCRIBE_OBJECT_CLASS_ATTRIBUTES_PASSIVELY},
    {CALL_UNSUBSCRIBE_OBJECT_CLASS_ATTRIBUTES, OF_CLASS},
    {CALL_SUBSCRIBE_INTERACTION_CLASS,
     {"HLAinteractionClass"},
     "HLAactive",
     false,
     CALL_SUBSCRIBE_INTERACTION_CLASS_PASSIVELY},
    {CALL_UNSUBSCRIBE_INTERACTION_CLASS, {"HLAinteractionClass"}},
    {CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS, OF_DIRECTED, "HLAuniversal", true,
     CALL_SUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS_UNIVERSALLY},
    {CALL_UNSUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS, OF_DIRECTED,
     .other = CALL_UNSUBSCRIBE_OBJECT_CLASS_DIRECTED_INTERACTIONS_WITH_SET},
    {CALL_DELETE_OBJECT_INSTANCE,
     {"HLAobjectInstance", "HLAtag", "HLAtimeStamp"},
     .other = CALL_DELETE_OBJECT_INSTANCE_WITH_TIME},
    {CALL_LOCAL_DELETE_OBJECT_INSTANCE, {"HLAobjectInstance"}},
    {CALL_REQUEST_ATTRIBUTE_TRANSPORTATION_TYPE_CHANGE,
     {"HLAobjectInstance", "HLAattributeList", "HLAtransportation"}},
    {CALL_REQUEST_INTERACTION_TRANSPORTATION_TYPE_CHANGE,
     {"HLAinteractionClass", "HLAtransportation"}},
    {CALL_UNCONDITIONAL_ATTRIBUTE_OWNERSHIP_DIVESTITURE, {"HLAobjectInstance", "HLAattributeList"}},
    {CALL_ENABLE_TIME_REGULATION, {"HLAlookahead"}},
    {CALL_DISABLE_TIME_REGULATION},
    {CALL_ENABLE_TIME_CONSTRAINED},
    {CALL_DISABLE_TIME_CONSTRAINED},
    {CALL_TIME_ADVANCE_REQUEST, {"HLAtimeStamp"}},
    {CALL_TIME_ADVANCE_REQUEST_AVAILABLE, {"HLAtimeStamp"}},
    {CALL_NEXT_MESSAGE_REQUEST, {"HLAtimeStamp"}},
    {CALL_NEXT_MESSAGE_REQUEST_AVAILABLE, {"HLAtimeStamp"}},
    {CALL_FLUSH_QUEUE_REQUEST, {"HLAtimeStamp"}},
    {CALL_ENABLE_ASYNCHRONOUS_DELIVERY},
    {CALL_DISABLE_ASYNCHRONOUS_DELIVERY},
    {CALL_MODIFY_LOOKAHEAD, {"HLAlookahead"}},
    {CALL_CHANGE_ATTRIBUTE_ORDER_TYPE, {"HLAobjectInstance", "HLAattributeList", "HLAsendOrder"}},
    {CALL_CHANGE_INTERACTION_ORDER_TYPE, {"HLAinteractionClass", "HLAsendOrder"}},
};

/* Without a flag, the other call is the one that takes the last parameter, if that was sent. */
static HlaCall choose_call(Order *order, const Proxy *proxy) {
    if (!proxy->other) return proxy->call;
    const char *last = proxy->parameters[proxy->parameters[2] ? 2 : 1];
    Value value;
    if (!order_find(order, proxy->flag ? proxy->flag : last, &value.bytes)) return proxy->call;
    if (!proxy->flag) {
        bool no_time = proxy->call == CALL_DELETE_OBJECT_INSTANCE && value.bytes.size <= 4;
        return no_time ? proxy->call : proxy->other;
    }
    if (!order_need(order, proxy->flag, HLA_TYPE_BOOL, &value)) return 0;
    return (value.number != 0) == proxy->when ? proxy->other : proxy->call;
}

static void act_for(Order *order, const Proxy *proxy) {
    Call *call = &order->call;
    call->number = choose_call(order, proxy);
    if (!call->number) return;
    const HlaArgument *arguments = hla_calls[call->number].arguments;
    for (size_t i = 0; arguments[i].name; i++) {
        const char *parameter = proxy->parameters[i];
        if (!parameter)
            call->arguments[i] = of_number(true); /* achieved successfully; no tag */
        else if (!order_need(order, parameter, arguments[i].type, &call->arguments[i]))
            return;
    }
    if (call_serve(call) && call->number == CALL_RESIGN_FEDERATION_EXECUTION)
        federate_tell_resigned(call->session,
                               "it was resigned through the management object model");
}

/* Adjustments */

static void set_timing(Order *order) {
    Value period;
    if (!order_need(order, "HLAreportPeriod", HLA_TYPE_UINT32, &period)) return;
    Rti *rti = order->call.rti;
    Ledger *ledger = &order->call.federate->ledger;
    ledger->period = period.number <= INT32_MAX ? (uint32_t)period.number : 0;
    ledger->due = rti->now + ledger->period;
    if (ledger->period) rti->due = fmin(rti->due, ledger->due);
}

/* Ownership changes without a word to the old owner or the new. */
static bool modify_attribute_state(Order *order) {
    Call *call = &order->call;
    Value owned;
    Spot spot;
    if (!order_need(order, "HLAobjectInstance", HLA_TYPE_OBJECT, &call->arguments[0]) ||
        !order_need(order, "HLAattribute", HLA_TYPE_ATTRIBUTE, &call->arguments[1]) ||
        !order_need(order, "HLAattributeState", HLA_TYPE_BOOL, &owned) || !need_spot(call, &spot))
        return false;
    Object *object = lookup_find(&call->execution->objects, handle_argument(call, 0));
    uint32_t slot = (uint32_t)(spot.holding - object->slots.items);
    if ((spot.holding->owner == call->federate) == (owned.number != 0)) return true;
    if (spot.holding->by_rti)
        return refuse_attribute(call, HLA_ATTRIBUTE_NOT_OWNED, object, slot, "is the RTI's");
    if (!owned.number)
        ownership_give_up(call->execution, object, slot, (Span){0});
    else if (declared_for(viewer_find(object, call->federate), object, slot)->publication)
        ownership_impose(call->execution, object, slot, call->federate);
    else
        return refuse_attribute(call, HLA_ATTRIBUTE_NOT_PUBLISHED, object, slot,
                                "is not published by the federate");
    ownership_settle(call->execution, object);
    return true;
}

static bool set_switch(Order *order, const char *parameter, FomSwitch which) {
    Value on;
    return order_need(order, parameter, HLA_TYPE_BOOL, &on) &&
           switch_set(&order->call, which, on.number);
}

static void set_switches(Order *order) {
    static const char *const parameters[FOM_SWITCH_COUNT] = {
        [FOM_CONVEY_REGION_DESIGNATOR_SETS] = "HLAconveyRegionDesignatorSets",
        [FOM_CONVEY_PRODUCING_FEDERATE] = "HLAconveyProducingFederate",
        [FOM_ATTRIBUTE_SCOPE_ADVISORY] = "HLAattributeScopeAdvisory",
        [FOM_ATTRIBUTE_RELEVANCE_ADVISORY] = "HLAattributeRelevanceAdvisory",
        [FOM_OBJECT_CLASS_RELEVANCE_ADVISORY] = "HLAobjectClassRelevanceAdvisory",
        [FOM_INTERACTION_RELEVANCE_ADVISORY] = "HLAinteractionRelevanceAdvisory",
        [FOM_SERVICE_REPORTING] = "HLAserviceReporting",
        [FOM_EXCEPTION_REPORTING] = "HLAexceptionReporting",
        [FOM_SEND_SERVICE_REPORTS_TO_FILE] = "HLAsendServiceReportsToFile",
    };
    Span value;
    for (FomSwitch which = 0; which < FOM_SWITCH_COUNT; which++) {
        if (!parameters[which] || !order_find(order, parameters[which], &value)) continue;
        if (!set_switch(order, parameters[which], which)) return;
    }
    if (order_find(order, "HLAautomaticResignAction", &value))
        act_for(order, &(Proxy){CALL_SET_AUTOMATIC_RESIGN_DIRECTIVE, {"HLAautomaticResignAction"}});
}

static void set_auto_provide(Order *order) {
    Value on;
    if (!order_need(order, "HLAautoProvide", HLA_TYPE_BOOL, &on)) return;
    order->call.execution->switches[FOM_AUTO_PROVIDE] = on.number;
    mom_federation_changed(order->call.execution, 1U << FOM_AUTO_PROVIDE);
}

/* The way in */

static bool need_target(Order *order, uint32_t *about) {
    Value handle;
    if (!order_need(order, "HLAfederate", HLA_TYPE_FEDERATE, &handle)) return false;
    Federate *target = federate_at(order->call.execution, handle.number);
    if (!target)
        return REFUSE(&order->call, HLA_FEDERATE_HANDLE_NOT_KNOWN,
                      "HLAfederate is not a joined federate");
    order->call.federate = target;
    order->call.session = target->session;
    *about = target->handle;
    return true;
}

/* `name` is the class's own, without "HLA". */
static void carry_out(Order *order, const char *name) {
    if (strcmp(name, "setTiming") == 0) set_timing(order);
    if (strcmp(name, "modifyAttributeState") == 0) modify_attribute_state(order);
    if (strcmp(name, "setServiceReporting") == 0)
        set_switch(order, "HLAreportingState", FOM_SERVICE_REPORTING);
    if (strcmp(name, "setExceptionReporting") == 0)
        set_switch(order, "HLAreportingState", FOM_EXCEPTION_REPORTING);
    if (strcmp(name, "setSwitches") == 0) set_switches(order);
    for (size_t i = 0; i < COUNT_OF(proxies); i++) {
        if (strcmp(name, hla_calls[proxies[i].call].name) == 0) act_for(order, &proxies[i]);
    }
}

static void report_failure(const Order *order, uint32_t about) {
    Execution *execution = order->call.execution;
    char text[sizeof execution->rti->details + 80];
    snprintf(text, sizeof text, "%s: %s", hla_exception_names[order->call.exception],
             execution->rti->details);
    Report report = report_begin(execution, "MOMexception", about);
    report_text(&report, "HLAservice",
                span_of_text(class_at(execution, INTERACTIONS, order->class)->name));
    report_text(&report, "HLAexception",
                span_of_text(order->bad_parameter ? execution->rti->details : text));
    report_number(&report, "HLAparameterError", order->bad_parameter);
    report_send(&report, FOR_BOTH);
}

void mom_receive(Call *call, uint32_t class, Span values) {
    enum { LEAF_DEPTH = 4 }; /* root, manager, federate or federation, branch, leaf */
    Execution *execution = call->execution;
    const FomClass *leaf = class_at(execution, INTERACTIONS, class);
    while (leaf->depth > LEAF_DEPTH) leaf = class_at(execution, INTERACTIONS, class = leaf->parent);
    if (leaf->depth < LEAF_DEPTH || !leaf->stated.standard) return;
    const FomClass *branch = class_at(execution, INTERACTIONS, leaf->parent);
    if (strcmp(branch->leaf, "HLAreport") == 0) return;
    bool is_request = strcmp(branch->leaf, "HLArequest") == 0;
    const char *name = leaf->leaf + strlen(is_request ? "HLArequest" : "HLA");

    Order order = {{call->rti, call->session, execution, call->federate},
                   call->session->evolved,
                   class,
                   values};
    uint32_t about = call->federate->handle;
    if (strcmp(class_at(execution, INTERACTIONS, branch->parent)->leaf, "HLAfederation") == 0) {
        if (is_request)
            mom_answer_for_federation(&order, name);
        else
            set_auto_provide(&order);
    } else if (need_target(&order, &about)) {
        (is_request ? mom_answer : carry_out)(&order, name);
    }
    if (order.call.exception) report_failure(&order, about);
}

bool mom_is_service(const Execution *execution, uint32_t class) {
    const FomTree *tree = &execution->fom->interactions;
    return fom_class(tree, class) &&
           fom_is_a(tree, class, fom_find_class(tree, "HLAmanager.HLAfederate.HLAservice"));
}

uint32_t mom_invocation_class(const Execution *execution) {
    return fom_find_class(&execution->fom->interactions,
                          "HLAmanager.HLAfederate.HLAreport.HLAreportServiceInvocation");
}
