/* The support services. */
#include "hla/client/client.h"

OrrHlaHandle orr_hla_federate(OrrHla *hla, const char *name) {
    return client_handle(hla, CALL_GET_FEDERATE_HANDLE, ARGUMENTS({.text = name}));
}

OrrHlaHandle orr_hla_object_class(OrrHla *hla, const char *name) {
    return client_handle(hla, CALL_GET_OBJECT_CLASS_HANDLE, ARGUMENTS({.text = name}));
}

OrrHlaHandle orr_hla_attribute(OrrHla *hla, OrrHlaHandle object_class, const char *name) {
    return client_handle(hla, CALL_GET_ATTRIBUTE_HANDLE,
                         ARGUMENTS({.handle = object_class}, {.text = name}));
}

OrrHlaHandle orr_hla_interaction_class(OrrHla *hla, const char *name) {
    return client_handle(hla, CALL_GET_INTERACTION_CLASS_HANDLE, ARGUMENTS({.text = name}));
}

OrrHlaHandle orr_hla_parameter(OrrHla *hla, OrrHlaHandle interaction_class, const char *name) {
    return client_handle(hla, CALL_GET_PARAMETER_HANDLE,
                         ARGUMENTS({.handle = interaction_class}, {.text = name}));
}

OrrHlaHandle orr_hla_object(OrrHla *hla, const char *name) {
    return client_handle(hla, CALL_GET_OBJECT_INSTANCE_HANDLE, ARGUMENTS({.text = name}));
}

OrrHlaHandle orr_hla_transportation(OrrHla *hla, const char *name) {
    return client_handle(hla, CALL_GET_TRANSPORTATION_TYPE_HANDLE, ARGUMENTS({.text = name}));
}

OrrHlaHandle orr_hla_dimension(OrrHla *hla, const char *name) {
    return client_handle(hla, CALL_GET_DIMENSION_HANDLE, ARGUMENTS({.text = name}));
}

bool orr_hla_order(OrrHla *hla, const char *name, OrrHlaOrder *order) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_ORDER_TYPE, ARGUMENTS({.text = name}), &result);
    *order = (OrrHlaOrder)result.number;
    return done;
}

const char *orr_hla_federate_name(OrrHla *hla, OrrHlaHandle federate) {
    return client_text(hla, CALL_GET_FEDERATE_NAME, ARGUMENTS({.handle = federate}));
}

const char *orr_hla_object_class_name(OrrHla *hla, OrrHlaHandle object_class) {
    return client_text(hla, CALL_GET_OBJECT_CLASS_NAME, ARGUMENTS({.handle = object_class}));
}

const char *orr_hla_attribute_name(OrrHla *hla, OrrHlaHandle object_class, OrrHlaHandle attribute) {
    return client_text(hla, CALL_GET_ATTRIBUTE_NAME,
                       ARGUMENTS({.handle = object_class}, {.handle = attribute}));
}

const char *orr_hla_interaction_class_name(OrrHla *hla, OrrHlaHandle interaction_class) {
    return client_text(hla, CALL_GET_INTERACTION_CLASS_NAME,
                       ARGUMENTS({.handle = interaction_class}));
}

const char *orr_hla_parameter_name(OrrHla *hla, OrrHlaHandle interaction_class,
                                   OrrHlaHandle parameter) {
    return client_text(hla, CALL_GET_PARAMETER_NAME,
                       ARGUMENTS({.handle = interaction_class}, {.handle = parameter}));
}

const char *orr_hla_object_name(OrrHla *hla, OrrHlaHandle object) {
    return client_text(hla, CALL_GET_OBJECT_INSTANCE_NAME, ARGUMENTS({.handle = object}));
}

const char *orr_hla_transportation_name(OrrHla *hla, OrrHlaHandle transportation) {
    return client_text(hla, CALL_GET_TRANSPORTATION_TYPE_NAME,
                       ARGUMENTS({.handle = transportation}));
}

const char *orr_hla_dimension_name(OrrHla *hla, OrrHlaHandle dimension) {
    return client_text(hla, CALL_GET_DIMENSION_NAME, ARGUMENTS({.handle = dimension}));
}

const char *orr_hla_order_name(OrrHla *hla, OrrHlaOrder order) {
    return client_text(hla, CALL_GET_ORDER_NAME, ARGUMENTS({.number = order}));
}

OrrHlaHandle orr_hla_known_class(OrrHla *hla, OrrHlaHandle object) {
    return client_handle(hla, CALL_GET_KNOWN_OBJECT_CLASS_HANDLE, ARGUMENTS({.handle = object}));
}

bool orr_hla_update_rate(OrrHla *hla, const char *name, double *rate) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_UPDATE_RATE_VALUE, ARGUMENTS({.text = name}), &result);
    *rate = result.real;
    return done;
}

bool orr_hla_attribute_update_rate(OrrHla *hla, OrrHlaHandle object, OrrHlaHandle attribute,
                                   double *rate) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_UPDATE_RATE_VALUE_FOR_ATTRIBUTE,
                            ARGUMENTS({.handle = object}, {.handle = attribute}), &result);
    *rate = result.real;
    return done;
}

