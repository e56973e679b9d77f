/* Help, and bad input: one message, exit status 2, and nothing left behind. */
#include "support.h"

static void assert_refused(Process process, const char *begins, const char *words) {
    expect(2, process);
    assert_string_equal(process.out, "");
    if (strncmp(process.err, begins, strlen(begins)) != 0) fail_msg("%s", process.err);
    assert_holds(process.err, words);
    assert_null(strstr(listing("."), "results"));
}

TEST(help_is_everywhere) {
    assert_holds(expect(0, ORRERY("--help")).out, "components");
    assert_holds(expect(0, ORRERY("run", "--help")).out, "--replications N");
    assert_holds(expect(0, ORRERY("check", "-h")).out, "Usage: orrery check FILE");
    assert_holds(expect(0, ORRERY("help", "components")).out, "--markdown");
    assert_string_equal(expect(0, ORRERY("--version")).out, "orrery " ORRERY_VERSION "\n");
    assert_refused(ORRERY(NULL), "Usage: orrery", "run");
}

/* The man page and the completion find a group's commands by the word COMMAND. */
static size_t count_commands(const char *group) {
    const char *help = expect(0, group ? ORRERY(group, "--help") : ORRERY("--help")).out;
    size_t count = 0;
    for (const char *line = help; (line = strstr(line + 1, "\n  ")) && line[3] != '-';) {
        char verb[32];
        char usage[96];
        assert_int_equal(sscanf(line, "%31s", verb), 1);
        const char *own = expect(0, group ? ORRERY("help", group, verb) : ORRERY(verb, "-h")).out;
        snprintf(usage, sizeof usage, "orrery %s%s%s ", group ? group : "", group ? " " : "", verb);
        assert_holds(own, usage);
        count += strstr(own, " COMMAND ") ? count_commands(verb) : 1;
    }
    return count;
}

TEST(every_command_has_its_own_help) { assert_true(count_commands(NULL) >= 27); }

TEST(bad_usage_is_refused) {
    save("s.yaml", SHOP);
    static const struct {
        const char *words[7];
        const char *message;
    } rows[] = {
        {{"rnu", "s.yaml"}, "did you mean 'run'?"},
        {{"s.yaml"}, "did you mean 'orrery run s.yaml'?"},
        {{"--verison"}, "did you mean '--version'?"},
        {{"dis", "decod"}, "did you mean 'decode'?"},
        {{"fom", "--json", "check"}, "write orrery fom COMMAND"},
        {{"federation", "save"}, "the file is missing; write orrery federation save FILE"},
        {{"federation", "stop", "A", "--federation", "B"}, "two federations"},
        {{"dis", "decode", "x.pcap", "--duration", "0s"}, "--duration cannot be 0"},
        {{"dis", "listen", "--until", "1s"}, "did you mean '--duration'?"},
        {{"view", "--port", "8080"}, "the page's port is set by --listen"},
        {{"view", "--to", "3000"}, "--to is for an exercise on the network"},
        {{"view", "--entity", "1:1:1"}, "--entity is for DIS"},
        {{"view", "--trust", "ca.pem"}, "--trust is for a federation"},
        {{"view", "--dis", "0", "--variant", "1"}, "--variant is for results"},
        {{"view", "--dis", "0", "--federation", "A"}, "shows one thing"},
        {{"view", "absent.pcap", "--port", "3000"}, "absent.pcap: "},
        {{"trace", "s.yaml", "SO", "1042"}, "'1042' is left over; write orrery trace FILE NAME"},
        {{"run", "s.yaml", "--paused"}, "--paused is for a run that is watched"},
        {{"run", "s.yaml", "--patience", "1s"}, "--patience is for a federate"},
        {{"run"}, "the scenario file is missing"},
        {{"run", "s.yaml", "--until", "8", "h"}, "put quotes"},
        {{"run", "s.yaml", "--worker=2"}, "did you mean '--workers'?"},
        {{"run", "s.yaml", "--workers"}, "--workers needs a value"},
        {{"run", "s.yaml", "--out", "--json"}, "--out needs a value"},
        {{"run", "s.yaml", "--json=yes"}, "--json takes no value"},
        {{"run", "s.yaml", "--workers", "0"}, "from 1 to 256"},
        {{"run", "s.yaml", "--workers", "257"}, "from 1 to 256"},
        {{"run", "s.yaml", "--workers", "2x"}, "from 1 to 256"},
        {{"run", "s.yaml", "--sync", "timewarp"}, "did you mean 'time-warp'?"},
        {{"run", "s.yaml", "--memory", "512"}, "such as 512MB"},
        {{"run", "s.yaml", "--memory", "-1GB"}, "such as 512MB"},
        {{"run", "s.yaml", "--replace"}, "--out"},
        {{"run", "s.yaml", "--out", ""}, "empty"},
        {{"run", "s.yaml", "--seed", "x"}, "--seed"},
        {{"run", "s.yaml", "--replications", "0"}, "--replications"},
        {{"run", "s.yaml", "--until", "8"}, "unit"},
        {{"run", "s.yaml", "--set", "wrok=1s"}, "did you mean 'work'?"},
        {{"run", "s.yaml", "--set", "work"}, "NAME=VALUE"},
        {{"run", "absent.yaml"}, "absent.yaml: "},
        {{"run", "."}, "folder"},
        {{"check", "s.yaml", "--json"}, "unknown option '--json'"},
        {{"components", "machin"}, "did you mean 'machine'?"},
        {{"components", "--scenario", "absent.yaml"}, "absent.yaml: "},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Process process = finish(start((Launch){0}, rows[i].words));
        assert_refused(process, "", rows[i].message);
        assert_string_equal(strchr(process.err, '\n'), "\n");
    }
}

