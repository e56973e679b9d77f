/* Saving and restoring a federation: who is told what, and when. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

static void enter(Execution *execution, Phase phase, uint8_t status) {
    execution->phase = phase;
    execution->failed = false;
    EACH_OF(federate, &execution->federates) {
        federate->status = status;
        mom_federate_changed(federate, ON_PHASE);
    }
}

static void tell_all(const Execution *execution, HlaCallback callback, const Value *arguments) {
    EACH_OF(federate, &execution->federates) call_back(federate->session, callback, arguments);
}

static bool all_have(const Execution *execution, uint8_t status) {
    EACH_OF(federate, &execution->federates) {
        if (federate->status != status) return false;
    }
    return true;
}

static void clear_plan(SavePlan *plan) {
    blob_clear(&plan->label);
    plan->time = NEVER;
}

/* Saving */

void save_begin_if_ready(Execution *execution) {
    SavePlan *plan = &execution->next_save;
    if (!plan->label.text || execution->phase != RUNNING) return;
    if (!execution->federates.count) {
        clear_plan(plan);
        return;
    }
    bool timed = plan->time != NEVER;
    EACH_OF(federate, &execution->federates) {
        if (timed && federate->clock.constrained && !federate->clock.ready_to_save) return;
    }
    enter(execution, SAVING, HLA_FEDERATE_INSTRUCTED_TO_SAVE);
    tell_all(execution, CALLBACK_INITIATE_FEDERATE_SAVE + timed,
             (Value[]){of_blob(plan->label), of_number(plan->time)});
}

static void end_save(Execution *execution, HlaCallback callback, HlaSaveFailure reason) {
    clear_plan(&execution->next_save);
    enter(execution, RUNNING, HLA_NO_SAVE_IN_PROGRESS);
    tell_all(execution, callback, (Value[]){of_number(reason)});
    advance_place_all(execution);
    mom_federation_changed(execution, ON_NEXT_SAVE);
}

static void fail_save(Execution *execution, HlaSaveFailure reason) {
    rti_log(execution, "'%.200s' was not saved", execution->next_save.label.text);
    end_save(execution, CALLBACK_FEDERATION_NOT_SAVED, reason);
}

static bool need_save_time(Call *call, Time time) {
    const Federate *federate = call->federate;
    if (!need_time(call, time)) return false;
    Time earliest =
        federate->clock.regulating ? advance_earliest(federate) : advance_galt(federate);
    if (earliest == NEVER)
        return REFUSE(call, HLA_FEDERATE_UNABLE_TO_USE_TIME,
                      "no federate regulates time; ask for a save without a time");
    return time >= earliest || refuse_time(call, HLA_LOGICAL_TIME_ALREADY_PASSED, time, earliest,
                                           "which constrained federates may have reached");
}

/* A new request replaces one whose time has not yet come. */
static bool request_save(Call *call) {
    Execution *execution = call->execution;
    bool timed = call->number == CALL_REQUEST_FEDERATION_SAVE_WITH_TIME;
    if (timed && !need_save_time(call, call->arguments[1].number)) return false;
    blob_set(&execution->vault, &execution->next_save.label, call->arguments[0].bytes);
    execution->next_save.time = timed ? call->arguments[1].number : NEVER;
    advance_place_all(execution);
    mom_federation_changed(execution, ON_NEXT_SAVE);
    save_begin_if_ready(execution);
    return true;
}

static bool need_not(Call *call, Phase phase) {
    return call->execution->phase != phase || need_running(call, call->execution);
}

static bool begin_own_save(Call *call) {
    if (!need_not(call, RESTORING)) return false;
    if (call->federate->status != HLA_FEDERATE_INSTRUCTED_TO_SAVE)
        return REFUSE(call, HLA_SAVE_NOT_INITIATED, "wait for initiateFederateSave");
    call->federate->status = HLA_FEDERATE_SAVING;
    return true;
}

