/* Past each limit of docs/limits.md comes a refusal, within a cap on memory and time. */
#include "support.h"

#include "base/phrase.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define HOUR "until: 1 h\n"
#define TEN "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"
#define MEASURED(path)                                                                             \
    HOUR "components:\n"                                                                           \
         "  door: {type: source, every: {empirical: {file: " path ", column: t}}, to: done}\n"     \
         "  done: {type: sink}\n"

static Process capped(const char *const *words) {
    return finish(start((Launch){.capped = true}, words));
}

static Process run_saved(void) {
    return capped(WORDS("run", "s.yaml", "--json", "--workers", "1"));
}

static void refuse_saved(const char *words) { assert_holds(expect(2, run_saved()).err, words); }

static void refuse(const char *scenario, const char *words) {
    save("s.yaml", scenario);
    refuse_saved(words);
}

static void save_repeated(const char *path, const char *head, const char *piece, int count,
                          const char *tail) {
    FILE *file = fopen(path, "w");
    fputs(head, file);
    while (count--) fputs_unlocked(piece, file);
    fputs(tail, file);
    assert_int_equal(fclose(file), 0);
}

/* The format takes a line's number and the next one. */
static void refuse_numbered(const char *head, const char *format, int count, const char *words) {
    FILE *file = fopen("s.yaml", "w");
    fputs(head, file);
    for (int i = 0; i < count; i++) fprintf(file, format, i, i + 1);
    assert_int_equal(fclose(file), 0);
    refuse_saved(words);
}

static void save_sparse(const char *path, off_t size) {
    save(path, "");
    assert_int_equal(truncate(path, size), 0);
}

TEST(huge_files_are_refused) {
    save_sparse("s.yaml", (off_t)1 << 36);
    refuse_saved("larger than 32 MiB");
    save_sparse("t.csv", (off_t)1 << 36);
    refuse(MEASURED("t.csv"), "at most 256 MiB");
    assert_holds(expect(2, capped(WORDS("fom", "check", "t.csv"))).err, "16 MiB");
    save_repeated("t.csv", "t (s)\n", "\n\n\n\n\n\r\r\r\r\r\r\n", 909091, "1\n");
    refuse_saved("more than 10000000 lines");
    save_repeated("t.csv", "t (s)\n", ",,,,,,,,", 200000, "\n");
    refuse_saved("t.csv:2:1: door.every: the line is longer than 1 MiB");
}

TEST(endless_files_are_refused) {
    refuse(HOUR "include: {a: /dev/zero}\n", "larger than 32 MiB");
    assert_holds(expect(2, capped(WORDS("dis", "encode", "/dev/zero"))).err, "longer than 16 MiB");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    refuse(MEASURED("pipe"), "a pipe that nothing writes to");
    assert_holds(expect(2, capped(WORDS("federation", "replay", "pipe"))).err, "from a pipe");
}

