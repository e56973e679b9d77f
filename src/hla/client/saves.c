/* A federate that declines the federation's saves: it answers each with a failure, and the calls
 * that the RTI cannot take meanwhile are made afterwards, in their order. */
#include "hla/client/channel.h"

#include "hla/wire/services.h"

static void add_call(Channel *channel, Span call) {
    uint8_t *at = outbox_add(&channel->backlog.outbox, FRAME_CALL, call.size);
    if (at) memcpy(at, call.data, call.size);
    channel->unanswered++;
}

static void add_bare_call(Channel *channel, HlaCall call) {
    uint8_t bytes[WIRE_MAX_HEAD];
    uint8_t *end = wire_store_head(bytes, call, 0);
    add_call(channel, (Span){bytes, (size_t)(end - bytes)});
}

static void make_calls(Channel *channel, WireBuffer *calls) {
    Span rest = wire_span(calls);
    for (WireField field = {0}; wire_next(&rest, &field);) add_call(channel, field.bytes);
    channel->backlog.outbox.frames.failed |= calls->failed;
    calls->count = 0;
}

void saves_take_callback(Channel *channel, uint32_t callback) {
    Saves *saves = &channel->saves;
    if (!saves->declined) return;
    if (callback == CALLBACK_INITIATE_FEDERATE_SAVE ||
        callback == CALLBACK_INITIATE_FEDERATE_SAVE_WITH_TIME) {
        saves->under_way = true;
        add_bare_call(channel, CALL_FEDERATE_SAVE_BEGUN);
        add_bare_call(channel, CALL_FEDERATE_SAVE_NOT_COMPLETE);
    }
    if (callback == CALLBACK_FEDERATION_SAVED || callback == CALLBACK_FEDERATION_NOT_SAVED) {
        saves->under_way = false;
        make_calls(channel, &saves->refused);
        make_calls(channel, &saves->held);
    }
}

/* The answers to a save are refused if somebody has aborted it. */
bool saves_take_refusal(Channel *channel, Span call, uint32_t number, const Failure *refusal) {
    Saves *saves = &channel->saves;
    if (!saves->declined) return false;
    if (number == CALL_FEDERATE_SAVE_BEGUN || number == CALL_FEDERATE_SAVE_NOT_COMPLETE)
        return true;
    if (!call.size || !is_for_a_save(refusal)) return false;
    wire_put_bytes(&saves->refused, 1, call);
    if (!saves->under_way) make_calls(channel, &saves->refused);
    return true;
}

bool saves_hold_call(Channel *channel, Span call) {
    WireField field = {0};
    Span rest = call;
    if (!channel->saves.under_way || !wire_next(&rest, &field) ||
        hla_calls[field.number].needs != HLA_NEEDS_ACTIVE)
        return false;
    wire_put_bytes(&channel->saves.held, 1, call);
    return true;
}
