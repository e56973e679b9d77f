#include "kit.h"

#include "dis/tools/capture.h"

#define MACS "ffffffffffff 020000000001"

enum { ETHERNET = 1, RAW = 101 };

static Film film;
static Bytes payload;
static OrrError error;

static void make_payload(size_t data) {
    static const uint8_t noise[4000] = {1, 2, 3, [1500] = 4, [2999] = 5};
    payload.size = 0;
    add_pdu(&payload, &(OrrDisPdu){.type = ORR_DIS_SIGNAL,
                                   .signal = {.bits = (uint16_t)(8 * data), .data = noise}});
}

static const Bytes *whole(int version, const Bytes *bytes, int port) {
    const Bytes *udp = udp_of(bytes, port);
    return ip_of(version, udp, 0, 0, udp->size);
}

static OrrDisCapture *open_bytes(Bytes *bytes, int port) {
    return dis_capture_of(fmemopen(bytes->at, bytes->size, "r"), "film", port, &error);
}

static OrrDisPacket expect_payload(OrrDisCapture *capture) {
    assert_non_null(capture);
    const OrrDisPacket *packet = orr_dis_capture_next(capture, &error);
    assert_non_null(packet);
    assert_int_equal(packet->size, payload.size);
    assert_memory_equal(packet->bytes, payload.at, payload.size);
    return *packet;
}

static void expect_error(OrrDisCapture *capture, const char *words) {
    assert_null(orr_dis_capture_next(capture, &error));
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
    assert_says(error.message, words);
}

static void expect_end(OrrDisCapture *capture) {
    assert_null(orr_dis_capture_next(capture, &error));
    assert_int_equal(error.kind, ORR_ERROR_NONE);
    orr_dis_capture_close(capture);
}

TEST(every_link_layer_is_read_in_both_formats) {
    static const struct {
        int link;
        int version;
        const char *header;
    } cases[] = {{ETHERNET, 4, MACS "0800"},
                 {ETHERNET, 6, MACS "86dd"},
                 {ETHERNET, 4, MACS "8100 0005 0800"},
                 {ETHERNET, 6, MACS "88a8 0001 8100 0005 86dd"},
                 {113, 4, "0000 0001 0006 0200000000010000 0800"},
                 {113, 4, "0000 0001 0006 0200000000010000 8100 0005 0800"},
                 {276, 6, "86dd 0000 00000002 0001 00 06 0200000000010000"},
                 {0, 4, "00000002"},
                 {RAW, 4, ""},
                 {229, 6, ""}};
    make_payload(3);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        static Bytes padded;
        padded = *whole(cases[i / 2].version, &payload, 3000);
        add_hex(&padded, "deadbeef");
        film_begin(&film, cases[i / 2].link, i % 2);
        film_add(&film, 1600000000.25, cases[i / 2].header, &padded, 0);
        OrrDisCapture *capture = open_bytes(&film.file, 0);
        OrrDisPacket packet = expect_payload(capture);
        bool four = cases[i / 2].version == 4;
        assert_near(packet.time, 1600000000.25, 0);
        assert_string_equal(orr_dis_endpoint_text(packet.from).text,
                            four ? "10.0.0.1:4000" : "[fd00::1]:4000");
        assert_string_equal(orr_dis_endpoint_text(packet.to).text,
                            four ? "10.0.0.2:3000" : "[fd00::2]:3000");
        expect_end(capture);
    }
}

static void add_fragment(int version, int identifier, size_t third, double time) {
    const Bytes *udp = udp_of(&payload, 3000);
    size_t size = third < 2 ? 1480 : udp->size - 2 * 1480;
    film_add(&film, time, "", ip_of(version, udp, identifier, third * 1480, size), 0);
}

