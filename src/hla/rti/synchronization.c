/* Synchronisation points. */
#include "hla/rti/parts.h"

SyncPoint *synchronization_find(const Execution *execution, Span label) {
    EACH(point, &execution->points) {
        if (span_equals(blob_span(point->label), label)) return point;
    }
    return NULL;
}

static Participant *participant_in(const SyncPoint *point, const Federate *federate) {
    EACH(participant, &point->participants) {
        if (participant->federate == federate->handle) return participant;
    }
    return NULL;
}

static void announce(SyncPoint *point, Federate *federate) {
    *APPEND(&federate->execution->vault, &point->participants) = (Participant){federate->handle};
    TELL(federate, ANNOUNCE_SYNCHRONIZATION_POINT, of_blob(point->label), of_blob(point->tag));
}

static bool fail_registration(Call *call, uint64_t reason) {
    TELL(call->federate, SYNCHRONIZATION_POINT_REGISTRATION_FAILED, call->arguments[0],
         of_number(reason));
    return true;
}

static bool register_point(Call *call) {
    Execution *execution = call->execution;
    bool with_set = call->number == CALL_REGISTER_FEDERATION_SYNCHRONIZATION_POINT_WITH_SET;
    Span set = with_set ? call->arguments[2].bytes : (Span){0};
    uint64_t mark = ++execution->last_mark;
    bool all_joined = true;
    EACH_HANDLE(walk, set) {
        if (!need_federate_handle(call, walk.handle)) return false;
        Federate *member = federate_at(execution, walk.handle);
        if (member)
            member->mark = mark;
        else
            all_joined = false;
    }
    if (synchronization_find(execution, call->arguments[0].bytes))
        return fail_registration(call, HLA_LABEL_NOT_UNIQUE);
    if (!all_joined) return fail_registration(call, HLA_SET_MEMBER_NOT_JOINED);

    SyncPoint *point = APPEND(&execution->vault, &execution->points);
    *point = (SyncPoint){.for_all = !set.size};
    blob_set(&execution->vault, &point->label, call->arguments[0].bytes);
    blob_set(&execution->vault, &point->tag, call->arguments[1].bytes);
    TELL(call->federate, SYNCHRONIZATION_POINT_REGISTRATION_SUCCEEDED, call->arguments[0]);
    EACH_OF(federate, &execution->federates) {
        if (point->for_all || federate->mark == mark) announce(point, federate);
    }
    return true;
}

static void end_if_achieved(Execution *execution, SyncPoint *point) {
    WireBuffer *failed = buffer_begin(&execution->rti->argument);
    EACH(participant, &point->participants) {
        if (!participant->achieved) return;
        if (participant->failed) handle_put(failed, 1, participant->federate);
    }
    EACH(participant, &point->participants) {
        TELL(federate_at(execution, participant->federate), FEDERATION_SYNCHRONIZED,
             of_blob(point->label), of_bytes(buffer_end(execution->rti, failed)));
    }
    blob_clear(&point->label);
    blob_clear(&point->tag);
    vault_drop(point->participants.items);
    REMOVE(&execution->points, point);
}

static bool achieve(Call *call) {
    SyncPoint *point = synchronization_find(call->execution, call->arguments[0].bytes);
    Participant *participant = point ? participant_in(point, call->federate) : NULL;
    if (!participant || participant->achieved)
        return REFUSE(call, HLA_SYNCHRONIZATION_POINT_LABEL_NOT_ANNOUNCED,
                      "'%s' has not been announced to the federate, or it has achieved it already",
                      text_argument(call, 0));
    participant->achieved = true;
    participant->failed = !call->arguments[1].number;
    end_if_achieved(call->execution, point);
    return true;
}

void synchronization_join(Federate *federate) {
    EACH(point, &federate->execution->points) {
        if (point->for_all) announce(point, federate);
    }
}

void synchronization_leave(Federate *federate) {
    Execution *execution = federate->execution;
    for (size_t i = 0; i < execution->points.count;) {
        size_t before = execution->points.count;
        SyncPoint *point = &execution->points.items[i];
        Participant *participant = participant_in(point, federate);
        if (participant) REMOVE(&point->participants, participant);
        end_if_achieved(execution, point);
        i += execution->points.count == before;
    }
}

const Service synchronization_services[] = {
    {register_point, CALL_REGISTER_FEDERATION_SYNCHRONIZATION_POINT,
     CALL_REGISTER_FEDERATION_SYNCHRONIZATION_POINT_WITH_SET},
    {achieve, CALL_SYNCHRONIZATION_POINT_ACHIEVED},
    {0},
};
