/* Ctrl-C, crashes in users' C, and the progress bar. */
#include "support.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* `loud` says that the run has begun, and the others keep it going for as good as ever. */
#define ENDLESS                                                                                    \
    TROUBLE "until: 90000 d\n"                                                                     \
            "entities:\n"                                                                          \
            "  loud: {components: {t: {type: trouble}}}\n"                                         \
            "  quiet: {count: 1000, components: {t: {type: trouble, quiet: true}}}\n"              \
            "require: [loud.t.ticks <= 0]\n"

static void assert_interrupted(Launch launch, int number, int status, const char *option) {
    save("s.yaml", ENDLESS);
    Process process = start(launch, WORDS("run", "s.yaml", "--json", "--out", "out", "--replace",
                                          "--workers", "2", option));
    await(&process, "tick 2\n");
    kill(process.id, number);
    process = expect(status, finish(process));
    const json_t *json = json_of(process);
    assert_true(json_is_true(AT(json, "partial")));
    assert_string_equal(json_string_value(AT(json, "ending")), "interrupted");
    assert_string_equal(json_string_value(AT(json, "requirements", "0", "verdict")), "undecided");

    /* At a committed time all entities have had the same ticks, and each was printed once. */
    double ticks = (double)(long)json_number_value(AT(json, "time"));
    assert_true(json_number_value(AT(json, "metrics", "loud.t.ticks", "mean")) == ticks);
    assert_true(json_number_value(AT(json, "metrics", "quiet.t.ticks", "mean")) == ticks);
    assert_string_equal(query("out", "SELECT partial, mean = (SELECT count(*) FROM output) FROM "
                                     "study, metrics WHERE metrics.name = 'loud.t.ticks'"),
                        "1|1;");
}

TEST(an_interruption_keeps_the_results_so_far) {
    assert_interrupted((Launch){0}, SIGINT, 130, "--sync=sequential");
    assert_interrupted((Launch){0}, SIGINT, 130, "--sync=time-warp");
    assert_interrupted((Launch){0}, SIGTERM, 143, "--replications=5");
}

TEST(a_second_interruption_quits) {
    save("s.yaml", TROUBLE "components: {t: {type: trouble, act: spin}}\n");
    Process process = start((Launch){0}, WORDS("run", "s.yaml", "--out", "out"));
    while (strcmp(listing("."), "s.yaml ") == 0) usleep(10000);
    while (!*contents("../err")) {
        kill(process.id, SIGINT);
        usleep(50000);
    }
    assert_holds(expect(130, finish(process)).err, "quitting without results");
    assert_string_equal(listing("."), "s.yaml ");
}

TEST(a_reader_that_leaves_stops_the_run) {
    save("s.yaml", ENDLESS);
    assert_int_equal(mkfifo("pipe", 0666), 0);
    Process process = start((Launch){.output = "pipe"}, WORDS("run", "s.yaml", "--out", "out"));
    int reader = open("pipe", O_RDONLY);
    assert_int_equal(read(reader, (char[1]){0}, 1), 1);
    close(reader);
    assert_string_equal(expect(128 + SIGPIPE, finish(process)).err, "");
    assert_string_equal(query("out", "SELECT partial FROM study"), "1;");
}

TEST(a_crash_names_the_component_and_the_time) {
    save("s.yaml", TROUBLE "until: 9 s\n"
                           "entities:\n"
                           "  calm: {count: 3, components: {t: {type: trouble, quiet: true}}}\n"
                           "  plant: {components: {press: {type: trouble, at: 7 s}}}\n");
    static const char *const crashes[][2] = {
        {"plant.press.act=segv", "SIGSEGV"},   {"plant.press.act=bus", "SIGBUS"},
        {"plant.press.act=fpe", "SIGFPE"},     {"plant.press.act=abort", "SIGABRT"},
        {"plant.press.act=overflow", "stack"}, {"plant.press.act=exit", "called exit"}};
    static const char *const ways[] = {"--sync=sequential", "--sync=time-warp", "--replications=3"};
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            Process process = ORRERY("run", "s.yaml", "--out", "out", "--workers", "4", "--set",
                                     crashes[i][0], ways[way]);
            assert_holds(expect(1, process).err, "s.yaml: plant.press crashed at 7 s: ");
            assert_holds(process.err, crashes[i][1]);
            assert_string_equal(listing("."), "s.yaml ");
        }
    }
    assert_holds(expect(1, ORRERY("check", "s.yaml", "--set", crashes[0][0])).err, "plant.press");
}

TEST(progress_is_drawn_on_a_terminal) {
    save("s.yaml", TROUBLE "until: 90000 d\ncomponents: {t: {type: trouble, quiet: true}}\n");
    Process process = start((Launch){.terminal = true}, WORDS("run", "s.yaml"));
    await(&process, " events\033[K");
    kill(process.id, SIGINT);
    process = expect(130, finish(process));
    assert_holds(process.err, "\r[");
    assert_string_equal(strrchr(process.err, '\r'), "\r\033[K");
    assert_holds(process.out, "these results are partial");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(an_interruption_keeps_the_results_so_far),
        IN_FOLDER(a_second_interruption_quits),
        IN_FOLDER(a_reader_that_leaves_stops_the_run),
        IN_FOLDER(a_crash_names_the_component_and_the_time),
        IN_FOLDER(progress_is_drawn_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
