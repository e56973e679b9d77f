/* Files and paths as people save and type them. */
#include "support.h"

#include "base/file.h"
#include "base/phrase.h"

#include <orrery/error.h>

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <uchar.h>
#include <unistd.h>

#define ORDERS "order,quantity,due\nA,4,2 h\nB,7,3 h\n"

static Process run_with_list(const char *list) {
    char text[512];
    snprintf(text, sizeof text,
             "until: 1 d\n"
             "components:\n"
             "  book: {type: orders, list: {%s}, to: line}\n"
             "  line: {type: queue, to: lathe}\n"
             "  lathe: {type: machine, time: 7 min, to: done}\n"
             "  done: {type: sink}\n",
             list);
    save("s.yaml", text);
    return ORRERY("run", "s.yaml", "--json");
}

static const char *clean_digest(void) {
    save("clean.csv", ORDERS);
    return digest_of(run_with_list("file: clean.csv"));
}

static void assert_clean(const char *list, const char *digest) {
    Process run = expect(0, run_with_list(list));
    assert_string_equal(run.err, "");
    assert_string_equal(digest_of(run), digest);
}

TEST(paths_from_other_systems_are_found) {
    const char *digest = clean_digest();
    assert_int_equal(mkdir("Donne\u0301es d'hier", 0777), 0);
    save("Donne\u0301es d'hier/Auftra\u0308ge.CSV", ORDERS);
    assert_clean("file: Donn\u00e9es d'hier/Auftr\u00e4ge.CSV", digest);
    assert_clean("file: Donne\u0301es d'hier/Auftra\u0308ge.CSV", digest);
    assert_clean("file: .\\donn\u00e9es d'hier\\AUFTR\u00c4GE.csv", digest);
}

TEST(a_linked_scenario_finds_the_files_beside_its_target) {
    const char *digest = clean_digest();
    assert_int_equal(mkdir("elsewhere", 0777), 0);
    assert_int_equal(symlink("../s.yaml", "elsewhere/s.yaml"), 0);
    assert_string_equal(digest_of(ORRERY("run", "elsewhere/s.yaml", "--json")), digest);
}

TEST(what_cannot_be_seen_does_not_count) {
    const char *digest = clean_digest();
    save("t.csv", "order,quan\u00adtity,due\nA,4\u200b,2 h\nB,7,3 h\n");
    assert_clean("fi\u200ble: t.csv", digest);
    save("secret", "word \n");
    assert_holds(
        expect(2, ORRERY("rti", "--listen", "127.0.0.1:0", "--password-file", "secret")).err,
        "secret:1:5: the password ends in a space");
}

TEST(a_setting_finds_a_name_however_its_accent_is_typed) {
    save("s.yaml", SHOP "  t\u00fcr: {type: source, every: 1 h, to: done}\n");
    assert_string_equal(
        digest_of(ORRERY("run", "s.yaml", "--json", "--set", "tu\u0308r.every=1 s")),
        digest_of(ORRERY("run", "s.yaml", "--json", "--set", "t\u00fcr.every=1 s")));
}

TEST(a_table_is_read_as_windows_and_editors_leave_it) {
    const char *digest = clean_digest();
    static const char16_t wide[] = u"\ufefforder\tSt\u00fcck\tdue\r\nA\t4\t2 h\r\nB\t7\t3 h\r\n";
    assert_true(file_write("t.csv", wide, sizeof wide - sizeof *wide));
    assert_clean("file: t.csv, columns: {quantity: St\u00fcck}", digest);
    save("t.csv", ORDERS "\x1a");
    assert_clean("file: t.csv", digest);
    save("t.csv", "\u201corder\u201d,quantity,due\n\u201eA\u201c,\u201c4\u201d,2 h\nB,7,3 h\n");
    assert_clean("file: t.csv", digest);
    save("t.csv", "order,St\374ck,due\nA,4,2 h\n");
    assert_holds(expect(2, run_with_list("file: t.csv, columns: {quantity: St\u00fcck}")).err,
                 "the file is not in UTF-8");
}

