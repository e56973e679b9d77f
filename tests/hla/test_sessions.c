/* The session layer, frame by frame. */
#include "fixture.h"

#include "base/clock.h"
#include "hla/server/hub.h"

#include <stdio.h>
#include <sys/resource.h>

#define CONNECT BYTES("\x0a\x00")
#define LIST_FEDERATIONS BYTES("\x6a\x00")

static Peer *connected_peer(void) {
    Peer *peer = peer_start(rti_address(0));
    peer_send(peer, FRAME_CALL, CONNECT);
    assert_int_equal(choice_of(peer_receive(peer)).number, CALL_CONNECT + 1);
    return peer;
}

static void assert_evicted(Peer *peer, const char *words) {
    Frame frame = peer_receive(peer);
    while (frame.type == FRAME_CALL_RESPONSE) frame = peer_receive(peer);
    assert_int_equal(frame.type, FRAME_CALLBACK);
    assert_int_equal(choice_of(frame).number, CALLBACK_CONNECTION_LOST);
    assert_non_null(memmem(frame.payload.data, frame.payload.size, words, strlen(words)));
    assert_int_equal(peer_receive(peer).type, 0);
}

/* Returns the new connection, and the status with the last number that the RTI had. */
static Peer *resume(uint64_t session_id, uint32_t received, uint32_t oldest, uint32_t answer[2]) {
    Peer *peer = peer_connect(rti_address(0));
    peer->outbox.session_id = session_id;
    peer->outbox.next_sequence = NO_SEQUENCE;
    uint8_t payload[8];
    store_be32(store_be32(payload, received), oldest);
    peer_send(peer, FRAME_RESUME, (Span){payload, sizeof payload});
    Frame status = peer_receive(peer);
    assert_int_equal(status.type, FRAME_RESUME_STATUS);
    assert_int_equal(status.payload.size, 8);
    answer[0] = load_be32(status.payload.data);
    answer[1] = load_be32(status.payload.data + 4);
    return peer;
}

/* Puts this RTI's handles where the recording has those of the server that it was made with. */
static void patch_handles(uint8_t *frame, size_t size, const uint32_t handles[3]) {
    for (size_t at = FRAME_HEADER_SIZE; at + 6 <= size; at++) {
        uint32_t recorded = memcmp(frame + at, "\x0a\x04", 2) == 0 ? load_be32(frame + at + 2) : 0;
        if (recorded == 100 || recorded == 200 || recorded == 300)
            store_be32(frame + at + 2, handles[recorded / 100 - 1]);
    }
}

static void check_recorded_call(Peer *peer, Frame call, bool must_fail, uint32_t handles[3]) {
    Frame response = peer_receive(peer);
    while (response.type == FRAME_CALLBACK) response = peer_receive(peer);
    assert_int_equal(response.type, FRAME_CALL_RESPONSE);
    assert_int_equal(load_be32(response.payload.data), call.sequence);
    uint32_t number = choice_of(call).number;
    WireField answer = choice_of(response);
    Span result = wire_find(answer.bytes, 1).bytes;
    if (answer.number == 1 && !must_fail)
        fail_msg("call %u: %.*s", number, (int)answer.bytes.size, answer.bytes.data);
    assert_int_equal(answer.number, must_fail ? 1 : number + 1);
    if (must_fail) assert_true(span_equals(result, BYTES("NameNotFound")));
    static const HlaCall givers[] = {CALL_GET_OBJECT_CLASS_HANDLE, CALL_GET_ATTRIBUTE_HANDLE,
                                     CALL_REGISTER_OBJECT_INSTANCE};
    for (size_t i = 0; i < COUNT_OF(givers); i++) {
        if (number == givers[i] && !must_fail)
            handles[i] = load_be32(wire_find(result, 1).bytes.data);
    }
    if (number != CALL_TIME_ADVANCE_REQUEST) return;
    WireField grant = choice_of(peer_receive(peer));
    assert_int_equal(grant.number, CALLBACK_TIME_ADVANCE_GRANT);
    assert_true(span_equals(grant.bytes, BYTES("\x0a\x0a\x0a\x08\0\0\0\0\0\0\0\x0a")));
}

