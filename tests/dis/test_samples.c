/* Other simulators' bytes. */
#include "kit.h"

#include "base/phrase.h"

#include <stdlib.h>

typedef struct Census {
    int types[UINT8_MAX + 1];
    int datagrams;
    int bundled;
    int bad_tails;
    int damaged;
} Census;

static FILE *open_sample(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, SAMPLES "%s", name);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    return file;
}

static const Bytes *sample(const char *name) {
    static Bytes bytes;
    FILE *file = open_sample(name);
    bytes.size = fread(bytes.at, 1, sizeof bytes.at, file);
    fclose(file);
    return &bytes;
}

/* The list counts a PDU whose header is sound, whatever its body. */
static void count_datagram(Census *census, const uint8_t *bytes, size_t size) {
    const OrrDisDatagram *datagram = decode(bytes, size, false);
    census->datagrams++;
    census->bundled += datagram->count > 1;
    size_t start = 0;
    for (size_t i = 0; i < datagram->count; start += datagram->pdus[i++].length) {
        census->types[datagram->pdus[i].type]++;
        assert_int_equal(datagram->pdus[i].quirks & ORR_DIS_RAW_RECORDS, 0);
        assert_round_trip(&datagram->pdus[i], bytes + start, datagram->pdus[i].length);
    }
    for (size_t i = 0; i < datagram->fault_count; i++) {
        const OrrDisFault *fault = &datagram->faults[i];
        if (fault->warning) continue;
        census->bad_tails += fault->type < 0;
        census->damaged += fault->type >= 0;
        if (fault->type >= 0) census->types[fault->type]++;
    }
}

static void count_file(Census *census, const char *name) {
    if (strncmp(name, "pdus/", 5) == 0) {
        const Bytes *bytes = sample(name);
        count_datagram(census, bytes->at, bytes->size);
        return;
    }
    char path[1024];
    snprintf(path, sizeof path, SAMPLES "%s", name);
    OrrError error;
    OrrDisCapture *capture = orr_dis_capture_open(path, 0, &error);
    assert_non_null(capture);
    for (const OrrDisPacket *packet; (packet = orr_dis_capture_next(capture, &error));) {
        count_datagram(census, packet->bytes, packet->size);
    }
    assert_int_equal(error.kind, ORR_ERROR_NONE);
    orr_dis_capture_close(capture);
}

static void check_row(char *line) {
    char *cells[7];
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = strsep(&line, ",");
    Census census = {0};
    count_file(&census, cells[0]);
    Phrase types = {0};
    for (int type = 0; type <= UINT8_MAX; type++) {
        if (census.types[type])
            types = phrase_format("%s %d:%d", types.text, type, census.types[type]);
    }
    assert_string_equal(types.text + 1, cells[2]);
    assert_int_equal(census.datagrams, strtol(cells[4], NULL, 10));
    assert_int_equal(census.bundled, strtol(cells[5], NULL, 10));
    assert_int_equal(census.bad_tails, strtol(cells[6], NULL, 10));
    assert_int_equal(census.damaged, strcmp(cells[0], "pdus/v7-AggregateStatePdu.bin") == 0);
}

TEST(every_file_has_its_counts_and_every_sound_pdu_comes_back) {
    need_samples();
    FILE *list = open_sample("expected.csv");
    char line[512];
    int rows = -1;
    while (fgets(line, sizeof line, list)) {
        if (++rows) check_row(line);
    }
    fclose(list);
    assert_true(rows >= 34);
}