TEST(an_object_model_is_read_though_it_claims_utf16_and_a_title_is_named) {
    save("a.xml", "<?xml version='1.0' encoding='utf-16'?><objectModel><objects>"
                  "<objectClass name='F\u00e4hre'/></objects></objectModel>");
    const json_t *counts = json_of(expect(0, ORRERY("fom", "check", "a.xml", "--json")));
    assert_int_equal(json_integer_value(AT(counts, "object_classes")), 1);
    save("a.xml", "My FOM\n<objectModel/>");
    assert_holds(expect(2, ORRERY("fom", "check", "a.xml")).err, "something other than '<'");
}

TEST(the_command_that_new_prints_is_quoted) {
    assert_holds(expect(0, ORRERY("new", "Joe's")).out, "run 'Joe'\\''s/Joe'\\''s.yaml'\n");
}

TEST(a_scenario_that_is_nearly_named_is_offered) {
    expect(0, ORRERY("new", "pumps"));
    assert_holds(expect(2, ORRERY("run", "pumps/")).err, "did you mean 'pumps/pumps.yaml'?");
    assert_holds(expect(2, ORRERY("run", "pumps/pumps")).err, "did you mean 'pumps/pumps.yaml'?");
    save("s.yaml.txt", SHOP);
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "did you mean 's.yaml.txt'?");
    assert_holds(expect(2, ORRERY("federation", "s.yaml")).err, "'orrery federation run s.yaml'");
}

TEST(paths_that_cannot_be_found_say_why) {
    save("twin.csv", ORDERS);
    save("Twin.csv", ORDERS);
    assert_holds(expect(2, run_with_list("file: TWIN.csv")).err, "No such file");
    assert_holds(expect(2, run_with_list("file: 'C:\\data\\twin.csv'")).err, "of Windows");
    assert_holds(expect(2, run_with_list("file: \".\\twin.csv\"")).err, "begins an escape");
    assert_holds(expect(2, run_with_list("file: ~/twin.csv")).err, "only a shell");
}

TEST(numbers_under_an_unrelated_name_are_not_passed_over) {
    const char *digest = clean_digest();
    save("t.csv", "order,Menge,due,Preis\nA,4,2 h,9.5\nB,7,3 h,8\n");
    assert_holds(expect(2, run_with_list("file: t.csv")).err, "the numbers in the column 'Menge'");
    assert_holds(expect(0, run_with_list("file: t.csv, columns: {quantity: Menge}")).err,
                 "'Preis'");
    assert_clean("file: t.csv, columns: {quantity: Menge}, ignore: others", digest);
    assert_clean("file: t.csv, columns: {quantity: Menge}, ignore: [preis]", digest);
}

TEST(a_note_below_the_table_is_not_quietly_an_order) {
    save("t.csv", ORDERS "\nPage 1 of 1,,\n");
    assert_holds(expect(2, run_with_list("file: t.csv")).err,
                 "t.csv:5:1: book.list: 'Page 1 of 1'");
}

TEST(a_row_of_totals_is_known_by_its_sum_in_any_language) {
    save("t.csv", "order,quantity,due\nA,4,2 h\nB,7,3 h\nC,1,3 h\nRazem,12,\n");
    assert_holds(expect(2, run_with_list("file: t.csv")).err, "t.csv:5:1");
    save("t.csv", "quantity\n4\n7\n1\n2\n2\n5\n21\n");
    assert_holds(expect(2, run_with_list("file: t.csv")).err, "looks like a summary");
    save("t.csv", "order,quantity,due\nA,4,2 h\nB,7,3 h\nC,1,3 h\nD,12,4 h\n");
    expect(0, run_with_list("file: t.csv"));
}

