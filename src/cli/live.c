#include "cli/live.h"

#include "cli/signals.h"
#include "cli/terminal.h"

#include <unistd.h>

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

bool check_live_options(const Arguments *arguments, OrrError *error) {
    return arguments->given[OPTION_LIVE] ||
           arguments_lack(arguments, OPTIONS(OPTION_LISTEN, OPTION_PAUSED, OPTION_ALLOW_ORIGIN),
                          "a run that is watched; add --live", error);
}

bool attach_live(const Arguments *arguments, OrrPilot *pilot, const char *name, OrrLive **live,
                 OrrError *error) {
    if (!arguments->given[OPTION_LIVE]) return true;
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
