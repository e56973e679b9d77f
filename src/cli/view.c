/* orrery view. */
#include "cli/commands.h"
#include "cli/hla.h"
#include "cli/live.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <string.h>
#include <sys/stat.h>

#define OF_FEDERATIONS OPTION_RTI, OPTION_FEDERATION, OPTION_PASSWORD_FILE, OPTION_TRUST
#define OF_NETWORKS OPTION_VIEW_DIS, OPTION_DIS_TO, OPTION_DIS_INTERFACE, OPTION_DIS_HOPS
#define OF_PDUS OPTION_DIS_EXERCISE, OPTION_DIS_ENTITY, OPTION_DIS_NAMES

typedef enum Subject { RESULTS, FEDERATION, NETWORK, CAPTURE } Subject;

static const Syntax syntax = {
    "view [RESULTS | CAPTURE]",
    "Serves a page that plays back a results folder, by default the newest in results/, or a\n"
    "capture of DIS, until Ctrl-C. Open the address that it prints. With --rti or\n"
    "--federation it shows a federation, and with --dis an exercise.",
    NULL,
    {OPTION_VARIANT, OF_FEDERATIONS, OF_NETWORKS, OPTION_DIS_PORT, OF_PDUS, OPTION_LISTEN,
     OPTION_ALLOW_ORIGIN, OPTION_HELP}};

/* Results are a folder, or one of its files. A scenario gets their advice too. */
static bool is_capture(const Arguments *arguments) {
    static const char *const others[] = {".sqlite", ".html", ".csv", ".yaml", ".yml", NULL};
    const char *path = arguments->operand;
    struct stat status;
    if (stat(path, &status) != 0)
        return arguments_any(arguments, OPTIONS(OPTION_DIS_PORT, OF_PDUS));
    const char *extension = strrchr(path, '.');
    for (const char *const *other = others; extension && *other; other++) {
        if (strcmp(extension, *other) == 0) return false;
    }
    return !S_ISDIR(status.st_mode);
}

static bool read_subject(const Arguments *arguments, Subject *subject, OrrError *error) {
    bool federation = arguments->given[OPTION_RTI] || arguments->given[OPTION_FEDERATION];
    bool network = arguments->given[OPTION_VIEW_DIS];
    *subject = federation ? FEDERATION : network ? NETWORK : RESULTS;
    if (federation + network + (arguments->operand != NULL) > 1)
        return REFUSE(error, "a page shows one thing; give a file, a federation or --dis");
    if (arguments->operand && is_capture(arguments)) *subject = CAPTURE;
    return true;
}

static bool check_options(const Arguments *arguments, Subject subject, OrrError *error) {
    return (subject == RESULTS ||
            arguments_lack(arguments, OPTIONS(OPTION_VARIANT), "results; leave it out", error)) &&
           (subject == FEDERATION || arguments_lack(arguments, OPTIONS(OF_FEDERATIONS),
                                                    "a federation; add --rti HOST:PORT", error)) &&
           (subject == NETWORK ||
            arguments_lack(arguments, OPTIONS(OF_NETWORKS),
                           "an exercise on the network; add --dis HOST:PORT", error)) &&
           (subject == CAPTURE ||
            arguments_lack(arguments, OPTIONS(OPTION_DIS_PORT),
                           "a capture; the page's port is set by --listen", error)) &&
           (subject == NETWORK || subject == CAPTURE ||
            arguments_lack(arguments, OPTIONS(OF_PDUS), "DIS; give a capture, or --dis HOST:PORT",
                           error));
}

static bool view_federation(const Arguments *arguments, const OrrLiveOptions *options,
                            OrrError *error) {
    OrrPassword password;
    OrrHlaOptions connection;
    return read_connection(arguments, &password, &connection, error) &&
           orr_view_federation(&connection, arguments->texts[OPTION_FEDERATION], options, error);
}

static int view(const Arguments *arguments) {
    OrrError error;
    Subject subject;
    if (!read_subject(arguments, &subject, &error) || !check_options(arguments, subject, &error))
        return report_error(&error);
    OrrLiveOptions options = live_options(arguments);
    catch_interruptions();
    if (subject == NETWORK || subject == CAPTURE) return view_exercise(arguments, &options);
    bool served = subject == FEDERATION
                      ? view_federation(arguments, &options, &error)
                      : orr_view_results(arguments->operand, arguments->texts[OPTION_VARIANT],
                                         &options, &error);
    return served ? STATUS_DONE : report_error(&error);
}

const Command command_view = {"view", "watch a result, a federation or a DIS exercise in a browser",
                              &syntax, view};
