/* orrery trace. */
#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/terminal.h"

static const Syntax syntax = {
    "trace FILE NAME",
    "Repeats one replication and prints the history of the order or part of that name, such as\n"
    "SO-1042 or 'raw#17'. Give it the --set, --seed and --until of the run that you want to "
    "explain.\n"
    "Exit status: 0 done, 1 the model fails, 2 bad input or no such name.",
    SCENARIO_FILE,
    {OPTION_VARIANT, OPTION_REPLICATION, OPTION_SET, OPTION_SEED, OPTION_UNTIL, OPTION_MEMORY,
     OPTION_HELP},
    .second = "the name of an order or a part"};

static int print(const OrrTrace *trace) {
    OrrError error;
    if (!orr_write_trace(stdout, trace, wants_colour(stdout), &error)) return report_error(&error);
    fflush(stdout);
    return trace->error.kind ? report_error(&trace->error) : STATUS_DONE;
}

static int trace_name(const Arguments *arguments) {
    OrrStudyOptions options = arguments->study;
    options.on_thread = watch_thread;
    catch_crashes(arguments->operand);
    OrrTraceSpec spec = {arguments->second, arguments->texts[OPTION_VARIANT],
                         (uint32_t)arguments->replication};
    OrrError error;
    OrrScenario *scenario = orr_scenario_load(arguments->operand, &arguments->scenario, &error);
    OrrStudy *study = scenario ? orr_study_from_scenario(scenario, &error) : NULL;
    OrrTrace *trace = study ? orr_study_trace(study, &spec, &options, &error) : NULL;
    int status = trace ? print(trace) : report_error(&error);
    orr_trace_destroy(trace);
    orr_study_destroy(study);
    orr_scenario_destroy(scenario);
    return status;
}

const Command command_trace = {"trace", "print the history of one order or part", &syntax,
                               trace_name};