bool orr_hla_class_dimensions(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet *dimensions) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_AVAILABLE_DIMENSIONS_FOR_OBJECT_CLASS,
                            ARGUMENTS({.handle = object_class}), &result);
    *dimensions = result.set;
    return done;
}

bool orr_hla_interaction_dimensions(OrrHla *hla, OrrHlaHandle interaction_class,
                                    OrrHlaSet *dimensions) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_AVAILABLE_DIMENSIONS_FOR_INTERACTION_CLASS,
                            ARGUMENTS({.handle = interaction_class}), &result);
    *dimensions = result.set;
    return done;
}

bool orr_hla_upper_bound(OrrHla *hla, OrrHlaHandle dimension, uint32_t *bound) {
    Value result = {0};
    bool done =
        client_call(hla, CALL_GET_DIMENSION_UPPER_BOUND, ARGUMENTS({.handle = dimension}), &result);
    *bound = (uint32_t)result.number;
    return done;
}

bool orr_hla_normalize(OrrHla *hla, OrrHlaNormalized kind, OrrHlaHandle handle, uint32_t *value) {
    if ((unsigned)kind > ORR_HLA_OBJECT)
        return client_refuse(hla, "RTIinternalError", "there is no such kind of handle");
    Value result = {0};
    bool done = client_call(hla, CALL_NORMALIZE_SERVICE_GROUP + kind, ARGUMENTS({.handle = handle}),
                            &result);
    *value = (uint32_t)result.number;
    return done;
}

/* The call that sets a switch follows the one that gets it. */
static const HlaCall switch_getters[] = {
    [ORR_HLA_OBJECT_CLASS_RELEVANCE_ADVISORY] = CALL_GET_OBJECT_CLASS_RELEVANCE_ADVISORY_SWITCH,
    [ORR_HLA_ATTRIBUTE_RELEVANCE_ADVISORY] = CALL_GET_ATTRIBUTE_RELEVANCE_ADVISORY_SWITCH,
    [ORR_HLA_ATTRIBUTE_SCOPE_ADVISORY] = CALL_GET_ATTRIBUTE_SCOPE_ADVISORY_SWITCH,
    [ORR_HLA_INTERACTION_RELEVANCE_ADVISORY] = CALL_GET_INTERACTION_RELEVANCE_ADVISORY_SWITCH,
    [ORR_HLA_CONVEY_REGION_DESIGNATOR_SETS] = CALL_GET_CONVEY_REGION_DESIGNATOR_SETS_SWITCH,
    [ORR_HLA_SERVICE_REPORTING] = CALL_GET_SERVICE_REPORTING_SWITCH,
    [ORR_HLA_EXCEPTION_REPORTING] = CALL_GET_EXCEPTION_REPORTING_SWITCH,
    [ORR_HLA_SEND_SERVICE_REPORTS_TO_FILE] = CALL_GET_SEND_SERVICE_REPORTS_TO_FILE_SWITCH,
    [ORR_HLA_AUTO_PROVIDE] = CALL_GET_AUTO_PROVIDE_SWITCH,
    [ORR_HLA_DELAY_SUBSCRIPTION_EVALUATION] = CALL_GET_DELAY_SUBSCRIPTION_EVALUATION_SWITCH,
    [ORR_HLA_ADVISORIES_USE_KNOWN_CLASS] = CALL_GET_ADVISORIES_USE_KNOWN_CLASS_SWITCH,
    [ORR_HLA_ALLOW_RELAXED_DDM] = CALL_GET_ALLOW_RELAXED_DDM_SWITCH,
    [ORR_HLA_NON_REGULATED_GRANT] = CALL_GET_NON_REGULATED_GRANT_SWITCH,
};

bool orr_hla_switch(OrrHla *hla, OrrHlaSwitch which, bool *enabled) {
    if ((size_t)which >= COUNT_OF(switch_getters))
        return client_refuse(hla, "RTIinternalError", "there is no such switch");
    Value result = {0};
    bool done = client_call(hla, switch_getters[which], NULL, &result);
    *enabled = result.number;
    return done;
}

bool orr_hla_set_switch(OrrHla *hla, OrrHlaSwitch which, bool enabled) {
    if ((unsigned)which >= ORR_HLA_AUTO_PROVIDE)
        return client_refuse(hla, "RTIinternalError", "that switch is set in the object model");
    return client_call(hla, switch_getters[which] + 1, ARGUMENTS({.number = enabled}), NULL);
}

bool orr_hla_automatic_resign(OrrHla *hla, OrrHlaResignAction *action) {
    Value result = {0};
    bool done = client_call(hla, CALL_GET_AUTOMATIC_RESIGN_DIRECTIVE, NULL, &result);
    *action = (OrrHlaResignAction)result.number;
    return done;
}

bool orr_hla_set_automatic_resign(OrrHla *hla, OrrHlaResignAction action) {
    return client_call(hla, CALL_SET_AUTOMATIC_RESIGN_DIRECTIVE, ARGUMENTS({.number = action}),
                       NULL);
}
