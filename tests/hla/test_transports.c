/* TLS and WebSocket. */
#include "fixture.h"

#include "base/clock.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <unistd.h>

/* One file holds the certificate and its key. */
static char identity[sizeof BUILD_DIR + 32];

static int make_identity(void **state) {
    (void)state;
    EVP_PKEY *key = EVP_EC_gen("P-256");
    X509 *certificate = X509_new();
    X509_set_version(certificate, X509_VERSION_3);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -3600);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3600);
    X509_set_pubkey(certificate, key);
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"test", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_EXTENSION *host = X509V3_EXT_conf_nid(NULL, NULL, NID_subject_alt_name, "IP:127.0.0.1");
    X509_add_ext(certificate, host, -1);
    X509_sign(certificate, key, EVP_sha256());
    snprintf(identity, sizeof identity, "%s/identity-%d.pem", BUILD_DIR, getpid());
    FILE *file = fopen(identity, "w");
    bool written = file && PEM_write_X509(file, certificate) &&
                   PEM_write_PrivateKey(file, key, NULL, NULL, 0, NULL, NULL);
    X509_EXTENSION_free(host);
    X509_free(certificate);
    EVP_PKEY_free(key);
    return !file || fclose(file) != 0 || !written;
}

static int remove_identity(void **state) {
    (void)state;
    return remove(identity);
}

TEST(tls_carries_large_values_and_resumes) {
    start_rti((OrrRtiOptions){"tls://:0,:0", identity, identity});
    Sailor secure = join_sea_with("secure", (OrrHlaOptions){.trusted = identity});
    Sailor other = join_sea_with("other", (OrrHlaOptions){.trusted = identity});
    MUST(secure, orr_hla_subscribe_interaction(secure.hla, secure.hail, NULL));
    MUST(other, orr_hla_publish_interaction(other.hla, other.hail));
    enum { SIZE = 6 << 20 };
    uint8_t *large = malloc(SIZE);
    for (size_t i = 0; i < SIZE; i++) large[i] = (uint8_t)(i % 251);
    for (int round = 0; round < 2; round++) {
        MUST(other, orr_hla_send(other.hla, other.hail,
                                 &(OrrHlaMessage){ORR_HLA_VALUES({other.words, {large, SIZE}})}));
        if (round) cut_connection(&secure);
        OrrBytes value = expect_callback(&secure, ORR_HLA_INTERACTION).values.items[0].bytes;
        assert_int_equal(value.size, SIZE);
        assert_int_equal(memcmp(value.data, large, SIZE), 0);
    }
    free(large);
    Sailor plain = join_sea_with("plain", (OrrHlaOptions){rti_address(1)});
    MUST(plain, orr_hla_federate(plain.hla, "secure"));
}

TEST(tls_checks_the_certificate_and_the_host) {
    const char *address = start_rti((OrrRtiOptions){"tls://:0", identity, identity});
    OrrError error;
    assert_null(orr_hla_connect(&(OrrHlaOptions){address}, &error));
    assert_holds(error.message, "self-signed certificate");

    char by_name[64];
    snprintf(by_name, sizeof by_name, "tls://localhost%s", strrchr(address, ':'));
    assert_null(orr_hla_connect(&(OrrHlaOptions){by_name, .trusted = identity}, &error));
    assert_holds(error.message, "hostname mismatch");

    assert_null(orr_hla_connect(&(OrrHlaOptions){address + strlen("tls://")}, &error));
    assert_holds(error.message, "whether it speaks TLS");
    assert_null(
        orr_rti_start(&(OrrRtiOptions){"wss://:0", identity, SOURCE_DIR "/NOTICE"}, &error));
    assert_holds(error.message, "the certificate's unencrypted key");
}

/* Returns whether the server switched protocols. */
static bool shake_hands(Peer *peer, const char *header) {
    char request[300];
    snprintf(request, sizeof request,
             "GET / HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n%s"
             "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
             header);
    peer_write(peer, span_of_text(request));
    if (!span_equals(peer_read(peer, 12), BYTES("HTTP/1.1 101"))) return false;
    for (uint32_t last = 0; last != 0x0d0a0d0a;) last = last << 8 | peer_read(peer, 1).data[0];
    return true;
}

/* A mask of zeros leaves the frame as it is. */
static void send_message(Peer *peer, FrameType type, Span payload) {
    peer_write(peer, (Span){(uint8_t[]){0x82, (uint8_t)(0x80 | (FRAME_HEADER_SIZE + payload.size)),
                                        0, 0, 0, 0},
                            6});
    peer_send(peer, type, payload);
}

static Frame receive_message(Peer *peer) {
    Span head = peer_read(peer, 2);
    assert_int_equal(head.data[0], 0x82);
    size_t size = head.data[1];
    Frame frame = peer_receive(peer);
    assert_int_equal(size, FRAME_HEADER_SIZE + frame.payload.size);
    return frame;
}

static void serve_over_websocket(Peer *peer) {
    assert_true(shake_hands(peer, ""));
    send_message(peer, FRAME_NEW_SESSION, BYTES("\0\0\0\1"));
    peer->outbox.session_id = receive_message(peer).session_id;
    send_message(peer, FRAME_CALL, BYTES("\x0a\x00"));
    send_message(peer, FRAME_CALL, BYTES("\x6a\x00"));
    assert_int_equal(choice_of(receive_message(peer)).number, CALL_CONNECT + 1);
    assert_int_equal(choice_of(receive_message(peer)).number, CALL_LIST_FEDERATION_EXECUTIONS + 1);
    assert_int_equal(choice_of(receive_message(peer)).number,
                     CALLBACK_REPORT_FEDERATION_EXECUTIONS);
    peer_write(peer, BYTES("\x89\x81\0\0\0\0!"));
    assert_true(span_equals(peer_read(peer, 3), BYTES("\x8a\x01!")));
}

TEST(a_websocket_has_one_frame_a_message_and_answers_pings) {
    Peer *peer = peer_connect(start_rti((OrrRtiOptions){"ws://:0,wss://:0", identity, identity}));
    serve_over_websocket(peer);
    send_message(peer, FRAME_TERMINATE, (Span){0});
    assert_int_equal(receive_message(peer).type, FRAME_TERMINATED);
    assert_true(span_equals(peer_read(peer, 4), BYTES("\x88\x02\x03\xe8")));

    OrrError error;
    NetAddress address;
    NetTls *tls = net_tls_for_client(identity, &error);
    Peer *secure = peer_adopt(-1);
    assert_true(net_address_read(rti_address(1), strlen(rti_address(1)), &address, &error));
    assert_true(
        net_socket_connect(&secure->socket, &address, tls, wall_seconds() + PATIENCE, &error));
    serve_over_websocket(secure);
    stop_rti();
    assert_int_equal(choice_of(receive_message(secure)).number, CALLBACK_CONNECTION_LOST);
    net_socket_close(&secure->socket);
    net_tls_free(tls);
}

TEST(a_web_page_cannot_connect) {
    Peer *peer = peer_connect(start_rti((OrrRtiOptions){"ws://:0"}));
    assert_false(shake_hands(peer, "Origin: http://page.invalid\r\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_RTI(tls_carries_large_values_and_resumes),
        WITH_RTI(tls_checks_the_certificate_and_the_host),
        WITH_RTI(a_websocket_has_one_frame_a_message_and_answers_pings),
        WITH_RTI(a_web_page_cannot_connect),
    };
    return cmocka_run_group_tests(tests, make_identity, remove_identity);
}
