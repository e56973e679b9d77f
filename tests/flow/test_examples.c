#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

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

/* Saves the first block of C on a page of the manual. */
static void extract_code(const char *page, const char *path) {
    FILE *from = fopen(page, "r");
    FILE *to = fopen(path, "w");
    assert_true(from && to);
    char line[1024];
    while (fgets(line, sizeof line, from) && strcmp(line, "```c\n") != 0) continue;
    while (fgets(line, sizeof line, from) && strcmp(line, "```\n") != 0) fputs(line, to);
    fclose(from);
    fclose(to);
}

static void the_gate_of_the_manual_stands_in_a_line(void **state) {
    (void)state;
    extract_code(SOURCE_DIR "/docs/flow.md", BUILD_DIR "/gate.c");
    Trial *t = simulate("models: [gate.c]\ncomponents:\n"
                        "  raw: {type: source, limit: 4, to: line}\n"
                        "  line: {type: queue, to: gate}\n"
                        "  gate: {type: gate, gap: 5 min, to: m}\n"
                        "  m: {type: machine, time: 1 min, to: done}\n"
                        "  done: {type: sink}\n");
    assert_exact(minutes(t, "line.wait"), 7.5);
    assert_exact(minutes(t, "done.last"), 16);
    discard(t);
}

static void the_beacon_of_the_manual_flashes(void **state) {
    (void)state;
    extract_code(SOURCE_DIR "/docs/models.md", BUILD_DIR "/beacon.c");
    Trial *t = simulate("until: 1 h\nmodels: [beacon.c]\n"
                        "components: {north: {type: beacon, every: 10 s}}\n");
    assert_exact(mean(t, "north.flashes"), 360);
    discard(t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_banks_agree),
        cmocka_unit_test(the_gate_of_the_manual_stands_in_a_line),
        cmocka_unit_test(the_beacon_of_the_manual_flashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
