#include "network.h"

#include <orrery/random.h>

#include <stdio.h>

enum { STATIONS = 9, SOURCES = 3 };

typedef struct Writer {
    Network network;
    FILE *file;
    OrrStream stream;
} Writer;

static int below(Writer *writer, int bound) {
    return (int)orr_below(&writer->stream, (uint64_t)bound);
}

static void write_minutes(Writer *writer, int minutes) {
    bool in_seconds = writer->network.in_seconds;
    fprintf(writer->file, "%d %s", in_seconds ? 60 * minutes : minutes, in_seconds ? "s" : "min");
}

static void write_time(Writer *writer, const char *field, int scale) {
    int shape = below(writer, 4);
    fprintf(writer->file, "%s: %s", field,
            (const char *[]){"", "", "{exponential: ", "{sequence: [0, "}[shape]);
    write_minutes(writer, scale * (1 + below(writer, 4)));
    fprintf(writer->file, "%s, ", (const char *[]){"", "", "}", "]}"}[shape]);
}

static void write_split(Writer *writer, const char *likely, const char *unlikely) {
    if (writer->network.backwards) {
        fprintf(writer->file, "to: {%s: 0.25, %s: 0.75}}\n", unlikely, likely);
    } else {
        fprintf(writer->file, "to: {%s: 0.75, %s: 0.25}}\n", likely, unlikely);
    }
}

/* The first way always leads on. Only a station that takes time may also lead back, by chance. */
static void write_route(Writer *writer, int from, bool takes_time) {
    int first = from + 1 + (from + 2 <= STATIONS && below(writer, 3) == 0);
    int second = 1 + below(writer, STATIONS);
    bool single = second == first || second == from || (second < from && !takes_time);
    char names[2][16];
    snprintf(names[0], sizeof names[0], "s%d", first);
    snprintf(names[1], sizeof names[1], "s%d", second);
    if (single) {
        fprintf(writer->file, "to: %s}\n", names[0]);
    } else if (second > from && below(writer, 2)) {
        fprintf(writer->file, "to: [%s, %s]}\n", names[0], names[1]);
    } else {
        write_split(writer, names[0], names[1]);
    }
}

static void write_source(Writer *writer, int number) {
    fprintf(writer->file, "      raw%d: {type: source, priority: %d, ", number, below(writer, 3));
    write_time(writer, "work", 1);
    write_time(writer, "due", 10);
    if (below(writer, 5) == 0) {
        fprintf(writer->file, "limit: %d, ", below(writer, 30));
    } else {
        write_time(writer, "every", 2);
        fprintf(writer->file, "when_full: %s, ", below(writer, 2) ? "wait" : "drop");
    }
    write_route(writer, below(writer, 3), false);
}

static void write_queue(Writer *writer) {
    fprintf(writer->file, "queue, order: %s, ",
            (const char *[]){"fifo", "lifo", "priority", "spt", "edd"}[below(writer, 5)]);
    if (below(writer, 4)) fprintf(writer->file, "capacity: %d, ", below(writer, 3));
    if (below(writer, 3) == 0) write_time(writer, "patience", 2);
}

static void write_machine(Writer *writer) {
    fprintf(writer->file, "machine, count: %d, ", 1 + below(writer, 3));
    if (below(writer, 4)) write_time(writer, "time", 1);
    if (below(writer, 2)) return;
    fputs("failures: {", writer->file);
    write_time(writer, "after", 5);
    write_time(writer, "repair", 1);
    fprintf(writer->file, "clock: %s}, ", below(writer, 2) ? "busy" : "calendar");
}

static void write_station(Writer *writer, int number) {
    fprintf(writer->file, "      s%d: {type: ", number);
    int kind = below(writer, 8);
    if (kind < 4) {
        write_queue(writer);
    } else if (kind < 7) {
        write_machine(writer);
    } else {
        fputs("delay, ", writer->file);
        write_time(writer, "time", 1);
    }
    write_route(writer, number, kind >= 4);
}

/* The line begins with s0, where parts from other entities come in, and ends with a truck. */
static void write_ends(Writer *writer, int entity) {
    fputs("      s0: {type: queue, to: s1}\n      done: {type: sink}\n", writer->file);
    fprintf(writer->file, "      s%d: {type: delay, ", STATIONS);
    write_time(writer, "time", 1);
    char next[24];
    snprintf(next, sizeof next, "e%d.s0", (entity + 1) % writer->network.entities);
    write_split(writer, "done", next);
}

static void write_entity(Writer *writer, int entity) {
    fprintf(writer->file, "  e%d:\n    components:\n", entity);
    for (int i = 0; i < STATIONS + SOURCES; i++) {
        int block = writer->network.backwards ? STATIONS + SOURCES - 1 - i : i;
        writer->stream = (OrrStream){{writer->network.seed, (uint64_t)(1 + 100 * entity + block)}};
        for (int mixed = 0; mixed < 10; mixed++) orr_random_bits(&writer->stream);
        if (block == 0) {
            write_ends(writer, entity);
        } else if (block < STATIONS) {
            write_station(writer, block);
        } else {
            write_source(writer, block - STATIONS);
        }
    }
    if (!writer->network.bystander) return;
    fputs("      a: {type: source, to: s1x}\n      z: {type: sink}\n"
          "      s1x: {type: machine, time: {choice: {1 min: 1, 2 min: 1}}, to: z}\n",
          writer->file);
}

char *write_network(Network network) {
    char *text = NULL;
    size_t size = 0;
    Writer writer = {network, open_memstream(&text, &size)};
    fputs("until: ", writer.file);
    write_minutes(&writer, 600);
    fputs("\nentities:\n", writer.file);
    for (int i = 0; i < network.entities; i++) {
        write_entity(&writer, network.backwards ? network.entities - 1 - i : i);
    }
    fclose(writer.file);
    return text;
}
