/* Joining, resigning, and being lost. */
#include "hla/rti/management.h"
#include "hla/rti/parts.h"

#include <stdio.h>

Federate *federate_add(Execution *execution, uint32_t handle) {
    Federate *federate = vault_take(&execution->vault, sizeof *federate);
    federate->execution = execution;
    federate->handle = handle;
    federate->clock.bound.tie = handle;
    federate->clock.need.tie = handle;
    federate->ledger.since = execution->rti->now;
    *APPEND(&execution->vault, &execution->federates) = federate;
    lookup_add(&execution->vault, &execution->federates_by_handle, handle)->pointer = federate;
    return federate;
}

Federate *federate_named(const Execution *execution, const char *name) {
    EACH_OF(federate, &execution->federates) {
        if (strcmp(federate->name.text, name) == 0) return federate;
    }
    return NULL;
}

bool need_running(Call *call, const Execution *execution) {
    if (execution->phase == SAVING)
        return REFUSE(call, HLA_SAVE_IN_PROGRESS, "wait until the federation has been saved");
    return execution->phase == RUNNING ||
           REFUSE(call, HLA_RESTORE_IN_PROGRESS, "wait until the federation has been restored");
}

static void admit(Call *call, Execution *execution, const char *name, Span type, Handles modules) {
    char chosen[40];
    for (uint32_t number = execution->last_federate + 1; !*name; number++) {
        snprintf(chosen, sizeof chosen, "HLAfederate%u", number);
        if (!federate_named(execution, chosen)) name = chosen;
    }
    Federate *federate = federate_add(execution, ++execution->last_federate);
    blob_set(&execution->vault, &federate->name, span_of_text(name));
    blob_set(&execution->vault, &federate->type, type);
    memcpy(federate->switches, execution->fom->switches, sizeof federate->switches);
    federate->automatic_resign = execution->fom->resign_action;
    federate->ledger.modules = modules;
    federate->session = call->session;
    call->session->federate = federate;
    rti_log(execution, "'%.200s' joined", name);

    WireBuffer *result = buffer_begin(&call->rti->argument);
    handle_put(result, 1, federate->handle);
    wire_put_text(result, 2, execution_time_name(execution));
    call_answer(call, of_bytes(buffer_end(call->rti, result)));
    mom_join(federate);
    synchronization_join(federate);
}

/* They may have given default ranges to regions that are in use. */
static void take_in_modules(Execution *execution) {
    execution_fit(execution);
    EACH_INSTANCE(object, execution, FOM_ROOT) {
        if (execution->has_default_ranges && object->associations.count)
            scope_refresh(execution, object, NULL);
    }
    mom_federation_changed(execution, ON_MODULES);
}

static bool join(Call *call) {
    int named = call->number >= CALL_JOIN_FEDERATION_EXECUTION_WITH_NAME;
    bool with_modules = (call->number - CALL_JOIN_FEDERATION_EXECUTION) % 2;
    const char *name = named ? text_argument(call, 0) : "";
    if (call->federate)
        return REFUSE(call, HLA_FEDERATE_ALREADY_EXECUTION_MEMBER, "resign from '%s' first",
                      call->execution->name.text);
    Execution *execution = need_execution(call, text_argument(call, named + 1));
    if (!execution || !need_running(call, execution)) return false;
    if (federate_named(execution, name))
        return REFUSE(call, HLA_FEDERATE_NAME_ALREADY_IN_USE, "'%s' has already joined", name);

    call->rti->current = execution;
    Handles modules = {0};
    Span set = with_modules ? call->arguments[named + 2].bytes : (Span){0};
    size_t known = execution->fom->sources.count;
    if (set.size && !execution_add_modules(call, execution, set, &modules)) {
        vault_drop(modules.items);
        return false;
    }
    if (execution->fom->sources.count > known) take_in_modules(execution);
    admit(call, execution, name, call->arguments[named].bytes, modules);
    return true;
}

static bool deletes(HlaResignAction action) {
    return action == HLA_DELETE_OBJECTS || action == HLA_DELETE_OBJECTS_THEN_DIVEST ||
           action == HLA_CANCEL_THEN_DELETE_THEN_DIVEST;
}

static bool divests(HlaResignAction action) {
    return action == HLA_UNCONDITIONALLY_DIVEST_ATTRIBUTES ||
           action == HLA_DELETE_OBJECTS_THEN_DIVEST || action == HLA_CANCEL_THEN_DELETE_THEN_DIVEST;
}

