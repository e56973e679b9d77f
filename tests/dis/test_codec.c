#include "kit.h"

#include <stdlib.h>

#define ID "00010002 00030001 00020004"
#define CREATE "07010b05 00000000 001c0000" ID "00000007"
#define ACKNOWLEDGE "07010f05 00000000 00200000" ID "00030001 0000002a"

static Bytes bytes;

static const OrrDisDatagram *decode_hex(const char *text, bool strict) {
    bytes = *hex(text);
    return decode(bytes.at, bytes.size, strict);
}

/* Of a datagram that is one PDU, which must come back the same. */
static const OrrDisPdu *only_pdu(const char *text, int quirks) {
    const OrrDisDatagram *datagram = decode_hex(text, false);
    assert_int_equal(datagram->count, 1);
    assert_int_equal(datagram->damaged, 0);
    assert_int_equal(datagram->pdus->quirks, quirks);
    assert_int_equal(datagram->fault_count, quirks != 0);
    assert_round_trip(datagram->pdus, bytes.at, bytes.size);
    return datagram->pdus;
}

static const OrrDisPdu *there_and_back(const OrrDisPdu *pdu, size_t size) {
    bytes.size = 0;
    add_pdu(&bytes, pdu);
    assert_int_equal(bytes.size, size);
    const OrrDisDatagram *datagram = decode(bytes.at, bytes.size, true);
    assert_int_equal(datagram->count, 1);
    assert_int_equal(datagram->pdus->extra_size, 0);
    return datagram->pdus;
}

/* The figures are KDIS's, except that of Action Request-R, which is dis-rs's. */
TEST(empty_pdus_have_the_sizes_and_families_that_others_give) {
    static const uint8_t sizes[ORR_DIS_LAST_TYPE] = {
        144, 96, 104, 60, 28, 28, 28,  24, 28, 28, 28, 28,  44, 40, 32,  40, 40, 40,
        40,  40, 40,  32, 28, 88, 104, 32, 36, 60, 32, 28,  32, 40, 136, 40, 40, 52,
        72,  40, 44,  26, 32, 64, 88,  40, 48, 25, 17, 17,  35, 40, 32,  32, 48, 40,
        32,  48, 40,  44, 40, 40, 40,  32, 40, 40, 40, 100, 72, 88, 24,  56, 40, 32};
    for (int type = 1; type <= ORR_DIS_LAST_TYPE; type++) {
        const OrrDisPdu *pdu = there_and_back(&(OrrDisPdu){.type = (uint8_t)type}, sizes[type - 1]);
        assert_int_equal(pdu->version, 7);
        assert_int_not_equal(pdu->family, 0);
        uint8_t named = 0;
        assert_true(orr_dis_read_type(orr_dis_type_name(type), &named, &(OrrError){0}));
        assert_int_equal(named, type);
    }
}

TEST(random_pdus_of_every_type_and_version_come_back) {
    uint64_t seed = 1;
    for (int round = 0; round < 45 * ORR_DIS_LAST_TYPE; round++) {
        Region lists = {0};
        OrrDisPdu pdu = random_pdu(&seed, 1 + round % ORR_DIS_LAST_TYPE,
                                   5 + round / ORR_DIS_LAST_TYPE % 3, &lists);
        bytes.size = 0;
        add_pdu(&bytes, &pdu);
        assert_round_trip(&pdu, bytes.at, bytes.size);
        assert_round_trip(there_and_back(&pdu, bytes.size), bytes.at, bytes.size);
        region_free(&lists);
    }
}

/* With a header that owns up to the cut, the PDUs on both sides are kept. */
static void check_cut(const Bytes *whole, size_t size) {
    bytes = *hex(ACKNOWLEDGE);
    add_bytes(&bytes, whole->at, size);
    const OrrDisDatagram *datagram = decode(bytes.at, bytes.size, true);
    assert_int_equal(datagram->count, 1);
    assert_int_equal(datagram->damaged, 1);
    assert_in_range(datagram->faults[0].offset, 32, bytes.size);
    if (size < ORR_DIS_HEADER_SIZE) return;

    bytes.at[32 + 8] = (uint8_t)(size >> 8);
    bytes.at[32 + 9] = (uint8_t)size;
    assert_true(decode(bytes.at, bytes.size, false)->count >= 1);
    add_hex(&bytes, CREATE);
    datagram = decode(bytes.at, bytes.size, true);
    assert_int_equal(datagram->pdus[datagram->count - 1].create_entity.request, 7);
    if (whole->at[2] == ORR_DIS_IFF && !datagram->damaged) return; /* cut between two layers */
    assert_int_equal(datagram->count, 2);
    assert_int_equal(datagram->faults[0].type, whole->at[2]);
    assert_int_equal(datagram->faults[0].start, 32);
    assert_in_range(datagram->faults[0].offset, 32, 32 + size);
}