TEST(a_recorded_session_of_the_java_client_is_served) {
    FILE *recording = fopen(SOURCE_DIR "/../shared/data/fedpro/client-session.hex", "r");
    if (!recording) {
        print_message("skipped: the shared recording is absent\n");
        skip();
    }
    Peer *peer = peer_connect(start_rti((OrrRtiOptions){0}));
    uint64_t session_id = 0;
    uint32_t handles[3] = {0};
    int calls = 0;
    for (char line[4000]; fgets(line, sizeof line, recording);) {
        uint8_t bytes[sizeof line / 2] = {0};
        size_t size = strcspn(line, " ") / 2;
        for (size_t i = 0; i < size; i++)
            bytes[i] = (uint8_t)strtoul((char[]){line[2 * i], line[2 * i + 1], 0}, NULL, 16);
        store_be32(store_be64(bytes + 8, session_id), NO_SEQUENCE);
        patch_handles(bytes, size, handles);
        /* Byte by byte, as a frame may arrive. */
        for (size_t i = 0; i < size; i++) peer_write(peer, (Span){bytes + i, 1});
        Frame sent = frame_read(bytes);
        if (sent.type == FRAME_NEW_SESSION) session_id = peer_receive(peer).session_id;
        if (sent.type == FRAME_CALL)
            check_recorded_call(peer, sent, strstr(line, "NameNotFound"), handles);
        calls += sent.type == FRAME_CALL;
    }
    fclose(recording);
    assert_int_equal(calls, 16);
    assert_int_equal(peer_receive(peer).type, FRAME_TERMINATED);
    assert_int_equal(peer_receive(peer).type, 0);
}

TEST(a_heartbeat_is_answered_and_another_version_is_refused) {
    Peer *peer = peer_start(start_rti((OrrRtiOptions){0}));
    peer_send(peer, FRAME_HEARTBEAT, (Span){0});
    Frame answer = peer_receive(peer);
    assert_int_equal(answer.type, FRAME_HEARTBEAT_RESPONSE);
    assert_true(span_equals(answer.payload, BYTES("\0\0\0\1")));
    assert_int_equal(answer.last_received, NO_SEQUENCE);

    Peer *newer = peer_connect(rti_address(0));
    peer_send(newer, FRAME_NEW_SESSION, BYTES("\0\0\0\2"));
    assert_true(span_equals(peer_receive(newer).payload, BYTES("\0\0\0\1")));
    assert_int_equal(peer_receive(newer).type, 0);
}

TEST(a_resume_sends_again_what_was_missed_but_no_control_frame) {
    start_rti((OrrRtiOptions){0});
    Peer *old = connected_peer();
    peer_send(old, FRAME_CALL, LIST_FEDERATIONS);
    peer_send(old, FRAME_HEARTBEAT, (Span){0});
    uint32_t response = peer_receive(old).sequence;
    uint32_t report = peer_receive(old).sequence;
    assert_int_equal(peer_receive(old).type, FRAME_HEARTBEAT_RESPONSE);

    uint32_t answer[2];
    Peer *fresh = resume(old->outbox.session_id, response, 0, answer);
    assert_int_equal(answer[0], SESSION_OK);
    assert_int_equal(answer[1], 2); /* the call, and not the heartbeat after it */
    assert_int_equal(peer_receive(old).type, 0);
    Frame again = peer_receive(fresh);
    assert_int_equal(again.sequence, report);
    assert_int_equal(choice_of(again).number, CALLBACK_REPORT_FEDERATION_EXECUTIONS);
    fresh->outbox.next_sequence = 4;
    peer_send(fresh, FRAME_CALL, LIST_FEDERATIONS);
    assert_int_equal(choice_of(peer_receive(fresh)).number, CALL_LIST_FEDERATION_EXECUTIONS + 1);
}

