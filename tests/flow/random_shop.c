/* Random shops that use every feature of machines, routes and crews at once. */
#include "network.h"

#include <orrery/random.h>

#include <stdio.h>

enum { MACHINES = 5, PRODUCTS = 3, BLOCKS = MACHINES + PRODUCTS + 1 };

typedef struct Writer {
    Shop shop;
    FILE *file;
    OrrStream stream;
} Writer;

static int below(Writer *writer, int bound) {
    return (int)orr_below(&writer->stream, (uint64_t)bound);
}

#define ONE_OF(writer, ...)                                                                        \
    fputs(                                                                                         \
        (const char *[]){                                                                          \
            __VA_ARGS__}[below(writer, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *))],     \
        (writer)->file)

static void write_queue(Writer *writer, int number) {
    fprintf(writer->file, "      q%d: {type: queue, order: ", number);
    ONE_OF(writer, "fifo", "lifo", "spt", "lpt", "edd", "slack", "most_work", "least_work", "setup",
           "setup");
    ONE_OF(writer, "", ", ties: created");
    if (writer->shop.cramped) ONE_OF(writer, "", ", capacity: 1", ", capacity: 2, patience: 9 min");
    if (below(writer, 2)) {
        fprintf(writer->file, ", to: [m%d, m%d]}\n", number, (number + 1) % MACHINES);
    } else {
        fprintf(writer->file, ", to: m%d}\n", number);
    }
}

static void write_machine(Writer *writer, int number) {
    write_queue(writer, number);
    fprintf(writer->file,
            "      m%d: {type: machine, count: %d, position: [%d m, 0], time: ", number,
            1 + below(writer, 3), 72 * number);
    ONE_OF(writer, "2 min", "{exponential: 2 min}", "{p0: 0, default: 3 min}");
    if (below(writer, 4)) {
        ONE_OF(writer, "", ", transfer: 2", ", per: lot");
        ONE_OF(writer, "", ", setup: 4 min",
               ", setup: {time: {p1: 3 min}, crew: hands, people: 2}");
        ONE_OF(
            writer, "",
            ", failures: {after: {exponential: 20 min}, repair: 3 min, part: restart, crew: hands}",
            ", failures: [{after: 17 min, repair: 0, part: scrap}, {after: 1 h, repair: 5 min, "
            "clock: calendar}]");
        ONE_OF(writer, "", ", maintenance: {every: 2 h, time: 9 min, clock: calendar, crew: hands}",
               ", maintenance: {every: 9 min, time: 1 min}");
        ONE_OF(writer, "",
               ", disruptions: [{from: 0, to: 30 min, units: 1}, {from: 20 min, to: 1 h}]");
        ONE_OF(writer, "", ", scrap: 0.1", ", rework: 0.2",
               ", scrap: 0.05, rework: {share: 0.2, to: bench}");
        ONE_OF(writer, "", ", calendar: hours", ", calendar: hours, at_shift_end: restart",
               ", calendar: hours, at_shift_end: finish", ", calendar: hours, at_shift_end: fit");
        ONE_OF(writer, "", ", operator: hands",
               ", operator: {crew: hands, load: 1 min, unload: 0}");
    }
    fputs("}\n", writer->file);
}

static void write_product(Writer *writer, int number) {
    fprintf(writer->file, "      p%d: {type: product, to: truck, route: [", number);
    for (int steps = 1 + below(writer, 4); steps > 0; steps--) {
        int at = below(writer, MACHINES);
        fprintf(writer->file, "{at: [m%d", at);
        if (below(writer, 2))
            fprintf(writer->file, ", m%d", (at + 1 + below(writer, 2)) % MACHINES);
        ONE_OF(writer, "]}, ", "], time: 1 min}, ", "], time: {uniform: [0, 4 min]}}, ",
               "]}, lots, ");
    }
    fputs("]}\n", writer->file);
}

static void write_the_rest(Writer *writer, int entity) {
    fprintf(writer->file,
            "      raw: {type: source, every: 10 min, limit: 30, due: 3 h, mix: {p0: 1, p1: 2, p2: "
            "1}, lot: %d, to: cards}\n"
            "      cards: {type: wip_limit, cards: 12}\n"
            "      dock: {type: queue}\n"
            "      lots: {type: lots, size: 3, longest_wait: 20 min}\n"
            "      bench: {type: delay, time: 5 min}\n"
            "      truck: {type: delay, time: 30 min, to: {done: 0.8, e%d.%s: 0.2}}\n"
            "      done: {type: sink}\n"
            "      spare: {type: sink}\n"
            "      hours: {type: calendar, breaks: {from: 01:00, to: 01:30},\n"
            "              shifts: [{from: 23:00, to: 03:00}, {from: 03:00, to: 20:00, staff: 2}, "
            "{from: 20:00, to: 22:00, staff: 1}]}\n"
            "      hands: {type: crew, count: 3",
            1 + below(writer, 5), (entity + 1) % writer->shop.entities,
            writer->shop.entities > 1 ? "dock" : "spare");
    ONE_OF(writer, "}\n", ", calendar: hours}\n", ", calendar: hours, at_shift_end: finish}\n");
}

char *write_shop(Shop shop) {
    char *text = NULL;
    size_t size = 0;
    Writer writer = {shop, open_memstream(&text, &size)};
    fprintf(writer.file, "until: %d h\nentities:\n", shop.hours);
    for (int i = 0; i < shop.entities * BLOCKS; i++) {
        int place = shop.backwards ? shop.entities * BLOCKS - 1 - i : i;
        if (i % BLOCKS == 0) fprintf(writer.file, "  e%d:\n    components:\n", place / BLOCKS);
        writer.stream = (OrrStream){{shop.seed, (uint64_t)place + 1}};
        for (int mixed = 0; mixed < 10; mixed++) orr_random_bits(&writer.stream);
        int block = place % BLOCKS;
        if (block < MACHINES) {
            write_machine(&writer, block);
        } else if (block < MACHINES + PRODUCTS) {
            write_product(&writer, block - MACHINES);
        } else {
            write_the_rest(&writer, place / BLOCKS);
        }
    }
    fclose(writer.file);
    return text;
}
