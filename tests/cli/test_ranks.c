/* Under mpiexec: one result, one message and one exit status. */
#include "support.h"

#include <signal.h>
#include <sys/stat.h>

#define ON_RANKS(count, ...) finish(start((Launch){.ranks = (count)}, WORDS(__VA_ARGS__)))

#define CHORUS                                                                                     \
    TROUBLE "until: 5 s\n"                                                                         \
            "entities: {e: {count: 5, components: {t: {type: trouble}}}}\n"                        \
            "record: {signals: [e.t.ticks], every: 2 s}\n"

static const char program[] = PROGRAM;

static void assert_once(const char *text, const char *words) {
    assert_holds(text, words);
    assert_null(strstr(strstr(text, words) + 1, words));
}

TEST(ranks_write_what_one_process_does) {
    need_mpi();
    save("s.yaml", CHORUS "replications: 4\nsweep: {e.t.act: [fail, nothing]}\n");
    expect(1, ORRERY("run", "s.yaml", "--out", "alone"));
    static const char *const modes[] = {"auto", "time-warp"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        Process process =
            ON_RANKS("3", "run", "s.yaml", "--out", "spread", "--replace", "--sync", modes[i]);
        assert_once(expect(1, process).out, "Results are in");
        assert_once(process.err, "the belt tore");
        assert_string_equal(contents("spread/metrics.csv"), contents("alone/metrics.csv"));
        assert_string_equal(contents("spread/series.csv"), contents("alone/series.csv"));
        assert_string_equal(contents("spread/output.txt"), contents("alone/output.txt"));
    }
    assert_string_equal(listing("."), "alone s.yaml spread ");
}

TEST(bad_input_gives_one_message) {
    need_mpi();
    save("s.yaml", SHOP);
    save("other.yaml", SHOP "seed: 2\n");
    assert_once(expect(2, ON_RANKS("3", "run", "s.yaml", "--wrokers", "2")).err, "--workers");
    assert_once(expect(2, ON_RANKS("3", "run", "absent.yaml")).err, "absent.yaml");
    save("orders.csv", "mine");
    assert_once(expect(2, ON_RANKS("3", "run", "s.yaml", "--out", ".")).err, "left alone");

    /* After a colon, mpiexec takes the command of further ranks. */
    Process process = ON_RANKS("1", "run", "s.yaml", ":", "-n", "1", program, "run", "absent.yaml");
    assert_once(expect(2, process).err, "absent.yaml");
    process = ON_RANKS("1", "run", "s.yaml", ":", "-n", "1", program, "run", "other.yaml");
    assert_once(expect(2, process).err, "rank 1 read another scenario");
    process = ON_RANKS("1", "run", "s.yaml", ":", "-n", "1", program, "run", "s.yaml", "--seed=2");
    assert_once(expect(2, process).err, "rank 1 has other options");
    assert_string_equal(listing("."), "orders.csv other.yaml s.yaml ");
}

TEST(ranks_compare_the_tables_that_they_read) {
    need_mpi();
    const char *scenario = SHOP "sweep: {work: [{empirical: {file: times.csv, column: time}}]}\n";
    assert_int_equal(mkdir("copy", 0777), 0);
    save("s.yaml", scenario);
    save("copy/s.yaml", scenario);
    save("times.csv", "time\n20 s\n30 s\n");
    const char *const tables[] = {"time\n20 s\n30 s\n", "time\n20 s\n31 s\n"};
    for (int differs = 0; differs < 2; differs++) {
        save("copy/times.csv", tables[differs]);
        Process process =
            ON_RANKS("1", "run", "s.yaml", ":", "-n", "1", program, "run", "copy/s.yaml");
        expect(differs ? 2 : 0, process);
        if (differs) assert_once(process.err, "rank 1 read another scenario");
    }
}

TEST(an_interruption_stops_all_ranks) {
    need_mpi();
    save("s.yaml",
         TROUBLE "entities:\n"
                 "  loud: {components: {t: {type: trouble}}}\n"
                 "  quiet: {count: 1000, components: {t: {type: trouble, quiet: true}}}\n");
    static const char *const ways[] = {"--replications=9", "--sync=time-warp"};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        Process process = start((Launch){.ranks = "2"},
                                WORDS("run", "s.yaml", "--out", "out", "--replace", ways[i]));
        await(&process, "tick 2\n");
        kill(process.id, SIGTERM);
        finish(process);
        assert_string_equal(query("out", "SELECT partial FROM study"), "1;");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(ranks_write_what_one_process_does),
        IN_FOLDER(bad_input_gives_one_message),
        IN_FOLDER(ranks_compare_the_tables_that_they_read),
        IN_FOLDER(an_interruption_stops_all_ranks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
