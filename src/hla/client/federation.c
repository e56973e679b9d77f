/* The services of federation management. */
#include "hla/client/client.h"

bool orr_hla_create(OrrHla *hla, const OrrHlaFederation *federation) {
    const Value name = {.text = federation->name};
    const Value modules = {.modules = federation->modules};
    const Value time = {.text = federation->integer_time ? "HLAinteger64Time" : "HLAfloat64Time"};
    if (!federation->mim.name && !federation->mim.text)
        return client_call(hla, CALL_CREATE_FEDERATION_EXECUTION_WITH_MODULES_AND_TIME,
                           ARGUMENTS(name, modules, time), NULL);
    return client_call(hla, CALL_CREATE_FEDERATION_EXECUTION_WITH_MIM_AND_TIME,
                       ARGUMENTS(name, modules, {.modules = {&federation->mim, 1}}, time), NULL);
}

bool orr_hla_destroy(OrrHla *hla, const char *federation) {
    return client_call(hla, CALL_DESTROY_FEDERATION_EXECUTION, ARGUMENTS({.text = federation}),
                       NULL);
}

bool orr_hla_list_federations(OrrHla *hla) {
    return client_call(hla, CALL_LIST_FEDERATION_EXECUTIONS, NULL, NULL);
}

bool orr_hla_list_members(OrrHla *hla, const char *federation) {
    return client_call(hla, CALL_LIST_FEDERATION_EXECUTION_MEMBERS, ARGUMENTS({.text = federation}),
                       NULL);
}

static bool failed_with(const OrrHla *hla, const char *exception) {
    return strcmp(hla->failure.exception, exception) == 0;
}

static OrrHlaHandle call_join(OrrHla *hla, const OrrHlaJoin *join) {
    const Value arguments[] = {{.text = join->name},
                               {.text = join->type ? join->type : "federate"},
                               {.text = join->federation},
                               {.modules = join->modules}};
    HlaCall call =
        join->name ? CALL_JOIN_FEDERATION_EXECUTION_WITH_NAME : CALL_JOIN_FEDERATION_EXECUTION;
    return client_handle(hla, call + (join->modules.count > 0), arguments + !join->name);
}

OrrHlaHandle orr_hla_join(OrrHla *hla, const OrrHlaJoin *join) {
    /* Another federate may destroy the federation between its creation and the join. */
    enum { ATTEMPTS = 5 };
    OrrHlaFederation federation = {join->federation, join->modules,
                                   .integer_time = join->integer_time};
    for (int attempt = 1;; attempt++) {
        OrrHlaHandle federate = call_join(hla, join);
        if (federate || !join->create || attempt == ATTEMPTS ||
            !failed_with(hla, "FederationExecutionDoesNotExist"))
            return federate;
        if (!orr_hla_create(hla, &federation) &&
            !failed_with(hla, "FederationExecutionAlreadyExists"))
            return 0;
    }
}

bool orr_hla_resign(OrrHla *hla, OrrHlaResignAction action) {
    if (!orr_hla_sync(hla) ||
        !client_call(hla, CALL_RESIGN_FEDERATION_EXECUTION, ARGUMENTS({.number = action}), NULL))
        return false;
    hla->joined = false;
    return true;
}

bool orr_hla_has_integer_time(const OrrHla *hla) { return hla->integer_time; }

bool orr_hla_register_point(OrrHla *hla, const char *label, OrrBytes tag, OrrHlaSet federates) {
    HlaCall call = federates.count ? CALL_REGISTER_FEDERATION_SYNCHRONIZATION_POINT_WITH_SET
                                   : CALL_REGISTER_FEDERATION_SYNCHRONIZATION_POINT;
    return client_call(hla, call, ARGUMENTS({.text = label}, {.bytes = tag}, {.set = federates}),
                       NULL);
}

bool orr_hla_achieve_point(OrrHla *hla, const char *label, bool successfully) {
    return client_call(hla, CALL_SYNCHRONIZATION_POINT_ACHIEVED,
                       ARGUMENTS({.text = label}, {.number = successfully}), NULL);
}

bool orr_hla_request_save(OrrHla *hla, const char *label) {
    return client_call(hla, CALL_REQUEST_FEDERATION_SAVE, ARGUMENTS({.text = label}), NULL);
}

bool orr_hla_request_save_at(OrrHla *hla, const char *label, OrrHlaTime time) {
    return client_call(hla, CALL_REQUEST_FEDERATION_SAVE_WITH_TIME,
                       ARGUMENTS({.text = label}, {.time = &time}), NULL);
}

bool orr_hla_begin_save(OrrHla *hla) {
    return client_call(hla, CALL_FEDERATE_SAVE_BEGUN, NULL, NULL);
}

bool orr_hla_end_save(OrrHla *hla, bool successfully) {
    HlaCall call = successfully ? CALL_FEDERATE_SAVE_COMPLETE : CALL_FEDERATE_SAVE_NOT_COMPLETE;
    return client_call(hla, call, NULL, NULL);
}

bool orr_hla_abort_save(OrrHla *hla) {
    return client_call(hla, CALL_ABORT_FEDERATION_SAVE, NULL, NULL);
}

bool orr_hla_query_save(OrrHla *hla) {
    return client_call(hla, CALL_QUERY_FEDERATION_SAVE_STATUS, NULL, NULL);
}

bool orr_hla_request_restore(OrrHla *hla, const char *label) {
    return client_call(hla, CALL_REQUEST_FEDERATION_RESTORE, ARGUMENTS({.text = label}), NULL);
}

bool orr_hla_end_restore(OrrHla *hla, bool successfully) {
    HlaCall call =
        successfully ? CALL_FEDERATE_RESTORE_COMPLETE : CALL_FEDERATE_RESTORE_NOT_COMPLETE;
    return client_call(hla, call, NULL, NULL);
}

bool orr_hla_abort_restore(OrrHla *hla) {
    return client_call(hla, CALL_ABORT_FEDERATION_RESTORE, NULL, NULL);
}

bool orr_hla_query_restore(OrrHla *hla) {
    return client_call(hla, CALL_QUERY_FEDERATION_RESTORE_STATUS, NULL, NULL);
}
