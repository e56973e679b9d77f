#include "rig.h"

#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>

static HlaException exception_named(Span name) {
    for (HlaException exception = 1; exception < HLA_EXCEPTION_COUNT; exception++) {
        if (span_equals(name, span_of_text(hla_exception_names[exception]))) return exception;
    }
    return HLA_RTI_INTERNAL_ERROR;
}

static void keep_line(void *rig, const char *line) {
    snprintf(((Rig *)rig)->log, sizeof((Rig *)rig)->log, "%s", line);
}

void rig_use_model(Rig *rig, const char *modules) {
    OrrError error;
    fom_free(rig->fom);
    rig->fom = fom_create(&error);
    for (int length; (length = (int)strcspn(modules, " ")); modules += length + !!modules[length]) {
        char path[400];
        snprintf(path, sizeof path, SOURCE_DIR "/tests/rti/models/%.*s.xml", length, modules);
        Fom *module = fom_read_file(path, &error);
        if (!module || !fom_merge(rig->fom, &module, 1, &error)) fail_msg("%s", error.message);
        fom_free(module);
    }
}

Rig *rig_create(void) {
    Rig *rig = calloc(1, sizeof *rig);
    assert_non_null(rig);
    snprintf(rig->folder, sizeof rig->folder, "/tmp/orrery-rti-XXXXXX");
    assert_non_null(mkdtemp(rig->folder));
    rig->options = (RtiOptions){rig->folder, .log = keep_line, .log_context = rig};
    rig_restart(rig);
    rig_use_model(rig, "main extra");
    return rig;
}

static void stop(Rig *rig) {
    rti_destroy(rig->rti);
    for (size_t i = 0; i < RIG_PEERS; i++) free(rig->peers[i].outbox.frames.items);
    memset(rig->peers, 0, sizeof rig->peers);
    rig->callbacks.count = 0;
}

void rig_restart(Rig *rig) {
    stop(rig);
    rig->rti = rti_create(&rig->options);
    assert_non_null(rig->rti);
}

void rig_destroy(Rig *rig) {
    stop(rig);
    remove_tree(rig->folder);
    fom_free(rig->fom);
    free(rig->symbols.items);
    free(rig->callbacks.items);
    free(rig->request.items);
    free(rig);
}

static Heard hear(int peer, Span payload) {
    WireField field = {0};
    assert_true(wire_next(&payload, &field));
    assert_int_equal(payload.size, 0);
    Heard heard = {peer, field.number, field.bytes};
    assert_true(wire_split(field.bytes, heard.fields, HLA_MAX_ARGUMENTS));
    return heard;
}

/* Returns whether there was a response, which must come first. */
static bool read_frames(Rig *rig, Peer *peer) {
    int place = (int)(peer - rig->peers);
    WireBuffer *frames = &peer->outbox.frames;
    bool answered = false;
    for (size_t at = 0; at < frames->count; at += load_be32(frames->items + at)) {
        const uint8_t *frame = frames->items + at;
        Span payload = {frame + OUTBOX_HEADER_SIZE, load_be32(frame) - OUTBOX_HEADER_SIZE};
        assert_int_equal(load_be32(frame + 4), peer->sequence++);
        if (load_be32(frame + 20) == OUTBOX_CALLBACK_REQUEST) {
            assert_true(ARRAY_PUSH(&rig->callbacks, hear(place, payload)));
            continue;
        }
        assert_int_equal(at, 0);
        assert_int_equal(load_be32(payload.data), 77);
        rig->response = hear(place, (Span){payload.data + 4, payload.size - 4});
        answered = true;
    }
    frames->count = 0;
    return answered;
}

/* Callbacks are listed peer by peer. */
static void gather(Rig *rig, const Peer *caller) {
    bool written[RIG_PEERS] = {0};
    for (Peer *peer; (peer = rti_next_written(rig->rti));) written[peer - rig->peers] = true;
    rig->callbacks.count = 0;
    for (Peer *peer = rig->peers; peer < rig->peers + RIG_PEERS; peer++) {
        if (!peer->outbox.frames.count && peer != caller) continue;
        assert_true(written[peer - rig->peers]);
        assert_int_equal(read_frames(rig, peer), peer == caller);
    }
}

