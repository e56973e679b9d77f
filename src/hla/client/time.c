/* The services of time management. */
#include "hla/client/client.h"

bool orr_hla_advance(OrrHla *hla, OrrHlaAdvance how, OrrHlaTime time) {
    if ((unsigned)how > ORR_HLA_FLUSH_QUEUE)
        return client_refuse(hla, "RTIinternalError", "there is no such way to advance");
    return client_post(hla, CALL_TIME_ADVANCE_REQUEST + how, ARGUMENTS({.time = &time}), SEND_NOW);
}

bool orr_hla_enable_regulation(OrrHla *hla, OrrHlaTime lookahead) {
    return client_call(hla, CALL_ENABLE_TIME_REGULATION, ARGUMENTS({.time = &lookahead}), NULL);
}

bool orr_hla_disable_regulation(OrrHla *hla) {
    return client_call(hla, CALL_DISABLE_TIME_REGULATION, NULL, NULL);
}

bool orr_hla_set_constrained(OrrHla *hla, bool constrained) {
    HlaCall call = constrained ? CALL_ENABLE_TIME_CONSTRAINED : CALL_DISABLE_TIME_CONSTRAINED;
    return client_call(hla, call, NULL, NULL);
}

bool orr_hla_set_asynchronous_delivery(OrrHla *hla, bool enabled) {
    HlaCall call = enabled ? CALL_ENABLE_ASYNCHRONOUS_DELIVERY : CALL_DISABLE_ASYNCHRONOUS_DELIVERY;
    return client_call(hla, call, NULL, NULL);
}

bool orr_hla_set_lookahead(OrrHla *hla, OrrHlaTime lookahead) {
    return client_call(hla, CALL_MODIFY_LOOKAHEAD, ARGUMENTS({.time = &lookahead}), NULL);
}

static bool query_time(OrrHla *hla, HlaCall call, OrrHlaTime *time) {
    Value result = {0};
    bool done = client_call(hla, call, NULL, &result);
    *time = result.time_result;
    return done;
}

bool orr_hla_lookahead(OrrHla *hla, OrrHlaTime *lookahead) {
    return query_time(hla, CALL_QUERY_LOOKAHEAD, lookahead);
}

bool orr_hla_time(OrrHla *hla, OrrHlaTime *time) {
    return query_time(hla, CALL_QUERY_LOGICAL_TIME, time);
}

bool orr_hla_galt(OrrHla *hla, OrrHlaTime *time) { return query_time(hla, CALL_QUERY_GALT, time); }

bool orr_hla_lits(OrrHla *hla, OrrHlaTime *time) { return query_time(hla, CALL_QUERY_LITS, time); }

bool orr_hla_retract(OrrHla *hla, OrrBytes retraction) {
    return client_call(hla, CALL_RETRACT, ARGUMENTS({.bytes = retraction}), NULL);
}

bool orr_hla_change_order(OrrHla *hla, OrrHlaHandle object, OrrHlaSet attributes,
                          OrrHlaOrder order) {
    return client_call(hla, CALL_CHANGE_ATTRIBUTE_ORDER_TYPE,
                       ARGUMENTS({.handle = object}, {.set = attributes}, {.number = order}), NULL);
}

bool orr_hla_change_default_order(OrrHla *hla, OrrHlaHandle object_class, OrrHlaSet attributes,
                                  OrrHlaOrder order) {
    return client_call(hla, CALL_CHANGE_DEFAULT_ATTRIBUTE_ORDER_TYPE,
                       ARGUMENTS({.handle = object_class}, {.set = attributes}, {.number = order}),
                       NULL);
}

bool orr_hla_change_interaction_order(OrrHla *hla, OrrHlaHandle interaction_class,
                                      OrrHlaOrder order) {
    return client_call(hla, CALL_CHANGE_INTERACTION_ORDER_TYPE,
                       ARGUMENTS({.handle = interaction_class}, {.number = order}), NULL);
}
