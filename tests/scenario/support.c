#include "support.h"

#include "kernel/model.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int enter_folder(void **state) {
    /* The name is one that a shell or a Makefile's rule would trip over. */
    if (enter_new_folder(state, "scenario test #$,") != 0) return -1;
    char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "%s/cache", (const char *)*state);
    return setenv("XDG_CACHE_HOME", cache, 1);
}

OrrScenario *load(const char *text, const OrrScenarioOptions *options) {
    if (text) put_file("s.yaml", "%s", text);
    OrrError error;
    OrrScenario *scenario = orr_scenario_load("s.yaml", options, &error);
    if (!scenario) fail_msg("%s", orr_error_format(&error, (char[2048]){0}, 2048));
    return scenario;
}

OrrModel *build(const OrrScenario *scenario, const OrrVariant *variant) {
    OrrError error;
    OrrModel *model =
        orr_scenario_build(scenario, variant ? variant : orr_scenario_base(scenario), &error);
    if (!model) fail_msg("%s", orr_error_format(&error, (char[2048]){0}, 2048));
    return model;
}

const Probe *probe_of(const OrrModel *model, size_t entity, const char *name) {
    const Group *group = &model->groups[entity];
    size_t index = 0;
    while (strcmp(group->components[index].name, name) != 0)
        assert_true(++index < group->component_count);
    return (const Probe *)(group->image + group->components[index].offset);
}

void assert_refused(const char *text, const OrrScenarioOptions *options, const char *start,
                    const char *words) {
    if (text) put_file("s.yaml", "%s", text);
    OrrError error = {0};
    OrrScenario *scenario = orr_scenario_load("s.yaml", options, &error);
    if (scenario && orr_scenario_build(scenario, orr_scenario_base(scenario), &error))
        fail_msg("expected \"%s\", but this was accepted: %.200s", words, text ? text : "");
    orr_scenario_destroy(scenario);
    char message[2048];
    orr_error_format(&error, message, sizeof message);
    if (strncmp(message, start, strlen(start)) != 0)
        fail_msg("expected \"%s\" at the start of: %s", start, message);
    assert_holds(message, words);
    assert_int_equal(error.kind, ORR_ERROR_INPUT);
}
