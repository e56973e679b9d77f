/* orrery rti. */
#include "cli/commands.h"
#include "cli/hla.h"
#include "cli/terminal.h"

#include <orrery/rti.h>

#include <signal.h>
#include <sys/resource.h>

static const Syntax syntax = {
    "rti",
    "Serves HLA federations over the HLA 4 Federate Protocol, until it is interrupted.\n"
    "It listens on 127.0.0.1:15164 unless told otherwise. --listen takes several addresses with\n"
    "commas between them, each perhaps after tls://, ws:// or wss://.",
    NULL,
    {OPTION_LISTEN, OPTION_PASSWORD_FILE, OPTION_OPEN, OPTION_CERTIFICATE, OPTION_KEY, OPTION_SAVES,
     OPTION_RESUME_GRACE, OPTION_STALL_LIMIT, OPTION_MAX_FRAME, OPTION_MAX_WAITING, OPTION_HELP}};

static bool read_options(const Arguments *arguments, OrrRtiOptions *options, OrrPassword *password,
                         OrrError *error) {
    if (arguments->operand) {
        return REFUSE(error, "'%.100s' is left over; an address goes after --listen",
                      arguments->operand);
    }
    *options =
        (OrrRtiOptions){.listen = arguments->texts[OPTION_LISTEN],
                        .certificate = arguments->texts[OPTION_CERTIFICATE],
                        .key = arguments->texts[OPTION_KEY],
                        .password = arguments->given[OPTION_PASSWORD_FILE] ? password->text : NULL,
                        .open_to_anyone = arguments->given[OPTION_OPEN],
                        .save_folder = arguments->texts[OPTION_SAVES],
                        .log = write_log_line};
    bool read = orr_read_password(arguments->texts[OPTION_PASSWORD_FILE], password, error) &&
                arguments_duration(arguments, OPTION_RESUME_GRACE, &options->resume_grace, error) &&
                arguments_period(arguments, OPTION_STALL_LIMIT, &options->stall_limit, error) &&
                arguments_size(arguments, OPTION_MAX_FRAME, &options->max_frame, error) &&
                arguments_size(arguments, OPTION_MAX_WAITING, &options->max_waiting, error);
    if (arguments->given[OPTION_RESUME_GRACE] && options->resume_grace == 0)
        options->resume_grace = -1;
    return read;
}

/* Each federate takes a descriptor, and the usual soft limit is 1,024. */
static void allow_many_files(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static int serve(const Arguments *arguments) {
    OrrError error;
    OrrRtiOptions options;
    OrrPassword password;
    if (!read_options(arguments, &options, &password, &error)) return report_error(&error);
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);
    setvbuf(stderr, NULL, _IOLBF, 0);
    allow_many_files();
    OrrRti *rti = orr_rti_start(&options, &error);
    if (!rti) return report_error(&error);
    for (size_t i = 0; orr_rti_address(rti, i); i++)
        printf("Listening on %s\n", orr_rti_address(rti, i));
    fflush(stdout);
    sigwait(&endings, &(int){0});
    orr_rti_stop(rti);
    return STATUS_DONE;
}

const Command command_rti = {"rti", "serve HLA federations", &syntax, serve};