static void write_save(Execution *execution) {
    SavePlan before = execution->last_save;
    execution->last_save = execution->next_save;
    if (!snapshot_write(execution, blob_span(execution->last_save.label))) {
        execution->last_save = before;
        fail_save(execution, HLA_RTI_UNABLE_TO_SAVE);
        return;
    }
    execution->next_save = before;
    end_save(execution, CALLBACK_FEDERATION_SAVED, 0);
    mom_federation_changed(execution, ON_LAST_SAVE);
}

/* A failure is announced only when all have answered, so that the others' answers stay valid. */
static bool end_own_save(Call *call) {
    Execution *execution = call->execution;
    if (!need_not(call, RESTORING)) return false;
    if (call->federate->status != HLA_FEDERATE_SAVING)
        return REFUSE(call, HLA_FEDERATE_HAS_NOT_BEGUN_SAVE, "call federateSaveBegun first");
    call->federate->status = HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE;
    execution->failed |= call->number == CALL_FEDERATE_SAVE_NOT_COMPLETE;
    if (!all_have(execution, HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE)) return true;
    if (execution->failed)
        fail_save(execution, HLA_FEDERATE_REPORTED_FAILURE_DURING_SAVE);
    else
        write_save(execution);
    return true;
}

static bool abort_save(Call *call) {
    if (call->execution->phase != SAVING)
        return REFUSE(call, HLA_SAVE_NOT_IN_PROGRESS, "no save has been initiated");
    fail_save(call->execution, HLA_SAVE_ABORTED);
    return true;
}

static bool query_status(Call *call) {
    bool of_restore = call->number == CALL_QUERY_FEDERATION_RESTORE_STATUS;
    if (!need_not(call, of_restore ? SAVING : RESTORING)) return false;
    WireBuffer *list = buffer_begin(&call->rti->argument);
    EACH_OF(federate, &call->execution->federates) {
        size_t entry = wire_open(list, 1);
        handle_put(list, 1, federate->handle);
        if (of_restore)
            handle_put(list, 2, federate->status ? federate->restored_as : federate->handle);
        wire_put_varint(list, of_restore ? 3 : 2, federate->status);
        wire_close(list, entry);
    }
    call_back(call->session,
              of_restore ? CALLBACK_FEDERATION_RESTORE_STATUS_RESPONSE
                         : CALLBACK_FEDERATION_SAVE_STATUS_RESPONSE,
              (Value[]){of_bytes(buffer_end(call->rti, list))});
    return true;
}

/* Restoring. The saved state is read into an execution of its own, which takes this one's place
 * only if every federate has restored its own. */

static void drop_restored(Execution *execution) {
    if (!execution->restored) return;
    execution->restored->fom = NULL;
    execution_destroy(execution->restored);
    execution->restored = NULL;
}

static void cast_role(Federate *federate, const Execution *restored, bool by_name) {
    EACH_OF(saved, &restored->federates) {
        if (federate->restored_as) return;
        if (saved->session || strcmp(saved->type.text, federate->type.text) != 0) continue;
        if (by_name && strcmp(saved->name.text, federate->name.text) != 0) continue;
        saved->session = federate->session;
        federate->restored_as = saved->handle;
    }
}

/* Each federate becomes the saved one of its type and name, or else another of its type. */
static bool cast_roles(Execution *execution) {
    const Execution *restored = execution->restored;
    EACH_OF(federate, &execution->federates) {
        federate->restored_as = 0;
        cast_role(federate, restored, true);
    }
    bool all = execution->federates.count == restored->federates.count;
    EACH_OF(federate, &execution->federates) {
        cast_role(federate, restored, false);
        all &= federate->restored_as != 0;
    }
    if (!all)
        rti_log(execution,
                "cannot restore: as many federates of each type must join as were saved");
    return all;
}

static bool request_restore(Call *call) {
    Execution *execution = call->execution;
    Value label = call->arguments[0];
    if (!snapshot_read(execution, label.bytes) || !cast_roles(execution)) {
        drop_restored(execution);
        TELL(call->federate, REQUEST_FEDERATION_RESTORE_FAILED, label);
        return true;
    }
    TELL(call->federate, REQUEST_FEDERATION_RESTORE_SUCCEEDED, label);
    enter(execution, RESTORING, HLA_FEDERATE_RESTORING);
    tell_all(execution, CALLBACK_FEDERATION_RESTORE_BEGUN, NULL);
    EACH_OF(federate, &execution->federates) {
        const Federate *saved = federate_at(execution->restored, federate->restored_as);
        TELL(federate, INITIATE_FEDERATE_RESTORE, label, of_blob(saved->name),
             of_number(saved->handle));
    }
    return true;
}

