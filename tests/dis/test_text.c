/* JSON, XML, names and filters. */
#include "kit.h"

#include "base/file.h"
#include "dis/tools/digits.h"

#include <stdlib.h>
#include <unistd.h>

static OrrError error;

static const OrrDisPdu *parse(const char *text) {
    const OrrDisPdu *pdu = from_json(text, &error);
    if (!pdu) fail_msg("%s", error.message);
    return pdu;
}

TEST(json_by_hand_needs_only_the_type) {
    const OrrDisPdu *pdu = parse("{\"type\": \"comment\", \"datums\": {\"variable_count\": 9,"
                                 "\"variable\": [{\"id\": 5.0, \"value_text\": \"hello\"}]}}");
    const Bytes *expected = hex("07011605 00000000 00300000 00000000 00000000 00000000"
                                "00000000 00000001 00000005 00000028 68656c6c 6f000000");
    static Bytes bytes;
    add_pdu(&bytes, pdu);
    assert_int_equal(bytes.size, expected->size);
    assert_memory_equal(bytes.at, expected->at, bytes.size);
}

TEST(mistakes_in_json_are_named) {
    static const char *const cases[][2] = {
        {"{\"type\": 1,}", "this is not JSON"},
        {"{\"type\": 1} 2", "something follows"},
        {"{\"type\": 1", "it ends too soon"},
        {"{\"type\": 01}", "a comma or a closing bracket is missing"},
        {"{\"type\": 1.}", "a digit is missing"},
        {"{\"type\": 1e999}", "out of range"},
        {"{\"type\": \"\\u0000\"}", "this escape"},
        {"{\"type\": \"\\x\"}", "this escape"},
        {"{\"type\": \"\xe9\"}", "not UTF-8"},
        {"{\"type\": 'fire'}", "double quotes"},
        {"{\"type\": 1, \"force\": 1, \"force\": 2}", "'force' is given twice"},
        {"{\"type\": 1, \"force\": 99999999999999999999}", "from 0 to 255"},
        {"{\"type\": 1, \"force\": null}", "from 0 to 255"},
        {"{\"type\": 1, \"marking\": {\"text\": \"\\ud83d\\ude00\"}}", "beyond U+00FF"},
        {"[]", "one object a line"},
        {"{}", "'type' is missing"},
        {"{\"type\": \"fyre\"}", "did you mean 'fire'?"},
        {"{\"type\": 1, \"format\": 2}", "newer"},
        {"{\"type\": 1, \"version\": 8}", "use 5, 6 or 7"},
        {"{\"type\": 1, \"locaton\": {}}", "'locaton' is unknown; did you mean 'location'?"},
        {"{\"type\": 1, \"force_name\": \"opposing\"}", "'force_name' is unknown"},
        {"{\"type\": 1, \"force\": 256}", "'force' must be a whole number from 0 to 255"},
        {"{\"type\": 1, \"force\": -1}", "from 0 to 255"},
        {"{\"type\": 1, \"force\": 1.5}", "from 0 to 255"},
        {"{\"type\": 1, \"entity\": [1, 2, 3]}", "such as {\"site\": ...}"},
        {"{\"type\": 1, \"velocity\": {\"x\": 1e39}}", "'velocity.x' is too large"},
        {"{\"type\": 1, \"marking\": {\"text\": \"ABCDEFGHIJKL\"}}", "it holds 11 bytes"},
        {"{\"type\": 1, \"marking\": {\"text\": \"\\u20ac\"}}", "beyond U+00FF"},
        {"{\"type\": 1, \"parameters\": [{}, {\"attachment\": {}}]}",
         "'parameters[1].attachment' is not sent"},
        {"{\"type\": 26, \"data\": \"abc\"}", "hexadecimal"},
        {"{\"type\": 39, \"locations\": [{}], \"numbers\": [1, 2]}", "call for 1"},
        {"{\"type\": 22, \"datums\": {\"variable\": [{\"value\": \"41\", \"value_text\": \"B\"}]}}",
         "disagree"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(from_json(cases[i][0], &error));
        assert_holds(error.message, cases[i][1]);
        assert_string_equal(error.file, "lines");
        assert_int_equal(error.line, 7);
    }
}

TEST(numbers_keep_every_bit) {
    OrrDisPdu pdu = {.type = ORR_DIS_TRANSMITTER,
                     .transmitter = {.frequency = UINT64_MAX,
                                     .location = {-0.0, 123456789012345678901.0, -INFINITY},
                                     .bandwidth = 0.1F,
                                     .power = NAN}};
    const char *text = json_text(&pdu);
    assert_holds(text, "{\"x\":-0.0,\"y\":1.2345678901234568e+20,\"z\":\"-inf\"}");
    assert_holds(text, "\"18446744073709551615\",\"bandwidth\":0.1,\"power\":\"nan:7fc00000\"");
    pdu.transmitter.frequency = (1ULL << 53) + 1;
    assert_holds(json_text(&pdu), "\"frequency\":9007199254740993,");
    char digits[DIS_MOST_DIGITS + 1];
    *dis_put_float(digits, 7.038531e-26F) = '\0';
    assert_true((float)strtod(digits, NULL) == 7.038531e-26F);
}

TEST(markings_stay_text) {
    OrrDisPdu pdu = {.type = ORR_DIS_ENTITY_STATE,
                     .entity_state.marking = {0, "<\"&\033\xe9\0junk"}};
    assert_holds(json_text(&pdu),
                 "\"text\":\"<\\\"&\\u001b\\u00e9\",\"text_rest\":\"006a756e6b00\"");
    assert_string_equal(orr_dis_marking_text(&pdu.entity_state.marking).text, "<\"&??");
    OrrDisScribe *scribe = orr_dis_scribe_create(NULL, &error);
    assert_holds(orr_dis_to_xml(scribe, &pdu, NULL, NULL),
                 "<text>&#x3c;\"&#x26;&#x241b;&#xe9;</text>");
    orr_dis_scribe_destroy(scribe);
    assert_string_equal(orr_dis_marking_text(&(OrrDisMarking){2, "\1\0\2"}).text,
                        "0100020000000000000000");
}

TEST(codes_have_names) {
    assert_string_equal(orr_dis_force_name(5), "opposing 2");
    assert_string_equal(orr_dis_kind_name(3), "life form");
    assert_string_equal(orr_dis_domain_name(1, 4), "subsurface");
    assert_string_equal(orr_dis_domain_name(2, 1), "anti-air");
    assert_string_equal(orr_dis_result_name(17), "air hit");
    assert_string_equal(orr_dis_result_name(25), "air burst");
    assert_null(orr_dis_result_name(34));
    assert_null(orr_dis_force_name(-1));
}

static OrrDisNames *load(const char *text) {
    char path[] = "/tmp/orrery-names-XXXXXX";
    close(mkstemp(path));
    assert_true(file_write(path, text, strlen(text)));
    OrrDisNames *names = orr_dis_names_load(path, &error);
    unlink(path);
    return names;
}

TEST(entity_types_get_the_most_specific_name) {
    OrrDisNames *names =
        load("<ebv xmlns='http://example.org/enumerations'>"
             "<enum uid='21'><enumrow value='4' description='Herd'/></enum>"
             "<cet uid='207' name='Aggregate Types'><entity kind='1' domain='1' country='9'>"
             " <category value='1' description='Battalion'/></entity></cet>"
             "<cet uid='30' name='Entity Types'><entity kind='1' domain='1' country='9'>"
             " <category value='1' description='Tank'><cr value='2'/>"
             "  <subcategory_range value_min='3' value_max='9' description='Light'/>"
             "  <subcategory value='5' description='Mark &amp; Five'>"
             "   <specific value='1' description='Va'><extra value='2' description='Va, "
             "late'/></specific>"
             "  </subcategory></category>"
             " <category value='2' description='Mule'><subcategory_xref xref='21'>"
             "  <specific value='1' description='Laden'/></subcategory_xref></category>"
             "</entity></cet></ebv>");
    assert_non_null(names);
    static const struct {
        OrrDisEntityType type;
        const char *name;
    } cases[] = {{{1, 1, 9, 1}, "Tank"},
                 {{1, 1, 9, 1, 2}, "Tank"},
                 {{1, 1, 9, 1, 4}, "Light"},
                 {{1, 1, 9, 1, 5, 7}, "Mark & Five"},
                 {{1, 1, 9, 1, 5, 1}, "Va"},
                 {{1, 1, 9, 1, 5, 1, 2}, "Va, late"},
                 {{1, 1, 9, 2, 4}, "Herd"},
                 {{1, 1, 9, 2, 4, 1}, "Laden"},
                 {{1, 1, 9, 2, 0, 1}, "Mule"},
                 {{1, 2, 9, 1}, "air platform"},
                 {{99}, "unknown"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        OrrDisText buffer;
        assert_string_equal(orr_dis_entity_type_name(names, cases[i].type, &buffer), cases[i].name);
    }
    orr_dis_names_destroy(names);
}

TEST(other_files_are_not_taken_for_names) {
    assert_null(load("<ebv>\n<cet></ebv>"));
    assert_int_equal(error.line, 2);
    assert_null(load(""));
    assert_null(load("<html/>"));
    assert_holds(error.message, "no entity types");
    assert_null(load("<!DOCTYPE ebv [<!ENTITY a 'b'>]><ebv>&a;</ebv>"));
    assert_holds(error.message, "DOCTYPE");
}

static bool passes(const char *exercises, const char *types, const char *entities) {
    OrrDisAttributeSet set = {.entity = {1, 2, 3}};
    OrrDisPdu pdu = {7, 4, ORR_DIS_ATTRIBUTE, .attribute = {.set_count = 1, .sets = &set}};
    OrrDisFilter filter;
    error.kind = ORR_ERROR_NONE;
    return orr_dis_filter_read(&filter, exercises, types, entities, &error) &&
           orr_dis_filter_passes(&filter, &pdu);
}

TEST(filters_take_lists_names_and_wildcards) {
    assert_true(passes(NULL, NULL, NULL));
    assert_true(passes("1, 4", "Entity State,72", "9:9:9 ,1:*:3"));
    assert_false(passes("1", NULL, NULL));
    assert_false(passes(NULL, "start-resume-r", NULL));
    assert_false(passes(NULL, NULL, "1:2:4"));
    assert_int_equal(error.kind, ORR_ERROR_NONE);
    const char *const wrong[][3] = {{"256"},
                                    {""},
                                    {NULL, "300"},
                                    {NULL, NULL, "1:2"},
                                    {NULL, NULL, "1:2:3:4"},
                                    {NULL, NULL, "1:2:70000"}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_false(passes(wrong[i][0], wrong[i][1], wrong[i][2]));
        assert_int_equal(error.kind, ORR_ERROR_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_by_hand_needs_only_the_type),
        cmocka_unit_test(mistakes_in_json_are_named),
        cmocka_unit_test(numbers_keep_every_bit),
        cmocka_unit_test(markings_stay_text),
        cmocka_unit_test(codes_have_names),
        cmocka_unit_test(entity_types_get_the_most_specific_name),
        cmocka_unit_test(other_files_are_not_taken_for_names),
        cmocka_unit_test(filters_take_lists_names_and_wildcards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
