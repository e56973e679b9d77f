/* Connecting, making calls and fetching callbacks. */
#include "hla/client/client.h"

#include "base/fail.h"

#include <math.h>
#include <stdlib.h>

bool client_refuse(OrrHla *hla, const char *exception, const char *message) {
    failure_set(&hla->failure, exception, "%s", message);
    hla->failure.error.kind = ORR_ERROR_INPUT;
    hla->failed = true;
    return false;
}

static bool fail_lost(OrrHla *hla) {
    hla->failure = hla->channel.loss;
    return false;
}

/* Fails with a pipelined call's refusal, or the loss of the connection, if there is one. */
static bool client_check(OrrHla *hla) {
    Failure *refusal = &hla->channel.refusal;
    if (!refusal->exception[0]) return !hla->channel.loss.exception[0] || fail_lost(hla);
    hla->failure = *refusal;
    refusal->exception[0] = 0;
    return false;
}

bool client_post(OrrHla *hla, HlaCall call, const Value *arguments, Haste haste) {
    hla->failed = false;
    write_arguments(hla, channel_begin(&hla->channel), call, arguments);
    if (!hla->failed) return channel_end(&hla->channel, haste) || fail_lost(hla);
    channel_abandon(&hla->channel);
    return false;
}

/* False if it fails or is refused. */
static bool call_and_wait(OrrHla *hla, HlaCall call, const Value *arguments) {
    Channel *channel = &hla->channel;
    bool outwaits =
        channel->saves.declined && hla->joined && hla_calls[call].needs == HLA_NEEDS_ACTIVE;
    for (;;) {
        if (outwaits && channel->saves.under_way) channel_await_answers(channel);
        if (!client_post(hla, call, arguments, SEND_AND_WAIT)) return false;
        if (!response_is_exception(wire_span(&channel->response), call, &hla->failure)) return true;
        if (!outwaits || !is_for_a_save(&hla->failure)) return false;
    }
}

bool client_call(OrrHla *hla, HlaCall call, const Value *arguments, Value *result) {
    if (!call_and_wait(hla, call, arguments)) return false;
    Span response = wire_span(&hla->channel.response);
    WireField answer = wire_find(response, call + 1);
    if (!answer.number)
        return client_refuse(hla, "RTIinternalError", "the RTI answered another call");
    if (result) read_result(hla, hla_calls[call].result, wire_find(answer.bytes, 1), result);
    return !hla->failed;
}

OrrHlaHandle client_handle(OrrHla *hla, HlaCall call, const Value *arguments) {
    Value result = {0};
    return client_call(hla, call, arguments, &result) ? result.handle : 0;
}

const char *client_text(OrrHla *hla, HlaCall call, const Value *arguments) {
    Value result = {0};
    return client_call(hla, call, arguments, &result) ? result.text : NULL;
}

static void destroy(OrrHla *hla) {
    channel_close(&hla->channel);
    free(hla->handles.kept.items);
    map_free(&hla->handles.indices);
    region_free(&hla->handles.region);
    store_free(&hla->results);
    store_free(&hla->callbacks);
    free(hla);
}

/* NULL if there is no memory. */
static const char *settings_of(const OrrHla *hla, const OrrHlaOptions *options, Region *scratch) {
    const Channel *channel = &hla->channel;
    const char *own = LAZY_RESPONSES;
    if (options->watched) {
        own = region_format(scratch, OWN_LIMITS "%.0f,%.0f\n" LAZY_RESPONSES,
                            channel->timeout * 1000, fmax(channel->resume_limit, 0) * 1000);
    }
    return own && options->settings ? region_join(scratch, options->settings, "\n", own) : own;
}

static bool call_connect(OrrHla *hla, const OrrHlaOptions *options, OrrError *error) {
    Region scratch = {0};
    const char *password = options->password ? options->password : "";
    size_t size = 4 + 2 * strlen(password);
    void *encoded = region_allocate(&scratch, size);
    const char *settings = settings_of(hla, options, &scratch);
    HlaCall call = options->password ? CALL_CONNECT_WITH_CONFIGURATION_AND_CREDENTIALS
                                     : CALL_CONNECT_WITH_CONFIGURATION;
    bool connected = (encoded && settings) || fail_memory(&hla->failure.error);
    if (connected) {
        Value credentials = {.bytes = orr_encode_text(password, encoded, size)};
        connected = client_call(hla, call, ARGUMENTS({.text = settings}, credentials), &(Value){0});
    }
    region_free(&scratch);
    if (!connected) *error = hla->failure.error;
    return connected;
}

OrrHla *orr_hla_connect(const OrrHlaOptions *options, OrrError *error) {
    static const OrrHlaOptions defaults = {0};
    if (!options) options = &defaults;
    OrrHla *hla = calloc(1, sizeof *hla);
    if (!hla) {
        fail_memory(error);
        return NULL;
    }
    if (channel_open(&hla->channel, options, error) && call_connect(hla, options, error))
        return hla;
    destroy(hla);
    return NULL;
}

bool orr_hla_disconnect(OrrHla *hla, OrrError *error) {
    if (!hla) return true;
    bool clean = orr_hla_sync(hla);
    OrrError first = hla->failure.error;
    /* The RTI may have resigned the federate in a callback that it never fetched. */
    bool left = !hla->joined || orr_hla_resign(hla, ORR_HLA_CANCEL_THEN_DELETE_THEN_DIVEST) ||
                strcmp(hla->failure.exception, "FederateNotExecutionMember") == 0;
    left = left && client_call(hla, CALL_DISCONNECT, NULL, NULL);
    if (error && (!clean || !left)) *error = clean ? hla->failure.error : first;
    destroy(hla);
    return clean && left;
}

const OrrError *orr_hla_error(const OrrHla *hla) { return &hla->failure.error; }

const char *orr_hla_exception(const OrrHla *hla) { return hla->failure.exception; }

bool orr_hla_flush(OrrHla *hla) { return channel_flush(&hla->channel) || fail_lost(hla); }

bool orr_hla_sync(OrrHla *hla) {
    channel_await_answers(&hla->channel);
    return client_check(hla);
}

bool orr_hla_next(OrrHla *hla, double seconds, OrrHlaCallback *callback) {
    static const OrrHlaCallback nothing = {.text = "", .name = ""};
    *callback = nothing;
    Span request = channel_next_callback(&hla->channel, seconds);
    if (!request.data) return client_check(hla);
    hla->failed = false;
    read_callback(hla, request, callback);
    return !hla->failed;
}

OrrBytes orr_hla_value(OrrHlaValues values, OrrHlaHandle handle) {
    for (size_t i = 0; i < values.count; i++) {
        if (values.items[i].handle == handle) return values.items[i].bytes;
    }
    return (OrrBytes){0};
}

OrrBytes orr_hla_handle_bytes(OrrHla *hla, OrrHlaHandle handle) {
    Span bytes = handle_bytes(hla, handle, hla->unpacked);
    return (OrrBytes){bytes.data, bytes.size};
}

OrrHlaHandle orr_hla_handle_of(OrrHla *hla, OrrBytes bytes) {
    return handle_from(hla, (Span){bytes.data, bytes.size});
}
