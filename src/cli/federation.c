/* orrery federation list and status. */
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/terminal.h"

#include <orrery/hla.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first two are this file's own. */
static const struct {
    const char *name;
    int (*run)(int argc, const char **argv);
    const char *help;
} verbs[] = {
    {"list"},
    {"status"},
    {"run", command_federation_run, "run a scenario as a federation on this machine"},
    {"manage", command_federation_manage, "be the simulation manager of sites that run elsewhere"},
    {"pause", command_federation_order, "hold a managed federation"},
    {"resume", command_federation_order, "let it go on"},
    {"stop", command_federation_order, "end it, and keep the results so far"},
    {"save", command_federation_order, "save it in a file"},
    {"restore", command_federation_restore, "replay a save, and go on from there"},
    {"record", command_federation_record, "record any federation in SQLite"},
    {"replay", command_federation_replay, "play a recording back"},
};

enum { VERB_COUNT = sizeof verbs / sizeof verbs[0] };

static void write_verbs(void) {
    puts("\nThe other subcommands, each with its own --help:");
    for (size_t i = 0; i < VERB_COUNT; i++) {
        if (verbs[i].run) printf("  %-9s%s\n", verbs[i].name, verbs[i].help);
    }
}

static const Syntax syntax = {
    "federation list | status [NAME]",
    "list shows an RTI's federations and their federates. status shows the federates' times, and\n"
    "who is holding time back; without a name, for every federation.",
    false,
    {OPTION_RTI, OPTION_PASSWORD_FILE, OPTION_TRUST, OPTION_JSON, OPTION_HELP},
    .takes_many = true,
    .write_more = write_verbs};

enum { LIST, STATUS, ANSWER_SECONDS = 10 };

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

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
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
        if (i) putchar('\n');
        write_foreign(stdout, text_at(federation, "name"));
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

static int show(const Arguments *arguments, OrrHla *hla, int verb) {
    const char *only = arguments->operand_count > 1 ? arguments->operands[1] : NULL;
    json_t *federations = gather(hla, verb, only);
    if (!federations) return report_error(orr_hla_error(hla));
    if (only && !json_array_size(federations)) {
        OrrError error;
        orr_error_set(&error, ORR_ERROR_INPUT, (OrrPlace){0},
                      "there is no federation '%.200s'; `orrery federation list` shows them", only);
        json_decref(federations);
        return report_error(&error);
    }
    if (verb == STATUS) add_studies(arguments, federations);
    if (arguments->given[OPTION_JSON])
        return print_json(json_pack("{so}", "federations", federations));
    write_federations(federations, verb);
    json_decref(federations);
    return STATUS_DONE;
}

static int inspect(const Arguments *arguments) {
    OrrError error;
    Password password;
    const char *names[VERB_COUNT + 1] = {0};
    for (size_t i = 0; i < VERB_COUNT; i++) names[i] = verbs[i].name;
    int verb = read_verb(arguments, names, &error);
    if (verb > STATUS) {
        orr_error_set(&error, ORR_ERROR_INPUT, (OrrPlace){0}, "write `%s` before its options",
                      names[verb]);
        return report_error(&error);
    }
    if (verb < 0 || !read_password(arguments, &password, &error)) return report_error(&error);
    if (arguments->operand_count > 2)
        return report_error(&(OrrError){
            ORR_ERROR_INPUT,
            .message = "name one federation; put quotes around a name with a space in it"});
    OrrHlaOptions options = {.address = arguments->texts[OPTION_RTI],
                             .password = *password.text ? password.text : NULL,
                             .trusted = arguments->texts[OPTION_TRUST],
                             .timeout = ANSWER_SECONDS};
    OrrHla *hla = orr_hla_connect(&options, &error);
    if (!hla) return report_error(&error);
    int status = show(arguments, hla, verb);
    orr_hla_disconnect(hla, NULL);
    return status;
}

int command_federation(int argc, const char **argv) {
    for (size_t i = 0; argc > 1 && i < VERB_COUNT; i++) {
        if (strcmp(argv[1], verbs[i].name) == 0 && verbs[i].run)
            return verbs[i].run(argc - 1, argv + 1);
    }
    return run_with_arguments(&syntax, argc, argv, inspect);
}
