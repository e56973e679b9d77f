/* The client against a server that is unlike ours in every way that the protocol allows. */
#include "fixture.h"

#include <netinet/in.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

typedef struct Visit {
    char address[32];
    char name[32];
    bool same_handles;
    char exception[64];
    OrrHlaTime granted;
} Visit;

/* Handles of 1, 7 and 40 bytes, which differ only in length. */
static const uint8_t zeros[40];
static const size_t sizes[] = {1, 7, 40, 40};

static void *visit(void *argument) {
    Visit *seen = argument;
    OrrError error;
    OrrHla *hla = orr_hla_connect(&(OrrHlaOptions){seen->address, .resume_limit = -1}, &error);
    if (!hla) return NULL;
    OrrHlaHandle handles[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) handles[i] = orr_hla_object_class(hla, "Ship");
    seen->same_handles =
        handles[0] && handles[0] != handles[1] && handles[1] != handles[2] &&
        handles[2] == handles[3] &&
        orr_hla_handle_of(hla, orr_hla_handle_bytes(hla, handles[2])) == handles[2];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) orr_hla_send(hla, handles[i], NULL);
    const char *name = orr_hla_object_class_name(hla, handles[0]);
    snprintf(seen->name, sizeof seen->name, "%s", name ? name : "");
    if (!orr_hla_sync(hla))
        snprintf(seen->exception, sizeof seen->exception, "%s", orr_hla_exception(hla));
    OrrHlaCallback callback;
    if (orr_hla_next(hla, PATIENCE, &callback)) seen->granted = callback.time;
    orr_hla_next(hla, PATIENCE, &callback);
    orr_hla_disconnect(hla, NULL);
    return NULL;
}

static Frame receive_call(Peer *peer, HlaCall call) {
    Frame frame = peer_receive(peer);
    assert_int_equal(frame.type, FRAME_CALL);
    assert_int_equal(choice_of(frame).number, call);
    return frame;
}

static void respond(Peer *peer, uint32_t sequence, uint32_t number, Span result, bool is_handle) {
    WireBuffer response = {0};
    wire_commit(&response, store_be32(wire_reserve(&response, 4), sequence));
    size_t opened = wire_open(&response, number);
    (is_handle ? wire_put_wrapped : wire_put_bytes)(&response, 1, result);
    wire_close(&response, opened);
    peer_send(peer, FRAME_CALL_RESPONSE, wire_span(&response));
    free(response.items);
}

static void serve(Peer *peer) {
    assert_int_equal(peer_receive(peer).type, FRAME_NEW_SESSION);
    peer->outbox =
        (Outbox){.session_id = 77, .next_sequence = INT32_MAX - 3, .last_received = NO_SEQUENCE};
    peer_send(peer, FRAME_NEW_SESSION_STATUS, BYTES("\0\0\0\0"));
    HlaCall call = CALL_CONNECT_WITH_CONFIGURATION;
    respond(peer, receive_call(peer, call).sequence, call + 1, (Span){0}, false);
    call = CALL_GET_OBJECT_CLASS_HANDLE;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        respond(peer, receive_call(peer, call).sequence, call + 1, (Span){zeros, sizes[i]}, true);

    uint32_t sends[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Frame frame = receive_call(peer, CALL_SEND_INTERACTION);
        assert_true(span_equals(wire_find(wire_find(choice_of(frame).bytes, 1).bytes, 1).bytes,
                                (Span){zeros, sizes[i]}));
        sends[i] = frame.sequence;
    }
    /* The answers come in reverse, and one is an exception that the standard does not have. */
    call = CALL_GET_OBJECT_CLASS_NAME;
    respond(peer, receive_call(peer, call).sequence, call + 1, BYTES("Boat"), false);
    for (size_t i = COUNT_OF(sizes); --i;)
        respond(peer, sends[i], CALL_SEND_INTERACTION + 1, (Span){0}, false);
    respond(peer, sends[0], 1, BYTES("VendorFault"), false);

    /* A grant to 2.5, with a field from some later edition; it must be answered unprompted. */
    uint32_t grant = peer->outbox.next_sequence;
    peer_send(peer, FRAME_CALLBACK,
              BYTES("\xea\x03\x0e\x78\x01\x0a\x0a\x0a\x08\x40\x04\0\0\0\0\0\0"));
    Frame answer = peer_receive(peer);
    if (answer.type == FRAME_HEARTBEAT) answer = peer_receive(peer);
    assert_int_equal(answer.type, FRAME_CALLBACK_RESPONSE);
    assert_int_equal(load_be32(answer.payload.data), grant);
    assert_int_equal(answer.last_received, grant);
    net_socket_close(&peer->socket);
}

TEST(handles_of_any_length_and_answers_in_any_order) {
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in endpoint = {AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(bind(listener, (struct sockaddr *)&endpoint, sizeof endpoint), 0);
    assert_int_equal(listen(listener, 1), 0);
    getsockname(listener, (struct sockaddr *)&endpoint, &(socklen_t){sizeof endpoint});
    Visit seen = {0};
    snprintf(seen.address, sizeof seen.address, "127.0.0.1:%d", ntohs(endpoint.sin_port));
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, visit, &seen), 0);
    serve(peer_adopt(accept4(listener, NULL, NULL, SOCK_NONBLOCK)));
    pthread_join(thread, NULL);
    close(listener);
    assert_true(seen.same_handles);
    assert_string_equal(seen.name, "Boat");
    assert_string_equal(seen.exception, "VendorFault");
    assert_true(seen.granted == 2.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RTI(handles_of_any_length_and_answers_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