TEST(a_bad_scenario_is_refused_at_its_place) {
    save("broken.c", "#include <orrery/orrery.h>\nint f(void) { return x; }\n");
    static const char *const rows[][3] = {
        {SHOP "warmpu: 1 s\n", "s.yaml:8:1: ", "did you mean 'warmup'?"},
        {SHOP "warmup: 1 km\n", "s.yaml:8:9: ", "time"},
        {SHOP "warmup: 1.2.3 s\n", "s.yaml:8:", ";"},
        {SHOP "  more: {type: delay, time: 1 s, to: doen}\n", "s.yaml:8:38: ", "'done'"},
        {SHOP "  more: {type: delay, time: -1 s, to: done}\n", "s.yaml:8:29: ", ";"},
        {SHOP "  more: {type: sink\n", "s.yaml:", ";"},
        {SHOP "models: [absent.c]\n", "s.yaml:8:10: ", "absent.c"},
        {SHOP "models: [broken.c]\n", "broken.c:2:", "x"},
        {SHOP "require: [done.cuont <= 3]\n", "s.yaml:8:11: ", "did you mean 'done.count'?"},
        {SHOP "require: [done.flow_time <= 3]\n", "s.yaml:8:29: ", "unit"},
        {SHOP "record: {signals: [done.cuont], every: 1 s}\n", "s.yaml:8:20: ", "'done.count'"},
        {SHOP "record: {signals: [done.count], every: 1 us}\n", "s.yaml:8:20: ", "limit"},
        {SHOP "sweep: {work: [1 s, 2 kg]}\n", "s.yaml:", "time"},
        {"", "s.yaml", ";"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        save("s.yaml", rows[i][0]);
        assert_refused(ORRERY("run", "s.yaml"), rows[i][1], rows[i][2]);
        assert_refused(ORRERY("check", "s.yaml"), rows[i][1], rows[i][2]);
    }
}

TEST(options_that_do_not_suit_the_model_leave_no_results) {
    save("s.yaml", TROUBLE "until: 1 s\n"
                           "entities: {e: {count: 99999, components: {t: {type: trouble}}}}\n");
    Process process = ORRERY("run", "s.yaml", "--memory", "1 MB", "--out", "out");
    assert_refused(process, "", "memory");
    assert_refused(ORRERY("run", "s.yaml", "--sync", "buckets", "--out", "out"),
                   "s.yaml:3:", "lookahead");
    assert_string_equal(listing("."), "s.yaml ");
}

TEST(sizes_are_read_as_people_type_them) {
    save("s.yaml", SHOP);
    static const char *const sizes[] = {"512 MB", "512mb", "2GiB", "2G", "1.5 g", "9000KB", "1T"};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        expect(0, ORRERY("run", "s.yaml", "--json", "--memory", sizes[i]));
    }
}

TEST(components_come_from_the_tables) {
    assert_holds(expect(0, ORRERY("components")).out, "  machine  ");
    const char *machine = expect(0, ORRERY("components", "machine")).out;
    assert_holds(machine, "failures[].repair");
    assert_holds(machine, "starved");
    save("s.yaml", TROUBLE "components: {t: {type: trouble}}\n");
    assert_holds(expect(0, ORRERY("components", "--scenario", "s.yaml")).out, "Misbehaves");
    assert_holds(expect(0, ORRERY("components", "trouble", "--scenario", "s.yaml")).out, "2 s");
}

TEST(the_components_page_is_current) {
    const char *page = expect(0, ORRERY("components", "--markdown")).out;
    if (strcmp(page, contents(SOURCE_DIR "/docs/components.md")) == 0) return;
    fail_msg("run: build/orrery components --markdown > docs/components.md");
}

TEST(a_types_description_fits_a_terminal) {
    const char *text = expect(0, ORRERY("components", "queue")).out;
    assert_holds(text, "; default fifo)");
    for (; *text; text += strcspn(text, "\n") + 1) assert_in_range(strcspn(text, "\n"), 0, 104);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(help_is_everywhere),
        IN_FOLDER(every_command_has_its_own_help),
        IN_FOLDER(bad_usage_is_refused),
        IN_FOLDER(a_bad_scenario_is_refused_at_its_place),
        IN_FOLDER(options_that_do_not_suit_the_model_leave_no_results),
        IN_FOLDER(sizes_are_read_as_people_type_them),
        IN_FOLDER(components_come_from_the_tables),
        IN_FOLDER(the_components_page_is_current),
        IN_FOLDER(a_types_description_fits_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
