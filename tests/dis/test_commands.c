/* orrery dis, as a user runs it. */
#include "../cli/support.h"
#include "kit.h"

#include "base/file.h"

#include <libxml/parser.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIS(...) ORRERY("dis", __VA_ARGS__)

#define TANK                                                                                       \
    "{\"type\": 1, \"timestamp\": 11, \"entity\": {\"site\": 1, \"application\": 2, \"entity\": "  \
    "3}, \"force\": 1, \"marking\": {\"text\": \"T'<1>\"}, \"location\": {\"y\": 6378147}, "       \
    "\"algorithm\": 2, \"velocity\": {\"z\": 4}}"
#define SHOT                                                                                       \
    "{\"type\": \"fire\", \"exercise\": 2, \"target\": {\"site\": 1, \"application\": 2, "         \
    "\"entity\": 3}}"

static int count_lines(const char *text) {
    int count = 0;
    for (; *text; text++) count += *text == '\n';
    return count;
}

static void make_pdus(void) {
    save("lines", TANK "\n" SHOT "\n{\"type\": 22}\n");
    expect(0, DIS("encode", "lines", "--out", "pdus"));
}

static const Bytes *bytes_of(const char *path) {
    static Bytes bytes;
    size_t size = 0;
    char *text = file_read(path, &size);
    assert_non_null(text);
    bytes.size = 0;
    add_bytes(&bytes, text, size);
    free(text);
    return &bytes;
}

static void assert_same_files(const char *one, const char *other) {
    static Bytes first;
    first = *bytes_of(one);
    assert_int_equal(first.size, bytes_of(other)->size);
    assert_memory_equal(first.at, bytes_of(other)->at, first.size);
}

TEST(decode_and_encode_undo_each_other_also_by_way_of_pcap) {
    make_pdus();
    expect(0, DIS("decode", "pdus", "--out", "a.pcap"));
    Process decoded = expect(0, DIS("decode", "a.pcap"));
    assert_int_equal(count_lines(decoded.out), 3);
    assert_holds(decoded.out, "{\"name\":\"Fire\",");
    save("again", decoded.out);
    expect(0, finish(start((Launch){.output = "../out"}, WORDS("dis", "encode", "again"))));
    assert_same_files("../out", "pdus");
}

TEST(lines_may_be_saved_as_people_save_them) {
    make_pdus();
    save("windows", "\xef\xbb\xbf" TANK "\r\n\r\n " SHOT " \r\n{\r\n  \"type\": 22\r\n}");
    expect(0, DIS("encode", "windows", "--out", "same"));
    assert_same_files("same", "pdus");
    save("list", "[" TANK "]");
    assert_holds(expect(2, DIS("encode", "list")).err, "one object a line");
    save("open", "{\"type\": 1\n");
    assert_holds(expect(2, DIS("encode", "open")).err, "open:1:10: this is not JSON");
    save("wide", "\xff\xfe{");
    assert_holds(expect(2, DIS("encode", "wide")).err, "UTF-16");
    save("wrong", TANK "\n{\"type\": 1, \"farce\": 1}\n" SHOT "\n{\"type\": 22}\n");
    assert_holds(expect(2, DIS("encode", "wrong", "--out", "rest")).err,
                 "wrong:2:1: 'farce' is unknown; did you mean 'force'?");
    assert_same_files("rest", "pdus");
}

TEST(a_damaged_pdu_is_reported_and_the_rest_is_read) {
    make_pdus();
    static Bytes bytes;
    bytes = *bytes_of("pdus");
    bytes.at[19] = 200;
    assert_true(file_write("damaged", bytes.at, bytes.size));
    Process process = expect(2, DIS("decode", "damaged"));
    assert_int_equal(count_lines(process.out), 2);
    assert_holds(process.err, "damaged: byte 144: Entity State: 'parameters' has a count of 200");
}

TEST(filters_add_up) {
    make_pdus();
    assert_int_equal(count_lines(DIS("decode", "pdus", "--entity", "1:*:3").out), 2);
    assert_int_equal(count_lines(DIS("decode", "pdus", "--type", "fire", "--type", "22").out), 2);
    assert_int_equal(count_lines(DIS("decode", "pdus", "--exercise", "2").out), 1);
    assert_int_equal(count_lines(DIS("decode", "pdus", "--count", "2").out), 2);
}

