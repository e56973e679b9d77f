/* orrery run. Under mpiexec every rank takes each step, and rank 0 alone prints and writes. */
#include "cli/commands.h"
#include "cli/federating.h"
#include "cli/live.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <orrery/cluster.h>
#include <orrery/exercise_link.h>
#include <orrery/pilot.h>

#include <signal.h>

static const Syntax run_syntax = {
    "run FILE",
    "Runs a scenario on every core, prints a summary and writes a results folder.\n"
    "Under mpiexec the ranks share the work. With --rti it is an HLA federate.\n"
    "Ctrl-C keeps the results so far.\n"
    "Exit status: 0 done, 1 a requirement or the model fails, 2 bad input.",
    SCENARIO_FILE,
    {OPTION_SET,          OPTION_SEED,          OPTION_REPLICATIONS, OPTION_UNTIL,
     OPTION_WORKERS,      OPTION_SYNC,          OPTION_MEMORY,       OPTION_OUT,
     OPTION_REPLACE,      OPTION_JSON,          OPTION_PROFILE,      OPTION_REALTIME,
     OPTION_SPEED,        OPTION_REPLAY,        OPTION_OFFLINE,      OPTION_PDUS_IN,
     OPTION_PDUS_OUT,     OPTION_LIVE,          OPTION_LISTEN,       OPTION_PAUSED,
     OPTION_ALLOW_ORIGIN, OPTION_RTI,           OPTION_FEDERATE,     OPTION_FEDERATION,
     OPTION_SITE_ONLY,    OPTION_PASSWORD_FILE, OPTION_TRUST,        OPTION_PATIENCE,
     OPTION_RUNS_AT_ONCE, OPTION_HELP}};

typedef struct Session {
    OrrCluster *cluster;
    bool leads; /* rank 0, or the only process */
    Arguments arguments;
    OrrPilot *pilot;
    OrrLive *live; /* NULL unless it is watched here */
    Federating federating;
    OrrScenario *scenario; /* NULL for a manager that is given no file */
    OrrStudy *study;       /* NULL for any manager */
    OrrResults *results;   /* NULL if none are written here */
    bool unwritable;       /* and `error` says why */
    bool printed;
    ProgressBar bar;
    OrrError error;
} Session;

static void on_entry(void *user, const OrrEntry *entry) {
    Session *session = user;
    if (entry->kind == ORR_ENTRY_LINE) {
        progress_erase(&session->bar);
        fprintf(session->arguments.given[OPTION_JSON] ? stderr : stdout, "%s\n", entry->text);
        session->printed = true;
    }
    if (!session->results || session->unwritable) return;
    session->unwritable = !orr_results_add(session->results, entry, &session->error);
}

static bool on_progress(void *user, const OrrStudyProgress *progress) {
    Session *session = user;
    if (session->printed) fflush(stdout);
    if (session->leads) progress_draw(&session->bar, progress);
    return !interruption() && !session->unwritable &&
           orr_hosting_is_sound(session->federating.hosting);
}

static void on_notice(void *user, const char *line) {
    Session *session = user;
    progress_erase(&session->bar);
    write_foreign(stderr, line);
    fputc('\n', stderr);
}

/* Otherwise the runs are made by other processes. */
static bool runs_here(const Session *session) { return session->federating.role <= ROLE_SITE; }

static bool make_pilot(Session *session) {
    Arguments *arguments = &session->arguments;
    OrrPilotOptions options = {.speed = arguments->given[OPTION_REALTIME],
                               .paused = arguments->given[OPTION_PAUSED],
                               .replay = arguments->texts[OPTION_REPLAY],
                               .overrides = &arguments->scenario};
    if (!arguments_speed(arguments, OPTION_SPEED, &options.speed, &session->error)) return false;
    session->pilot = orr_pilot_create(&options, &session->error);
    return session->pilot != NULL;
}

static void show_packet(void *user, const OrrDisPacket *packet) {
    orr_live_hear(((Session *)user)->live, packet->bytes, packet->size);
}

static bool join_exercise(Session *session) {
    const Arguments *arguments = &session->arguments;
    OrrExerciseOptions options = {.offline = arguments->given[OPTION_OFFLINE],
                                  .has_pace = arguments->given[OPTION_REALTIME] ||
                                              arguments->given[OPTION_SPEED],
                                  .play = arguments->texts[OPTION_PDUS_IN],
                                  .record = arguments->texts[OPTION_PDUS_OUT],
                                  .replace = arguments->given[OPTION_REPLACE],
                                  .on_notice = on_notice,
                                  .on_packet = show_packet,
                                  .user = session};
    return orr_exercise_attach(session->pilot, session->study, &options, &session->error);
}

/* Whatever takes part in the run from outside. */
static bool add_peers(Session *session) {
    OrrFederationOptions *options = &session->federating.options;
    options->scenario = session->scenario;
    options->study = session->study;
    options->pilot = session->pilot;
    options->on_notice = on_notice;
    options->user = session;
    return (!runs_here(session) ||
            (join_exercise(session) &&
             attach_live(&session->arguments, session->pilot, orr_scenario_name(session->scenario),
                         &session->live, &session->error))) &&
           federating_join(&session->federating, &session->arguments, &session->error);
}

