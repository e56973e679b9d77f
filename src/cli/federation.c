/* orrery federation list and status. */
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/terminal.h"

#include <orrery/hla.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const Syntax list_syntax = {
    "federation list [NAME]",
    "Shows an RTI's federations, or the one named, and their federates.",
    NULL,
    {OPTION_FEDERATION, CONNECTION, OPTION_JSON, OPTION_HELP}};

static const Syntax status_syntax = {
    "federation status [NAME]",
    "Shows the federates' times, and who is holding time back, in one federation or in all.",
    NULL,
    {OPTION_FEDERATION, CONNECTION, OPTION_JSON, OPTION_HELP}};

enum { LIST, STATUS };

static bool await_report(OrrHla *hla, OrrHlaCallback *report) {
    while (orr_hla_next(hla, ANSWER_SECONDS, report)) {
        if (report->kind <= ORR_HLA_REPORT_NO_FEDERATION) return true;
    }
    return false;
}

static json_t *rows_as_json(const OrrHlaCallback *report, const char *second_key) {
    json_t *list = json_array();
    for (size_t i = 0; i < report->row_count; i++)
        json_array_append_new(list, json_pack("{ss ss}", "name", report->rows[i].name, second_key,
                                              report->rows[i].type));
    return list;
}

static json_t *time_as_json(const OrrHla *hla, OrrHlaTime time) {
    if (!isfinite(time)) return json_null();
    return orr_hla_has_integer_time(hla) ? json_integer((json_int_t)time) : json_real((double)time);
}

static json_t *members_with_times(OrrHla *hla, const char *federation) {
    const OrrHlaMember *members = NULL;
    size_t count = 0;
    if (!orr_hla_survey(hla, federation, &members, &count)) return NULL;
    json_t *list = json_array();
    for (const OrrHlaMember *member = members; member < members + count; member++) {
        json_array_append_new(
            list,
            json_pack("{ss ss ss so so so sb sb sb sI sb}", "name", member->name, "type",
                      member->type, "host", member->host, "time", time_as_json(hla, member->time),
                      "lookahead", time_as_json(hla, member->regulating ? member->lookahead : NAN),
                      "galt", time_as_json(hla, member->galt), "regulating", member->regulating,
                      "constrained", member->constrained, "advancing", member->advancing, "waiting",
                      (json_int_t)member->waiting, "holds_time_back", member->holds_time_back));
    }
    return list;
}