TEST(fields_have_the_values_that_their_authors_list) {
    static const char *const facts[][2] = {
        {"v6-AggregateStatePduJCATS", "\"text\":\"535\""},
        {"v6-AggregateStatePduJCATS", "\"aggregate_count\":4,"},
        {"v6-AggregateStatePduJCATS", "\"bits\":448,"},
        {"v7-ElectromagneticEmissionPdu", "\"emitter_name\":15660,"},
        {"v7-ElectromagneticEmissionPdu", "\"frequency\":1.4e+10,"},
        {"v6-EntityStatePdu-26", "\"entity\":{\"site\":42,\"application\":4,\"entity\":26}"},
        {"v6-EntityStatePdu-26", "\"country\":39,\"category\":7,\"subcategory\":2,\"specific\":1"},
        {"v6-EntityStatePdu-26", "\"location\":{\"x\":4374082.80"},
        {"v6-EntityStatePdu-26", "\"theta\":-0.0,"},
        {"v6-IFF_ATC_NAVAIDS_PDU", "\"system_type\":1,\"system_name\":7,"},
        {"v6-ReceiverPdu", "\"entity\":999},\"transmitter_radio\":99"},
        {"v6-SetDataPdu-multi-variable-datums", "\"value_text\":\"versionNumber\""},
        {"v6-SetDataPdu-vbs-script-cmd", "\"request\":9,"},
        {"v6-SignalPDIVrForces", "\"encoding\":32768,"},
        {"v6-SignalPdu", "\"sample_rate\":22050,\"bits\":8192,\"samples\":512,"},
        {"v6-TransmitterPdu", "\"frequency\":10000000000,"},
        {"v6-TransmitterPdu_CCTTSINCGARS", "\"modulation_size\":16,"},
        {"v6-UAPduV6", "\"padding\":4500,"},
        {"v7-DetonationPdu_Descriptors_VariableParameters",
         "\"explosion\":{\"material\":602,\"force\":55}"},
        {"v7-EntityStatePdu-separationVP", "\"separation\":{"},
        {"v7-FirePdu_MunitionDescriptor",
         "\"warhead\":4000,\"fuse\":7000,\"quantity\":55,\"rate\":54}"},
        {"v7-FirePdu_MunitionDescriptor", "\"range\":55.5,"},
        {"v7-IFFPdu", "\"signal_count\":2,"},
        {"v7-ReceiverPdu", "\"power\":55,"},
        {"v7-SignalPdu", "\"data\":\"5375636365737321\""},
        {"v7-StartResumePdu", "\"real_time\":{\"hour\":417639,"},
        {"v7-TransmitterPdu_VariableTransmitterParameters", "\"record_count\":3,"},
        {"v7-UAPdu", "\"length\":0,\"length_error\":-5,"},
    };
    need_samples();
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const Bytes *bytes = sample(phrase_format("pdus/%s.bin", facts[i][0]).text);
        const OrrDisDatagram *datagram = decode(bytes->at, bytes->size, false);
        assert_int_equal(datagram->count, 1);
        assert_holds(json_text(datagram->pdus), facts[i][1]);
    }
}

TEST(the_cut_aggregate_is_whole_once_its_header_is_right) {
    need_samples();
    static Bytes bytes;
    bytes = *sample("pdus/v7-AggregateStatePdu.bin");
    bytes.at[9] += 12;
    const OrrDisDatagram *datagram = decode(bytes.at, bytes.size, true);
    assert_int_equal(datagram->count, 1);
    assert_int_equal(datagram->pdus->aggregate_state.datum_count, 5);
    assert_int_equal(datagram->pdus->aggregate_state.silent_aggregates->aggregate_type.country,
                     225);
    assert_round_trip(datagram->pdus, bytes.at, bytes.size);
}

static OrrDisVector vector_at(const double *cells) {
    return orr_dis_narrow((OrrVector){cells[0], cells[1], cells[2]});
}

static void check_reckoning(char *line) {
    double cells[23];
    strsep(&line, ",");
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = strtod(strsep(&line, ","), NULL);
    OrrDisEntityState start = {.algorithm = (uint8_t)cells[0],
                               .location = {cells[2], cells[3], cells[4]},
                               .orientation = {(float)cells[5], (float)cells[6], (float)cells[7]},
                               .velocity = vector_at(cells + 8),
                               .acceleration = vector_at(cells + 11),
                               .angular_velocity = vector_at(cells + 14)};
    OrrDisPose pose = orr_dis_reckon(&start, cells[1]);
    OrrVector miss = orr_minus(pose.location, (OrrVector){cells[17], cells[18], cells[19]});
    assert_near(orr_length(miss), 0, 1e-4);
    const double angles[] = {pose.orientation.psi, pose.orientation.theta, pose.orientation.phi};
    for (int i = 0; i < 3; i++)
        assert_near(remainder(angles[i] - cells[20 + i], 2 * ORR_PI), 0, 1e-6);
}

TEST(dead_reckoning_agrees_with_numerical_integration) {
    need_samples();
    FILE *table = open_sample("dead-reckoning.csv");
    char line[1024];
    int rows = -1;
    while (fgets(line, sizeof line, table)) {
        if (++rows) check_reckoning(line);
    }
    fclose(table);
    assert_int_equal(rows, 306);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_has_its_counts_and_every_sound_pdu_comes_back),
        cmocka_unit_test(fields_have_the_values_that_their_authors_list),
        cmocka_unit_test(the_cut_aggregate_is_whole_once_its_header_is_right),
        cmocka_unit_test(dead_reckoning_agrees_with_numerical_integration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