/* Collective. A run that nothing steers keeps its pilot out of the way. */
static bool is_steered(Session *session) {
    OrrPilotStatus status = orr_pilot_status(session->pilot);
    bool steered = status.peer_count > 0 || status.speed > 0 || status.replaying;
    return !orr_cluster_agree(session->cluster, !steered, &(OrrError){0});
}

static bool load(Session *session) {
    const Arguments *arguments = &session->arguments;
    if (!make_pilot(session)) return false;
    if (!arguments->operand) return true;
    catch_crashes(arguments->operand);

    /* A host checks the whole, so that a fault is told once and not by every site. */
    OrrScenarioOptions overrides = *orr_pilot_overrides(session->pilot);
    if (session->federating.role == ROLE_HOST) overrides.federate = NULL;
    session->scenario = orr_scenario_load(arguments->operand, &overrides, &session->error);
    if (!session->scenario || session->federating.role == ROLE_MANAGER) return session->scenario;
    session->study = orr_study_from_scenario(session->scenario, &session->error);
    return session->study != NULL;
}

static bool writes_results(const Arguments *arguments) {
    if (arguments->given[OPTION_SITE_ONLY]) return false;
    return !arguments->given[OPTION_JSON] || arguments->given[OPTION_OUT];
}

static bool begin_results(Session *session) {
    const Arguments *arguments = &session->arguments;
    catch_interruptions();
    if (!session->leads || !writes_results(arguments)) return true;
    const OrrScenario *scenario = session->scenario;
    OrrResultsOptions options = {.path = arguments->texts[OPTION_OUT],
                                 .replace = arguments->given[OPTION_REPLACE],
                                 .name = scenario ? orr_scenario_name(scenario)
                                                  : arguments->texts[OPTION_FEDERATION],
                                 .source = scenario ? orr_scenario_source(scenario) : NULL,
                                 .overrides = orr_pilot_overrides(session->pilot)};
    session->results = orr_results_begin(&options, &session->error);
    guard_results(session->results);
    return session->results != NULL;
}

static void write_lag(const Session *session) {
    OrrPilotStatus status = orr_pilot_status(session->pilot);
    if (status.speed == 0 || !runs_here(session)) return;
    const char *site = session->arguments.texts[OPTION_FEDERATE];
    fprintf(session->arguments.given[OPTION_JSON] ? stderr : stdout,
            "\n%s%sPaced at %g times real time. The lag was %s at most, and %s at the end.\n",
            site ? site : "", site ? ": " : "", status.speed,
            orr_quantity_text(status.worst_lag, "s").text, orr_quantity_text(status.lag, "s").text);
}

static bool print(const Session *session, const OrrStudyResult *result, OrrError *error) {
    if (session->arguments.given[OPTION_JSON]) {
        /* A sweep writes megabytes, and each write to a pipe wakes its reader. */
        static char buffer[64 * 1024];
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
        write_lag(session);
        return orr_write_json(stdout, result, error);
    }
    if (session->printed) putchar('\n');
    if (!orr_write_summary(stdout, result, wants_colour(stdout), error)) return false;
    write_lag(session);
    if (session->unwritable) return true;
    const char *path = orr_results_path(session->results);
    printf("\nResults are in %s\nThe report is %s/report.html\n", path, path);
    return true;
}

static bool keep_inputs(Session *session) {
    const OrrFederation *federation = session->federating.federation;
    if (!session->arguments.study.steering && !federation) return true;
    FILE *log = orr_results_input_log(session->results, &session->error);
    if (log && federation) orr_federation_write_log(federation, log);
    return log && (federation || orr_pilot_write_log(session->pilot, log, &session->error));
}

/* What could not be written is still printed. */
static bool publish(Session *session, const OrrStudyResult *result) {
    if (session->results && !session->unwritable) {
        session->unwritable =
            !keep_inputs(session) || !orr_results_commit(session->results, result, &session->error);
    }
    bool printed = print(session, result, &session->error);
    fflush(stdout);
    orr_write_model_errors(stderr, result);
    return printed && !session->unwritable;
}

static bool agree(Session *session, bool ok) {
    return orr_cluster_agree(session->cluster, ok, &session->error);
}

static int fail(const Session *session) {
    return session->leads ? report_error(&session->error) : STATUS_BAD_INPUT;
}