TEST(totals_are_found_wherever_they_stand) {
    static const char *const files[][2] = {
        {"order,quantity,due\nTotal,11,\nA,4,2 h\nB,7,3 h\n", "t.csv:2:1"},
        {"order,quantity,due\nA,4,2 h\nA Total,4,\nB,7,3 h\n", "t.csv:3:1"},
        {ORDERS "TOTAL:,11,\nPrinted by,me\n", "t.csv:4:1"},
        {ORDERS ",11,\n", "t.csv:4:1"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        save("t.csv", files[i][0]);
        const char *message = expect(2, run_with_list("file: t.csv")).err;
        assert_holds(message, files[i][1]);
        assert_holds(message, "looks like a summary");
    }
}

TEST(an_order_is_not_taken_for_a_total) {
    static const char *const files[] = {
        "customer,order,product,quantity\nShell,A,x,4\nTotal,B,x,7\n",
        "product,quantity,due\nx,1,1 h\nColgate Total,4,\ny,2,\n",
        "product,quantity\nColgate Total,4\naverage,7\nx,1\n",
        "order,product,quantity,due,priority\nA,x,4,1 h,1\nB,x,7,1 h,1\nC,x,2,1 h,1\nD,x,5,,3\n",
        "order,quantity\n1,1\n2,1\n3,1\n4,2\n5,2\n6,3\n7,10\n",
        "order,product,quantity\nA,x,1\nB,x,1\nC,x,1\nD,x,2\nE,x,2\nF,x,3\nG,x,10\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        save("t.csv", files[i]);
        assert_string_equal(expect(0, run_with_list("file: t.csv")).err, "");
    }
}

/* The list with what the message about it has in the backquotes that begin with this key. */
static Phrase follow_advice(const char *list, const char *key) {
    const char *advice = strstr(run_with_list(list).err, key);
    assert_non_null(advice);
    return phrase_format("file: t.csv, %.*s", (int)strcspn(advice, "`"), advice);
}

TEST(the_advice_on_columns_works_when_it_is_followed) {
    const char *digest = clean_digest();
    save("t.csv", "Order qty,Order No,Customer name,due\n4,A,Acme,2 h\n7,B,Bolt,3 h\n");
    assert_clean(follow_advice("file: t.csv", "columns: {").text, digest);
    assert_clean(follow_advice("file: t.csv, columns: {order: Order No}", "columns: {").text,
                 digest);
    save("t.csv", "order,quantity,due,\"Buyer's price, net\",VAT\nA,4,2 h,9,1\nB,7,3 h,8,1\n");
    assert_clean(follow_advice("file: t.csv", "ignore: [").text, digest);
}

TEST(dates_are_not_offered_to_the_wrong_field) {
    save("t.csv", "quantity,Order date,Due date\n4,2027-01-04,2027-01-05\n");
    assert_holds(expect(2, run_with_list("file: t.csv")).err, "`columns: {due: 'Due date'}`");
    save("t.csv", "quantity,Delivery\n4,2027-01-04\n");
    assert_holds(expect(2, run_with_list("file: t.csv")).err, "no column for 'release', 'due'");
}

TEST(what_is_wrong_with_a_header_is_named) {
    static const char *const files[][2] = {
        {"order,quantity (x 1000)\nA,4\n", "counts in thousands"},
        {"Auftrag;Menge\nA;4\n", "none of the columns 'order', 'product', 'quantity'"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        save("t.csv", files[i][0]);
        assert_holds(expect(2, run_with_list("file: t.csv")).err, files[i][1]);
    }
}

#define FERRY                                                                                      \
    "until: 3 h\n"                                                                                 \
    "components: {helm: {type: motion, speed: 20 kn, route: [Dover, Calais, Boulogne]}}\n"

TEST(places_come_from_a_table) {
    save("s.yaml", FERRY "places:\n"
                         "  Dover: {latitude: 51.12, longitude: 1.33}\n"
                         "  Boulogne: {latitude: 50.73, longitude: 1.6}\n"
                         "  Calais: {latitude: 50.97, longitude: 1.85}\n");
    const char *digest = digest_of(ORRERY("run", "s.yaml", "--json"));
    save("s.yaml", FERRY "places: {file: ports.csv}\n");
    save("ports.csv",
         "Name;Latitude;Longitude\nDover;51,12;1,33\nBoulogne;50,73;1,6\nCalais;50,97;1,85\n");
    assert_string_equal(digest_of(ORRERY("run", "s.yaml", "--json")), digest);
    save("s.yaml", FERRY "places: {file: ports.csv, columns: {name: port}}\n");
    save("ports.csv", "PORT,LATITUDE,LONGITUDE,ALTITUDE (M)\nDover,51.12,1.33,\n"
                      "Boulogne,50.73,1.6,\nCalais,50.97,1.85,\nBern,46.9,7.4,540\n");
    assert_string_equal(digest_of(ORRERY("run", "s.yaml", "--json")), digest);
    save("s.yaml", FERRY "places: {file: ports.csv}\n");
    save("ports.csv", "name,Lat,Long.\nDover,51,1\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "{latitude: 'Lat', longitude: 'Long.'}");
    save("ports.csv", "name,latitude,longitude\nDover,51,1\nDover,50,2\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "ports.csv:3:1: places: two rows");
    save("ports.csv", "name,latitude,longitude\nDover,51,1\nCalais,95,2\nBoulogne,50,1\n");
    assert_holds(expect(2, ORRERY("run", "s.yaml")).err, "ports.csv:3:2");
}

TEST(a_result_is_shown_in_the_unit_of_its_requirement) {
    save("s.yaml", "until: 1 h\n"
                   "components: {helm: {type: motion, speed: 20 kn, route: [0N 0E, 0N 9E]}}\n"
                   "require: [helm.distance >= 15 nmi]\n");
    assert_holds(expect(0, ORRERY("run", "s.yaml")).out, " 20 nmi");
}

TEST(a_host_programs_locale_does_not_reach_our_texts) {
    save("source", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\n"
                   "END LC_NUMERIC\n");
    finish(start((Launch){.program = "localedef"}, WORDS("-c", "-i", "source", "./comma")));
    setenv("LOCPATH", ".", 1);
    if (!setlocale(LC_NUMERIC, "comma")) skip();
    char own[16];
    snprintf(own, sizeof own, "%g", 1.5);
    OrrError error;
    orr_error_set(&error, ORR_ERROR_INPUT, (OrrPlace){0}, "%g %s", 1.5,
                  phrase_format("%g", 2.5).text);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(own, "1,5");
    assert_string_equal(error.message, "1.5 2.5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(paths_from_other_systems_are_found),
        IN_FOLDER(a_linked_scenario_finds_the_files_beside_its_target),
        IN_FOLDER(what_cannot_be_seen_does_not_count),
        IN_FOLDER(a_setting_finds_a_name_however_its_accent_is_typed),
        IN_FOLDER(a_table_is_read_as_windows_and_editors_leave_it),
        IN_FOLDER(an_object_model_is_read_though_it_claims_utf16_and_a_title_is_named),
        IN_FOLDER(the_command_that_new_prints_is_quoted),
        IN_FOLDER(a_scenario_that_is_nearly_named_is_offered),
        IN_FOLDER(paths_that_cannot_be_found_say_why),
        IN_FOLDER(numbers_under_an_unrelated_name_are_not_passed_over),
        IN_FOLDER(a_note_below_the_table_is_not_quietly_an_order),
        IN_FOLDER(a_row_of_totals_is_known_by_its_sum_in_any_language),
        IN_FOLDER(totals_are_found_wherever_they_stand),
        IN_FOLDER(an_order_is_not_taken_for_a_total),
        IN_FOLDER(the_advice_on_columns_works_when_it_is_followed),
        IN_FOLDER(dates_are_not_offered_to_the_wrong_field),
        IN_FOLDER(what_is_wrong_with_a_header_is_named),
        IN_FOLDER(places_come_from_a_table),
        IN_FOLDER(a_result_is_shown_in_the_unit_of_its_requirement),
        IN_FOLDER(a_host_programs_locale_does_not_reach_our_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
