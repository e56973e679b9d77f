/* orrery components. */
#include "cli/commands.h"
#include "cli/terminal.h"

#include <orrery/builtin.h>
#include <orrery/results.h>

static const Syntax syntax = {"components [TYPE]",
                              "Lists the component types, or gives one type's fields and metrics.",
                              NULL,
                              {OPTION_SCENARIO, OPTION_MARKDOWN, OPTION_HELP}};

static bool describe(const Arguments *arguments, const OrrComponentType *const *types,
                     OrrError *error) {
    OrrMarkup markup = wants_colour(stdout) ? ORR_COLOURED_TEXT : ORR_PLAIN_TEXT;
    if (arguments->given[OPTION_MARKDOWN]) markup = ORR_MARKDOWN;
    if (arguments->operand) return orr_write_type(stdout, types, arguments->operand, markup, error);
    if (!orr_write_types(stdout, types, markup, error)) return false;
    if (markup != ORR_MARKDOWN) puts("\n`orrery components TYPE` gives its fields and metrics.");
    return true;
}

static int describe_types(const Arguments *arguments) {
    OrrError error;
    const char *path = arguments->texts[OPTION_SCENARIO];
    OrrScenario *scenario = path ? orr_scenario_load(path, NULL, &error) : NULL;
    if (path && !scenario) return report_error(&error);
    bool described =
        describe(arguments, scenario ? orr_scenario_types(scenario) : orr_builtin_types(), &error);
    orr_scenario_destroy(scenario);
    return described ? STATUS_DONE : report_error(&error);
}

const Command command_components = {"components", "list the component types, or describe one",
                                    &syntax, describe_types};
