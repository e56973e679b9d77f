/* Retracting messages. A message is remembered only for as long as its sender could retract it. */
#include "hla/rti/parts.h"

/* Only a message later than this can be retracted, once the federate is at `time`. */
static Time last_final(const Federate *sender, Time time, Time earliest) {
    return sender->clock.lookahead ? earliest : time;
}

Sent *retraction_add(Federate *sender, Time time, uint32_t serial) {
    Execution *execution = sender->execution;
    Sent *sent = vault_take(&execution->vault, sizeof *sent);
    sent->sender = sender;
    sent->ticket.tie = serial;
    agenda_place(&execution->vault, &sender->sent, &sent->ticket, time);
    lookup_add(&execution->vault, &execution->sent, serial)->pointer = sent;
    sender->sent_bytes += sizeof *sent;
    return sent;
}

Sent *retraction_open(Federate *sender, const Message *message) {
    if (message->time <= last_final(sender, sender->clock.time, sender->clock.promise)) return NULL;
    return retraction_add(sender, message->time, message->serial);
}

void retraction_add_copy(Sent *sent, Copy copy) {
    if (copy.waiting) {
        copy.waiting->sent = sent;
        copy.waiting->copy = sent->copies.count;
    }
    *APPEND(&sent->sender->execution->vault, &sent->copies) = copy;
    sent->sender->sent_bytes += sizeof copy;
}

static void forget(Sent *sent) {
    Federate *sender = sent->sender;
    EACH(copy, &sent->copies) {
        if (copy->waiting) copy->waiting->sent = NULL;
    }
    if (sent->deleted) {
        sent->deleted->retractable = false;
        object_collect(sender->execution, sent->deleted);
    }
    agenda_remove(&sender->sent, &sent->ticket);
    lookup_remove(&sender->execution->sent, sent->ticket.tie);
    sender->sent_bytes -= sizeof *sent + sent->copies.count * sizeof(Copy);
    vault_drop(sent->copies.items);
    vault_drop(sent);
}

void retraction_expire(Federate *sender) {
    const Clock *clock = &sender->clock;
    Time until = clock->regulating ? last_final(sender, clock->time, clock->promise) : NEVER;
    while (sender->sent.count && agenda_least(&sender->sent) <= until)
        forget(HOLDER(Sent, ticket, sender->sent.items[0]));
}

/* All who knew it know it again, and own what they owned. */
static void revive(Execution *execution, Object *object) {
    object->deleted = false;
    EACH(viewer, &object->viewers) viewer->removed = false;
    object->knowers = object->viewers.count;
    scope_refresh(execution, object, NULL);
}

static bool retract(Call *call) {
    Execution *execution = call->execution;
    Federate *sender = call->federate;
    if (!need_regulating(call)) return false;
    uint32_t serial = (uint32_t)call->arguments[0].number;
    Sent *sent = lookup_find(&execution->sent, serial);
    if (call->arguments[0].number >> 32 != sender->handle ||
        (sent ? sent->sender != sender : serial - 1 >= execution->last_serial))
        return REFUSE(call, HLA_INVALID_MESSAGE_RETRACTION_HANDLE,
                      "the federate has sent no message with that handle");
    Time time = sender->clock.advance ? sender->clock.requested : sender->clock.time;
    if (!sent || sent->ticket.key <= last_final(sender, time, advance_earliest(sender)))
        return REFUSE(call, HLA_MESSAGE_CAN_NO_LONGER_BE_RETRACTED,
                      "the message was retracted already, or is no later than the federate's time "
                      "plus its lookahead");

    uint64_t mark = ++execution->last_mark;
    EACH(copy, &sent->copies) {
        Federate *receiver = federate_at(execution, copy->receiver);
        if (!receiver) continue;
        if (copy->waiting) inbox_discard(receiver, copy->waiting);
        copy->waiting = NULL;
        advance_place(receiver);
        if (!copy->delivered || receiver->mark == mark) continue;
        receiver->mark = mark;
        TELL(receiver, REQUEST_RETRACTION, call->arguments[0]);
    }
    if (sent->deleted) revive(execution, sent->deleted);
    forget(sent);
    return true;
}

const Service retraction_services[] = {{retract, CALL_RETRACT}, {0}};
