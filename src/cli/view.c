/* orrery view, and what `orrery run --live` shares with it. */
#include "cli/view.h"

#include "cli/commands.h"
#include "cli/hla.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const Syntax syntax = {
    "view [RESULTS | CAPTURE]",
    "Serves a page that plays back a results folder, by default the newest in results/, or a\n"
    "capture of DIS, until Ctrl-C. Open the address that it prints. With --rti or\n"
    "--federation it shows a federation, and with --dis an exercise.",
    NULL,
    {OPTION_VARIANT, OPTION_RTI, OPTION_FEDERATION, OPTION_PASSWORD_FILE, OPTION_TRUST,
     OPTION_VIEW_DIS, OPTION_DIS_TO, OPTION_DIS_INTERFACE, OPTION_DIS_HOPS, OPTION_DIS_PORT,
     OPTION_DIS_EXERCISE, OPTION_DIS_ENTITY, OPTION_DIS_NAMES, OPTION_LISTEN, OPTION_ALLOW_ORIGIN,
     OPTION_HELP}};

static void print_address(void *stream, const OrrLive *live) {
    fprintf(stream, "Watch it at %s\n", orr_live_address(live));
    fflush(stream);
    if (!orr_live_is_exposed(live)) return;
    fputs("orrery: warning: other machines can reach this address, and what passes is not "
          "encrypted; on a network that you do not trust, use an SSH tunnel\n",
          stderr);
}

static bool goes_on(void *stream) {
    (void)stream;
    return !interruption();
}

OrrLiveOptions live_options(const Arguments *arguments) {
    return (OrrLiveOptions){.listen = arguments->texts[OPTION_LISTEN],
                            .origin = arguments->texts[OPTION_ALLOW_ORIGIN],
                            .user = arguments->given[OPTION_JSON] ? stderr : stdout,
                            .on_ready = print_address,
                            .goes_on = goes_on};
}

/* A program that reads the output waits for the end, and must not be kept waiting. */
static bool lingers(void) { return isatty(STDOUT_FILENO); }

bool attach_live(const Arguments *arguments, OrrPilot *pilot, const char *name, OrrLive **live,
                 OrrError *error) {
    if (!arguments->given[OPTION_LIVE]) {
        const char *stray = arguments->given[OPTION_LISTEN] ? "--listen" : NULL;
        if (arguments->given[OPTION_PAUSED]) stray = "--paused";
        if (arguments->given[OPTION_ALLOW_ORIGIN]) stray = "--allow-origin";
        return !stray || REFUSE(error, "%s is for a run that is watched; add --live", stray);
    }
    OrrLiveOptions options = live_options(arguments);
    options.lingers = lingers();

    const char *site = arguments->texts[OPTION_FEDERATE];
    char title[256];
    snprintf(title, sizeof title, "%s%s%s", site ? site : "", site ? " · " : "", name);

    /* The sites of `orrery federation run` share one output, and stdout is written line by line. */
    if (arguments->given[OPTION_SITE_ONLY]) printf("%s: ", site);
    *live = orr_live_attach(pilot, title, &options, error);
    return *live;
}

void conclude_live(OrrLive *live, const OrrStudyResult *result, const char *folder) {
    if (!live) return;
    if (lingers() && !interruption())
        fprintf(stderr, "\nYou can still watch it at %s until Ctrl-C.\n", orr_live_address(live));
    OrrError error;
    if (!orr_live_conclude(live, result, folder, &error)) report_error(&error);
}

static bool view_federation(const Arguments *arguments, const OrrLiveOptions *options,
                            OrrError *error) {
    char *const *texts = arguments->texts;
    if (arguments->operand || texts[OPTION_VARIANT]) {
        return REFUSE(error, "a page shows results or a federation; leave out one of them");
    }
    OrrPassword password;
    OrrHlaOptions connection;
    return read_connection(arguments, &password, &connection, error) &&
           orr_view_federation(&connection, texts[OPTION_FEDERATION], options, error);
}

/* Results are a folder, or one of its files. A scenario gets their advice too. */
static bool is_capture(const char *path) {
    static const char *const others[] = {".sqlite", ".html", ".csv", ".yaml", ".yml", NULL};
    struct stat status;
    if (!path || stat(path, &status) != 0 || S_ISDIR(status.st_mode)) return false;
    const char *extension = strrchr(path, '.');
    for (const char *const *other = others; extension && *other; other++) {
        if (strcmp(extension, *other) == 0) return false;
    }
    return true;
}

static int view(const Arguments *arguments) {
    OrrLiveOptions options = live_options(arguments);
    OrrError error;
    catch_interruptions();
    if (arguments->given[OPTION_RTI] || arguments->given[OPTION_FEDERATION])
        return view_federation(arguments, &options, &error) ? STATUS_DONE : report_error(&error);
    if (arguments->given[OPTION_VIEW_DIS] || is_capture(arguments->operand))
        return view_exercise(arguments, &options);
    bool served =
        orr_view_results(arguments->operand, arguments->texts[OPTION_VARIANT], &options, &error);
    return served ? STATUS_DONE : report_error(&error);
}

const Command command_view = {"view", "watch a result, a federation or a DIS exercise in a browser",
                              &syntax, view};