TEST(every_cut_of_every_type_is_an_error_with_its_offset) {
    static Bytes whole;
    uint64_t seed = 2;
    for (int type = 1; type <= ORR_DIS_LAST_TYPE; type++) {
        Region lists = {0};
        OrrDisPdu pdu = random_pdu(&seed, type, 7, &lists);
        whole.size = 0;
        add_pdu(&whole, &pdu);
        for (size_t size = 1; size < whole.size; size++) check_cut(&whole, size);
        region_free(&lists);
    }
}

TEST(a_lying_count_names_its_list) {
    const OrrDisDatagram *datagram =
        decode_hex("07011605 00000000 00200000" ID "00000000 ffffffff" ACKNOWLEDGE, false);
    assert_int_equal(datagram->count, 1);
    assert_int_equal(datagram->faults[0].offset, 32);
    assert_string_equal(datagram->faults[0].message,
                        "Comment: 'variable' has a count of 4294967295, too many for the 0 bytes "
                        "that are left");
    datagram = decode_hex(ACKNOWLEDGE "07010b05 00000000 00000000" ID "00000007", false);
    assert_int_equal(datagram->count, 1);
    assert_int_equal(datagram->faults[0].offset, 40);
    datagram = decode_hex("09010b05 00000000 001c0000" ID "00000007" ACKNOWLEDGE, false);
    assert_int_equal(datagram->pdus[0].type, ORR_DIS_ACKNOWLEDGE);
    assert_holds(datagram->faults[0].message, "version 9");
}

TEST(a_signal_counts_bits) {
    const OrrDisPdu *pdu = only_pdu(
        "07011a04 00000000 00240000 00010002 00030001 40000000 00000000 00140000 abcde000", 0);
    assert_int_equal(pdu->signal.bits, 20);
    assert_memory_equal(pdu->signal.data, "\xab\xcd\xe0", 3);
    assert_holds(json_text(pdu), "\"data\":\"abcde0\"");
    only_pdu("07011a04 00000000 00230000 00010002 00030001 40000000 00000000 00140000 abcde0",
             ORR_DIS_UNPADDED);
}

TEST(a_datum_that_counts_its_head_is_a_warning_or_an_error) {
    const char *text =
        "06011605 00000000 00300000" ID "00000000 00000001 00000001 00000080 61626364 65666768";
    const OrrDisDatum *datum = only_pdu(text, ORR_DIS_OTHER_HEADS)->comment.datums.variable;
    assert_int_equal(datum->bits, 64);
    assert_memory_equal(datum->value, "abcdefgh", 8);
    const OrrDisDatagram *datagram = decode_hex(text, true);
    assert_int_equal(datagram->count, 0);
    assert_false(datagram->faults[0].warning);
    assert_int_equal(datagram->faults[0].offset, 40);
}

TEST(bundles_may_have_gaps_and_a_tail_of_zeros) {
    const char *const texts[] = {CREATE "00000000" ACKNOWLEDGE, CREATE ACKNOWLEDGE};
    for (size_t i = 0; i < 2 * COUNT_OF(texts); i++) {
        bytes = *hex(texts[i / 2]);
        for (size_t zeros = i % 2 * 64; zeros; zeros--) add_number(&bytes, 0, 1);
        const OrrDisDatagram *datagram = decode(bytes.at, bytes.size, true);
        assert_int_equal(datagram->count, 2);
        assert_int_equal(datagram->damaged, 0);
        assert_int_equal(datagram->fault_count, i % 2);
        assert_int_equal(datagram->pdus[0].create_entity.request, 7);
    }
    const OrrDisDatagram *datagram = decode_hex(texts[0], true);
    for (size_t version = 6; version <= 7; version++) {
        uint8_t joined[64];
        size_t size = 0;
        OrrDisPdu second = datagram->pdus[1];
        second.version = (uint8_t)version;
        OrrError error;
        assert_true(orr_dis_bundle(&datagram->pdus[0], joined, sizeof joined, &size, &error));
        assert_true(orr_dis_bundle(&second, joined, sizeof joined, &size, &error));
        assert_false(orr_dis_bundle(&second, joined, sizeof joined, &size, &error));
        assert_int_equal(size, version == 7 ? 64 : 60);
        if (version == 7) assert_memory_equal(joined, bytes.at, size);
    }
}

