/* orrery schema. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <orrery/builtin.h>

static const Syntax syntax = {
    "schema",
    "Prints a JSON Schema, with which editors complete and check scenarios.",
    NULL,
    {OPTION_SCENARIO, OPTION_HELP}};

static int write_schema(const Arguments *arguments) {
    OrrError error;
    if (arguments->operand) {
        return refuse("the command takes no file; for a scenario's own types, use --scenario '%s'",
                      arguments->operand);
    }
    const char *path = arguments->texts[OPTION_SCENARIO];
    OrrScenario *scenario = path ? orr_scenario_load(path, NULL, &error) : NULL;
    if (path && !scenario) return report_error(&error);
    bool written = orr_write_schema(
        stdout, scenario ? orr_scenario_types(scenario) : orr_builtin_types(), &error);
    orr_scenario_destroy(scenario);
    return written ? STATUS_DONE : report_error(&error);
}

const Command command_schema = {"schema", "print a JSON Schema of scenarios, for editors", &syntax,
                                write_schema};
