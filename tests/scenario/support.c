#include "support.h"

#include "kernel/model.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int enter_folder(void **state) {
    /* The name is one that a shell or a Makefile's rule would trip over. */
    char *folder = strdup(BUILD_DIR "/scenario test #$,-XXXXXX");
    *state = folder;
    if (!folder || !mkdtemp(folder) || chdir(folder) != 0) return -1;
    char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "%s/cache", folder);
    return setenv("XDG_CACHE_HOME", cache, 1);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int leave_folder(void **state) {
    int result = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

void save(const char *path, const char *format, ...) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    assert_int_equal(fclose(file), 0);
}

OrrScenario *load(const char *text, const OrrScenarioOptions *options) {
    if (text) save("s.yaml", "%s", text);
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

void assert_holds(const char *text, const char *words) {
    if (!text || !strstr(text, words)) fail_msg("expected \"%s\" in: %s", words, text ? text : "");
}

void assert_refused(const char *text, const OrrScenarioOptions *options, const char *start,
                    const char *words) {
    if (text) save("s.yaml", "%s", text);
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
