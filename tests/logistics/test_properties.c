/* Random supply chains. Two plants make what the stock of a third orders, and that one sells it and
 * assembles it to order. No station waits for ever, so in the end every order must be complete. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

enum { MODELS = 60, STAGES = 4, ORDERS = 40 };

typedef struct Writer {
    FILE *text;
    OrrStream random;
    char benches[64][32];
    int bench_count;
} Writer;

static int up_to(Writer *writer, int most) {
    return 1 + (int)orr_below(&writer->random, (uint64_t)most);
}

static const char *either(Writer *writer, const char *one, const char *other) {
    return up_to(writer, 2) == 1 ? one : other;
}

/* Opens the fields of a bench, with some that all benches have. */
static void add_bench(Writer *writer, const char *plant, const char *type, int stage) {
    snprintf(writer->benches[writer->bench_count++], sizeof *writer->benches, "%s.%s%d", plant,
             type, stage);
    fprintf(writer->text, "      %s%d: {type: %s, count: %d, ", type, stage, type,
            up_to(writer, 3));
    fputs(either(writer, "", "calendar: hours, "), writer->text);
    if (strcmp(type, "fleet") == 0 || strcmp(type, "carrier") == 0) return;
    fputs(either(writer, "", "operator: hands, "), writer->text);
    fputs(either(writer, "at_shift_end: pause, ", "at_shift_end: finish, "), writer->text);
}

static void add_batching(Writer *writer) {
    int size = up_to(writer, 9);
    fprintf(writer->text, "size: %d, least: %d, ", size, up_to(writer, size));
    fprintf(writer->text, "longest_wait: %d min, ", up_to(writer, 30) - 1);
    fputs(either(writer, "mix: true, ", "mix: false, "), writer->text);
}

static void add_time(Writer *writer, const char *field) {
    fprintf(writer->text, "%s: %s, ", field,
            either(writer, "{exponential: 3 min}", "{sequence: [3 min, 0, 5 min]}"));
}

static void add_stage(Writer *writer, const char *plant, int stage) {
    static const char *const types[] = {"oven",    "packer",   "fleet",
                                        "carrier", "conveyor", "machine"};
    int kind = up_to(writer, 6) - 1;
    FILE *text = writer->text;
    fprintf(text, "      q%d: {type: queue, position: [%d m, 0 m], to: %s%d, ", stage,
            up_to(writer, 9), types[kind], stage);
    fputs(either(writer, "order: lifo", "order: fifo"), text);
    fputs(stage > 0 ? either(writer, ", capacity: 3}\n", "}\n") : "}\n", text);
    if (kind < 4) add_bench(writer, plant, types[kind], stage);
    if (kind < 3) add_batching(writer);
    if (kind < 2) add_time(writer, "time");
    if (kind == 1) {
        fprintf(text, "to: unpacker%d}\n", stage);
        add_bench(writer, plant, "unpacker", stage);
        add_time(writer, "time");
    } else if (kind == 2) {
        add_time(writer, "drive");
        fputs(either(writer, "every: 7 min, ", ""), text);
    } else if (kind == 3) {
        add_time(writer, "load");
        fputs("speed: 2 m/min, ", text);
    } else if (kind == 4) {
        fprintf(text, "      conveyor%d: {type: conveyor, calendar: hours, length: %d m, ", stage,
                up_to(writer, 4));
        fputs("speed: 1 m/min, part_length: 0.7 m, ", text);
    } else if (kind == 5) {
        fprintf(text, "      machine%d: {type: machine, time: 1 min, scrap: 0.1, ", stage);
    }
    fprintf(text, "to: q%d}\n", stage + 1);
}

#define HOURS                                                                                      \
    "      hands: {type: crew, count: 2, calendar: hours}\n"                                       \
    "      hours: {type: calendar, shifts: [{from: 01:00, to: 03:00},\n"                           \
    "                                       {from: 03:30, to: 23:00, staff: 1}]}\n"

