/* orrery federation pause, resume, stop and save. */
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/terminal.h"

#include <orrery/hla.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ORDER_OPTIONS OPTION_FEDERATION, CONNECTION, OPTION_JSON, OPTION_HELP
#define TO_THE_MANAGER                                                                             \
    "\nIt tells the simulation manager of the RTI's only federation, or of the one named, and "    \
    "waits\n"                                                                                      \
    "until that is done."

static const Syntax pause_syntax = {
    "federation pause [NAME]", "Holds a managed federation." TO_THE_MANAGER, NULL, {ORDER_OPTIONS}};

static const Syntax resume_syntax = {"federation resume [NAME]",
                                     "Lets a paused federation go on." TO_THE_MANAGER,
                                     NULL,
                                     {ORDER_OPTIONS}};

static const Syntax stop_syntax = {
    "federation stop [NAME]",
    "Ends a managed federation. The results so far are kept, and marked as partial." TO_THE_MANAGER,
    NULL,
    {ORDER_OPTIONS}};

static const Syntax save_syntax = {"federation save FILE",
                                   "Saves a running federation in a new file, and lets it go on. "
                                   "`orrery federation restore FILE`\n"
                                   "replays it to that point.",
                                   "the file",
                                   {ORDER_OPTIONS}};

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

static bool find_only_federation(OrrHla *hla, char **name, OrrError *error) {
    OrrHlaCallback report = {0};
    if (!orr_hla_list_federations(hla) || !orr_hla_next(hla, ANSWER_SECONDS, &report)) {
        *error = *orr_hla_error(hla);
        return false;
    }
    size_t count = 0;
    const char *last = "";
    for (size_t i = 0; i < report.row_count; i++) {
        if (strstr(report.rows[i].name, ORR_SIDE_FEDERATION)) continue;
        last = report.rows[i].name;
        count++;
    }
    if (count != 1) {
        return orr_error_set(error, ORR_ERROR_INPUT, (OrrPlace){0}, "%s",
                             count ? "the RTI has several federations; name one of those that "
                                     "`orrery federation list` shows"
                                   : "the RTI has no federation; start the sites first");
    }
    *name = strdup(last);
    return *name || fail_memory(error);
}

/* `found` is left for the caller to free. */
static bool choose_federation(OrrFederationOptions *options, char **found, OrrError *error) {
    if (options->name) return true;
    OrrHla *hla = orr_hla_connect(&(OrrHlaOptions){options->address, options->password,
                                                   options->trusted, .timeout = ANSWER_SECONDS},
                                  error);
    bool chosen = hla && find_only_federation(hla, found, error);
    orr_hla_disconnect(hla, NULL);
    options->name = *found;
    return chosen;
}

/* With a `path` it saves. */
static int tell_manager(const Arguments *arguments, OrrFederationOrder order, const char *path) {
    Federating federating = {0};
    OrrFederationOptions *options = &federating.options;
    OrrError error;
    char *found = NULL;
    char *answer = NULL;
    bool ready = federating_connection(&federating, arguments, NULL, &error) &&
                 (path || read_federation_name(arguments, &options->name, &error));
    if (ready && choose_federation(options, &found, &error)) {
        answer = path ? orr_federation_save(options, path, &error)
                      : orr_federation_order(options, order, &error);
    }
    free(found);
    if (!answer) return report_error(&error);
    json_t *status = json_loads(answer, 0, NULL);
    free(answer);
    if (arguments->given[OPTION_JSON]) return print_json(status);
    if (path) {
        json_object_set_new(status, "state", json_string("saved"));
    }
    write_study_status(status);
    json_decref(status);
    return STATUS_DONE;
}

static int pause_it(const Arguments *arguments) {
    return tell_manager(arguments, ORR_FEDERATION_PAUSE, NULL);
}

static int resume_it(const Arguments *arguments) {
    return tell_manager(arguments, ORR_FEDERATION_RESUME, NULL);
}

static int stop_it(const Arguments *arguments) {
    return tell_manager(arguments, ORR_FEDERATION_STOP, NULL);
}

static int save_it(const Arguments *arguments) {
    const char *path = arguments->operand;
    if (access(path, F_OK) != 0) return tell_manager(arguments, ORR_FEDERATION_PAUSE, path);
    OrrError error;
    orr_error_set(&error, ORR_ERROR_INPUT, (OrrPlace){path},
                  "this file is there already; name a new one");
    return report_error(&error);
}

const Command federation_pause = {"pause", "hold a managed federation", &pause_syntax, pause_it};
const Command federation_resume = {"resume", "let it go on", &resume_syntax, resume_it};
const Command federation_stop = {"stop", "end it, and keep the results so far", &stop_syntax,
                                 stop_it};
const Command federation_save = {"save", "save it in a file", &save_syntax, save_it};