static void fail_restore(Execution *execution, HlaRestoreFailure reason) {
    rti_log(execution, "'%.200s' was not restored", execution->restored->last_save.label.text);
    drop_restored(execution);
    enter(execution, RUNNING, HLA_NO_RESTORE_IN_PROGRESS);
    tell_all(execution, CALLBACK_FEDERATION_NOT_RESTORED, (Value[]){of_number(reason)});
}

static bool end_own_restore(Call *call) {
    Execution *execution = call->execution;
    if (!need_not(call, SAVING)) return false;
    if (call->federate->status != HLA_FEDERATE_RESTORING)
        return REFUSE(call, HLA_RESTORE_NOT_REQUESTED, "wait for initiateFederateRestore");
    call->federate->status = HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE;
    execution->failed |= call->number == CALL_FEDERATE_RESTORE_NOT_COMPLETE;
    if (execution->failed && all_have(execution, HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE))
        fail_restore(execution, HLA_FEDERATE_REPORTED_FAILURE_DURING_RESTORE);
    return true;
}

Execution *save_finish_restore(Execution *execution) {
    if (!all_have(execution, HLA_FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE)) return execution;
    Rti *rti = execution->rti;
    Execution *restored = execution->restored;
    EACH_OF(federate, &execution->federates) {
        Ledger *ledger = &federate_at(restored, federate->restored_as)->ledger;
        EACH(module, &federate->ledger.modules) * APPEND(&restored->vault, &ledger->modules) =
            *module;
    }
    EACH_OF(federate, &restored->federates) federate->session->federate = federate;
    EACH(listed, &rti->executions) {
        if (*listed == execution) *listed = restored;
    }
    execution->restored = NULL;
    execution->fom = NULL;
    execution_destroy(execution);
    rti->current = restored;
    rti->due = rti->now; /* for the periodic reports that were saved */

    rti_log(restored, "'%.200s' was restored", restored->last_save.label.text);
    enter(restored, RUNNING, HLA_NO_RESTORE_IN_PROGRESS);
    tell_all(restored, CALLBACK_FEDERATION_RESTORED, NULL);
    advance_place_all(restored);
    return restored;
}

static bool abort_restore(Call *call) {
    if (call->execution->phase != RESTORING)
        return REFUSE(call, HLA_RESTORE_NOT_IN_PROGRESS, "no restore has begun");
    fail_restore(call->execution, HLA_RESTORE_ABORTED);
    return true;
}

void save_leave(Execution *execution) {
    if (execution->phase == SAVING) fail_save(execution, HLA_FEDERATE_RESIGNED_DURING_SAVE);
    if (execution->phase == RESTORING)
        fail_restore(execution, HLA_FEDERATE_RESIGNED_DURING_RESTORE);
}

const Service save_services[] = {
    {request_save, CALL_REQUEST_FEDERATION_SAVE, CALL_REQUEST_FEDERATION_SAVE_WITH_TIME},
    {begin_own_save, CALL_FEDERATE_SAVE_BEGUN},
    {end_own_save, CALL_FEDERATE_SAVE_COMPLETE, CALL_FEDERATE_SAVE_NOT_COMPLETE},
    {abort_save, CALL_ABORT_FEDERATION_SAVE},
    {query_status, CALL_QUERY_FEDERATION_SAVE_STATUS},
    {request_restore, CALL_REQUEST_FEDERATION_RESTORE},
    {end_own_restore, CALL_FEDERATE_RESTORE_COMPLETE, CALL_FEDERATE_RESTORE_NOT_COMPLETE},
    {abort_restore, CALL_ABORT_FEDERATION_RESTORE},
    {query_status, CALL_QUERY_FEDERATION_RESTORE_STATUS},
    {0},
};