TEST(the_fullest_datagram_fits) {
    bytes.size = 0;
    while (bytes.size < 65500) add_hex(&bytes, "07018100 00000000 000c0000");
    assert_int_equal(decode(bytes.at, bytes.size, true)->count, bytes.size / 12);
}

TEST(acknowledge_has_its_identifiers_once) {
    const OrrDisAcknowledge *acknowledge = &only_pdu(ACKNOWLEDGE, 0)->acknowledge;
    assert_int_equal(acknowledge->receiver.entity, 4);
    assert_int_equal(acknowledge->flag, 3);
    assert_int_equal(acknowledge->response, 1);
    assert_int_equal(acknowledge->request, 42);
}

TEST(beam_lengths_are_words_or_zero) {
    OrrDisBeamTarget targets[122] = {[121] = {.entity = {1, 2, 3}}};
    OrrDisBeam beam = {.target_count = 122, .targets = targets};
    OrrDisEmitter system = {.beam_count = 1, .beams = &beam};
    OrrDisPdu pdu = {.type = ORR_DIS_EMISSION, .emission = {.system_count = 1, .systems = &system}};
    const OrrDisBeam *read = there_and_back(&pdu, 1076)->emission.systems->beams;
    assert_int_equal(bytes.at[28], 0);
    assert_int_equal(bytes.at[48], 0);
    assert_int_equal(read->target_count, 122);
    assert_int_equal(read->targets[121].entity.entity, 3);
    beam.target_count = 1;
    there_and_back(&pdu, 108);
    assert_int_equal(bytes.at[28], 20);
    assert_int_equal(bytes.at[48], 15);
}

TEST(each_acoustic_system_is_followed_by_its_beams) {
    OrrDisAcousticBeam beams[] = {{.number = 7}, {.number = 9}};
    OrrDisAcousticEmitter systems[] = {{.beam_count = 1, .beams = &beams[0]},
                                       {.beam_count = 1, .beams = &beams[1]}};
    OrrDisPdu pdu = {.type = ORR_DIS_UNDERWATER_ACOUSTIC,
                     .underwater_acoustic = {.system_count = 2, .systems = systems}};
    there_and_back(&pdu, 120);
    const uint8_t found[] = {bytes.at[32], bytes.at[52], bytes.at[53],
                             bytes.at[76], bytes.at[96], bytes.at[97]};
    assert_memory_equal(found, ((uint8_t[]){11, 6, 7, 11, 6, 9}), sizeof found);
}

TEST(a_full_marking_has_no_terminator) {
    there_and_back(&(OrrDisPdu){.type = ORR_DIS_ENTITY_STATE}, 144);
    bytes.size = 128;
    add_hex(&bytes, "01414243 44454647 48494a4b 41424344");
    const OrrDisPdu *pdu = decode(bytes.at, bytes.size, true)->pdus;
    assert_string_equal(orr_dis_marking_text(&pdu->entity_state.marking).text, "ABCDEFGHIJK");
    assert_int_equal(pdu->entity_state.capabilities, 0x41424344);
    assert_holds(json_text(pdu), "\"text\":\"ABCDEFGHIJK\"}");
}

TEST(unknown_types_odd_padding_and_extra_bytes_survive) {
    assert_int_equal(only_pdu("0601c882 00000005 000fb1ca 010203", 0)->extra_size, 3);
    assert_int_equal(only_pdu("06010903 00000000 001e0000" ID "0001beef 0102", 0)->extra_size, 2);
    only_pdu("06010800 00000000 00180000" ID, ORR_DIS_NO_FAMILY);
    only_pdu(
        "07011605 00000000 00300000" ID "00000000 00000001 00000001 00000008 61ffeedd ccbbaa99", 0);
}

