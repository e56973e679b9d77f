#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/values.h"
#include "scenario/document.h"
#include "scenario/source.h"
#include "scenario/tree.h"

#include <stdlib.h>
#include <string.h>

const Section scenario_sections[] = {
    {"name", SECTION_TEXT, "The title of the results."},
    {"start", SECTION_TEXT, "The date, or date and time, of time 0, such as 2027-03-01 06:00."},
    {"until", SECTION_TIME, "The end of the run: a time such as 30 d, or a date."},
    {"warmup", SECTION_TIME, "When statistics start: a time or a date."},
    {"replications", SECTION_REPLICATIONS, "How many independent runs, or auto, or {auto: LIMIT}."},
    {"seed", SECTION_TEXT, "A whole number that chooses the random numbers."},
    {"resolution", SECTION_TIME, "The length of a tick."},
    {"models", SECTION_MODELS, "C files with your own component types."},
    {"parameters", SECTION_PARAMETERS, "Named values; $name stands for one."},
    {"include", SECTION_INCLUDE, "Other scenario files, each of which becomes an entity."},
    {"components", SECTION_COMPONENTS, "The parts of the model, by name."},
    {"alone", SECTION_COMPONENTS, "Components that are left out when this file is included."},
    {"entities", SECTION_ENTITIES, "Several entities, each with its components."},
    {"schedule", SECTION_SCHEDULE, "Commands and queries, each with its time."},
    {"require", SECTION_LINES, "What must hold, such as line.wait <= 3 min."},
    {"minimize", SECTION_TEXT, "The metric or formula by which the cheapest variant is chosen."},
    {"record", SECTION_RECORD, "Metrics to sample, as {signals: [line.length], every: 1 min}."},
    {"sweep", SECTION_SWEEP, "Parameters or fields, each with a list of values to try."},
    {"variants", SECTION_VARIANTS, "Named cases, each with the parameters or fields it changes."},
    {"federation", SECTION_FEDERATION, "Who runs which entities over HLA, and the links between."},
    {0},
};

static bool check_alone(const OrrValue *root, OrrError *error) {
    const OrrValue *alone = tree_section(root, "alone");
    if (alone && !tree_section(root, "components"))
        return FAIL_INPUT(error, alone->place,
                          "'alone' adds to 'components', but there are none; leave it out");
    return !alone || value_expect(alone, ORR_VALUE_MAP, "components by name", error);
}

static bool check_keys(const OrrValue *root, OrrError *error) {
    const char *keys[COUNT_OF(scenario_sections) + MAX_SERVICE_FIELDS] = {0};
    size_t count = 0;
    for (; scenario_sections[count].key; count++) keys[count] = scenario_sections[count].key;
    ServiceFields fields = service_fields();
    for (size_t i = 0; i < fields.count; i++) keys[count++] = fields.items[i]->name;
    return value_check_keys(root, keys, sizeof *keys, error);
}

static bool check_root(const OrrValue *root, OrrError *error) {
    if (root->kind != ORR_VALUE_MAP) {
        bool empty = root->kind == ORR_VALUE_TEXT && !*root->text;
        return FAIL_INPUT(error, root->place,
                          "%s; a scenario is a YAML map with keys such as 'until' and 'components'",
                          empty ? "the file is empty" : "this is not a scenario");
    }
    if (!check_keys(root, error) || !check_alone(root, error)) return false;
    const OrrValue *components = tree_section(root, "components");
    const OrrValue *entities = tree_section(root, "entities");
    if (components && entities) {
        return FAIL_INPUT(error, components->place,
                          "a scenario has 'components' or 'entities', not both; move these "
                          "components into an entity");
    }
    const OrrValue *include = tree_section(root, "include");
    if (components && include) {
        return FAIL_INPUT(error, components->place,
                          "included files become entities, so these components need one too; move "
                          "them to 'entities: {NAME: {components: ...}}'");
    }
    if (!components && !entities && !include) {
        return FAIL_INPUT(error, root->place,
                          "there is nothing to simulate; add 'components' or 'entities'");
    }
    const OrrValue *parameters = tree_section(root, "parameters");
    return !parameters ||
           value_expect(parameters, ORR_VALUE_MAP, "names and values, as {tellers: 2}", error);
}

const OrrValue *scenario_read_file(OrrScenario *scenario, const char *path, const char **source,
                                   OrrError *error) {
    *source = source_read(&scenario->region, path, error);
    if (!*source) return NULL;
    if (!files_add(&scenario->files, (OrrFile){path, hash_text(*source)}))
        return fail_memory(error), NULL;
    const OrrValue *root = document_parse(&scenario->region, *source, path, true, error);
    return root && check_root(root, error) ? root : NULL;
}

const char *scenario_file_stem(Region *region, const char *path) {
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    return region_format(region, "%.*s", (int)length, name);
}

/* Leaves `line` alone if the key is absent. */
static bool read_line(OrrScenario *scenario, const char *key, const char *wanted, OrrLine *line,
                      OrrError *error) {
    const OrrValue *value = tree_section(scenario->root, key);
    OrrLines lines;
    if (!value) return true;
    if (!value_expect(value, ORR_VALUE_TEXT, wanted, error) ||
        !tree_lines(&scenario->region, value, key, &lines, error))
        return false;
    *line = lines.items[0];
    return true;
}