TEST(output_may_be_xml_a_database_or_a_table) {
    make_pdus();
    save("names.xml", "<ebv><cet><entity kind='0' domain='0' country='0'>"
                      "<category value='0' description='Char léger'/></entity></cet></ebv>");
    const char *text = expect(0, DIS("decode", "pdus", "--format", "xml")).out;
    xmlDoc *document = xmlReadMemory(text, (int)strlen(text), NULL, NULL, 0);
    assert_int_equal(xmlChildElementCount(xmlDocGetRootElement(document)), 3);
    xmlFreeDoc(document);

    expect(0, DIS("decode", "pdus", "--out", "results.sqlite", "--names", "names.xml"));
    assert_string_equal(query(".", "PRAGMA user_version"), "1;");
    assert_string_equal(query(".", "SELECT name, length(bytes) FROM pdus"),
                        "Entity State|144;Fire|96;Comment|32;");
    assert_string_equal(query(".", "SELECT entity, force, type_name, marking, round(longitude),"
                                   " round(height), speed FROM entity_states"),
                        "1:2:3|friendly|Char léger|T'<1>|90.0|10.0|4.0;");
    assert_string_equal(query(".", "SELECT pdu, target FROM shots"), "2|1:2:3;");
    text = expect(0, DIS("decode", "pdus", "--format", "table")).out;
    assert_holds(text, "1 entities, 3 PDUs");
    assert_holds(text, "1:2:3           T'<1>       friendly     0.00000   90.00000     10   4.0");
}

TEST(no_file_is_replaced_unasked_or_left_half_written) {
    make_pdus();
    save("old.pcap", "precious");
    assert_holds(expect(2, DIS("decode", "pdus", "--out", "old.pcap")).err, "--replace");
    assert_holds(expect(2, DIS("record", "old.pcap", "--listen", "0")).err, "--replace");
    expect(2, DIS("decode", "absent", "--out", "old.pcap", "--replace"));
    assert_string_equal(contents("old.pcap"), "precious");
    expect(0, DIS("decode", "pdus", "--out", "old.pcap", "--replace"));
    assert_holds(expect(2, DIS("decode", "pdus", "--out", "pdus", "--replace")).err, "the input");
    const char *const outputs[] = {"big.json", "big.sqlite"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        Launch full = {.file_size = 300};
        expect(2, finish(start(full, WORDS("dis", "decode", "pdus", "--out", outputs[i]))));
    }
    assert_string_equal(listing("."), "lines old.pcap pdus ");
}

TEST(a_file_is_replaced_only_by_a_whole_one) {
    make_pdus();
    save("old", "precious");
    save("list", "[1]");
    save("wrong", "{}");
    expect(2, DIS("encode", "list", "--out", "old", "--replace"));
    expect(2, DIS("encode", "wrong", "--out", "old", "--replace"));
    Launch full = {.file_size = 300};
    expect(2, finish(start(full, WORDS("dis", "decode", "pdus", "--out", "old", "--replace"))));
    assert_string_equal(contents("old"), "precious");
    expect(0, DIS("encode", "lines", "--out", "old", "--replace"));
    assert_same_files("old", "pdus");
    save("results.sqlite", "old");
    save("results.sqlite-wal", "of the old one");
    expect(0, DIS("decode", "pdus", "--out", "results.sqlite", "--replace"));
    assert_string_equal(listing("."), "lines list old pdus results.sqlite wrong ");
    assert_string_equal(query(".", "SELECT count(*) FROM pdus"), "3;");
}

TEST(a_view_does_not_wait_for_a_pipe_without_a_writer) {
    assert_int_equal(mkfifo("idle", 0600), 0);
    assert_holds(expect(2, ORRERY("view", "idle")).err, "a pipe that nothing writes to");
}

TEST(what_came_through_a_pipe_outlives_a_full_disk) {
    make_pdus();
    assert_int_equal(mkfifo("pipe", 0600), 0);
    Process process =
        start((Launch){.file_size = 300}, WORDS("dis", "decode", "pipe", "--out", "kept.pcap"));
    const Bytes *pdus = bytes_of("pdus");
    FILE *pipe = fopen("pipe", "w");
    assert_non_null(pipe);
    fwrite(pdus->at, 1, pdus->size, pipe);
    fclose(pipe);
    expect(2, finish(process));
    assert_holds(expect(2, DIS("decode", "kept.pcap")).out, "Entity State");
}

