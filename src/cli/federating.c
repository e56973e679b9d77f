/* orrery run --rti, and orrery federation run, manage and restore. */
#include "cli/federating.h"

#include "cli/commands.h"
#include "cli/terminal.h"

#include <string.h>

#define RESULTS OPTION_OUT, OPTION_REPLACE, OPTION_JSON
#define SITES                                                                                      \
    OPTION_WORKERS, OPTION_SYNC, OPTION_MEMORY, OPTION_PROFILE, OPTION_REALTIME, OPTION_SPEED,     \
        OPTION_OFFLINE, OPTION_LIVE, OPTION_LISTEN, OPTION_PAUSED, OPTION_ALLOW_ORIGIN,            \
        OPTION_PATIENCE, OPTION_RUNS_AT_ONCE

static const Syntax host_syntax = {
    "federation run FILE",
    "Runs a scenario as a federation on this machine: an RTI on a free port, the simulation\n"
    "manager, and a process for each entity. The result is that of `orrery run`.",
    SCENARIO_FILE,
    {OPTION_SET, OPTION_SEED, OPTION_REPLICATIONS, OPTION_UNTIL, RESULTS, SITES, OPTION_REPLAY,
     OPTION_PDUS_IN, OPTION_PDUS_OUT, OPTION_HELP}};

static const Syntax restore_syntax = {
    "federation restore SAVE",
    "Runs a saved federation on this machine. It replays the study up to the save, checks each\n"
    "site's digest there, and goes on. Sites that run apart take `--replay SAVE` instead.",
    "the save",
    {RESULTS, SITES, OPTION_HELP}};

static const Syntax manager_syntax = {
    "federation manage [FILE]",
    "Is the simulation manager alone: waits for the federates, steps them through the study, and\n"
    "writes the merged result. It needs only the federation's name, or the file that the sites\n"
    "share. Start it before them, or them with --site-only.",
    NULL,
    {OPTION_FEDERATION, OPTION_AWAIT, OPTION_RTI, OPTION_PASSWORD_FILE, OPTION_TRUST,
     OPTION_PATIENCE, RESULTS, OPTION_HELP}};

static const double least_patience = 0.1;

static bool read_role(Federating *federating, const Arguments *arguments, OrrError *error) {
    const bool *given = arguments->given;
    if (given[OPTION_FEDERATE] && !*arguments->texts[OPTION_FEDERATE])
        return REFUSE(error, "--federate is empty; name the entities that run here");
    if (given[OPTION_SITE_ONLY] && !given[OPTION_FEDERATE])
        return REFUSE(error, "--site-only is for a site; add --federate");
    if (given[OPTION_RUNS_AT_ONCE] && !given[OPTION_FEDERATE])
        return REFUSE(error, "--runs-at-once is for a site; add --federate, or use --workers");
    if (given[OPTION_SITE_ONLY] && (given[OPTION_OUT] || given[OPTION_JSON]))
        return REFUSE(error, "with --site-only there is no result here; ask the manager for it");
    if (given[OPTION_FEDERATE] || given[OPTION_RTI]) {
        federating->role = given[OPTION_FEDERATE] ? ROLE_SITE : ROLE_VISITOR;
        return true;
    }
    return arguments_lack(arguments, OPTIONS(OPTION_FEDERATION, CONNECTION, OPTION_PATIENCE),
                          "a federate; add --rti HOST:PORT", error);
}

/* To restore is to host the saved scenario, with the save as the log to replay. */
static bool take_save(Federating *federating, Arguments *arguments, OrrError *error) {
    federating->role = ROLE_HOST;
    arguments->given[OPTION_REPLAY] = true;
    arguments->texts[OPTION_REPLAY] = arguments->operand;
    arguments->operand = orr_federation_saved_scenario(arguments->operand, error);
    return arguments->operand;
}