static bool read_name(OrrScenario *scenario, OrrError *error) {
    OrrLine name = {scenario_file_stem(&scenario->region, scenario->file)};
    if (!read_line(scenario, "name", "the name in quotes", &name, error)) return false;
    scenario->name = name.text;
    return scenario->name || fail_memory(error);
}

static bool list_sources(OrrScenario *scenario, const Recipe *recipe, OrrError *error) {
    for (size_t i = 0; i < recipe->sources.count; i++) {
        const OrrLine *source = &recipe->sources.items[i];
        size_t size;
        char *bytes = file_read(source->text, &size);
        if (!bytes)
            return FAIL_INPUT(error, source->place,
                              "cannot read '%s'; name a C file of at most %d MiB", recipe->shown[i],
                              MAX_FILE_SIZE >> 20);
        OrrFile file = {recipe->shown[i], hash_bytes(bytes, size)};
        free(bytes);
        if (!files_add(&scenario->files, file)) return fail_memory(error);
    }
    return true;
}

static bool read_record(OrrScenario *scenario, OrrError *error) {
    static const char *const keys[] = {"signals", "every", NULL};
    static const char example[] = "{signals: [line.length], every: 1 min}";
    const OrrValue *record = tree_section(scenario->root, "record");
    if (!record) return true;
    if (!value_expect(record, ORR_VALUE_MAP, example, error) ||
        !value_check_keys(record, keys, sizeof *keys, error) ||
        !tree_lines(&scenario->region, tree_section(record, "signals"), "signals",
                    &scenario->signals, error))
        return false;
    if (scenario->signals.count && value_find(record, "every")) return true;
    return FAIL_INPUT(error, record->place, "'record' has no '%s'; write %s",
                      scenario->signals.count ? "every" : "signals", example);
}

static bool read_scenario(OrrScenario *scenario, const OrrScenarioOptions *options,
                          OrrError *error) {
    Region *region = &scenario->region;
    scenario->shelf = shelf_create();
    if (!scenario->shelf) return fail_memory(error);
    scenario->root = scenario_read_file(scenario, scenario->file, &scenario->source, error);
    scenario->written = scenario->root;
    if (!scenario->root || !sites_begin(scenario, options ? options->federate : NULL, error) ||
        !include_read(scenario, error))
        return false;
    scenario->first_source = scenario->files.count;
    const OrrValue *root = scenario->root;
    Recipe recipe;
    return read_name(scenario, error) &&
           read_line(scenario, "minimize", "a metric or a formula", &scenario->objective, error) &&
           tree_lines(region, tree_section(root, "require"), "require", &scenario->requirements,
                      error) &&
           read_record(scenario, error) && settings_read(scenario, options, error) &&
           sites_finish(scenario, error) && sweep_read(scenario, error) &&
           recipe_read(region, tree_section(root, "models"), &recipe, error) &&
           list_sources(scenario, &recipe, error) &&
           native_load(region, &recipe, &scenario->native, error);
}

OrrScenario *orr_scenario_load(const char *path, const OrrScenarioOptions *options,
                               OrrError *error) {
    OrrScenario *scenario = calloc(1, sizeof *scenario);
    if (scenario) scenario->file = region_format(&scenario->region, "%s", path);
    if (scenario && scenario->file ? read_scenario(scenario, options, error) : fail_memory(error))
        return scenario;
    orr_scenario_destroy(scenario);
    return NULL;
}

void orr_scenario_destroy(OrrScenario *scenario) {
    if (!scenario) return;
    native_unload(&scenario->native);
    shelf_destroy(scenario->shelf);
    sites_free(&scenario->sites);
    free(scenario->files.items);
    free(scenario->settings.items);
    region_free(&scenario->region);
    free(scenario);
}

const char *orr_scenario_name(const OrrScenario *scenario) { return scenario->name; }

const char *orr_scenario_source(const OrrScenario *scenario) { return scenario->source; }

const OrrComponentType *const *orr_scenario_types(const OrrScenario *scenario) {
    return scenario->native.types;
}

OrrLines orr_scenario_requirements(const OrrScenario *scenario) { return scenario->requirements; }

OrrLines orr_scenario_signals(const OrrScenario *scenario) { return scenario->signals; }

OrrLine orr_scenario_objective(const OrrScenario *scenario) { return scenario->objective; }

size_t orr_scenario_file_count(const OrrScenario *scenario) { return scenario->files.count; }

const OrrFile *orr_scenario_file(const OrrScenario *scenario, size_t index) {
    return index < scenario->files.count ? &scenario->files.items[index] : NULL;
}

const OrrVariant *orr_scenario_base(const OrrScenario *scenario) { return &scenario->base; }

size_t orr_scenario_variant_count(const OrrScenario *scenario) { return scenario->variant_count; }

const OrrVariant *orr_scenario_variant(const OrrScenario *scenario, size_t index) {
    return &scenario->variants[index];
}