TEST(a_resume_that_would_lose_frames_is_refused) {
    start_rti((OrrRtiOptions){0});
    uint32_t answer[2];
    resume(12345, NO_SEQUENCE, 0, answer);
    assert_int_equal(answer[0], SESSION_INVALID);

    Peer *forgetful = connected_peer();
    resume(forgetful->outbox.session_id, 1, 3, answer);
    assert_int_equal(answer[0], SESSION_TOO_FEW_KEPT);
    resume(forgetful->outbox.session_id, 1, 2, answer);
    assert_int_equal(answer[0], SESSION_INVALID);

    Peer *fickle = connected_peer();
    fickle->outbox.last_received = 1;
    peer_send(fickle, FRAME_HEARTBEAT, (Span){0});
    peer_receive(fickle);
    resume(fickle->outbox.session_id, NO_SEQUENCE, 0, answer);
    assert_int_equal(answer[0], SESSION_TOO_FEW_KEPT);
}

TEST(a_bad_frame_ends_only_its_own_session) {
    start_rti((OrrRtiOptions){.max_frame = 100000});
    Sailor bystander = join_sea("bystander");

    Peer *peer = connected_peer();
    peer_write(peer, BYTES("\x00\x01\x86\xa1"));
    assert_evicted(peer, "a frame has 100001 bytes");
    uint32_t answer[2];
    resume(peer->outbox.session_id, NO_SEQUENCE, 0, answer);
    assert_int_equal(answer[0], SESSION_INVALID);

    peer = connected_peer();
    peer_write(peer, BYTES("\0\0\0\x17"));
    assert_evicted(peer, "a frame has 23 bytes");

    peer = peer_start(rti_address(0));
    peer_write(peer, BYTES("\0\1\0\1"));
    assert_evicted(peer, "to 65536");

    peer = connected_peer();
    peer_send(peer, FRAME_CALLBACK, (Span){0});
    assert_evicted(peer, "the type 22");

    peer = connected_peer();
    peer->outbox.session_id++;
    peer_send(peer, FRAME_HEARTBEAT, (Span){0});
    assert_evicted(peer, "wrong session id");

    peer = peer_connect(rti_address(0));
    peer_write(peer, BYTES("GET / HTTP/1.1\r\n\r\n"));
    assert_int_equal(peer_receive(peer).type, 0);

    MUST(bystander, orr_hla_object_class(bystander.hla, "Ship"));
}

TEST(a_frame_is_refused_by_its_length_alone) {
    start_rti((OrrRtiOptions){0});
    Peer *peer = connected_peer();
    peer_write(peer, BYTES("\x02\0\0\x01"));
    assert_evicted(peer, "a frame has 33554433 bytes, and must have from 24 to 33554432");
}

static uint32_t last_status;

static size_t take_status(NetStream *stream, const uint8_t *bytes, size_t size) {
    (void)stream;
    Frame frame = frame_read(bytes);
    if (frame.type == FRAME_NEW_SESSION_STATUS) last_status = load_be32(frame.payload.data);
    return size;
}

static void ignore(NetStream *stream) { (void)stream; }

/* On a stream without a socket, since so many would take long. */
TEST(the_session_after_ten_thousand_is_turned_away) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    if (files.rlim_max < 10100) skip();
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    Hub *hub = hub_create(&(OrrRtiOptions){0}, wall_seconds);
    const NetHandler *handler = hub_handler(hub);
    NetStream stream = {&(NetTransport){take_status, NULL, ignore, ignore, true}, handler};
    Outbox greeting = {0};
    frame_add_control(&greeting, FRAME_NEW_SESSION, &(uint32_t){PROTOCOL_VERSION}, 1);
    for (int i = 0; i <= 10000; i++) {
        last_status = UINT32_MAX;
        handler->received(handler->opened(handler->user, &stream, ""), greeting.frames.items,
                          greeting.frames.count);
        assert_int_equal(last_status, i < 10000 ? SESSION_OK : SESSION_OUT_OF_RESOURCES);
    }
    free(greeting.frames.items);
    hub_destroy(hub);
    setrlimit(RLIMIT_NOFILE, &files);
}

static double fake_seconds;
static int closed_streams;

static double read_fake_clock(void) { return fake_seconds; }

static void count_closed(NetStream *stream) {
    (void)stream;
    closed_streams++;
}

