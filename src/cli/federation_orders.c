/* orrery federation pause, resume, stop and save. */
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <unistd.h>

#define ORDER_OPTIONS OPTION_FEDERATION, CONNECTION, OPTION_JSON, OPTION_HELP
#define TO_THE_MANAGER                                                                             \
    "\nIt tells the simulation manager of the RTI's only federation, or of the one named,\n"       \
    "and waits until that is done."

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

/* With a `path` it saves. */
static int tell_manager(const Arguments *arguments, OrrFederationOrder order, const char *path) {
    Federating federating = {0};
    OrrFederationOptions *options = &federating.options;
    OrrError error;
    char *found = NULL;
    char *answer = NULL;
    bool ready = federating_connection(&federating, arguments, NULL, &error) &&
                 (path || read_federation_name(arguments, &options->name, &error));
    if (ready && !options->name) options->name = found = orr_federation_find(options, &error);
    if (ready && options->name) {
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
    fail_exists(&error, path, false);
    return report_error(&error);
}

const Command federation_pause = {"pause", "hold a managed federation", &pause_syntax, pause_it};
const Command federation_resume = {"resume", "let it go on", &resume_syntax, resume_it};
const Command federation_stop = {"stop", "end it, and keep the results so far", &stop_syntax,
                                 stop_it};
const Command federation_save = {"save", "save it in a file", &save_syntax, save_it};
