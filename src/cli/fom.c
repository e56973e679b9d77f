/* orrery fom check and export. */
#include "cli/commands.h"
#include "cli/hla.h"
#include "cli/terminal.h"

#include <orrery/export.h>
#include <orrery/fom.h>

static const Syntax check_syntax = {
    "fom check FILE...",
    "Merges HLA object models in the 1.3, 2000, 2010 and 2025 formats, counts what they define,\n"
    "and warns of names that none of them defines.\n"
    "Exit status: 0 they merge, 1 the SOM does not fit, 2 a file is wrong or two conflict.",
    NULL,
    {OPTION_SOM, OPTION_JSON, OPTION_HELP},
    .takes_many = true};

static const Syntax export_syntax = {
    "fom export FILE",
    "Writes the scenario's FOM and each federate's SOM, so that another simulator can take a\n"
    "federate's place.",
    SCENARIO_FILE,
    {OPTION_FOM_OUT, OPTION_FOM_REPLACE, OPTION_FOM_FEDERATE, OPTION_LINKS_ONLY, OPTION_SET,
     OPTION_HELP}};

enum { MOST_SHOWN = 20 };

typedef struct Findings {
    const char *prefix;
    size_t count;
    json_t *list; /* if they are to be printed as JSON */
} Findings;

static bool note(const OrrError *finding, void *user) {
    Findings *findings = user;
    OrrError marked;
    orr_error_set(&marked, finding->kind, (OrrPlace){finding->file, finding->line, finding->column},
                  "%s%s", findings->prefix, finding->message);
    char text[sizeof marked + 32];
    findings->count++;
    if (findings->list) {
        json_array_append_new(findings->list,
                              json_string(orr_error_format(finding, text, sizeof text)));
    } else if (findings->count <= MOST_SHOWN) {
        write_foreign(stderr, orr_error_format(&marked, text, sizeof text));
        fputc('\n', stderr);
    } else if (findings->count == MOST_SHOWN + 1) {
        fputs("There are more of these; --json lists them all.\n", stderr);
    }
    return true;
}

static int report(const Arguments *arguments, const OrrFom *fom, const OrrFom *som) {
    bool as_json = arguments->given[OPTION_JSON];
    Findings warnings = {"warning: ", .list = as_json ? json_array() : NULL};
    Findings misfits = {"", .list = as_json && som ? json_array() : NULL};
    orr_fom_check(fom, note, &warnings);
    if (som) orr_fom_check_som(fom, som, note, &misfits);
    OrrFomCounts counts = orr_fom_count(fom);
    int status = STATUS_DONE;
    if (as_json) {
        status = print_json(json_pack(
            "{sI sI sI sI sI sI so so*}", "object_classes", (json_int_t)counts.object_classes,
            "attributes", (json_int_t)counts.attributes, "interaction_classes",
            (json_int_t)counts.interaction_classes, "parameters", (json_int_t)counts.parameters,
            "data_types", (json_int_t)counts.data_types, "dimensions",
            (json_int_t)counts.dimensions, "warnings", warnings.list, "som_problems",
            misfits.list));
    } else {
        printf("object classes       %zu\nattributes           %zu\ninteraction classes  %zu\n"
               "parameters           %zu\ndata types           %zu\ndimensions           %zu\n",
               counts.object_classes, counts.attributes, counts.interaction_classes,
               counts.parameters, counts.data_types, counts.dimensions);
        if (som) puts(misfits.count ? "The SOM does not fit the FOM." : "The SOM fits the FOM.");
    }
    return status == STATUS_DONE && misfits.count ? STATUS_FAILED : status;
}

static int check(const Arguments *arguments) {
    OrrError error;
    if (!arguments->operand_count)
        return refuse("the files are missing; write orrery %s", check_syntax.usage);
    const char *som_path = arguments->texts[OPTION_SOM];
    OrrFom *fom =
        orr_fom_load((const char *const *)arguments->operands, arguments->operand_count, &error);
    OrrFom *som = fom && som_path ? orr_fom_load(&som_path, 1, &error) : NULL;
    int status = fom && (som || !som_path) ? report(arguments, fom, som) : report_error(&error);
    orr_fom_free(som);
    orr_fom_free(fom);
    return status;
}

static int export(const Arguments *arguments) {
    OrrError error;
    const char *folder = arguments->texts[OPTION_FOM_OUT];
    if (!folder) folder = "fom";
    OrrScenarioOptions options = arguments->scenario;
    options.federate =
        arguments->given[OPTION_LINKS_ONLY] ? "" : arguments->texts[OPTION_FOM_FEDERATE];
    OrrScenario *scenario = orr_scenario_load(arguments->operand, &options, &error);
    bool written =
        scenario && orr_export_fom(scenario, folder, arguments->given[OPTION_FOM_REPLACE], &error);
    if (written) {
        size_t count = orr_scenario_sites(scenario)->federate_count;
        printf("Wrote FOM.xml and %zu SOM%s to %s\n", count, count == 1 ? "" : "s", folder);
    }
    orr_scenario_destroy(scenario);
    return written ? STATUS_DONE : report_error(&error);
}

static const Command fom_check = {"check", "merge and check object models", &check_syntax, check};
static const Command fom_export = {"export", "write a scenario's FOM and SOMs", &export_syntax,
                                   export};

static const Syntax group_syntax = {"fom COMMAND", "Reads and writes HLA object models."};

const Command command_fom = {"fom", "check HLA object models, or export a scenario's",
                             &group_syntax, .verbs = {&fom_check, &fom_export}};