static bool cancels(HlaResignAction action) {
    return action == HLA_CANCEL_PENDING_OWNERSHIP_ACQUISITIONS ||
           action == HLA_CANCEL_THEN_DELETE_THEN_DIVEST;
}

static bool will_delete(const Object *object, const Federate *federate, HlaResignAction action) {
    return deletes(action) && !object->deleted && object->slots.items[0].owner == federate;
}

static void leave_object(Federate *federate, Object *object, HlaResignAction action) {
    Execution *execution = federate->execution;
    ownership_drop_claims(object, federate, ANY_SLOT);
    if (will_delete(object, federate, action))
        send_removal(object, federate, &(Message){.sender = federate->handle}, NULL);
    viewer_drop(object, viewer_find(object, federate));
    for (uint32_t slot = 0; slot < object->slots.count; slot++) {
        if (object->slots.items[slot].owner == federate)
            ownership_give_up(execution, object, slot, (Span){0});
    }
    ownership_settle(execution, object);
}

/* `fault` is NULL unless the federate was lost. */
static void leave(Federate *federate, HlaResignAction action, const char *fault) {
    Execution *execution = federate->execution;
    federate->session->federate = NULL;
    EACH(member, &execution->federates) {
        if (*member == federate) REMOVE(&execution->federates, member);
    }
    lookup_remove(&execution->federates_by_handle, federate->handle);
    execution->edition++;

    save_leave(execution);
    if (fault) mom_report_lost(federate, fault);
    advance_leave(federate);
    EACH_INSTANCE(object, execution, FOM_ROOT) {
        if (viewer_find(object, federate)) leave_object(federate, object, action);
        associations_end(execution, object, ANY_SLOT, federate);
        object_collect(execution, object);
    }
    regions_leave(federate);
    declaration_leave(federate);
    names_leave(federate);
    mom_leave(federate);
    synchronization_leave(federate);
    save_begin_if_ready(execution);
    blob_clear(&federate->name);
    blob_clear(&federate->type);
    vault_drop(federate);
}

static bool resign(Call *call) {
    Federate *federate = call->federate;
    if (call->arguments[0].number > HLA_NO_ACTION)
        return REFUSE(call, HLA_INVALID_RESIGN_ACTION, "there is no such resign action");
    HlaResignAction action = handle_argument(call, 0);
    EACH_INSTANCE(object, call->execution, FOM_ROOT) {
        if (object->deleted || will_delete(object, federate, action)) continue;
        if (!cancels(action) && ownership_claim(object, federate, ANY_SLOT))
            return REFUSE(
                call, HLA_OWNERSHIP_ACQUISITION_PENDING,
                "attributes of object %u are being acquired; choose an action that cancels",
                object->handle);
        if (!divests(action) && ownership_owns_any(object, federate))
            return REFUSE(
                call, HLA_FEDERATE_OWNS_ATTRIBUTES,
                "the federate owns attributes of object %u; choose an action that divests",
                object->handle);
    }
    call_answer(call, (Value){0});
    reporting_flush(call->execution);
    rti_log(call->execution, "'%.200s' resigned", federate->name.text);
    leave(federate, action, NULL);
    return true;
}

void federate_lose(Federate *federate, const char *reason) {
    rti_log(federate->execution, "'%.200s' was lost: %s", federate->name.text, reason);
    leave(federate, federate->automatic_resign, reason);
}

/* To a federate that did not ask for it, the API of 2010 can only say that its connection is lost.
 */
void federate_tell_resigned(RtiSession *session, const char *reason) {
    call_back(session, session->evolved ? CALLBACK_CONNECTION_LOST : CALLBACK_FEDERATE_RESIGNED,
              (Value[]){of_text(reason)});
}

bool federate_expel_swamped(Execution *execution) {
    static const char reason[] = "too many management messages waited for it to advance its time "
                                 "or to enable asynchronous delivery";
    EACH_OF(federate, &execution->federates) {
        if (!inbox_is_swamped(federate)) continue;
        federate_tell_resigned(federate->session, reason);
        federate_lose(federate, reason);
        return true;
    }
    execution->swamped = false;
    return false;
}

const Service membership_services[] = {
    {join, CALL_JOIN_FEDERATION_EXECUTION, CALL_JOIN_FEDERATION_EXECUTION_WITH_NAME_AND_MODULES},
    {resign, CALL_RESIGN_FEDERATION_EXECUTION},
    {0},
};