TEST(ctrl_c_keeps_the_lines_that_came_through_a_pipe) {
    assert_int_equal(mkfifo("pipe", 0600), 0);
    Process process = start((Launch){0}, WORDS("dis", "encode", "pipe", "--out", "kept"));
    FILE *pipe = fopen("pipe", "w");
    assert_non_null(pipe);
    fputs(TANK "\n{}\n", pipe);
    fflush(pipe);
    await(&process, "missing");
    kill(process.id, SIGINT);
    fclose(pipe);
    expect(128 + SIGINT, finish(process));
    assert_int_equal(bytes_of("kept")->size, 144);
}

TEST(lines_become_a_capture_with_their_times_and_addresses) {
    save("lines", "{\"type\": 1, \"time\": 7.5, \"from\": \"[fd00::1]:9\", \"to\": \"[fd00::2]:8\","
                  " \"marking\": {\"text\": \"A\"}}\n{\"type\": 2}\n"
                  "{\"type\": 3, \"time\": 9, \"from\": \"10.0.0.1:9\", \"to\": \"10.0.0.2\"}");
    expect(0, DIS("encode", "lines", "--out", "a.pcap"));
    Process process = expect(0, DIS("decode", "a.pcap"));
    assert_holds(process.out, "{\"character_set\":1,\"text\":\"A\"}");
    assert_holds(process.out,
                 "Fire\",\"time\":7.5,\"from\":\"[fd00::1]:9\",\"to\":\"[fd00::2]:8\"");
    assert_holds(process.out, "\"time\":9,\"from\":\"10.0.0.1:9\",\"to\":\"10.0.0.2:3000\"");
    save("named", "{\"type\": 1, \"to\": \"localhost\"}");
    assert_holds(expect(2, DIS("encode", "named")).err, "'to' must be an address");
}

TEST(slips_are_named) {
    make_pdus();
    assert_holds(expect(2, DIS("decod")).err, "did you mean 'decode'?");
    assert_holds(expect(2, DIS("decode")).err, "the file is missing");
    assert_holds(expect(2, DIS("decode", "lines")).err, "it is JSON");
    assert_holds(expect(2, DIS("decode", ".")).err, "directory");
    assert_holds(expect(2, DIS("decode", "pdus", "--format", "sqlite")).err, "--out");
    assert_holds(expect(2, DIS("decode", "pdus", "--format", "jsn")).err, "did you mean 'json'?");
    assert_holds(expect(2, DIS("replay", "absent", "--speed", "0")).err, "above 0");
    assert_holds(expect(0, DIS("replay", "--help")).out, "--keep-timestamps");
}

static OrrDisText address_of(Process *listener) {
    await(listener, "stops");
    OrrDisText address;
    assert_int_equal(sscanf(listener->err, "Listening on %63[^;]", address.text), 1);
    return address;
}

TEST(a_recording_keeps_all_that_came_before_ctrl_c) {
    make_pdus();
    const char *const files[] = {"heard.pcap", "results.sqlite"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Process recorder = start((Launch){0}, WORDS("dis", "record", files[i], "--listen", "0"));
        expect(0, DIS("replay", "pdus", "--to", address_of(&recorder).text, "--keep-timestamps"));
        kill(recorder.id, SIGINT);
        expect(0, finish(recorder));
    }
    assert_string_equal(query(".", "SELECT count(*) FROM pdus WHERE time > 1e9"), "3;");
    expect(0, DIS("decode", "heard.pcap", "--out", "heard.jsonl"));
    expect(0, DIS("encode", "heard.jsonl", "--out", "heard"));
    assert_same_files("heard", "pdus");
}

TEST(a_database_is_recorded_afresh_while_the_old_one_is_open) {
    make_pdus();
    sqlite3 *old = NULL;
    sqlite3_open("results.sqlite", &old);
    const char *work =
        "PRAGMA journal_mode = WAL; CREATE TABLE old (x); INSERT INTO old VALUES (1)";
    assert_int_equal(sqlite3_exec(old, work, NULL, NULL, NULL), SQLITE_OK);
    Process recorder = start((Launch){0}, WORDS("dis", "record", "results.sqlite", "--replace",
                                                "--listen", "0", "--count", "3"));
    expect(0, DIS("replay", "pdus", "--to", address_of(&recorder).text));
    expect(0, finish(recorder));
    sqlite3_close(old);
    assert_string_equal(query(".", "SELECT count(*) FROM pdus"), "3;");
}

