#include "support.h"

#include <stdlib.h>
#include <sys/stat.h>

TEST(the_starter_runs_and_names_its_schema) {
    assert_holds(expect(0, ORRERY("new", "shop")).out, "orrery run shop/shop.yaml");
    assert_string_equal(listing("shop"), "orrery.schema.json shop.yaml ");
    assert_holds(contents("shop/shop.yaml"), "$schema=orrery.schema.json\n");
    assert_string_equal(contents("shop/orrery.schema.json"), expect(0, ORRERY("schema")).out);
    expect(0, ORRERY("run", "shop/shop.yaml", "--json"));
}

TEST(an_example_comes_with_its_companions) {
    expect(0, ORRERY("new", "my/queue/", "--from", "mm1"));
    assert_string_equal(contents("my/queue/mm1.c"), contents(SOURCE_DIR "/examples/mm1/mm1.c"));
    assert_holds(contents("my/queue/queue.yaml"), contents(SOURCE_DIR "/examples/mm1/mm1.yaml"));
    assert_holds(expect(2, ORRERY("new", "x", "--from", "bnak")).err, "did you mean 'bank'");
}

TEST(nothing_is_written_over_or_beside_a_file_that_is_in_the_way) {
    mkdir("queue", 0777);
    save("queue/mm1.c", "mine");
    assert_holds(expect(2, ORRERY("new", "queue", "--from", "mm1")).err, "exists already");
    assert_string_equal(listing("queue"), "mm1.c ");
    assert_string_equal(contents("queue/mm1.c"), "mine");
    expect(2, ORRERY("new", ".."));
    expect(2, ORRERY("new"));
}

TEST(the_schema_accepts_the_examples_and_refuses_mistakes) {
    save("schema.json", expect(0, ORRERY("schema")).out);
    /* NOLINTNEXTLINE(cert-env33-c): the command is a constant. */
    assert_int_equal(
        system("/usr/bin/python3 '" SOURCE_DIR "/tests/cli/check_schema.py' schema.json"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_starter_runs_and_names_its_schema),
        IN_FOLDER(an_example_comes_with_its_companions),
        IN_FOLDER(nothing_is_written_over_or_beside_a_file_that_is_in_the_way),
        IN_FOLDER(the_schema_accepts_the_examples_and_refuses_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