TEST(fragments_are_joined_in_any_order) {
    make_payload(3001);
    for (int version = 4; version <= 6; version += 2) {
        static const int order[][2] = {{1, 2}, {2, 0}, {1, 0}, {1, 0}, {2, 1}, {1, 1}, {2, 2}};
        film_begin(&film, RAW, false);
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            add_fragment(version, order[i][0], (size_t)order[i][1], 0);
        }
        OrrDisCapture *capture = open_bytes(&film.file, 0);
        expect_payload(capture);
        expect_payload(capture);
        expect_end(capture);
    }
}

TEST(a_missing_fragment_is_reported_and_never_made_up_from_a_later_datagram) {
    make_payload(3001);
    film_begin(&film, RAW, false);
    add_fragment(4, 1, 0, 0);
    add_fragment(4, 1, 2, 0);
    add_fragment(4, 1, 1, 100);
    add_fragment(4, 2, 0, 100);
    OrrDisCapture *capture = open_bytes(&film.file, 0);
    expect_error(capture, "frame 1: IP fragments");
    expect_error(capture, "frame 4: IP fragments");
    expect_end(capture);
}

TEST(other_traffic_is_passed_over) {
    static Bytes question;
    question = *hex("0701 0100 0001 0000 0000 0000 076578616d706c65 00 0001 0001");
    make_payload(0);
    film_begin(&film, ETHERNET, true);
    film_add(&film, 0, MACS "0806", &question, 0);
    film_add(&film, 0, MACS "0800", whole(4, &question, 53), 0);
    film_add(&film, 0, MACS "0800", whole(4, &payload, 62040), 0);
    film_add(&film, 0, MACS "0800", whole(4, &payload, 3000), 0);
    OrrDisCapture *capture = open_bytes(&film.file, 0);
    assert_int_equal(expect_payload(capture).to.port, 62040);
    expect_payload(capture);
    assert_int_equal(dis_capture_foreign(capture), 2);
    expect_end(capture);
    capture = open_bytes(&film.file, 3000);
    assert_int_equal(expect_payload(capture).to.port, 3000);
    expect_end(capture);
}

TEST(short_frames_and_cut_files_are_reported) {
    make_payload(100);
    film_begin(&film, RAW, false);
    film_add(&film, 0, "", whole(4, &payload, 3000), 50);
    film_add(&film, 0, "", whole(4, &payload, 3000), 0);
    film_add(&film, 0, "", whole(4, &payload, 3000), 0);
    film.file.size -= 10;
    OrrDisCapture *capture = open_bytes(&film.file, 0);
    assert_int_equal(orr_dis_capture_next(capture, &error)->size, payload.size - 50);
    expect_error(capture, "frame 1: its last 50 bytes were not captured");
    expect_payload(capture);
    expect_error(capture, "frame 3: truncated");
    expect_end(capture);

    film_begin(&film, 105, false);
    assert_null(open_bytes(&film.file, 0));
    assert_says(error.message, "802.11");
}

TEST(a_file_of_pdus_may_have_gaps_and_zeros) {
    make_payload(3);
    Bytes *file = &film.file;
    *file = payload;
    add_hex(file, "00000000");
    add_bytes(file, payload.at, payload.size);
    add_bytes(file, payload.at, payload.size);
    for (int i = 0; i < 61; i++) add_number(file, 0, 1);
    OrrDisCapture *capture = open_bytes(file, 0);
    for (int i = 0; i < 3; i++) assert_true(isnan(expect_payload(capture).time));
    assert_string_equal(dis_capture_place(capture, 8).text, "byte 84");
    expect_end(capture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_link_layer_is_read_in_both_formats),
        cmocka_unit_test(fragments_are_joined_in_any_order),
        cmocka_unit_test(a_missing_fragment_is_reported_and_never_made_up_from_a_later_datagram),
        cmocka_unit_test(other_traffic_is_passed_over),
        cmocka_unit_test(short_frames_and_cut_files_are_reported),
        cmocka_unit_test(a_file_of_pdus_may_have_gaps_and_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