TEST(a_listener_prints_lines_as_they_come_and_outlives_damage) {
    Process listener = start((Launch){0}, WORDS("dis", "listen", "127.0.0.1:0", "--count", "2"));
    OrrError error;
    OrrDisText address = address_of(&listener);
    OrrDisLink *link = orr_dis_open(&(OrrDisLinkOptions){.send_to = address.text}, &error);
    assert_true(orr_dis_queue_bytes(link, "junk", 4, &error));
    assert_true(orr_dis_send(link, &(OrrDisPdu){.type = ORR_DIS_FIRE}, &error));
    await(&listener, "\"name\":\"Fire\"");
    assert_true(orr_dis_send(link, &(OrrDisPdu){.type = ORR_DIS_COMMENT}, &error));
    assert_holds(expect(0, finish(listener)).err, "2 PDUs from 3 datagrams; 1 damaged, 0 dropped");
    orr_dis_close(link);
    expect(0, DIS("listen", "0", "--duration", "10ms"));
}

TEST(a_replay_keeps_bundles_and_pace_and_stamps_afresh) {
    static Bytes bundle;
    static Film film;
    add_pdu(&bundle, &(OrrDisPdu){.type = ORR_DIS_CREATE_ENTITY, .timestamp = 1});
    add_pdu(&bundle, &(OrrDisPdu){.type = ORR_DIS_ENTITY_STATE, .entity_state.velocity.x = 2});
    film_begin(&film, 101, true);
    const Bytes *udp = udp_of(&bundle, 3000);
    for (int i = 0; i < 2; i++)
        film_add(&film, 100 + 60 * i, "", ip_of(4, udp, 0, 0, udp->size), 0);
    assert_true(file_write("film", film.file.at, film.file.size));

    OrrError error;
    OrrDisLink *link = orr_dis_open(&(OrrDisLinkOptions){.listen = "0"}, &error);
    OrrDisText address = orr_dis_endpoint_text(orr_dis_listening_on(link));
    uint32_t last = orr_dis_timestamp(orr_dis_now(), false);
    uint32_t first = last;
    expect(0, DIS("replay", "film", "--to", address.text, "--speed", "600", "--scale-motion"));
    for (int i = 0; i < 2; i++) {
        const OrrDisPacket *packet = orr_dis_receive_packet(link, 60);
        assert_int_equal(packet->size, bundle.size);
        const OrrDisPdu *pdus = decode(packet->bytes, packet->size, true)->pdus;
        for (int k = 0; k < 2; last = pdus[k++].timestamp) {
            assert_true(orr_dis_elapsed(last, pdus[k].timestamp) > 0);
            assert_int_equal(pdus[k].timestamp & 1, k == 0);
        }
        assert_near(pdus[1].entity_state.velocity.x, 1200, 0);
    }
    /* A slow machine can only make it later. */
    assert_true(orr_dis_elapsed(first, last) > 0.099);
    orr_dis_close(link);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(decode_and_encode_undo_each_other_also_by_way_of_pcap),
        IN_FOLDER(a_view_does_not_wait_for_a_pipe_without_a_writer),
        IN_FOLDER(lines_may_be_saved_as_people_save_them),
        IN_FOLDER(a_damaged_pdu_is_reported_and_the_rest_is_read),
        IN_FOLDER(filters_add_up),
        IN_FOLDER(output_may_be_xml_a_database_or_a_table),
        IN_FOLDER(no_file_is_replaced_unasked_or_left_half_written),
        IN_FOLDER(a_file_is_replaced_only_by_a_whole_one),
        IN_FOLDER(what_came_through_a_pipe_outlives_a_full_disk),
        IN_FOLDER(ctrl_c_keeps_the_lines_that_came_through_a_pipe),
        IN_FOLDER(lines_become_a_capture_with_their_times_and_addresses),
        IN_FOLDER(slips_are_named),
        IN_FOLDER(a_recording_keeps_all_that_came_before_ctrl_c),
        IN_FOLDER(a_database_is_recorded_afresh_while_the_old_one_is_open),
        IN_FOLDER(a_listener_prints_lines_as_they_come_and_outlives_damage),
        IN_FOLDER(a_replay_keeps_bundles_and_pace_and_stamps_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
