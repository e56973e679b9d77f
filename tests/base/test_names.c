#include "expect.h"

#include "base/map.h"
#include "base/phrase.h"
#include "base/region.h"
#include "base/suggest.h"

TEST(a_map_finds_whole_keys_only) {
    enum { KEYS = 20000 };
    Region region = {0};
    Map map = {0};
    assert_null(map_find(&map, "key"));
    for (size_t i = 0; i < 2 * KEYS; i++) {
        bool added;
        MapEntry *entry = map_insert(&map, region_format(&region, "key%zu", i % KEYS), &added);
        assert_int_equal(added, i < KEYS);
        if (added) entry->index = i;
        assert_int_equal(entry->index, i % KEYS);
    }
    assert_int_equal(map.count, KEYS);
    assert_int_equal(map_find_part(&map, "key1234", 5)->index, 12);
    assert_null(map_find(&map, "key"));
    map_free(&map);
    region_free(&region);
}

static void expect_suggestion(const char *wanted, const char *expected) {
    static const char *const names[] = {"time", "to", "exponential", "bank.line.wait", NULL};
    Suggestion suggestion = {.wanted = wanted};
    for (const char *const *name = names; *name; name++) suggestion_offer(&suggestion, *name);
    assert_string_equal(suggestion_text(&suggestion), expected);
}

TEST(only_a_near_name_is_suggested) {
    expect_suggestion("tiem", "did you mean 'time'?");
    expect_suggestion("TIME", "did you mean 'time'?");
    expect_suggestion("too", "did you mean 'to'?");
    expect_suggestion("exp", "did you mean 'exponential'?");
    expect_suggestion("line.wait", "did you mean 'bank.line.wait'?");
    expect_suggestion("colour", "use one of time, to, exponential, bank.line.wait");
    assert_string_equal(suggestion_text(&(Suggestion){.wanted = "x"}), "there are none");
}

TEST(a_long_quote_ends_between_characters) {
    char text[302] = "x";
    for (size_t i = 1; i < 300; i += 2) memcpy(text + i, "\u00e9", 3);
    assert_holds(phrase_quote(text).text, "\u00e9...'");
    assert_string_equal(phrase_quote("a\nb").text, "'a b'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_finds_whole_keys_only),
        cmocka_unit_test(only_a_near_name_is_suggested),
        cmocka_unit_test(a_long_quote_ends_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