TEST(logs_and_saves_are_bounded) {
    save("s.yaml", SHOP);
    save("long", "{\"format\": \"orrery-inputs\", \"version\": 1}\n");
    assert_int_equal(truncate("long", 200 << 20), 0);
    assert_int_equal(mkfifo("pipe", 0600), 0);
    save_repeated("deep", "{\"set\": ", "[", 100000, "");
    static const char *const cases[][2] = {{"long", "long:2:1: the line is longer than 64 MiB"},
                                           {"deep", "maximum parsing depth"},
                                           {"pipe", "it is a pipe"},
                                           {"/dev/zero", "not an input log or a save"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = cases[i][0];
        assert_holds(expect(2, capped(WORDS("run", "s.yaml", "--replay", path))).err, cases[i][1]);
        assert_holds(expect(2, capped(WORDS("federation", "restore", path))).err, cases[i][1]);
    }
}

TEST(deep_nesting_is_refused) {
    save_repeated("s.yaml", "name: ", "[", 100000, "");
    refuse_saved("nested more than 64 deep");
    save_repeated("s.yaml", SHOP "seed: ", "(", 100000, "1\n");
    refuse_saved("64");
}

TEST(aliases_cannot_multiply) {
    FILE *file = fopen("s.yaml", "w");
    fputs("parameters:\n  a0: &a0 " TEN "\n", file);
    for (int i = 1; i < 40; i++) fprintf(file, "  a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    fclose(file);
    refuse_saved("4000000");
}

TEST(includes_are_bounded) {
    refuse(HOUR "include: {a: s.yaml}\n", "includes this file");
    for (int i = 0; i < 20; i++)
        save(phrase_format("%d.yaml", i).text, phrase_format("include: [%d.yaml]\n", i + 1).text);
    refuse(HOUR "include: [0.yaml]\n", "more than 16 deep");
    save("shop.yaml", SHOP);
    refuse(HOUR "include: {a: {file: shop.yaml, repeat: 100001}}\n", "from 1 to 100000");
}

TEST(counts_are_bounded) {
    refuse(HOUR "entities: {e: {count: 2e9, components: {d: {type: sink}}}}\n", "1000000000");
    refuse(HOUR "components: {c: {type: cpu, cores: 1e9}}\n", "at most 1024");
    refuse(SHOP "replications: 1e9\n", "10000000");
    refuse(SHOP "record: {signals: [done.throughput], every: 1 ns}\n", "the limit is 50000000");
    refuse(SHOP "sweep: {seed: " TEN ", work: " TEN ", until: " TEN ", warmup: " TEN
                ", lathe.count: " TEN ", lathe.setup: " TEN "}\n",
           "more than 100000 variants");
    save_repeated("s.yaml",
                  HOUR
                  "entities: {e: {count: 10000, components: {m: {type: motion, from: 1N 2E}}}}\n"
                  "schedule: {query: e.position, at: [",
                  "1 s, ", 5000, "1 s]}\n");
    refuse_saved("more than 50000000 commands and queries");
}

TEST(values_are_bounded) {
    refuse(SHOP "warmup: 1 s^13\n", "within 12");
    refuse(SHOP "resolution: 1e-16 s\n", "from 1e-15 s to 1 d");
    refuse(SHOP "  o: {type: oven, size: 2, time: 1 s, to: done, count: 10001}\n", "at most 10000");
    refuse(SHOP "  o: {type: orders, list: [{quantity: 1000001}], to: done}\n", "at most 1000000");
    refuse(SHOP "replications: 1e7\nsweep: {seed: " TEN "}\n", "the limit is 100000000");
    save_repeated("s.yaml", SHOP "  ", "a", 81, ": {type: sink}\n");
    refuse_saved("within 80 bytes");
    save_repeated("s.yaml", SHOP "models: [", "a.c, ", 1000, "a.c]\n");
    refuse_saved("more than 1000 entries");
    refuse_numbered(HOUR "components: {d: {type: sink}}\nseed: $p0\nparameters:\n  p33: 1\n",
                    "  p%d: $p%d\n", 33, "a chain of more than 32");
}

TEST(long_texts_are_read_in_linear_time) {
    save_repeated("s.yaml", SHOP "seed: ", "1+", 500000, "1\n");
    expect(0, run_saved());
    save_repeated("s.yaml", HOUR "components: {d: {type: sink}}\nparameters: {note: a",
                  "\u0301\u0323", 100000, "}\n");
    expect(0, run_saved());
}

TEST(a_wide_and_long_table_is_read_in_linear_time) {
    FILE *file = fopen("t.csv", "w");
    for (int i = 0; i < 20000; i++) fputs("c,", file);
    fputs("t (s)\n", file);
    for (int i = 0; i < 300000; i++) fputs("a\n", file);
    for (int i = 0; i <= 20000; i++) fputs("60,", file);
    assert_int_equal(fclose(file), 0);
    save("s.yaml", MEASURED("t.csv"));
    expect(0, run_saved());
}

TEST(a_header_is_looked_for_in_fifty_rows) {
    save("s.yaml", MEASURED("t.csv"));
    save_repeated("t.csv", "", "Measured in May\n\n", 49, "t (s)\n60\n");
    expect(0, run_saved());
    save_repeated("t.csv", "", "Measured in May\n\n", 50, "t (s)\n60\n");
    refuse_saved("has no column 't'");
}

TEST(results_cannot_be_a_pipe) {
    assert_int_equal(mkdir("monday", 0777), 0);
    assert_int_equal(mkfifo("monday/results.sqlite", 0600), 0);
    assert_holds(expect(2, capped(WORDS("view", "monday"))).err, "these are not results");
    assert_holds(expect(2, capped(WORDS("view", "monday/results.sqlite"))).err, "not results");
}

#define CLASSES HOUR "components: {m: {type: motion, from: 1N 2E}}\nclasses:\n"
#define NODES(type, count)                                                                         \
    HOUR "entities:\n  n: {components: {bus: {type: " type "}}}\n"                                 \
         "  e: {count: " count ", components: {a: {type: node, network: n.bus}}}\n"

TEST(models_are_bounded) {
    refuse_numbered(CLASSES, "  c%d: {}\n", 10001, "more than 10000");
    refuse_numbered(CLASSES "  c65: ENTITY\n", "  c%d: c%d\n", 65, "more than 64");
    refuse_numbered(SHOP, "  w%d: {type: wip_limit, cards: 1, to: done}\n", 65, "at most 64 WIP");
    refuse_numbered("until: 200 yr\ncomponents:\n  c:\n    type: calendar\n    shifts:\n",
                    "    - {from: '%1$d:00', to: '%1$d:30'}\n", 20, "at most 1000000 shifts");
    refuse(NODES("ethernet", "16777217"), "it may have 16777216");
    refuse(NODES("profinet", "1025"), "keep to 1024 nodes");
}

TEST(a_model_too_large_for_memory_is_refused) {
    save("s.yaml", HOUR "entities: {e: {count: 1e7, components: {d: {type: sink}}}}\n");
    Process run = capped(WORDS("run", "s.yaml", "--json", "--workers", "1", "--memory", "100MB"));
    assert_holds(expect(2, run).err, "a `count` that is too large");
}

TEST(a_stock_whose_pieces_are_all_scrapped_ends_the_run) {
    save("s.yaml", "components:\n"
                   "  store: {type: stock, up_to: 5, opening: 0, supplier: make}\n"
                   "  make: {type: production, to: {left: 0.5, right: 0.5}}\n"
                   "  left: {type: queue, to: a}\n"
                   "  right: {type: delay, time: 1 s, to: left}\n"
                   "  a: {type: machine, time: 1 s, scrap: 1, to: store}\n");
    Process run = run_saved();
    assert_int_not_equal(run.status, 0);
    assert_holds(run.status == 1 ? run.out : run.err, "the run seems to have no end");
}

TEST(a_radio_that_never_backs_off_still_takes_time) {
    save("s.yaml", "until: 1 s\n"
                   "components:\n"
                   "  air: {type: zigbee, backoffs: 0, min_exponent: 0}\n"
                   "  a: {type: node, network: air}\n"
                   "  b: {type: node, network: air}\n"
                   "  first: {type: traffic, node: a, to: b, length: 1000 bit}\n"
                   "  second: {type: traffic, node: b, to: a, length: 1000 bit, first: 1 ms}\n");
    expect(0, run_saved());
}

TEST(work_without_end_gets_a_warning) {
    save("s.yaml", "components:\n"
                   "  cpu: {type: cpu, tasks: {poll: {period: 1 s, execution: 1 ms}}}\n"
                   "  bus: {type: can}\n"
                   "  a: {type: node, network: bus}\n"
                   "  b: {type: node, network: bus}\n"
                   "  load: {type: traffic, node: a, to: b, every: 1 s, length: 100 bit}\n");
    Process run = start((Launch){0}, WORDS("run", "s.yaml", "--json", "--workers", "1"));
    await(&run, "its jobs come for ever");
    await(&run, "it sends for ever");
    kill_outright(run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(huge_files_are_refused),
        IN_FOLDER(endless_files_are_refused),
        IN_FOLDER(logs_and_saves_are_bounded),
        IN_FOLDER(deep_nesting_is_refused),
        IN_FOLDER(aliases_cannot_multiply),
        IN_FOLDER(includes_are_bounded),
        IN_FOLDER(counts_are_bounded),
        IN_FOLDER(values_are_bounded),
        IN_FOLDER(long_texts_are_read_in_linear_time),
        IN_FOLDER(a_wide_and_long_table_is_read_in_linear_time),
        IN_FOLDER(a_header_is_looked_for_in_fifty_rows),
        IN_FOLDER(results_cannot_be_a_pipe),
        IN_FOLDER(models_are_bounded),
        IN_FOLDER(a_model_too_large_for_memory_is_refused),
        IN_FOLDER(a_stock_whose_pieces_are_all_scrapped_ends_the_run),
        IN_FOLDER(a_radio_that_never_backs_off_still_takes_time),
        IN_FOLDER(work_without_end_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
