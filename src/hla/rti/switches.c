/* The switches of a federate and of the federation. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

/* By the call that gets each; the call that sets a federate's is the next. */
static const uint8_t switches[HLA_CALL_COUNT + 1] = {
    [CALL_GET_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH] = FOM_OBJECT_CLASS_RELEVANCE_ADVISORY,
    [CALL_GET_ATTRIBUTE_RELEVANCE_ADVISORY_SWITCH] = FOM_ATTRIBUTE_RELEVANCE_ADVISORY,
    [CALL_GET_ATTRIBUTE_SCOPE_ADVISORY_SWITCH] = FOM_ATTRIBUTE_SCOPE_ADVISORY,
    [CALL_GET_INTERACTION_RELEVANCE_ADVISORY_SWITCH] = FOM_INTERACTION_RELEVANCE_ADVISORY,
    [CALL_GET_CONVEY_REGION_DESIGNATOR_SETS_SWITCH] = FOM_CONVEY_REGION_DESIGNATOR_SETS,
    [CALL_GET_SERVICE_REPORTING_SWITCH] = FOM_SERVICE_REPORTING,
    [CALL_GET_EXCEPTION_REPORTING_SWITCH] = FOM_EXCEPTION_REPORTING,
    [CALL_GET_SEND_SERVICE_REPORTS_TO_FILE_SWITCH] = FOM_SEND_SERVICE_REPORTS_TO_FILE,
    [CALL_GET_AUTO_PROVIDE_SWITCH] = FOM_AUTO_PROVIDE,
    [CALL_GET_DELAY_SUBSCRIPTION_EVALUATION_SWITCH] = FOM_DELAY_SUBSCRIPTION_EVALUATION,
    [CALL_GET_ADVISORIES_USE_KNOWN_CLASS_SWITCH] = FOM_ADVISORIES_USE_KNOWN_CLASS,
    [CALL_GET_ALLOW_RELAXED_DDM_SWITCH] = FOM_ALLOW_RELAXED_DDM,
    [CALL_GET_NON_REGULATED_GRANT_SWITCH] = FOM_NON_REGULATED_GRANT,
};

/* A publisher that turns advice on is told how things stand. */
static void catch_up(Federate *federate, FomSwitch which) {
    if (which == FOM_OBJECT_CLASS_RELEVANCE_ADVISORY) relevance_review_all(federate, OBJECTS);
    if (which == FOM_INTERACTION_RELEVANCE_ADVISORY) relevance_review_all(federate, INTERACTIONS);
    if (which != FOM_ATTRIBUTE_RELEVANCE_ADVISORY) return;
    EACH_INSTANCE(object, federate->execution, FOM_ROOT) {
        scope_advise_owners(federate->execution, object);
    }
}

bool switch_set(Call *call, FomSwitch which, bool on) {
    Federate *federate = call->federate;
    if (which == FOM_SERVICE_REPORTING && on &&
        declaration_of(federate, INTERACTIONS, mom_invocation_class(call->execution))->subscribed)
        return REFUSE(call, HLA_REPORT_SERVICE_INVOCATIONS_ARE_SUBSCRIBED,
                      "unsubscribe from HLAreportServiceInvocation first");
    if (federate->switches[which] == on) return true;
    federate->switches[which] = on;
    if (on) catch_up(federate, which);
    mom_federate_changed(federate, 1U << which);
    return true;
}

static bool serve_switch(Call *call) {
    if (hla_calls[call->number].result == HLA_TYPE_NONE)
        return switch_set(call, switches[call->number - 1], call->arguments[0].number);
    const bool *values = call->number >= CALL_GET_AUTO_PROVIDE_SWITCH ? call->execution->switches
                                                                      : call->federate->switches;
    return call_answer(call, of_number(values[switches[call->number]]));
}

static bool get_directive(Call *call) {
    return call_answer(call, of_number(call->federate->automatic_resign));
}

static bool set_directive(Call *call) {
    if (call->arguments[0].number > HLA_NO_ACTION)
        return REFUSE(call, HLA_RTI_INTERNAL_ERROR, "there is no such resign action");
    call->federate->automatic_resign = handle_argument(call, 0);
    mom_federate_changed(call->federate, ON_RESIGN_ACTION);
    return true;
}

const Service switch_services[] = {
    {serve_switch, CALL_GET_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH,
     CALL_SET_CONVEY_REGION_DESIGNATOR_SETS_SWITCH},
    {get_directive, CALL_GET_AUTOMATIC_RESIGN_DIRECTIVE},
    {set_directive, CALL_SET_AUTOMATIC_RESIGN_DIRECTIVE},
    {serve_switch, CALL_GET_SERVICE_REPORTING_SWITCH, CALL_GET_NON_REGULATED_GRANT_SWITCH},
    {0},
};
