/* What the commands of `orrery federation` print in place of their JSON. */
#include "cli/federating.h"
#include "cli/terminal.h"

#include <orrery/text.h>

#include <string.h>

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static long long number_at(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

void write_study_status(const json_t *status) {
    fputs("The study is ", stdout);
    write_foreign(stdout, text_at(status, "state"));
    const json_t *missing = json_object_get(status, "missing");
    for (size_t i = 0; i < json_array_size(missing); i++) {
        const char *name = json_string_value(json_array_get(missing, i));
        fputs(i ? ", " : " for ", stdout);
        write_foreign(stdout, name ? name : "");
    }
    if (missing && json_is_true(json_object_get(status, "paused")))
        fputs(", and will begin paused", stdout);
    if (number_at(status, "runs") > 0) {
        double seconds = json_number_value(json_object_get(status, "seconds"));
        printf(" at %s in run %lld of %lld (", orr_quantity_text(seconds, "s").text,
               number_at(status, "run") + 1, number_at(status, "runs"));
        write_foreign(stdout, text_at(status, "variant"));
        printf(", replication %lld)", number_at(status, "replication"));
    }
    puts(".");
}

typedef struct Cell {
    char text[40];
} Cell;

static Cell cell_of(const json_t *value) {
    Cell cell = {"-"};
    if (json_is_integer(value))
        snprintf(cell.text, sizeof cell.text, "%lld", json_integer_value(value));
    if (json_is_real(value)) snprintf(cell.text, sizeof cell.text, "%.15g", json_real_value(value));
    if (json_is_boolean(value))
        snprintf(cell.text, sizeof cell.text, "%s", json_is_true(value) ? "yes" : "no");
    return cell;
}

/* In characters, not bytes. */
static int width_of(const char *text) {
    int width = 0;
    for (; *text; text++) width += (*text & 0xc0) != 0x80;
    return width;
}

/* Row 0 is the heading. */
static const char *cell_text(const json_t *members, size_t row, const char *key, Cell *room) {
    if (!row) return key;
    const json_t *value = json_object_get(json_array_get(members, row - 1), key);
    *room = cell_of(value);
    return json_is_string(value) ? json_string_value(value) : room->text;
}

static void write_table(const json_t *members, bool with_times) {
    static const char *const keys[] = {"name",        "type",      "time",
                                       "lookahead",   "galt",      "regulating",
                                       "constrained", "advancing", "waiting"};
    enum { KEY_COUNT = sizeof keys / sizeof keys[0] };
    size_t columns = with_times ? KEY_COUNT : 2;
    int widths[KEY_COUNT] = {0};
    Cell room;
    for (size_t row = 0; row <= json_array_size(members); row++) {
        for (size_t i = 0; i < columns; i++) {
            int width = width_of(cell_text(members, row, keys[i], &room));
            if (width > widths[i]) widths[i] = width;
        }
    }
    for (size_t row = 0; row <= json_array_size(members); row++) {
        int gap = 2;
        for (size_t i = 0; i < columns; i++) {
            const char *text = cell_text(members, row, keys[i], &room);
            printf("%*s", gap, "");
            write_foreign(stdout, text);
            gap = widths[i] - width_of(text) + 2;
        }
        putchar('\n');
    }
}

static void write_holders(const json_t *members) {
    size_t holders = 0;
    for (size_t i = 0; i < json_array_size(members); i++) {
        const json_t *member = json_array_get(members, i);
        if (!json_is_true(json_object_get(member, "holds_time_back"))) continue;
        fputs(holders++ ? ", " : "  Time is held back by ", stdout);
        write_foreign(stdout, text_at(member, "name"));
    }
    puts(holders ? "." : "  Nobody is holding time back.");
}

void write_federations(const json_t *federations, bool with_times) {
    if (!json_array_size(federations)) puts("There are no federations.");
    for (size_t i = 0; i < json_array_size(federations); i++) {
        const json_t *federation = json_array_get(federations, i);
        const json_t *members = json_object_get(federation, "federates");
        size_t count = json_array_size(members);
        bool aside = i > 0 && strstr(text_at(federation, "name"), ORR_SIDE_FEDERATION);
        if (i) fputs(aside ? "  " : "\n", stdout);
        write_foreign(stdout, text_at(federation, "name"));
        if (aside) {
            fputs(with_times ? ":" : "\n", stdout);
            if (with_times) write_holders(members);
            continue;
        }
        printf(": %zu federate%s, ", count, count == 1 ? "" : "s");
        write_foreign(stdout, text_at(federation, "time_type"));
        putchar('\n');
        if (count) write_table(members, with_times);
        if (count && with_times) write_holders(members);
        const json_t *study = json_object_get(federation, "study");
        if (study) fputs("  ", stdout);
        if (study) write_study_status(study);
    }
}
