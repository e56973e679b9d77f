/* orrery check. */
#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/terminal.h"

#include <orrery/federation.h>

static const Syntax syntax = {
    "check FILE",
    "Validates a scenario and all its variants. Then runs its start sequentially, and again\n"
    "under forced rollbacks, and compares the digests. Requirements are read but not judged.\n"
    "Exit status: 0 passed, 1 the digests differ or the model fails, 2 bad input.",
    SCENARIO_FILE,
    {OPTION_SET, OPTION_SEED, OPTION_REPLICATIONS, OPTION_UNTIL, OPTION_WORKERS, OPTION_MEMORY,
     OPTION_HELP}};

static int report(const OrrCheck *check) {
    orr_write_check(stdout, check);
    if (check->finding == ORR_CHECK_MODEL_ERROR) return report_error(&check->reference->error);
    bool passed = check->finding == ORR_CHECK_PASSED || check->finding == ORR_CHECK_IRREVERSIBLE;
    return passed ? STATUS_DONE : STATUS_FAILED;
}

static int check_scenario(const Arguments *arguments) {
    OrrStudyOptions options = arguments->study;
    options.on_thread = watch_thread;
    catch_crashes(arguments->operand);
    OrrError error;
    OrrScenario *scenario = orr_scenario_load(arguments->operand, &arguments->scenario, &error);
    OrrStudy *study = scenario ? orr_study_from_scenario(scenario, &error) : NULL;
    if (study) orr_write_warnings(stderr, orr_study_warnings(study));
    bool fits = study && orr_check_shared_objects(scenario, study, &error);
    OrrCheck *check = fits ? orr_study_check(study, &options, &error) : NULL;
    int status = check ? report(check) : report_error(&error);
    orr_check_destroy(check);
    orr_study_destroy(study);
    orr_scenario_destroy(scenario);
    return status;
}

const Command command_check = {"check",
                               "validate a scenario, and test that its model survives rollback",
                               &syntax, check_scenario};