TEST(a_connection_has_a_minute_to_begin_its_session) {
    Hub *hub = hub_create(&(OrrRtiOptions){0}, read_fake_clock);
    const NetHandler *handler = hub_handler(hub);
    NetStream stream = {&(NetTransport){take_status, NULL, ignore, count_closed, true}, handler};
    void *owner = handler->opened(handler->user, &stream, "");
    fake_seconds = 59;
    handler->received(owner, &(uint8_t){0}, 1);
    hub_tick(hub);
    assert_int_equal(closed_streams, 0);
    fake_seconds = 61;
    hub_tick(hub);
    assert_int_equal(closed_streams, 1);
    hub_destroy(hub);
}

TEST(an_onlooker_gets_every_message_in_order_also_when_nothing_follows) {
    start_rti((OrrRtiOptions){0});
    Sailor sender = join_sea("sender");
    Sailor onlooker = join_sea_with("onlooker", (OrrHlaOptions){.settings = LAZY_MESSAGES});
    MUST(sender, orr_hla_publish_interaction(sender.hla, sender.hail));
    MUST(onlooker, orr_hla_subscribe_interaction(onlooker.hla, onlooker.hail, NULL));
    for (uint32_t count = 1; count <= 1000; count *= 10) {
        for (uint32_t i = 0; i < count; i++) {
            OrrHlaMessage message = {.tag = {&i, sizeof i}};
            MUST(sender,
                 orr_hla_send(sender.hla, sender.hail, &message) && orr_hla_sync(sender.hla));
        }
        for (uint32_t i = 0; i < count; i++)
            assert_memory_equal(expect_callback(&onlooker, ORR_HLA_INTERACTION).tag.data, &i,
                                sizeof i);
    }
}

TEST(a_silent_connection_is_closed) {
    Peer *peer = peer_start(start_rti((OrrRtiOptions){.silence_limit = 0.05}));
    assert_int_equal(peer_receive(peer).type, 0);
}

TEST(a_password_is_needed_and_cannot_be_guessed_at_leisure) {
    OrrError error;
    const char *address = start_rti((OrrRtiOptions){.password = "sésame"});
    assert_null(orr_hla_connect(&(OrrHlaOptions){address}, &error));
    assert_holds(error.message, "Unauthorized");
    assert_null(orr_hla_connect(&(OrrHlaOptions){address, "sesame"}, &error));
    join_sea_with("Ali", (OrrHlaOptions){.password = "sésame"});

    Peer *peer = peer_start(address);
    peer_send(peer, FRAME_CALL, LIST_FEDERATIONS);
    assert_true(span_equals(wire_find(choice_of(peer_receive(peer)).bytes, 1).bytes,
                            BYTES("NotConnected")));
    for (int i = 0; i < 5; i++) peer_send(peer, FRAME_CALL, CONNECT);
    assert_evicted(peer, "refused 5 times");
}

TEST(unsafe_and_wrong_addresses_are_refused) {
    const char *const cases[][2] = {
        {"127.0.0.1:0,0.0.0.0:0", "other machines could reach 0.0.0.0:0"},
        {"127.0.0.1:65536", "is no address"},
        {"http://127.0.0.1:0", "is no address"},
        {"tls://:0", "needs a certificate"},
        {start_rti((OrrRtiOptions){0}), "end what uses the port"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        OrrError error;
        assert_null(orr_rti_start(&(OrrRtiOptions){.listen = cases[i][0]}, &error));
        assert_holds(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RTI(a_recorded_session_of_the_java_client_is_served),
        WITH_RTI(a_heartbeat_is_answered_and_another_version_is_refused),
        WITH_RTI(a_resume_sends_again_what_was_missed_but_no_control_frame),
        WITH_RTI(a_resume_that_would_lose_frames_is_refused),
        WITH_RTI(a_bad_frame_ends_only_its_own_session),
        WITH_RTI(a_frame_is_refused_by_its_length_alone),
        cmocka_unit_test(the_session_after_ten_thousand_is_turned_away),
        cmocka_unit_test(a_connection_has_a_minute_to_begin_its_session),
        WITH_RTI(an_onlooker_gets_every_message_in_order_also_when_nothing_follows),
        WITH_RTI(a_silent_connection_is_closed),
        WITH_RTI(a_password_is_needed_and_cannot_be_guessed_at_leisure),
        WITH_RTI(unsafe_and_wrong_addresses_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
