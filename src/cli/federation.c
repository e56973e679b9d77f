/* orrery federation, and its list and status. */
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/terminal.h"

#include <stdlib.h>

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

static int inspect(const Arguments *arguments, bool with_times) {
    OrrError error;
    Federating federating = {0};
    bool read = federating_connection(&federating, arguments, NULL, &error) &&
                read_federation_name(arguments, &federating.options.name, &error);
    char *answer = read ? orr_federation_list(&federating.options, with_times, &error) : NULL;
    if (!answer) return report_error(&error);
    json_t *listing = json_loads(answer, 0, NULL);
    free(answer);
    if (!listing || arguments->given[OPTION_JSON]) return print_json(listing);
    write_federations(json_object_get(listing, "federations"), with_times);
    json_decref(listing);
    return STATUS_DONE;
}

static int show_list(const Arguments *arguments) { return inspect(arguments, false); }
static int show_status(const Arguments *arguments) { return inspect(arguments, true); }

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