static void add_plant(Writer *writer, const char *plant, const char *next) {
    fprintf(writer->text, "  %s:\n    components:\n" HOURS, plant);
    fputs("      release: {type: production, lead_time: {uniform: [1 min, 9 min]}, to: q0}\n",
          writer->text);
    for (int stage = 0; stage < STAGES; stage++) add_stage(writer, plant, stage);
    fprintf(writer->text, "      q%d: {type: queue, position: [0 m, 0 m], to: fleet%d}\n", STAGES,
            STAGES);
    add_bench(writer, plant, "fleet", STAGES);
    add_batching(writer);
    fprintf(writer->text, "drive: {uniform: [5 min, 20 min]}, to: %s}\n", next);
}

static void add_shop(Writer *writer) {
    FILE *text = writer->text;
    fputs("  c:\n    components:\n" HOURS, text);
    fprintf(text, "      store: {type: stock, products: [A, B], opening: %d, supplier: a.release, ",
            up_to(writer, 9));
    fprintf(text, "reorder_at: %d, ", up_to(writer, 6) - 1);
    fputs(either(writer, "quantity: 4", "up_to: 8"), text);
    fputs(either(writer, ", review: 1 h}\n", "}\n"), text);
    fprintf(text,
            "      spares: {type: orders, every: {exponential: 20 min}, limit: %d, from: store,\n"
            "               mix: {A: 1, B: 2}, quantity: {uniform: [1, 5]}, due: 1 h}\n"
            "      book: {type: orders, every: {exponential: 20 min}, limit: %d, to: q,\n"
            "             mix: {P: 1, Q: 1}, quantity: {uniform: [1, 3]}, due: 1 h}\n"
            "      q: {type: queue, order: edd, to: [assembler0, assembler1]}\n"
            "      done: {type: sink}\n",
            ORDERS, ORDERS);
    for (int i = 0; i < 2; i++) {
        add_bench(writer, "c", "assembler", i);
        add_time(writer, "time");
        fprintf(text, "makes: {P: {A: 2, B: 1}%s}, from: store, to_order: true, to: done}\n",
                i ? ", Q: {B: 3}" : "");
    }
}

static double of(const Trial *trial, const char *component, const char *metric) {
    char name[96];
    snprintf(name, sizeof name, "%s.%s", component, metric);
    return mean(trial, name);
}

static void check_books(const Trial *t, const Writer *writer) {
    static const char *const plants[] = {"a.plant", "b.plant", "c.plant"};
    for (size_t i = 0; i < 3; i++) {
        assert_exact(of(t, plants[i], "imbalance"), 0);
        assert_exact(of(t, plants[i], "wip_end"), 0);
        assert_exact(of(t, plants[i], "deadlocked"), 0);
        if (i > 0) assert_exact(of(t, plants[i], "received"), of(t, plants[i - 1], "shipped"));
    }
    assert_null(strstr(t->rows, "|balance|1|"));
    assert_exact(mean(t, "c.book.finished"), ORDERS);
    assert_exact(mean(t, "c.spares.finished"), ORDERS);
    for (int i = 0; i < writer->bench_count; i++) {
        const char *bench = writer->benches[i];
        assert_exact(of(t, bench, "busy") + of(t, bench, "blocked") + of(t, bench, "starved") +
                         of(t, bench, "off"),
                     1);
    }
}

static void every_order_is_met_and_every_mode_agrees(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= MODELS; seed++) {
        char *text = NULL;
        size_t size = 0;
        Writer writer = {open_memstream(&text, &size), {{seed * 0x9e3779b97f4a7c15U, ~seed}}};
        fprintf(writer.text, "until: 60 d\nseed: %d\nentities:\n", (int)seed);
        add_plant(&writer, "a", "b.q0");
        add_plant(&writer, "b", "c.store");
        add_shop(&writer);
        fclose(writer.text);
        put_file(BUILD_DIR "/random-chain.yaml", "%s", text);
        free(text);
        Trial *t = agree_in_every_mode(BUILD_DIR "/random-chain.yaml", NULL);
        check_books(t, &writer);
        discard(t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_order_is_met_and_every_mode_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