bool federating_read(Federating *federating, Arguments *arguments, bool has_ranks,
                     OrrError *error) {
    if (federating->role == ROLE_ALONE && !read_role(federating, arguments, error)) return false;
    if (federating->role == ROLE_ALONE) return true;
    if (has_ranks)
        return REFUSE(error, "a federate is one process; use --workers in place of mpiexec");
    if (federating->role == ROLE_RESTORER && !take_save(federating, arguments, error)) return false;
    if (federating->role == ROLE_MANAGER && !arguments->operand &&
        !arguments->given[OPTION_FEDERATION])
        return REFUSE(error, "which federation? Give its scenario file, or --federation NAME");
    if (federating->role != ROLE_VISITOR)
        arguments->scenario.federate =
            federating->role == ROLE_SITE ? arguments->texts[OPTION_FEDERATE] : "";
    double *patience = &federating->options.patience;
    return arguments_whole(arguments, OPTION_RUNS_AT_ONCE, 1, ORR_MAX_RUNS_AT_ONCE,
                           &federating->options.runs_at_once, error) &&
           arguments_duration(arguments, OPTION_PATIENCE, patience, error) &&
           (!arguments->given[OPTION_PATIENCE] || *patience >= least_patience ||
            REFUSE(error, "--patience is too short for any network; give 0.1s or more"));
}

bool federating_connection(Federating *federating, const Arguments *arguments,
                           const OrrScenario *scenario, OrrError *error) {
    char *const *texts = arguments->texts;
    const OrrSites *sites = scenario ? orr_scenario_sites(scenario) : &(OrrSites){0};
    const char *address = texts[OPTION_RTI];
    bool secure = address && strncmp(address, "tls://", strlen("tls://")) == 0;
    const char *file =
        texts[OPTION_PASSWORD_FILE] ? texts[OPTION_PASSWORD_FILE] : sites->password_file;
    OrrFederationOptions *options = &federating->options;
    options->address = address;
    options->password = file ? federating->password.text : NULL;
    options->trusted = texts[OPTION_TRUST] || !secure ? texts[OPTION_TRUST] : sites->trust;
    options->name = texts[OPTION_FEDERATION];
    options->awaited = texts[OPTION_AWAIT];
    return orr_read_password(file, &federating->password, error);
}

bool federating_join(Federating *federating, const Arguments *arguments, OrrError *error) {
    OrrFederationOptions *options = &federating->options;
    Role role = federating->role;

    /* What came from the others is in the log. */
    bool replays = arguments->given[OPTION_REPLAY];
    if (role == ROLE_ALONE || (role == ROLE_VISITOR && replays)) return true;
    if (role == ROLE_HOST) {
        if (!federating_host(federating, arguments, error)) return false;
    } else if (!federating_connection(federating, arguments, options->scenario, error)) {
        return false;
    }
    if (role == ROLE_VISITOR) return orr_federation_visit(options, error);
    if (role != ROLE_SITE) options->study = NULL;
    federating->federation = orr_federation_join(options, error);
    return federating->federation != NULL;
}

void federating_free(Federating *federating) {
    orr_federation_destroy(federating->federation);
    orr_hosting_wait(federating->hosting, true);
    orr_view_stop(federating->view);
    orr_hosting_destroy(federating->hosting);
}

static int host(const Syntax *syntax, int argc, const char **argv) {
    return run_in_role(syntax, ROLE_HOST, argc, argv);
}

static int manage(const Syntax *syntax, int argc, const char **argv) {
    return run_in_role(syntax, ROLE_MANAGER, argc, argv);
}

static int restore(const Syntax *syntax, int argc, const char **argv) {
    return run_in_role(syntax, ROLE_RESTORER, argc, argv);
}

const Command federation_run = {"run", "run a scenario as a federation on this machine",
                                &host_syntax, .start = host};
const Command federation_manage = {"manage",
                                   "be the simulation manager of sites that run elsewhere",
                                   &manager_syntax, .start = manage};
const Command federation_restore = {"restore", "replay a save, and go on from there",
                                    &restore_syntax, .start = restore};
