#include "scenario/scenario.h"

#include "base/fail.h"
#include "base/values.h"
#include "scenario/document.h"
#include "scenario/source.h"
#include "scenario/tree.h"

#include <stdlib.h>
#include <string.h>

static bool check_root(const OrrValue *root, OrrError *error) {
    static const char *const keys[] = {
        "name",       "until",      "warmup",   "replications", "seed",   "resolution", "models",
        "parameters", "components", "entities", "require",      "record", "sweep",      NULL};
    if (root->kind != ORR_VALUE_MAP) {
        bool empty = root->kind == ORR_VALUE_TEXT && !*root->text;
        return FAIL_INPUT(error, root->place,
                          "%s; a scenario is a YAML map with keys such as 'until' and 'components'",
                          empty ? "the file is empty" : "this is not a scenario");
    }
    if (!value_check_keys(root, keys, sizeof *keys, error)) return false;
    const OrrValue *components = tree_section(root, "components");
    const OrrValue *entities = tree_section(root, "entities");
    if (components && entities) {
        return FAIL_INPUT(error, components->place,
                          "a scenario has 'components' or 'entities', not both; move these "
                          "components into an entity");
    }
    if (!components && !entities) {
        return FAIL_INPUT(error, root->place,
                          "there is nothing to simulate; add 'components' or 'entities'");
    }
    const OrrValue *parameters = tree_section(root, "parameters");
    return !parameters ||
           value_expect(parameters, ORR_VALUE_MAP, "names and values, as {tellers: 2}", error);
}

static bool read_name(OrrScenario *scenario, OrrError *error) {
    const OrrValue *value = tree_section(scenario->root, "name");
    if (value) {
        OrrLines lines;
        if (!value_expect(value, ORR_VALUE_TEXT, "the name in quotes", error) ||
            !tree_lines(&scenario->region, value, "name", &lines, error))
            return false;
        scenario->name = lines.items[0].text;
        return true;
    }
    const char *name = basename(scenario->file);
    const char *dot = strrchr(name, '.');
    size_t length = dot && dot != name ? (size_t)(dot - name) : strlen(name);
    scenario->name = region_format(&scenario->region, "%.*s", (int)length, name);
    return scenario->name || fail_memory(error);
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
    scenario->source = source_read(region, scenario->file, error);
    if (!scenario->source) return false;
    const OrrValue *root = document_parse(region, scenario->source, scenario->file, true, error);
    scenario->root = root;
    Recipe recipe;
    return root && check_root(root, error) && read_name(scenario, error) &&
           tree_lines(region, tree_section(root, "require"), "require", &scenario->requirements,
                      error) &&
           read_record(scenario, error) && settings_read(scenario, options, error) &&
           sweep_read(scenario, error) &&
           recipe_read(region, tree_section(root, "models"), scenario->file, &recipe, error) &&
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

const OrrVariant *orr_scenario_base(const OrrScenario *scenario) { return &scenario->base; }

size_t orr_scenario_variant_count(const OrrScenario *scenario) { return scenario->variant_count; }

const OrrVariant *orr_scenario_variant(const OrrScenario *scenario, size_t index) {
    return &scenario->variants[index];
}