/* Ranks cannot tell which signal interrupted another, and must all give one status. */
static int status_of(Session *session, const OrrStudyResult *result) {
    const OrrFederation *federation = session->federating.federation;
    const OrrError *failure =
        federation ? orr_federation_failure(federation) : orr_pilot_failure(session->pilot);
    if (failure) session->error = *failure;
    if (!agree(session, !failure)) {
        fail(session);
        return session->error.kind == ORR_ERROR_INPUT ? STATUS_BAD_INPUT : STATUS_FAILED;
    }
    bool as_logged =
        session->arguments.given[OPTION_REPLAY] && !federation && agree(session, !interruption());
    int signal = session->cluster || !interruption() ? SIGINT : interruption();
    if (result->partial) return as_logged ? STATUS_DONE : STATUS_SIGNAL + signal;
    return result->failed ? STATUS_FAILED : STATUS_DONE;
}

/* A federation that has not begun may just have been interrupted. */
static int fail_to_begin(Session *session) {
    const char *killed = interruption() ? NULL : orr_hosting_killed(session->federating.hosting);
    int worst =
        orr_hosting_wait(session->federating.hosting, session->error.kind == ORR_ERROR_NONE);
    if (session->error.kind != ORR_ERROR_NONE) return fail(session);
    if (killed) fprintf(stderr, "orrery: the federate '%s' was killed before the start\n", killed);
    return worst && !interruption() ? worst
                                    : STATUS_SIGNAL + (interruption() ? interruption() : SIGINT);
}

static int serve_as_site(Session *session, OrrStudyOptions *options) {
    bool served = orr_federation_serve(session->federating.federation, options, &session->error);
    write_lag(session);
    if (served) return interruption() ? STATUS_SIGNAL + interruption() : STATUS_DONE;
    if (session->error.kind != ORR_ERROR_SYSTEM) return fail_to_begin(session);
    report_error(&session->error);
    return STATUS_FAILED;
}

static int run_study(Session *session) {
    OrrFederation *federation = session->federating.federation;
    OrrStudyOptions options = session->arguments.study;
    options.user = session;
    options.on_entry = on_entry;
    options.on_progress = on_progress;
    options.on_thread = watch_thread;
    if (session->arguments.given[OPTION_SITE_ONLY]) return serve_as_site(session, &options);
    session->bar = progress_begin();
    OrrStudyResult *result = federation ? orr_federation_run(federation, &options, &session->error)
                                        : orr_study_run(session->study, &options, &session->error);

    /* Ctrl-C has left a note in the bar's place. */
    if (interruption() == SIGINT) session->bar.visible = session->bar.enabled;
    progress_erase(&session->bar);
    if (!result) return federation ? fail_to_begin(session) : fail(session);
    int of_sites = orr_hosting_wait(session->federating.hosting, false);
    bool published = agree(session, !session->leads || publish(session, result));
    int status = published ? status_of(session, result) : fail(session);
    if (of_sites > status) status = of_sites;
    bool written = session->results && !session->unwritable;
    conclude_live(session->live, result, written ? orr_results_path(session->results) : NULL);
    orr_study_result_destroy(result);
    return status;
}

static int run_session(Session *session, const Syntax *syntax, int argc, const char **argv) {
    Arguments *arguments = &session->arguments;
    if (!agree(session, arguments_read(arguments, syntax, argc, argv, &session->error))) {
        return fail(session);
    }
    if (arguments->given[OPTION_HELP]) {
        if (session->leads) write_usage(syntax);
        return STATUS_DONE;
    }
    bool suits =
        federating_read(&session->federating, arguments, session->cluster, &session->error) &&
        check_live_options(arguments, &session->error);
    if (!agree(session, suits && load(session))) return fail(session);
    arguments->study.cluster = session->cluster;
    arguments->study.detail = writes_results(arguments);
    if (!orr_study_match_ranks(session->study, orr_pilot_overrides(session->pilot),
                               &arguments->study, &session->error)) {
        return fail(session);
    }
    if (!agree(session, begin_results(session))) return fail(session);
    if (session->leads && session->study && !arguments->given[OPTION_SITE_ONLY])
        orr_write_warnings(stderr, orr_study_warnings(session->study));
    if (!agree(session, !session->leads || add_peers(session))) return fail(session);
    if (is_steered(session)) arguments->study.steering = orr_pilot_steering(session->pilot);
    return run_study(session);
}

int run_in_role(const Syntax *syntax, Role role, int argc, const char **argv) {
    Session session = {.federating.role = role};
    if (!orr_cluster_join(&session.cluster, &session.error)) return report_error(&session.error);
    session.leads = !session.cluster || session.cluster->rank == 0;
    int status = run_session(&session, syntax, argc, argv);
    guard_results(NULL);
    orr_pilot_destroy(session.pilot);
    orr_live_destroy(session.live);
    federating_free(&session.federating);
    orr_results_destroy(session.results);
    orr_study_destroy(session.study);
    orr_scenario_destroy(session.scenario);
    arguments_free(&session.arguments);
    orr_cluster_leave(session.cluster);
    return status;
}

static int run_alone(const Syntax *syntax, int argc, const char **argv) {
    return run_in_role(syntax, ROLE_ALONE, argc, argv);
}

const Command command_run = {"run", "run a scenario, print a summary and write the results",
                             &run_syntax, .start = run_alone};