TEST(disputed_layouts_are_read_both_ways) {
    const char *body = ID "00000000 00000005 00000006 00000001 00000000 00000008 00000009";
    char text[200];
    for (int version = 6; version <= 7; version++) {
        snprintf(text, sizeof text, "0%d01380a 00000000 00340000 %s", version, body);
        const OrrDisPdu *pdu = only_pdu(text, version == 7 ? ORR_DIS_OTHER_LAYOUT : 0);
        assert_int_equal(pdu->action_request_r.datums.fixed->value, 9);
    }
    /* An effect record of 8 bytes instead of 16. */
    const OrrDisPdu *pdu =
        only_pdu("07014502 00000000 00200000 000100020003 00000000 0001 0000157c 0008 abcd",
                 ORR_DIS_RAW_RECORDS);
    assert_int_equal(pdu->damage_status.records->size, 2);
}

TEST(environment_records_count_their_head_from_version_7) {
    OrrDisEnvironmentRecord record = {.type = 0xa0000, .point = {1, 2, 3}};
    OrrDisPdu pdu = {.type = ORR_DIS_ENVIRONMENTAL_PROCESS,
                     .environmental_process = {.record_count = 1, .records = &record}};
    for (pdu.version = 5; pdu.version <= 7; pdu.version++) {
        const OrrDisEnvironmentRecord *read =
            there_and_back(&pdu, 64)->environmental_process.records;
        assert_int_equal(read->length, pdu.version == 7 ? 256 : 192);
    }
    bytes.at[0] = 6;
    const OrrDisPdu *read = decode(bytes.at, bytes.size, false)->pdus;
    assert_int_equal(read->quirks, ORR_DIS_OTHER_HEADS);
    assert_true(read->environmental_process.records->point.z == 3);
}

TEST(encoding_refuses_what_does_not_fit) {
    OrrError error;
    OrrDisPdu pdu = {.type = ORR_DIS_ENTITY_STATE};
    uint8_t *room = malloc(143);
    assert_int_equal(orr_dis_encode(&pdu, room, 143, &error), 0);
    free(room);
    assert_holds(error.message, "143 bytes");
    pdu.entity_state.parameter_count = 1;
    assert_int_equal(orr_dis_encode(&pdu, bytes.at, sizeof bytes.at, &error), 0);
    assert_holds(error.message, "'parameters' is NULL");
    OrrDisEnvironmentRecord record = {.size = 9000, .data = hex("")->at};
    pdu = (OrrDisPdu){.type = ORR_DIS_ENVIRONMENTAL_PROCESS,
                      .environmental_process = {.record_count = 1, .records = &record}};
    assert_int_equal(orr_dis_encode(&pdu, bytes.at, sizeof bytes.at, &error), 0);
    assert_holds(error.message, "16 bits");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_pdus_have_the_sizes_and_families_that_others_give),
        cmocka_unit_test(random_pdus_of_every_type_and_version_come_back),
        cmocka_unit_test(every_cut_of_every_type_is_an_error_with_its_offset),
        cmocka_unit_test(a_lying_count_names_its_list),
        cmocka_unit_test(a_signal_counts_bits),
        cmocka_unit_test(a_datum_that_counts_its_head_is_a_warning_or_an_error),
        cmocka_unit_test(bundles_may_have_gaps_and_a_tail_of_zeros),
        cmocka_unit_test(the_fullest_datagram_fits),
        cmocka_unit_test(acknowledge_has_its_identifiers_once),
        cmocka_unit_test(beam_lengths_are_words_or_zero),
        cmocka_unit_test(each_acoustic_system_is_followed_by_its_beams),
        cmocka_unit_test(a_full_marking_has_no_terminator),
        cmocka_unit_test(unknown_types_odd_padding_and_extra_bytes_survive),
        cmocka_unit_test(disputed_layouts_are_read_both_ways),
        cmocka_unit_test(environment_records_count_their_head_from_version_7),
        cmocka_unit_test(encoding_refuses_what_does_not_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