static bool is_allowed(const HlaService *service, HlaException exception) {
    if (exception == HLA_RTI_INTERNAL_ERROR) return true;
    if (exception == HLA_NOT_CONNECTED) return service->needs >= HLA_NEEDS_CONNECTED;
    if (exception == HLA_FEDERATE_NOT_EXECUTION_MEMBER) return service->needs >= HLA_NEEDS_JOINED;
    if (service->needs == HLA_NEEDS_ACTIVE &&
        (exception == HLA_SAVE_IN_PROGRESS || exception == HLA_RESTORE_IN_PROGRESS))
        return true;
    const HlaException *listed = service->exceptions;
    while (listed && *listed && *listed != exception) listed++;
    return listed && *listed;
}

HlaException rig_send(Rig *rig, int place, Span request) {
    Peer *peer = &rig->peers[place];
    if (!peer->session) peer->session = rti_open(rig->rti, &peer->outbox, peer);
    rti_call(peer->session, 77, request);
    gather(rig, peer);

    WireField call = {0};
    wire_next(&request, &call);
    rig->exception =
        rig->response.number == 1 ? exception_named(rig->response.fields[0].bytes) : HLA_OK;
    if (!rig->exception)
        assert_int_equal(rig->response.number, call.number + 1);
    else if (!peer->evolved && call.number <= HLA_CALL_COUNT &&
             !is_allowed(&hla_calls[call.number], rig->exception))
        fail_msg("call %u may not raise %s", call.number, hla_exception_names[rig->exception]);
    return rig->exception;
}

HlaException rig_try(Rig *rig, int peer, const char *format, ...) {
    char text[1000];
    va_list list;
    va_start(list, format);
    vsnprintf(text, sizeof text, format, list);
    va_end(list);
    notation_call(rig, text);
    return rig_send(rig, peer, wire_span(&rig->request));
}

void rig_lose(Rig *rig, int place) {
    Peer *peer = &rig->peers[place];
    if (peer->session) rti_close(peer->session, "gone", true);
    peer->session = NULL;
    WireBuffer last_words = peer->outbox.frames;
    peer->outbox.frames.count = 0;
    gather(rig, NULL);
    peer->outbox.frames = last_words;
    read_frames(rig, peer);
}

void rig_tick(Rig *rig, double now) {
    rti_tick(rig->rti, now);
    gather(rig, NULL);
}

static void connect_peer(Rig *rig, int peer) {
    WireBuffer *request = &rig->request;
    request->count = 0;
    size_t call = wire_open(request, CALL_CONNECT_WITH_CONFIGURATION);
    size_t configuration = wire_open(request, 1);
    if (rig->peers[peer].evolved) wire_put_text(request, 3, "API.version=IEEE 1516-2010\nmore");
    wire_close(request, configuration);
    wire_close(request, call);
    rig_send(rig, peer, wire_span(request));
}

void rig_join(Rig *rig, int peer) {
    connect_peer(rig, peer);
    char name[16];
    snprintf(name, sizeof name, peer < 26 ? "%c" : "P%d", peer < 26 ? 'A' + peer : peer);
    RIG_DO(rig, peer, "joinFederationExecutionWithName %s crew F", name);
    notation_matches(rig, HLA_TYPE_FEDERATE, name, wire_find(rig->response.fields[0].bytes, 1));
}

void rig_federate(Rig *rig, int peers, const char *modules) {
    connect_peer(rig, 0);
    rig_try(rig, 0, "createFederationExecutionWithModulesAndTime F %s %s", modules,
            rig->integer_time ? "HLAinteger64Time" : "-");
    for (int peer = 0; peer < peers; peer++) rig_join(rig, peer);
}

uint32_t rig_draw(uint64_t *seed, uint32_t bound) {
    *seed += 0x9e3779b97f4a7c15U;
    return (uint32_t)(hash_word(*seed) % bound);
}
