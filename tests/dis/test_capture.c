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
    assert_holds(error.message, words);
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

TEST(the_copy_of_a_fragment_joins_no_later_datagram) {
    film_begin(&film, RAW, false);
    make_payload(3001);
    for (size_t i = 0; i < 6; i++) add_fragment(4, 1, i / 2, 0);
    payload.at[3000] = 7;
    for (size_t i = 0; i < 6; i++) add_fragment(4, 1, 2 - i / 2, 10);
    for (size_t i = 0; i < 3; i++) add_fragment(4, 1, i, 20);
    OrrDisCapture *capture = open_bytes(&film.file, 0);
    assert_int_equal(orr_dis_capture_next(capture, &error)->bytes[3000], 0);
    assert_near(expect_payload(capture).time, 10, 0);
    assert_near(expect_payload(capture).time, 20, 0);
    expect_end(capture);
}

TEST(times_go_on_after_2038) {
    make_payload(0);
    film_begin(&film, RAW, false);
    film_add(&film, 4e9, "", whole(4, &payload, 3000), 0);
    OrrDisCapture *capture = open_bytes(&film.file, 0);
    assert_near(expect_payload(capture).time, 4e9, 0);
    expect_end(capture);
}

#define DATAGRAM                                                                                   \
    "45000028 00000000 40110000 0a000001 0a000002 0fa00bb8 00140000 07018100 00000000 000c0000"

/* A big-endian section with Ethernet, then a little-endian one with 802.11 and raw IP, whose times
 * are quarters of a second from 100 s on. It has a block of names and all three kinds of packet. */
static void make_mixed_film(void) {
    payload = *hex("07018100 00000000 000c0000");
    film_begin(&film, ETHERNET, true);
    film_add(&film, 5, MACS "0800", whole(4, &payload, 3000), 0);
    add_hex(&film.file,
            "0a0d0d0a 1c000000 4d3c2b1a 01000000 ffffffffffffffff 1c000000"
            "01000000 2c000000 65000000 ffff0000 09000100 82000000"
            "0e000800 6400000000000000 00000000 2c000000"
            "01000000 14000000 69000000 00010000 14000000"
            "04000000 10000000 00000000 10000000"
            "06000000 48000000 01000000 00000000 00000000 28000000 28000000" DATAGRAM "48000000"
            "06000000 48000000 00000000 00000000 05000000 28000000 28000000" DATAGRAM "48000000"
            "03000000 38000000 28000000" DATAGRAM "38000000"
            "02000000 48000000 00000700 01000000 00000000 28000000 28000000" DATAGRAM "48000000");
}

TEST(each_interface_of_a_pcapng_file_has_its_own_link_and_clock) {
    static const double times[] = {5, 101.25, 101.25, 100 + 0x1p30};
    make_mixed_film();
    OrrDisCapture *capture = open_bytes(&film.file, 0);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_near(expect_payload(capture).time, times[i], 0);
    }
    assert_int_equal(dis_capture_foreign(capture), 1);
    expect_end(capture);

    film_begin(&film, 105, true);
    film_add(&film, 0, "", &payload, 0);
    capture = open_bytes(&film.file, 0);
    expect_error(capture, "802.11");
    expect_end(capture);
}

/* Returns the number of faults. */
static int read_through(Bytes *bytes) {
    OrrDisCapture *capture = open_bytes(bytes, 0);
    int faults = !capture;
    for (int calls = 0; capture; calls++) {
        assert_true(calls < 12);
        const OrrDisPacket *packet = orr_dis_capture_next(capture, &error);
        if (!packet && error.kind == ORR_ERROR_NONE) break;
        faults += !packet;
        if (packet) assert_true(packet->size <= payload.size);
    }
    orr_dis_capture_close(capture);
    return faults;
}

TEST(a_pcapng_file_may_be_cut_or_wrong_at_any_byte) {
    make_mixed_film();
    Bytes *file = &film.file;
    for (size_t i = 1; i < file->size; i++) {
        static const uint8_t changes[] = {0x04, 0x20, 0xff};
        for (size_t k = 0; k < COUNT_OF(changes); k++) {
            file->at[i] ^= changes[k];
            assert_true(read_through(file) <= 2);
            file->at[i] ^= changes[k];
        }
    }
    int blocks = 0;
    for (; file->size; file->size--) blocks += !read_through(file);
    /* It may end after any of its 11 blocks. */
    assert_int_equal(blocks, 11);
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
    assert_holds(error.message, "802.11");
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
        cmocka_unit_test(the_copy_of_a_fragment_joins_no_later_datagram),
        cmocka_unit_test(times_go_on_after_2038),
        cmocka_unit_test(each_interface_of_a_pcapng_file_has_its_own_link_and_clock),
        cmocka_unit_test(a_pcapng_file_may_be_cut_or_wrong_at_any_byte),
        cmocka_unit_test(other_traffic_is_passed_over),
        cmocka_unit_test(short_frames_and_cut_files_are_reported),
        cmocka_unit_test(a_file_of_pdus_may_have_gaps_and_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