/* NULL on failure. */
static json_t *gather(OrrHla *hla, int verb, const char *only) {
    OrrHlaCallback report;
    if (!orr_hla_list_federations(hla) || !await_report(hla, &report)) return NULL;
    json_t *all = rows_as_json(&report, "time_type");
    json_t *chosen = json_array();
    for (size_t i = 0; chosen && i < json_array_size(all); i++) {
        json_t *federation = json_array_get(all, i);
        const char *name = text_at(federation, "name");
        if (only && strcmp(name, only) != 0) continue;
        json_t *members = verb == STATUS ? members_with_times(hla, name) : NULL;
        if (verb == LIST && orr_hla_list_members(hla, name) && await_report(hla, &report))
            members = rows_as_json(&report, "type");
        if (members) {
            json_object_set_new(federation, "federates", members);
            json_array_append(chosen, federation);
        } else if (strcmp(orr_hla_exception(hla), "FederationExecutionDoesNotExist") != 0) {
            json_decref(chosen);
            chosen = NULL;
        }
    }
    json_decref(all);
    return chosen;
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

static void write_table(const json_t *members, int verb) {
    static const char *const keys[] = {"name",        "type",      "time",
                                       "lookahead",   "galt",      "regulating",
                                       "constrained", "advancing", "waiting"};
    enum { KEY_COUNT = sizeof keys / sizeof keys[0] };
    size_t columns = verb == LIST ? 2 : KEY_COUNT;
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

static void write_federations(const json_t *federations, int verb) {
    if (!json_array_size(federations)) puts("There are no federations.");
    for (size_t i = 0; i < json_array_size(federations); i++) {
        const json_t *federation = json_array_get(federations, i);
        const json_t *members = json_object_get(federation, "federates");
        size_t count = json_array_size(members);
        bool aside = i > 0 && strstr(text_at(federation, "name"), ORR_SIDE_FEDERATION);
        if (i) fputs(aside ? "  " : "\n", stdout);
        write_foreign(stdout, text_at(federation, "name"));
        if (aside) {
            fputs(verb == STATUS ? ":" : "\n", stdout);
            if (verb == STATUS) write_holders(members);
            continue;
        }
        printf(": %zu federate%s, ", count, count == 1 ? "" : "s");
        write_foreign(stdout, text_at(federation, "time_type"));
        putchar('\n');
        if (count) write_table(members, verb);
        if (count && verb == STATUS) write_holders(members);
        const json_t *study = json_object_get(federation, "study");
        if (study) fputs("  ", stdout);
        if (study) write_study_status(study);
    }
}

/* A federation that has no manager, or has just lost it, has no more to show. */
static void add_studies(const Arguments *arguments, json_t *federations) {
    Federating federating = {0};
    OrrError unused;
    if (!federating_connection(&federating, arguments, NULL, &unused)) return;
    for (size_t i = 0; i < json_array_size(federations); i++) {
        json_t *federation = json_array_get(federations, i);
        const json_t *members = json_object_get(federation, "federates");
        size_t place = 0;
        while (place < json_array_size(members) &&
               strcmp(text_at(json_array_get(members, place), "name"), ORR_MANAGER_NAME) != 0)
            place++;
        if (place == json_array_size(members)) continue;
        federating.options.name = text_at(federation, "name");
        char *status = orr_federation_order(&federating.options, ORR_FEDERATION_STATUS, &unused);
        if (status) json_object_set_new(federation, "study", json_loads(status, 0, NULL));
        free(status);
    }
}

static int show(const Arguments *arguments, OrrHla *hla, int verb, const char *only) {
    json_t *federations = gather(hla, verb, only);
    if (!federations) return report_error(orr_hla_error(hla));
    if (only && !json_array_size(federations)) {
        json_decref(federations);
        return refuse("there is no federation '%.200s'; `orrery federation list` shows them", only);
    }
    if (verb == STATUS) add_studies(arguments, federations);
    if (arguments->given[OPTION_JSON])
        return print_json(json_pack("{so}", "federations", federations));
    write_federations(federations, verb);
    json_decref(federations);
    return STATUS_DONE;
}

static int inspect(const Arguments *arguments, int verb) {
    OrrError error;
    Password password;
    OrrHlaOptions options;
    const char *only = NULL;
    if (!read_federation_name(arguments, &only, &error) ||
        !read_connection(arguments, &password, &options, &error))
        return report_error(&error);
    options.timeout = ANSWER_SECONDS;
    OrrHla *hla = orr_hla_connect(&options, &error);
    if (!hla) return report_error(&error);
    int status = show(arguments, hla, verb, only);
    orr_hla_disconnect(hla, NULL);
    return status;
}

static int show_list(const Arguments *arguments) { return inspect(arguments, LIST); }
static int show_status(const Arguments *arguments) { return inspect(arguments, STATUS); }

static const Command federation_list = {"list", "show an RTI's federations and their federates",
                                        &list_syntax, show_list};
static const Command federation_status = {
    "status", "show their times, and who is holding time back", &status_syntax, show_status};

static const Syntax group_syntax = {"federation COMMAND",
                                    "Runs, steers, records and inspects HLA federations."};

const Command command_federation = {
    "federation", "run, manage, steer, save, record or inspect federations", &group_syntax,
    .verbs = {&federation_run, &federation_manage, &federation_list, &federation_status,
              &federation_pause, &federation_resume, &federation_stop, &federation_save,
              &federation_restore, &federation_record, &federation_replay}};
