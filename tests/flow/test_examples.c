#include "trial.h"

#include <stdio.h>

static Trial *run_example(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, SOURCE_DIR "/examples/%s/%s.yaml", name, name);
    return completed(try_file(path, NULL, NULL));
}

static void the_three_banks_agree(void **state) {
    (void)state;
    Trial *blocks = run_example("bank");
    assert_near(minutes(blocks, "line.wait"), 2.589, 0.08 * 2.589);
    assert_near(mean(blocks, "line.waited_share"), 0.647, 0.015);
    assert_near(mean(blocks, "teller.busy"), 0.8, 0.008);
    for (int i = 0; i < 2; i++) {
        Trial *code = run_example(i ? "bank-processes" : "bank-events");
        assert_near(mean(code, "teller.wait"), mean(blocks, "line.wait"), 0);
        assert_near(mean(code, "teller.waited_share"), mean(blocks, "line.waited_share"), 0);
        assert_exact(mean(code, "teller.serving"), 3 * mean(blocks, "teller.busy"));
        discard(code);
    }
    discard(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_banks_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
